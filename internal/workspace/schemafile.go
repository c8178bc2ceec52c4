package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/folder"
	"github.com/sqlparity/sqlparity/internal/schema/source/git"
)

// ShareDefaults lets the SQLCMD defaults of a project fill the other side's variables too. A dacpac
// keeps no defaults, and would otherwise differ from the project that it was built from.
func (s *Schema) ShareDefaults(ctx context.Context, other *Schema) {
	if s.defaults != nil {
		other.fallback = s.defaults(ctx)
	}
}

// variables are for a side with no defaults of its own.
func (s *Schema) variables() map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, s.fallback)
	maps.Copy(merged, s.options.Variables)
	return merged
}

// folder is the reader of a folder, or of one project or package in it.
func (s *Schema) folder(dir string, files folder.Files, file string) folder.Folder {
	f := folder.Folder{Path: dir, Files: files, File: file, Generated: IsGeneratedScript, Variables: s.variables(), Encoding: s.encoding, Replay: s.replay, Shared: s.shared}
	if file != "" {
		f.Variables, f.Fallback = s.options.Variables, s.fallback
	}
	return f
}

func openFile(_ Workspace, s *Schema) error {
	if !location.SchemaFile(s.Path) {
		return refuseFile(s)
	}
	dir, file := filepath.Dir(s.Path), filepath.Base(s.Path)
	s.defaults = func(context.Context) map[string]string { return s.folder(dir, nil, file).Defaults() }
	s.load = func(ctx context.Context) (*schema.Database, error) {
		db, err := s.folder(dir, nil, file).Read(ctx)
		return db, about("the "+s.Role, err)
	}
	return nil
}

func openCommittedFile(s *Schema, spec git.Spec) error {
	var file string
	spec.Path, file = path.Split(spec.Path)
	s.defaults = func(ctx context.Context) map[string]string {
		tree, err := git.Open(ctx, spec)
		if err != nil {
			return nil
		}
		defer tree.Close()
		return s.folder("", tree, file).Defaults()
	}
	s.load = func(ctx context.Context) (*schema.Database, error) {
		tree, err := git.Open(ctx, spec)
		if err == nil {
			defer tree.Close()
			s.Commit.Dir = path.Join(tree.Dir, file)
			_, err = tree.Stat(file)
		}
		if errors.Is(err, fs.ErrNotExist) || fault.Is(err, fault.SnapshotMissing) {
			s.Commit.Absent = fault.New(fault.SnapshotMissing, "the %s: there is no file %q at %s; give its path from the top of the repository, or pass %s if it is new",
				s.Role, s.Commit.Dir, spec.Ref, option.AllowEmpty)
			return &schema.Database{FromFiles: true, Notes: []schema.Note{{Text: fault.Text("the commit has no file %s, which is taken for empty.", s.Commit.Dir)}}}, nil
		}
		if tree == nil {
			return nil, about("the "+s.Role, err)
		}
		db, err := s.folder("", tree, file).Read(ctx)
		return db, about("the "+s.Role, err)
	}
	return nil
}

package schemadiff

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

func emptyError(s *workspace.Schema, bothEmpty bool) error {
	if s.Commit != nil && s.Commit.Absent != nil {
		return s.Commit.Absent
	}
	next := fault.Text("check it, or pass %s if that is meant, as for a first deployment", option.AllowEmpty)
	if bothEmpty {
		next = fault.Text("neither does the target, so there is nothing to compare; check both")
	}
	if s.DB.Live || s.DB.TakenAt != "" || location.SchemaFile(s.Path) {
		return fault.New(fault.SideInvalid, "the %s holds no object; %s", s.Role, next)
	}
	found := fault.Text("it has no .sql file")
	if len(s.DB.Notes) > 0 {
		found = s.DB.Notes[0].Text
		found.Format = strings.TrimSuffix(found.Format, ".")
	}
	return fault.New(fault.SideInvalid, "the %s folder \"%s\" holds no object (%s); %s", s.Role, s.Shown(), found, next)
}

func repositoryDir(s *workspace.Schema) string {
	switch {
	case location.SchemaFile(s.Path) && s.At.Kind != location.Folder:
		holder := *s
		if holder.Path, holder.At.Kind = filepath.Dir(s.Path), location.Folder; s.Commit != nil {
			return path.Dir(s.Commit.Dir)
		}
		return repositoryDir(&holder)
	case s.Commit != nil:
		return s.Commit.Dir
	case s.Server != nil:
		return ""
	}
	if inside, found := fromRepository(s.Path); found {
		return inside
	}
	return filepath.ToSlash(s.Path)
}

// fromRepository is a folder's path from the top of the repository that holds it.
func fromRepository(folder string) (inside string, found bool) {
	dir, err := filepath.Abs(folder)
	for top, inside := dir, ""; err == nil && top != filepath.Dir(top); top, inside = filepath.Dir(top), path.Join(filepath.Base(top), inside) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return inside, true
		}
	}
	return "", false
}

package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// servedDatabases gives the text of each served database by its name. That of a connection is its name.
func (s *Session) servedDatabases() map[string]string {
	texts := map[string]string{}
	connections, _ := s.Connections()
	for _, db := range connections {
		texts[db.Name] = db.Name
	}
	for _, text := range s.Served.Databases {
		if db, err := s.Database(text, "the database", Identity{}); err == nil {
			texts[db.Name] = text
		}
	}
	return texts
}

// ServedSets lists the sides of a data diff: the databases, and the folders that hold the listed files.
func (s *Session) ServedSets(files []string) (databases, folders []string) {
	found := map[string]bool{}
	for _, file := range files {
		for dir := path.Clean(file); dir != "."; {
			dir = path.Dir(dir)
			found[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(s.servedDatabases())), slices.Sorted(maps.Keys(found))
}

// servedSet turns the name of a served database or folder into its text. It never tells whether anything else exists.
func (s *Session) servedSet(ctx context.Context, given TableSide) (string, error) {
	databases := s.servedDatabases()
	if name, found := config.Find(databases, given.Database); found {
		return databases[name], nil
	}
	if root, _ := s.Served.root(); root != "" && given.Database != "" && isFolderWithin(root, given.Database) {
		return filepath.Join(root, given.Database), nil
	}
	files, _ := s.ServedFiles(ctx, MostListedFiles)
	return "", notOffered(given.role, "a database or folder", given.Database, slices.Concat(s.ServedSets(files)))
}

// ServedSchemas lists the sides of a schema diff: the SQL Server and Fabric databases, and the sub-folders of Schemas.
func (w Workspace) ServedSchemas() (databases, folders []string, err error) {
	root, err := realFolder(w.Served.Schemas, "schemas", option.Schemas)
	if root != "" {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if isFolderWithin(root, entry.Name()) {
				folders = append(folders, entry.Name())
			}
		}
	}
	return slices.Sorted(maps.Keys(w.servedServers())), folders, err
}

// servedServers locates the served databases whose schema can be read.
func (w Workspace) servedServers() map[string]location.Location {
	session := w.Session()
	defer session.Close()
	servers := map[string]location.Location{}
	for name, text := range session.servedDatabases() {
		at, _ := w.Locate(text)
		if server, _ := w.SQLServer(at, "", Identity{}); server != nil {
			servers[name] = at
		}
	}
	return servers
}

// servedSchema locates a side of a schema diff by its name in ServedSchemas.
func (w Workspace) servedSchema(role, name string) (location.Location, error) {
	databases, folders, err := w.ServedSchemas()
	switch {
	case err != nil:
		return location.Location{}, err
	case slices.Contains(folders, name):
		root, _ := realFolder(w.Served.Schemas, "schemas", option.Schemas)
		if leadsOut(root, name) {
			return location.Location{}, fault.New(fault.SideInvalid, "the %s folder %q has a link that leads out of what is served; put a copy in its place", role, name)
		}
		return location.Location{Kind: location.Folder, Name: name, Path: filepath.Join(root, name)}, nil
	case slices.Contains(databases, name):
		return w.servedServers()[name], nil
	}
	return location.Location{}, notOffered("the "+role, "a schema", name, slices.Concat(databases, folders))
}

// leadsOut reports whether links lead from a folder under root to anything that is hidden, or not under it.
func leadsOut(root, name string) (out bool) {
	seen := map[string]bool{}
	var follow func(link string)
	follow = func(link string) {
		resolved, err := filepath.EvalSymlinks(link)
		if err != nil || seen[resolved] {
			return
		}
		seen[resolved] = true
		inside, _ := filepath.Rel(root, resolved)
		if out = out || !isVisible(inside); out {
			return
		}
		_ = filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type()&fs.ModeSymlink != 0 {
				follow(path)
			}
			return nil
		})
	}
	follow(filepath.Join(root, name))
	return out
}

// unplaced takes the folder of schemas out of the paths in an error. A server does not tell where that is.
func (s *Served) unplaced(err error) error {
	if s == nil || s.Schemas == "" || !errors.As(err, new(*fault.Error)) {
		return err
	}
	root, _ := realFolder(s.Schemas, "schemas", option.Schemas)
	return fault.Wrap(err, "%s", trimPaths(fault.From(err).Message, root+string(filepath.Separator)))
}

func trimPaths(message fault.Message, prefix string) fault.Message {
	message.Args = slices.Clone(message.Args)
	for i, arg := range message.Args {
		switch arg := arg.(type) {
		case string:
			message.Args[i] = strings.TrimPrefix(arg, prefix)
		case fault.Message:
			message.Args[i] = trimPaths(arg, prefix)
		}
	}
	return message
}

// notOffered echoes nothing that was typed, which may be a server's address.
func notOffered(subject, what, typed string, names []string) error {
	if len(names) == 0 {
		return fault.New(fault.SideInvalid, "%s is not %s that this server offers; it was started with none", subject, what)
	}
	return fault.New(fault.SideInvalid, "%s is not %s that this server offers; the nearest names are %s", subject, what, rows.QuoteAll(fault.Nearest(typed, names)))
}

package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// Served is what a server was started with. With no Databases and no Files, it has the connections in sqlparity.yaml.
type Served struct {
	// Databases holds paths, addresses and the names of connections.
	Databases []string
	// Files, if set, is the folder of data files.
	Files string
	// Schemas, if set, is a folder whose sub-folders are sides of a schema comparison.
	Schemas string
}

// MostListedFiles bounds a list of the served files. Those beyond it can still be named.
const MostListedFiles = 10_000

// servedSide never tells whether something exists outside what is served.
func (s *Session) servedSide(ctx context.Context, role string, given TableSide) (Side, error) {
	name := given.Name
	if given.Copy != "" {
		return s.fileSide(given, given.Copy, name)
	}
	fileLike := IsDataFile(name) && !fault.LooksLikeConnection(name)
	if path, shown := s.Served.file(name); fileLike && path != "" {
		return s.fileSide(given, path, shown)
	}
	databases, err := s.Given(given)
	if err != nil {
		return Side{}, err
	}
	if at, ok := s.asFiles(ctx, name, s.Searched(databases)); ok {
		return s.datasetSide(ctx, given, at)
	}
	if fault.LooksLikeConnection(name) || location.PathLike(name) || location.HostNotTable(name) && !strings.Contains(name, `"`) {
		return Side{}, fault.New(fault.SideInvalid, "the %s is not a table or data file that this server offers; %s", role, s.nearest(ctx, name, nil))
	}
	side, err := tableSearch{s, name}.find(ctx, databases)
	// One database is not searched, but a name like a file's is more often a mistyped file than a table.
	if fault.Is(err, fault.TableMissing) || err == nil && (fileLike || s.Served.hasNamesake(name)) && !side.isListed(ctx) {
		return side, fault.New(fault.TableMissing, "there is no table or file %q; %s", name, s.nearest(ctx, name, databases))
	}
	return side, err
}

// hasNamesake reports whether a name is that of a served file, but for its extension.
func (s *Served) hasNamesake(name string) bool {
	return slices.ContainsFunc([]string{".csv", ".tsv", ".parquet", ".jsonl", ".xlsx"}, func(extension string) bool {
		path, _ := s.file(strings.TrimSuffix(name, filepath.Ext(name)) + extension)
		return path != ""
	})
}

// isListed leaves a database that cannot be listed to fail later, with its own cause.
func (s Side) isListed(ctx context.Context) bool {
	listing, err := s.DB.List(ctx)
	_, found := listing.Find(s.Table)
	return found || err != nil
}

// nearest suggests among the served files and the tables of some databases.
func (s *Session) nearest(ctx context.Context, typed string, databases []Database) string {
	names, _ := s.ServedFiles(ctx, MostListedFiles)
	for _, db := range s.Searched(databases) {
		listing, _ := db.List(ctx)
		names = append(names, db.QualifiedNames(listing)...)
	}
	if len(names) == 0 {
		return "/api/catalog lists what is served"
	}
	return "the nearest names are " + rows.QuoteAll(fault.Nearest(typed, names))
}

// root returns the served folder with its links followed, or "" if there is none.
func (s *Served) root() (string, error) { return realFolder(s.Files, "data files", option.Files) }

func realFolder(dir, holds string, given option.Option) (string, error) {
	if dir == "" {
		return "", nil
	}
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil {
		_, err = os.Stat(root + string(filepath.Separator) + ".")
	}
	if err != nil {
		return "", fault.New(fault.FileMissing, "cannot read the folder of %s: %s; check %s", holds, fault.FileCause(err), given)
	}
	return root, nil
}

// readings are the paths from the served folder that a name may be: itself, or one that leads into the folder as Files does.
func (s *Served) readings(name string) (root string, readings []string) {
	if root, _ = s.root(); root == "" {
		return "", nil
	}
	readings = []string{name}
	if !slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "..") {
		folder, _ := filepath.Abs(s.Files)
		absolute, _ := filepath.Abs(name)
		if inside, err := filepath.Rel(folder, absolute); err == nil {
			readings = append(readings, inside)
		}
	}
	return root, slices.DeleteFunc(readings, func(reading string) bool { return !isVisible(reading) })
}

// file returns no path for a name that is not that of a served file.
func (s *Served) file(name string) (path, shown string) {
	root, readings := s.readings(name)
	for _, reading := range readings {
		if isFileWithin(root, reading) {
			return filepath.Join(root, reading), filepath.ToSlash(filepath.Clean(reading))
		}
	}
	return "", ""
}

// shown is what messages call a path. A server does not tell where its folder is.
func (s *Served) shown(path string) string {
	if s != nil {
		root, _ := s.root()
		path, _ = filepath.Rel(root, path)
	}
	return path
}

func isVisible(name string) bool {
	clean := filepath.ToSlash(filepath.Clean(name))
	return filepath.IsLocal(name) && (clean == "." || !strings.Contains("/"+clean, "/."))
}

// isWithin accepts what is under root and not hidden, both as named and with links followed.
func isWithin(root, name string) bool {
	if !isVisible(name) {
		return false
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, name))
	inside, _ := filepath.Rel(root, resolved)
	return err == nil && isVisible(inside)
}

func isFolderWithin(root, name string) bool {
	return isWithin(root, name) && location.IsFolder(filepath.Join(root, name))
}

func isFileWithin(root, name string) bool {
	if !isWithin(root, name) {
		return false
	}
	info, err := os.Stat(filepath.Join(root, name))
	return err == nil && info.Mode().IsRegular()
}

// servedDisk refuses whatever is not served, wherever a log or a link points.
func servedDisk(root string) dataset.Disk {
	return dataset.Disk{Allow: func(path string) bool {
		// Hudi's marker is hidden, and must be seen.
		name, err := filepath.Rel(root, strings.TrimSuffix(path, string(filepath.Separator)+".hoodie"))
		return err == nil && isWithin(root, name)
	}}
}

// place is a folder on the disk. A served one is named from the served folder, and nothing outside that can be reached from it.
func (s *Served) place(folder string) dataset.Place {
	if s == nil {
		return dataset.Disk{}.Place(folder, folder)
	}
	root, _ := s.root()
	return servedDisk(root).Place(folder, s.shown(folder))
}

// withholds reports whether a path in the served folder is a link that leads out of it, or no ordinary file.
func (s *Served) withholds(path string) bool {
	if s == nil {
		return false
	}
	root, _ := s.root()
	return !isFileWithin(root, s.shown(filepath.FromSlash(path)))
}

// ServedFiles lists the first data files in the served folder, and the folders that are one table, with a slash at their end.
// Those beyond most can still be named.
func (w Workspace) ServedFiles(ctx context.Context, most int) (names []string, err error) {
	root, err := w.Served.root()
	if root == "" {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case len(names) == most:
			return fs.SkipAll
		case err != nil || entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() && servedDisk(root).Place(filepath.Join(root, name), name).HoldsTable(ctx, name != "."):
			names = append(names, name+"/")
			return fs.SkipDir
		case IsDataFile(name) && isFileWithin(root, name):
			names = append(names, name)
		}
		return ctx.Err()
	})
	return names, err
}

package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/dataset"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// folderWalk takes each data file for a table, and the folders below the first for its schema, unless a folder is one table.
type folderWalk struct {
	*TableSet
	session *Session
	root    dataset.Place
	byName  map[duckdb.Entry]*Table
}

// listFolder fills a set with the tables of a folder.
func (s *Session) listFolder(ctx context.Context, set *TableSet, root dataset.Place, label string) error {
	if set.Label = label; set.given.AsOf != "" {
		set.Label += "@" + set.given.AsOf
	}
	if err := dataset.CheckAsOf(set.given.AsOf, set.given.asOfOption()); err != nil {
		return err
	}
	w := &folderWalk{TableSet: set, session: s, root: root, byName: map[duckdb.Entry]*Table{}}
	return root.Walk(ctx, func(folder string, entries []dataset.Entry) ([]dataset.Entry, error) {
		switch here := root.Join(folder); {
		case isDotted(folder) || !here.IsTable(ctx, entries, folder != ""):
			return w.addFiles(folder, entries), nil
		case folder == "":
			return nil, here.NotASet(ctx, entries)
		case !here.CreatedAfter(ctx, set.given.AsOf):
			s.readsFolder(here)
			schema, name := path.Split(folder)
			w.add(fileEntry(strings.TrimSuffix(schema, "/"), strings.TrimSuffix(name, ".delta")), tableFile{here, true})
		}
		return nil, nil
	})
}

func isDotted(relative string) bool { return strings.Contains("/"+relative, "/.") }

// addFiles returns the folders among the entries.
func (w *folderWalk) addFiles(schema string, entries []dataset.Entry) (folders []dataset.Entry) {
	for _, entry := range entries {
		name, relative := entry.Name, path.Join(schema, entry.Name)
		switch hidden := isDotted(relative); {
		case ofATool.MatchString(name), hidden && w.session.Served != nil:
		case entry.Folder:
			folders = append(folders, entry)
		case !IsDataFile(name) && hidden:
		case !IsDataFile(name) && dataset.HoldsNoRows(entry):
			w.Warnings = append(w.Warnings, fmt.Sprintf("%s in %s is no data file by its name, and was not compared", relative, w.Label))
		case !IsDataFile(name), hidden, w.session.Served.withholds(w.root.Join(relative).Path):
			w.Tables = append(w.Tables, &Table{Entry: duckdb.Entry{Schema: cmp.Or(schema, duckdb.MainSchema), Name: name}, files: []tableFile{{Place: w.root.Join(relative)}}, Unread: true})
		default:
			w.session.files = append(w.session.files, w.root.Join(relative).Path)
			w.add(fileEntry(schema, name), tableFile{Place: w.root.Join(relative)})
		}
	}
	return folders
}

func (w *folderWalk) add(named duckdb.Entry, file tableFile) {
	// A Lakehouse with schemas has in dbo what one without has at the top.
	if named.Default = named.Schema == "dbo"; w.byName[named] == nil {
		w.byName[named] = &Table{Entry: named}
		w.Tables = append(w.Tables, w.byName[named])
	}
	w.byName[named].files = append(w.byName[named].files, file)
}

// ofATool matches what version control, editors, macOS and Excel keep beside the files.
var ofATool = regexp.MustCompile(`^(\._|~\$)|^\.(git(hub)?|hg|svn|dvc|idea|vs|vscode|devcontainer|venv|ipynb_checkpoints|Trash.*)$`)

// fileEntry reads sales/orders.csv and sales.orders.csv.gz alike.
func fileEntry(schema, name string) duckdb.Entry {
	for IsDataFile(name) {
		extension := filepath.Ext(name)
		if name = strings.TrimSuffix(name, extension); !strings.EqualFold(extension, ".gz") {
			break
		}
	}
	if parts := strings.Split(name, "."); schema == "" && len(parts) == 2 && parts[1] != "" {
		schema, name = parts[0], parts[1]
	}
	return duckdb.Entry{Schema: cmp.Or(schema, duckdb.MainSchema), Name: name}
}

//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// databases are the DuckDB files that an instance has open.
type databases struct {
	db *instance
	// attached maps the name of each catalog to its file.
	attached map[string]os.FileInfo
	// listings and primary keys are kept by catalog while it is attached.
	listings map[string]Listing
	keys     map[string]map[Entry][]string
	// openFor are the databases of the last two sides.
	openFor [2]Database
	// opened has each file as it was when it was opened.
	opened map[openedFile]os.FileInfo
}

type openedFile struct{ path, name string }

// attach opens a database read-only under the given name, unless it is open already.
func (d *databases) attach(ctx context.Context, db Database, catalog string) error {
	unusable := func(cause string) error {
		return fault.New(fault.DatabaseUnreadable, "cannot open %s: %s", db.Name, cause)
	}
	info, err := os.Stat(db.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.DatabaseMissing, "there is no database file %s; check the path", db.Name)
	case err == nil && !info.Mode().IsRegular():
		return unusable("it is not a file; name a DuckDB database")
	}
	if open, taken := d.attached[catalog]; taken {
		if os.SameFile(info, open) {
			return nil
		}
		return unusable(fmt.Sprintf("another database in this comparison is also called %q; rename one", catalog))
	}
	locked := fault.New(fault.DatabaseLocked, "another program has %s open for writing; close it there, or compare a copy", db.Name)
	switch head, err := datafile.Head(db.Path); {
	// On Windows, a writer's lock keeps even the first bytes from being read.
	case fault.IsErrno(err, syscall.EBUSY):
		return locked
	case err != nil:
		return unusable(fault.FileCause(err) + "; check the file and its permissions")
	case !datafile.IsDuckDB(head):
		return unusable("it is not a DuckDB database; give a CSV, Parquet, JSON Lines or Excel file as SOURCE or TARGET instead")
	}
	// An absolute path cannot be taken for an extension's prefix, such as md:.
	absolute, err := filepath.Abs(db.Path)
	if err != nil {
		return err
	}
	switch err := d.db.exec(ctx, "ATTACH "+literal(absolute)+" AS "+identifier(catalog)+" (TYPE duckdb, READ_ONLY)"); {
	case err == nil:
		d.attached[catalog], d.opened[openedFile{db.Path, db.Name}] = info, info
		return nil
	case mentions(err, "set lock", "Conflicting lock", "another process", "already open"):
		return locked
	default:
		return classify(ctx, err, unusable("it is damaged, encrypted or from a newer DuckDB; check that DuckDB 2.0 opens it"))
	}
}

func (d *databases) catalogOf(path string) string {
	if info, err := os.Stat(path); err == nil {
		for catalog, attached := range d.attached {
			if os.SameFile(info, attached) {
				return catalog
			}
		}
	}
	return ""
}

func (d *databases) detach(ctx context.Context, catalog string) error {
	delete(d.attached, catalog)
	delete(d.listings, catalog)
	return d.db.exec(ctx, "USE "+WorkCatalog+"; DETACH "+identifier(catalog))
}

// CheckUnchanged fails if a database was written to since it was opened. A file lock does not
// rule that out: the process loses it whenever any of its engines closes the file.
func (e *Engine) CheckUnchanged() error {
	for db, then := range e.databases.opened {
		if datafile.Changed(db.path, then) {
			return fault.New(fault.DatabaseLocked, "%s was written to while it was read; compare it again", db.name)
		}
	}
	return nil
}

// entry is a table or view in a catalog.
type entry struct {
	catalog string
	Entry
}

func (n entry) relation() string {
	return identifier(n.catalog) + "." + identifier(n.Schema) + "." + identifier(n.Name)
}

// lookUp matches a name against the catalog's own list, so that DuckDB never
// sees the user's text and cannot take it for a file or a function.
func (d *databases) lookUp(ctx context.Context, side Side, catalog string) (entry, error) {
	listing, err := d.list(ctx, side.Database, catalog)
	if err != nil {
		return entry{}, err
	}
	if found, ok := listing.Find(side.Table); ok {
		return entry{catalog, found}, nil
	}
	return entry{}, MissingTable(side.Database.Name, side.Name, listing.Names())
}

func (d *databases) list(ctx context.Context, db Database, catalog string) (Listing, error) {
	if listing, known := d.listings[catalog]; known {
		listing.Catalog = CatalogName(db.Path)
		return listing, nil
	}
	listed, err := d.db.query(ctx, `SELECT schema_name, table_name, false, NULL, 0 FROM duckdb_tables() WHERE database_name = $1
UNION ALL SELECT schema_name, view_name, true, NULL, 0 FROM duckdb_views() WHERE database_name = $1 AND NOT internal
UNION ALL SELECT schema_name, table_name, false, unnest(constraint_column_names), unnest(range(len(constraint_column_names)))
FROM duckdb_constraints() WHERE constraint_type = 'PRIMARY KEY' AND database_name = $1 ORDER BY 1, 2, 5`, catalog)
	listing, keys := Listing{Catalog: CatalogName(db.Path), Attached: catalog}, map[Entry][]string{}
	for _, row := range listed {
		if found := (Entry{Schema: row[0].Text, Name: row[1].Text, View: row[2].Text == "true"}); row[3].Null {
			listing.Entries = append(listing.Entries, found)
		} else {
			keys[found] = append(keys[found], row[3].Text)
		}
	}
	if err == nil {
		d.listings[catalog], d.keys[catalog] = listing, keys
	}
	return listing, unreadable(ctx, db.Name, err)
}

// List opens a database to tell what it holds, until Tables or Describe is called.
func (e *Engine) List(ctx context.Context, db Database) (Listing, error) {
	catalog := cmp.Or(e.databases.catalogOf(db.Path), fmt.Sprint("sqlparity_listed_", len(e.databases.attached)))
	if err := e.databases.attach(ctx, db, catalog); err != nil {
		return Listing{}, err
	}
	return e.databases.list(ctx, db, catalog)
}

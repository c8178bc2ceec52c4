package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/storage"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// TableSet is the tables of one database or folder.
type TableSet struct {
	Label string
	// DB is unset for a folder.
	DB       Database
	Tables   []*Table
	Warnings []string
	// MayHide is set for a folder whose listing has only what the sign-in may read.
	MayHide bool

	given TableSide
}

// Table is a table, a view or a data file.
type Table struct {
	duckdb.Entry
	// Unread is set for a file that is not taken for a table, though it may be one.
	Unread bool
	// Parent is set for a partition whose topmost table is listed too.
	Parent *Table
	// Found is set for a model's table, which is in a database of its own and has another name there.
	Found *Side

	// files has a data file, and any other that has the same name in another format.
	files []tableFile
}

// tableFile is a data file, or a folder that is one table.
type tableFile struct {
	dataset.Place
	folder bool
}

// InDefaultSchema reports whether its name alone finds it.
func (t *Table) InDefaultSchema() bool { return t.Default || t.Schema == duckdb.MainSchema }

// String is empty for no table.
func (t *Table) String() string {
	if t == nil {
		return ""
	}
	return strings.TrimPrefix(t.Qualified(), duckdb.MainSchema+".")
}

// Tables lists the database of a side, which may also be a folder of data files.
func (s *Session) Tables(ctx context.Context, given TableSide) (_ *TableSet, err error) {
	if s.Served != nil {
		if given.Database, err = s.servedSet(ctx, given); err != nil {
			return nil, err
		}
	}
	set := &TableSet{given: given}
	at, err := s.Locate(given.Database)
	switch {
	case err != nil:
		return nil, err
	case given.Database == "":
		return nil, fault.New(fault.SideInvalid, "%s is empty; name a database or a folder of data files", given.role)
	case at.Kind == location.File && IsDataFile(at.Path):
		return nil, fault.New(fault.SideInvalid, "%s is one data file; give its folder, or compare it with table-diff", given.role)
	case storage.Names(at.Text()):
		return set, s.listStorage(ctx, set, at.Text(), at.Name)
	case at.Kind == location.Folder:
		absolute, _ := filepath.Abs(at.Path)
		label := filepath.Base(absolute)
		if at.Connection {
			label = at.Name
		}
		return set, s.listFolder(ctx, set, s.Served.place(filepath.Clean(at.Path)), label)
	case given.AsOf != "":
		return nil, given.CheckAsOf(Side{Name: given.role})
	}
	if set.DB, err = s.Database(given.Database, cmp.Or(given.role, "the server"), given.Identity); err != nil {
		return nil, err
	}
	listing, err := set.DB.List(ctx)
	byName := map[[2]string]*Table{}
	for _, entry := range listing.Entries {
		table := &Table{Entry: entry}
		set.Tables, byName[[2]string{entry.Schema, entry.Name}] = append(set.Tables, table), table
	}
	for _, table := range set.Tables {
		table.Parent = byName[table.PartOf]
	}
	set.Label = set.DB.Name
	return set, err
}

// Side opens one of the tables, in any session.
func (set *TableSet) Side(ctx context.Context, s *Session, table *Table) (side Side, err error) {
	if found := table.Found; found != nil {
		side = *found
		side.DB, err = s.Database(string(found.DB.text), found.DB.role, found.DB.identity)
		side.Label = set.Label
		return side, err
	}
	given := set.given
	switch given.Name = table.String(); {
	case len(table.files) == 0:
		var db Database
		db, err = s.Database(given.Database, cmp.Or(given.role, "the server"), given.Identity)
		side = db.Side(given.Name, table.Qualified())
	case len(table.files) > 1:
		var names []string
		for _, file := range table.files {
			names = append(names, file.Name)
		}
		err = fault.New(fault.TableAmbiguous, "several files stand for %s: %s; keep one", table, rows.QuoteAll(names))
	default:
		side, err = s.placedSide(ctx, given, table.files[0])
	}
	side.Label = set.Label
	return side, cmp.Or(err, given.CheckAsOf(side))
}

// ServedName is what a table diff on a served workspace calls one of the tables.
func (set *TableSet) ServedName(table *Table) string {
	if len(table.files) > 0 {
		return filepath.ToSlash(table.files[0].Name)
	}
	return rows.JoinNames([]string{set.DB.Name, table.Schema, table.Name}, ".")
}

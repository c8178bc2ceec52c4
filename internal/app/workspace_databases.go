package app

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// database is a DuckDB file, and the name that a table's name may start with to choose it.
type database struct{ name, path string }

// answersTo also accepts the name that the file has in its own views.
func (d database) answersTo(name string) bool {
	return strings.EqualFold(name, d.name) || strings.EqualFold(name, datafile.CatalogName(d.path))
}

// database reads the value of a flag: a connection's name or a path.
func (f *finder) database(text string) (database, error) {
	if f.Config.HasConnection(text) {
		return f.connection(text)
	}
	db := database{datafile.CatalogName(text), text}
	if f.Served == nil || !couldBeDatabaseFile(text) {
		return db, nil
	}
	return f.hide(db, filepath.Base(text))
}

func (f *finder) connection(name string) (database, error) {
	path, err := f.Config.Connection(name)
	if err != nil {
		return database{}, err
	}
	shown := "connection " + strconv.Quote(name)
	if !couldBeDatabaseFile(path) {
		return database{}, notADatabaseFile(shown)
	}
	return f.hide(database{name, path}, shown)
}

// hide makes a path absolute, so that no other text in a message can be taken for it.
func (f *finder) hide(db database, shown string) (_ database, err error) {
	db.path, err = filepath.Abs(db.path)
	f.hidden[db.path] = shown
	return db, err
}

// flagged returns the databases that flags give to a side.
func (f *finder) flagged(side TableSide) (databases []database, err error) {
	var texts []string
	if f.Served != nil {
		texts = f.Served.Databases
	} else if side.Database != "" {
		texts = []string{side.Database}
	}
	for _, text := range texts {
		db, err := f.database(text)
		if err != nil {
			return nil, err
		}
		databases = append(databases, db)
	}
	return databases, nil
}

// connections returns those that are DuckDB files, and why each other one was passed over.
func (f *finder) connections() (databases []database, passedOver []error) {
	for _, name := range slices.Sorted(maps.Keys(f.Config.Connections)) {
		db, err := f.connection(name)
		if err == nil {
			if head, _ := datafile.Head(db.path); !datafile.IsDuckDB(head) {
				err = fault.New(fault.DatabaseUnreadable, "connection %q is not a DuckDB file; check its path", name)
			}
		}
		if err != nil {
			passedOver = append(passedOver, err)
			continue
		}
		databases = append(databases, db)
	}
	return databases, passedOver
}

// searched returns where to look for a name that chooses no database: in those of flags, else in the connections.
func (f *finder) searched(flagged []database) []database {
	if len(flagged) == 0 {
		flagged, _ = f.connections()
	}
	return distinctFiles(flagged)
}

func distinctFiles(databases []database) (distinct []database) {
	for _, db := range databases {
		if !slices.ContainsFunc(distinct, func(other database) bool { return sameFile(db.path, other.path) }) {
			distinct = append(distinct, db)
		}
	}
	return distinct
}

// connectionIn returns the connection that a qualified name starts with.
func (f *finder) connectionIn(name string) (string, bool) {
	parts, _ := rows.ParseTableName(name)
	if len(parts) < 2 || isPathLike(name) {
		return "", false
	}
	return findName(slices.Sorted(maps.Keys(f.Config.Connections)), parts[0])
}

// findName prefers the exact spelling.
func findName(names []string, typed string) (string, bool) {
	if slices.Contains(names, typed) {
		return typed, true
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, typed) }); i >= 0 {
		return names[i], true
	}
	return "", false
}

func (f *finder) list(ctx context.Context, db database) (datafile.Listing, error) {
	if listing, known := f.listings[db.path]; known {
		return listing, nil
	}
	if !couldBeDatabaseFile(db.path) {
		return datafile.Listing{}, notADatabaseFile("the database")
	}
	listing, err := f.engine.List(ctx, db.path)
	if err == nil {
		f.listings[db.path] = listing
	}
	return listing, err
}

// listed returns the paths of the databases that have been looked into.
func (f *finder) listed() []string { return slices.Collect(maps.Keys(f.listings)) }

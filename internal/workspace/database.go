package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
)

// Database is a DuckDB file or another engine's database, and the name that a table's name may start with to choose it.
type Database struct {
	Name string
	*store
}

// store is a database, under whatever name.
type store struct {
	in       *Session
	at       location.Location
	identity Identity
	// text and role are what it was opened with.
	text location.Secret
	role string
	// shown is what messages call it.
	shown string
	// Path is set for a DuckDB file, and remote for all else, a SQLite file included.
	Path   string
	remote engine.Database

	// session and listing are fetched when they are first needed.
	session engine.Session
	listing *duckdb.Listing
}

// IsRemote reports whether another engine than the embedded one holds the database.
func (d Database) IsRemote() bool { return d.store != nil && d.remote != nil }

// Same reports whether two names lead to one database.
func (d Database) Same(other Database) bool {
	return d.store == other.store || location.SameFile(d.Path, other.Path)
}

// answersTo also accepts the name that a file has in its own views.
func (d Database) answersTo(name string) bool {
	return strings.EqualFold(name, d.Name) || !d.IsRemote() && strings.EqualFold(name, duckdb.CatalogName(d.Path))
}

// Side is one of its tables. name is how the user knows it.
func (d Database) Side(name, table string) Side {
	return Side{Name: name, Label: name, DB: d, Table: table}
}

// Connect opens the session of a remote database. role is "source", "target" or "server".
func (d Database) Connect(ctx context.Context, role string) (place remote.Place, err error) {
	if d.session == nil {
		session, err := d.remote.Connect(ctx)
		if err != nil {
			return place, err
		}
		d.session = session
	}
	return remote.Place{Database: d.remote, Session: d.session, Role: role, Confined: d.in.Served != nil}, nil
}

// List returns the tables and views.
func (d Database) List(ctx context.Context) (duckdb.Listing, error) {
	if d.listing == nil {
		listing, err := d.listAnew(ctx)
		if err != nil {
			return duckdb.Listing{}, err
		}
		d.listing = &listing
	}
	return *d.listing, nil
}

func (d Database) listAnew(ctx context.Context) (listing duckdb.Listing, err error) {
	if !d.IsRemote() {
		embedded, err := d.in.Engine.Start(ctx)
		if err != nil {
			return listing, err
		}
		return embedded.List(ctx, duckdb.Database{Path: d.Path, Name: d.shown})
	}
	place, err := d.Connect(ctx, "server")
	if err != nil {
		return listing, err
	}
	entries, err := place.List(ctx)
	listing.Catalog = d.Name
	for _, entry := range entries {
		listing.Entries = append(listing.Entries, duckdb.Entry{
			Schema: cmp.Or(entry.Schema, duckdb.MainSchema), Name: entry.Name, View: entry.View, Default: entry.Default, PartOf: entry.PartOf,
		})
	}
	return listing, err
}

// QualifiedNames spells each entry of a listing with the database's name.
func (d Database) QualifiedNames(listing duckdb.Listing) []string {
	names := make([]string, len(listing.Entries))
	for i, entry := range listing.Entries {
		names[i] = rows.JoinNames([]string{d.Name, entry.Schema, entry.Name}, ".")
	}
	return names
}

// Distinct keeps the first name of each database.
func Distinct(databases []Database) (distinct []Database) {
	for _, db := range databases {
		if !slices.ContainsFunc(distinct, db.Same) {
			distinct = append(distinct, db)
		}
	}
	return distinct
}

// Local leaves the DuckDB files.
func Local(databases []Database) []Database {
	return slices.DeleteFunc(slices.Clone(databases), Database.IsRemote)
}

//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// openTables opens the sides that are in databases, and leaves the others empty.
func (d *databases) openTables(ctx context.Context, sides [2]Side) (tables [2]rows.Table, err error) {
	if d.stillOpen(sides) {
		return d.openNamed(ctx, sides, tables)
	}
	d.openFor = [2]Database{sides[0].Database, sides[1].Database}
	for catalog := range d.attached {
		if err := d.detach(ctx, catalog); err != nil {
			return tables, classify(ctx, err, err)
		}
	}
	for i, side := range sides {
		if side.Query == "" {
			continue
		}
		if tables[i], err = d.openQuery(ctx, side, option.Query.For(rows.Roles[i])); err != nil {
			return tables, err
		}
	}
	return d.openNamed(ctx, sides, tables)
}

// stillOpen reports whether the last comparison left the databases as these sides need them. A view needs its own alone.
func (d *databases) stillOpen(sides [2]Side) bool {
	for i, side := range sides {
		if !reflect.DeepEqual(side.Database, d.openFor[i]) || side.Query != "" {
			return false
		}
		if found, ok := d.listings[d.catalogOf(side.Database.Path)].Find(side.Table); side.Database.Path != "" && (!ok || found.View) {
			return false
		}
	}
	return sides[0].Database.Path+sides[1].Database.Path != ""
}

// openNamed adds the sides that name a table or a view.
func (d *databases) openNamed(ctx context.Context, sides [2]Side, tables [2]rows.Table) (_ [2]rows.Table, err error) {
	var found [2]entry
	for i, side := range sides {
		if side.Database.Path == "" || side.Query != "" {
			continue
		}
		var hideSource func() error
		if len(d.attached) > 0 && d.catalogOf(side.Database.Path) == "" && !reachesFile(side.Database, sides[0].Database.Path) {
			hideSource = sync.OnceValue(func() error { return d.moveAside(ctx, sides[0].Database, found[0], &tables[0]) })
		}
		found[i], err = d.find(ctx, side, hideSource)
		// A view's names could otherwise lead into the other database, as those in a renamed copy of it would.
		if err == nil && hideSource != nil && (found[0].View || found[1].View) {
			err = hideSource()
		}
		if err != nil {
			return tables, err
		}
		if err := d.searchIn(ctx, found[i].catalog); err != nil {
			return tables, unreadable(ctx, side.Label, err)
		}
		if tables[i], err = d.db.describe(ctx, side, found[i].relation()); err != nil {
			return tables, err
		}
		tables[i].PrimaryKey = d.keys[found[i].catalog][found[i].Entry]
	}
	return tables, nil
}

func reachesFile(db Database, path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(db.Reaches)), func(other string) bool { return location.SameFile(other, path) })
}

// find opens a side's database and looks its table up. If another database is
// open, hideOther is called when that one's name is needed.
func (d *databases) find(ctx context.Context, side Side, hideOther func() error) (entry, error) {
	catalog := cmp.Or(d.catalogOf(side.Database.Path), strings.ToLower(side.Database.Catalog), CatalogName(side.Database.Path))
	if _, taken := d.attached[catalog]; (taken || len(side.Database.Reaches) > 0) && hideOther != nil {
		if err := hideOther(); err != nil {
			return entry{}, err
		}
	}
	for name, path := range side.Database.Reaches {
		if d.catalogOf(path) != "" {
			continue
		}
		if err := d.attach(ctx, Database{Path: path, Name: name}, strings.ToLower(name)); err != nil {
			return entry{}, err
		}
	}
	if err := d.attach(ctx, side.Database, catalog); err != nil {
		return entry{}, err
	}
	return d.lookUp(ctx, side, catalog)
}

// searchIn lets views and filters name a catalog's tables briefly. DuckDB's own
// functions come first, so that no macro there can stand in for one of the plan's.
func (d *databases) searchIn(ctx context.Context, catalog string) error {
	return d.db.exec(ctx, "SET search_path = "+literal(WorkCatalog+".main,system.main,"+identifier(catalog)+".main"))
}

// moveAside takes the source's catalogs out of use. A view is copied first, since it may need their names.
func (d *databases) moveAside(ctx context.Context, db Database, found entry, table *rows.Table) (err error) {
	if found.View {
		if table.Relation, err = d.db.stage(ctx, "SELECT * FROM "+table.Relation); err != nil {
			return unreadable(ctx, table.Label, err)
		}
	}
	for catalog := range d.attached {
		if catalog == found.catalog || db.Reaches[catalog] != "" {
			if err := d.detach(ctx, catalog); err != nil {
				return unreadable(ctx, table.Label, err)
			}
		}
	}
	if found.View {
		return nil
	}
	found.catalog += " (source)"
	table.Relation = found.relation()
	return d.attach(ctx, db, found.catalog)
}

// openQuery runs a user's SELECT once, into a work table, and leaves no database open. So its
// names lead into its own database alone, and every step of the plan reads the same rows.
func (d *databases) openQuery(ctx context.Context, side Side, named option.Option) (table rows.Table, err error) {
	invalid := func(format string, args ...any) error {
		return fault.New(fault.QueryInvalid, "%s %s", named, fault.Text(format, args...))
	}
	query, err := usersql.CheckQuery(side.Query, syntax)
	if err != nil {
		return table, invalid("%s", err)
	}
	query = "SELECT * FROM " + engine.Enclosed(query)
	parsed, err := d.db.query(ctx, "SELECT CAST(json_serialize_sql(CAST($1 AS VARCHAR), skip_null := true) AS VARCHAR)", query)
	if err != nil {
		return table, classify(ctx, err, invalid("is not valid text; correct it"))
	}
	if name := usersql.WritingFunction(parsed[0][0].Text); name != "" {
		return table, invalid("calls %s, which can change or write something; it may only read", name)
	}
	if side.Database.Path != "" {
		catalog := CatalogName(side.Database.Path)
		if err := d.attach(ctx, side.Database, catalog); err != nil {
			return table, err
		}
		defer func() { err = errors.Join(err, d.detach(ctx, catalog)) }()
		if err := d.db.exec(ctx, "USE "+identifier(catalog)); err != nil {
			return table, unreadable(ctx, side.Label, err)
		}
	}
	relation := "(" + query + ")"
	if side.DescribeOnly {
		err = d.db.exec(ctx, "DESCRIBE "+query)
	} else {
		relation, err = d.db.stage(ctx, query)
	}
	if known, ok := errors.AsType[*driver.Error](err); ok {
		return table, classify(ctx, err, invalid("fails on %s: %s; correct it", side.Label, sentence(known.Msg)))
	} else if err != nil {
		return table, classify(ctx, err, invalid("cannot be run; write values in place of any ? or $1"))
	}
	return d.db.describe(ctx, side, relation)
}

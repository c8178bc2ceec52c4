//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/suggest"
)

// catalogName is what DuckDB itself calls a file. Views may name their catalog.
func catalogName(path string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	switch stem = strings.ToLower(stem); stem {
	case "", "main", "temp", "system", workCatalog:
		return stem + "_db"
	}
	return stem
}

// attach opens a database read-only under the given name, unless it is open already.
func (e *Engine) attach(ctx context.Context, path, catalog string) error {
	if _, open := e.attached[catalog]; open {
		return nil
	}
	unusable := func(cause string) error {
		return fault.New(fault.DatabaseUnreadable, "cannot open %s: %s", path, cause)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.DatabaseMissing, "there is no database file %s; check the path", path)
	case err == nil && !info.Mode().IsRegular():
		return unusable("it is not a file; name a DuckDB database")
	}
	head, err := datafile.Head(path)
	if err != nil {
		return unusable(fault.FileCause(err) + "; check the file and its permissions")
	}
	if !datafile.IsDuckDB(head) {
		return unusable("it is not a DuckDB database; give a CSV, Parquet, JSON Lines or Excel file as SOURCE or TARGET instead")
	}
	// An absolute path cannot be taken for an extension's prefix, such as md:.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	switch err := e.exec(ctx, "ATTACH "+literal(absolute)+" AS "+identifier(catalog)+" (TYPE duckdb, READ_ONLY)"); {
	case err == nil:
		e.attached[catalog] = info
		return nil
	case mentions(err, "set lock", "Conflicting lock", "another process", "already open"):
		return fault.New(fault.DatabaseLocked, "another program has %s open for writing; close it there, or compare a copy", path)
	default:
		return classify(ctx, err, unusable("it is damaged, encrypted or from a newer DuckDB; check that DuckDB 2.0 opens it"))
	}
}

// openTables opens the sides that are in databases, and leaves the others empty.
func (e *Engine) openTables(ctx context.Context, sides [2]datafile.Side) (tables [2]rows.Table, err error) {
	var found [2]entry
	for i, side := range sides {
		if side.Database == "" {
			continue
		}
		var hideSource func() error
		if len(e.attached) > 0 && e.catalogOf(side.Database) == "" {
			hideSource = sync.OnceValue(func() error { return e.moveAside(ctx, sides[0].Database, found[0], &tables[0]) })
		}
		if found[i], err = e.find(ctx, side, hideSource); err != nil {
			return tables, err
		}
		// A subquery in a filter then finds the database's other tables.
		if err := e.exec(ctx, "USE "+identifier(found[i].catalog)+".main"); err != nil {
			return tables, unreadable(ctx, side.Label, err)
		}
		if tables[i], err = e.describe(ctx, side, found[i].relation()); err != nil {
			return tables, err
		}
		if tables[i].PrimaryKey, err = e.primaryKey(ctx, found[i]); err != nil {
			return tables, unreadable(ctx, side.Label, err)
		}
	}
	return tables, nil
}

// find opens a side's database and looks its table up. If another database is
// open, hideOther is called when that one's name is needed, or when a view could
// reach into it, as a view in a renamed copy of that file would.
func (e *Engine) find(ctx context.Context, side datafile.Side, hideOther func() error) (entry, error) {
	catalog := cmp.Or(e.catalogOf(side.Database), catalogName(side.Database))
	if _, taken := e.attached[catalog]; taken && hideOther != nil {
		if err := hideOther(); err != nil {
			return entry{}, err
		}
	}
	if err := e.attach(ctx, side.Database, catalog); err != nil {
		return entry{}, err
	}
	found, err := e.lookUp(ctx, side, catalog)
	if err == nil && found.view && hideOther != nil {
		err = hideOther()
	}
	return found, err
}

func (e *Engine) catalogOf(path string) string {
	if info, err := os.Stat(path); err == nil {
		for catalog, attached := range e.attached {
			if os.SameFile(info, attached) {
				return catalog
			}
		}
	}
	return ""
}

// moveAside takes a catalog's name out of use. A view is copied first, since it may need that name.
func (e *Engine) moveAside(ctx context.Context, path string, found entry, table *rows.Table) (err error) {
	if found.view {
		if table.Relation, err = e.stage(ctx, "SELECT * FROM "+table.Relation); err != nil {
			return unreadable(ctx, table.Label, err)
		}
	}
	if err := e.exec(ctx, "USE "+workCatalog+"; DETACH "+identifier(found.catalog)); err != nil {
		return unreadable(ctx, table.Label, err)
	}
	delete(e.attached, found.catalog)
	if found.view {
		return nil
	}
	found.catalog += " (source)"
	table.Relation = found.relation()
	return e.attach(ctx, path, found.catalog)
}

// entry is a table or view in a catalog.
type entry struct {
	catalog, schema, name string
	view                  bool
}

func (n entry) relation() string {
	return identifier(n.catalog) + "." + identifier(n.schema) + "." + identifier(n.name)
}

// lookUp matches a name against the catalog's own list, so that DuckDB never
// sees the user's text and cannot take it for a file or a function.
func (e *Engine) lookUp(ctx context.Context, side datafile.Side, catalog string) (entry, error) {
	listed, err := e.query(ctx, `SELECT schema_name, table_name, false FROM duckdb_tables() WHERE database_name = $1
UNION ALL SELECT schema_name, view_name, true FROM duckdb_views() WHERE database_name = $1 AND NOT internal ORDER BY 1, 2`, catalog)
	if err != nil {
		return entry{}, unreadable(ctx, side.Database, err)
	}
	entries, names := make([]entry, len(listed)), make([]string, len(listed))
	for i, row := range listed {
		entries[i] = entry{catalog, row[0].Text, row[1].Text, row[2].Text == "true"}
		names[i] = strings.TrimPrefix(row[0].Text+"."+row[1].Text, "main.")
	}
	parts, _ := rows.ParseTableName(side.Name)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, reading := range readings(parts, side.Name, catalog, catalogName(side.Database)) {
			if i := slices.IndexFunc(entries, func(n entry) bool { return same(n.schema, reading[0]) && same(n.name, reading[1]) }); i >= 0 {
				return entries[i], nil
			}
		}
	}
	hint := "it has no tables or views"
	if len(names) > 0 {
		hint = "the nearest names are " + rows.QuoteAll(suggest.Nearest(side.Name, names))
	}
	if _, fileLike := datafile.FormatByName(side.Name); fileLike {
		hint = "there is no such file either; " + hint
	}
	return entry{}, fault.New(fault.TableMissing, "%s has no table or view %q; %s", side.Database, side.Name, hint)
}

// readings lists the schema and table that a name could mean, likeliest first.
func readings(parts []string, whole string, catalogs ...string) (meanings [][2]string) {
	inCatalog := len(parts) > 1 && slices.Contains(catalogs, strings.ToLower(parts[0]))
	switch {
	case len(parts) == 1:
		meanings = append(meanings, [2]string{"main", parts[0]})
	case len(parts) == 2:
		meanings = append(meanings, [2]string{parts[0], parts[1]})
		if inCatalog {
			meanings = append(meanings, [2]string{"main", parts[1]})
		}
	case inCatalog:
		meanings = append(meanings, [2]string{parts[1], parts[2]})
	}
	return append(meanings, [2]string{"main", whole})
}

func (e *Engine) describe(ctx context.Context, side datafile.Side, relation string) (rows.Table, error) {
	described, err := e.query(ctx, "SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM "+relation+")")
	table := rows.Table{Name: side.Name, Label: side.Label, Relation: relation}
	for _, row := range described {
		parsed := parseType(row[1].Text)
		table.Columns = append(table.Columns, rows.Column{Name: row[0].Text, Type: parsed.sql, Kind: parsed.kind()})
	}
	return table, unreadable(ctx, side.Label, err)
}

func (e *Engine) primaryKey(ctx context.Context, table entry) (names []string, err error) {
	listed, err := e.query(ctx, `SELECT unnest(constraint_column_names) FROM duckdb_constraints()
WHERE constraint_type = 'PRIMARY KEY' AND database_name = $1 AND schema_name = $2 AND table_name = $3`, table.catalog, table.schema, table.name)
	for _, row := range listed {
		names = append(names, row[0].Text)
	}
	return names, err
}

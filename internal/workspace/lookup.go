package workspace

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// Find looks for one table or view. On a server it may be in a schema that List leaves out.
func (d Database) Find(ctx context.Context, table string) (_ duckdb.Entry, found bool, err error) {
	if !d.IsRemote() {
		listing, err := d.List(ctx)
		entry, found := listing.Find(table)
		return entry, found, err
	}
	place, err := d.Connect(ctx, "server")
	if err != nil {
		return duckdb.Entry{}, false, err
	}
	entry, err := place.Find(ctx, table)
	if fault.Is(err, fault.TableMissing) {
		return duckdb.Entry{}, false, nil
	}
	return duckdb.Entry{Schema: entry.Schema, Name: entry.Name, View: entry.View}, err == nil, err
}

// plainValue is text that every engine reads alike between single quotes.
var plainValue = regexp.MustCompile(`^\w+$`)

// Lookup reads columns of a small table as text, from the rows whose first column is one of the values.
// With no values it reads every row. A column that the table lacks is NULL.
func (d Database) Lookup(ctx context.Context, table string, columns, values []string) (found []rows.Row, err error) {
	reader, err := d.readerOf(ctx, table)
	if err != nil {
		return nil, err
	}
	var selected []string
	var positions []int
	var types []engine.Type
	for i, name := range columns {
		if field, has := reader.fields[name]; has {
			selected, positions, types = append(selected, field.SQL), append(positions, i), append(types, field.Type)
		} else if i == 0 {
			return nil, fault.New(fault.ColumnMissing, "%s has no column %s", table, name)
		}
	}
	query, wanted := "SELECT "+strings.Join(selected, ", ")+" FROM "+reader.relation+" r", map[string]bool{}
	for _, value := range values {
		wanted[value] = true
	}
	if len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !plainValue.MatchString(value) }) {
		query += " WHERE " + reader.quote(columns[0]) + " IN ('" + strings.Join(values, "', '") + "')"
	}
	err = reader.query(ctx, query, types, func(read rows.Row) error {
		// A server may match in any case.
		if len(values) == 0 || wanted[read[0].Text] {
			row := slices.Repeat(rows.Row{{Null: true}}, len(columns))
			for i, position := range positions {
				row[position] = rows.Value{Text: strings.Clone(read[i].Text), Null: read[i].Null}
			}
			found = append(found, row)
		}
		return nil
	})
	return found, err
}

// tableReader is what Lookup needs of an engine. fields are by their names in lower case.
type tableReader struct {
	relation string
	fields   map[string]engine.Field
	quote    func(name string) string
	query    func(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error
}

func (d Database) readerOf(ctx context.Context, table string) (r tableReader, err error) {
	if r.fields = map[string]engine.Field{}; !d.IsRemote() {
		return d.localReader(ctx, table, r)
	}
	place, err := d.Connect(ctx, "server")
	if err != nil {
		return r, err
	}
	entry, err := place.Find(ctx, table)
	if err != nil {
		return r, err
	}
	described, err := place.Session.Describe(ctx, entry)
	r.relation, r.quote = described.Relation, place.Session.Identifier
	for _, column := range described.Columns {
		r.fields[strings.ToLower(column.Name)] = engine.Field{Column: column, SQL: place.Session.SelectExpr(engine.Field{Column: column, SQL: r.quote(column.Name)})}
	}
	r.query = func(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
		return engine.Explain(place.Session.Query(ctx, query, types, each), "the server", table)
	}
	return r, engine.Explain(err, "the server", table)
}

func (d Database) localReader(ctx context.Context, table string, r tableReader) (tableReader, error) {
	listing, err := d.List(ctx)
	if err != nil {
		return r, err
	}
	// Listing has started it.
	embedded, _ := d.in.Engine.Start(ctx)
	entry, _ := listing.Find(table)
	r.quote = embedded.Identifier
	r.relation = r.quote(listing.Attached) + "." + r.quote(entry.Schema) + "." + r.quote(entry.Name)
	columns, err := embedded.Query(ctx, "SELECT column_name FROM (DESCRIBE "+r.relation+")")
	for _, column := range columns {
		r.fields[strings.ToLower(column[0].Text)] = engine.Field{SQL: "CAST(" + r.quote(column[0].Text) + " AS VARCHAR)"}
	}
	r.query = func(ctx context.Context, query string, _ []engine.Type, each func(rows.Row) error) error {
		answer, err := embedded.Query(ctx, query)
		for i := 0; i < len(answer) && err == nil; i++ {
			err = each(answer[i])
		}
		return err
	}
	return r, err
}

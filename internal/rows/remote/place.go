package remote

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// Place is where a side is looked for.
type Place struct {
	Database engine.Database
	Session  engine.Session
	// Role is "source" or "target".
	Role string
	// Confined keeps names to the connection's own database, whatever else its login can read.
	Confined bool
}

func (p Place) side(name, label string, source engine.Table) *Side {
	table := rows.Table{Name: name, Label: label, Engine: p.Session.Engine(), Relation: source.Relation, PrimaryKey: source.PrimaryKey, Filtered: true}
	for _, column := range source.Columns {
		table.Columns = append(table.Columns, rows.Column{
			Name: column.Name, Type: column.Declared, LocalType: column.LocalType(), Kind: column.Kind(), Lossy: column.Lossy, Inferred: column.Inferred,
			Encoding: column.Encoding,
		})
	}
	if exporter, ok := p.Session.(engine.Exporter); ok {
		table.Exports = exporter.ExportStyle(source.Columns)
	}
	table.Warnings, table.Gaps = labelled(label+": ", source.Warnings), labelled(label+": ", source.Gaps)
	side := &Side{Table: table, session: p.Session, checksummer: p.Session, server: p.Database.Server(), source: source, role: p.Role}
	side.Table.CountNullRows = side.countNullRows
	return side
}

// Table describes the table or view of an entry.
func (p Place) Table(ctx context.Context, name, label string, entry engine.Entry) (*Side, error) {
	source, err := p.Session.Describe(ctx, entry)
	if err != nil {
		return nil, engine.Explain(err, "the "+p.Role, "the columns of "+label)
	}
	if len(source.Columns) == 0 {
		return nil, fault.New(fault.TableUnreadable, "%s has no column that the login can see; grant it SELECT on the table", label)
	}
	side := p.side(name, label, source)
	side.entry, side.stored = entry, source
	return side, nil
}

// Query describes a SELECT that the user wrote.
func (p Place) Query(ctx context.Context, name, label, query string) (*Side, error) {
	own := userSQL{option: option.Query.For(p.Role), state: fault.QueryInvalid}
	query, err := usersql.CheckQuery(query, p.Session.Syntax())
	if err != nil {
		return nil, fault.New(own.state, "%s %s", own.option, err)
	}
	source, err := p.Session.DescribeQuery(ctx, query)
	if err != nil {
		return nil, engine.Explain(own.mistake(err, label), "the "+p.Role, label)
	}
	for i, column := range source.Columns {
		if column.Name == "" || slices.ContainsFunc(source.Columns[:i], func(c engine.Column) bool { return strings.EqualFold(c.Name, column.Name) }) {
			return nil, fault.New(own.state, "%s gives column %d no name, or that of another; name each with AS", own.option, i+1)
		}
	}
	side := p.side(name, label, source)
	own.relation = source.Relation
	side.userSQL, side.hasSelect = []userSQL{own}, true
	return side, nil
}

// List returns the tables and views of the connection's own database.
func (p Place) List(ctx context.Context) ([]engine.Entry, error) { return p.list(ctx, "", "") }

func (p Place) list(ctx context.Context, catalog, schema string) ([]engine.Entry, error) {
	entries, err := p.Session.List(ctx, catalog, schema)
	return entries, engine.Explain(err, "the "+p.Role, "its list of tables")
}

// Find matches a name against the engine's own list, so that the user's text is never sent as SQL.
func (p Place) Find(ctx context.Context, name string) (engine.Entry, error) {
	parts, valid := rows.ParseTableName(name)
	if !valid {
		parts = []string{name}
	}
	full := slices.Concat(make([]string, 3-len(parts)), parts)
	within := full
	if p.Confined {
		within = []string{"", ""}
	}
	entries, err := p.list(ctx, within[0], within[1])
	if err != nil {
		return engine.Entry{}, err
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := slices.DeleteFunc(slices.Clone(entries), func(e engine.Entry) bool {
			inSchema := same(e.Schema, full[1]) || full[1] == "" && e.Default
			return !same(e.Name, full[2]) || !inSchema || full[0] != "" && !strings.EqualFold(cmp.Or(e.Catalog, p.Database.Name()), full[0])
		})
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return engine.Entry{}, fault.New(fault.TableAmbiguous, "%s has several tables that %q could mean; name one of %s",
				p.Database.Name(), name, strings.Join(qualified(found), ", "))
		}
	}
	if len(entries) == 0 && len(parts) > 1 {
		// A list that cannot be read only gives no hints.
		entries, _ = p.List(ctx)
	}
	hint := "the login can see none there"
	if len(entries) > 0 {
		hint = "the nearest names are " + rows.QuoteAll(fault.Nearest(name, qualified(entries)))
	}
	return engine.Entry{}, fault.New(fault.TableMissing, "%s has no table or view %q that the login can see; %s", p.Database.Name(), name, hint)
}

func qualified(entries []engine.Entry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Qualified()
	}
	return names
}

// Visibility tells whether List gives every table of a schema, or with none, of all the schemas that it is meant to.
func (p Place) Visibility(ctx context.Context, schema string) (engine.Visibility, error) {
	hider, hides := p.Session.(engine.Hider)
	if !hides {
		return engine.AllVisible, nil
	}
	visibility, err := hider.Visibility(ctx, schema)
	return visibility, engine.Explain(err, "the "+p.Role, "the login's permissions")
}

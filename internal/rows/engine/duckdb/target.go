//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	// A generated column differs from one with a default only in the table's definition.
	targetColumns = `SELECT c.column_name, NOT c.is_nullable, c.column_default IS NOT NULL, len(list_filter(['', '"'], lambda q: regexp_matches(t.sql,
	'(\(|, )' || regexp_escape(q || replace(c.column_name, '"', '""') || q || ' ' || c.data_type) || ' GENERATED ALWAYS AS'))) > 0, c.column_default LIKE 'nextval(%%', false, c.column_default
FROM (FROM duckdb_columns() WHERE %[1]s) c, (FROM duckdb_tables() WHERE %[1]s) t`
	targetUniques = `SELECT CAST(constraint_index AS VARCHAR), unnest(constraint_column_names) FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE') AND %[1]s
UNION ALL SELECT index_name, column_name FROM (SELECT * FROM duckdb_indexes() WHERE is_unique AND %[1]s) i, (SELECT column_name FROM duckdb_columns() WHERE %[1]s) c
WHERE contains(CAST(i.expressions AS VARCHAR), '"' || column_name || '"') OR list_contains(regexp_split_to_array(CAST(i.expressions AS VARCHAR), '\W+'), column_name) ORDER BY 1`
	foreignKeys = `SELECT k.table_oid || '/' || k.constraint_index, k.schema_name, k.table_name, unnest(k.constraint_column_names), p.schema_name, p.table_name, unnest(k.referenced_column_names)
FROM duckdb_constraints() k JOIN duckdb_tables() p ON p.schema_oid = k.schema_oid AND p.database_name = k.database_name AND lower(p.table_name) = lower(k.referenced_table)
WHERE k.constraint_type = 'FOREIGN KEY' AND k.database_name = %s ORDER BY 2, 3, 1`

	// A sequence cannot be set, so it is drawn from until it has passed the values.
	reseed = "SET VARIABLE sqlparity_behind = (SELECT max(%[2]s) FROM %[3]s) - %[1]s;\nSET VARIABLE sqlparity_behind = (SELECT max(%[1]s) FROM range(CAST(greatest(getvariable('sqlparity_behind'), 0) AS BIGINT)));\n"
)

// Target describes a side that Tables has opened, for a repair script.
func (e *Engine) Target(ctx context.Context, side Side, described rows.Table) (*engine.Target, error) {
	found, err := e.databases.lookUp(ctx, side, e.databases.catalogOf(side.Database.Path))
	if err != nil {
		return nil, err
	}
	table := engine.Table{PrimaryKey: described.PrimaryKey, Enforced: len(described.PrimaryKey) > 0}
	for _, column := range described.Columns {
		table.Columns = append(table.Columns, engine.Column{Name: column.Name, Declared: column.Type, Type: parseType(column.Type).writable()})
	}
	own := fmt.Sprintf("database_name = %s AND schema_name = %s AND table_name = %s", literal(found.catalog), literal(found.Schema), literal(found.Name))
	target, err := engine.TargetQueries{
		Columns: fmt.Sprintf(targetColumns, own), Uniques: fmt.Sprintf(targetUniques, own), ForeignKeys: fmt.Sprintf(foreignKeys, literal(found.catalog)),
		Ask: func(ctx context.Context, query string) (texts [][]string, err error) {
			answer, err := e.Query(ctx, query)
			for _, row := range answer {
				texts = append(texts, row.Texts())
			}
			return texts, err
		},
		Relation: func(schema, name string) string {
			// A schema that is called as its file is ambiguous.
			if catalog := CatalogName(side.Database.Path); strings.EqualFold(schema, catalog) {
				return identifier(catalog) + "." + identifier(schema) + "." + identifier(name)
			}
			return identifier(schema) + "." + identifier(name)
		},
	}.Read(ctx, repairScript(), engine.Entry{Schema: found.Schema, Name: found.Name, View: found.View}, table)
	if err != nil {
		return nil, err
	}
	for i, column := range target.Columns {
		if target.Columns[i].Identity = column.Identity && column.Is(engine.Integer) && plainNextval.MatchString(column.Detail); target.Columns[i].Identity {
			target.Reseed += fmt.Sprintf(reseed, column.Detail, identifier(column.Name), target.Relation)
		}
	}
	return target, nil
}

var plainNextval = regexp.MustCompile(`^nextval\('[^']+'\)$`)

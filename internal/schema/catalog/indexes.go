package catalog

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

const indexesQuery = `SELECT i.object_id, i.name, i.type, i.is_unique, i.is_primary_key, i.is_unique_constraint, i.filter_definition,
	c.name, ic.key_ordinal, ic.is_descending_key, ic.is_included_column
FROM sys.indexes AS i
JOIN sys.objects AS o ON o.object_id = i.object_id
LEFT JOIN sys.index_columns AS ic ON ic.object_id = i.object_id AND ic.index_id = i.index_id
LEFT JOIN sys.columns AS c ON c.object_id = ic.object_id AND c.column_id = ic.column_id
WHERE o.is_ms_shipped = 0 AND i.name IS NOT NULL AND i.is_hypothetical = 0
ORDER BY i.object_id, i.index_id, ic.key_ordinal, ic.index_column_id`

// The values of sys.indexes.type that can be scripted.
var indexTypes = map[int64]string{1: "CLUSTERED", 2: "NONCLUSTERED", 5: "CLUSTERED COLUMNSTORE", 6: "NONCLUSTERED COLUMNSTORE"}

type index struct {
	object                     int64
	name                       string
	kind                       int64
	unique, primary, uniqueKey sql.NullBool
	filter                     sql.NullString
	// keys are quoted, with their direction.
	keys, keyNames, included []string
}

// indexes gathers keys and indexes, which the catalog gives one column a row.
type indexes struct {
	*reader
	list        []*index
	systemNamed map[namedIn]bool
}

type namedIn struct {
	object int64
	name   string
}

func (x *indexes) detail() detail {
	var row index
	var column sql.NullString
	var ordinal sql.NullInt64
	var descending, included sql.NullBool
	into := []any{&row.object, &row.name, &row.kind, &row.unique, &row.primary, &row.uniqueKey, &row.filter, &column, &ordinal, &descending, &included}
	return detail{"keys and indexes", indexesQuery, into, func() {
		if n := len(x.list); n == 0 || x.list[n-1].object != row.object || x.list[n-1].name != row.name {
			fresh := row
			x.list = append(x.list, &fresh)
		}
		switch current := x.list[len(x.list)-1]; {
		case !column.Valid:
		case ordinal.Int64 > 0:
			key := tsql.QuoteName(column.String)
			if descending.Bool {
				key += " DESC"
			}
			current.keys, current.keyNames = append(current.keys, key), append(current.keyNames, column.String)
		case included.Bool:
			current.included = append(current.included, column.String)
		}
	}}
}

func (x *indexes) systemNames() detail {
	var key namedIn
	const query = `SELECT parent_object_id, name FROM sys.key_constraints WHERE is_system_named = 1`
	return detail{"keys' names", query, []any{&key.object, &key.name}, func() { x.systemNamed[key] = true }}
}

func (x *indexes) attach() {
	for _, i := range x.list {
		object, isKey := x.objects[i.object], i.primary.Bool || i.uniqueKey.Bool
		_, scriptable := indexTypes[i.kind]
		switch {
		case object == nil:
		case !isKey && !x.can.FullCatalog:
			// A Warehouse lists storage of its own here, which nobody can create.
		case !scriptable && x.can.FullCatalog, isKey && len(i.keys) == 0:
			omit(object, "a special index ("+i.name+")")
		case isKey:
			object.Constraints = append(object.Constraints, x.key(i))
		default:
			object.Constraints = append(object.Constraints, i.statement(object.Name))
		}
	}
}

func (x *indexes) key(i *index) schema.Constraint {
	key := schema.Constraint{
		Kind: schema.Unique, Name: i.name, SystemNamed: x.systemNamed[namedIn{i.object, i.name}],
		Placement: schema.InTable, Columns: i.keyNames, Text: "UNIQUE ",
	}
	if i.primary.Bool {
		key.Kind, key.Text = schema.PrimaryKey, "PRIMARY KEY "
	}
	columns := " (" + strings.Join(i.keys, ", ") + ")"
	if x.can.EnforcedKeys {
		key.Text += indexTypes[i.kind] + columns
	} else {
		key.Placement, key.Text = schema.OwnStatement, key.Text+"NONCLUSTERED"+columns+" NOT ENFORCED"
	}
	return key
}

func (i *index) statement(on schema.Name) schema.Constraint {
	kind := indexTypes[i.kind]
	if i.unique.Bool {
		kind = "UNIQUE " + kind
	}
	columns := slices.Concat(i.keyNames, i.included)
	text := "CREATE " + kind + " INDEX " + tsql.QuoteName(i.name) + " ON " + tsql.Quote(on)
	switch {
	case kind == "CLUSTERED COLUMNSTORE":
		columns = nil
	case len(i.keys) == 0:
		text += " " + tsql.QuoteList(columns)
	default:
		text += " (" + strings.Join(i.keys, ", ") + ")"
		if len(i.included) > 0 {
			text += " INCLUDE " + tsql.QuoteList(i.included)
		}
	}
	if i.filter.String != "" {
		text += " WHERE " + i.filter.String
		columns = append(columns, tsql.ColumnsIn(i.filter.String)...)
	}
	return schema.Constraint{Kind: schema.Index, Name: i.name, Placement: schema.OwnStatement, Columns: columns, Text: text}
}

package tsql

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// QuoteName writes an identifier so that any text stays one identifier.
func QuoteName(name string) string { return "[" + strings.ReplaceAll(name, "]", "]]") + "]" }

// The engine takes a backslash at the end of a line out of a string, with the line break. So both are written twice.
var stringEscapes = strings.NewReplacer("'", "''", "\\\n", "\\\\\n\n", "\\\r\n", "\\\\\r\n\r\n")

// QuoteString writes text as a Unicode string literal.
func QuoteString(text string) string {
	if !strings.Contains(text, `\`) {
		return "N'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return "N'" + stringEscapes.Replace(text) + "'"
}

// OneLine turns all that could end a line comment into spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// Quote writes an object's two-part name.
// A trigger on the database has only one.
func Quote(name schema.Name) string {
	if name.Schema == "" {
		return QuoteName(name.Name)
	}
	return QuoteName(name.Schema) + "." + QuoteName(name.Name)
}

// QuoteType writes a type, of which only a user-defined one needs quoting.
func QuoteType(t schema.Type) string {
	if t.Schema == "" {
		return t.Name
	}
	return Quote(t.Object())
}

// QuoteList writes names in parentheses, or nothing if there are none.
func QuoteList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = QuoteName(name)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// Unquote returns the name that a person typed, with or without brackets or double quotes.
func Unquote(typed string) string {
	if parsed := code(typed); len(parsed) == 1 && parsed[0].kind == tokQuoted {
		return parsed[0].value()
	}
	return typed
}

// Standalone returns a constraint or index of a table as a statement of its own, with its Text written from its fields.
func Standalone(table schema.Name, c schema.Constraint) schema.Constraint {
	c.Placement = schema.OwnStatement
	c.Text = ConstraintText(table, c)
	return c
}

// ConstraintText writes a constraint's Text from its fields, for its placement.
func ConstraintText(table schema.Name, c schema.Constraint) string {
	replication, unenforced, shape := when(c.NotForReplication, "NOT FOR REPLICATION"), when(c.NotEnforced, "NOT ENFORCED"), c.Index
	layout, hash := "NONCLUSTERED", when(shape.Type == schema.Hash, "HASH")
	if shape.Clustered && !c.NotEnforced {
		layout = "CLUSTERED"
	}
	switch c.Kind {
	case schema.Default:
		return "DEFAULT " + c.Expression
	case schema.Check:
		if c.Edge {
			return c.Text
		}
		return Phrase("CHECK", replication, c.Expression)
	case schema.ForeignKey:
		return Phrase("REFERENCES", Quote(c.References), QuoteList(c.ReferencedColumns),
			when(c.OnDelete != "", "ON DELETE "+c.OnDelete), when(c.OnUpdate != "", "ON UPDATE "+c.OnUpdate), replication, unenforced)
	case schema.PrimaryKey:
		return Phrase("PRIMARY KEY", layout, hash, indexBody(shape), unenforced)
	case schema.Unique:
		return Phrase("UNIQUE", layout, hash, indexBody(shape), unenforced)
	default:
		if !slices.Contains([]schema.IndexType{schema.RowStore, schema.ColumnStore, schema.Hash}, shape.Type) {
			layout = ""
		}
		kind := Phrase(when(shape.Unique, "UNIQUE"), layout, string(shape.Type))
		if c.Placement != schema.OwnStatement {
			return Phrase("INDEX", QuoteName(c.Name), kind, indexBody(shape))
		}
		return Phrase("CREATE", kind, "INDEX", QuoteName(c.Name), "ON", Quote(table), indexBody(shape))
	}
}

func indexBody(shape schema.IndexShape) string {
	var keys, options []string
	for _, key := range shape.Keys {
		keys = append(keys, Phrase(QuoteName(key.Name), when(key.Descending, "DESC")))
	}
	for _, o := range shape.Options {
		options = append(options, o.Name+" = "+o.Value)
	}
	return Phrase(
		when(keys != nil, "("+strings.Join(keys, ", ")+")"), when(len(shape.Included) > 0, "INCLUDE "+QuoteList(shape.Included)),
		when(len(shape.Order) > 0, "ORDER "+QuoteList(shape.Order)), when(shape.Using != "", "USING "+shape.Using),
		when(shape.Filter != "", "WHERE "+shape.Filter), with(options), shape.Storage)
}

// TableOptions writes a table's Period and Options from its fields.
func TableOptions(t *schema.Table) (period, options string) {
	return when(t.PeriodStart != "", "PERIOD FOR SYSTEM_TIME "+QuoteList([]string{t.PeriodStart, t.PeriodEnd})), with(modelledOptions(t))
}

// WithVersioning returns a table's Options with the versioning that its fields have.
func WithVersioning(t *schema.Table) string {
	storage, others := unmodelledOptions(t.Options)
	list := modelledOptions(t)
	for _, item := range others {
		list = append(list, join(item))
	}
	return Phrase(join(storage), with(list))
}

func with(options []string) string {
	return when(options != nil, "WITH ("+strings.Join(options, ", ")+")")
}

func modelledOptions(t *schema.Table) (list []string) {
	if t.MemoryOptimized {
		list = append(list, "MEMORY_OPTIMIZED = ON"+when(t.SchemaOnly, ", DURABILITY = SCHEMA_ONLY"))
	}
	if t.Versioned {
		list = append(list, Versioning(t))
	}
	if len(t.ClusterBy) > 0 {
		list = append(list, "CLUSTER BY "+QuoteList(t.ClusterBy))
	}
	return list
}

// Versioning writes the option that turns a table's system versioning on.
func Versioning(t *schema.Table) string {
	var list []string
	if t.History.Name != "" {
		list = append(list, "HISTORY_TABLE = "+Quote(t.History))
	}
	if t.HistoryUnchecked {
		list = append(list, "DATA_CONSISTENCY_CHECK = OFF")
	}
	if t.Retention != "" {
		list = append(list, "HISTORY_RETENTION_PERIOD = "+t.Retention)
	}
	return Phrase("SYSTEM_VERSIONING = ON", when(list != nil, "("+strings.Join(list, ", ")+")"))
}

// CreateText writes the statement that defines a sequence, a synonym or a type.
func CreateText(object *schema.Object) string {
	head := "CREATE " + strings.ToUpper(string(object.Kind)) + " " + Quote(object.Name)
	switch s := object.Sequence; {
	case s != nil:
		cache := when(s.Cache != "", "CACHE "+s.Cache)
		if s.Cache == schema.NoCache {
			cache = "NO CACHE"
		}
		return Phrase(head, "AS", QuoteType(s.Type), when(s.Start != "", "START WITH "+s.Start), "INCREMENT BY", s.Increment,
			when(s.Min != "", "MINVALUE "+s.Min), when(s.Max != "", "MAXVALUE "+s.Max), when(s.Cycle, "CYCLE"), cache) + ";"
	case object.Alias != nil:
		return Phrase(head, "FROM", QuoteType(object.Alias.Base), string(object.Alias.Nullability)) + ";"
	case object.Table != nil:
		return Phrase(head, fmt.Sprintf("AS TABLE (\n    %s\n)", strings.Join(typeItems(object), ",\n    ")), object.Table.Options) + ";"
	default:
		parts := make([]string, len(object.Synonym))
		for i, part := range object.Synonym {
			parts[i] = when(part != "", QuoteName(part))
		}
		return head + " FOR " + strings.Join(parts, ".") + ";"
	}
}

// typeItems lists a table type's columns and constraints, which cannot have names.
func typeItems(object *schema.Object) []string {
	var columns, rest []string
	defaults := map[string]string{}
	for _, c := range object.Constraints {
		if c.Placement = schema.InTable; c.Kind == schema.Default {
			defaults[c.Column] = ConstraintText(object.Name, c)
		} else {
			rest = append(rest, ConstraintText(object.Name, c))
		}
	}
	for i := range object.Table.Columns {
		column := &object.Table.Columns[i]
		columns = append(columns, Phrase(QuoteName(column.Name), ColumnText(column), defaults[column.Name]))
	}
	return append(columns, rest...)
}

// ColumnText writes all that follows a column's name, but for its constraints.
func ColumnText(column *schema.Column) string {
	parts := []string{QuoteType(column.Type) + column.Type.XMLSchema, when(column.Collation != "", "COLLATE "+column.Collation)}
	if column.Computed != "" {
		parts[0] = "AS " + column.Computed
	}
	for _, attribute := range column.Attributes() {
		parts = append(parts, attribute.Text)
	}
	return Phrase(append(parts, when(column.Computed == "" || column.Required(), string(column.Nullability)))...)
}

// Phrase joins the parts that are not empty.
func Phrase(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// when is text, or nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

package tsql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// tableDefinition reads all that follows the name in CREATE TABLE.
func (c *cursor) tableDefinition(object *schema.Object, unstated schema.Nullability) {
	table := &schema.Table{}
	object.Table = table
	if c.at("AS", "EDGE") {
		c.tableOptions(table)
		return
	}
	if c.at("AS") || c.at("WITH") {
		c.fail("the table takes its columns from a query or another table; write them out to have it compared")
	}
	c.expect("(")
	for !c.done() && !c.at(")") {
		c.tableItem(object)
		// The engine allows a comma after the last item, and none before a constraint.
		if !c.accept(",") && !c.at(")") && !c.atTableConstraint() && !c.atPeriod() {
			c.fail("expected ',' or ')'")
		}
	}
	if len(table.Columns) == 0 {
		c.fail("expected a column")
	}
	c.expect(")")

	c.tableOptions(table)
	settleNullability(object, cmp.Or(unstated, schema.Null))
}

func (c *cursor) atPeriod() bool { return c.at("PERIOD", "FOR", "SYSTEM_TIME") }

func (c *cursor) tableItem(object *schema.Object) {
	start := c.i
	switch {
	case c.accept("PERIOD", "FOR", "SYSTEM_TIME"):
		c.group()
		object.Table.Period = c.textFrom(start)
	case c.atTableConstraint():
		object.Constraints = append(object.Constraints, c.constraint(schema.InTable, ""))
	default:
		column := c.column(object)
		if slices.ContainsFunc(object.Table.Columns, func(other schema.Column) bool { return other.Name == column.Name }) {
			c.i = start
			c.fail("the table already has a column of this name")
		}
		object.Table.Columns = append(object.Table.Columns, column)
	}
}

var storageWords = words("ON TEXTIMAGE_ON FILESTREAM_ON")

func (c *cursor) tableOptions(table *schema.Table) {
	start := c.i
	for c.accept("AS", "NODE") || c.accept("AS", "EDGE") || c.skipStorage() {
		continue
	}
	table.Options = c.textFrom(start)
	for options := (cursor{toks: c.toks[start:c.i]}); !options.done(); options.next() {
		table.Versioned = table.Versioned || options.at("SYSTEM_VERSIONING", "=", "ON")
		if options.accept("HISTORY_TABLE", "=") {
			table.History = qualify(options.dottedName("a table name"), schema.DefaultSchema)
		}
	}
	if !c.atStatementEnd() {
		c.fail("expected the end of the statement")
	}
}

// skipStorage passes over one WITH (...) or ON filegroup clause, if there is one.
func (c *cursor) skipStorage() bool {
	switch {
	case c.at("WITH", "("):
		c.next()
		c.group()
	case c.accept("WITH", "FILLFACTOR", "="):
		c.next()
	case c.peek().in(storageWords):
		c.next()
		if t := c.next(); t.kind != tokWord && t.kind != tokQuoted && t.kind != tokString {
			c.fail("expected a filegroup")
		}
		c.optionalGroup()
	default:
		return false
	}
	return true
}

func (c *cursor) column(object *schema.Object) schema.Column {
	column := schema.Column{Name: c.identifier("a column name")}
	switch {
	case strings.EqualFold(column.Name, "timestamp") && (c.at(",") || c.at(")") || c.at("NOT") || c.at("NULL")):
		// The one column that needs no type: its name is one.
		column.Type = schema.RowVersion
	case c.accept("AS"):
		start := c.i
		c.skipExpression()
		column.Computed = c.textFrom(start)
	default:
		column.Type = c.dataType()
	}
	for c.columnClause(&column, object) {
		continue
	}
	return column
}

// columnClause reads one clause. Each is known by its grammar, so that a
// missing comma cannot hide the next column inside this one.
func (c *cursor) columnClause(column *schema.Column, object *schema.Object) bool {
	// A name on NULL or NOT NULL is accepted by the engine and then forgotten.
	if after := c.peekAt(2); c.at("CONSTRAINT") && (after.is("NULL") || after.is("NOT")) {
		c.i += 2
	}
	start := c.i
	switch {
	case c.at("NULL"), c.at("NOT", "NULL"):
		c.nullability(column)
	case c.accept("COLLATE"):
		column.Collation = c.collation()
	case c.atTableConstraint(), c.at("DEFAULT"), c.at("REFERENCES"):
		object.Constraints = append(object.Constraints, c.constraint(schema.OnColumn, column.Name))
	case c.skipAttribute():
		keyword := strings.ToUpper(c.toks[start].text)
		column.Attributes = append(column.Attributes, schema.Attribute{Keyword: keyword, Text: c.textFrom(start)})
	default:
		return false
	}
	return true
}

func (c *cursor) nullability(column *schema.Column) {
	stated := schema.Null
	if c.at("NOT") {
		stated = schema.NotNull
	}
	if column.Nullability != schema.NullUnknown && column.Nullability != stated {
		c.fail("the column is both NULL and NOT NULL")
	}
	c.accept("NOT")
	c.accept("NULL")
	column.Nullability = stated
}

// collation is scripted unquoted, as the engine demands, so it must be one word.
func (c *cursor) collation() string {
	if name := c.peek().value(); wordLength(name) != len(name) {
		c.fail("expected a collation")
	}
	return c.identifier("a collation")
}

var plainAttributes = words("FILESTREAM HIDDEN PERSISTED ROWGUIDCOL SPARSE")

func (c *cursor) skipAttribute() bool {
	switch {
	case c.acceptIn(plainAttributes), c.accept("COLUMN_SET", "FOR", "ALL_SPARSE_COLUMNS"), c.accept("NOT", "FOR", "REPLICATION"):
	case c.accept("IDENTITY"):
		c.optionalGroup()
	case c.accept("MASKED", "WITH"), c.accept("ENCRYPTED", "WITH"):
		c.group()
	case c.accept("GENERATED", "ALWAYS", "AS"):
		c.identifier("ROW")
		if !c.accept("START") {
			c.expect("END")
		}
	default:
		return false
	}
	return true
}

// settleNullability fills in what the engine would for columns that state none.
// Alias types are left open, as their definition may be in another file.
func settleNullability(object *schema.Object, unstated schema.Nullability) {
	var keyColumns []string
	for _, constraint := range object.Constraints {
		if constraint.Kind == schema.PrimaryKey {
			keyColumns = constraint.Columns
		}
	}
	for i := range object.Table.Columns {
		column := &object.Table.Columns[i]
		if column.Nullability != schema.NullUnknown || column.Computed != "" {
			continue
		}
		switch {
		case column.Has("IDENTITY"), slices.ContainsFunc(column.Attributes, neverNull), schema.IgnoreCase.Contains(keyColumns, column.Name),
			column.Type == schema.RowVersion, column.Type == schema.Type{Name: "sysname"}:
			column.Nullability = schema.NotNull
		case column.Type.Schema == "":
			column.Nullability = unstated
		}
	}
}

// neverNull is true of generated columns, but for those that mark the end of a ledger row.
func neverNull(a schema.Attribute) bool {
	text := strings.ToUpper(a.Text)
	return a.Keyword == "GENERATED" && (strings.HasSuffix(text, "START") || strings.HasSuffix(text, "ROW END"))
}

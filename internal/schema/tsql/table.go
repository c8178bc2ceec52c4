package tsql

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// tableDefinition reads all that follows the name in CREATE TABLE.
func (c *cursor) tableDefinition(object *schema.Object) {
	table := &schema.Table{}
	object.Table = table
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

	start := c.i
	c.skipTableOptions()
	table.Options = c.textFrom(start)
	if !c.atStatementEnd() {
		c.fail("expected the end of the statement")
	}
	settleNullability(object)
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

func (c *cursor) skipTableOptions() {
	for c.accept("AS", "NODE") || c.accept("AS", "EDGE") || c.skipStorage() {
		continue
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
	// The one column that needs no type: "timestamp" is both.
	if c.at("timestamp", ",") || c.at("timestamp", ")") {
		return schema.Column{Name: c.next().text, Type: schema.Type{Name: "timestamp"}}
	}
	column := schema.Column{Name: c.identifier("a column name")}
	if c.accept("AS") {
		start := c.i
		c.skipExpression()
		column.Computed = c.textFrom(start)
	} else {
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
func settleNullability(object *schema.Object) {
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
		case column.Has("IDENTITY"), column.Has("GENERATED"), schema.IgnoreCase.Contains(keyColumns, column.Name),
			column.Type == schema.Type{Name: "timestamp"}, column.Type == schema.Type{Name: "sysname"}:
			column.Nullability = schema.NotNull
		case column.Type.Schema == "":
			column.Nullability = schema.Null
		}
	}
}

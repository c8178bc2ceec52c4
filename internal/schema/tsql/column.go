package tsql

import (
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

func parseColumn(c *cursor, object *schema.Object) schema.Column {
	column := schema.Column{Name: c.identifier("a column name")}
	switch {
	case strings.EqualFold(column.Name, "timestamp") && (c.at(",") || c.at(")") || c.at("NOT") || c.at("NULL")):
		// The one column that needs no type: its name is one.
		column.Type = schema.RowVersion
	case c.accept("AS"):
		start := c.i
		skipExpression(c)
		column.Computed = c.textFrom(start)
	default:
		column.Type = parseType(c)
	}
	for parseColumnClause(c, &column, object) {
		continue
	}
	return column
}

// parseColumnClause reads one clause. Each is known by its grammar, so that a
// missing comma cannot hide the next column inside this one.
func parseColumnClause(c *cursor, column *schema.Column, object *schema.Object) bool {
	if c.peek().kind != tokWord {
		return false
	}
	// A name on NULL or NOT NULL is accepted by the engine and then forgotten.
	if after := c.peekAt(2); c.at("CONSTRAINT") && (after.is("NULL") || after.is("NOT")) {
		c.i += 2
	}
	switch {
	case c.at("NULL"), c.at("NOT", "NULL"):
		parseNullability(c, column)
	case c.accept("COLLATE"):
		column.Collation = parseCollation(c)
	case atTableConstraint(c), c.at("DEFAULT"), c.at("REFERENCES"):
		object.Constraints = append(object.Constraints, parseConstraint(c, schema.OnColumn, column.Name))
	default:
		return parseAttribute(c, column)
	}
	return true
}

func parseNullability(c *cursor, column *schema.Column) {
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

// parseCollation is scripted unquoted, as the engine demands, so it must be one word.
func parseCollation(c *cursor) string {
	if name := c.peek().value(); wordLength(name) != len(name) {
		c.fail("expected a collation")
	}
	return c.identifier("a collation")
}

func parseAttribute(c *cursor, column *schema.Column) bool {
	start := c.i
	switch {
	case c.accept("PERSISTED"):
		column.Persisted = true
	case c.accept("SPARSE"):
		column.Sparse = true
	case c.accept("ROWGUIDCOL"):
		column.RowGUID = true
	case c.accept("HIDDEN"):
		column.Hidden = true
	case c.accept("IDENTITY"):
		column.Identity = parseIdentity(c)
	case c.accept("NOT", "FOR", "REPLICATION"):
		if column.Identity != nil {
			column.Identity.NotForReplication = true
		}
	case c.accept("MASKED", "WITH"):
		column.Mask = parseMask(c)
	case c.accept("GENERATED", "ALWAYS", "AS"):
		from := c.i
		c.identifier("ROW")
		if !c.accept("START") {
			c.expect("END")
		}
		column.Generated = strings.ToUpper(c.textFrom(from))
	case c.accept("FILESTREAM"), c.accept("COLUMN_SET", "FOR", "ALL_SPARSE_COLUMNS"), c.accept("ENCRYPTED", "WITH") && c.group() != nil:
		column.Unmodelled = append(column.Unmodelled, schema.Attribute{Keyword: strings.ToUpper(c.toks[start].text), Text: c.textFrom(start)})
	default:
		return false
	}
	return true
}

func parseIdentity(c *cursor) *schema.Identity {
	switch args := items(c.optionalGroup()); len(args) {
	case 0:
		return &schema.Identity{}
	case 1:
		return &schema.Identity{Seed: integer(args[0]), Increment: "1"}
	default:
		return &schema.Identity{Seed: integer(args[0]), Increment: integer(args[1])}
	}
}

// parseMask reads (FUNCTION = '...').
func parseMask(c *cursor) string {
	c.expect("(", "FUNCTION", "=")
	if c.peek().kind != tokString {
		c.fail("expected a masking function")
	}
	function := c.next().value()
	c.expect(")")
	return function
}

// inferNullability fills in what the engine would for columns that state none.
// Alias types are left open, as their definition may be in another file.
func inferNullability(object *schema.Object, unstated schema.Nullability) {
	keyColumns := object.PrimaryKey()
	for i := range object.Table.Columns {
		column := &object.Table.Columns[i]
		if column.Nullability != schema.NullUnknown || column.Computed != "" {
			continue
		}
		switch {
		case column.Identity != nil, neverNull(column.Generated), schema.IgnoreCase.Contains(keyColumns, column.Name),
			column.Type == schema.RowVersion, column.Type == schema.Type{Name: "sysname"}:
			column.Nullability = schema.NotNull
		case column.Type.Schema == "":
			column.Nullability = unstated
		}
	}
}

// neverNull is true of generated columns, but for those that mark the end of a ledger row.
func neverNull(generated string) bool {
	return strings.HasSuffix(generated, "START") || generated == "ROW END"
}

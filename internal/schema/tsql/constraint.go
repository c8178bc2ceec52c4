package tsql

import "github.com/sqlparity/sqlparity/internal/schema"

var (
	constraintStarts = words("CHECK CONSTRAINT FOREIGN INDEX PRIMARY UNIQUE")
	indexQualifiers  = words("CLUSTERED COLUMNSTORE HASH NONCLUSTERED UNIQUE")
)

func (c *cursor) atTableConstraint() bool {
	return c.peek().in(constraintStarts) || c.at("CONNECTION", "(")
}

// constraint reads a constraint or inline index. column is the one it follows, if any.
func (c *cursor) constraint(placement schema.Placement, column string) schema.Constraint {
	found := schema.Constraint{Placement: placement, Column: column}
	if c.accept("CONSTRAINT") {
		found.Name = c.identifier("a constraint name")
	}
	if c.accept("FOREIGN", "KEY") {
		found.Columns = columnsIn(c.optionalGroup())
	}
	start := c.i
	switch {
	case c.accept("PRIMARY", "KEY"):
		found.Kind, found.Columns = schema.PrimaryKey, c.keyColumns()
	case c.accept("UNIQUE"):
		found.Kind, found.Columns = schema.Unique, c.keyColumns()
	case c.accept("INDEX"):
		found.Kind, found.Name = schema.Index, c.identifier("an index name")
		found.Columns = c.keyColumns()
	case c.accept("REFERENCES"):
		found.Kind = schema.ForeignKey
		found.References = qualify(c.dottedName("a table name"), schema.DefaultSchema)
		found.ReferencedColumns = columnsIn(c.optionalGroup())
		c.skipReferentialActions()
	case c.accept("CHECK"), c.accept("CONNECTION"):
		c.accept("NOT", "FOR", "REPLICATION")
		found.Kind, found.Columns = schema.Check, columnsIn(c.group())
		c.skipReferentialActions()
	case c.accept("DEFAULT"):
		found.Kind = schema.Default
		c.skipExpression()
	default:
		c.fail("expected a constraint")
	}
	found.Text = c.textFrom(start)

	if found.Kind == schema.Default {
		if c.accept("FOR") {
			found.Column = c.identifier("a column name")
		}
		c.accept("WITH", "VALUES")
	}
	if len(found.Columns) == 0 && found.Column != "" {
		found.Columns = []string{found.Column}
	} else if found.Placement == schema.OnColumn && !standsOnColumn(found) {
		found.Placement, found.Column = schema.InTable, ""
	}
	return found
}

// standsOnColumn tells a column's own constraint from a table constraint that
// follows the column with no comma between.
func standsOnColumn(found schema.Constraint) bool {
	return found.Kind == schema.Check && schema.IgnoreCase.Contains(found.Columns, found.Column)
}

// keyColumns reads the rest of a key or index, and returns the columns it uses.
func (c *cursor) keyColumns() []string {
	for c.acceptIn(indexQualifiers) {
		continue
	}
	columns := columnsIn(c.optionalGroup())
	for {
		switch {
		case c.accept("INCLUDE"), c.accept("ORDER"):
			columns = append(columns, columnsIn(c.group())...)
		case c.accept("WHERE"):
			columns = append(columns, columnsIn(c.indexFilter())...)
		case c.accept("NOT", "ENFORCED"), c.skipStorage():
		default:
			return columns
		}
	}
}

func (c *cursor) indexFilter() []token {
	start := c.i
	for !c.atStatementEnd() && !c.at(",") && !c.at(")") && !c.peek().in(storageWords) {
		c.skipPiece()
	}
	return c.toks[start:c.i]
}

func (c *cursor) skipReferentialActions() {
	for {
		switch {
		case c.accept("ON", "DELETE"), c.accept("ON", "UPDATE"):
			if !c.accept("NO", "ACTION") && !c.accept("SET", "NULL") && !c.accept("SET", "DEFAULT") {
				c.expect("CASCADE")
			}
		case c.accept("NOT", "FOR", "REPLICATION"), c.accept("NOT", "ENFORCED"):
		default:
			return
		}
	}
}

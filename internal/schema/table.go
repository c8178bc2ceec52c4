package schema

import "strings"

// Table is a table's definition. Only Columns is compared.
type Table struct {
	Columns []Column
	// External is set by CREATE EXTERNAL TABLE.
	External bool
	// Period is the text of a PERIOD FOR SYSTEM_TIME item.
	Period string
	// Versioned marks a temporal table. History is its history table, unless the engine is left to name that.
	Versioned bool
	History   Name
	// Options is the text after the column list, such as WITH (...) or ON [PRIMARY].
	Options string
}

// Nullability is whether a column takes NULL.
type Nullability string

// NullUnknown is for computed columns, and for alias types defined elsewhere.
const (
	Null        Nullability = "NULL"
	NotNull     Nullability = "NOT NULL"
	NullUnknown Nullability = ""
)

// Column is compared by Name, Type, Nullability and position.
type Column struct {
	Name        string
	Type        Type
	Nullability Nullability

	// Computed is the expression of a computed column, whose Type only a catalog knows.
	Computed  string
	Collation string
	// Attributes are the clauses between the collation and the nullability.
	Attributes []Attribute
}

// Unreadable stands for a computed column's expression that the side could not give.
const Unreadable = "(/* not readable */)"

// Attribute is a clause such as IDENTITY (1, 1) or SPARSE.
type Attribute struct {
	// Keyword is the clause's first word in upper case.
	Keyword string
	Text    string
}

// Has reports whether the column has the attribute with that keyword.
func (c *Column) Has(keyword string) bool {
	for _, attribute := range c.Attributes {
		if attribute.Keyword == keyword {
			return true
		}
	}
	return false
}

// Required reports whether a row needs a value for the column. A computed
// column supplies its own, unless it is stored and declared NOT NULL.
func (c *Column) Required() bool {
	return c.Nullability == NotNull && (c.Computed == "" || c.Has("PERSISTED"))
}

// Shape is the compared part of a column, in words.
func (c *Column) Shape() string {
	switch {
	case c.Computed != "":
		return "computed"
	case c.Nullability == NullUnknown:
		return c.Type.String()
	default:
		return c.Type.String() + " " + string(c.Nullability)
	}
}

// Type is a column's type as the catalog spells it.
type Type struct {
	// Schema is set for a user-defined type only.
	Schema string
	// Name includes the size, as in "decimal(18, 2)".
	Name string
	// XMLSchema is the text that binds an xml column to a schema collection.
	XMLSchema string
}

// RowVersion is the type that the catalog calls timestamp.
var RowVersion = Type{Name: "timestamp"}

func (t Type) String() string {
	if t.Schema == "" {
		return t.Name
	}
	return t.Schema + "." + t.Name
}

// ConstraintKind is a kind of constraint, or an index.
type ConstraintKind string

// The kinds of Constraint.
const (
	PrimaryKey ConstraintKind = "primary key"
	Unique     ConstraintKind = "unique key"
	ForeignKey ConstraintKind = "foreign key"
	Check      ConstraintKind = "check"
	Default    ConstraintKind = "default"
	Index      ConstraintKind = "index"
)

// Placement is where a constraint was declared.
type Placement int

// The placements.
const (
	OnColumn Placement = iota
	InTable
	// OwnStatement is ALTER TABLE ... ADD or CREATE INDEX.
	OwnStatement
)

// Constraint is a key, check, default or index, kept as text.
type Constraint struct {
	Kind ConstraintKind
	// Name is empty if the engine chooses one.
	Name string
	// SystemNamed marks a Name that the engine chose, which differs in each database.
	SystemNamed bool
	Placement   Placement
	// Column is the column it was declared on, or that a default is for.
	Column string
	// Columns are the columns of its own table that it uses.
	Columns []string
	// Text follows CONSTRAINT and the name, and leaves out a default's FOR and a
	// foreign key's own columns. For CREATE INDEX it is the whole statement.
	Text string
	// Unchecked is set by WITH NOCHECK.
	Unchecked bool

	// References and ReferencedColumns belong to a foreign key. No columns means the primary key.
	References        Name
	ReferencedColumns []string
}

// IsKey reports whether other tables' foreign keys can rest on it.
func (c *Constraint) IsKey() bool { return c.Kind == PrimaryKey || c.Kind == Unique }

// Enforced returns Text without a final NOT ENFORCED, and whether it had none.
func (c *Constraint) Enforced() (text string, enforced bool) {
	const suffix = " NOT ENFORCED"
	if at := len(c.Text) - len(suffix); at > 0 && strings.EqualFold(c.Text[at:], suffix) {
		return c.Text[:at], false
	}
	return c.Text, true
}

// Describe names the constraint in a sentence.
func (c *Constraint) Describe() string {
	if c.Name == "" {
		return "an unnamed " + string(c.Kind)
	}
	return string(c.Kind) + " " + c.Name
}

package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Table is the definition of a table or a table type.
type Table struct {
	Columns []Column
	// External is set by CREATE EXTERNAL TABLE.
	External bool
	// Ledger is known only from a file.
	Ledger bool
	// Period is the text of a PERIOD FOR SYSTEM_TIME item.
	Period                 string
	PeriodStart, PeriodEnd string
	// Versioned marks a temporal table. History is its history table, unless the engine is left to name that.
	Versioned bool
	History   Name
	// Retention is how long history is kept, as in "6 MONTH". Empty is for ever.
	Retention string
	// HistoryUnchecked is set by DATA_CONSISTENCY_CHECK = OFF, which is scripted and not compared.
	HistoryUnchecked bool
	ClusterBy        []string
	// SchemaOnly marks a memory-optimized table whose rows do not outlast a restart.
	MemoryOptimized, SchemaOnly bool
	// Options is the text after the column list, such as WITH (...) or ON [PRIMARY].
	Options string
}

// Clone returns a table whose settings and columns can be changed. Unchanged tables are shared, also between sides.
func (t *Table) Clone() *Table {
	own := *t
	own.Columns = slices.Clone(t.Columns)
	return &own
}

// HasCaseTwins reports whether two columns have one name but for case.
func (t *Table) HasCaseTwins() bool {
	// Hashes of the names rule out most tables, with no allocation.
	hashes := make([]uint64, 0, 64)
	for i := range t.Columns {
		var hash uint64
		for _, letter := range t.Columns[i].Name {
			hash = hash*131 + uint64(unicode.ToLower(letter))
		}
		hashes = append(hashes, hash)
	}
	if slices.Sort(hashes); len(slices.Compact(hashes)) == len(t.Columns) {
		return false
	}
	names := map[string]bool{}
	for i := range t.Columns {
		names[IgnoreCase.Fold(t.Columns[i].Name)] = true
	}
	return len(names) < len(t.Columns)
}

// Nullability is whether a column takes NULL.
type Nullability string

// NullUnknown is for computed columns, and for alias types defined elsewhere.
const (
	Null        Nullability = "NULL"
	NotNull     Nullability = "NOT NULL"
	NullUnknown Nullability = ""
)

// Column is compared by Name, Type, Nullability and position, and by the rest in a full comparison.
type Column struct {
	Name        string
	Type        Type
	Nullability Nullability
	// Line is where its file has it, or 0.
	Line int

	// Computed is the expression of a computed column, whose Type only a catalog knows.
	Computed  string
	Collation string
	Identity  *Identity
	// Mask is the masking function.
	Mask string
	// Generated follows GENERATED ALWAYS AS, as in "ROW START".
	Generated string

	Persisted, Sparse, RowGUID, Hidden bool
	// Unmodelled are clauses that are scripted and not compared, such as ENCRYPTED WITH (...).
	Unmodelled []Attribute
}

// Identity numbers a table's rows. Seed and Increment are empty if none was given, as on a Warehouse.
type Identity struct {
	Seed, Increment   string
	NotForReplication bool
}

func (i Identity) String() string {
	text := "IDENTITY"
	if i.Seed != "" {
		text += " (" + i.Seed + ", " + i.Increment + ")"
	}
	if i.NotForReplication {
		text += " NOT FOR REPLICATION"
	}
	return text
}

// GraphColumns is what a catalog omits of a graph table. Snapshots store it.
const GraphColumns = "the columns of a graph table"

// UnreadLayout is what a dedicated pool omits of a table if it will not tell. Snapshots store it.
const UnreadLayout = "a distribution or partitions"

// Unreadable stands for a computed column's expression that the side could not give.
const Unreadable = "(/* not readable */)"

// Attribute is a clause such as IDENTITY (1, 1) or SPARSE.
type Attribute struct {
	// Keyword is the clause's first word in upper case.
	Keyword string
	Text    string
}

// Attributes are the clauses between the collation and the nullability, in the engine's order.
func (c *Column) Attributes() []Attribute {
	var list []Attribute
	add := func(has bool, text string) {
		if has {
			keyword, _, _ := strings.Cut(text, " ")
			list = append(list, Attribute{keyword, text})
		}
	}
	add(c.Persisted, "PERSISTED")
	add(c.Sparse, "SPARSE")
	if c.Mask != "" {
		add(true, "MASKED WITH (FUNCTION = '"+strings.ReplaceAll(c.Mask, "'", "''")+"')")
	}
	if c.Identity != nil {
		add(true, c.Identity.String())
	}
	if c.Generated != "" {
		add(true, "GENERATED ALWAYS AS "+c.Generated)
	}
	add(c.Hidden, "HIDDEN")
	add(c.RowGUID, "ROWGUIDCOL")
	return append(list, c.Unmodelled...)
}

// Has reports whether the column has the attribute with that keyword.
func (c *Column) Has(keyword string) bool {
	for _, attribute := range c.Attributes() {
		if attribute.Keyword == keyword {
			return true
		}
	}
	return false
}

// Required reports whether a row needs a value for the column. A computed
// column supplies its own, unless it is stored and declared NOT NULL.
func (c *Column) Required() bool {
	return c.Nullability == NotNull && (c.Computed == "" || c.Persisted)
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

// Object is the name of a user-defined type.
func (t Type) Object() Name { return Name{t.Schema, t.Name} }

// Size splits a built-in type into its name and its first two sizes. A size that is max, a variable or absent is -1.
func (t Type) Size() (base string, first, second int) {
	base, sizes, _ := strings.Cut(strings.TrimSuffix(t.Name, ")"), "(")
	number := func(text string) int {
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		return -1
	}
	a, b, _ := strings.Cut(sizes, ", ")
	return base, number(a), number(b)
}

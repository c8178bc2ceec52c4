// Package rows describes a row comparison: its tables, options and result, and how columns pair.
// The packages below it read the rows.
package rows

import (
	"cmp"
	"context"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// ErrNoEngine ends whatever needs the embedded engine in a build without it.
var ErrNoEngine = fault.New(fault.EngineMissing,
	"this build has no DuckDB, which table-diff and serve run on; use the full binary, built with CGO_ENABLED=1 and a C compiler")

// Kind is the family of a column's type, which decides how its values are shown.
type Kind int

// The kinds of column.
const (
	Other Kind = iota
	Text
	Number
	Boolean
	Date
	Time
	Timestamp
	ZonedTimestamp
	JSON
	// Nested values are lists, structs and the like, spelled as JSON.
	Nested
)

// Column describes one column of a Table.
type Column struct {
	Name string
	// Type is the engine's own name for it, in upper case.
	Type string
	// LocalType is the type in which the embedded engine holds a column of another engine.
	LocalType string
	Kind      Kind
	// Inferred marks a type that was worked out from the values of a file.
	// It is never reported as a difference.
	Inferred bool
	// SomeNumbers marks a file's column that is text only because some of its values are not numbers.
	SomeNumbers bool
	// Spells is what every value of a file's text column reads as, such as Timestamp. It is Other if that is not known.
	Spells Kind
	// Lossy says why the engine cannot read the values exactly, if it cannot.
	Lossy string
	// Encoding names the form in which an engine gives shapes or vectors, if that is its own.
	Encoding string
}

// Types in which the embedded engine holds, as text, what none of its own can hold.
const (
	NumberAsText  = "AS_TEXT_NUMBER"
	MomentAsText  = "AS_TEXT_MOMENT"
	UnknownAsText = "AS_TEXT_UNKNOWN"
)

// EffectiveType is the column's type in the embedded engine.
func (c Column) EffectiveType() string { return cmp.Or(c.LocalType, c.Type) }

// Table is one side of a comparison, as an engine described it.
type Table struct {
	// Name is the side as the user gave it, and Label its short name for people.
	Name, Label string
	// Engine names the product that holds it, unless that is the embedded one.
	Engine string
	// Relation is SQL that can follow FROM.
	Relation   string
	Columns    []Column
	PrimaryKey []string
	// Naming, if set, says how a file's names were guessed, for a user who names a column that it lacks.
	Naming *fault.Message
	// Exports is set if the engine writes values to text files in its own way.
	Exports *ExportStyle
	// CountNullRows, if set, counts the rows that hold nothing but NULLs in the columns at some positions.
	CountNullRows func(ctx context.Context, columns []int) (int64, error)
	// Filtered is set if Relation has only rows that meet the side's condition.
	Filtered bool
	// Split is set if both sides read some of the same files.
	Split *Split
	// Warnings tell what the user should know about how the side was read.
	Warnings []fault.Message
	// Gaps tell what of the side may not have been read. Any makes the result incomplete.
	Gaps []fault.Message
}

// Split is a table's rows in two relations: those of the files that the other side has too, and its own.
type Split struct {
	Shared, Own string
	// Origins has a text for each column. Two columns with the same have the same values in the shared rows.
	Origins []string
}

// ExportStyle is how an engine writes a table to a text file. Between tabs, it uses backslash escapes.
type ExportStyle struct {
	// Readers has, for each column that needs one, a function from the text in a file to that of a Value.
	Readers []func(text string) (string, bool)
	// NullAsWord is set if its client writes NULL as that word.
	NullAsWord bool
}

// IsMoment reports whether the kind is a date or a timestamp.
func (k Kind) IsMoment() bool { return k == Date || k == Timestamp || k == ZonedTimestamp }

// sharesEncoding reports whether equal values would be spelled alike: the other has the same Encoding, or could be a plain copy.
func (c Column) sharesEncoding(other Column) bool {
	if c.Encoding == "" || other.Encoding != "" {
		return c.Encoding == "" || c.Encoding == other.Encoding
	}
	return c.EffectiveType() == other.EffectiveType() || c.Kind == Text && other.Inferred
}

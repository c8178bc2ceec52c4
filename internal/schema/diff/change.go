// Package diff finds what a target needs to match a source.
package diff

import "github.com/sqlparity/sqlparity/internal/schema"

// Action is what the target needs.
type Action string

// The actions.
const (
	Add   Action = "add"
	Alter Action = "alter"
	Drop  Action = "drop"
	// Replace is a drop and an add, for a name whose kind differs.
	Replace Action = "replace"
	// Unknown is an object that was not compared.
	Unknown Action = "unknown"
)

// Cosmetic says why a difference does not change what the object does.
type Cosmetic string

// The cosmetic differences.
const (
	Formatting  Cosmetic = "formatting"
	ColumnOrder Cosmetic = "column order"
)

// Change is one schema or object that differs, or that could not be compared.
type Change struct {
	Kind   schema.Kind
	Name   schema.Name
	Action Action
	// Details are phrases for people, which name the sides by their labels.
	Details  []string
	Cosmetic Cosmetic

	// Source and Target are nil where that side lacks the object, and for a schema.
	Source, Target *schema.Object
	// Owner is a new schema's declared owner.
	Owner   string
	Columns []ColumnChange
}

// ColumnChange is a column that differs in more than its position.
type ColumnChange struct {
	// Source or Target is nil where that side lacks the column.
	Source, Target *schema.Column
	Retyped        bool
}

// Options steer a comparison.
type Options struct {
	Casing            schema.Casing
	IgnoreColumnOrder bool
}

// Result is the outcome of a comparison.
type Result struct {
	Options
	Source, Target Side
	// Changes has schemas first, then objects, each by name.
	Changes []*Change
	Notes   []string
	// Reordered holds the tables whose columns will not end in the source's order, even if that is ignored.
	Reordered map[*schema.Object]bool
}

// Side is a database with its objects indexed under the comparison's casing.
type Side struct {
	*schema.Database
	// ByName is keyed by Casing.Key.
	ByName map[schema.Name]*schema.Object

	possible map[schema.Name]schema.Possible
}

// Complete reports whether everything in scope was read and compared.
func (r *Result) Complete() bool {
	return len(r.Source.Gaps) == 0 && len(r.Target.Gaps) == 0 && r.Count(Unknown) == 0
}

// Differences is the number of changes that are known to be real.
func (r *Result) Differences() int { return len(r.Changes) - r.Count(Unknown) }

// Count is the number of changes with an action.
func (r *Result) Count(action Action) int {
	n := 0
	for _, change := range r.Changes {
		if change.Action == action {
			n++
		}
	}
	return n
}

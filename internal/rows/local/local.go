// Package local compares two tables that the embedded engine can read. It writes the
// SQL of a join, and leaves types and their expressions to the engine.
package local

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Engine runs the plan. Its errors are safe to print.
type Engine interface {
	Dialect
	// Filter checks the user's condition, and returns a relation of the rows that meet it.
	Filter(ctx context.Context, table rows.Table, condition rows.Condition) (string, error)
	// DropIdentical sets identical rows aside for less than the plan costs. It returns nil if it leaves them all,
	// and ErrMuchDiffers if that is because it would drop too few.
	DropIdentical(ctx context.Context, job Prefiltering) (*Remainder, error)
	// DropShared is DropIdentical for rows that are known to be on both sides, besides each side's own.
	DropShared(ctx context.Context, own Prefiltering, shared [2]string) (*Remainder, error)
	// Stage returns a relation with the rows of a query that the plan reads more than once.
	Stage(ctx context.Context, query string) (string, error)
	// Watch tells what share of each statement is done, until stop is called.
	Watch(ctx context.Context, tell func(share float64)) (stop func())
	// Query returns each value as text.
	Query(ctx context.Context, query string) ([]rows.Row, error)
	// Classify names an SQL function of a label and two texts, which calls classify until another takes its place.
	Classify(classify Classifier) string
	// Export writes fields to a file. It returns how many values it altered, to keep them from being formulas.
	Export(ctx context.Context, to rows.Export, fields []Field, relation string, order []string) (int64, error)
}

// Classifier sorts a pair of values. It is called from several threads, and must not keep its arguments.
type Classifier func(label string, a, b rows.Value) string

// Dialect writes the engine's expressions.
type Dialect interface {
	rows.TypeRules
	Identifier(name string) string
	Literal(text string) string
	// Same is a condition that holds when a equals b or both are NULL.
	Same(a, b string) string
	// Compare says how to compare two Comparable expressions by value.
	Compare(source, target Field, numbers rows.NumericMatch) Comparison
	// Sortable orders a field by value, and text by code point.
	Sortable(field Field) string
	// FormatValue turns a field into the text of a Value.
	FormatValue(field Field) string
	// Leaves is the JSON of a nested field, with every leaf as a string.
	Leaves(field Field) string
}

// Field is an SQL expression with the name and type of a column.
type Field struct {
	rows.Column
	SQL string
}

// Comparison is the SQL that compares a source expression with a target one.
type Comparison struct {
	// Forms have one type, and are the Same exactly when the values are equal
	// after any rounding. Rows can be grouped and joined by them.
	Forms [2]string
	// Match is a condition that also allows for a tolerance. It is never NULL.
	Match string
}

// Prefiltering is the two sides, and the expressions on them by which rows pair and are compared.
type Prefiltering struct {
	Relations [2]string
	Keys      [][2]string
	Values    [][2]Field
	// Keyed is set if Keys is a key, and not the whole row.
	Keyed bool
	// Meter starts the step, once its rows are counted.
	Meter func(rows int64) *rows.Meter
}

// ErrMuchDiffers is the outcome of a prefilter that gave up.
var ErrMuchDiffers = errors.New("too many rows differ to set the others aside")

// Remainder is the rows that are left, and the number of pairs that were dropped.
// Each of those was identical, and alone under a key that holds no NULL.
type Remainder struct {
	Relations [2]string
	Dropped   int64
	// Empty is set if no row is left.
	Empty bool
}

// Filter returns a side with only the rows that meet its condition.
func Filter(ctx context.Context, engine Engine, prepared *rows.Prepared, side int) (table rows.Table, err error) {
	table, condition := prepared.Tables[side], prepared.Options.Condition(side)
	if condition.Text != "" && !table.Filtered {
		prepared.Options.Report("applying the filter")
		named := table
		for _, alias := range prepared.Aliases(side) {
			named.Relation = fmt.Sprintf("(SELECT r.*, r.%s AS %s FROM %s r)", engine.Identifier(alias.Own.Name), engine.Identifier(alias.Other.Name), named.Relation)
			named.Columns = append(slices.Clip(named.Columns), alias.Other)
		}
		table.Relation, err = engine.Filter(ctx, named, condition)
	}
	table.Filtered = true
	return table, err
}

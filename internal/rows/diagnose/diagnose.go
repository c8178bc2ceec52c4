// Package diagnose says why rows differ.
//
// Each kind of cause looks at a sample of a column's changes, and proposes patterns. Those that
// chance cannot account for are kept, and one pass over all the differences then counts each exactly.
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose/unpaired"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Run fills in the causes of a comparison. Only the context's end is an error: any other failure is a warning, and the result is otherwise whole.
func Run(ctx context.Context, diff *compare.Diff) error {
	if diff.RowDifferences() == 0 {
		return nil
	}
	diff.Options.Report("looking for causes")
	if err := run(ctx, diff); err != nil {
		diff.Causes, diff.CausesSampled = nil, false
		diff.Warn("the counts are whole, but no causes are given, since the search for them failed: %s", fault.From(err))
	}
	return ctx.Err()
}

// diagnosis is one search for causes.
type diagnosis struct {
	*local.Differences
	diff *compare.Diff
	// columns are those in which some pair differs.
	columns []*column
	// classify names the SQL function that gives the outcome of a change.
	classify string
}

func run(ctx context.Context, diff *compare.Diff) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("panic")
		}
	}()
	d := &diagnosis{diff: diff}
	if d.Differences, err = diff.Differences(ctx, false); err != nil {
		return err
	}
	renumbered, err := d.setRenumberedAside(ctx)
	// It needs the most memory, and the other causes hold without it.
	if err != nil && !fault.Is(err, fault.OutOfMemory) {
		return err
	}
	causes, err := d.valueCauses(ctx)
	if err != nil {
		return err
	}
	lone, err := d.loneCauses(ctx)
	if err != nil {
		return err
	}
	causes = append(causes, lone...)
	slices.SortStableFunc(causes, func(a, b finding) int { return cmp.Compare(b.Rows, a.Rows) })
	if err := cmp.Or(d.addExamples(ctx, causes), d.addSegments(ctx, causes)); err != nil {
		return err
	}
	for _, found := range causes {
		if renumbered != nil {
			found.Condition = "(" + found.Condition + ") AND NOT " + renumbered.Condition
		}
		diff.Causes = append(diff.Causes, found.Cause)
	}
	if renumbered != nil {
		diff.Causes = slices.Insert(diff.Causes, sort.Search(len(causes), func(i int) bool { return causes[i].Rows <= renumbered.Rows }), *renumbered)
	}
	diff.CausesSampled = d.Sampled
	return nil
}

// finding is a cause, and where to read its rows.
type finding struct {
	rows.Cause
	among *local.Differences
	// side has a row in each of them.
	side int
	// changed is nil for rows with no partner.
	changed *column
}

// loneCauses are those of the rows with no partner.
func (d *diagnosis) loneCauses(ctx context.Context) (found []finding, err error) {
	lone, err := d.Unpaired(ctx)
	if err != nil {
		return nil, err
	}
	causes, rest, err := unpaired.Causes(ctx, d.diff, lone)
	for _, cause := range causes {
		found = append(found, finding{Cause: cause, among: lone})
	}
	for side, cause := range rest {
		if own := d.Counts.Sides()[side]; cause.Rows == own.OnlyRows && len(own.Sample) > 0 {
			for _, pair := range d.namingPairs() {
				cause.Example.Key = append(cause.Example.Key, rows.Cell{Column: d.Fields[side][pair.Of(side)].Column, Value: own.Sample[0][pair.Of(side)]})
			}
		}
		if cause.Rows > 0 {
			found = append(found, finding{Cause: cause, among: lone, side: side})
		}
	}
	return found, err
}

// namingPairs are the columns by which an example names its row.
func (d *diagnosis) namingPairs() []rows.Pair {
	const mostWithoutKey = 3
	if d.diff.Key != nil {
		return d.diff.Key
	}
	return d.diff.Keys[:min(len(d.diff.Keys), mostWithoutKey)]
}

func (d *diagnosis) naming(side int) (fields []local.Field) {
	for _, pair := range d.namingPairs() {
		fields = append(fields, d.Fields[side][pair.Of(side)])
	}
	return fields
}

func (d *diagnosis) texts(fields ...local.Field) (texts []string) {
	for _, field := range fields {
		texts = append(texts, d.Engine.FormatValue(field))
	}
	return texts
}

func cellsOf(fields []local.Field, values rows.Row) (cells []rows.Cell) {
	for i, field := range fields {
		cells = append(cells, rows.Cell{Column: field.Column, Value: values[i]})
	}
	return cells
}

// addExamples gives each cause that no sample has shown its first row.
func (d *diagnosis) addExamples(ctx context.Context, causes []finding) error {
	for i, cause := range causes {
		if cause.Example.Key != nil || d.naming(0) == nil {
			continue
		}
		named := [2][]local.Field{d.naming(0), d.naming(1)}
		var changed []local.Field
		if cause.changed != nil {
			changed = cause.changed.fields[:]
		}
		first, err := d.Engine.Query(ctx, fmt.Sprintf("SELECT %s, %s FROM %s r WHERE %s ORDER BY %s LIMIT 1", local.OnlyInTarget,
			rows.List(d.texts(slices.Concat(named[0], named[1], changed)...)), cause.among.Relation, cause.Condition, rows.List(d.Order())))
		if err != nil {
			return err
		}
		for _, row := range first {
			side := 0
			if row[0].Text == "true" {
				side = 1
			}
			causes[i].Example = rows.Example{Key: cellsOf(named[side], row[1+side*len(named[0]):]), Values: cellsOf(changed, row[len(row)-len(changed):])}
		}
	}
	return nil
}

// show spells a value for a sentence.
func show(v rows.Value) string {
	const longest = 30
	text := []rune(v.Text)
	if len(text) > longest {
		text = append(text[:longest-1], '…')
	}
	switch {
	case v.Null:
		return "NULL"
	case v.Text == "" || v.Text == "NULL" || strings.TrimSpace(v.Text) != v.Text || strings.ContainsAny(v.Text, `,"`):
		return strconv.Quote(string(text))
	}
	return string(text)
}

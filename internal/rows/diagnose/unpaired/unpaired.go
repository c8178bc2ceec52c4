// Package unpaired says why rows are on one side only.
//
// Each kind of cause is first looked for in the differences. A whole side is asked only to confirm what those suggest.
package unpaired

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Causes returns causes whose conditions select no row twice, and the rest of each side. Their counts are of the rows in the differences.
func Causes(ctx context.Context, diff *compare.Diff, differences *local.Differences) (_ []rows.Cause, rest [2]rows.Cause, err error) {
	s := &search{Differences: *differences, diff: diff, left: [2]int64{differences.Counts.Source.OnlyRows, differences.Counts.Target.OnlyRows}}
	if s.left[0]+s.left[1] == 0 || len(diff.Keys) == 0 {
		return nil, rest, nil
	}
	if s.Relation, err = differences.Unpaired(ctx); err != nil {
		return nil, rest, err
	}
	for _, find := range []func(context.Context) error{s.findDuplicated, s.findKeyChanged, s.findMissing} {
		if err := find(ctx); err != nil {
			return nil, rest, err
		}
	}
	for side, count := range s.left {
		rest[side] = rows.Cause{Kind: rows.Unexplained, Rows: count, Condition: s.free(side)}
		rest[side].Sentence = fmt.Sprintf("%s %s only in %s, and %s no pattern", s.amount(count), plural(count, "is", "are"), s.label(side), plural(count, "fits", "fit"))
	}
	return s.causes, rest, nil
}

// search hands the rows with no partner to causes, one after another.
type search struct {
	local.Differences
	diff   *compare.Diff
	causes []rows.Cause
	// taken has conditions on the rows of each side that have a cause, and left counts the others.
	taken [2][]string
	left  [2]int64
}

var only = [2]string{local.OnlyInSource, local.OnlyInTarget}

// free is a condition on the rows of a side that have no partner, and no cause yet.
func (s *search) free(side int) string {
	if s.taken[side] == nil {
		return only[side]
	}
	return only[side] + " AND ((" + strings.Join(s.taken[side], ") OR (") + ")) IS NOT TRUE"
}

// take gives a cause the free rows that meet a condition for their side, which may be empty.
func (s *search) take(cause rows.Cause, conditions [2]string) {
	var either []string
	for side, condition := range conditions {
		if condition != "" {
			either = append(either, s.free(side)+" AND ("+condition+") IS TRUE")
			s.taken[side], s.left[side] = append(s.taken[side], condition), s.left[side]-cause.Rows
		}
	}
	cause.Condition = "(" + strings.Join(either, " OR ") + ")"
	s.causes = append(s.causes, cause)
}

func forSide(side int, condition string) (conditions [2]string) {
	conditions[side] = condition
	return conditions
}

// count counts the differences that meet each condition.
func (s *search) count(ctx context.Context, conditions ...string) ([]int64, error) {
	selected := make([]string, len(conditions))
	for i, condition := range conditions {
		selected[i] = "count(*) FILTER (" + condition + ")"
	}
	answer, err := s.Engine.Query(ctx, "SELECT "+rows.List(selected)+" FROM "+s.Relation+" r")
	if err != nil {
		return nil, err
	}
	return integers(answer[0]), nil
}

// integers gives 0 for NULL.
func integers(row rows.Row) []int64 {
	numbers := make([]int64, len(row))
	for i, value := range row {
		numbers[i], _ = strconv.ParseInt(value.Text, 10, 64)
	}
	return numbers
}

func (s *search) label(side int) string { return s.diff.Sides()[side].Label }

func (s *search) name(column rows.Pair) string { return s.diff.Source.Columns[column.Source].Name }

// amount counts rows of the differences.
func (s *search) amount(count int64) string {
	text := humanize.Comma(count) + plural(count, " row", " rows")
	if s.Sampled {
		text += " in the sample"
	}
	return text
}

func plural(count int64, one, many string) string { return english.PluralWord(int(count), one, many) }

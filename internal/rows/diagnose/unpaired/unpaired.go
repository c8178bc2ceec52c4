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

// Causes returns causes whose conditions select no row twice, and the rest of each side. Their counts are of the rows in the differences,
// which it reads many times.
func Causes(ctx context.Context, diff *compare.Diff, differences *local.Differences) (_ []rows.Cause, rest [2]rows.Cause, err error) {
	s := &search{Differences: *differences, diff: diff, left: [2]int64{differences.Counts.Source.OnlyRows, differences.Counts.Target.OnlyRows}}
	if s.left[0]+s.left[1] == 0 || len(diff.Keys) == 0 {
		return nil, rest, nil
	}
	for _, find := range []func(context.Context) error{s.findDuplicated, s.findKeyChanged, s.findMissing} {
		if err := find(ctx); err != nil {
			return nil, rest, err
		}
	}
	for side, count := range s.left {
		rest[side] = rows.Cause{Kind: rows.Unexplained, Rows: count, Condition: s.rest(side)}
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
	// marked counts the conditions of taken that a column of Relation stands for.
	marked [2]int
}

var only = [2]string{local.OnlyInSource, local.OnlyInTarget}

// rest is a condition on the rows of a side that have no partner, and no cause yet.
func (s *search) rest(side int) string { return except(only[side], s.taken[side]) }

// free is rest for the search's own Relation.
func (s *search) free(side int) string {
	if s.marked[side] == 0 {
		return s.rest(side)
	}
	return except(fmt.Sprint("free_", side), s.taken[side][s.marked[side]:])
}

// mark puts the conditions so far in a column. They are joins, and a query would run one each time it names it.
func (s *search) mark() {
	if s.causes != nil {
		s.Relation = fmt.Sprintf("(SELECT r.*, %s AS free_0, %s AS free_1 FROM %s r)", s.rest(0), s.rest(1), s.Relation)
		s.marked = [2]int{len(s.taken[0]), len(s.taken[1])}
	}
}

func except(condition string, others []string) string {
	if len(others) == 0 {
		return condition
	}
	return condition + " AND ((" + strings.Join(others, ") OR (") + ")) IS NOT TRUE"
}

// take gives a cause the free rows that meet a condition for their side, which may be empty.
func (s *search) take(cause rows.Cause, conditions [2]string) {
	var either []string
	for side, condition := range conditions {
		if condition != "" {
			either = append(either, s.rest(side)+" AND ("+condition+") IS TRUE")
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

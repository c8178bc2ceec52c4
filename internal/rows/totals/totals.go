// Package totals asks a whole side for counts and exact sums, in the engine that holds it.
package totals

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// Engine writes and runs the statements. Its errors are safe to print.
type Engine interface {
	engine.Querier
	engine.Totaller
	Identifier(name string) string
	Count(expression string) string
	SelectExpr(field engine.Field) string
	Comparable(own engine.Field, other engine.Column) (string, bool)
	// Extreme is the min or max of a column, as SelectExpr gives values, among the rows that meet a condition.
	Extreme(function string, field engine.Field, condition string) string
	// Literal is a value of a column.
	Literal(of engine.Column, text string) (engine.Field, bool)
	// Value formats what SelectExpr gave.
	Value(of engine.Column, wire rows.Value) rows.Value
}

// Side is the rows of one side that meet its filter.
type Side struct {
	Engine Engine
	Table  engine.Table
	// Rows is how many there are, or more.
	Rows int64
}

// By divides rows by the value of a column.
type By struct {
	Column int
	// Day puts together the moments of one day in UTC.
	Day bool
}

// Query is what to learn in one scan.
type Query struct {
	// By, if set, asks for each group apart.
	By *By
	// Counts are conditions, such as those of Within.
	Counts []string
	// OnlyCounted leaves out the rows that meet none of those, so that the engine may skip them unread.
	OnlyCounted bool
	// Sums are numeric columns.
	Sums []int
}

// Total answers a Query for some rows.
type Total struct {
	// Value is that of one row of the group.
	Value  rows.Value
	Rows   int64
	Counts []int64
	Sums   []exact.Sum
}

// Add counts more rows of the same Query.
func (t *Total) Add(more Total) {
	if t.Counts == nil {
		t.Counts, t.Sums = make([]int64, len(more.Counts)), make([]exact.Sum, len(more.Sums))
	}
	t.Rows += more.Rows
	for i, count := range more.Counts {
		t.Counts[i] += count
	}
	for i, sum := range more.Sums {
		t.Sums[i] = t.Sums[i].Plus(sum)
	}
}

// Always is a condition that every row meets.
const Always = "1 = 1"

var integer = engine.Type{Class: engine.Integer}

func (s *Side) field(column int) engine.Field {
	return engine.Field{Column: s.Table.Columns[column], SQL: s.Engine.Identifier(s.Table.Columns[column].Name)}
}

func (s *Side) selectFrom(selected []string) string {
	named := make([]string, len(selected))
	for i, expression := range selected {
		named[i] = fmt.Sprint(expression, " AS sqlparity_", i)
	}
	return fmt.Sprintf("%sSELECT %s FROM %s r", s.Table.Prelude, rows.List(named), s.Table.Relation)
}

// form is equal for the rows of one group, and sorts as their values do.
func (s *Side) form(field engine.Field, other engine.Column, day bool) (string, bool) {
	if day && field.IsMoment() {
		return s.Engine.Day(field), true
	}
	return s.Engine.Comparable(field, other)
}

// CanGroup reports whether the engine can tell the values of a column apart.
func (s *Side) CanGroup(column int) bool {
	field := s.field(column)
	_, ok := s.Engine.Comparable(field, field.Column)
	return ok && field.Lossy == "" && !field.IsNested() && field.Class != engine.JSON
}

// Total answers a Query that has no By.
func (s *Side) Total(ctx context.Context, q Query) (total Total, err error) {
	err = s.Each(ctx, q, func(part Total) error {
		total.Add(part)
		return nil
	})
	return total, err
}

// Each answers a Query as it arrives. A group may come in several parts, which add up.
func (s *Side) Each(ctx context.Context, q Query, each func(Total) error) error {
	selected := []string{s.Engine.Count("*")}
	for _, condition := range q.Counts {
		selected = append(selected, s.Engine.Count(when(condition, "1")))
	}
	sums := make([]sum, len(q.Sums))
	for i, column := range q.Sums {
		sums[i] = s.sumOf(column)
		selected = append(selected, sums[i].aggregates(s.Engine)...)
	}
	types, clauses := slices.Repeat([]engine.Type{integer}, len(selected)), ""
	if q.OnlyCounted {
		clauses = " WHERE (" + strings.Join(q.Counts, ") OR (") + ")"
	}
	if q.By != nil {
		field := s.field(q.By.Column)
		form, _ := s.form(field, field.Column, q.By.Day)
		selected, types, clauses = append(selected, s.Engine.Extreme("max", field, Always)), append(types, field.Type), clauses+" GROUP BY "+form
	}
	err := s.Engine.Query(ctx, s.selectFrom(selected)+clauses, types, func(row rows.Row) error {
		total, err := s.read(q, sums, row)
		if err != nil {
			return err
		}
		return each(total)
	})
	for i := 0; i < len(sums) && err == nil; i++ {
		if sums[i].hasRest {
			err = s.addRest(ctx, q, i, sums[i].rest, each)
		}
	}
	return err
}

func (s *Side) read(q Query, sums []sum, row rows.Row) (total Total, err error) {
	if q.By != nil {
		total.Value = s.Engine.Value(s.Table.Columns[q.By.Column], row[len(row)-1])
	}
	counts := make([]int64, 1+len(q.Counts))
	for i := range counts {
		if counts[i], err = strconv.ParseInt(engine.PlainDigits(row[i].Text), 10, 64); err != nil {
			return total, err
		}
	}
	total.Rows, total.Counts, total.Sums, row = counts[0], counts[1:], make([]exact.Sum, len(sums)), row[len(counts):]
	for i := range sums {
		if total.Sums[i], row, err = sums[i].read(row); err != nil {
			return total, err
		}
	}
	return total, nil
}

func when(condition, value string) string {
	if condition == Always {
		return value
	}
	return "CASE WHEN " + condition + " THEN " + value + " END"
}

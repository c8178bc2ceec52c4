package totals

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// sum is how a column is added up: by aggregates that cannot overflow or round, and here for the rare values that fit none.
type sum struct {
	parts []string
	// rest, if set, is a condition on the values that the parts leave out.
	rest    string
	hasRest bool
}

// FloatBands divide floats by magnitude. In each, Scale holds all 17 digits, and 38 digits hold the sum of ten billion rows.
var FloatBands = []struct {
	From, Below float64
	Scale       int
}{{1e-14, 1e-4, 30}, {1e-4, 1e8, 20}, {1e8, 1e20, 8}}

func (s *Side) sumOf(column int) (planned sum) {
	field := s.field(column)
	x, most := field.SQL, s.Engine.SumDigits()
	room := most - len(strconv.FormatInt(s.Rows, 10))
	switch {
	case most == 0, field.IsExact() && field.Digits > 0 && field.Digits <= room:
		return sum{parts: []string{s.Engine.Total(field, field.Scale, Always)}}
	case field.Class == engine.Float:
		within := func(from, below float64) string {
			return fmt.Sprintf("abs(%[1]s) >= %.0e AND abs(%[1]s) < %.0[3]e", x, from, below)
		}
		for _, band := range FloatBands {
			planned.parts = append(planned.parts, s.Engine.Total(field, band.Scale, within(band.From, band.Below)))
		}
		planned.rest = fmt.Sprintf("%s <> 0 AND NOT (%s)", x, within(FloatBands[0].From, FloatBands[len(FloatBands)-1].Below))
		return planned
	case field.Digits == 0 || room <= field.Scale:
		return sum{rest: x + " IS NOT NULL"}
	}
	bound := strings.Repeat("9", room-field.Scale)
	small, ok := s.Within(Span{By{Column: column}, rows.Value{Text: "-" + bound}, rows.Value{Text: bound}})
	if !ok {
		return sum{rest: x + " IS NOT NULL"}
	}
	return sum{parts: []string{s.Engine.Total(field, field.Scale, small)}, rest: "NOT (" + small + ")"}
}

func (s *sum) aggregates(on Engine) []string {
	if s.rest == "" {
		return s.parts
	}
	return append([]string{on.Count(when(s.rest, "1"))}, s.parts...)
}

var errNoNumber = errors.New("a sum is not a number")

// read takes the values of aggregates from the start of a row.
func (s *sum) read(row rows.Row) (total exact.Sum, left rows.Row, err error) {
	if s.rest != "" {
		s.hasRest, row = s.hasRest || row[0].Text != "0", row[1:]
	}
	for _, part := range row[:len(s.parts)] {
		number, ok := exact.ParseSum(engine.PlainDigits(part.Text))
		if !ok && !part.Null {
			return total, nil, errNoNumber
		}
		total = total.Plus(number)
	}
	return total, row[len(s.parts):], nil
}

// addRest reads the values of one of the sums that meet a condition.
func (s *Side) addRest(ctx context.Context, q Query, at int, condition string, each func(Total) error) error {
	fields := []engine.Field{s.field(q.Sums[at])}
	if q.By != nil {
		fields = append(fields, s.field(q.By.Column))
	}
	var selected []string
	var types []engine.Type
	for _, field := range fields {
		selected, types = append(selected, s.Engine.SelectExpr(field)), append(types, field.Type)
	}
	return s.Engine.Query(ctx, s.selectFrom(selected)+" WHERE "+condition, types, func(row rows.Row) error {
		part, ok := Total{Counts: make([]int64, len(q.Counts)), Sums: make([]exact.Sum, len(q.Sums))}, false
		if part.Sums[at], ok = exact.ParseSum(s.Engine.Value(fields[0].Column, row[0]).Text); !ok {
			return errNoNumber
		}
		if q.By != nil {
			part.Value = s.Engine.Value(fields[1].Column, row[1])
		}
		return each(part)
	})
}

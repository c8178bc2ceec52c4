package totals

import (
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// Span is the rows whose values are from Low to High, or are NULL if those are.
type Span struct {
	By
	Low, High rows.Value
}

// Within is the condition of a Span. It fails if the engine cannot compare the column with such values.
func (s *Side) Within(span Span) (string, bool) {
	switch {
	case span.Low.Null:
		return s.field(span.Column).SQL + " IS NULL", true
	case span.Low == span.High:
		return s.Compare(span.By, "=", span.Low.Text)
	}
	from, hasFrom := s.Compare(span.By, ">=", span.Low.Text)
	to, hasTo := s.Compare(span.By, "<=", span.High.Text)
	return from + " AND " + to, hasFrom && hasTo
}

// Compare is a condition that sets a column against the text of one of its values.
func (s *Side) Compare(by By, operator, text string) (string, bool) {
	field := s.field(by.Column)
	literal, ok := s.Engine.Literal(field.Column, text)
	if !ok || !s.CanGroup(by.Column) {
		return "", false
	}
	left, hasLeft := s.form(field, literal.Column, by.Day)
	right, hasRight := s.form(literal, field.Column, by.Day)
	return fmt.Sprintf("(%s) %s (%s)", left, operator, right), hasLeft && hasRight
}

// Extreme asks for the least or greatest value of a column, among the rows that meet a condition.
type Extreme struct {
	Column    int
	Greatest  bool
	Condition string
}

// Extremes answers in one scan, with NULL where there is no such row.
func (s *Side) Extremes(ctx context.Context, asked []Extreme) (values []rows.Value, err error) {
	var selected []string
	var types []engine.Type
	for _, extreme := range asked {
		field, function := s.field(extreme.Column), "min"
		if extreme.Greatest {
			function = "max"
		}
		selected, types = append(selected, s.Engine.Extreme(function, field, extreme.Condition)), append(types, field.Type)
	}
	err = s.Engine.Query(ctx, s.selectFrom(selected), types, func(row rows.Row) error {
		for i, extreme := range asked {
			values = append(values, s.Engine.Value(s.Table.Columns[extreme.Column], row[i]))
		}
		return nil
	})
	return values, err
}

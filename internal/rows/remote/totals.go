package remote

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Totals asks the server that holds the side, which has so many rows.
func (s *Side) Totals(count int64) *totals.Side {
	return &totals.Side{Engine: totaller{s.session, s}, Table: s.source, Rows: count}
}

type totaller struct {
	engine.Session
	side *Side
}

func (t totaller) Query(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
	return t.side.explain(t.Session.Query(ctx, query, types, each))
}

// Extreme counts on the wire forms of text and moments, which sort as the values do.
func (t totaller) Extreme(function string, field engine.Field, condition string) string {
	if !field.IsNumber() {
		return function + "(" + when(condition, t.SelectExpr(field)) + ")"
	}
	field.SQL = function + "(" + when(condition, field.SQL) + ")"
	return t.SelectExpr(field)
}

func (t totaller) Literal(of engine.Column, text string) (engine.Field, bool) {
	// The text of these is not their wire form, or is no value that an engine would read.
	if _, isMoment := exact.ParseMoment(text); of.Is(engine.Binary, engine.Interval) || of.IsMoment() && !isMoment {
		return engine.Field{}, false
	}
	return t.Constant(of.Type, text)
}

func (totaller) Value(of engine.Column, wire rows.Value) rows.Value { return of.Value(wire) }

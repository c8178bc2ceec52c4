package unpaired

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// mostOrdered bounds the columns in which ranges are looked for.
const mostOrdered = 6

// isAlike reports whether both sides read a column's values, and order them, in one way.
func (m *missing) isAlike(column rows.Pair) bool {
	source, target := m.Fields[0][column.Source].Kind, m.Fields[1][column.Target].Kind
	return source == target || source.IsMoment() && target.IsMoment()
}

// isOrdered reports whether a run of a column's values means something: it holds keys or times.
func (m *missing) isOrdered(column rows.Pair) bool {
	field := m.Fields[m.side][column.Of(m.side)]
	switch {
	case field.Kind.IsMoment():
		return true
	case m.diff.Key == nil:
		return field.Kind == rows.Number && strings.HasSuffix(field.EffectiveType(), "INT")
	}
	return slices.Contains(m.diff.Key, column) && (field.Kind == rows.Number || field.Kind == rows.Text)
}

// seeds is how many places in a column are tried. In a large side each costs, so there are few until something is found.
func (m *missing) seeds() int {
	const largeSide = 1_000_000
	if m.found == 0 && m.diff.Sides()[m.side].Rows > largeSide {
		return 1
	}
	return 8
}

// point is a value, and where it lies on a line. Text has no distances.
type point struct {
	value rows.Value
	at    float64
}

// guessRanges cuts a column's values into parts, and proposes in each the place where so many lie closest together.
func guessRanges(column rows.Pair, kind rows.Kind, values []rows.Value, least, parts int) (seeds []span) {
	var points []point
	for _, value := range values {
		p := point{value: value}
		if moment, ok := exact.ParseMoment(value.Text); ok && kind.IsMoment() {
			p.at = float64(moment.Time.UnixMicro())
		} else if kind == rows.Number {
			p.at, _ = strconv.ParseFloat(value.Text, 64)
		}
		if !value.Null {
			points = append(points, p)
		}
	}
	slices.SortFunc(points, func(a, b point) int {
		return cmp.Or(cmp.Compare(a.at, b.at), strings.Compare(a.value.Text, b.value.Text))
	})
	starts := len(points) - least + 1
	width := func(start int) float64 { return points[start+least-1].at - points[start].at }
	for part := range min(parts, starts) {
		from, to := part*starts/min(parts, starts), (part+1)*starts/min(parts, starts)
		best := (from + to) / 2
		for start := from; start < to; start++ {
			if width(start) < width(best) {
				best = start
			}
		}
		seeds = append(seeds, span{column: column, low: points[best].value, high: points[best+least-1].value})
	}
	return seeds
}

// widen grows each seed to the hole that the other side has around it, and returns the ranges of the rows in those holes.
func (m *missing) widen(ctx context.Context, seeds []span) (ranges []span, err error) {
	seeds = slices.DeleteFunc(slices.Clone(seeds), func(s span) bool { return s.low.Null || !m.isOrdered(s.column) })
	if len(seeds) == 0 {
		return nil, nil
	}
	edges, err := m.edges(ctx, seeds)
	own := m.among(m.side)
	if m.Sampled && err == nil {
		own, err = m.diff.Totals(ctx, m.side)
	}
	if err != nil {
		return nil, err
	}
	var asked []totals.Extreme
	for i, seed := range seeds {
		column, within := seed.column.Of(m.side), totals.Always
		for end, operator := range []string{">", "<"} {
			edge := edges[2*i+end]
			if condition, ok := own.Compare(totals.By{Column: column}, operator, edge.Text); ok && !edge.Null {
				within += " AND " + condition
			}
		}
		if least := (totals.Extreme{Column: column, Condition: within}); !slices.Contains(asked, least) {
			asked, ranges = append(asked, least, totals.Extreme{Column: column, Condition: within, Greatest: true}), append(ranges, span{column: seed.column})
		}
	}
	bounds, err := own.Extremes(ctx, asked)
	for i := 0; i < len(ranges) && err == nil; i++ {
		ranges[i].low, ranges[i].high = bounds[2*i], bounds[2*i+1]
	}
	return slices.DeleteFunc(ranges, func(s span) bool { return s.low.Null }), err
}

// edges gives, for each seed, the other side's nearest values below and above it. They are NULL if there are none, or it cannot tell.
func (m *missing) edges(ctx context.Context, seeds []span) ([]rows.Value, error) {
	other, err := m.diff.Totals(ctx, 1-m.side)
	if err != nil {
		return nil, err
	}
	var asked []totals.Extreme
	for _, seed := range seeds {
		by := totals.By{Column: seed.column.Of(1 - m.side)}
		for _, operator := range []string{"<", ">"} {
			condition, ok := other.Compare(by, operator, seed.low.Text)
			if !ok || !m.isAlike(seed.column) {
				condition = "1 = 0"
			}
			asked = append(asked, totals.Extreme{Column: by.Column, Greatest: operator == "<", Condition: condition})
		}
	}
	return other.Extremes(ctx, asked)
}

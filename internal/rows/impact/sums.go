// Package impact says how much differences matter: the sums of numeric columns, and the counts of each group of rows.
package impact

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Measure fills in the result's Impact. It reads nothing unless rows differ or groups were asked for.
func Measure(ctx context.Context, diff *compare.Diff) error {
	m := measure{Diff: diff}
	for _, column := range diff.Compared {
		if m.isSummed(column) {
			m.columns = append(m.columns, column)
		}
	}
	if diff.By != nil {
		diff.Options.Report("counting the groups")
		return m.groups(ctx)
	}
	if m.columns == nil {
		return nil
	}
	diff.Options.Report("summing the numbers")
	err := m.sums(ctx)
	if err != nil && ctx.Err() == nil {
		// Nobody asked for sums, so the comparison stands without them.
		diff.Warn("there are no sums, since %s", fault.From(err).Message)
		return nil
	}
	return err
}

type measure struct {
	*compare.Diff
	// columns are those to sum.
	columns []rows.ComparedColumn
}

// identifier matches the names of numbers whose sum means nothing, such as id, customer_id and CustomerKey.
var identifier = regexp.MustCompile(`(?i:(^|[^\pL])(id|key))$|\p{Ll}(Id|ID|Key)$`)

func (m measure) isSummed(column rows.ComparedColumn) bool {
	source, target := m.Source.Columns[column.Source], m.Target.Columns[column.Target]
	switch {
	case source.Kind != rows.Number || target.Kind != rows.Number || slices.Contains(m.Key, column.Pair):
		return false
	case column.Matches < m.Pairs:
		return true
	}
	// The exact sum of a float costs a third as much as the comparison.
	const mostFloats = 1_000_000
	cheap := m.Source.Rows <= mostFloats || !isFloat(source) && !isFloat(target)
	wanted := m.Source.OnlyRows+m.Target.OnlyRows > 0 && cheap || m.By != nil
	return wanted && !identifier.MatchString(source.Name) && !identifier.MatchString(target.Name) && (m.By == nil || m.By.Pair != column.Pair)
}

func (m measure) query(side int) (q totals.Query) {
	for _, column := range m.columns {
		q.Sums = append(q.Sums, column.Of(side))
	}
	return q
}

// sums reads one side if the differences then give the other's sums, and else both.
func (m measure) sums(ctx context.Context) error {
	gaps, err := m.gaps(ctx)
	if err != nil {
		return err
	}
	// A column whose sums will not be shown need not be read.
	for i, gap := range slices.Backward(gaps) {
		if gap.IsZero() && m.columns[i].Matches == m.Pairs {
			gaps, m.columns = slices.Delete(gaps, i, i+1), slices.Delete(m.columns, i, i+1)
		}
	}
	if len(m.columns) == 0 {
		return nil
	}
	var sums [2][]exact.Sum
	// A side on this machine spares a server.
	first := 0
	if m.Target.Engine == "" {
		first = 1
	}
	if sums[first], err = m.sumSide(ctx, first); err != nil {
		return err
	}
	for i, gap := range gaps {
		sums[1-first] = append(sums[1-first], [2]exact.Sum{sums[first][i].Plus(gap), sums[first][i].Minus(gap)}[first])
	}
	if gaps == nil {
		if sums[1-first], err = m.sumSide(ctx, 1-first); err != nil {
			return err
		}
	}
	m.setSums(sums)
	return nil
}

// setSums leaves out the columns in which neither a value nor the sum differs.
func (m measure) setSums(sums [2][]exact.Sum) {
	for i, sum := range m.spell(sums) {
		if m.columns[i].Matches < m.Pairs || m.RowDifferences() > 0 && sum.Source != sum.Target {
			m.Sums = append(m.Sums, sum)
		}
	}
}

func (m measure) sumSide(ctx context.Context, number int) ([]exact.Sum, error) {
	side, err := m.Totals(ctx, number)
	if err != nil {
		return nil, err
	}
	total, err := side.Total(ctx, m.query(number))
	if err == nil && total.Rows != side.Rows {
		err = rows.ErrUnsteady
	}
	return total.Sums, err
}

// gaps are the target's sums less the source's, from the differences alone. It gives none if those do not tell, or cost more than a side.
func (m measure) gaps(ctx context.Context) (gaps []exact.Sum, err error) {
	manyDifferences := int64(100_000)
	if m.Source.Engine+m.Target.Engine == "" {
		manyDifferences = max(manyDifferences, m.Pairs/20)
	}
	if m.RowDifferences() > manyDifferences || slices.ContainsFunc(m.columns, m.mayHide) {
		return nil, nil
	}
	differences, err := m.Differences(ctx, true)
	if errors.Is(err, rows.ErrNoEngine) {
		return nil, nil
	}
	var among [2]totals.Total
	for side := 0; side < len(among) && err == nil; side++ {
		among[side], err = m.TotalsAmong(differences, side, totals.Always).Total(ctx, m.query(side))
	}
	for i := 0; i < len(m.columns) && err == nil; i++ {
		if gaps = append(gaps, among[1].Sums[i].Minus(among[0].Sums[i])); !gaps[i].Finite() {
			return nil, nil
		}
	}
	return gaps, err
}

// mayHide reports whether two values that match can add different amounts to the sums.
func (m measure) mayHide(column rows.ComparedColumn) bool {
	source, target := m.Source.Columns[column.Source], m.Target.Columns[column.Target]
	return m.NumericMatch(column.Pair) != rows.NumericMatch{} || source.EffectiveType() != target.EffectiveType() && (isFloat(source) || isFloat(target))
}

func isFloat(column rows.Column) bool {
	return column.EffectiveType() == "FLOAT" || column.EffectiveType() == "DOUBLE"
}

var decimalType = regexp.MustCompile(`^DECIMAL\(\d+,(\d+)\)$`)

// spell gives each column's three numbers the same decimal places, and no fewer than its types have.
func (m measure) spell(sums [2][]exact.Sum) []rows.Sum {
	spelled := make([]rows.Sum, len(m.columns))
	for i, column := range m.columns {
		places := 0
		for number, side := range m.Sides() {
			if match := decimalType.FindStringSubmatch(side.Columns[column.Of(number)].EffectiveType()); match != nil {
				scale, _ := strconv.Atoi(match[1])
				places = max(places, scale)
			}
			places = max(places, sums[number][i].Scale())
		}
		source, target := sums[0][i], sums[1][i]
		spelled[i] = rows.Sum{Column: column.Pair, Source: source.Format(places), Target: target.Format(places), Difference: target.Minus(source).Format(places)}
	}
	return spelled
}

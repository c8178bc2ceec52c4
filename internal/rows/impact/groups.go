package impact

import (
	"context"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// mostGroups bounds the memory of the groups, and the size of a result.
const mostGroups = 10_000

// group has a Total for each side's rows, and for each side's rows among the differences.
type group struct {
	value            rows.Value
	whole, differing [2]totals.Total
}

func (g *group) differs() bool { return g.differing[0].Rows+g.differing[1].Rows > 0 }

// grouper collects groups as they arrive. If there are too many, it keeps the first of those that differ.
type grouper struct {
	measure
	labeller
	groups map[label]*group
	// last is set once groups that differ have been dropped, which are all that come after it.
	last *label
	cut  bool
	// changed are the columns with a mismatch.
	changed []rows.Pair
}

func (m measure) groups(ctx context.Context) error {
	g := &grouper{measure: m, labeller: labeller{[2]rows.Column{m.Source.Columns[m.By.Source], m.Target.Columns[m.By.Target]}, m.By.Unit}, groups: map[label]*group{}}
	if m.RowDifferences() > 0 {
		if err := g.countDifferences(ctx); err != nil {
			return err
		}
	}
	var sums [2][]exact.Sum
	for side := range sums {
		all, err := g.countSide(ctx, side)
		if err != nil {
			return err
		}
		sums[side] = all.Sums
	}
	m.setSums(sums)
	m.Groups, m.GroupsCut = []rows.Group{}, g.cut
	for _, name := range slices.SortedFunc(maps.Keys(g.groups), label.compare) {
		m.Groups = append(m.Groups, g.describe(g.groups[name]))
	}
	if g.cut {
		m.Warn("%s gives more than %s groups, so only those that differ are listed, up to as many; name a column with fewer values, or cut a date to COLUMN:month",
			option.By, humanize.Comma(mostGroups))
	}
	return nil
}

func (g *grouper) by(side int) *totals.By {
	return &totals.By{Column: g.By.Of(side), Day: g.By.Unit != ""}
}

func (g *grouper) countDifferences(ctx context.Context) error {
	differences, err := g.Differences(ctx, true)
	if err != nil {
		return err
	}
	counts := [2][]string{{local.OnlyInSource}, {local.OnlyInTarget}}
	for _, column := range g.Compared {
		if column.Matches < g.Pairs {
			g.changed, counts[0] = append(g.changed, column.Pair), append(counts[0], local.Paired+" AND NOT "+differences.Match(column.Pair))
		}
	}
	for side, absent := range []string{local.OnlyInTarget, local.OnlyInSource} {
		err := g.TotalsAmong(differences, side, "NOT ("+absent+")").Each(ctx, totals.Query{By: g.by(side), Counts: counts[side]}, func(part totals.Total) error {
			if name, value := g.label(part.Value); g.last == nil || name.compare(*g.last) <= 0 {
				g.find(name, value).differing[side].Add(part)
			}
			if len(g.groups) > 2*mostGroups {
				g.keepFirst()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	g.keepFirst()
	return nil
}

func (g *grouper) find(name label, value rows.Value) *group {
	if g.groups[name] == nil {
		g.groups[name] = &group{value: value}
	}
	return g.groups[name]
}

func (g *grouper) keepFirst() {
	if len(g.groups) <= mostGroups {
		return
	}
	names := slices.SortedFunc(maps.Keys(g.groups), label.compare)
	for _, name := range names[mostGroups:] {
		delete(g.groups, name)
	}
	g.last, g.cut = &names[mostGroups-1], true
}

// countSide adds a side's rows to their groups, and returns the total of them all.
func (g *grouper) countSide(ctx context.Context, number int) (all totals.Total, err error) {
	side, err := g.Totals(ctx, number)
	if err != nil {
		return all, err
	}
	query := g.query(number)
	query.By, all = g.by(number), g.empty()
	err = side.Each(ctx, query, func(part totals.Total) error {
		all.Add(part)
		if name, value := g.label(part.Value); !g.cut || g.groups[name] != nil {
			g.find(name, value).whole[number].Add(part)
		}
		if len(g.groups) > mostGroups {
			g.cut = true
			maps.DeleteFunc(g.groups, func(_ label, found *group) bool { return !found.differs() })
		}
		return nil
	})
	if err == nil && all.Rows != side.Rows {
		err = rows.ErrUnsteady
	}
	return all, err
}

func (g *grouper) empty() totals.Total {
	return totals.Total{Counts: []int64{}, Sums: make([]exact.Sum, len(g.columns))}
}

func (g *grouper) describe(found *group) rows.Group {
	described := rows.Group{Value: found.value, Differs: found.differs(), Mismatches: map[rows.Pair]int64{}}
	var sums [2][]exact.Sum
	for side := range sums {
		whole := g.empty()
		whole.Add(found.whole[side])
		described.Rows[side], sums[side] = whole.Rows, whole.Sums
		if found.differing[side].Rows > 0 {
			described.OnlyRows[side] = found.differing[side].Counts[0]
		}
	}
	source := found.differing[0]
	described.ChangedPairs, described.Sums = source.Rows-described.OnlyRows[0], g.spell(sums)
	for i, column := range g.changed {
		if described.Mismatches[column] = 0; source.Rows > 0 {
			described.Mismatches[column] = source.Counts[1+i]
		}
	}
	return described
}

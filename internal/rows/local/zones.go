package local

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// settleZones finds which side holds the clock of a zone, where neither the rule nor the types say: the one under which more rows agree.
// Keys come first, since values are tried on the pairs.
func (r *run) settleZones(ctx context.Context, tables [2]rows.Table) error {
	for _, pair := range slices.Concat(r.Keys, r.Values) {
		zone := r.NumericMatch(pair).Zone
		if zone == nil || zone.Side >= 0 {
			continue
		}
		sides := []int{1, 0}
		if zone.Optional {
			sides = append(sides, -1)
		}
		best, most := sides[0], int64(0)
		for _, side := range sides {
			rules := r.NumericMatch(pair)
			if rules.Zone = (&rows.Zone{Name: zone.Name, Side: side}); side < 0 {
				rules.Zone = nil
			}
			counts, err := r.counts(ctx, r.agreementQuery(tables, pair, rules))
			if err != nil {
				return err
			}
			if len(counts) > 0 && counts[0][0] > most {
				best, most = side, counts[0][0]
			}
		}
		if r.SettleZone(pair, best); best >= 0 {
			r.Warn("in column %q, %s was taken to hold the time in %s, and %s UTC; name the side with source-zone or target-zone",
				r.Source.Columns[pair.Source].Name, r.Sides()[best].Label, zone.Name, r.Sides()[1-best].Label)
		}
	}
	return nil
}

// agreementQuery counts, for some rows of the source, the partners that match in a column under other rules.
// A partner in a key also counts for each value that matches, since evenly spaced times pair under any shift.
func (r *run) agreementQuery(tables [2]rows.Table, pair rows.Pair, rules rows.NumericMatch) string {
	const tried, mostPairs = 1000, 100_000
	p := newPlan(r.engine, tables, r.Prepared)
	own := r.engine.Compare(p.source.fields[pair.Source], p.target.fields[pair.Target], rules)
	on, agreeing := []string{"true"}, []string{own.Match}
	for _, key := range p.keys {
		if zone := r.NumericMatch(key.Pair).Zone; key.Pair == pair {
			on = append(on, r.engine.Same(own.Forms[0], own.Forms[1]))
			for _, value := range p.values {
				agreeing = append(agreeing, value.Match)
			}
		} else if zone == nil || zone.Side >= 0 {
			on = append(on, r.engine.Same(key.Forms[0], key.Forms[1]))
		}
	}
	return fmt.Sprintf(`SELECT CAST(sum(n) AS BIGINT) FROM (SELECT len(list_filter([%s], lambda m: m)) AS n
FROM (SELECT * FROM %s r WHERE %s IS NOT NULL ORDER BY hash(%[3]s) LIMIT %d) s JOIN %s t ON %s LIMIT %d) r`,
		rows.List(agreeing), p.source.relation, p.source.fields[pair.Source].SQL, tried, p.target.relation, strings.Join(on, " AND "), mostPairs)
}

package local

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Beyond manyRows, keeping both rows of every difference costs more than reading the sides again for what is needed.
const manyRows = 200_000

// run carries one comparison through the steps of its plan.
type run struct {
	*rows.Prepared
	engine Engine
	plan   plan
	// dropped counts the pairs that the prefilter set aside.
	dropped int64
	// empty is set if it left no row, so that no statement need run.
	empty bool
	found *Differences
}

// Run fills in the counts and samples of a comparison.
func Run(ctx context.Context, engine Engine, prepared *rows.Prepared) (Finder, error) {
	r := &run{Prepared: prepared, engine: engine}
	for _, step := range []func(context.Context) error{r.start, r.countKeys, r.findDifferences, r.countMatches, r.sample} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.differences, nil
}

// start leaves the plan the rows that meet the filters, and may differ.
func (r *run) start(ctx context.Context) (err error) {
	var tables [2]rows.Table
	for i := range tables {
		if tables[i], err = Filter(ctx, r.engine, r.Prepared, i); err != nil {
			return err
		}
	}
	if err := r.settleZones(ctx, tables); err != nil {
		return err
	}
	// Under a rule that converts one side, identical rows may differ.
	converted := slices.ContainsFunc(r.Values, func(pair rows.Pair) bool { return r.NumericMatch(pair).OneSided() })
	if r.plan = newPlan(r.engine, tables, r.Prepared); len(r.Keys) > 0 && !converted {
		err = r.prefilter(ctx)
	}
	if r.Key == nil {
		r.plan.packKeys()
	}
	return err
}

// stage keeps the rows of a query that reads so many, if that is known, and tells how far it is.
func (r *run) stage(ctx context.Context, doing string, count int64, query string) (string, error) {
	if r.empty {
		return "(" + query + ")", nil
	}
	meter := r.Options.Meter(doing, count)
	defer r.engine.Watch(ctx, meter.Share)()
	return r.engine.Stage(ctx, query)
}

// counts runs a query whose values are all integers, and gives 0 for NULL.
func (r *run) counts(ctx context.Context, query string) ([][]int64, error) {
	if r.empty {
		return nil, nil
	}
	answer, err := r.engine.Query(ctx, query)
	counts := make([][]int64, len(answer))
	for i, row := range answer {
		for _, value := range row {
			count, err := strconv.ParseInt(value.Text, 10, 64)
			if err != nil && !value.Null {
				return nil, err
			}
			counts[i] = append(counts[i], count)
		}
	}
	return counts, err
}

func (r *run) countKeys(ctx context.Context) error {
	if r.plan.keyCounts != "" {
		return nil
	}
	return r.countKeysOf(ctx, &r.plan, 0)
}

// countKeysOf counts a plan's keys, and so many others that are once on each side.
func (r *run) countKeysOf(ctx context.Context, p *plan, others int64) (err error) {
	if p.keyCounts, err = r.stage(ctx, "counting keys", 0, p.keyCountsQuery()); err != nil {
		return err
	}
	// There are few sorts of key, and adding them up here costs less than parsing the SQL for it.
	sorts, err := r.counts(ctx, "SELECT repeated, sn, tn, null_parts, CAST(sum(tally) AS BIGINT) FROM "+p.keyCounts+" r GROUP BY repeated, sn, tn, null_parts")
	if others > 0 {
		sorts = append(sorts, []int64{0, 1, 1, 0, others})
	}
	for _, sort := range sorts {
		repeated, inSource, inTarget, nullParts, keys := sort[0], sort[1], sort[2], sort[3], sort[4]
		p.repeatedKeys = p.repeatedKeys || repeated == 1
		r.addKeys(&r.Source, keys, inSource, inTarget, nullParts)
		r.addKeys(&r.Target, keys, inTarget, inSource, nullParts)
	}
	r.Pairs = r.Source.Rows - r.Source.OnlyRows
	p.fullKeys = r.Key != nil && len(sorts) > 0 && r.Source.NullKeyRows+r.Target.NullKeyRows == 0
	if err == nil && r.KeyIsFound && !r.KeyHolds(r.dropped) {
		return rows.ErrFalseKey
	}
	return err
}

// addKeys counts keys that each have so many rows on a side, and on the other.
func (r *run) addKeys(side *rows.Side, keys, own, other, nullParts int64) {
	side.Rows += keys * own
	side.OnlyRows += keys * max(own-other, 0)
	keyed := r.Key != nil
	if own > 0 && (!keyed || nullParts < int64(len(r.Key))) {
		side.DistinctKeys += keys
	}
	if keyed && own > 1 {
		side.RepeatedKeys += keys
	}
	if keyed && nullParts > 0 {
		side.NullKeyRows += keys * own
	}
}

func (r *run) findDifferences(ctx context.Context) (err error) {
	p := &r.plan
	p.narrow = !p.repeatedKeys && len(p.values) > 0 && r.Source.Rows+r.Target.Rows > manyRows
	var queries []string
	if p.repeatedKeys {
		var copies [2]string
		for i, s := range []side{p.source, p.target} {
			if copies[i], err = r.engine.Stage(ctx, p.copiesQuery(s)); err != nil {
				return err
			}
		}
		queries = append(queries, p.differing(p.leftovers(p.source, p.target, copies), p.leftovers(p.target, p.source, copies), " AND s_rank = t_rank"))
	}
	switch others := p.differing(p.whereRepeated(p.source, false), p.whereRepeated(p.target, false), ""); {
	case len(p.values) > 0:
		queries = append(queries, others)
	case !p.repeatedKeys:
		// The counts have shown that nothing differs; an export still needs the columns.
		queries = append(queries, others+" LIMIT 0")
	}
	p.differences, err = r.stage(ctx, "comparing", r.Source.Rows+r.Target.Rows, strings.Join(queries, " UNION ALL "))
	return err
}

func (r *run) countMatches(ctx context.Context) error {
	selected := []string{"s_here", "t_here", "count(*)"}
	for _, match := range r.plan.matchNames() {
		selected = append(selected, "count(NOT "+match+" OR NULL)")
	}
	groups, err := r.counts(ctx, fmt.Sprintf("SELECT %s FROM %s r GROUP BY s_here, t_here", rows.List(selected), r.plan.differences))
	if err != nil {
		return err
	}
	var sourceOnly, targetOnly, changed int64
	mismatches := map[rows.Pair]int64{}
	for _, group := range groups {
		switch inSource, inTarget, count := group[0] == 1, group[1] == 1, group[2]; {
		case !inTarget:
			sourceOnly = count
		case !inSource:
			targetOnly = count
		default:
			changed = count
			for i, value := range r.Values {
				mismatches[value] = group[3+i]
			}
		}
	}
	// The count of keys and the join each read the tables, and must agree.
	if sourceOnly != r.Source.OnlyRows || targetOnly != r.Target.OnlyRows || changed > r.Pairs {
		return rows.ErrUnsteady
	}
	r.FullMatches = r.Pairs - changed
	for i, column := range r.Compared {
		r.Compared[i].Matches = r.Pairs - mismatches[column.Pair]
	}
	r.AddMatches(r.dropped)
	r.Source.DistinctKeys += r.dropped
	r.Target.DistinctKeys += r.dropped
	return nil
}

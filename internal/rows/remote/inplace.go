package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// inPlaceRun is one comparison on the source's session.
type inPlaceRun struct {
	*Comparison
	grouping
	// These count pairs that are not identical rows of a repeated key.
	changed, doubtful, leftover int64
	mismatches                  []int64
	repeats                     int64
	// samples are by kind, and in order.
	samples [3][]rows.ChangedRow
	// joined is set if one full join paired the rows.
	joined bool
	// If every difference came with the samples, held has their rows, and firsts the first pair that differs in each value.
	held   *intake
	firsts []placedRow
}

func (c *Comparison) newInPlaceRun() (*inPlaceRun, error) {
	p := &inPlaceRun{Comparison: c, grouping: grouping{dialect: c.Sides[0].session, sides: c.Sides, keyed: c.Prepared.Key != nil}}
	keys, values := c.Prepared.Keys, c.Prepared.Values
	obstacle := c.obstacle(keys)
	for i, pair := range slices.Concat(keys, values) {
		into, numbers := &p.keys, rows.NumericMatch{}
		if i >= len(keys) {
			into, numbers = &p.values, c.Prepared.NumericMatch(pair)
		}
		f, ok := p.pairOf(pair, numbers, [2]string{"r", "r"})
		if !ok {
			obstacle = "the server cannot compare " + c.describePair(pair) + " exactly"
		}
		*into = append(*into, f)
	}
	p.mismatches = make([]int64, len(values))
	switch {
	case obstacle == "":
		return p, nil
	case c.Options.Method == rows.InPlace:
		return nil, fault.New(fault.Usage, "%s in-place cannot be used, since %s; leave the method out, or the column with %s", option.Method, obstacle, option.IgnoreColumn)
	}
	return nil, FallbackError("rows were not compared in place, since " + obstacle)
}

// inPlace has the server count, and moves only rows that may differ.
func (c *Comparison) inPlace(ctx context.Context) (*rows.Prepared, error) {
	p, err := c.newInPlaceRun()
	if err != nil {
		return nil, err
	}
	prepared, err := p.runInSlices(ctx)
	for _, side := range c.Sides {
		err = side.findMistake(ctx, err)
	}
	if f, _ := errors.AsType[*engine.Failure](err); isRefusal(err) && c.Options.Method == "" {
		c.Sides[0].fetched, c.Sides[1].fetched = 0, 0
		return nil, FallbackError("the server could not run the comparison in place" + f.CodeSuffix())
	}
	return prepared, engine.Explain(err, "the server", c.Sides[0].Table.Label+" and "+c.Sides[1].Table.Label)
}

// group counts in one pass, and in one more if a key repeats.
func (p *inPlaceRun) group(ctx context.Context) error {
	if err := p.sum(ctx, slices.Concat(p.keyTotals(), p.matchTotals())); err != nil {
		return err
	}
	p.Prepared.Pairs = p.Prepared.Source.Rows - p.Prepared.Source.OnlyRows
	if p.repeatedKeys = p.repeats > 0; !p.repeatedKeys || len(p.values) == 0 {
		return nil
	}
	p.Options.Report("pairing the rows of repeated keys on the server")
	return p.sum(ctx, p.matchTotals())
}

func (p *inPlaceRun) run(ctx context.Context) (r *rows.Prepared, err error) {
	p.Options.Report("comparing on the server")
	p.held, p.firsts = nil, nil
	if p.mayJoin() {
		p.joined, err = p.join(ctx)
	}
	if !p.joined && err == nil {
		err = p.group(ctx)
	}
	if r = p.Prepared; err != nil {
		return nil, err
	}
	if p.changed > r.Pairs {
		return nil, rows.ErrUnsteady
	}
	if unsure := p.unsure(); unsure != "" || p.Options.Export != nil {
		return p.judgeLocally(ctx, unsure)
	}
	p.find = p.fetchLater()
	r.FullMatches = r.Pairs - p.changed
	for i, column := range r.Compared {
		r.Compared[i].Matches = r.Pairs - p.mismatchesIn(column.Pair)
	}
	if !p.joined {
		// The prepared outlasts an attempt that fails, so it gets no samples from one.
		if err := p.sample(ctx); err != nil {
			return nil, err
		}
	}
	covering, err := r.CoverColumns(p.samples[changed], func(missed []rows.Pair) ([]rows.ChangedRow, error) { return p.firstInEach(ctx, missed) })
	if err != nil {
		return nil, err
	}
	r.Changed = append(r.Changed, covering...)
	for _, sample := range p.samples[onlyInSource] {
		r.Source.Sample = append(r.Source.Sample, sample.Source)
	}
	for _, sample := range p.samples[onlyInTarget] {
		r.Target.Sample = append(r.Target.Sample, sample.Target)
	}
	return r, nil
}

func (p *inPlaceRun) valueAt(column rows.Pair) int {
	return slices.IndexFunc(p.values, func(f columnPair) bool { return f.Pair == column })
}

func (p *inPlaceRun) mismatchesIn(column rows.Pair) int64 {
	if at := p.valueAt(column); at >= 0 {
		return p.mismatches[at]
	}
	return 0
}

// pairsLoosely reports whether the embedded engine could pair the rows of a repeated key in another way.
// Engines sort documents, nested values, intervals and zoned times each in their own order.
func (f columnPair) pairsLoosely() bool {
	return !f.exact || f.isRounded() || f.numbers.Rewrites() || f.fields[0].IsNested() || f.fields[0].Is(engine.JSON, engine.Interval, engine.ZonedTime)
}

// unsure names a column that keeps the server's counts from being final, if there is one.
func (p *inPlaceRun) unsure() string {
	unpaired := p.Prepared.Source.OnlyRows+p.Prepared.Target.OnlyRows > 0
	for _, key := range p.keys {
		if !key.exact && (unpaired || p.changed > 0 && p.repeatedKeys) {
			return p.describePair(key.Pair)
		}
	}
	for i, value := range p.values {
		if p.doubtful > 0 && p.mismatches[i] > 0 && (!value.exact || value.isLenient()) || p.repeatedKeys && value.pairsLoosely() && (unpaired || p.changed > 0) {
			return p.describePair(value.Pair)
		}
	}
	return ""
}

// total is an aggregate over the pairs.
type total struct {
	into *int64
	sql  string
}

func (p *inPlaceRun) keyTotals() []total {
	d := p.dialect
	count := func(condition string) string { return d.Count(when(condition, "1")) }
	repeatedKeys := "(sn > 1 OR tn > 1)"
	if len(p.values) == 0 {
		// Rows with nothing but a key are identical, so only a surplus needs a look.
		repeatedKeys += " AND sn <> tn"
	}
	var nulls []string
	for _, key := range p.keyNames() {
		nulls = append(nulls, key+" IS NULL")
	}
	totals := []total{{&p.repeats, count(repeatedKeys)}}
	for i, side := range p.Prepared.Sides() {
		own, other := prefixes[i]+"n", prefixes[1-i]+"n"
		distinct := own + " > 0"
		if p.keyed {
			distinct += " AND NOT (" + strings.Join(nulls, " AND ") + ")"
			totals = append(totals, total{&side.RepeatedKeys, count(own + " > 1")}, total{&side.NullKeyRows, d.Sum(when(strings.Join(nulls, " OR "), own))})
		}
		totals = append(totals, total{&side.Rows, d.Sum(own)}, total{&side.DistinctKeys, count(distinct)},
			total{&side.OnlyRows, d.Sum(when(own+" > "+other, own+" - "+other))})
	}
	return totals
}

func (p *inPlaceRun) matchTotals() []total {
	count := func(condition string) string { return p.dialect.Count(when(onePair+" AND "+condition, "1")) }
	totals := []total{{&p.leftover, count("1 = 1")}, {&p.changed, count(p.anyVerdict(notAMatch))}}
	if slices.ContainsFunc(p.values, func(f columnPair) bool { return !f.exact || f.isLenient() }) {
		totals = append(totals, total{&p.doubtful, count(p.anyVerdict(fmt.Sprint("= ", inDoubt)))})
	}
	for i, name := range p.matchNames() {
		totals = append(totals, total{&p.mismatches[i], count(name + " " + notAMatch)})
	}
	return totals
}

func (p *inPlaceRun) totalsQuery(totals []total) string {
	selected := make([]string, len(totals))
	for i, t := range totals {
		selected[i] = fmt.Sprint(t.sql, " AS n", i)
	}
	return fmt.Sprintf("SELECT %s FROM %s r", rows.List(selected), p.pairs(false))
}

func (p *inPlaceRun) sum(ctx context.Context, totals []total) error {
	for _, t := range totals {
		*t.into = 0
	}
	return p.eachSlice("comparing", func() error {
		counts, err := integers(ctx, p.Sides[0].session, p.totalsQuery(totals), len(totals))
		for i, count := range counts {
			*totals[i].into += count
		}
		return err
	})
}

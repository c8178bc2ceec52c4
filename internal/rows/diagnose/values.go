package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// valueCauses has the causes of each column in which pairs differ.
func (d *diagnosis) valueCauses(ctx context.Context) (found []finding, err error) {
	d.findColumns()
	if d.columns == nil {
		return nil, nil
	}
	if err := d.search(ctx); err != nil {
		return nil, err
	}
	for _, c := range d.columns {
		for place := range places {
			if count, _ := c.total(place); count > 0 {
				cause, err := d.cause(ctx, c, place)
				if err != nil {
					return nil, err
				}
				found = append(found, finding{Cause: cause, among: d.Differences, changed: c})
			}
		}
	}
	return found, nil
}

func (d *diagnosis) findColumns() {
	for i, compared := range d.Counts.Compared {
		changes := d.Counts.Pairs - compared.Matches
		if changes == 0 {
			continue
		}
		c := &column{
			Pair: compared.Pair, fields: [2]local.Field{d.Fields[0][compared.Source], d.Fields[1][compared.Target]}, rules: d.diff.NumericMatch(compared.Pair),
			differs: "NOT " + d.Match(compared.Pair), changes: changes, counts: map[outcome]int64{unexplained: changes},
		}
		if zone := c.rules.Zone; zone != nil && zone.Side >= 0 {
			c.zone, _ = rows.ParseZone(zone.Name)
		}
		c.empty = sample{from: side{c.fields[0], d.diff.Source.Label}, to: side{c.fields[1], d.diff.Target.Label}, everyRow: d.diff.Compared[i].Matches == 0}
		d.columns = append(d.columns, c)
	}
	columns := d.columns
	d.classify = d.Engine.Classify(func(label string, source, target rows.Value) string {
		at, _ := strconv.Atoi(label)
		return strconv.Itoa(int(columns[at].outcomeOf(columns[at].read(source, target))))
	})
}

// search settles each column's patterns and counts. A rare pattern can hide
// behind a common one, so what is left unexplained is sampled again.
func (d *diagnosis) search(ctx context.Context) error {
	const rounds = 3
	open := d.columns
	for round := 0; round < rounds && len(open) > 0; round++ {
		samples, err := d.sampleUnexplained(ctx, open)
		if err != nil {
			return err
		}
		if round == 0 && d.findSwaps(samples) {
			if samples, err = d.withoutSwaps(ctx); err != nil {
				return err
			}
		}
		var uncounted []*column
		for _, c := range open {
			left, _ := c.total(unexplained)
			switch more := c.refine(samples[c]); {
			case round == 0 && left == int64(len(c.cells)):
				c.countCells()
			case more:
				uncounted = append(uncounted, c)
			}
		}
		if err := cmp.Or(ctx.Err(), d.count(ctx, uncounted)); err != nil {
			return err
		}
		open = slices.DeleteFunc(uncounted, func(c *column) bool { return c.counts[unexplained] == 0 })
	}
	return nil
}

// countCells needs no query, for a column whose every change is in the sample.
func (c *column) countCells() {
	delete(c.counts, unexplained)
	for _, sampled := range c.cells {
		c.counts[c.outcomeOf(sampled.change)]++
	}
}

func (d *diagnosis) cause(ctx context.Context, c *column, place outcome) (rows.Cause, error) {
	count, _ := c.total(place)
	cause := rows.Cause{Kind: rows.Unexplained, Column: c.fields[0].Name, Rows: count, Condition: local.Paired + " AND " + d.condition(c, place)}
	cells := slices.DeleteFunc(slices.Clone(c.cells), func(sampled cell) bool { return c.outcomeOf(sampled.change)%places != place })
	var phrase string
	switch place {
	case unexplained:
		if phrase = "fit no pattern"; int64(len(cells)) == count {
			phrase += largestGap(c.sampleOf(cells))
		}
	case swapped:
		cause.Kind, phrase, cells = rows.ColumnsSwapped, fmt.Sprintf("are swapped with %s in %s", c.swap.with.fields[0].Name, d.diff.Target.Label), []cell{c.swap.example}
	default:
		p, narrowest := c.patterns[place], c.narrowest(place)
		cause.Kind, phrase = p.kind, cmp.Or(narrowest.phrase, p.phrase)
		rule, err := d.rule(ctx, c, narrowest)
		if cause.Rule = rule; err != nil {
			return cause, err
		}
	}
	cause.Sentence = c.sentence(count, phrase, d.Sampled)
	if len(cells) > 0 {
		cause.Example = rows.Example{Key: cellsOf(d.naming(0), cells[0].key), Values: cellsOf(c.fields[:], cells[0].values)}
	}
	return cause, nil
}

// largestGap goes on a sentence about several numbers or times.
func largestGap(s sample) string {
	var gap float64
	var shift time.Duration
	for _, c := range s.changes {
		if c.numbers() {
			own, _ := around(c.gap(&s)).simplest()
			gap = max(gap, math.Abs(own))
		} else if own, ok := c.shift(); ok {
			shift = max(shift, own.Abs())
		} else {
			return ""
		}
	}
	switch {
	case len(s.changes) < 2 || (gap == 0) == (shift == 0):
		return ""
	case gap == 0:
		return ", and are up to " + showDuration(roundedUp(shift)) + " apart"
	}
	return ", and are up to " + showNumber(gap) + " apart"
}

// rule is the text to give, unless it would be refused or would make equal values differ.
func (d *diagnosis) rule(ctx context.Context, c *column, v variant) (string, error) {
	text := rows.QuoteName(c.fields[0].Name) + "=" + v.rule
	if v.rule == "" || !d.diff.CanAdd(c.Pair, text) {
		return "", nil
	}
	if v.oneSided && !c.empty.everyRow {
		if only, err := d.onlySparedMatch(ctx, c, v.spared); !only {
			return "", err
		}
	}
	return text, nil
}

// onlySparedMatch reports whether every pair that matches in a column has NULL in it, or a time within one of some periods.
func (d *diagnosis) onlySparedMatch(ctx context.Context, c *column, periods []period) (bool, error) {
	whole, err := d.diff.Totals(ctx, 0)
	if err != nil || d.Sampled {
		return false, err
	}
	var spared [2]int64
	for i, side := range []*totals.Side{whole, d.diff.TotalsAmong(d.Differences, 0, local.OnlyInSource+" OR "+local.Paired+" AND "+c.differs)} {
		total, err := side.Total(ctx, totals.Query{Counts: []string{c.nullOrWithin(side, periods)}})
		if err != nil {
			return false, err
		}
		spared[i] = total.Counts[0]
	}
	return spared[0]-spared[1] == d.diff.Pairs-c.changes, nil
}

// nullOrWithin is a condition on the source's value.
func (c *column) nullOrWithin(side *totals.Side, periods []period) string {
	by := totals.By{Column: c.Source}
	condition, _ := side.Within(totals.Span{By: by, Low: rows.Value{Null: true}})
	layout := map[rows.Kind]string{rows.Timestamp: time.DateTime, rows.ZonedTimestamp: time.DateTime + "-07"}[c.fields[0].Kind]
	for _, p := range periods {
		from, hasFrom := side.Compare(by, ">=", p.start.Format(layout))
		to, hasTo := side.Compare(by, "<", p.end.Format(layout))
		if layout != "" && hasFrom && hasTo {
			condition += " OR " + from + " AND " + to
		}
	}
	return "(" + condition + ")"
}

package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// column is one in which pairs of rows differ.
type column struct {
	rows.Pair
	fields [2]local.Field
	rules  rows.NumericMatch
	// zone is that of the rules, if they have one.
	zone *time.Location
	// differs is the condition of its changes, and changes their number.
	differs string
	changes int64
	// empty is a sample with no changes.
	empty sample

	// cells are sampled from the changes that are no swap.
	cells    []cell
	patterns []pattern
	swap     *swap
	// counts has the number of changes with each outcome.
	counts map[outcome]int64
}

// cell is a change, and its row.
type cell struct {
	change
	key, values rows.Row
}

// outcome has a change's place among the column's patterns, and a bit for each variant that it does not hold for.
type outcome int

// Places beyond those of patterns.
const (
	unexplained outcome = mostPatterns + iota
	swapped
	places
)

func (c *column) outcomeOf(changed change) outcome {
	for place, p := range c.patterns {
		if !p.fits(changed) {
			continue
		}
		failed := 0
		for i, v := range p.variants {
			if v.holds != nil && !v.holds(changed) {
				failed |= 1 << i
			}
		}
		return outcome(place) + places*outcome(failed)
	}
	return unexplained
}

// total counts the changes of a place, and has the bits of all the variants that some fail.
func (c *column) total(place outcome) (count int64, failed int) {
	for outcome, n := range c.counts {
		if outcome%places == place {
			count, failed = count+n, failed|int(outcome/places)
		}
	}
	return count, failed
}

// narrowest is the first variant that holds for all the changes of a pattern, if one does.
func (c *column) narrowest(place outcome) variant {
	_, failed := c.total(place)
	for i, v := range c.patterns[place].variants {
		if failed&(1<<i) == 0 {
			return v
		}
	}
	return variant{}
}

// read sets aside what the user's rules accept already, so that causes are about the rest.
func (c *column) read(source, target rows.Value) change {
	values := new([2]value)
	for side, cell := range [2]rows.Value{source, target} {
		if c.rules.Normalize != "" {
			cell.Text = exact.Normalize(cell.Text, c.rules.Normalize)
		}
		if c.rules.Trim {
			cell.Text = strings.TrimSpace(cell.Text)
		}
		if c.rules.IgnoreCase && c.fields[side].Kind == rows.Text {
			cell.Text = exact.FoldCase(cell.Text)
		}
		values[side] = read(cell)
	}
	if c.zone != nil {
		utc := &values[1-c.rules.Zone.Side]
		utc.moment = utc.moment.Add(offsetAt(c.zone, utc.moment))
	}
	return change{&values[0], &values[1]}
}

func (c *column) sampleOf(cells []cell) sample {
	changes := make([]change, len(cells))
	for i := range cells {
		changes[i] = cells[i].change
	}
	return c.empty.with(changes)
}

// refine searches again, with a sample of the changes that fitted no pattern. It reports whether that explains more.
func (c *column) refine(left []cell) bool {
	c.cells = append(slices.DeleteFunc(c.cells, func(old cell) bool { return c.outcomeOf(old.change) == unexplained }), left...)
	s, before := c.sampleOf(c.cells), c.patterns
	if c.patterns = explain(s); s.count(func(changed change) bool { return c.outcomeOf(changed) == unexplained }) >= len(left) {
		c.patterns = before
		return false
	}
	return true
}

// sentence counts some of the column's changes, and goes on with a phrase whose verb is in the plural.
func (c *column) sentence(count int64, phrase string, sampled bool) string {
	if verb, rest, _ := strings.Cut(phrase, " "); count == 1 {
		phrase = cmp.Or(map[string]string{"are": "is", "have": "has"}[verb], verb+"s") + " " + rest
	}
	amount := humanize.Comma(count) + " of " + humanize.Comma(c.changes)
	switch {
	case c.changes == 1:
		amount = "1 value"
	case count == c.changes:
		amount = "all " + humanize.Comma(count)
	}
	if sampled {
		amount += " in the sample"
	}
	return c.fields[0].Name + ": " + amount + " " + phrase
}

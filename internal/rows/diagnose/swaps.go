package diagnose

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// swap is another column, with which one has traded values in some rows.
type swap struct {
	with *column
	// condition holds for those rows.
	condition string
	example   cell
}

// findSwaps pairs off the columns whose samples show a swap, and reports whether any do.
func (d *diagnosis) findSwaps(samples map[*column][]cell) (found bool) {
	candidates := swapCandidates(d.columns, samples)
	for _, pair := range candidates.ranked() {
		a, b := pair[0], pair[1]
		if a.swap != nil || b.swap != nil || !d.Engine.Comparable(a.fields[0].Column, b.fields[1].Column) || !d.Engine.Comparable(b.fields[0].Column, a.fields[1].Column) {
			continue
		}
		if examples, sure := areSwapped(samples[a], samples[b], len(d.columns)); sure {
			moved := func(from, to *column) string {
				return d.Engine.Compare(from.fields[0], to.fields[1], rows.NumericMatch{}).Match
			}
			condition := strings.Join([]string{a.differs, b.differs, moved(a, b), moved(b, a)}, " AND ")
			a.swap, b.swap, found = &swap{b, condition, examples[0]}, &swap{a, condition, examples[1]}, true
		}
	}
	return found
}

// withoutSwaps counts the swaps, and samples the other changes.
func (d *diagnosis) withoutSwaps(ctx context.Context) (map[*column][]cell, error) {
	if err := d.count(ctx, slices.DeleteFunc(slices.Clone(d.columns), func(c *column) bool { return c.swap == nil })); err != nil {
		return nil, err
	}
	return d.sampleUnexplained(ctx, d.columns)
}

// plain is the same for equal values of different types.
func (v *value) plain() rows.Value {
	switch {
	case v.isNumber:
		return rows.Value{Text: v.number.String()}
	case v.isMoment:
		return rows.Value{Text: strconv.FormatInt(v.moment.UnixMicro(), 10)}
	}
	return v.Value
}

func (c cell) row() string {
	var name strings.Builder
	for _, part := range c.key {
		name.WriteString(part.Text + "\x00")
	}
	return name.String()
}

// swapCandidates counts the rows in which two columns have opposite changes.
func swapCandidates(columns []*column, samples map[*column][]cell) (candidates tally[[2]*column]) {
	// More columns than this with one change in one row are flags, and would cost the square of their number.
	const mostAlike = 4
	type located struct {
		row      string
		from, to rows.Value
	}
	seen := map[located][]*column{}
	for i := 0; i < len(columns) && len(columns) > 1; i++ {
		for _, c := range samples[columns[i]] {
			own := located{c.row(), c.from.plain(), c.to.plain()}
			for _, earlier := range seen[located{own.row, own.to, own.from}] {
				if earlier != columns[i] {
					candidates.add([2]*column{earlier, columns[i]})
				}
			}
			if len(seen[own]) < mostAlike {
				seen[own] = append(seen[own], columns[i])
			}
		}
	}
	return candidates
}

// areSwapped reports whether two of so many columns have opposite changes more often than their values would by chance.
func areSwapped(a, b []cell, columns int) (examples [2]cell, sure bool) {
	inB := map[string]cell{}
	for _, c := range b {
		inB[c.row()] = c
	}
	var values tally[rows.Value]
	both, hits := 0, 0
	for _, c := range a {
		other, changed := inB[c.row()]
		if !changed {
			continue
		}
		both++
		values.add(c.from.plain())
		values.add(other.from.plain())
		if c.from.plain() == other.to.plain() && c.to.plain() == other.from.plain() {
			if hits++; hits == 1 {
				examples = [2]cell{c, other}
			}
		}
	}
	alike := 0.0
	for _, n := range values.counts {
		alike += float64(n*(n-1)) / float64(4*both*both)
	}
	// Long values do not meet by chance. With no repeats in sight, short ones still may.
	chance := 0.05
	if hits > 0 && min(len(examples[0].from.Text), len(examples[0].to.Text)) >= 3 && !isFlag(examples[0].from) {
		chance = 1e-5
	} else if len(values.seen) <= 2 {
		chance = 0.5
	}
	chance = max(chance, min(3*alike*alike, 0.6), float64(opposed(a, b)-hits)/float64(max(len(a)*len(b)-both, 1)))
	pairs := float64(columns) * float64(columns-1) / 2
	return examples, surprise(hits, both, chance) > math.Log(2000*pairs)
}

// opposed counts the ways to pair a change of one column with its opposite in another, in whatever rows they are.
// Columns that each have a cause of their own, such as NULL for empty and empty for NULL, have many.
func opposed(a, b []cell) (pairs int) {
	var changes tally[entry]
	for _, c := range a {
		changes.add(entry{c.from.plain(), c.to.plain()})
	}
	for _, c := range b {
		pairs += changes.counts[entry{c.to.plain(), c.from.plain()}]
	}
	return pairs
}

func isFlag(v *value) bool {
	_, ok := exact.ParseBoolean(v.Text)
	return ok
}

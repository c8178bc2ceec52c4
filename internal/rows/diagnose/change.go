package diagnose

import (
	"slices"
	"strconv"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// value is a cell, read as a number or a time if it spells one. So text compares with any type.
type value struct {
	rows.Value
	isNumber, isMoment, isClock bool
	number                      exact.Number
	float                       float64
	// moment has a time of day on 1 January 1970.
	moment time.Time
}

func read(cell rows.Value) (v value) {
	v.Value = cell
	const longest = 100
	if cell.Null || len(cell.Text) > longest {
		return v
	}
	if v.number, v.isNumber = exact.ParseNumber(cell.Text); v.isNumber {
		var err error
		v.float, err = strconv.ParseFloat(cell.Text, 64)
		v.isNumber = err == nil
		return v
	}
	if v.isClock = len(cell.Text) > 2 && cell.Text[2] == ':'; v.isClock {
		cell.Text = "1970-01-01 " + cell.Text
	}
	moment, ok := exact.ParseMoment(cell.Text)
	v.moment, v.isMoment = moment.Time.UTC(), ok
	return v
}

// change is a pair of cells that do not match. A kind of cause takes from for the sound one, and to for the damaged one.
type change struct{ from, to *value }

func (c change) reversed() change { return change{c.to, c.from} }

func (c change) filled() bool  { return !c.from.Null && !c.to.Null }
func (c change) numbers() bool { return c.from.isNumber && c.to.isNumber }
func (c change) moments() bool {
	return c.from.isMoment && c.to.isMoment && c.from.isClock == c.to.isClock
}

// sample is changes of one column, and what else a kind of cause may know of it.
type sample struct {
	changes []change
	// from and to are the sides that the changes go between.
	from, to side
	// reversed is set if to is the source.
	reversed bool
	// everyRow is set if no pair matches in the column.
	everyRow bool
}

type side struct {
	local.Field
	label string
}

func (s sample) with(changes []change) sample {
	s.changes = changes
	return s
}

func (s sample) reverse() sample {
	s.from, s.to, s.reversed = s.to, s.from, !s.reversed
	s.changes = slices.Clone(s.changes)
	for i, c := range s.changes {
		s.changes[i] = c.reversed()
	}
	return s
}

func (s sample) where(test func(change) bool) sample {
	var kept []change
	for _, c := range s.changes {
		if test(c) {
			kept = append(kept, c)
		}
	}
	return s.with(kept)
}

func (s sample) without(test func(change) bool) sample {
	return s.where(func(c change) bool { return !test(c) })
}

func (s sample) count(test func(change) bool) (n int) {
	for _, c := range s.changes {
		if test(c) {
			n++
		}
	}
	return n
}

// varies reports whether the changes start from at least so many values.
func (s sample) varies(least int) bool {
	seen := map[rows.Value]bool{}
	for _, c := range s.changes {
		if seen[c.from.Value] = true; len(seen) >= least {
			return true
		}
	}
	return false
}

// tally counts items, and remembers the order in which they came, so that ties always end alike.
type tally[K comparable] struct {
	counts map[K]int
	seen   []K
}

func (t *tally[K]) add(item K) {
	if t.counts == nil {
		t.counts = map[K]int{}
	}
	if t.counts[item]++; t.counts[item] == 1 {
		t.seen = append(t.seen, item)
	}
}

// ranked lists the commonest first.
func (t *tally[K]) ranked() []K {
	return slices.SortedStableFunc(slices.Values(t.seen), func(a, b K) int { return t.counts[b] - t.counts[a] })
}

// top returns the commonest item, its count, and that of the next.
func (t *tally[K]) top() (item K, count, next int) {
	for _, other := range t.seen {
		if n := t.counts[other]; n > count {
			item, count, next = other, n, count
		} else {
			next = max(next, n)
		}
	}
	return item, count, next
}

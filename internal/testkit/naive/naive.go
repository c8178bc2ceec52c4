// Package naive follows the row rules to the letter, on small tables, for tests to hold the product against.
package naive

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Width is the number of columns.
const Width = 4

// A Row holds, for each column, an index into that column's domain.
type Row [Width]int

// Domains list each column's values in ascending order, NULL first, as the samples spell them.
type Domains [Width][]string

// Values spells a row.
func (d Domains) Values(row Row) []string {
	texts := make([]string, Width)
	for column, value := range row {
		texts[column] = d[column][value]
	}
	return texts
}

func (d Domains) spell(row Row) string { return strings.Join(d.Values(row), "|") }

// Outcome is what a comparison must find.
type Outcome struct {
	Pairs, Full, NullKeys int64
	Source, Target        Side
	Matches               [Width]int64
	Changed               []string
}

// Side is the part of an Outcome that concerns one table.
type Side struct {
	Rows, DistinctKeys, RepeatedKeys, OnlyRows int64
	Only                                       []string
}

// Counts leaves out the samples.
func (o Outcome) Counts() Outcome {
	o.Changed, o.Source.Only, o.Target.Only = nil, nil, nil
	return o
}

// Comparer compares tables whose first KeyWidth columns are the key. Width means that there is none.
type Comparer struct {
	Domains
	KeyWidth int
	// Limit caps each sample.
	Limit int
	// Near, if set, lets unequal values of paired rows match. It gets no NULL.
	Near func(column int, a, b string) bool
	// Rule, if set, gives the value of its domain that a side's value counts as. The samples then show that one.
	Rule func(side, column int, value string) string
}

// Compare pairs identical rows first, and the rest in the order of their values.
func (c Comparer) Compare(source, target []Row) Outcome {
	source, target = c.ruled(0, source), c.ruled(1, target)
	o := Outcome{Source: c.survey(source), Target: c.survey(target)}
	for _, row := range slices.Concat(source, target) {
		if c.KeyWidth < Width && slices.Contains(row[:c.KeyWidth], 0) {
			o.NullKeys++
		}
	}
	var changes []change
	byValue := func(a, b Row) int { return slices.Compare(a[:], b[:]) }
	source, target = slices.SortedFunc(slices.Values(source), byValue), slices.SortedFunc(slices.Values(target), byValue)
	for _, width := range []int{Width, c.KeyWidth} {
		source = slices.DeleteFunc(source, func(s Row) bool {
			i := slices.IndexFunc(target, func(t Row) bool { return slices.Equal(s[:width], t[:width]) })
			if i >= 0 {
				if changed, ok := c.pair(&o, s, target[i]); ok {
					changes = append(changes, changed)
				}
				target = slices.Delete(target, i, i+1)
			}
			return i >= 0
		})
	}
	o.Changed = c.sample(changes)
	for side, left := range map[*Side][]Row{&o.Source: source, &o.Target: target} {
		side.OnlyRows = int64(len(left))
		for _, row := range left[:min(len(left), c.Limit)] {
			side.Only = append(side.Only, c.spell(row))
		}
	}
	return o
}

func (c Comparer) ruled(side int, table []Row) []Row {
	table = slices.Clone(table)
	for i := 0; i < len(table) && c.Rule != nil; i++ {
		for column, domain := range c.Domains {
			table[i][column] = slices.Index(domain, c.Rule(side, column, domain[table[i][column]]))
		}
	}
	return table
}

func (c Comparer) survey(table []Row) Side {
	side, seen := Side{Rows: int64(len(table))}, map[Row]int{}
	if c.KeyWidth == Width {
		return side
	}
	for _, key := range table {
		clear(key[c.KeyWidth:])
		switch seen[key]++; {
		case seen[key] == 1 && key != Row{}:
			side.DistinctKeys++
		case seen[key] == 2:
			side.RepeatedKeys++
		}
	}
	return side
}

// change is a pair that does not match. With first, no earlier one differs in some column that it does.
type change struct {
	text  string
	first bool
}

func (c Comparer) pair(o *Outcome, s, t Row) (changed change, differs bool) {
	o.Pairs++
	for i, domain := range c.Domains {
		if s[i] == t[i] || c.Near != nil && s[i] != 0 && t[i] != 0 && c.Near(i, domain[s[i]], domain[t[i]]) {
			o.Matches[i]++
		} else {
			differs, changed.first = true, changed.first || o.Matches[i] == o.Pairs-1
		}
	}
	if !differs {
		o.Full++
	}
	changed.text = c.spell(s) + " to " + c.spell(t)
	return changed, differs
}

// sample fills the limit with the first change of each column, and then with the first others.
func (c Comparer) sample(changes []change) (texts []string) {
	room := c.Limit - len(slices.DeleteFunc(slices.Clone(changes), func(x change) bool { return !x.first }))
	for _, changed := range changes {
		if !changed.first {
			room--
		}
		if len(texts) < c.Limit && (changed.first || room >= 0) {
			texts = append(texts, changed.text)
		}
	}
	return texts
}

// Spell joins the values of a sample's row.
func Spell(row rows.Row) string {
	texts := make([]string, len(row))
	for i, value := range row {
		if texts[i] = value.Text; value.Null {
			texts[i] = "NULL"
		}
	}
	return strings.Join(texts, "|")
}

// OutcomeOf puts the product's result in the shape of the naive one.
func OutcomeOf(r *rows.Result) Outcome {
	sideOf := func(s rows.Side) Side {
		side := Side{Rows: s.Rows, OnlyRows: s.OnlyRows}
		if len(r.Key) > 0 {
			side.DistinctKeys, side.RepeatedKeys = s.DistinctKeys, s.RepeatedKeys
		}
		for _, row := range s.Sample {
			side.Only = append(side.Only, Spell(row))
		}
		return side
	}
	o := Outcome{Pairs: r.Pairs, Full: r.FullMatches, Source: sideOf(r.Source), Target: sideOf(r.Target), NullKeys: r.Source.NullKeyRows + r.Target.NullKeyRows}
	for _, column := range r.Compared {
		o.Matches[column.Source] = column.Matches
	}
	for _, row := range r.Changed {
		o.Changed = append(o.Changed, Spell(row.Source)+" to "+Spell(row.Target))
	}
	return o
}

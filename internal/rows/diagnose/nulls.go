package diagnose

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

func isEmpty(v *value) bool { return !v.Null && v.Text == "" }

var emptyIsNull = []variant{{rule: "empty-is-null"}}

func nullToEmpty(s sample) []pattern {
	return []pattern{{
		kind: rows.NullToEmpty, phrase: fmt.Sprintf("are NULL in %s and empty in %s", s.from.label, s.to.label), variants: emptyIsNull,
		fits: func(c change) bool { return c.from.Null && isEmpty(c.to) },
	}}
}

func emptyToNull(s sample) []pattern {
	return []pattern{{
		kind: rows.EmptyToNull, phrase: fmt.Sprintf("are empty in %s and NULL in %s", s.from.label, s.to.label), variants: emptyIsNull,
		fits: func(c change) bool { return isEmpty(c.from) && c.to.Null },
	}}
}

func becameNull(s sample) []pattern {
	p := pattern{
		kind: rows.BecameNull, phrase: fmt.Sprintf("are NULL in %s but not in %s", s.to.label, s.from.label),
		fits: func(c change) bool { return c.to.Null && !c.from.Null && !isEmpty(c.from) },
	}
	lost := s.where(p.fits)
	if len(lost.changes) == 0 {
		return nil
	}
	// Values that are drawn anew fill about as many NULLs as they make.
	if filled := s.where(func(c change) bool { return c.from.Null && !isEmpty(c.to) }); filled.reverse().varies(2) {
		p.near, p.chance = func(c change) bool { return p.fits(c) || c.from.Null && !isEmpty(c.to) }, 0.5
	}
	if only := lost.changes[0].from.Value; !lost.varies(2) && (len(lost.changes) > 2 || isPlaceholder(lost.changes[0].from)) {
		p.variants = []variant{{
			rule: mapRule(entry{only, rows.Value{Null: true}}), phrase: fmt.Sprintf("are %s in %s and NULL in %s", show(only), s.from.label, s.to.label),
			holds: func(c change) bool { return c.from.Value == only },
		}}
	}
	return []pattern{p}
}

// placeholder matches what people and programs write where they have no value.
var placeholder = regexp.MustCompile(`(?i)^(\s*|-?0(\.0+)?|-1(\.0+)?|-?9{3,}(\.0+)?|false|-+|\?+|n/?a|nan|null|\\N|none|unknown|undefined|default|missing|tbd|\[\]|\{\}|` +
	`0{8}[-0]+|00:00:00|(0000-00-00|0001-01-01|1753-01-01|1899-12-3[01]|1900-01-01|1970-01-01|9999-12-31)([ T].*)?)$`)

func isPlaceholder(v *value) bool { return !v.Null && placeholder.MatchString(v.Text) }

// becameDefault finds one value that stands in for NULL, or for many others.
func becameDefault(s sample) (patterns []pattern) {
	ranked, counts := standIns(s)
	for i, stand := range ranked[:min(len(ranked), 2)] {
		p := pattern{
			kind: rows.BecameDefault, phrase: fmt.Sprintf("are %s in %s, in place of other values", show(stand), s.to.label), alone: 4, beside: 7,
			fits: func(c change) bool { return c.to.Value == stand },
			variants: []variant{{
				rule: mapRule(entry{rows.Value{Null: true}, stand}), phrase: fmt.Sprintf("are NULL in %s and %s in %s", s.from.label, show(stand), s.to.label),
				holds: func(c change) bool { return c.from.Null },
			}},
		}
		replaced, rival := s.where(p.fits), 0
		if i+1 < len(ranked) {
			rival = counts[ranked[i+1]]
		}
		wasNull, usual := replaced.count(func(c change) bool { return c.from.Null }), isPlaceholder(replaced.changes[0].to)
		switch {
		case usual && wasNull == len(replaced.changes):
			p.alone, p.beside = 1, 3
		case usual:
			p.alone, p.beside = 2, 5
		case i > 0 || wasNull == 0 && !replaced.varies(3):
			continue
		case wasNull == 0 && !replaced.varies(5):
			// Among few values, one that is drawn anew is often the commonest.
			p.alone, p.beside = 8, 12
		}
		if isAhead(counts[stand], rival, p.beside) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// standIns ranks the values that replace NULL, or more than one value.
func standIns(s sample) ([]rows.Value, map[rows.Value]int) {
	var values tally[rows.Value]
	first, several := map[rows.Value]rows.Value{}, map[rows.Value]bool{}
	for _, c := range s.changes {
		if values.add(c.to.Value); values.counts[c.to.Value] == 1 {
			first[c.to.Value] = c.from.Value
		}
		if !c.to.Null && (c.from.Null || c.from.Value != first[c.to.Value]) {
			several[c.to.Value] = true
		}
	}
	values.seen = slices.DeleteFunc(values.seen, func(value rows.Value) bool { return !several[value] })
	return values.ranked(), values.counts
}

// missingInSource is becameNull and becameDefault with the source as the damaged side. Any
// noise fills some of a column's NULLs and zeros, so these count only if nothing else is left.
func missingInSource(s sample) []pattern {
	first := s.changes[0].from
	if s.varies(2) || !first.Null && (!isPlaceholder(first) || !s.reverse().varies(3)) {
		return nil
	}
	p := pattern{
		kind: rows.BecameNull, phrase: fmt.Sprintf("are NULL in %s but not in %s", s.from.label, s.to.label), alone: 1, beside: 5,
		fits: func(c change) bool { return c.from.Value == first.Value },
	}
	if !first.Null {
		p.kind, p.phrase, p.alone = rows.BecameDefault, fmt.Sprintf("are %s in %s, in place of other values", show(first.Value), s.from.label), 4
	}
	return []pattern{p}
}

package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// entry is a value, and the one that replaces it.
type entry struct{ from, to rows.Value }

const (
	mostEntries       = 1000
	mostEntriesInRule = 50
	mostSeenOnce      = 30
	mostEntriesShown  = 4
)

// valueMapped finds values that are each replaced by one other, again and again.
func valueMapped(s sample) []pattern {
	var sources tally[rows.Value]
	targets := map[rows.Value]*tally[rows.Value]{}
	for _, c := range s.changes {
		if sources.add(c.from.Value); targets[c.from.Value] == nil {
			targets[c.from.Value] = new(tally[rows.Value])
		}
		targets[c.from.Value].add(c.to.Value)
	}
	var all, sure []entry
	consistent, chained := true, false
	for _, from := range sources.ranked() {
		to, n, rival := targets[from].top()
		all, consistent, chained = append(all, entry{from, to}), consistent && rival == 0, chained || targets[to] != nil
		// Noise in a column with few values goes both ways, and among many values one may repeat by chance.
		flowsBack := targets[to] != nil && targets[to].counts[from] > 0
		if !flowsBack && n >= 4*rival && surprise(n, sources.counts[from], 0.5) > math.Log(2000*float64(len(sources.seen))) {
			sure = append(sure, entry{from, to})
		}
	}
	if consistent && repeatsEnough(s, all, chained) {
		// A value that is seen once shows nothing, unless the whole column is recoded.
		sure = slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return sources.counts[e.from] == 1 })
		if s.everyRow && len(all)-len(sure) <= mostSeenOnce {
			sure = all
		}
	}
	if len(sure) == 0 || len(sure) > mostEntries {
		return nil
	}
	return []pattern{mapping(s, sure)}
}

// repeatsEnough reports whether changes that never contradict a mapping confirm it often enough.
func repeatsEnough(s sample, entries []entry, chained bool) bool {
	repeats := len(s.changes) - len(entries)
	switch {
	case len(entries) == 1 && entries[0].from.Null:
		return false
	case s.everyRow && !chained:
		return repeats >= 2 && 2*repeats >= len(entries)
	case chained && len(entries) == 2 && entries[0].to == entries[1].from && entries[1].to == entries[0].from:
		// Whatever changes a column of two values swaps them.
		return s.everyRow && repeats >= 6
	case !s.reverse().varies(2):
		// In a column of few values, about every other change ends at the commonest.
		return repeats >= 11
	case chained:
		return repeats >= max(8, len(entries))
	}
	return repeats >= max(4, len(entries))
}

func mapping(s sample, entries []entry) pattern {
	replaced := map[rows.Value]rows.Value{}
	var shown []string
	for _, e := range entries {
		replaced[e.from] = e.to
		shown = append(shown, show(e.from)+" → "+show(e.to))
	}
	if more := len(shown) - mostEntriesShown; more > 0 {
		shown = append(shown[:mostEntriesShown], "and "+humanize.Comma(int64(more))+" more")
	}
	p := pattern{
		kind: rows.ValueMapped, phrase: fmt.Sprintf("are recoded in %s: %s", s.to.label, strings.Join(shown, ", ")),
		fits: func(c change) bool {
			to, known := replaced[c.from.Value]
			return known && to == c.to.Value
		},
	}
	if len(entries) <= mostEntriesInRule {
		chained := slices.ContainsFunc(entries, func(e entry) bool { _, again := replaced[e.to]; return again })
		p.variants = []variant{{rule: mapRule(entries...), oneSided: chained}}
	}
	return p
}

func mapRule(entries ...entry) string {
	pairs := make([]string, len(entries))
	for i, e := range entries {
		pairs[i] = rows.QuoteMapValue(e.from) + "=" + rows.QuoteMapValue(e.to)
	}
	return "map:" + strings.Join(pairs, ",")
}

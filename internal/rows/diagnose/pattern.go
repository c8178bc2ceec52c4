package diagnose

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// pattern is a possible cause: which changes fit it, and how to tell it from chance.
type pattern struct {
	kind rows.CauseKind
	// phrase follows a count, and starts with a verb in the plural.
	phrase string
	fits   func(change) bool
	// shortcut, if set, is SQL for changes that surely fit, with every variant. It spares them the call of fits.
	shortcut string
	// variants are narrower forms. The first that holds for all the pattern's changes is reported.
	variants []variant

	// alone is the fewest changes that show the pattern if no change stays unexplained, and beside the fewest otherwise. See fewest.
	alone, beside int
	// near, if set, selects the changes of which noise would make the share chance fit.
	near   func(change) bool
	chance float64
	// almost, if set, selects changes that noise would make about as often as ones that fit.
	almost func(change) bool
}

// variant adds a rule to a pattern, or a closer phrase, or both.
type variant struct {
	// rule lacks the column's name.
	rule, phrase string
	// holds is nil if it does for every change that fits.
	holds func(change) bool
	// oneSided is set for a rule under which equal values differ, except for times within one of the spared periods.
	oneSided bool
	spared   []period
}

// kind proposes patterns for the changes that are still unexplained.
type kind struct {
	propose func(sample) []pattern
	// directed is set if it must be asked again with the source as the damaged side.
	directed bool
}

// tiers are asked in turn, each when those before it find nothing. Within one, the
// pattern that fits most changes wins, and of equals the earlier.
var tiers = [][]kind{
	{
		{nullToEmpty, false}, {emptyToNull, false}, {becameNull, false},
		{spaces, false}, {letterCase, false}, {leadingZeros, false}, {wrongEncoding, true},
		{dayMonthSwapped, false}, {timeCut, true}, {zoneShift, true}, {timeShift, false}, {shiftedAndCut, true},
		{rounded, true}, {floatNoise, false}, {offset, false}, {scaled, true}, {textCut, true},
	},
	// These can describe almost any change of a column with few values.
	{{becameDefault, false}, {valueMapped, false}},
	{{missingInSource, false}},
}

// explain returns the patterns of a sample. A change counts under the first that it fits.
func explain(s sample) []pattern {
	// That nothing is left over is evidence too, and all there is in a small table.
	found, left := search(s, pattern.possible)
	if left > 0 && found != nil {
		found, left = search(s, pattern.convincing)
	}
	// When a few codes are given out anew, some of them happen to be one higher, or ten times as high.
	const mostCodes = 12
	isOther := func(p pattern) bool {
		return !slices.Contains([]rows.CauseKind{rows.Offset, rows.Scaled, rows.Rounded, rows.ValueMapped}, p.kind)
	}
	if (len(found) > 1 || left > 0) && !s.varies(mostCodes+1) && !slices.ContainsFunc(found, isOther) {
		if whole := valueMapped(s); whole != nil && s.count(whole[0].fits) == len(s.changes) {
			return whole
		}
	}
	return found
}

func search(s sample, believe func(pattern, sample, int) bool) (found []pattern, left int) {
	for tier := 0; tier < len(tiers) && len(s.changes) > 0 && len(found) < mostPatterns; tier++ {
		if best, ok := bestOf(tiers[tier], s, believe); ok {
			found, s, tier = append(found, best), s.without(best.fits), -1
		}
	}
	return found, len(s.changes)
}

const mostPatterns = 12

func bestOf(kinds []kind, s sample, believe func(pattern, sample, int) bool) (best pattern, ok bool) {
	most, views := 0, []sample{s, s.reverse()}
	for _, k := range kinds {
		for turned, view := range views {
			if turned == 1 && !k.directed || most == len(s.changes) {
				continue
			}
			for _, p := range k.propose(view) {
				if n := view.count(p.fits); n > most && believe(p, view, n) {
					if best, most = p, n; turned == 1 {
						best = p.reversed()
					}
				}
			}
		}
	}
	return best, most > 0
}

// reversed takes the changes from the source to the target again.
func (p pattern) reversed() pattern {
	reverse := func(test func(change) bool) func(change) bool {
		return func(c change) bool { return test == nil || test(c.reversed()) }
	}
	p.fits, p.variants = reverse(p.fits), slices.Clone(p.variants)
	for i, v := range p.variants {
		p.variants[i].holds = reverse(v.holds)
	}
	return p
}

// fewest raises a pattern's least number of changes where other rows match, since a fault that picks some rows is less likely than
// one that takes them all. A pattern that one change proves needs no more.
func (p pattern) fewest(s sample, least int) int {
	if s.everyRow || p.alone <= 1 {
		return least
	}
	return least + 2
}

// possible reports whether n changes that fit are enough, should every other be explained too.
func (p pattern) possible(s sample, n int) bool {
	const fitsPerMiss = 10
	return n >= p.fewest(s, p.alone) && (p.almost == nil || n >= fitsPerMiss*s.count(func(c change) bool { return p.almost(c) && !p.fits(c) }))
}

// convincing reports whether n changes that fit are more than noise would give.
func (p pattern) convincing(s sample, n int) bool {
	if n < p.fewest(s, p.beside) || !p.possible(s, n) || !unlikely(n, len(s.changes), p.chanceAmongValues(s)) {
		return false
	}
	if p.near == nil {
		return true
	}
	near := s.where(p.near)
	hits := near.count(p.fits)
	return hits == len(near.changes) || hits <= n/2 || unlikely(hits, len(near.changes), p.chance)
}

// chanceAmongValues is how often one of the column's own values fits as a change of another.
func (p pattern) chanceAmongValues(s sample) float64 {
	random, hits, tries := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range min(20*len(s.changes), 2000) {
		if c := (change{s.changes[random.IntN(len(s.changes))].from, s.changes[random.IntN(len(s.changes))].from}); c.from.Value != c.to.Value {
			if tries++; p.fits(c) {
				hits++
			}
		}
	}
	if hits == 0 {
		return 0
	}
	// The estimate has an error of its own, which a large sample would take for a pattern.
	return min((float64(hits)+3*math.Sqrt(float64(hits)))/float64(tries), 0.9)
}

// unlikely reports whether so many hits are too many for tries that each have the given chance.
func unlikely(hits, tries int, chance float64) bool {
	return surprise(hits, tries, chance) > math.Log(2000)
}

// surprise is minus the logarithm of Chernoff's bound on the chance of so many hits or more.
func surprise(hits, tries int, chance float64) float64 {
	share := float64(hits) / float64(tries)
	if hits == 0 || share <= chance {
		return 0
	}
	total := float64(hits) * math.Log(share/chance)
	if hits < tries {
		total += float64(tries-hits) * math.Log((1-share)/(1-chance))
	}
	return total
}

package diagnose

import (
	"math"
	"slices"
	"strconv"
)

// span is the values that a constant, such as an offset, could have for a change to fit.
type span struct{ low, high float64 }

func around(middle, slack float64) span { return span{middle - slack, middle + slack} }

func (s span) holds(x float64) bool { return s.low <= x && x <= s.high }

// simplest is the number in the span with the fewest digits, and how many it has.
func (s span) simplest() (x float64, digits int) {
	middle := s.low/2 + s.high/2
	for digits = 1; digits < 17; digits++ {
		if x, _ = strconv.ParseFloat(strconv.FormatFloat(middle, 'e', digits-1, 64), 64); s.holds(x) {
			return x, digits
		}
	}
	return middle, digits
}

// constant finds the patterns of a kind that has one number to fit.
type constant struct {
	// allows is the span of a change, if it says anything about the number.
	allows func(change) (span, bool)
	// build may return a pattern with no kind, for changes that agree and yet show none.
	build func(span) pattern
	// alike reports whether two numbers would both come from one kind of noise, as +1 and -1 do.
	alike func(a, b float64) bool
}

// standingOut returns the commonest number's pattern if it is far ahead of the next, or if those two are
// far ahead of the third. Noise with a narrow range repeats its numbers too, but all about as often.
func (k constant) standingOut(s sample) []pattern {
	var patterns [3]pattern
	var counts [3]int
	var numbers [3]float64
	for i := range patterns {
		shared, n := k.mostShared(s)
		if n == 0 {
			break
		}
		patterns[i], counts[i], numbers[i] = k.build(shared), n, shared.low/2+shared.high/2
		s = s.without(patterns[i].fits)
	}
	ahead := func(i int) bool { return patterns[i].kind != "" && isAhead(counts[i], counts[i+1], patterns[i].beside) }
	if ahead(0) || patterns[0].kind != "" && ahead(1) && counts[1] >= patterns[1].alone && !k.alike(numbers[0], numbers[1]) {
		return patterns[:1]
	}
	return nil
}

// isAhead reports whether a count is far above a rival's. Against a rival of one, it takes least.
func isAhead(count, rival, least int) bool {
	const lead = 4
	return rival == 0 || count >= lead*(rival-1)+least
}

// mostShared is the span that the most changes allow, and their number.
func (k constant) mostShared(s sample) (shared span, most int) {
	var lows, highs []float64
	for _, c := range s.changes {
		if own, ok := k.allows(c); ok && own.low <= own.high && !math.IsInf(own.high-own.low, 0) {
			lows, highs = append(lows, own.low), append(highs, own.high)
		}
	}
	slices.Sort(lows)
	slices.Sort(highs)
	closed := 0
	for i, low := range lows {
		for highs[closed] < low {
			closed++
		}
		if open := i + 1 - closed; open > most {
			shared, most = span{low, highs[closed]}, open
		}
	}
	return shared, most
}

// opposedOrNext is alike for numbers that come in steps of a unit.
func opposedOrNext(unit float64) func(a, b float64) bool {
	return func(a, b float64) bool { return math.Abs(math.Abs(a)-math.Abs(b)) < 1.5*unit }
}

// needed gives alone and beside for a constant of so many steps. Noise hits a small one again more often.
func needed(steps float64) (alone, beside int) {
	switch steps = math.Abs(steps); {
	case steps >= 100:
		return 2, 3
	case steps >= 5:
		return 3, 5
	}
	return 3, 7
}

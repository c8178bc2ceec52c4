package diagnose

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// gap is to less from, and how far floating point may have moved it.
func (c change) gap(s *sample) (gap, slack float64) {
	const doubleDigits = 14
	precision := s.precision()
	if max(len(c.from.number.Digits), len(c.to.number.Digits)) > doubleDigits && c.from.number.Scale()+c.to.number.Scale() == 0 && !s.hasFloat() {
		from, _ := new(big.Rat).SetString(c.from.Text)
		to, _ := new(big.Rat).SetString(c.to.Text)
		gap, _ = to.Sub(to, from).Float64()
		return gap, precision * math.Abs(gap)
	}
	return c.to.float - c.from.float, precision * c.magnitude()
}

func (c change) magnitude() float64 { return max(math.Abs(c.from.float), math.Abs(c.to.float)) }

func (s *sample) hasFloat() bool {
	return s.precision() > 1e-10 || s.from.EffectiveType() == "DOUBLE" || s.to.EffectiveType() == "DOUBLE"
}

// precision is the relative error of a few steps of arithmetic.
func (s *sample) precision() float64 {
	if s.from.EffectiveType() == "FLOAT" || s.to.EffectiveType() == "FLOAT" {
		return 2.5e-7
	}
	return 1e-15
}

// unit is the step of the finest number that the changes end at.
func (s *sample) unit() float64 {
	places := 0
	for _, c := range s.changes {
		places = max(places, c.to.number.Scale())
	}
	return math.Pow10(-places)
}

func showNumber(x float64) string {
	if x = math.Abs(x); x >= 1e-9 && x < 1e21 {
		return humanize.Commaf(x)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func rounded(s sample) (patterns []pattern) {
	// Rounding moves most numbers by a good part of a step, and floating point by next to nothing.
	var moved, all tally[int]
	for _, c := range s.changes {
		if !c.numbers() {
			continue
		}
		gap := math.Abs(c.to.float - c.from.float)
		for places := c.to.number.Scale(); places >= -c.to.number.Exponent && places > -7 && gap < math.Pow10(-min(places, -c.to.number.Exponent)); places-- {
			if all.add(places); gap >= math.Pow10(-places-2) && !isSingleOf(c.from, c.to, true) {
				moved.add(places)
			}
		}
	}
	ranked := moved.ranked()
	for _, places := range slices.Backward(slices.Sorted(slices.Values(ranked[:min(len(ranked), 4)]))) {
		if 2*moved.counts[places] > all.counts[places] {
			patterns = append(patterns, roundedTo(s, places)...)
		}
	}
	// One value that always becomes another is a mapping.
	return slices.DeleteFunc(patterns, func(p pattern) bool { return !s.where(p.fits).varies(2) })
}

func roundedTo(s sample, places int) []pattern {
	step, to := math.Pow10(-places), english.Plural(places, "decimal place", "")
	if places == 0 {
		to = "whole numbers"
	} else if places < 0 {
		to = "multiples of " + showNumber(step)
	}
	steps := func(c change) float64 { return (c.to.float - c.from.float) / step }
	near := func(c change) bool {
		return c.numbers() && -c.from.number.Exponent > places && c.from.float != 0 && math.Abs(steps(c)) < 2
	}
	landed := func(c change) bool { return near(c) && (-c.to.number.Exponent <= places || c.to.float == 0) }
	within := func(limit float64) variant {
		amount, _ := exact.ParseNumber(plainNumber(limit))
		return variant{rule: "within:" + amount.String(), holds: func(c change) bool {
			return math.Abs(steps(c))*step < 0.9*limit || exact.Within(c.from.number, c.to.number, amount)
		}}
	}
	nearest := pattern{
		kind: rows.Rounded, phrase: fmt.Sprintf("are rounded to %s in %s", to, s.to.label), alone: 3, beside: 4, near: near, chance: 0.2,
		fits:   func(c change) bool { return landed(c) && math.Abs(steps(c)) <= 0.5+min(1e-15*c.magnitude()/step, 0.01) },
		almost: landed,
		// Halves may have gone to the even digit, which the rule's own rounding does not accept.
		variants: []variant{{rule: fmt.Sprint("round:", places), holds: func(c change) bool { return c.from.number.Round(places) == c.to.number }}, within(step / 2), within(step)},
	}
	if places < 0 {
		nearest.variants, nearest.alone, nearest.beside = nearest.variants[1:], 4, 7
	}
	fitting := s.where(nearest.fits)
	switch {
	case s.reversed && fitting.count(func(c change) bool { return math.Abs(steps(c)-steps(fitting.changes[0])) > 1e-6 }) == 0:
		// A small offset to round numbers would pass for rounding in the source, as would any added fraction for a cut.
		return nil
	case s.reversed:
		nearest.beside++
		return []pattern{nearest}
	case places >= 0:
		nearest.alone = 2
	}
	directed := func(verb string, towards func(change) bool) pattern {
		p := nearest
		p.phrase, p.variants, p.alone = fmt.Sprintf("are %s to %s in %s", verb, to, s.to.label), []variant{within(step)}, p.alone+1
		p.fits = func(c change) bool { return landed(c) && math.Abs(steps(c)) < 1 && towards(c) }
		return p
	}
	return []pattern{
		nearest,
		directed("cut", func(c change) bool { return math.Abs(c.to.float) < math.Abs(c.from.float) }),
		directed("rounded down", func(c change) bool { return c.to.float < c.from.float }),
		directed("rounded up", func(c change) bool { return c.to.float > c.from.float }),
	}
}

// isSingleOf reports whether a is b as a 32-bit float holds it: by its exact value, or else by its shortest digits too.
func isSingleOf(a, b *value, exactly bool) bool {
	single := float32(b.float)
	if float32(a.float) != single || a.float == 0 {
		return false
	}
	if exactly || float64(single) == a.float {
		return float64(single) == a.float
	}
	shortest, _ := exact.ParseNumber(strconv.FormatFloat(float64(single), 'e', -1, 32))
	return shortest == a.number
}

func floatNoise(s sample) []pattern {
	relative := func(c change) float64 { return math.Abs(c.to.float-c.from.float) / c.magnitude() }
	single := func(c change) bool { return isSingleOf(c.to, c.from, false) || isSingleOf(c.from, c.to, false) }
	// A cent in ten million is as small, but does not come with a long tail of digits.
	tail := func(c change) bool {
		digits, places := max(len(c.from.number.Digits), len(c.to.number.Digits)), max(c.from.number.Scale(), c.to.number.Scale())
		return places >= 7 && (digits >= 9 && relative(c) <= 2e-7 || math.Abs(c.to.float-c.from.float) <= 1.1e-9 && c.from.float*c.to.float == 0) ||
			digits >= 16 && relative(c) <= 1e-14 && (places > 0 || c.from.float == c.to.float && s.hasFloat())
	}
	p := pattern{
		kind: rows.FloatNoise, phrase: "differ only in the last digits, as floating point leaves them",
		fits: func(c change) bool {
			return c.numbers() && c.from.number != c.to.number && (tail(c) || relative(c) < 1e-6 && single(c))
		},
		near: func(c change) bool { return c.numbers() && relative(c) < 1e-5 }, chance: 0.5,
	}
	fitting := s.where(p.fits)
	if len(fitting.changes) == 0 {
		return nil
	}
	if fitting.count(tail) == 0 {
		p.alone, p.beside = 3, 5
	}
	for _, power := range []int{-10, -7, -4} {
		p.variants = append(p.variants, variant{rule: "within:" + plainNumber(math.Pow10(power)) + "%", holds: func(c change) bool { return relative(c) < 0.9*math.Pow10(power-2) }})
	}
	p.variants = append(p.variants, variant{rule: "within:0.000001", holds: func(c change) bool { return math.Abs(c.to.float-c.from.float)+1e-15*c.magnitude() < 1e-6 }})
	return []pattern{p}
}

func offset(s sample) []pattern {
	allows := func(c change) (span, bool) {
		if !c.numbers() {
			return span{}, false
		}
		gap, slack := c.gap(&s)
		return around(gap, slack), math.Abs(gap) > 100*slack
	}
	unit := s.unit()
	return constant{allows: allows, alike: opposedOrNext(unit), build: func(shared span) pattern {
		amount, _ := shared.simplest()
		p := pattern{fits: func(c change) bool {
			own, _ := allows(c)
			return c.numbers() && own.holds(amount)
		}}
		// One value that always becomes another is a mapping.
		if s.where(p.fits).varies(2) {
			p.kind, p.phrase = rows.Offset, fmt.Sprintf("are %s %s in %s", showNumber(amount), bySign(amount, "higher", "lower"), s.to.label)
		}
		size, _ := exact.ParseNumber(plainNumber(math.Abs(amount)))
		digits, _ := strconv.ParseFloat(size.Digits, 64)
		if p.alone, p.beside = needed(digits); math.Abs(amount) <= 0.01 {
			// A tolerance as wide as a large offset would hide real changes.
			p.variants = []variant{{rule: "within:" + size.String(), holds: func(c change) bool { return exact.Within(c.from.number, c.to.number, size) }}}
		} else if s.from.Kind == rows.Number && s.to.Kind == rows.Number {
			from, to := "TRY_CAST("+s.from.SQL+" AS DOUBLE)", "TRY_CAST("+s.to.SQL+" AS DOUBLE)"
			p.shortcut = fmt.Sprintf("greatest(abs(%[1]s), abs(%[2]s)) < 1e14 AND abs(%[2]s - %[1]s - %.17[3]e) <= %[4]e * abs(%[2]s)", from, to, amount, s.precision()/4)
		}
		p.alone = max(p.alone, 3)
		return p
	}}.standingOut(s)
}

func bySign(x float64, positive, negative string) string {
	if x < 0 {
		return negative
	}
	return positive
}

// scaled allows for a product that was rounded to the column's places.
func scaled(s sample) []pattern {
	const mostFactorDigits = 9
	unit := s.unit()
	factors := func(c change, rounding float64) span {
		return around(c.to.float/c.from.float, (rounding+s.precision()*math.Abs(c.to.float))/math.Abs(c.from.float))
	}
	allows := func(c change) (span, bool) {
		if !c.numbers() || c.from.float == 0 || c.to.float == 0 {
			return span{}, false
		}
		// A change of a few steps, or to a few steps, would allow almost any factor.
		if min(math.Abs(c.to.float-c.from.float), math.Abs(c.to.float)) < 20*unit {
			return factors(c, 0), math.Abs(c.to.float/c.from.float-1) > 1e-3
		}
		return factors(c, unit/2), math.Abs(c.to.float/c.from.float-1) > 1e-6
	}
	alike := func(a, b float64) bool {
		return math.Abs(a+b-2) < 0.01 || math.Abs(a*b-1) < 0.01 || math.Abs(a/b-1) < 0.01
	}
	return constant{allows: allows, alike: alike, build: func(shared span) pattern {
		factor, digits := shared.simplest()
		phrase := "are multiplied by " + bySign(factor, "", "-") + showNumber(factor)
		divisor, fewer := span{1 / shared.high, 1 / shared.low}.simplest()
		if fewer < digits || fewer == digits && math.Abs(factor) < 0.2 {
			factor, phrase = 1/divisor, "are divided by "+bySign(factor, "", "-")+showNumber(divisor)
		}
		if factor == -1 {
			phrase = "have the opposite sign"
		}
		p := pattern{phrase: phrase + " in " + s.to.label, alone: 3, beside: 7, fits: func(c change) bool {
			return c.numbers() && c.from.float != 0 && factors(c, unit/2).holds(factor)
		}}
		// A factor that nobody would write was bent to fit.
		if min(digits, fewer) > mostFactorDigits {
			p.alone = p.beside
		}
		fitting := s.where(p.fits)
		// The same digits in another place are telling by themselves.
		moved, longest := fitting.where(func(c change) bool { return c.from.number.Digits == c.to.number.Digits }), 0
		for _, c := range moved.changes {
			longest = max(longest, len(c.from.number.Digits))
		}
		if longest > 1 && len(moved.changes) == len(fitting.changes) {
			p.kind, p.alone, p.beside = rows.Scaled, max(1, 4-longest), 4
		} else if fitting.varies(3) || digits == 1 && fitting.varies(2) {
			p.kind = rows.Scaled
		}
		return p
	}}.standingOut(s)
}

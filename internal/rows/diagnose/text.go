package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/cases"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// isTypo reports whether the texts differ in about one character, which noise can make a space or a capital.
func isTypo(c change) bool {
	a, b := c.from.Text, c.to.Text
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return c.filled() && len(a) <= 1 && len(b) <= 1
}

func (s sample) hasText() bool { return s.from.Kind == rows.Text || s.to.Kind == rows.Text }

// equalAfter tests whether texts are the same once both are tidied.
func equalAfter(tidy func(string) string) func(change) bool {
	return func(c change) bool {
		return c.filled() && c.from.Text != c.to.Text && tidy(c.from.Text) == tidy(c.to.Text)
	}
}

func spaces(s sample) []pattern {
	if !s.hasText() {
		return nil
	}
	collapsed := equalAfter(func(text string) string { return strings.Join(strings.Fields(text), " ") })
	trimmed := func(c change) bool {
		from, to := strings.TrimSpace(c.from.Text), strings.TrimSpace(c.to.Text)
		if c.filled() && len(from)+len(to) < len(c.from.Text)+len(c.to.Text) && (s.from.Kind == rows.Number || s.to.Kind == rows.Number) {
			a, b := read(rows.Value{Text: from}), read(rows.Value{Text: to})
			return a.isNumber && b.isNumber && a.number == b.number
		}
		return c.filled() && from == to && c.from.Text != c.to.Text
	}
	padded := func(own side, text func(change) string) variant {
		return variant{rule: "trim", phrase: "have spaces at an end in " + own.label, holds: func(c change) bool {
			return trimmed(c) && text(c) == strings.TrimSpace(text(c))
		}}
	}
	return []pattern{{
		kind: rows.Spaces, phrase: "differ only in spaces", near: isTypo, chance: 0.1,
		fits: func(c change) bool { return trimmed(c) || collapsed(c) },
		variants: []variant{
			padded(s.to, func(c change) string { return c.from.Text }), padded(s.from, func(c change) string { return c.to.Text }),
			{rule: "trim", phrase: "differ only in spaces at an end", holds: trimmed},
			{rule: "normalize:newlines", phrase: "differ only in line endings", holds: equalAfter(func(text string) string { return exact.Normalize(text, "newlines") })},
			{rule: "normalize:spaces", holds: equalAfter(func(text string) string { return exact.Normalize(text, "spaces") })},
		},
	}}
}

func letterCase(s sample) []pattern {
	if !s.hasText() {
		return nil
	}
	same := func(a, b string) bool {
		// Only full folding knows that ß is SS.
		return a != b && (strings.EqualFold(a, b) || strings.ContainsRune(a+b, 'ß') && cases.Fold().String(a) == cases.Fold().String(b))
	}
	all := func(name string, convert func(string) string) variant {
		return variant{rule: "ignore-case", phrase: "are in " + name + " case in " + s.to.label, holds: func(c change) bool { return c.to.Text == convert(c.to.Text) }}
	}
	p := pattern{
		kind: rows.LetterCase, phrase: "differ only in letter case", near: isTypo, chance: 0.1,
		fits:     func(c change) bool { return same(c.from.Text, c.to.Text) },
		variants: []variant{all("upper", strings.ToUpper), all("lower", strings.ToLower), {rule: "ignore-case"}},
	}
	// One capital after the first letter may be a slip.
	if !slices.ContainsFunc(s.changes, func(c change) bool { return p.fits(c) && (!isTypo(c) || c.from.Text[0] != c.to.Text[0]) }) {
		p.alone = 2
	}
	return []pattern{p, {
		kind: rows.LetterCase, phrase: "differ only in letter case, and in spaces at an end", beside: 3, variants: []variant{{rule: "trim,ignore-case"}},
		fits: func(c change) bool {
			return same(strings.TrimSpace(c.from.Text), strings.TrimSpace(c.to.Text)) && !same(c.from.Text, c.to.Text)
		},
	}}
}

func leadingZeros(s sample) []pattern {
	if !s.hasText() {
		return nil
	}
	unpadded := func(text string) string {
		digits, negative := strings.CutPrefix(text, "-")
		for len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
			digits = digits[1:]
		}
		if negative {
			return "-" + digits
		}
		return digits
	}
	return []pattern{{
		kind: rows.LeadingZeros, phrase: "differ only in leading zeros", near: isTypo, chance: 0.1, fits: equalAfter(unpadded),
		variants: []variant{
			{phrase: "lack leading zeros in " + s.to.label, holds: func(c change) bool { return len(c.to.Text) < len(c.from.Text) }},
			{phrase: "have more leading zeros in " + s.to.label, holds: func(c change) bool { return len(c.to.Text) > len(c.from.Text) }},
		},
	}}
}

// textCut finds a limit in characters, or else in bytes. Spaces before the cut may have gone too.
func textCut(s sample) []pattern {
	cut := s.where(func(c change) bool {
		return c.filled() && c.to.Text != "" && strings.HasPrefix(c.from.Text, c.to.Text) && strings.TrimSpace(c.from.Text[len(c.to.Text):]) != ""
	})
	if s.to.Kind != rows.Text || len(cut.changes) == 0 || s.reversed && looksAppended(cut) {
		return nil
	}
	return append(cutAt(cut, "character", utf8.RuneCountInString), cutAt(cut, "byte", func(text string) int { return len(text) })...)
}

func cutAt(s sample, unit string, length func(string) int) []pattern {
	limits := func(c change) (span, bool) {
		rest, isPrefix := strings.CutPrefix(c.from.Text, c.to.Text)
		lost := strings.TrimLeft(rest, " ")
		_, size := utf8.DecodeRuneInString(lost)
		if !isPrefix || c.to.Text == "" || lost == "" {
			return span{}, false
		}
		return span{float64(length(c.to.Text)), float64(length(c.from.Text[:len(c.from.Text)-len(lost)+size]) - 1)}, true
	}
	return constant{allows: limits, alike: opposedOrNext(2), build: func(shared span) pattern {
		p := pattern{
			kind: rows.TextCut, phrase: fmt.Sprintf("are cut to %s in %s", english.Plural(int(shared.low), unit, ""), s.to.label),
			fits:  func(c change) bool { own, ok := limits(c); return ok && own.holds(shared.low) },
			alone: 2, beside: 4,
		}
		if shared.low >= 20 && int(shared.low)%5 == 0 && !s.reversed {
			p.alone, p.beside = 1, 3
		}
		if s.reversed {
			// Text that was added to fits as well, but then at every length.
			p.alone, p.almost = p.alone+1, func(c change) bool { own, ok := limits(c); return ok && math.Abs(own.low-shared.low) < 4 }
		} else {
			// Dropping any one character now and then drops the last.
			p.near, p.chance = isTypo, 0.5
		}
		return p
	}}.standingOut(s)
}

// looksAppended reports whether the longer texts go on from different starts in the same way, as with a suffix.
func looksAppended(s sample) bool {
	var next tally[rune]
	for _, c := range s.changes {
		r, _ := utf8.DecodeRuneInString(c.from.Text[len(c.to.Text):])
		next.add(r)
	}
	short := s.count(func(c change) bool { return len(c.from.Text)-len(c.to.Text) == 1 }) == len(s.changes)
	return short || len(next.seen) == 1 && s.reverse().varies(2)
}

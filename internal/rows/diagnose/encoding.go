package diagnose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlparity/sqlparity/internal/rows"
)

func wrongEncoding(s sample) []pattern {
	if !s.hasText() || !slices.ContainsFunc(s.changes, func(c change) bool { return !isASCII(c.from.Text) }) {
		return nil
	}
	with := func(phrase string, damaged func(from, to string) bool, variants ...variant) pattern {
		return pattern{kind: rows.WrongEncoding, phrase: phrase, variants: variants, fits: func(c change) bool {
			return c.filled() && c.from.Text != c.to.Text && !isASCII(c.from.Text) && damaged(c.from.Text, c.to.Text)
		}}
	}
	unaccented := with("have lost accents in "+s.to.label, func(from, to string) bool {
		return len(to) < len(norm.NFC.String(from)) && withoutAccents(from) == withoutAccents(to)
	})
	unaccented.beside = 4
	return []pattern{
		with("are UTF-8 that was read as Latin-1 or Windows-1252 in "+s.to.label, isMisread),
		with("have ? or � in "+s.to.label+" for characters that an encoding could not hold", isReplaced),
		with("differ only in how Unicode composes accents", func(from, to string) bool { return norm.NFC.String(from) == norm.NFC.String(to) },
			variant{rule: "normalize:unicode"}),
		unaccented,
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// isMisread reports whether to has a character for each byte of from, perhaps several times over.
func isMisread(from, to string) bool {
	for len(to) > len(from) && !isASCII(to) && utf8.ValidString(to) {
		bytes := make([]byte, 0, len(to))
		for _, r := range to {
			b, ok := charmap.Windows1252.EncodeRune(r)
			switch {
			case r <= unicode.MaxLatin1:
				b = byte(r)
			case !ok:
				return false
			}
			bytes = append(bytes, b)
		}
		to = string(bytes)
	}
	return to == from
}

// isReplaced reports whether to has marks for some of the characters of from that are not ASCII.
func isReplaced(from, to string) bool {
	const marks = "?\uFFFD"
	marked := false
	for _, r := range from {
		rest, kept := strings.CutPrefix(to, string(r))
		switch {
		case kept:
			to, marked = rest, false
		case r < utf8.RuneSelf && r != '?':
			return false
		default:
			// One run of marks may stand for several characters, with a mark for each or for each byte.
			rest = strings.TrimLeft(to, marks)
			if !marked && (rest == to || r == '?') {
				return false
			}
			to, marked = rest, true
		}
	}
	return to == ""
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

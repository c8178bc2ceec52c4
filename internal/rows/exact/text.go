package exact

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Normalizer undoes one thing that editors do to text. None runs unasked, since such a change may be the very difference sought.
type Normalizer struct {
	Name, Cause string
	Apply       func(string) string
}

var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ")

// AllNormalizers are those that a user can name.
var AllNormalizers = []Normalizer{
	{"spaces", "no-break spaces or spaces at their ends", func(text string) string { return strings.Trim(plainSpaces.Replace(text), " \t") }},
	{"newlines", "the kind of line break", strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace},
	{"unicode", "how accents are encoded", norm.NFC.String},
	{"punctuation", "curly quotes or long dashes", strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "…", "...").Replace},
}

// Normalizers reads a comma-separated list of names.
func Normalizers(list string) (named []Normalizer, ok bool) {
	for name := range strings.SplitSeq(list, ",") {
		at := slices.IndexFunc(AllNormalizers, func(n Normalizer) bool { return strings.EqualFold(n.Name, strings.TrimSpace(name)) })
		if at < 0 {
			return nil, false
		}
		named = append(named, AllNormalizers[at])
	}
	return named, true
}

// Normalize applies the normalizers of a list.
func Normalize(text, list string) string {
	named, _ := Normalizers(list)
	for _, n := range named {
		text = n.Apply(text)
	}
	return text
}

// FoldCase gives one spelling to texts that differ only in case, as Straße and STRASSE do.
func FoldCase(text string) string { return cases.Fold().String(text) }

// ParseBoolean reads the spellings that compare equal to a boolean.
func ParseBoolean(text string) (value, ok bool) {
	at := slices.Index([]string{"false", "true", "f", "t", "0", "1"}, strings.ToLower(text))
	return at%2 == 1, at >= 0
}

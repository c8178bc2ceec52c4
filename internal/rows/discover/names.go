package discover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// The costs of a column in a key. The cheaper it is, the more it looks like part of one.
const (
	bareID     = 2
	identifier = 4
	natural    = 6
	plain      = 10
	number     = 12
	measure    = 30
)

var (
	word     = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\pN+`)
	fraction = regexp.MustCompile(`^(FLOAT|DOUBLE|DECIMAL\(\d+, ?[1-9])`)

	identifierWords = strings.Fields("id uuid guid key pk code no nr num number sku")
	naturalWords    = strings.Fields("name email username login slug line seq sequence position version date day week month year period")
	measureWords    = strings.Fields("amount total price cost quantity qty count sum value score balance note notes comment description updated modified loaded")
)

// cost judges a column by its name and type. A number with a fraction has none, unless its name is an identifier's.
func cost(column rows.Column) (cost int, usable bool) {
	words := word.FindAllString(column.Name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	has := func(known []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(known, word) })
	}
	switch {
	case slices.Equal(words, []string{"id"}):
		return bareID, true
	case len(words) > 0 && (words[0] == "id" || slices.Contains(identifierWords, words[len(words)-1])):
		return identifier, true
	case fraction.MatchString(column.EffectiveType()):
		return 0, false
	case has(measureWords):
		return measure, true
	case has(naturalWords) || column.Kind == rows.Date:
		return natural, true
	case column.Kind == rows.Number:
		return number, true
	}
	return plain, true
}

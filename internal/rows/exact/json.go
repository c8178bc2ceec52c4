package exact

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// JSON respells a document with its members sorted, no spaces, and one
// spelling for each string and number. It fails on invalid JSON.
func JSON(text string) (string, bool) {
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) || HasLoneSurrogate(text) {
		return "", false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return respell(decoder), true
}

// respell consumes one value of a document that is known to be valid.
func respell(decoder *json.Decoder) string {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		type member struct{ name, value string }
		var members []member
		for decoder.More() {
			var name string
			if token == '{' {
				name = respell(decoder) + ":"
			}
			members = append(members, member{name, respell(decoder)})
		}
		end, _ := decoder.Token()
		// A stable sort keeps the order of array elements and of repeated names.
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.name, b.name) })
		parts := make([]string, len(members))
		for i, m := range members {
			parts[i] = m.name + m.value
		}
		return token.String() + strings.Join(parts, ",") + end.(json.Delim).String()
	case json.Number:
		if number, ok := ParseNumber(token.String()); ok {
			return number.String()
		}
		return token.String()
	default:
		return Marshal(token)
	}
}

// Marshal writes a string, boolean or nil as JSON, leaving <, > and & as they are.
func Marshal(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n")
}

var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..|\\.`)

// HasLoneSurrogate finds half of a UTF-16 pair among the escapes of JSON text.
// Decoders turn every such half into U+FFFD, which would make them all equal.
func HasLoneSurrogate(text string) bool {
	return strings.Contains(text, `\u`) &&
		slices.ContainsFunc(escapes.FindAllString(text, -1), func(escape string) bool { return len(escape) == len(`\ud800`) })
}

var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|NaN`)

// QuoteNonFinite turns the bare NaN and Infinity that some writers put in JSON into strings.
func QuoteNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return stringOrNonFinite.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' {
			return token
		}
		return `"` + token + `"`
	})
}

package rows

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// maxMapped bounds the cost of a map, in which each value is looked for in turn.
const maxMapped = 1000

// ValueMap says which values stand for which.
type ValueMap struct {
	From, To []Value
	// Classes numbers the values of To, so that those that a column takes for equal have one number.
	Classes []int
	// Side is the only one that is mapped, or -1 if both are.
	Side int

	// given has From and To as they were typed, and meanings as the columns read them.
	given, meanings [2][]Value
	columns         [2]Column
}

const mapValue = `\s*("(?:[^"]|"")*"|'(?:[^']|'')*'|[^\s"',=][^,=]*?)\s*`

var (
	mapEntry      = regexp.MustCompile(`^` + mapValue + `=` + mapValue + `(,|$)`)
	plainMapValue = regexp.MustCompile(`^[\pL\pN_.+/-]+$`)
)

func parseMap(text string, side int) (*ValueMap, bool) {
	m := &ValueMap{Side: side}
	for more := true; more; {
		entry := mapEntry.FindStringSubmatch(text)
		if entry == nil || len(m.From) == maxMapped || slices.Contains(m.From, unquoteMapValue(entry[1])) {
			return nil, false
		}
		m.From, m.To = append(m.From, unquoteMapValue(entry[1])), append(m.To, unquoteMapValue(entry[2]))
		text, more = text[len(entry[0]):], entry[3] != ""
	}
	return m, true
}

func unquoteMapValue(text string) Value {
	switch quote := text[:1]; {
	case quote == `"` || quote == "'":
		return Value{Text: strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)}
	case strings.EqualFold(text, "NULL"):
		return Value{Null: true}
	}
	return Value{Text: text}
}

// QuoteMapValue spells a value so that a map rule can hold it.
func QuoteMapValue(value Value) string {
	switch {
	case value.Null:
		return "NULL"
	case plainMapValue.MatchString(value.Text) && !strings.EqualFold(value.Text, "NULL"):
		return value.Text
	}
	return `"` + strings.ReplaceAll(value.Text, `"`, `""`) + `"`
}

// chained reports whether a value that is mapped to is mapped on. On both sides, 1=2,2=3 would turn the target's 2 into 3.
func chained(from, to []Value) bool {
	return slices.ContainsFunc(to, func(value Value) bool {
		at := slices.Index(from, value)
		return at != none && to[at] != value
	})
}

// settle fits the map to a pair of columns, and to the rules that tidy their text first.
func (m ValueMap) settle(rules NumericMatch, columns [2]Column) *ValueMap {
	var meanings [2][]Value
	m.given, m.columns = [2][]Value{m.From, m.To}, columns
	for i, values := range []*[]Value{&m.From, &m.To} {
		*values = slices.Clone(*values)
		for at, value := range *values {
			(*values)[at] = rules.tidy(value)
			meanings[i] = append(meanings[i], meaning((*values)[at], columns))
		}
	}
	m.meanings = meanings
	for _, to := range meanings[1] {
		m.Classes = append(m.Classes, slices.Index(meanings[1], to))
	}
	holdsAll := func(column Column) bool {
		return !slices.ContainsFunc(m.From, func(from Value) bool { return !column.canHold(from) })
	}
	if m.Side == none && chained(meanings[0], meanings[1]) {
		if m.Side = 0; !holdsAll(columns[0]) && holdsAll(columns[1]) {
			m.Side = 1
		}
	}
	return &m
}

// tidy does to a value of a map what the rules do to a column's text.
func (m NumericMatch) tidy(value Value) Value {
	if value.Text = exact.Normalize(value.Text, m.Normalize); m.Trim {
		value.Text = strings.TrimSpace(value.Text)
	}
	if m.IgnoreCase {
		value.Text = exact.FoldCase(value.Text)
	}
	value.Null = value.Null || m.EmptyIsNull && value.Text == ""
	return value
}

// meaning has one spelling for the texts that the columns read as one value.
func meaning(value Value, columns [2]Column) Value {
	has := func(kind Kind) bool { return columns[0].Kind == kind || columns[1].Kind == kind }
	if truth, ok := exact.ParseBoolean(value.Text); ok && (has(Boolean) || has(Number) && Bit(value) != value) {
		return Bit(Value{Text: strconv.FormatBool(truth)})
	}
	if number, ok := exact.ParseNumber(value.Text); ok && has(Number) {
		return Value{Text: number.String()}
	}
	if moment, ok := exact.ParseMoment(value.Text); ok && (columns[0].Kind.IsMoment() || columns[1].Kind.IsMoment()) {
		return Value{Text: moment.Nanoseconds().String()}
	}
	return value
}

// Bit turns true and false into 1 and 0, as which some engines keep them.
func Bit(value Value) Value {
	value.Text = cmp.Or(map[string]string{"true": "1", "false": "0"}[strings.ToLower(value.Text)], value.Text)
	return value
}

func fitsMap(rule NumericMatch, own, other Column) bool {
	for i, from := range rule.Map.From {
		if own.canHold(from) && other.canHold(rule.Map.To[i]) {
			return true
		}
	}
	return false
}

// canHold reports whether a value of a map could be one of the column's.
func (c Column) canHold(value Value) (can bool) {
	switch {
	case c.Kind == Number:
		_, can = exact.ParseNumber(Bit(value).Text)
		_, named := exact.NonFinite(value.Text)
		can = can || named
	case c.Kind == Boolean:
		_, can = exact.ParseBoolean(value.Text)
	case c.Kind.IsMoment():
		_, can = exact.ParseMoment(value.Text)
		can = can || strings.HasPrefix(value.Text, "0000-") || strings.HasSuffix(value.Text, "infinity")
	case c.Kind == Time:
		can = strings.Contains(value.Text, ":")
	case c.isUUID():
		can = strings.Count(value.Text, "-") == 4
	default:
		return c.Kind == Text || c.isUntyped()
	}
	return can || value.Null
}

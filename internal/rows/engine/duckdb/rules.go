package duckdb

import (
	"fmt"
	"strconv"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// ruled is two operands under the rules of their column.
type ruled struct {
	rules rows.NumericMatch
	// tidied are the operands after the rules for text.
	tidied [2]operand
}

func newRuled(source, target local.Field, rules rows.NumericMatch) ruled {
	return ruled{rules, [2]operand{tidy(source, rules), tidy(target, rules)}}
}

// spaces are those of unicode.IsSpace.
const spaces = `[\t-\r\x{85}\p{Z}]+`

func tidy(field local.Field, rules rows.NumericMatch) operand {
	o := operandOf(field)
	if !o.is(text) {
		return o
	}
	if rules.Map != nil && field.Spells == rows.Boolean {
		return operand{dataType: parseType("BOOLEAN"), value: cast(o.value, "BOOLEAN")}
	}
	if rules.Normalize != "" {
		o.value = call(normalizeFunction, asText(o.value), literal(rules.Normalize))
	}
	if rules.Trim {
		o.value = call("regexp_replace", asText(o.value), literal("^"+spaces+"|"+spaces+"$"), "''", "'g'")
	}
	if rules.EmptyIsNull {
		o.value = call("decode", call("nullif", call("encode", asText(o.value)), "''::BLOB"))
	}
	if rules.IgnoreCase {
		// lower() is no fold beyond ASCII: it leaves ß and ς.
		o.value = fmt.Sprintf("CASE WHEN strlen(%[1]s) = length(%[1]s) THEN lower(%[1]s) ELSE %s(%[1]s) END", asText(o.value), foldFunction)
	}
	return o
}

// forms are equal exactly when the values are under every rule but within.
func (r ruled) forms() (forms [2]string) {
	forms[0], forms[1], _ = formWriter{decimals: r.rules.Decimals}.forms(r.tidied[0], r.tidied[1])
	for side := range forms {
		if r.rules.Truncate > 0 {
			forms[side] = call(truncateFunction, r.instant(side), literal(nanoseconds(r.rules.Truncate)))
		} else if r.rules.Zone != nil {
			forms[side] = r.instant(side)
		}
		if r.rules.Map != nil {
			forms[side] = r.mapped(side, forms[side])
		}
	}
	return forms
}

func nanoseconds(span time.Duration) string { return strconv.FormatInt(span.Nanoseconds(), 10) }

// instant is a side's time as nanoseconds. Under a zone, both sides are as its clock showed them, since that is never in doubt.
func (r ruled) instant(side int) (count string) {
	switch own, other := r.tidied[side], r.tidied[1-side]; {
	case own.is(moment):
		count = instant(own)
	case other.is(moment):
		written, _ := textAgainst(own, other)
		count = call("decode", written)
	default:
		// A time of day is given a day.
		count = call(instantFunction, fmt.Sprintf(`regexp_replace(decode(encode(%s)), '^(\d\d:)', '1970-01-01 \1')`, asText(own.value)))
	}
	switch zone := r.rules.Zone; {
	case zone == nil:
		return count
	case side == zone.Side || zone.Side < 0 && side == 1:
		return call(skipGapFunction, count, literal(zone.Name))
	default:
		return call(toClockFunction, count, literal(zone.Name))
	}
}

// mapped gives the values that a map names the number of their class, and leaves the others their form.
func (r ruled) mapped(side int, form string) string {
	m := r.rules.Map
	var values []rows.Value
	var classes []string
	for i, named := range [][]rows.Value{m.From, m.To} {
		for at, value := range named {
			if i == 0 && m.Side == 1-side {
				break
			}
			class := literal(fmt.Sprint("m", m.Classes[at]))
			if m.To[at].Null {
				class = "''"
			}
			values, classes = append(values, value), append(classes, class)
		}
	}
	// The leading text keeps the key from being a class, and from being packed into a number.
	other := unlessNull(operand{value: "(" + form + ")"}, call("create_sort_key", "'v'", "'ASC NULLS LAST'", form, "'ASC NULLS LAST'"))
	return fmt.Sprintf("nullif(coalesce(encode([%s][%s]), %s), ''::BLOB)", rows.List(classes), r.position(side, values), other)
}

// position is that of a side's value among some texts, which are read as values of the column's type.
func (r ruled) position(side int, values []rows.Value) string {
	own := r.tidied[side]
	typed := own
	if other := r.tidied[1-side]; own.is(text) && !other.is(untypedNull) {
		typed = other
	}
	var forms []string
	var typedForm string
	for _, value := range values {
		if own.isNumber() {
			value = rows.Bit(value)
		}
		written := operand{dataType: parseType("VARCHAR"), value: literal(value.Text)}
		if value.Null {
			written.value = asText("NULL")
		}
		var form string
		form, typedForm, _ = formWriter{}.forms(written, typed)
		forms = append(forms, form)
	}
	if own.is(text) {
		typedForm, _, _ = formWriter{}.forms(own, typed)
	}
	return fmt.Sprintf("list_position([%s], %s)", rows.List(forms), typedForm)
}

// quickTests hold for most times that match, and spare them the functions in Go.
func (r ruled) quickTests() (tests []string) {
	inMicros := func(o operand) bool { return o.name == "TIMESTAMP" || o.name == "TIMESTAMP WITH TIME ZONE" }
	if r.rules.OneSided() || !inMicros(r.tidied[0]) || !inMicros(r.tidied[1]) {
		return nil
	}
	// Before 1970, division would round up.
	a, b := call("epoch_us", r.tidied[0].value), call("epoch_us", r.tidied[1].value)
	recent := fmt.Sprintf("least(%s, %s) >= 0", a, b)
	if span := r.rules.Truncate; span > 0 && span%time.Microsecond == 0 {
		tests = append(tests, fmt.Sprintf("%s AND %s // %d = %s // %[3]d", recent, a, span.Microseconds(), b))
	}
	if span := r.rules.Within; span > 0 {
		tests = append(tests, fmt.Sprintf("abs(%s - %s) <= %d", cast(a, "HUGEINT"), cast(b, "HUGEINT"), span.Microseconds()))
	}
	return tests
}

// nearTests are conditions of which one holds if the values are near enough.
func (r ruled) nearTests() (tests []string) {
	if limit := r.rules.Tolerance; limit != nil && comparesAsNumbers(r.tidied[0], r.tidied[1]) {
		tests = toleranceTests(r.tidied[0], r.tidied[1], *limit)
	}
	if r.rules.Within > 0 {
		tests = append(tests, call(withinFunction, r.instant(0), r.instant(1), literal(nanoseconds(r.rules.Within)))+" IS NOT NULL")
	}
	if m := r.rules.Map; m != nil && m.Side >= 0 {
		// A value that is mapped no longer stands for itself.
		for i := range tests {
			tests[i] = r.position(m.Side, m.From) + " IS NULL AND " + tests[i]
		}
	}
	return tests
}

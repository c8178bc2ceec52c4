package trino

import (
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// dialect writes Trino's SQL.
type dialect struct{ engine.Standard }

// operand is an expression and its type.
type operand struct {
	dataType
	sql string
}

func operandOf(field engine.Field) operand { return operand{typeOf(field.Column), field.SQL} }

// Syntax bars TABLE, since a table function can pass any statement on to the database behind a catalog.
func (dialect) Syntax() usersql.Syntax { return usersql.Syntax{Forbidden: []string{"TABLE"}} }

func (dialect) Ordered(text string) string { return text }

func (dialect) Double(field engine.Field) string {
	value := asDouble(operandOf(field))
	if field.Is(engine.Float) {
		return engine.BoundedDouble(value, value)
	}
	return value
}

func asDouble(o operand) string {
	if o.Is(engine.Decimal) && o.Digits > engine.DoubleDigits {
		// The direct cast rounds twice.
		return cast(asText(o.sql), "double")
	}
	return cast(o.sql, "double")
}

func cast(value, to string) string { return "CAST(" + value + " AS " + to + ")" }

func asText(value string) string { return cast(value, "varchar") }

func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

func array(elements ...string) string { return "ARRAY[" + strings.Join(elements, ", ") + "]" }

func unlessNull(o operand, value string) string { return call("IF", o.sql+" IS NOT NULL", value) }

// joined passes over NULLs. It stands in for ||, which fails beyond one megabyte.
func joined(texts ...string) string { return call("array_join", array(texts...), "''") }

// let computes a value once, for a body that uses it by name.
func let(name, value, body string) string {
	return call("transform", array(value), name+" -> "+body) + "[1]"
}

// element is the parameter of the lambda over a list or map. An inner one hides an outer one, which it never needs.
const element = "e"

func (o operand) eachElement(write func(operand) string) string {
	return call("transform", o.sql, element+" -> "+write(operand{o.members[0], element}))
}

// eachEntry sorts what it writes, since the order of a map means nothing.
func (o operand) eachEntry(write func(key, value operand) string) string {
	entry := operand{o.dataType, element}
	return call("array_sort", call("transform", call("map_entries", o.sql), element+" -> "+write(entry.member(0), entry.member(1))))
}

func (o operand) member(i int) operand {
	return operand{o.members[i], fmt.Sprintf("%s[%d]", o.sql, i+1)}
}

// hexMark starts text that is sent as the hex of its bytes. A VARCHAR can hold
// bytes that are not UTF-8, and the protocol would turn them all into this character.
const (
	hexMark    = "\uFFFD"
	hexMarkSQL = `U&'\FFFD'`
)

func inHex(text string) string { return joined(hexMarkSQL, call("to_hex", call("to_utf8", text))) }

func repaired(text string) string { return call("from_utf8", call("to_utf8", text)) }

// SelectExpr leaves the driver nothing to parse but small integers: it would cut times to nanoseconds.
func (dialect) SelectExpr(field engine.Field) string {
	switch o := operandOf(field); {
	case o.Is(engine.Unknown):
		return asText("NULL")
	case o.Is(engine.Boolean, engine.Integer):
		return o.sql
	case o.Is(engine.Text):
		text := wireForm(o)
		return call("IF", call("strpos", repaired(text), hexMarkSQL)+" > 0", inHex(text), text)
	default:
		return wireForm(o)
	}
}

// wireForm is a value's wire form, with no needless zeros.
func wireForm(o operand) string {
	switch o.Class {
	case engine.Decimal:
		return trimmed(asText(o.sql), o.Scale)
	case engine.Float:
		// A REAL's own cast keeps only seven digits.
		return asText(asDouble(o))
	case engine.Text:
		if o.name == "char" {
			return call("rtrim", asText(o.sql), "' '")
		}
	case engine.Binary:
		return call("lower", call("to_hex", o.sql))
	case engine.Time, engine.Timestamp:
		return trimmed(asText(o.sql), o.fraction)
	case engine.ZonedTimestamp:
		return trimmed(asText(inUTC(o, o.fraction)), o.fraction)
	case engine.ZonedTime:
		return call("regexp_replace", asText(o.sql), `'(?:\.0+|(\.\d*[1-9])0*)?([+-]\d\d)(?::00|(:\d\d))$'`, "'$1$2$3'")
	case engine.Interval:
		return wireInterval(o)
	case engine.JSON:
		return call("json_format", o.sql)
	case engine.List, engine.Struct, engine.Map:
		return wireNested(o)
	default:
	}
	return asText(o.sql)
}

// trimmed drops the trailing zeros of a text that ends in a fraction of so many digits.
func trimmed(text string, digits int) string {
	if digits == 0 {
		return text
	}
	return call("rtrim", call("rtrim", text, "'0'"), "'.'")
}

// inUTC is a moment as a timestamp with no zone.
func inUTC(o operand, fraction int) string {
	value := o.sql
	if o.Is(engine.ZonedTimestamp) {
		value += " AT TIME ZONE 'UTC'"
	}
	return cast(value, fmt.Sprintf("timestamp(%d)", fraction))
}

func wireInterval(o operand) string {
	if o.name == monthsInterval {
		return asText(fmt.Sprintf("year(%[1]s) * 12 + month(%[1]s)", o.sql)) + " || ' 0 0'"
	}
	millis := call("to_milliseconds", o.sql)
	return call("concat", "'0 '", asText(millis+" / 86400000"), "' '", asText(millis+" % 86400000 * 1000"))
}

// wireNested builds its JSON piece by piece. A cast to JSON refuses some types, and rounds others.
func wireNested(o operand) string {
	var items string
	switch o.Class {
	case engine.List:
		items = o.eachElement(item)
	case engine.Map:
		items = o.eachEntry(func(key, value operand) string { return joined("'['", item(key), "','", item(value), "']'") })
	default:
		fields := make([]string, len(o.members))
		for i := range fields {
			fields[i] = item(o.member(i))
		}
		items = array(inChunks(fields, func(chunk []string) string { return call("array_join", array(chunk...), "','") })...)
	}
	return unlessNull(o, joined("'['", call("array_join", items, "','"), "']'"))
}

// item is a member of a nested value, as JSON.
func item(o operand) string {
	text := wireForm(o)
	if o.Is(engine.Text) {
		text = call("IF", repaired(text)+" <> "+text, inHex(text), text)
	}
	if !o.IsExact() && !o.IsNested() {
		text = call("json_format", cast(text, "json"))
	}
	return call("coalesce", text, "'null'")
}

func (dialect) Day(moment engine.Field) string {
	o := operandOf(moment)
	return cast(inUTC(o, o.fraction), "date")
}

func (dialect) SumDigits() int { return maxDigits }

func (dialect) Total(number engine.Field, scale int, condition string) string {
	value := number.SQL
	if number.Class == engine.Float {
		value = cast(value, "double")
	}
	return asText(call("sum", call("IF", condition, cast(value, fmt.Sprintf("decimal(%d,%d)", maxDigits, scale)))))
}

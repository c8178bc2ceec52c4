//go:build cgo

package duckdb

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// writable is the type as a script writes it. It is Unknown if its text would lose something.
func (t dataType) writable() engine.Type {
	of := t.shared()
	switch {
	case t.is(moment):
		of.Class = map[rows.Kind]engine.Class{rows.Date: engine.Date, rows.Timestamp: engine.Timestamp, rows.ZonedTimestamp: engine.ZonedTimestamp}[t.kind()]
	case t.name == "BIGNUM":
		of.Class = engine.Integer
	case t.is(decimal):
		of.Digits, of.Scale = t.whole+t.scale, t.scale
	case t.name == "BIT", t.is(geometry):
		of.Class = engine.Text
	case t.is(list, structure, dictionary):
		of = engine.Type{Class: map[class]engine.Class{list: engine.List, structure: engine.Struct, dictionary: engine.Map}[t.class]}
		for _, m := range t.members {
			if of.Members = append(of.Members, engine.Member{Name: m.name, Type: m.writable()}); m.writable().Is(engine.Unknown) {
				return engine.Type{}
			}
		}
	}
	return of
}

func repairScript() *engine.Script {
	s := engine.StandardScript()
	s.Client = "duckdb -bail DATABASE < FILE"
	s.Begin = `SET TimeZone = 'UTC';
BEGIN;
-- Nothing is committed unless each check that began has passed, even by a client that goes on after an error.
SET VARIABLE sqlparity_open = 0;`
	s.Commit = "SELECT error('A check has failed, so nothing is changed.') AS checked WHERE getvariable('sqlparity_open') <> 0;\nCOMMIT;"
	s.Expect = `SET VARIABLE sqlparity_open = getvariable('sqlparity_open') + 1;
SET VARIABLE sqlparity_open = CASE WHEN ({query}) = {count} THEN getvariable('sqlparity_open') - 1 ELSE error('{message}') END;`
	s.ChecksEachRow, s.PinsParents = true, true
	s.Literal = func(column engine.TargetColumn, value engine.Value) (string, bool) {
		return parseType(column.Declared).literal(value)
	}
	s.Same = func(column engine.TargetColumn, a, b string, nullable bool) string {
		form := func(value string) string {
			if column.IsNested() || column.Is(engine.Text, engine.JSON, engine.Interval, engine.ZonedTime) {
				return call("encode", asText(value))
			}
			return value
		}
		return engine.Equals(form(a), form(b), nullable, "IS NOT DISTINCT FROM")
	}
	return s
}

var (
	integerBits = map[string]int{"TINYINT": 8, "SMALLINT": 16, "INT": 32, "INTEGER": 32, "BIGINT": 64, "HUGEINT": 128, "BIGNUM": unbounded}
	fractions   = map[string]int{"TIMESTAMP_S": -6, "TIMESTAMP_MS": -3, "TIMESTAMP_NS": 3, "TIMESTAMPTZ_NS": 3, "TIME_NS": 3}
)

func (t dataType) literal(value engine.Value) (string, bool) {
	text := value.Text
	quoted := func() string {
		return engine.Joined(text, engine.IsAwkward, literal, func(r rune) string { return fmt.Sprintf("chr(%d)", r) }, " || ")
	}
	switch {
	case value.Null:
		return "NULL", true
	case t.is(boolean):
		return strconv.FormatBool(text == "1"), true
	case t.is(integer, decimal):
		name, unsigned := strings.CutPrefix(t.name, "U")
		fits := value.IsFinite() && (t.is(decimal) || engine.FitsBits(text, integerBits[name], unsigned))
		// A longer literal could be read as a float.
		if len(text) > engine.DoubleDigits {
			return quoted(), fits
		}
		return text, fits
	case t.is(binary):
		return "unhex('" + text + "')", true
	case t.isNested():
		return t.nestedLiteral(value)
	case t.name == "ENUM":
		return quoted(), strings.Contains(t.sql, literal(text))
	case t.is(moment, timeOfDay):
		const micros = 6
		return quoted(), value.Fraction() <= micros+fractions[t.name] && !strings.Contains(text, "-00-")
	}
	return quoted(), true
}

func (t dataType) nestedLiteral(value engine.Value) (string, bool) {
	var items [2][]string
	for i, item := range value.Items {
		m := t.members[i%len(t.members)]
		text, ok := m.literal(item)
		if !ok {
			return "", false
		}
		if text = cast(text, m.sql); t.is(dictionary) && i%2 == 1 {
			items[1] = append(items[1], text)
		} else {
			items[0] = append(items[0], text)
		}
	}
	switch t.class {
	case dictionary:
		return "MAP([" + rows.List(items[0]) + "], [" + rows.List(items[1]) + "])", true
	case structure:
		return cast(call("row", items[0]...), t.sql), true
	default:
		return "[" + rows.List(items[0]) + "]", true
	}
}

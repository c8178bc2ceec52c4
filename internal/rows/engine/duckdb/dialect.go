package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// dialect is DuckDB's SQL.
type dialect struct{ engine.Standard }

// Dialect is that of every Engine.
var Dialect local.Dialect = dialect{}

// These SQL functions do in Go what DuckDB would do through a float. Each takes
// and returns text, and gives NULL for NULL.
const (
	numberFunction        = "sqlparity_number"
	roundFunction         = "sqlparity_round"
	withinFunction        = "sqlparity_within"
	withinPercentFunction = "sqlparity_within_percent"
	instantFunction       = "sqlparity_instant"
	truncateFunction      = "sqlparity_truncate"
	toClockFunction       = "sqlparity_to_clock"
	skipGapFunction       = "sqlparity_skip_gap"
	foldFunction          = "sqlparity_fold_case"
	normalizeFunction     = "sqlparity_normalize"
	jsonFunction          = "sqlparity_json"
	textAsJSONFunction    = "sqlparity_text_as_json"
	strictJSONFunction    = "sqlparity_strict_json"
)

// unparsedMark starts no number, count of nanoseconds or JSON document.
const unparsedMark = "!"

func (dialect) Literal(text string) string { return literal(text) }
func (dialect) Same(a, b string) string    { return same(a, b) }

func identifier(name string) string { return dialect{}.Identifier(name) }
func literal(text string) string    { return engine.Literal(text) }
func same(a, b string) string       { return "((" + a + ") IS NOT DISTINCT FROM (" + b + "))" }
func cast(value, to string) string  { return "CAST(" + value + " AS " + to + ")" }
func asText(value string) string    { return cast(value, "VARCHAR") }

func call(function string, args ...string) string { return function + "(" + rows.List(args) + ")" }

func (dialect) Comparable(source, target rows.Column) bool {
	_, _, ok := formWriter{}.forms(operandOf(local.Field{Column: source}), operandOf(local.Field{Column: target}))
	return ok
}

func (dialect) Compare(source, target local.Field, rules rows.NumericMatch) local.Comparison {
	s, t := operandOf(source), operandOf(target)
	if rules.CellsOnly && s.isNested() {
		rules.Decimals = nil
	}
	pair := newRuled(source, target, rules)
	forms := pair.forms()
	// Each test is dearer than the one before, and runs only on the rows that failed it.
	var tests []string
	if !rules.OneSided() {
		tests = equalTests(s, t)
	}
	tests = slices.Compact(slices.Concat(tests, pair.quickTests(), []string{same(forms[0], forms[1])}, pair.nearTests()))
	match := tests[0]
	if len(tests) > 1 {
		match = "CASE WHEN " + strings.Join(tests, " THEN true WHEN ") + " THEN true ELSE false END"
	}
	return local.Comparison{Forms: forms, Match: match}
}

// equalTests are conditions of which one holds if two values are equal under no rule.
func equalTests(s, t operand) (tests []string) {
	if parsed := s.is(text) != t.is(text) || s.is(jsonText) && t.is(jsonText); parsed && !s.is(binary) && !t.is(binary) {
		tests = append(tests, same(call("encode", asText(s.value)), call("encode", asText(t.value))))
	}
	for _, pair := range [][2]operand{{s, t}, {t, s}} {
		// Text that spells JSON is read as JSON, and yet is the JSON string that holds it.
		if pair[0].is(text) && pair[1].is(jsonText) {
			quoted := operand{dataType: pair[1].dataType, value: call("to_json", asText(pair[0].value))}
			tests = append(tests, same(jsonForm(quoted), jsonForm(pair[1])))
		}
	}
	source, target, _ := formWriter{}.forms(s, t)
	return append(tests, same(source, target))
}

func (dialect) Sortable(field local.Field) string {
	own := operandOf(field)
	if own.name == "INTERVAL" {
		return fmt.Sprintf("row(%s, %s)", own.value, asText(own.value))
	}
	if own.isNumberAsText() {
		return numberAsTextOrder(own.value)
	}
	if form, _, ok := (formWriter{}).forms(own, own); ok {
		return form
	}
	return call("encode", asText(own.value))
}

func (dialect) FormatValue(field local.Field) string {
	own := operandOf(field)
	switch {
	case own.is(float):
		// Widening shows why the FLOAT 0.1 is not the DOUBLE 0.1.
		return fmt.Sprintf("CASE WHEN isnan(%[1]s) THEN 'NaN' ELSE replace(%[2]s, 'inf', 'Infinity') END", own.value, asText(cast(own.value, "DOUBLE")))
	case own.is(decimal) && own.whole == 0:
		// DuckDB prints these as .5, which is not a JSON number.
		return fmt.Sprintf("replace(%s, '.', '0.')", asText(own.value))
	case field.Kind == rows.ZonedTimestamp:
		return fmt.Sprintf("replace(%s, '+00', 'Z')", asText(own.value))
	case field.Kind == rows.Nested:
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END", own.value, call(strictJSONFunction, jsonOf(own)))
	}
	return asText(own.value)
}

// Leaves is the JSON of a nested value, with every leaf a string so that no number passes through a float.
func (dialect) Leaves(field local.Field) string {
	return asText(call("to_json", cast(field.SQL, parseType(field.EffectiveType()).stored("VARCHAR"))))
}

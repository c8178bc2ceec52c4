//go:build cgo

package duckdb

import (
	"database/sql"
	sqldriver "database/sql/driver"
	"slices"
	"strconv"
	"time"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

var functions = map[string]struct {
	arity int
	run   func(args []sqldriver.Value) any
}{
	numberFunction: {1, unary(func(text string) string {
		if number, ok := exact.ParseNumber(text); ok {
			return number.String()
		}
		if name, ok := exact.NonFinite(text); ok {
			return name
		}
		return unparsedMark + text
	})},
	roundFunction: {2, func(args []sqldriver.Value) any {
		number, ok := exact.ParseNumber(args[0].(string))
		places, err := strconv.Atoi(args[1].(string))
		if !ok || err != nil {
			return args[0]
		}
		return number.Round(places).String()
	}},
	withinFunction:        {3, within(exact.Within)},
	withinPercentFunction: {3, within(exact.WithinPercent)},
	instantFunction: {1, unary(func(text string) string {
		if moment, ok := exact.ParseMoment(text); ok {
			return moment.Nanoseconds().String()
		}
		return unparsedMark + text
	})},
	truncateFunction: {2, func(args []sqldriver.Value) any {
		span, _ := strconv.ParseInt(args[1].(string), 10, 64)
		return exact.Truncate(args[0].(string), time.Duration(max(span, 1)))
	}},
	toClockFunction:    {2, inZone(exact.ToClock)},
	skipGapFunction:    {2, inZone(exact.SkipGap)},
	foldFunction:       {1, unary(exact.FoldCase)},
	normalizeFunction:  {2, func(args []sqldriver.Value) any { return exact.Normalize(args[0].(string), args[1].(string)) }},
	jsonFunction:       {1, canonicalJSON(func(text string) string { return unparsedMark + text })},
	textAsJSONFunction: {1, canonicalJSON(func(text string) string { return exact.Marshal(text) })},
	strictJSONFunction: {1, unary(exact.QuoteNonFinite)},
}

func unary(f func(string) string) func([]sqldriver.Value) any {
	return func(args []sqldriver.Value) any { return f(args[0].(string)) }
}

func inZone(convert func(string, *time.Location) string) func([]sqldriver.Value) any {
	return func(args []sqldriver.Value) any {
		zone, known := rows.ParseZone(args[1].(string))
		if !known {
			return nil
		}
		return convert(args[0].(string), zone)
	}
}

func canonicalJSON(invalid func(string) string) func([]sqldriver.Value) any {
	return unary(func(text string) string {
		if canonical, ok := exact.JSON(exact.QuoteNonFinite(text)); ok {
			return canonical
		}
		return invalid(text)
	})
}

// within gives NULL unless two finite numbers are near enough.
func within(near func(a, b, limit exact.Number) bool) func([]sqldriver.Value) any {
	return func(args []sqldriver.Value) any {
		var numbers [3]exact.Number
		for i := range numbers {
			var ok bool
			if numbers[i], ok = exact.ParseNumber(args[i].(string)); !ok {
				return nil
			}
		}
		if !near(numbers[0], numbers[1], numbers[2]) {
			return nil
		}
		return ""
	}
}

type textFunction struct {
	config driver.ScalarFuncConfig
	run    func([]sqldriver.Value) any
}

func (f textFunction) Config() driver.ScalarFuncConfig { return f.config }

func (f textFunction) Executor() driver.ScalarFuncExecutor {
	return driver.ScalarFuncExecutor{RowExecutor: func(args []sqldriver.Value) (any, error) {
		if slices.Contains(args, nil) {
			return nil, nil
		}
		return f.run(args), nil
	}}
}

func registerFunctions(conn *sql.Conn) error {
	varchar, err := driver.NewTypeInfo(driver.TYPE_VARCHAR)
	if err != nil {
		return err
	}
	for name, f := range functions {
		// Only a function that handles NULL itself may return it for other input.
		config := driver.ScalarFuncConfig{InputTypeInfos: slices.Repeat([]driver.TypeInfo{varchar}, f.arity), ResultTypeInfo: varchar, SpecialNullHandling: true}
		if err := driver.RegisterScalarUDF(conn, name, textFunction{config, f.run}); err != nil {
			return err
		}
	}
	return nil
}

//go:build cgo

package duckdb

import (
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Totals lets a table of so many rows be asked for counts and sums.
func (e *Engine) Totals(table rows.Table, count int64) *totals.Side {
	side := &totals.Side{Engine: totaller{checksummer{engine: e}}, Table: engine.Table{Relation: table.Relation}, Rows: count}
	for _, column := range table.Columns {
		own := parseType(column.EffectiveType())
		shared := own.shared()
		if own.is(integer, decimal) && own.whole != unbounded {
			shared.Digits, shared.Scale = own.whole+own.scale, own.scale
		}
		side.Table.Columns = append(side.Table.Columns, engine.Column{Name: column.Name, Type: shared, Lossy: column.Lossy, Native: column})
	}
	return side
}

// totaller gives values as their text. The Native of its columns is a rows.Column.
type totaller struct{ checksummer }

func localField(field engine.Field) local.Field {
	return local.Field{Column: field.Native.(rows.Column), SQL: field.SQL}
}

func (t totaller) SelectExpr(field engine.Field) string { return t.FormatValue(localField(field)) }

func (totaller) Value(_ engine.Column, text rows.Value) rows.Value { return text }

func (t totaller) Comparable(own engine.Field, _ engine.Column) (string, bool) {
	return t.Sortable(localField(own)), own.Class != engine.Unknown
}

func (t totaller) Extreme(function string, field engine.Field, condition string) string {
	field.SQL = fmt.Sprintf("arg_%s(%s, %s) FILTER (%s)", function, field.SQL, t.Sortable(localField(field)), condition)
	return t.SelectExpr(field)
}

func (totaller) Literal(of engine.Column, text string) (engine.Field, bool) {
	field := engine.Field{Column: of}
	stored := operandOf(localField(field)).stored("")
	field.SQL = "TRY_" + cast(call("decode", call("unhex", fmt.Sprintf("'%x'", text))), stored)
	return field, true
}

func (totaller) Day(moment engine.Field) string {
	switch own := operandOf(localField(moment)); {
	case own.isMomentAsText():
		return call("split_part", own.value, "' '", "1")
	case own.name == "TIMESTAMP WITH TIME ZONE":
		// A plain cast goes through the calendar of the session's zone, at many times the cost.
		return fmt.Sprintf("CAST(make_timestamp(epoch_us(%s)) AS DATE)", own.value)
	}
	return cast(moment.SQL, "DATE")
}

func (totaller) SumDigits() int { return maxPrecision }

func (totaller) Total(number engine.Field, scale int, condition string) string {
	value := number.SQL
	switch {
	case number.Class == engine.Float:
		// The function leaves out what is not in the band.
		return call("sum", call(digitsFunction(scale), cast(value, "DOUBLE")))
	case number.Digits > maxPrecision:
		value = "TRY_" + cast(value, "HUGEINT")
	}
	return fmt.Sprintf("sum(CASE WHEN %s THEN %s END)", condition, value)
}

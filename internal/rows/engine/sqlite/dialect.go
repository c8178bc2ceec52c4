package sqlite

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

const utf8Encoding = "UTF-8"

type dialect struct {
	engine.Standard
	// encoding is that of the file's text: UTF-8, UTF-16le or UTF-16be.
	encoding string
}

func (dialect) Syntax() usersql.Syntax {
	return usersql.Syntax{Brackets: true, Backticks: true, TableAfterIn: true}
}

// stored sheds a column's affinity, and the declared type by which the driver would parse its text as a time.
func stored(column string) string { return "(+" + column + ")" }

func asBlob(value string) string { return "CAST(" + value + " AS BLOB)" }

func call(function string, field engine.Field) string {
	class := field.Class
	if field.Native == mixed {
		class = mixed
	}
	return fmt.Sprintf("%s(%s, %d)", function, field.SQL, class)
}

// isBytes reports whether a value is already the bytes of its wire form.
func (d dialect) isBytes(field engine.Field) bool {
	return field.Is(engine.Text) && field.Native != mixed && d.encoding == utf8Encoding
}

func (d dialect) SelectExpr(field engine.Field) string {
	switch {
	case field.Is(engine.Integer, engine.Float, engine.Binary):
		return stored(field.SQL)
	case d.isBytes(field):
		return asBlob(field.SQL)
	}
	return call(wireFunction, field)
}

func (d dialect) Comparable(own engine.Field, other engine.Column) (string, bool) {
	switch {
	case own.Class == engine.Boolean && other.IsNumeric():
		return "(" + call(wireFunction, own) + " = x'31')", true
	case own.IsNumeric() && other.IsNumeric():
		// SQLite compares an integer with a float exactly.
		return stored(own.SQL), true
	case own.Class == other.Class && own.Is(engine.Text, engine.Binary):
		return d.SelectExpr(own), true
	case own.Class == other.Class && own.Is(engine.UUID, engine.Time, engine.JSON), own.IsMoment() && other.IsMoment():
		return call(formFunction, own), true
	}
	return "", false
}

func (d dialect) Ordered(text string) string { return d.Concat(text) }

func (d dialect) Double(field engine.Field) string {
	number, _ := d.Comparable(field, field.Column)
	float := "CAST(" + number + " AS REAL)"
	return engine.BoundedDouble(float, float)
}

func (d dialect) Encode(field engine.Field) (string, bool) {
	if d.isBytes(field) || field.Class == engine.Integer && d.encoding == utf8Encoding {
		return asBlob(field.SQL), true
	}
	return call(encodeFunction, field), field.Class != engine.Unknown
}

func (d dialect) Constant(of engine.Type, spelled string) (engine.Field, bool) {
	field := engine.Field{Column: engine.Column{Type: of}}
	switch of.Class {
	case engine.Integer, engine.Decimal:
		plain := of.Encode(spelled)
		if _, err := strconv.ParseInt(plain, 10, 64); err == nil {
			field.SQL = plain
			return field, true
		}
		x, _ := strconv.ParseFloat(plain, 64)
		field.Class, field.SQL = engine.Decimal, realLiteral(x)
		return field, digits(x) == plain && !math.IsNaN(x)
	case engine.Float:
		x, _ := strconv.ParseFloat(spelled, of.Bits)
		field.SQL = realLiteral(x)
		return field, !math.IsNaN(x)
	case engine.Binary:
		field.SQL = "x" + engine.Literal(of.Encode(spelled))
		return field, true
	case engine.Text:
		// As bytes, it may hold a zero.
		field.SQL = "x'" + hex.EncodeToString([]byte(spelled)) + "'"
		return field, true
	case engine.Boolean, engine.UUID, engine.JSON, engine.Time, engine.Date, engine.Timestamp, engine.ZonedTimestamp:
		_, ok := wire(spelled, of.Class)
		field.SQL = engine.Literal(spelled)
		return field, ok
	default:
		return field, false
	}
}

// realLiteral scales an integer by a power of two, since SQLite may misread the last of 17 digits.
func realLiteral(x float64) string {
	if math.IsInf(x, 0) {
		return fmt.Sprintf("(%.0fe999)", math.Copysign(9, x))
	}
	fraction, exponent := math.Frexp(x)
	return fmt.Sprintf("(%d / 4503599627370496.0 * pow(2, %d))", int64(math.Ldexp(fraction, 53)), exponent-1)
}

func (dialect) Concat(texts ...string) string {
	return concatFunction + "(" + strings.Join(texts, ", ") + ")"
}

// Size is an integer, which Concat spells.
func (dialect) Size(text string) string { return "length(" + text + ")" }

func (dialect) Hash(text string) string { return hashFunction + "(" + text + ")" }

func (dialect) Sum(integers string) string { return sumFunction + "(" + integers + ")" }

func (dialect) Day(moment engine.Field) string {
	return "substr(" + call(wireFunction, moment) + ", 1, 10)"
}

func (dialect) SumDigits() int { return 0 }

func (d dialect) Total(number engine.Field, _ int, _ string) string {
	return totalFunction + "(" + d.SelectExpr(number) + ")"
}

package mysql

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// dialect gives every text as its UTF-8 bytes, which have no collation and are never padded.
type dialect struct{ engine.Standard }

func (dialect) Syntax() usersql.Syntax {
	return usersql.Syntax{
		Backslashes: true, Backticks: true, DoubleQuotedText: true, HashComments: true,
		// A read-only transaction still lets a SELECT write a file or take a lock.
		Forbidden: []string{"INTO", "UPDATE", "LOCK", "GET_LOCK", "NEXTVAL", "SETVAL"},
	}
}

// ManyGroups has the server sort, which takes half as long as updating a work table on disk for each row.
func (dialect) ManyGroups() string { return "SQL_BIG_RESULT " }

func (dialect) Identifier(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func asBytes(value string) string { return "CAST(" + value + " AS BINARY)" }

func asDecimal(value string, digits, scale int) string {
	return fmt.Sprintf("CAST(%s AS DECIMAL(%d,%d))", value, digits, scale)
}

// whollyUnicode are the character sets of which every character has a code point.
var whollyUnicode = []string{"", "binary", "utf8", "utf8mb3", "utf8mb4", "latin1", "utf16", "utf16le", "utf32", "ucs2"}

func asUTF8(field engine.Field) string {
	converted := "CONVERT(" + field.SQL + " USING utf8mb4)"
	if d, _ := field.Native.(declaration); slices.Contains(whollyUnicode, d.charset) {
		return asBytes(converted)
	}
	// The server converts a character that has none to "?". Such text keeps its own bytes, after one that is never UTF-8.
	return fmt.Sprintf("IF(CHAR_LENGTH(REPLACE(%s, '?', '')) = CHAR_LENGTH(REPLACE(%s, '?', '')), %s, CONCAT(x'FF', %s))",
		converted, field.SQL, asBytes(converted), asBytes(field.SQL))
}

// asNumber sheds ZEROFILL, and the hidden digits of a view's quotient. It makes a number of a BIT or YEAR.
func asNumber(field engine.Field) string {
	switch d, _ := field.Native.(declaration); {
	case field.Class == engine.Float:
		// The text of a FLOAT has six digits, and that of a DOUBLE(10,2) two places.
		return "(" + field.SQL + " * 1e0)"
	case field.Class == engine.Decimal:
		return asDecimal(field.SQL, field.Digits, field.Scale)
	case d.base == "bit" || strings.Contains(d.full, "unsigned"):
		return "CAST(" + field.SQL + " AS UNSIGNED)"
	}
	return "CAST(" + field.SQL + " AS SIGNED)"
}

func (dialect) SelectExpr(field engine.Field) string {
	switch {
	case field.IsNumeric():
		return asNumber(field)
	case field.Is(engine.Text, engine.JSON, engine.UUID):
		return asUTF8(field)
	case field.Class == engine.Unknown:
		return "HEX(" + field.SQL + ")"
	}
	// As text, a zero date or 30 February passes through a work table unharmed.
	return asBytes(field.SQL)
}

func (d dialect) Encode(field engine.Field) (string, bool) {
	switch value := d.SelectExpr(field); field.Class {
	case engine.Boolean, engine.Integer, engine.Decimal:
		return withoutTrailingZeros(asBytes(value), field.Scale > 0), true
	case engine.Float:
		mantissa, exponent := engine.FloatEncoding(value, "LN", "2e0")
		return asBytes(fmt.Sprintf("IF(%s = 0, '0', CONCAT(CAST(%s AS SIGNED), 'p', CAST(%s AS SIGNED)))", value, mantissa, exponent)), true
	case engine.Text, engine.JSON, engine.UUID:
		return value, true
	case engine.Binary:
		return asBytes("LOWER(HEX(" + value + "))"), true
	case engine.Date:
		return d.Concat(value, "' 00:00:00'"), true
	case engine.Time, engine.Timestamp, engine.ZonedTimestamp:
		if declared, _ := field.Native.(declaration); declared.scale == 0 && !field.Inferred {
			return value, true
		}
		return fmt.Sprintf("IF(LOCATE('.', %s), %s, %[1]s)", value, withoutTrailingZeros(value, true)), true
	default:
		return "", false
	}
}

func withoutTrailingZeros(text string, hasPoint bool) string {
	if !hasPoint {
		return text
	}
	return "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM " + text + "))"
}

func (dialect) Constant(of engine.Type, wire string) (engine.Field, bool) {
	field := engine.Field{Column: engine.Column{Type: of, Native: declaration{scale: 6}}}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(wire, "-"), ".")
	ok := true
	switch of.Class {
	case engine.Boolean:
		field.SQL = of.Encode(wire)
	case engine.Integer, engine.Decimal:
		field.Type = engine.Type{Class: engine.Decimal, Digits: len(whole) + len(fraction), Scale: len(fraction)}
		field.SQL, ok = literal(wire), field.Digits <= mostDigits && field.Scale <= 30 && strings.Trim(whole, "0123456789") == ""
	case engine.Float:
		field.SQL, ok = literal(of.FormatValue(wire)), !strings.ContainsAny(wire, "NI")
	case engine.Text, engine.JSON, engine.UUID:
		field.SQL = "x'" + hex.EncodeToString([]byte(of.Encode(wire))) + "'"
	case engine.Binary:
		field.SQL = "x" + literal(of.Encode(wire))
	case engine.Date:
		field.SQL = "CAST(" + literal(wire) + " AS DATE)"
	case engine.Time, engine.Timestamp, engine.ZonedTimestamp:
		plain, kind := of.Encode(wire), "DATETIME"
		if of.Class == engine.Time {
			kind = "TIME"
		}
		_, fraction, _ = strings.Cut(plain, ".")
		field.SQL, ok = "CAST("+literal(plain)+" AS "+kind+"(6))", len(fraction) <= 6
	default:
		ok = false
	}
	return field, ok
}

// Concat is NULL past max_allowed_packet, which Query learns from the warning.
func (dialect) Concat(texts ...string) string { return "CONCAT(" + strings.Join(texts, ", ") + ")" }

func (dialect) Size(text string) string { return asBytes("LENGTH(" + text + ")") }

func (dialect) Hash(text string) string {
	return "CAST(CONV(LEFT(SHA2(" + text + ", 256), 15), 16, 10) AS SIGNED)"
}

func (dialect) Dividend(field engine.Field) string { return asNumber(field) }

// Outlying leaves out zero dates and invalid ones, which equal the text that spells them.
func (dialect) Outlying(moment engine.Field) string {
	return fmt.Sprintf("(YEAR(%[1]s) = 0 AND MONTH(%[1]s) > 0)", moment.SQL)
}

const (
	// longestForm is how many bytes of a value its form keeps. It must stay under max_sort_length.
	longestForm = 16000
	// floatDigits is how many digits a decimal may have and still get a FLOAT of its own.
	floatDigits = 6
)

func (d dialect) Comparable(own engine.Field, other engine.Column) (string, bool) {
	switch {
	case own.IsExact() && other.IsExact():
		return exactForm(own, other.Type), true
	case own.Class == engine.Float && other.IsNumeric():
		return asDouble(own), other.Class == engine.Float || fitsFloat(other.Type, own.Bits)
	case own.IsExact() && other.Class == engine.Float:
		if other.Bits == 32 && own.Scale > 0 {
			return "(CAST(" + asNumber(own) + " AS FLOAT) + 0e0)", fitsFloat(own.Type, other.Bits)
		}
		return asDouble(own), fitsFloat(own.Type, other.Bits)
	case own.IsMoment() && other.IsMoment():
		// As numbers, such as 20260304050607.8, zero dates and invalid ones keep their parts.
		if own.Class == engine.Date {
			return asDecimal("CAST("+own.SQL+" AS SIGNED) * 1000000", 20, 6), true
		}
		return asDecimal(own.SQL, 20, 6), true
	case own.Class == engine.Time && other.Class == engine.Time:
		return asDecimal(own.SQL, 13, 6), true
	case own.Class == other.Class && own.Is(engine.Text, engine.Binary, engine.UUID):
		if max(mostBytes(own.Column), mostBytes(other)) > longestForm {
			return d.Ordered(d.SelectExpr(own)), true
		}
		return d.SelectExpr(own), true
	}
	return "", false
}

// asDouble adds zero, which also turns -0.0 into 0.
func asDouble(field engine.Field) string { return "(" + asNumber(field) + " + 0e0)" }

// fitsFloat reports whether each value of an exact type equals one float, and no other value equals that float.
func fitsFloat(exact engine.Type, bits int) bool {
	if bits == 32 && exact.Scale > 0 {
		return exact.Digits <= floatDigits
	}
	return exact.Digits <= engine.DoubleDigits
}

func exactForm(own engine.Field, other engine.Type) string {
	whole, scale := max(own.Digits-own.Scale, other.Digits-other.Scale, 1), max(own.Scale, other.Scale)
	value := asNumber(own)
	switch {
	case scale == 0 && whole < 20 && own.Class != engine.Decimal && other.Class != engine.Decimal:
		return "CAST(" + own.SQL + " AS SIGNED)"
	case own.Class == engine.Decimal && own.Digits == whole+scale && own.Scale == scale:
		return value
	case whole+scale <= mostDigits:
		return asDecimal(value, whole+scale, scale)
	}
	// No DECIMAL holds both, so this is text of a fixed width: the sign, the whole part, complemented if negative, and the rest.
	part := asDecimal("TRUNCATE("+value+", 0)", mostDigits, 0)
	return asBytes(fmt.Sprintf("CONCAT(%[1]s >= 0, LPAD(IF(%[1]s < 0, %[3]s + %[2]s, %[2]s), %[4]d, '0'), %[5]s)",
		value, part, strings.Repeat("9", mostDigits), mostDigits, asDecimal("1 + ("+value+" - "+part+")", scale+1, scale)))
}

// Ordered ends a long text in its SHA-256, since a server takes texts for equal when it sorts them by a prefix that they share.
func (dialect) Ordered(text string) string {
	return asBytes(fmt.Sprintf("IF(LENGTH(%[1]s) <= %[2]d, LEFT(%[1]s, %[2]d), CONCAT(LEFT(%[1]s, %[2]d), UNHEX(SHA2(%[1]s, 256))))", text, longestForm))
}

func (dialect) Same(a, b string) string { return "(" + a + " <=> " + b + ")" }

func (dialect) Double(field engine.Field) string {
	return engine.BoundedDouble(asDouble(field), asDouble(field))
}

func (dialect) Day(moment engine.Field) string { return "LEFT(" + asBytes(moment.SQL) + ", 10)" }

func (dialect) SumDigits() int { return mostDigits }

func (dialect) Total(number engine.Field, scale int, condition string) string {
	return fmt.Sprintf("SUM(IF(%s, %s, NULL))", condition, asDecimal(asNumber(number), mostDigits, scale))
}

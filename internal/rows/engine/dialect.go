package engine

import (
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// Dialect writes the expressions that engines spell differently. Each is NULL exactly
// when its input is, unless it says otherwise, and none fails on a value that a column can hold.
type Dialect interface {
	Hasher
	Totaller
	Syntax() usersql.Syntax
	// SelectExpr is a value as Query needs it to give the wire form. max() must accept it,
	// and lose nothing. For an Unknown type it is some text to show, or a NULL of a text type.
	SelectExpr(field Field) string
	// Comparable is own beside a column of another type, or of its own. The forms of the two have one
	// type, which UNION ALL, GROUP BY and max() accept. They are the Same exactly when the values
	// are equal by the row rules, and sort as the values do: text by code point, NaN last.
	// An engine that has no such form says so, and the rows that may differ are then fetched.
	Comparable(own Field, other Column) (sql string, ok bool)
	// Ordered is the Comparable of text made by Encode or Concat.
	Ordered(text string) string
	// Same is a condition that is true if two forms are equal or both NULL, and else false or unknown.
	Same(a, b string) string
	// Double is a number as the nearest 64-bit float. It is NULL unless that is 0 or between 1e-100 and 1e100 in magnitude.
	Double(field Field) string
}

// Totaller writes what counts and sums of a whole side need.
type Totaller interface {
	// Day is equal for the moments of one day in UTC, and sorts as the days do.
	Day(moment Field) string
	// Total is an aggregate: the exact sum of the numbers that meet a condition, none of which has more
	// than scale decimal places. A float counts as the shortest digits of its 64-bit form.
	Total(number Field, scale int, condition string) string
	// SumDigits is the most digits that a Total holds. If it is 0 there is no bound, and Total is given every row.
	SumDigits() int
}

// Hasher writes checksums that every engine agrees on. Its texts are those that Encode,
// Concat and Size make, and plain ASCII literals in single quotes.
type Hasher interface {
	Identifier(name string) string
	// Encode is a value as the text that Type.Encode gives for it. If that costs too much, other text
	// that stands for no other value will do: such rows are then fetched. A type may have none.
	Encode(field Field) (text string, ok bool)
	// Constant is a value, given in its wire form, in a type of the engine's that holds it exactly.
	Constant(of Type, wire string) (Field, bool)
	// Concat joins texts of any length without cutting them, and is NULL if one is.
	Concat(texts ...string) string
	// Size is the digits of a text's length in UTF-8 bytes.
	Size(text string) string
	// Hash is the first 15 hex digits of the SHA-256 of a text's UTF-8, as a 64-bit integer.
	Hash(text string) string
	// Count and Sum are aggregates that do not overflow. Sum is given integers, and is exact.
	Count(expression string) string
	Sum(integers string) string
}

// Standard writes the parts of a Dialect that most engines take as standard SQL has them.
// An engine embeds it, and replaces those that it spells in its own way.
type Standard struct{}

// Identifier puts a name in double quotes.
func (Standard) Identifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Same is IS NOT DISTINCT FROM.
func (Standard) Same(a, b string) string { return "(" + a + " IS NOT DISTINCT FROM " + b + ")" }

// Count is count().
func (Standard) Count(expression string) string { return "count(" + expression + ")" }

// Sum is sum(), for an engine in which that widens to a decimal.
func (Standard) Sum(integers string) string { return "sum(" + integers + ")" }

// Literal is a string of standard SQL, in which a backslash is itself.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Enclosed puts a user's SQL in parentheses. The line break ends a comment.
func Enclosed(sql string) string { return "(" + sql + "\n)" }

// DoubleDigits is how many digits a decimal may have and still get a 64-bit float of its own.
const DoubleDigits = 15

// BoundedDouble is a number's float within the bounds of Dialect.Double, and else NULL.
func BoundedDouble(number, float string) string {
	return fmt.Sprintf("CASE WHEN %[1]s = 0 OR abs(%[1]s) BETWEEN 1e-100 AND 1e100 THEN %s END", number, float)
}

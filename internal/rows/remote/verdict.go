package remote

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// A server's verdict on two values. Pairs in doubt are fetched, and judged in the embedded engine.
const (
	mismatch = 0
	match    = 1
	inDoubt  = 2
)

// isRounded reports whether --decimals can change a value of the pair.
func (f columnPair) isRounded() bool {
	if f.numbers.Decimals == nil {
		return false
	}
	for _, field := range f.fields {
		whole := field.Class == engine.Integer || field.Class == engine.Decimal && field.Digits > 0 && field.Scale <= *f.numbers.Decimals
		if field.IsNumber() && !whole || field.IsNested() && !f.numbers.CellsOnly {
			return true
		}
	}
	return f.fields[0].IsNumber() != f.fields[1].IsNumber()
}

func (f columnPair) isLenient() bool {
	return f.isRounded() || f.numbers.Rewrites() || f.numbers.Within > 0 || f.numbers.Tolerance != nil && (f.fields[0].IsNumber() || f.fields[1].IsNumber())
}

// isMeasured reports whether the server can tell, but for close calls, if two numbers are near enough.
func (f columnPair) isMeasured() bool {
	tolerance, decimals := f.numbers.Tolerance, f.numbers.Decimals
	return f.isLenient() && !f.numbers.Rewrites() && f.fields[0].IsNumber() && f.fields[1].IsNumber() &&
		(decimals == nil || *decimals <= 100) && (tolerance == nil || tolerance.Amount.Scale() < 100 && tolerance.Amount.WholeDigits() < 100)
}

// verdict judges two forms. NumericMatch is worked in floats, and decides only by a margin far wider than their error.
func (f columnPair) verdict(d engine.Dialect, forms, doubles [2]string) string {
	text := fmt.Sprintf("CASE WHEN %s THEN %d", d.Same(forms[0], forms[1]), match)
	if f.exact && !f.isLenient() {
		return fmt.Sprintf("%s ELSE %d END", text, mismatch)
	}
	if !f.numbers.EmptyIsNull && f.numbers.Map == nil {
		text += fmt.Sprintf(" WHEN %s IS NULL OR %s IS NULL THEN %d", forms[0], forms[1], mismatch)
	}
	if f.isMeasured() {
		var near, far []string
		if f.numbers.Tolerance != nil {
			n, r := f.tolerated(doubles, *f.numbers.Tolerance)
			near, far = append(near, n), append(far, r)
		}
		if f.isRounded() {
			n, r := f.rounded(doubles, *f.numbers.Decimals)
			near, far = append(near, n), append(far, r)
		}
		text += fmt.Sprintf(" WHEN %s THEN %d WHEN %s THEN %d", strings.Join(near, " OR "), match, strings.Join(far, " AND "), mismatch)
	}
	return fmt.Sprintf("%s ELSE %d END", text, inDoubt)
}

// double is a literal that every engine reads as a float, or turns into one beside a float.
func double(x float64) string { return strconv.FormatFloat(x, 'e', -1, 64) }

// slack bounds how far a double is from the number that the row rules take a value for, as a share of it.
func (f columnPair) slack() string {
	if f.fields[0].Bits == 32 || f.fields[1].Bits == 32 {
		return double(1e-6)
	}
	return double(1e-14)
}

// stepOf is the unit of the last digit of an exact number, or 0 if it has none.
func stepOf(t engine.Field) float64 {
	if t.Class == engine.Integer || t.Class == engine.Decimal && t.Digits > 0 {
		return math.Pow10(-t.Scale)
	}
	return 0
}

func (f columnPair) tolerated(x [2]string, limit rows.Tolerance) (near, far string) {
	amount, _ := strconv.ParseFloat(limit.Amount.String(), 64)
	gap := fmt.Sprintf("abs(%s - %s)", x[0], x[1])
	allowed := double(amount)
	if limit.Relative {
		allowed = fmt.Sprintf("%s * CASE WHEN abs(%s) > abs(%s) THEN abs(%[2]s) ELSE abs(%[3]s) END", double(amount/100), x[0], x[1])
	} else if step := min(stepOf(f.fields[0]), stepOf(f.fields[1])); step > 0 && limit.Amount.Scale() <= max(f.fields[0].Scale, f.fields[1].Scale) {
		// The gap is a whole number of steps, so half a step more takes it off the edge.
		allowed = double(amount + step/2)
	}
	margin := fmt.Sprintf("%s * (abs(%s) + abs(%s))", f.slack(), x[0], x[1])
	return fmt.Sprintf("%s + %s < %s", gap, margin, allowed), fmt.Sprintf("%s - %s > %s", gap, margin, allowed)
}

func (f columnPair) rounded(x [2]string, decimals int) (near, far string) {
	// Each number rounds to something between its low and its high.
	var low, high [2]string
	for i, field := range f.fields {
		half := 0.5
		if step := stepOf(field) * math.Pow10(decimals); step < 0.5 {
			// Halves go away from zero, and no value lies within half a step of one.
			half += step / 2
		}
		scaled := fmt.Sprintf("%s * %s", x[i], double(math.Pow10(decimals)))
		round := func(sign string) string {
			moved := fmt.Sprintf("(%s %s %s * abs(%[1]s))", scaled, sign, f.slack())
			return fmt.Sprintf("sign(%s) * floor(abs(%s) + %s)", x[i], moved, double(half))
		}
		low[i], high[i] = round("-"), round("+")
	}
	return fmt.Sprintf("(%s = %s AND %s = %s AND %[1]s = %[3]s)", low[0], high[0], low[1], high[1]),
		fmt.Sprintf("(%s < %s OR %s < %s)", high[0], low[1], high[1], low[0])
}

var notAMatch = fmt.Sprint("<> ", match)

// Package exact reads numbers, timestamps and JSON from text without rounding,
// and gives each value one spelling, so that equal values are equal text.
package exact

import (
	"math/big"
	"strconv"
	"strings"
)

// Number is a finite decimal number: ±Digits × 10^Exponent.
type Number struct {
	Negative bool
	// Digits has no leading or trailing zero, and is empty for zero.
	Digits   string
	Exponent int
}

const (
	// maxExponent keeps a short text such as 1e999999999 from costing gigabytes.
	maxExponent = 9999
	// maxPlainZeros is how many zeros String pads with before it uses an exponent.
	maxPlainZeros = 400
)

// ParseNumber reads -12, 0.50, .5 or 1.5e-7. It refuses 007, +1 and " 1",
// whose spelling may be part of their meaning.
func ParseNumber(text string) (Number, bool) {
	rest, negative := strings.CutPrefix(text, "-")
	whole, rest := leadingDigits(rest)
	if len(whole) > 1 && whole[0] == '0' {
		return Number{}, false
	}
	var fraction string
	if after, ok := strings.CutPrefix(rest, "."); ok {
		if fraction, rest = leadingDigits(after); fraction == "" {
			return Number{}, false
		}
	}
	if whole == "" && fraction == "" {
		return Number{}, false
	}
	exponent := 0
	if rest != "" {
		if rest[0] != 'e' && rest[0] != 'E' {
			return Number{}, false
		}
		var err error
		if exponent, err = strconv.Atoi(rest[1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return Number{}, false
		}
	}
	return newNumber(negative, whole+fraction, exponent-len(fraction)), true
}

func leadingDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

func newNumber(negative bool, digits string, exponent int) Number {
	trimmed := strings.TrimRight(digits, "0")
	if trimmed == "" {
		return Number{}
	}
	return Number{negative, strings.TrimLeft(trimmed, "0"), exponent + len(digits) - len(trimmed)}
}

// NonFinite returns NaN, Infinity or -Infinity if text is a usual spelling of one.
func NonFinite(text string) (string, bool) {
	switch text {
	case "NaN", "nan", "-nan":
		return "NaN", true
	case "Infinity", "infinity", "Inf", "inf":
		return "Infinity", true
	case "-Infinity", "-infinity", "-Inf", "-inf":
		return "-Infinity", true
	}
	return "", false
}

// WholeDigits counts the digits before the decimal point.
func (n Number) WholeDigits() int { return max(len(n.Digits)+n.Exponent, 0) }

// Scale counts the digits needed after the decimal point.
func (n Number) Scale() int { return max(-n.Exponent, 0) }

// String is the one spelling of n. An integer is spelled as databases print it.
func (n Number) String() string {
	sign := ""
	if n.Negative {
		sign = "-"
	}
	switch point := len(n.Digits) + n.Exponent; {
	case n.Digits == "":
		return "0"
	case n.Exponent > maxPlainZeros || point < -maxPlainZeros:
		return sign + n.Digits + "e" + strconv.Itoa(n.Exponent)
	case n.Exponent >= 0:
		return sign + n.Digits + strings.Repeat("0", n.Exponent)
	case point > 0:
		return sign + n.Digits[:point] + "." + n.Digits[point:]
	default:
		return sign + "0." + strings.Repeat("0", -point) + n.Digits
	}
}

// FitsDouble reports whether n is the shortest spelling of some float64, so
// that storing it as one loses nothing.
func (n Number) FitsDouble() bool {
	if len(n.Digits) <= 15 && n.Exponent > -290 && n.Exponent < 290 {
		return true
	}
	value, err := strconv.ParseFloat(n.String(), 64)
	back, _ := ParseNumber(strconv.FormatFloat(value, 'e', -1, 64))
	return err == nil && back == n
}

// Round keeps the given number of decimal places, with halves going away from zero.
func (n Number) Round(places int) Number {
	keep := len(n.Digits) + n.Exponent + places
	switch {
	case keep >= len(n.Digits):
		return n
	case keep < 0:
		return Number{}
	}
	digits := []byte("0" + n.Digits[:keep])
	if n.Digits[keep] >= '5' {
		i := keep
		for ; digits[i] == '9'; i-- {
			digits[i] = '0'
		}
		digits[i]++
	}
	return newNumber(n.Negative, string(digits), -places)
}

// Within reports whether a and b are at most limit apart.
func Within(a, b, limit Number) bool {
	unit := min(a.Exponent, b.Exponent, limit.Exponent)
	gap := a.inUnits(unit)
	return gap.Sub(gap, b.inUnits(unit)).CmpAbs(limit.inUnits(unit)) <= 0
}

// WithinPercent reports whether a and b are at most percent of the larger
// magnitude apart, which gives the same answer with the two swapped.
func WithinPercent(a, b, percent Number) bool {
	unit := min(a.Exponent, b.Exponent)
	larger := a
	if b.inUnits(unit).CmpAbs(a.inUnits(unit)) > 0 {
		larger = b
	}
	product := larger.inUnits(larger.Exponent)
	product.Abs(product).Mul(product, percent.inUnits(percent.Exponent))
	return Within(a, b, newNumber(false, product.String(), larger.Exponent+percent.Exponent-2))
}

// inUnits counts n in units of 10^unit, which must not exceed n.Exponent.
func (n Number) inUnits(unit int) *big.Int {
	count, _ := new(big.Int).SetString("0"+n.Digits+strings.Repeat("0", n.Exponent-unit), 10)
	if n.Negative {
		count.Neg(count)
	}
	return count
}

package exact

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// Sum is a total of numbers that keeps every digit. The zero value is 0.
type Sum struct {
	finite Number
	// special is the sum of the NaNs and infinities, which overrules the rest.
	special float64
}

// ParseSum reads a finite number, NaN or an infinity.
func ParseSum(text string) (Sum, bool) {
	if name, ok := NonFinite(text); ok {
		special, _ := strconv.ParseFloat(name, 64)
		return Sum{special: special}, true
	}
	number, ok := ParseNumber(text)
	return Sum{finite: number}, ok
}

// Plus adds another.
func (s Sum) Plus(other Sum) Sum {
	unit := min(s.finite.Exponent, other.finite.Exponent)
	total := new(big.Int).Add(s.finite.inUnits(unit), other.finite.inUnits(unit))
	return Sum{newNumber(total.Sign() < 0, strings.TrimPrefix(total.String(), "-"), unit), s.special + other.special}
}

// Minus subtracts another.
func (s Sum) Minus(other Sum) Sum {
	other.finite.Negative, other.special = !other.finite.Negative, -other.special
	return s.Plus(other)
}

// Finite reports whether it is neither NaN nor infinite.
func (s Sum) Finite() bool { return s.special == 0 }

// IsZero reports whether it is 0.
func (s Sum) IsZero() bool { return s == Sum{} }

// Format spells it with at least so many decimal places.
func (s Sum) Format(places int) string {
	switch {
	case math.IsNaN(s.special):
		return "NaN"
	case s.special > 0:
		return "Infinity"
	case s.special < 0:
		return "-Infinity"
	}
	text, missing := s.finite.String(), places-s.finite.Scale()
	if missing <= 0 || strings.Contains(text, "e") {
		return text
	}
	if missing == places {
		text += "."
	}
	return text + strings.Repeat("0", missing)
}

// Scale counts the digits needed after the decimal point.
func (s Sum) Scale() int { return s.finite.Scale() }

// Units counts a float's shortest digits in units of 10^-scale, as the low and high words of a signed 128-bit integer.
// The count must be whole, and fit, and the scale be at least 6.
func Units(x float64, scale int) [2]uint64 {
	low, exponent := shortestDigits(math.Abs(x))
	var high uint64
	for zeros := exponent + scale; zeros > 0; zeros -= 15 {
		factor := uint64(math.Pow10(min(zeros, 15)))
		carry, product := bits.Mul64(low, factor)
		low, high = product, high*factor+carry
	}
	if x < 0 {
		negated, borrow := bits.Sub64(0, low, 0)
		low, high = negated, -high-borrow
	}
	return [2]uint64{low, high}
}

// shortestDigits gives the shortest number that is read as x, as digits times a power of ten.
func shortestDigits(x float64) (digits uint64, exponent int) {
	// Most floats in tables are amounts. No two numbers of 15 digits are read as one float, so one that fits is the shortest.
	if millionths := math.Round(x * 1e6); millionths < 1e15 && millionths/1e6 == x {
		return uint64(millionths), -6
	}
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], x, 'e', -1, 64)
	mantissa, power := text[:len(text)-len("e+00")], text[len(text)-len("+00"):]
	if exponent = int(power[1]-'0')*10 + int(power[2]-'0'); power[0] == '-' {
		exponent = -exponent
	}
	for _, digit := range mantissa {
		if digit != '.' {
			digits, exponent = digits*10+uint64(digit-'0'), exponent-1
		}
	}
	return digits, exponent + 1
}

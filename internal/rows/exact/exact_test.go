package exact_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

func TestNumberSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"7.00": "7", "-0.0": "0", ".5": "0.5", "1200": "1200", "1.5E+3": "1500", "-12e-4": "-0.0012", "10e999": "1e1000",
		"007": "", "+1": "", "\t1": "", "1.": "", "-": "", "": "", "1e": "", "1e99999": "", "1_000": "", "0x10": "",
	} {
		got := ""
		if number, ok := exact.ParseNumber(text); ok {
			got = number.String()
		}
		if got != want {
			t.Errorf("%q is spelled %q, want %q", text, got, want)
		}
	}
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(least int) (exact.Number, *big.Rat) {
		text := fmt.Sprintf("%de%d", least+random.IntN(1000-least), random.IntN(5)-3)
		number, _ := exact.ParseNumber(text)
		rational, _ := new(big.Rat).SetString(text)
		return number, rational
	}
	for range 20_000 {
		a, ratA := draw(-1000)
		b, ratB := draw(-1000)
		limit, ratLimit := draw(0)
		places := random.IntN(4)
		if want, _ := exact.ParseNumber(ratA.FloatString(places)); a.Round(places) != want {
			t.Fatalf("%s to %d places is %s, want %s", a, places, a.Round(places), want)
		}
		gap := new(big.Rat).Sub(ratA, ratB)
		if want := gap.Abs(gap).Cmp(ratLimit) <= 0; exact.Within(a, b, limit) != want {
			t.Fatalf("%s within %s of %s should be %t", a, limit, b, want)
		}
		larger := ratA.Abs(ratA)
		if ratB.Abs(ratB).Cmp(larger) > 0 {
			larger = ratB
		}
		larger.Mul(larger, ratLimit).Quo(larger, big.NewRat(100, 1))
		if want := gap.Cmp(larger) <= 0; exact.WithinPercent(a, b, limit) != want {
			t.Fatalf("%s within %s%% of %s should be %t", a, limit, b, want)
		}
	}
}

func TestMoments(t *testing.T) {
	for text, want := range map[string]string{
		"1970-01-02": "86400000000000", "1970-01-01T01:00+01": "0", "1970-01-01 00:00:00.000000001Z": "1", "1970-01-01 00:00:00-0030": "1800000000000",
		"1970-01-01 00:00:00.0000000001": "", "1970-02-30": "", "1970-01-01 24:00:00": "", "1970-01-01x00:00": "", "1970-01-01 ": "",
		"1970-01-01 00:00:00 UTC": "", "1970-01-01 00:00:00+01:00:01": "", "0000-01-01": "",
	} {
		got := ""
		if moment, ok := exact.ParseMoment(text); ok {
			got = moment.Nanoseconds().String()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestJSONSpellings(t *testing.T) {
	for text, want := range map[string]string{
		`{"b": [2, 1.0], "a": {"y": null, "x": "\u003c"}}`: `{"a":{"x":"<","y":null},"b":[2,1]}`,
		`{"a": 2, "a": 1}`:       `{"a":2,"a":1}`,
		`"\ud83d\ude00 \\ud800"`: `"😀 \\ud800"`,
		`"\ud800"`:               "",
		`[1] [2]`:                "",
	} {
		if got, _ := exact.JSON(text); got != want {
			t.Errorf("%s is spelled %s, want %s", text, got, want)
		}
	}
}

func TestUnitsAreAFloatsShortestDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		x := float64(1+random.Int64N(1<<(1+random.IntN(55)))) / []float64{1, 100, 1e6, 1e7, 3}[random.IntN(5)]
		want, _ := new(big.Rat).SetString(fmt.Sprint(x))
		units := exact.Units(x, 20)
		got, _ := new(big.Rat).SetString(fmt.Sprintf("0x%x%016x/100000000000000000000", units[1], units[0]))
		if got.Cmp(want) != 0 {
			t.Fatalf("%v has the units of %s", x, got.FloatString(20))
		}
	}
}

package remote

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// cut divides keys among buckets. Integers go to each in turn, width at a time, so that a run of keys fills few.
// A bucket's number is a multiple of the width.
type cut struct{ buckets, width int64 }

// finer divides each bucket of a cut, so that few keys share one.
func (c cut) finer() cut { return cut{c.buckets * c.width * 1021, 1} }

// primeFrom keeps keys that rise by a round step from crowding into a few buckets.
func primeFrom(n int64) int64 {
	for !big.NewInt(n).ProbablyPrime(0) {
		n++
	}
	return n
}

// bucketOf needs a width of 1 unless the side has a dividend.
func (h hashedSide) bucketOf(c cut) string {
	switch {
	case h.dividend == "":
		return fmt.Sprintf("(%s) %% %d", h.checksummer.Hash(h.key), c.buckets)
	case c.width == 1:
		return fmt.Sprintf("coalesce(abs(%s %% %d), 0)", h.dividend, c.buckets)
	}
	return fmt.Sprintf("coalesce(abs(%[1]s %% %d) - abs(%[1]s %% %[3]d), 0)", h.dividend, c.buckets*c.width, c.width)
}

func (h hashedSide) inBuckets(c cut, listed []int64) string {
	numbers := make([]string, len(listed))
	for i, number := range listed {
		numbers[i] = strconv.FormatInt(number, 10)
	}
	if lister, ok := h.checksummer.(engine.Lister); ok {
		return lister.Among(h.bucketOf(c), numbers)
	}
	return h.bucketOf(c) + " IN (" + strings.Join(numbers, ",") + ")"
}

// sumsQuery gives each bucket's sum, number and rows, and with countsKeys the counts of its keys. The condition may be empty.
func (h hashedSide) sumsQuery(c cut, condition string, countsKeys bool) string {
	p, from := h.checksummer, h.source.Relation+" r"+where(condition)
	if !countsKeys {
		return h.source.Prelude + fmt.Sprintf("SELECT %s AS total, b, %s AS n FROM (SELECT %s AS b, %s AS h FROM %s) r GROUP BY b", p.Sum("h"), p.Count("*"), h.bucketOf(c), p.Hash(h.row), from)
	}
	// Two hashes tell keys apart, since among a billion keys one would not.
	nulls := []string{"0"}
	for _, condition := range h.nullKey {
		nulls = append(nulls, flag(condition))
	}
	number, identity := fmt.Sprint("k1 % ", c.buckets), [2]string{p.Hash(h.key), p.Hash(p.Concat("'+'", h.key))}
	if h.dividend != "" {
		number, identity = "k1", [2]string{h.bucketOf(c), h.dividend}
	}
	keys := fmt.Sprintf("SELECT %s AS b, null_parts, %s AS n, %s AS h FROM (SELECT %s AS k1, %s AS k2, %s AS null_parts, %s AS h FROM %s) r GROUP BY k1, k2, null_parts",
		number, p.Count("*"), p.Sum("h"), identity[0], identity[1], strings.Join(nulls, " + "), p.Hash(h.row), from)
	return h.source.Prelude + fmt.Sprintf("SELECT %s AS total, b, %s AS n, %s AS distinct_keys, %s AS repeated_keys, %s AS null_keys FROM (%s) r GROUP BY b",
		p.Sum("h"), p.Sum("n"), p.Count(when(fmt.Sprint("null_parts < ", max(len(h.nullKey), 1)), "1")), p.Count(when("n > 1", "1")), p.Sum(when("null_parts > 0", "n")), keys)
}

// bucket is what a side holds for some keys. The last three counts come from one side only.
type bucket struct {
	number, rows int64
	// sum is modulo 2^64, which keeps every bit of one row's hash.
	sum                          uint64
	keys, repeatedKeys, nullKeys int64
}

func byNumber(a, b bucket) int { return cmp.Compare(a.number, b.number) }

// wrapped reads digits modulo 2^64.
func wrapped(digits string) (n uint64) {
	for _, digit := range []byte(digits) {
		n = n*10 + uint64(digit-'0')
	}
	return n
}

// tally is what the sums of one cut show.
type tally struct {
	cut
	// differing are the buckets that differ, and expected the rows that each side has in them.
	differing []int64
	expected  [2]int64
	// same adds up the other buckets.
	same bucket
	// lacking counts the rows by which one side's buckets exceed the other's.
	lacking int64
	// changed counts a side's rows in the buckets that differ only in their sums.
	changed int64
}

// add compares the sides' buckets, which are in order.
func (t *tally) add(of [2][]bucket) {
	for len(of[0])+len(of[1]) > 0 {
		first := 0
		if len(of[0]) == 0 || len(of[1]) > 0 && of[1][0].number < of[0][0].number {
			first = 1
		}
		number := of[first][0].number
		var pair [2]bucket
		for i := range of {
			if len(of[i]) > 0 && of[i][0].number == number {
				pair[i], of[i] = of[i][0], of[i][1:]
			}
		}
		t.addPair(number, pair[0], pair[1])
	}
}

func (t *tally) addPair(number int64, source, target bucket) {
	switch {
	case source.rows != target.rows:
		t.lacking += max(source.rows-target.rows, target.rows-source.rows)
	case source.sum != target.sum:
		t.changed += source.rows
	default:
		t.same.rows += source.rows
		t.same.keys += source.keys + target.keys
		t.same.repeatedKeys += source.repeatedKeys + target.repeatedKeys
		t.same.nullKeys += source.nullKeys + target.nullKeys
		return
	}
	t.differing, t.expected = append(t.differing, number), [2]int64{t.expected[0] + source.rows, t.expected[1] + target.rows}
}

func (t *tally) totals() [2]int64 {
	return [2]int64{t.same.rows + t.expected[0], t.same.rows + t.expected[1]}
}

// share is that of the rows in buckets that differ.
func (t *tally) share() float64 { return t.shareOf(t.expected[0] + t.expected[1]) }

func (t *tally) shareOf(rows int64) float64 {
	return float64(rows) / float64(max(2*t.same.rows+t.expected[0]+t.expected[1], 1))
}

// isCoarse reports whether the buckets mostly differ by missing rows, and hold many others beside those.
func (t *tally) isCoarse() bool {
	return 2*t.lacking >= int64(len(t.differing)) && t.expected[0]+t.expected[1] > 2*t.lacking
}

// shareToFetch allows for a finer cut. The buckets that lack no rows tell how much else has changed.
func (t *tally) shareToFetch() float64 {
	if !t.isCoarse() || t.changed+t.same.rows == 0 {
		return t.share()
	}
	lacking := t.shareOf(t.lacking)
	return lacking + (1-lacking)*float64(t.changed)/float64(t.changed+t.same.rows)
}

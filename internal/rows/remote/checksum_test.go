package remote

import (
	"slices"
	"testing"
	"time"
)

func TestSumsBeyond64BitsStillDiffer(t *testing.T) {
	const large, next = "73786976294838206465", "73786976294838206466"
	if got := wrapped(large); got != 1 {
		t.Errorf("2^66 + 1 wrapped to %d", got)
	}
	var all tally
	all.add([2][]bucket{
		{{rows: 70, sum: wrapped(large)}, {number: 1, rows: 70, sum: wrapped(large)}, {number: 4, rows: 2}},
		{{rows: 70, sum: wrapped(large)}, {number: 1, rows: 70, sum: wrapped(next)}, {number: 3, rows: 1}},
	})
	if !slices.Equal(all.differing, []int64{1, 3, 4}) || all.expected != [2]int64{72, 71} || all.same.rows != 70 || all.lacking != 3 {
		t.Errorf("the tally is %+v", all)
	}
}

func TestStreamingNeedsAFastLinkAndCoresToLoadIt(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		pace
		cores  int
		stream bool
	}{
		{pace{ms, 45 * ms, 25 * ms, 3e6}, 8, true},
		{pace{ms, 45 * ms, 25 * ms, 3e6}, 1, false},
		{pace{20 * ms, 65 * ms, 260 * ms, 3e6}, 64, false},
	} {
		if got := c.favoursStream(c.cores); got != c.stream {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

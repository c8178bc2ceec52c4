package exact

import (
	"math/big"
	"strings"
	"time"
)

// An instant is the digits of a moment's nanoseconds since 1970, with any finer ones after a point.
// These functions leave other text as it is.

// Truncate cuts an instant down to a multiple of a span.
func Truncate(instant string, span time.Duration) string {
	whole, _, _ := strings.Cut(instant, ".")
	count, ok := new(big.Int).SetString(whole, 10)
	if !ok {
		return instant
	}
	return count.Sub(count, new(big.Int).Mod(count, big.NewInt(int64(span)))).String()
}

// ToClock is what a clock in a zone showed at an instant. Two instants give each time of an hour that is repeated.
func ToClock(instant string, zone *time.Location) string {
	return shift(instant, func(seconds int64) int64 { return offsetAt(seconds, zone) })
}

// SkipGap moves a clock's time that the zone skipped forward by the length of the gap, as PostgreSQL and Java do.
func SkipGap(clock string, zone *time.Location) string {
	const day = 24 * 60 * 60
	return shift(clock, func(seconds int64) int64 {
		before, after := offsetAt(seconds-day, zone), offsetAt(seconds+day, zone)
		if after > before && offsetAt(seconds-before, zone) == after && offsetAt(seconds-after, zone) == before {
			return after - before
		}
		return 0
	})
}

func offsetAt(seconds int64, zone *time.Location) int64 {
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

func shift(instant string, by func(seconds int64) int64) string {
	whole, _, _ := strings.Cut(instant, ".")
	count, ok := new(big.Int).SetString(whole, 10)
	if !ok {
		return instant
	}
	seconds := by(new(big.Int).Div(count, big.NewInt(1e9)).Int64())
	if seconds == 0 {
		return instant
	}
	return count.Add(count, big.NewInt(seconds*1e9)).String() + instant[len(whole):]
}

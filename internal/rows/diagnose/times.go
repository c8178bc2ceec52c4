package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
)

const day = 24 * time.Hour

// shift is to less from. Times of day take the shorter way round the clock.
func (c change) shift() (time.Duration, bool) {
	const century = 100 * 365 * day
	shift := c.to.moment.Sub(c.from.moment)
	if c.from.isClock && shift.Abs() > day/2 {
		shift -= shift.Round(day)
	}
	return shift, c.moments() && shift != 0 && shift.Abs() < 2*century
}

// timeUnits go from fine to coarse.
var timeUnits = []struct {
	length     time.Duration
	name, rule string
}{
	{100, "100 ns", "100ns"}, {time.Microsecond, "the microsecond", "1us"}, {10 * time.Microsecond, "10 µs", "10us"}, {100 * time.Microsecond, "100 µs", "100us"},
	{time.Millisecond, "the millisecond", "1ms"}, {10 * time.Millisecond, "10 ms", "10ms"}, {100 * time.Millisecond, "100 ms", "100ms"},
	{time.Second, "the second", "1s"}, {time.Minute, "the minute", "1m"}, {time.Hour, "the hour", "1h"}, {day, "the day", "1d"},
}

// showDuration reads "5 h 30 min", with no sign.
func showDuration(d time.Duration) string {
	var parts []string
	if d = d.Abs(); d >= day {
		parts = append(parts, english.Plural(int(d/day), "day", ""))
	}
	if hours := d % day / time.Hour; hours > 0 {
		parts = append(parts, fmt.Sprintf("%d h", hours))
	}
	if minutes := d % time.Hour / time.Minute; minutes > 0 {
		parts = append(parts, fmt.Sprintf("%d min", minutes))
	}
	if rest := d % time.Minute; rest > 0 {
		parts = append(parts, plainNumber(float64(rest)/1e9)+" s")
	}
	return strings.Join(parts, " ")
}

// roundedUp drops the units of a bound that are too small to matter.
func roundedUp(d time.Duration) time.Duration {
	for _, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if d >= 10*unit {
			return (d + unit - 1).Truncate(unit)
		}
	}
	return d
}

func timeShift(s sample) []pattern {
	allows := func(c change) (span, bool) {
		shift, ok := c.shift()
		return around(float64(shift), 0), ok
	}
	// The step is that of the values, so that of dates is a day.
	step := day
	for _, c := range s.changes {
		for step > time.Second && c.moments() && (!isWhole(c.from.moment, step) || !isWhole(c.to.moment, step)) {
			step = map[time.Duration]time.Duration{day: time.Minute, time.Minute: time.Second}[step]
		}
	}
	return constant{allows: allows, alike: opposedOrNext(float64(step)), build: func(shared span) pattern {
		shift := time.Duration(shared.low)
		p := pattern{
			phrase: fmt.Sprintf("are %s %s in %s", showDuration(shift), bySign(shared.low, "later", "earlier"), s.to.label),
			fits:   func(c change) bool { own, ok := allows(c); return ok && own == shared },
		}
		if inMicroseconds(s.from) && inMicroseconds(s.to) {
			// The bounds are within the years 1 to 9999, which are those that read takes.
			p.shortcut = fmt.Sprintf("epoch_us(%[1]s) BETWEEN -5e16 AND 24e16 AND CAST(epoch_us(%[2]s) AS HUGEINT) - epoch_us(%[1]s) = %[3]d", s.from.SQL, s.to.SQL, shift.Microseconds())
		}
		steps := shift
		for _, unit := range timeUnits {
			if shift%unit.length == 0 {
				steps = shift / unit.length
			}
		}
		p.alone, p.beside = needed(float64(steps))
		switch {
		case isZoneOffset(shift):
			p.kind, p.alone, p.beside, p.variants = rows.TimeShift, min(p.alone, 3), min(p.beside, 5), []variant{fixedZone(s, shift)}
		case shift.Abs() <= time.Minute:
			p.variants = []variant{{rule: withinTime(shift)}}
		}
		// One time that always becomes another is a mapping, or a default.
		if s.where(p.fits).varies(2) {
			p.kind = rows.TimeShift
		}
		return p
	}}.standingOut(s)
}

func withinTime(d time.Duration) string {
	return "within:" + strings.Replace(d.Abs().String(), "µ", "u", 1)
}

func inMicroseconds(s side) bool {
	return s.EffectiveType() == "TIMESTAMP" || s.EffectiveType() == "TIMESTAMP WITH TIME ZONE"
}

func isWhole(moment time.Time, unit time.Duration) bool { return moment.Truncate(unit).Equal(moment) }

func timeCut(s sample) (patterns []pattern) {
	if !slices.ContainsFunc(s.changes, change.moments) {
		return nil
	}
	for _, unit := range timeUnits {
		near := func(c change) bool {
			shift, ok := c.shift()
			return ok && shift.Abs() < 2*unit.length && !isWhole(c.from.moment, unit.length)
		}
		cut := pattern{
			kind: rows.TimeCut, phrase: fmt.Sprintf("are cut to %s in %s", unit.name, s.to.label), alone: 1, beside: 3, near: near, chance: 0.2,
			fits:     func(c change) bool { return near(c) && c.from.moment.Truncate(unit.length).Equal(c.to.moment) },
			almost:   func(c change) bool { return near(c) && isWhole(c.to.moment, unit.length) },
			variants: []variant{{rule: "truncate:" + unit.rule}},
		}
		if s.reversed || unit.length == time.Minute || unit.length == time.Hour {
			cut.alone, cut.beside = 3, 5
		}
		if s.to.Kind == rows.Date && s.from.Kind != rows.Date {
			cut.alone, cut.beside = 1, 3
		}
		nearest := cut
		nearest.phrase, nearest.alone = fmt.Sprintf("are rounded to %s in %s", unit.name, s.to.label), cut.alone+1
		nearest.fits = func(c change) bool { shift, _ := c.shift(); return cut.almost(c) && shift.Abs() <= unit.length/2 }
		nearest.variants = []variant{{rule: withinTime(unit.length / 2), holds: func(c change) bool {
			// The rule does not go round the clock.
			return c.to.moment.Sub(c.from.moment).Abs() <= unit.length/2
		}}}
		patterns = append(patterns, cut, nearest)
	}
	return append(patterns, ticks(s))
}

// ticks is the rounding of SQL Server's datetime, whose milliseconds end in 0, 3 or 7.
func ticks(s sample) pattern {
	near := func(c change) bool { shift, ok := c.shift(); return ok && shift.Abs() < 10*time.Millisecond }
	return pattern{
		kind: rows.TimeCut, phrase: "are rounded to 1/300 s in " + s.to.label + ", as SQL Server's datetime is", alone: 5, beside: 7, near: near, chance: 0.4,
		variants: []variant{{rule: "within:2ms"}},
		fits: func(c change) bool {
			fraction := time.Duration(c.to.moment.Nanosecond())
			tick := (fraction*300 + time.Second/2) / time.Second * time.Second / 300
			return near(c) && c.to.moment.Sub(c.from.moment).Abs() <= 2*time.Millisecond &&
				(fraction == tick.Round(time.Millisecond) || (fraction-tick).Abs() < time.Microsecond)
		},
	}
}

// writtenDate is one such as 03/04/2024, in which the day or the month may be first.
var writtenDate = regexp.MustCompile(`^(\d\d?)([./-])(\d\d?)([./-]\d{4}(?:\D.*)?)$`)

func dayMonthSwapped(s sample) []pattern {
	sameYear := func(c change) bool { return c.moments() && c.from.moment.Year() == c.to.moment.Year() }
	return []pattern{{
		kind: rows.DayMonthSwapped, phrase: "have day and month swapped", alone: 1, beside: 2, chance: 1.0 / 300,
		near: func(c change) bool { return sameYear(c) || !c.moments() },
		fits: func(c change) bool {
			if !c.moments() {
				from := c.from.Text
				return s.from.Kind == rows.Text && len(from) == len(c.to.Text) && from != c.to.Text && strings.IndexAny(from, "./-") > 0 && from[0] <= '3' &&
					writtenDate.ReplaceAllString(from, "$3$2$1$4") == c.to.Text
			}
			from, to := c.from.moment, c.to.moment
			return sameYear(c) && from.Day() != to.Day() && from.Day() == int(to.Month()) && int(from.Month()) == to.Day() && to.Sub(from)%day == 0
		},
	}}
}

package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// zones have one name for each usual way of saving daylight. Where the rows fit several, the first is reported.
var zones = sync.OnceValue(func() (loaded []*time.Location) {
	for name := range strings.FieldsSeq(`Europe/Berlin Europe/London Europe/Athens America/New_York America/Chicago America/Denver America/Los_Angeles
		America/Halifax America/Anchorage America/St_Johns Australia/Sydney Australia/Adelaide Pacific/Auckland America/Santiago America/Sao_Paulo
		America/Mexico_City America/Asuncion America/Havana America/Nuuk Atlantic/Azores Asia/Jerusalem Asia/Beirut Asia/Tehran Asia/Amman
		Africa/Cairo Africa/Casablanca Europe/Chisinau Europe/Istanbul Europe/Moscow`) {
		if zone, ok := rows.ParseZone(name); ok {
			loaded = append(loaded, zone)
		}
	}
	return loaded
})

func isZoneOffset(shift time.Duration) bool {
	return shift%(15*time.Minute) == 0 && shift.Abs() >= time.Hour && shift.Abs() <= 14*time.Hour
}

func offsetAt(zone *time.Location, moment time.Time) time.Duration {
	_, seconds := moment.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// zoneShift finds times that are in UTC on one side, and on the other in a zone whose offset changes.
func zoneShift(s sample) (patterns []pattern) {
	shifted := s.where(func(c change) bool { shift, ok := c.shift(); return ok && !c.from.isClock && isZoneOffset(shift) })
	if len(shifted.changes) == 0 {
		return nil
	}
	for _, zone := range zones() {
		fits := func(c change) bool {
			shift, ok := c.shift()
			if !ok || !isZoneOffset(shift) {
				return false
			}
			// A time in the hour that the clocks skip is read with the offset from before it.
			offset := offsetAt(zone, c.from.moment)
			return shift == offset || shift < offset && shift == offsetAt(zone, c.from.moment.Add(-time.Hour))
		}
		fitting := shifted.where(fits)
		var offsets tally[time.Duration]
		for _, c := range fitting.changes {
			shift, _ := c.shift()
			offsets.add(shift)
		}
		if len(offsets.seen) < 2 && !onlyInSummer(fitting, zone) {
			continue
		}
		slices.Sort(offsets.seen)
		var amounts []string
		for _, offset := range offsets.seen {
			amounts = append(amounts, showDuration(offset))
		}
		patterns = append(patterns, pattern{
			kind: rows.TimeShift, fits: fits, alone: 4, beside: 12,
			phrase: fmt.Sprintf("are in %s time in %s and in UTC in %s, so %s %s", zone, s.to.label, s.from.label,
				english.WordSeries(amounts, "or"), bySign(float64(offsets.seen[0]), "later", "earlier")),
			almost:   func(c change) bool { shift, ok := c.shift(); return ok && offsets.counts[shift] > 0 },
			variants: []variant{{rule: zoneRule(s, zone.String()), oneSided: true, spared: onUTC(zone, fitting)}},
		})
	}
	return patterns
}

// period includes its start, but not its end.
type period struct{ start, end time.Time }

// onUTC lists the periods around some changes in which a zone's clocks show UTC.
func onUTC(zone *time.Location, s sample) (periods []period) {
	const mostTransitions, year = 200, 365 * day
	byTime := func(a, b change) int { return a.from.moment.Compare(b.from.moment) }
	start, last := slices.MinFunc(s.changes, byTime).from.moment.Add(-year), slices.MaxFunc(s.changes, byTime).from.moment.Add(year)
	for i := 0; i < mostTransitions && !start.IsZero() && start.Before(last); i++ {
		_, end := start.In(zone).ZoneBounds()
		if offsetAt(zone, start) == 0 && !end.IsZero() {
			periods = append(periods, period{start.UTC(), end.UTC()})
		}
		start = end
	}
	return periods
}

// onlyInSummer reports whether the zone is on UTC in winter, some rows match, and the changes fill a summer.
func onlyInSummer(s sample, zone *time.Location) bool {
	const leastWeeks = 24
	weeks := map[int]bool{}
	for _, c := range s.changes {
		weeks[c.from.moment.YearDay()/7] = true
	}
	return !s.everyRow && len(weeks) >= leastWeeks && offsetAt(zone, time.Date(2020, 1, 15, 0, 0, 0, 0, time.UTC)) == 0
}

// zoneRule says that to holds the zone's clock. It names the side only where the types would suggest the other.
func zoneRule(s sample, zone string) string {
	if s.to.Kind != rows.ZonedTimestamp || s.from.Kind == rows.ZonedTimestamp {
		return "zone:" + zone
	}
	if s.reversed {
		return "source-zone:" + zone
	}
	return "target-zone:" + zone
}

// fixedZone takes for local the side whose type has no zone, or else the one that makes the offset a usual one.
func fixedZone(s sample, shift time.Duration) variant {
	american := shift%time.Hour == 0 && shift.Abs() >= 4*time.Hour && shift.Abs() <= 8*time.Hour
	if fromZoned, toZoned := s.from.Kind == rows.ZonedTimestamp, s.to.Kind == rows.ZonedTimestamp; toZoned && !fromZoned || toZoned == fromZoned && shift < 0 && !american {
		shift = -shift
	}
	return variant{rule: "zone:" + time.Time{}.In(time.FixedZone("", int(shift.Seconds()))).Format("-07:00"), oneSided: true}
}

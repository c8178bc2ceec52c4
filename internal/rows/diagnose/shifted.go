package diagnose

import (
	"slices"
	"time"
)

// shiftedAndCut finds times that moved to another zone and lost digits too, as in a column of a coarser type.
func shiftedAndCut(s sample) (patterns []pattern) {
	near := s.where(func(c change) bool {
		shift, ok := c.shift()
		offset := shift.Round(15 * time.Minute)
		return ok && isZoneOffset(offset) && shift != offset && (shift-offset).Abs() < time.Minute
	})
	for _, unit := range slices.Backward(timeUnits) {
		if unit.length > time.Minute || 2*near.count(func(c change) bool { return isWhole(c.to.moment, unit.length) }) <= len(near.changes) {
			continue
		}
		patterns = shiftedAfter(s, "cut to "+unit.name, "truncate:"+unit.rule, func(t time.Time) time.Time { return t.Truncate(unit.length) })
		return append(patterns, shiftedAfter(s, "rounded to "+unit.name, withinTime(unit.length/2), func(t time.Time) time.Time { return t.Round(unit.length) })...)
	}
	return nil
}

// shiftedAfter finds the change of zone that is left once the sound side is made as coarse.
func shiftedAfter(s sample, words, rule string, coarsen func(time.Time) time.Time) []pattern {
	coarse := func(c change) change {
		from := *c.from
		from.moment = coarsen(from.moment)
		return change{&from, c.to}
	}
	rest := s.with(nil)
	for _, c := range s.changes {
		if shift, ok := coarse(c).shift(); ok && isZoneOffset(shift) {
			rest.changes = append(rest.changes, coarse(c))
		}
	}
	shift, ok := bestOf([]kind{{zoneShift, true}, {timeShift, false}}, rest, pattern.possible)
	if !ok || shift.kind == "" {
		return nil
	}
	both := shift.variants[0]
	both.rule, both.holds = both.rule+","+rule, nil
	return []pattern{{
		kind: shift.kind, phrase: shift.phrase + ", and " + words + " in " + s.to.label, alone: max(shift.alone, 3), beside: max(shift.beside, 5),
		fits: func(c change) bool { return shift.fits(coarse(c)) }, variants: []variant{both},
	}}
}

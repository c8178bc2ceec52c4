package rows

import (
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// StandIns lists the values that the target could hold in place of one of the source's, best first.
// It follows every rule but those for numbers, which depend on the target's type.
func (m NumericMatch) StandIns(value Value) []Value {
	own := []Value{value}
	if tidy := m; !value.Null {
		tidy.IgnoreCase = false
		own = append(own, tidy.tidy(value))
	} else if m.EmptyIsNull {
		own = append(own, Value{})
	}
	if m.Zone != nil || m.Truncate > 0 || m.Within > 0 {
		if moment, ok := exact.ParseMoment(strings.TrimSpace(value.Text)); ok {
			own = m.momentsFor(own, moment.Time.UTC())
		}
	}
	if m.Map != nil {
		own = m.Map.translate(m.tidy(value), own)
	}
	return slices.Compact(own)
}

// momentsFor moves a time to the target's side of a zone, and then offers it with ever fewer digits.
func (m NumericMatch) momentsFor(own []Value, at time.Time) []Value {
	spell := func(t time.Time) Value { return Value{Text: t.Format(time.DateTime + ".999999999")} }
	if m.Zone != nil {
		at = m.Zone.convert(at)
		own = []Value{spell(at)}
	}
	for _, unit := range []time.Duration{time.Microsecond, time.Millisecond, time.Second, time.Minute, 24 * time.Hour} {
		// Under a zone, a day is cut on the clock.
		truncates := m.Truncate > 0 && m.Truncate%unit == 0 && (m.Zone == nil || unit <= time.Minute)
		if cut := at.Truncate(unit); truncates || m.Truncate == 0 && at.Sub(cut) <= m.Within {
			own = append(own, spell(cut))
		}
	}
	return own
}

// convert gives the target's reading for one of the source's. Both are held as UTC.
func (z Zone) convert(at time.Time) time.Time {
	zone, _ := ParseZone(z.Name)
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	if z.Side != 0 {
		return at.Add(offset(at))
	}
	// The earlier offset holds for a time that was repeated or skipped.
	before, after := offset(at.AddDate(0, 0, -1)), offset(at.AddDate(0, 0, 1))
	if offset(at.Add(-before)) != before && offset(at.Add(-after)) == after {
		return at.Add(-after)
	}
	return at.Add(-before)
}

// translate puts the values that the map pairs with a tidied one before or after its own.
func (m *ValueMap) translate(value Value, own []Value) []Value {
	value = meaning(value, m.columns)
	from := slices.Index(m.meanings[0], value)
	if from != none && m.Side != 1 {
		if own = slices.Insert(own, 0, m.given[1][from]); m.Side == 0 {
			return own[:1]
		}
		return own
	}
	if from != none {
		// In the target, it would be mapped to another.
		own = nil
	}
	var others []Value
	for i, to := range m.meanings[1] {
		if to == value && m.Side != 0 {
			others = append(others, m.given[0][i])
		}
	}
	if m.Side == 1 || m.columns[0].Kind != m.columns[1].Kind && !value.Null {
		return append(others, own...)
	}
	return append(own, others...)
}

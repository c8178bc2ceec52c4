package exact

import (
	"math/big"
	"strings"
	"time"
)

// Moment is a date or timestamp, and how much of one its text spelled out.
type Moment struct {
	// Time is in UTC where the text names no zone.
	Time           time.Time
	HasTime, Zoned bool
	// FractionDigits counts the digits of the second, without trailing zeros.
	FractionDigits int
}

// ParseMoment reads an ISO 8601 date, or a date and time with an optional offset.
func ParseMoment(text string) (Moment, bool) {
	const dateLength = len(time.DateOnly)
	if len(text) < dateLength || text[4] != '-' {
		return Moment{}, false
	}
	var moment Moment
	layout := time.DateOnly
	if len(text) > dateLength {
		clock, zone := text[dateLength+1:], ""
		if at := strings.IndexAny(clock, "Z+-"); at >= 0 {
			clock, zone = clock[:at], clock[at:]
		}
		clock, fraction, _ := strings.Cut(clock, ".")
		clockLayout, zoneLayout := clockLayouts[len(clock)], zoneLayouts[len(zone)]
		// time.Parse would drop a tenth digit without a word.
		if clockLayout == "" || len(fraction) > 9 || text[dateLength] != ' ' && text[dateLength] != 'T' {
			return Moment{}, false
		}
		layout += text[dateLength:dateLength+1] + clockLayout + zoneLayout
		moment = Moment{HasTime: true, Zoned: zone != "", FractionDigits: len(strings.TrimRight(fraction, "0"))}
	}
	var err error
	moment.Time, err = time.Parse(layout, text)
	return moment, err == nil && moment.Time.Year() > 0
}

// Layouts by the length of the text they read.
var (
	clockLayouts = map[int]string{5: "15:04", 8: time.TimeOnly}
	zoneLayouts  = map[int]string{1: "Z07", 3: "Z07", 5: "Z0700", 6: "Z07:00"}
)

// Nanoseconds counts from 1970 in UTC. The count can exceed 64 bits.
func (m Moment) Nanoseconds() *big.Int {
	count := big.NewInt(m.Time.Unix())
	return count.Mul(count, big.NewInt(1e9)).Add(count, big.NewInt(int64(m.Time.Nanosecond())))
}

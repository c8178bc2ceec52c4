package rows

import (
	"regexp"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own.
)

// Zone says that one side holds what a clock in a zone showed, and the other UTC.
type Zone struct {
	Name string
	// Side holds the zone's clock. It is -1 until the rows have shown which does.
	Side int
	// Optional is set if the rows may also show that neither does.
	Optional bool
}

// zoneName keeps out what means the machine's own zone, such as localtime.
var zoneName = regexp.MustCompile(`^[A-Z][\w/+-]*$`)

// knownZones keeps those that were read, since a zone is asked for with each value.
var knownZones sync.Map

// ParseZone reads a name such as Europe/Berlin, or an offset such as +05:30.
func ParseZone(name string) (*time.Location, bool) {
	if known, ok := knownZones.Load(name); ok {
		return known.(*time.Location), true
	}
	zone, ok := loadZone(name)
	if ok {
		knownZones.Store(name, zone)
	}
	return zone, ok
}

func loadZone(name string) (*time.Location, bool) {
	for _, layout := range []string{"-07:00", "-07"} {
		if at, err := time.Parse(layout, name); err == nil {
			_, offset := at.Zone()
			return time.FixedZone(name, offset), true
		}
	}
	if !zoneName.MatchString(name) || name == "Local" {
		return nil, false
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil
}

// settle takes the side whose type has no zone for the clock, if the other's has one.
func (z Zone) settle(columns [2]Column) *Zone {
	if z.Side == none && zonedOnOneSide(columns[0], columns[1]) {
		z.Side = slices.IndexFunc(columns[:], func(c Column) bool { return c.Kind != ZonedTimestamp })
	}
	return &z
}

func zonedOnOneSide(source, target Column) bool {
	return (source.Kind == ZonedTimestamp) != (target.Kind == ZonedTimestamp) && source.Kind.IsMoment() && target.Kind.IsMoment()
}

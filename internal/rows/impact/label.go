package impact

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// label is the same for equal values of either side, whatever their types.
type label struct {
	// rank puts NULL first, and number orders numbers.
	rank   int
	number float64
	text   string
}

func (a label) compare(b label) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
}

// labeller knows the two columns by which rows are divided, and the unit to which dates are cut.
type labeller struct {
	of   [2]rows.Column
	unit string
}

var (
	layouts = map[string]string{"day": time.DateOnly, "month": "2006-01", "year": "2006", "": time.DateTime + ".999999999"}
	bits    = map[string]string{"true": "1", "t": "1", "false": "0", "f": "0"}
)

func (l labeller) either(kinds ...rows.Kind) bool {
	return slices.Contains(kinds, l.of[0].Kind) || slices.Contains(kinds, l.of[1].Kind)
}

// label returns the group of a value, and what to show for that group.
func (l labeller) label(value rows.Value) (label, rows.Value) {
	text := value.Text
	switch {
	case value.Null:
		return label{}, value
	case l.unit != "" || l.either(rows.Date, rows.Timestamp, rows.ZonedTimestamp):
		if moment, ok := exact.ParseMoment(text); ok {
			text = moment.Time.UTC().Format(layouts[l.unit])
		}
		if l.unit != "" {
			// A day that no calendar has, or beyond year 9999, is a group of its own.
			text, _, _ = strings.Cut(text, " ")
			value.Text = text
		}
	case l.either(rows.Number, rows.Boolean):
		if number, ok := exact.ParseNumber(cmp.Or(bits[strings.ToLower(text)], text)); ok {
			nearest, _ := strconv.ParseFloat(number.String(), 64)
			return label{1, nearest, number.String()}, value
		}
	case l.of[0].EffectiveType() == "UUID" || l.of[1].EffectiveType() == "UUID":
		text = strings.ToLower(text)
	}
	return label{rank: 2, text: text}, value
}

package report

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

var (
	isoDate        = regexp.MustCompile(`^\d{4,}-\d\d-\d\d$`)
	isoTimestamp   = regexp.MustCompile(`^\d{4,}-\d\d-\d\d \d`)
	secondFraction = regexp.MustCompile(`\.\d+`)
)

// valueJSON spells a value so that nothing is lost.
func valueJSON(text string, column rows.Column) any {
	switch column.Kind {
	case rows.Number, rows.Boolean, rows.Nested:
		// NaN and the infinities are no JSON, and stay strings.
		if json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	case rows.Date:
		if isoDate.MatchString(text) {
			return text + "T00:00:00"
		}
	case rows.Time, rows.Timestamp, rows.ZonedTimestamp:
		if isoTimestamp.MatchString(text) {
			text = strings.Replace(text, " ", "T", 1)
		}
		return secondFraction.ReplaceAllStringFunc(text, func(fraction string) string {
			if len(fraction) > len(".123456") {
				return (fraction + "00")[:len(".123456789")]
			}
			return (fraction + "00000")[:len(".123456")]
		})
	default:
	}
	return text
}

package unpaired

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// guessGroups proposes the commonest of a column's values, or of its days, that at least so many rows have.
func guessGroups(column rows.Pair, kind rows.Kind, values []rows.Value, least int) []span {
	const mostInColumn = 8
	groups := map[rows.Value]span{}
	for _, value := range values {
		name, day := value, !value.Null && (kind == rows.Timestamp || kind == rows.ZonedTimestamp)
		if day {
			name.Text = dayOf(value.Text)
		}
		groups[name] = span{column: column, day: day, low: value, high: value, free: groups[name].free + 1}
	}
	maps.DeleteFunc(groups, func(_ rows.Value, group span) bool { return group.free < int64(least) })
	commonest := slices.SortedFunc(maps.Values(groups), func(a, b span) int {
		return cmp.Or(cmp.Compare(b.free, a.free), strings.Compare(a.low.Text, b.low.Text))
	})
	return commonest[:min(len(commonest), mostInColumn)]
}

func dayOf(moment string) string {
	day, _, _ := strings.Cut(moment, " ")
	return day
}

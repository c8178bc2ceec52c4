package usersql

import (
	"strings"
	"testing"
)

func TestColumnsOf(t *testing.T) {
	for condition, want := range map[string]string{
		"date >= DATE '2024-01-01' AND NOT deleted":                         "date deleted",
		"day > current_date - INTERVAL 3 DAY OR day IS NOT NULL":            "day",
		`t."Order Date" BETWEEN a AND b::date`:                              `"Order Date" a b`,
		"[at] > DATEADD(day, -1, GETDATE()) AND CAST(n AS int) NOT IN (1)":  "[at] n",
		"extract(year FROM seen) = 2024 -- or id":                           "seen",
		"id IN (SELECT other FROM x WHERE y) AND tag IN ['a', 'b']":         "id tag",
		"at < TIMESTAMP WITH TIME ZONE '2024-01-01' AND name LIKE N'a AND'": "at name",
		"CASE WHEN a THEN b ELSE point.x END = true":                        "a b point",
	} {
		if got := strings.Join(ColumnsOf(condition), " "); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
}

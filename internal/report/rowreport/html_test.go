package rowreport

import (
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

func TestSidesAreCalledByWhatTellsThemApart(t *testing.T) {
	for _, c := range [][4]string{
		{"dev.sales.orders", "prod.sales.orders", "dev", "prod"},
		{"sales.orders", "sales.orders_v2", "orders", "orders_v2"},
		{"dev/orders.csv", "prod/orders.csv", "dev", "prod"},
		{"a.duckdb:orders", "b.duckdb:orders", "a", "b"},
		{"before.csv", "after.parquet", "before.csv", "after.parquet"},
		{"orders", "archive.orders", "orders", "archive.orders"},
		{`s."a.b"`, `s."c.b"`, `"a.b"`, `"c.b"`},
		{"a.csv (source)", "a.csv (target)", "a.csv (source)", "a.csv (target)"},
		{"v1.2.csv", "v1.3.csv", "v1.2.csv", "v1.3.csv"},
	} {
		if a, b := distinctParts(c[0], c[1]); a != c[2] || b != c[3] {
			t.Errorf("%s and %s are called %s and %s, want %s and %s", c[0], c[1], a, b, c[2], c[3])
		}
	}
}

// oneMatchingRow has the columns id and note on each side, and compares only id.
func oneMatchingRow() *rows.Result {
	columns := []rows.Column{{Name: "id", Type: "HUGEINT", Kind: rows.Number}, {Name: "note", Type: "VARCHAR", Kind: rows.Text}}
	return &rows.Result{
		Source: rows.Side{Label: "dev", Columns: columns, Rows: 1}, Target: rows.Side{Label: "prod", Columns: columns, Rows: 1},
		Key: []rows.Pair{{}}, Compared: []rows.ComparedColumn{{Pairing: true, Matches: 1}}, Pairs: 1, FullMatches: 1,
	}
}

func TestOnlyAWholeComparisonIsCalledTheSame(t *testing.T) {
	note := []rows.Pair{{Source: 1, Target: 1}}
	for name, c := range map[string]struct {
		edit        func(*rows.Result)
		want        report.Outcome
		notCompared int
	}{
		"all matches":           {func(*rows.Result) {}, report.Same, 0},
		"a column not compared": {func(r *rows.Result) { r.NotCompared = note }, report.Incomplete, 1},
		"nothing comparable":    {func(r *rows.Result) { r.Key, r.Compared = nil, nil }, report.Incomplete, 1},
		"no rows":               {func(r *rows.Result) { r.Source.Rows, r.Target.Rows, r.Pairs, r.FullMatches = 0, 0, 0, 0 }, report.Empty, 0},
		"a one-sided column":    {func(r *rows.Result) { r.Source.OnlyColumns = []int{1} }, report.Different, 0},
		"changed and unchecked": {func(r *rows.Result) { r.NotCompared, r.FullMatches = note, 0 }, report.Different, 1},
	} {
		r := oneMatchingRow()
		c.edit(r)
		view := NewTableDiffView(r)
		if view.Outcome != c.want || len(view.NotCompared) != c.notCompared || strings.Contains(view.Sentence, "identical") != (c.want == report.Same) {
			t.Errorf("%s: got %+v, want %s with %d not compared", name, view.Head, c.want, c.notCompared)
		}
	}
}

func TestSamplesKeepWideNumbersAndDropIgnoredColumns(t *testing.T) {
	r := oneMatchingRow()
	r.Ignored, r.Source.Ignored, r.Target.Ignored = []string{"note"}, []int{1}, []int{1}
	r.Source.Sample = []rows.Row{{{Text: "12345678901234567890123"}, {Text: "private"}}, {{Null: true}, {Text: "private"}}}
	if got, want := exact.Marshal(NewTableDiffView(r).Source.Sample), `[["12345678901234567890123"],[null]]`; got != want {
		t.Errorf("the sample is %s, want %s", got, want)
	}
	if strings.Contains(TableHTML(r), "private") {
		t.Error("the file holds a value of an ignored column")
	}
}

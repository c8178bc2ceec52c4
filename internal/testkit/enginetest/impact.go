//go:build cgo

package enginetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/impact"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// open passes check the comparison of each method that applies, while its rows can be read.
func (p pair) open(t *testing.T, r rowtest.Request, check func(*compare.Diff) error) {
	t.Helper()
	for _, r.Options.Method = range p.methods() {
		if _, err := rowtest.WithShared(t.Context(), r, check); err != nil {
			t.Errorf("by method %q: %v", r.Options.Method, err)
		}
	}
}

func spellSums(sums []rows.Sum) (spelled []string) {
	for _, sum := range sums {
		spelled = append(spelled, strings.Join([]string{plain(sum.Source), plain(sum.Target), plain(sum.Difference)}, " "))
	}
	return spelled
}

func plain(number string) string { return engine.PlainDigits(number) }

// testSums has values whose sum overflows their type, or drifts in floating point. The target has 1 in place of the last.
func (p pair) testSums(t *testing.T) {
	const most = "9999999999999999999999999999.9999999999"
	var columns []Column
	var want []string
	tables := [2][][]string{}
	for side := range tables {
		for i := range 6 {
			tables[side] = append(tables[side], []string{fmt.Sprint(i)})
		}
	}
	for i, c := range []struct {
		kind         Kind
		values, sums string
	}{
		{Int32, "2147483647 2147483647 NULL 0 0 3", "4294967297 4294967295 -2"},
		{Int64, "9223372036854775807 9223372036854775807 9223372036854775807 -1 NULL NULL", "27670116110564327420 27670116110564327421 1"},
		{Uint64, "18446744073709551615 18446744073709551615 0 0 0 2", "36893488147419103232 36893488147419103231 -1"},
		{Decimal, "0.1 0.2 9999999999.99 -0.01 NULL 0.07", "10000000000.35 10000000001.28 0.93"},
		{WideDecimal, most + " " + most + " 0.0000000003 0 0 0.5", "20000000000000000000000000000.5000000001 20000000000000000000000000001.0000000001 0.5"},
		{Float64, "0.1 0.2 1e16 -19.99 NULL 1.01", "9999999999999981.32 9999999999999981.31 -0.01"},
		{Float64, "1e30 1e-20 2.5e-9 -1e30 0 0.25", "0.25000000250000000001 1.00000000250000000001 0.75"},
		{Float32, "0.5 16777216 1 1 1 0.25", "16777219.75 16777220.5 0.75"},
	} {
		values := strings.Fields(c.values)
		if slices.ContainsFunc(values, func(value string) bool { return !p[0].holds(c.kind, value) || !p[1].holds(c.kind, value) }) {
			continue
		}
		columns, want = append(columns, Column{fmt.Sprint("n", i), c.kind}), append(want, c.sums)
		for side, own := range [][]string{values, append(values[:5:5], "1")} {
			for row, value := range own {
				tables[side][row] = append(tables[side][row], value)
			}
		}
	}
	columns = append([]Column{{"id", Int32}}, columns...)
	r := p.request(p[0].Create(t, columns, tables[0]...), p[1].Create(t, columns, tables[1]...), "id")
	// A tolerance keeps one side's sums from being worked out from the other's.
	for _, r.Options.Tolerances = range [][]string{nil, {"0"}} {
		p.open(t, r, func(diff *compare.Diff) error {
			err := impact.Measure(t.Context(), diff)
			if got := spellSums(diff.Sums); !slices.Equal(got, want) {
				t.Errorf("by %s the sums are\n%q, want\n%q\n%q", diff.Method, got, want, diff.Warnings)
			}
			return err
		})
	}
}

func (p pair) testGroups(t *testing.T) {
	columns := []Column{{"id", Int32}, {"shop", Text}, {"at", Timestamp}, {"paid", Float64}}
	same := [][]string{{"1", "a", "2026-01-31 23:59:59.999", "0.1"}, {"2", "A", "2026-02-01 00:00:00", "0.2"}, {"3", Null, Null, "1e25"}}
	source := append([][]string{{"4", "a", "2026-02-01 10:00:00", "5"}, {"5", "a", "2026-01-02 10:00:00", "7"}, {"6", Null, "2026-01-02 11:00:00", "0.2"}}, same...)
	target := append([][]string{{"4", "a ", "2026-02-01 10:00:00", "5"}, {"5", "a", "2026-01-02 10:00:00", "7.5"}, {"7", "é", "2027-01-02 11:00:00", "3"}}, same...)
	r := p.request(p[0].Create(t, columns, source...), p[1].Create(t, columns, target...), "id")
	const huge = "10000000000000000000000000"
	// Each has its value, rows, one-sided rows, changed pairs and sums.
	for by, want := range map[string][]string{
		"shop": {
			"NULL [2 1] [1 0] 0 [" + huge + ".2 " + huge + " -0.2]", "A [1 1] [0 0] 0 [0.2 0.2 0]", "a [3 2] [0 0] 2 [12.1 7.6 -4.5]",
			"a  [0 1] [0 0] 0 [0 5 5]", "é [0 1] [0 1] 0 [0 3 3]",
		},
		"at:month": {"NULL [1 1] [0 0] 0 [" + huge + " " + huge + " 0]", "2026-01 [3 2] [1 0] 1 [7.3 7.6 0.3]", "2026-02 [2 2] [0 0] 1 [5.2 5.2 0]", "2027-01 [0 1] [0 1] 0 [0 3 3]"},
	} {
		r.Options.By = by
		p.open(t, r, func(diff *compare.Diff) error {
			err := impact.Measure(t.Context(), diff)
			var got []string
			for _, group := range diff.Groups {
				if group.Value.Null {
					group.Value.Text = Null
				}
				got = append(got, fmt.Sprintf("%s %d %d %d %s", group.Value.Text, group.Rows, group.OnlyRows, group.ChangedPairs, spellSums(group.Sums)))
			}
			if !slices.Equal(got, want) {
				t.Errorf("by %s the groups of %s are\n%q, want\n%q", diff.Method, by, got, want)
			}
			return err
		})
	}
}

func (p pair) testImpact(t *testing.T) {
	p.each(t, "sums", p.testSums)
	p.each(t, "groups", p.testGroups)
	p.each(t, "causes", p.testCauses)
}

// testCauses plants each cause that asks a whole side for counts, in tables of 300 rows.
func (p pair) testCauses(t *testing.T) {
	columns := []Column{{"id", Int32}, {"shop", Text}, {"at", Timestamp}, {"code", Text}}
	var source, target [][]string
	for i := range 300 {
		shop := []string{"a", "A", "b", "c", "d", "e", "f", "g", "h", "it's é"}[i%10]
		row := []string{fmt.Sprint(i), shop, fmt.Sprintf("2026-03-%02d 10:00:%02d.5", 1+i%29, i%60), fmt.Sprint("c", i)}
		if i%29 != 3 {
			source = append(source, row)
		}
		switch {
		case i%10 == 9 || i > 200 && i < 259:
		case i == 10 || i == 20:
			target = append(target, row, row)
		case i >= 41 && i <= 43:
			target = append(target, append([]string{fmt.Sprint(1000 + i)}, row[1:]...))
		case i%10 == 5:
			target = append(target, append(row[:3:3], fmt.Sprint("x", i*i)))
		case i >= 61 && i <= 64:
			target = append(target, append(row[:3:3], strings.ToUpper(row[3])))
		default:
			target = append(target, row)
		}
	}
	r := p.request(p[0].Create(t, columns, source...), p[1].Create(t, columns, target...), "id")
	want := []string{
		"id: all 57 rows from 201 to 259 are missing in %[2]s",
		"code: 24 of 27 fit no pattern; all are where shop is e, which is 10%% of all rows",
		"shop: all 23 other rows with it's é are missing in %[2]s", "at: all 8 rows of 2026-03-04 are missing in %[1]s",
		"code: 3 of 27 are in upper case in %[2]s", "id: 3 rows have the same values under another key in %[2]s",
		"2 rows in %[2]s repeat a key more often than %[1]s has it",
	}
	p.open(t, r, func(diff *compare.Diff) error {
		err := diagnose.Run(t.Context(), diff)
		var got []string
		for _, cause := range diff.Causes {
			got = append(got, cause.Sentence)
		}
		if got, want := strings.Join(got, "\n"), fmt.Sprintf(strings.Join(want, "\n"), diff.Source.Label, diff.Target.Label); got != want {
			t.Errorf("by %s the causes are\n%s\nwant\n%s", diff.Method, got, want)
		}
		return err
	})
}

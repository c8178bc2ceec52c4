//go:build cgo

package enginetest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/naive"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// The text is what collations confuse, and the floats are exact and lie on the edges of the tolerances.
var domains = naive.Domains{
	{Null, "-3", "0", "2", "10", "11", "12", "13"},
	{Null, "", "A", "B", "a", "a ", "b", "á"},
	{Null, "-1.5", "-0.5", "0.25", "0.5", "9.0", "9.5", "10.0"},
	{Null, "-7", "1", "100"},
}

const floatColumn = 2

var keys = [naive.Width]string{"a", "a,b", "s.a = t.a AND t.b = s.b AND s.c = t.c", ""}

// trial is one way to compare two random tables.
type trial struct {
	rowtest.Request
	naive.Comparer
	tables [2][]naive.Row
}

func (t *trial) near(near func(a, b float64) bool) {
	t.Near = func(column int, a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return column == floatColumn && near(x, y)
	}
}

func (t *trial) keep(side int, keep func(naive.Row) bool) {
	t.tables[side] = slices.DeleteFunc(slices.Clone(t.tables[side]), func(row naive.Row) bool { return !keep(row) })
}

var variations = []struct {
	name string
	// lenient ones need a key without the float, and unique ones a key that leaves no choice of partner.
	lenient, unique bool
	apply           func(*trial)
}{
	{name: "plain", apply: func(*trial) {}},
	{name: "short samples", apply: func(t *trial) { t.Options.Limit, t.Limit = 3, 3 }},
	{name: "tolerance", lenient: true, apply: func(t *trial) {
		t.Options.Tolerances = []string{"c=1"}
		t.near(func(a, b float64) bool { return math.Abs(a-b) <= 1 })
	}},
	{name: "filter", apply: func(t *trial) {
		t.Options.Where = "a <> 0 OR d IS NULL -- not zero"
		for side := range t.tables {
			t.keep(side, func(row naive.Row) bool { return row[0] != 0 && domains[0][row[0]] != "0" || row[3] == 0 })
		}
	}},
	{name: "decimals", lenient: true, unique: true, apply: func(t *trial) {
		t.Options.Decimals = new(0)
		t.near(func(a, b float64) bool { return math.Round(a) == math.Round(b) })
	}},
	{name: "query and one side's filter", apply: func(t *trial) {
		t.Source.Query, t.Source.Name = "SELECT a, b, c, d FROM "+t.Source.Name+" WHERE c IS NOT NULL -- known", ""
		t.keep(0, func(row naive.Row) bool { return row[floatColumn] != 0 })
		t.Target.Where = "d IS NOT NULL"
		t.keep(1, func(row naive.Row) bool { return row[3] != 0 })
	}},
	{name: "percent", lenient: true, apply: func(t *trial) {
		t.Options.Tolerances = []string{"c=10%"}
		t.near(func(a, b float64) bool { return math.Abs(a-b)*10 <= max(math.Abs(a), math.Abs(b)) })
	}},
}

func (p pair) testRandom(t *testing.T, first, seeds int) {
	if Thorough {
		seeds = 2 * len(variations)
	}
	for _, e := range p {
		seeds = min(seeds, cmp.Or(e.Seeds, seeds))
	}
	for seed := first; seed < first+seeds; seed++ {
		p.each(t, fmt.Sprint("seed ", seed), func(t *testing.T) { p.testSeed(t, seed) })
	}
}

func (p pair) testSeed(t *testing.T, seed int) {
	variation := variations[seed%len(variations)]
	keyWidth := 1 + seed%naive.Width
	if variation.lenient {
		keyWidth = 1 + seed%floatColumn
	}
	var tables [2][]naive.Row
	tables[0], tables[1] = domains.RandomTables(rand.New(rand.NewPCG(uint64(seed), 2)))
	if keyWidth < naive.Width && (variation.unique || seed%3 == 0) {
		tables = [2][]naive.Row{naive.Unique(tables[0], keyWidth), naive.Unique(tables[1], keyWidth)}
	}
	r := p.request(p[0].createRandom(t, tables[0], Int32, Float64), p[1].createRandom(t, tables[1], Int64, Float32), keys[keyWidth-1])
	r.Options.NoKey, r.Options.Limit, r.PrefilterSmall = r.Options.On == "", 1000, seed%4 != 2
	trial := trial{r, naive.Comparer{Domains: domains, KeyWidth: keyWidth, Limit: r.Options.Limit}, tables}
	variation.apply(&trial)
	want := trial.Compare(trial.tables[0], trial.tables[1])
	p.byEveryMethod(t, trial.Request, func(result *rows.Result) {
		if got := naive.OutcomeOf(result); !reflect.DeepEqual(got, want) {
			t.Errorf("%s, on %q, by %s:\n got %+v\nwant %+v", variation.name, r.Options.On, result.Method, got, want)
		}
	})
}

func (e Engine) createRandom(tb testing.TB, table []naive.Row, integer, float Kind) string {
	tb.Helper()
	if _, has := e.Types[float]; !has {
		float = Float64
	}
	values := make([][]string, len(table))
	for i, row := range table {
		values[i] = domains.Values(row)
	}
	return e.Create(tb, []Column{{"a", integer}, {"b", Text}, {"c", float}, {"d", Int32}}, values...)
}

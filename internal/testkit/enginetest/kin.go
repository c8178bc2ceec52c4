//go:build cgo

package enginetest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/naive"
)

// neighbours pairs each value of one kind with its equals in another, and with the nearest on either side.
func (p pair) neighbours(kinds [2]Kind) (pairs [][2]string) {
	others := p[1].values(kinds[1])
	slices.SortStableFunc(others, func(a, b string) int { return compareValues([2]Kind{kinds[1], kinds[1]}, a, b) })
	for _, own := range p[0].values(kinds[0]) {
		order := func(i int) int { return compareValues(kinds, own, others[i]) }
		for i, other := range others {
			if order(i) == 0 || order(i) > 0 && (i+1 == len(others) || order(i+1) <= 0) || order(i) < 0 && (i == 0 || order(i-1) >= 0) {
				pairs = append(pairs, [2]string{own, other})
			}
		}
	}
	return pairs
}

// sheet is two tables that grow by a column at a time. Short columns end in NULLs.
type sheet struct {
	columns [2][]Column
	cells   [][][2]string
}

func (s *sheet) add(name string, kinds [2]Kind, cells [][2]string) {
	for side, kind := range kinds {
		s.columns[side] = append(s.columns[side], Column{name, kind})
	}
	s.cells = append(s.cells, cells)
}

// height leaves room for a row of NULLs.
func (s *sheet) height() (height int) {
	for _, cells := range s.cells {
		height = max(height, len(cells)+1)
	}
	return height
}

// create puts a key called id first.
func (s *sheet) create(tb testing.TB, e Engine, side int) string {
	tb.Helper()
	table := make([][]string, s.height())
	for i := range table {
		table[i] = []string{strconv.Itoa(i)}
		for _, cells := range s.cells {
			if table[i] = append(table[i], Null); i < len(cells) {
				table[i][len(table[i])-1] = cells[i][side]
			}
		}
	}
	return e.Create(tb, append([]Column{{"id", Int32}}, s.columns[side]...), table...)
}

// kinGroups gives the pairs of kinds of each family. Across engines, where a comparison costs
// far more than a column does, the families that have checksums are one group, and the rest another.
func (p pair) kinGroups() map[string][][2]Kind {
	groups, across := map[string][][2]Kind{}, p[0].DB != p[1].DB
	for _, family := range families {
		name := family.name
		if across && !Thorough {
			name = map[bool]string{true: "with checksums", false: "floats and exact numbers"}[family.second == nil]
		}
		groups[name] = append(groups[name], kinPairs(family.first, family.second, across)...)
	}
	return groups
}

func (p pair) testKin(t *testing.T) {
	groups := p.kinGroups()
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		p.each(t, group, func(t *testing.T) {
			var s sheet
			unequal, changed := map[string]int64{}, map[int]bool{}
			for _, kinds := range groups[group] {
				name, cells := string(kinds[0]+"_and_"+kinds[1]), p.neighbours(kinds)
				if cells != nil {
					s.add(name, kinds, cells)
				}
				for i, cell := range cells {
					if compareValues(kinds, cell[0], cell[1]) != 0 {
						unequal[name]++
						changed[i] = true
					}
				}
			}
			if s.cells == nil {
				t.Skip("an engine has no such types")
			}
			r := p.request(s.create(t, p[0], 0), s.create(t, p[1], 1), "id")
			r.Options.Limit = s.height()
			p.byEveryMethodThatCan(t, r, func(result *rows.Result) {
				CheckCounts(t, result, fmt.Sprintf("%d/%d/0/0", s.height(), s.height()-len(changed)))
				checkMatches(t, result, unequal)
			})
		})
	}
}

func checkMatches(t *testing.T, result *rows.Result, unequal map[string]int64) {
	t.Helper()
	if !result.Complete() {
		t.Errorf("by %s some columns were not compared: %q", result.Method, result.Warnings)
	}
	for _, column := range result.Compared {
		name := result.Source.Columns[column.Source].Name
		if got := result.Pairs - column.Matches; got != unequal[name] {
			var pairs []string
			for _, row := range result.Changed {
				if row.Differs(column.Pair) {
					pairs = append(pairs, fmt.Sprintf("%.70s", naive.Spell(rows.Row{row.Source[column.Source], row.Target[column.Target]})))
				}
			}
			t.Errorf("by %s, %s differs in %d pairs, want %d: %q", result.Method, name, got, unequal[name], pairs)
		}
	}
}

// testEveryKind has the same values on both sides, in a column of each kind that both engines have.
func (p pair) testEveryKind(t *testing.T) {
	var s sheet
	for _, kind := range allKinds() {
		var cells [][2]string
		for _, value := range p[0].values(kind) {
			if p[1].holds(kind, value) {
				cells = append(cells, [2]string{value, value})
			}
		}
		if cells != nil {
			s.add("of_"+string(kind), [2]Kind{kind, kind}, cells)
		}
	}
	r := p.request(s.create(t, p[0], 0), s.create(t, p[1], 1), "id")
	for _, r.Options.On = range []string{"id", ""} {
		r.Options.NoKey = r.Options.On == ""
		p.byEveryMethodThatCan(t, r, func(result *rows.Result) {
			CheckCounts(t, result, fmt.Sprintf("%d/%[1]d/0/0", s.height()))
			checkMatches(t, result, nil)
		})
	}

	// A value looks the same by every method.
	r.Options.On, r.Options.NoKey, r.Options.Limit, r.Target.Where = "id", false, s.height(), "id < 0"
	var first []rows.Row
	p.byEveryMethodThatCan(t, r, func(result *rows.Result) {
		if CheckCounts(t, result, fmt.Sprintf("0/0/%d/0", s.height())); first == nil {
			first = result.Source.Sample
		}
		for i, row := range result.Source.Sample[:min(len(first), len(result.Source.Sample))] {
			for j, value := range row {
				if value != first[i][j] {
					t.Errorf("by %s a value of %s is %.70q, and by %s %.70q", result.Method, result.Source.Columns[j].Name, value.Text, p.methods()[0], first[i][j].Text)
				}
			}
		}
	})
}

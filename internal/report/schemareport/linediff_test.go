package schemareport

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

func TestOnlyLinesThatDifferAreMarked(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 3000 {
		size, kinds := []int{4, 12, 30, 12, 4, 300}[round%6], 1+random.IntN(12)
		var sides [2][]string
		for i := range sides {
			for range random.IntN(size) {
				sides[i] = append(sides[i], strconv.Itoa(random.IntN(kinds)))
			}
		}
		a, b := sides[0], sides[1]
		patched, kept := slices.Clone(a), len(a)
		for _, edit := range slices.Backward(lineEdits(a, b)) {
			patched, kept = slices.Replace(patched, edit[0], edit[1], b[edit[2]:edit[3]]...), kept-edit[1]+edit[0]
		}
		if want := mostInCommon(a, b); !slices.Equal(patched, b) || kept != want {
			t.Fatalf("%v to %v gives %v, and keeps %d lines of a possible %d", a, b, patched, kept, want)
		}
	}
}

func mostInCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); line == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestColumnsLineUpByName(t *testing.T) {
	table := func(names ...string) *schema.Object {
		object := &schema.Object{Table: &schema.Table{}}
		for _, name := range names {
			object.Table.Columns = append(object.Table.Columns, schema.Column{Name: name})
		}
		return object
	}
	change := &diff.Change{Action: diff.Alter, Source: table("ID", "new", "b", "a"), Target: table("first", "id", "a", "old", "b")}
	change.Columns = []diff.ColumnChange{{Source: &change.Source.Table.Columns[2], Target: &change.Target.Table.Columns[4]}}
	want := []columnPairView{{0, 1, true}, {1, 2, false}, {2, 0, true}, {3, 5, true}, {4, 3, false}, {0, 4, true}}
	if got := newDefinitionView(&schemadiff.Comparison{Result: &diff.Result{}}, change).Columns; !slices.Equal(got, want) {
		t.Errorf("the columns pair as %v, want %v", got, want)
	}

	change.Action = diff.Unknown
	if got := newDefinitionView(&schemadiff.Comparison{Result: &diff.Result{}}, change); got != nil {
		t.Errorf("an object that was not compared is drawn as %v", got)
	}
}

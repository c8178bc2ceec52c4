//go:build cgo

package rows_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// A naiveRow holds, for each column, an index into that column's domain.
type naiveRow [4]int

// domains list each column's values in ascending order, NULL first, as the samples spell them.
var domains = [len(naiveRow{})][]string{
	{"NULL", "-3", "0", "2", "10", "11", "12", "13"},
	{"NULL", "", "B", "a", "a ", "b", "é"},
	{"NULL", "-1.5", "0.25", "9.0", "10.0"},
	{"NULL", "[]", "[1]", "[1,2]"},
}

type outcome struct {
	Pairs, Full, SourceRows, TargetRows, NullKeys int64
	Matches                                       [len(naiveRow{})]int64
	SourceOnly, TargetOnly, Changed               []string
}

func (r naiveRow) String() string {
	var texts []string
	for column, value := range r {
		texts = append(texts, domains[column][value])
	}
	return strings.Join(texts, "|")
}

// compareNaively follows the row rules to the letter. The first keyWidth columns are the key.
func compareNaively(source, target []naiveRow, keyWidth int) (o outcome) {
	o.SourceRows, o.TargetRows = int64(len(source)), int64(len(target))
	for _, row := range slices.Concat(source, target) {
		if keyWidth < len(row) && slices.Contains(row[:keyWidth], 0) {
			o.NullKeys++
		}
	}
	byValue := func(a, b naiveRow) int { return slices.Compare(a[:], b[:]) }
	source, target = slices.SortedFunc(slices.Values(source), byValue), slices.SortedFunc(slices.Values(target), byValue)
	for _, width := range []int{len(naiveRow{}), keyWidth} {
		source = slices.DeleteFunc(source, func(s naiveRow) bool {
			i := slices.IndexFunc(target, func(t naiveRow) bool { return slices.Equal(s[:width], t[:width]) })
			if i >= 0 {
				o.pair(s, target[i])
				target = slices.Delete(target, i, i+1)
			}
			return i >= 0
		})
	}
	for _, row := range source {
		o.SourceOnly = append(o.SourceOnly, row.String())
	}
	for _, row := range target {
		o.TargetOnly = append(o.TargetOnly, row.String())
	}
	return o
}

func (o *outcome) pair(s, t naiveRow) {
	o.Pairs++
	if s == t {
		o.Full++
	} else {
		o.Changed = append(o.Changed, s.String()+" to "+t.String())
	}
	for column := range s {
		if s[column] == t[column] {
			o.Matches[column]++
		}
	}
}

func outcomeOf(r *rows.Result) outcome {
	spell := func(row rows.Row) string {
		var texts []string
		for _, value := range row {
			if value.Null {
				value.Text = "NULL"
			}
			texts = append(texts, value.Text)
		}
		return strings.Join(texts, "|")
	}
	o := outcome{Pairs: r.Pairs, Full: r.FullMatches, SourceRows: r.Source.Rows, TargetRows: r.Target.Rows, NullKeys: r.Source.NullKeyRows + r.Target.NullKeyRows}
	for _, column := range r.Compared {
		o.Matches[column.Source] = column.Matches
	}
	for _, row := range r.Source.Sample {
		o.SourceOnly = append(o.SourceOnly, spell(row))
	}
	for _, row := range r.Target.Sample {
		o.TargetOnly = append(o.TargetOnly, spell(row))
	}
	for _, row := range r.Changed {
		o.Changed = append(o.Changed, spell(row.Source)+" to "+spell(row.Target))
	}
	return o
}

// randomTables makes a target that is mostly the source, shuffled.
func randomTables(random *rand.Rand) (source, target []naiveRow) {
	spread := 2 + random.IntN(7)
	newRow := func() (row naiveRow) {
		for column := range row {
			row[column] = random.IntN(min(spread, len(domains[column])))
		}
		return row
	}
	for range random.IntN(cmp.Or(random.IntN(2)*60, 6)) {
		row := newRow()
		source = append(source, row)
		switch column := random.IntN(len(row)); random.IntN(8) {
		case 0:
		case 1:
			target = append(target, row, row)
		case 2:
			target = append(target, row, newRow())
		case 3, 4:
			row[column] = newRow()[column]
			fallthrough
		default:
			target = append(target, row)
		}
	}
	random.Shuffle(len(target), func(i, j int) { target[i], target[j] = target[j], target[i] })
	return source, target
}

func valuesOf(table []naiveRow) string {
	var tuples []string
	for _, row := range table {
		tuples = append(tuples, strings.ReplaceAll("('"+strings.ReplaceAll(row.String(), "|", "','")+"')", "'NULL'", "NULL"))
	}
	return strings.Join(tuples, ",")
}

func TestAgreesWithNaiveComparer(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			source, target := randomTables(rand.New(rand.NewPCG(seed, 1)))
			r := tables(t, "", filled(
				"a INT, b VARCHAR COLLATE NOCASE, c DOUBLE, d INT[]", valuesOf(source),
				[]string{"a BIGINT", "a HUGEINT"}[seed%2]+", b VARCHAR, c FLOAT, d BIGINT[]", valuesOf(target)))
			r.Options.Limit = 1000
			for on, keyWidth := range map[string]int{"a": 1, "a,b": 2, "s.a = t.a AND t.b = s.b AND s.c = t.c": 3, "": 4} {
				r.Options.On = on
				if got, want := outcomeOf(diff(t, r)), compareNaively(source, target, keyWidth); !reflect.DeepEqual(got, want) {
					t.Errorf("on %q:\n got %+v\nwant %+v", on, got, want)
				}
			}
		})
	}
}

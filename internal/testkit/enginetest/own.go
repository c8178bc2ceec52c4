//go:build cgo

package enginetest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// Own is a type of each side's that no Kind stands for, and pairs of their values as SQL.
type Own struct {
	Types          [2]string
	Equal, Unequal [][2]string
}

// LastDiffers reads two columns, each as "type; value; value", that are equal in all but the last row.
func LastDiffers(source, target string) Own {
	a, b := strings.Split(source, "; "), strings.Split(target, "; ")
	var pairs [][2]string
	for i := range a {
		pairs = append(pairs, [2]string{a[i], b[i]})
	}
	return Own{Types: pairs[0], Equal: pairs[1 : len(pairs)-1], Unequal: pairs[len(pairs)-1:]}
}

// Fill makes a table of an id and a column v, from "type; value; value".
func (e Engine) Fill(tb testing.TB, column string) string {
	tb.Helper()
	name, parts := newName(), strings.Split(column, "; ")
	tuples := make([]string, len(parts)-1)
	for i, value := range parts[1:] {
		tuples[i] = fmt.Sprintf("(%d, %s)", i, value)
	}
	e.Do(tb, "CREATE TABLE "+name+" (id INT, v "+parts[0]+")", "INSERT INTO "+name+" VALUES "+strings.Join(tuples, ", "))
	return name
}

// ownRow has one pair of values, in the column of its case. The other columns are NULL, so none can hide its fault.
type ownRow struct {
	column int
	values [2]string
	equal  bool
}

type ownTable struct {
	cases []Own
	rows  []ownRow
}

func (o ownTable) create(t *testing.T, e Engine, side int) string {
	name, columns, tuples := newName(), rows.Numbered("v", len(o.cases)), make([]string, len(o.rows))
	for i, c := range o.cases {
		columns[i] += " " + c.Types[side]
	}
	for id, row := range o.rows {
		values := slices.Repeat([]string{"NULL"}, len(o.cases))
		values[row.column] = row.values[side]
		tuples[id] = fmt.Sprintf("(%d, %s)", id, rows.List(values))
	}
	e.Do(t, fmt.Sprintf("CREATE TABLE %s (id INT, %s)", name, rows.List(columns)), "INSERT INTO "+name+" VALUES "+rows.List(tuples))
	return name
}

// CheckOwn compares each pair by every method that can, as a value and as a part of a key.
func CheckOwn(t *testing.T, source, target Engine, cases []Own) {
	o, p := ownTable{cases: cases}, pair{source, target}
	for column, c := range cases {
		for i, values := range slices.Concat(c.Equal, c.Unequal) {
			o.rows = append(o.rows, ownRow{column, values, i < len(c.Equal)})
		}
	}
	r := p.request(o.create(t, source, 0), o.create(t, target, 1), "id")
	r.Options.Limit = len(o.rows)
	all := rows.Numbered("v", len(cases))
	for _, r.Options.Method = range p.methods() {
		groups := [][]string{all}
		if r.Options.Method == rows.InPlace {
			groups = byExactness(t, source, r)
		}
		for _, columns := range groups {
			if columns = comparableOf(t, r, columns); len(columns) > 0 {
				o.check(t, r, columns)
			}
		}
	}
}

// byExactness sets apart the columns that the server judges alone, since beside one in doubt they would be fetched.
func byExactness(t *testing.T, e Engine, r rowtest.Request) [][]string {
	s := e.Connect(t)
	source, target := Describe(t, s, r.Source.Name), Describe(t, s, r.Target.Name)
	hasForm := func(own, other engine.Column) bool {
		_, ok := s.Comparable(engine.Field{Column: own}, other)
		return ok
	}
	var exact, others []string
	for i, a := range source.Columns[1:] {
		if b := target.Columns[i+1]; hasForm(a, b) && hasForm(b, a) {
			exact = append(exact, a.Name)
		} else {
			others = append(others, a.Name)
		}
	}
	return [][]string{exact, others}
}

var beyondMethod = regexp.MustCompile(`(?:cannot compare|since) column "(v\d+)"`)

// comparableOf leaves out the columns that the method says it cannot compare.
func comparableOf(t *testing.T, r rowtest.Request, columns []string) []string {
	if r.Options.Columns = columns; len(columns) == 0 || r.Options.Method == rows.Stream {
		return columns
	}
	explanation, err := rowtest.Explain(t.Context(), r)
	if named := beyondMethod.FindStringSubmatch(fmt.Sprint(err, explanation)); named != nil {
		return comparableOf(t, r, slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == named[1] }))
	}
	return columns
}

func (o ownTable) check(t *testing.T, r rowtest.Request, columns []string) {
	r.Options.Columns = append([]string{"id"}, columns...)
	for _, r.Options.On = range []string{"id", ""} {
		r.Options.NoKey = r.Options.On == ""
		result, err := rowtest.RunShared(t.Context(), r)
		if err != nil || result.Method != r.Options.Method || !result.Complete() {
			t.Fatalf("by %s, %v gave the error %v and the result %+v", r.Options.Method, columns, err, result)
		}
		differing := map[string]bool{}
		for _, row := range result.Changed {
			differing[row.Source[0].Text] = true
		}
		for _, row := range result.Source.Sample {
			differing[row[0].Text] = true
		}
		for id, row := range o.rows {
			if want := !row.equal && slices.Contains(columns, fmt.Sprint("v", row.column)); differing[strconv.Itoa(id)] != want {
				t.Errorf("by %s on %q, %.70q of %q differ: %t, want %t", result.Method, r.Options.On, row.values, o.cases[row.column].Types, !want, want)
			}
		}
	}
}

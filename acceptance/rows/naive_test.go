//go:build cgo

package rows_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/testkit/naive"
)

var domains = naive.Domains{
	{"NULL", "-3", "0", "2", "10", "11", "12", "13"},
	{"NULL", "", "B", "a", "a ", "b", "é"},
	{"NULL", "-1.5", "0.25", "9.0", "10.0"},
	{"NULL", "[]", "[1]", "[1,2]"},
}

func valuesOf(table []naive.Row) string {
	var tuples []string
	for _, row := range table {
		tuples = append(tuples, strings.ReplaceAll("('"+strings.Join(domains.Values(row), "','")+"')", "'NULL'", "NULL"))
	}
	return strings.Join(tuples, ",")
}

func TestAgreesWithNaiveComparer(t *testing.T) {
	seeds := uint64(2)
	if thorough {
		seeds = 30
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			source, target := domains.RandomTables(rand.New(rand.NewPCG(seed, 1)))
			r := tables(t, "", filled(
				"a INT, b VARCHAR COLLATE NOCASE, c DOUBLE, d INT[]", valuesOf(source),
				[]string{"a BIGINT", "a HUGEINT"}[seed%2]+", b VARCHAR, c FLOAT, d BIGINT[]", valuesOf(target)))
			r.Options.Limit = 1000
			for on, keyWidth := range map[string]int{"a": 1, "a,b": 2, "s.a = t.a AND t.b = s.b AND s.c = t.c": 3, "": naive.Width} {
				r.Options.On, r.Options.NoKey = on, on == ""
				want := naive.Comparer{Domains: domains, KeyWidth: keyWidth, Limit: r.Options.Limit}.Compare(source, target)
				if got := naive.OutcomeOf(diff(t, r)); !reflect.DeepEqual(got, want) {
					t.Errorf("on %q:\n got %+v\nwant %+v", on, got, want)
				}
			}
		})
	}
}

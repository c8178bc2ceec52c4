//go:build cgo

package enginetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/repair"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// RepairScript compares each pair of tables, and writes one script for all.
func RepairScript(tb testing.TB, runHeld bool, requests ...rowtest.Request) (string, repair.Summary) {
	tb.Helper()
	script, err := repair.New(len(requests) == 1)
	if err != nil {
		tb.Fatal(err)
	}
	defer script.Close()
	for i, r := range requests {
		_, err := rowtest.WithShared(tb.Context(), r, func(diff *compare.Diff) error {
			target, err := diff.RepairTarget(tb.Context())
			if err != nil || diff.RowDifferences() == 0 {
				return err
			}
			return script.Add(tb.Context(), i+1, target, diff.Prepared, diff.DifferencesAndTwins)
		})
		if err != nil {
			tb.Fatalf("%s: %v (%#[2]v)", r.Target.Name, err)
		}
	}
	var text strings.Builder
	summary, err := script.Write(&text, repair.Options{Source: "dev", Target: "prod", RunHeld: runHeld, Word: fault.Message.String})
	if err != nil {
		tb.Fatal(err)
	}
	return text.String(), summary
}

// Statements splits a repair script, in which a statement ends its line.
func Statements(script string) (statements []string) {
	var open strings.Builder
	for line := range strings.Lines(script) {
		if strings.HasPrefix(line, "--") {
			continue
		}
		open.WriteString(line)
		inBlock := strings.HasPrefix(open.String(), "DO $") && !strings.HasPrefix(line, "END $")
		if strings.HasSuffix(line, ";\n") && !inBlock {
			statements = append(statements, strings.TrimSuffix(strings.TrimSpace(open.String()), ";"))
			open.Reset()
		}
	}
	return statements
}

// commands is text that some client or engine would act on if it got out of its literal.
var commands = []string{
	"a\nGO\nb", "$(name)", "\n:!! echo\n", "\n\\q\n", "\nDELIMITER //\n", "\n.quit\n", "'; DROP TABLE t; --", "*/ /*", `\'`, "x\\\ny", "\r\n", ":name :'name'",
	"$sqlparity$", "{count} {work}", "\u2028\u0085\ufeff", "\x1a", "?", "%s",
}

// awkwardTables gives a table with a column of every kind, and a copy in which rows are lost, repeated and changed.
func (p pair) awkwardTables(random *rand.Rand, repeats bool) (columns []Column, tables [2][][]string) {
	columns = []Column{{"id", Int32}}
	domains := [][]string{nil}
	for _, kind := range allKinds() {
		values := slices.Concat(extremes[kind], map[Kind][]string{Text: commands}[kind])
		if values = slices.DeleteFunc(values, func(v string) bool { return !p[0].holds(kind, v) || !p[1].holds(kind, v) }); len(values) > 0 {
			columns, domains = append(columns, Column{"the " + string(kind), kind}), append(domains, append(values, Null))
		}
	}
	// Between them, the rows have every value.
	for id := range len(extremes[Text]) + len(commands) + 1 {
		for side := range tables {
			row := []string{fmt.Sprint(id)}
			for _, values := range domains[1:] {
				at := id
				if side == 1 && random.IntN(6) == 0 {
					at = random.IntN(len(values))
				}
				row = append(row, values[at%len(values)])
			}
			copies := min(random.IntN(5), 1)
			if repeats {
				copies = random.IntN(4)
			}
			tables[side] = append(tables[side], slices.Repeat([][]string{row}, copies)...)
		}
	}
	return columns, tables
}

// Repair makes a target equal to a source by running the script, for a seeded table of every kind of value. A second run must fail.
func Repair(t *testing.T, source, target Engine, run func(script string) error, seeds ...int) {
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, on := pair{source, target}, []string{"id", "id", ""}[seed%3]
			columns, tables := p.awkwardTables(rand.New(rand.NewPCG(uint64(seed), 17)), seed%3 > 0)
			r := p.request(source.Create(t, columns, tables[0]...), target.Create(t, columns, tables[1]...), on)
			r.Options.NoKey = on == ""
			r.Options.Method = p.methods()[seed/3%len(p.methods())]
			if r.Options.Method == rows.InPlace {
				// Not every kind can be compared in place.
				r.Options.Method = ""
			}
			script, summary := RepairScript(t, true, r)
			if summary.LeftOut > 0 || summary.Inserts == 0 || summary.Deletes == 0 {
				t.Fatalf("got %+v", summary)
			}
			if err := run(script); err != nil {
				t.Fatalf("%.600v\nin %.1000s", err, script)
			}
			if run(script) == nil {
				t.Error("the script ran twice")
			}
			if after := Diff(t, r); after.RowDifferences() > 0 || after.Target.Rows != int64(len(tables[0])) {
				t.Errorf("still different: %.6000s", AsText(after))
			}
		})
	}
}

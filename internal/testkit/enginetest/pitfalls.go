//go:build cgo

package enginetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/naive"
)

// pitfall is a fault that users met in other tools. Rows are split at ";" and values at ",".
type pitfall struct {
	name, on       string
	columns        []Column
	targetColumns  []Column
	source, target string
	tolerance      string
	want           string
}

func keyed(kinds ...Kind) []Column {
	columns := []Column{{"id", kinds[0]}}
	for i, kind := range kinds[1:] {
		columns = append(columns, Column{fmt.Sprint("v", i), kind})
	}
	return columns
}

var awkward = []Column{{"2nd id", Int32}, {"unit price", Int32}, {"a.b", Int32}, {"select", Int32}, {"r", Int32}, {"side", Int32}, {"é'`]%s?", Int32}, {`size"`, Int32}}

var pitfalls = []pitfall{
	{name: "K1 NULL keys", on: "id", columns: keyed(Int32, Text), source: "1,a;NULL,b;NULL,c", target: "1,a;NULL,c;NULL,b", want: "3/3/0/0"},
	{name: "K2 repeated key", on: "id", columns: keyed(Int32, Text), source: "1,a;1,b", target: "1,b;1,c;1,d", want: "2/1/0/1"},
	{name: "K3 glued keys", on: "id,v0", columns: keyed(Text, Text), source: "2,34;x-,y;a|,b;1:c,NULL", target: "23,4;x,-y;a,|b;NULL,1:c", want: "0/0/4/4"},
	{name: "K6 decimal keys", on: "id", columns: keyed(WideDecimal), targetColumns: keyed(Int64), source: "1;9007199254740993", target: "1;9007199254740992", want: "1/1/1/1"},
	{name: "V1 empty text", on: "id", columns: keyed(Int32, Text), source: "1,;2,NULL;3,null", target: "1,NULL;2,NULL;3,NULL", want: "3/1/0/0"},
	{name: "V2 float noise", on: "id", columns: keyed(Int32, Float64), source: "1,0.30000000000000004;2,1e300", target: "1,0.3;2,-1e300", tolerance: "1e-9", want: "2/1/0/0"},
	{name: "V3 NaN", on: "id", columns: keyed(Int32, Float64), source: "1,NaN;2,Infinity;3,Infinity;4,NaN;5,NaN", target: "1,NaN;2,Infinity;3,-Infinity;4,NULL;5,1", tolerance: "1", want: "5/2/0/0"},
	{name: "V7 padded keys", on: "id", columns: keyed(Char), targetColumns: keyed(Text), source: "kg;g", target: "kg;g ", want: "1/1/1/1"},
	{
		name: "N1 case of names", on: "itemno", columns: []Column{{"ItemNo", Int32}, {"Price", Int32}}, targetColumns: []Column{{"ITEMNO", Int32}, {"price", Int32}},
		source: "1,5", target: "1,6", want: "1/0/0/0",
	},
	{name: "N2 awkward names", on: `"2nd id"`, columns: awkward, source: "1,2,3,4,5,6,7,8", target: "1,2,3,4,5,6,7,9", want: "1/0/0/0"},
	{name: "X1 collations", on: "id", columns: keyed(Text), source: "a-c;ab;B;_z", target: "a-c;ab;b;_z", want: "3/3/1/1"},
	{name: "X2 zones", on: "id", columns: keyed(Zoned), source: "2025-03-01 12:00:00+02:00;2025-03-02 10:00:00+02:00", target: "2025-03-01 10:00:00+00:00;2025-03-02 10:00:00+00:00", want: "1/1/1/1"},
	{
		name: "X3 fractions", on: "id", columns: keyed(Int32, Timestamp), targetColumns: keyed(Int32, Millis),
		source: "1,2025-03-01 08:00:00.12;2,2025-03-01 08:00:00.1206", target: "1,2025-03-01 08:00:00.12;2,2025-03-01 08:00:00.121", want: "2/1/0/0",
	},
	{name: "X4 encodings", on: "id", columns: keyed(Int32, Latin1), targetColumns: keyed(Int32, Text), source: "1,crème;2,crème", target: "1,crème;2,creme", want: "2/1/0/0"},
	{name: "X4 into Latin-1", on: "id", columns: keyed(Text), targetColumns: keyed(Latin1), source: "crème;creme", target: "crème;CRÈME", want: "1/1/1/1"},
	{name: "A1 NULL against a value", on: "id", columns: keyed(Int32, Int32), source: "1,NULL;2,NULL", target: "1,8", want: "1/0/1/0"},
	{name: "A2 long text", on: "id", columns: keyed(Int32, LongText), source: "1," + long + "A", target: "1," + long + "B", want: "1/0/0/0"},
	{name: "A2 long keys", on: "id", columns: keyed(LongText), source: long + "A;" + long + "B", target: long + "B;" + long + "C", want: "1/1/1/1"},
	{name: "A3 values that move", on: "id", columns: keyed(Int32, Int32, Int32), source: "1,1,NULL;2,5,6;3,7,8;4,1,23", target: "1,NULL,1;2,7,8;3,5,6;4,12,3", want: "4/0/0/0"},
	{name: "A3 rows that cancel out", columns: keyed(Int32), source: "1;1;3", target: "2;2;3", want: "1/1/2/2"},
	{
		name: "S2 more hashes on one key than 64 bits can sum", on: "id", columns: keyed(Int32, Int32),
		source: strings.Repeat("7,1;7,2;7,3;", 40) + "8,1", target: strings.Repeat("7,3;7,2;7,1;", 40) + "8,2", want: "121/120/0/0",
	},
	{name: "S1 one empty table", on: "id", columns: keyed(Int32, Text), target: "1,a", want: "0/0/0/1"},
	{name: "S1 two empty tables", on: "id", columns: keyed(Int32, Text), want: "0/0/0/0"},
	{name: "text against numbers", on: "id", columns: keyed(Int32, Text), targetColumns: keyed(Int32, Int32), source: "1,7.0;2,007;3,x", target: "1,7;2,7;3,0", want: "3/1/0/0"},
}

// createListed skips the test if the engine cannot hold the rows.
func (e Engine) createListed(t *testing.T, name string, columns []Column, listed string) string {
	t.Helper()
	var table [][]string
	for line := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == ';' }) {
		row := strings.Split(line, ",")
		for i, value := range row {
			if !e.holds(columns[i].Kind, value) {
				t.Skipf("an engine cannot hold %.40s as %s", value, columns[i].Kind)
			}
		}
		table = append(table, row)
	}
	return e.createNamed(t, name, columns, table)
}

func (p pair) testPitfalls(t *testing.T) {
	for _, c := range pitfalls {
		p.each(t, c.name, func(t *testing.T) {
			if c.targetColumns == nil {
				c.targetColumns = c.columns
			}
			r := p.request(p[0].createListed(t, newName(), c.columns, c.source), p[1].createListed(t, newName(), c.targetColumns, c.target), c.on)
			if c.tolerance != "" {
				r.Options.Tolerances = []string{c.tolerance}
			}
			p.byEveryMethodThatCan(t, r, func(result *rows.Result) {
				if CheckCounts(t, result, c.want); !result.Complete() || result.Source.OnlyColumns != nil {
					t.Errorf("some columns were not compared:\n%s", AsText(result))
				}
			})
		})
	}
	p.each(t, "awkward table and view", func(t *testing.T) {
		table, view := p[0].createListed(t, newName()+" from.x'", keyed(Int32), "1;2"), newName()
		p[1].Do(t, "CREATE VIEW "+view+" AS SELECT id FROM "+p[1].createListed(t, newName(), keyed(Int32), "2;3;4"))
		CheckCounts(t, Diff(t, p.request(`"`+table+`"`, strings.ToUpper(view), "id")), "1/1/1/2")
	})
	p.each(t, "primary key", func(t *testing.T) {
		if p[0].NoPrimaryKeys {
			t.Skip("the engine has none")
		}
		table, integer := newName(), strings.TrimSuffix(p[0].Types[Int32].SQL, " NULL")
		p[0].Do(t, fmt.Sprintf("CREATE TABLE %s (v1 %s, id %[2]s NOT NULL, v0 %[2]s NOT NULL, PRIMARY KEY (v0, id))", table, integer),
			"INSERT INTO "+table+" VALUES (7, 1, 1), (8, 1, 2)")
		p.byEveryMethod(t, p.request(table, p[1].createListed(t, newName(), keyed(Int32, Int32, Int32), "1,1,7;1,2,9;1,2,10"), ""), func(result *rows.Result) {
			if CheckCounts(t, result, "2/1/0/1"); !result.KeyIsPrimary || !slices.Equal(result.Key, []rows.Pair{{Source: 2, Target: 1}, {Source: 1, Target: 0}}) {
				t.Errorf("the key is %v, want the primary key in its own order", result.Key)
			}
		})
	})
	p.each(t, "a found key and a rename", func(t *testing.T) {
		// The second column repeats, and the first is unique but not shared.
		source := p[0].createListed(t, newName(), []Column{{"id", Int32}, {"plot", Int32}, {"TreeTag", Text}, {"age", Int32}}, "1,5,a,30;2,5,b,31;3,6,c,32")
		target := p[1].createListed(t, newName(), []Column{{"id", Int64}, {"plot", Int32}, {"tree_tag", Text}, {"years", Int64}}, "7,6,c,32;8,5,b,31;9,5,a,30")
		p.byEveryMethod(t, p.request(source, target, ""), func(result *rows.Result) {
			CheckCounts(t, result, "3/0/0/0")
			if got := fmt.Sprint(result.KeyIsFound, result.Key, result.SuggestedRenames); got != "true [{2 2}] [{3 3}]" {
				t.Errorf("found, the key and the renames are %s", got)
			}
		})
	})
	p.each(t, "a type that is not compared", func(t *testing.T) {
		columns := keyed(Int32, Opaque)
		p.byEveryMethod(t, p.request(p[0].createListed(t, newName(), columns, "1,1"), p[1].createListed(t, newName(), columns, "1,2"), "id"), func(result *rows.Result) {
			if result.Identical() || len(result.NotCompared) != 1 {
				t.Errorf("by %s the column is not named as not compared:\n%s", result.Method, AsText(result))
			}
		})
	})
}

// testExport wants the file that DuckDB alone writes.
func (p pair) testExport(t *testing.T) {
	tables := [2][]naive.Row{
		{{1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}, {3, 3, 3, 3}, {4, 7, 0, 1}, {0, 1, 1, 1}},
		{{1, 1, 1, 1}, {2, 5, 2, 3}, {3, 3, 3, 3}, {5, 0, 4, 0}, {0, 1, 2, 1}},
	}
	path := filepath.Join(t.TempDir(), "differences.csv")
	export := func(p pair, methods ...rows.Method) (files []string) {
		r := p.request(p[0].createRandom(t, tables[0], Int32, Float64), p[1].createRandom(t, tables[1], Int32, Float64), "a")
		r.ExportPath, r.Options.Limit = path, 1
		for _, r.Options.Method = range methods {
			Diff(t, r)
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, string(content))
		}
		return files
	}
	local := DuckDB(t)
	want := export(pair{local, local}, "")[0]
	for i, got := range export(p, p.methods()...) {
		if got != want || strings.Count(got, "\n") != 6 {
			t.Errorf("by %s the export is\n%s\nwant five rows, as in\n%s", p.methods()[i], got, want)
		}
	}
}

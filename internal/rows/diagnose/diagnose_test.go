//go:build cgo

package diagnose_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

func TestMain(m *testing.M) { rowtest.Main(m) }

// plant is a column: its SQL on each side, in terms of the row's number i, and its causes as "kind rows rule".
type plant struct{ name, source, target, want string }

// stamp spreads over two years, with microseconds that are never round.
const stamp = "(TIMESTAMP '2023-01-01 00:00:01' + to_seconds(i * 104729 % 63000000) + to_microseconds(i * 7919 % 900 * 1001 + 1))"

func inZone(zone string) string { return "timezone('" + zone + "', timezone('UTC', " + stamp + "))" }

var plants = []plant{
	{"seen", stamp, stamp + " + INTERVAL 330 MINUTE", "time_shift 600 seen=zone:+05:30"},
	{"some_null", "if(i % 3 = 0, NULL, " + stamp + ")", "if(i % 3 = 0, NULL, " + stamp + " - INTERVAL 7 HOUR)", "time_shift 400 some_null=zone:-07:00"},
	{"partly", stamp, stamp + " + if(i % 2 = 0, INTERVAL 2 HOUR, INTERVAL 0 HOUR)", "time_shift 300"},
	{"berlin", "timezone('UTC', " + stamp + ")", inZone("Europe/Berlin"), "time_shift 600 berlin=zone:Europe/Berlin"},
	{"chicago", inZone("America/Chicago"), stamp, "time_shift 600 chicago=zone:America/Chicago"},
	{"mislabelled", stamp, "timezone('UTC', " + inZone("Australia/Sydney") + ")", "time_shift 600 mislabelled=target-zone:Australia/Sydney"},
	{"london", stamp, inZone("Europe/London"), "time_shift 352 london=zone:Europe/London"},
	{"london_zoned", "timezone('UTC', " + stamp + ")", inZone("Europe/London"), "time_shift 352 london_zoned=zone:Europe/London"},
	{"london_partly", stamp, "if(i % 2 = 0, " + stamp + ", " + inZone("Europe/London") + ")", "time_shift 175"},
	{"coarser", stamp, "date_trunc('second', " + inZone("Europe/Athens") + ")", "time_shift 600 coarser=zone:Europe/Athens,truncate:1s"},
	{"coarser_zoned", stamp, "timezone('UTC', date_trunc('second', " + inZone("Europe/Athens") + " + INTERVAL 500 MILLISECOND))", "time_shift 600 coarser_zoned=target-zone:Europe/Athens,within:500ms"},
	{"millis", stamp, "date_trunc('millisecond', " + stamp + ")", "time_cut 600 millis=truncate:1ms"},
	{"day", stamp, "CAST(" + stamp + " AS DATE)", "time_cut 600 day=truncate:1d"},
	{"written", "strftime(" + stamp + ", '%Y-%m-%dT%H:%M:%S')", stamp, "time_cut 600 written=truncate:1s"},
	{"born", "make_date(2001, 1 + i % 6, 7 + i % 5)", "if(i % 4 = 0, make_date(2001, 7 + i % 5, 1 + i % 6), make_date(2001, 1 + i % 6, 7 + i % 5))", "day_month_swapped 150"},
	{"price", "CAST(i * 1.37 + 0.0013 * (1 + i % 7) AS DECIMAL(12,4))", "CAST(i * 1.37 + 0.0013 * (1 + i % 7) AS DECIMAL(12,2))", "rounded 600 price=round:2"},
	{"ratio", "CAST(i + 0.1 AS DOUBLE)", "CAST(CAST(i + 0.1 AS FLOAT) AS DOUBLE)", "float_noise 600 ratio=within:0.0001%"},
	{"cents", "CAST(1.25 + i AS DECIMAL(9,2))", "CASE i % 3 WHEN 0 THEN 125 + 100 * i WHEN 1 THEN 8.25 + i ELSE 1.25 + i END", "offset 200|scaled 200"},
	{"note", "repeat(md5(i::VARCHAR), 1 + i % 2)", "left(repeat(md5(i::VARCHAR), 1 + i % 2), 40)", "text_cut 300"},
	{"Full Name", "'Ann ' || i", "CASE i % 5 WHEN 0 THEN 'ANN ' || i WHEN 1 THEN 'Ann ' || i || '  ' WHEN 2 THEN md5(i::VARCHAR) ELSE 'Ann ' || i END",
		`letter_case 120 "Full Name"=ignore-case|spaces 120 "Full Name"=trim|unexplained 120`},
	{"city", "'Zürich ' || i", "if(i < 9, 'ZÃ¼rich ', 'Zürich ') || i", "wrong_encoding 9"},
	{"zip", "lpad(i::VARCHAR, 3, '0')", "i", "leading_zeros 100"},
	{"fax", "CASE i % 4 WHEN 0 THEN NULL WHEN 1 THEN '' ELSE 'x' END", "CASE i % 4 WHEN 0 THEN '' WHEN 1 THEN NULL ELSE 'x' END", "empty_to_null 150 fax=empty-is-null|null_to_empty 150 fax=empty-is-null"},
	{"telex", "if(i % 3 = 0, NULL, 'x')", "if(i % 3 = 0, '', 'x')", "null_to_empty 200 telex=empty-is-null"},
	{"pager", "if(i % 5 < 2, '', 'x')", "if(i % 5 < 2, NULL, 'x')", "empty_to_null 240 pager=empty-is-null"},
	{"lost", "i", "if(i % 50 = 0, NULL, i)", "became_null 12"},
	{"filled", "if(i % 10 = 0, NULL, i)", "if(i % 10 = 0, 0, i)", "became_default 60 filled=map:NULL=0"},
	{"active", "if(i % 3 = 0, 'N', 'Y')", "i % 3 <> 0", "value_mapped 600 active=map:Y=true,N=false"},
	{"inverted", "i % 3 = 0", "i % 3 <> 0", "value_mapped 600 inverted=map:false=true,true=false"},
	{"lat", "i + 0.5", "if(i % 6 = 0, -7 * i - 1, i + 0.5)", "columns_swapped 100"},
	{"lon", "-7 * i - 1", "CASE i % 6 WHEN 0 THEN i + 0.5 WHEN 1 THEN NULL ELSE -7 * i - 1 END", "became_null 100|columns_swapped 100"},
	{"list", "[i]", "if(i % 100 = 0, [i, i], [i])", "unexplained 6"},
}

// tables makes s and t, with so many rows and the key id.
func tables(t *testing.T, count int, plants ...plant) rowtest.Request {
	t.Helper()
	var columns [2][]string
	for _, p := range plants {
		columns[0], columns[1] = append(columns[0], p.source+" AS "+strconv.Quote(p.name)), append(columns[1], p.target+" AS "+strconv.Quote(p.name))
	}
	db := enginetest.DuckDB(t)
	db.Do(t, fmt.Sprintf("CREATE TABLE s AS SELECT i AS id, %s FROM range(%d) n(i); CREATE TABLE t AS SELECT i AS id, %s FROM range(%[2]d) n(i)", rows.List(columns[0]), count, rows.List(columns[1])))
	return enginetest.Request(db, "s", db, "t", "id")
}

// diagnosed also checks that each cause's condition selects its rows, and that each changed cell has one cause.
func diagnosed(t *testing.T, request rowtest.Request) *rows.Result {
	t.Helper()
	result, err := rowtest.With(t.Context(), request, func(diff *compare.Diff) error {
		if err := diagnose.Run(t.Context(), diff); err != nil {
			return err
		}
		d, err := diff.Differences(t.Context(), false)
		if err != nil || diff.Causes == nil {
			return err
		}
		var counts []string
		for _, cause := range diff.Causes {
			counts = append(counts, "count(CASE WHEN "+cause.Condition+" THEN 1 END)")
		}
		selected, err := d.Engine.Query(t.Context(), "SELECT "+rows.List(counts)+" FROM "+d.Relation+" r")
		for i := 0; i < len(counts) && err == nil; i++ {
			if cause := diff.Causes[i]; selected[0][i].Text != fmt.Sprint(cause.Rows) || cause.Example.Key == nil || i > 0 && cause.Rows > diff.Causes[i-1].Rows {
				t.Errorf("the condition selects %s rows of %+v", selected[0][i].Text, cause)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range result.Compared {
		name, cells := result.Source.Columns[column.Source].Name, result.Pairs-column.Matches
		for _, cause := range result.Causes {
			if cause.Column == name && cause.Example.Values != nil {
				cells -= cause.Rows
			}
		}
		if cells != 0 {
			t.Errorf("%d cells of %s have no cause; warnings: %v", cells, name, result.Warnings)
		}
	}
	return result
}

func causesOf(result *rows.Result, column string) string {
	var lines []string
	for _, cause := range result.Causes {
		if cause.Column == column {
			lines = append(lines, strings.TrimSpace(fmt.Sprint(cause.Kind, " ", cause.Rows, " ", cause.Rule)))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "|")
}

func expect(t *testing.T, result *rows.Result, plants ...plant) {
	t.Helper()
	for _, p := range plants {
		if got := causesOf(result, p.name); got != p.want {
			t.Errorf("%s has %q, want %q", p.name, got, p.want)
		}
	}
}

func TestPlantedCausesAndTheirRules(t *testing.T) {
	request := tables(t, 600, plants...)
	for _, direction := range []string{"forwards", "backwards"} {
		before := diagnosed(t, request)
		if direction == "forwards" {
			expect(t, before, plants...)
		}
		accepted, ruled := map[string]int64{}, request
		for _, cause := range before.Causes {
			if cause.Rule != "" {
				accepted[cause.Column] += cause.Rows
				ruled.Options.Rules = append(slices.DeleteFunc(ruled.Options.Rules, func(rule string) bool { return rule == cause.Rule }), cause.Rule)
			}
			if cause.Kind == rows.Unexplained && !slices.Contains([]string{"Full Name", "list", "lon"}, cause.Column) {
				t.Errorf("%s: %s", direction, cause.Sentence)
			}
		}
		after := diagnosed(t, ruled)
		for i, column := range after.Compared {
			if name := after.Source.Columns[column.Source].Name; column.Matches != before.Compared[i].Matches+accepted[name] {
				t.Errorf("%s: %s has %d matches with its rules, and %d without: %s", direction, name, column.Matches, before.Compared[i].Matches, causesOf(before, name))
			}
		}
		request.Source, request.Target = request.Target, request.Source
	}
}

func TestCountsAreExactBeyondTheSample(t *testing.T) {
	large := []plant{
		{"amount", "i + 0.25", "CASE WHEN i % 20000 = 7 THEN NULL WHEN i % 9000 = 1 THEN 25 + 100 * i WHEN i % 1000 = 2 THEN hash(i) % 999983 * 7.01 ELSE i + 3.25 END",
			"became_null 3|offset 59930|scaled 7|unexplained 60"},
		{"seen", "CASE i WHEN 7 THEN 'infinity' WHEN 8 THEN '200000-01-01' ELSE " + stamp + " END", "if(i = 9, '-infinity', timezone('UTC', " + stamp + " + INTERVAL 1 HOUR))",
			"time_shift 59997 seen=zone:-01:00|unexplained 3"},
		{"halves", "i + if(i = 31234, 0.125, 0.123)", "i + 0.12", "rounded 60000 halves=within:0.005"},
	}
	expect(t, diagnosed(t, tables(t, 60_000, large...)), large...)
}

func TestWhatRulesAcceptIsSetAside(t *testing.T) {
	left := []plant{
		{"name", "'ann' || i", "if(i % 2 = 0, 'ANN', 'ann') || i || ' '", "letter_case 50 name=ignore-case"},
		{"seen", stamp, "date_trunc('second', " + stamp + ") + INTERVAL 2 HOUR", "time_cut 100 seen=truncate:1s"},
		{"kg", "i + 0.1234", "i + 0.1", "rounded 100"},
	}
	request := tables(t, 100, left...)
	request.Options.Rules = []string{"trim", "seen=target-zone:+02:00", "kg=round:3"}
	expect(t, diagnosed(t, request), left...)
}

func TestWhereUnexplainedRowsConcentrate(t *testing.T) {
	same := func(name, sql string) plant { return plant{name, sql, sql, ""} }
	noisy := func(name, where string) plant {
		return plant{name, "i", "if(" + where + ", 10000 + hash(i) % 999983, i)", ""}
	}
	result := diagnosed(t, tables(t, 2000,
		same("region", "['north', 'south', 'east', 'west', NULL][1 + i % 5]"), same("mostly", "i % 29 > 0"), same("placed", "TIMESTAMP '2024-01-01 09:00' + to_days(i * 7 % 366)"),
		noisy("a", "i % 15 = 1 OR i % 500 = 0"), noisy("b", "i * 7 % 366 BETWEEN 31 AND 59 AND i % 2 = 0"), noisy("c", "i BETWEEN 700 AND 900 AND i % 3 = 0"), noisy("d", "i % 23 = 0"), noisy("e", "i % 35 = 4"),
	))
	want := map[string]string{"a": "region south 134 400", "b": "placed 2024-02 78 162", "c": "id 702 to 900 67 199", "e": "region NULL 58 400"}
	for _, cause := range result.Causes {
		got := ""
		if s := cause.Segment; s != nil {
			got = fmt.Sprint(s.Column, " ", cmp.Or(s.Value.Text, "NULL"), " ", s.Rows, " ", s.Size)
		}
		if cause.Kind != rows.Unexplained || got != want[cause.Column] {
			t.Errorf("%s: the segment is %q, want %q", cause.Sentence, got, want[cause.Column])
		}
	}
}

func TestEveryMethodGivesTheSameCauses(t *testing.T) {
	columns := []enginetest.Column{{Name: "id", Kind: enginetest.Int32}, {Name: "seen", Kind: enginetest.Timestamp}, {Name: "kg", Kind: enginetest.Decimal}, {Name: "farm", Kind: enginetest.Text}}
	var sides [2][][]string
	for i := range 200 {
		seen, farm := time.Date(2025, 3, 1, i, i, 0, 0, time.UTC), fmt.Sprint("farm ", i%8)
		kg := fmt.Sprint(i, ".5")
		sides[0] = append(sides[0], []string{fmt.Sprint(i), seen.Format(time.DateTime), kg, farm})
		if i%8 == 3 {
			kg = fmt.Sprint(1000 + i*i)
		}
		sides[1] = append(sides[1], []string{fmt.Sprint(i), seen.Add(time.Hour).Format(time.DateTime), kg, farm})
	}
	postgres, mysql := postgrestest.New(t), mysqltest.New(t)
	source := postgres.Create(t, columns, sides[0]...)
	for method, target := range map[rows.Method]enginetest.Engine{rows.InPlace: postgres, rows.Checksum: mysql, rows.Stream: mysql} {
		request := enginetest.Request(postgres, source, target, target.Create(t, columns, sides[1]...), "id")
		request.Options.Method = method
		result := diagnosed(t, request)
		expect(t, result, plant{name: "seen", want: "time_shift 200 seen=zone:+01:00"}, plant{name: "kg", want: "unexplained 25"})
		if last := result.Causes[len(result.Causes)-1]; !strings.HasSuffix(last.Sentence, "all are where farm is farm 3, which is 12% of all rows") || last.Example.Key[0].Text != "3" {
			t.Errorf("%s: %+v", method, last)
		}
	}
}

// failing refuses the queries that name a text.
type failing struct {
	*duckdb.Engine
	refuse func(query string) error
}

func (f failing) Query(ctx context.Context, query string) ([]rows.Row, error) {
	if err := f.refuse(query); err != nil {
		return nil, err
	}
	return f.Engine.Query(ctx, query)
}

func TestQueriesAreFewAndTheirFailureLosesNoResult(t *testing.T) {
	var wide []plant
	for i := range 60 {
		wide = append(wide, plant{fmt.Sprint("c", i), "i", "i + 7", ""})
	}
	differing, identical := tables(t, 10, wide...), tables(t, 10, plant{"c", "i", "i", ""})
	for _, c := range []struct {
		request         rowtest.Request
		failure         error
		queries, causes int
	}{{identical, nil, 0, 0}, {differing, nil, 2, 60}, {differing, errors.New("raw text"), 1, 0}} {
		engine, err := duckdb.Open(t.Context(), duckdb.Memory{})
		if err != nil {
			t.Fatal(err)
		}
		queries, diagnosing := 0, false
		c.request.Engine = failing{engine, func(string) error {
			if !diagnosing {
				return nil
			}
			queries++
			return c.failure
		}}
		result, err := rowtest.With(t.Context(), c.request, func(diff *compare.Diff) error {
			diagnosing = true
			return diagnose.Run(t.Context(), diff)
		})
		if err != nil {
			t.Fatal(err)
		}
		warnings := fmt.Sprint(result.Warnings)
		if queries != c.queries || len(result.Causes) != c.causes || result.Pairs != 10 || strings.Contains(warnings, "no causes") != (c.failure != nil) || strings.Contains(warnings, "raw text") {
			t.Errorf("%d queries gave %d causes and %s; want %d and %d", queries, len(result.Causes), warnings, c.queries, c.causes)
		}
	}
}

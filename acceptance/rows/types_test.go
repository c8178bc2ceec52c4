//go:build cgo

package rows_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// typePair has values of two types: a equals b, and differs from c.
type typePair struct{ typeA, a, typeB, b, c string }

var typePairs = []typePair{
	{"INT", "1", "DECIMAL(5,2)", "1.00", "1.01"},
	{"BIGINT", "9007199254740992", "DOUBLE", "9007199254740992", "9007199254740994"},
	{"DOUBLE", "9007199254740992", "BIGINT", "9007199254740992", "9007199254740993"},
	{"DOUBLE", "4611686018427387904", "BIGINT", "4611686018427387904", "4611686018427388000"},
	{"DOUBLE", "1e23", "HUGEINT", "99999999999999991611392", "99999999999999991611393"},
	{"DOUBLE", "0.1", "DECIMAL(38,20)", "0.1", "0.10000000000000000001"},
	{"DOUBLE", "0.1", "DECIMAL(3,3)", "0.1", "0.101"},
	{"DOUBLE", "'-0.0'", "DOUBLE", "0", "5e-324"},
	{"DOUBLE", "'-0.0'", "BIGINT", "0", "1"},
	{"FLOAT", "0.1", "DOUBLE", "0.1::FLOAT", "0.1"},
	{"FLOAT", "0.1", "DECIMAL(12,10)", "0.1", "0.1000000001"},
	{"FLOAT", "123456792", "INT", "123456792", "123456790"},
	{"FLOAT", "'nan'", "DOUBLE", "'nan'", "'inf'"},
	{"DECIMAL(38,0)", "12", "DECIMAL(38,10)", "12", "12.0000000001"},
	{"DECIMAL(38,0)", "'99999999999999999999999999999999999998'", "HUGEINT", "99999999999999999999999999999999999998", "99999999999999999999999999999999999999"},
	{"BIGINT", "9223372036854775807", "UBIGINT", "9223372036854775807", "18446744073709551615"},
	{"HUGEINT", "0", "HUGEINT", "0", "-1"},
	{"HUGEINT", "5", "UHUGEINT", "5", "'340282366920938463463374607431768211455'"},
	{"BIGNUM", "'5'", "BIGNUM", "'5'", "'5000000000000000000000000000000000000000000001'"},
	{"INT", "-5", "BIGNUM", "'-5'", "'5'"},
	{"BOOLEAN", "true", "INT", "1", "2"},
	{"INT", "7", "VARCHAR", "'7.0'", "'007'"},
	{"INT", "7", "VARCHAR", "'7'", "'7.4'"},
	{"INT", "NULL", "VARCHAR", "NULL", "'seven'"},
	{"DOUBLE", "1e-7", "VARCHAR", "'0.0000001'", "'0.00000010000000000000000001'"},
	{"DATE", "'2026-01-02'", "VARCHAR", "'2026-01-02T00:00'", "'2026-01-02 00:00:01'"},
	{"DATE", "NULL", "VARCHAR", "NULL", "'2026-02-30'"},
	{"TIMESTAMP", "'2026-01-02 03:00'", "VARCHAR", "'2026-01-02T05:00:00+02:00'", "'2026-01-02 03:00:00.0000001'"},
	{"TIME", "'03:04'", "VARCHAR", "'03:04'", "'03:04:00.0000001'"},
	{"BOOLEAN", "true", "VARCHAR", "'TRUE'", "'yes please'"},
	{"UUID", "'0000000a-0000-0000-0000-000000000000'", "VARCHAR", "'0000000A-0000-0000-0000-000000000000'", "'a'"},
	{"BLOB", "encode('é')", "VARCHAR", "'é'", `'\xC3\xA9'`},
	{"DATE", "'2026-01-02'", "TIMESTAMP", "'2026-01-02'", "'2026-01-02 00:00:00.000001'"},
	{"TIMESTAMP_NS", "'infinity'", "DATE", "'infinity'", "'5000000-01-01'"},
	{"TIMESTAMP", "'2026-01-02 03:04:05.000006'", "TIMESTAMP_NS", "'2026-01-02 03:04:05.000006'", "'2026-01-02 03:04:05.000006001'"},
	{"TIMESTAMP_S", "'1500-01-02 03:00:00'", "TIMESTAMPTZ", "'1500-01-02 05:00:00+02'", "'1500-01-02 03:00:00+02'"},
	{"TIMESTAMPTZ", "'2026-01-02 03:00:00+00'", "TIMESTAMPTZ_NS", "'2026-01-02 04:00:00+01'", "'2026-01-02 03:00:00.000000001+00'"},
	{"TIME", "'03:04:05'", "TIME_NS", "'03:04:05'", "'03:04:05.000000001'"},
	{"TIMETZ", "'03:00:00+01'", "TIMETZ", "'03:00:00+01'", "'03:00:00+02'"},
	{"INTERVAL", "'1 year'", "INTERVAL", "'12 months'", "'360 days'"},
	{"VARCHAR COLLATE NOCASE", "'a'", "VARCHAR COLLATE NOCASE", "'a'", "'A'"},
	{"VARCHAR COLLATE NOACCENT", "'e'", "VARCHAR", "'e'", "'é'"},
	{"VARCHAR", "'a'", "VARCHAR", "'a'", "'a' || chr(0)"},
	{"ENUM('x, (y', 'it''s')", "'it''s'", "ENUM('it''s', 'z')", "'it''s'", "'z'"},
	{"BIT", "'01'", "BIT", "'01'", "'001'"},
	{"GEOMETRY", "'POINT(1 2)'", "GEOMETRY", "'POINT (1 2)'", "'POINT(1 2.0000000000000004)'"},
	{"JSON", `'{"a":{"x":1,"y":"\u00e9"}}'`, "JSON", `'{"a":{"y":"é","x":1.0}}'`, `'{"a":{"x":"1","y":"é"}}'`},
	{"JSON", "'[12345678901234567890123]'", "JSON", "'[1.2345678901234567890123e22]'", "'[12345678901234567890124]'"},
	{"JSON", "NULL", "JSON", "NULL", "'null'"},
	{"JSON", "'[NaN]'", "JSON", "'[NaN]'", "'[Infinity]'"},
	{"JSON", `'{"a":1}'`, "VARCHAR", `'{ "a": 1 }'`, `'{"a":1'`},
	{"STRUCT(a INT, b VARCHAR[])", "{a: 1, b: ['x']}", "JSON", `'{"b":["x"],"a":1}'`, `'{"b":["x"],"a":1,"c":2}'`},
	{"INT[]", "[1, NULL]", "DOUBLE[2]", "[1, NULL]", "[1, 0]"},
	{"INT[]", "[]", "INT[]", "[]", "[NULL]"},
	{"BIGINT[][]", "[[9007199254740992], NULL]", "DOUBLE[][]", "[[9007199254740992], NULL]", "[[9007199254740992], []]"},
	{"INTERVAL[]", "['1 month']", "INTERVAL[]", "['1 month']", "['30 days']"},
	{"JSON[]", `['{"a":1,"b":2}']`, "JSON[]", `['{"b":2,"a":1}']`, `['{"a":2,"b":1}']`},
	{"STRUCT(a INT)", "{a: NULL}", "STRUCT(a INT)", "{a: NULL}", "NULL"},
	{`STRUCT(a INT, "b ""c" INT)`, `{a: 1, 'b "c': 2}`, `STRUCT("B ""c" BIGINT, a INT)`, `{'B "c': 2, a: 1}`, `{'B "c': 1, a: 2}`},
	{"MAP(VARCHAR, INT)", "MAP {'a': 1, 'b': 2}", "MAP(VARCHAR, DOUBLE)", "MAP {'b': 2, 'a': 1}", "MAP {'a': 2, 'b': 1}"},
	{"UNION(n INT, m INT)", "union_value(n := 1)", "UNION(m BIGINT, n BIGINT)", "union_value(n := 1)", "union_value(m := 1)"},
}

// The sieve leaves a table with a variant alone, so these are tried apart from the others.
var variantPairs = []typePair{
	{"VARIANT", "1", "VARIANT", "1.0", "'1'"},
	{"VARIANT", "DATE '2026-01-02'", "VARIANT", "DATE '2026-01-02'", "'2026-01-02'"},
	{"VARIANT", "{a: 1, b: [2]}", "VARIANT", "{b: [2], a: 1}", "{a: 1, b: [3]}"},
	{"VARIANT", "INTERVAL 1 MONTH", "VARIANT", "INTERVAL 1 MONTH", "INTERVAL 30 DAY"},
}

// typedTables has a column for each pair. Every row of s has the values a, and every row of t the values b,
// but row i has c in column i. One more row is unchanged, and row -1 is all NULL.
func typedTables(t *testing.T, pairs []typePair) request {
	t.Helper()
	var columnsA, columnsB, a, b, changes string
	for i, p := range pairs {
		columnsA, columnsB = columnsA+fmt.Sprintf(", v%d %s", i, p.typeA), columnsB+fmt.Sprintf(", v%d %s", i, p.typeB)
		a, b = a+", "+p.a, b+", "+p.b
		changes += fmt.Sprintf("INSERT INTO t SELECT * REPLACE (%d AS id, %s AS v%[1]d) FROM t WHERE id = %[3]d;", i, p.c, len(pairs))
	}
	fill := func(name, columns, values string, first int) string {
		return fmt.Sprintf("CREATE TABLE %s (id INT, same INT%s); INSERT INTO %[1]s SELECT range, 0%[3]s FROM range(%d, %d); INSERT INTO %[1]s (id, same) VALUES (-1, 0);",
			name, columns, values, first, len(pairs)+1)
	}
	r := files("id", "s", "t")
	r.Source.Database, r.Options.Limit = filepath.Join(t.TempDir(), "typed.duckdb"), len(pairs)
	r.Target.Database = r.Source.Database
	// The default format cannot hold a variant.
	runSQL(t, "", "ATTACH '"+r.Source.Database+"' (STORAGE_VERSION 'latest'); USE typed;"+fill("s", columnsA, a, 0)+fill("t", columnsB, b, len(pairs))+changes+"USE memory; DETACH typed")
	return r
}

// Each pair is tried as a value, as a part of a key with NULLs and of one without, and as a value under one repeated key.
func TestTypesCompareByValue(t *testing.T) {
	hasNull := func(p typePair) bool { return p.a == "NULL" || p.c == "NULL" }
	withNulls := slices.DeleteFunc(slices.Clone(typePairs), func(p typePair) bool { return !hasNull(p) })
	groups := slices.Collect(slices.Chunk(slices.DeleteFunc(slices.Clone(typePairs), hasNull), 19))
	for _, pairs := range append(groups, withNulls, variantPairs) {
		r, n := typedTables(t, pairs), len(pairs)
		result := expect(t, r, fmt.Sprintf("%d/2/0/0", n+2))
		key := "id"
		for i, pair := range pairs {
			column := result.Compared[i+2]
			if column.Matches != int64(n+1) || len(result.Changed) != n || !result.Changed[i].Differs(column.Pair) {
				t.Errorf("%v matches in %d of %d rows, and should differ in row %d alone", pair, column.Matches, n+2, i)
			}
			key += fmt.Sprint(",v", i)
		}
		asJSON(t, result)

		r.Source, r.Target = r.Target, r.Source
		r.Options = rows.Options{On: key}
		expect(t, r, fmt.Sprintf("2/2/%d/%[1]d", n))
		r.Options.Where = "id >= 0"
		expect(t, r, fmt.Sprintf("1/1/%d/%[1]d", n))

		r.Options, r.ExportPath = rows.Options{On: "same"}, filepath.Join(t.TempDir(), "out.parquet")
		expect(t, r, fmt.Sprintf("%d/2/0/0", n+2))
	}
}

func TestUnrelatedTypesAreNotCompared(t *testing.T) {
	for _, types := range [][2]string{{"DATE", "INT"}, {"INT[]", "INT"}, {"STRUCT(a INT)", "STRUCT(b INT)"}, {"INTERVAL", "BIT"}} {
		r := tables(t, "id", filled("id INT, v "+types[0], "(1,NULL)", "id INT, v "+types[1], "(1,NULL)"))
		result := expect(t, r, "1/1/0/0")
		contains(t, asJSON(t, result), `"identical":false,"complete":false,"not_compared":["v"]`, `column \"v\" was not compared`)
		r.Options.On = "v"
		expectFailure(t, r, fault.KeyInvalid, "cannot be compared")
	}
}

func TestNoCommonColumnComparesNothing(t *testing.T) {
	result := expect(t, tables(t, "", filled("a INT", "(1),(1)", "b INT", "(1)")), "0/0/2/1")
	contains(t, warnings(result), "no rows were compared")
	if result.Complete() {
		t.Error("the result claims to be complete")
	}
}

func TestValuesLoseNothingInJSON(t *testing.T) {
	spellings := [][2]string{
		{"170141183460469231731687303715884105727::HUGEINT", "170141183460469231731687303715884105727"},
		{"'-0.00000000000000000000000000000000000001'::DECIMAL(38,38)", "-0.00000000000000000000000000000000000001"},
		{"0.1::FLOAT", "0.10000000149011612"},
		{"'-inf'::DOUBLE", `"-Infinity"`},
		{"true", "true"},
		{"DATE '2026-03-04'", `"2026-03-04T00:00:00"`},
		{"DATE 'infinity'", `"infinity"`},
		{"TIME '01:02:03.5'", `"01:02:03.500000"`},
		{"TIMESTAMP_NS '2026-03-04 05:06:07.00000001'", `"2026-03-04T05:06:07.000000010"`},
		{"TIMESTAMPTZ '2026-03-04 05:06:07+01'", `"2026-03-04T04:06:07Z"`},
		{"INTERVAL '1 month 2 hours'", `"1 month 02:00:00"`},
		{`'{"a": 1}'::JSON`, `"{\"a\": 1}"`},
		{"{x: ['nan'::DOUBLE], y: 12345678901234567890.123456789}", `{"x":["NaN"],"y":12345678901234567890.123456789}`},
		{"row(1, '<b>')", `[1,"<b>"]`},
		{"NULL", "null"},
	}
	var columns, members []string
	for i, spelling := range spellings {
		columns = append(columns, fmt.Sprintf("%s AS c%d", spelling[0], i))
		members = append(members, fmt.Sprintf(`"c%d":%s`, i, spelling[1]))
	}
	r := tables(t, "", "CREATE VIEW s AS SELECT "+strings.Join(columns, ", ")+"; CREATE VIEW t AS FROM s LIMIT 0")
	contains(t, asJSON(t, expect(t, r, "0/0/1/0")), members...)
}

func TestLeniency(t *testing.T) {
	cases := []struct {
		typeA, a, typeB, b string
		options            rows.Options
		match              bool
	}{
		{"DOUBLE", "1.0", "DOUBLE", "1.1", tolerance("0.1"), true},
		{"DOUBLE", "1.0", "DOUBLE", "1.1000001", tolerance("v=0.1"), false},
		{"DOUBLE", "1.7e308", "DOUBLE", "-1.7e308", tolerance("1"), false},
		{"BIGINT", "9223372036854775807", "BIGINT", "-9223372036854775807", tolerance("1"), false},
		{"BIGINT", "9007199254740992", "BIGINT", "9007199254740993", tolerance("0.5"), false},
		{"DECIMAL(38,0)", "'99999999999999999999999999999999999999'", "DECIMAL(38,37)", "1", tolerance("1"), false},
		{"INT", "100", "INT", "99", tolerance("1%"), true},
		{"INT", "99", "INT", "100", tolerance("1%"), true},
		{"INT", "0", "DOUBLE", "1e-300", tolerance("99%"), false},
		{"INT", "0", "INT", "NULL", tolerance("5"), false},
		{"INT", "5", "VARCHAR", "'5.2'", tolerance("0.5"), true},
		{"VARCHAR", "'5'", "VARCHAR", "'6'", tolerance("9"), false},
		{"INT", "1", "INT", "3", tolerance("v=1", "5"), false},
		{"DOUBLE", "2.675", "DECIMAL(4,2)", "2.68", decimals(2), true},
		{"DOUBLE", "1.0004", "DOUBLE", "1.0006", decimals(3), false},
		{"DOUBLE", "-0.0004", "DOUBLE", "0.0004", decimals(3), true},
		{"DOUBLE", "1e300", "DOUBLE", "1.0000000000000002e300", decimals(20), false},
		{"DECIMAL(38,1)", "'9999999999999999999999999999999999999.9'", "DECIMAL(38,1)", "'9999999999999999999999999999999999999.5'", decimals(0), true},
		{"DOUBLE[]", "[1.01]", "DOUBLE[]", "[1.02]", decimals(1), true},
		{"DOUBLE", "'nan'", "DOUBLE", "NULL", decimals(1), false},
	}
	for _, c := range cases {
		t.Run(c.a+" against "+c.b, func(t *testing.T) {
			r := tables(t, "id", filled("id INT, v "+c.typeA, "(1,"+c.a+")", "id INT, v "+c.typeB, "(1,"+c.b+")"))
			r.Options = c.options
			if got := diff(t, r).FullMatches == 1; got != c.match {
				t.Errorf("match is %t, want %t", got, c.match)
			}
		})
	}
}

func tolerance(texts ...string) rows.Options { return rows.Options{On: "id", Tolerances: texts} }
func decimals(places int) rows.Options       { return rows.Options{On: "id", Decimals: &places} }

func TestLeniencyNeverAppliesToKeys(t *testing.T) {
	r := tables(t, "id", alike("id DOUBLE, v INT", "(1.0001,1)", "(1.0002,1)"))
	for _, r.Options = range []rows.Options{tolerance("1"), decimals(1)} {
		expect(t, r, "0/0/1/1")
	}
	r.Options.On = ""
	expect(t, r, "1/1/0/0")
	r.Options = tolerance("id=1")
	expectFailure(t, r, fault.Usage, "is in the key")
	r.Options = rows.Options{Tolerances: []string{"1"}}
	expectFailure(t, r, fault.Usage, "needs a key")
}

func TestToleranceNeedsNoKeyWhereItCouldChangeNothing(t *testing.T) {
	for target, want := range map[string]string{"('oak',2.5),('elm',1)": "2/2/0/0", "('elm',1)": "1/1/1/0"} {
		r := tables(t, "", alike("tree TEXT, girth DOUBLE", "('elm',1),('oak',2.5)", target))
		r.Options.Tolerances, r.Options.NoKey = []string{"0.1"}, true
		if result := expect(t, r, want); !result.Complete() || result.Tolerances != nil {
			t.Errorf("complete: %v, with tolerances %q; want an exact and complete result", result.Complete(), result.Tolerances)
		}
	}
}

func TestAColumnTakesOneTolerance(t *testing.T) {
	r := tables(t, "id", filled("id INT, net INT, vat INT", "(1,10,2)", "id INT, amount INT, vat INT", "(1,14,2)"))
	for _, twice := range [][]string{{"0", "5"}, {"1%", "1"}, {"net=0", "net=5"}, {"net=0", "NET=5"}, {"net,vat=0", "vat=5"}, {"net=0", "amount=5"}} {
		r.Options = tolerance(twice...)
		r.Options.MapColumns = []string{"net=amount"}
		expectFailure(t, r, fault.Usage, "given twice", twice[0], twice[1])
	}
}

func TestNoRowsLeftOnEitherSideIsIncomplete(t *testing.T) {
	r := tables(t, "id", alike("id INT", "(1)", "(2)"))
	r.Options.Where = "id > 7"
	filtered := diff(t, r)
	r.Options.Where, r.Source.Query, r.Target.Query = "", "SELECT * FROM s WHERE id > 7", "SELECT * FROM t WHERE id > 7"
	for _, result := range []*rows.Result{filtered, diff(t, r)} {
		if result.Complete() || len(result.Gaps) != 1 {
			t.Errorf("complete: %v, with gaps %q", result.Complete(), result.Gaps)
		}
	}
}

func TestCollationsInsideNestedValuesDoNotApply(t *testing.T) {
	view := func(name, text string) string {
		return fmt.Sprintf("CREATE VIEW %s AS SELECT 1 AS id, NULL AS nothing, [v] AS list, {f: v} AS record FROM (SELECT '%s' COLLATE NOCASE AS v FROM range(2));", name, text)
	}
	contains(t, asJSON(t, expect(t, tables(t, "id", view("s", "a")+view("t", "A")), "2/0/0/0")), `"pct_match":{"nothing":100,"list":0,"record":0}`)
}

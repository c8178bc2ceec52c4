//go:build cgo

package rows_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// These are faults that users have met in other tools for comparing rows.
func TestPitfallsInTables(t *testing.T) {
	const word = "id INT, v VARCHAR"
	cases := []struct {
		name, on, script, counts string
		// shown is expected in the terminal report, the warnings or the JSON.
		shown []string
	}{
		{"K1 NULL keys pair", "id", alike(word, "(4,'ash'),(NULL,'elm'),(NULL,'oak')", "(4,'ash'),(NULL,'oak'),(NULL,'elm')"),
			"3/3/0/0", []string{"the key has NULLs in s", `"null_grain_count":4`, `"distinct_count_s":1`}},
		{"K2 a repeated key pairs one to one", "id", alike(word, "(4,'ash'),(4,'elm')", "(4,'elm'),(4,'fir'),(4,'oak')"),
			"2/1/0/1", []string{"not unique in t", `"SOURCE":"ash","TARGET":"fir"`, `"target_only":[{"id":4,"v":"oak"}]`}},
		{"K3 key parts are not glued", "a,b", alike("a VARCHAR, b VARCHAR", "('1','11'),('p,','q')", "('11','1'),('p',',q')"), "0/0/2/2", nil},
		{"K4 any text is a key", "id", `CREATE TABLE s AS SELECT uuid()::VARCHAR AS id FROM range(1000) UNION ALL VALUES ('walk-in'), ('ñ 2'), ('');
			CREATE TABLE t AS FROM s`, "1003/1003/0/0", nil},
		{"K5 every column is the key", "a,b", alike("a VARCHAR, b DOUBLE", "('x',0.5),('y',1.5)", "('y',1.5),('x',0.5),('z',2.5)"), "2/2/0/1", nil},
		{"K5 there is no key", "", alike("a VARCHAR, b DOUBLE", "('x',0.5),('y',1.5)", "('y',1.5),('x',0.5),('x',2.5)"),
			"2/2/0/1", []string{"multisets", `"on":[]`}},
		{"K6 decimal keys keep every digit", "id", filled("id DECIMAL(20,1)", "(0.7),(9007199254740993)", "id DECIMAL(22,3)", "(0.700),(9007199254740992)"),
			"1/1/1/1", []string{`"source_only":[{"id":9007199254740993.0}]`}},
		{"V1 empty text is not NULL", "id", alike(word, "(1,''),(2,NULL),(3,'NULL')", "(1,NULL),(2,NULL),(3,NULL)"),
			"3/1/0/0", []string{`""      NULL`, `"NULL"  NULL`, `"SOURCE":"","TARGET":null`}},
		{"V2 float noise shows", "id", alike("id INT, v DOUBLE", "(1,0.1::DOUBLE+0.2::DOUBLE)", "(1,0.3)"), "1/0/0/0", []string{"0.30000000000000004  0.3"}},
		{"V3 NaN and infinity", "id", nonFinite, "4/2/0/0", []string{`"SOURCE":"Infinity","TARGET":"-Infinity"`, `"SOURCE":"NaN","TARGET":null`}},
		{"V4 list order counts", "id", alike("id INT, v STRUCT(n INT)[]", "(1,[{n:5},{n:6}]),(2,[{n:5},{n:6}])", "(1,[{n:5},{n:6}]),(2,[{n:6},{n:5}])"),
			"2/1/0/0", []string{`"TARGET":[{"n":6},{"n":5}]`, `"v":"STRUCT(n INT)[]"`}},
		{"V5 JSON compares as JSON", "id", respelledJSON("JSON"), "2/1/0/0", nil},
		{"V5 text does not", "id", respelledJSON("VARCHAR"), "2/0/0/0", nil},
		{"V6 bytes", "id", alike("id INT, v BLOB", `(1,'\xC0\x00'),(2,'\xF1'),(3,'k')`, `(1,'\xC0\x00'),(2,'\xF2'),(3,'k\x00')`),
			"3/1/0/0", []string{`\xF1  \xF2`, `"TARGET":"k\\x00"`}},
		{"V7 VARCHAR keeps its trailing space", "id", alike("id VARCHAR", "('lb ')", "('lb')"), "0/0/1/1", []string{`"lb "`}},
		{"N1 names ignore case", "partno", filled(`"PartNo" INT, "Cost" INT`, "(1,8)", `"PARTNO" INT, "cost" INT`, "(1,9)"),
			"1/0/0/0", []string{`"added":[],"removed":[]`, `"on":[["PartNo","PARTNO"]]`}},
		{"N2 names are quoted", "1st no", alike(`"1st no" INT, "net cost" INT, "x.y" INT, "width""" INT`, "(1,2,3,4)", "(1,2,3,9)"),
			"1/0/0/0", []string{`"__column_name__":"width\""`}},
		{"X2 zoned timestamps are instants", "id", alike("id INT, v TIMESTAMPTZ", "(1,'2026-06-01 09:00:00-05')", "(1,'2026-06-01 14:00:00+00')"), "1/1/0/0", nil},
		{"X3 fractions of a second are not rounded", "id", filled("id INT, v TIMESTAMP", "(1,'2026-06-01 07:00:00.250000'),(2,'2026-06-01 07:00:00.250700')",
			"id INT, v TIMESTAMP_MS", "(1,'2026-06-01 07:00:00.250'),(2,'2026-06-01 07:00:00.251')"),
			"2/1/0/0", []string{`"SOURCE":"2026-06-01T07:00:00.250700","TARGET":"2026-06-01T07:00:00.251000"`}},
		{"A1 a missing row does not match NULL", "id", alike("id INT, v INT", "(1,NULL),(2,NULL)", "(1,3)"),
			"1/0/1/0", []string{`"pct_match":{"v":0}`, `"v_matches":0`}},
		{"A2 long text is compared to its end", "id", alike(word, "(1,repeat('w',9000)||'X')", "(1,repeat('w',9000)||'Y')"), "1/0/0/0", []string{"wwX  …", "wwY\n"}},
		{"A3 equal hashes are not equal values", "id", alike("id INT, d DECIMAL(38,2), l INT[]", "(1,0.00,[7]),(2,3.00,[])", "(1,-0.01,[7]),(2,3.00,NULL)"), "2/0/0/0", nil},
		{"S1 an empty source", "id", alike(word, "", "(1,'ash')"), "0/0/0/1", []string{`"count_pct_change":null`, `"pct_match":{"v":null}`}},
		{"S1 two empty sides", "id", alike(word, "", ""), "0/0/0/0", []string{`"identical":true`, `"s_sample":{"id":{},"v":{}}`, `"source_only":[]`}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := expect(t, tables(t, c.on, c.script), c.counts)
			contains(t, asText(result)+asJSON(t, result), c.shown...)
		})
	}
}

var nonFinite = alike("id INT, v DOUBLE", "(1,'nan'),(2,'inf'),(3,'inf'),(4,'nan')", "(1,'-nan'),(2,'inf'),(3,'-inf'),(4,NULL)")

func respelledJSON(columnType string) string {
	return alike("id INT, v "+columnType, `(1,'{"a":1,"b":2}'),(2,'{"a":"x y"}')`, `(1,'{ "b": 2, "a": 1 }'),(2,'{"a":"xy"}')`)
}

func TestPitfallV2NoiseCanBeTolerated(t *testing.T) {
	r := tables(t, "id", alike("id INT, v DOUBLE", "(1,0.1::DOUBLE+0.2::DOUBLE)", "(1,0.3)"))
	r.Options.Tolerances = []string{"1e-9"}
	expect(t, r, "1/1/0/0")
}

func TestPitfallV3HoldsSwappedAndWithTolerance(t *testing.T) {
	r := tables(t, "id", nonFinite)
	r.Source, r.Target = r.Target, r.Source
	for _, tolerances := range [][]string{nil, {"1e300"}, {"500%"}} {
		r.Options.Tolerances = tolerances
		expect(t, r, "4/2/0/0")
	}
}

// DuckDB's hash() gives only 256 values to these 5,625 texts.
func TestPitfallA3TextsWithEqualHashesDiffer(t *testing.T) {
	expect(t, tables(t, "id", `
		CREATE TABLE s AS SELECT a * 200 + b AS id, 'account' || chr(a::INT) || 'section' || chr(b::INT) || 'end' AS v FROM range(48, 123) x(a), range(48, 123) y(b);
		CREATE TABLE t AS SELECT id, 'account0section0end' AS v FROM s`), "5625/1/0/0")
}

func TestPitfallF1ByteOrderMarks(t *testing.T) {
	const marked = "\ufeffid,v\r\n1,ü\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(marked)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{marked, wide} {
		expectIdentical(t, csvs(t, content, "id,v\n1,ü\n"))
	}
}

func TestPitfallF2SeparatorsDiffer(t *testing.T) {
	expectIdentical(t, csvs(t, "id,v\n1,x\n", "id\tv\n1\tx\n"))
	r := csvs(t, "id,v\n1,x\n", "id:v\n1:x\n")
	r.Target.File.Separator = ":"
	expectIdentical(t, r)
}

func TestPitfallF3LateLeadingZeros(t *testing.T) {
	var same strings.Builder
	same.WriteString("id,v\n")
	for id := range 50_000 {
		fmt.Fprintf(&same, "%d,2\n", id)
	}
	expect(t, csvs(t, same.String()+"50000,042\n", same.String()+"50000,42\n"), "50001/50000/0/0")
}

func TestPitfallF4ExportsReadBack(t *testing.T) {
	for extension, reader := range map[string]string{"csv": "read_csv", "tsv": "read_csv", "parquet": "read_parquet", "jsonl": "read_json"} {
		r := tables(t, "id", alike("id INT, v VARCHAR", "(1,'plain')", `(1,'a, "b' || chr(10) || 'c')`))
		r.ExportPath = filepath.Join(t.TempDir(), "out."+extension)
		expect(t, r, "1/0/0/0")
		got := ask(t, fmt.Sprintf("SELECT concat_ws('|', difference, changed_columns, s__v, t__v) FROM %s('%s')", reader, r.ExportPath))
		if want := "changed|v|plain|a, \"b\nc"; got != want {
			t.Errorf("%s reads back as %q, want %q", extension, got, want)
		}
	}
}

func TestPitfallX4AccentsAcrossEncodings(t *testing.T) {
	r := tables(t, "id", alike("id INT, v VARCHAR", "", "(1,'brûlée'),(2,'brulee')"))
	r.Source = files("", write(t, "old.csv", "id,v\n1,br\xfbl\xe9e\n2,br\xfbl\xe9e\n"), "").Source
	expectFailure(t, r, fault.FileUnreadable, "old.csv", "line 2", "encoding", "windows-1252")
	r.Source.File.Encoding = "windows-1252"
	expect(t, r, "2/1/0/0")
}

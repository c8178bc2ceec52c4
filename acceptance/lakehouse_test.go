//go:build cgo

package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/testkit/deltatest"
)

func TestDataDiffOfLakehouses(t *testing.T) {
	t.Chdir(deltatest.Unpack(t, "../internal/rows/dataset/testdata/tables.zip"))
	for to, from := range map[string]string{
		"flat/orders": "vectors", "flat/events": "spark_parquet",
		"schemas/dbo/orders": "vectors", "schemas/dbo/events": "spark_parquet", "schemas/sales/leads": "delta_rs",
	} {
		if err := os.CopyFS(to, os.DirFS(filepath.Join("tables", from))); err != nil {
			t.Fatal(err)
		}
	}
	writeFolder(t, "schemas/sales/ice", files{"metadata/v1.metadata.json": "{}", "data/a.csv": "id\n1\n"})
	expectStatuses := func(want string, args ...string) string {
		t.Helper()
		var result struct {
			Tables []struct{ Name, Status string }
		}
		_, stdout, stderr := invoke(t, append([]string{"data-diff"}, args...)...)
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || fmt.Sprint(result.Tables) != want {
			t.Errorf("%s gives %v, want %s\n%s", args, result.Tables, want, stderr)
		}
		return stdout
	}
	expectStatuses("[{events identical} {orders identical} {sales.ice target_only} {sales.leads target_only}]", "flat", "schemas")
	expectContains(t, expectStatuses("[{sales.ice failed} {sales.leads different}]", "schemas", "schemas", "--schema", "sales", "--source-as-of", "-2"), "Iceberg")
	expectContains(t, failWith(t, "side_invalid", "data-diff", "flat/orders", "schemas"), "table-diff")
	expectContains(t, failWith(t, "usage", "data-diff", "flat", "schemas", "--junit", "flat/orders/_delta_log/a.xml"), "a part of it")
	expectContains(t, failWith(t, "usage", "table-diff", "flat/events", "flat/orders", "--export", "flat/events/a.parquet"), "a part of it")
	expectContains(t, examine(t, "flat/orders"), "has 3 columns")
}

func TestRepairFromADeltaTable(t *testing.T) {
	t.Chdir(deltatest.Unpack(t, "../internal/rows/dataset/testdata/tables.zip"))
	run := func(script string) {
		t.Helper()
		if err := duckdb.RunScript(t.Context(), "ATTACH 'copy.duckdb'; USE copy;"+script); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE TABLE orders AS FROM 'expected/vectors/1.parquet'")
	compare := []string{"table-diff", "tables/vectors", "orders", "--db", "copy.duckdb", "--on", "id", "--source-as-of", "4"}
	var result struct{ Identical bool }
	if succeed(t, &result, append(compare, "--repair", "repair.sql", "--destructive", "runnable")...); result.Identical {
		t.Fatal("there is nothing to repair")
	}
	run(fileText(t, "repair.sql"))
	if succeed(t, &result, compare...); !result.Identical {
		t.Error("the tables still differ")
	}
}

// deltaOf saves each query as the file of its number, and returns a folder that is to be given a log.
func deltaOf(tb testing.TB, queries ...string) string {
	tb.Helper()
	table, script := filepath.Join(tb.TempDir(), "t"), ""
	for i, query := range queries {
		script += fmt.Sprintf("COPY (%s) TO '%s/%d.parquet';", query, table, i)
	}
	if err := os.Mkdir(table, 0o777); err != nil {
		tb.Fatal(err)
	}
	if err := duckdb.RunScript(tb.Context(), script); err != nil {
		tb.Fatal(err)
	}
	return table
}

func TestSharedFilesChangeNoReport(t *testing.T) {
	const orders = "SELECT range AS id, 'shop' || range % 3 AS shop, range / 4 AS total FROM range"
	// The first file is large enough for its rows to be set aside.
	t.Chdir(filepath.Dir(deltaOf(t, orders+"(21000)", orders+"(21000, 21100)", "SELECT id, shop, total * 100 AS total FROM ("+orders+"(21020, 21200))", orders+"(5, 9)")))
	deltatest.Commit(t, "t", 0, deltatest.Create("id long, shop string, total double"), deltatest.Add("0.parquet"), deltatest.Add("1.parquet"))
	deltatest.Commit(t, "t", 1, deltatest.Remove("1.parquet"), deltatest.Add("2.parquet"))
	deltatest.Commit(t, "t", 2, deltatest.Add("3.parquet"))
	if err := os.CopyFS("u", os.DirFS("t")); err != nil {
		t.Fatal(err)
	}
	for flags, phrases := range map[string][]string{
		"--target-as-of 1":                      {`"on":[["id","id"]]`, `"missing_range"`, `"source":55648612.5,`},
		"--target-as-of 2 --on id --by shop":    {`"duplicated"`, `"shop2"`},
		"--target-as-of 1 --on id --where id>9": {`"s_only_count":20,`},
	} {
		reports := map[string]string{}
		for _, target := range []string{"t", "u"} {
			_, stdout, _ := invoke(t, append([]string{"table-diff", "t", target, "--source-as-of", "0"}, strings.Fields(flags)...)...)
			reports[target] = strings.NewReplacer("u@v", "t@v", `"u"`, `"t"`).Replace(stdout)
		}
		expectText(t, flags, reports["u"], reports["t"])
		expectContains(t, reports["t"], phrases...)
	}
}

// cpuOf runs a program, and returns the seconds of processor time that it took.
func cpuOf(b *testing.B, phrase string, command ...string) float64 {
	b.Helper()
	run := exec.CommandContext(b.Context(), command[0], command[1:]...)
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), phrase) {
		b.Fatalf("%v: %s", err, out)
	}
	return (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds()
}

// BenchmarkDelta has 10 million rows in 100 files. One commit updates a tenth of a file, and the next adds a file.
func BenchmarkDelta(b *testing.B) {
	const parts, size = 100, 100_000
	part := func(i int) string {
		return fmt.Sprintf(`SELECT range AS id, (h %% 1000000)::BIGINT AS customer_id, (h %% 997)::INT AS quantity, (h %% 99991 / 100)::DECIMAL(12,2) AS price,
h %% 99989 / 1000 AS weight, DATE '2020-01-01' + (h %% 2000)::INT AS day, make_timestamptz((h %% 1e15::BIGINT)::BIGINT) AS seen, h %% 2 = 0 AS paid, 'status' || h %% 5 AS status,
'name' || h %% 1000003 AS name, h %% 10000019 || '@example.com' AS mail, md5(h::VARCHAR) AS note FROM (SELECT range, hash(range) AS h FROM range(%d, %d))`, i*size, (i+1)*size)
	}
	var queries []string
	actions := []string{deltatest.Create("id long, customer_id long, quantity integer, price decimal(12,2), weight double, day date, seen timestamp, paid boolean, status string, name string, mail string, note string")}
	for i := range parts {
		queries, actions = append(queries, part(i)), append(actions, deltatest.Add(fmt.Sprint(i, ".parquet")))
	}
	table := deltaOf(b, append(queries, "SELECT * REPLACE (quantity + (id % 10 = 0)::INT AS quantity) FROM ("+part(0)+")", part(parts))...)
	// The copy shares no file with the table by its name, and the folder has no log.
	twin, folder := b.TempDir(), b.TempDir()
	for _, dir := range []string{table, twin} {
		deltatest.Commit(b, dir, 0, actions...)
		deltatest.Commit(b, dir, 1, deltatest.Remove("0.parquet"), deltatest.Add("100.parquet"))
		deltatest.Commit(b, dir, 2, deltatest.Add("101.parquet"))
	}
	for i := range parts + 2 {
		for _, dir := range []string{twin, folder} {
			if name := fmt.Sprint("/", i, ".parquet"); os.Link(table+name, dir+name) != nil {
				b.Fatal("cannot link ", name)
			}
		}
	}
	compare := func(phrase string, args ...string) float64 {
		return cpuOf(b, phrase, append([]string{"sqlparity", "table-diff", "--on", "id"}, args...)...)
	}
	for b.Loop() {
		for from, change := range []struct{ name, phrase string }{{"update", "in 10,000 rows"}, {"append", "in 100,000 rows"}} {
			asOf := []string{fmt.Sprint("--source-as-of=", from), fmt.Sprint("--target-as-of=", from+1), table}
			shared, whole := compare(change.phrase, append(asOf, table)...), compare(change.phrase, append(asOf, twin)...)
			b.ReportMetric(shared, "cpu-s/"+change.name)
			b.ReportMetric(whole/shared, "whole/"+change.name)
			if from == 0 {
				b.ReportMetric(whole, "cpu-s/whole")
				b.ReportMetric(whole/compare(change.phrase, folder+"/{?,??}.parquet", folder+"/{[1-9],??,100}.parquet"), "delta/parquet")
			}
		}
	}
}

// BenchmarkDeltaLog opens 10,000 commits with no checkpoint, each of which replaces the table's one file.
// SQLPARITY_TEST_DELTALAKE may name a Python that has deltalake.
func BenchmarkDeltaLog(b *testing.B) {
	const commits = 10_000
	table := deltaOf(b, "SELECT 1::BIGINT AS id")
	deltatest.Commit(b, table, 0, deltatest.Create("id long"), deltatest.Add("0.parquet"))
	for i := 1; i <= commits; i++ {
		info := fmt.Sprintf(`{"commitInfo":{"timestamp":%d,"operation":"WRITE","operationParameters":{"mode":"Overwrite"}}}`, i)
		deltatest.Commit(b, table, i, info, deltatest.Remove(fmt.Sprint(i-1, ".parquet")), deltatest.Add(fmt.Sprint(i%commits, ".parquet")))
	}
	for file := table + "/0.parquet"; b.Loop(); {
		own := cpuOf(b, "identical", "sqlparity", "table-diff", table, file) - cpuOf(b, "identical", "sqlparity", "table-diff", file, file)
		b.ReportMetric(own, "cpu-s/log")
		if python := os.Getenv("SQLPARITY_TEST_DELTALAKE"); python != "" {
			peer := cpuOf(b, "0.parquet", python, "-c", "import deltalake, sys; print(deltalake.DeltaTable(sys.argv[1]).file_uris())", table) - cpuOf(b, "", python, "-c", "import deltalake")
			b.ReportMetric(own/peer, "log/delta-rs")
		}
	}
}

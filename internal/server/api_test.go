//go:build cgo

package server

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/demo"
	"github.com/sqlparity/sqlparity/internal/fault"
)

func TestTableDiff(t *testing.T) {
	t.Parallel()
	path := database(t, t.TempDir(), "shop", shop+`
CREATE TABLE none AS FROM old LIMIT 0;
CREATE VIEW wider AS SELECT id::BIGINT AS id, name, price, 1 AS shelf FROM old;
CREATE VIEW odd AS SELECT 9 AS id, 12345678901234567890.123::DECIMAL(38,3) AS wide, 'NaN'::DOUBLE AS ratio, '\xFF'::BLOB AS raw;`)
	before, _ := os.ReadFile(path)
	c := start(t, serving(path))

	c.diff("old", "shop.main.new", "temp_schema", "x; DROP TABLE old").counts("2/1/1/1").has("identical", "false", "on", `[["id","id"]]`,
		"row_diff.processed_sample_data.column_differences",
		`[{"id":2,"SOURCE":9.00,"TARGET":9.50,"__column_name__":"price","__source_name__":"SOURCE","__target_name__":"TARGET"}]`)
	c.diff("old", "wider").has("schema_diff.added", `["shelf"]`, "schema_diff.removed", `["sold"]`,
		"schema_diff.modified", `{"id":{"old_type":"INT","new_type":"BIGINT"}}`)
	c.diff("none", "odd", "on", "id").has("row_diff.count_pct_change", "null",
		"row_diff.processed_sample_data.target_only", `[{"id":9,"wide":12345678901234567890.123,"ratio":"NaN","raw":"\\xFF"}]`)
	c.diff("old", "new", "limit", "0", "decimals", "0").counts("2/1/1/1").has("row_diff.decimals", "0", "row_diff.s_sample.id", "{}")
	c.diff("old", "new", "tolerance", "", "tolerance", "price=0.5", "where", "id < 3").has("identical", "true")
	c.diff("new", "new").holds(`"on":[["id","id"]]`, `"key_origin":"found"`)
	c.diff("new", "new", "no_key", "true").holds(`"on":[]`, `"key_origin":"none"`)

	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the database's bytes changed")
	}
	// The owner can write between requests, and the next one sees it.
	database(t, filepath.Dir(path), "shop", "DELETE FROM new WHERE id = 4")
	c.diff("old", "new").counts("2/1/1/0")
}

func TestRowsInTheWriteAheadLogCount(t *testing.T) {
	t.Parallel()
	path := database(t, t.TempDir(), "shop", shop+"CHECKPOINT; PRAGMA disable_checkpoint_on_shutdown; DELETE FROM new WHERE id = 4")
	_, err := os.Stat(path + ".wal")
	check(t, err)
	link := filepath.Join(t.TempDir(), "current.duckdb")
	check(t, os.Symlink(path, link))
	for _, served := range []string{path, link} {
		start(t, serving(served)).diff("old", "new").counts("2/1/1/0")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	c := start(t, serving(database(t, t.TempDir(), "shop", shop)))
	raw := func(query string) reply {
		return c.send(t.Context(), http.MethodGet, "/api/table_diff?source=old&target=new&"+query)
	}

	c.get("/api/table_diff", "source", "old").refused(fault.Usage, "`target`", "missing")
	raw("limit=1001").refused(fault.Usage, "`limit`", "at most 1000")
	raw("limit=-1").refused(fault.Usage, "`limit`")
	raw("limit=hunter2").refused(fault.Usage, "`limit`").lacks("hunter2")
	raw("wher=false").refused(fault.Usage, "`wher`")
	raw("where=true;false").refused(fault.Usage, "malformed")
	raw("where=true&where=false").refused(fault.Usage, "more than once")
	c.diff("olde", "new").refused(fault.TableMissing, "shop.duckdb", `"old"`)
	c.diff("old; DROP TABLE new", "new").refused(fault.TableMissing)
	c.diff("old", "new", "on", "idd").refused(fault.ColumnMissing, "`on` names")
	c.diff("old", "new", "on", "s.id = t.id OR true").refused(fault.KeyInvalid)
	c.diff("postgres://ann:hunter2@db.invalid/x", "new").refused(fault.SideInvalid).lacks("hunter2", "db.invalid")
	c.get("/api/nothing").fails(http.StatusNotFound, fault.NotFound)
	c.get("/api/columns", "model", "m").refused(fault.Usage, "`environment`")
}

func TestFirstPartChoosesTheDatabase(t *testing.T) {
	t.Parallel()
	const model = "CREATE SCHEMA s; CREATE TABLE s.m AS SELECT 1 AS id, "
	options := serving(database(t, t.TempDir(), "dev", shop+model+"'a' AS v"), database(t, t.TempDir(), "test", model+"'a' AS v"), "prod")
	options.Workspace.Config = &config.File{Connections: map[string]string{
		"prod":   database(t, t.TempDir(), "dev", model+"'b' AS v; CREATE VIEW s.own AS FROM dev.s.m"),
		"legacy": "oracle://ann:hunter2@db.invalid?database=x",
		"fabric": "lake://Finance/Ledger",
		"bare":   "db.invalid,1433",
	}}
	c := start(t, options)

	c.diff("dev.s.m", "test.s.m", "on", "id").has("identical", "true")
	c.diff("dev.s.m", "prod.s.m", "on", "id").counts("1/0/0/0").has("schema_diff.target", `"prod.s.m"`)
	c.diff("dev.s.m", "PROD.s.own", "on", "id").counts("1/0/0/0")
	c.diff("old", "new").counts("2/1/1/1")
	c.diff("s.m", "prod.s.m").refused(fault.TableAmbiguous, "dev.s.m, test.s.m, prod.s.m")
	c.diff("stage.s.m", "prod.s.m").refused(fault.TableMissing, "dev.s.m")

	options.Workspace.Served = &sqlparity.Served{}
	c = start(t, options)
	c.diff("prod.s.x", "prod.s.m").refused(fault.TableMissing, `connection "prod"`)
	c.diff("legacy.s.m", "prod.s.m").refused(fault.DatabaseMissing, `connection "legacy"`).lacks("hunter2", "db.invalid")
	c.get("/api/catalog").holds(`{"name":"s.own","kind":"view"}`, `connection \"bare\"`).lacks("hunter2", "db.invalid", "Finance", os.TempDir())
}

func TestConnectionIsNotTakenForItsCopy(t *testing.T) {
	t.Parallel()
	options := serving("copy")
	options.Workspace.Config = &config.File{Connections: map[string]string{
		"copy": database(t, t.TempDir(), "prod", shop), "prod": database(t, t.TempDir(), "prod", shop+"DELETE FROM old WHERE id = 1"),
	}}
	c := start(t, options)
	c.diff("copy.main.old", "prod.main.old").refused(fault.TableMissing)
	c.diff("copy.main.old", "old").holds("compared with itself")
	options.Workspace.Served = &sqlparity.Served{Databases: []string{"copy", "prod"}}
	start(t, options).diff("copy.main.old", "prod.main.old").counts("2/2/1/0")
}

func TestWhatThePageAsksFor(t *testing.T) {
	t.Parallel()
	options := serving(database(t, t.TempDir(), "shop", shop+"UPDATE new SET name = 'Mug' WHERE id = 1"))
	options.SQLMeshCompat = true
	c := start(t, options)
	sides := []string{"source", "old", "target", "new"}

	c.get("/api/catalog").has("tables", `[{"name":"new","kind":"table"},{"name":"old","kind":"table"}]`, "models", "[]", "environments", "[]", "example", "null")
	c.get("/api/columns", "table", "old").has("key", `["id"]`).holds(`{"name":"price","type":"DECIMAL(8,2)"}`)
	c.get("/api/table_diff/view", append(sides, "changed_in", "price")...).has("changed", "2").holds(`"9.50"`).lacks(`"Mug"`)
	c.get("/api/table_diff/view", append(sides, "changed_in", "id")...).refused(fault.Usage, "`changed_in`")
	for format, want := range map[string]string{"csv": "changed,price,2,jug,9.00", "jsonl": `"t__name":"pot"`, "parquet": "PAR1"} {
		got := c.get("/api/table_diff/export", append(sides, "format", format, "limit", "0")...).has().holds(want)
		if disposition := got.header.Get("Content-Disposition"); disposition != `attachment; filename="differing-rows.`+format+`"` {
			t.Errorf("%s comes as %q", format, disposition)
		}
	}
	c.get("/api/table_diff/export", append(sides, "format", "../x")...).refused(fault.Usage, "`format`")
	c.get("/openapi.json").holds(`"/api/table_diff"`, `"model_or_snapshot"`, `"temp_schema"`, `"changed_in"`, `"count_pct_change"`)
}

func TestDemo(t *testing.T) {
	t.Parallel()
	data, err := demo.Create(t.Context())
	defer data.Remove()
	check(t, err)
	options := serving("dev", "prod")
	options.Workspace.Config, options.Workspace.Served.Files = data.Config, data.Files
	c := start(t, options)

	c.get("/api/catalog").has("environments", `["dev","prod"]`, "warnings", "[]").holds(`{"name":"sales.daily_revenue","key":["order_date","channel"]}`)
	c.diff(demo.Source, demo.Target, "on", demo.Key).has("schema_diff.removed", `["currency"]`, "row_diff.stats.s_only_count", "59")
	c.diff("orders.parquet", "prod.sales.orders", "on", demo.Key).has("identical", "true")
}

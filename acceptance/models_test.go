//go:build cgo

package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
	"github.com/sqlparity/sqlparity/internal/testkit/tdstest"
)

// modelsDiff is the JSON of the commands dbt and sqlmesh. printed has both streams.
type modelsDiff struct {
	Source, Target      string
	Identical, Complete bool
	Tables              []struct {
		Name, Model, Status                string
		Change, Parents, Begins, Inherited []string
		On                                 [][2]string
	}
	Exposures []struct {
		Name   string
		Models []string
	}
	printed string
}

func compareModels(t *testing.T, wantCode int, args ...string) (diff modelsDiff) {
	t.Helper()
	code, stdout, stderr := invoke(t, args...)
	if err := json.Unmarshal([]byte(stdout), &diff); err != nil || code != wantCode {
		t.Fatalf("exit code %d, want %d:\n%s%s", code, wantCode, stdout, stderr)
	}
	diff.printed = stdout + stderr
	return diff
}

func (d modelsDiff) lines() (text string) {
	for _, table := range d.Tables {
		var key []string
		for _, part := range table.On {
			key = append(key, part[0])
		}
		text += fmt.Sprint(table.Model, " ", table.Status, " ", table.Change)
		for i, names := range [][]string{key, table.Begins, table.Inherited, table.Parents} {
			if len(names) > 0 {
				text += []string{" on ", " begins ", " inherits ", " reads "}[i] + strings.Join(names, ",")
			}
		}
		text += "\n"
	}
	for _, exposure := range d.Exposures {
		text += "exposure " + exposure.Name + ": " + strings.Join(exposure.Models, ",") + "\n"
	}
	return text
}

func (d modelsDiff) sorted() string {
	lines := strings.SplitAfter(d.lines(), "\n")
	slices.Sort(lines[:len(d.Tables)])
	return strings.Join(lines, "")
}

func (d modelsDiff) names() string {
	var names []string
	for _, table := range d.Tables {
		names = append(names, table.Name)
	}
	return strings.Join(names, " ")
}

const cafeModels = `stg_orders different [code] on id begins amount
orders different [upstream] on id inherits amount reads stg_orders
daily_orders identical [upstream] on day reads orders
daily_revenue different [upstream] on day begins revenue reads orders
exposure takings: daily_revenue
`

const meshModels = `finance.tariff different [code] on kind begins currency
mill.added target_only [new]
mill.dropped source_only [removed]
mill.sacks different [code] on id begins kilos
mill.kinds identical [upstream] on kind reads mill.sacks
finance.stock different [upstream] on id,kind begins worth inherits kilos reads mill.sacks
`

// cafe copies the example project, and returns its folder and the command that compares it.
func cafe(t *testing.T) (dir string, compare func(wantCode int, flags ...string) modelsDiff) {
	t.Helper()
	dir = t.TempDir()
	copyFolder(t, filepath.Join(repositoryTop, "examples/dbt"), dir)
	return dir, func(wantCode int, flags ...string) modelsDiff {
		t.Helper()
		diff := compareModels(t, wantCode, append([]string{"dbt", "--project-dir", dir, "--state", "prod"}, flags...)...)
		if strings.Contains(diff.printed, "5ecret") || strings.Contains(diff.printed, "127.0.0.1") {
			t.Errorf("a secret is in:\n%s", diff.printed)
		}
		return diff
	}
}

func replaceIn(t *testing.T, dir, name string, pairs ...string) {
	t.Helper()
	writeFolder(t, dir, files{name: strings.NewReplacer(pairs...).Replace(fileText(t, dir, name))})
}

func inDuckDB(t *testing.T, path, script string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	if err := duckdb.RunScript(t.Context(), "ATTACH '"+path+"'; USE "+duckdb.CatalogName(path)+"; "+script); err != nil {
		t.Fatal(err)
	}
}

// cafeTables makes two of the example's models, in SQL that any engine takes. The amount of one row tells the sides apart.
func cafeTables(schema string, amount int) (create, insert string) {
	for _, table := range []string{"stg_orders", "orders"} {
		create += fmt.Sprintf("CREATE TABLE %s.%s (id int, amount int);\n", schema, table)
		insert += fmt.Sprintf("INSERT INTO %s.%s VALUES (1, 12), (2, %d);\n", schema, table, amount)
	}
	return create, insert
}

const twoCafeModels = `stg_orders different [code] on id begins amount
orders different [upstream] on id inherits amount reads stg_orders
exposure staffing: orders
exposure takings: orders
`

func TestDbtSelectionAndGates(t *testing.T) {
	t.Parallel()
	dir, compare := cafe(t)
	out := t.TempDir()
	expectText(t, "the models", cafeModels, compare(2, "--fail-on-diff", "--markdown", out+"/comment.md", "--html", out+"/page.html", "--export", out, "--junit", out+"/tests.xml").lines())
	expectContains(t, fileText(t, out, "comment.md"), "| stg_orders | code | **amount** |", "- takings (dashboard, Finance) reads daily_revenue.", "<details><summary>orders</summary>")
	expectContains(t, fileText(t, out, "page.html"), `"upstream","revenue","","orders"],"bold":2`)
	expectContains(t, fileText(t, out, "tests.xml")+fileText(t, out, "stg_orders.csv"), `name="daily_orders"`, "amount")
	for flags, want := range map[string]string{
		"-s tag:finance": "daily_revenue", "-s +stg_orders": "raw_orders stg_orders", "-s orders+ --exclude daily_r*": "orders daily_orders", "--table orders": "orders",
		"-s state:modified+,tag:finance": "daily_revenue", "-s state:new+,tag:finance": "",
	} {
		expectText(t, flags, want, compare(0, strings.Fields(flags)...).names())
	}
	writeFolder(t, dir, files{"settings.yaml": "models: {orders: {key: [day, id]}}"})
	expectText(t, "the key", "orders identical [upstream] on day,id\n",
		compare(0, "-s", "orders", "--ignore-column", "orders.amount", "--fail-on-diff", "--config", dir+"/settings.yaml").lines())

	writeFolder(t, dir, files{"same/manifest.json": fileText(t, dir, "target/manifest.json")})
	if diff := compare(0, "--state", "same", "--fail-on-diff"); !diff.Identical || diff.Tables == nil || len(diff.Tables) > 0 {
		t.Errorf("with no change: %s", diff.printed)
	}
	for flags, want := range map[string]string{
		"-s order": `matches no model; the nearest names are \"orders\"`, "-s git:main": "is not a name or one of", "--state target": "manifest has been replaced",
		"--state none": "manifest.json: it does not exist", "--state file://key:5ecret@/state": "a URL stands where", "--state same -s orders": "both manifests lead to cafe.dev.orders",
		"--markdown " + dir + "/profiles.yml": "usage",
		// None of these may pass for a project with no change.
		"-s state:modifed+": "names no state", "-s state:modified.body+": "names no state",
		"-s state:modified+,tag:finnace": "tag:finnace matches no model", "-s exposure:takings": "matches no model",
	} {
		expectContains(t, compare(1, strings.Fields(flags)...).printed, want)
	}
}

func TestDbtWithRulesAndFilters(t *testing.T) {
	t.Parallel()
	dir, compare := cafe(t)
	// The key of this model is then declared nowhere.
	for _, name := range []string{"prod/manifest.json", "target/manifest.json"} {
		replaceIn(t, dir, name, `"name":"unique"`, `"name":"other"`)
	}
	inDuckDB(t, dir+"/cafe.duckdb", "UPDATE dev.daily_revenue d SET revenue = p.revenue * 100 FROM prod.daily_revenue p WHERE p.day = d.day")
	diff := compare(0, "-s", "daily_revenue", "--markdown", dir+"/comment.md")
	expectContains(t, diff.lines()+diff.printed, "different [upstream] on day", `"key_origin":"found"`, `"column":"revenue"`)
	expectContains(t, fileText(t, dir, "comment.md"), "daily_revenue: revenue: all 3 are multiplied by 100 in dev")

	expectText(t, "a rule", "orders identical [upstream] on id\n", compare(0, "-s", "orders", "--rule", "amount=map:30=25,22=20", "--fail-on-diff").lines())
	compare(0, "-s", "orders", "--where", "id > 2", "--max-diff", "1")
	compare(2, "-s", "orders", "--max-diff", "1")

	// What fits only models that this change does not reach is no mistake.
	expectContains(t, compare(0, "-s", "daily_orders", "--rule", "amount=round:2", "--where", "id > 2", "--fail-on-diff").printed, "fits no column", "no table has all the columns")
	for _, flags := range []string{"--exclude *", "--exclude state:modified+", "-s raw_orders", "-s state:new+,tag:finance"} {
		diff := compare(2, append(strings.Fields(flags), "--rule", "amount=round:2", "--fail-on-diff")...)
		if diff.Identical || diff.Complete || !strings.Contains(diff.printed, "leaves out every model that changed") {
			t.Errorf("%s: %s", flags, diff.printed)
		}
	}
	expectContains(t, compare(1, "--table", "raw_orders").printed, "none of the models to compare")

	compare(0, "--write-config", dir+"/written.yaml")
	expectContains(t, compare(0, "-s", "orders", "--config", dir+"/written.yaml").printed, `"key_origin":"given"`)

	// The summary names a cause only where it begins.
	inDuckDB(t, dir+"/cafe.duckdb", `CREATE OR REPLACE TABLE dev.stg_orders AS SELECT * REPLACE (amount * 100 AS amount) FROM prod.stg_orders;
		UPDATE dev.orders d SET amount = p.amount * 100 FROM prod.orders p WHERE p.id = d.id`)
	compare(0, "-s", "stg_orders+1", "--markdown", dir+"/comment.md")
	expectContains(t, fileText(t, dir, "comment.md"), "Causes\n\n- stg_orders: amount: all 5 are multiplied by 100 in dev\n\n")
}

func TestDbtModelThatWasNotBuilt(t *testing.T) {
	t.Parallel()
	dir, compare := cafe(t)
	replaceIn(t, dir, "target/run_results.json", `"success"`, `"error"`)
	diff := compare(2, "-s", "daily_orders", "--fail-on-diff")
	expectContains(t, diff.lines()+diff.printed, "daily_orders incomplete", "exposure staffing", "dbt's last run failed to build it")

	inDuckDB(t, dir+"/cafe.duckdb", "DROP TABLE dev.daily_orders")
	// The second model is new.
	replaceIn(t, dir, "prod/manifest.json", `"model.cafe.daily_revenue"`, `"model.cafe.old"`, `"name":"daily_revenue"`, `"name":"old"`)
	diff = compare(1, "-s", "daily_*")
	expectContains(t, diff.lines()+diff.printed, "daily_orders failed", "it was not built, as dev has no cafe.dev.daily_orders", "daily_revenue failed [new]", `"complete":false`)

	replaceIn(t, dir, "target/manifest.json", `"name":"sha256"`, `"name":"path"`)
	writeFolder(t, dir, files{"same/manifest.json": fileText(t, dir, "target/manifest.json"), "models/orders.sql": "select 1"})
	expectContains(t, compare(2, "--state", "same", "--fail-on-diff").printed, "models/orders.sql has changed since", "the seed raw_orders is too large")
}

// Both files have one name, and their views read a third file under an alias.
func TestDbtProductionInAnotherFile(t *testing.T) {
	t.Parallel()
	dir, compare := cafe(t)
	outputs := ""
	for env, amount := range map[string]int{"prod": 30, "dev": 25} {
		create, insert := cafeTables("main", amount)
		inDuckDB(t, dir+"/"+env+"/landing.duckdb", create+insert)
		inDuckDB(t, dir+"/"+env+"/cafe.duckdb", fmt.Sprintf(`ATTACH '%s/%s/landing.duckdb' AS raw; CREATE SCHEMA %[2]s;
			CREATE VIEW %[2]s.stg_orders AS FROM raw.main.orders; CREATE TABLE %[2]s.orders AS FROM raw.main.orders`, dir, env))
		outputs += fmt.Sprintf("    %s: {type: duckdb, path: %[1]s/cafe.duckdb, schema: %[1]s, attach: [{path: %[1]s/landing.duckdb, alias: raw}]}\n", env)
	}
	writeFolder(t, dir, files{"profiles.yml": "cafe:\n  target: dev\n  outputs:\n" + outputs})
	expectText(t, "the models", twoCafeModels, compare(0, "-s", "*orders", "--exclude", "daily_* raw_*").lines())
	expectContains(t, compare(1, "-s", "orders", "--prod-target", "dev").printed, "production has no cafe.prod.orders")
	expectText(t, "given", "orders", compare(0, "-s", "orders", "--profiles-dir", "none", "--source-db", dir+"/prod/cafe.duckdb", "--target-db", dir+"/dev/cafe.duckdb").names())

	replaceIn(t, dir, "prod/manifest.json", `"database":"cafe"`, `"database":"live"`)
	expectContains(t, compare(1, "-s", "orders").printed, `no DuckDB file on this machine for the database \"live\"`, "--prod-target")
	writeFolder(t, dir, files{"dev/live.duckdb": fileText(t, dir, "prod/cafe.duckdb")})
	expectContains(t, compare(0, "-s", "orders").lines(), "orders different")
}

func TestDbtOnPostgres(t *testing.T) {
	t.Parallel()
	dir, compare := cafe(t)
	prod, dev := postgrestest.New(t), postgrestest.New(t)
	for env, server := range map[string]enginetest.Engine{"prod": prod, "target": dev} {
		schema := strings.Replace(env, "target", "dev", 1)
		create, insert := cafeTables(schema, len(env))
		server.Do(t, "CREATE SCHEMA "+schema+";"+create+insert)
		replaceIn(t, dir, env+"/manifest.json", `"database":"cafe"`, `"database":"`+filepath.Base(server.DB)+`"`)
	}
	own := serverSettings(t, "postgres", dev.DB)
	writeFolder(t, dir, files{"profiles.yml": fmt.Sprintf("cafe: {target: dev, outputs: {dev: &dev {%s}, wrong: {<<: *dev, user: 5ecret, password: 5ecret}, twin: {%s}}}",
		own, serverSettings(t, "postgres", dev.Reader(t)))})
	expectText(t, "the models", twoCafeModels, compare(0, "-s", "stg_orders+1").lines())
	expectContains(t, compare(1, "--target", "wrong").printed, `target \"wrong\" in profiles.yml refused the login`)
	writeFolder(t, dir, files{"same/manifest.json": fileText(t, dir, "target/manifest.json")})
	expectContains(t, compare(1, "-s", "orders", "--state", "same", "--prod-target", "twin").printed, "both manifests lead to")
}

func TestDbtOnSQLServerAndFabric(t *testing.T) {
	t.Parallel()
	createProd, insertProd := cafeTables("prod", 30)
	createDev, insertDev := cafeTables("dev", 25)
	scripts := folderWith(t, "CREATE SCHEMA prod\nGO\nCREATE SCHEMA dev\nGO\n"+createProd+createDev)
	for platform, login := range map[schema.Platform]string{
		schema.SQLServer:       "type: sqlserver, user: reader, password: " + plantedPassword,
		schema.FabricWarehouse: "type: fabric, authentication: ActiveDirectoryAccessToken, access_token: " + plantedToken,
	} {
		dir, compare := cafe(t)
		server := serverWithRows(t, tdstest.Config{Platform: platform, Token: plantedToken}, scripts, insertProd+insertDev)
		for _, name := range []string{"prod/manifest.json", "target/manifest.json"} {
			replaceIn(t, dir, name, `"database":"cafe"`, `"database":"`+server.name+`"`)
		}
		writeFolder(t, dir, files{"profiles.yml": fmt.Sprintf("cafe: {outputs: {default: {%s, server: %q, database: %s, trust_cert: true}}}", login, server.Addr(), server.name)})
		expectText(t, "the models", twoCafeModels, compare(0, "-s", "stg_orders+1", "--method", "stream").lines())
	}
}

// meshState is SQL for the state that SQLMesh wrote, in a schema and with a type for long text.
func meshState(t *testing.T, schema, long string) (create, insert []string) {
	t.Helper()
	create = []string{
		fmt.Sprintf("CREATE TABLE %s._environments (name varchar(99), snapshots %s, promoted_snapshot_ids %[2]s, suffix_target varchar(9), finalized_ts bigint)", schema, long),
		fmt.Sprintf("CREATE TABLE %s._snapshots (name varchar(99), identifier varchar(99), snapshot %s)", schema, long),
	}
	for line := range strings.Lines(fileText(t, "testdata/projects/sqlmesh-state.jsonl")) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		text := func(column string) string {
			if value, isText := row[column].(string); isText {
				return "'" + value + "'"
			}
			return "NULL"
		}
		values := fmt.Sprintf("_environments VALUES (%s, %s, %s, %s, 1)", text("name"), text("snapshots"), text("promoted_snapshot_ids"), text("suffix_target"))
		if row["snapshot"] != nil {
			values = fmt.Sprintf("_snapshots VALUES (%s, %s, %s)", text("name"), text("identifier"), text("snapshot"))
		}
		insert = append(insert, "INSERT INTO "+schema+"."+values)
	}
	return create, insert
}

const meshTables = `CREATE SCHEMA mill; CREATE SCHEMA mill__dev; CREATE SCHEMA finance; CREATE SCHEMA finance__dev;
CREATE TABLE mill.sacks AS SELECT 2 AS id, 'oat' AS kind, 20 AS kilos; CREATE TABLE mill__dev.sacks AS SELECT 2 AS id, 'oat' AS kind, 21 AS kilos;
CREATE VIEW finance.stock AS SELECT *, kilos * 2 AS worth FROM mill.sacks; CREATE VIEW finance__dev.stock AS SELECT *, kilos * 2 AS worth FROM mill__dev.sacks;
CREATE VIEW mill.kinds AS SELECT kind FROM mill.sacks; CREATE VIEW mill__dev.kinds AS SELECT kind FROM mill__dev.sacks;
CREATE VIEW finance.tariff AS SELECT 'rye' AS kind; CREATE VIEW finance__dev.tariff AS SELECT 'rye' AS kind, 'EUR' AS currency;
CREATE VIEW mill.dropped AS SELECT 1 AS id; CREATE VIEW mill__dev.added AS SELECT 1 AS id;`

func TestSQLMeshProject(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	t.Setenv("SQLMESH_HOME", home)
	create, insert := meshState(t, "sqlmesh", "text")
	inDuckDB(t, dir+"/shop.duckdb", meshTables+"CREATE SCHEMA sqlmesh;"+strings.Join(append(create, insert...), ";"))
	compare := func(wantCode int, flags ...string) modelsDiff {
		t.Helper()
		return compareModels(t, wantCode, append([]string{"sqlmesh", "prod", "dev", "--project-dir", dir}, flags...)...)
	}
	expectContains(t, compare(1).printed, "there is no config.yaml")
	expectText(t, "given", "mill.kinds", compare(0, "--db", dir+"/shop.duckdb", "-s", "*.kinds", "--fail-on-diff").names())

	writeFolder(t, dir, files{".env": "MILL_FILE=shop.duckdb", "config.yaml": `gateways:
  Local:
    connection:
      type: duckdb
      database: {{ env_var('MILL_FILE') }}
  cloud:
    connection:
      type: snowflake
      password: {{ env_var('MILL_PASSWORD') }}`})
	expectText(t, "the models", meshModels, compare(2, "--fail-on-diff").lines())
	for selector, want := range map[string]string{"tag:finance": "finance.stock finance.tariff", "+tag:daily & mill.*": "mill.sacks", "tag:late": ""} {
		expectText(t, selector, want, compare(0, "-s", selector).names())
	}
	expectText(t, "a rule", "mill.sacks identical [code] on id\n", compare(0, "-s", "mill.sacks", "--rule", "kilos=map:20=21", "--fail-on-diff").lines())
	expectContains(t, compare(0, "-s", "mill.sacks", "--max-diff", "1", "--no-key", "--where", "id = 2", "--ignore-column", "kilos").printed, `"key_origin":"none"`)
	expectContains(t, compare(2, "--exclude", "*", "--fail-on-diff").printed, `"identical":false`, "leaves out every model that changed")
	expectContains(t, compare(1, "-s", "tag:none").printed, "matches no model")
	expectContains(t, compare(1, "--gateway", "far").printed, `no gateway \"far\"`)
	writeFolder(t, home, files{"config.yml": "default_gateway: cloud"})
	expectContains(t, compare(1).printed, `\"snowflake\", which is not supported`)
	t.Setenv("SQLMESH__DEFAULT_GATEWAY", "local")

	inDuckDB(t, dir+"/shop.duckdb", "UPDATE sqlmesh._environments SET finalized_ts = NULL WHERE name = 'dev'; DROP VIEW finance__dev.tariff")
	expectContains(t, compare(2, "-s", "*.kinds", "--fail-on-diff").printed, `"gaps":["the last plan in dev has not finished`)
	expectContains(t, compare(1, "-s", "*.tariff").lines(), "finance.tariff failed")
	expectContains(t, compareModels(t, 1, "sqlmesh", "prod", "qa", "--project-dir", dir).printed, "environment_missing")
	expectContains(t, compareModels(t, 1, "sqlmesh", "dev", "dev", "--project-dir", dir).printed, "one environment")
}

func TestSQLMeshStateOnAServer(t *testing.T) {
	t.Setenv("SQLMESH_HOME", t.TempDir())
	dir := t.TempDir()
	inDuckDB(t, dir+"/shop.duckdb", meshTables)
	for kind, start := range map[string]func(t *testing.T) (db, schema string){
		"postgres": func(t *testing.T) (string, string) {
			t.Helper()
			server := postgrestest.New(t)
			create, insert := meshState(t, "sqlmesh", "text")
			server.Do(t, slices.Concat([]string{"CREATE SCHEMA sqlmesh"}, create, insert)...)
			return server.DB, "sqlmesh"
		},
		"mysql": func(t *testing.T) (string, string) {
			t.Helper()
			server := mysqltest.New(t)
			create, insert := meshState(t, filepath.Base(server.DB), "longtext")
			server.Do(t, append(create, insert...)...)
			return server.DB, filepath.Base(server.DB)
		},
		"mssql": func(t *testing.T) (string, string) {
			t.Helper()
			create, insert := meshState(t, "meta", "varchar(max)")
			scripts := folderWith(t, "CREATE SCHEMA meta\nGO\n"+strings.Join(create, ";\n"))
			return serverWithRows(t, tdstest.Config{}, scripts, strings.Join(insert, ";")).url(plantedPassword), "meta"
		},
	} {
		t.Run(kind, func(t *testing.T) {
			db, schema := start(t)
			writeFolder(t, dir, files{"config.yaml": fmt.Sprintf("gateways:\n  main:\n    connection: {type: duckdb, database: shop.duckdb}\n    state_schema: %s\n    state_connection: {%s}",
				schema, serverSettings(t, kind, db))})
			expectText(t, "the models", "finance.stock different [upstream] on id,kind begins kilos,worth\n",
				compareModels(t, 0, "sqlmesh", "prod", "dev", "--project-dir", dir, "-s", "tag:finance,tag:daily", "--trust-server-certificate").lines())
			expectContains(t, compareModels(t, 0, "table-diff", "prod", "dev", "--model", "tag:daily&mill.*", "--db", dir+"/shop.duckdb", "--state-db", db, "--trust-server-certificate").printed,
				`"DEV__kilos":{"0":21}`)
		})
	}
}

//go:build cgo

package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
)

// These tests drive dbt and SQLMesh themselves. With UPDATE=1 they also write the manifests and the state that the other tests read.

// realTool runs the program that a variable names, in a project's folder.
func realTool(t *testing.T, variable, dir string) func(args ...string) string {
	t.Helper()
	program := os.Getenv(variable)
	if program == "" {
		t.Skip("it takes minutes; set", variable, "to the program")
	}
	return func(args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = dir, append(os.Environ(), "DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false", "DBT_VERSION_CHECK=false",
			"SQLMESH__DISABLE_ANONYMIZED_ANALYTICS=true", "SQLMESH_HOME="+t.TempDir(), "MAX_FORK_WORKERS=1", "PYTHONPATH="+filepath.Join(dir, "site"))
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
		return string(out)
	}
}

// layOut writes a project as it is before its change, or else the change.
func layOut(t *testing.T, dir, name string, change bool) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(fileText(t, "testdata/projects", name))).Files {
		if path, after := strings.CutPrefix(file.Name, "after/"); after == change {
			writeFolder(t, dir, files{path: string(file.Data)})
			if len(file.Data) == 0 {
				_ = os.Remove(filepath.Join(dir, path))
			}
		}
	}
}

// serverSettings spells a URL as both tools do.
func serverSettings(t *testing.T, kind, db string) string {
	t.Helper()
	address, err := url.Parse(db)
	if err != nil {
		t.Fatal("the server's URL is not valid")
	}
	password, _ := address.User.Password()
	return fmt.Sprintf("type: %s, host: %q, port: %s, user: %q, password: %q, database: %q", kind, address.Hostname(), address.Port(), address.User.Username(), password, address.Path[1:])
}

func updating() bool { return os.Getenv("UPDATE") == "1" }

const millModels = `added target_only [new]
configured identical [config]
dropped source_only [removed]
flour.v2 different [code] on id begins grade
grams different [macro] on kind,id begins grams
history different [code] on id,dbt_valid_from begins kind
kinds identical [upstream] reads sacks
lifts different [upstream] begins (rows)
prices different [data] begins (rows)
rekeyed different [code config] on id begins code
sacks different [code] on id begins kilos
stock different [upstream] on id,kind begins worth inherits kilos reads sacks
switched_off source_only [removed]
tariff different [upstream] on kind begins price reads prices
exposure ledger: stock
`

func TestRealDbt(t *testing.T) {
	for adapter, outputs := range map[string]func(*testing.T) string{
		"duckdb": func(*testing.T) string {
			return "{dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}}"
		},
		"postgres": func(t *testing.T) string {
			t.Helper()
			return fmt.Sprintf("{dev: {%s, schema: dbt_dev}, prod: {%[1]s, schema: analytics}}", serverSettings(t, "postgres", postgrestest.New(t).DB))
		},
	} {
		t.Run(adapter, func(t *testing.T) {
			dir := t.TempDir()
			dbt := realTool(t, "SQLPARITY_TEST_DBT", dir)
			writeFolder(t, dir, files{"profiles.yml": "mill: {target: dev, outputs: " + outputs(t) + "}"})
			layOut(t, dir, "dbt.txtar", false)
			dbt("build", "--target", "prod", "--target-path", "state", "--exclude-resource-type", "test")
			layOut(t, dir, "dbt.txtar", true)
			dbt("build", "--exclude-resource-type", "test")
			args := []string{"dbt", "--project-dir", dir, "--state", "state"}
			expectText(t, "the models", millModels, compareModels(t, 0, args...).sorted())
			if adapter != "duckdb" {
				return
			}

			// Listing writes the manifest again, and builds nothing.
			listed := strings.Fields(dbt("ls", "--quiet", "--state", "state", "--select", "state:modified+", "--resource-types", "model", "seed", "snapshot"))
			expectText(t, "the models", millModels, compareModels(t, 0, args...).sorted())
			if slices.Sort(listed); updating() {
				writeFolder(t, repositoryTop+"/internal/project/dbt/testdata", files{
					"before.json": trimmedManifest(t, dir, "state"), "after.json": trimmedManifest(t, dir, "target"), "modified.txt": strings.Join(listed, "\n") + "\n",
				})
			}

			writeFolder(t, dir, files{"models/sacks.sql": "select id, kind, kilos + 1 as kilos from {{ ref('grain') }}"})
			expectContains(t, compareModels(t, 0, args...).printed, "models/sacks.sql has changed since dbt wrote the manifest")
			dbt("run", "--select", "sacks")
			expectContains(t, compareModels(t, 0, args...).sorted(), "kinds incomplete", "configured identical")
		})
	}
}

func TestRealDbtBuildsTheExample(t *testing.T) {
	dir, example := t.TempDir(), filepath.Join(repositoryTop, "examples/dbt")
	dbt := realTool(t, "SQLPARITY_TEST_DBT", dir)
	copyFolder(t, example, dir)
	database, changed := filepath.Join(dir, "cafe.duckdb"), fileText(t, dir, "models/stg_orders.sql")
	// Small blocks keep the file small.
	if err := errors.Join(os.RemoveAll(database), duckdb.RunScript(t.Context(), "ATTACH '"+database+"' (BLOCK_SIZE 16384)")); err != nil {
		t.Fatal(err)
	}
	writeFolder(t, dir, files{"models/stg_orders.sql": strings.Replace(changed, " - discount", "", 1)})
	dbt("build", "--target", "prod", "--target-path", "prod")
	writeFolder(t, dir, files{"models/stg_orders.sql": changed})
	dbt("build")
	expectText(t, "the models", cafeModels, compareModels(t, 0, "dbt", "--project-dir", dir, "--state", "prod").lines())
	if updating() {
		writeFolder(t, example, files{
			"cafe.duckdb": fileText(t, database), "prod/manifest.json": trimmedManifest(t, dir, "prod"), "target/manifest.json": trimmedManifest(t, dir, "target"),
			"target/run_results.json": trimmed(t, readObject(t, dir, "target/run_results.json")),
		})
	}
}

// usualMySQL spares SQLMesh the odd defaults of the tests' server, such as two rows to an answer.
const usualMySQL = `import functools, pymysql
pymysql.connect = functools.partial(pymysql.connect, init_command="SET sql_select_limit = 1000000, sql_mode = '', sql_auto_is_null = 0")
`

func TestRealSQLMesh(t *testing.T) {
	const inFile = "connection: {type: duckdb, database: shop.duckdb}"
	for name, gateway := range map[string]func(*testing.T) string{
		"duckdb": func(*testing.T) string { return inFile },
		"postgres": func(t *testing.T) string {
			t.Helper()
			return "connection: {" + serverSettings(t, "postgres", postgrestest.New(t).DB) + "}"
		},
		"state in mysql": func(t *testing.T) string {
			t.Helper()
			db := mysqltest.New(t).DB
			return inFile + ", state_connection: {" + serverSettings(t, "mysql", db) + "}, state_schema: " + filepath.Base(db)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			sqlmesh := realTool(t, "SQLPARITY_TEST_SQLMESH", dir)
			writeFolder(t, dir, files{"config.yaml": "gateways: {main: {" + gateway(t) + "} }\ndefault_gateway: main\nmodel_defaults: {dialect: duckdb, start: 2026-01-01}\n"})
			writeFolder(t, dir, files{"site/sitecustomize.py": usualMySQL})
			for _, env := range []string{"prod", "dev"} {
				layOut(t, dir, "sqlmesh.txtar", env == "dev")
				sqlmesh("plan", env, "--auto-apply", "--no-prompts")
			}
			expectText(t, "the models", meshModels, compareModels(t, 0, "sqlmesh", "prod", "dev", "--project-dir", dir).lines())
			if name == "duckdb" && updating() {
				writeFolder(t, "testdata/projects", files{"sqlmesh-state.jsonl": trimmedState(t, dir)})
			}
		})
	}
}

// trimmedState has a line for each environment and each snapshot, with little of the snapshots' models.
func trimmedState(t *testing.T, dir string) string {
	t.Helper()
	err := duckdb.RunScript(t.Context(), fmt.Sprintf(`ATTACH '%s/shop.duckdb' (READ_ONLY);
COPY (SELECT name, snapshots, finalized_ts, promoted_snapshot_ids, suffix_target FROM shop.sqlmesh._environments ORDER BY 1) TO '%[1]s/a.jsonl';
COPY (SELECT name, identifier, json_object('node', json_object('grains', snapshot->'$.node.grains', 'tags', snapshot->'$.node.tags'))::VARCHAR AS snapshot
	FROM shop.sqlmesh._snapshots ORDER BY 1, 2) TO '%[1]s/b.jsonl'`, dir))
	if err != nil {
		t.Fatal(err)
	}
	return fileText(t, dir, "a.jsonl") + fileText(t, dir, "b.jsonl")
}

func readObject(t *testing.T, path ...string) (object map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(fileText(t, path...)), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

// trimmedManifest leaves out dbt's own macros.
func trimmedManifest(t *testing.T, dir, folder string) string {
	t.Helper()
	manifest := readObject(t, dir, folder, "manifest.json")
	macros, _ := manifest["macros"].(map[string]any)
	maps.DeleteFunc(macros, func(id string, _ any) bool { return strings.HasPrefix(id, "macro.dbt") })
	return trimmed(t, manifest)
}

// keptMembers are those of dbt's artifacts that are read. Under the first four, all members are kept.
var keptMembers = strings.Fields(`unrendered_config columns kwargs external metadata dbt_schema_version dbt_version invocation_id project_name adapter_type
	nodes sources exposures macros resource_type name package_name fqn tags original_file_path path patch_path database schema alias raw_code macro_sql checksum
	depends_on config materialized unique_key where constraints type contract enforced version latest_version access source_name identifier unrendered_schema
	owner attached_node column_name test_metadata args which target results unique_id status`)

// trimmed writes an artifact with a line for each resource, and without empty members.
func trimmed(t *testing.T, artifact map[string]any) string {
	t.Helper()
	var trim func(value any, whole bool)
	trim = func(value any, whole bool) {
		items, _ := value.([]any)
		for _, item := range items {
			trim(item, whole)
		}
		object, _ := value.(map[string]any)
		for key, member := range object {
			at := slices.Index(keptMembers, key)
			trim(member, whole || at >= 0 && at < 4)
			if text := fmt.Sprint(member); !whole && at < 0 && !strings.Contains(key, ".") || slices.Contains([]string{"", "<nil>", "[]", "map[]"}, text) {
				delete(object, key)
			}
		}
	}
	trim(artifact, false)
	text, err := json.Marshal(artifact)
	if err != nil {
		t.Fatal(err)
	}
	return resourceID.ReplaceAllString(string(text), "\n$0") + "\n"
}

var resourceID = regexp.MustCompile(`"\w+\.[\w.]+":\{`)

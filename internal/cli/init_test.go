package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity"
)

func runInit(t *testing.T, args ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	return Run(t.Context(), append([]string{"init"}, args...), &out, &out), out.String()
}

func TestTheShippedJSONSchemaIsCurrent(t *testing.T) {
	const path = "../../sqlparity.schema.json"
	_, want := runInit(t, "--json-schema")
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want || !strings.Contains(want, `"fabric_warehouse"`) {
		t.Errorf("%s is out of step with the loader; run this test with UPDATE=1", path)
	}
}

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestInit(t *testing.T) {
	const sqlite = "SQLite format 3\x00"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"nothing": {nil, "only examples"},
		"every kind": {map[string]string{
			".git/HEAD": "", "ws/Sales.Warehouse/dbo/t.sql": "", "app/db/App.sqlproj": "", "app/db/t.sql": "", "app/moves/V1__a.sql": "", "app/moves/V2__b.sql": "",
			"src/sql/tables/t.sql": "", "src/sql/views/v.sql": "", "etl/dbt_project.yml": "", "etl/models/m.sql": "", "etl/dev.sqlite": sqlite,
			"mesh/config.yaml": "", "mesh/models/m.sql": "", "mesh/audits/a.sql": "", "seen/manifest.json": `{"coop_catalog_snapshot": true}`, "seen/dbo/t.sql": "",
			"node_modules/x/t.sql": "", ".venv/t.sql": "", "Thumbs.db": "no database at all",
		}, `Found:
  app/db: a SQL project
  app/moves: migrations
  etl: a dbt project
  etl/dev.sqlite: a database file
  mesh: a SQLMesh project
  seen: a snapshot
  src/sql: .sql files
  ws/Sales.Warehouse: a Fabric item

In that folder, try:
  sqlparity check app/db
  sqlparity diff app/db git:HEAD:app/db
  sqlparity check app/moves
  sqlparity dbt --project-dir etl --state PROD_STATE
  sqlparity doctor dev
`},
		"a schema at the top": {map[string]string{"Tables/t.sql": "", "Views/v.sql": ""}, "Found:\n  .: .sql files\n\n"},
		"awkward names": {map[string]string{"-it's $x/t.sql": "", "a/null.db": sqlite, "b/null.db": sqlite, "c/# {é}.db": sqlite},
			`check './-it'\''s $x'` + "\n  sqlparity doctor null2\n  sqlparity doctor null3\n  sqlparity doctor db\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := writeFiles(t, c.files)
			if code, output := runInit(t, dir); code != 0 || !strings.Contains(output, c.want) {
				t.Fatalf("got %d and\n%s", code, output)
			}
			path := filepath.Join(dir, "sqlparity.yaml")
			written, err := sqlparity.LoadConfig(path)
			if err != nil || written.HasSchema() {
				t.Fatalf("got %+v, %v", written, err)
			}
			for name := range written.Connections {
				db, _ := written.Connection(name)
				if text, _ := os.ReadFile(db); string(text) != sqlite {
					t.Errorf("%s leads to %s", name, db)
				}
			}
			expectEditsToLoadAndStay(t, path)
		})
	}
}

func expectEditsToLoadAndStay(t *testing.T, path string) {
	t.Helper()
	text, _ := os.ReadFile(path)
	edited := regexp.MustCompile(`(?m)^  # `).ReplaceAll(text, []byte("  "))
	if err := os.WriteFile(path, edited, 0o666); err != nil {
		t.Fatal(err)
	}
	if all, err := sqlparity.LoadConfig(path); err != nil || !all.HasConnection("live") {
		t.Errorf("with its examples in use, got %v for\n%s", err, edited)
	}
	code, output := runInit(t, filepath.Dir(path))
	if after, _ := os.ReadFile(path); code != 1 || !strings.Contains(output, "is there already") || string(after) != string(edited) {
		t.Errorf("a second run gave %d and %s", code, output)
	}
}

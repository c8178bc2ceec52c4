package server

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

func TestServedSchemasAreNamedFromTheirFolder(t *testing.T) {
	t.Parallel()
	const table, latin = "CREATE TABLE t (a int)", "CREATE TABLE caf\xe9 (a int)"
	dir := t.TempDir()
	for name, content := range map[string]string{
		"plain/t.sql": table, "latin/t.sql": latin, "linked/t.sql": table, ".hidden/h.sql": "CREATE TABLE hunter2 (a int)",
		"newer/manifest.json":   `{"coop_catalog_snapshot": true, "schema_version": 1, "sqlparity": {"format_version": 99}}`,
		"dev/A.Warehouse/t.sql": "CREATE TABLE t (a int, b int)", "dev/B.Warehouse/t.sql": latin, "dev/loose.sql": latin,
		"prod/A.Warehouse/t.sql": table, "prod/B.Warehouse/t.sql": table,
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	check(t, os.Symlink("../.hidden", filepath.Join(dir, "linked/more")))
	options := serving()
	options.Workspace.Served.Schemas, options.SQLMeshCompat = dir, true
	c := start(t, options)

	c.get("/api/schema_diff", "source", "latin", "target", "plain").refused(fault.FileUnreadable, "latin/t.sql").lacks(dir)
	c.get("/api/schema_diff", "source", "newer", "target", "plain").refused(fault.SideInvalid, "the snapshot newer").lacks(dir)
	c.get("/api/schema_diff", "source", "linked", "target", "plain").refused(fault.SideInvalid).lacks("hunter2")
	// These two are Fabric workspaces.
	c.get("/api/schema_diff", "source", "dev", "target", "prod").has("complete", "false", "counts.alter", "1").holds("dev/B.Warehouse/t.sql", "dev/loose.sql").lacks(dir)
	c.get("/api/schema_diff/view", "source", "dev", "target", "prod").holds("ADD [b] int").lacks(dir)
	// Only SQLMesh's own route lets an unknown parameter by.
	c.get("/api/schema_diff", "source", "plain", "target", "plain", "ful", "true").refused(fault.Usage, "ful")
}

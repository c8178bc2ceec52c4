//go:build cgo

package server

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/testkit/deltatest"
)

func TestTablesOfSeveralFilesStayInTheServedFolder(t *testing.T) {
	t.Parallel()
	dir := deltatest.Unpack(t, "../rows/dataset/testdata/tables.zip")
	files, private := filepath.Join(dir, "tables"), filepath.Join(dir, "private.parquet")
	check(t, duckdb.RunScript(t.Context(), "COPY (SELECT 'hunter2' AS id) TO '"+private+"'"))
	check(t, os.Symlink(dir, filepath.Join(files, "up")))
	options := serving()
	options.Workspace.Served.Files = files
	c := start(t, options)

	c.get("/api/catalog").holds(`"vectors/"`, `"spark_csv/"`).lacks("part-0", "private")
	c.diff("v2_checkpoint_parquet/", "v2_checkpoint_parquet/", "source_as_of", "-1", "on", "id").counts("4/4/1/0").lacks(dir)
	c.diff("partition_types", "partition_types", "source_as_of", "1", "on", "id").counts("1/1/0/1")
	c.diff("spark_parquet", "spark_csv/**/*.csv", "on", "id").counts("3/3/0/0").lacks(dir)
	c.get("/api/columns", "table", "mapped_by_id/").holds(`"grp"`)

	for name, path := range map[string]string{"relative": "../../private.parquet", "absolute": "file://" + filepath.ToSlash(private), "linked": "../up/private.parquet", "absent": "../../absent.parquet"} {
		deltatest.Commit(t, filepath.Join(files, name), 0, deltatest.Create("id string"), deltatest.Add(path))
		c.diff(name, "vectors").refused(fault.TableUnreadable, "not among the files that are served").lacks("hunter2", "private")
	}
	for _, name := range []string{"..", "../*.parquet", "up/", "up/*.parquet", dir} {
		c.diff(name, "vectors").refused(fault.SideInvalid).lacks("hunter2")
	}
	writeFile(t, filepath.Join(files, "mixed", "_SUCCESS"), "")
	check(t, os.Symlink(private, filepath.Join(files, "mixed", "part-0.parquet")))
	c.diff("mixed", "vectors").refused(fault.TableUnreadable, "not among the files that are served").lacks("hunter2", "part-0")
}

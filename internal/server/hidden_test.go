//go:build cgo

package server

import (
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// These are the ways in which a setting or a spelling could hide a difference.

func TestDefaultsThatCanHideADifferenceAreNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	database(t, dir, "prod", shop)
	writeFile(t, filepath.Join(dir, config.DefaultName), "connections: {prod: prod.duckdb}\nmodels: {priced: {key: id, ignore_columns: name, tolerances: {price: 1}, where: id < 99, decimals: 3}}")
	options := serving(database(t, t.TempDir(), "prod", shop+"CREATE TABLE priced AS FROM old"))
	var err error
	options.Workspace.Config, err = config.Load(filepath.Join(dir, config.DefaultName))
	check(t, err)
	c := start(t, options)
	c.diff("old", "prod.main.new").counts("2/1/1/1")
	c.diff("priced", "new").counts("2/2/1/1").holds("sqlparity.yaml leaves out these columns: name", "lets numbers differ by price=1",
		"keeps only the rows of the target where id", "decimal places: 3")
	c.get("/api/columns", "table", "priced").holds(`{"parameter":"source_where"`, `{"parameter":"decimals","values":["3"]}`)
}

func TestSQLMeshRoundingStaysOutOfNestedValues(t *testing.T) {
	t.Parallel()
	options := serving(database(t, t.TempDir(), "shop", `CREATE TABLE a AS SELECT 1 id, 0.10001::DOUBLE x, [0.10001::DOUBLE] xs;
CREATE TABLE b AS SELECT 1 id, 0.10002::DOUBLE x, [0.10002::DOUBLE] xs`))
	options.SQLMeshCompat = true
	start(t, options).diff("a", "b", "on", "s.id = t.id").has("row_diff.column_stats.pct_match", `{"x":100,"xs":0}`)
}

func TestEveryKindOfQuoteInAFilter(t *testing.T) {
	t.Parallel()
	c := start(t, serving(database(t, t.TempDir(), "shop", `CREATE TABLE a AS SELECT 1 id, 'it''s t.x' AS "it's"`)))
	c.diff("a", "a", "on", "id", "where", "`it's` = E'it\\'s t.x'").counts("1/1/0/0")
	c.diff("a", "a", "on", "id", "where", "`it's` IS NOT NULL -- '").refused(fault.WhereInvalid, "comment")
}

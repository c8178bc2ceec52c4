//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The peers make their reports too, as sqlparity's run does. Each reads the paths a and b, and prints four counts.
var fileScripts = [][2]string{
	{"datacompy on Polars", loadFrames + datacompy},
	{"diffly", `import polars, diffly
c = diffly.compare_frames(polars.scan_parquet(a), polars.scan_parquet(b), primary_key="id")
str(c.summary())
print(c.num_rows_joined(), c.num_rows_joined_equal(), c.num_rows_left_only(), c.num_rows_right_only())`},
	{"koala-diff", `import contextlib, koala_diff
with contextlib.redirect_stdout(None):
    c = koala_diff.DataDiff(["id"]).compare(a, b)
print(c["joined_count"], c["identical_rows_count"], c["removed"], c["added"])`},
	{"datadiffer", `import datadiffer
c = datadiffer.diff(a, b, keys=["id"]).to_dict()["rows"]
print(c["matched"], c["unchanged"], c["removed"], c["added"])`},
}

const loadFrames = "import polars\na, b = polars.read_parquet(a), polars.read_parquet(b)\n"

const datacompy = `from datacompy.polars import PolarsCompare
c = PolarsCompare(a, b, join_columns="id")
c.report()
print(len(c.intersect_rows), c.count_matching_rows(), len(c.df1_unq_rows), len(c.df2_unq_rows))`

func (b *bench) script(name, script string, files [2]string) contender {
	return contender{name, []string{b.python, "-c", "import sys\na, b = sys.argv[1:]\n" + script, files[0], files[1]}, fourCounts}
}

func (b *bench) filePeers(files [2]string) (peers []contender) {
	for _, peer := range fileScripts {
		peers = append(peers, b.script(peer[0], peer[1], files))
	}
	return peers
}

// frames starts from two Polars frames, so the time that it takes to load them is left out.
func frames(ctx context.Context, b *bench) error {
	count := b.scaled(tenMillion, rowUnit)
	files, err := b.files(ctx, count, "parquet")
	if err != nil {
		return err
	}
	loading := b.script("loading the frames", loadFrames, files)
	loading.counts = nil
	f, err := b.race(ctx, planted(count, fewChanged, true), loading, b.script("datacompy", loadFrames+datacompy, files), b.script("the Python package", loadFrames+`import sqlparity
c = sqlparity.table_diff(a, b, on="id")
print(c.matching_count + c.changed_count, c.matching_count, c.source_only_count, c.target_only_count)`, files))
	if err == nil {
		b.atLeast("times datacompy's speed", f[1].seconds-f[0].seconds, f[2].seconds-f[0].seconds, 4)
	}
	return err
}

// meshProject is a SQLMesh project on a copy of a database, since SQLMesh writes to it.
func (b *bench) meshProject(db string) (string, error) {
	if b.sqlmesh == "" {
		return "", nil
	}
	return b.made("sqlmesh-"+strings.TrimSuffix(filepath.Base(db), ".duckdb"), func(dir string) error {
		copied := filepath.Join(dir, "warehouse.duckdb")
		config := fmt.Sprintf("gateways:\n  local:\n    connection: {type: duckdb, database: %q}\nmodel_defaults: {dialect: duckdb}\ndisable_anonymized_analytics: true\n", copied)
		return cmp.Or(
			os.MkdirAll(filepath.Join(dir, "models"), 0o777),
			os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o666),
			os.WriteFile(filepath.Join(dir, "models", "one.sql"), []byte("MODEL (name bench.one);\nSELECT 1 AS one\n"), 0o666),
			exec.Command("cp", db, copied).Run())
	})
}

var meshCount = regexp.MustCompile(`(FULL MATCH|PARTIAL MATCH|ONLY): (\d+) rows`)

func (b *bench) meshTableDiff(db string) (contender, error) {
	project, err := b.meshProject(db)
	return contender{"SQLMesh", []string{b.sqlmesh, "-p", project, "table_diff", "main.s:main.t", "-o", "id", "--show-sample"}, func(output []byte) (string, error) {
		var n [4]int
		found := meshCount.FindAllSubmatch(output, -1)
		if len(found) != len(n) {
			return "", fmt.Errorf("no counts in %.2000s", output)
		}
		for i := range n {
			n[i], _ = strconv.Atoi(string(found[i][2]))
		}
		return tally(n[0]+n[1], n[0], n[2], n[3]), nil
	}}, err
}

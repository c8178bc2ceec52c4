//go:build cgo && unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// manyTables sets data-diff on small tables, of which one in fifty differs, against one table with all their rows.
func manyTables(ctx context.Context, b *bench) error {
	const rowsEach, period = 1000, 50
	tables := b.scaled(500, period)
	var dbs [2][2]string
	for side := range 2 {
		changed := []string{noneChanged, fmt.Sprintf("i %% %d = 7", rowsEach*period)}[side]
		whole := duckDB.table("whole", tables*rowsEach, noneChanged, changed, "PRIMARY KEY")
		parts := slices.Concat(whole, []string{"CREATE TEMP TABLE kept AS FROM whole", "DROP TABLE whole"})
		for i := range tables {
			name := fmt.Sprint("part", i)
			parts = append(parts, duckDB.table(name, 0, "", "", "PRIMARY KEY")[0], fmt.Sprintf("INSERT INTO %s FROM kept WHERE id // %d = %d", name, rowsEach, i))
		}
		for i, statements := range [][]string{parts, whole} {
			var err error
			dbs[i][side], err = b.made(fmt.Sprint([]string{"parts", "whole"}[i], side, ".duckdb"), func(path string) error {
				return b.execute(ctx, "", slices.Concat(attaching(path), []string{"BEGIN"}, statements, []string{"COMMIT"})...)
			})
			if err != nil {
				return err
			}
		}
	}
	dataDiff := func(name string, sides [2]string) contender {
		return contender{name, []string{b.sqlparity, "data-diff", "--json", sides[0], sides[1]}, summedCounts}
	}
	pairs := tables * rowsEach
	f, err := b.race(ctx, tally(pairs, pairs-tables/period, 0, 0), dataDiff(fmt.Sprint(tables, " tables"), dbs[0]), dataDiff("one table", dbs[1]))
	if err == nil {
		b.atMost("ms a table, beyond twice the one", 1000*(f[0].seconds-2*f[1].seconds), float64(tables), 10)
	}
	return err
}

func summedCounts(output []byte) (string, error) {
	var body struct {
		Tables []struct {
			RowDiff struct{ Stats map[string]float64 } `json:"row_diff"`
		}
	}
	err := json.Unmarshal(output, &body)
	sums := map[string]float64{}
	for _, table := range body.Tables {
		for name, count := range table.RowDiff.Stats {
			sums[name] += count
		}
	}
	return tally(sums["join_count"], sums["full_match_count"], sums["s_only_count"], sums["t_only_count"]), err
}

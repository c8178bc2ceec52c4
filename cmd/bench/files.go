//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

const (
	tenMillion = 10_000_000
	firstRows  = "rows/duckdb"
)

var literal = duckdb.Dialect.Literal

var fileWorks = []work{
	{firstRows, func(ctx context.Context, b *bench) error {
		count := b.scaled(tenMillion, rowUnit)
		db, err := b.database(ctx, count, true)
		if err != nil {
			return err
		}
		mesh, err := b.meshTableDiff(db)
		if err != nil {
			return err
		}
		f, err := b.race(ctx, planted(count, fewChanged, true), b.tableDiff("s", "t", "--db", db, "--on", "id"), b.floor("ATTACH "+literal(db)+" AS d (READ_ONLY); ", "d.s", "d.t"), mesh)
		if err == nil {
			b.ours[firstRows] = f[0]
			b.atLeast("times SQLMesh's speed", f[2].seconds, f[0].seconds, 10)
			b.atMost("times the floor", f[0].seconds, f[1].seconds, 1.7)
			b.atMost("GB", f[0].megabytes, 1000, 1.2)
		}
		return err
	}},
	{"rows/parquet", func(ctx context.Context, b *bench) error {
		count := b.scaled(tenMillion, rowUnit)
		files, err := b.files(ctx, count, "parquet")
		if err != nil {
			return err
		}
		f, err := b.race(ctx, planted(count, fewChanged, true), slices.Concat(
			[]contender{b.tableDiff(files[0], files[1], "--on", "id"), b.floor("", literal(files[0]), literal(files[1]))}, b.filePeers(files))...)
		if err == nil {
			b.atLeast("times datacompy's speed", f[2].seconds, f[0].seconds, 12)
			fastest := slices.MinFunc(f[2:], func(a, b figures) int { return cmp.Compare(a.seconds, b.seconds) })
			b.atLeast("times the fastest peer's speed", fastest.seconds, f[0].seconds, 2)
			b.atMost("GB", f[0].megabytes, 1000, 1.2)
		}
		return err
	}},
	{"rows/frames", frames},
	{"rows/identical", func(ctx context.Context, b *bench) error {
		count := b.scaled(tenMillion, rowUnit)
		db, err := b.database(ctx, count, true)
		if err != nil {
			return err
		}
		pairs := count - count/rowUnit
		f, err := b.race(ctx, tally(pairs, pairs, 0, 0), b.tableDiff("s", "twin", "--db", db, "--on", "id"), b.floor("ATTACH "+literal(db)+" AS d (READ_ONLY); ", "d.s", "d.twin"))
		if err == nil {
			b.atMost("times the floor", f[0].seconds, f[1].seconds, 1.2)
		}
		return err
	}},
	variant("rows/all-changed", "changed", allChanged, "--on", "id"),
	variant("rows/text-key", "t", fewChanged, "--on", "email"),
	variant("rows/composite-key", "t", fewChanged, "--on", "customer,due,id"),
	variant("rows/repeated-keys", "t", fewChanged, "--on", "ref"),
	variant("rows/found-key", "t", fewChanged),
	variant("rows/no-key", "t", fewChanged, "--no-key"),
	{"rows/100-million", func(ctx context.Context, b *bench) error {
		count := 10 * b.scaled(tenMillion, rowUnit)
		db, err := b.database(ctx, count, false)
		if err != nil {
			return err
		}
		f, err := b.race(ctx, planted(count, fewChanged, true), b.tableDiff("s", "t", "--db", db, "--on", "id", "--memory-limit", "2GB"))
		if err == nil {
			b.atMost("times "+firstRows, f[0].seconds, b.ours[firstRows].seconds, 11)
			b.atMost("GB", f[0].megabytes, 1000, 2.5)
		}
		return err
	}},
	{"rows/csv", func(ctx context.Context, b *bench) error {
		count := b.scaled(1_000_000, rowUnit)
		files, err := b.files(ctx, count, "csv")
		if err != nil {
			return err
		}
		f, err := b.race(ctx, planted(count, fewChanged, true), b.tableDiff(files[0], files[1], "--on", "id"), b.floor("", literal(files[0]), literal(files[1])))
		if err == nil {
			b.atMost("times the floor", f[0].seconds, f[1].seconds, 1.4)
		}
		return err
	}},
	{"rows/wide", wide},
	{"rows/many-tables", manyTables},
	{"rows/api", api},
}

// wide sets CSV files of 20 rows against ones with ten times the columns. Each has one changed cell.
func wide(ctx context.Context, b *bench) error {
	var contenders []contender
	for _, columns := range []int{160, 1600, 400, 4000} {
		var files [2]string
		for side := range files {
			lines := []string{strings.Join(rows.Numbered("c", columns), ",")}
			for id := range 20 {
				lines = append(lines, fmt.Sprint(id, strings.Repeat(",7", columns-1)))
			}
			lines[9] += strings.Repeat("0", side)
			files[side] = b.path(fmt.Sprint("wide", columns, "-", side, ".csv"))
			if err := os.WriteFile(files[side], []byte(strings.Join(lines, "\n")), 0o666); err != nil {
				return err
			}
		}
		command := b.tableDiff(files[0], files[1], "--on", "c0").command
		contenders = append(contenders, contender{name: fmt.Sprint(columns, " columns"), command: command})
	}
	f, err := b.race(ctx, "", contenders...)
	if err == nil {
		b.atMost("CPU of 1,600 columns over 160", f[1].cpu, f[0].cpu, 12)
		b.atMost("CPU of 4,000 columns over 400", f[3].cpu, f[2].cpu, 12)
	}
	return err
}

// variant is the first work with another target or key.
func variant(name, target, changed string, flags ...string) work {
	return work{name, func(ctx context.Context, b *bench) error {
		count := b.scaled(tenMillion, rowUnit)
		db, err := b.database(ctx, count, true)
		if err != nil {
			return err
		}
		f, err := b.race(ctx, planted(count, changed, !slices.Contains(flags, "--no-key")), b.tableDiff(append([]string{"s", target, "--db", db}, flags...)...))
		if err == nil {
			b.atMost("times "+firstRows, f[0].seconds, b.ours[firstRows].seconds, 2.6)
			b.atMost("GB", f[0].megabytes, 1000, 1.5)
		}
		return err
	}}
}

func (b *bench) tableDiff(arguments ...string) contender {
	return contender{"sqlparity", append([]string{b.sqlparity, "table-diff", "--json"}, arguments...), jsonCounts}
}

// floor is one DuckDB scan that hashes every row of both sides.
func (b *bench) floor(before, source, target string) contender {
	scan := func(relation string) string { return "(SELECT bit_xor(hash(*COLUMNS(*))) FROM " + relation + ")" }
	return contender{"floor: DuckDB hashes both", []string{b.self, askCommand, "", before + "SELECT concat(" + scan(source) + ", " + scan(target) + ")"}, nil}
}

func twoTables(count int) []string {
	return slices.Concat(duckDB.table("s", count, notInSource, noneChanged, ""), duckDB.table("t", count, notInTarget, fewChanged, ""))
}

// attaching writes a format that the peers' older DuckDB opens.
func attaching(path string) []string {
	return []string{"ATTACH " + literal(path) + " AS d (STORAGE_VERSION 'v1.3.0')", "USE d"}
}

// database holds s and t, and if asked a twin of s and a table in which every row has changed.
func (b *bench) database(ctx context.Context, count int, withChanged bool) (string, error) {
	return b.made(fmt.Sprint("rows", count, ".duckdb"), func(path string) error {
		statements := slices.Concat(attaching(path), twoTables(count))
		if withChanged {
			statements = append(statements, duckDB.table("changed", count, notInTarget, allChanged, "")...)
			statements = append(statements, "CREATE TABLE twin AS FROM s")
		}
		return b.execute(ctx, "", statements...)
	})
}

func (b *bench) files(ctx context.Context, count int, format string) (paths [2]string, err error) {
	db, err := b.database(ctx, count, true)
	for i := 0; i < len(paths) && err == nil; i++ {
		table := []string{"s", "t"}[i]
		paths[i], err = b.made(fmt.Sprint(table, count, ".", format), func(path string) error {
			return b.execute(ctx, "", "ATTACH "+literal(db)+" AS d (READ_ONLY)", "COPY d."+table+" TO "+literal(path))
		})
	}
	return paths, err
}

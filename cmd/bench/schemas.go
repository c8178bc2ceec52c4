//go:build cgo && unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const firstSchemas = "schemas/diff"

// warehouse is the shape of two folders of .sql files. In the source, each changed table has one more column, and each changed module another constant.
type warehouse struct {
	tables, views int
	// every is the period of the changed objects.
	every int
	// chained makes each view read the one before.
	chained bool
	// procedureLines, if set, adds a procedure of that length with one changed line.
	procedureLines int
}

func (b *bench) usual() warehouse {
	return warehouse{tables: b.scaled(10_000, 100), views: b.scaled(5_000, 100), every: 100}
}

func (w warehouse) size() float64 { return float64(w.tables + w.views) }

var schemaWorks = []work{
	{firstSchemas, func(ctx context.Context, b *bench) error {
		f, err := b.raceSchemas(ctx, b.usual(), b.sqldef)
		if err == nil {
			b.ours[firstSchemas] = f[0]
			b.atLeast("times mssqldef's speed", f[1].seconds, f[0].seconds, 20)
			b.atMost("KB an object", 1000*f[0].megabytes, b.usual().size(), 10)
		}
		return err
	}},
	// coop-schema-compare reads no more than 5,000 files of a side.
	{"schemas/coop", func(ctx context.Context, b *bench) error {
		f, err := b.raceSchemas(ctx, warehouse{tables: min(b.scaled(3_300, 100), 3_300), views: min(b.scaled(1_700, 100), 1_700), every: 100}, b.coopCompare)
		if err == nil {
			b.atLeast("times coop-schema-compare's speed", f[1].seconds, f[0].seconds, 10)
		}
		return err
	}},
	{"schemas/ten-times", func(ctx context.Context, b *bench) error {
		w := b.usual()
		w.tables, w.views = 10*w.tables, 10*w.views
		f, err := b.raceSchemas(ctx, w)
		if err == nil {
			b.atMost("times the time of "+firstSchemas, f[0].seconds, b.ours[firstSchemas].seconds, 11)
			b.atMost("KB an object", 1000*f[0].megabytes, w.size(), 10)
		}
		return err
	}},
	schemaVariant("schemas/view-chain", func(_ *bench, w *warehouse) { w.chained = true }),
	{"schemas/long-procedure", func(ctx context.Context, b *bench) error {
		// First beside a few objects, and then among all of them.
		for _, w := range []warehouse{{tables: 100, views: 100, every: 100}, b.usual()} {
			w.procedureLines = b.scaled(70_000, 100)
			f, err := b.raceSchemas(ctx, w)
			if err != nil {
				return err
			}
			b.atMost(fmt.Sprint("MB, beside ", w.size(), " objects"), f[0].megabytes, 1, 200)
		}
		return nil
	}},
	schemaVariant("schemas/all-changed", func(_ *bench, w *warehouse) { w.every = 1 }),
}

func schemaVariant(name string, change func(*bench, *warehouse)) work {
	return work{name, func(ctx context.Context, b *bench) error {
		w := b.usual()
		change(b, &w)
		f, err := b.raceSchemas(ctx, w)
		if err == nil {
			b.atMost("times "+firstSchemas, f[0].seconds, b.ours[firstSchemas].seconds, 3)
		}
		return err
	}}
}

var sqldefObject = regexp.MustCompile(`(?im)^(?:ALTER TABLE|CREATE (?:OR ALTER )?VIEW) (\S+)`)

func (b *bench) sqldef(dir string) contender {
	return contender{"mssqldef", []string{b.mssqldef, "--file", filepath.Join(dir, "dev.sql"), filepath.Join(dir, "prod.sql")}, func(output []byte) (string, error) {
		return fmt.Sprint(len(sqldefObject.FindAll(output, -1)), " changes"), nil
	}}
}

func (b *bench) coopCompare(dir string) contender {
	return folderDiff("coop-schema-compare", b.coop, dir)
}

// folderDiff is for sqlparity and coop-schema-compare, which take the same words.
func folderDiff(name, command, dir string) contender {
	in := func(name string) string { return filepath.Join(dir, name) }
	return contender{name, []string{command, "diff", in("dev"), in("prod"), "--json", "--out", in(name + "-out")}, listedChanges}
}

func listedChanges(output []byte) (string, error) {
	var body struct{ Changes []json.RawMessage }
	err := json.Unmarshal(output, &body)
	return fmt.Sprint(len(body.Changes), " changes"), err
}

func (b *bench) raceSchemas(ctx context.Context, w warehouse, peers ...func(dir string) contender) ([]figures, error) {
	dir, err := b.made(fmt.Sprintf("schemas-%d-%d-%d-%t-%d", w.tables, w.views, w.every, w.chained, w.procedureLines), w.write)
	if err != nil {
		return nil, err
	}
	contenders := []contender{folderDiff("sqlparity", b.sqlparity, dir)}
	for _, peer := range peers {
		contenders = append(contenders, peer(dir))
	}
	return b.race(ctx, fmt.Sprint((w.tables+w.views)/w.every+min(w.procedureLines, 1), " changes"), contenders...)
}

// write makes each side as a folder with a file for each object, and as one file for mssqldef.
func (w warehouse) write(dir string) error {
	for _, side := range []string{"dev", "prod"} {
		if err := os.MkdirAll(filepath.Join(dir, side), 0o777); err != nil {
			return err
		}
		whole, err := os.Create(filepath.Join(dir, side+".sql"))
		if err != nil {
			return err
		}
		out := bufio.NewWriter(whole)
		w.objects(side == "dev", func(name, text string) {
			_, _ = out.WriteString(text)
			err = cmp.Or(err, os.WriteFile(filepath.Join(dir, side, name+".sql"), []byte(text), 0o666))
		})
		if err := cmp.Or(err, out.Flush(), whole.Close()); err != nil {
			return err
		}
	}
	return nil
}

var columnTypes = []string{"int", "bigint", "varchar(50)", "decimal(18, 2)", "datetime2(6)", "bit", "varchar(200)", "date"}

func (w warehouse) objects(source bool, each func(name, text string)) {
	const columns = 20
	changed := func(i int) int {
		if source && i%w.every == 0 {
			return 1
		}
		return 0
	}
	for i := range w.tables {
		lines := []string{"    [Id] int NOT NULL"}
		for c := 1; c < columns+changed(i); c++ {
			lines = append(lines, fmt.Sprintf("    [Column%d] %s NULL", c, columnTypes[(i+c)%len(columnTypes)]))
		}
		each(fmt.Sprint("Table", i), fmt.Sprintf("CREATE TABLE [dbo].[Table%d] (\n%s\n);\n", i, strings.Join(lines, ",\n")))
	}
	for i := range w.views {
		from := fmt.Sprint("Table", i)
		if w.chained && i > 0 {
			from = fmt.Sprint("View", i-1)
		}
		each(fmt.Sprint("View", i), fmt.Sprintf("CREATE VIEW [dbo].[View%d] AS\nSELECT a.Id, a.Column1, a.Column2, b.Column3\nFROM dbo.%s AS a\nJOIN dbo.Table%d AS b ON b.Id = a.Id\nWHERE a.Id > %d;\n",
			i, from, w.tables-1-i, changed(i)))
	}
	if w.procedureLines > 0 {
		var body strings.Builder
		for i := range w.procedureLines {
			value := i
			if source && i == w.procedureLines/2 {
				value++
			}
			fmt.Fprintf(&body, "    UPDATE dbo.Table%d SET Column1 = Column2 WHERE Id = %d AND 1 = 1;\n", i%w.tables, value)
		}
		each("Long", "CREATE PROCEDURE [dbo].[Long] AS\nBEGIN\n"+body.String()+"END;\n")
	}
}

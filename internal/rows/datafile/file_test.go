package datafile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// A file is refused in our words, or else its spool reads back with as many rows as were counted.
func FuzzRead(f *testing.F) {
	for _, text := range []string{"Title\n\na;b\n1.234,5;\"25.01.2026 5:30 PM\"\n(7);\n", "a, b\r\nt,\"x\"\"\ny\"\n", "[{\"a\":\"4 Mar 2026\",\n\"b\":[NaN]},{}]"} {
		f.Add([]byte(text), "")
		f.Add([]byte(text), "-1,3")
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte, skip string) {
		file := File{Path: filepath.Join(dir, "file")}
		file.Rules, _ = Settings{SkipRows: skip}.rules()
		if err := os.WriteFile(file.Path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, file.Format = range []rows.Format{rows.CSV, rows.JSONLines} {
			spool, err := Read(t.Context(), file, filepath.Join(dir, "spool"))
			if err != nil {
				if _, ours := errors.AsType[*fault.Error](err); !ours {
					t.Fatal(err)
				}
				continue
			}
			var table rows.Table
			var pairs []rows.Pair
			for i := range spool.Columns {
				kind := []rows.Kind{rows.Number, rows.Timestamp, rows.Boolean}[i%3]
				table.Columns, pairs = append(table.Columns, rows.Column{Kind: kind}), append(pairs, rows.Pair{Source: i, Target: i})
			}
			var count int64
			err = convertNotations(t.Context(), [2]*Spool{spool}, [2]rows.Table{table, table}, pairs)
			if err = errors.Join(err, spool.eachRow(t.Context(), func([]cell) bool { count++; return true })); err != nil || count != spool.Rows {
				t.Errorf("%d of %d rows read back: %v", count, spool.Rows, err)
			}
		}
	})
}

// Whatever stands in two files, they are refused in our words, or each spool holds the rows that were counted.
func TestOddLinesAreReadOrRefused(t *testing.T) {
	pieces := []string{",", ",", ",", "\n", "\n", "\n", "\r", "\t", ";", `"`, `\`, `\N`, "#", "# ", " ", "id", "oak", "7", "2026", "2026-05-01", "NULL"}
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for range 80 {
		var files [2]File
		var contents [2]string
		for i := range files {
			for range random.IntN(24) {
				contents[i] += pieces[random.IntN(len(pieces))]
			}
			files[i] = File{Path: filepath.Join(dir, fmt.Sprint(i)), Format: rows.CSV, KnownColumns: NamesIn([]string{"", "id"}[random.IntN(2)])}
			files[i].Rules.noHeader = random.IntN(5) == 0
			if err := os.WriteFile(files[i].Path, []byte(contents[i]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		spools, err := ReadSides(t.Context(), files, [2]*rows.Table{}, dir, rows.Options{})
		if err == nil {
			_, err = TypeSides(t.Context(), spools, &[2]rows.Table{spools[0].Table("s", "s"), spools[1].Table("t", "t")}, rows.Options{})
		}
		if err != nil {
			if !fault.Is(err, fault.FileUnreadable) {
				t.Fatalf("%q: %v", contents, err)
			}
			continue
		}
		for _, spool := range spools {
			var count int64
			if err := spool.eachRow(t.Context(), func([]cell) bool { count++; return true }); err != nil || count != spool.Rows {
				t.Fatalf("%q: %d of %d rows read back: %v", contents, count, spool.Rows, err)
			}
		}
	}
}

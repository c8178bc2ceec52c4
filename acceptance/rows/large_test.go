//go:build cgo

package rows_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// At this size the prefilter gives up when much differs, and the plan keeps only keys unless all is exported.
func TestLargeTablesGiveOneResultByEveryPath(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, changed, extra string
		want                 [4]int64
	}{
		{"few", "range % 1000 = 0", "", [4]int64{149_995, 149_846, 5, 7}},
		{"all", "true", "", [4]int64{149_995, 0, 5, 7}},
		{"late repeat", "false", "INSERT INTO t SELECT * FROM t WHERE id = 'k77'", [4]int64{149_995, 149_995, 5, 8}},
	} {
		r := tables(t, "id", fmt.Sprintf(`CREATE TABLE s AS SELECT 'k' || range AS id, range AS v, [range] AS l FROM range(150000);
CREATE TABLE t AS SELECT 'k' || range AS id, range + (%s)::INT AS v, [range] AS l FROM range(5, 150007); %s`, c.changed, c.extra))
		plain, err := rowtest.Run(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if got := [4]int64{plain.Pairs, plain.FullMatches, plain.Source.OnlyRows, plain.Target.OnlyRows}; got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
		if plain.Target.DistinctKeys != 150_002 || plain.Target.RepeatedKeys != c.want[3]-7 {
			t.Errorf("%s: the target has %d keys, %d of them repeated", c.name, plain.Target.DistinctKeys, plain.Target.RepeatedKeys)
		}
		r.ExportPath = filepath.Join(t.TempDir(), "all.parquet")
		if exported, err := rowtest.Run(t.Context(), r); err != nil || !reflect.DeepEqual(plain, exported) {
			t.Errorf("%s: an export changes the result (%v):\n%+v\n%+v", c.name, err, plain, exported)
		}
	}
}

// DuckDB moves a filter into a view, where it would meet rows that the view drops, or meet once those that it repeats.
func TestSieveSeesAViewsOwnRows(t *testing.T) {
	r := tables(t, "id", `CREATE TABLE t AS SELECT range AS id, range % 7 AS v FROM range(3000); CREATE TABLE wanted AS SELECT id FROM t WHERE id % 100 <> 5;
		CREATE VIEW fewer AS SELECT t.* FROM t JOIN wanted USING (id); CREATE VIEW doubled AS SELECT t.* FROM t, range(2)`)
	for _, c := range [][3]string{{"fewer", "t", "2970/2970/0/30"}, {"t", "fewer", "2970/2970/30/0"}, {"doubled", "t", "3000/3000/3000/0"}, {"t", "doubled", "3000/3000/0/3000"}} {
		r.Source.Name, r.Target.Name = c[0], c[1]
		expect(t, r, c[2])
	}
}

// Where one column differs in every row, the others are still compared in every row.
func TestAChangedColumnHidesNoOther(t *testing.T) {
	t.Parallel()
	r := tables(t, "id", `CREATE TABLE s AS SELECT nullif(range, 9) AS id, range AS v, range AS late, 'x' AS quiet FROM range(120000);
CREATE TABLE t AS SELECT id, v + 1 AS v, late + (late = 119000)::INT AS late, quiet FROM s WHERE id IS DISTINCT FROM 5`)
	result := expect(t, r, "119999/0/1/0")
	mismatches := map[string]int64{}
	for _, column := range result.Compared {
		mismatches[result.Source.Columns[column.Source].Name] = result.Pairs - column.Matches
	}
	if want := (map[string]int64{"id": 0, "v": 119_999, "late": 1, "quiet": 0}); !reflect.DeepEqual(mismatches, want) || result.Source.NullKeyRows != 1 {
		t.Errorf("the mismatches are %v, and %d keys are NULL", mismatches, result.Source.NullKeyRows)
	}
}

// A plain file is read where it lies, and a packed one through a copy.
func TestAFileEqualsItsPackedCopy(t *testing.T) {
	t.Parallel()
	fields := []string{"", `""`, "a", " a ", `"a"`, `"a""b"`, `"a,b;c"`, `\`, "#", "'", "é", "NULL", "1", "a", "b", "c", `a"b`, ` "a"`, `"a" `, "\"a\nb\""}
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 0))
		separator, ending := []string{",", ";", "\t"}[seed%3], []string{"\n", "\r\n"}[seed%2]
		text := []string{"", "\ufeff"}[random.IntN(2)] + strings.Join([]string{`"id"`, "v", "w"}, separator)
		// A file with one of the last four is not plain.
		usable := fields[:len(fields)-4+int(seed/18*4)]
		for id := range 8 {
			text += strings.Repeat(ending, 1+random.IntN(8)/7) + strings.Join([]string{fmt.Sprint(id), usable[random.IntN(len(usable))], usable[random.IntN(len(usable))]}, separator)
		}
		text += strings.Repeat(ending, random.IntN(3))
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write([]byte(text))
		_ = packer.Close()
		if result := diff(t, files("id", write(t, "s.csv", text), write(t, "t.csv.gz", packed.String()))); !result.Identical() || result.Pairs != 8 {
			t.Errorf("%q:\n%s", text, asText(result))
		}
	}
}

//go:build cgo

package rows_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/testkit/deltatest"
)

// written has tables/NAME as Spark and delta-rs wrote them, and expected/NAME/VERSION.parquet as they read them.
func written(t *testing.T) string {
	t.Helper()
	return deltatest.Unpack(t, "../../internal/rows/dataset/testdata/tables.zip")
}

func versions(on, table, source, target string) request {
	r := files(on, table, table)
	r.Source.AsOf, r.Target.AsOf = source, target
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func matching(t *testing.T, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(pattern...))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

// parquets saves queries in a new folder. Names and queries alternate.
func parquets(t *testing.T, contents ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "parts")
	for i := 0; i < len(contents); i += 2 {
		path := filepath.Join(dir, contents[i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		runSQL(t, "", fmt.Sprintf("COPY (%s) TO '%s' (FORMAT parquet, COMPRESSION uncompressed)", contents[i+1], path))
	}
	return dir
}

func TestDeltaIsReadAsItsWritersReadIt(t *testing.T) {
	root := written(t)
	for _, expected := range matching(t, root, "expected", "*", "*") {
		name, version := filepath.Base(filepath.Dir(expected)), strings.TrimSuffix(filepath.Base(expected), ".parquet")
		if name == "spark_folder" {
			continue
		}
		r := files("id", filepath.Join(root, "tables", name), expected)
		r.Source.AsOf = version
		if result := diff(t, r); !result.Identical() || !result.Complete() {
			t.Errorf("version %s of %s:\n%s", version, name, asText(result))
		}
	}
}

func TestDeletedRowOfDeltaIsGoneThoughItsFileStays(t *testing.T) {
	table := parquets(t, "0.parquet", "FROM (VALUES (1, 'bolt'), (2, 'nut'), (3, 'washer')) v(id, item)", "1.parquet", "FROM (VALUES (1, 'bolt'), (3, 'washer')) v(id, item)")
	deltatest.Commit(t, table, 0, deltatest.Create("id long, item string"), deltatest.Add("0.parquet"))
	deltatest.Commit(t, table, 1, deltatest.Add("1.parquet"), deltatest.Remove("0.parquet"))
	saved := write(t, "parts.csv", "id,item\n1,bolt\n2,nut\n3,washer\n")
	expect(t, files("id", saved, table), "2/2/1/0")
	expectFailure(t, files("id", saved, filepath.Join(table, "*.parquet")), fault.TableUnreadable, "lies in a Delta table")
	expectFailure(t, files("id", saved, filepath.Dir(table)), fault.TableUnreadable, "a Delta table", "data-diff")
}

func TestSharedFilesChangeNoResult(t *testing.T) {
	root, twin := written(t), written(t)
	for name, pairs := range map[string][]string{
		"vectors": {"12", "23", "34", "56", "62"}, "delta_rs": {"23"}, "mapped_by_id": {"16"}, "widened": {"19"},
	} {
		for i, pair := range pairs {
			for _, on := range []string{"id", []string{"", "id, grp"}[i%2]} {
				if name != "vectors" && on != "id" {
					continue
				}
				r := versions(on, filepath.Join(root, "tables", name), pair[:1], pair[1:])
				r.Options.Where = []string{"", "", "id > 3"}[i%3]
				r.PrefilterSmall = true
				shared := diff(t, r)
				r.Target.Name, r.PrefilterSmall = filepath.Join(twin, "tables", name), false
				whole := diff(t, r)
				for side, own := range whole.Sides() {
					got := shared.Sides()[side]
					counts := [2][]int64{{got.Rows, got.OnlyRows, got.DistinctKeys, got.RepeatedKeys, got.NullKeyRows}, {own.Rows, own.OnlyRows, own.DistinctKeys, own.RepeatedKeys, own.NullKeyRows}}
					if !reflect.DeepEqual(counts[0], counts[1]) || shared.FullMatches != whole.FullMatches || !reflect.DeepEqual(shared.Compared, whole.Compared) {
						t.Errorf("%s at %s by %q: %v\n%s\nwhole:\n%s", name, pair, on, counts, asText(shared), asText(whole))
					}
				}
			}
		}
	}
}

func TestOnlyKeysOfSharedFilesAreRead(t *testing.T) {
	for _, key := range []string{"1", "'one'"} {
		table := parquets(t, "0.parquet", "SELECT 2 AS id, 'a' AS v", "1.parquet", "SELECT 2 AS id, 'b' AS v")
		must(t, os.Rename(patchedParquet(t, "SELECT "+key+" AS id, 'broken' AS v", "\x06\x00\x00\x00broken", "\x06\x00\x00\x00br\xffken"), filepath.Join(table, "shared.parquet")))
		columns := "id long, v string"
		if key != "1" {
			runSQL(t, "", fmt.Sprintf("COPY (SELECT '2' AS id, 'a' AS v) TO '%[1]s/0.parquet'; COPY (SELECT '2' AS id, 'b' AS v) TO '%[1]s/1.parquet'", table))
			columns = "id string, v string"
		}
		deltatest.Commit(t, table, 0, deltatest.Create(columns), deltatest.Add("shared.parquet"), deltatest.Add("0.parquet"))
		deltatest.Commit(t, table, 1, deltatest.Remove("0.parquet"), deltatest.Add("1.parquet"))
		r := versions("id", table, "0", "1")
		expectFailure(t, r, fault.TableUnreadable)
		r.PrefilterSmall = true
		expect(t, r, "2/1/0/0")
	}
}

func TestDeltaVersionsByTime(t *testing.T) {
	table, noon := parquets(t, "a.parquet", "SELECT 1 AS id"), time.Date(2020, 5, 1, 12, 0, 0, 0, time.UTC)
	deltatest.Commit(t, table, 0, deltatest.Create("id long"), deltatest.Add("a.parquet"))
	must(t, os.Chtimes(deltatest.CommitPath(table, 0), noon, noon))
	deltatest.Commit(t, table, 1, fmt.Sprintf(`{"commitInfo":{"timestamp":%d}}`, noon.Add(time.Hour).UnixMilli()))
	deltatest.Commit(t, table, 2, fmt.Sprintf(`{"commitInfo":{"timestamp":1,"inCommitTimestamp":%d}}`, noon.Add(24*time.Hour).UnixMilli()))
	for asOf, want := range map[string]int{"-2": 0, "1": 1, "2020-05-01T12:00Z": 0, "2020-05-01T14:59:59+02:00": 0, "2020-05-01 13:00:00": 1, "2020-05-02": 1, "2020-05-03": 2} {
		contains(t, diff(t, versions("id", table, asOf, "")).Source.Label, fmt.Sprint("@v", want))
	}
	expectFailure(t, versions("id", table, "2020-05-01", ""), fault.TableMissing, "no version as early", "2020-05-01T12:00:00Z")
	expectFailure(t, versions("id", table, "3", ""), fault.TableMissing, "from 0 to 2")
	expectFailure(t, versions("id", table, "-3", ""), fault.TableMissing, "from 0 to 2")
	expectFailure(t, versions("id", table, "yesterday", ""), fault.Usage, "give a version")
	expectFailure(t, versions("id", filepath.Join(table, "a.parquet"), "0", ""), fault.Usage, "is not one")
}

func TestWhatDeltaNeedsAndIsNotSupportedIsNamed(t *testing.T) {
	create := deltatest.Create("id long")
	for phrase, actions := range map[string]string{
		`feature "catalogManaged"`: strings.Replace(create, `"minReaderVersion":1`, `"minReaderVersion":3,"readerFeatures":["timestampNtz","catalogManaged"]`, 1),
		"version 4":                strings.Replace(create, `"minReaderVersion":1`, `"minReaderVersion":4`, 1),
		`format "orc"`:             strings.Replace(create, "parquet", "orc", 1),
		`type "geometry"`:          deltatest.Create("id geometry"),
		`mode "hash"`:              strings.NewReplacer(`"minReaderVersion":1`, `"minReaderVersion":2`, `"configuration":{}`, `"configuration":{"delta.columnMapping.mode":"hash"}`).Replace(create),
		`from "double" to "long"`:  strings.Replace(create, `\"metadata\":{}`, `\"metadata\":{\"delta.typeChanges\":[{\"fromType\":\"double\",\"toType\":\"long\"}]}`, 1),
		"another store":            create + "\n" + deltatest.Add("gs://bucket/a.parquet"),
		"lacks the protocol":       deltatest.Add("a.parquet"),
		"cut short":                create[:len(create)-3],
		"VACUUM":                   create + "\n" + deltatest.Add("gone.parquet"),
	} {
		expectFailure(t, versions("id", deltatest.Commit(t, t.TempDir(), 0, actions), "", ""), fault.TableUnreadable, phrase)
	}
}

func TestDeltaWithPartsMissingIsAnError(t *testing.T) {
	cut := func(path string) error { return os.Truncate(path, 30) }
	root := filepath.Join(written(t), "tables")
	for _, c := range []struct {
		table, files string
		harm         func(string) error
		phrase       string
	}{
		{"mapped_by_id", "_delta_log/*3.json", os.Remove, "lacks the commit of version 3"},
		{"multipart_checkpoint", "_delta_log/*.0000000002.0000000002.parquet", os.Remove, "lacks the commit of version 1"},
		{"v2_checkpoint_json", "_delta_log/_sidecars/*", os.Remove, "copied in full"},
		{"v2_checkpoint_parquet", "*.bin", cut, "deletion vector"},
		{"delta_rs", "_delta_log/*.parquet", cut, "damaged"},
	} {
		for _, path := range matching(t, root, c.table, c.files) {
			must(t, c.harm(path))
		}
		expectFailure(t, versions("id", filepath.Join(root, c.table), "", ""), fault.TableUnreadable, c.phrase)
	}
	// The commits can stand in for a checkpoint that its writer did not finish.
	must(t, os.Remove(matching(t, root, "vectors", "_delta_log", "*.parquet")[2]))
	expectIdentical(t, files("id", filepath.Join(root, "vectors"), filepath.Join(root, "..", "expected", "vectors", "7.parquet")))
}

func TestCompactedLogShowsThatCommitsAreMissing(t *testing.T) {
	table := deltatest.Commit(t, t.TempDir(), 0, deltatest.Create("id long"))
	must(t, os.WriteFile(filepath.Join(table, "_delta_log", fmt.Sprintf("%020d.%020d.compacted.json", 0, 2)), []byte("{}"), 0o666))
	expectFailure(t, versions("id", table, "", ""), fault.TableUnreadable, "lacks the commit of version 2")
}

func TestDeltaColumnsThatAFileHoldsInAnotherType(t *testing.T) {
	// Spark 4.0 leaves a variant unmarked. These bytes are the number 7.
	table := parquets(t, "a.parquet", `SELECT 1 AS id, 5::TINYINT AS n, {value: '\x0C\x07'::BLOB, metadata: '\x01\x00\x00'::BLOB} AS v, 1.5::DOUBLE AS x`)
	deltatest.Commit(t, table, 0, deltatest.Create("id integer, n decimal(4,1), v variant"), deltatest.Add("a.parquet"))
	expectIdentical(t, files("id", table, parquets(t, "a.parquet", "SELECT 1 AS id, 5::DECIMAL(4,1) AS n, 7::TINYINT::VARIANT AS v")))
	deltatest.Commit(t, table, 1, deltatest.Create("id integer, x long"))
	contains(t, asJSON(t, diff(t, versions("id", table, "", ""))), `"complete":false,"not_compared":["x"]`, "has it as DOUBLE")
}

func TestInlineDeletionVector(t *testing.T) {
	table := parquets(t, "a.parquet", "SELECT range AS id FROM range(10)")
	vector := func(cardinality int) string {
		return `{"add":{"path":"a.parquet","deletionVector":{"storageType":"i","pathOrInlineDv":"^Bg9^0rr910000000000iXQKl0rr91000315c8Xg0@@Ma","sizeInBytes":36,"cardinality":` + strconv.Itoa(cardinality) + "}}}"
	}
	deltatest.Commit(t, table, 0, deltatest.Create("id long"), vector(2))
	expectIdentical(t, files("id", table, write(t, "left.csv", "id\n0\n1\n2\n4\n5\n6\n8\n9\n")))
	deltatest.Commit(t, table, 1, vector(3))
	expectFailure(t, versions("id", table, "", ""), fault.TableUnreadable, "deletion vector")
}

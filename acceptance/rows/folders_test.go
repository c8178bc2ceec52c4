//go:build cgo

package rows_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// folder saves texts in a new folder. Names and texts alternate.
func folder(t *testing.T, contents ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "parts")
	for i := 0; i < len(contents); i += 2 {
		path := filepath.Join(dir, contents[i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(contents[i+1]), 0o666))
	}
	return dir
}

func TestSparksFoldersAreOneTable(t *testing.T) {
	root := written(t)
	for _, format := range []string{"parquet", "csv", "json"} {
		expectIdentical(t, files("id", filepath.Join(root, "tables", "spark_"+format), filepath.Join(root, "expected", "spark_folder", "0.parquet")))
	}
	parts := parquets(t, "part-00000-c000.snappy.parquet", "FROM (VALUES (1, 'bolt'), (2, 'nut')) v(id, item)", "part-00001-c000.snappy.parquet", "SELECT 3 AS id, 'washer' AS item")
	must(t, os.WriteFile(filepath.Join(parts, "_SUCCESS"), nil, 0o666))
	expectIdentical(t, files("id", write(t, "parts.csv", "id,item\n1,bolt\n2,nut\n3,washer\n"), parts))
}

func TestFilesOfAFolderMayDiffer(t *testing.T) {
	want := write(t, "whole.csv", "id,item,size\n1,bolt,\n2,nut,8\n")
	for name, dir := range map[string]string{
		"Parquet":          parquets(t, "a.parquet", "SELECT 1::TINYINT AS id, 'bolt' AS item", "b.parquet", "SELECT 8 AS size, 'nut' AS ITEM, 2::BIGINT AS id"),
		"CSV":              folder(t, "a.csv", "id,item\n1,bolt\n", "b.csv", "size;Item;id\r\n8;nut;2\r\n", "c.csv", "", "d.csv", "id,item\n"),
		"JSON Lines":       folder(t, "a.jsonl", `{"id":1,"item":"bolt"}`, "b.jsonl", `{"size":8,"item":"nut","id":2}`),
		"one header":       folder(t, "a.csv", "id,item,size\n1,bolt,\n", "b.csv", "2,nut,8\n"),
		"no header":        folder(t, "part-0.csv", "1,bolt,\n", "part-1.csv", "2,nut,8\n"),
		"partitions":       folder(t, "size=__HIVE_DEFAULT_PARTITION__/item=b%6Flt/a.csv", "id\n1\n", "size=8/item=nut/a.csv", "id\n2\n"),
		"with other files": folder(t, "a.csv", "id,item,size\n1,bolt,\n2,nut,8\n", "README.md", "Parts", ".a.csv.crc", "x", "_temporary/a.csv", "id\n3\n"),
	} {
		t.Run(name, func(t *testing.T) { expect(t, files("id", want, dir), "2/2/0/0") })
	}
}

func TestPatternsChooseFiles(t *testing.T) {
	dir := folder(t, "y=1/a.csv", "id\n1\n", "y=1/deep/b.csv", "id\n2\n", "y=2/a.csv", "id\n3\n")
	all := write(t, "all.csv", "id,y\n1,1\n2,1\n3,2\n")
	for pattern, want := range map[string]string{"**/*.csv": "3/3/0/0", "*/a.csv": "2/2/1/0", "y={1,7}": "2/2/1/0", "y=[2-9]": "1/1/2/0", "y=2*/?.csv": "1/1/2/0"} {
		expect(t, files("id", all, filepath.Join(dir, pattern)), want)
	}
	expectFailure(t, files("id", all, filepath.Join(dir, "*.parquet")), fault.FileMissing, "no file matches")
}

func TestFolderThatIsNotReadInFullIsNeverIdentical(t *testing.T) {
	one := write(t, "one.csv", "id\n1\n")
	contains(t, asJSON(t, diff(t, files("id", one, folder(t, "a.csv", "id\n1\n", "b.orc", "ORC")))), `"identical":false,"complete":false`, "b.orc")
	rounded := parquets(t, "a.parquet", "SELECT 1 AS id, 9007199254740993 AS n", "b.parquet", "SELECT 2 AS id, 0.5::DOUBLE AS n")
	contains(t, asJSON(t, diff(t, files("id", rounded, rounded))), `"complete":false,"not_compared":["n"]`)
	expectFailure(t, files("id", one, folder(t, "a.csv", "id\n1\n", "b.jsonl", `{"id":2}`)), fault.FileUnreadable, "b.jsonl", "pattern")
	cut := parquets(t, "a.parquet", "SELECT 1 AS id", "b.parquet", "SELECT 2 AS id")
	must(t, os.Truncate(filepath.Join(cut, "b.parquet"), 20))
	expectFailure(t, files("id", one, cut), fault.FileUnreadable, "b.parquet", "cut short")
}

func TestTablesWhoseFilesAreNotTheirRowsAreRefused(t *testing.T) {
	for name, marker := range map[string]string{"Iceberg": "metadata/00001-a.metadata.json", "Hudi": ".hoodie/hoodie.properties", "Spark stream": "_spark_metadata/0"} {
		dir := parquets(t, "data/a.parquet", "SELECT 1 AS id")
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(marker)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, marker), []byte("{}"), 0o666))
		for _, side := range []string{"", "data", "data/*.parquet", ".."} {
			expectFailure(t, files("id", filepath.Join(dir, side), dir+"/data/a.parquet"), fault.TableUnreadable, name)
		}
	}
}

func TestLastLinesOfSeparatorsInParts(t *testing.T) {
	padded := folder(t, "y=1/a.csv", "id,v\n1,a\n,\n,\n", "y=2/a.csv", "id,v\n2,b\n")
	whole := write(t, "whole.csv", "id,v,y\n1,a,1\n2,b,2\n")
	contains(t, asJSON(t, expect(t, files("id", padded, whole), "2/2/0/0")), "y=1/a.csv has only separators from line 3")
	// The other side shows that one of them is a row.
	expectIdentical(t, files("", padded, write(t, "nulls.csv", "id,v,y\n1,a,1\n,,1\n2,b,2\n")))
	expectIdentical(t, files("", padded, parquets(t, "a.parquet", "FROM (VALUES (1, 'a', 1), (NULL, NULL, 1), (2, 'b', 2)) v(id, v, y)")))
	bySpark := folder(t, "part-00000-1f351f50-fb4c-4222-b5fc-3b748c823a38-c000.csv", "id,v,y\n1,a,1\n2,b,2\n,,\n")
	expect(t, files("id", bySpark, whole), "2/2/1/0")
}

func TestPartsInDifferentNotations(t *testing.T) {
	numbers, dates := write(t, "n.csv", "id,v\n1,1.5\n2,2.5\n"), write(t, "d.csv", "id,v\n1,2026-01-25\n2,2026-03-04\n3,2026-03-26\n")
	for want, dirs := range map[string][]string{
		numbers: {
			folder(t, "a.csv", "id;v\n1;1,5\n", "b.csv", "id,v\n", "c.csv", "id,v\n2,2.5\n"),
			folder(t, "a.csv", "id;v\n2;2.5\n", "b.csv", "id;v\n1;1,5\n"),
			// The first part's comma does not make this 2500.
			folder(t, "a.csv", "id;v\n1;1,5\n", "b.csv", "id,v\n2,2.500\n"),
		},
		dates: {
			folder(t, "a.csv", "id,v\n1,25/01/2026\n", "b.csv", "id,v\n2,03/04/2026\n3,03/26/2026\n"),
			folder(t, "a.csv", "id,v\n1,25/01/2026\n3,26/03/2026\n", "b.csv", "id,v\n2,04/03/2026\n"),
			folder(t, "a.jsonl", `{"id":1,"v":"25/01/2026"}`, "b.jsonl", `{"id":2,"V":"03/04/2026"} {"id":3,"V":"03/26/2026"}`),
		},
	} {
		for _, dir := range dirs {
			expectIdentical(t, files("id", dir, want))
		}
	}
	open := files("id", folder(t, "a.csv", "id,v\n1,25.01.2026\n3,26.03.2026\n", "b.csv", "id,v\n2,03/04/2026\n"), dates)
	contains(t, asJSON(t, expect(t, open, "3/0/0/0")), "b.csv was compared as text", "day or the month first")
	open.Source.File.DateFormat = "mdy"
	expectIdentical(t, open)
}

func TestPartitionsOfTwoDigitsAreNumbers(t *testing.T) {
	for _, dir := range []string{
		parquets(t, "m=01/a.parquet", "SELECT 1 AS id", "m=10/a.parquet", "SELECT 2 AS id"),
		folder(t, "m=01/a.csv", "id\n1\n", "m=10/a.csv", "id\n2\n"),
		folder(t, "m=01/a.jsonl", `{"id":1}`, "m=10/a.jsonl", `{"id":2}`),
	} {
		expectIdentical(t, files("id", dir, write(t, "n.csv", "id,m\n1,1\n2,10\n")))
		expectIdentical(t, files("id", dir, write(t, "t.csv", "id,m\n1,01\n2,10\n")))
		expect(t, files("id", dir, parquets(t, "a.parquet", "FROM (VALUES (1, '1'), (2, '10')) v(id, m)")), "2/1/0/0")
	}
	expect(t, files("id", folder(t, "zip=007/a.csv", "id\n1\n"), write(t, "z.csv", "id,zip\n1,7\n")), "1/0/0/0")
}

func TestPartsAreNotCastUntilTheyMatch(t *testing.T) {
	for one, other := range map[string]string{"true": "1", "1": "'1'", "TIMESTAMP '2026-01-01'": "TIMESTAMPTZ '2026-01-01 00:00:00Z'", "{a: [true]}": "{a: [1]}"} {
		mixed := parquets(t, "a.parquet", "SELECT 1 AS id, "+one+" AS v", "b.parquet", "SELECT 2 AS id, "+other+" AS v")
		whole := parquets(t, "a.parquet", "SELECT range AS id, "+other+" AS v FROM range(1, 3)")
		contains(t, asJSON(t, diff(t, files("id", mixed, whole))), `"complete":false,"not_compared":["v"]`, "a.parquet")
	}
	whole := parquets(t, "a.parquet", "FROM (VALUES (1, 2), (2, NULL)) v(id, y)")
	expectIdentical(t, files("id", whole, parquets(t, "a.parquet", "SELECT 1 AS id, 2 AS y", "b.parquet", "SELECT '' AS id, [1] AS y LIMIT 0", "c.parquet", "SELECT 2 AS id, NULL::VARCHAR AS y")))
	nulls := parquets(t, "a.parquet", "SELECT 1 AS id, NULL::INT AS y", "b.parquet", "SELECT 2 AS id, NULL::VARCHAR AS y")
	expectIdentical(t, files("id", nulls, parquets(t, "a.parquet", "SELECT range::INT AS id, NULL::VARCHAR AS y FROM range(1, 3)")))
	for _, value := range []string{"1.6", "abc"} {
		dir := parquets(t, "y=2/a.parquet", "SELECT 1 AS id, 2 AS y", "y="+value+"/a.parquet", "SELECT 2 AS id")
		expectFailure(t, files("id", dir, whole), fault.FileUnreadable, `partition column "y"`)
	}
}

func TestPartsThatDatabricksPassesOverAreRefused(t *testing.T) {
	one := write(t, "one.csv", "id\n1\n")
	good := []string{"part-00000-tid-1-a.csv", "id\n1\n", "_started_1", "", "_committed_1", `{"added":["part-00000-tid-1-a.csv"],"removed":[]}`}
	expectIdentical(t, files("id", one, folder(t, good...)))
	failed := folder(t, append(good, "part-00000-tid-2-a.csv", "id\n1\n", "_started_2", "")...)
	expectFailure(t, files("id", one, failed), fault.TableUnreadable, "tid-2", "VACUUM")
	expectIdentical(t, files("id", one, filepath.Join(failed, "*-tid-1-*")))
	expectFailure(t, files("id", one, folder(t, append(good, "_committed_2", `{"removed":["part-00000-tid-1-a.csv"]}`)...)), fault.TableUnreadable, "tid-1")
}

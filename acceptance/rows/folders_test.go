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

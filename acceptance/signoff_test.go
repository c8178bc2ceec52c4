//go:build cgo

package acceptance

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// signOffSides has 2 of 200 visits changed, one on each day, and one of two cities.
func signOffSides(t *testing.T) {
	t.Helper()
	visits := func(changed int) string {
		text := "id,day,n\n"
		for id := range 200 {
			n := id
			if id%100 == 0 {
				n += changed
			}
			text += fmt.Sprintf("%d,2024-05-0%d,%d\n", id, 1+id/100, n)
		}
		return text
	}
	t.Chdir(writeFolder(t, t.TempDir(), files{
		"a/visits.csv": visits(0), "b/visits.csv": visits(7),
		"a/cities.csv": "id,name\n1,Oslo\n2,\"\"\n3,x\n", "b/cities.csv": "id,name\n1,=1+1\n2,<b>\n3,x\n",
		"a/old.csv": "id,day\n1,2020-01-01\n", "b/old.csv": "id,day\n1,2020-01-01\n",
		"sqlparity.yaml": "version: 1\nmodels:\n  visits: {key: id}\n  cities: {key: id}\n  old: {key: id}\n",
	}))
}

func TestMaxDiff(t *testing.T) {
	signOffSides(t)
	writeFolder(t, ".", files{"wider.csv": "id,day,extra\n1,2020-01-01,1\n"})
	for command, want := range map[string]int{
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 2":     0,
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 1":     2,
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 1%":    0,
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 0.99%": 2,
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 101%":  1,
		"table-diff a/visits.csv b/visits.csv --on id --max-diff 1.5":   1,
		"table-diff a/old.csv wider.csv --on id --max-diff 100%":        2,
		"table-diff a/old.csv b/old.csv --where id<0 --max-diff 5":      2,
		"data-diff a b --max-diff 2 --fail-on-diff":                     0,
		"data-diff a b --max-diff 5%":                                   2,
		"data-diff a . --max-diff 100% --table visits":                  2,
	} {
		if code, stdout, stderr := invoke(t, strings.Fields(command)...); code != want {
			t.Errorf("%s exits %d, want %d\n%s%s", command, code, want, stdout, stderr)
		}
	}
}

func TestSharedFilter(t *testing.T) {
	signOffSides(t)
	var body struct {
		Complete   bool
		Unfiltered []string
		Tables     []struct {
			RowDiff struct {
				Rows int `json:"source_count"`
			} `json:"row_diff"`
		}
	}
	succeed(t, &body, "data-diff", "a", "b", "--where", "day >= DATE '2024-05-02'")
	expectText(t, "the result", "{true [cities] [{{3}} {{0}} {{100}}]}", fmt.Sprint(body))
	if succeed(t, &body, "data-diff", "a", "b", "--where", "day > '2030-01-01'"); body.Complete {
		t.Error("a filter that leaves no rows is complete")
	}
	expectContains(t, failWith(t, "column_missing", "data-diff", "a", "b", "--where", "dya > '2024-01-01'"), "dya")
}

func TestExportFolder(t *testing.T) {
	signOffSides(t)
	exported := func(args ...string) string {
		succeed(t, new(any), append([]string{"data-diff", "a", "b"}, args...)...)
		return strings.Join(slices.Sorted(maps.Keys(readFolder(t, "out"))), " ")
	}
	expectText(t, "the files", "cities.csv visits.csv", exported("--export", "out"))
	expectContains(t, fileText(t, "out/visits.csv"), "changed,n,100,2024-05-02,100,100,2024-05-02,107\n")
	expectText(t, "the files once visits matches", "cities.csv", exported("--export", "out", "--ignore-column", "n"))
	expectText(t, "the files of a pattern", "cities.csv cities.parquet visits.parquet", exported("--export", "out/*.parquet"))
	writeFolder(t, "out", files{"old.csv": "mine\n"})
	failWith(t, "output_unwritable", "data-diff", "a", "b", "--export", "out")
	for _, place := range []string{"a", "b/more", "one.csv", "out/*.txt2"} {
		failWith(t, "usage", "data-diff", "a", "b", "--export", place)
	}
}

func TestExportWorkbook(t *testing.T) {
	signOffSides(t)
	for range 2 {
		succeed(t, new(any), "data-diff", "a", "b", "--export", "all.xlsx")
	}
	book, err := excelize.OpenFile("all.xlsx", excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	expectText(t, "the sheets", "[cities visits]", fmt.Sprint(book.GetSheetList()))
	cells, _ := book.GetRows("cities", excelize.Options{RawCellValue: true})
	expectText(t, "the cells", "[[difference changed_columns s__id t__id s__name t__name] [changed name 1 1 Oslo =1+1] [changed name 2 2  <b>]]", fmt.Sprint(cells))
	for cell, marked := range map[string]bool{"C2": false, "D2": false, "E2": true, "F2": true} {
		style, _ := book.GetCellStyle("cities", cell)
		if formula, _ := book.GetCellFormula("cities", cell); style != 0 != marked || formula != "" {
			t.Errorf("%s has the style %d and the formula %q", cell, style, formula)
		}
	}
	// Once a person has saved it, it is theirs.
	if err := book.Save(); err != nil {
		t.Fatal(err)
	}
	failWith(t, "output_unwritable", "table-diff", "a/old.csv", "b/old.csv", "--export", "all.xlsx")
	succeed(t, new(any), "table-diff", "a/old.csv", "b/old.csv", "--export", "none.xlsx")
}

func TestJUnit(t *testing.T) {
	signOffSides(t)
	writeFolder(t, ".", files{"a/lone.csv": "id\n1\n", "a/torn.csv": "id,x\n1,\"2\n", "b/torn.csv": "id,x\n1,2\n"})
	for range 2 {
		invoke(t, "data-diff", "a", "b", "--junit", "tests.xml", "--max-diff", "1%")
	}
	type problem struct {
		Type string `xml:"type,attr"`
	}
	var report struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string  `xml:"name,attr"`
			Failure problem `xml:"failure"`
			Error   problem `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	text, _ := os.ReadFile("tests.xml")
	if err := xml.Unmarshal(text, &report); err != nil {
		t.Fatal(err)
	}
	expectText(t, "the tests", "{2 1 [{cities {different} {}} {lone {source_only} {}} {old {} {}} {torn {} {file_unreadable}} {visits {} {}}]}", fmt.Sprint(report))
}

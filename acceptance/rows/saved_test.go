//go:build cgo

package rows_test

import (
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

type settings = datafile.Settings

// column is a file whose values, given between bars, are in a column v.
func column(separator, values string) string {
	text := "id" + separator + "v\n"
	for i, value := range strings.Split(values, "|") {
		if strings.Contains(value, separator) {
			value = `"` + value + `"`
		}
		text += string(rune('1'+i)) + separator + value + "\n"
	}
	return text
}

func TestLocalNotationsAreRead(t *testing.T) {
	for _, c := range []struct {
		local, plain string
		given        settings
	}{
		{"12,5|1.234,50|-3", "12.5|1234.5|-3", settings{}},
		{"1,234.5|1,200|12,34,567", "1234.5|1200|1234567", settings{}},
		{"1\u00a0234,5|1 200|1,5E+03", "1234.5|1200|1500", settings{}},
		{"1'234.5|(7.25)|3-|−4|１２．５", "1234.5|-7.25|-3|-4|12.5", settings{}},
		{"1,234|5", "1234|5", settings{DecimalMark: "point"}},
		{"1,234|5", "1.234|5", settings{DecimalMark: "comma"}},
		{"1.200|5", "1200|5", settings{DecimalMark: ","}},
		{"03/04/2026|25/01/2026|", "2026-04-03|2026-01-25|", settings{}},
		{"3/4/2026 12:05 AM|1/25/2026 5:30:01 pm", "2026-03-04 00:05|2026-01-25 17:30:01", settings{}},
		{"01.01.2026|02.02.2026", "2026-01-01|2026-02-02", settings{}},
		{"2026/3/4|4 Mar 2026|March 5, 2026|6-SEP-2026|2026年3月7日", "2026-03-04|2026-03-04|2026-03-05|2026-09-06|2026-03-07", settings{}},
		{"2026-03-04 05:06:07.1234567 +01:00|2026-03-04 05:06:07 UTC", "2026-03-04T04:06:07.1234567Z|2026-03-04T05:06:07Z", settings{}},
		{"20260304", "2026-03-04", settings{}},
		{"03/04/2026", "2026-04-03", settings{DateFormat: "dmy"}},
		{"3/4/26|3/4/75", "2026-03-04|1975-03-04", settings{DateFormat: "mdy"}},
		{"46085|46085,25", "2026-03-04|2026-03-04 06:00", settings{DateFormat: "serial"}},
		{"46085.2125810185", "2026-03-04 05:06:07", settings{DateFormat: "serial"}},
		{"WAHR|FALSCH|t", "true|false|true", settings{}},
		{"NA|1.50|\\N", "|1.5|", settings{Null: `NA,\N`}},
		{" a\u00a0b |e\u0301|it’s|  ", "a b|é|it's|", settings{Normalize: "spaces,unicode,punctuation"}},
	} {
		t.Run(c.local, func(t *testing.T) {
			r := csvs(t, column(";", c.local), column(",", c.plain))
			r.Source.File = c.given
			expectIdentical(t, r)
			if c.given.Null+c.given.Normalize == "" {
				contains(t, warnings(diff(t, r)), `column "v" of `+r.Source.Name+" was read as")
			}
		})
	}
}

// None of these may match, though some reading would make them.
func TestDoubtIsNeverSettledByWhatMatches(t *testing.T) {
	for _, c := range [][3]string{
		{"03/04/2026", "2026-04-03", "`date_format` dmy or mdy"},
		{"03/04/2026", "2026-03-04", "`date_format` dmy or mdy"},
		{"25/01/26", "2026-01-25", "no century"},
		{"25/01/2026|01/26/2026", "2026-01-25|2026-01-26", `"01/26/2026" is not written like "25/01/2026"`},
		{"46085", "2026-03-04", "`date_format` serial"},
		{"1,234", "1234", "`decimal_mark`"},
		{"1,234", "1.234", "`decimal_mark`"},
		{"1.200", "1200", "`decimal_mark`"},
		{"555 123 456", "555123456", "`decimal_mark`"},
		{"1,10", "1,1", "`decimal_mark`"},
		{"1,5|n/a", "1.5|2", "`null`"},
		{"NULL", "", "`null` 'NULL'"},
		{`""`, "", "`null` 'empty'"},
		{" a", "a", "`normalize` spaces"},
		{"e\u0301", "é", "`normalize` unicode"},
		{"\"a\r\nb\"", "\"a\nb\"", "`normalize` newlines"},
		{"$5.50|7 kg", "5.5|7", "a unit or currency sign"},
		{"1,23,4.5", "1234.5", ""},
		{"0,07|007,5", "0.07|7.5", ""},
		{"--5", "5", ""},
		{"(-5)", "5", ""},
		{"1_000", "1000", ""},
		{"13:00 PM 25/01/2026", "2026-01-25 13:00", ""},
		{"t", "T", ""},
	} {
		t.Run(c[0], func(t *testing.T) {
			result := diff(t, csvs(t, column(",", c[0]), column(",", c[1])))
			if result.FullMatches != 0 {
				t.Errorf("%q matches %q", c[0], c[1])
			}
			contains(t, warnings(result), c[2])
		})
	}
}

func TestEachFileHasItsOwnNotation(t *testing.T) {
	expect(t, csvs(t, column(",", "03/04/2026|25/01/2026"), column(",", "03/04/2026|01/25/2026")), "2/1/0/0")
	contains(t, warnings(expect(t, csvs(t, column(",", "03/04/2026"), column(",", "03/04/2026")), "1/1/0/0")), "`date_format`")
	expectIdentical(t, csvs(t, column(";", "7,0"), column(";", "7,00")))
	expectIdentical(t, csvs(t, "id;a;b;c;d\n1;1.200;0,5;03.04.2026;25.01.2026\n", "id,a,b,c,d\n1,1200,0.5,2026-04-03,2026-01-25\n"))
	expect(t, csvs(t, "id,a,b\n1,03/04/2026,25.01.2026\n", "id,a,b\n1,2026-04-03,2026-01-25\n"), "1/0/0/0")

	r := csvs(t, column(";", "1,5"), column(",", "1.5"))
	r.Options.AsText = true
	expect(t, r, "1/0/0/0")
	r = csvs(t, column(",", "01/25/2026"), column(",", "2026-01-25"))
	r.Source.File.DateFormat = "dmy"
	contains(t, warnings(expect(t, r, "1/0/0/0")), "does not fit the `date_format`")
}

func TestNotationsBesideOtherSides(t *testing.T) {
	r := tables(t, "id", alike("id INT, price DECIMAL(9,2), day DATE, code VARCHAR", "(1, 1234.5, '2026-01-25', '1,5'), (2, NULL, NULL, '')", ""))
	r.Target = workspace.TableSide{Name: write(t, "t.csv", `"id";"price";"day";"code"
"1";"1.234,50";"25.01.2026";"1,5"
"2";"";"";""
`)}
	expectIdentical(t, r)

	// The 1.234 that the workbook stores as a number is not a thousand.
	book := workbook(t, [][]any{{"id", "v"}, {1, 1.234}, {2, "2,5"}, {3, "1.000,5"}}, nil)
	expectIdentical(t, files("id", book, write(t, "t.csv", column(",", "1.234|2.5|1000.5"))))
	expect(t, files("id", workbook(t, [][]any{{"id", "v"}, {1, "1.10"}}, nil), write(t, "t.csv", column(",", "1.1"))), "1/0/0/0")

	line := func(name, value string) string { return write(t, name, `{"id":1,"v":`+value+"}") }
	expectIdentical(t, files("id", line("s.jsonl", `"25/01/2026"`), line("t.jsonl", `"2026-01-25"`)))
	r = files("id", line("s.jsonl", `"1,5"`), line("t.jsonl", "1.5"))
	contains(t, warnings(expect(t, r, "1/0/0/0")), "`decimal_mark`")
	r.Source.File.DecimalMark = "comma"
	expectIdentical(t, r)
}

func TestWhatSurroundsATable(t *testing.T) {
	const table = "order_id,name,total\n1,a,2.5\n2,b,3\n"
	clean := write(t, "clean.csv", table)
	for _, c := range []struct {
		name, content, warning string
		given                  settings
	}{
		{"title.csv", "Orders\n" + table, `line 2 of`, settings{}},
		{"padded.csv", "Orders,,\n,,\n" + table, `("Orders") as a title`, settings{}},
		{"details.csv", "Exported,2026-01-02\nBy,me\n\n" + table, "line 4", settings{}},
		{"remarks.csv", "# a, b\n" + strings.ReplaceAll(table, ",", ";"), "line 2", settings{}},
		{"spaced.csv", "order_id, name, total\n1, \"a\", 2.5\n2, b, 3\n", "a space after each separator", settings{}},
		{"words.csv", strings.Replace(table, "order_id", "Order ID", 1), "", settings{}},
		{"given.csv", "\"a,b,c,d\n" + table, "", settings{HeaderRow: "2"}},
		{"sqlcmd.csv", strings.Replace(table, "\n", "\n--,--,--\n", 1) + "\n(2 rows affected)\n", "left out 2 of the lines", settings{SkipRows: "2,-1"}},
		{"empty.csv", table + ",,\n,,\n", "left out 2", settings{SkipRows: "empty"}},
		{"array.json", "[\n{\"order_id\": 1, \"name\": \"a\",\n \"total\": 2.5}, {\"order_id\":2,\"name\":\"b\",\"total\":3}\n]", "", settings{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := files("order_id", write(t, c.name, c.content), clean)
			r.Source.File = c.given
			expectIdentical(t, r)
			contains(t, warnings(diff(t, r)), c.warning)
		})
	}
	book := workbook(t, [][]any{{"Orders"}, {}, {nil, "order_id", "name", "total"}, {nil, 1, "a", 2.5}, {nil, 2, "b", 3}, {nil, "Total", nil, 5.5}}, nil)
	r := files("order_id", book, clean)
	contains(t, warnings(expect(t, r, "2/2/1/0")), "row 3 of", "`skip_rows` -1")
	r.Source.File.SkipRows = "-1"
	expectIdentical(t, r)

	for content, flag := range map[string]string{
		strings.Replace(table, "\n2", "\n,,\n2", 1):  "`skip_rows` empty",
		strings.Replace(table, "\n", "\n,,EUR\n", 1): "`skip_rows` 2",
	} {
		contains(t, warnings(expect(t, files("order_id", write(t, "s.csv", content), clean), "2/2/1/0")), flag)
	}
}

func TestARowIsNotTakenForTheHeader(t *testing.T) {
	for _, content := range []string{",v\na,x\nb,1\n", ",u,v\n\na,x,y\nb,x,1\n", "tags\na;b\nc;d\n", "id,\na,b\nc,1\n", "id, v\na,b\nc, d\n"} {
		result := diff(t, files("", write(t, "s.csv", content), write(t, "t.csv", content)))
		if result.Source.Rows != 2 || strings.Contains(warnings(result), "after each separator") {
			t.Errorf("%q has %d rows: %s", content, result.Source.Rows, warnings(result))
		}
	}
}

func TestSettingsAreChecked(t *testing.T) {
	for flag, given := range map[string]settings{
		"`header_row`": {HeaderRow: "0"}, "`skip_rows`": {SkipRows: "9-2"}, "`date_format`": {DateFormat: "%d"},
		"`decimal_mark`": {DecimalMark: ";"}, "`normalize`": {Normalize: "case"},
		"`escapes`": {Escapes: "c"}, "`no_header`": {NoHeader: true, HeaderRow: "1"},
	} {
		r := csvs(t, "id\n", "id\n")
		r.Target.File = given
		expectFailure(t, r, fault.Usage, flag)
	}
	r := csvs(t, "id\n", "id\n")
	r.Source.File.HeaderRow = "5"
	expectFailure(t, r, fault.FileUnreadable, "leaves no header")

	r = csvs(t, "id,v\n1,\x95\x5c\n", "id,v\n1,表\n")
	r.Source.File.Encoding = "shift-jis"
	expectIdentical(t, r)
}

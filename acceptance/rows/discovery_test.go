//go:build cgo

package rows_test

import (
	"fmt"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/rows"
)

func selected(source, target string) string {
	return "CREATE TABLE s AS " + source + "; CREATE TABLE t AS " + target
}

func TestAKeyIsFound(t *testing.T) {
	const lines = "SELECT i // 3 AS batch, i % 3 AS line, i * 7 AS quantity FROM range(30) r(i)"
	const trees = "SELECT i AS id, 'T' || i AS tag, i % 5 AS plot, i * 0.5 AS girth FROM range(6000) r(i)"
	for _, c := range []struct {
		name, script, key, counts string
		options                   rows.Options
	}{
		{name: "an identifier before other unique columns", key: "[[tree_id tree_id]]", counts: "3/2/0/0",
			script: alike("kind TEXT, age INT, tree_id INT", "('oak',7,1),('ash',8,2),('elm',9,3)", "('oak',7,1),('ash',8,2),('yew',9,3)")},
		{name: "two columns before a measure", key: "[[batch batch] [line line]]", counts: "30/29/0/0",
			script: selected(lines, "SELECT * REPLACE (if(quantity = 7, 8, quantity) AS quantity) FROM s")},
		{name: "rows that were numbered anew", key: "[[tag tag]]", counts: "3/0/0/0",
			script: alike("id INT, tag TEXT, plot INT", "(1,'a',5),(2,'b',5),(3,'c',6)", "(2,'a',5),(3,'b',5),(1,'c',6)")},
		{name: "identifiers that are not shared", key: "[[tag tag]]", counts: "2/0/0/0", script: alike("id INT, tag TEXT", "(1,'a'),(2,'b')", "(8,'a'),(9,'b')")},
		{name: "unique on one side only", key: "[]", counts: "2/2/0/1", script: alike("id INT, tag TEXT", "(1,'a'),(2,'b')", "(1,'a'),(2,'b'),(2,'b')")},
		{name: "half is not most", key: "[]", counts: "1/1/1/1", script: alike("id INT, tag TEXT", "(1,'a'),(2,'b')", "(1,'a'),(3,'c')")},
		{name: "a fraction is no key", key: "[]", counts: "2/2/0/0", script: alike("kind TEXT, girth DOUBLE", "('oak',1.5),('oak',2.5)", "('oak',1.5),('oak',2.5)")},
		{name: "a partial load", key: "[[id id]]", counts: "100/100/5900/0", script: selected(trees, "FROM s WHERE id >= 5900")},
		{name: "a repeat beyond the sample", key: "[[tag tag]]", counts: "6000/5999/0/0",
			script: selected(trees, "SELECT * REPLACE (if(id = 5999, 5998, id) AS id) FROM s")},
		{name: "a copy beyond the sample", key: "[]", counts: "6000/6000/0/1", script: selected(trees, "FROM s UNION ALL FROM s WHERE id = 5999")},
		{name: "unique within the filter", key: "[[id id]]", counts: "1/0/0/0", options: rows.Options{Where: "live"},
			script: alike("id INT, tag TEXT, live BOOL", "(1,'a',true),(1,'a',false)", "(1,'b',true),(1,'a',false)")},
		{name: "not in an ignored column", key: "[[tag tag]]", counts: "1/1/0/0", options: rows.Options{IgnoreColumns: []string{"id"}},
			script: alike("id INT, tag TEXT, age INT", "(1,'a',3)", "(1,'a',3)")},
		{name: "not in a column with a tolerance", key: "[[tag tag]]", counts: "3/3/0/0", options: rows.Options{Tolerances: []string{"1"}},
			script: alike("age INT, tag TEXT", "(10,'a'),(20,'b'),(30,'c')", "(10,'a'),(20,'b'),(31,'c')")},
		{name: "outside the chosen columns", key: "[[id id]]", counts: "2/0/0/0", options: rows.Options{Columns: []string{"girth"}, ChangedIn: "girth"},
			script: alike("id INT, girth DOUBLE", "(1,0.5),(2,1.5)", "(1,1.5),(2,0.5)")},
		{name: "none is wanted", key: "[]", counts: "0/0/1/1", options: rows.Options{NoKey: true}, script: alike("id INT PRIMARY KEY, tag TEXT", "(1,'a')", "(1,'b')")},
		{name: "awkward names", key: `[[a = "b", id A = "B", Id]]`, counts: "1/0/0/0", script: filled(`"a = ""b"", id" INT, v INT`, "(1,2)", `"A = ""B"", Id" INT, v INT`, "(1,3)")},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := tables(t, "", c.script)
			r.Options = c.options
			body := rowreport.NewTableDiffBody(expect(t, r, c.counts))
			if got := fmt.Sprint(body.On); got != c.key || (body.KeyOrigin == "found") != (c.key != "[]") {
				t.Errorf("the key is %s (%s), want %s", got, body.KeyOrigin, c.key)
			}
		})
	}
	r := csvs(t, "id\n1\n", "id\n1\n")
	r.Options.NoKey = true
	expectFailure(t, r, fault.Usage, "exclude each other")
}

func TestColumnsPairAcrossStyles(t *testing.T) {
	result := expect(t, tables(t, "", filled(
		`grower_id INT PRIMARY KEY, "Field Size" INT, q1_2 INT, lot_no INT, "Lot No" INT`, "(1,2,3,4,5)",
		`GrowerId INT PRIMARY KEY, field_size INT, q12 INT, LotNo INT`, "(1,9,3,4)")), "1/0/0/0")
	contains(t, asText(result)+asJSON(t, result), "primary key, grower_id.", `grower_id = GrowerId, "Field Size" = field_size.`,
		`"paired_columns":[["grower_id","GrowerId"],["Field Size","field_size"]]`, `"added":["q12","LotNo"],"removed":["q1_2","lot_no","Lot No"]`)

	result = diff(t, tables(t, "", filled("id INT PRIMARY KEY, v INT", "(1,2)", `"Grower No" INT PRIMARY KEY, v INT`, "(5,2)")))
	contains(t, warnings(result), "primary keys do not pair", "`map_column` 'id=\"Grower No\"'")
}

func TestRenamesAreOnlySuggested(t *testing.T) {
	const source = "SELECT i AS id, 'G' || i % 90 AS grower, 0 AS idle, if(i % 100 = 1, 1, NULL) AS rare, i % 2 AS odd, i % 7 AS copied FROM range(6000) r(i)"
	const target = `SELECT id, if(id % 50 = 0, '?', grower) AS farmer, 0 AS retries, if(id % 100 = 2, 1, NULL) AS seldom, 1 - odd AS even,
		copied AS one, copied AS two FROM s ORDER BY id DESC`
	result := expect(t, tables(t, "", selected(source, target)), "6000/6000/0/0")
	contains(t, warnings(result)+asJSON(t, result), "`map_column` grower=farmer", `"suggested_renames":[["grower","farmer"]]`, `"identical":false`)

	result = diff(t, tables(t, "", filled("a INT, b TEXT", "(1,'x'),(2,'y')", "c TEXT, d INT", "('y',2),('x',1)")))
	contains(t, asJSON(t, result), `"suggested_renames":[["a","d"],["b","c"]]`)
}

//go:build cgo

package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

func TestOnlyServedFilesAreRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files, secret := filepath.Join(dir, "files"), filepath.Join(dir, "files-private", "secret.csv")
	writeFile(t, filepath.Join(files, "a.csv"), "id,v\n1,7.0\n")
	writeFile(t, filepath.Join(files, "sub", "a.csv"), "id,v\n1,7.00\n")
	writeFile(t, filepath.Join(files, "ragged.csv"), "id,v\n1,2,3\n")
	writeFile(t, filepath.Join(files, "latin.csv"), "id,v\n1,\xe9\n")
	for _, path := range []string{secret, filepath.Join(files, ".git", "x.csv"), filepath.Join(files, "key.pem")} {
		writeFile(t, path, "id,v\n1,hunter2\n")
	}
	check(t, os.Symlink(secret, filepath.Join(files, "link.csv")))
	check(t, os.Symlink(filepath.Dir(secret), filepath.Join(files, "out")))
	check(t, os.Symlink("a.csv", filepath.Join(files, "inner.csv")))
	options := serving(database(t, dir, "shop", strings.NewReplacer("$SECRET", secret, "$FILES", files).Replace(`
CREATE VIEW outside AS FROM read_csv('$SECRET');
CREATE VIEW inside AS FROM '$FILES/a.csv';
CREATE VIEW listing AS SELECT 1 AS id, file AS v FROM glob('$FILES/*');
CREATE VIEW settings AS SELECT 1 AS id, current_setting('lock_configuration') AND NOT current_setting('enable_external_access') AS v;
COPY (SELECT 1 AS id, 7 AS v) TO '$FILES/a[1].parquet';`)))
	options.Workspace.Served.Files = files
	c := start(t, options)

	for _, name := range []string{"sub/a.csv", "inner.csv", "a[1].parquet", filepath.Join(files, "a.csv")} {
		c.diff("a.csv", name, "on", "id").has("identical", "true")
	}
	c.diff("a.csv", "sub/a.csv", "on", "id", "as_text", "true").counts("1/0/0/0")
	c.diff("a.csv", "latin.csv").holds("latin.csv: line 2 is not valid UTF-8", "`encoding`").lacks(dir)
	c.diff("a.csv", "ragged.csv").refused(fault.FileUnreadable, "cannot read ragged.csv")
	for _, name := range []string{secret, secret + ".absent.csv", "../files-private/secret.csv", "sub/../../files-private/secret.csv", "out/secret.csv", ".git/x.csv", "file://" + secret} {
		c.diff("a.csv", name).refused(fault.SideInvalid).lacks("hunter2")
	}
	for _, name := range []string{"link.csv", "key.pem"} {
		c.diff("a.csv", name).refused(fault.TableMissing).lacks("hunter2")
	}
	c.diff("a.csv", "*.csv").refused(fault.TableUnreadable, "not among the files that are served").lacks("hunter2", "link.csv")
	c.diff("a.csv", "latin.cvs").refused(fault.TableMissing, `nearest names are "latin.csv"`)
	for _, view := range []string{"outside", "inside", "listing"} {
		c.diff("a.csv", view).refused(fault.TableUnreadable, "reads a file").lacks("hunter2")
	}
	c.get("/api/columns", "table", "outside").refused(fault.TableUnreadable, "reads a file")
	c.diff("a.csv", "settings", "on", "id").has("row_diff.joined_sample.t__v", `{"0":true}`)
	c.get("/api/catalog").holds(`{"name":"sub/a.csv","kind":"file"}`, "inner.csv").lacks("link.csv", "secret", "key.pem", ".git")
}

func TestWhere(t *testing.T) {
	t.Parallel()
	c := start(t, serving(database(t, t.TempDir(), "shop", shop+`
CREATE MACRO lower(x) AS (SELECT 'jug');
CREATE MACRO encode(x) AS 1;
CREATE MACRO peek() AS (SELECT max(name) FROM old);
CREATE TABLE shouted AS SELECT * REPLACE (upper(name) AS name) FROM old;`)))

	for where, want := range map[string]string{
		"s.sold >= '2026-02-01' AND name NOT IN ('--', '/*;$', E'\\'--')": "1/0/1/1",
		"lower(name) = 'jug'": "1/0/0/0",
		`"name" ILIKE 'M%' AND name LIKE '%!_%' ESCAPE '!' IS NOT TRUE AND replace(name, 'm', 'j') || '' SIMILAR TO 'j.*' AND coalesce(nullif(id, 0), -1) % 2 = 1
AND sold BETWEEN DATE '2020-01-01' AND current_date + INTERVAL 99 YEAR AND sold::TIMESTAMP WITH TIME ZONE < now() + INTERVAL '99 years'
AND extract(year FROM sold) = 2026 AND CASE id WHEN 1 THEN price::DOUBLE PRECISION > 1 END AND (id, 1) IN ((1, 1)) AND id IN [1, 5]
AND substring(trim(name) FROM 1 FOR 1) = name[1:1] AND strftime(sold, '%Y') = '2026' AND '{"a":1}' ->> 'a' = '1'`: "1/1/0/0",
	} {
		c.diff("old", "new", "where", where).counts(want)
	}
	// The database's macros stand in neither for a listed function nor for one of the plan's.
	c.diff("old", "shouted").counts("3/0/0/0")

	for where, phrase := range map[string]string{
		"true; DROP TABLE old":                      "semicolon",
		"true -- and more":                          "comment",
		"id /* */ > 0":                              "comment",
		"name <> E'\\'' --'":                        "comment",
		"name <> $q$'$q$ --'":                       "dollar",
		"true) OR (true":                            "not one SQL condition",
		"true UNION SELECT 1":                       "not one SQL condition",
		"id IN (SELECT id FROM new)":                "subquery",
		"CASE WHEN EXISTS (FROM new) THEN true END": "subquery",
		"peek() = name":                             `"peek"`,
		"shop.main.lower(name) = 'jug'":             "after a dot",
		"random() < 2":                              `"random"`,
		"current_setting('temp_directory') > ''":    `"current_setting"`,
		"length(repeat(name, 999999999)) > 0":       `"repeat"`,
		"list_contains([1], lambda x: x)":           "lambda",
		"COLUMNS(*) IS NOT NULL":                    "not allowed",
		"row_number() OVER () = 1":                  "not allowed",
		"id = ?":                                    "not allowed",
		"NULL::INT[99999][99999] IS NULL":           "casts to",
		"replace(name, 'u', name) > ''":             "computed replacement",
		"replace(name, 'u', x := 'v') > ''":         "named arguments",
		"CASE " + strings.Repeat("id + ", 99) + "1 WHEN 1 THEN true END": "long operand",
		"id": "true or false",
		strings.Repeat("replace(", 9) + "name" + strings.Repeat(", 'u', 'uuuu')", 9) + " > ''": "very large",
		strings.Repeat("(", 30) + "true" + strings.Repeat(")", 30):                             "nested",
		"CASE CASE id WHEN 1 THEN 1 END WHEN 1 THEN true END":                                  "operand",
		strings.Repeat("id > 0 AND ", 800) + "true":                                            "longer",
	} {
		c.diff("old", "new", "where", where).refused(fault.WhereInvalid, "`where`", phrase)
	}
	c.diff("old", "new", "where", "id IN new").refused(fault.ColumnMissing, `"new"`)
	c.diff("old", "new", "where", "nam = 'x'").refused(fault.ColumnMissing, `"name"`)
}

//go:build cgo

package acceptance

import (
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/testkit/browsertest"
)

// lookEverywhere checks a report in both themes, on a phone and on paper. What scrolls sideways on a phone is left out of narrow.
func lookEverywhere(tab *browsertest.Tab, name, narrow string) {
	tab.Axe(name)
	tab.Emulate(1280, "dark")
	tab.Axe(name + "-dark")
	tab.Emulate(480, "light")
	tab.Fits(narrow)
	tab.Axe(name + "-narrow")
	tab.Print(name, browsertest.A4)
	tab.Fits("main *")
	tab.Emulate(1280, "light")
}

const renamedSource = `CREATE TABLE dbo.Client (
  id int NOT NULL,

  surname nvarchar(50) NULL,
  CONSTRAINT Named CHECK (surname <> 'y')
)
GO

-- Owner: sales
-- password = 'hunter2'
CREATE OR ALTER VIEW [dbo].[Clients]
AS SELECT 1 AS a, 2 AS b, 3 AS c
  , 'А1' AS plate
`

const renamedTarget = `CREATE TABLE dbo.Customer (id int NOT NULL,
  last_name nvarchar(50) NULL, CONSTRAINT Named CHECK (last_name <> 'x'))
GO
CREATE VIEW Customers
AS SELECT 7 AS a, 2 AS b, 9 AS c
  , 'A1' AS plate
`

func writeRenameReport(t *testing.T) string {
	t.Helper()
	return writeSchemaReport(t, renamedSource, renamedTarget, "--full",
		"--rename", "dbo.Customer=dbo.Client", "--rename", "dbo.Client.last_name=surname", "--rename", "dbo.Customers=dbo.Clients")
}

func (s pageSuite) truePanes(t *testing.T) {
	tab := s.browser.Open(t, writeRenameReport(t))
	const table, view = ".change:first-child ", ".change:last-child "
	tab.Expect(table+"th mark", "Client", "Customer")
	tab.Count(table+".details li", 3)
	tab.Expect(table+".line", "2", "1", "4", "2", "5", "2")
	tab.Expect(table+"td.target mark", "last_name", "last_name", "x")
	tab.Expect(table+"td.source mark", "surname", "surname", "y")

	tab.Expect(view+".line", "9", "10", "11", "4", "12", "5", "13", "6")
	tab.Expect(view+".above:not(.line-number)", "-- Owner: sales", "-- password = '(hidden)'")
	tab.Expect(view+"tbody tr:nth-child(3) td:not(.line-number)", "CREATE OR ALTER VIEW [dbo].[Clients]", "CREATE VIEW Customers")
	tab.Expect(view+"tbody tr:nth-child(4) mark", "1", "3", "7", "9")
	tab.Expect(view+".token", "U+0410")
	tab.Until(`!document.documentElement.outerHTML.includes("hunter2")`)
	lookEverywhere(tab, "renames", "main *:not(.gist, .why)")
}

func (s pageSuite) otherPanes(t *testing.T) {
	const table, view = "CREATE TABLE T (\nid int IDENTITY NOT NULL%s)\nGO\n", "CREATE VIEW V AS\nSELECT a FROM %s.dbo.Far\nWHERE a = %d"
	root := t.TempDir()
	source, target := fmt.Sprintf(table, ",\nnew int NULL")+fmt.Sprintf(view, "Lake_Dev", 1), fmt.Sprintf(table, ",\nhotfix int NULL")+fmt.Sprintf(view, "Lake", 2)
	base := writeFolder(t, filepath.Join(root, "base"), files{"all.sql": fmt.Sprintf(table, "") + fmt.Sprintf(view, "Lake", 2)})
	tab := s.browser.Open(t, writeSchemaReport(t, source, target, "--base", base, "--map-database", "Lake_Dev=Lake"))
	tab.Expect(".source.differs .column > :first-child, .target.differs .column > :first-child", "hotfix", "new")
	tab.Expect(".change:last-child tbody tr:nth-child(2) td:not(.line-number, .differs)", "SELECT a FROM Lake_Dev.dbo.Far", "SELECT a FROM Lake.dbo.Far")

	snapshot := filepath.Join(root, "snapshot")
	if code := cli.Run(t.Context(), []string{"snapshot", writeFolder(t, filepath.Join(root, "prod"), files{"all.sql": target}), "--out", snapshot}, io.Discard, io.Discard); code != 0 {
		t.Fatalf("the snapshot's exit code is %d", code)
	}
	// A snapshot's files start with four lines of their own.
	tab.Go(writeReport(t, filepath.Join(root, "report.html"), "diff", "--out", root, snapshot, writeFolder(t, filepath.Join(root, "dev"), files{"all.sql": source})))
	tab.Expect("td:first-child > .line", "6", "7", "5", "6", "7")
}

func (s pageSuite) placements(t *testing.T) {
	const others = "\nGO\nCREATE VIEW Faxes AS SELECT fax FROM Orders\nGO\n"
	tab := s.browser.Open(t, writeSchemaReport(t,
		`CREATE TABLE Orders (id int NOT NULL, total bigint NULL, code varchar(5) MASKED WITH (FUNCTION = 'default()') NULL, note int NULL, INDEX ByNote (note))
		GO
		GRANT SELECT ON Orders TO public
		GO
		CREATE TABLE Pages (id int NOT NULL) WITH (MEMORY_OPTIMIZED = ON)`+others,
		`CREATE TABLE Orders (id int NOT NULL, total bigint NULL, code varchar(9) NULL, fax int NULL)
		GO
		CREATE TABLE Pages (id int NOT NULL)`+others, "--full", "--permissions"))
	const orders = ".change:first-child .details "
	tab.Expect(orders+":is(.tag, .what)",
		"waits for review", "column code is varchar(5) NULL in dev, varchar(9) NULL in prod",
		"waits for review", "the mask of column code is default() in dev, not set in prod",
		"runs now", "column note (int NULL) only in dev",
		"waits for review", "column fax (int NULL) only in prod",
		"runs now", "index ByNote (on note) only in dev",
		"runs now", "SELECT is granted to public only in dev")
	lookEverywhere(tab, "placements", "main *:not(.gist, .why)")

	tab.Click(`[data-value="runs now"]`)
	tab.Expect(".subject code", "dbo.Orders")
	tab.Expect(".details .tag", "runs now", "runs now", "runs now")
	tab.Click(`[data-value="runs now"]`)
	tab.Click(`[data-value="needs a person"]`)
	tab.Expect(".subject code", "dbo.Pages")
	tab.Until(`/To do: .*rebuild/.test(document.querySelector(".change-body").textContent)`)
}

func (s pageSuite) nameFilter(t *testing.T) {
	tab := s.browser.Open(t, writeRenameReport(t))
	tab.Click("#expand-all")
	tab.Click(".change:last-child summary")
	for _, typed := range []string{"[dbo].[Clients]", `"dbo" . "customers"`, "Shop.dbo.Clients"} {
		tab.Fill("#name-filter", "none")
		tab.Count(".change", 0)
		tab.Fill("#name-filter", typed)
		tab.Expect(".change[open] .subject code", "dbo.Clients")
	}
	tab.Fill("#name-filter", "custom")
	tab.Expect(".subject code", "dbo.Client", "dbo.Clients")
	tab.Count(".change[open]", 1)
}

func (s pageSuite) longSchemaReport(t *testing.T) {
	const kept = "CREATE TABLE Kept (id int)\nGO\n"
	var source strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&source, "CREATE TABLE T%d_%03d (id int)\nGO\n", i/300, i%300)
	}
	address := writeSchemaReport(t, kept+source.String(), kept)
	tab := s.browser.Open(t, address)
	tab.Count(".change", 100)
	// A browser takes the page as it is when the event is over.
	const printed = `["beforeprint", "afterprint"].map((name) => (dispatchEvent(new Event(name)), document.querySelectorAll(".change").length))`
	if got := tab.Eval(printed); got != "3000,100" {
		t.Errorf("during and after printing, the list has %s changes", got)
	}
	tab.Click("#changes .more")
	tab.Count(".change", 600)
	tab.Click("#name-filter")
	tab.Type("9_299")
	tab.Expect("#shown, .subject code", "1 of 3,000", "dbo.T9_299")

	// Printing takes long, so this is a part of the list, of which the first 100 fill 3 sheets.
	tab.Go(address)
	tab.Fill("#name-filter", "T0")
	tab.Expect("#shown", "300 of 3,000")
	if sheets := tab.Sheets(browsertest.Letter); sheets < 6 {
		t.Errorf("300 changes took %d sheets", sheets)
	}
}

// writeFilesReport compares two CSV files of these names, whose key is id.
func writeFilesReport(t *testing.T, names [2]string, source, target [][]string, flags ...string) string {
	t.Helper()
	text := func(rows [][]string) string {
		var out strings.Builder
		_ = csv.NewWriter(&out).WriteAll(rows)
		return out.String()
	}
	dir := writeFolder(t, t.TempDir(), files{names[0]: text(source), names[1]: text(target)})
	path := filepath.Join(dir, "rows.html")
	return writeReport(t, path, append([]string{"table-diff", filepath.Join(dir, names[0]), filepath.Join(dir, names[1]), "--on", "id", "--html", path}, flags...)...)
}

func (s pageSuite) edits(t *testing.T) {
	document := func(first, middle, last string) string {
		filler := strings.Repeat(`"item":{"sku":"AB-1001","qty":1},`, 11)
		return fmt.Sprintf(`{"state":%q,%s"city":%q,%s"total":%s}`, first, filler, middle, filler, last)
	}
	ends, header := strings.Repeat("the same words ", 20), []string{"id", "text", "amount"}
	tab := s.browser.Open(t, writeFilesReport(t, [2]string{"new.csv", "old.csv"},
		[][]string{
			header, {"a", document("open", "Oslo", "17"), "1"}, {"b", "Alpha " + ends + "one", "1"}, {"c", "А123ВС", "1"},
			{"d", "", "1234567890123456789012345678.0123456789"}, {"e", "red, green and blue", "1"}, {"f", "apple", "1"}, {"К9", "", "1"},
		},
		[][]string{
			header, {"a", document("paid", "Bergen", "42"), "1"}, {"b", "Omicron " + ends + "two", "1"}, {"c", "A123BC", "1"},
			{"d", "", "1234567890123456780012345678.0123456789"}, {"e", "red, dark green and blue", "1"}, {"f", "grape", "1"}, {"K9", "", "1"},
		}))
	tab.Expect(`[data-row="1"] mark`, "open", "Oslo", "17", "paid", "Bergen", "42")
	tab.Expect(`[data-row="2"] mark`, "Alpha", "one", "Omicron", "two")
	tab.Expect(`[data-row="3"] .differs .value`, "АU+0410123ВU+0412СU+0421", "AU+0041123BU+0042CU+0043")
	tab.Expect(`[data-row="4"] mark`, "9", "0")
	tab.Expect(`[data-row="5"] :is(mark, .caret)`, "", "dark ")
	tab.Count(`[data-row="6"] mark`, 0)
	tab.Expect(".key .token", "U+041A")
	lookEverywhere(tab, "edits", ".grid .side")

	tab.Click(`[data-row="1"] .source button`)
	tab.Expect(`[data-row="1"] .source .differs .value`, document("open", "Oslo", "17"))
	tab.Expect(`[data-row="1"] .source mark`, "open", "Oslo", "17")
}

func (s pageSuite) printedGrid(t *testing.T) {
	// There are more rows than the grid draws at a time.
	const rows, columns = 125, 4
	table := func(value string) [][]string {
		all := make([][]string, rows+1)
		for i := range all {
			all[i] = []string{fmt.Sprint(i)}
			for c := range columns {
				all[i] = append(all[i], value)
				if i == 0 {
					all[0][0], all[0][c+1] = "id", fmt.Sprint("a_measurement_with_a_long_name_number_", c)
				}
			}
		}
		return all
	}
	tab := s.browser.Open(t, writeFilesReport(t, [2]string{"new.csv", "old.csv"}, table("yes"), table("no"), "--limit", "200"))
	tab.Expect("#row-count", "125 rows")
	for name, paper := range map[string]browsertest.Paper{"grid-a4": browsertest.A4, "grid-letter": browsertest.Letter} {
		tab.Print(name, paper)
		tab.Count(".printed .differs", 2*rows*columns)
		tab.Fits("main :is(table, .card, .scroll, thead .value)")
	}
}

func (s pageSuite) longNames(t *testing.T) {
	const stem = "customer_orders_export_of_the_northern_region_2025_"
	header := []string{"id", "v"}
	tab := s.browser.Open(t, writeFilesReport(t, [2]string{stem + "before.csv", stem + "after.csv"}, [][]string{header, {"1", "a"}, {"2", "a"}}, [][]string{header, {"1", "b"}}))
	tab.Expect(".grid .side .tag", "…rn_region_2025_before", "…rn_region_2025_after", "only in …rn_region_2025_before")
	tab.Fits("main *")
	lookEverywhere(tab, "long-names", "main *")

	root := t.TempDir()
	side := func(name, text string) string {
		return writeFolder(t, filepath.Join(root, stem+name), files{"all.sql": text})
	}
	tab.Go(writeReport(t, filepath.Join(root, "report.html"), "diff", "--out", root,
		side("test", "CREATE TABLE A (id int)\nGO\nCREATE VIEW V AS SELECT 1 AS a"), side("prod", "CREATE TABLE B (id int)\nGO\nCREATE VIEW V AS SELECT 2 AS a")))
	tab.Expect(".marks :is(.source, .target)", "only in …hern_region_2025_test", "only in …hern_region_2025_prod")
	tab.Expect(".both th .tag", stem+"test", stem+"prod")
	lookEverywhere(tab, "long-schema-names", "main *:not(.gist, .why)")
}

func (s pageSuite) drilling(t *testing.T) {
	source, target := files{}, files{}
	for i := range 3 {
		name := fmt.Sprintf("t%02d.csv", i)
		source[name], target[name] = "id,v\n1,a\n", "id,v\n1,b\n"
	}
	root := t.TempDir()
	path := filepath.Join(root, "data.html")
	tab := s.browser.Open(t, writeReport(t, path, "data-diff", "--html", path,
		writeFolder(t, filepath.Join(root, "dev"), source), writeFolder(t, filepath.Join(root, "prod"), target)))
	lookEverywhere(tab, "tables", ".card")
	const last = "#tables tbody tr:last-child a"
	// Both the list and a table's result are now taller than the window.
	tab.Eval(`document.body.style.zoom = 5`)
	tab.Click(last)
	tab.Until(`document.activeElement.matches(".trail") && document.activeElement.getBoundingClientRect().top >= 0`)
	tab.Click(".trail a")
	tab.Until(fmt.Sprintf(`document.activeElement.matches(%q) && scrollY > 0`, last))
}

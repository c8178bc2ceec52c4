//go:build cgo

package acceptance

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/testkit/browsertest"
)

// In events, 2,000 names are in capitals, a run of 200 rows is missing, and one amount differs.
const servedTables = `
CREATE TABLE dev.events AS SELECT i AS id, ['north', 'south', 'west'][1 + i % 3] AS region, 'visit ' || i AS name, i * 2 AS amount FROM range(1, 3001) r(i);
CREATE TABLE prod.events AS SELECT id, region, if(id > 1000, upper(name), name) AS name, amount + (id = 7)::INT AS amount FROM dev.events WHERE id NOT BETWEEN 501 AND 700;
CREATE TABLE dev.people AS SELECT i AS PersonId, 'p' || i || '@example.com' AS email, 1 AS loaded FROM range(30) r(i);
CREATE TABLE prod.people AS SELECT PersonId AS person_id, email AS contact, 2 AS loaded FROM dev.people;`

const (
	eventsQuery     = "/?source=dev.main.events&target=prod.main.events&on=id"
	eventsDiff      = "dev and prod differ in 2,201 rows."
	eventsUnderRule = "dev and prod differ in 201 rows. Rule: name=ignore-case."
)

// servedSuite has a server with every kind of side. It runs one comparison at a time and queues none, so the page's look-ups must not count.
type servedSuite struct {
	browser       *browsertest.Browser
	files, server string
}

func (s pageSuite) served(t *testing.T) {
	dir := writeFolder(t, t.TempDir(), files{
		"sqlparity.yaml": "version: 1\nmodels: {people: {ignore_columns: [loaded]}}\n",
		"files/p2.csv":   "id,day\n1,2025-02-01\n", "files/dup2.csv": "id,day\n1,01/02/2025\n",
		"files/latin.csv": "id,name\n1,Jos\xe9\n", "files/not_latin.csv": "id,name\n1,José\n", "files/feeds/events.csv": "id,name\n1,as shown\n",
		"schemas/dev/all.sql": "CREATE TABLE lot (id int, kg int)", "schemas/prod/all.sql": "CREATE TABLE lot (id int)",
	})
	in := func(name string) string { return filepath.Join(dir, name) }
	writeTwoSheets(t, in("files"))
	if err := duckdb.RunScript(t.Context(), fmt.Sprintf("ATTACH '%s'; ATTACH '%s'; %s", in("dev.duckdb"), in("prod.duckdb"), servedTables)); err != nil {
		t.Fatal(err)
	}
	own := servedSuite{s.browser, in("files"), servePage(t, "--config", in("sqlparity.yaml"), "--db", in("dev.duckdb"), "--db", in("prod.duckdb"),
		"--files", in("files"), "--schemas", in("schemas"), "--max-concurrent", "1", "--max-queue", "0")}

	t.Run("Firefox behind a TLS proxy with a prefix", own.mainPath)
	t.Run("causes, groups and downloads", own.causes)
	t.Run("every row can be reached", own.everyRow)
	t.Run("a download has what was shown", own.shownDownload)
	t.Run("databases and schemas", own.otherKinds)
	t.Run("what was worked out", own.workedOut)
	t.Run("file settings", own.fileSettings)
	t.Run("links", own.links)
	t.Run("names", own.names)
	t.Run("dropped files", own.dropped)
	t.Run("causes in a file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "rows.html")
		tab := s.browser.Open(t, writeReport(t, path, "table-diff", "events", "events", "--source-db", in("dev.duckdb"), "--target-db", in("prod.duckdb"), "--by", "region", "--html", path))
		tab.Expect("#causes span.apply code", "--rule name=ignore-case")
		tab.Count("#groups .bar, .strip > span", 3+1)
		tab.Click("[data-cause=missing_range] button")
		tab.Expect("#row-count, .grid tbody:first-of-type .key", "10 of 200 rows", "501")
	})
}

func writeTwoSheets(t *testing.T, dir string) (path string) {
	t.Helper()
	book, path := excelize.NewFile(), filepath.Join(dir, "book.xlsx")
	_, err := book.NewSheet("Totals")
	if err := cmp.Or(err, book.SetSheetRow("Sheet1", "A1", &[]any{"other"}), book.SetSheetRow("Totals", "A1", &[]any{"id", "day"}),
		book.SetSheetRow("Totals", "A2", &[]any{1, "2025-02-01"}), book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	return path
}

// proxy rewrites Host, as most do unless told otherwise.
func (s servedSuite) proxy(t *testing.T) string {
	t.Helper()
	server, err := url.Parse(s.server)
	if err != nil {
		t.Fatal(err)
	}
	quiet := log.New(io.Discard, "", 0)
	routes := http.NewServeMux()
	routes.Handle("/tools/parity/", http.StripPrefix("/tools/parity", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(server) }, ErrorLog: quiet}))
	proxy := httptest.NewUnstartedServer(routes)
	proxy.Config.ErrorLog = quiet
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	return proxy.URL + "/tools/parity/"
}

func (s servedSuite) mainPath(t *testing.T) {
	tab := browsertest.OpenInFirefox(t, s.proxy(t))
	pickFromList(tab, "source", "dev.main.events")
	pickFromList(tab, "target", "prod.main.events")
	tab.Click("#compare")
	tab.Expect("#verdict h1", eventsDiff)
	tab.Click("[data-cause=missing_range] button.cause")
	tab.Expect("#row-count, .grid tbody:first-of-type .key", "200 rows", "501")
	tab.Fill("#go-to-row", "200"+kb.Enter)
	tab.Expect("[data-row='200'] .key", "700")

	tab.Drop("main", "old.csv", "id,v\n1,a\n", "new.csv", "id,v\n1,b\n")
	tab.Expect(".grid .differs .value", "a", "b")

	tab.Click("#tab-data")
	pickFromList(tab, "source", "dev")
	pickFromList(tab, "target", "prod")
	tab.Click("#compare")
	tab.Click("#tables a")
	tab.Expect("#row-count", "2,201 rows")

	tab.Click("#tab-schema")
	pickFromList(tab, "source", "dev")
	pickFromList(tab, "target", "prod")
	tab.Click("#compare")
	tab.Expect(".subject code", "dbo.lot")
	tab.Until(`location.pathname === "/tools/parity/"`)
}

func (s servedSuite) causes(t *testing.T) {
	tab := s.browser.Open(t, s.server+eventsQuery+"&by=region")
	tab.Expect(".causes .count", "2,000", "200", "1")
	tab.Expect("[data-cause=missing_range] .sentence", "id: all 200 rows from 501 to 700 are missing in prod")
	tab.Expect(".ranges li .value", "501", "700")
	// 500 of 3,000 rows come before the range, and it has 200.
	tab.Until(`((strip, gap) => Math.round((gap.x - strip.x) / strip.width * 30) === 5 && Math.round(gap.width / strip.width * 30) === 2)
		(...[...document.querySelectorAll(".strip, .strip > span")].map((each) => each.getBoundingClientRect()))`)
	tab.Expect("#groups .bar > span", "north", "south", "west")
	tab.Expect("#sums tbody tr > *", "amount", "9,003,000", "8,762,801", "-240,199")
	tab.Axe("causes")
	tab.Emulate(1280, "dark")
	tab.Axe("causes-dark")

	if script := tab.Download("#repair"); !strings.Contains(script, "'visit 501'") || strings.Contains(script, os.TempDir()) {
		t.Errorf("the repair script should add the missing rows, and name no folder of the server's:\n%.2000s", script)
	}
	tab.Click("[data-cause=letter_case] button.cause")
	tab.Expect("#row-count, .grid tbody:first-of-type .key", "2,000 rows", "1001")
	tab.Click("#differences .apply")
	tab.Expect("#verdict h1, #options .setting code", "name=ignore-case", "region", eventsUnderRule)
}

func (s servedSuite) everyRow(t *testing.T) {
	tab := s.browser.Open(t, s.server+eventsQuery)
	tab.Fill("#go-to-row", "1001"+kb.Enter)
	tab.Expect("[data-row='1001'] .key", "2000")
	tab.Eval(`document.querySelector(".scroll.tall").scrollTop = 1e9`)
	tab.Expect("[data-row='2201'] .key", "700")

	tab.Click(".grid thead .key button")
	tab.Expect("[data-row='2'] .key", "501")
	tab.Click(".grid thead .key button")
	tab.Expect("[data-row='1'] .key", "3000")
	tab.Fill("#row-search", "T 2999")
	tab.Expect("#row-count, .grid tbody .key", "1 row found", "2999")
	tab.Until(`performance.getEntriesByType("resource").filter(({name}) => name.includes("table_diff")).length === 1`)

	// A look at a column that fails, or is given up, leaves the result.
	tab.Eval(`window.fetch = () => Promise.reject(new Error("gone"))`)
	tab.Click("[data-column=amount]")
	tab.Count("#differences [role=alert]", 1)
	tab.Type(kb.Escape)
	tab.Expect("#verdict h1", eventsDiff)
}

func (s servedSuite) shownDownload(t *testing.T) {
	writeFolder(t, s.files, files{"feed.csv": "id,name\n1,as shown\n"})
	tab := s.browser.Open(t, s.server+"/?source=feed.csv&target=prod.main.events&on=id&where=id<2&columns=name")
	tab.Count("#download", 1)
	writeFolder(t, s.files, files{"feed.csv": "id,name\n1,since changed\n"})
	if saved := tab.Download("#download"); !strings.Contains(saved, "as shown") {
		t.Errorf("the download is not of the rows that were shown:\n%s", saved)
	}
	tab.Click("#repair")
	tab.Until(`/Nothing was saved.*the data has changed/.test(document.getElementById("download-status").textContent)`)

	tab.Go(s.server + "/?compare=data&source=feeds&target=prod&table=events&where=id<2#table=evnts")
	tab.Expect("#link-unmet li", `All tables are shown, not "evnts".`)
	if script := tab.Download("#repair"); !strings.Contains(script, "as shown") {
		t.Errorf("the repair script is not for the rows that were shown:\n%s", script)
	}
	writeFolder(t, s.files, files{"feeds/events.csv": "id,name\n1,since changed\n"})
	tab.Click("#repair")
	tab.Until(`/Nothing was saved.*the data has changed/.test(document.getElementById("download-status").textContent)`)
}

func (s servedSuite) otherKinds(t *testing.T) {
	tab := s.browser.Open(t, s.server+"/?compare=data&source=dev&target=prod")
	tab.Expect("#tables tbody th", "events", "people")
	tab.Expect("#table-causes .count", "2,000", "200")
	tab.Axe("databases")
	tab.Click("#tables a")
	tab.Expect("#row-count", "2,201 rows")
	tab.Click("#causes .apply")
	tab.Expect("#source, #verdict h1", "dev.main.events", eventsUnderRule)

	tab.Go(s.server + "/?compare=schema&source=dev&target=prod")
	if script := tab.Download("#script-0"); !strings.Contains(script, "ADD [kg] int") {
		t.Errorf("the script should add the column:\n%s", script)
	}
	tab.Axe("schemas")
}

func (s servedSuite) workedOut(t *testing.T) {
	tab := s.browser.Open(t, s.server+"/?source=dev.main.people&target=prod.main.people")
	tab.Until(`/found to be unique.*naming styles: PersonId = person_id/.test(document.getElementById("verdict")?.textContent)`)
	tab.Count("#ignore_column[placeholder=loaded]", 1)
	tab.Expect("[for=ignore_column]", "Ignore columns from sqlparity.yaml")
	tab.Expect("#options .setting", "Ignore columns loaded")
	tab.Click("#options summary")
	tab.Axe("options")
	tab.Click("#schema .apply")
	tab.Count("[data-outcome=same]", 1)
	tab.Expect("#map_column", "email=contact")
}

func (s servedSuite) fileSettings(t *testing.T) {
	tab := s.browser.Open(t, s.server+"/?source=book.xlsx&target=p2.csv&on=id")
	tab.Click("#fix-source_sheet")
	tab.Expect("#fix-source_sheet-list code", "Sheet1", "Totals")
	tab.Axe("sheets")
	tab.Click("#fix-source_sheet-list [data-value=Totals]")
	tab.Click("#retry")
	tab.Count("[data-outcome=same]", 1)

	tab.Go(s.server + "/?source=dup2.csv&target=p2.csv&on=id")
	tab.Click("#fix-source_date_format")
	tab.Expect("#fix-source_date_format-list [data-value=dmy] .muted", "day first")
	tab.Click("#fix-source_date_format-list [data-value=dmy]")
	tab.Click("#retry")
	tab.Count("[data-outcome=same]", 1)
	tab.Count("#null, #target_skip_rows, #source_encoding, #decimal_mark, #source_as_of", 5)

	// One file's encoding is not forced on the other, whose name ends alike.
	tab.Go(s.server + "/?source=not_latin.csv&target=latin.csv")
	tab.Expect(".remedies label", "Target: encoding")
	tab.Click(".message .field-link")
	tab.Type("windows-1252" + kb.Enter)
	tab.Count("[data-outcome=same]", 1)
}

func (s servedSuite) links(t *testing.T) {
	tab := s.browser.Open(t, s.server+eventsQuery+"&source_where=id<3&target_where=id<2")
	tab.Expect("#verdict h1", "dev and prod differ in 1 row.")
	tab.Expect("#source_where", "id<3")

	tab.Go(s.server + eventsQuery + "&ignore_colum=name")
	tab.Expect("#state :is(h1, .message)", "This link was not run", `It has the parameter "ignore_colum", which this comparison does not take (the nearest is "ignore_column").`)

	tab.Go(s.server + eventsQuery + "&where=id<9&changed_in=amont")
	tab.Expect("#link-unmet li", `The changes in every column are shown, not those in "amont".`)

	// Back and Forward keep what was typed in a tab that has not run.
	tab.Click("#tab-schema")
	tab.Fill("#source", "de")
	tab.Eval("history.back()")
	tab.Expect("#source", "dev.main.events")
	tab.Eval("history.forward()")
	tab.Expect("#source", "de")

	// A bad value inside the closed options is told of, under its field's name, and can be put right on the spot.
	tab.Go(s.server + eventsQuery + "&where=id<9&decimals=two")
	tab.Expect(".message .field-link", "Round to decimals")
	tab.Until(`!/openapi|decimals.:/.test(document.querySelector(".message").textContent)`)
	tab.Fill("#fix-decimals", "2"+kb.Enter)
	tab.Expect("#verdict h1", "dev and prod differ in 1 row.")
}

func (s servedSuite) names(t *testing.T) {
	tab := s.browser.Open(t, s.server+"/?source=dpu2.csv&target=p2.csv")
	tab.Until(`/nearest names are "dup2.csv"[^-]*$/.test(document.querySelector(".message")?.textContent)`)
	tab.Fill("#source", "p2")
	tab.Expect("#source-list code", "p2.csv", "dup2.csv")
}

func (s servedSuite) dropped(t *testing.T) {
	tab := s.browser.Open(t, s.proxy(t))
	tab.Count("[data-state=idle]", 1)
	tab.Expect(".pick-files", "Drop two files here, or choose them (up to 500 MB)")
	tab.Drop("main", "a.csv", "", "b.csv", "", "c.csv", "")
	tab.Expect("#drop-refusal", "3 files were dropped. Drop two: the source and the target.")

	// A dropped file is not taken for the served one of its name, here or by a link.
	tab.Drop(".field-target", "p2.csv", "id,day\n1,2025-02-02\n")
	tab.Fill("#source", "p2.csv"+kb.Enter)
	tab.Expect(".grid .differs .value", "2025-02-01", "2025-02-02")
	tab.Go(tab.Eval("location.href"))
	tab.Expect("#state h1", "This link was not run")
}

// typing checks that nothing typed is lost, and that each button runs what the form shows.
func (s pageSuite) typing(t *testing.T) {
	hold := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	unauthorized := func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "{}", http.StatusUnauthorized) }
	tab := s.browser.Open(t, s.intercept(t, hold, unauthorized)+ordersQuery)
	tab.Click("#cancel")
	tab.Fill("#where", "idd > 80")
	tab.Click("#retry")

	tab.Count("[data-state=token]", 1)
	tab.Fill("#on", "id,placed")
	tab.Fill("#token", "any"+kb.Enter)
	tab.Expect("#on, #where, [data-state=error] p > code", "id,placed", "idd > 80", "column_missing")
	tab.Axe("error")

	tab.Fill("#where", "id > 80")
	tab.Click("#by-model")
	tab.Click("#by-tables")
	tab.Click("#tab-schema")
	tab.Click("#tab-table")
	tab.Expect("#source, #on, #where", "dev.orders", "id,placed", "id > 80")
	tab.Click("#retry")
	tab.Expect("#verdict h1", "dev and prod differ in 2 columns and 4 rows.")

	tab.Count("#stale", 0)
	tab.Fill("#where", "id > 95")
	tab.Axe("stale")
	tab.Click("#stale button")
	tab.Expect("#verdict h1", "dev and prod differ in 2 columns and 3 rows.")
	tab.Count("#stale", 0)
}

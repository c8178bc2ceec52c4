//go:build cgo

package acceptance

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/testkit/browsertest"
)

// pageMarkup would end an embedded script, and leave an element behind, if it were ever parsed.
const pageMarkup = "</script><img src=x onerror=alert(1)><!--"

const pageTables = `
CREATE SCHEMA dev; CREATE SCHEMA prod;

CREATE TABLE dev.orders (id INT PRIMARY KEY, amount INT, status TEXT, placed DATE, coupon TEXT);
INSERT INTO dev.orders SELECT i, i, 'open', '2025-01-01', 'none' FROM range(1, 101) t(i);
CREATE TABLE prod.orders AS
SELECT id, (amount + (id = 90)::INT)::BIGINT AS amount, if(id <= 30, 'paid', status) AS status, placed FROM dev.orders WHERE id < 99
UNION ALL SELECT 500, 1, 'open', DATE '2025-01-01';

CREATE TABLE dev.texts (id INT, v TEXT, n HUGEINT); CREATE TABLE prod.texts (id INT, v TEXT, n HUGEINT);
INSERT INTO dev.texts VALUES (1, NULL, 12345678901234567890123), (2, 'NULL', 0), (3, 'a b ', 0), (4, 'a' || chr(8203) || 'b', 0),
  (5, 'caf' || chr(233), 0), (6, repeat('x', 500) || 'L', 0);
INSERT INTO prod.texts VALUES (1, '', 12345678901234567890124), (2, NULL, 0), (3, 'a b', 0), (4, 'a' || chr(10) || 'b', 0),
  (5, 'cafe' || chr(769), 0), (6, repeat('x', 500) || 'R', 0);

CREATE TABLE dev.nothing (id INT); CREATE TABLE prod.nothing (id INT);
CREATE TABLE dev.unlike AS SELECT 1 AS id, [1] AS v; CREATE TABLE prod.unlike AS SELECT 1 AS id, DATE '2025-01-01' AS v;

CREATE TABLE dev."MARKUP" AS SELECT 1 AS id, 'MARKUP' AS "MARKUP"; CREATE TABLE prod."MARKUP" AS SELECT 1 AS id, 'plain' AS "MARKUP";
`

const pageConfig = `version: 1
connections: {shop: shop.duckdb}
environments:
  dev: {connection: shop, table: "dev.{table}"}
  prod: {connection: shop, table: "prod.{table}"}
models:
  sales.orders: {key: id}
`

const (
	ordersQuery = "/?source=dev.orders&target=prod.orders&on=id"
	ordersDiff  = "dev and prod differ in 2 columns and 34 rows."
)

// pageSuite shares one browser and one server, which are slow to start.
type pageSuite struct {
	browser                  *browsertest.Browser
	database, config, server string
}

func TestPage(t *testing.T) {
	s := pageSuite{browser: browsertest.Start(t)}
	dir := writeFolder(t, t.TempDir(), files{"sqlparity.yaml": pageConfig})
	s.database, s.config = filepath.Join(dir, "shop.duckdb"), filepath.Join(dir, "sqlparity.yaml")
	createPageTables(t, s.database)
	s.server = servePage(t, "--config", s.config)

	t.Run("pick tables and open a column", s.pickAndOpen)
	t.Run("keyboard alone", s.keyboard)
	t.Run("model", s.model)
	t.Run("options in the address", s.options)
	t.Run("encoding", s.encoding)
	t.Run("verdicts", s.verdicts)
	t.Run("values can be told apart", s.values)
	t.Run("running, cancelled and failed", s.states)
	t.Run("nothing typed is lost", s.typing)
	t.Run("served", s.served)
	t.Run("token and download", s.token)
	t.Run("wide table in a narrow window", s.wide)
	t.Run("demo", s.demo)
	t.Run("markup stays text", s.markup)
	t.Run("row report", s.rowReport)
	t.Run("data report", s.dataReport)
	t.Run("models report", s.modelsReport)
	t.Run("schema report", s.schemaReport)
	t.Run("what depends on a change", s.dependents)
	t.Run("long schema report", s.longSchemaReport)
	t.Run("each pane has its side's text", s.truePanes)
	t.Run("panes of a snapshot, a base and a mapped database", s.otherPanes)
	t.Run("each part has its place in the script", s.placements)
	t.Run("the name filter", s.nameFilter)
	t.Run("each edit is marked", s.edits)
	t.Run("a wide grid on paper", s.printedGrid)
	t.Run("long side names", s.longNames)
	t.Run("drilling into a table", s.drilling)
}

func (s pageSuite) encoding(t *testing.T) {
	dir := writeFolder(t, t.TempDir(), files{"old.csv": "id,v\n1,caf\xe9\n", "new.csv": "\ufeffid,v\n1,café\n"})
	tab := s.browser.Open(t, servePage(t, "--files", dir)+"/?source=old.csv&target=new.csv&on=id")
	tab.Until(`document.body.textContent.includes("old.csv: line 2 is not valid UTF-8")`)
	tab.Click("#fix-source_encoding")
	tab.Type("cp1252" + kb.Enter)
	tab.Until(`document.body.textContent.includes("are identical")`)
}

func createPageTables(t *testing.T, path string) {
	t.Helper()
	columns := make([]string, 199)
	for i := range columns {
		columns[i] = fmt.Sprintf("0 AS measure_%d", i)
	}
	db, err := sql.Open("duckdb", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(strings.ReplaceAll(pageTables, "MARKUP", pageMarkup) +
		"CREATE TABLE dev.wide AS SELECT 1 AS id, " + strings.Join(columns, ", ") +
		"; CREATE TABLE prod.wide AS SELECT * REPLACE (1 AS measure_150) FROM dev.wide"); err != nil {
		t.Fatal(err)
	}
}

// servePage runs the serve command until the test ends, and returns the address that it prints.
func servePage(t *testing.T, flags ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer writer.Close()
		cli.Run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...), writer, writer)
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	var said []string
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, reader) }()
			return address
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("serve ended without an address: %q", said)
	return ""
}

func (s pageSuite) compare(table string) string {
	return s.server + "/?" + url.Values{"source": {"dev." + table}, "target": {"prod." + table}, "on": {"id"}}.Encode()
}

func pickFromList(tab *browsertest.Tab, field, value string) {
	tab.Click("#" + field)
	tab.Click(fmt.Sprintf("#%s-list [data-value=%q]", field, value))
}

func (s pageSuite) pickAndOpen(t *testing.T) {
	tab := s.browser.Open(t, s.server)
	tab.Count("[data-state=idle]", 1)
	pickFromList(tab, "source", "dev.orders")
	tab.Click("#target")
	tab.Expect("#target-list li:first-child code", "prod.orders")
	tab.Click("#target-list li")
	tab.Count("#on[placeholder=id]", 1)
	pickFromList(tab, "on", "id")
	tab.Click("#compare")

	tab.Expect("#verdict h1", ordersDiff)
	tab.Until(fmt.Sprintf("location.href === %q", s.server+ordersQuery))
	tab.Expect("#schema tbody tr > *", "amount", "type differs", "INT", "BIGINT", "coupon", "only in dev", "VARCHAR", "—")
	tab.Expect("#counts :is(dt, strong)", "matching", "67", "changed", "31", "only in dev", "2", "only in prod", "1")
	tab.Expect(".rate > :not(.stack)", "status", "69.3%", "30 changed", "amount", "98.9%", "1 changed", "placed", "100%", "")
	tab.Expect("tbody[data-kind=source_only] .key", "99", "100")
	tab.Expect("tbody[data-kind=target_only] .key", "500")
	tab.Count("tbody[data-kind=changed]", 31)

	tab.Click("[data-column=amount]")
	tab.Expect(".grid :is(tbody .key, .differs) .value", "90", "90", "91")
	tab.Expect("#verdict h1", ordersDiff)

	tab.Eval("history.back()")
	tab.Count("[data-state=idle]", 1)
	tab.Expect("#source", "")
	tab.Eval("history.forward()")
	tab.Expect(".grid tbody .key", "90")
	tab.Expect("#source", "dev.orders")
}

func (s pageSuite) keyboard(t *testing.T) {
	tab := s.browser.Open(t, s.server)
	tab.Count("[data-state=idle]", 1)
	// The first stops are the heading's link, the three tabs, and the choice of tables or a model.
	tab.Type(strings.Repeat(kb.Tab, 6) + "dev.ord" + kb.ArrowDown + kb.Enter + kb.Tab + kb.ArrowDown + kb.Enter)
	tab.Expect("#source, #target", "dev.orders", "prod.orders")
	tab.Type(kb.Tab + kb.Tab + "id > 80" + kb.Enter)
	tab.Expect("#verdict h1", "dev and prod differ in 2 columns and 4 rows.")

	// Compare, More options, the files, the download, its format, the repair and the schema's table come before the first column.
	tab.Type(strings.Repeat(kb.Tab, 8))
	tab.Until(`document.activeElement.dataset.column === "amount" && getComputedStyle(document.activeElement).outlineStyle === "solid"`)
	tab.Type(kb.Enter)
	tab.Expect(":focus", "Differing rows")
	tab.Expect("#close-column .value", "amount")
}

func (s pageSuite) model(t *testing.T) {
	tab := s.browser.Open(t, s.server)
	tab.Click("#by-model")
	pickFromList(tab, "model_or_snapshot", "sales.orders")
	pickFromList(tab, "source", "dev")
	pickFromList(tab, "target", "prod")
	tab.Click("#compare")
	tab.Expect("#verdict h1", ordersDiff)

	tab.Go(tab.Eval("location.href"))
	tab.Expect("#verdict h1", ordersDiff)
	tab.Expect("#model_or_snapshot", "sales.orders")
}

func (s pageSuite) options(t *testing.T) {
	tab := s.browser.Open(t, s.server+ordersQuery+"&ignore_column=status&ignore_column=coupon&tolerance=amount%3D1&tolerance=0&limit=1")
	tab.Expect("#verdict h1", "dev and prod differ in 1 column and 3 rows.")
	tab.Expect("#options .setting code", "status, coupon", "amount=1, 0", "1")
	tab.Expect("#left-out code", "status, coupon")

	tab.Click("#where")
	tab.Type("id < 200" + kb.Enter)
	tab.Expect("#verdict h1", "dev and prod differ in 1 column and 2 rows.")
	tab.Expect("#row-count", "2 rows")

	// A decimal comma is not taken for the end of a tolerance.
	tab.Go(s.server + ordersQuery + "&limit=1")
	tab.Click("#options summary")
	tab.Click("#tolerance")
	tab.Type("0,5" + kb.Enter)
	tab.Expect("[data-state=error] p > code", "usage")
	tab.Until(`new URLSearchParams(location.search).getAll("tolerance").join("|") === "0,5"`)
}

func (s pageSuite) verdicts(t *testing.T) {
	tab := s.browser.Open(t, s.compare("texts")+"&columns=n&where=id>1")
	tab.Expect("[data-outcome=same] .verdict-text > :is(h1, p)",
		"dev and prod are identical: 5 rows, 2 columns compared.", "Rows are paired by id.", "Only rows where id>1", "Left out: v.")
	tab.Count("#download", 0)

	tab.Go(s.compare("nothing"))
	tab.Expect("[data-outcome=empty] h1", "dev and prod have the same columns, and no rows to compare.")

	tab.Go(s.compare("unlike"))
	tab.Expect("#verdict + #not-compared li", "The values of column v (INT[] in dev, DATE in prod).")
	tab.Count("[data-outcome=same]", 0)
}

func (s pageSuite) values(t *testing.T) {
	tab := s.browser.Open(t, s.compare("texts"))
	tab.Expect(".grid .differs .token", "NULL", "empty", "NULL", "U+200B", `\n`, "U+00E9", "U+0301")
	tab.Expect(".grid tbody:nth-of-type(2) .differs .value", "NULL")
	tab.Expect(".grid tbody:nth-of-type(3) .differs .value", "a b·", "a b")
	tab.Expect(".grid .number.differs .value", "12345678901234567890123", "12345678901234567890124")

	tab.Expect(".grid tbody:last-child mark", "L", "R")
	tab.Click(".grid tbody:last-child button")
	tab.Expect(".grid tbody:last-child .source .differs .value", strings.Repeat("x", 500)+"L")
}

// intercept stands between the page and the server. Each comparison goes to the next of the handlers, while any is left.
func (s pageSuite) intercept(t *testing.T, handlers ...http.HandlerFunc) string {
	t.Helper()
	server, err := url.Parse(s.server)
	if err != nil {
		t.Fatal(err)
	}
	waiting := make(chan http.Handler, len(handlers))
	for _, handler := range handlers {
		waiting <- handler
	}
	close(waiting)
	forward := httputil.NewSingleHostReverseProxy(server)
	// The page abandons requests as a matter of course.
	forward.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/table_diff/") {
			if handler, ok := <-waiting; ok {
				handler.ServeHTTP(w, r)
				return
			}
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func (s pageSuite) states(t *testing.T) {
	busy := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"status":429,"state":"busy","message":"try later"}`, http.StatusTooManyRequests)
	}
	held, dropped := make(chan struct{}), make(chan struct{})
	tab := s.browser.Open(t, s.intercept(t,
		func(_ http.ResponseWriter, r *http.Request) {
			close(held)
			<-r.Context().Done()
			close(dropped)
		},
		busy, busy,
		func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"outcome":"same","verd`) },
	)+ordersQuery)

	tab.Count("[data-state=running]", 1)
	tab.Await("the request", held)
	tab.Type(kb.Escape)
	tab.Count("[data-state=cancelled]", 1)
	tab.Await("the end of the cancelled request", dropped)

	tab.Click("#retry")
	tab.Expect("[data-state=busy] .message", "try later")
	tab.Click("#retry")
	tab.Expect("[data-state=error] h1", "Nothing was compared")
	tab.Click("#retry")
	tab.Expect("#verdict h1", ordersDiff)

	// An error takes the earlier result away, so that it is not read as the answer.
	tab.Click("#where")
	tab.Type("missing = 1" + kb.Enter)
	tab.Expect("[data-state=error] p > code", "column_missing")
	tab.Count("#verdict", 0)
}

func (s pageSuite) token(t *testing.T) {
	const token = "a-token-that-is-long-enough-0123456789"
	t.Setenv("SQLPARITY_TOKEN", token)
	tab := s.browser.Open(t, servePage(t, "--config", s.config)+ordersQuery)
	tab.Count("[data-state=token] :focus", 1)
	tab.Type("wrong" + kb.Enter)
	tab.Count("[data-state=refused] :focus", 1)
	tab.Type(token + kb.Enter)
	tab.Expect("#verdict h1", ordersDiff)

	address := tab.Eval("location.href")
	if kept := address + tab.Eval("JSON.stringify(localStorage) + document.cookie"); strings.Contains(kept, token) {
		t.Errorf("the token outlives the tab, in %s", kept)
	}
	tab.Go(address + "&changed_in=amount")
	tab.Expect("#download", "Download 34 differing rows")
	if saved := tab.Download("#download"); strings.Count(saved, "\n") != 1+34 {
		t.Errorf("the download should hold a header and 34 rows:\n%s", saved)
	}
}

func (s pageSuite) wide(t *testing.T) {
	tab := s.browser.Open(t, s.compare("wide"))
	tab.Expect(".grid thead .value", "id", "measure_150")
	tab.Expect(".rates li:first-child .value", "measure_150")
	tab.Click("#rates .more")
	tab.Count(".rate", 199)
	tab.Click("#every-column")
	tab.Count(".grid thead .value", 200)

	const background = "getComputedStyle(document.body).backgroundColor"
	tab.Emulate(360, "light")
	tab.Until("document.documentElement.scrollWidth <= innerWidth")
	light := tab.Eval(background)
	tab.Emulate(360, "dark")
	tab.Until(fmt.Sprintf("%s !== %q", background, light))
}

func (s pageSuite) demo(t *testing.T) {
	tab := s.browser.Open(t, servePage(t, "--demo"))
	tab.Count("[data-outcome=different]", 1)
	tab.Until(`new URLSearchParams(location.search).get("source") === document.getElementById("source").value`)
	tab.Count("#causes, [data-row='1']", 2)
	tab.Axe("demo")
	tab.Click("#tab-data")
	tab.Count("#tables [data-status=different]", 3)
	tab.Click("#tab-schema")
	tab.Count("#changes", 1)
	tab.Emulate(1280, "dark")
	tab.Axe("demo-schemas-dark")
}

// writeReport runs a command twice, requires the same file of both runs, and returns its address.
func writeReport(t *testing.T, path string, args ...string) string {
	t.Helper()
	var written [2][]byte
	for i := range written {
		var output bytes.Buffer
		if code := cli.Run(t.Context(), args, &output, &output); code != 0 {
			t.Fatalf("exit code %d: %s", code, &output)
		}
		var err error
		if written[i], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(written[0], written[1]) {
		t.Error("the same input gave two different files")
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func (s pageSuite) writeRowReport(t *testing.T, table string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.html")
	return writeReport(t, path, "table-diff", "dev."+table, "prod."+table, "--db", s.database, "--on", "id", "--html", path)
}

func writeSchemaReport(t *testing.T, source, target string, flags ...string) string {
	t.Helper()
	root := t.TempDir()
	return writeReport(t, filepath.Join(root, "report.html"), append([]string{"diff", "--out", root,
		writeFolder(t, filepath.Join(root, "dev"), files{"all.sql": source}), writeFolder(t, filepath.Join(root, "prod"), files{"all.sql": target})}, flags...)...)
}

func (s pageSuite) markup(t *testing.T) {
	quoted := `"` + pageMarkup + `"`
	tab := s.browser.Open(t, s.compare(quoted))
	expectRows := func() {
		tab.Expect(".grid .differs .value", pageMarkup, "plain")
		tab.Click("button.rate")
		tab.Expect("#close-column .value, button.rate .value", pageMarkup, pageMarkup)
		tab.Count("img", 0)
	}
	expectRows()
	tab.Click("#source")
	tab.Expect("#source-list [aria-selected=true] code", "dev."+quoted)
	tab.Count("img", 0)

	tab.Go(s.writeRowReport(t, quoted))
	expectRows()

	view := "CREATE VIEW [" + pageMarkup + "] AS\nSELECT '%s' AS a"
	tab.Go(writeSchemaReport(t, fmt.Sprintf(view, pageMarkup), fmt.Sprintf(view, "plain")))
	tab.Until(fmt.Sprintf("document.querySelector('.subject code').textContent.includes(%q)", pageMarkup))
	tab.Expect(".definition .differs:not(.line-number)", "SELECT '"+pageMarkup+"' AS a", "SELECT 'plain' AS a")
	tab.Count("img", 0)
}

func (s pageSuite) rowReport(t *testing.T) {
	tab := s.browser.Open(t, s.writeRowReport(t, "orders"))
	tab.Expect("#verdict h1", ordersDiff)
	tab.Click("[data-column=amount]")
	tab.Expect("#row-count", "1 row")
	tab.Click("#close-column")
	tab.Expect("#row-count", "23 of 34 rows")
	tab.Until(`performance.getEntriesByType("resource").length === 0`)
}

func (s pageSuite) modelsReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "models.html")
	tab := s.browser.Open(t, writeReport(t, path, "dbt", "--project-dir", filepath.Join(repositoryTop, "examples/dbt"), "--state", "prod", "--html", path))
	tab.Expect("#lineage strong", "amount", "revenue")
	tab.Expect("#exposures li", "takings (dashboard, Finance) reads daily_revenue.")
	tab.Click("#tables tbody a")
	tab.Expect(".trail strong", "stg_orders")
}

func (s pageSuite) dataReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data.html")
	config := filepath.Join(writeFolder(t, t.TempDir(), files{"sqlparity.yaml": "version: 1\nmodels: {texts: {key: absent}}\n"}), "sqlparity.yaml")
	tab := s.browser.Open(t, writeReport(t, path, "data-diff", "--allow-incomplete", s.database, s.database, "--config", config,
		"--schema", "dev", "--map-schema", "dev=prod", "--exclude-table", "wide", "--exclude-table", "unlike", "--html", path))
	const verdict = "shop (source) and shop (target) differ in 2 of 4 tables. INCOMPLETE: 1 table failed."
	tab.Expect("#verdict h1", verdict)
	tab.Count("#verdict + #not-compared li", 1)
	tab.Expect("#tables tbody td:first-of-type", "failed", "different", "different", "identical")
	tab.Count("[data-status=failed] a", 0)
	tab.Expect("#tables tbody tr:nth-child(3) :is(th, .number)", "dev.orders = prod.orders", "100", "99", "31", "2", "1")
	tab.Emulate(360, "light")
	tab.Until("document.documentElement.scrollWidth <= innerWidth")
	tab.Emulate(1200, "light")

	tab.Click("#tables tbody tr:nth-child(3) a")
	tab.Expect(".trail strong", "dev.orders = prod.orders")
	tab.Count("tbody[data-kind=changed]", 20)
	tab.Click("[data-column=amount]")
	tab.Expect("#row-count", "1 row")
	tab.Click(".trail a")
	tab.Expect("#verdict h1", verdict)

	// This name wraps, so its middle may be no place to click.
	tab.Eval(`document.querySelector("#tables tbody tr:nth-child(2) a").click(), ""`)
	tab.Expect(".trail strong", fmt.Sprintf("dev.%q = prod.%[1]q", pageMarkup))
	tab.Count("img", 0)
	tab.Eval(`history.back(), ""`)
	tab.Expect("#verdict h1", verdict)
	tab.Count("img", 0)
	tab.Until(`performance.getEntriesByType("resource").length === 0`)
}

func (s pageSuite) schemaReport(t *testing.T) {
	procedure := "CREATE PROCEDURE Tidy AS\n" + strings.Repeat("PRINT 1\n", 20) + "%s\nGO\n"
	tab := s.browser.Open(t, writeSchemaReport(t,
		"CREATE TABLE Orders (id int NOT NULL, total bigint NULL)\nGO\nCREATE VIEW Recent AS SELECT 1 AS a\nGO\n"+
			fmt.Sprintf(procedure, "DELETE Orders WHERE id > 5")+"CREATE TABLE Broken (id int",
		"CREATE TABLE Orders (id int NOT NULL, fax int NULL, total int NULL)\nGO\nCREATE TABLE Old (id int)\nGO\n"+
			fmt.Sprintf(procedure, "SET NOCOUNT ON\nDELETE Orders WHERE id > 7")+"CREATE TABLE Broken (id int)"))
	const names = ".subject code"
	tab.Expect("#verdict h1", "4 differences, 2 destructive. INCOMPLETE: 1 object not compared.")
	tab.Count("#verdict + #not-compared li", 1)
	tab.Expect(names, "dbo.Broken", "dbo.Old", "dbo.Orders", "dbo.Recent", "dbo.Tidy")

	tab.Click("[data-value=table]")
	tab.Expect(names, "dbo.Broken", "dbo.Old", "dbo.Orders")
	tab.Click("[data-value=differs]")
	tab.Expect(names, "dbo.Orders")
	tab.Click(".change summary")
	tab.Expect(".source.differs .column span", "total", "bigint NULL")
	tab.Expect(".target.differs .column span", "fax", "int NULL", "total", "int NULL")
	tab.Until(`[...document.querySelectorAll(".details .muted")].some((why) => why.textContent.includes("fax"))`)

	tab.Click("[data-value=table]")
	tab.Click("#name-filter")
	tab.Type("TID")
	tab.Expect(names, "dbo.Tidy")
	tab.Click(".change summary")
	tab.Expect(".definition mark", "5", "7")
	tab.Count(".definition tbody tr", 1+3+2)
	tab.Click(".fold button")
	tab.Count(".definition tbody tr", 1+20+2)
}

func (s pageSuite) dependents(t *testing.T) {
	modules := fmt.Sprintf("\nGO\nCREATE VIEW v0 AS SELECT * FROM lot\nGO\nCREATE VIEW [%s] AS SELECT kg FROM v0", pageMarkup)
	for i := range 4 {
		modules += fmt.Sprintf("\nGO\nCREATE VIEW v%d AS SELECT id FROM v%d", i+1, i)
	}
	tab := s.browser.Open(t, writeSchemaReport(t, "CREATE TABLE lot (id int)"+modules, "CREATE TABLE lot (id int, kg int)"+modules))
	broken := "dbo." + pageMarkup
	tab.Expect("#breaks code", broken, "dbo.lot.kg")
	tab.Expect("#dependents .danger.node code", broken)
	tab.Expect("#dependents code", "dbo.lot", "dbo.v0", broken, "dbo.v1", "dbo.v2")
	tab.Click("#dependents .chip")
	tab.Expect("#dependents code", "dbo.lot", "dbo.v0", broken, "dbo.v1", "dbo.v2", "dbo.v3", "dbo.v4")
	tab.Count("img", 0)
}

//go:build cgo

package acceptance

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/server"
	"github.com/sqlparity/sqlparity/internal/testkit/promisetest"
)

// promisedTables have a column on each side alone, one retyped, one that cannot be compared, and a repeated key.
// Between c and d, one cause has a rule and another a segment.
const promisedTables = `
CREATE TABLE a AS FROM (VALUES (1, 1.5, 1, 1, true), (2, 2.5, 2, 1, true), (2, 2.5, 2, 1, true)) v(id, kg, grade, picked, old);
CREATE TABLE b AS FROM (VALUES (1, 1.2, '1', DATE '2026-01-01', 'x'), (4, 4.5, '4', DATE '2026-01-01', 'x')) v(id, kg, grade, picked, new);
CREATE TABLE c AS SELECT i AS id, i % 9 AS farm, i + 0.1234 AS kg FROM range(199) n(i);
CREATE TABLE d AS SELECT id, farm, if(farm = 0, id * id + 7.5, round(kg, 2)) AS kg FROM c WHERE id > 0;
CREATE TABLE gapped AS FROM c WHERE id NOT BETWEEN 50 AND 99;`

const styledTables = `;CREATE TABLE styled AS SELECT i AS id, i + 0.5 AS kg, i <> 1 AS old FROM range(3) r(i); CREATE TABLE restyled AS SELECT id, kg AS KG, old AS aged FROM styled LIMIT 2`

// startPromised returns a function that gets a path from a new server.
func startPromised(t *testing.T, compat bool) func(target string) reply {
	t.Helper()
	mill := filepath.Join(t.TempDir(), "mill.duckdb")
	if err := duckdb.RunScript(t.Context(), "ATTACH '"+mill+"'; USE mill;"+promisedTables+styledTables); err != nil {
		t.Fatal(err)
	}
	s, err := server.Listen(t.Context(), server.Options{
		Workspace: sqlparity.Options{Served: &sqlparity.Served{Schemas: "../examples/warehouse"}, Config: &config.File{
			Connections:  map[string]string{"mill": mill, "gone": "gone.duckdb"},
			Environments: map[string]config.Environment{"prod": {Connection: "mill"}},
			Models:       map[string]config.Model{"main.a": {Key: config.List{"id"}}, "gapped": {IgnoreColumns: config.List{"farm"}}},
		}},
		Addr: "127.0.0.1:0", Limits: server.DefaultLimits, SQLMeshCompat: compat, Example: &server.Example{Source: "a", Target: "b", On: "id"},
	})
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- s.Serve(t.Context()) }()
	t.Cleanup(func() { <-done })
	return getter(t, s.URL())
}

func getter(t *testing.T, server string) func(target string) reply {
	t.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return func(target string) reply {
		response, err := client.Get(server + target)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return reply{response.StatusCode, response.Header, string(body)}
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

func TestPromisedRoutes(t *testing.T) {
	t.Parallel()
	get := startPromised(t, false)
	var description struct {
		Paths map[string]map[string]struct {
			Parameters []promisedParameter
		}
	}
	if err := json.Unmarshal([]byte(get("/openapi.json").body), &description); err != nil {
		t.Fatal(err)
	}
	var facts []string
	for path, methods := range description.Paths {
		for method, operation := range methods {
			facts = append(facts, parameterFacts(strings.ToUpper(method)+" "+path, operation.Parameters)...)
		}
	}
	const export = "/api/table_diff/export?source=mill.a&target=mill.b"
	for _, target := range []string{"/", "/healthz", "/openapi.json", "/openapi.yaml", "/nothing", export, export + "&format=parquet", export + "&format=jsonl", export + "&format=xlsx"} {
		got := get(target)
		facts = append(facts, fmt.Sprintf("GET %s answers %d, %s", target, got.status, got.header.Get("Content-Type")))
	}
	for state, status := range server.Statuses {
		facts = append(facts, fmt.Sprintf("state %s answers %d", state, status))
	}
	promisetest.Keep(t, "routes", facts)
}

type promisedParameter struct {
	Name, In string
	Required bool
	Schema   struct {
		Type, Default any
		Enum          []string
	}
}

// parameterFacts has the required ones in one fact, since to add one breaks a client.
func parameterFacts(route string, parameters []promisedParameter) (facts []string) {
	required := []string{}
	for _, p := range parameters {
		subject := fmt.Sprintf("%s %s %s", route, p.In, p.Name)
		facts = append(facts, fmt.Sprintf("%s: %v", subject, p.Schema.Type))
		if p.Schema.Default != nil {
			facts = append(facts, fmt.Sprintf("%s: default %v", subject, p.Schema.Default))
		}
		for _, value := range p.Schema.Enum {
			facts = append(facts, subject+": takes "+value)
		}
		if p.Required {
			required = append(required, p.Name)
		}
	}
	slices.Sort(required)
	return append(facts, fmt.Sprint(route, " requires ", required))
}

func TestPromisedAnswers(t *testing.T) {
	t.Parallel()
	plain, compat := startPromised(t, false), startPromised(t, true)
	const sides, styled = "?source=mill.a&target=mill.b&on=id", "?source=mill.styled&target=mill.restyled&on=id"
	comparisons := []string{"?source=mill.c&target=mill.d&on=id", sides + "&decimals=2&ignore_column=old", sides + "&max_diff=1", sides + "&by=id", sides + "&rule=round:2", sides, sides + "&where=id%3D4", sides + "&where=id%3D99", styled, styled + "&map_column=old%3Daged"}
	ofFiles := getter(t, servePage(t, "--files", filepath.Dir(writeTwoSheets(t, t.TempDir()))))
	withBook := func(target string) reply {
		if strings.Contains(target, ".xlsx") {
			return ofFiles(target)
		}
		return plain(target)
	}
	var facts []string
	for _, c := range []struct {
		get           func(string) reply
		subject, path string
		madeFrom      reflect.Type
		queries       []string
	}{
		{plain, "", "/api/table_diff/view", reflect.TypeFor[rowreport.TableDiffView](), append(comparisons, "?source=mill.c&target=mill.gapped")},
		{plain, "", "/api/table_diff", reflect.TypeFor[rowreport.TableDiffBody](), comparisons},
		// The commands' own samples show every field of these two.
		{plain, "", "/api/data_diff", nil, []string{"?source=mill&target=mill&table=a"}},
		{plain, "", "/api/schema_diff", nil, []string{"?source=dev&target=prod"}},
		{plain, "", "/api/catalog", reflect.TypeFor[server.CatalogBody](), []string{""}},
		{plain, "", "/api/columns", reflect.TypeFor[sqlparity.Columns](), []string{"?table=mill.a", "?table=mill.gapped", "?model=main.a&environment=prod"}},
		{plain, "", "/healthz", nil, []string{""}},
		{withBook, "error of ", "/api/table_diff", reflect.TypeFor[server.Failure](), []string{"", sides + ",nothing", "?source=book.xlsx&target=book.xlsx"}},
		{compat, "SQLMesh's ", "/api/table_diff", reflect.TypeFor[rowreport.SQLMeshBody](), comparisons},
		// Its stack is always empty, so no sample could show all of its type.
		{compat, "SQLMesh's error of ", "/api/table_diff", nil, []string{"", sides + ",nothing"}},
	} {
		var bodies []string
		for _, query := range c.queries {
			got := c.get(c.path + query)
			bodies = append(bodies, got.body)
			facts = append(facts, fmt.Sprintf("%s%s%s answers %d", c.subject, c.path, query, got.status))
		}
		facts = append(facts, promisetest.Fields(t, c.subject+c.path, c.madeFrom, bodies...)...)
	}
	promisetest.Keep(t, "api-json", facts)
}

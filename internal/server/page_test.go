//go:build cgo

package server

import (
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

func TestOnlyServedFoldersAreCompared(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, content := range map[string]string{
		"files/old/t.csv": "id,v\n1,a\n", "files/new/t.csv": "id,v\n1,b\n", "files/old/out.csv": "id,v\n1,a\n", "files/new/.hidden/h.csv": "id\n1\n",
		"schemas/dev/t.sql": "CREATE TABLE t (a int, b int)", "schemas/prod/t.sql": "CREATE TABLE t (a int)", "schemas/linked/t.sql": "CREATE TABLE t (a int)",
		"private/out.csv": "id,v\n1,hunter2\n", "private/t.sql": "CREATE VIEW v AS SELECT 'hunter2' AS a",
	} {
		writeFile(t, in(name), content)
	}
	for link, to := range map[string]string{"files/new/out.csv": "private/out.csv", "files/away": "private", "schemas/away": "private", "schemas/linked/v.sql": "private/t.sql"} {
		check(t, os.Symlink(in(to), in(link)))
	}
	options := serving()
	options.Workspace.Served.Files, options.Workspace.Served.Schemas = in("files"), in("schemas")
	c := start(t, options)

	c.get("/api/catalog").has("schemas", `[{"name":"dev","kind":"folder"},{"name":"linked","kind":"folder"},{"name":"prod","kind":"folder"}]`)
	c.get("/api/data_diff", "source", "old", "target", "new").has("ok", "true", "identical", "false").holds(`"b"`).lacks("hunter2", ".hidden", dir)
	c.get("/api/data_diff/view", "source", ".", "target", "new").lacks("hunter2", ".hidden", dir)
	c.get("/api/schema_diff", "source", "dev", "target", "prod").has("ok", "true").holds("dbo.t").lacks(dir)
	c.get("/api/schema_diff/view", "source", "dev", "target", "prod").holds("deploy.sql", "ADD [b] int").lacks(dir)
	for _, name := range []string{in("private"), "../private", "away", "new/.hidden", "dev/../../private", "git:HEAD", "migrations:dev", "linked"} {
		c.get("/api/data_diff", "source", "old", "target", name).refused(fault.SideInvalid).lacks("hunter2")
		c.get("/api/schema_diff", "source", "dev", "target", name).refused(fault.SideInvalid).lacks("hunter2")
		c.get("/api/schema_diff", "source", "dev", "target", "prod", "base", name).refused(fault.SideInvalid).lacks("hunter2")
	}
}

func TestKeptRowsAndRepairs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := start(t, serving(database(t, dir, "shop", shop+"UPDATE new SET sold = '1999-09-09'")))
	sides := []string{"source", "old", "target", "new", "ignore_column", "sold"}
	id := strings.Trim(c.get("/api/table_diff/view", append(sides, "keep", "true")...).has("kept.rows", "3").at("kept.id"), `"`)
	kept := func(parameters ...string) reply { return c.get("/api/differences", append(parameters, "id", id)...) }

	kept("sort", "price", "descending", "true", "limit", "1").has("total", "3").holds("pot").lacks("jug")
	kept("changed_in", "price").has("total", "1").holds("9.50")
	kept("kind", "source_only", "search", "CU").has("total", "1")
	// An ignored column gives nothing away.
	kept("search", "1999").has("total", "0")
	kept("search", "') OR true --").has("total", "0")
	kept("search", "a\x00").refused(fault.Usage, "NUL")
	kept("search", "\xff").refused(fault.Usage, "UTF-8")
	kept("sort", "sold; --").refused(fault.ColumnMissing)
	c.get("/api/differences", "id", "other").fails(http.StatusNotFound, fault.NotFound, "compare again")
	c.get("/api/differences/export", "id", id, "format", "xlsx").holds("xl/worksheets")
	c.get("/api/table_diff/export", append(sides, "format", "xlsx")...).holds("xl/worksheets")

	live := regexp.MustCompile(`(?m)^DELETE`)
	if script := c.get("/api/table_diff/repair", append(sides, "id", id)...).holds("'cup'").lacks(dir).body; live.MatchString(script) {
		t.Errorf("a delete is not held in\n%s", script)
	}
	if script := c.get("/api/table_diff/repair", append(sides, "destructive", "runnable")...).body; !live.MatchString(script) {
		t.Errorf("no delete is live in\n%s", script)
	}
	c.get("/api/data_diff/repair", "source", "shop", "target", "shop").holds("Repair script").lacks(dir)
	database(t, dir, "shop", "UPDATE new SET price = 9.75 WHERE id = 2")
	c.get("/api/table_diff/repair", append(sides, "id", id)...).fails(http.StatusNotFound, fault.NotFound, "the data has changed")
	kept().holds("9.50")
}

func TestTheShelfIsBoundedAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shelf{shelfLimits: shelfLimits{results: 2, bytes: 100, unread: time.Minute}}
		folders := map[string]string{}
		put := func(size int) string {
			dir, err := tempdir.New()
			check(t, err)
			writeFile(t, filepath.Join(dir.Path, "rows"), strings.Repeat("x", size))
			id := s.put(nil, dir)
			folders[id] = dir.Path
			return id
		}
		holds := func(want ...string) {
			t.Helper()
			synctest.Wait()
			for id, folder := range folders {
				if _, err := os.Stat(folder); (err == nil) != slices.Contains(want, id) {
					t.Errorf("the folder of %q: %v; the shelf should hold %q", id, err, want)
				}
			}
		}
		first, _ := put(10), put(10)
		_, _ = s.get(first)
		holds(first, put(10))
		large := put(95)
		put(101)
		holds(large)
		time.Sleep(50 * time.Second)
		_, _ = s.get(large)
		time.Sleep(50 * time.Second)
		holds(large)
		time.Sleep(11 * time.Second)
		holds()
	})
}

// post sends alternating names and contents of parts.
func (c client) post(target string, parts ...string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for part := range slices.Chunk(parts, 2) {
		check(c.t, form.WriteField(part[0], part[1]))
	}
	check(c.t, form.Close())
	response, err := oneShot.Post(c.URL()+target, form.FormDataContentType(), &body)
	check(c.t, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{c.t, response.StatusCode, response.Header, string(text)}
}

func TestUploads(t *testing.T) {
	work := t.TempDir()
	t.Setenv("TMPDIR", work)
	c := start(t, serving())
	const sides = "/api/table_diff?on=id&source=../a.csv&target=b.csv"
	c.post(sides, "source", "id,v\n1,a\n2,a\n", "target", "id,v\n1,b\n").counts("1/0/1/0").lacks(work)
	c.post(sides, "source", "id,v\n1,a,b\n", "target", "id,v\n").refused(fault.FileUnreadable, "a.csv")
	c.post(sides, "../elsewhere", "id\n").refused(fault.Usage, "stands for no side")
	c.post("/api/catalog", "source", "id\n").fails(http.StatusMethodNotAllowed, fault.MethodNotAllowed)
	c.get("/api/catalog").has("max_upload", "500000000")
	for _, header := range []string{"Forwarded", "X-Forwarded-For"} {
		c.send(t.Context(), http.MethodPost, sides, "Content-Type", "multipart/form-data", header, "somewhere").fails(http.StatusForbidden, fault.Forbidden, "through a proxy")
		c.send(t.Context(), http.MethodGet, "/api/catalog", header, "somewhere").has("max_upload", "0")
	}
	if _, err := saveParts(&http.Request{ContentLength: mostUploadBytes + 1}, work); !strings.Contains(err.Error(), "over 500 MB") {
		t.Errorf("a body past the limit gives %v", err)
	}
	c.stop()
	if left, _ := os.ReadDir(work); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
	request := httptest.NewRequest(http.MethodPost, sides, nil)
	request.Header.Set("Content-Type", "multipart/form-data")
	if !c.isUpload(request) || (&Server{loopback: false}).isUpload(request) {
		t.Error("only a server on loopback should take files")
	}
}

func TestTheDocumentIsComplete(t *testing.T) {
	t.Parallel()
	text := start(t, serving()).get("/openapi.json").holds(`"post_table_diff"`, "spreadsheetml", "application/sql", "/healthz", "/api/data_diff", "/api/schema_diff").body
	var document struct {
		Components struct{ Schemas map[string]any }
		Paths      map[string]map[string]struct {
			Summary    string
			Parameters []struct{ Name, Description string }
			Responses  map[string]struct {
				Content map[string]struct{ Schema map[string]any }
			}
		}
	}
	check(t, json.Unmarshal([]byte(text), &document))
	for path, methods := range document.Paths {
		for method, operation := range methods {
			if operation.Summary == "" || len(operation.Responses["200"].Content) == 0 || path != "/healthz" && len(operation.Responses["default"].Content) == 0 {
				t.Errorf("%s %s lacks a summary, an answer or an error", method, path)
			}
			for _, parameter := range operation.Parameters {
				if parameter.Description == "" {
					t.Errorf("%s %s does not describe %s", method, path, parameter.Name)
				}
			}
		}
	}
	for _, reference := range regexp.MustCompile(`"#/components/schemas/([^"]+)"`).FindAllStringSubmatch(text, -1) {
		if document.Components.Schemas[reference[1]] == nil {
			t.Errorf("%s is not defined", reference[1])
		}
	}
}

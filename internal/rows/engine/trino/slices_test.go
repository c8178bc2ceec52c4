//go:build cgo

package trino_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
)

// cramped is the engine behind a proxy, at which a grouping of all keys runs out of memory.
// A true limit would not do: Trino checks it about once a second.
func cramped(t *testing.T, e enginetest.Engine, refusals *atomic.Int64) enginetest.Engine {
	t.Helper()
	address, _ := url.Parse(e.DB)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: address.Host}) }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if sql := string(body); strings.Contains(sql, "GROUP BY") && !strings.Contains(sql, "xxhash64") {
			refusals.Add(1)
			fmt.Fprint(w, `{"id":"q","error":{"errorName":"EXCEEDED_GLOBAL_MEMORY_LIMIT","errorType":"INSUFFICIENT_RESOURCES"}}`)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return enginetest.Engine{DB: strings.Replace(e.DB, address.Host, proxy.Listener.Addr().String(), 1)}
}

func TestSlicesGiveTheResultOfTheWhole(t *testing.T) {
	e := newEngine(t, "memory")
	e.Do(t, "CREATE TABLE s AS SELECT nullif(n, 7) id, to_utf8(CAST(n % 20 AS varchar)) part, ARRAY[n % 2] list, n v FROM UNNEST(sequence(1, 60)) u (n)",
		"CREATE TABLE t AS SELECT CAST(id AS decimal(9)) id, part, list, IF(v % 4 = 0, 0, v) v FROM s WHERE v % 5 > 0 UNION ALL VALUES (99, X'ff', ARRAY[1], 1)")
	var refusals atomic.Int64
	small := cramped(t, e, &refusals)
	cases := []struct{ on, export string }{{"id", ""}, {"list, part", ""}, {"id", "all.csv"}}
	if !enginetest.Thorough {
		cases = cases[:1]
	}
	for _, c := range cases {
		var results [2]string
		for i, engine := range []enginetest.Engine{e, small} {
			r := enginetest.Request(engine, "s", engine, "t", c.on)
			r.Options.Limit, r.Options.Method = 3, rows.InPlace
			if c.export != "" {
				r.ExportPath = filepath.Join(t.TempDir(), c.export)
			}
			result := enginetest.Diff(t, r)
			// Slices leave the differences beyond the samples for later.
			result.Source.Fetched, result.Target.Fetched = 0, 0
			exported, _ := os.ReadFile(r.ExportPath)
			results[i] = enginetest.AsText(result) + string(exported)
		}
		if results[0] != results[1] {
			t.Errorf("%+v: whole, the result is\n%s\nand in slices\n%s", c, results[0], results[1])
		}
	}
	if refusals.Load() != int64(len(cases)) {
		t.Errorf("memory ran out %d times, want once a comparison", refusals.Load())
	}
}

//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// orders is a query for so many rows of TPC-H, which Trino makes as it reads them. Their keys are the first 8 of each 32.
func orders(count int, lacking, changed string) string {
	return fmt.Sprintf(`SELECT orderkey, custkey, orderdate, CAST(totalprice AS DECIMAL(12,2)) + CASE WHEN %s THEN 1 ELSE 0 END AS totalprice
FROM (SELECT *, orderkey / 32 * 8 + orderkey %% 32 AS i FROM tpch."sf%.9f".orders) WHERE NOT (%s)`, changed, (float64(count)+0.5)/1_500_000, lacking)
}

// onTrino runs once, whatever -runs says.
func onTrino(ctx context.Context, b *bench) error {
	if b.trino == "" {
		fmt.Println("  not run: give -trino")
		return nil
	}
	var counted link
	defer counted.close()
	urls, err := counted.to(b.trino)
	if err != nil {
		return err
	}
	// Each side lacks some rows, and should still have 10 million.
	count := b.scaled(tenMillion, rowUnit) + rowUnit
	var how account
	f, err := b.once(ctx, how.of(b.tableDiff("--db", urls[0], "--on", "orderkey",
		"--source-query", orders(count, notInSource, noneChanged), "--target-query", orders(count, notInTarget, fewChanged))), planted(count, fewChanged, true))
	if err != nil {
		return err
	}
	fmt.Printf("  %d rows, %s: %.1f s, %.0f MB, %.1f s of CPU; %.0f rows fetched in %.1f MB\n", count, how.Method, f.seconds, f.megabytes, f.cpu, how.Fetched, float64(counted.bytes.Load())/1e6)
	b.atMost("times the differing rows fetched", how.Fetched, float64(2*(count/1000+count/rowUnit)), 1)
	work, err := askTrino(ctx, b.trino, `SELECT sum(t.split_cpu_time_ms) / 1e3 FROM system.runtime.nodes n
LEFT JOIN system.runtime.tasks t ON t.node_id = n.node_id WHERE NOT n.coordinator GROUP BY n.node_id`)
	if err != nil || len(work) < 2 {
		return cmp.Or(err, fmt.Errorf("found %d workers, want 2 or more", len(work)))
	}
	fmt.Printf("  CPU seconds of each worker since it started: %.0f\n", work)
	b.atMost("times the idlest worker's work", slices.Max(work), max(slices.Min(work), 1e-3), 1.5)
	return nil
}

// askTrino gives a column of numbers.
func askTrino(ctx context.Context, database, query string) (column []float64, err error) {
	u, err := url.Parse(database)
	if err != nil {
		return nil, err
	}
	for method, next := http.MethodPost, "http://"+u.Host+"/v1/statement"; next != ""; method, query = http.MethodGet, "" {
		request, err := http.NewRequestWithContext(ctx, method, next, strings.NewReader(query))
		if err != nil {
			return nil, err
		}
		request.Header.Set("X-Trino-User", u.User.Username())
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		var page struct {
			NextURI string
			Data    [][1]float64
		}
		err = json.NewDecoder(response.Body).Decode(&page)
		if _ = response.Body.Close(); err != nil {
			return nil, err
		}
		for _, row := range page.Data {
			column = append(column, row[0])
		}
		next = page.NextURI
	}
	return column, nil
}

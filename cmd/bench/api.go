//go:build cgo && unix

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// api times single requests to servers that are already running, in turn.
func api(ctx context.Context, b *bench) error {
	const count, requestsPerRun = 1000, 20
	db, err := b.made("api.duckdb", func(path string) error {
		return b.execute(ctx, "", slices.Concat(attaching(path), twoTables(count))...)
	})
	if err != nil {
		return err
	}
	project, err := b.meshProject(db)
	if err != nil {
		return err
	}
	ports := [2]string{freePort(), freePort()}
	servers := []contender{{name: "sqlparity", command: []string{b.sqlparity, "serve", "--db", db, "--addr", "127.0.0.1:" + ports[0]}}}
	if b.sqlmesh != "" {
		servers = append(servers, contender{name: "SQLMesh", command: []string{b.sqlmesh, "-p", project, "ui", "--host", "127.0.0.1", "--port", ports[1]}})
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	for i, server := range servers {
		cmd := b.command(running, server.command)
		if err := cmd.Start(); err != nil {
			return err
		}
		defer func() {
			stop()
			_ = cmd.Wait()
		}()
		if err := awaitAnswer(ctx, ports[i]); err != nil {
			return fmt.Errorf("%s: %w", server.name, err)
		}
	}
	var times [2][]float64
	for range b.runs * requestsPerRun {
		for i, server := range servers {
			started := time.Now()
			if err := request(ctx, ports[i]); err != nil {
				return fmt.Errorf("%s: %w", server.name, err)
			}
			times[i] = append(times[i], time.Since(started).Seconds())
		}
	}
	var seconds [2]float64
	for i, server := range servers {
		seconds[i] = median(times[i])
		fmt.Printf("  %-28s %7.1f ms a request\n", server.name, 1000*seconds[i])
	}
	b.atLeast("times SQLMesh's speed", seconds[1], seconds[0], 5)
	return nil
}

func freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "0"
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	return strconv.Itoa(address.Port)
}

func awaitAnswer(ctx context.Context, port string) (err error) {
	for range 300 {
		if err = request(ctx, port); err == nil || ctx.Err() != nil {
			break
		}
		time.Sleep(200 * time.Millisecond)
	}
	return err
}

func request(ctx context.Context, port string) error {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1:"+port+"/api/table_diff?source=main.s&target=main.t&on=s.id%3Dt.id", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if got, _ := jsonCounts(body); err == nil && got != tally(998, 997, 1, 1) {
		return fmt.Errorf("the counts are wrong in %.500s", body)
	}
	return err
}

//go:build cgo

package duckdb

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Watch tells what share of each statement is done, until stop is called.
func (e *Engine) Watch(ctx context.Context, tell func(share float64)) (stop func()) {
	var conn mapping.Connection
	_ = e.db.conn.Raw(func(own any) error {
		// The driver exports DuckDB's C API, but not its handle of a connection.
		conn.Ptr = reflect.ValueOf(own).Elem().FieldByName("conn").FieldByName("Ptr").UnsafePointer()
		return nil
	})
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				progress := mapping.QueryProgress(conn)
				percent, _, _ := mapping.QueryProgressTypeMembers(&progress)
				tell(percent / 100)
			}
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}
}

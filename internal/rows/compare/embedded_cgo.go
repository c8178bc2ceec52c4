//go:build cgo

package compare

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

const hasEngine = true

// NewOpener starts DuckDB. With ahead set it keeps one started for the next call, until stop is called.
func NewOpener(ahead bool) (open Opener, stop func()) {
	spare, start := new(duckdb.Spare), duckdb.Open
	if ahead {
		start = spare.Open
	}
	return func(ctx context.Context, memory duckdb.Memory) (Engine, error) { return start(ctx, memory) }, spare.Close
}

//go:build !cgo

package compare

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

const hasEngine = false

// NewOpener has no engine to start in a build without cgo.
func NewOpener(bool) (open Opener, stop func()) {
	return func(context.Context, duckdb.Memory) (Engine, error) { return nil, rows.ErrNoEngine }, func() {}
}

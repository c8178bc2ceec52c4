//go:build cgo

package app

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

func openEmbedded(ctx context.Context, memoryLimit int64) (embedded, error) {
	return duckdb.Open(ctx, memoryLimit)
}

//go:build cgo

package demo

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

func run(ctx context.Context, script string) error { return duckdb.RunScript(ctx, script) }

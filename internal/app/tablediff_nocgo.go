//go:build !cgo

package app

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

func compareEmbedded(context.Context, [2]datafile.Side, TableDiffRequest, int64) (*rows.Result, error) {
	return nil, fault.New(fault.EngineMissing,
		"this build has no DuckDB, which table-diff runs on; use the full binary, built with CGO_ENABLED=1 and a C compiler")
}

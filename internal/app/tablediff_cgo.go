//go:build cgo

package app

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

func compareEmbedded(ctx context.Context, sides [2]datafile.Side, request TableDiffRequest, memoryLimit int64) (*rows.Result, error) {
	engine, err := duckdb.Open(ctx, memoryLimit)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	request.Options.Report("reading " + sides[0].Label + " and " + sides[1].Label)
	tables, err := engine.Tables(ctx, sides, request.Options.MapColumns, request.AsText)
	if err != nil {
		return nil, err
	}
	return rows.Compare(ctx, engine, tables[0], tables[1], request.Options)
}

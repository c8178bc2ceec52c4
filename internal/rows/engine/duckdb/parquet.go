//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

func (e *Engine) openParquet(ctx context.Context, side datafile.Side) (rows.Table, error) {
	path := pathLiteral(e.plainPath(side.File.Path))
	// Without the option, a folder such as day=1 would add or overwrite a column.
	table, err := e.describe(ctx, side, "read_parquet("+path+", hive_partitioning = false)")
	var schema []rows.Row
	if err == nil {
		schema, err = e.query(ctx, "SELECT num_children, precision, type FROM parquet_schema("+path+") ORDER BY column_id")
	}
	if err != nil {
		return table, classify(ctx, err, fault.New(fault.FileUnreadable,
			"cannot read %s: it is damaged, cut short, encrypted or not a Parquet file; write or copy it again", side.File.Path))
	}
	// The schema is a tree in depth-first order, under one root.
	column, pending := -1, 0
	for _, node := range schema[1:] {
		if pending == 0 {
			column, pending = column+1, 1
		}
		children, _ := strconv.Atoi(node[0].Text)
		pending += children - 1
		if precision, _ := strconv.Atoi(node[1].Text); precision > maxPrecision && column < len(table.Columns) {
			table.Columns[column].Lossy = "it holds decimals of more than 38 digits, which can only be read as floats"
		}
		if node[2].Text == "INT96" && column < len(table.Columns) {
			table.Warnings = append(table.Warnings,
				fmt.Sprintf("column %q of %s holds INT96 timestamps, which were read to the microsecond", table.Columns[column].Name, side.Label))
		}
	}
	return table, nil
}

// plainPath links to a file whose path DuckDB would split at a backslash.
func (e *Engine) plainPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil || filepath.Separator == '\\' || !strings.Contains(absolute, `\`) {
		return path
	}
	e.staged++
	link := filepath.Join(e.dir, fmt.Sprint("link", e.staged))
	if os.Symlink(absolute, link) != nil {
		return path
	}
	return link
}

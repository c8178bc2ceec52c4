//go:build cgo

package duckdb

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// Tables opens the source and the target. They are opened together because a
// file's column is typed with regard to its partner, which may be a remote table in place of a side.
func (e *Engine) Tables(ctx context.Context, sides [2]Side, remote [2]*rows.Table, options rows.Options) ([2]rows.Table, error) {
	e.sides = nil
	tables, err := e.databases.openTables(ctx, sides)
	if err != nil {
		return tables, err
	}
	for i := range sides {
		sides[i].File.InPlace = !e.db.confined && sides[i].File.Parts == nil
	}
	spools, err := datafile.ReadSides(ctx, [2]datafile.File{sides[0].File, sides[1].File}, remote, e.db.dir.Path, options)
	if err != nil {
		return tables, err
	}
	var sets [2]*parquetSet
	for i, side := range sides {
		switch {
		case spools[i] != nil:
			tables[i] = spools[i].Table(side.Name, side.Label)
		case remote[i] != nil:
			tables[i] = withLocalTypes(*remote[i])
		case side.Dataset != nil:
			sets[i], err = e.db.openParquetSet(ctx, side)
			tables[i] = sets[i].table
		case side.File.Path != "":
			tables[i], err = openParquet(ctx, e.db, side)
		}
		if err != nil {
			return tables, err
		}
		if spools[i] == nil && remote[i] == nil {
			tables[i].CountNullRows = e.db.nullRowCounter(tables[i])
		}
	}
	typed, err := datafile.TypeSides(ctx, spools, &tables, options)
	if err != nil {
		return tables, err
	}
	for i, side := range sides {
		if spools[i] != nil {
			tables[i].Relation, err = e.db.load(ctx, spools[i], typed[i], side.Label)
		} else if sets[i] != nil {
			err = sets[i].keepText(ctx, &tables, i, options)
		}
		if err != nil {
			return tables, err
		}
		if side.tellOfFiles(&tables[i]); remote[i] == nil {
			e.sides = append(e.sides, tables[i])
		}
	}
	err = split(ctx, sets, &tables)
	return tables, err
}

// tellOfFiles adds what was passed over in a folder.
func (s Side) tellOfFiles(table *rows.Table) {
	if s.Dataset != nil {
		table.Warnings, table.Gaps = slices.Concat(s.Dataset.Warnings, table.Warnings), slices.Concat(s.Dataset.Gaps, table.Gaps)
	}
}

// withLocalTypes gives another engine's table the types that it would have here, for a file to be typed beside.
func withLocalTypes(table rows.Table) rows.Table {
	table.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		table.Columns[i].Type = parseType(column.LocalType).stored("")
	}
	return table
}

// Describe returns the columns and primary key of one side.
func (e *Engine) Describe(ctx context.Context, side Side) (rows.Table, error) {
	switch {
	case side.Database.Path != "":
		tables, err := e.databases.openTables(ctx, [2]Side{side})
		return tables[0], err
	case side.File.Format == rows.Parquet && side.Dataset != nil:
		set, err := e.db.openParquetSet(ctx, side)
		return set.table, err
	case side.File.Format == rows.Parquet:
		return openParquet(ctx, e.db, side)
	}
	table := rows.Table{Name: side.Name, Label: side.Label}
	spool, err := datafile.Read(ctx, side.File, filepath.Join(e.db.dir.Path, "spool"))
	if err != nil {
		return table, err
	}
	for _, column := range spool.Columns {
		table.Columns = append(table.Columns, column.Alone().Column)
	}
	return table, nil
}

func (in *instance) nullRowCounter(table rows.Table) func(context.Context, []int) (int64, error) {
	return func(ctx context.Context, columns []int) (int64, error) {
		tests := make([]string, len(columns))
		for i, column := range columns {
			tests[i] = "r." + identifier(table.Columns[column].Name) + " IS NULL"
		}
		// The comparison reads the side too, and says what is wrong with it.
		count, _ := in.integer(ctx, "SELECT count(*) FROM "+table.Relation+" r WHERE "+strings.Join(tests, " AND "))
		return count, nil
	}
}

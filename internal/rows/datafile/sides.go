package datafile

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// ReadSides spools, in dir, each side that is a file which an engine is not trusted to read.
func ReadSides(ctx context.Context, files [2]File, remote [2]*rows.Table, dir string, options rows.Options) (spools [2]*Spool, err error) {
	err = forBoth(func(i int) (err error) {
		if file := files[i]; files[i].IsSpooled() {
			if other := remote[1-i]; other != nil {
				file.partner = other.Exports
			}
			file.meter = options.Meter("reading "+file.Name, 0)
			spools[i], err = Read(ctx, file, filepath.Join(dir, fmt.Sprint("spool", i)))
		}
		return err
	})
	return spools, err
}

// forBoth runs a step for both sides at once. If both fail, the error is the source's, whichever failed first.
func forBoth(step func(side int) error) error {
	var group sync.WaitGroup
	var failures [2]error
	for side := range failures {
		group.Go(func() { failures[side] = step(side) })
	}
	group.Wait()
	return cmp.Or(failures[:]...)
}

// Table describes a side by its spool. Its columns have no types until TypeSides gives them theirs.
func (s *Spool) Table(name, label string) rows.Table {
	return rows.Table{Name: name, Label: label, Columns: s.columns()}
}

func (s *Spool) columns() (columns []rows.Column) {
	for _, column := range s.Columns {
		columns = append(columns, rows.Column{Name: column.Name})
	}
	return columns
}

// TypeSides types the columns of each side that has a spool, with regard to their partners unless
// AsText is set. It completes the tables of those sides, but for their relations.
func TypeSides(ctx context.Context, spools [2]*Spool, tables *[2]rows.Table, options rows.Options) (typed [2][]Typed, err error) {
	if err := proveHeaders(ctx, spools, tables); err != nil {
		return typed, err
	}
	if err := keepTrailingRows(ctx, spools, *tables); err != nil {
		return typed, err
	}
	if err := copyColumns(tables, spools); err != nil {
		return typed, err
	}
	copyNames(spools, tables)
	dropHeaderMarks(spools, tables)
	pairs, err := rows.PairColumns(tables[0], tables[1], options)
	if err == nil && !options.AsText {
		err = convertNotations(ctx, spools, *tables, pairs)
	}
	if err != nil {
		return typed, err
	}
	reportGuesses(spools, tables, pairs)
	for side, spool := range spools {
		if spool == nil {
			continue
		}
		tables[side].Warnings = slices.Concat(spool.Warnings, tables[side].Warnings)
		for i, column := range spool.Columns {
			var own Typed
			switch at := slices.IndexFunc(pairs, func(p rows.Pair) bool { return p.Of(side) == i }); {
			case options.AsText && column.untyped():
				own = column.asText()
			case at < 0:
				own = column.Alone()
			case spools[1-side] != nil:
				own = column.beside(&spools[1-side].Columns[pairs[at].Of(1-side)])
			default:
				own = column.against(tables[1-side].Columns[pairs[at].Of(1-side)])
			}
			typed[side], tables[side].Columns[i] = append(typed[side], own), own.Column
		}
	}
	return typed, nil
}

// copyColumns gives a JSON Lines file with no rows, and so no names, the other side's columns.
func copyColumns(tables *[2]rows.Table, spools [2]*Spool) error {
	for i, spool := range spools {
		table, other := &tables[i], tables[1-i]
		if spool == nil || len(table.Columns) > 0 {
			continue
		}
		if spool.Rows > 0 || len(other.Columns) == 0 {
			return spool.file.Unreadable("it names no column; check that it was written in full")
		}
		table.Warnings = append(table.Warnings, fault.Text("%s is empty, and was taken to have the columns of %s", table.Label, other.Label))
		for _, column := range other.Columns {
			table.Columns = append(table.Columns, rows.Column{Name: column.Name})
			spool.Columns = append(spool.Columns, Column{Name: column.Name})
		}
		spool.Fields = len(spool.Columns)
	}
	return nil
}

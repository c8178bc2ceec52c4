// Package dataset finds the files that are one table: those of a folder, of a pattern, or of a version of a Delta table.
// It reads no row. An engine is handed the files.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// Table is the files of one table, on this machine.
type Table struct {
	// File has them as its Parts.
	File datafile.File
	// Delta is set if a log says which files and columns there are.
	Delta *Snapshot
	// Warnings and Gaps tell of files that were passed over.
	Warnings, Gaps []fault.Message
}

// Options say how a table is read.
type Options struct {
	Settings datafile.Settings
	// AsOf, if set, is a version of a Delta table or a time, as the user typed it. AsOfOption is what gave it.
	AsOf       string
	AsOfOption option.Option
	// ReadParquet returns the rows of local files as JSON objects, but for those that hold nothing. Columns maps
	// names to DuckDB's types. A column or a member that a file lacks is null.
	ReadParquet func(ctx context.Context, paths []string, columns map[string]string) ([]string, error)
}

// Open finds the table of a folder or a pattern.
func Open(ctx context.Context, at Place, options Options) (*Table, error) {
	if at.Pattern == "" {
		entries, err := at.list(ctx)
		if err != nil {
			return nil, err
		}
		if at.format(ctx, entries) == deltaLake {
			return openDelta(ctx, at, options)
		}
	}
	return openFolder(ctx, at, options.Settings)
}

// local makes files local, and words a failure with advice.
func (p Place) local(ctx context.Context, paths []string, advice string) ([]string, error) {
	local, err := p.Store.Local(ctx, paths)
	if _, ours := errors.AsType[*fault.Error](err); ours || err == nil || ctx.Err() != nil {
		return local, cmp.Or(ctx.Err(), err)
	}
	which := "one of its files"
	if failed, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, errForbidden) {
		which = p.nameOf(failed.Path)
	}
	return nil, p.unreadable("%s cannot be opened, since %s; %s", which, fault.FileCause(err), advice)
}

// nameOf is what messages call a path. A log may have any, so one outside the folder is not spelled out.
func (p Place) nameOf(at string) string {
	if relative, inside := strings.CutPrefix(at, strings.TrimSuffix(p.Path, "/")+"/"); inside {
		return p.Join(relative).Name
	}
	return "a file outside its folder"
}

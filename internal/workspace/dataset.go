package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// onDisk finds the folder that a name gives, or the pattern. For any other name it reports false.
func (s *Session) onDisk(name string) (at dataset.Place, ok bool) {
	disk, readings := dataset.Disk{}, []string{name}
	if s.Served != nil {
		var root string
		if root, readings = s.Served.readings(name); root != "" {
			disk = servedDisk(root)
		}
		for i, reading := range readings {
			readings[i] = filepath.Join(root, reading)
		}
	}
	for _, reading := range readings {
		folder, pattern := filepath.ToSlash(reading), ""
		// A folder's own name may hold a bracket.
		for dataset.IsPattern(folder) && !disk.Has(folder) {
			folder, pattern = path.Dir(folder), path.Join(path.Base(folder), pattern)
		}
		// A table's name may have brackets too, but a slash only inside them.
		unbracketed, _, _ := strings.Cut(filepath.ToSlash(name), "[")
		inFolder := strings.Contains(unbracketed, "/")
		isPattern := pattern != "" && (IsDataFile(name) || (inFolder || strings.ContainsAny(name, "*?")) && !strings.ContainsAny(name, "\"`"))
		if (pattern == "" || isPattern) && disk.Has(folder) && location.IsFolder(folder) {
			at = disk.Place(folder, s.Served.shown(folder))
			at.Pattern = pattern
			return at, true
		}
	}
	return at, false
}

// IsOneTable reports whether a folder is a Delta table or the parts of one table, and not a set of tables.
func IsOneTable(ctx context.Context, folder string) bool {
	return dataset.Disk{}.Place(folder, folder).HoldsTable(ctx, false)
}

// asFiles is onDisk for a side, unless one of the databases has a table of that name.
func (s *Session) asFiles(ctx context.Context, name string, databases []Database) (at dataset.Place, ok bool) {
	if fault.LooksLikeConnection(name) && !location.Exists(name) {
		return at, false
	}
	if at, ok = s.onDisk(name); ok && !location.PathLike(name) {
		_, found, err := tableSearch{s, name}.among(ctx, databases)
		ok = !found && err == nil
	}
	return at, ok
}

// datasetSide opens a folder or a pattern as one table.
func (s *Session) datasetSide(ctx context.Context, given TableSide, at dataset.Place) (side Side, err error) {
	given.File.Encoding = cmp.Or(given.File.Encoding, s.Config.Encoding)
	table, err := dataset.Open(ctx, at, dataset.Options{Settings: given.File, AsOf: given.AsOf, AsOfOption: given.asOfOption(), ReadParquet: s.Engine.ReadParquet})
	if err != nil {
		return side, err
	}
	s.files = append(s.files, table.File.Paths()...)
	s.readsFolder(at)
	return Side{Name: given.Name, Label: given.Name, File: table.File, Dataset: table}, nil
}

// readsFolder keeps outputs out of a table's folder.
func (s *Session) readsFolder(at dataset.Place) {
	if _, local := at.Store.(dataset.Disk); local && at.Pattern == "" {
		s.Reads(at.Path + "/")
	}
}

// asOfOption is the form that gave the side its version.
func (t TableSide) asOfOption() option.Option {
	if t.side == "" {
		return option.AsOf
	}
	return option.AsOf.For(t.side)
}

// version marks the label of a Delta table.
func (s Side) version() string {
	if s.Dataset == nil || s.Dataset.Delta == nil {
		return ""
	}
	return fmt.Sprint("@v", s.Dataset.Delta.Version)
}

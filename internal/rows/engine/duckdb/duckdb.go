// Package duckdb is the embedded engine: it reads DuckDB databases and data
// files, and runs the comparison plan on them. Only its Dialect builds without cgo.
package duckdb

import (
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// Side is rows that the engine reads: those of a File, of a Table in a Database, or of a Query.
type Side struct {
	// Name is the table or path as the user gave it, and Label its short name for people.
	Name, Label string
	File        datafile.File
	// Dataset is set if the File has parts.
	Dataset  *dataset.Table
	Database Database
	// A Query needs no Database. With DescribeOnly it is not run.
	Table, Query string
	DescribeOnly bool
}

// Database is a DuckDB file.
type Database struct {
	// Name is what messages call it, since the user may not have typed its Path.
	Path, Name string
	// Catalog, if set, is what its views call it, in place of its file's name.
	Catalog string
	// Reaches maps each other catalog that a view may read to its file.
	Reaches map[string]string
}

// Paths lists the files that the engine itself opens for a side.
func (s Side) Paths() (paths []string) {
	if s.Database.Path != "" {
		paths = append(slices.Collect(maps.Values(s.Database.Reaches)), s.Database.Path)
	} else if s.File.Format == rows.Parquet {
		paths = s.File.Paths()
	}
	return paths
}

// Memory is what an engine may use before it spills to disk. Its zero value is DuckDB's own limit.
type Memory struct {
	// Limit is in bytes, for all the Sharers together.
	Limit   int64
	Sharers int
}

// settings are the statements that put the limit in force.
func (m Memory) settings() []string {
	// Each thread needs memory that it cannot spill.
	const perThread = 256 << 20
	switch {
	case m.Limit > 0:
		return []string{m.limitSetting(), fmt.Sprint("SET threads = ", min(max(m.Limit/m.sharers()/perThread, 1), int64(runtime.GOMAXPROCS(0))))}
	case m.Sharers > 1:
		return []string{m.limitSetting()}
	}
	return nil
}

func (m Memory) sharers() int64 { return int64(max(m.Sharers, 1)) }

func (m Memory) limitSetting() string {
	// The program, and what DuckDB does not count, need room too.
	const program, least, defaultPercent = 160 << 20, 128 << 20, 80
	limit := m.Limit
	// Engines that share a small limit could not read a file with less.
	if limit > 2*program || m.sharers() == 1 {
		limit = max(limit-program, min(limit, least))
	}
	if limit > 0 {
		return fmt.Sprintf("SET memory_limit = '%dB'", limit/m.sharers())
	}
	return fmt.Sprintf("SET memory_limit = '%d%%'", max(defaultPercent/m.sharers(), 1))
}

//go:build cgo

package duckdb

import (
	"context"
	"os"
	"path/filepath"

	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// Engine serves one comparison at a time, on a DuckDB instance of its own.
type Engine struct {
	dialect
	db        *instance
	databases *databases
	// sides are kept to find the one at fault when a query fails.
	sides          []rows.Table
	received       []*datafile.RowSpool
	prefilterSmall bool
	// cleared is set if the engine has served another table.
	cleared bool
}

// Open starts an engine. Close removes all that it wrote.
func Open(ctx context.Context, memory Memory) (*Engine, error) {
	e, err := started(ctx)
	if err != nil {
		return nil, err
	}
	return e.assign(ctx, memory)
}

// assign gives a started engine its folder and its memory, or else closes it.
func (e *Engine) assign(ctx context.Context, memory Memory) (_ *Engine, err error) {
	e.db.memory = memory
	if e.db.dir, err = tempdir.New(); err != nil {
		e.Close()
		return nil, datafile.TempUnwritable(os.TempDir(), err)
	}
	for _, statement := range append([]string{"SET temp_directory = " + literal(filepath.Join(e.db.dir.Path, "spill"))}, memory.settings()...) {
		if err := e.db.exec(ctx, statement); err != nil {
			e.Close()
			return nil, classify(ctx, err, err)
		}
	}
	return e, nil
}

func started(ctx context.Context) (*Engine, error) {
	db := new(instance)
	e := &Engine{db: db, databases: &databases{db: db, attached: map[string]os.FileInfo{}, opened: map[openedFile]os.FileInfo{}, listings: map[string]Listing{}, keys: map[string]map[Entry][]string{}}}
	if err := e.db.start(ctx); err != nil {
		e.Close()
		return nil, classify(ctx, err, err)
	}
	return e, nil
}

// RunScript runs the program's own SQL on a new engine.
func RunScript(ctx context.Context, script string) error {
	e, err := Open(ctx, Memory{})
	if err != nil {
		return err
	}
	defer e.Close()
	err = e.db.exec(ctx, script)
	return classify(ctx, err, err)
}

// Close stops the engine and removes its temporary folder.
func (e *Engine) Close() {
	e.db.close()
	for _, spool := range e.received {
		_, _ = spool.Close()
	}
	e.db.dir.Remove()
}

// Clear drops the work of one comparison, to serve another for less than a new engine costs.
func (e *Engine) Clear(ctx context.Context) error {
	for e.cleared, e.received = true, nil; e.db.staged > 0; e.db.staged-- {
		if err := e.db.exec(ctx, "DROP TABLE "+workTable(e.db.staged)); err != nil {
			return err
		}
	}
	return nil
}

// Stage copies a query's rows into a work table, which spills to disk as needed.
func (e *Engine) Stage(ctx context.Context, query string) (string, error) {
	table, err := e.db.stage(ctx, query)
	return table, e.diagnose(ctx, err)
}

// Query returns each value as text.
func (e *Engine) Query(ctx context.Context, query string) ([]rows.Row, error) {
	answer, err := e.db.query(ctx, query)
	return answer, e.diagnose(ctx, err)
}

// Confine makes the engine fit for a stranger's request, for good: it can open only
// the given files and its own folder, its settings are locked, and filters are restricted.
func (e *Engine) Confine(ctx context.Context, paths []string) error {
	var allowed []string
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		spellings := []string{path}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			spellings = append(spellings, resolved)
		}
		for _, spelling := range spellings {
			// Committed rows may still be in a database's write-ahead logs.
			suffixes := []string{"", ".wal", ".wal.checkpoint", ".wal.recovery"}
			if filepath.Ext(path) == ".parquet" {
				suffixes = suffixes[:1]
			}
			for _, suffix := range suffixes {
				allowed = append(allowed, literal(spelling+suffix))
			}
		}
	}
	e.db.confined = true
	err := e.db.exec(ctx, "SET allowed_paths = ["+rows.List(allowed)+"]; SET allowed_directories = ["+literal(e.db.dir.Path)+"];"+
		"SET enable_external_access = false; SET allowed_configs = ['memory_limit', 'disabled_optimizers']; SET lock_configuration = true")
	return classify(ctx, err, err)
}

package compare

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Engine reads local databases and files.
type Engine interface {
	remote.Embedded
	browse.Engine
	PrefilterSmall(small bool)
	List(ctx context.Context, db duckdb.Database) (duckdb.Listing, error)
	Confine(ctx context.Context, paths []string) error
	Describe(ctx context.Context, side duckdb.Side) (rows.Table, error)
	Tables(ctx context.Context, sides [2]duckdb.Side, remote [2]*rows.Table, options rows.Options) ([2]rows.Table, error)
	Totals(table rows.Table, count int64) *totals.Side
	ReadParquet(ctx context.Context, paths []string, columns map[string]string) ([]string, error)
	Target(ctx context.Context, side duckdb.Side, table rows.Table) (*engine.Target, error)
	CheckUnchanged() error
	Clear(ctx context.Context) error
	Close()
}

// Opener starts an Engine.
type Opener func(context.Context, duckdb.Memory) (Engine, error)

// Embedded starts its engine on first use, since two tables on one server need none.
type Embedded struct {
	Open   Opener
	Memory duckdb.Memory
	// Confined leaves the engine only the files of the sides, for a request that is not trusted.
	Confined bool
	// PrefilterSmall lets tests reach the prefilter, and every step of a checksum, with few rows.
	PrefilterSmall bool

	engine Engine
}

// Start returns the engine.
func (e *Embedded) Start(ctx context.Context) (Engine, error) {
	if e.engine == nil {
		engine, err := e.Open(ctx, e.Memory)
		if err != nil {
			return nil, err
		}
		e.engine = engine
		engine.PrefilterSmall(e.PrefilterSmall)
	}
	return e.engine, nil
}

// ReadParquet reads a Delta table's checkpoint. That comes before the engine is confined, since it tells which files are needed.
func (e *Embedded) ReadParquet(ctx context.Context, paths []string, columns map[string]string) ([]string, error) {
	engine, err := e.Start(ctx)
	if err != nil {
		return nil, err
	}
	return engine.ReadParquet(ctx, paths, columns)
}

// Close stops the engine, if it was started.
func (e *Embedded) Close() {
	if e.engine != nil {
		e.engine.Close()
		e.engine = nil
	}
}

// Clear reports whether the engine is now fit for another comparison. A confined one is bound to its first files.
func (e *Embedded) Clear(ctx context.Context) bool {
	return e.engine != nil && !e.Confined && e.engine.Clear(ctx) == nil
}

func (e *Embedded) checkUnchanged() error {
	if e.engine == nil {
		return nil
	}
	return e.engine.CheckUnchanged()
}

// jobEngine is the embedded engine for one job, which opens only the given files if it is confined.
type jobEngine struct {
	embedded *Embedded
	paths    []string
	locked   bool
}

func (j *jobEngine) Start(ctx context.Context) (remote.Embedded, error) { return j.confined(ctx) }

func (j *jobEngine) confined(ctx context.Context) (Engine, error) {
	engine, err := j.embedded.Start(ctx)
	if err == nil && j.embedded.Confined && !j.locked {
		err = engine.Confine(ctx, j.paths)
		j.locked = err == nil
	}
	return engine, err
}

// Package rowtest runs row comparisons for the tests of the packages under rows.
package rowtest

import (
	"cmp"
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Request is two sides, and how to compare them.
type Request struct {
	Source, Target          workspace.TableSide
	Options                 rows.Options
	MemoryLimit, ExportPath string
	// PrefilterSmall changes no result.
	PrefilterSmall bool
	// Engine, if set, is used in place of a new one. The run ends by calling its Close.
	Engine compare.Engine
}

// Run compares the rows.
func Run(ctx context.Context, r Request) (*rows.Result, error) {
	return With(ctx, r, func(*compare.Diff) error { return nil })
}

// With compares the rows, and calls use while they can be read.
func With(ctx context.Context, r Request, use func(*compare.Diff) error) (*rows.Result, error) {
	return run(ctx, r, func(ctx context.Context, embedded *compare.Embedded, inputs [2]compare.Input, options rows.Options) (*rows.Result, error) {
		diff, err := compare.Run(ctx, embedded, inputs, options)
		if err != nil {
			return nil, err
		}
		return diff.Result, use(diff)
	})
}

// Explain returns the SQL that Run would run.
func Explain(ctx context.Context, r Request) (*rows.Explanation, error) {
	return run(ctx, r, compare.Explain)
}

func run[T any](ctx context.Context, r Request, stage func(context.Context, *compare.Embedded, [2]compare.Input, rows.Options) (T, error)) (none T, _ error) {
	w, err := workspace.Open(workspace.Options{MemoryLimit: r.MemoryLimit})
	if err := cmp.Or(err, r.Options.Validate()); err != nil {
		return none, err
	}
	session := w.Session()
	defer session.Close()
	session.Engine.PrefilterSmall = r.PrefilterSmall
	if r.Engine != nil {
		session.Engine.Open = func(context.Context, duckdb.Memory) (compare.Engine, error) { return r.Engine, nil }
	}
	given := [2]workspace.TableSide{r.Source, r.Target}
	if r.Source.Database != r.Target.Database {
		given = workspace.WithRoles(r.Source, r.Target)
	}
	sides, err := session.Sides(ctx, given)
	if err != nil {
		return none, err
	}
	inputs, err := workspace.Inputs(ctx, sides)
	if err != nil {
		return none, err
	}
	if r.Options.SideWhere = [2]string{r.Source.Where, r.Target.Where}; r.ExportPath != "" {
		format, _ := datafile.FormatByName(r.ExportPath)
		r.Options.Export = &rows.Export{Path: r.ExportPath, Format: format}
	}
	return stage(ctx, session.Engine, inputs, r.Options)
}

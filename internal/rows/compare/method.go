package compare

import (
	"context"
	"errors"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/discover"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
)

// comparison is two opened sides, and the methods to try on them in turn.
type comparison struct {
	runner
	prepared *rows.Prepared
	methods  []rows.Method
	// fallbacks tell why the earlier methods gave no result.
	fallbacks []fault.Message
}

// runner compares two sides by a given method, or ends in a remote.FallbackError.
type runner interface {
	Run(ctx context.Context, method rows.Method) (*rows.Prepared, error)
	Explain(ctx context.Context, method rows.Method) ([]rows.Statement, error)
	Restart(prepared *rows.Prepared)
	Heads(ctx context.Context, columns [2][]int, sorted int) ([2]discover.Sample, error)
	// OneTable reports whether both sides name the same rows.
	OneTable() bool
	Annotate(result *rows.Result)
	// Differences and Fetched are of the method that finished.
	Differences(ctx context.Context, all bool) (*local.Differences, error)
	Fetched() [2]int64
}

func methodsFor(across *remote.Comparison) ([]rows.Method, error) {
	switch method, together := across.Options.Method, across.Together(); {
	case method == rows.InPlace && across.HasPrelude():
		return nil, fault.New(fault.Usage, "%s in-place cannot be used with a query that starts with WITH on this server; leave the method out, or write the query with subqueries", option.Method)
	case method == rows.InPlace && !together:
		return nil, fault.New(fault.Usage, "%s in-place needs both sides on one connection; give one %s for both, or choose checksum or stream", option.Method, option.DB)
	case method == rows.Checksum, method == "" && !together:
		return []rows.Method{rows.Checksum, rows.Stream}, nil
	case method == "":
		return []rows.Method{rows.InPlace, rows.Checksum, rows.Stream}, nil
	default:
		return []rows.Method{method}, nil
	}
}

// tryMethods does a job by each method until one does not fall back. That one is then the first of the methods.
func (c *comparison) tryMethods(job func(rows.Method) error) error {
	for ; ; c.methods = c.methods[1:] {
		err := job(c.methods[0])
		reason, fellBack := errors.AsType[remote.FallbackError](err)
		if !fellBack || len(c.methods) == 1 {
			return err
		}
		if reason != "" {
			c.fallbacks = append(c.fallbacks, fault.Text("%s", string(reason)))
		}
	}
}

// annotate tells a result how it was come by.
func (c *comparison) annotate(result *rows.Result) {
	result.Method, result.OneTable = c.methods[0], c.OneTable()
	result.Warnings = append(result.Warnings, c.fallbacks...)
	c.Annotate(result)
}

// localRunner has one method, for two sides that the embedded engine reads.
type localRunner struct {
	engine   local.Engine
	prepared *rows.Prepared
	find     local.Finder
	// sides are sampled as those on servers are.
	sides *remote.Comparison
}

func (l *localRunner) Restart(prepared *rows.Prepared) { l.prepared = prepared }

func (l *localRunner) Heads(ctx context.Context, columns [2][]int, sorted int) (none [2]discover.Sample, _ error) {
	if err := l.sides.Filter(ctx, false); err != nil {
		return none, err
	}
	return l.sides.Heads(ctx, columns, sorted)
}

func (l *localRunner) Run(ctx context.Context, _ rows.Method) (_ *rows.Prepared, err error) {
	l.find, err = local.Run(ctx, l.engine, l.prepared)
	return l.prepared, err
}

func (l *localRunner) Differences(ctx context.Context, all bool) (*local.Differences, error) {
	return l.find(ctx, all)
}

func (l *localRunner) Fetched() (none [2]int64) { return none }

func (l *localRunner) Explain(ctx context.Context, _ rows.Method) ([]rows.Statement, error) {
	return local.Explain(ctx, l.engine, l.prepared)
}

func (l *localRunner) OneTable() bool {
	return l.prepared.Tables[0].Relation == l.prepared.Tables[1].Relation
}

func (l *localRunner) Annotate(result *rows.Result) {
	if asked := l.prepared.Options.Method; asked != "" && asked != rows.InPlace {
		result.Warn("both sides are on this machine, so they were compared in place and %s had no effect", option.Method)
	}
}

package tablediff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// models are the tables of a comparison that a project names.
type models map[*workspace.Table]*project.Model

// of is nil for tables that are no model's.
func (m models) of(pair tablePair) *project.Model { return m[cmp.Or(pair[0], pair[1])] }

// describe gives an outcome the names of its model.
func (m models) describe(outcome *TableOutcome, pair tablePair, session *workspace.Session) {
	if outcome.Model = m.of(pair); outcome.Model == nil {
		return
	}
	for i, name := range []*string{&outcome.Source, &outcome.Target} {
		if side := outcome.Model.Sides[i]; side != nil {
			*name = side.Name
		}
	}
	if problem := outcome.Model.Problem; problem != nil {
		outcome.Error = session.Failure(problem)
	}
}

// run compares by the first of a model's keys that both sides have, unless the user gave one.
func (m models) run(ctx context.Context, c *Comparison, pair tablePair, run func(context.Context) (*rows.Result, error)) (result *rows.Result, err error) {
	model := m.of(pair)
	if model == nil {
		return run(ctx)
	}
	keys := append(slices.Clone(model.Keys), nil)
	if len(c.Defaults.Key) > 0 {
		keys = [][]string{c.Defaults.Key}
	}
	for _, c.Defaults.Key = range keys {
		if result, err = run(ctx); !fault.Is(err, fault.KeyInvalid, fault.ColumnMissing) {
			break
		}
		c.Warnings = append(c.Warnings, fault.Text("the model's key %s cannot pair the rows of both sides, so it was not used", strings.Join(c.Defaults.Key, ", ")))
	}
	if err == nil {
		result.Gaps = append(result.Gaps, c.worded(slices.Clone(model.Gaps))...)
	}
	return result, err
}

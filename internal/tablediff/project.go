package tablediff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// models are the tables of a comparison that a project names.
type models map[*workspace.Table]*project.Model

// listModels makes a table of each model, under the model's name, so that the patterns and sqlparity.yaml go by that.
func (d *DataComparison) listModels(ctx context.Context, session *workspace.Session) error {
	if d.request.Repair.Path != "" {
		return fault.New(fault.Usage, "a model's next build would undo a repair; build it again instead")
	}
	changes, err := project.NewResolver(session).Changes(ctx, d.request.Project, [2]workspace.TableSide{d.request.Source, d.request.Target})
	if err != nil {
		return err
	}
	d.result.Source, d.result.Target = workspace.TellApart(changes.Labels[0], changes.Labels[1])
	d.sets, d.models, d.result.Project = [2]*workspace.TableSet{{Label: d.result.Source}, {Label: d.result.Target}}, models{}, changes
	for _, warning := range changes.Warnings {
		d.result.Warnings = append(d.result.Warnings, session.Sentence(warning))
	}
	for _, gap := range changes.Gaps {
		d.result.Gaps = append(d.result.Gaps, session.Sentence(gap))
	}
	for _, model := range changes.Models {
		var pair tablePair
		parts, valid := rows.ParseTableName(model.Name)
		if !valid {
			parts = []string{model.Name}
		}
		name := duckdb.Entry{Schema: cmp.Or(strings.Join(parts[:len(parts)-1], "."), duckdb.MainSchema), Name: parts[len(parts)-1]}
		for i, side := range model.Sides {
			if side != nil {
				pair[i] = &workspace.Table{Entry: name, Found: side}
				d.sets[i].Tables, d.models[pair[i]] = append(d.sets[i].Tables, pair[i]), model
			}
		}
		d.pairs = append(d.pairs, pair)
	}
	inScope, err := d.request.Selection.inScope(d.sets)
	if fault.Is(err, fault.TableMissing) {
		return fault.Wrap(err, "a pattern matches none of the models to compare; choose among all models with %s", option.Select)
	}
	kept := map[*project.Model]bool{}
	for _, pair := range inScope {
		kept[d.models[pair[0]]], kept[d.models[pair[1]]] = true, true
	}
	d.pairs = slices.DeleteFunc(d.pairs, func(pair tablePair) bool { return !kept[d.models.of(pair)] })
	changes.Selected = changes.Selected || len(d.pairs) < len(changes.Models)
	if changes.Changed > 0 && !slices.ContainsFunc(d.pairs, func(pair tablePair) bool { return !slices.Contains(d.models.of(pair).Change, lineage.Selected) }) {
		d.result.Gaps = append(d.result.Gaps, "the selection leaves out every model that changed or is downstream of a change; widen it")
	}
	return err
}

// excuse makes a warning of a rule or filter that fits no model. One command serves every change to a project, and each reaches other models.
func (d *DataComparison) excuse(unused error) error {
	if unused == nil || d.models == nil {
		return unused
	}
	if len(d.pairs) > 0 {
		d.result.Warnings = append(d.result.Warnings, d.workspace.Session().Failure(unused).Error())
	}
	return nil
}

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
		gaps := slices.Clone(model.Gaps)
		if result.OneTable {
			gaps = append(gaps, fault.Text("Both environments lead to one table."))
		}
		result.Gaps = append(result.Gaps, c.worded(gaps)...)
	}
	return result, err
}

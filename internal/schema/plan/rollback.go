package plan

import (
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

// Rollback is how a target gets back to where it was before the steps that run.
type Rollback struct {
	*Plan
	// Losses are sentences on what it cannot bring back.
	Losses []string
}

// undo is what a rollback knows beyond its two schemas. Tables are under their old names.
type undo struct {
	// backups has the step that set each rebuilt table aside.
	backups map[id]*Step
	// emptied has the tables that come back without rows, and the columns that come back without values.
	emptied map[emptied]bool
}

type emptied struct {
	table id
	// column is folded, and empty for the whole table.
	column string
}

// Undo works out the schema that the steps which are not commented out leave, and plans the way back from it.
// guard gives the query that stops a step of the rollback before it loses rows.
func (p *Plan) Undo(result *diff.Result, options Options, guard func(Risk) (Guard, bool)) Rollback {
	steps, renames := replay(p.order, isHeld)
	rollback := Rollback{Plan: &Plan{Target: p.Target}}
	if len(steps)+len(renames) == 0 {
		return rollback
	}
	label := result.Target.Label
	before := newModel(result.Before.Database, result.Casing).database(label + " before")
	// The copy gives the two sides constraints of their own, which a plan tells apart by their addresses.
	after := newModel(diff.WithRenames(before, renames, result.Casing), result.Casing)
	u := &undo{map[id]*Step{}, map[emptied]bool{}}
	old := &sides{Result: &diff.Result{Options: result.Options, Renamed: renames}}
	for _, step := range steps {
		after.apply(step)
		rollback.Losses = append(rollback.Losses, u.learn(step, old)...)
	}

	for _, script := range slices.Concat(p.Pre, p.Post) {
		rollback.Losses = append(rollback.Losses, "The state before all that "+script.Title+" did.")
	}

	options.undo, options.Allow, options.RecreateIn, options.Broken = u, nil, nil, nil
	options.Safe, options.scans, options.Approved, options.Backfills = guard, p.scans, nil, nil
	compare := diff.Options{Casing: result.Casing, Platform: result.Platform, IgnoreColumnOrder: true, Full: true, Permissions: true}
	current := after.database(label + " after")
	rollback.start, rollback.casing = current, result.Casing
	// What took a renamed thing's old name has to go before that can have it back.
	if after.vacate(renames) {
		vacated := after.database(current.Label)
		rollback.Plan = Build(diff.Compare(vacated, current, compare), options)
		current = vacated
	}
	for _, rename := range renames {
		if rename = rename.Reverse(); rename.FromColumn != "" {
			rename.From = old.oldName(rename.From)
			rename.To = rename.From
		}
		compare.Renames = append(compare.Renames, rename)
	}
	rollback.append(Build(diff.Compare(before, current, compare), options))
	for _, step := range rollback.Held {
		if step.Op == DropColumn && step.Column.Computed == "" && step.WaitsFor == nil && !step.Cleared && !step.NeedsManualStep {
			rollback.Losses = append(rollback.Losses, fmt.Sprintf("The shape of %s. Its new column %s stays, as the deployment filled it with values that cannot be told from those written since; its drop is held.", step.Object.Name, step.Column.Name))
		}
	}
	return rollback
}

func (p *Plan) append(later *Plan) {
	for _, step := range later.Steps() {
		if step.Batch > 0 {
			step.Batch += p.batches
		}
	}
	p.base, p.order = later.base, later.order
	p.Live, p.Held, p.Notes = append(p.Live, later.Live...), append(p.Held, later.Held...), append(p.Notes, later.Notes...)
}

// vacate removes what has the old name of something renamed, and reports whether there was any.
func (m *model) vacate(renames []schema.Rename) (found bool) {
	for _, rename := range renames {
		holder := m.objects[id{Name: m.casing.Key(rename.From)}]
		if holder == nil || m.casing.Same(rename.Old(), rename.New()) || rename.FromColumn != "" && m.columnAt(holder, rename.FromColumn) < 0 {
			continue
		}
		found = true
		for _, object := range m.objects {
			m.put(object).Constraints = keep(object.Constraints, func(c schema.Constraint) bool {
				refers := m.casing.Key(c.References) == m.casing.Key(holder.Name) && (rename.FromColumn == "" || m.casing.Contains(c.ReferencedColumns, rename.FromColumn))
				return !refers && (m.id(object) != m.id(holder) || !m.casing.Contains(c.Columns, rename.FromColumn))
			})
		}
		if m.permissions = slices.Clone(m.permissions); rename.FromColumn == "" {
			m.drop(holder)
		} else {
			m.apply(&Step{Op: DropColumn, Object: holder, Column: &schema.Column{Name: rename.FromColumn}})
		}
	}
	return found
}

// learn notes what a step destroys, and says so.
func (u *undo) learn(step *Step, old *sides) []string {
	if step.Object == nil || step.Op.Manual() {
		return nil
	}
	name := step.Object.Name
	key := old.key(old.oldName(name))
	loses := slices.ContainsFunc(step.Hazards, func(h Hazard) bool { return h.Kind == LosesData })
	switch {
	case step.Op == SwapTable:
		u.backups[key] = step
		return []string{fmt.Sprintf("Changes to the rows of %s since its rebuild. Its backup %s takes its place again, and the rebuilt table is kept beside it.", name, step.Copy.Backup)}
	case step.Op == DropObject && step.Object.Kind == schema.KindTable && !step.Object.Table.External:
		u.emptied[emptied{table: key}] = true
		return []string{fmt.Sprintf("The rows of %s. The table comes back empty.", name)}
	case step.Op == DropColumn && loses:
		u.emptied[emptied{key, old.Casing.Fold(step.Column.Name)}] = true
		return []string{fmt.Sprintf("The values in column %s of %s, and its position. It comes back last, without them.", step.Column.Name, name)}
	case step.Op == DropColumn:
		return []string{fmt.Sprintf("The position of the computed column %s in %s. It comes back last.", step.Column.Name, name)}
	case step.Op == AlterColumn && loses && !step.Cleared:
		return []string{fmt.Sprintf("Whatever the conversion of column %s of %s cut or rounded.", step.Column.Name, name)}
	case step.Object.Sequence != nil && loses:
		return []string{fmt.Sprintf("The position of sequence %s. It starts again.", name)}
	case step.Op == Backfill && slices.ContainsFunc(step.Change.Columns, func(c diff.ColumnChange) bool {
		return c.Target != nil && c.Source != nil && c.Source.Name == step.Column.Name
	}):
		return []string{fmt.Sprintf("The NULLs in column %s of %s. The values of its backfill stay.", step.Column.Name, name)}
	case step.Op == StopVersioning:
		return []string{fmt.Sprintf("The history of %s while its versioning was off.", name)}
	default:
		return nil
	}
}

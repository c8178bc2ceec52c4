package schemareport

import (
	"cmp"
	"slices"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/plan"
)

// detailView is one thing that differs in an object, and what the script does about it.
type detailView struct {
	Text      string   `json:"text"`
	Placement string   `json:"placement,omitempty"`
	Reasons   []string `json:"reasons,omitempty"`
}

// newDetailViews gives each detail the steps that are for it. One that has none goes with the steps that are
// left over, such as a rebuild. Where the details cannot speak for those, they are listed themselves.
func newDetailViews(casing schema.Casing, change *diff.Change, steps []*plan.Step) []detailView {
	own, rest := divideSteps(casing, change, steps)
	whole := slices.DeleteFunc(slices.Clone(rest), func(step *plan.Step) bool { return step.Auxiliary })
	views, spokenFor := make([]detailView, len(change.Details)), false
	for i, detail := range change.Details {
		views[i].Text = report.Printable(detail)
		switch found := own[detail]; {
		case change.Action == diff.Unknown, found != nil && found.part == nil:
		case change.Kept:
			views[i].Placement = staysInTarget.String()
		case found != nil && (found.steps != nil || found.part == diff.ColumnOrder):
			views[i] = newDetailView(detail, found.steps)
		default:
			views[i].Placement, spokenFor = fateOf(whole).String(), true
		}
	}
	left := fateOf(rest).standing
	mixed := slices.ContainsFunc(rest, func(step *plan.Step) bool {
		return !slices.Contains([]standing{noStep, left}, fateOf([]*plan.Step{step}).standing)
	})
	if !mixed && (spokenFor || left <= runsNow) {
		return views
	}
	for _, step := range rest {
		words := stepWords(step)
		if step.Op.Manual() {
			words = step.Subject()
		}
		if view := newDetailView(words, []*plan.Step{step}); words != "" && view.Placement != noStep.String() {
			views = append(views, view)
		}
	}
	return views
}

func newDetailView(text string, steps []*plan.Step) detailView {
	f := fateOf(steps)
	if at := slices.IndexFunc(steps, func(step *plan.Step) bool { return step.Held && step.WaitsFor != nil }); at >= 0 && len(f.demands()) == 0 {
		f.why = []string{"it waits for " + steps[at].WaitsFor.Describe()}
	}
	return detailView{report.Printable(text), f.String(), report.PrintableAll(f.reasons())}
}

func fateOf(steps []*plan.Step) *fate {
	f := &fate{}
	for _, step := range steps {
		f.take(step)
	}
	return f
}

type topicSteps struct {
	part  any
	steps []*plan.Step
}

// divideSteps finds the steps of each detail that has a topic, and those that are for none.
func divideSteps(casing schema.Casing, change *diff.Change, steps []*plan.Step) (own map[string]*topicSteps, rest []*plan.Step) {
	own = make(map[string]*topicSteps, len(change.Topics))
	bySubject, taken := map[subject][]*plan.Step{}, map[*plan.Step]bool{}
	for _, step := range steps {
		for _, s := range subjectsOfStep(casing, change, step) {
			bySubject[s] = append(bySubject[s], step)
		}
	}
	// A detail with two topics has the narrower one first.
	for _, topic := range change.Topics {
		if own[topic.Detail] != nil {
			continue
		}
		found := &topicSteps{part: topic.Part}
		subjects, column := subjectsOfPart(casing, topic.Part)
		for _, s := range subjects {
			found.steps = append(found.steps, bySubject[s]...)
		}
		if found.steps == nil {
			found.steps = bySubject[subject{"column", casing.Fold(column)}]
		}
		for _, step := range found.steps {
			// A rebuild is for more than the order of columns.
			taken[step] = taken[step] || topic.Part != diff.ColumnOrder
		}
		own[topic.Detail] = found
	}
	return own, slices.DeleteFunc(slices.Clone(steps), func(step *plan.Step) bool { return taken[step] })
}

// subject is a part of an object, in the one form that both a detail and a step can give.
type subject struct{ sort, name string }

func subjectsOfStep(casing schema.Casing, change *diff.Change, step *plan.Step) (subjects []subject) {
	switch {
	case step.Features != nil:
		return []subject{featureSubject(casing, step.Features[0])}
	case step.Permission != nil && (step.Op == plan.Grant || step.Op == plan.Revoke):
		return []subject{permissionSubject(casing, step.Permission)}
	case step.Object == nil || casing.Key(step.Object.Name) != casing.Key(change.Name) && step.Object.Name != change.RenamedFrom:
		return nil
	case step.Copy != nil:
		return []subject{{sort: "order"}}
	case step.Column != nil && step.OldName != "":
		return []subject{{"rename", casing.Fold(step.OldName)}}
	case step.Op == plan.RenameObject, step.Op.Manual() && step.Was != nil:
		return []subject{{sort: "rename"}}
	case step.Column != nil && step.Attribute.Keyword == "MASKED":
		return []subject{{"mask", casing.Fold(step.Column.Name)}}
	case step.Column != nil:
		subjects = []subject{{"column", casing.Fold(step.Column.Name)}}
	}
	for i := range step.Constraints {
		subjects = append(subjects, constraintSubject(casing, &step.Constraints[i]))
	}
	return subjects
}

// subjectsOfPart also names the column whose steps see to the part if it has none of its own.
func subjectsOfPart(casing schema.Casing, part any) (subjects []subject, column string) {
	switch part := part.(type) {
	case diff.ColumnChange:
		return nil, cmp.Or(part.Source, part.Target).Name
	case diff.ColumnMask:
		return []subject{{"mask", casing.Fold(string(part))}}, string(part)
	case diff.ConstraintChange:
		own := cmp.Or(part.Source, part.Target)
		return []subject{constraintSubject(casing, own), constraintSubject(casing, cmp.Or(part.Target, own))}, own.Column
	case diff.PermissionChange:
		return []subject{permissionSubject(casing, cmp.Or(part.Source, part.Target))}, ""
	case diff.FeatureChange:
		return []subject{featureSubject(casing, part)}, ""
	case schema.Rename:
		return []subject{{"rename", casing.Fold(part.FromColumn)}}, ""
	case diff.Cosmetic:
		return []subject{{sort: "order"}}, ""
	default:
		return nil, ""
	}
}

func constraintSubject(casing schema.Casing, c *schema.Constraint) subject {
	if c.EngineNamed() {
		return subject{"constraint", casing.Fold(diff.Title(c) + diff.Summary(c))}
	}
	return subject{"constraint", casing.Fold(c.Describe())}
}

func permissionSubject(casing schema.Casing, p *schema.Permission) subject {
	return subject{"permission " + p.Name, casing.Fold(p.Grantee + "\x00" + p.Column)}
}

func featureSubject(casing schema.Casing, change diff.FeatureChange) subject {
	return subject{"feature", casing.Fold(cmp.Or(change.Source, change.Target).Describe())}
}

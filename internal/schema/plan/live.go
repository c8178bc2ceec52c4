package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/impact"
)

// Most people run the live part and review the rest later, so the target must work in between.
// Every module is bound against the state that the live steps leave, and the steps to blame for a break
// wait for the step that mends it. A break that no step mends is impact's to report.

// interim judges the states between the target as it is and as the whole script leaves it.
type interim struct {
	*planner
	order       []*node
	first, last state
	// shaping has the steps that decide what a name means, under the old and the new names.
	shaping map[member][]*node
	// concerned marks the modules that are worth binding.
	concerned map[*schema.Object]bool
	// conversions has the columns that get another family of types, such as text for a number.
	conversions map[member]bool
}

// member is an object, or one of its columns or indexes. Both are folded.
type member struct {
	object schema.Name
	column string
}

// state is the target after some steps, with the renames among them.
type state struct {
	*bind.Index
	renames []schema.Rename
}

// keepWorking holds the steps that are not safe without a held one.
func keepWorking(p *planner, order []*node) {
	if p.options.undo != nil || !partial(order, isHeld) && !partial(order, needsManualStep) && (count(order, startsEmpty) == 0 || count(order, redefines) == 0) {
		return
	}
	in := &interim{planner: p, order: order, shaping: map[member][]*node{}, conversions: conversions(p.Result)}
	for _, n := range order {
		in.index(n)
	}
	in.concerned = in.affected()
	in.first, in.last = in.without(func(*Step) bool { return true }), in.without(func(*Step) bool { return false })
	keepReadersOnData(in)
	p.holds.spreadHolds()
	// The second is the state that is left once all is run that needs no person.
	for _, omitted := range []func(*Step) bool{needsManualStep, isHeld} {
		for before := -1; partial(order, omitted) && before != count(order, omitted); p.holds.spreadHolds() {
			before = count(order, omitted)
			in.blame(omitted)
		}
	}
}

func isHeld(s *Step) bool          { return s.Held }
func needsManualStep(s *Step) bool { return s.NeedsManualStep }

func count(nodes []*node, test func(*Step) bool) int {
	return len(keep(nodes, func(n *node) bool { return test(n.step) }))
}

// partial reports whether some steps are omitted and some are not.
func partial(order []*node, omitted func(*Step) bool) bool {
	n := count(order, omitted)
	return n > 0 && n < len(order)
}

// shapes reports whether a step can change what a module finds.
func shapes(step *Step) bool {
	return step.Object != nil && !slices.Contains([]Op{RefreshView, SaveGrants, RestoreGrants, Reseed}, step.Op)
}

func (in *interim) index(n *node) {
	step := cmp.Or(n.planned, n.step)
	if !shapes(step) {
		return
	}
	members := []string{""}
	if step.Column != nil {
		members = []string{step.Column.Name, step.OldName}
	} else if slices.Contains([]Op{AddConstraint, DropConstraint, RenameConstraint, ToggleConstraint}, step.Op) {
		c := step.Constraints[0]
		if members = []string{c.Name, step.OldName}; c.Kind == schema.Default {
			members = []string{c.Column}
		}
	}
	if len(members) > 1 {
		members = keep(members, func(name string) bool { return name != "" })
	}
	for _, name := range slices.Compact([]schema.Name{step.Object.Name, in.oldName(step.Object.Name)}) {
		for _, own := range members {
			key := member{in.Casing.Key(name), in.Casing.Fold(own)}
			in.shaping[key] = append(in.shaping[key], n)
		}
	}
}

// causes lists the steps that can be behind some breaks, and pass a test.
func (in *interim) causes(breaks []impact.Break, test func(*Step) bool) (found []*node) {
	for _, b := range breaks {
		object := in.Casing.Key(b.Object)
		own := keep(in.shaping[member{object, in.Casing.Fold(b.Column)}], func(n *node) bool { return test(n.step) })
		if len(own) == 0 {
			own = keep(in.shaping[member{object: object}], func(n *node) bool { return test(n.step) })
		}
		found = append(found, own...)
	}
	return found
}

// without is the state that the steps leave if some are omitted. A table that is left to a person becomes the source's.
func (in *interim) without(omitted func(*Step) bool) state {
	steps, renames := replay(in.order, omitted)
	m := newModel(in.Before.Database, in.Casing, renames...)
	m.permissions = nil
	for _, step := range steps {
		if step.Op == ByHand && step.Object != nil && step.Change.Source == step.Object {
			m.put(step.Object)
		} else if shapes(step) {
			m.apply(step)
		}
	}
	return state{impact.Index(in.Result, slices.Collect(maps.Values(m.objects))), renames}
}

// backTo is the way from the last state to an earlier one.
func (in *interim) backTo(earlier state) *impact.Transition {
	var renames []schema.Rename
	for _, rename := range in.last.renames {
		if !slices.Contains(earlier.renames, rename) {
			if rename = rename.Reverse(); rename.FromColumn != "" && earlier.Get(rename.To) == nil {
				rename.To = in.oldName(rename.To)
			}
			renames = append(renames, rename)
		}
	}
	return impact.Between(in.last.Index, earlier.Index, renames)
}

// replacer is the step that removes a module of the target or gives it its new text, or nil.
func (in *interim) replacer(module *schema.Object) *node {
	return cmp.Or(in.dropped[in.id(module)], in.defined[in.id(module)])
}

// blame links the steps of each break in the state that is left without some of them.
func (in *interim) blame(omitted func(*Step) bool) {
	runs := func(s *Step) bool { return !omitted(s) }
	now := in.without(omitted)
	forth, back := impact.Between(in.first.Index, now.Index, now.renames), in.backTo(now)
	for _, module := range in.existing.Modules() {
		if module.Module == nil || !in.concerned[module] {
			continue
		}
		old := in.before(module)
		if module.Trigger != nil && now.Get(module.Trigger.On) != nil {
			old = module // it has followed its table
		}
		// Old text is judged even if its replacement runs, so that a hold goes down a whole chain in one round.
		if mend := in.replacer(module); mend != nil {
			allWaitFor(in.causes(append(forth.Breaks(old, impact.Stale), in.converted(old)...), runs), mend)
		} else if culprits := in.causes(forth.Breaks(old, impact.Old), runs); culprits != nil {
			allWaitFor(culprits, in.causes(back.Breaks(old, impact.Old), omitted)...)
		}
	}
	for _, n := range in.order {
		if n.step.Op == DefineModule && runs(n.step) && in.concerned[n.step.Object] {
			n.waitFor(in.causes(append(back.Breaks(n.step.Object, impact.Old), in.converted(n.step.Object)...), omitted)...)
		}
	}
}

func conversions(result *diff.Result) map[member]bool {
	family := func(c *schema.Column) schema.Family {
		if found := c.Type.Traits().Family; found != schema.Float {
			return found
		}
		return schema.Exact
	}
	found := map[member]bool{}
	for _, change := range result.Changes {
		for _, c := range change.Columns {
			if c.Retyped && family(c.Source) != family(c.Target) {
				found[member{result.Casing.Key(change.Name), result.Casing.Fold(c.Source.Name)}] = true
			}
		}
	}
	return found
}

// converted lists the conversions of the columns that a module names. Its text may work with only one of the two types.
func (in *interim) converted(module *schema.Object) (list []impact.Break) {
	if len(in.conversions) > 0 {
		in.last.References(module, func(r bind.Reference) {
			if r.Column != nil && in.conversions[in.origin(r)] {
				list = append(list, impact.Break{Object: r.Column.Origin.Name, Column: r.Name})
			}
		})
	}
	return list
}

// origin is the column that a reference reaches through any stars.
func (in *interim) origin(r bind.Reference) member {
	return member{in.Casing.Key(r.Column.Origin.Name), in.Casing.Fold(r.Name)}
}

func allWaitFor(nodes []*node, others ...*node) {
	for _, n := range nodes {
		n.waitFor(others...)
	}
}

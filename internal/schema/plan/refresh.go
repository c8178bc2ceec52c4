package plan

import (
	"maps"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/plan/graph"
)

// refreshBuilder refreshes the views and inline functions over what changes.
type refreshBuilder struct {
	*planner
	exposures map[exposure]*node
	// gained has the folded names of the columns that are added.
	gained map[string]bool
}

// A SELECT * view or inline function learns of a new or dropped column only when it is refreshed.
// Each has one node for each thing that is asked of it, linked to those of the views below, so layers cost no more than their text.

// exposure is a column that a view may pass on, by its folded name. No name stands for any column of a view that is defined anew.
type exposure struct {
	view   *schema.Object
	column string
	// dropped stands for all the columns that go.
	dropped bool
}

// exposed returns the node after which a view shows the change, or nil if there is none below it.
func (b *refreshBuilder) exposed(e exposure) *node {
	n, known := b.exposures[e]
	if known || !oneQuery(e.view) || !b.source.Uses(e.view).Star {
		return n
	}
	b.exposures[e] = nil // ends a cycle of views
	var causes []*node
	for _, used := range b.source.Uses(e.view).Objects {
		for _, c := range b.table(used.Object.Name).columns {
			if e.dropped && c.dropped || !e.dropped && c.added && c.name == e.column {
				causes = append(causes, c.node)
			}
		}
		if below := b.exposed(exposure{used.Object, e.column, e.dropped}); below != nil {
			causes = append(causes, below)
		}
	}
	if causes == nil {
		return nil
	}
	strength := graph.Required
	if e.dropped {
		n, strength = b.junction(), graph.Preferred
	} else {
		n = b.addAuxiliary(onDemand, Step{Op: RefreshView, Change: causes[0].step.Change, Object: b.standing(e.view)})
		n.after(b.uses.readyNode(e.view), graph.Required)
	}
	for _, cause := range causes {
		n.after(cause, strength)
	}
	b.exposures[e] = n
	return n
}

// addedAmong lists the folded names that some table gains, after the empty one.
func (b *refreshBuilder) addedAmong(identifiers map[string]bool) []string {
	if b.gained == nil {
		b.gained = map[string]bool{}
		for _, t := range b.shapes {
			for _, c := range t.columns {
				b.gained[c.name] = b.gained[c.name] || c.added
			}
		}
	}
	names := []string{""}
	for name := range identifiers {
		if b.gained[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// standing is a module as the target has it when it is refreshed, which may be done by defining it again.
func (b *refreshBuilder) standing(module *schema.Object) *schema.Object {
	if old := b.existing.get(b.id(module)); b.defined[b.id(module)] == nil && old != nil && old.Module != nil {
		return old
	}
	return module
}

// staleness follows the steps in order, and knows which views show columns as they were.
type staleness struct {
	*refreshBuilder
	// changed has the last step that left the views directly over an object stale, and fresh the time when a view last saw them.
	changed map[id]mark
	fresh   map[id]int
	clock   int
	// bound has the answers of binds, which hold until the next step that reshapes.
	bound map[*schema.Object]bool
	// pending counts the steps that an object still waits for.
	pending map[id]int
	manual  bool
	// over lists the views that may be over what a step acts on, so that the rest need not be read.
	over func() []*schema.Object
}

type mark struct {
	cause *Step
	at    int
}

// refreshStale ends each part of the plan with a refresh of the views over what it changed.
func (b *refreshBuilder) refreshStale(plan *Plan) {
	s := &staleness{refreshBuilder: b, pending: map[id]int{}, changed: map[id]mark{}, fresh: map[id]int{}}
	var names []string
	for _, step := range plan.Steps() {
		if reshapes(step) {
			s.pending[b.id(step.Object)]++
		}
		if step.Object != nil {
			names = append(names, firstWord(step.Object.Name.Name))
		}
	}
	s.over = sync.OnceValue(func() []*schema.Object {
		views := keep(b.source.Modules(), func(o *schema.Object) bool { return oneQuery(o) || o.Synonym != nil })
		return slices.SortedFunc(maps.Keys(reached(names, views, func(*schema.Object) bool { return true })), (*schema.Object).Compare)
	})
	plan.Live = s.follow(plan.Live, false)
	plan.Held = s.follow(s.follow(plan.Held, false), true)
}

// reshapes reports whether a step changes the columns that an object shows.
func reshapes(step *Step) bool {
	return slices.Contains([]Op{AddColumn, AlterColumn, DropColumn, RenameColumn, AddPeriod, SwapTable, CreateTable, DefineModule, DropObject}, step.Op) ||
		step.Op == ByHand && step.Copy != nil
}

// follow passes over the steps that need a manual step, or over the others.
func (s *staleness) follow(steps []*Step, manual bool) []*Step {
	s.manual = manual
	var kept []*Step
	for _, step := range steps {
		switch {
		case step.NeedsManualStep != manual, step.Op.Manual():
		case step.Op == RefreshView && s.cause(step.Object) == nil:
			continue // it was defined or refreshed since
		case step.Op == RefreshView, reshapes(step):
			s.apply(step)
		}
		kept = append(kept, step)
	}
	if len(s.changed) == 0 {
		return kept
	}
	s.bound = map[*schema.Object]bool{}
	for _, name := range s.options.Broken {
		s.bound[s.source.Get(name)] = false
	}
	done := map[*schema.Object]bool{}
	for _, view := range s.over() {
		kept = s.refreshAfterSources(view, done, kept)
	}
	return kept
}

func (s *staleness) apply(step *Step) {
	key := s.id(step.Object)
	s.clock++
	if s.fresh[key] = s.clock; step.Op != RefreshView {
		s.pending[key]--
	}
	if step.Op != DropObject && s.existing.get(key) != nil || step.Op == RefreshView {
		s.changed[key] = mark{step, s.clock}
	}
}

// cause is the last step that left a view stale, or nil. One level is enough, as views are refreshed from the bottom up.
func (s *staleness) cause(view *schema.Object) *Step {
	if view = s.source.get(s.id(view)); view.Module.SchemaBound || s.source.outside[view] {
		return nil
	}
	last := mark{at: s.fresh[s.id(view)]}
	for _, used := range s.source.Uses(view).Objects {
		if under := s.changed[s.id(used.Object)]; under.at > last.at {
			last = under
		}
	}
	return last.cause
}

func (s *staleness) refreshAfterSources(view *schema.Object, done map[*schema.Object]bool, steps []*Step) []*Step {
	if done[view] || !oneQuery(view) {
		return steps
	}
	done[view] = true
	for _, used := range s.source.Uses(view).Objects {
		steps = s.refreshAfterSources(used.Object, done, steps)
	}
	cause := s.cause(view)
	if cause == nil || !s.binds(view) {
		return steps
	}
	step := &Step{Op: RefreshView, Change: cause.Change, Object: s.standing(view), NeedsManualStep: s.manual}
	if len(steps) > 0 && steps[0].Held {
		step.Held, step.WaitsFor = true, cause.WaitsFor
		if cause.Held && cause.Op != RefreshView {
			step.WaitsFor = cause
		}
	}
	s.holds.holdForSecret(step)
	s.apply(step)
	return append(steps, step)
}

// binds reports whether a refresh of the view is sure to find all that it names, down to the tables.
func (s *staleness) binds(view *schema.Object) bool {
	seen := map[*schema.Object]bool{}
	if !s.bindsUnlessSeen(view, seen) {
		return false
	}
	maps.Copy(s.bound, seen)
	return true
}

func (s *staleness) bindsUnlessSeen(view *schema.Object, seen map[*schema.Object]bool) (binds bool) {
	if answer, known := s.bound[view]; known || seen[view] {
		return answer || !known
	}
	seen[view] = true
	// A yes may rest on a view of the same cycle that is yet to fail, but a no is final.
	defer func() {
		if !binds {
			s.bound[view] = false
		}
	}()
	key := s.id(view)
	if change := s.changes[key]; s.pending[key] > 0 && s.defined[key] != nil && !s.defined[key].auxiliary || change != nil && change.Action == diff.Unknown || s.blockers.usesRemoved(view) && change == nil {
		return false
	}
	uses := s.source.Uses(view)
	return !slices.ContainsFunc(uses.Objects, func(used bind.Use) bool {
		// The branches of a UNION may be of different widths until all are changed.
		return uses.Star && uses.Combines && s.pending[s.id(used.Object)] > 0 || oneQuery(used.Object) && !s.bindsUnlessSeen(used.Object, seen)
	})
}

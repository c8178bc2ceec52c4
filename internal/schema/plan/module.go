package plan

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

var modulePhases = map[schema.Kind]phase{
	schema.KindFunction:  functions,
	schema.KindView:      views,
	schema.KindProcedure: procedures,
}

func (p *planner) defineModule(change *diff.Change) *node {
	object := change.Source
	when := modulePhases[object.Kind]
	n := p.add(when, Step{Op: DefineModule, Change: change, Object: object})
	n.link = func() {
		p.linkUses(n, object, p.source.of(object))
		if from, to := p.Source.Settings.Database, p.Target.Settings.Database; from != "" && to != "" &&
			!strings.EqualFold(from, to) && p.source.of(object).databases[strings.ToLower(from)] {
			n.hold(Unscripted, "names the source's database, and would go on using it; pass --map-database %s=%s", from, to)
		}
		if change.Action == diff.Alter {
			p.clearBinders(n, change.Target, "")
			for _, index := range change.Target.Constraints {
				if !slices.ContainsFunc(object.Constraints, func(c schema.Constraint) bool { return p.Casing.Same(c.Name, index.Name) }) {
					n.hold(Removes, "removes index %s, which was not found in %s", index.Name, p.Source.Label)
				}
			}
		}
		p.claimNames(n)
		// Made before a column goes, a SELECT * would be left with too many.
		for _, e := range p.exposures(object) {
			if e.column.dropped {
				p.refresh(e)
			}
		}
	}
	// Altering a view removes its indexes, so they are scripted again too.
	p.ready[p.key(object.Name)] = p.addConstraints(n, when, object.Constraints)
	return n
}

// oneQuery reports whether the object is a view or an inline function, which the engine resolves at creation.
func oneQuery(object *schema.Object) bool {
	return object.Module != nil && (object.Kind == schema.KindView || object.Module.Form == schema.InlineTable)
}

// linkUses puts n after all that the user's text needs.
func (p *planner) linkUses(n *node, user *schema.Object, uses *usage) {
	firmness := required
	if m := user.Module; m != nil && !m.SchemaBound && !oneQuery(user) {
		firmness = deferred
	}
	for _, used := range uses.objects {
		if used.object == user {
			continue
		}
		s := firmness
		if !used.certain {
			s = guessed
		}
		n.after(p.readyNode(used.object), s)
		if n.step != nil {
			p.linkColumns(n, user, used, uses, s)
		}
	}
	for _, object := range uses.outside {
		p.needOutside(n, object)
	}
	for _, other := range uses.others {
		if _, exists := p.existing.others[p.key(other.Name)]; !exists && n.step != nil {
			n.warn(Unscripted, "needs %s %s, which was not found in %s and is not scripted; create it first", other.Kind, other.Name, p.Target.Label)
		}
	}
}

// needOutside warns of an object that the filter left out and the target lacks.
func (p *planner) needOutside(n *node, object *schema.Object) {
	if object != nil && n.step != nil && p.existing.outside[p.key(object.Name)] == nil {
		n.warn(Unscripted, "needs %s %s, which %s lacks and the filter leaves out; create it first", object.Kind, object.Name, p.Target.Label)
	}
}

// readyNode is the node after which a source object can be used, or nil if it always can.
func (p *planner) readyNode(object *schema.Object) *node {
	key := p.key(object.Name)
	if n, ok := p.ready[key]; ok {
		return n
	}
	var n *node
	switch change := p.changes[key]; {
	case change != nil && change.Action == diff.Unknown && change.Target == nil:
		n = p.add(onDemand, Step{Op: ByHand, Change: change, Object: object})
		n.hold(Unscripted, "it was not compared and is not scripted, but what follows needs it")
	case object.Module != nil:
		n = &node{phase: onDemand, seq: len(p.nodes)}
		n.link = func() { p.linkUses(n, object, p.source.of(object)) }
		p.nodes = append(p.nodes, n)
	}
	p.ready[key] = n
	return n
}

// linkColumns puts n after the changes to an existing table that it would fail without, or block.
func (p *planner) linkColumns(n *node, user *schema.Object, used use, uses *usage, s strength) {
	bound := user.Module != nil && user.Module.SchemaBound
	steps := p.columns[p.key(used.object.Name)]
	if used.byPosition && p.Reordered[used.object] && (len(steps) == 0 || !steps[0].rebuilt) {
		n.hold(Unscripted, "inserts into %s by position, and its columns will be in another order than in %s; name the columns", used.object.Name, p.Source.Label)
	}
	// In a module of many statements, a * and a UNION seldom belong together.
	exactWidth := used.byPosition || uses.star && uses.combines && oneQuery(user)
	for _, c := range steps {
		named := uses.identifiers[c.name]
		if named && (c.added || bound) || exactWidth && (c.added || c.dropped) || bound && c.rebuilt {
			n.after(c.node, s)
		}
	}
	for _, e := range p.exposures(used.object) {
		if e.column.added && uses.identifiers[e.column.name] {
			n.after(p.refresh(e), s)
		}
	}
}

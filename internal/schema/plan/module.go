package plan

import (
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
			if len(change.Target.Constraints) > 0 && len(object.Constraints) == 0 {
				n.hold(Removes, "removes the indexes on %s, which %s does not have", object.Name, p.Source.Label)
			}
		}
	}
	// Altering a view removes its indexes, so they are scripted again too.
	p.ready[p.key(object.Name)] = p.addConstraints(n, when, object.Constraints)
	return n
}

// linkUses puts n after all that the user's text needs.
func (p *planner) linkUses(n *node, user *schema.Object, uses *usage) {
	firmness := required
	if m := user.Module; m != nil && !m.SchemaBound && user.Kind != schema.KindView && m.Form != schema.InlineTable {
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
	for _, other := range uses.others {
		if _, exists := p.existing.others[p.key(other.Name)]; !exists && n.step != nil {
			n.warn(Unscripted, "needs %s %s, which was not found in %s and is not scripted; create it first", other.Kind, other.Name, p.Target.Label)
		}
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
	for _, c := range p.columns[p.key(used.object.Name)] {
		named := uses.identifiers[c.name]
		if named && (c.added || bound) || used.allColumns && (c.added || c.dropped) || bound && c.rebuilt {
			n.after(c.node, s)
		}
	}
	for _, e := range p.exposures(used.object) {
		if uses.identifiers[e.column.name] {
			n.after(p.refresh(e), s)
		}
	}
}

// exposure is a new column that a SELECT * view shows only once it is refreshed.
type exposure struct {
	view   *schema.Object
	column columnStep
	// through is the view that this one selects from, if it is not the table itself.
	through *exposure
}

func (p *planner) exposures(view *schema.Object) []exposure {
	if view.Kind != schema.KindView || len(p.columns) == 0 {
		return nil
	}
	key := p.key(view.Name)
	found, known := p.exposed[key]
	if known {
		return found
	}
	p.exposed[key] = nil // ends a cycle of views
	uses := p.source.of(view)
	if !uses.star {
		return nil
	}
	seen := map[columnStep]bool{}
	expose := func(column columnStep, through *exposure) {
		if column.added && !seen[column] {
			seen[column] = true
			found = append(found, exposure{view, column, through})
		}
	}
	for _, used := range uses.objects {
		for _, column := range p.columns[p.key(used.object.Name)] {
			expose(column, nil)
		}
		for _, inner := range p.exposures(used.object) {
			expose(inner.column, &inner)
		}
	}
	p.exposed[key] = found
	return found
}

type refreshKey struct {
	view  *schema.Object
	table *diff.Change
	held  bool
}

// refresh returns a step after which the view shows the column.
func (p *planner) refresh(e exposure) *node {
	cause := e.column.node.step
	key := refreshKey{e.view, cause.Change, cause.Held}
	n := p.refreshes[key]
	if n == nil {
		n = p.add(onDemand, Step{Op: RefreshView, Change: cause.Change, Object: e.view})
		n.after(p.readyNode(e.view), required)
		p.refreshes[key] = n
	}
	for _, need := range n.needs {
		if need.on == e.column.node {
			return n
		}
	}
	n.after(e.column.node, required)
	if e.through != nil {
		n.after(p.refresh(*e.through), required)
	}
	return n
}

package plan

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// clearBinders puts n after the steps that release an object, or one of its
// columns, and names the binders that no step releases.
func (p *planner) clearBinders(n *node, object *schema.Object, column string) {
	p.survey()
	pins := func(uses *usage) bool { return column == "" || uses.identifiers[p.Casing.Fold(column)] }
	for _, b := range p.binders[p.key(object.Name)] {
		key := p.key(b.object.Name)
		if !pins(b.uses) {
			if p.dropped[key] == nil {
				n.warn(Blocked, "%s %s is bound to %s and could block this, though it does not name %s", b.object.Kind, b.object.Name, object.Name, column)
			}
			continue
		}
		if drop := p.dropped[key]; drop != nil {
			n.after(drop, required)
			continue
		}
		if change := p.changes[key]; change != nil && change.Action == diff.Alter && change.Source.Module != nil {
			next := p.source.of(change.Source)
			if !change.Source.Module.SchemaBound || !next.names(object, p.Casing) || !pins(next) {
				n.after(p.ready[key], required)
				continue
			}
		}
		n.hold(Blocked, "fails while %s %s is bound to %s; take that off first and put it back after", b.object.Kind, b.object.Name, object.Name)
	}
}

// clearComputed does the same for computed columns that use a column.
func (p *planner) clearComputed(n *node, table *schema.Object, column string) {
	for _, other := range table.Table.Columns {
		if other.Computed == "" || !p.Casing.Contains(tsql.ColumnsIn(other.Computed), column) {
			continue
		}
		steps := p.columns[p.key(table.Name)]
		if i := slices.IndexFunc(steps, func(c columnStep) bool { return c.name == p.Casing.Fold(other.Name) }); i >= 0 {
			n.after(steps[i].node, required)
		} else {
			n.hold(Blocked, "fails while the computed column %s uses %s", other.Name, column)
		}
	}
}

// constraintsOn lists the target's constraints that use a column, other tables' foreign keys first.
func (p *planner) constraintsOn(table *schema.Object, column string) []tableConstraint {
	p.survey()
	var found []tableConstraint
	for _, fk := range p.incoming[p.key(table.Name)] {
		if p.Casing.Contains(referencedColumns(table, *fk.constraint), column) {
			found = append(found, fk)
		}
	}
	for i := range table.Constraints {
		if constraint := &table.Constraints[i]; p.Casing.Contains(constraint.Columns, column) {
			found = append(found, tableConstraint{table, constraint})
		}
	}
	return found
}

// nameConstraints says what can block ALTER COLUMN. Putting it back would need it to be compared.
func (p *planner) nameConstraints(n *node, table *schema.Object, c diff.ColumnChange) {
	for _, on := range p.constraintsOn(table, c.Target.Name) {
		if c.Retyped || on.constraint.Kind == schema.PrimaryKey || c.Source.Nullability == schema.NotNull && on.constraint.Kind != schema.Default {
			n.hold(Blocked, "may fail while %s on %s uses %s; take that off first and put it back after", on.constraint.Describe(), on.table.Name, c.Target.Name)
		}
	}
}

// dropConstraints removes what cannot outlive a column, before the column goes.
func (p *planner) dropConstraints(n *node, table *schema.Object, column string) {
	for _, on := range p.constraintsOn(table, column) {
		p.unhook(n, on)
	}
}

// unhook puts n after the removal of a constraint.
func (p *planner) unhook(n *node, on tableConstraint) {
	constraint := on.constraint
	switch drop := p.dropped[p.key(on.table.Name)]; {
	case drop != nil && constraint.Name == "":
		n.after(drop, required)
		return
	case constraint.Name == "" && constraint.Kind != schema.Default:
		n.hold(Blocked, "fails while %s on %s exists; look its name up and remove it first", constraint.Describe(), on.table.Name)
		return
	}
	removal := p.unhooked[constraint]
	if removal == nil {
		removal = p.add(onDemand, Step{Op: DropConstraint, Change: n.step.Change, Object: on.table, Constraints: []schema.Constraint{*constraint}})
		removal.hold(Removes, "removes %s, which stands in the way", constraint.Describe())
		if len(constraint.Columns) > 1 {
			removal.warn(Unscripted, "it covers other columns too, and nothing is scripted in its place")
		}
		p.unhooked[constraint] = removal
		if drop := p.dropped[p.key(on.table.Name)]; drop != nil {
			drop.after(removal, required)
		}
	}
	n.after(removal, required)
}

// linkDrop orders a drop after those of the object's dependents.
func (p *planner) linkDrop(n *node) {
	object := n.step.Object
	p.clearBinders(n, object, "")
	for _, used := range p.existing.of(object).objects {
		if drop := p.dropped[p.key(used.object.Name)]; drop != nil {
			drop.after(n, preferred)
		}
	}
	if n.step.Op.Manual() {
		return
	}
	for _, fk := range p.incoming[p.key(object.Name)] {
		child := p.dropped[p.key(fk.table.Name)]
		switch {
		case fk.table == object:
		case child != nil && !p.refersTo(object, fk.table, map[*schema.Object]bool{}):
			n.after(child, required)
		default:
			p.unhook(n, fk)
		}
	}
	if object.Table != nil && slices.ContainsFunc(object.Table.Columns, func(c schema.Column) bool { return c.Has("GENERATED") }) {
		n.warn(Blocked, "fails while system versioning is on")
	}
}

// refersTo reports whether foreign keys on the target lead from one table to another.
func (p *planner) refersTo(from, to *schema.Object, seen map[*schema.Object]bool) bool {
	for _, fk := range p.incoming[p.key(to.Name)] {
		if !seen[fk.table] {
			seen[fk.table] = true
			if fk.table == from || p.refersTo(from, fk.table, seen) {
				return true
			}
		}
	}
	return false
}

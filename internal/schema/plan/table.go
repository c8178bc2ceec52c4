package plan

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

func (p *planner) createTable(change *diff.Change) *node {
	object := change.Source
	key := p.key(object.Name)
	if !p.target.TableDDL {
		n := p.add(tables, Step{Op: ByHand, Change: change, Object: object})
		n.hold(Unscripted, "T-SQL cannot create a table on a %s; create it in the lakehouse", p.target.Title)
		p.ready[key] = n
		return n
	}
	inside, later := p.partition(object.Constraints)
	n := p.add(tables, Step{Op: CreateTable, Change: change, Object: object, Constraints: inside})
	if len(object.Omitted) > 0 {
		n.hold(Unscripted, "in %s it also has %s, which could not be scripted; add that first", p.Source.Label, strings.Join(object.Omitted, " and "))
	}
	if len(p.Source.Unknown) > 0 {
		n.warn(Unscripted, "%s does not tell its %s, so none are scripted", p.Source.Label, strings.Join(p.Source.Unknown, ", "))
	}
	n.link = func() {
		p.linkUses(n, object, p.source.parts(object, object.Table.Columns, inside, object.Table.Options))
		p.claimNames(n)
		for _, constraint := range later {
			if constraint.Kind == schema.ForeignKey {
				n.after(p.ready[p.key(constraint.References)], preferred)
			}
		}
	}
	p.ready[key] = p.addConstraints(n, tables, later)
	return n
}

// partition says which constraints are written inside CREATE TABLE. Foreign
// keys never are, so that tables can refer to each other.
func (p *planner) partition(constraints []schema.Constraint) (inside, later []schema.Constraint) {
	for _, c := range constraints {
		if c.Placement == schema.OwnStatement || c.Kind == schema.ForeignKey || c.IsKey() && !p.target.EnforcedKeys {
			later = append(later, c)
		} else {
			inside = append(inside, c)
		}
	}
	return inside, later
}

// addConstraints follows a step with its object's constraints and indexes. It
// returns the node after which the object has every key that others can refer to.
func (p *planner) addConstraints(first *node, when phase, constraints []schema.Constraint) *node {
	last, object := first, first.step.Object
	for _, constraint := range constraints {
		step := Step{Op: AddConstraint, Change: first.step.Change, Object: object, Constraints: []schema.Constraint{constraint}}
		n := p.add(when, step)
		n.after(last, required)
		if _, enforced := constraint.Enforced(); !enforced && p.target.EnforcedKeys {
			n.warn(Unscripted, "%s is not enforced in %s, but a %s will enforce it", constraint.Describe(), p.Source.Label, p.target.Title)
		}
		n.link = func() {
			p.claimNames(n)
			p.linkUses(n, object, p.source.parts(object, nil, step.Constraints, ""))
			if constraint.Kind == schema.ForeignKey {
				p.linkForeignKey(n, constraint)
			}
		}
		if constraint.Kind == schema.ForeignKey {
			n.phase = foreignKeys
		} else if constraint.IsKey() || constraint.Kind == schema.Index {
			last = n
		}
	}
	return last
}

func (p *planner) linkForeignKey(n *node, constraint schema.Constraint) {
	key := p.key(constraint.References)
	parent := p.Source.ByName[key]
	if parent == nil {
		p.needOutside(n, p.source.outside[key])
		return
	}
	n.after(p.readyNode(parent), required)

	referenced := referencedColumns(parent, constraint)
	for _, c := range p.columns[key] {
		if p.Casing.Contains(referenced, c.name) || c.rebuilt {
			n.after(c.node, required)
		}
	}
	existing := p.Target.ByName[key]
	if existing != nil && existing.Table != nil && len(p.Target.Unknown) == 0 && p.dropped[key] == nil && p.hasKey(parent, referenced) && !p.hasKey(existing, referenced) {
		n.hold(Blocked, "needs a key on %s that was not found in %s; keys of existing tables are not scripted", parent.Name, p.Target.Label)
	}
}

// referencedColumns are the columns of parent that a foreign key points at.
func referencedColumns(parent *schema.Object, foreignKey schema.Constraint) []string {
	if len(foreignKey.ReferencedColumns) > 0 {
		return foreignKey.ReferencedColumns
	}
	for _, c := range parent.Constraints {
		if c.Kind == schema.PrimaryKey {
			return c.Columns
		}
	}
	return nil
}

func (p *planner) hasKey(table *schema.Object, columns []string) bool {
	return slices.ContainsFunc(table.Constraints, func(c schema.Constraint) bool {
		lacks := func(column string) bool { return !p.Casing.Contains(c.Columns, column) }
		return (c.IsKey() || c.Kind == schema.Index) && !slices.ContainsFunc(columns, lacks)
	})
}

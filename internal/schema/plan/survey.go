package plan

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// binder is an object on the target that pins another: a schema-bound module,
// or a table whose constraint or computed column calls a function.
type binder struct {
	object *schema.Object
	uses   *usage
}

// tableConstraint is a constraint on the target, with the table that has it.
type tableConstraint struct {
	table      *schema.Object
	constraint *schema.Constraint
}

// survey finds what on the target can stand in a step's way, whether or not it is in scope.
func (p *planner) survey() {
	if p.binders != nil {
		return
	}
	p.binders, p.incoming = map[schema.Name][]binder{}, map[schema.Name][]tableConstraint{}
	p.temporal, p.constraintNames = map[schema.Name]*schema.Object{}, map[schema.Name]tableConstraint{}
	for _, object := range slices.Concat(p.Target.Objects, p.Target.Outside) {
		if indexed := p.Target.ByName[p.key(object.Name)]; indexed != nil {
			if indexed.Name != object.Name {
				continue // one of two names that the target takes for the same
			}
			object = indexed
		}
		if object.Table != nil {
			p.surveyTable(object)
		}
		if object.Table != nil || object.Module != nil && object.Module.SchemaBound {
			p.bind(object, p.existing.of(object))
		}
	}
	for _, other := range p.Target.Others {
		if other.Binds != "" {
			p.bind(&schema.Object{Kind: schema.Kind(other.Kind), Name: other.Name}, p.existing.text(other.Binds, other.Name.Schema))
		}
	}
}

func (p *planner) bind(object *schema.Object, uses *usage) {
	for _, used := range uses.objects {
		key := p.key(used.object.Name)
		known := p.binders[key]
		if used.object != object && used.certain && (len(known) == 0 || known[len(known)-1].object != object) {
			p.binders[key] = append(known, binder{object, uses})
		}
	}
}

func (p *planner) surveyTable(table *schema.Object) {
	if history := table.Table.History; history.Name != "" {
		p.temporal[p.key(history)] = table
	}
	for i := range table.Constraints {
		on := tableConstraint{table, &table.Constraints[i]}
		if on.constraint.Kind == schema.ForeignKey {
			key := p.key(on.constraint.References)
			p.incoming[key] = append(p.incoming[key], on)
		}
		if name, ok := sharedName(table, *on.constraint); ok {
			p.constraintNames[p.key(name)] = on
		}
	}
}

// sharedName is a constraint's name among its schema's objects. An index's name belongs to its table alone.
func sharedName(table *schema.Object, c schema.Constraint) (schema.Name, bool) {
	return schema.Name{Schema: table.Name.Schema, Name: c.Name}, c.Name != "" && !c.SystemNamed && c.Kind != schema.Index
}

// claimNames puts n after whatever frees the names that it creates, as when a renamed table keeps its key's name.
func (p *planner) claimNames(n *node) {
	p.survey()
	step := n.step
	var names []schema.Name
	if step.Op == CreateTable || step.Op == DefineModule {
		names = append(names, step.Object.Name)
	}
	for _, constraint := range step.Constraints {
		if name, ok := sharedName(step.Object, constraint); ok {
			names = append(names, name)
		}
	}
	for _, name := range names {
		// Types and schema collections have names of their own.
		if other, taken := p.existing.others[p.key(name)]; taken && other.Kind != "type" && other.Kind != "XML schema collection" {
			n.hold(Blocked, "fails while %s %s has that name", other.Kind, other.Name)
		}
		if on, taken := p.constraintNames[p.key(name)]; taken {
			p.freeName(n, on)
		}
	}
}

func (p *planner) freeName(n *node, on tableConstraint) {
	key := p.key(on.table.Name)
	if drop := p.dropped[key]; drop != nil {
		n.after(drop, required)
		return
	}
	for _, c := range p.columns[key] {
		if c.node.step.Op == DropColumn && p.Casing.Contains(on.constraint.Columns, c.name) {
			p.unhook(n, on)
			return
		}
	}
	if n.step.Op == AddColumn && p.Casing.Same(on.constraint.Column, n.step.Column.Name) {
		return // the column is dropped and added again, and takes the constraint with it
	}
	n.hold(Blocked, "fails while %s on %s has that name; rename one of them", on.constraint.Describe(), on.table.Name)
}

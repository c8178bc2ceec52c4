package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

// model is a copy of the target that steps are applied to, under the names that the renames give.
type model struct {
	casing      schema.Casing
	objects     map[id]*schema.Object
	schemas     []schema.Schema
	permissions []schema.Permission
	// saved has the permissions that a batch will grant again.
	saved map[id][]schema.Permission
	// added has the keys of objects in the order in which they came.
	added []id
	// altered has the objects that are its own, with their tables. It shares the others with the original.
	altered map[*schema.Object]bool
	// triggers lists those that were ever put on an object.
	triggers map[id][]id
	// features are by the folded name of their owner.
	features map[schema.Name][]*schema.Feature
}

// replay lists the steps that are not omitted as a model takes them: the renames first, and the rest under the new names.
func replay(order []*node, omitted func(*Step) bool) (steps []*Step, renames []schema.Rename) {
	for _, n := range order {
		switch step := cmp.Or(n.planned, n.step); {
		case omitted(n.step):
		case step.Op == RenameColumn:
			renames = append(renames, schema.Rename{From: step.Object.Name, To: step.Object.Name, FromColumn: step.OldName, ToColumn: step.Column.Name})
		case step.Op == RenameObject && step.Object.Kind != schema.KindType:
			renames = append(renames, schema.Rename{From: step.Was.Name, To: step.Object.Name})
		case !n.skipped:
			steps = append(steps, step)
		}
	}
	return steps, renames
}

func newModel(db *schema.Database, casing schema.Casing, renames ...schema.Rename) *model {
	if len(renames) > 0 {
		db = diff.WithRenames(db, renames, casing)
	}
	m := &model{
		casing: casing, objects: make(map[id]*schema.Object, len(db.Objects)), schemas: slices.Clone(db.Schemas), permissions: slices.Clone(db.Permissions),
		saved: map[id][]schema.Permission{}, altered: map[*schema.Object]bool{}, triggers: map[id][]id{}, added: make([]id, 0, len(db.Objects)),
	}
	for _, object := range slices.Concat(db.Outside, db.OutsideExtras, db.Objects, db.Types, db.Extras) {
		switch {
		case object.Problem != nil:
		case len(object.Rivals)+len(object.Edits) > 0:
			m.put(object)
		default:
			m.share(object)
		}
	}
	m.features = map[schema.Name][]*schema.Feature{}
	for _, f := range db.Features {
		key := casing.Key(f.On.Name)
		m.features[key] = append(m.features[key], f)
	}
	return m
}

func (m *model) id(object *schema.Object) id {
	return id{m.casing.Key(object.Name), object.Kind == schema.KindType}
}

// put stores a copy that the model may change.
func (m *model) put(object *schema.Object) *schema.Object {
	object = new(*object)
	object.Rivals, object.Edits, object.Constraints = nil, nil, slices.Clone(object.Constraints)
	m.share(object)
	return object
}

// share stores an object as it is.
func (m *model) share(object *schema.Object) {
	key := m.id(object)
	if object.Trigger != nil {
		on := id{Name: m.casing.Key(object.Trigger.On)}
		m.triggers[on] = append(m.triggers[on], key)
	}
	m.objects[key], m.added = object, append(m.added, key)
}

// own returns an object that may be changed, also in its table, or nil.
func (m *model) own(key id) *schema.Object {
	object := m.objects[key]
	if object != nil && !m.altered[object] {
		if object = m.put(object); object.Table != nil {
			object.Table = object.Table.Clone()
		}
		m.altered[object] = true
	}
	return object
}

// database returns the model as a side that can tell all that it has.
func (m *model) database(label string) *schema.Database {
	db := &schema.Database{Label: label, Schemas: m.schemas, Permissions: m.permissions, FeaturesRead: true}
	for _, owner := range slices.SortedFunc(maps.Keys(m.features), schema.Name.Compare) {
		db.Features = append(db.Features, m.features[owner]...)
	}
	objects := make([]*schema.Object, 0, len(m.added))
	for _, key := range m.added {
		if object := m.objects[key]; object != nil {
			objects = append(objects, object)
		}
	}
	slices.SortFunc(objects, (*schema.Object).Compare)
	for _, object := range slices.Compact(objects) {
		if object.Kind.Extra() {
			db.Extras = append(db.Extras, object)
		} else {
			db.Objects = append(db.Objects, object)
		}
	}
	return db
}

// isOn tests for an object's permissions, or those of one of its columns.
func (m *model) isOn(object *schema.Object, column *schema.Column) func(schema.Permission) bool {
	return func(p schema.Permission) bool {
		return (id{m.casing.Key(p.On), p.Class == schema.OnType}) == m.id(object) && (column == nil || m.casing.Same(p.Column, column.Name))
	}
}

func (m *model) apply(step *Step) {
	if m.applyToFeatures(step) {
		return
	}
	switch step.Op {
	case CreateSchema:
		m.schemas = append(m.schemas, schema.Schema{Name: step.Change.Name.Schema})
	case DropSchema:
		gone := step.Change.Name.Schema
		m.schemas = slices.DeleteFunc(m.schemas, func(s schema.Schema) bool { return m.casing.Same(s.Name, gone) })
		m.permissions = slices.DeleteFunc(m.permissions, func(p schema.Permission) bool { return m.casing.Same(p.On.Schema, gone) })
	case Grant, Revoke:
		m.permit(*step.Permission, step.Op == Grant)
	case SaveGrants:
		m.saved[m.id(step.Object)] = append(m.saved[m.id(step.Object)], keep(m.permissions, m.isOn(step.Object, step.Column))...)
	case RestoreGrants:
		for _, p := range keep(m.saved[m.id(step.Object)], m.isOn(step.Object, step.Column)) {
			m.permit(p, true)
		}
	case CreateTable, DefineModule, SwapTable:
		object := m.put(step.Object)
		object.Constraints = nil
		m.addConstraints(object, step.Constraints)
	case CreateObject, AlterSequence, ToggleTrigger:
		if !step.IfMissing {
			m.put(step.Object)
		}
	case DropObject:
		m.drop(step.Object)
	case RenameObject:
		if step.Object.Kind == schema.KindType {
			m.drop(step.Was)
		}
	case RefreshView, Backfill, RenameColumn, Rebuild, Reseed, ByHand:
	default:
		m.alter(m.own(m.id(step.Object)), step)
	}
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func (m *model) permit(p schema.Permission, held bool) {
	m.permissions = slices.DeleteFunc(m.permissions, func(other schema.Permission) bool { return other.Key(m.casing) == p.Key(m.casing) })
	table := m.objects[id{Name: m.casing.Key(p.On)}]
	if held && (p.Column == "" || table == nil || table.Table == nil || m.columnAt(table, p.Column) >= 0) {
		m.permissions = append(m.permissions, p)
	}
}

func (m *model) columnAt(table *schema.Object, name string) int {
	return slices.IndexFunc(table.Table.Columns, func(c schema.Column) bool { return m.casing.Same(c.Name, name) })
}

func (m *model) drop(object *schema.Object) {
	m.permissions = slices.DeleteFunc(m.permissions, m.isOn(object, nil))
	gone := m.id(object)
	delete(m.objects, gone)
	for _, key := range m.triggers[gone] {
		if other := m.objects[key]; other != nil && other.Trigger != nil && (id{Name: m.casing.Key(other.Trigger.On)}) == gone {
			delete(m.objects, key)
		}
	}
}

// addConstraints forgets the names that the engine chose elsewhere, as it will choose others here.
func (m *model) addConstraints(table *schema.Object, list []schema.Constraint) {
	for _, c := range list {
		if c.SystemNamed && !c.Disabled {
			c.Name, c.SystemNamed = "", false
		}
		table.Constraints = append(table.Constraints, c)
	}
}

func (m *model) alter(object *schema.Object, step *Step) {
	// A step for a person, or about what was not read, leaves the model without what later steps act on.
	if object == nil || step.Column != nil && (object.Table == nil || step.Op != AddColumn && m.columnAt(object, step.Column.Name) < 0) {
		return
	}
	table, wanted := object.Table, step.Object.Table
	switch step.Op {
	case AddConstraint:
		m.addConstraints(object, step.Constraints)
	case DropConstraint, RenameConstraint, ToggleConstraint:
		i := slices.IndexFunc(object.Constraints, func(c schema.Constraint) bool {
			return step.Op == DropConstraint && sameConstraint(c, step.Constraints[0]) || step.Op != DropConstraint && c.Name == step.OldName
		})
		if object.Constraints = slices.Delete(object.Constraints, max(i, 0), i+1); step.Op != DropConstraint {
			object.Constraints = append(object.Constraints, step.Constraints[0])
		}
	case AddColumn:
		table.Columns = append(table.Columns, *step.Column)
		m.addConstraints(object, step.Constraints)
	case DropColumn:
		i := m.columnAt(object, step.Column.Name)
		table.Columns, m.permissions = slices.Delete(table.Columns, i, i+1), slices.DeleteFunc(m.permissions, m.isOn(object, step.Column))
	case AddPeriod:
		table.Period, table.PeriodStart, table.PeriodEnd = wanted.Period, wanted.PeriodStart, wanted.PeriodEnd
		table.Columns = slices.DeleteFunc(table.Columns, func(c schema.Column) bool { return c.Name == wanted.PeriodStart || c.Name == wanted.PeriodEnd })
		table.Columns = append(table.Columns, keep(wanted.Columns, func(c schema.Column) bool { return c.Generated != "" })...)
		m.addConstraints(object, step.Constraints)
	case DropPeriod:
		table.Period, table.PeriodStart, table.PeriodEnd = "", "", ""
		for i := range table.Columns {
			table.Columns[i].Generated, table.Columns[i].Hidden = "", false
		}
	case StartVersioning:
		table.Versioned, table.History, table.Retention = true, wanted.History, wanted.Retention
	case StopVersioning:
		table.Versioned, table.History, table.Retention = false, schema.Name{}, ""
	default:
		table.Columns[m.columnAt(object, step.Column.Name)] = *step.Column
	}
}

package threeway

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/feature"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// aim gathers what is taken from the target. Among its objects, nil is one that the target lacks.
type aim struct {
	*diff.Result
	source, target *schema.Database
	objects        map[diff.Identity]*schema.Object
	permissions    map[schema.Permission]bool
	features       map[schema.FeatureKey]bool
	// wholes has what is taken with all that is on it.
	wholes map[diff.Identity]bool
}

func newAim(source, target *schema.Database, r *diff.Result) *aim {
	return &aim{r, source, target, map[diff.Identity]*schema.Object{}, map[schema.Permission]bool{}, map[schema.FeatureKey]bool{}, map[diff.Identity]bool{}}
}

// draft is the aim's own copy of the source's object.
func (a *aim) draft(change *diff.Change) *schema.Object {
	id := a.Identity(change)
	if a.objects[id] == nil {
		object := *change.Source
		object.Constraints, object.Rivals = slices.Clone(object.Constraints), nil
		if object.Table != nil {
			object.Table = object.Table.Clone()
		}
		a.objects[id] = &object
	}
	return a.objects[id]
}

func (a *aim) forget(change *diff.Change) {
	delete(a.objects, a.Identity(change))
	for _, f := range change.Features {
		delete(a.features, cmp.Or(f.Source, f.Target).Key(a.Casing))
	}
}

func (a *aim) takeWhole(change *diff.Change) {
	id := a.Identity(change)
	if a.wholes[id] = true; change.Source != nil || change.Target != nil {
		a.objects[id] = change.Target
	}
}

func (a *aim) takeDefinition(change *diff.Change) {
	object, target := a.draft(change), change.Target
	if object.Module == nil {
		*object = *target
		return
	}
	if object.Module = target.Module; object.Trigger != nil {
		object.Trigger = &schema.Trigger{On: target.Trigger.On, Disabled: object.Trigger.Disabled}
	}
}

func (a *aim) takeState(change *diff.Change) {
	object := a.draft(change)
	object.Trigger = &schema.Trigger{On: object.Trigger.On, Disabled: change.Target.Trigger.Disabled}
}

func (a *aim) takeSettings(change *diff.Change) {
	table := a.draft(change).Table
	columns := table.Columns
	*table = *change.Target.Table
	table.Columns = columns
}

func columnAt(columns []schema.Column, name string, casing schema.Casing) int {
	return slices.IndexFunc(columns, func(c schema.Column) bool { return casing.Same(c.Name, name) })
}

// takeOrder puts the columns that both sides have in the target's order. The source's new ones stay where they are.
func (a *aim) takeOrder(change *diff.Change) {
	columns := a.draft(change).Table.Columns
	var shared []schema.Column
	var places []int
	for _, column := range change.Target.Table.Columns {
		if i := columnAt(columns, column.Name, a.Casing); i >= 0 {
			shared, places = append(shared, columns[i]), append(places, i)
		}
	}
	slices.Sort(places)
	for n, i := range places {
		columns[i] = shared[n]
	}
}

func (a *aim) takeColumn(change *diff.Change, c diff.ColumnChange) {
	object := a.draft(change)
	table, name := object.Table, cmp.Or(c.Source, c.Target).Name
	// Constraints that are not compared come and go with their column.
	follows := func(k schema.Constraint) bool { return !a.Full && a.Casing.Contains(uses(k), name) }
	switch at := columnAt(table.Columns, name, a.Casing); {
	case c.Target == nil:
		table.Columns, object.Constraints = slices.Delete(table.Columns, at, at+1), slices.DeleteFunc(object.Constraints, follows)
	case c.Source == nil:
		// Behind its neighbour in the target, it comes before the source's new columns, which will be added last.
		earlier := change.Target.Table.Columns[:columnAt(change.Target.Table.Columns, name, a.Casing)]
		for i := len(earlier) - 1; i >= 0 && at < 0; i-- {
			at = columnAt(table.Columns, earlier[i].Name, a.Casing)
		}
		table.Columns = slices.Insert(table.Columns, at+1, *c.Target)
		for _, k := range change.Target.Constraints {
			if k.Kind == schema.Default && follows(k) {
				object.Constraints = append(object.Constraints, k)
			}
		}
	case a.Full && !a.Target.ColumnsOnly || c.Source.Computed != "" || c.Target.Computed != "":
		table.Columns[at] = *c.Target
		table.Columns[at].Name = name
	default:
		column := &table.Columns[at]
		if column.Type, column.Nullability = c.Target.Type, c.Target.Nullability; !tsql.TakesCollation(column.Type) {
			column.Collation = ""
		}
		if c.Reidentified {
			column.Identity = c.Target.Identity
		}
	}
}

func (a *aim) takeConstraint(change *diff.Change, c diff.ConstraintChange) {
	object := a.draft(change)
	if c.Source != nil {
		object.Constraints = slices.DeleteFunc(object.Constraints, func(k schema.Constraint) bool { return reflect.DeepEqual(k, *c.Source) })
	}
	if c.Target != nil && !slices.ContainsFunc(object.Constraints, func(k schema.Constraint) bool { return reflect.DeepEqual(k, *c.Target) }) {
		object.Constraints = append(object.Constraints, *c.Target)
	}
}

// uses lists the names in a constraint that may be columns of its table.
func uses(c schema.Constraint) []string {
	return slices.Concat(c.Columns, c.Index.KeyNames(), c.Index.Included, c.Index.Order, tsql.ColumnsIn(c.Index.Filter))
}

// dangling says why changes to different parts of a table do not fit together. It is empty if they do.
func (a *aim) dangling(change *diff.Change) string {
	object := cmp.Or(a.objects[a.Identity(change)], change.Source)
	if object == nil || object.Table == nil {
		return ""
	}
	for _, c := range change.Columns {
		if name := cmp.Or(c.Source, c.Target).Name; columnAt(object.Table.Columns, name, a.Casing) < 0 {
			if user := a.userOf(change, object, name); user != "" {
				return fmt.Sprintf("one side dropped column %s, which the other's %s needs", name, user)
			}
		}
	}
	switch {
	case len(object.Table.Columns) == 0 && len(change.Columns) > 0:
		return "together, the two sides dropped all its columns"
	case count(object.Table.Columns, func(c schema.Column) bool { return c.Identity != nil }) > 1:
		return "each side has its own IDENTITY column"
	case count(object.Constraints, func(c schema.Constraint) bool { return c.Index.Clustered && !c.NotEnforced }) > 1:
		return "each side has its own clustered index"
	default:
		return ""
	}
}

// userOf names something of a merged table that needs a column, or is empty.
func (a *aim) userOf(change *diff.Change, object *schema.Object, column string) string {
	if i := slices.IndexFunc(object.Constraints, func(c schema.Constraint) bool { return a.Casing.Contains(uses(c), column) }); i >= 0 {
		return diff.Title(&object.Constraints[i])
	}
	if i := slices.IndexFunc(object.Table.Columns, func(c schema.Column) bool { return a.Casing.Contains(tsql.ColumnsIn(c.Computed), column) }); i >= 0 {
		return "column " + object.Table.Columns[i].Name
	}
	for _, f := range change.Features {
		kept := f.Source
		if a.features[cmp.Or(f.Source, f.Target).Key(a.Casing)] {
			kept = f.Target
		}
		if kept != nil && (kept.On.Class == schema.OfColumn && a.Casing.Same(kept.On.Member, column) || a.Casing.Contains(feature.Columns(kept, change.Name, a.Casing), column)) {
			return kept.Title()
		}
	}
	return ""
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// holds reports whether the aim has an object in a schema.
func (a *aim) holds(name string) bool {
	objects, extras, _ := a.allObjects()
	return slices.ContainsFunc(append(objects, extras...), func(o *schema.Object) bool { return a.Casing.Same(o.Name.Schema, name) })
}

func (a *aim) allObjects() (objects, extras, borrowed []*schema.Object) {
	for _, object := range a.objects {
		if object != nil {
			borrowed = append(borrowed, object)
		}
	}
	schema.SortByName(borrowed, func(o *schema.Object) schema.Name { return o.Name })
	kept := slices.DeleteFunc(slices.Concat(a.source.Objects, a.source.Extras), func(o *schema.Object) bool {
		if o.Trigger != nil && !a.Full {
			// A trigger that is not compared goes with its table.
			table, taken := a.objects[diff.Identify(schema.KindTable, o.Trigger.On, a.Casing)]
			return taken && table == nil
		}
		_, taken := a.objects[diff.Identify(o.Kind, o.Name, a.Casing)]
		return taken
	})
	for _, object := range append(kept, borrowed...) {
		if object.Kind.Extra() {
			extras = append(extras, object)
		} else {
			objects = append(objects, object)
		}
	}
	return objects, extras, borrowed
}

func (a *aim) finish() (db *schema.Database, borrowed []*schema.Object) {
	db = new(*a.source)
	db.Objects, db.Extras, borrowed = a.allObjects()
	db.Schemas = splice(a.source.Schemas, a.target.Schemas, func(s schema.Schema) bool {
		return a.wholes[diff.Identify(schema.KindSchema, schema.Name{Schema: s.Name}, a.Casing)]
	})
	onWhole := func(p schema.Permission) bool { return a.wholes[diff.Identify(p.Class.Kind(), p.On, a.Casing)] }
	theirs := a.target.Permissions
	if !a.Permissions {
		theirs = nil
	}
	db.Permissions = splice(a.source.Permissions, theirs, func(p schema.Permission) bool { return a.permissions[p.Key(a.Casing)] || onWhole(p) })
	theirFeatures := slices.DeleteFunc(slices.Clone(a.target.Features), func(f *schema.Feature) bool { return !a.Compares(f.Kind.Feature()) })
	db.Features = splice(a.source.Features, theirFeatures, func(f *schema.Feature) bool {
		on := cmp.Or(f.On, schema.Owner{Kind: f.Kind, Name: f.Name})
		return a.features[f.Key(a.Casing)] || a.wholes[diff.Identify(on.Kind, on.Name, a.Casing)] || !a.Full && a.onLostColumn(on)
	})
	slices.SortStableFunc(db.Features, func(x, y *schema.Feature) int { return x.Key(a.Casing).Compare(y.Key(a.Casing)) })
	return db, borrowed
}

func (a *aim) onLostColumn(on schema.Owner) bool {
	table := a.objects[diff.Identify(on.Kind, on.Name, a.Casing)]
	return on.Class == schema.OfColumn && table != nil && table.Table != nil && columnAt(table.Table.Columns, on.Member, a.Casing) < 0
}

// splice has the target's items of those that are taken, and the source's of the rest.
func splice[T any](source, target []T, taken func(T) bool) []T {
	return append(slices.DeleteFunc(slices.Clone(source), taken), slices.DeleteFunc(slices.Clone(target), func(item T) bool { return !taken(item) })...)
}

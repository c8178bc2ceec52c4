package impact

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
	"github.com/sqlparity/sqlparity/internal/schema/validate"
)

// analysis holds the two worlds of one comparison. Its maps by name are by Casing.Key.
type analysis struct {
	*diff.Result
	*Transition
	// shortfall is the way from the source to what the script makes of the target.
	shortfall func() *Transition
	impact    *Impact
	checkers  checkers
	changes   map[schema.Name]*diff.Change
	// dropped are the modules that only the target has.
	dropped    []*schema.Object
	fromSource map[*schema.Object]bool
	// unscripted holds the source's objects that the comparison leaves out.
	unscripted map[schema.Name]*schema.Object
}

func newAnalysis(result *diff.Result, impact *Impact) *analysis {
	a := &analysis{
		Result: result, impact: impact, changes: map[schema.Name]*diff.Change{},
		fromSource: map[*schema.Object]bool{}, unscripted: map[schema.Name]*schema.Object{},
	}
	for _, object := range slices.Concat(result.Source.Extras, result.Source.Outside, result.Source.OutsideExtras) {
		if object.Kind != schema.KindType {
			a.unscripted[a.Casing.Key(object.Name)] = object
		}
	}
	for _, change := range result.Changes {
		if change.Kind != schema.KindType && (change.Source != nil || change.Target != nil) {
			a.changes[a.Casing.Key(change.Name)] = change
		}
	}
	after := Index(result, a.outcome())
	a.Transition = Between(result.Before.Bind(asTarget(result)), after, result.Renamed)
	a.hidesDefaults = result.Source.ColumnsOnly || result.Target.ColumnsOnly
	a.shortfall = sync.OnceValue(func() *Transition {
		t := Between(result.Source.Bind(asTarget(result)), after, nil)
		t.hidesDefaults = a.hidesDefaults
		return t
	})
	a.checkers = a.newCheckers()
	return a
}

// outcome lists what the target has once the whole script has run. Of two with one name, the later counts.
func (a *analysis) outcome() []*schema.Object {
	objects := slices.DeleteFunc(a.Target.All(), func(o *schema.Object) bool {
		change := a.changes[a.Casing.Key(o.Name)]
		drops := change != nil && change.Action == diff.Drop && o.Kind != schema.KindType
		if drops && o.Module != nil {
			a.dropped = append(a.dropped, o)
		}
		return drops
	})
	for key, object := range a.Source.ByName {
		switch change := a.changes[key]; {
		case change != nil && change.Action == diff.Alter && object.Table != nil && (!a.Full || a.Source.ColumnsOnly):
			objects = append(objects, a.withNewColumns(change.Target, object))
		// The source's copy of an unchanged module has the file and lines that a person would edit.
		case change == nil && object.Module != nil && object.Module.BodyLine > 0, change != nil && change.Action != diff.Unknown:
			objects, a.fromSource[object] = append(objects, object), true
		}
	}
	return slices.AppendSeq(objects, maps.Values(a.Source.TypesByName))
}

// withNewColumns is a table of which only the columns are compared. It keeps its identity, defaults and indexes.
func (a *analysis) withNewColumns(old, wanted *schema.Object) *schema.Object {
	kept := map[string]*schema.Column{}
	for i, column := range old.Table.Columns {
		kept[a.Casing.Fold(column.Name)] = &old.Table.Columns[i]
	}
	table := new(*wanted)
	table.Table, table.Constraints = new(*wanted.Table), slices.Clone(old.Constraints)
	table.Table.Columns = slices.Clone(wanted.Table.Columns)
	for i, column := range table.Table.Columns {
		if was := kept[a.Casing.Fold(column.Name)]; was != nil {
			table.Table.Columns[i].Identity = was.Identity
		}
	}
	for _, c := range wanted.Constraints {
		if c.Column != "" && kept[a.Casing.Fold(c.Column)] == nil {
			table.Constraints = append(table.Constraints, c)
		}
	}
	return table
}

func (a *analysis) examineObject(object *schema.Object) {
	uses := map[schema.Name]bool{}
	for _, constraint := range object.Constraints {
		if constraint.Kind == schema.ForeignKey {
			uses[a.Casing.Key(constraint.References)] = true
		}
	}
	if trigger := object.Trigger; trigger != nil && trigger.On.Name != "" {
		if a.after.Get(trigger.On) == nil {
			return // It goes with its table.
		}
		uses[a.Casing.Key(trigger.On)] = true
	}
	if object.Module != nil {
		maps.Copy(uses, a.examineModule(object))
	} else if object.Problem != nil && object.Kind != schema.KindTable && len(a.gone()) > 0 {
		a.impact.Broken = append(a.impact.Broken, Break{Module: object, Remarks: []string{"its text could not be read"}})
	}
	delete(uses, a.Casing.Key(object.Name))
	for key := range uses {
		a.impact.UsedBy[key] = append(a.impact.UsedBy[key], object)
	}
}

// leftBehind reports whether the source has another text for a module that the script does not touch.
func (a *analysis) leftBehind(module *schema.Object) bool {
	wanted := a.unscripted[a.Casing.Key(module.Name)]
	return wanted != nil && wanted.Module != nil && tsql.CompareText(wanted.Module.Body, module.Module.Body) > tsql.Formatting
}

// examineModule records a module's breaks, and returns what it uses.
func (a *analysis) examineModule(module *schema.Object) map[schema.Name]bool {
	age, change := Old, a.changes[a.Casing.Key(module.Name)]
	if change != nil && (change.Redefined || change.Target == nil) {
		age = New
	}
	var problems []validate.Problem
	found := a.examine(module, age, func(module *schema.Object, each func(bind.Reference)) (unread bind.Unread) {
		problems, unread = a.checkers.after.Object(module, each)
		return unread
	})
	if age == New && change.Target != nil && len(found.breaks) == 0 && (a.Filter.Narrows() || a.WiderScope.Full > 0) {
		found.breaks = a.unmet(module)
	}
	for _, b := range found.breaks {
		if name := a.newName(b.Object); name != b.Object || a.after.Get(name) == nil || !b.Certain {
			found.uses[a.Casing.Key(name)] = true
		}
	}
	switch {
	case change != nil && change.Action == diff.Drop:
		// It is gone in the end, and until then the plan holds whatever would break it.
		return found.uses
	case len(found.breaks) > 0:
		a.explain(module, change, found.breaks)
		a.impact.Broken = append(a.impact.Broken, found.breaks...)
	case found.unread.Dynamic && len(a.gone()) > 0:
		a.impact.Opaque = append(a.impact.Opaque, module.Name)
	}
	a.sortErrors(module, problems, found.breaks)
	return found.uses
}

// unmet lists what a module's new text relies on in the source, and the script does not bring as it is not compared.
func (a *analysis) unmet(module *schema.Object) []Break {
	breaks := slices.DeleteFunc(a.shortfall().Breaks(module, New), func(b Break) bool {
		outside := a.unscripted[a.Casing.Key(b.Object)]
		return !b.Certain || b.Column == "" && (outside == nil || outside.Kind.Extra() || len(a.Target.Gaps) > 0)
	})
	for i := range breaks {
		breaks[i].Remarks = append(breaks[i].Remarks, "it is otherwise in "+a.Source.Label+", which this comparison leaves out")
	}
	return breaks
}

// explain gives a module's breaks their lines, and the remarks that do not come from its text.
func (a *analysis) explain(module *schema.Object, change *diff.Change, breaks []Break) {
	var remarks []string
	if change != nil && change.Action == diff.Unknown {
		remarks = append(remarks, "it was not compared, and its definition may be another")
	}
	if module.Trigger != nil && module.Trigger.Disabled {
		remarks = append(remarks, "it is disabled")
	}
	sure := remarks == nil
	if a.leftBehind(module) {
		remarks = append(remarks, a.Source.Label+" has another definition, which this comparison leaves out")
	}
	for i := range breaks {
		b := &breaks[i]
		if object := cmp.Or(a.after.Get(b.Object), a.after.Find(schema.KindType, b.Object)); object != nil {
			declared := func(p bind.Parameter) bool { return p.Name == b.Column }
			b.Clash = b.Column == "" || a.after.Shape(object).Find(a.Casing.Fold(b.Column)).Name != "" ||
				object.Module != nil && slices.ContainsFunc(a.after.Parameters(object), declared)
		}
		b.Certain, b.Remarks = b.Certain && sure, slices.Concat(a.renamedTo(*b), b.Remarks, remarks)
	}
	a.locate(module, breaks)
}

func (a *analysis) renamedTo(b Break) []string {
	if name := a.newName(b.Object); name != b.Object && b.Column == "" {
		return []string{"renamed to " + name.String()}
	}
	if name := a.newColumnName(b.Object, b.Column); name != "" {
		return []string{"renamed to " + name}
	}
	return nil
}

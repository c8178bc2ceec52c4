package plan

import (
	"cmp"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/feature"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// effect is what a step and a feature do to each other. The step is on one of the objects that the feature rests on.
type effect int

const (
	unaffected effect = iota
	// blocks is a step that fails while the feature exists, and loses one that takes it away.
	blocks
	loses
)

func effectOn(f *schema.Feature, step *Step, casing schema.Casing) effect {
	when := func(condition bool, e effect) effect {
		if condition {
			return e
		}
		return unaffected
	}
	hit := cmp.Or(when(feature.Of(f.Kind).Attached, loses), blocks)
	switch {
	case f.Kind.Feature() == schema.PartStorage:
		return unaffected
	case !onOwner(f, step, casing):
		return when(step.Op == DropObject && onMember(f, step, casing), loses)
	}
	switch step.Op {
	case DropObject:
		return cmp.Or(when(f.Kind == schema.KindPolicy, blocks), loses)
	case SwapTable:
		return hit
	case DefineModule:
		// ALTER resets a trigger's order, and takes a view's indexes off.
		resets := f.Kind != schema.KindProperty || f.On.Class == schema.OfIndex
		if f.Kind == schema.KindPolicy {
			return when(step.Was != nil && feature.Bound(f), blocks)
		}
		return when(step.Was != nil && resets, hit)
	case Rebuild, RenameObject:
		return when(f.Kind == schema.KindPolicy, blocks)
	case DropColumn:
		return when(usesColumn(f, step, casing), hit)
	case AlterColumn:
		return when(hit == blocks && usesColumn(f, step, casing), blocks)
	case RenameColumn:
		return when(f.Kind == schema.KindPolicy && usesColumn(f, step, casing) || casing.Contains(tsql.ColumnsIn(f.Filter), step.Column.Name), blocks)
	case DropConstraint:
		return when(onMember(f, step, casing), hit)
	case RenameConstraint:
		return when(casing.Same(indexOf(f), step.OldName), blocks)
	default:
		return unaffected
	}
}

// onOwner is false for a step on a table's trigger, or on a type that has the owner's name.
func onOwner(f *schema.Feature, step *Step, casing schema.Casing) bool {
	return (f.On.Kind == schema.KindType) == (step.Object.Kind == schema.KindType) && (f.Kind == schema.KindPolicy && step.Object.Trigger == nil || casing.Key(f.On.Name) == casing.Key(step.Object.Name))
}

func usesColumn(f *schema.Feature, step *Step, casing schema.Casing) bool {
	return casing.Contains(feature.Columns(f, step.Object.Name, casing), step.Column.Name)
}

// indexOf is the index or constraint that a feature rests on.
func indexOf(f *schema.Feature) string {
	if f.On.Class == schema.OfIndex || f.On.Class == schema.OfConstraint {
		return f.On.Member
	}
	return f.Index
}

// onMember reports whether a step is on the trigger, index or constraint that a feature rests on.
func onMember(f *schema.Feature, step *Step, casing schema.Casing) bool {
	if step.Object.Trigger != nil {
		return f.On.Class == schema.OfTrigger && casing.Same(f.On.Member, step.Object.Name.Name)
	}
	return slices.ContainsFunc(step.Constraints, func(c schema.Constraint) bool {
		return c.Name != "" && casing.Same(c.Name, indexOf(f)) || f.Kind.Feature() == schema.PartStorage && f.On.Class == "" && c.Index.Clustered
	})
}

// makes reports whether a step creates or names something that a feature rests on.
func makes(f *schema.Feature, step *Step, casing schema.Casing) bool {
	if onMember(f, step, casing) {
		return true
	}
	switch step.Op {
	case CreateTable, CreateObject, SwapTable, RenameObject:
		return onOwner(f, step, casing)
	case DefineModule:
		return onOwner(f, step, casing) && (step.Was == nil || f.Kind != schema.KindProperty || f.On.Class != "")
	case ByHand:
		return step.Change.Target == nil || step.Copy != nil && f.On.Class+f.Index != ""
	case AddColumn, RenameColumn:
		return usesColumn(f, step, casing)
	case AddPeriod:
		return f.On.Class == schema.OfColumn
	case AlterColumn, DropColumn, DropAttribute:
		// A key must be NOT NULL, and a compressed table has no sparse column.
		return f.Kind == schema.KindCompression && f.On.Class == "" && step.Op == DropAttribute || f.Kind == schema.KindFullTextIndex && step.Op == AlterColumn
	default:
		return false
	}
}

// applyToFeatures has the model's features follow a step, and reports whether that was all there is to it.
func (m *model) applyToFeatures(step *Step) bool {
	if step.Features == nil {
		if step.Object != nil && len(m.features) > 0 {
			m.loseFeatures(step, step.Object.Name)
			if t := step.Object.Trigger; t != nil {
				m.loseFeatures(step, t.On)
			}
		}
		return false
	}
	for _, c := range step.Features {
		f := cmp.Or(c.Source, c.Target)
		switch key := f.Key(m.casing); {
		case step.Op == ByHand:
		case f.Kind == schema.KindCompression:
			m.compress(f)
		default:
			owner := key.On.Name
			if m.features[owner] = slices.DeleteFunc(m.features[owner], func(old *schema.Feature) bool { return old.Key(m.casing) == key }); c.Source != nil {
				m.features[owner] = append(m.features[owner], f)
			}
		}
	}
	return true
}

func (m *model) loseFeatures(step *Step, owner schema.Name) {
	if key := m.casing.Key(owner); owner.Name != "" && m.features[key] != nil {
		m.features[key] = slices.DeleteFunc(m.features[key], func(f *schema.Feature) bool { return f.On.IsObject() && effectOn(f, step, m.casing) == loses })
	}
}

func (m *model) compress(f *schema.Feature) {
	object := m.own(id{Name: m.casing.Key(f.On.Name)})
	if object == nil {
		return
	}
	i := slices.IndexFunc(object.Constraints, func(c schema.Constraint) bool { return c.Indexed() && m.casing.Same(c.Name, f.On.Member) })
	if f.On.Class == "" {
		tsql.Compress(object, nil, f.Values)
	} else if i >= 0 {
		tsql.Compress(object, &object.Constraints[i], f.Values)
	}
}

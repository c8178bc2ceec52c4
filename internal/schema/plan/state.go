package plan

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// State is the target's schema at one point of a script.
type State struct {
	model       *model
	permissions map[schema.Permission]schema.PermissionState
	histories   map[schema.Name]bool
}

// Start is the state in which the first step finds the target.
func (p *Plan) Start() State { return newState(newModel(p.start, p.casing)) }

// AfterRunning is the state that the steps which are not commented out leave.
func (p *Plan) AfterRunning() State { return p.after(isHeld) }

// AfterHeld is the state once the held steps have run too, but for those that need a person first.
func (p *Plan) AfterHeld() State {
	return p.after(func(step *Step) bool { return step.Held && step.NeedsManualStep })
}

func (p *Plan) after(omitted func(*Step) bool) State {
	steps, renames := replay(p.order, omitted)
	m := newModel(p.base, p.casing)
	if len(renames) > 0 {
		m = newModel(m.database(""), p.casing, renames...)
	}
	for _, step := range steps {
		m.apply(step)
	}
	return newState(m)
}

func newState(m *model) State {
	s := State{m, map[schema.Permission]schema.PermissionState{}, map[schema.Name]bool{}}
	for _, p := range m.permissions {
		s.permissions[p.Key(m.casing)] = p.State
	}
	for _, object := range m.objects {
		if object.Table != nil && object.Table.Versioned {
			s.histories[m.casing.Key(object.Table.History)] = true
		}
	}
	return s
}

// Object is nil if nothing has the name. Types have names of their own.
func (s State) Object(kind schema.Kind, name schema.Name) *schema.Object {
	return s.model.objects[s.model.id(&schema.Object{Kind: kind, Name: name})]
}

// Permission is empty for one that is neither granted nor denied.
func (s State) Permission(p schema.Permission) schema.PermissionState {
	return s.permissions[p.Key(s.model.casing)]
}

// IsHistory reports whether the engine keeps a table's columns in step with another's.
func (s State) IsHistory(table schema.Name) bool { return s.histories[s.model.casing.Key(table)] }

// HasFeature reports whether there is a feature of that identity.
func (s State) HasFeature(f *schema.Feature) bool {
	key := f.Key(s.model.casing)
	return slices.ContainsFunc(s.model.features[key.On.Name], func(own *schema.Feature) bool { return own.Key(s.model.casing) == key })
}

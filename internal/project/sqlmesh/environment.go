package sqlmesh

import (
	"cmp"
	"slices"
	"strings"
)

// Production is the environment whose views have the models' own names.
const Production = "prod"

// Environment is a set of model versions, and how their views are named.
type Environment struct {
	Name, SuffixTarget, CatalogOverride string
	// Finalized is unset while a plan is being applied, or if one failed.
	Finalized bool
	// GatewayManaged is set if each model's view is made through the model's own gateway.
	GatewayManaged bool

	positions map[string]int
	snapshots []Snapshot
	// promoted lists the models that have a view here. Nil means all.
	promoted []reference
}

// Snapshots returns the version of each model in the environment.
func (e *Environment) Snapshots() []Snapshot { return e.snapshots }

// Snapshot returns the environment's version of a model.
func (e *Environment) Snapshot(name string) (Snapshot, bool) {
	if i, found := e.positions[name]; found {
		return e.snapshots[i], true
	}
	return Snapshot{}, false
}

// View returns the parts of the name of a model's view, or nil if it has none in the environment.
func (e *Environment) View(s Snapshot) []string {
	parts := s.Parts()
	switch {
	case s.Kind == "EXTERNAL":
		return parts
	case e.promoted != nil && !slices.Contains(e.promoted, reference{s.Name}):
		return nil
	}
	suffixed := slices.Index([]string{"catalog", "schema", "table"}, cmp.Or(strings.ToLower(e.SuffixTarget), "schema"))
	if e.Name == Production {
		suffixed = -1
	}
	if suffixed != 0 {
		parts[0] = cmp.Or(e.CatalogOverride, parts[0])
	}
	if suffixed >= 0 {
		parts[suffixed] += "__" + e.Name
	}
	return parts
}

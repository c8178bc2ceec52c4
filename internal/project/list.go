package project

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// CatalogModel is a model and its default key.
type CatalogModel struct {
	Name string   `json:"name"`
	Key  []string `json:"key"`
}

// List returns the environments and their models, and what kept any from being listed.
func (r *Resolver) List(ctx context.Context, given []workspace.Database) (names []string, listed []CatalogModel, problems []error) {
	note := func(err error) bool {
		if err != nil {
			problems = append(problems, err)
		}
		return err == nil
	}
	state, err := r.State(ctx, given)
	if !note(err) {
		state = nil
	}
	names, listed = append([]string{}, r.environmentNames(state)...), []CatalogModel{}
	var environments []environment
	var snapshots []sqlmesh.Snapshot
	for _, name := range names {
		env, err := r.environment(ctx, workspace.TableSide{Name: name})
		if !note(err) {
			continue
		}
		if mesh, ok := env.(meshEnvironment); ok {
			snapshots = append(snapshots, mesh.Snapshots()...)
		}
		environments = append(environments, env)
	}
	var details map[string]sqlmesh.Details
	if state != nil {
		details, err = state.Details(ctx, snapshots...)
		note(err)
	}
	models, err := modelsOf(ctx, environments, false)
	note(err)
	for i, name := range modelNames(models) {
		key := r.modelDefaults(models[i].Name, details[models[i].Name].Grain).Key
		listed = append(listed, CatalogModel{name, append([]string{}, key...)})
	}
	return names, listed, problems
}

package project

import (
	"context"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// meshChanges finds the models that have another table in one SQLMesh environment than in the other.
// The rest share theirs, so a selector only narrows them.
func (r *Resolver) meshChanges(ctx context.Context, request Request, given [2]workspace.TableSide) (*Changes, error) {
	envs, err := r.meshEnvironments(ctx, *request.SQLMesh, given)
	if err != nil {
		return nil, err
	}
	all, err := modelsOf(ctx, []environment{envs[0], envs[1]}, true)
	if err != nil {
		return nil, err
	}
	changes := &Changes{Labels: [2]string{envs[0].Name, envs[1].Name}}
	names, modified, differing, tags := map[string]string{}, map[string][]string{}, lineage.Set{}, map[string][]string{}
	var nodes []lineage.Node
	for i, name := range modelNames(all) {
		id := all[i].Name
		change, built := meshChange(envs, id)
		if names[id], modified[id], tags[id] = name, change, slices.Compact(slices.Sorted(slices.Values(all[i].Tags))); built {
			changes.Total++
		}
		if nodes = append(nodes, all[i].Node()); change != nil {
			differing[id] = true
		}
	}
	changes.Changed = len(differing)
	graph := lineage.NewGraph(nodes)
	chosen, err := request.choose(graph, differing, names)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(chosen, func(id string, _ bool) bool { return !differing[id] })
	for _, id := range graph.Order(chosen) {
		model := &Model{Name: names[id], Change: modified[id], Parents: namesOf(graph.Nearest(id, chosen), names), Tags: tags[id]}
		if err := changes.locate(ctx, envs, id, model); err != nil {
			return nil, err
		}
		changes.Models = append(changes.Models, model)
	}
	for _, env := range envs {
		if !env.Finalized {
			changes.Gaps = append(changes.Gaps, env.unfinished())
		}
	}
	return changes, nil
}

// meshEnvironments reads the project's settings, unless the sides have their databases.
func (r *Resolver) meshEnvironments(ctx context.Context, o sqlmesh.Options, given [2]workspace.TableSide) (envs [2]meshEnvironment, err error) {
	switch {
	case given[0].Name == given[1].Name && given[0].Database == given[1].Database:
		return envs, fault.New(fault.Usage, "both sides name one environment; give two, such as prod and dev")
	case (given[0].Database == "") != (given[1].Database == ""):
		return envs, fault.New(fault.Usage, "only one side has a database; give both theirs, or one for both with %s", option.DB)
	case given[0].Database == "":
		if r.gateways, err = sqlmesh.ReadConfig(o); err != nil {
			return envs, err
		}
		if r.gateways == nil && len(r.Searched(nil)) == 0 {
			return envs, fault.New(fault.ConfigInvalid, "there is no config.yaml in the project's folder, and a config.py is not run; name the folder with %s, or give the databases with %s and %s",
				option.ProjectDir, option.DB, option.StateDB)
		}
	}
	for i, side := range given {
		env, err := r.environment(ctx, side)
		if err != nil {
			return envs, err
		}
		var inState bool
		if envs[i], inState = env.(meshEnvironment); !inState {
			return envs, fault.New(fault.EnvironmentMissing, "sqlparity.yaml has an environment %q of its own, which hides SQLMesh's; rename it there", side.Name)
		}
	}
	return envs, nil
}

// meshChange is nil for a model whose table both environments share, and for one that has none.
func meshChange(envs [2]meshEnvironment, id string) (change []string, built bool) {
	before, inSource := envs[0].Snapshot(id)
	after, inTarget := envs[1].Snapshot(id)
	switch inSource, inTarget = inSource && before.HasTable(), inTarget && after.HasTable(); {
	case inSource && inTarget:
		return before.ChangesTo(after), true
	case inSource:
		return []string{lineage.Removed}, true
	case inTarget:
		return []string{lineage.New}, true
	}
	return nil, false
}

func (c *Changes) locate(ctx context.Context, envs [2]meshEnvironment, id string, model *Model) error {
	// The target's grain comes first, since it is usually the newer one.
	for i, env := range slices.Backward(envs[:]) {
		if snapshot, found := env.Snapshot(id); !found || !snapshot.HasTable() {
			continue
		}
		table, err := env.locate(ctx, id)
		if fault.Is(err, fault.TableMissing) {
			model.Problem = err
		} else if err != nil {
			return err
		}
		if model.Sides[i] = &table.side; len(table.grain) > 0 && !slices.ContainsFunc(model.Keys, func(key []string) bool { return slices.Equal(key, table.grain) }) {
			model.Keys = append(model.Keys, table.grain)
		}
		if env.Finalized && err == nil {
			c.Warnings = append(c.Warnings, table.warnings...)
		}
	}
	return nil
}

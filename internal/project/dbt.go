package project

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/dbt"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// dbtProject finds the relations of a dbt project's models: production's as the source, and the build's as the target.
type dbtProject struct {
	*Resolver
	project *dbt.Project
	given   [2]workspace.TableSide
	targets [2]dbt.Target
}

func (r *Resolver) dbtChanges(ctx context.Context, request Request, given [2]workspace.TableSide) (*Changes, error) {
	project, err := dbt.Open(*request.Dbt)
	if err != nil {
		return nil, err
	}
	p := dbtProject{Resolver: r, project: project, given: given}
	if p.targets, err = project.Targets([2]bool{given[0].Database == "", given[1].Database == ""}); err != nil {
		return nil, err
	}
	r.Reads(project.Files()...)
	modified, names := project.Current.Changes(project.State), p.names()
	graph := project.Current.Graph(project.State, modified)
	reached, _ := graph.Select("state:modified+")
	chosen, err := request.choose(graph, reached, names)
	if err != nil {
		return nil, err
	}
	for _, set := range []lineage.Set{chosen, reached} {
		maps.DeleteFunc(set, func(id string, _ bool) bool { return names[id] == "" })
	}
	changes := &Changes{Labels: [2]string{p.targets[0].Label, p.targets[1].Label}, Total: len(names), Changed: len(reached), Warnings: project.Warnings}
	keys, oldKeys, unbuilt := project.Current.Keys(), project.State.Keys(), project.Unbuilt(graph, modified)
	for _, id := range graph.Order(chosen) {
		model := &Model{Name: names[id], Change: modified[id], Parents: namesOf(graph.Nearest(id, chosen), names), Keys: keys[id]}
		if model.Change == nil {
			model.Change = []string{map[bool]string{true: lineage.Upstream, false: lineage.Selected}[reached[id]]}
		}
		for _, key := range oldKeys[id] {
			if !slices.ContainsFunc(model.Keys, func(known []string) bool { return slices.Equal(known, key) }) {
				model.Keys = append(model.Keys, key)
			}
		}
		if err := p.locate(ctx, id, model, unbuilt[id]); err != nil {
			return nil, err
		}
		changes.Models = append(changes.Models, model)
	}
	for _, id := range slices.Sorted(maps.Keys(project.Current.Exposures)) {
		if n := project.Current.Exposures[id]; n != nil {
			changes.Exposures = append(changes.Exposures, Exposure{n.Name, n.Use, n.Owner.Name, namesOf(graph.Nearest(id, chosen), names)})
		}
	}
	p.noteUnknowns(changes, request, graph, chosen)
	return changes, nil
}

// names has one for each model of either manifest. The package tells apart two that share theirs.
func (p dbtProject) names() map[string]string {
	models, uses, names := map[string]*dbt.Node{}, map[string]int{}, map[string]string{}
	for _, manifest := range []*dbt.Manifest{p.project.State, p.project.Current} {
		for id, n := range manifest.Nodes {
			if n.IsModel() {
				models[id] = n
			}
		}
	}
	for _, n := range models {
		uses[n.Title()]++
	}
	for id, n := range models {
		if names[id] = n.Title(); uses[n.Title()] > 1 {
			names[id] = id
		}
	}
	return names
}

const rebuild = "run dbt build --select state:modified+"

// locate finds a model's relations. unbuilt is why the build's may not hold the change.
func (p dbtProject) locate(ctx context.Context, id string, model *Model, unbuilt string) error {
	nodes := [2]*dbt.Node{p.project.State.Nodes[id], p.project.Current.Nodes[id]}
	var places [2]string
	for i, n := range nodes {
		if !n.IsModel() {
			continue
		}
		side, found, err := p.side(ctx, i, n.Relation())
		model.Sides[i], model.Tags = &side, n.Tags
		switch {
		case i == 0 && fault.Is(err, fault.DatabaseMissing):
			return fault.Wrap(err, "%s. To reach production, name its target with %s or its database with %s", fault.From(err).Message, option.ProdTarget, option.DB.For("source"))
		case err != nil:
			return err
		case found, !nodes[1].IsModel():
		case i == 0:
			model.Problem = fault.New(fault.TableMissing, "production has no %s that the login can see; check %s, or name production's target with %s", side.Name, option.State, option.ProdTarget)
		default:
			model.Problem = fault.New(fault.TableMissing, "it was not built, as %s has no %s; %s", p.targets[1].Label, side.Name, rebuild)
		}
		if server := p.targets[i].Server; server != "" && p.given[i].Database == "" {
			places[i] = string(server) + " " + n.Database
		}
	}
	source, target := model.Sides[0], model.Sides[1]
	switch {
	case source != nil && target != nil && source.Table == target.Table && (source.DB.Same(target.DB) || places[0] != "" && places[0] == places[1]):
		model.Problem = fault.New(fault.SideInvalid, "both manifests lead to %s, so there is nothing to compare it with; build it with another target than production's, or name production's with %s",
			target.Name, option.ProdTarget)
	case unbuilt != "" && source == nil:
		model.Problem = cmp.Or(model.Problem, fault.New(fault.TableMissing, "%s; %s", unbuilt, rebuild))
	case unbuilt != "" && target != nil:
		model.Gaps = []fault.Message{fault.Text("The table may be from before the change, as %s; %s.", unbuilt, rebuild)}
	}
	return nil
}

func (p dbtProject) side(ctx context.Context, i int, relation []string) (workspace.Side, bool, error) {
	given, err := p.Given(p.given[i])
	switch {
	case err != nil:
		return workspace.Side{}, false, err
	case len(given) > 0:
		return sideIn(ctx, given[0], relation)
	}
	return p.sideOn(ctx, p.targets[i].Connection, relation, p.given[i].Identity)
}

// noteUnknowns records the changes that the manifests cannot show.
func (p dbtProject) noteUnknowns(changes *Changes, request Request, graph lineage.Graph, chosen lineage.Set) {
	if file := p.project.Outdated(); file != "" {
		changes.Gaps = append(changes.Gaps, fault.Text("%s has changed since dbt wrote the manifest; %s", file, rebuild))
	}
	if !p.project.KnowsBuilds() && len(chosen) > 0 {
		changes.Warnings = append(changes.Warnings, fault.Text("the manifest has no run_results.json of a build beside it, so the tables are taken to have been built with it"))
	}
	excluded, _ := graph.Select(strings.Join(request.Exclude, " "))
	for _, id := range slices.Sorted(maps.Keys(p.project.Current.Nodes)) {
		if n := p.project.Current.Nodes[id]; n.Unchecked() && len(request.Select) == 0 && !chosen[id] && !excluded[id] {
			changes.Gaps = append(changes.Gaps, fault.Text("the seed %s is too large for dbt to tell whether it changed; compare it with %s 'state:modified+ %[1]s+', or add %[3]s %[1]s",
				n.Name, option.Select, option.Exclude))
		}
	}
}

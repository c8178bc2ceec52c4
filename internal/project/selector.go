package project

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// chooseModel returns the full name of the one model that a selector means.
func chooseModel(ctx context.Context, selector string, environments []environment, skipUnchanged bool) (string, error) {
	all, err := modelsOf(ctx, environments, strings.Contains(selector, "tag:"))
	if err != nil {
		return "", err
	}
	chosen, err := selectModels(ctx, selector, all, environments)
	if err != nil {
		return "", err
	}
	if skipUnchanged && len(chosen) > 0 {
		if chosen = slices.DeleteFunc(chosen, func(m sqlmesh.Model) bool { return unchanged(m.Name, environments) }); len(chosen) == 0 {
			return "", fault.New(fault.ModelUnchanged, "the environments have the same version of %q", selector)
		}
	}
	switch {
	case len(chosen) == 1:
		return chosen[0].Name, nil
	case len(chosen) > 1:
		return "", fault.New(fault.ModelAmbiguous, "%q matches several models; choose one of %s", selector, listNames(modelNames(chosen)))
	case len(all) == 0:
		return "", fault.New(fault.ModelMissing, "there is no model %q, nor any other in these environments; check where they point", selector)
	}
	return "", fault.New(fault.ModelMissing, "there is no model %q; the nearest names are %s", selector, rows.QuoteAll(fault.Nearest(selector, modelNames(all))))
}

func selectModels(ctx context.Context, selector string, all []sqlmesh.Model, environments []environment) ([]sqlmesh.Model, error) {
	var nodes []lineage.Node
	for _, model := range all {
		nodes = append(nodes, model.Node())
	}
	matched, problem := lineage.NewGraph(nodes).Select(selector)
	if problem != "" || strings.Contains(selector, "/") && len(matched) == 0 {
		return nil, fault.New(fault.SideInvalid, "the model is not a name, a snapshot's identifier or a selector with *, + and tag:; name one model")
	}
	if chosen := slices.DeleteFunc(slices.Clone(all), func(m sqlmesh.Model) bool { return !matched[m.Name] }); len(chosen) > 0 {
		return chosen, nil
	}
	var names []string
	for _, env := range environments {
		identified, err := env.identified(ctx, selector)
		if err != nil {
			return nil, err
		}
		names = append(names, identified...)
	}
	return slices.DeleteFunc(slices.Clone(all), func(m sqlmesh.Model) bool { return !slices.Contains(names, m.Name) }), nil
}

// modelsOf lists the models of any of the environments, once each and sorted.
func modelsOf(ctx context.Context, environments []environment, tagged bool) ([]sqlmesh.Model, error) {
	byName := map[string]sqlmesh.Model{}
	for _, env := range environments {
		models, err := env.models(ctx, tagged)
		if err != nil {
			return nil, err
		}
		for _, model := range models {
			full := strings.ToLower(model.Full())
			model.Tags = slices.Concat(byName[full].Tags, model.Tags)
			byName[full] = model
		}
	}
	// sqlparity.yaml may call a SQLMesh model by its short name.
	for full, model := range byName {
		if short := strings.ToLower(model.Short()); short != full {
			delete(byName, short)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b sqlmesh.Model) int { return strings.Compare(a.Full(), b.Full()) }), nil
}

// modelNames leaves out the catalogs, but for names that need them.
func modelNames(models []sqlmesh.Model) []string {
	uses, names := map[string]int{}, make([]string, len(models))
	for _, model := range models {
		uses[model.Short()]++
	}
	for i, model := range models {
		if names[i] = model.Short(); uses[names[i]] > 1 {
			names[i] = model.Full()
		}
	}
	return names
}

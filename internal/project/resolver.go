// Package project finds a model's table in an environment, and the defaults for comparing it.
// Each kind of environment has a file: those in sqlparity.yaml, and those in SQLMesh's state.
package project

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Resolver finds models for one request.
type Resolver struct {
	*workspace.Session
	// states has nil for a database that holds none.
	states map[workspace.Database]*sqlmesh.State
	// gateways is set if a SQLMesh project's own settings say where its models are.
	gateways *sqlmesh.Config
}

// NewResolver reads nothing yet.
func NewResolver(session *workspace.Session) *Resolver {
	return &Resolver{Session: session, states: map[workspace.Database]*sqlmesh.State{}}
}

// Tables is what a request turned out to name.
type Tables struct {
	Sides [2]workspace.Side
	// Environments are set for a model.
	Environments [2]string
	Defaults     Defaults
	Warnings     []fault.Message
}

// environment is a place that holds a table for each of its models.
type environment interface {
	// models leaves out the tags unless they are asked for, since they take another query.
	models(ctx context.Context, tagged bool) ([]sqlmesh.Model, error)
	// identified returns the names of the models that a snapshot's identifier stands for.
	identified(ctx context.Context, identifier string) ([]string, error)
	locate(ctx context.Context, model string) (located, error)
}

// located is a model's table in one environment.
type located struct {
	side     workspace.Side
	grain    []string
	warnings []fault.Message
}

// environment looks in sqlparity.yaml, and then in SQLMesh's state.
func (r *Resolver) environment(ctx context.Context, side workspace.TableSide) (environment, error) {
	given, err := r.Given(side)
	if err != nil {
		return nil, err
	}
	if settings, found := r.Config.Environments[side.Name]; found {
		return r.configuredEnvironment(side.Name, settings, given)
	}
	state, err := r.State(ctx, given)
	if err != nil {
		return nil, err
	}
	if state != nil && slices.Contains(state.Environments, side.Name) {
		return r.meshEnvironment(ctx, state, side, given)
	}
	hint := fault.Text("list it under environments in sqlparity.yaml, or give the database with SQLMesh's state as %s or %s", option.DB, option.StateDB)
	if names := r.environmentNames(state); len(names) > 0 {
		hint = fault.Text("the environments are %s", listNames(names))
	}
	if location.HostNotTable(side.Name) || location.PathLike(side.Name) {
		return nil, fault.New(fault.EnvironmentMissing, "with a model, the source and target are environments, and not paths or servers; %s", hint)
	}
	return nil, fault.New(fault.EnvironmentMissing, "there is no environment %q; %s", side.Name, hint)
}

func (r *Resolver) environmentNames(state *sqlmesh.State) []string {
	names := slices.Collect(maps.Keys(r.Config.Environments))
	if state != nil {
		names = append(names, state.Environments...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func listNames(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", rows.QuoteAll(names[:most]), len(names)-most)
	}
	return rows.QuoteAll(names)
}

// Model finds the one model that a selector means, in the two environments that the sides name.
func (r *Resolver) Model(ctx context.Context, selector string, given [2]workspace.TableSide, skipUnchanged bool) (found Tables, err error) {
	environments := make([]environment, len(given))
	for i := range given {
		if environments[i], err = r.environment(ctx, given[i]); err != nil {
			return found, err
		}
	}
	model, err := chooseModel(ctx, selector, environments, skipUnchanged)
	if err != nil {
		return found, err
	}
	var grain []string
	for i, env := range environments {
		table, err := env.locate(ctx, model)
		if err != nil {
			return found, err
		}
		// The target's grain wins, since it is usually the newer one.
		if len(table.grain) > 0 {
			grain = table.grain
		}
		found.Sides[i], found.Environments[i], found.Warnings = table.side, given[i].Name, append(found.Warnings, table.warnings...)
	}
	found.Sides[0].Label, found.Sides[1].Label = workspace.TellApart(given[0].Name, given[1].Name)
	found.Defaults = r.modelDefaults(model, grain)
	return found, nil
}

func (r *Resolver) modelDefaults(model string, grain []string) Defaults {
	defaults := r.Defaults(model)
	if len(defaults.Key) == 0 {
		defaults.Key, defaults.keyIsGrain = grain, true
	}
	return defaults
}

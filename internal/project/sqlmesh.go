package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// State opens SQLMesh's state, and returns nil if no database holds any.
func (r *Resolver) State(ctx context.Context, given []workspace.Database) (*sqlmesh.State, error) {
	switch {
	case r.StateDB != "":
		db, err := r.Database(r.StateDB, "the state database", workspace.Identity{})
		if err != nil {
			return nil, err
		}
		state, err := r.stateIn(ctx, db)
		if state == nil && err == nil {
			err = fault.New(fault.StateUnreadable, "the database in %s has no tables _environments and _snapshots; give the one that SQLMesh keeps its state in", option.StateDB)
		}
		return state, err
	case r.gateways != nil:
		return r.gatewayState(ctx)
	}
	// A server that is down must not hide the state in a file.
	searched := r.Searched(given)
	if state, err := r.stateAmong(ctx, workspace.Local(searched)); state != nil || err != nil {
		return state, err
	}
	return r.stateAmong(ctx, slices.DeleteFunc(searched, func(db workspace.Database) bool { return !db.IsRemote() }))
}

func (r *Resolver) stateAmong(ctx context.Context, databases []workspace.Database) (found *sqlmesh.State, locked error) {
	var holder string
	for _, db := range databases {
		switch state, err := r.stateIn(ctx, db); {
		case fault.Is(err, fault.DatabaseLocked):
			locked = err
		case err != nil:
			return nil, err
		case state != nil && found != nil:
			return nil, fault.New(fault.StateUnreadable, "both %q and %q hold SQLMesh's state; choose one with %s", holder, db.Name, option.StateDB)
		case state != nil:
			found, holder = state, db.Name
		}
	}
	// A writer on one database matters only if the state is in no other.
	if found == nil {
		return nil, locked
	}
	return found, nil
}

func (r *Resolver) stateIn(ctx context.Context, db workspace.Database) (*sqlmesh.State, error) {
	if state, known := r.states[db]; known {
		return state, nil
	}
	listing, err := db.List(ctx)
	if err != nil {
		return nil, err
	}
	// On MySQL the state is in a database of its own, which the listing leaves out.
	state, err := sqlmesh.Open(ctx, db, cmp.Or(sqlmesh.Schema(listing), sqlmesh.DefaultSchema))
	if err == nil {
		r.states[db] = state
	}
	return state, err
}

func (r *Resolver) gatewayState(ctx context.Context) (*sqlmesh.State, error) {
	connection, schema, err := r.gateways.State()
	if err != nil {
		return nil, err
	}
	db, err := r.connect(connection, "", workspace.Identity{})
	if state := r.states[db]; state != nil || err != nil {
		return state, err
	}
	if r.states[db], err = sqlmesh.Open(ctx, db, schema); r.states[db] == nil && err == nil {
		err = fault.New(fault.StateUnreadable, "%s has no SQLMesh state that the login can see; apply a plan first, or choose another with %s", connection.Name, option.Gateway)
	}
	return r.states[db], err
}

// Catalogs returns the databases in which the environments in the state keep models. What cannot be read adds none.
func (r *Resolver) Catalogs(ctx context.Context, given []workspace.Database) (databases []workspace.Database) {
	// With no database to start from, the state would be looked for in every connection.
	if len(given) == 0 && r.StateDB == "" {
		return nil
	}
	state, err := r.State(ctx, given)
	if state == nil || err != nil {
		return nil
	}
	names := map[string]bool{}
	for _, name := range state.Environments {
		env, err := state.Environment(ctx, name)
		if err != nil {
			continue
		}
		for _, snapshot := range env.Snapshots() {
			if names[snapshot.Parts()[0]] = true; env.View(snapshot) != nil {
				names[env.View(snapshot)[0]] = true
			}
		}
	}
	for name := range names {
		if db, found := r.Catalog(name, given); found {
			databases = append(databases, db)
		}
	}
	return databases
}

// meshEnvironment is an environment in SQLMesh's state.
type meshEnvironment struct {
	*Resolver
	*sqlmesh.Environment
	project  *sqlmesh.State
	given    []workspace.Database
	identity workspace.Identity
}

func (r *Resolver) meshEnvironment(ctx context.Context, state *sqlmesh.State, side workspace.TableSide, given []workspace.Database) (meshEnvironment, error) {
	env, err := state.Environment(ctx, side.Name)
	return meshEnvironment{r, env, state, given, side.Identity}, err
}

func (e meshEnvironment) models(ctx context.Context, tagged bool) (models []sqlmesh.Model, err error) {
	var details map[string]sqlmesh.Details
	if tagged {
		details, err = e.project.Details(ctx, e.Snapshots()...)
	}
	for _, snapshot := range e.Snapshots() {
		models = append(models, sqlmesh.Model{Name: snapshot.Name, Parents: snapshot.ParentNames(), Tags: details[snapshot.Name].Tags})
	}
	return models, err
}

func (e meshEnvironment) identified(ctx context.Context, identifier string) ([]string, error) {
	return e.project.ModelOf(ctx, identifier)
}

// unchanged reports whether SQLMesh would see nothing to compare.
func unchanged(model string, environments []environment) bool {
	source, sourceKnows := environments[0].(meshEnvironment)
	target, targetKnows := environments[1].(meshEnvironment)
	if !sourceKnows || !targetKnows || source.project != target.project {
		return false
	}
	before, inSource := source.Snapshot(model)
	after, inTarget := target.Snapshot(model)
	return !inSource || !inTarget || before.SharesData(after)
}

// locate prefers the environment's view, which is what its users read.
func (e meshEnvironment) locate(ctx context.Context, model string) (table located, err error) {
	short := sqlmesh.Model{Name: model}.Short()
	snapshot, found := e.Snapshot(model)
	if !found {
		return table, fault.New(fault.ModelMissing, "model %q is not in environment %q; apply a plan there, or choose another environment", short, e.Name)
	}
	if !e.Finalized {
		table.warnings = append(table.warnings, e.unfinished())
	}
	details, err := e.project.Details(ctx, snapshot)
	if err != nil {
		return table, err
	}
	table.grain = details[model].Grain
	view, viewGateway := e.View(snapshot), ""
	if e.GatewayManaged {
		viewGateway = details[model].Gateway
	}
	if view != nil {
		if table.side, found, err = e.sideAt(ctx, view, snapshot, viewGateway); found || err != nil {
			return table, err
		}
	}
	deployed, err := e.deployed(ctx, snapshot)
	if err != nil {
		return table, err
	}
	if table.side, found, err = e.sideAt(ctx, snapshot.PhysicalTable(deployed), snapshot, details[model].Gateway); !found && err == nil {
		err = fault.New(fault.TableMissing, "model %q has neither a view in environment %q nor the table %s; apply a plan there", short, e.Name, table.side.Name)
	}
	if view != nil {
		table.warnings = append(table.warnings, fault.Text("there is no view %s, so the table %s was read in its place", sqlmesh.Spell(view), table.side.Name))
	}
	return table, err
}

func (e meshEnvironment) unfinished() fault.Message {
	return fault.Text("the last plan in %s has not finished, so its views may be out of date", e.Name)
}

func (e meshEnvironment) deployed(ctx context.Context, snapshot sqlmesh.Snapshot) (bool, error) {
	if !slices.Contains(e.project.Environments, sqlmesh.Production) {
		return false, nil
	}
	production, err := e.project.Environment(ctx, sqlmesh.Production)
	if err != nil {
		return false, err
	}
	own, found := production.Snapshot(snapshot.Name)
	return found && own.Fingerprint == snapshot.Fingerprint, nil
}

// sideAt looks for a view or table of a model, in the database that stands for its catalog.
func (e meshEnvironment) sideAt(ctx context.Context, parts []string, snapshot sqlmesh.Snapshot, gateway string) (side workspace.Side, found bool, err error) {
	if e.gateways != nil {
		connection, err := e.gateways.Connection(gateway)
		if err != nil {
			return side, false, err
		}
		return e.sideOn(ctx, connection, parts, e.identity)
	}
	own := snapshot.Parts()[0]
	home, err := e.home(ctx, snapshot)
	if err != nil {
		return side, false, err
	}
	db, reaches := home, map[string]string{}
	if parts[0] != own {
		if db, err = e.databaseOf(parts[0]); err != nil {
			return side, false, err
		}
		reaches[own] = home.Path
	}
	side, found, err = sideIn(ctx, db, parts)
	side.Reaches = reaches
	return side, found, err
}

// home is the database of a model's own catalog. A lone one that has the
// model's physical schema is that catalog whatever its name, as a copy of it is.
func (e meshEnvironment) home(ctx context.Context, snapshot sqlmesh.Snapshot) (workspace.Database, error) {
	lone := e.Searched(e.given)
	if len(lone) == 1 {
		listing, err := lone[0].List(ctx)
		if err != nil || slices.ContainsFunc(listing.Entries, func(n duckdb.Entry) bool { return strings.EqualFold(n.Schema, snapshot.PhysicalSchema) }) {
			return lone[0], err
		}
	}
	db, err := e.databaseOf(snapshot.Parts()[0])
	if err != nil && len(lone) == 1 {
		return lone[0], nil
	}
	return db, err
}

func (e meshEnvironment) databaseOf(catalog string) (workspace.Database, error) {
	if db, found := e.Catalog(catalog, e.given); found {
		return db, nil
	}
	return workspace.Database{}, fault.New(fault.DatabaseMissing, "environment %q keeps the model in the catalog %q; give that database with %s, or as a connection of that name", e.Name, catalog, option.DB)
}

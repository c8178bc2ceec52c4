// Package sqlmesh reads the state tables of a SQLMesh project: its environments,
// the models in each, where their rows are, and their grains.
package sqlmesh

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// Database holds the state.
type Database interface {
	Find(ctx context.Context, table string) (_ duckdb.Entry, found bool, _ error)
	// Lookup reads the rows whose first column is one of the values, or all for none. A column that is missing is NULL.
	Lookup(ctx context.Context, table string, columns, values []string) ([]rows.Row, error)
}

// State is a project's state.
type State struct {
	db     Database
	schema string
	// Environments holds their names, sorted.
	Environments []string
	// details are kept by a snapshot's name and identifier.
	details map[[2]string]Details
}

// DefaultSchema is where the state is, unless a project says otherwise.
const DefaultSchema = "sqlmesh"

const environmentsTable, snapshotsTable = "_environments", "_snapshots"

// Schema returns the schema in which a database keeps state, or "". A project may rename it.
// Views do not count, since they could read anything.
func Schema(listing duckdb.Listing) (found string) {
	tables := map[[2]string]bool{}
	for _, entry := range listing.Entries {
		tables[[2]string{entry.Schema, entry.Name}] = !entry.View
	}
	for _, entry := range listing.Entries {
		isState := tables[[2]string{entry.Schema, environmentsTable}] && tables[[2]string{entry.Schema, snapshotsTable}]
		if isState && (found == "" || entry.Schema == DefaultSchema) {
			found = entry.Schema
		}
	}
	return found
}

func tableIn(schema, table string) string {
	if schema == "" {
		return table
	}
	return rows.JoinNames([]string{schema, table}, ".")
}

// Open reads the names of the environments. It returns nil if the schema holds no state. No schema means the connection's own.
func Open(ctx context.Context, db Database, schema string) (*State, error) {
	for _, table := range []string{environmentsTable, snapshotsTable} {
		if entry, found, err := db.Find(ctx, tableIn(schema, table)); !found || entry.View {
			return nil, err
		}
	}
	s := &State{db: db, schema: schema, details: map[[2]string]Details{}}
	named, err := s.lookUp(ctx, environmentsTable, "name")
	for _, row := range named {
		s.Environments = append(s.Environments, row[0].Text)
	}
	slices.Sort(s.Environments)
	return s, err
}

func (s *State) lookUp(ctx context.Context, table, columns string, values ...string) ([]rows.Row, error) {
	answer, err := s.db.Lookup(ctx, tableIn(s.schema, table), strings.Fields(columns), values)
	if fault.Is(err, fault.Internal, fault.ColumnMissing) {
		return nil, unreadable(table)
	}
	return answer, err
}

func unreadable(table string) error {
	return fault.New(fault.StateUnreadable, "SQLMesh's table %s is not in the form that this build reads; run sqlmesh migrate, or name the two tables instead", table)
}

// Environment reads one of Environments.
func (s *State) Environment(ctx context.Context, name string) (*Environment, error) {
	answer, err := s.lookUp(ctx, environmentsTable, "name snapshots promoted_snapshot_ids finalized_ts suffix_target catalog_name_override gateway_managed", name)
	if err != nil || len(answer) != 1 {
		return nil, cmp.Or(err, unreadable(environmentsTable))
	}
	row := answer[0]
	env := &Environment{Name: name, Finalized: !row[3].Null, SuffixTarget: row[4].Text, CatalogOverride: row[5].Text}
	env.GatewayManaged, _ = strconv.ParseBool(row[6].Text)
	if !decode(row[1].Text, &env.snapshots) || !row[2].Null && !decode(row[2].Text, &env.promoted) {
		return nil, unreadable(environmentsTable)
	}
	env.snapshots = slices.DeleteFunc(env.snapshots, func(s Snapshot) bool { return s.NodeType == "audit" })
	if slices.ContainsFunc(env.snapshots, func(s Snapshot) bool { return s.Parts() == nil }) {
		return nil, unreadable(environmentsTable)
	}
	env.positions = map[string]int{}
	for i, snapshot := range env.snapshots {
		env.positions[snapshot.Name] = i
	}
	return env, nil
}

func decode(text string, into any) bool { return json.Unmarshal([]byte(text), into) == nil }

// ModelOf returns the name of the model that has, or once had, a snapshot of that identifier.
func (s *State) ModelOf(ctx context.Context, identifier string) (names []string, err error) {
	if strings.Trim(identifier, "0123456789") != "" {
		return nil, nil
	}
	answer, err := s.lookUp(ctx, snapshotsTable, "identifier name", identifier)
	for _, row := range answer {
		names = append(names, row[1].Text)
	}
	return names, err
}

// Details are what an environment's own row does not say of a snapshot.
type Details struct {
	// Grain holds the key's columns.
	Grain   []string `json:"grains"`
	Tags    []string `json:"tags"`
	Gateway string   `json:"gateway"`
}

// Details returns those of the given snapshots, by the model's name. Of two snapshots of one model, the later counts.
func (s *State) Details(ctx context.Context, snapshots ...Snapshot) (map[string]Details, error) {
	var unread []string
	for _, snapshot := range snapshots {
		if _, known := s.details[[2]string{snapshot.Name, snapshot.identifier()}]; !known {
			unread = append(unread, snapshot.identifier())
		}
	}
	const perQuery = 1000
	for identifiers := range slices.Chunk(unread, perQuery) {
		answer, err := s.lookUp(ctx, snapshotsTable, "identifier name snapshot", identifiers...)
		if err != nil {
			return nil, err
		}
		for _, row := range answer {
			var snapshot struct{ Node Details }
			if !decode(row[2].Text, &snapshot) {
				return nil, unreadable(snapshotsTable)
			}
			snapshot.Node.Grain = grainColumns(snapshot.Node.Grain)
			s.details[[2]string{row[1].Text, row[0].Text}] = snapshot.Node
		}
	}
	details := map[string]Details{}
	for _, snapshot := range snapshots {
		details[snapshot.Name] = s.details[[2]string{snapshot.Name, snapshot.identifier()}]
	}
	return details, nil
}

package project

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/dbt"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/project/profile"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Request asks for the models that differ between two environments of a project, which is of one of the two kinds.
type Request struct {
	Dbt     *dbt.Options
	SQLMesh *sqlmesh.Options
	// Select and Exclude hold selectors, such as orders+ or tag:finance.
	Select, Exclude []string
}

// Changes are the models of a project to compare, upstream first.
type Changes struct {
	// Labels are the names of the two environments.
	Labels [2]string
	Models []*Model
	// Total counts all the project's models, and Changed those that would be compared with no selector.
	Total, Changed int
	// Selected is set if selectors had a say.
	Selected       bool
	Exposures      []Exposure
	Warnings, Gaps []fault.Message
}

// Model is one model in two environments.
type Model struct {
	Name string
	// Change says why it is compared: one of the words in package lineage, or what changed in it.
	Change []string
	// Parents are the nearest models upstream that are compared too.
	Parents, Tags []string
	// Sides has nil for an environment that does not have the model.
	Sides [2]*workspace.Side
	// Keys are those that the project declares, best first.
	Keys [][]string
	// Problem is why it cannot be compared, and Gaps why a match would prove nothing.
	Problem error
	Gaps    []fault.Message
}

// Exposure is a dashboard or another use of models.
type Exposure struct {
	Name, Type, Owner string
	// Models are the nearest ones upstream that are compared.
	Models []string
}

// Changes finds the models, and reads none of their rows. A side's Database replaces the one that the project names.
func (r *Resolver) Changes(ctx context.Context, request Request, given [2]workspace.TableSide) (changes *Changes, err error) {
	if r.Served != nil {
		return nil, fault.New(fault.Usage, "a served workspace reads no project's files; open one that is not served")
	}
	r.Typed(slices.Concat(request.Select, request.Exclude)...)
	if given = workspace.WithRoles(given[0], given[1]); request.Dbt != nil {
		changes, err = r.dbtChanges(ctx, request, given)
	} else {
		changes, err = r.meshChanges(ctx, request, given)
	}
	if err == nil {
		changes.Selected = len(request.Select)+len(request.Exclude) > 0
	}
	return changes, err
}

// choose returns what Select matches, or else the usual nodes, less what Exclude matches. names has each model's, by its ID.
func (request Request) choose(graph lineage.Graph, usual lineage.Set, names map[string]string) (lineage.Set, error) {
	var sets [2]lineage.Set
	for i, given := range []option.Option{option.Select, option.Exclude} {
		selectors := strings.Join([][]string{request.Select, request.Exclude}[i], " ")
		var problem string
		if sets[i], problem = graph.Select(selectors); problem != "" {
			return nil, fault.New(fault.Usage, "a value of %s %s; correct it", given, problem)
		}
	}
	alternatives := lineage.Alternatives(strings.Join(request.Select, " "))
	if len(alternatives) == 0 {
		sets[0] = maps.Clone(usual)
	}
	for _, selector := range alternatives {
		if err := checkMatches(graph, selector, names); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(sets[0], func(id string, _ bool) bool { return sets[1][id] })
	return sets[0], nil
}

// byState matches the conditions that may rightly leave nothing.
var byState = regexp.MustCompile(`(?i)^(\d*\+)?state:(modified|new|unmodified)(\+\d*)?$`)

// checkMatches keeps a selector with a mistake from passing for a project with no change.
func checkMatches(graph lineage.Graph, selector string, names map[string]string) error {
	unmatched := func(text string) error {
		if strings.Contains(text, "state:") {
			return fault.New(fault.Usage, "%s %s names no state; write state:modified, state:new or state:unmodified", option.Select, text)
		}
		return fault.New(fault.ModelMissing, "%s %s matches no model; the nearest names are %s", option.Select, text, rows.QuoteAll(fault.Nearest(text, slices.Sorted(maps.Values(names)))))
	}
	conditions := lineage.Conditions(selector)
	for _, condition := range conditions {
		if matched, _ := graph.Select(condition); len(matched) == 0 && !byState.MatchString(condition) {
			return unmatched(condition)
		}
	}
	// A source, an exposure or an ephemeral model has no table.
	matched, _ := graph.Select(selector)
	maps.DeleteFunc(matched, func(id string, _ bool) bool { return names[id] == "" })
	if len(matched) == 0 && !slices.ContainsFunc(conditions, byState.MatchString) {
		return unmatched(selector)
	}
	return nil
}

// namesOf gives the name of each ID.
func namesOf(ids []string, names map[string]string) (named []string) {
	for _, id := range ids {
		named = append(named, names[id])
	}
	return named
}

// connect opens one of the databases that a project's connection reaches.
func (r *Resolver) connect(c profile.Connection, database string, identity workspace.Identity) (workspace.Database, error) {
	address, err := c.Address(database)
	if err != nil {
		return workspace.Database{}, err
	}
	return r.Database(string(address), c.Name, workspace.WithLogin(identity, c.Login))
}

// sideOn looks for the relation that has a database, a schema and a name, through a project's connection.
func (r *Resolver) sideOn(ctx context.Context, c profile.Connection, relation []string, identity workspace.Identity) (side workspace.Side, found bool, err error) {
	db, err := r.connect(c, relation[0], identity)
	if err != nil {
		return side, false, err
	}
	side, found, err = sideIn(ctx, db, relation)
	side.Reaches = maps.Clone(c.Files)
	maps.DeleteFunc(side.Reaches, func(_, path string) bool {
		head, _ := datafile.Head(path)
		return location.SameFile(path, db.Path) || !datafile.IsDuckDB(head)
	})
	return side, found, err
}

// sideIn takes a database for the one that a relation names.
func sideIn(ctx context.Context, db workspace.Database, relation []string) (side workspace.Side, found bool, err error) {
	side = db.Side(sqlmesh.Spell(relation), rows.JoinNames(relation[1:], "."))
	side.Catalog = relation[0]
	_, found, err = db.Find(ctx, side.Table)
	return side, found, err
}

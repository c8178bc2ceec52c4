package tablediff

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Catalog is what a served workspace offers for comparison.
type Catalog struct {
	Tables       []CatalogTable         `json:"tables"`
	Models       []project.CatalogModel `json:"models"`
	Environments []string               `json:"environments"`
	// Databases are the sides of a data diff, and Schemas those of a schema diff.
	Databases []CatalogSide `json:"databases"`
	Schemas   []CatalogSide `json:"schemas"`
	// Warnings name what could not be listed.
	Warnings []string `json:"warnings"`
}

// CatalogTable is a name that can be a source or a target.
type CatalogTable struct {
	Name string `json:"name"`
	Kind string `json:"kind" enum:"table,view,file"`
}

// CatalogSide is a whole database or folder.
type CatalogSide struct {
	Name string `json:"name"`
	Kind string `json:"kind" enum:"database,folder"`
}

func catalogSides(databases, folders []string) []CatalogSide {
	sides := []CatalogSide{}
	for _, name := range databases {
		sides = append(sides, CatalogSide{name, "database"})
	}
	for _, name := range folders {
		sides = append(sides, CatalogSide{name, "folder"})
	}
	return sides
}

// ListCatalog lists a served workspace. A database that cannot be read just now is a warning.
func ListCatalog(ctx context.Context, s *workspace.Session) (*Catalog, error) {
	given, err := s.Given(workspace.TableSide{})
	if err != nil {
		return nil, err
	}
	c := &Catalog{Tables: []CatalogTable{}}
	connections, problems := s.Connections()
	databases := workspace.Distinct(slices.Concat(given, connections))
	for _, db := range databases {
		err := c.addTables(ctx, db, len(databases) > 1)
		// A server that did not answer is not asked for SQLMesh's state too.
		if problems = append(problems, err); err != nil && db.IsRemote() {
			given = slices.DeleteFunc(given, db.Same)
		}
	}
	var unlisted []error
	c.Environments, c.Models, unlisted = project.NewResolver(s).List(ctx, given)
	var files []string
	if s.Served != nil {
		files, err = s.ServedFiles(ctx, workspace.MostListedFiles)
		servers, folders, unread := s.ServedSchemas()
		c.Databases, c.Schemas, problems = catalogSides(s.ServedSets(files)), catalogSides(servers, folders), append(problems, unread)
	}
	for _, name := range files {
		c.Tables = append(c.Tables, CatalogTable{name, "file"})
	}
	c.Warnings = notServed(s, append(problems, unlisted...))
	return c, cmp.Or(ctx.Err(), err)
}

func (c *Catalog) addTables(ctx context.Context, db workspace.Database, qualified bool) error {
	if db.IsRemote() {
		// A server that is down must not hold up the whole catalog.
		limited, cancel := context.WithTimeout(ctx, 15*time.Second)
		defer cancel()
		ctx = limited
	}
	listing, err := db.List(ctx)
	if err != nil && ctx.Err() != nil {
		return fault.New(fault.ConnectionFailed, "%s did not list its tables in time; they can still be named", db.Name)
	}
	names, stateSchema := listing.Names(), sqlmesh.Schema(listing)
	if qualified {
		names = db.QualifiedNames(listing)
	}
	for i, entry := range listing.Entries {
		switch {
		case entry.View:
			c.Tables = append(c.Tables, CatalogTable{names[i], "view"})
		case entry.Schema != stateSchema || !strings.HasPrefix(entry.Name, "_"):
			c.Tables = append(c.Tables, CatalogTable{names[i], "table"})
		}
	}
	return err
}

func notServed(s *workspace.Session, causes []error) []string {
	warnings := []string{}
	for _, cause := range causes {
		if cause != nil {
			warnings = append(warnings, "not served: "+s.Sentence(fault.From(cause).Message))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// Columns describes a table.
type Columns struct {
	Columns []Column `json:"columns"`
	Key     []string `json:"key" doc:"The key that is used when on is not given"`
	// Defaults has what else sqlparity.yaml sets for the table.
	Defaults []Default `json:"defaults"`
}

// Default is what holds unless a request gives the parameter.
type Default struct {
	Parameter option.Option `json:"parameter"`
	Values    []string      `json:"values"`
}

func listDefaults(o rows.Options) []Default {
	all := []Default{{option.IgnoreColumn, o.IgnoreColumns}, {option.Tolerance, o.Tolerances}, {option.Rule, o.TableRules}, {option.MapColumn, o.MapColumns}}
	if o.SideWhere[0] == o.SideWhere[1] {
		all = append(all, Default{option.Where, o.SideWhere[:1]})
	}
	for side, role := range rows.Roles {
		all = append(all, Default{option.Where.For(role), o.SideWhere[side : side+1]})
	}
	if o.Decimals != nil {
		all = append(all, Default{option.Decimals, []string{strconv.Itoa(*o.Decimals)}})
	}
	if o.NoKey {
		all = append(all, Default{option.NoKey, []string{"true"}})
	}
	return slices.DeleteFunc(all, func(d Default) bool { return len(d.Values) == 0 || d.Values[0] == "" })
}

// Column has its type as its engine spells it.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// ListColumns describes a table, or with a model its table in the environment that side names.
func ListColumns(ctx context.Context, s *workspace.Session, model string, side workspace.TableSide) (_ *Columns, err error) {
	s.Typed(model, side.Name)
	resolver := project.NewResolver(s)
	found := project.Tables{Defaults: resolver.Defaults(side.Name)}
	if model != "" {
		found, err = resolver.Model(ctx, model, [2]workspace.TableSide{side, side}, false)
	} else {
		found.Sides[0], err = s.Side(ctx, "table", side)
	}
	if err != nil {
		return nil, err
	}
	input, err := found.Sides[0].Input(ctx, "server")
	if err != nil {
		return nil, err
	}
	table, err := compare.Describe(ctx, s.Engine, input)
	if len(found.Defaults.Key) > 0 {
		table.PrimaryKey = found.Defaults.Key
	}
	described := &Columns{Columns: []Column{}, Key: append([]string{}, table.PrimaryKey...), Defaults: listDefaults(found.Defaults.Apply(rows.Options{}))}
	for _, c := range table.Columns {
		described.Columns = append(described.Columns, Column{c.Name, c.Type})
	}
	return described, err
}

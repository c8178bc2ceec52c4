package project

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// configuredEnvironment is an entry under environments in sqlparity.yaml.
type configuredEnvironment struct {
	*Resolver
	name string
	db   workspace.Database
	// schema and table are patterns for the two parts of a name.
	schema, table string
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

func (r *Resolver) configuredEnvironment(name string, settings config.Environment, given []workspace.Database) (environment, error) {
	pattern := strings.NewReplacer("{model}", "{schema}.{table}", "{env}", name).Replace(cmp.Or(settings.Table, "{model}"))
	parts, _ := rows.ParseTableName(pattern)
	unknown := func(part string) bool { return part != "{schema}" && part != "{table}" }
	if len(parts) == 0 || !strings.Contains(parts[len(parts)-1], "{table}") || slices.ContainsFunc(placeholder.FindAllString(pattern, -1), unknown) {
		return nil, fault.New(fault.ConfigInvalid,
			"the table of environment %q must end in a part with {table}, and may also use {schema}, {model} and {env}; write it like {schema}_dev.{table}", name)
	}
	parts = slices.Concat([]string{"", "{schema}"}[:3-len(parts)], parts)
	db, err := r.environmentDatabase(name, settings.Connection, parts[0], given)
	return configuredEnvironment{r, name, db, parts[1], parts[2]}, err
}

func (r *Resolver) environmentDatabase(name, connection, catalog string, given []workspace.Database) (workspace.Database, error) {
	if connection != "" {
		return r.Connection(connection)
	}
	if catalog != "" {
		if db, found := r.Catalog(catalog, given); found {
			return db, nil
		}
	} else if searched := r.Searched(given); len(searched) == 1 {
		return searched[0], nil
	}
	return workspace.Database{}, fault.New(fault.ConfigInvalid, "environment %q does not lead to one database; give it a connection in sqlparity.yaml, or one %s", name, option.DB)
}

// models lists those under models, and every other table that fits the pattern.
func (e configuredEnvironment) models(ctx context.Context, _ bool) (models []sqlmesh.Model, err error) {
	listing, err := e.db.List(ctx)
	if err != nil {
		return nil, err
	}
	taken := map[[2]string]bool{}
	for _, name := range slices.Sorted(maps.Keys(e.Config.Models)) {
		if entry, found := listing.Find(e.tableOf(name)); found {
			models, taken[[2]string{entry.Schema, entry.Name}] = append(models, sqlmesh.Model{Name: name}), true
		}
	}
	groups := strings.NewReplacer(`\{schema\}`, `(?P<schema>[^\x00]+)`, `\{table\}`, `(?P<table>[^\x00]+)`)
	fits, err := regexp.Compile("(?i)^" + groups.Replace(regexp.QuoteMeta(e.schema+"\x00"+e.table)) + "$")
	if err != nil {
		return nil, err
	}
	for _, entry := range listing.Entries {
		match := fits.FindStringSubmatch(entry.Schema + "\x00" + entry.Name)
		if match == nil || taken[[2]string{entry.Schema, entry.Name}] {
			continue
		}
		parts := []string{match[fits.SubexpIndex("table")]}
		if i := fits.SubexpIndex("schema"); i >= 0 && match[i] != "main" && !entry.Default {
			parts = slices.Insert(parts, 0, match[i])
		}
		models = append(models, sqlmesh.Model{Name: rows.JoinNames(parts, ".")})
	}
	return models, nil
}

func (configuredEnvironment) identified(context.Context, string) ([]string, error) { return nil, nil }

func (e configuredEnvironment) tableOf(model string) string {
	parts, valid := rows.ParseTableName(model)
	if !valid {
		parts = []string{model}
	}
	parts = slices.Insert(parts, 0, "main")
	fill := strings.NewReplacer("{schema}", parts[len(parts)-2], "{table}", parts[len(parts)-1])
	return rows.JoinNames([]string{fill.Replace(e.schema), fill.Replace(e.table)}, ".")
}

func (e configuredEnvironment) locate(ctx context.Context, model string) (located, error) {
	listing, err := e.db.List(ctx)
	if err != nil {
		return located{}, err
	}
	table := e.tableOf(model)
	name := rows.QuoteName(e.db.Name) + "." + table
	entry, found := listing.Find(table)
	if !found {
		return located{}, fault.New(fault.ModelMissing, "model %q is not in environment %q, which has no table %s; build it there, or check the pattern in sqlparity.yaml",
			sqlmesh.Model{Name: model}.Short(), e.name, name)
	}
	return located{side: e.db.Side(name, entry.Qualified())}, nil
}

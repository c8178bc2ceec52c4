package schemadiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// assignments reads NAME=VALUE pairs, keyed by NAME in lower case. A value may be a secret, so none is repeated.
func assignments(setting option.Option, form string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, text := range given {
		name, value, found := strings.Cut(text, "=")
		key := strings.ToLower(strings.TrimSpace(name))
		if !found || key == "" || value == "" && setting != option.Var {
			return nil, fault.New(fault.Usage, "%s takes %s; correct it", setting, form)
		}
		if earlier, twice := values[key]; twice && earlier != value {
			return nil, fault.New(fault.Usage, "%s gives one name two values; keep one", setting)
		}
		values[key] = value
	}
	return values, nil
}

// mapDatabases rewrites the source alone: a target that names the source's databases does differ.
func mapDatabases(source *schema.Database, given map[string]string) {
	if len(given) == 0 {
		return
	}
	mapping, used := map[string]string{}, map[string]bool{}
	for from, to := range given {
		mapping[tsql.Unquote(from)] = tsql.Unquote(strings.TrimSpace(to))
	}
	mapped := slices.Sorted(maps.Keys(mapping))
	inString := map[string]func(string) bool{}
	for _, from := range mapped {
		inString[from] = tsql.InString(from)
	}
	rename := func(database string) (string, bool) {
		to, ok := mapping[strings.ToLower(database)]
		used[strings.ToLower(database)] = true
		return to, ok
	}
	local := map[schema.Name]bool{}
	for _, object := range source.Objects {
		local[schema.IgnoreCase.Key(object.Name)] = true
	}
	isLocal := func(name schema.Name) bool { return local[schema.IgnoreCase.Key(name)] }

	for _, object := range slices.Concat(source.Objects, source.Extras) {
		for _, definition := range append([]*schema.Object{object}, object.Rivals...) {
			mapDefinition(definition, rename, isLocal)
		}
		for _, from := range mapped {
			if object.Module != nil && inString[from](object.Module.Body) {
				source.AddNote(object.Name.Schema, "%s names the mapped database %s inside a string, which is not rewritten.", object.Name, from)
			}
		}
	}
	for _, from := range mapped {
		if !used[from] {
			source.AddNote("", "no module names the database %s, so its mapping changed nothing; check its spelling.", from)
		}
	}
}

func mapDefinition(definition *schema.Object, rename func(string) (string, bool), isLocal func(schema.Name) bool) {
	if parts := definition.Synonym; len(parts) == 3 {
		if to, ok := rename(parts[0]); ok {
			parts[0] = to
		}
	}
	if module := definition.Module; module != nil {
		module.Unmapped, module.Body = module.Body, tsql.MapDatabases(module.Body, rename, isLocal)
	}
}

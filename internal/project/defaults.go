package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Defaults are the options that hold unless a request gives its own.
type Defaults struct {
	Key                       []string
	ignoreColumns, tolerances []string
	// keyIsGrain is set when the key came from SQLMesh, and not from sqlparity.yaml.
	keyIsGrain bool
}

// Defaults returns the entry under models for the first name that has one.
func (r *Resolver) Defaults(names ...string) (d Defaults) {
	for _, name := range names {
		entry, found := r.configuredModel(name)
		if !found {
			continue
		}
		model := r.Config.Models[entry]
		for _, list := range model.Key {
			d.Key = append(d.Key, rows.SplitNames(list)...)
		}
		d.ignoreColumns = model.IgnoreColumns
		for _, column := range slices.Sorted(maps.Keys(model.Tolerances)) {
			d.tolerances = append(d.tolerances, strings.TrimPrefix(column+"="+model.Tolerances[column], "*="))
		}
		break
	}
	return d
}

// configuredModel finds the longest entry that a table's name ends with, or that is a file's name.
func (r *Resolver) configuredModel(name string) (string, bool) {
	spellings := []string{name}
	parts, _ := rows.ParseTableName(name)
	for i := range parts {
		spellings = append(spellings, rows.JoinNames(parts[i:], "."), strings.Join(parts[i:], "."))
	}
	if workspace.IsDataFile(name) {
		stem, _, _ := strings.Cut(filepath.Base(name), ".")
		spellings = append(spellings, filepath.Base(name), stem)
	}
	for _, spelling := range spellings {
		if entry, found := config.Find(r.Config.Models, spelling); found {
			return entry, true
		}
	}
	return "", false
}

// Apply fills in the options that a request left out, and records where each came from.
func (d Defaults) Apply(o rows.Options) rows.Options {
	o.Origins = map[option.Option]string{}
	if strings.TrimSpace(o.On) == "" && !o.NoKey && len(d.Key) > 0 {
		if o.On, o.Origins[option.Key] = rows.JoinNames(d.Key, ","), "the key in sqlparity.yaml"; d.keyIsGrain {
			o.Origins[option.Key] = "the model's grain"
		}
	}
	if len(o.IgnoreColumns)+len(o.Columns) == 0 && len(d.ignoreColumns) > 0 {
		o.IgnoreColumns, o.Origins[option.IgnoreColumn] = d.ignoreColumns, "ignore_columns in sqlparity.yaml"
	}
	if len(o.Tolerances) == 0 && len(d.tolerances) > 0 {
		o.Tolerances, o.Origins[option.Tolerance] = d.tolerances, "a tolerance in sqlparity.yaml"
	}
	return o
}

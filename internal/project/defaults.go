package project

import (
	"cmp"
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
	Key []string
	// Entry is the one under models, if there is one, and Name its name there.
	Entry config.Model
	Name  string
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
		d.Name, d.Entry = entry, r.Config.Models[entry]
		for _, list := range d.Entry.Key {
			d.Key = append(d.Key, rows.SplitNames(list)...)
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
	o.Origins, o.TableRules, o.Decimals = map[option.Option]string{}, d.Entry.Rules, cmp.Or(o.Decimals, d.Entry.Decimals)
	if strings.TrimSpace(o.On) == "" {
		if o.NoKey = o.NoKey || d.Entry.NoKey; !o.NoKey && len(d.Key) > 0 {
			if o.On, o.Origins[option.Key] = rows.JoinNames(d.Key, ","), "the key in sqlparity.yaml"; d.keyIsGrain {
				o.Origins[option.Key] = "the model's grain"
			}
		}
	}
	if len(o.IgnoreColumns)+len(o.Columns) == 0 && len(d.Entry.IgnoreColumns) > 0 {
		o.IgnoreColumns, o.Origins[option.IgnoreColumn] = d.Entry.IgnoreColumns, "ignore_columns in sqlparity.yaml"
	}
	if len(o.Tolerances) == 0 {
		for _, column := range slices.Sorted(maps.Keys(d.Entry.Tolerances)) {
			o.Tolerances = append(o.Tolerances, strings.TrimPrefix(column+"="+d.Entry.Tolerances[column], "*="))
			o.Origins[option.Tolerance] = "a tolerance in sqlparity.yaml"
		}
	}
	if o.Decimals != nil && o.Decimals == d.Entry.Decimals {
		o.Origins[option.Decimals] = "decimals in sqlparity.yaml"
	}
	d.addFilters(&o)
	d.addMappings(&o)
	return o
}

func (d Defaults) addFilters(o *rows.Options) {
	for side, own := range []string{d.Entry.SourceWhere, d.Entry.TargetWhere} {
		if filter := cmp.Or(own, d.Entry.Where); filter != "" && o.OwnWhere(side) == "" {
			o.SideWhere[side], o.Origins[option.Where.For(rows.Roles[side])] = filter, "the filter in sqlparity.yaml"
		}
	}
}

// addMappings leaves out those whose columns the request maps in another way.
func (d Defaults) addMappings(o *rows.Options) {
	given := slices.Clip(o.MapColumns)
	o.MapColumns = given
	for _, source := range slices.Sorted(maps.Keys(d.Entry.MapColumns)) {
		names := [2]string{source, d.Entry.MapColumns[source]}
		if !slices.ContainsFunc(given, func(mapping string) bool { return rows.MapsEither(mapping, names) }) {
			o.MapColumns = append(o.MapColumns, rows.JoinNames(names[:], "="))
			if len(given) == 0 {
				o.Origins[option.MapColumn] = "map_columns in sqlparity.yaml"
			}
		}
	}
}

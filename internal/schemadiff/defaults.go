package schemadiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/schema"
)

// ApplyDefaults fills in from sqlparity.yaml each option that was not given. given takes a name such as exclude_schema.
func (r *Request) ApplyDefaults(defaults config.Schema, given func(name string) bool) {
	for name, apply := range map[string]func(){
		"schema":         func() { r.Schemas = defaults.Schemas },
		"exclude_schema": func() { r.ExcludeSchemas = defaults.ExcludeSchemas },
		"include":        func() { r.Include = defaults.Include },
		"exclude":        func() { r.Exclude = defaults.Exclude },
		"full":           func() { r.Full = defaults.Full },
		// The file's permissions would imply what full=false turns off.
		"permissions":          func() { r.Permissions = defaults.Permissions && (!given("full") || r.Full) },
		"rebuild_tables_in":    func() { r.RecreateIn = defaults.RebuildTablesIn },
		"preview_alter_column": func() { r.WidenInPlace = defaults.PreviewAlterColumn },
		"target_kind":          func() { r.TargetKind = schema.Platform(defaults.TargetKind) },
		"ignore_column_order":  func() { r.IgnoreColumnOrder = defaults.IgnoreColumnOrder },
		"skip_deploy_scripts":  func() { r.SkipDeployScripts = defaults.SkipDeployScripts },
		"fail_on_destructive":  func() { r.FailOnDestructive = defaults.FailOnDestructive },
		"fail_on":              func() { r.FailOn = defaults.FailOn },
	} {
		if !given(name) {
			apply()
		}
	}
	r.MapDatabases, r.Variables = WithDefaults(r.MapDatabases, defaults.MapDatabases), WithDefaults(r.Variables, defaults.Vars)
}

// WithDefaults adds NAME=VALUE for each name that is not among those given.
func WithDefaults(given []string, defaults map[string]string) []string {
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		if !slices.ContainsFunc(given, func(text string) bool { return strings.HasPrefix(strings.ToLower(text), strings.ToLower(name)+"=") }) {
			given = append(given, name+"="+defaults[name])
		}
	}
	return given
}

package dbt

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/profile"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Target is one of a profile's outputs.
type Target struct {
	// Label is what the reports call its side.
	Label string
	profile.Connection
}

// profiles is one profile of profiles.yml.
type profiles struct {
	*Project
	profile.Settings
	path string
}

func (p *Project) readProfile() (profiles, error) {
	home, _ := os.UserHomeDir()
	folders := []string{".", p.dir, filepath.Join(home, ".dbt")}
	if p.options.ProfilesDir != "" {
		folders = []string{p.options.ProfilesDir}
	}
	at := slices.IndexFunc(folders, func(dir string) bool { return location.Exists(filepath.Join(dir, "profiles.yml")) })
	if at < 0 {
		return profiles{}, fault.New(fault.ConfigInvalid, "there is no profiles.yml in %s; name its folder with %s, or give the database with %s",
			rows.QuoteAll(slices.Compact(folders)), option.ProfilesDir, option.DB)
	}
	path := filepath.Join(folders[at], "profiles.yml")
	p.profilesFile = path
	all, err := profile.ReadValues(path, p.env)
	if err != nil {
		return profiles{}, err
	}
	names := slices.DeleteFunc(all.Keys(), func(name string) bool { return !all.Get(name).Get("outputs").Exists() })
	if len(names) == 0 {
		return profiles{}, fault.New(fault.ConfigInvalid, "%s has no profile with outputs; check its indentation, or name another folder with %s", path, option.ProfilesDir)
	}
	name := p.options.Profile
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	if name = cmp.Or(name, p.Current.Metadata.Project); !slices.Contains(names, name) {
		return profiles{}, fault.New(fault.ConfigInvalid, "%s has no profile %q with outputs; it has %s, so correct it or choose one with %s",
			path, name, rows.QuoteAll(names), option.Profile)
	}
	return profiles{p, all.Get(name), path}, nil
}

func (p profiles) target(name string, given option.Option) (Target, error) {
	outputs := p.Get("outputs")
	if !slices.Contains(outputs.Keys(), name) {
		return Target{}, fault.New(fault.ConfigInvalid, "the profile in %s has no target %q; choose one of %s with %s", p.path, name, rows.QuoteAll(outputs.Keys()), given)
	}
	connection, err := profile.ReadConnection(fmt.Sprintf("target %q in profiles.yml", name), outputs.Get(name), p.dir)
	return Target{name, connection}, err
}

// Targets returns the ways to production and to the build. It reads only those that are wanted.
func (p *Project) Targets(wanted [2]bool) (targets [2]Target, err error) {
	if targets = [2]Target{{Label: "prod"}, {Label: cmp.Or(p.options.Target, "dev")}}; wanted == [2]bool{} {
		return targets, nil
	}
	own, err := p.readProfile()
	if err != nil {
		return targets, err
	}
	name := p.options.Target
	if name == "" && p.resultsCurrent() {
		name = p.results.Args.Target
	}
	if name == "" {
		if name = cmp.Or(own.Text("target"), "default"); own.Err() != nil {
			return targets, own.Err()
		}
	}
	if targets[1], err = own.target(name, option.Target); err != nil && (wanted[1] || p.options.ProdTarget == "") {
		return targets, err
	}
	if targets[1].Label = name; !wanted[0] {
		return targets, nil
	}
	targets[0], err = own.production(targets[1])
	return targets, err
}

var productionName = regexp.MustCompile(`(?i)^(prod|production|prd)$`)

// production picks the target that built the state's models. With none, production is read through the current one, as dbt's --defer does.
func (p profiles) production(current Target) (Target, error) {
	if p.options.ProdTarget != "" {
		return p.target(p.options.ProdTarget, option.ProdTarget)
	}
	var fitting []Target
	var names []string
	for _, name := range p.Get("outputs").Keys() {
		if name == current.Label {
			continue
		}
		target, err := p.target(name, option.ProdTarget)
		switch named := productionName.MatchString(name); {
		case err != nil && named:
			// Its secrets are often not set where a change is built.
			p.Warnings = append(p.Warnings, fault.Text("production is read through target %q, since %q cannot be used: %s", current.Label, name, fault.From(err).Message))
		case err != nil:
		case named && p.State.has(target.Database, ""):
			return target, nil
		case p.State.has(target.Database, target.Schema):
			fitting, names = append(fitting, target), append(names, name)
		}
	}
	switch len(fitting) {
	case 0:
		return Target{"prod", current.Connection}, nil
	case 1:
		return fitting[0], nil
	}
	return Target{}, fault.New(fault.ConfigInvalid, "the targets %s could each have built the manifest in %s; choose one with %s", rows.QuoteAll(names), option.State, option.ProdTarget)
}

// has reports whether any model is in a database, and in a schema if one is named.
func (m *Manifest) has(database, schema string) bool {
	for _, n := range m.Nodes {
		if n.IsModel() && (n.Database == "" || strings.EqualFold(n.Database, database)) && (schema == "" || strings.EqualFold(n.Schema, schema)) {
			return true
		}
	}
	return false
}

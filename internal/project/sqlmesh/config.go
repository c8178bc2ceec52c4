package sqlmesh

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/profile"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Options say where a project's settings are.
type Options struct {
	// ProjectDir holds config.yaml. Gateway replaces its default one.
	ProjectDir, Gateway string
}

// Config is a project's config.yaml, under the user's own and the variables that override both.
type Config struct {
	settings     profile.Settings
	dir, gateway string
}

// ReadConfig returns nil for a folder that has no such file.
func ReadConfig(o Options) (*Config, error) {
	if fault.LooksLikeConnection(o.ProjectDir) || fault.LooksLikeConnection(o.Gateway) {
		return nil, fault.New(fault.Usage, "a URL stands where a folder or a gateway's name belongs; give a database with %s", option.DB)
	}
	c := &Config{dir: cmp.Or(o.ProjectDir, ".")}
	if configIn(c.dir) == "" {
		return nil, nil
	}
	env, file, err := profile.ReadEnvironment(c.dir)
	if err != nil {
		return nil, err
	}
	maps.Copy(env, file)
	if err := c.read(env); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if path, overrides := strings.CutPrefix(strings.ToLower(name), "sqlmesh__"); overrides {
			c.settings = c.settings.With(strings.Split(path, "__"), env[name])
		}
	}
	gateways := c.settings.Get("gateways")
	if c.gateway = cmp.Or(o.Gateway, env["SQLMESH_GATEWAY"], c.settings.Text("default_gateway")); c.gateway == "" && !gateways.Get("connection").Exists() {
		c.gateway = append(gateways.Keys(), "")[0]
	}
	if !c.gatewayNamed("").Exists() && c.gateway != "" {
		return nil, fault.New(fault.ConfigInvalid, "config.yaml has no gateway %q; choose one of %s with %s", c.gateway, rows.QuoteAll(gateways.Keys()), option.Gateway)
	}
	return c, c.settings.Err()
}

func configIn(dir string) string {
	for _, name := range []string{"config.yaml", "config.yml", "sqlmesh.yaml", "sqlmesh.yml"} {
		if path := filepath.Join(dir, name); location.Exists(path) {
			return path
		}
	}
	return ""
}

// read puts the user's own file over the project's, whose templates also see its env_vars.
func (c *Config) read(env profile.Environment) (err error) {
	var personal profile.Settings
	home, _ := os.UserHomeDir()
	if path := configIn(cmp.Or(env["SQLMESH_HOME"], filepath.Join(home, ".sqlmesh"))); path != "" {
		if personal, err = profile.ReadTemplate(path, env); err != nil {
			return err
		}
		for _, name := range personal.Get("env_vars").Keys() {
			env[name] = personal.Get("env_vars").Text(name)
		}
	}
	c.settings, err = profile.ReadTemplate(configIn(c.dir), env)
	c.settings = c.settings.Over(personal)
	return err
}

// gatewayNamed gives the project's own for no name.
func (c *Config) gatewayNamed(name string) profile.Settings {
	if name = cmp.Or(name, c.gateway); name == "" {
		return c.settings.Get("gateways")
	}
	return c.settings.Get("gateways").Get(name)
}

// Connection is where a gateway keeps its models. No name means the project's own.
func (c *Config) Connection(gateway string) (profile.Connection, error) {
	settings, name := c.gatewayNamed(gateway).Get("connection"), fmt.Sprintf("the connection of gateway %q in config.yaml", cmp.Or(gateway, c.gateway))
	if cmp.Or(gateway, c.gateway) == "" {
		name = "the connection in config.yaml"
	}
	if !settings.Exists() {
		settings = c.settings.Get("default_connection")
	}
	if !settings.Exists() {
		return profile.Connection{}, fault.New(fault.ConfigInvalid, "%s is missing; add it, or give the database with %s", name, option.DB)
	}
	return profile.ReadConnection(name, settings, c.dir)
}

// State is where the state is kept, and in which schema. No schema means the connection's own.
func (c *Config) State() (_ profile.Connection, schema string, err error) {
	gateway, schema := c.gatewayNamed(""), DefaultSchema
	if gateway.Get("state_schema").Exists() {
		if schema = gateway.Text("state_schema"); gateway.Err() != nil {
			return profile.Connection{}, "", gateway.Err()
		}
	}
	if settings := gateway.Get("state_connection"); len(settings.Keys()) > 0 {
		connection, err := profile.ReadConnection(fmt.Sprintf("the state_connection of gateway %q in config.yaml", c.gateway), settings, c.dir)
		return connection, schema, err
	}
	connection, err := c.Connection("")
	return connection, schema, err
}

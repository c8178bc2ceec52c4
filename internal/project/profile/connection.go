package profile

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// Connection is a dbt target, or a connection of a SQLMesh gateway.
type Connection struct {
	// Name is what messages call it, such as `target "dev" in profiles.yml`.
	Name string
	// Database and Schema are where its models go, unless they say otherwise.
	Database, Schema string
	// Files has the path of each DuckDB catalog, by its name in lower case. It is nil for a server.
	Files map[string]string
	// Server is equal for two logins to one server.
	Server location.Secret
	Login  azure.Login

	address func(database string) string
}

// Address is the text of a DB for one of the databases that the connection reaches. No name means its own.
func (c Connection) Address(database string) (location.Secret, error) {
	if database = cmp.Or(database, c.Database); c.Files == nil {
		return location.Secret(c.address(database)), nil
	}
	if path := c.Files[strings.ToLower(database)]; path != "" {
		return location.Secret(path), nil
	}
	// DuckDB names a catalog after its file, so one that is not attached may lie beside the others.
	if own := c.Files[strings.ToLower(c.Database)]; own != "" && filepath.Base(database) == database {
		if path := filepath.Join(filepath.Dir(own), database+filepath.Ext(own)); location.Exists(path) {
			return location.Secret(path), nil
		}
	}
	return "", fault.New(fault.DatabaseMissing, "%s has no DuckDB file on this machine for the database %q; MotherDuck, DuckLake and databases in memory cannot be read", c.Name, database)
}

// readers has a reader for each type of connection, by dbt's and SQLMesh's names for it.
var readers = map[string]func(*Connection, Settings, string) error{
	"duckdb": readDuckDB, "postgres": readPostgres, "mysql": readMySQL, "trino": readTrino,
	"sqlserver": readSQLServer, "mssql": readSQLServer, "azuresql": readSQLServer, "fabric": readSQLServer,
}

var plainWord = regexp.MustCompile(`^[\w-]{1,40}$`)

// word quotes a value that should be a keyword.
func word(text string) string {
	if !plainWord.MatchString(text) {
		return "(hidden)"
	}
	return strconv.Quote(text)
}

// ReadConnection reads one. A relative path is looked for in the working directory, and then in dir.
func ReadConnection(name string, s Settings, dir string) (Connection, error) {
	s = s.Apart()
	kind := strings.ToLower(s.Text("type"))
	read, known := readers[kind]
	switch {
	case s.Err() != nil:
		return Connection{}, s.Err()
	case kind == "":
		return Connection{}, fault.New(fault.ConfigInvalid, "%s has no type; check its indentation", name)
	case !known:
		return Connection{}, fault.New(fault.ConfigInvalid, "%s has the type %s, which is not supported; the supported ones are %s",
			name, word(kind), strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	}
	c := Connection{Name: name, Database: s.Text("database", "dbname", "catalog"), Schema: s.Text("schema")}
	if err := read(&c, s, dir); s.Err() == nil && err != nil {
		return Connection{}, fault.New(fault.ConfigInvalid, "%s %s", name, fault.From(err).Message)
	}
	return c, s.Err()
}

// elsewhere matches a path that an extension opens, such as md:shop, and :memory:.
var elsewhere = regexp.MustCompile(`^(\w\w+)?:`)

func readDuckDB(c *Connection, s Settings, dir string) error { //nolint:unparam // All readers have one type.
	c.Files, c.Schema = map[string]string{}, cmp.Or(c.Schema, duckdb.MainSchema)
	add := func(name, path, kind string) string {
		if path == "" || elsewhere.MatchString(path) || fault.LooksLikeConnection(path) || kind != "" && !strings.EqualFold(kind, "duckdb") {
			return cmp.Or(name, "memory")
		}
		if !filepath.IsAbs(path) && !location.Exists(path) {
			path = filepath.Join(dir, path)
		}
		name = cmp.Or(name, duckdb.CatalogName(path))
		c.Files[strings.ToLower(name)] = path
		return name
	}
	// dbt has a path, and SQLMesh a database that is one, or catalogs of which the first is the default.
	switch catalogs := s.Get("catalogs"); {
	case s.Get("path").Exists():
		c.Database = cmp.Or(c.Database, add("", s.Text("path"), ""))
	case len(catalogs.Keys()) > 0:
		for _, name := range slices.Backward(catalogs.Keys()) {
			if catalog := catalogs.Get(name); catalog.Get("path").Exists() {
				c.Database = add(name, catalog.Text("path"), catalog.Text("type"))
			} else {
				c.Database = add(name, catalog.Value(), "")
			}
		}
	case !s.Get("attach").Exists():
		c.Database = add("", c.Database, "")
	}
	for _, attached := range s.Get("attach").Items() {
		add(attached.Text("alias"), attached.Text("path"), attached.Text("type"))
	}
	return nil
}

// server notes the host and port, and returns them.
func (c *Connection) server(s Settings) (host, port string, err error) {
	host, port = s.Text("host", "server"), s.Text("port")
	if c.Server = location.Secret(strings.ToLower(host) + " " + port); host == "" {
		return "", "", fault.New(fault.ConfigInvalid, "has no host; add one")
	}
	if _, err := strconv.ParseUint(cmp.Or(port, "0"), 10, 16); err != nil {
		return "", "", fault.New(fault.ConfigInvalid, "has a port that is not a number; correct it")
	}
	return host, port, nil
}

func login(s Settings) (user, password string) {
	return s.Text("user", "username", "UID"), s.Text("password", "pass", "PWD")
}

// query encodes the parameters that have a value.
func query(parameters map[string]string) string {
	values := url.Values{}
	for name, value := range parameters {
		if value != "" {
			values.Set(name, value)
		}
	}
	// Not every driver reads + as a space.
	return "?" + strings.ReplaceAll(values.Encode(), "+", "%20")
}

func readPostgres(c *Connection, s Settings, _ string) error {
	host, port, err := c.server(s)
	user, password := login(s)
	parameters := map[string]string{"host": host, "port": port, "user": user, "password": password}
	for _, name := range []string{"sslmode", "sslcert", "sslkey", "sslrootcert", "role"} {
		parameters[name] = s.Text(name)
	}
	c.address = func(database string) string { return "postgres:///" + url.PathEscape(database) + query(parameters) }
	return err
}

func readMySQL(c *Connection, s Settings, _ string) error {
	host, port, err := c.server(s)
	user, password := login(s)
	parameters := map[string]string{"user": user, "password": password}
	if s.Is(true, "ssl_disabled") {
		parameters["ssl-mode"] = "DISABLED"
	}
	c.address = func(database string) string {
		return "mysql://" + net.JoinHostPort(host, cmp.Or(port, "3306")) + "/" + url.PathEscape(database) + query(parameters)
	}
	return err
}

func readTrino(c *Connection, s Settings, _ string) error {
	host, port, err := c.server(s)
	parameters := map[string]string{"user": s.Text("user")}
	switch method := strings.ToLower(s.Text("method")); method {
	case "", "none", "no-auth":
	case "ldap", "basic":
		parameters["password"] = s.Text("password")
	case "jwt":
		parameters["accessToken"] = s.Text("jwt_token")
	case "certificate":
		parameters["SSLClientCertPath"], parameters["SSLClientKeyPath"] = s.Text("client_certificate"), s.Text("client_private_key")
	default:
		return fault.New(fault.ConfigInvalid, "signs in by the method %s, which is not supported; give the database with %s, and a password or token", word(method), option.DB)
	}
	if s.Text("impersonation_user") != "" {
		return fault.New(fault.ConfigInvalid, "has an impersonation_user, which is not supported; give the database with %s", option.DB)
	}
	// SQLMesh's targets have no schema, and use TLS unless told not to.
	if scheme := strings.ToLower(s.Text("http_scheme")); scheme == "https" || scheme == "" && c.Schema == "" {
		parameters["SSL"] = "true"
	}
	for _, name := range []string{"roles", "session_properties"} {
		var pairs []string
		for _, key := range s.Get(name).Keys() {
			pairs = append(pairs, key+":"+s.Get(name).Text(key))
		}
		parameters[name] = strings.Join(pairs, ";")
	}
	var tags []string
	for _, tag := range s.Get("client_tags").Items() {
		tags = append(tags, tag.Value())
	}
	if parameters["clientTags"] = strings.Join(tags, ","); port != "" {
		host = net.JoinHostPort(host, port)
	}
	c.address = func(catalog string) string {
		return "trino://" + host + "/" + url.PathEscape(catalog) + query(parameters)
	}
	return err
}

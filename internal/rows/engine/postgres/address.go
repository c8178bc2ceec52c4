// Package postgres reads rows from PostgreSQL 12 and later.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgservicefile"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/sqlparity/sqlparity/internal/connect/tlsca"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// scheme also takes JDBC's and SQLAlchemy's spellings.
var scheme = regexp.MustCompile(`(?i)^(jdbc:)?postgres(ql)?(\+\w+)?://`)

// stopTimeout is how long the server gets to stop a statement or to end a session.
const stopTimeout = 5 * time.Second

type database struct {
	config  *pgconn.Config
	options engine.Options
}

// Open reads a URL as libpq does, with its variables and password file. It returns nil for any other text.
func Open(text string, options engine.Options) (engine.Database, error) {
	if !scheme.MatchString(text) {
		return nil, nil
	}
	config, err := pgconn.ParseConfig(scheme.ReplaceAllLiteralString(text, "postgres://"))
	// An @ in these is the end of a password that was not encoded.
	if err != nil || strings.Contains(config.Database+config.Host, "@") {
		return nil, fault.New(fault.SideInvalid, "%s is not a valid PostgreSQL URL, or names a file or service that cannot be read; "+
			"write postgres://user:password@host:port/database, and percent-encode symbols in the password", options.Role)
	}
	keepSettings(config.RuntimeParams)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "sqlparity")
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, options.ConnectTimeout)
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: stopTimeout}
	}
	return &database{config, options}, secure(config, choosesMode(text), options)
}

// aliases are JDBC's and Prisma's names for settings. Those that map to nothing tune a client, and change nothing that it reads.
var aliases = map[string]string{
	"currentSchema": "search_path", "schema": "search_path", "ApplicationName": "application_name",
	"keepalives": "", "keepalives_idle": "", "keepalives_interval": "", "keepalives_count": "", "fallback_application_name": "",
	"sslcompression": "", "load_balance_hosts": "", "gsslib": "", "gssdelegation": "",
}

// keepSettings leaves what is meant for the server, to which the driver sends every parameter that it does not know.
func keepSettings(parameters map[string]string) {
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		if value, given := parameters[alias]; given && aliases[alias] != "" {
			parameters[aliases[alias]] = value
		}
		delete(parameters, alias)
	}
	// A value that demands encryption stays, for the server to refuse.
	maps.DeleteFunc(parameters, func(name, value string) bool {
		return name == "gssencmode" && value != "require" || name == "ssl" && value == "false"
	})
}

func (d *database) Name() string { return cmp.Or(d.config.Database, "postgres") }

// Server has all that picks one of several hosts, such as a standby. A role or a search path changes what a name finds.
func (d *database) Server() string {
	c := d.config
	server := fmt.Sprintf("postgres %q %q %q %q %p", c.Database, c.User, c.Password, c.RuntimeParams, c.ValidateConnect)
	var hosts []string
	for _, attempt := range attemptsOf(c) {
		hosts = append(hosts, fmt.Sprintf(" %q %d", attempt.Host, attempt.Port))
	}
	return server + strings.Join(slices.Compact(hosts), "")
}

// attemptsOf lists the hosts in order, each with or without TLS.
func attemptsOf(config *pgconn.Config) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func (d *database) Connect(ctx context.Context) (engine.Session, error) {
	conn, err := pgconn.ConnectConfig(ctx, d.config)
	if err != nil {
		return nil, d.connectError(ctx, err)
	}
	s := &session{conn: conn, config: d.config, role: d.options.Role, types: map[typeID]engine.Column{}}
	if err := s.begin(ctx); err != nil {
		s.Close()
		return nil, engine.Explain(err, s.role, "its settings")
	}
	return s, nil
}

var connectErrors = map[string]string{
	"28P01": "refused the login (error %s); check the user and the password",
	"28000": "refused the login (error %s); check the user, and that pg_hba.conf lets it in from this machine, with or without TLS",
	"3D000": "has no such database (error %s); check its name",
	"42501": "does not let the login connect to the database (error %s); grant it CONNECT",
	"57P03": "is starting or stopping (error %s); try again shortly",
	"42704": "does not know a parameter of the URL (error %s); keep to the server's settings, and the parameters that docs/engines.md allows",
	"22023": "does not take the value of a parameter of the URL (error %s); correct it",
}

func (d *database) connectError(ctx context.Context, err error) error {
	said, ok := errors.AsType[*pgconn.PgError](err)
	if !ok && strings.Contains(err.Error(), "server refused TLS") {
		return fault.New(fault.ConnectionFailed, "%s does not offer TLS; turn it on there, or accept the risk with sslmode=disable in its URL or profile", d.options.Role)
	} else if !ok {
		return d.options.Unreachable(ctx, err)
	}
	const tooManyConnections = "53300"
	if said.Code == tooManyConnections {
		return fault.New(fault.ConnectionFailed, "%s has no connection to spare (error %s); try again later, or with fewer %s", d.options.Role, said.Code, option.Jobs)
	}
	cause := cmp.Or(connectErrors[said.Code], "refused the connection (error %s); look that up in PostgreSQL's list of error codes")
	return fault.New(fault.ConnectionFailed, "%s "+cause, d.options.Role, codeOf(said))
}

// choosesMode reports whether the URL, PGSSLMODE or a service sets sslmode. The driver's result does not tell prefer from the default.
func choosesMode(address string) bool {
	_, query, _ := strings.Cut(address, "?")
	given, _ := url.ParseQuery(query)
	if cmp.Or(given.Get("sslmode"), os.Getenv("PGSSLMODE")) != "" || given.Get("ssl") == "false" {
		return true
	}
	name := cmp.Or(given.Get("service"), os.Getenv("PGSERVICE"))
	home, _ := os.UserHomeDir()
	file, err := pgservicefile.ReadServicefile(cmp.Or(given.Get("servicefile"), os.Getenv("PGSERVICEFILE"), filepath.Join(home, ".pg_service.conf")))
	if err != nil {
		return false
	}
	service, err := file.GetService(name)
	return err == nil && service.Settings["sslmode"] != ""
}

// secure verifies each host that is not this machine, unless an sslmode was chosen. The flags override any mode but disable.
func secure(config *pgconn.Config, chosen bool, options engine.Options) error {
	authorities, err := tlsca.Load(options.CAFile)
	if err != nil {
		return err
	}
	attempts := attemptsOf(config)
	encrypts := slices.ContainsFunc(attempts, func(a *pgconn.FallbackConfig) bool { return a.TLSConfig != nil })
	var kept []*pgconn.FallbackConfig
	for _, attempt := range attempts {
		network, _ := pgconn.NetworkAddress(attempt.Host, attempt.Port)
		verifies := !options.TrustCertificate && (authorities != nil || !chosen && network != "unix" && !engine.IsLocal(attempt.Host))
		tls := attempt.TLSConfig
		if tls != nil && (verifies || options.TrustCertificate) {
			tls.RootCAs, tls.ServerName = cmp.Or(authorities, tls.RootCAs), attempt.Host
			tls.InsecureSkipVerify, tls.VerifyPeerCertificate = !verifies, nil
		}
		// A certificate that fails must not lead to a second try in the clear.
		if tls != nil || !verifies || !encrypts {
			kept = append(kept, attempt)
		}
	}
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = kept[0].Host, kept[0].Port, kept[0].TLSConfig, kept[1:]
	return nil
}

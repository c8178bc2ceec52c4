//go:build cgo

package repair_test

import (
	"database/sql"
	"errors"
	"flag"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	mysqldriver "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
	"github.com/sqlparity/sqlparity/internal/testkit/sqlitetest"
)

var clients = flag.Bool("clients", false, "run the scripts with psql, mysql, sqlite3 and duckdb from the PATH")

func TestMain(m *testing.M) { rowtest.Main(m) }

// target is a database, and a client that goes on after errors, which is the worst that one can do.
type target struct {
	enginetest.Engine
	name string
	run  func(script string) error
}

var engines = []string{"duckdb", "sqlite", "postgres", "mysql"}

func newTarget(t *testing.T, name string) target {
	t.Helper()
	e := map[string]func(testing.TB) enginetest.Engine{
		"duckdb": enginetest.DuckDB, "postgres": postgrestest.New, "mysql": mysqltest.New,
		"sqlite": func(tb testing.TB) enginetest.Engine { tb.Helper(); return sqlitetest.New(tb) },
	}[name](t)
	return target{e, name, func(script string) error {
		if *clients {
			return runInClient(name, e.DB, script)
		}
		exec, end := connect(t, name, e.DB)
		defer end()
		var failures []error
		for _, statement := range enginetest.Statements(script) {
			if err := exec(statement); err != nil {
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	}}
}

func connect(t *testing.T, name, db string) (exec func(string) error, end func()) {
	t.Helper()
	switch name {
	case "postgres":
		conn, err := pgconn.Connect(t.Context(), db)
		if err != nil {
			t.Fatal(err)
		}
		return func(statement string) error { return conn.Exec(t.Context(), statement).Close() }, func() { _ = conn.Close(t.Context()) }
	case "mysql":
		address, _ := url.Parse(db)
		config := mysqldriver.NewConfig()
		config.User, config.Addr, config.Net, config.DBName = address.User.Username(), address.Host, "tcp", address.Path[1:]
		config.Passwd, _ = address.User.Password()
		db = config.FormatDSN()
	case "duckdb":
		db += "?threads=1"
	}
	pool, err := sql.Open(name, db)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := pool.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return func(statement string) error { _, err := conn.ExecContext(t.Context(), statement); return err }, func() { conn.Close(); pool.Close() }
}

// runInClient gives the client no flag that would make it stop.
func runInClient(name, db, script string) error {
	words := map[string][]string{"postgres": {"psql", "-q", db}, "sqlite": {"sqlite3", db}, "duckdb": {"duckdb", db}}[name]
	if name == "mysql" {
		address, _ := url.Parse(db)
		password, _ := address.User.Password()
		words = []string{"mysql", "--force", "-h", address.Hostname(), "-P", address.Port(), "-u", address.User.Username(), "-p" + password, address.Path[1:]}
	}
	client := exec.Command(words[0], words[1:]...)
	client.Stdin = strings.NewReader(script)
	out, err := client.CombinedOutput()
	if err != nil || strings.Contains(strings.ToLower(string(out)), "error") {
		return errors.Join(err, errors.New(string(out)))
	}
	return nil
}

// onEach runs a test for each engine that a script can be run on here.
func onEach(t *testing.T, test func(*testing.T, target)) {
	t.Helper()
	for _, name := range engines {
		t.Run(name, func(t *testing.T) { test(t, newTarget(t, name)) })
	}
}

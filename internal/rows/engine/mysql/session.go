package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	// maxIdleSeconds is the most seconds that a server on any system lets a session wait or idle,
	// as this one does while the other side is read.
	maxIdleSeconds = 2147483
	// identity tells apart the servers behind one address.
	identity = "CONCAT_WS(':', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id)"
)

// sessionSettings undo whatever defaults of the server's could change a value or leave out a row.
// A login needs no privilege for any of them.
var sessionSettings = []string{
	"SET NAMES utf8mb4",
	// This sql_mode leaves out ANSI_QUOTES, NO_BACKSLASH_ESCAPES, PAD_CHAR_TO_FULL_LENGTH and EMPTY_STRING_IS_NULL.
	"SET sql_mode = 'ALLOW_INVALID_DATES'",
	fmt.Sprintf(`SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_auto_is_null = 0,
		sql_quote_show_create = 1, sql_notes = 0, group_concat_max_len = 1073741824, net_write_timeout = %d, wait_timeout = %[1]d,
		max_sort_length = %d, sort_buffer_size = CAST(GREATEST(@@sort_buffer_size, 33554432) AS UNSIGNED)
		/*M!100300 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0 */`, maxIdleSeconds, 2*longestForm),
	"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
	"START TRANSACTION WITH CONSISTENT SNAPSHOT",
}

type connection interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
}

type session struct {
	dialect
	*database
	conn    connection
	mariaDB bool
	// thread and server say where a KILL must go.
	thread, server string
	// packet is max_allowed_packet, and readsLong is set once a table was described whose rows can outgrow it.
	packet    int
	readsLong bool
}

func (d *database) dial(ctx context.Context) (connection, error) {
	connector, err := mysqldriver.NewConnector(d.config)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return conn.(connection), nil
}

func (d *database) Connect(ctx context.Context) (engine.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, d.options.ConnectTimeout)
	defer cancel()
	conn, err := d.dial(ctx)
	if err != nil {
		return nil, d.connectError(ctx, err)
	}
	s := &session{database: d, conn: conn}
	if err := s.begin(ctx); err != nil {
		s.Close()
		return nil, d.connectError(ctx, err)
	}
	return s, nil
}

func (s *session) begin(ctx context.Context) error {
	for _, setting := range sessionSettings {
		if _, err := s.conn.ExecContext(ctx, setting, nil); err != nil {
			return err
		}
	}
	found, err := readAll(ctx, s.conn, "SELECT VERSION(), CONNECTION_ID(), @@max_allowed_packet, "+identity)
	if err != nil || len(found) != 1 {
		return cmp.Or(err, mysqldriver.ErrMalformPkt)
	}
	version := found[0][0]
	s.mariaDB, s.thread, s.packet, s.server = strings.Contains(version, "MariaDB"), found[0][1], number(found[0][2]), found[0][3]
	major, _, _ := strings.Cut(version, ".")
	if number(major) < 8 && !s.mariaDB {
		return fault.New(fault.ConnectionFailed, "%s is older than MySQL 8.0, which is the oldest that can be read; upgrade it, or export the table to a file", s.options.Role)
	}
	return nil
}

func (s *session) Engine() string {
	if s.mariaDB {
		return "MariaDB"
	}
	return "MySQL"
}

func (s *session) RunsOnOneThread() {}

func (s *session) Close() { s.conn.Close() }

const (
	// killTimeout is how long a statement has to end after it was told to, before its connection is cut.
	killTimeout = 3 * time.Second
	// A KILL that overtakes its statement does nothing, so it is repeated.
	killEvery = 200 * time.Millisecond
)

func (s *session) Query(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
	if err := engine.Runner(s.run).Query(ctx, query, types, each); err != nil {
		return err
	}
	return s.checkWarnings(ctx)
}

func (s *session) all(ctx context.Context, query string) ([][]string, error) {
	return engine.Runner(s.run).All(ctx, query)
}

func (s *session) run(ctx context.Context, query string, read engine.ResultReader) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// All that the driver does for a context is to hang up, which leaves the server at work.
	line, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	wanted, giveUp := context.WithCancel(ctx)
	defer giveUp()
	ended, killed := make(chan struct{}), make(chan struct{})
	spare := context.AfterFunc(wanted, func() {
		defer close(killed)
		if !s.kill(line, ended) {
			hangUp()
		}
	})
	var stopped error
	result, broken := s.conn.QueryContext(line, query, nil)
	if broken == nil {
		if stopped, broken = read(result); stopped != nil {
			giveUp()
			discard(result)
		}
		broken = errors.Join(broken, result.Close())
	}
	close(ended)
	if !spare() {
		<-killed
		// A KILL that came after the end may hit the next statement.
		spent, cancel := context.WithTimeout(line, killTimeout)
		defer cancel()
		_, _ = s.conn.ExecContext(spent, "DO 0", nil)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case stopped != nil:
		return stopped
	case broken != nil:
		return s.failure(broken)
	}
	return nil
}

// discard reads what is still on its way. Close would too, but with no way to hang up.
func discard(result driver.Rows) {
	values := make([]driver.Value, len(result.Columns()))
	for result.Next(values) == nil {
		continue
	}
}

// kill stops the session's statement from a second connection, and reports whether it has ended.
func (s *session) kill(ctx context.Context, ended <-chan struct{}) bool {
	ctx, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	conn, err := s.dial(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	// Behind a load balancer, the same number may be someone else's thread on another server.
	if found, _ := readAll(ctx, conn, "SELECT "+identity+" LIMIT 1"); len(found) != 1 || found[0][0] != s.server {
		return false
	}
	for {
		if _, err := conn.ExecContext(ctx, "KILL QUERY "+s.thread, nil); err != nil {
			return false
		}
		select {
		case <-ended:
			return true
		case <-time.After(killEvery):
		}
	}
}

// readAll leaves errors as the driver gives them, and only hangs up if the context ends.
func readAll(ctx context.Context, conn connection, query string) ([][]string, error) {
	return engine.Runner(func(ctx context.Context, query string, read engine.ResultReader) error {
		result, err := conn.QueryContext(ctx, query, nil)
		if err != nil {
			return err
		}
		defer result.Close()
		return errors.Join(read(result))
	}).All(ctx, query)
}

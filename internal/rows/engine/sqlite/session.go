package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"modernc.org/libc"
	sqlitedriver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

func init() {
	// The process loses a POSIX lock whenever it closes the file, as Open does. Only Linux has the other kind.
	_, _ = sqlitedriver.OFDLocking(true)
}

type connection interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
	sqlitedriver.AuthorizerRegisterer
	sqlitedriver.FileControl
}

type session struct {
	dialect
	*database
	conn   connection
	opened access
}

func (d *database) Connect(ctx context.Context) (engine.Session, error) {
	s := &session{database: d, opened: d.access()}
	conn, err := withFunctions().Open(s.opened.uri)
	if err != nil {
		return nil, s.connectError(ctx, err)
	}
	s.conn = conn.(connection)
	if err := s.begin(ctx); err != nil {
		s.Close()
		return nil, s.connectError(ctx, err)
	}
	return s, nil
}

func (s *session) begin(ctx context.Context) error {
	// Otherwise the last connection to close may delete the log.
	if _, err := s.conn.FileControlPersistWAL("main", 1); err != nil {
		return err
	}
	wait := s.options.ConnectTimeout.Milliseconds()
	// The snapshot starts with the first read.
	start := fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA query_only = 1; BEGIN; SELECT count(*) FROM sqlite_schema", wait)
	if _, err := s.conn.ExecContext(ctx, start, nil); err != nil {
		return err
	}
	found, err := s.all(ctx, "SELECT encoding FROM pragma_encoding")
	if err != nil {
		return err
	}
	s.encoding = found[0][0]
	return s.conn.RegisterAuthorizer(authorize)
}

// describing are the pragmas whose argument is a name, not a setting.
var describing = []string{"table_list", "table_info", "table_xinfo", "index_list", "index_info", "foreign_key_list"}

// authorize refuses what a read-only connection could still do: open or write another file, end the snapshot, or change a setting.
func authorize(action sqlitedriver.AuthorizerActionCode, name, argument, _, _ string) sqlitedriver.AuthorizerReturnCode {
	switch action {
	case sqlitedriver.AuthAttach, sqlitedriver.AuthDetach, sqlitedriver.AuthTransaction, sqlitedriver.AuthSavepoint:
		return sqlitedriver.AuthorizerDeny
	case sqlitedriver.AuthPragma:
		if argument != "" && !slices.Contains(describing, strings.ToLower(name)) {
			return sqlitedriver.AuthorizerDeny
		}
	default:
	}
	return sqlitedriver.AuthorizerOK
}

func (*session) Engine() string { return "SQLite" }

func (s *session) Close() { s.conn.Close() }

func (s *session) Query(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
	return engine.Runner(s.run).Query(ctx, query, types, each)
}

func (s *session) all(ctx context.Context, query string) ([][]string, error) {
	return engine.Runner(s.run).All(ctx, query)
}

func (s *session) run(ctx context.Context, query string, read engine.ResultReader) error {
	var stopped error
	result, broken := s.conn.QueryContext(ctx, query, nil)
	if broken == nil {
		interrupted := make(chan struct{})
		spare := context.AfterFunc(ctx, func() {
			defer close(interrupted)
			s.interrupt()
		})
		stopped, broken = read(result)
		if !spare() {
			<-interrupted
		}
		broken = errors.Join(broken, result.Close())
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.opened.changed():
		return s.writtenMeanwhile()
	case stopped != nil:
		return stopped
	case broken != nil:
		return s.failure(broken)
	}
	return nil
}

// interrupt stops the search for a later row. The driver does so only for the first, and does not export its handle.
func (s *session) interrupt() {
	thread := libc.NewTLS()
	defer thread.Close()
	sqlite3.Xsqlite3_interrupt(thread, uintptr(reflect.ValueOf(s.conn).Elem().FieldByName("db").Uint()))
}

// codeOf gives SQLite's extended result code, whose low byte is the primary one.
func codeOf(err error) int {
	if coded, ok := errors.AsType[*sqlitedriver.Error](err); ok {
		return coded.Code()
	}
	return 0
}

// connectError explains why there is no session.
func (s *session) connectError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, safe := errors.AsType[*fault.Error](err); safe {
		return err
	}
	switch code := codeOf(err); {
	case code&0xff == sqlite3.SQLITE_BUSY:
		return fault.New(fault.DatabaseLocked, "another program is writing to the SQLite file of %s; let it finish, or raise %s", s.options.Role, option.ConnectTimeout)
	case code == sqlite3.SQLITE_READONLY_ROLLBACK:
		return fault.New(fault.DatabaseUnreadable, "the SQLite file of %s has a write that was cut short; open it once with sqlite3, which undoes that", s.options.Role)
	case code&0xff == sqlite3.SQLITE_CANTOPEN || code&0xff == sqlite3.SQLITE_READONLY:
		return fault.New(fault.DatabaseUnreadable, "cannot open the SQLite file of %s; check that it and any -wal and -shm files beside it may be read", s.options.Role)
	}
	return s.damaged(err)
}

func (s *session) damaged(err error) error {
	return fault.New(fault.DatabaseUnreadable, "the SQLite file of %s is damaged (error %d); run PRAGMA integrity_check on it, or use a backup", s.options.Role, codeOf(err))
}

func (s *session) writtenMeanwhile() error {
	return fault.New(fault.TableUnreadable, "the SQLite file of %s was written to while it was read, so there is no result; run it again", s.options.Role)
}

// wrapping is what the driver puts around SQLite's sentence.
var wrapping = regexp.MustCompile(`^SQL logic error: | \(\d+\)$`)

// failure classifies the error of a statement.
func (s *session) failure(err error) error {
	code := codeOf(err)
	f := &engine.Failure{Code: strconv.Itoa(code), Sentence: wrapping.ReplaceAllString(engine.Scrub(err.Error(), s.path), "")}
	switch code & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return s.damaged(err)
	case sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_FULL, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_CANTOPEN:
		f.Cause = engine.Exhausted
	case sqlite3.SQLITE_IOERR:
		f.Cause = engine.Dropped
	}
	return f
}

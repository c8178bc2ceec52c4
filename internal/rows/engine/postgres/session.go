package postgres

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const oldestVersion = 12

// beginStatement pins the settings inside the transaction, where they outrank the URL's and the
// server's, and where a pooler passes them on. Compiling long expressions costs more than it saves.
// The planner expects few groups of a UNION ALL, so it would hash them, which on version 12 has no bound on memory.
// It also rates a hash join of two tables in key order as high as a merge, which takes half the time. Free index entries tip that.
const beginStatement = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO'; SET LOCAL intervalstyle = 'postgres';
SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL standard_conforming_strings = on;
SET LOCAL transform_null_equals = off; SET LOCAL idle_in_transaction_session_timeout = 0;
SET LOCAL gin_fuzzy_search_limit = 0; SET LOCAL quote_all_identifiers = off;
SET LOCAL jit = off; SET LOCAL enable_hashagg = off; SET LOCAL cpu_index_tuple_cost = 0; SET LOCAL client_encoding = '%s'`

// A failed statement spoils the transaction. Going back to a savepoint mends it, and keeps its snapshot.
const (
	savepoint           = "SAVEPOINT sound"
	renewSavepoint      = "RELEASE sound; " + savepoint
	rollbackToSavepoint = "ROLLBACK TO sound"
)

// session is one transaction.
type session struct {
	dialect
	conn   *pgconn.PgConn
	config *pgconn.Config
	role   string
	types  map[typeID]engine.Column
	// filtered is set once a policy is known to apply. Until then rows are read with row security off.
	filtered bool
	gaps     []string
}

func (s *session) begin(ctx context.Context) error {
	_, _ = fmt.Sscanf(s.conn.ParameterStatus("server_version"), "%d", &s.version)
	if s.version < oldestVersion {
		return fault.New(fault.ConnectionFailed, "%s is older than PostgreSQL %d; export its tables to files, and compare those", s.role, oldestVersion)
	}
	// SQL_ASCII is bytes of no known encoding, which the server would refuse to send as UTF-8.
	client := "UTF8"
	if s.encoding = s.conn.ParameterStatus("server_encoding"); s.encoding == "SQL_ASCII" {
		client = s.encoding
	}
	return s.exec(ctx, fmt.Sprintf(beginStatement, client)+"; SELECT 1; "+savepoint)
}

func (s *session) Engine() string { return "PostgreSQL" }

// JoinsInFull holds because PostgreSQL has no nested loop for a full join.
func (s *session) JoinsInFull() {}

func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	_ = s.conn.Close(ctx)
}

// exec runs statements of our own.
func (s *session) exec(ctx context.Context, statements string) error {
	return s.failed(ctx, s.conn.Exec(ctx, statements).Close())
}

func (s *session) Query(ctx context.Context, query string, _ []engine.Type, each func(rows.Row) error) error {
	return s.query(ctx, query, nil, each)
}

// query uses the extended protocol, in which the server takes one statement only.
func (s *session) query(ctx context.Context, query string, parameters [][]byte, each func(rows.Row) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	reader := s.conn.ExecParams(running, query, parameters, nil, nil, nil)
	row := make(rows.Row, len(reader.FieldDescriptions()))
	var joined []byte
	started := false
	for ctx.Err() == nil && reader.NextRow() {
		// One string for the row, which its values share.
		joined, started = joined[:0], true
		for _, value := range reader.Values() {
			joined = append(joined, value...)
		}
		rest := string(joined)
		for i, value := range reader.Values() {
			row[i], rest = rows.Value{Text: rest[:len(value)], Null: value == nil}, rest[len(value):]
		}
		if err := each(row); err != nil {
			stop()
			_, ended := reader.Close()
			_ = s.failed(ctx, ended)
			return err
		}
	}
	_, refusal := reader.Close()
	err := s.failed(ctx, errors.Join(refusal, ctx.Err()))
	if !isRowSecurity(refusal) || s.filtered {
		return err
	}
	const cause = "row-level security applies to a table that a function reads"
	// No row may be given twice.
	if started {
		return fault.New(fault.QueryFailed, "for %s, %s; use a login with BYPASSRLS", s.role, cause)
	}
	s.filtered, s.gaps = true, []string{"for " + s.role + ", " + cause + onlyVisibleRows}
	if err := s.setRowSecurity(ctx, true); err != nil {
		return err
	}
	return s.query(ctx, query, parameters, each)
}

func (s *session) Notes() (warnings, gaps []string) { return nil, s.gaps }

// all reads a short result from the catalog.
func (s *session) all(ctx context.Context, query string, arguments ...any) (found []rows.Row, err error) {
	parameters := make([][]byte, len(arguments))
	for i, argument := range arguments {
		parameters[i] = fmt.Append([]byte{}, argument)
	}
	err = s.query(ctx, query, parameters, func(row rows.Row) error {
		found = append(found, slices.Clone(row))
		return nil
	})
	return found, err
}

// failed classifies an error of the driver's, and makes the session usable again if it can.
func (s *session) failed(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	recovering, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if s.conn.TxStatus() != 'T' && s.conn.Exec(recovering, rollbackToSavepoint).Close() != nil {
		s.Close()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	said, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return &engine.Failure{Cause: engine.Dropped}
	}
	secrets := []string{s.config.Password, s.config.User}
	for _, attempt := range attemptsOf(s.config) {
		secrets = append(secrets, attempt.Host)
	}
	return &engine.Failure{Cause: causeOf(said), Code: codeOf(said), Sentence: engine.Scrub(said.Message, secrets...)}
}

func causeOf(said *pgconn.PgError) engine.Cause {
	switch code := said.Code; {
	case code == "42501":
		return engine.Denied
	// One code stands for statement_timeout and for someone's pg_cancel_backend.
	case code == "57014" && strings.Contains(said.Message, "timeout"), code == "55P03", strings.HasPrefix(code, "53"), strings.HasPrefix(code, "54"):
		return engine.Exhausted
	// 40001 is a standby that gave up the snapshot.
	case strings.HasPrefix(code, "57"), strings.HasPrefix(code, "08"), code == "40001", said.SeverityUnlocalized != "ERROR":
		return engine.Dropped
	}
	return engine.Refused
}

var sqlState = regexp.MustCompile(`^[0-9A-Z]{5}$`)

func codeOf(said *pgconn.PgError) string { return sqlState.FindString(said.Code) }

//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/prefilter"
)

// instance is a running DuckDB. Its methods return the driver's own errors, which are not safe to print, unless they classify them.
type instance struct {
	pool *sql.DB
	conn *sql.Conn
	// dir holds the spools and whatever DuckDB spills.
	dir      tempdir.Dir
	memory   Memory
	confined bool
	staged   int
	// tunedForLong is set while some optimizers are off.
	tunedForLong bool
	// pass is set while rows are prefiltered.
	pass             atomic.Pointer[prefilter.Pass]
	releasePrefilter func()
	classifier       atomic.Pointer[local.Classifier]
}

func (in *instance) start(ctx context.Context) error {
	connector, err := driver.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false&allow_persistent_secrets=false", nil)
	if err != nil {
		return err
	}
	in.pool = sql.OpenDB(connector)
	if in.conn, err = in.pool.Conn(ctx); err != nil {
		return err
	}
	if in.releasePrefilter, err = in.registerVectorFunctions(connector); err != nil {
		return err
	}
	statements := []string{
		// ICU would take both from the machine.
		"SET TimeZone = 'UTC'",
		"SET Calendar = 'gregorian'",
		"SET preserve_insertion_order = false",
		"SET enable_progress_bar_print = false; SET enable_progress_bar = true",
		// This frees the name "memory" for a user's memory.duckdb.
		"ATTACH ':memory:' AS " + WorkCatalog,
		"USE " + WorkCatalog,
		"DETACH memory",
	}
	for _, statement := range statements {
		if err := in.exec(ctx, statement); err != nil {
			return err
		}
	}
	return cmp.Or(registerFunctions(in.conn), in.registerClassify())
}

func (in *instance) close() {
	if in.conn != nil {
		_ = in.conn.Close()
	}
	if in.pool != nil {
		_ = in.pool.Close()
	}
	if in.releasePrefilter != nil {
		in.releasePrefilter()
		in.releasePrefilter = nil
	}
}

func (in *instance) stage(ctx context.Context, query string) (string, error) {
	table := workTable(in.staged + 1)
	err := in.exec(ctx, "CREATE OR REPLACE TABLE "+table+" AS "+query)
	if err == nil {
		in.staged++
	}
	return table, err
}

func workTable(number int) string { return fmt.Sprintf("%s.main.sqlparity_%d", WorkCatalog, number) }

func (in *instance) exec(ctx context.Context, statement string) error {
	err := in.tuneFor(ctx, statement)
	if err == nil {
		_, err = in.conn.ExecContext(ctx, statement)
	}
	return err
}

// tuneFor turns off, for a statement long enough to name hundreds of columns, the
// optimizers whose time grows with the square of the columns. None of them prunes columns or rows.
func (in *instance) tuneFor(ctx context.Context, statement string) error {
	const longStatement = 12 << 10
	long, disabled := len(statement) > longStatement, ""
	if long == in.tunedForLong {
		return nil
	}
	if long {
		disabled = "projection_placement,projection_pullup,common_subexpressions,statistics_propagation,type_pushdown"
	}
	_, err := in.conn.ExecContext(ctx, "SET disabled_optimizers = "+literal(disabled))
	if err == nil {
		in.tunedForLong = long
	}
	return err
}

func (in *instance) query(ctx context.Context, query string, args ...any) (answer []rows.Row, err error) {
	err = in.each(ctx, query, args, func(row rows.Row) bool {
		answer = append(answer, row)
		return true
	})
	return answer, err
}

func (in *instance) count(ctx context.Context, relation string) (int64, error) {
	return in.integer(ctx, "SELECT count(*) FROM "+relation+" r")
}

func (in *instance) integer(ctx context.Context, query string) (value int64, err error) {
	if err = in.tuneFor(ctx, query); err == nil {
		err = in.conn.QueryRowContext(ctx, query).Scan(&value)
	}
	return value, err
}

// each hands over the rows one by one, until take returns false.
func (in *instance) each(ctx context.Context, query string, args []any, take func(rows.Row) bool) error {
	if err := in.tuneFor(ctx, query); err != nil {
		return err
	}
	cursor, err := in.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer cursor.Close()
	names, err := cursor.Columns()
	if err != nil {
		return err
	}
	texts, into := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range texts {
		into[i] = &texts[i]
	}
	for cursor.Next() {
		if err := cursor.Scan(into...); err != nil {
			return err
		}
		row := make(rows.Row, len(texts))
		for i, text := range texts {
			row[i] = rows.Value{Text: text.String, Null: !text.Valid}
		}
		if !take(row) {
			break
		}
	}
	return cursor.Err()
}

func (in *instance) describe(ctx context.Context, side Side, relation string) (rows.Table, error) {
	described, err := in.query(ctx, "SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM "+relation+")")
	table := rows.Table{Name: side.Name, Label: side.Label, Relation: relation}
	for _, row := range described {
		parsed := parseType(row[1].Text)
		table.Columns = append(table.Columns, rows.Column{Name: row[0].Text, Type: parsed.sql, Kind: parsed.kind()})
	}
	return table, unreadable(ctx, side.Label, err)
}

//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// classify names the causes that any statement can fail of, and otherwise returns fallback.
func classify(ctx context.Context, err, fallback error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case mentions(err, "No space left on device", "max_temp_directory_size"):
		return fault.New(fault.OutputUnwritable, "the disk of TMPDIR or of the export is full; free some space, or choose a larger disk")
	case errorType(err) == driver.ErrorTypeOutOfMemory:
		return fault.New(fault.OutOfMemory, "the comparison needs more memory than it may use; raise %s, or compare less with %s or %s", option.MemoryLimit, option.Columns, option.Where)
	}
	return fallback
}

func errorType(err error) driver.ErrorType {
	if known, ok := errors.AsType[*driver.Error](err); ok {
		return known.Type
	}
	return driver.ErrorTypeInvalid
}

func mentions(err error, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(err.Error(), phrase) {
			return true
		}
	}
	return false
}

// diagnose explains a failed query of the plan, by reading each side on its own.
func (e *Engine) diagnose(ctx context.Context, err error) error {
	if general := classify(ctx, err, nil); err == nil || general != nil {
		return general
	}
	for _, side := range e.sides {
		if err := e.db.readWhole(ctx, side); err != nil {
			return err
		}
	}
	return err
}

func (in *instance) readWhole(ctx context.Context, table rows.Table) error {
	err := in.exec(ctx, fmt.Sprintf("SELECT max(hash(COLUMNS(*))) FROM %s r", table.Relation))
	if err != nil && classify(ctx, err, nil) == nil && (strings.HasPrefix(table.Relation, parquetReader) || strings.HasPrefix(table.Relation, filesView)) {
		if cause := undecodable(ctx, in, table); cause != nil {
			return classify(ctx, err, cause)
		}
	}
	return unreadable(ctx, table.Label, err)
}

// unreadable explains why a table, view or Parquet file could not be read.
func unreadable(ctx context.Context, label string, err error) error {
	if err == nil {
		return nil
	}
	cause := "its data cannot be decoded, or a file that it reads is missing or in a form that is not supported; select from it in DuckDB to see why"
	switch kind := errorType(err); {
	case mentions(err, "Corrupt database file"):
		cause = "its database is damaged; restore it"
	case kind == driver.ErrorTypePermission:
		cause = "it reads a file, which a served view may not do; copy its rows to a table"
	case kind == driver.ErrorTypeMissingExtension, kind == driver.ErrorTypeAutoLoad, mentions(err, " extension"):
		cause = "it needs a DuckDB extension, and none is ever loaded; copy its rows to a table or a Parquet file"
	case kind == driver.ErrorTypeCatalog, kind == driver.ErrorTypeBinder:
		cause = "it refers to a table, column or database that is not there, or to another database, which a view may not read; mend the view, or give the database file its first name back"
	case kind == driver.ErrorTypeConversion, kind == driver.ErrorTypeOutOfRange, kind == driver.ErrorTypeDivideByZero:
		cause = "a value in it cannot be computed or converted; select from it in DuckDB to see which"
	}
	return classify(ctx, err, fault.New(fault.TableUnreadable, "cannot read %s: %s", label, cause))
}

// sentence is the first line of an engine's message, without anything that could name a server.
func sentence(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	if fault.LooksLikeConnection(line) {
		line, _, _ = strings.Cut(line, ":")
		if fault.LooksLikeConnection(line) || !strings.HasSuffix(line, "Error") {
			line = "an error"
		}
		return line + " (its text is hidden, since it holds a URL or connection string)"
	}
	return strings.TrimRight(line, ".!")
}

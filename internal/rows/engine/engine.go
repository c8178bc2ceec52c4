// Package engine is what a database must offer for its rows to be compared: a Session, a Dialect, and a Type for each
// column. Each subpackage is one engine, and says only how to connect, describe, quote, cast and hash.
package engine

import (
	"context"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Options steer the connections to one database.
type Options struct {
	// Role is how errors refer to it, such as "the target".
	Role string
	// ConnectTimeout must be positive.
	ConnectTimeout time.Duration
	// TrustCertificate skips verification. CAFile verifies against those authorities only.
	TrustCertificate bool
	CAFile           string
}

// Database is somewhere that sessions can be opened, from several goroutines at once.
type Database interface {
	// Name may be printed: it is that of the database, catalog or file, never of a server.
	Name() string
	// Server is never printed. It is equal for two databases if a session of either
	// can read the other's tables, by the relations that Describe gives.
	Server() string
	// Connect returns errors that are safe to print.
	Connect(ctx context.Context) (Session, error)
}

// Session is one read-only connection, which sees the data as of one moment if the
// engine can do that. Its errors are a *Failure, the context's, or safe to print.
// After a Failure that is not Dropped, it can still be used.
type Session interface {
	Dialect
	Querier
	// Engine names the product, such as "PostgreSQL". Type names compare only within one.
	Engine() string
	// List gives the tables and views in a schema of a catalog, matching both in any case.
	// No catalog means the connection's own. No schema means those of the connection's
	// database but for the system's, or only the one that its URL names.
	List(ctx context.Context, catalog, schema string) ([]Entry, error)
	// Describe gives every column, also those that the login may not read, and reads no rows of a server.
	Describe(ctx context.Context, entry Entry) (Table, error)
	// DescribeQuery takes one SELECT whose quotes, comments and parentheses are closed. It may end in a comment.
	DescribeQuery(ctx context.Context, query string) (Table, error)
	// Target describes a table, as Describe gave it, for a repair script.
	Target(ctx context.Context, entry Entry, table Table) (*Target, error)
	Close()
}

// Querier runs statements that only read.
type Querier interface {
	// Query calls each for every row as it arrives, with the values in the wire form of
	// their types. The row is reused. If ctx ends or each fails, the server is told to stop.
	// It returns nil only if the server said that the result was whole.
	Query(ctx context.Context, query string, types []Type, each func(rows.Row) error) error
}

// Entry is a table or view.
type Entry struct {
	// Catalog is empty on an engine that has no such level.
	Catalog, Schema, Name string
	View                  bool
	// Default is set if the name alone finds it, as in public or dbo.
	Default bool
	// PartOf is the schema and name of the topmost table that its rows also belong to, if it is a partition.
	PartOf [2]string
}

// Table is a described table, view or query.
type Table struct {
	// Relation is SQL that can follow FROM, and be followed by an alias.
	Relation string
	// Prelude starts every statement that reads Relation, and ends in white space. It is for an
	// engine that takes WITH only there, and keeps the side from being compared in place.
	Prelude string
	Columns []Column
	// PrimaryKey is set if one is declared, and Enforced if no two rows can share it or hold a NULL in it.
	PrimaryKey []string
	Enforced   bool
	// Warnings tell how it is read, and Gaps what the login may not be seeing, such as rows hidden by a policy.
	Warnings, Gaps []string
}

// Column is a column of a Table.
type Column struct {
	Name string
	// Declared is the engine's own name for the type, in upper case, with INT for INTEGER.
	Declared string
	Type
	// Lossy says why the values cannot be read exactly, as when they are masked. It is then not compared.
	Lossy string
	// Encoding names the form in which the engine gives shapes or vectors, if that is its own.
	Encoding string
	// Inferred marks a type that was worked out from the values and is never reported as a difference.
	Inferred bool
	// Native is for the engine's own use.
	Native any
}

// Field is an SQL expression with the type of a column.
type Field struct {
	Column
	SQL string
}

// Qualified spells an entry with its schema.
func (e Entry) Qualified() string { return rows.JoinNames([]string{e.Schema, e.Name}, ".") }

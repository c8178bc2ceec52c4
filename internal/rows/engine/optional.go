package engine

import (
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// An engine may add any of these to its Session.

// Exporter is a Session whose engine writes values to text files in a way of its own.
type Exporter interface {
	ExportStyle(columns []Column) *rows.ExportStyle
}

// Divider is a Checksummer that can take the remainder of an integer column, which costs far less than a hash of it.
type Divider interface {
	// Dividend is the value of an Integer, as something that % and abs() take.
	Dividend(field Field) string
}

// Lister is a Hasher whose engine needs a long list written in a way of its own.
type Lister interface {
	// Among is a condition that an expression is one of the numbers.
	Among(expression string, numbers []string) string
}

// FullJoiner is a Session that always runs a full join on equal forms by hashing or merging, and for less than a
// grouping costs. It is given one where the key is unique and never NULL, so that = pairs the rows one to one.
type FullJoiner interface{ JoinsInFull() }

// OneThreaded is a Session whose engine runs a statement on one core, so that a fast link may send rows sooner than it can hash them.
type OneThreaded interface{ RunsOnOneThread() }

// Slicer is a Session whose engine groups in memory, and fails where others would spill to disk.
// A comparison in place that does not fit is then run on one slice of the keys at a time.
type Slicer interface {
	LacksMemory(failure *Failure) bool
	// SliceHash is an integer that is never NULL or negative, and is equal for equal forms.
	// The SQL of each field is its Comparable beside its partner. It need not use them all.
	SliceHash(forms []Field, partners []Column) (sql string, ok bool)
}

// Outlier is a Hasher whose engine has moments that no text is read as: the infinite, those
// outside years 1 to 9999, and those finer than a nanosecond.
type Outlier interface {
	// Outlying is a condition that a moment is one of them.
	Outlying(moment Field) string
}

// Hider is a Session whose List leaves out, with no error, the tables that the login may not see.
type Hider interface {
	Visibility(ctx context.Context, schema string) (Visibility, error)
}

// Truncator is a Session whose engine can show only the start of a long value.
type Truncator interface {
	// Truncated is a condition that a value is as long as the engine's limit. It is empty for a column that has none.
	Truncated(field Field) string
}

// Noter is a Session that may have more warnings or gaps once the rows have been read.
type Noter interface {
	Notes() (warnings, gaps []string)
}

// GroupHinter is a Dialect with a hint for a SELECT that has about as many groups as rows.
type GroupHinter interface {
	// ManyGroups follows SELECT, and ends in a space.
	ManyGroups() string
}

// Visibility is how much of a schema the login is shown.
type Visibility int

// The answers, from best to worst.
const (
	AllVisible Visibility = iota
	// VisibilityUnknown is that of an engine that can hide tables without a sign.
	VisibilityUnknown
	// PartlyVisible is that of a login whose permissions do not cover the schema.
	PartlyVisible
)

// Limiter is a Hasher whose engine has no LIMIT.
type Limiter interface {
	First(count int, rest string) string
}

// First is a query for the first rows of another, of which rest is all that follows SELECT.
func First(h Hasher, count int, rest string) string {
	if limiter, ok := h.(Limiter); ok {
		return limiter.First(count, rest)
	}
	return fmt.Sprintf("SELECT %s LIMIT %d", rest, count)
}

package rows

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Method is where and how the plan ran.
type Method string

// The methods.
const (
	// InPlace means that one engine read both sides, and compared them.
	InPlace Method = "in_place"
	// Checksum means that only the rows of buckets whose sums differ were fetched.
	Checksum Method = "checksum"
	// Stream means that every row on a server was fetched.
	Stream Method = "stream"
)

// ParseMethod reads the name of a method. Auto, or nothing, gives none.
func ParseMethod(text string) (Method, error) {
	switch method := Method(strings.ReplaceAll(strings.ToLower(text), "-", "_")); method {
	case "", "auto":
		return "", nil
	case InPlace, Checksum, Stream:
		return method, nil
	}
	return "", fault.New(fault.Usage, "%s is not one that is known; give auto, in-place, checksum or stream", option.Method)
}

// Result is what a comparison found. It takes the shape of no output format.
type Result struct {
	Source, Target Side
	// Key is empty when whole rows were compared as multisets.
	Key []Pair
	// OneTable is set if both sides turned out to be the same table.
	OneTable bool
	// KeyIsPrimary is set when the key came from a table's primary key.
	KeyIsPrimary bool
	// KeyIsFound is set when it was found in the rows, and NoKey when whole rows were asked for.
	KeyIsFound, NoKey bool
	// Restyled lists the columns whose names differ in case or style, and Mapped those whose names differ by more.
	Restyled, Mapped []Pair
	// SuggestedRenames lists columns, each on one side only, whose values agree in a sample.
	SuggestedRenames []Pair
	// Compared lists the shared columns that were compared, in the source's order.
	Compared []ComparedColumn
	// Retyped lists the shared columns whose declared types differ.
	Retyped []Pair
	// NotCompared lists the shared columns whose values could not be compared.
	NotCompared []Pair
	// Ignored names the columns that the user left out.
	Ignored []string
	// Pairs counts paired rows, and FullMatches those that match in every compared column.
	Pairs, FullMatches int64
	// Changed is a sample of the pairs that do not match, in key order. It shows each column that changed, if the limits allow.
	Changed []ChangedRow
	// Causes say why rows differ, largest first. CausesSampled is set if they count only a sample of the differences.
	Causes        []Cause
	CausesSampled bool
	Impact
	// Escaped counts the values of a CSV or TSV export that got an apostrophe, so as not to be formulas.
	Escaped int64
	// Repair is set if a repair script was written.
	Repair *Repair

	// Unfiltered names the columns for lack of which the shared filter was not applied.
	Unfiltered []string

	MaxDiff  MaxDiff
	Decimals *int
	// Tolerances are as the user gave them.
	Tolerances []string
	// Rules are those that fit some column, as the user gave them.
	Rules []string
	// SavedRules give the same result as this table's rules in sqlparity.yaml.
	SavedRules []Rule
	Method     Method
	Warnings   []fault.Message
	// Gaps tell what in scope may not have been read.
	Gaps []fault.Message
}

// Side is the part of a Result that concerns one table.
type Side struct {
	Name, Label string
	// Environment is set when the table is a model's.
	Environment string
	// Engine is empty for the embedded one. Where is the side's filter, and OwnWhere the part that it shares with no other table.
	Engine, Where, OwnWhere string
	Columns                 []Column
	// OnlyColumns and Ignored hold positions in Columns.
	OnlyColumns, Ignored []int

	Rows int64
	// Fetched counts the rows that were read out of another engine than the embedded one, samples included.
	Fetched int64
	// DistinctKeys leaves out a key that is NULL in every part.
	DistinctKeys int64
	// RepeatedKeys counts the keys that several rows share.
	RepeatedKeys int64
	// NullKeyRows counts the rows with a NULL in some part of the key.
	NullKeyRows int64
	// OnlyRows counts the rows with no partner, and Sample holds the first of them.
	OnlyRows int64
	Sample   []Row
}

// ComparedColumn is a shared column and the number of pairs in which it matches.
type ComparedColumn struct {
	Pair
	// Pairing is set for a column by which rows were paired, which always matches.
	Pairing bool
	Matches int64
}

// Value is one cell, as text that loses nothing. Its column's Kind says how to read it.
type Value struct {
	Text string
	Null bool
}

// Row has a Value for each column of its side.
type Row []Value

// ChangedRow is a pair of rows that do not match.
type ChangedRow struct {
	Source, Target Row
	// Differing holds the columns in which they do not.
	Differing []Pair
}

// Differs reports whether the rows do not match in a column.
func (c ChangedRow) Differs(column Pair) bool { return slices.Contains(c.Differing, column) }

// Sides returns the source and the target.
func (r *Result) Sides() [2]*Side { return [2]*Side{&r.Source, &r.Target} }

// AcrossEngines reports whether two products hold the sides.
func (r *Result) AcrossEngines() bool { return r.Source.Engine != r.Target.Engine }

// AddMatches counts pairs that were found to match in every column, and so were never fetched.
func (r *Result) AddMatches(pairs int64) {
	r.Source.Rows += pairs
	r.Target.Rows += pairs
	r.Pairs += pairs
	r.FullMatches += pairs
	for i := range r.Compared {
		r.Compared[i].Matches += pairs
	}
}

// ColumnDifferences counts the columns that are on one side only or differ in type.
func (r *Result) ColumnDifferences() int {
	return len(r.Source.OnlyColumns) + len(r.Target.OnlyColumns) + len(r.Retyped)
}

// ChangedPairs counts the pairs that do not match.
func (r *Result) ChangedPairs() int64 { return r.Pairs - r.FullMatches }

// RowDifferences counts the changed pairs and the rows on one side only.
func (r *Result) RowDifferences() int64 {
	return r.ChangedPairs() + r.Source.OnlyRows + r.Target.OnlyRows
}

// Differs reports whether any column or row was found to differ.
func (r *Result) Differs() bool { return r.ColumnDifferences() != 0 || r.RowDifferences() != 0 }

// Complete reports whether everything in scope was compared.
func (r *Result) Complete() bool {
	return len(r.NotCompared)+len(r.Gaps) == 0 && len(r.Compared)+len(r.Key) > 0
}

// Identical reports whether everything in scope was compared, and nothing differs.
func (r *Result) Identical() bool {
	return r.Complete() && !r.Differs()
}

// Explanation is the SQL that a comparison would run.
type Explanation struct {
	// Method is the one that it would start with.
	Method     Method
	Statements []Statement
	Warnings   []fault.Message
}

// Statement is one step of an Explanation.
type Statement struct {
	// On is where it runs: a role, or OnEmbedded.
	On      string
	Purpose string
	SQL     string
}

// OnEmbedded is the place of the statements that the embedded engine runs.
const OnEmbedded = "duckdb"

// ErrUnsteady ends a comparison whose readings of a side disagree.
var ErrUnsteady = fault.New(fault.TableUnreadable,
	"a side gave different rows when it was read again; compare data that holds still, with no random() or now() in a view or %s", option.Where)

// Warn adds a warning.
func (r *Result) Warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fault.Text(format, args...))
}

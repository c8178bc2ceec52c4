// Package browse keeps a comparison's differing rows in a file, where they can be paged, sorted and searched later.
package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Engine is the embedded one.
type Engine interface {
	local.Engine
	// Save writes a query's rows to a new database file, and Reopen returns them as a relation.
	Save(ctx context.Context, path, query string) error
	Reopen(ctx context.Context, path string) (string, error)
}

// The limits of one file. Cells count the columns of both sides.
const (
	mostRows  = 2_000_000
	mostCells = 50_000_000
)

// Room is how many of a result's differences can be kept.
func Room(result *rows.Result) int64 {
	return min(mostRows, mostCells/int64(len(result.Source.Columns)+len(result.Target.Columns)))
}

// Kept is the differences in a file, which its owner removes.
type Kept struct {
	Path string
	Rows int64
	// Result is the comparison that they are from.
	Result *rows.Result

	differences local.Differences
}

// Keep writes the differences to a file, with the causes and the place of each. If there are more than Room, it takes the first of each kind.
func Keep(ctx context.Context, engine Engine, result *rows.Result, found *local.Differences, path string) (*Kept, error) {
	kept := &Kept{Path: path, Rows: found.Counts.RowDifferences(), Result: result, differences: *found}
	kept.differences.Engine = nil
	relation := found.Relation
	if room := Room(result); kept.Rows > room {
		relation, kept.Rows = firstOfEachKind(found, room)
	}
	return kept, engine.Save(ctx, path, marked(found, result.Causes, relation)+" ORDER BY place")
}

// firstOfEachKind shares the room equally, and gives what a small kind leaves to the others.
func firstOfEachKind(found *local.Differences, room int64) (relation string, taken int64) {
	counts := map[string]int64{local.Paired: found.Counts.ChangedPairs(), local.OnlyInSource: found.Counts.Source.OnlyRows, local.OnlyInTarget: found.Counts.Target.OnlyRows}
	kinds := []string{local.Paired, local.OnlyInSource, local.OnlyInTarget}
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	var parts []string
	for i, kind := range kinds {
		share := min(counts[kind], (room-taken)/int64(len(kinds)-i))
		parts = append(parts, fmt.Sprintf("(SELECT * FROM %s r WHERE %s ORDER BY %s LIMIT %d)", found.Relation, kind, rows.List(found.Order()), share))
		taken += share
	}
	return "(" + strings.Join(parts, " UNION ALL ") + ")", taken
}

// marked adds each row's place, and the positions of its causes as text such as ",0,3,".
func marked(found *local.Differences, causes []rows.Cause, relation string) string {
	marks := []string{"','"}
	for i, cause := range causes {
		marks = append(marks, fmt.Sprintf("CASE WHEN %s THEN '%d,' END", cmp.Or(cause.Condition, "false"), i))
	}
	return fmt.Sprintf("SELECT r.*, concat(%s) AS causes, row_number() OVER (ORDER BY %s) AS place FROM %s r", rows.List(marks), rows.List(found.Order()), relation)
}

// Open returns the differences as they were kept.
func (k *Kept) Open(ctx context.Context, engine Engine) (_ *local.Differences, err error) {
	reopened := k.differences
	reopened.Engine = engine
	reopened.Relation, err = engine.Reopen(ctx, k.Path)
	return &reopened, err
}

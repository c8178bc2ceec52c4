package repair

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// table is one table whose steps are being written.
type table struct {
	*engine.Target
	*part
	result  *rows.Result
	diff    *local.Differences
	columns []*column
	// rows is the differences that a script can repair, numbered as n.
	rows string
	// ambiguous is set if several rows of the target may be equal in every column.
	ambiguous bool
	// keyIsUnique is set if the key tells the rows of the whole target apart.
	keyIsUnique bool
	// alone is set if the script changes no other table.
	alone bool
	spool *spool
}

// column is a column of the target, and what the script does with it.
type column struct {
	engine.TargetColumn
	// old and source are its values in the differences. The source's has no SQL unless it can be copied.
	old, source local.Field
	rules       rows.NumericMatch
	// differs is a condition that a pair of rows needs it changed.
	differs       string
	key, compared bool
	// An inserted column gets the source's value in a new row. A checked one must still have its old value.
	inserted, checked bool
}

const always, never = "true", "false"

// obstacleError says why a table is left out of the script.
type obstacleError struct {
	fault.Message
	// column is set if the cause is one of its new values.
	column *column
}

func (e obstacleError) Error() string { return e.String() }

func obstacle(format string, args ...any) error {
	return obstacleError{Message: fault.Text(format, args...)}
}

// sortColumns settles which columns are written, and which identify a row.
func (t *table) sortColumns(prepared *rows.Prepared) {
	counts := t.diff.Counts
	for i, described := range t.Columns {
		t.columns = append(t.columns, &column{TargetColumn: described, old: t.diff.Fields[1][i], differs: never})
	}
	for _, pair := range slices.Concat(prepared.Shared(), prepared.Key) {
		c, source := t.columns[pair.Target], t.diff.Fields[0][pair.Source]
		c.key, c.rules = slices.Contains(prepared.Key, pair), prepared.NumericMatch(pair)
		c.compared = c.key || slices.ContainsFunc(counts.Compared, func(compared rows.ComparedColumn) bool { return compared.Pair == pair })
		if match := t.diff.Match(pair); match != always && !c.Computed {
			c.differs = "NOT " + match
		}
		if c.compared || c.isReadable() && source.Lossy == "" && source.Encoding == c.Encoding && t.diff.Engine.Comparable(source.Column, c.old.Column) {
			// A key that the target makes itself, and that was left out of the comparison, is not copied.
			c.source, c.inserted = source, !c.Computed && (c.compared || !c.Identity && (!c.Indexed || !c.HasDefault))
		}
	}
	repeats := prepared.Key == nil || prepared.Source.RepeatedKeys+prepared.Target.RepeatedKeys > 0
	t.keyIsUnique = !repeats && prepared.Target.Where == ""
	if slices.ContainsFunc(t.PrimaryKey, func(at int) bool { return !t.columns[at].isReadable() }) {
		t.PrimaryKey = nil
	}
	t.ambiguous = repeats && t.PrimaryKey == nil
	for i, c := range t.columns {
		// Without a unique key, any column may be all that tells a row from one that must stay.
		wanted := c.key || !c.Computed && (c.compared || t.PrimaryKey == nil && !t.keyIsUnique)
		c.checked = c.isReadable() && (wanted || slices.Contains(t.PrimaryKey, i))
	}
}

func (c *column) isReadable() bool { return c.old.Lossy == "" && !c.Is(engine.Unknown) }

func (c *column) isRequired() bool { return c.NotNull && !c.HasDefault && !c.Computed }

// findObstacle looks for what rules out a script before any row is read.
func (t *table) findObstacle() error {
	counts, names := t.diff.Counts, []string{t.Relation}
	for _, key := range t.referrers() {
		names = slices.Concat(names, key.From, []string{key.Child})
	}
	for _, c := range t.columns {
		switch names = append(names, c.Name); {
		case counts.Source.OnlyRows > 0 && !c.inserted && c.isRequired():
			return obstacle("its column %q needs a value in each new row, and the source gives none; pair it with %s, or give it a default", c.Name, option.MapColumn)
		case c.Fixed && t.changes(c):
			return obstacle("its identity column %q differs, and no statement may change one; pair the rows by it, or leave it out with %s", c.Name, option.IgnoreColumn)
		case c.key && !c.checked && t.PrimaryKey == nil:
			return obstacle("a script cannot find rows by %q, which holds %s", c.Name, c.Declared)
		}
	}
	for _, name := range names {
		if strings.ContainsFunc(name, engine.IsAwkward) || t.Script.Unsafe != "" && strings.Contains(name, t.Script.Unsafe) {
			return obstacle("the name %q has a character that a client could take for a command; rename it", name)
		}
	}
	if len(t.having(func(c *column) bool { return c.inserted && c.compared })) == 0 {
		return obstacle("none of its compared columns can be written")
	}
	return nil
}

// changes reports whether some pair of rows differs in a column.
func (t *table) changes(c *column) bool {
	return slices.ContainsFunc(t.diff.Counts.Compared, func(compared rows.ComparedColumn) bool {
		return t.columns[compared.Target] == c && compared.Matches < t.diff.Counts.Pairs
	})
}

// addNotes tells what the script leaves different, or does besides.
func (t *table) addNotes() {
	for _, c := range t.columns {
		if c.Computed && t.changes(c) {
			t.note("%q is computed, so it is not written, and may still differ", c.Name)
		}
	}
	for _, pair := range t.diff.Counts.NotCompared {
		t.note("%q could not be compared, so it is neither checked nor written", t.columns[pair.Target].Name)
		t.hold, t.partial = "the new rows would lack a column that could not be compared", true
	}
	if t.result.Source.Where+t.result.Target.Where != "" {
		t.note("only the rows that pass the filter are changed; one that passes it on one side only is added or removed")
	}
	// An index within the key refuses a second row by itself.
	guardsKey := func(index []int) bool {
		return !slices.ContainsFunc(index, func(at int) bool { return !t.columns[at].key })
	}
	if t.result.Target.Where != "" && t.result.Key != nil && !slices.ContainsFunc(t.Uniques, guardsKey) {
		t.hold = "the filter may hide rows of the target that have the same keys"
	}
	if len(t.Triggers) > 0 {
		t.note("it has triggers, whose effects the script does not check: %s", rows.QuoteAll(t.Triggers))
	}
	if t.FiresOnInsert {
		t.hold = "a trigger runs for the new rows, and could change others"
	}
}

func (t *table) having(test func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !test(c) })
}

// named gives nil unless the table has all the columns.
func (t *table) named(names []string) (columns []*column) {
	for _, name := range names {
		at := slices.IndexFunc(t.columns, func(c *column) bool { return c.Name == name })
		if at < 0 {
			at = slices.IndexFunc(t.columns, func(c *column) bool { return strings.EqualFold(c.Name, name) })
		}
		if at < 0 {
			return nil
		}
		columns = append(columns, t.columns[at])
	}
	return columns
}

func (t *table) referrers() []engine.ForeignKey {
	return slices.DeleteFunc(slices.Clone(t.ForeignKeys), func(key engine.ForeignKey) bool { return key.Parent != t.Relation })
}

func (t *table) references() []engine.ForeignKey {
	return slices.DeleteFunc(slices.Clone(t.ForeignKeys), func(key engine.ForeignKey) bool { return key.Child != t.Relation })
}

// count gives the first row of aggregates, with 0 for NULL.
func (t *table) count(ctx context.Context, relation string, aggregates ...string) ([]int64, error) {
	counts := make([]int64, len(aggregates))
	found, err := t.diff.Engine.Query(ctx, "SELECT "+rows.List(aggregates)+" FROM "+relation)
	if err != nil {
		return counts, err
	}
	for i, value := range found[0] {
		counts[i], _ = strconv.ParseInt(value.Text, 10, 64)
	}
	return counts, nil
}

// mark returns a condition for the rows whose numbers a query gives, or never if it gives none.
func (t *table) mark(ctx context.Context, query string) (string, error) {
	marked, err := t.diff.Engine.Stage(ctx, query)
	if err != nil {
		return never, err
	}
	counts, err := t.count(ctx, marked, "count(*)")
	if counts[0] == 0 {
		return never, err
	}
	return "n IN (SELECT n FROM " + marked + ")", err
}

// either joins conditions with OR.
func either(conditions ...string) string {
	if conditions = slices.DeleteFunc(slices.Clone(conditions), func(c string) bool { return c == never || c == "" }); len(conditions) == 0 {
		return never
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

// both joins conditions with AND.
func both(conditions ...string) string {
	if slices.Contains(conditions, never) {
		return never
	}
	return "(" + strings.Join(conditions, " AND ") + ")"
}

func not(condition string) string { return "NOT (" + condition + ")" }

// pairsDiffering is a condition for the pairs of rows that differ in any of the columns.
func pairsDiffering(columns []*column) string {
	var conditions []string
	for _, c := range columns {
		conditions = append(conditions, c.differs)
	}
	return both(local.Paired, either(conditions...))
}

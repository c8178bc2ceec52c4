package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// untangling is how the rows get past unique indexes and foreign keys, which must hold after every statement.
type untangling struct {
	// waiting is a condition for the new rows that need a value which an old row still has.
	waiting string
	// parked has, for some columns, a passing value that old rows get first, so that they stand in no one's way.
	parked map[*column]cell
	// unlinked has, for some columns, a condition for the new rows that get their reference only later.
	unlinked map[*column]string
	// levels order the new and the surplus rows of a table that refers to itself.
	levels [2]string
	// deletesFirst is set if nothing depends on the surplus rows.
	deletesFirst bool
}

func (t *table) untangle(ctx context.Context) (*untangling, error) {
	u := &untangling{waiting: never, parked: map[*column]cell{}, unlinked: map[*column]string{}}
	u.deletesFirst = len(t.referrers()) == 0 && len(t.Uniques) > 0
	for _, index := range t.Uniques {
		if err := t.avoidCollisions(ctx, u, index); err != nil {
			return nil, err
		}
	}
	var edges [2][]string
	for _, key := range t.references() {
		if err := t.avoidCycle(ctx, u, key, &edges); err != nil {
			return nil, err
		}
	}
	for side := range edges {
		var err error
		if u.levels[side], err = t.levels(ctx, edges[side]); err != nil {
			return nil, err
		}
	}
	return u, nil
}

// rowSet is the differences that meet a condition, with the values of some columns on one side.
type rowSet struct {
	where   string
	side    int
	columns []*column
}

// joined gives a join of two sets of rows, as a and b, by their values. Text is equal if any usual collation would say so.
func (t *table) joined(join string, a, b rowSet) string {
	selected, equal := [2][]string{{"n"}, {"n"}}, []string{always}
	for i := range a.columns {
		forms, ok := t.forms(a, b, i)
		if !ok {
			continue
		}
		for j, form := range forms {
			selected[j] = append(selected[j], fmt.Sprint(form, " AS v", i))
		}
		equal = append(equal, fmt.Sprintf("a.v%d = b.v%[1]d", i))
	}
	return fmt.Sprintf("(SELECT %s FROM %s WHERE %s) a %s (SELECT %s FROM %[2]s WHERE %[6]s) b ON %s",
		rows.List(selected[0]), t.rows, a.where, join, rows.List(selected[1]), b.where, both(equal...))
}

// forms are equal where two sets of rows will have equal values in one of their columns.
func (t *table) forms(a, b rowSet, at int) ([2]string, bool) {
	if c := a.columns[at]; a.side != b.side && (c.rules.Map != nil || c.rules.Zone != nil) {
		forms := t.diff.Engine.Compare(c.source, c.old, c.rules).Forms
		return [2]string{forms[a.side], forms[b.side]}, true
	}
	var fields [2]local.Field
	for j, set := range []rowSet{a, b} {
		if fields[j] = [2]local.Field{set.columns[at].source, set.columns[at].old}[set.side]; fields[j].Kind == rows.Text {
			fields[j].SQL, fields[j].LocalType = "lower(strip_accents(rtrim(CAST("+fields[j].SQL+" AS VARCHAR))))", "VARCHAR"
		}
	}
	if !t.diff.Engine.Comparable(fields[0].Column, fields[1].Column) {
		return [2]string{}, false
	}
	return t.diff.Engine.Compare(fields[0], fields[1], rows.NumericMatch{}).Forms, true
}

// meeting is a condition for the rows of a that share their values with another row, of b.
func (t *table) meeting(ctx context.Context, a, b rowSet) (string, error) {
	if a.where == never || b.where == never {
		return never, nil
	}
	return t.mark(ctx, "SELECT n FROM "+t.joined("SEMI JOIN", a, b)+" AND a.n <> b.n")
}

func (t *table) avoidCollisions(ctx context.Context, u *untangling, index []int) error {
	var columns []*column
	for _, at := range index {
		if c := t.columns[at]; c.inserted || c.compared {
			columns = append(columns, c)
		} else if c.Identity {
			return nil
		}
	}
	if columns == nil {
		return nil
	}
	moving := pairsDiffering(columns)
	leaving := either(local.OnlyInTarget, moving)
	waiting, err := t.meeting(ctx, rowSet{local.OnlyInSource, 0, columns}, rowSet{leaving, 1, columns})
	if u.waiting = either(u.waiting, waiting); err != nil {
		return err
	}
	if u.deletesFirst {
		leaving = moving
	}
	blocking, err := t.meeting(ctx, rowSet{leaving, 1, columns}, rowSet{either(local.OnlyInSource, moving), 0, columns})
	if blocking == never || err != nil {
		return err
	}
	// A column that others refer to is the last choice.
	for _, referred := range []bool{false, true} {
		for _, c := range slices.Backward(columns) {
			if value, ok := t.passingValue(c); ok && t.isReferred(c) == referred {
				u.parked[c] = cell{c, either(u.parked[c].when, blocking), value}
				return nil
			}
		}
	}
	t.note("rows trade values of %q, which is unique, and there is none to pass through; the script stops if the engine refuses that", columns[0].Name)
	return nil
}

func (t *table) isReferred(c *column) bool {
	return slices.ContainsFunc(t.referrers(), func(key engine.ForeignKey) bool { return slices.Contains(t.named(key.To), c) })
}

var null = operand{sql: "NULL"}

// passingValues have a sample as wide as any, and an expression that differs for each row.
var passingValues = []struct {
	class       engine.Class
	sample, sql string
}{
	{engine.Text, "~1", "'~' || n"},
	{engine.Integer, "2147483647", "2147483647 - n"}, {engine.Integer, "32767", "32767 - n"}, {engine.Integer, "127", "127 - n"},
	{engine.UUID, "ffffffff-ffff-ffff-ffff-ffffffffffff", "printf('ffffffff-ffff-ffff-ffff-%012x', n)"},
	{engine.Date, "2037-12-31", "DATE '2037-12-31' - CAST(n AS INT)"},
	{engine.Binary, "~1", "'~' || n"},
}

// passingValue is one that no row is likely to have.
func (t *table) passingValue(c *column) (operand, bool) {
	refers := slices.ContainsFunc(t.references(), func(key engine.ForeignKey) bool { return slices.Contains(t.named(key.From), c) })
	text := rows.Column{Type: "VARCHAR", Kind: rows.Text}
	switch {
	case c.Computed || c.Fixed || !c.isReadable():
		return null, false
	case !c.NotNull && !t.Script.OneNull && !slices.Contains(t.PrimaryKey, slices.Index(t.columns, c)):
		return null, true
	case refers:
		return null, false
	case c.Identity:
		// A high number would move the counter for good.
		_, fits := t.literal(c, operand{from: text}, rows.Value{Text: "-1"})
		return operand{sql: "-n", from: text}, fits
	}
	for _, passing := range passingValues {
		suits := c.Class == passing.class || passing.class == engine.Integer && c.IsNumber() || passing.class == engine.Date && c.IsMoment()
		if _, fits := t.literal(c, operand{from: text}, rows.Value{Text: passing.sample}); suits && fits {
			return operand{sql: passing.sql, from: text}, true
		}
	}
	return null, false
}

// avoidCycle empties a reference for a while if it closes a cycle. One that cannot be emptied orders the tables, or else the rows.
func (t *table) avoidCycle(ctx context.Context, u *untangling, key engine.ForeignKey, edges *[2][]string) error {
	from, own := t.named(key.From), key.Parent == t.Relation
	nullable := slices.DeleteFunc(slices.Clone(from), func(c *column) bool {
		return c.NotNull || c.Computed || t.Script.PinsParents || slices.Contains(t.PrimaryKey, slices.Index(t.columns, c))
	})
	breaks := len(nullable) > 0 && (own || !t.alone && t.reaches(key.Parent, t.Relation))
	if !own {
		t.parents[key.Parent] = t.parents[key.Parent] || !breaks
	}
	for side, only := range []string{local.OnlyInSource, local.OnlyInTarget} {
		sets := [2]rowSet{{only, side, from}, {only, side, t.named(key.To)}}
		unknown := side == 0 && slices.ContainsFunc(from, func(c *column) bool { return !c.inserted })
		if own {
			unknown = unknown || side == 0 && (!t.Script.ChecksEachRow || slices.ContainsFunc(sets[1].columns, func(c *column) bool { return c.source.SQL == "" }))
		}
		switch {
		case unknown || from == nil || own && sets[1].columns == nil:
		case breaks:
			if err := t.unlink(ctx, u, sets, nullable, own); err != nil {
				return err
			}
		case own:
			edges[side] = append(edges[side], "SELECT a.n AS child, b.n AS parent FROM "+t.joined("JOIN", sets[0], sets[1])+" AND a.n <> b.n")
		}
	}
	return nil
}

// unlink empties columns in the first set of rows. Within one table, that is only for those that refer to the second.
func (t *table) unlink(ctx context.Context, u *untangling, sets [2]rowSet, columns []*column, own bool) error {
	side := sets[0].side
	query := fmt.Sprintf("SELECT n FROM %s WHERE %s AND %s IS NOT NULL", t.rows, sets[0].where, [2]local.Field{columns[0].source, columns[0].old}[side].SQL)
	if own {
		query = "SELECT n FROM " + t.joined("SEMI JOIN", sets[0], sets[1])
	}
	linked, err := t.mark(ctx, query)
	for _, c := range columns {
		switch {
		case linked == never:
		case side == 0:
			u.unlinked[c] = either(u.unlinked[c], linked)
		default:
			u.parked[c] = cell{c, either(u.parked[c].when, linked), null}
		}
	}
	return err
}

// reaches reports whether references lead from one table to another.
func (t *table) reaches(from, to string) bool {
	parents := map[string][]string{}
	for _, key := range t.ForeignKeys {
		parents[key.Child] = append(parents[key.Child], key.Parent)
	}
	for next := []string{from}; len(next) > 0; next = next[1:] {
		if next[0] == to {
			return true
		}
		next = append(next, parents[next[0]]...)
		delete(parents, next[0])
	}
	return false
}

// mostLevels bounds the statements for one table.
const mostLevels = 1000

// levels is an expression for how many ancestors a row has among the rows that the edges join.
func (t *table) levels(ctx context.Context, edges []string) (string, error) {
	if edges == nil {
		return "", nil
	}
	levels, err := t.diff.Engine.Stage(ctx, fmt.Sprintf(`WITH RECURSIVE edges AS MATERIALIZED (%s), walk (n, level) AS (
SELECT DISTINCT parent, 0 FROM edges WHERE parent NOT IN (SELECT child FROM edges)
UNION SELECT child, level + 1 FROM walk JOIN edges ON parent = n WHERE level < %d)
SELECT n AS placed, max(level) AS level FROM (FROM walk UNION ALL SELECT child, NULL FROM edges) GROUP BY n`, strings.Join(edges, " UNION ALL "), mostLevels))
	if err != nil {
		return "", err
	}
	unplaced, err := t.count(ctx, fmt.Sprint(levels, " WHERE level IS NULL OR level = ", mostLevels), "count(*)")
	if unplaced[0] > 0 {
		return "", obstacle("its rows refer to one another in a circle, or more than %d deep, by a reference that cannot be left empty", mostLevels)
	}
	return "coalesce((SELECT level FROM " + levels + " WHERE placed = n), 0)", err
}

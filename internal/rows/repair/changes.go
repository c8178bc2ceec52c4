package repair

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// change is what one statement does to some of the differences.
type change struct {
	action action
	phase  phase
	// title has a place for the number of rows, and one for the table.
	title, where string
	// old finds the rows, and set has their new values.
	old, set []cell
	// level, if set, splits the rows among statements, from the lowest up.
	level string
	// tally is the count that the rows add to.
	tally *int64
}

type action int

const (
	insertRows action = iota
	updateRows
	deleteRows
	// replaceCopies changes some of the rows that are equal in every column.
	replaceCopies
)

// cell is a column's value in the rows that meet a condition. In the others it is what the target had.
type cell struct {
	*column
	when  string
	value operand
}

// plan lists the changes that make the table's rows the source's.
func (t *table) plan(ctx context.Context) ([]change, error) {
	u, err := t.untangle(ctx)
	if err != nil {
		return nil, err
	}
	copied, err := t.findCopies(ctx)
	if err != nil {
		return nil, err
	}
	var compared, parked, park, wanted []cell
	parking, rekeys := never, false
	for _, c := range t.columns {
		passing, isParked := u.parked[c]
		if isParked {
			park, parking = append(park, passing), either(parking, passing.when)
		}
		if c.checked || isParked {
			compared, parked = append(compared, cell{c, never, null}), append(parked, cell{c, either(passing.when), passing.value})
		}
		if c.differs != never && t.changes(c) || isParked {
			wanted, rekeys = append(wanted, cell{c, both(local.Paired, c.differs), t.sourceOf(c)}), rekeys || t.changes(c) && t.isReferred(c)
		}
	}
	update := change{updateRows, updating, "Overwrite %s of %s", both(local.Paired, not(copied)), parked, wanted, "", &t.Updates}
	if rekeys {
		update.phase, t.blocks = insertingLater, true
	}
	remove := change{deleteRows, deleting, "Remove %s from %s", both(local.OnlyInTarget, not(copied)), parked, nil, "", &t.Deletes}
	if u.deletesFirst {
		remove.phase = deletingFirst
	}
	if u.levels[1] != "" {
		remove.level = "-" + u.levels[1]
	}
	return append(t.planInserts(u),
		change{updateRows, makingWay, "Make way: give %s of %s a passing value", parking, compared, park, "", nil}, update, remove,
		change{replaceCopies, updating, "Overwrite or remove %s of %s, and put their identical copies back", copied, compared, wanted, "", nil}), nil
}

func (t *table) planInserts(u *untangling) []change {
	var row, findable, links []cell
	linking := never
	for _, c := range t.having(func(c *column) bool { return c.inserted }) {
		own := cell{c, always, t.sourceOf(c)}
		if later, ok := u.unlinked[c]; ok {
			links, linking = append(links, own), either(linking, later)
			own.when = not(later)
		}
		if row = append(row, own); c.isReadable() {
			findable = append(findable, own)
		}
	}
	waiting := u.waiting
	if waiting != never {
		t.blocks = true
		if slices.ContainsFunc(t.referrers(), func(key engine.ForeignKey) bool { return key.Child == t.Relation }) {
			waiting = always
		}
	}
	const insert, link = "Add %s to %s", "Fill in the references of %s added to %s"
	now, later := both(local.OnlyInSource, not(waiting)), both(local.OnlyInSource, waiting)
	return []change{
		{insertRows, inserting, insert, now, nil, row, u.levels[0], &t.Inserts},
		{updateRows, linkingRows, link, both(now, linking), findable, links, "", nil},
		{insertRows, insertingLater, insert + ", with unique values that other rows must give up first", later, nil, row, u.levels[0], &t.Inserts},
		{updateRows, linkingLater, link, both(later, linking), findable, links, "", nil},
	}
}

// findCopies is a condition for the old rows that have an identical twin. It adds to each its group, its number there, and the group's size.
func (t *table) findCopies(ctx context.Context) (string, error) {
	if !t.ambiguous {
		return never, nil
	}
	var texts []string
	for _, c := range t.having(func(c *column) bool { return c.checked }) {
		text := t.diff.Engine.FormatValue(c.old)
		if c.Is(engine.Float) {
			text = "regexp_replace(" + text + ", '^-0.0$', '0.0')"
		}
		texts = append(texts, "encode("+text+")")
	}
	whole := "[" + rows.List(texts) + "]"
	var err error
	t.rows, err = t.diff.Engine.Stage(ctx, fmt.Sprintf(`WITH old AS MATERIALIZED (SELECT n, %s AS whole FROM %s WHERE NOT %s),
sizes AS (SELECT whole, count(*) AS copies FROM (SELECT %[1]s AS whole FROM %[4]s r) r SEMI JOIN old USING (whole) GROUP BY whole HAVING count(*) > 1)
SELECT * FROM %[2]s LEFT JOIN (SELECT n, copies, min(n) OVER (PARTITION BY whole) AS twins, row_number() OVER (PARTITION BY whole ORDER BY n) AS twin
FROM old JOIN sizes USING (whole)) c USING (n)`, whole, t.rows, local.OnlyInSource, t.diff.TargetRows()))
	if err != nil {
		return never, err
	}
	counts, err := t.count(ctx, t.rows+" WHERE copies > 1", "count(*)", "count(*) FILTER ("+local.Paired+")")
	switch {
	case counts[0] == 0:
		return never, err
	case t.Script.Begin == "":
		return never, obstacle("some of its identical rows must change, and without a transaction no script can safely keep the others")
	}
	t.Updates, t.Deletes = t.Updates+counts[1], t.Deletes+counts[0]-counts[1]
	return "copies IS NOT NULL", nil
}

// presence is how a script tells that new rows have not arrived since: so many rows of the target have their values in some cells.
type presence struct {
	cells []cell
	count int64
}

// findPresence gives none where the primary key refuses a second row by itself, or where nothing tells.
func (t *table) findPresence(ctx context.Context, b *batch) (*presence, error) {
	if t.PrimaryKey != nil && !slices.ContainsFunc(t.PrimaryKey, func(at int) bool { return !t.columns[at].inserted }) {
		return nil, nil
	}
	cells := slices.DeleteFunc(slices.Clone(b.set), func(c cell) bool { return c.when != always || !c.isReadable() || t.keyIsUnique && !c.key })
	if !t.keyIsUnique {
		// The embedded engine and the target must agree on which values are equal.
		cells = slices.DeleteFunc(cells, func(c cell) bool {
			return c.source.Kind != c.old.Kind || c.IsNested() || c.Is(engine.JSON) || c.rules != (rows.NumericMatch{})
		})
	}
	missing := t.having(func(c *column) bool {
		return (c.key || c.compared && t.diff.Counts.Key == nil) && !slices.ContainsFunc(cells, func(own cell) bool { return own.column == c })
	})
	switch target := t.result.Target; {
	case len(missing) > 0 && target.Where == "" && t.steps == nil && t.Uniques == nil:
		return &presence{count: target.Rows}, nil
	case len(missing) > 0:
		return nil, nil
	case t.keyIsUnique:
		return &presence{cells: cells}, nil
	}
	var selected [2][]string
	var equal []string
	for i, c := range cells {
		for side, form := range t.diff.Engine.Compare(c.source, c.old, rows.NumericMatch{}).Forms {
			selected[side] = append(selected[side], fmt.Sprint(form, " AS v", i))
		}
		equal = append(equal, t.diff.Engine.Same(fmt.Sprint("a.v", i), fmt.Sprint("b.v", i)))
	}
	counts, err := t.count(ctx, fmt.Sprintf("(SELECT %s FROM %s r) a SEMI JOIN (SELECT %s FROM %s WHERE %s) b ON %s",
		rows.List(selected[1]), t.diff.TargetRows(), rows.List(selected[0]), t.rows, b.where, both(equal...)), "count(*)")
	return &presence{cells, counts[0]}, err
}

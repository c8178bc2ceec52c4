package diagnose

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Bounds on a sample of changes: for each column, and for all together.
const (
	mostCells        = 10_000
	leastCells       = 200
	mostCellsInAll   = 100_000
	sampledBytesCell = 1 << 10
)

// outcome is the SQL for that of a column's change.
func (d *diagnosis) outcome(c *column) string {
	sql := fmt.Sprint(int(unexplained))
	if c.patterns != nil {
		sql = fmt.Sprintf("CAST(%s('%d', %s) AS INT)", d.classify, slices.Index(d.columns, c), rows.List(d.texts(c.fields[:]...)))
		if shortcut := c.patterns[0].shortcut; shortcut != "" && c.zone == nil {
			sql = fmt.Sprintf("CASE WHEN %s THEN 0 ELSE %s END", shortcut, sql)
		}
	}
	if c.swap != nil {
		sql = fmt.Sprintf("CASE WHEN %s THEN %d ELSE %s END", c.swap.condition, swapped, sql)
	}
	return sql
}

// condition selects, among pairs of rows, the column's changes that have a place.
func (d *diagnosis) condition(c *column, place outcome) string {
	if count, _ := c.total(place); count == c.changes {
		return c.differs
	}
	return fmt.Sprintf("CASE WHEN %s THEN %s %% %d = %d ELSE false END", c.differs, d.outcome(c), places, place)
}

// lot is a number from 0 to 1 that a side's row gets in every run, so that samples repeat.
func (d *diagnosis) lot(side int) string {
	fields := d.naming(side)
	if d.diff.Key == nil || d.diff.Sides()[side].RepeatedKeys > 0 {
		fields = d.Fields[side]
	}
	var names []string
	for _, field := range fields {
		names = append(names, field.SQL)
	}
	return fmt.Sprintf("(hash(hash(%s)) / 18446744073709551616e0)", rows.List(names))
}

// sampleUnexplained reads changes that fit no pattern yet, in the order of their keys. One query serves any number of columns.
func (d *diagnosis) sampleUnexplained(ctx context.Context, columns []*column) (map[*column][]cell, error) {
	size := float64(max(min(mostCells, mostCellsInAll/len(columns)), leastCells))
	var wanted, cells []string
	widest := 0.0
	for i, c := range columns {
		share, texts := size/float64(max(c.counts[unexplained], 1)), d.texts(c.fields[:]...)
		widest, wanted = max(widest, share), append(wanted, c.differs)
		chosen := fmt.Sprintf("lot <= %g", share)
		if kind := c.fields[0].Kind; kind == rows.Text || kind == rows.JSON || kind == rows.Nested || kind == rows.Other {
			// A long value takes the room of several.
			chosen = fmt.Sprintf("lot * greatest(1, (coalesce(strlen(%s), 0) + coalesce(strlen(%s), 0)) / %d) <= %g", texts[0], texts[1], sampledBytesCell, share)
		}
		cells = append(cells, fmt.Sprintf("CASE WHEN %s AND %s THEN {'i': %d, 's': %s, 't': %s} END", d.condition(c, unexplained), chosen, i, texts[0], texts[1]))
	}
	keys := rows.Numbered("key", len(d.naming(0)))
	var named []string
	for i, text := range d.texts(d.naming(0)...) {
		named = append(named, text+" AS "+keys[i])
	}
	var order []string
	for i, term := range d.Order() {
		order = append(order, strings.TrimSuffix(term, " ASC NULLS FIRST")+fmt.Sprint(" AS order", i))
	}
	found, err := d.Engine.Query(ctx, fmt.Sprintf(`SELECT cell.i, cell.s, cell.t, %[1]s FROM (
	SELECT %[2]s, unnest([%[3]s]) AS cell FROM (SELECT r.*, %[4]s AS lot FROM %[5]s r) r WHERE %[6]s AND lot <= %[7]g AND (%[8]s)
) r WHERE cell IS NOT NULL ORDER BY %[9]s NULLS FIRST`,
		rows.List(keys), rows.List(named, order), rows.List(cells), d.lot(0), d.Relation, local.Paired, widest, strings.Join(wanted, " OR "),
		strings.Join(rows.Numbered("order", len(order)), " NULLS FIRST, ")))
	samples := map[*column][]cell{}
	for _, row := range found {
		at, _ := strconv.Atoi(row[0].Text)
		c := columns[at]
		samples[c] = append(samples[c], cell{change: c.read(row[1], row[2]), values: row[1:3], key: row[3:]})
	}
	return samples, err
}

var digits = regexp.MustCompile(`\d+`)

// count sorts every change of some columns, in one pass.
func (d *diagnosis) count(ctx context.Context, columns []*column) error {
	if len(columns) == 0 {
		return nil
	}
	var selected []string
	for _, c := range columns {
		selected = append(selected, fmt.Sprintf("CAST(histogram(CASE WHEN %s THEN %s END) AS VARCHAR)", c.differs, d.outcome(c)))
	}
	answer, err := d.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s r WHERE %s", rows.List(selected), d.Relation, local.Paired))
	if err != nil {
		return err
	}
	for i, c := range columns {
		c.counts = map[outcome]int64{}
		var all int64
		for entry := range slices.Chunk(digits.FindAllString(answer[0][i].Text, -1), 2) {
			found, _ := strconv.Atoi(entry[0])
			count, _ := strconv.ParseInt(entry[1], 10, 64)
			c.counts[outcome(found)], all = count, all+count
		}
		if all != c.changes {
			return rows.ErrUnsteady
		}
	}
	return nil
}

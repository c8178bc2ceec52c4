package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// selection is the rows of a change, as the texts of its cells, staged in order.
type selection struct {
	change
	relation string
	// cells are the old and then the set ones. Each has a flag for its condition and its text, and extras follow.
	cells  []cell
	extras []string
}

// batch is the rows of a selection that one statement changes.
type batch struct {
	*selection
	work         string
	first, count int64
	// where selects the same rows among the differences.
	where string
	// uniform tells, for each cell, that all rows meet its condition, and nullable that some have NULL.
	uniform, nullable []bool
}

// copyColumns give an old row's group, its number there, and whether it is removed.
var copyColumns = []string{"twins", "twin", "removed"}

// write spools a step for each level of a change that has rows.
func (t *table) write(ctx context.Context, c change) error {
	if c.where == never {
		return nil
	}
	s := &selection{change: c, cells: slices.Concat(c.old, c.set)}
	level := cmp.Or(c.level, "0")
	selected, aggregates := []string{"row_number() OVER (ORDER BY level, n) AS place", "level"}, []string{"level", "min(place)", "count(*)"}
	for i, own := range s.cells {
		selected = append(selected, fmt.Sprintf("%s AS w%d, CASE WHEN %[1]s THEN CAST(%[3]s AS VARCHAR) ELSE %s END AS v%[2]d", own.when, i, cmp.Or(own.value.sql, null.sql), t.oldOf(own.column).sql))
		aggregates = append(aggregates, fmt.Sprintf("bool_and(w%d), bool_or(v%[1]d IS NULL)", i))
	}
	if c.action == replaceCopies {
		s.extras, selected = copyColumns, append(selected, "twins, twin, CAST("+local.OnlyInTarget+" AS INT) AS removed, copies")
	}
	var err error
	s.relation, err = t.diff.Engine.Stage(ctx, fmt.Sprintf("SELECT %s FROM (SELECT *, %s AS level FROM %s WHERE %s) r ORDER BY place", rows.List(selected), level, t.rows, c.where))
	if err != nil {
		return err
	}
	levels, err := t.diff.Engine.Query(ctx, "SELECT "+rows.List(aggregates)+" FROM "+s.relation+" GROUP BY level ORDER BY level")
	for _, row := range levels {
		b := &batch{selection: s, where: both(c.where, level+" = "+row[0].Text)}
		b.first, _ = strconv.ParseInt(row[1].Text, 10, 64)
		b.count, _ = strconv.ParseInt(row[2].Text, 10, 64)
		for flags := range slices.Chunk(row[3:], 2) {
			b.uniform, b.nullable = append(b.uniform, flags[0].Text == "true"), append(b.nullable, flags[1].Text == "true")
		}
		if err := t.writeStep(ctx, b); err != nil {
			return err
		}
	}
	if err == nil {
		_, err = t.diff.Engine.Query(ctx, "DROP TABLE "+s.relation)
	}
	return err
}

// field is the work table's column for a cell.
func (t *table) field(b *batch, at int) engine.Field {
	// Engines cut or refuse names beyond 63 bytes.
	const longest = 55
	c := b.cells[at]
	name := map[bool]string{true: "old_", false: "new_"}[at < len(b.old)] + c.Name
	if len(name) > longest {
		name = fmt.Sprint("column_", at)
	}
	return engine.Field{Column: c.Column, SQL: t.Script.Identifier(name)}
}

// load makes the work table, whose columns have the target's own types, and fills it.
func (t *table) load(ctx context.Context, b *batch, searched []int) error {
	var selected, names []string
	indexes := [][]engine.Field{nil, nil}
	for i, c := range b.cells {
		names = append(names, t.field(b, i).SQL)
		selected = append(selected, t.Script.Identifier(c.Name)+" AS "+names[i])
	}
	for _, at := range searched {
		indexes[0] = append(indexes[0], t.field(b, at))
	}
	for _, name := range b.extras {
		selected, names, indexes[1] = append(selected, "0 AS "+name), append(names, name), append(indexes[1], engine.Field{SQL: name})
	}
	indexes = slices.DeleteFunc(indexes, func(index []engine.Field) bool { return index == nil })
	t.spool.line(t.Script.Create(b.work, "SELECT "+rows.List(selected)+" FROM "+t.Relation+" WHERE 1 = 0", indexes))

	// T-SQL takes 1,000 rows in a statement, and Trino a million characters.
	const mostRows, mostBytes = 1000, 250_000
	count, size := 0, 0
	err := t.eachTuple(ctx, b, func(tuple string) {
		switch {
		case count > 0 && count < mostRows && size+len(tuple) <= mostBytes:
			t.spool.text(",\n")
		case count > 0:
			t.spool.line(";")
			fallthrough
		default:
			t.spool.line("INSERT INTO " + b.work + " (" + rows.List(names) + ") VALUES")
			count, size = 0, 0
		}
		t.spool.text(tuple)
		count, size = count+1, size+len(tuple)
	})
	t.spool.line(";")
	return err
}

// eachTuple reads a page at a time, so that memory does not grow with the rows.
func (t *table) eachTuple(ctx context.Context, b *batch, each func(string)) error {
	const pageBytes, mostRows = 16 << 20, 20_000
	var selected, sizes []string
	olds := make([]operand, len(b.cells))
	for i, c := range b.cells {
		selected, sizes, olds[i] = append(selected, fmt.Sprintf("w%d, v%[1]d", i)), append(sizes, fmt.Sprintf("coalesce(max(strlen(v%d)), 0)", i)), t.oldOf(c.column)
	}
	widths, err := t.count(ctx, fmt.Sprintf("%s WHERE place >= %d AND place < %d", b.relation, b.first, b.first+b.count), sizes...)
	width := int64(0)
	for _, own := range widths {
		width += own + 64
	}
	page, literals := min(max(pageBytes/width, 256), mostRows), make([]string, len(b.cells)+len(b.extras))
	for from, end := b.first, b.first+b.count; from < end && err == nil; from += page {
		var found []rows.Row
		found, err = t.diff.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE place >= %d AND place < %d ORDER BY place", rows.List(selected, b.extras), b.relation, from, min(from+page, end)))
		for _, row := range found {
			if err := t.spell(b, olds, row, literals); err != nil {
				return err
			}
			each("  (" + strings.Join(literals, ", ") + ")")
		}
	}
	return err
}

func (t *table) spell(b *batch, olds []operand, row rows.Row, literals []string) error {
	for i, c := range b.cells {
		of, value := olds[i], row[2*i+1]
		if row[2*i].Text == "true" {
			of = c.value
		}
		var fits bool
		if literals[i], fits = t.literal(c.column, of, value); !fits {
			return misfit(c.column, of, value)
		}
	}
	for i := range b.extras {
		literals[len(b.cells)+i] = row[2*len(b.cells)+i].Text
	}
	return nil
}

func misfit(c *column, of operand, value rows.Value) error {
	shown, declared := fmt.Sprintf("%.60q", value.Text), c.Declared
	if value.Null {
		shown, declared = "NULL", declared+" NOT NULL"
	}
	if !of.isNew {
		return obstacle("a script cannot spell the value %s of its column %q (%s); leave the column out with %s", shown, c.Name, declared, option.IgnoreColumn)
	}
	return obstacleError{fault.Text("the source's value %s does not fit its column %q (%s); change the column, or leave it out with %s", shown, c.Name, declared, option.IgnoreColumn), c}
}

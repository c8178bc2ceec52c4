package repair

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	hasChanged   = "Stopped: a row of %s has changed since the comparison. Compare again for a new script."
	isReferredTo = "Stopped: rows of %s refer to a row that would be removed or get another key. Repair or change them first."
)

// writeStep loads a batch into a work table, checks it, and applies it with one statement. So its cost needs no index.
func (t *table) writeStep(ctx context.Context, b *batch) error {
	name := fmt.Sprintf("sqlparity_%d_%d", t.number, len(t.steps)+1)
	b.work, t.spool.checks, t.spool.name = fill(t.Script.Work, "name", name), 0, name
	s := step{phase: b.phase, title: fmt.Sprintf(b.title, english.Plural(int(b.count), "row", ""), t.Name), start: t.spool.size}
	write := map[action]func(context.Context, *batch) error{insertRows: t.insert, updateRows: t.update, deleteRows: t.remove, replaceCopies: t.replace}[b.action]
	if err := write(ctx, b); err != nil {
		return err
	}
	if slices.ContainsFunc(b.set, func(c cell) bool { return c.Identity }) && b.phase != makingWay {
		if t.reseed = t.Reseed; !t.Script.ReseedsLast {
			t.spool.line(t.Reseed)
		}
	}
	t.spool.line(fill(t.Script.Drop, "work", b.work))
	s.changesAt, s.end = t.spool.changesAt, t.spool.size
	if t.steps = append(t.steps, s); b.tally != nil {
		*b.tally += b.count
	}
	return nil
}

// fill replaces each {name} of a template in one pass, so that no value is taken for one.
func fill(template string, namesAndValues ...string) string {
	for i := 0; i < len(namesAndValues); i += 2 {
		namesAndValues[i] = "{" + namesAndValues[i] + "}"
	}
	return strings.NewReplacer(namesAndValues...).Replace(template)
}

// notInMessage leaves nothing that a literal or an engine's format would act on.
var notInMessage = regexp.MustCompile(`[^\pL\pN_. -]`)

func (t *table) check(template, message, about string, count int64, namesAndValues ...string) {
	t.spool.checks++
	t.spool.line(fill(template, append(namesAndValues, "count", fmt.Sprint(count), "id", fmt.Sprint(t.spool.name, "_", t.spool.checks),
		"message", fmt.Sprintf(message, notInMessage.ReplaceAllString(about, "")))...))
}

// apply runs a statement that must change so many rows. They are those of from, if the engine has to count them first.
func (t *table) apply(statement, from string, count int64) {
	if t.Script.Change == "" {
		t.check(t.Script.Expect, hasChanged, t.Name, count, "query", "SELECT count(*) FROM "+from)
	}
	t.spool.changesAt = t.spool.size
	t.check(cmp.Or(t.Script.Change, "{statement}"), hasChanged, t.Name, count, "statement", statement)
}

// match is a condition that a row of the target has the values of some cells. The primary key comes first.
func (t *table) match(b *batch, cells []int) string {
	conditions := make([]string, len(cells))
	for i, at := range cells {
		c := b.cells[at]
		conditions[i] = t.Script.Same(c.TargetColumn, "t."+t.Script.Identifier(c.Name), "s."+t.field(b, at).SQL, b.nullable[at])
	}
	return conjunction(conditions)
}

// conjunction nests long lists, since SQLite limits the depth of an expression.
func conjunction(conditions []string) string {
	const mostInARow = 200
	if len(conditions) <= mostInARow {
		return strings.Join(conditions, "\n  AND ")
	}
	return "(" + conjunction(conditions[:len(conditions)/2]) + ")\n  AND (" + conjunction(conditions[len(conditions)/2:]) + ")"
}

// locate loads the old rows of a batch, and returns the condition that finds them.
func (t *table) locate(ctx context.Context, b *batch) (string, error) {
	var searched, others []int
	for i, c := range b.old {
		if slices.Contains(t.PrimaryKey, slices.Index(t.columns, c.column)) || t.PrimaryKey == nil && (c.key || !t.keyIsUnique) {
			searched = append(searched, i)
		} else {
			others = append(others, i)
		}
	}
	return t.match(b, slices.Concat(searched, others)), t.load(ctx, b, searched)
}

func (t *table) insert(ctx context.Context, b *batch) error {
	present, err := t.findPresence(ctx, b)
	if err != nil {
		return err
	}
	var searched []int
	var values []string
	for i, c := range b.cells {
		if values = append(values, t.field(b, i).SQL); present != nil && slices.Contains(present.cells, c) {
			searched = append(searched, i)
		}
	}
	if err := t.load(ctx, b, searched); err != nil {
		return err
	}
	if query := "SELECT count(*) FROM " + t.Relation + " AS t"; present != nil {
		if searched != nil {
			query += " WHERE EXISTS (SELECT 1 FROM " + b.work + " AS s WHERE " + t.match(b, searched) + ")"
		}
		t.check(t.Script.Expect, hasChanged, t.Name, present.count, "query", query)
	}
	t.insertFrom(t.having(func(c *column) bool { return c.inserted }), values, b.work, b.count)
	return nil
}

func (t *table) insertFrom(columns []*column, values []string, from string, count int64) {
	var names []string
	var around [2]string
	for _, c := range columns {
		if names = append(names, t.Script.Identifier(c.Name)); c.Identity {
			around = t.IdentityInsert
		}
	}
	t.spool.line(around[0])
	t.apply(fill(t.Script.Insert, "table", t.Relation, "columns", rows.List(names), "query", "SELECT "+rows.List(values)+" FROM "+from), from, count)
	t.spool.line(around[1])
}

// unchanged is a condition that a row keeps the value of a cell that is set. It is empty if every row gets the new one.
func (t *table) unchanged(b *batch, at int) string {
	c := b.cells[at]
	was := slices.IndexFunc(b.old, func(old cell) bool { return old.column == c.column })
	if was < 0 || b.uniform[at] && b.action != replaceCopies {
		return ""
	}
	return t.Script.Same(c.TargetColumn, "s."+t.field(b, was).SQL, "s."+t.field(b, at).SQL, true)
}

// newValue keeps what is stored where the value stays, since its text could be spelled in another way.
func (t *table) newValue(b *batch, at int, stored string) string {
	if same := t.unchanged(b, at); same != "" {
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE s.%s END", same, stored, t.field(b, at).SQL)
	}
	return "s." + t.field(b, at).SQL
}

func (t *table) update(ctx context.Context, b *batch) error {
	match, err := t.locate(ctx, b)
	var set []string
	for _, c := range t.columns {
		name := t.Script.Identifier(c.Name)
		at := slices.IndexFunc(b.set, func(own cell) bool { return own.column == c })
		switch assigned := fill(t.Script.Assigned, "column", name) + " = "; {
		case at >= 0:
			set = append(set, assigned+t.newValue(b, len(b.old)+at, "t."+name))
		case c.Stamped && (c.checked || c.inserted && b.tally == nil):
			set = append(set, assigned+"t."+name)
		}
	}
	for _, key := range t.referrers() {
		var moves []string
		for i, c := range b.set {
			if slices.Contains(t.named(key.To), c.column) {
				moves = append(moves, fmt.Sprintf("CASE WHEN %s THEN 0 ELSE 1 END = 1", cmp.Or(t.unchanged(b, len(b.old)+i), "1 = 0")))
			}
		}
		if moves != nil {
			t.checkUnreferred(b, match, key, either(moves...))
		}
	}
	t.applyTo(b, fill(t.Script.Update, "table", t.Relation, "work", b.work, "match", match, "set", strings.Join(set, ",\n  ")), match, b.count)
	return err
}

func (t *table) applyTo(b *batch, statement, match string, count int64) {
	t.apply(statement, t.Relation+" AS t JOIN "+b.work+" AS s ON "+match, count)
}

func (t *table) remove(ctx context.Context, b *batch) error {
	match, err := t.locate(ctx, b)
	for _, key := range t.referrers() {
		var others []string
		for _, name := range key.To {
			if key.Child == t.Relation {
				others = append(others, fmt.Sprintf("c.%s <> t.%[1]s OR c.%[1]s IS NULL", t.Script.Identifier(name)))
			}
		}
		t.checkUnreferred(b, match, key, either(others...))
	}
	t.applyTo(b, fill(t.Script.Delete, "table", t.Relation, "work", b.work, "match", match), match, b.count)
	return err
}

// checkUnreferred keeps a cascade from changing rows that the script does not show.
func (t *table) checkUnreferred(b *batch, match string, key engine.ForeignKey, condition string) {
	var refers []string
	for i := range key.To {
		refers = append(refers, "t."+t.Script.Identifier(key.To[i])+" = c."+t.Script.Identifier(key.From[i]))
	}
	if condition != never {
		refers = append(refers, condition)
	}
	t.check(t.Script.Expect, isReferredTo, key.Child, 0, "query",
		fmt.Sprintf("SELECT count(*) FROM %s AS t JOIN %s AS s ON %s\nJOIN %s AS c ON %s", t.Relation, b.work, match, key.Child, strings.Join(refers, " AND ")))
}

// replace sets all copies of some rows aside, numbers them, and puts back those that stay. Few engines can address one copy.
func (t *table) replace(ctx context.Context, b *batch) error {
	match, err := t.locate(ctx, b)
	if err != nil {
		return err
	}
	match += " AND s.twin = 1"
	counts, err := t.count(ctx, b.relation, "CAST(sum(copies) FILTER (twin = 1) AS BIGINT)", "count(*) FILTER (removed = 1)")
	columns, aside := t.having(func(c *column) bool { return !c.Computed }), fill(t.Script.Work, "name", t.spool.name+"_copies")
	var selected, values []string
	for i, c := range columns {
		value := fmt.Sprint("k.c", i)
		if at := slices.IndexFunc(b.set, func(own cell) bool { return own.column == c }); at >= 0 {
			value = fmt.Sprintf("CASE WHEN s.twin IS NULL THEN %s ELSE %s END", value, t.newValue(b, len(b.old)+at, value))
		}
		selected, values = append(selected, fmt.Sprint("t.", t.Script.Identifier(c.Name), " AS c", i)), append(values, value)
	}
	t.spool.line(t.Script.Create(aside, fmt.Sprintf("SELECT %s, s.twins, row_number() OVER (PARTITION BY s.twins ORDER BY s.twins) AS twin FROM %s AS t JOIN %s AS s ON %s",
		rows.List(selected), t.Relation, b.work, match), nil))
	t.applyTo(b, fill(t.Script.Delete, "table", t.Relation, "work", b.work, "match", match), match, counts[0])
	t.insertFrom(columns, values, aside+" AS k LEFT JOIN "+b.work+" AS s ON s.twins = k.twins AND s.twin = k.twin WHERE coalesce(s.removed, 0) = 0", counts[0]-counts[1])
	t.spool.line(fill(t.Script.Drop, "work", aside))
	return err
}

// spool is the file in which a table's steps wait for their place in the script.
type spool struct {
	out  *bufio.Writer
	size int64
	// These are of the current step: its name, how many checks it has, and where it stops checking and starts to change rows.
	name      string
	checks    int
	changesAt int64
}

// text leaves an error for Flush to tell.
func (s *spool) text(text string) {
	_, _ = s.out.WriteString(text)
	s.size += int64(len(text))
}

func (s *spool) line(text string) {
	if text != "" {
		s.text(strings.TrimSuffix(text, "\n") + "\n")
	}
}

package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// grouping writes the comparison plan for a server. The embedded engine joins the
// sides and keeps work tables; a login with only SELECT can keep none, and servers run
// a join that pairs NULLs as a nested loop. So here both sides go into one UNION ALL,
// and GROUP BY brings each pair together. Columns are renamed by position.
type grouping struct {
	dialect      engine.Dialect
	sides        [2]*Side
	keys, values []columnPair
	// keyed is set if the keys are a key, and not whole rows.
	keyed bool
	// repeatedKeys is set once some key is known to have rows that do not pair one to one.
	repeatedKeys bool
	slicing
}

// columnPair is a pair of columns as the server compares them.
type columnPair struct {
	rows.Pair
	fields [2]engine.Field
	forms  [2]string
	// exact is set if unequal forms mean unequal values.
	exact   bool
	numbers rows.NumericMatch
}

// pairOf prefers the engine's own forms to the encodings, which can only show that values are equal.
func (g *grouping) pairOf(pair rows.Pair, numbers rows.NumericMatch, aliases [2]string) (f columnPair, ok bool) {
	f = columnPair{Pair: pair, fields: [2]engine.Field{g.sides[0].fieldOf(aliases[0], pair.Source), g.sides[1].fieldOf(aliases[1], pair.Target)}, numbers: numbers, exact: true}
	for i, field := range f.fields {
		f.forms[i], ok = g.dialect.Comparable(field, f.fields[1-i].Column)
		f.exact = f.exact && ok
	}
	if f.exact {
		return f, true
	}
	texts, ok := encodePair([2]engine.Hasher{g.dialect, g.dialect}, f.fields)
	f.forms = [2]string{g.dialect.Ordered(texts[0]), g.dialect.Ordered(texts[1])}
	return f, ok
}

func (g *grouping) keyNames() []string   { return rows.Numbered("k", len(g.keys)) }
func (g *grouping) valueNames() []string { return rows.Numbered("v", len(g.values)) }
func (g *grouping) matchNames() []string { return rows.Numbered("m", len(g.values)) }

var prefixes = [2]string{"s", "t"}

func (g *grouping) rowNames() []string {
	return slices.Concat(rows.Numbered(prefixes[0], len(g.sides[0].source.Columns)), rows.Numbered(prefixes[1], len(g.sides[1].source.Columns)))
}

// union is the rows of both sides. With whole it carries each row's own columns,
// and returns the names of those that break ties among the rows of one key.
func (g *grouping) union(whole bool) (relation string, ties []string) {
	selected := [2][]string{{"0 AS sd"}, {"1 AS sd"}}
	add := func(name string, of [2]string) {
		for i := range selected {
			selected[i] = append(selected[i], of[i]+" AS "+name)
		}
	}
	for i, key := range g.keys {
		add(fmt.Sprint("k", i), key.forms)
	}
	for i, value := range g.values {
		add(fmt.Sprint("v", i), value.forms)
		if value.isMeasured() {
			add(fmt.Sprint("d", i), [2]string{g.dialect.Double(value.fields[0]), g.dialect.Double(value.fields[1])})
		}
	}
	for i := 0; i < len(g.sides) && whole; i++ {
		only := func(sql string) [2]string { return [2][2]string{{sql, "NULL"}, {"NULL", sql}}[i] }
		for c, selectList := range g.sides[i].selectList() {
			add(fmt.Sprint(prefixes[i], c), only(selectList))
			field := g.sides[i].field(c)
			compared := slices.ContainsFunc(slices.Concat(g.keys, g.values), func(f columnPair) bool { return f.Of(i) == c })
			if form, ok := g.dialect.Comparable(field, field.Column); ok && g.repeatedKeys && !compared && field.Lossy == "" {
				ties = append(ties, fmt.Sprint("o", prefixes[i], c))
				add(ties[len(ties)-1], only(form))
			}
		}
	}
	return fmt.Sprintf("(SELECT %s FROM %s r\nUNION ALL SELECT %s FROM %s r)",
		rows.List(selected[0]), g.sides[0].source.Relation, rows.List(selected[1]), g.sides[1].source.Relation), ties
}

// leftovers drops the rows that have an identical partner, and gives the others their turn within their key.
func (g *grouping) leftovers(union string, ties []string) string {
	identity := rows.List(g.keyNames(), g.valueNames())
	copies := fmt.Sprintf("SELECT r.*, row_number() OVER (PARTITION BY %s, sd ORDER BY %s) AS nth, %s OVER (PARTITION BY %[1]s) AS sc, %[4]s OVER (PARTITION BY %[1]s) AS tc FROM %[5]s r",
		identity, rows.List(nullsFirst(ties), []string{"sd"}), g.dialect.Count(when("sd = 0", "1")), g.dialect.Count(when("sd = 1", "1")), union)
	return fmt.Sprintf("(SELECT r.*, row_number() OVER (PARTITION BY %s, sd ORDER BY %s) AS turn FROM (\n%s\n) r WHERE nth > CASE WHEN sd = 0 THEN tc ELSE sc END)",
		rows.List(g.keyNames()), rows.List(nullsFirst(g.valueNames(), ties), []string{"nth"}), copies)
}

func (g *grouping) groups() []string {
	if g.repeatedKeys {
		return append(g.keyNames(), "turn")
	}
	return g.keyNames()
}

// pairs has a row for each key, or with repeatedKeys for each turn of one: the rows that
// each side has there (sn, tn), a verdict on each value, and with whole both rows.
func (g *grouping) pairs(whole bool) string {
	from, ties := g.union(whole)
	if from = g.narrowed(from); g.repeatedKeys {
		from = g.leftovers(from, ties)
	}
	inner := []string{g.dialect.Count(when("sd = 0", "1")) + " AS sn", g.dialect.Count(when("sd = 1", "1")) + " AS tn"}
	outer := []string{"sn", "tn"}
	pick := func(name string) (picked [2]string) {
		for i, prefix := range prefixes {
			picked[i] = prefix + name
			inner = append(inner, fmt.Sprintf("max(%s) AS %s", when(fmt.Sprint("sd = ", i), name), picked[i]))
		}
		return picked
	}
	for i, value := range g.values {
		var doubles [2]string
		if value.isMeasured() {
			doubles = pick(fmt.Sprint("d", i))
		}
		outer = append(outer, value.verdict(g.dialect, pick(fmt.Sprint("v", i)), doubles)+fmt.Sprint(" AS m", i))
	}
	if whole {
		for _, name := range g.rowNames() {
			inner, outer = append(inner, "max("+name+") AS "+name), append(outer, name)
		}
	}
	hint := ""
	if hinter, ok := g.dialect.(engine.GroupHinter); ok {
		hint = hinter.ManyGroups()
	}
	return fmt.Sprintf("(SELECT %s FROM (\nSELECT %s%s FROM %s r\nGROUP BY %s) r)", rows.List(g.groups(), outer), hint, rows.List(g.groups(), inner), from, rows.List(g.groups()))
}

const onePair = "sn = 1 AND tn = 1"

// anyVerdict is a condition that some value has one of the verdicts.
func (g *grouping) anyVerdict(test string) string {
	conditions := []string{"1 = 0"}
	for _, name := range g.matchNames() {
		conditions = append(conditions, name+" "+test)
	}
	return "(" + anyOf(conditions) + ")"
}

// The kinds of difference.
const (
	onlyInSource = iota
	onlyInTarget
	changed
)

// differences are the unpaired rows, and the pairs that meet a condition. Each has its kind and verdicts, and with whole its rows.
func (g *grouping) differences(pairsWhere string, whole bool) string {
	selected := slices.Concat(g.groups(), g.matchNames())
	if whole {
		selected = append(selected, g.rowNames()...)
	}
	return fmt.Sprintf("(SELECT CASE WHEN sn > tn THEN %d WHEN sn < tn THEN %d ELSE %d END AS kind, %s FROM %s r WHERE sn <> tn OR %s AND %s)",
		onlyInSource, onlyInTarget, changed, rows.List(selected), g.pairs(whole), onePair, pairsWhere)
}

// samplesQuery gives the kind, place, verdicts and rows of the first differences of each kind.
func (g *grouping) samplesQuery(pairsWhere string, limit int) string {
	return g.firstOfEachKind(rows.List([]string{"kind", "place"}, g.matchNames(), g.rowNames()), g.differences(pairsWhere, true), limit)
}

func (g *grouping) firstOfEachKind(selected, differences string, limit int) string {
	return fmt.Sprintf("SELECT %s FROM (SELECT r.*, row_number() OVER (PARTITION BY kind ORDER BY %s) AS place FROM %s r) r WHERE place <= %d",
		selected, rows.List(nullsFirst(g.groups())), differences, limit)
}

// differencesQuery gives the kind and rows of every nth of some differences, starting with the first of each kind.
func (g *grouping) differencesQuery(differences string, nth int64) string {
	from := differences + " r"
	if nth > 1 {
		from = fmt.Sprintf("(SELECT r.*, row_number() OVER (PARTITION BY kind ORDER BY %s) AS place FROM %s) r WHERE place %% %d = 1", rows.List(nullsFirst(g.groups())), from, nth)
	}
	return fmt.Sprintf("SELECT kind, %s FROM %s", rows.List(g.rowNames()), from)
}

func when(condition, value string) string {
	return "CASE WHEN " + condition + " THEN " + value + " END"
}

func flag(condition string) string { return "CASE WHEN " + condition + " THEN 1 ELSE 0 END" }

func where(condition string) string {
	if condition == "" {
		return ""
	}
	return " WHERE " + condition
}

// anyOf nests its conditions evenly, since parsers limit how deep a chain of OR may go.
func anyOf(conditions []string) string {
	if len(conditions) <= 8 {
		return strings.Join(conditions, " OR ")
	}
	half := len(conditions) / 2
	return "(" + anyOf(conditions[:half]) + ") OR (" + anyOf(conditions[half:]) + ")"
}

// nullsFirst orders by names, in a way that every engine takes.
func nullsFirst(names ...[]string) (terms []string) {
	for _, name := range slices.Concat(names...) {
		terms = append(terms, flag(name+" IS NOT NULL"), name)
	}
	return terms
}

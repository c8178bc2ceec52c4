package local

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// plan writes the SQL of a comparison, in three steps:
//
//  1. A pass over the keys gives the counts, and the repeated keys:
//     those whose rows a plain join would not pair one to one.
//  2. One join pairs the rows of all other keys, and keeps those that differ.
//  3. The rows of repeated keys, if any, get a second look: identical rows cancel
//     out, and the rest pair in the order of their values.
//
// Values are compared, never their hashes, though a prefilter may have set identical rows aside first.
// Columns are renamed by position, so no name in a user's table can collide with one of the plan's.
type plan struct {
	dialect        Dialect
	source, target side
	// Rows pair by keys, and pairs are compared by values.
	keys, values []column
	// keyCounts and differences are relations, once they are staged.
	keyCounts, differences string
	repeatedKeys           bool
	// fullKeys is set once rows have been counted, and there is no NULL in their keys.
	fullKeys bool
	// narrow is set if the differences have their keys in place of whole rows.
	narrow bool
}

type column struct {
	rows.Pair
	Comparison
	// rewritten is set if a rule gives values one form that do not sort together.
	rewritten bool
}

// noColumn is the Pair of a key that is not one column.
var noColumn = rows.Pair{Source: -1, Target: -1}

type side struct {
	number int
	// prefix starts the name of each of the side's columns in the plan, and relation has the rows under those names.
	prefix, relation string
	fields           []Field
}

// Conditions on a row of the differences.
const (
	OnlyInSource = "t_here IS NULL"
	OnlyInTarget = "s_here IS NULL"
	Paired       = "s_here = t_here"
)

func newPlan(dialect Dialect, tables [2]rows.Table, prepared *rows.Prepared) plan {
	p := plan{dialect: dialect, source: newSide(dialect, 0, tables[0]), target: newSide(dialect, 1, tables[1])}
	columns := func(pairs []rows.Pair) (planned []column) {
		for _, pair := range pairs {
			rules := prepared.NumericMatch(pair)
			planned = append(planned, column{pair, dialect.Compare(p.source.fields[pair.Source], p.target.fields[pair.Target], rules), rules.Rewrites()})
		}
		return planned
	}
	p.keys, p.values = columns(prepared.Keys), columns(prepared.Values)
	return p
}

func newSide(dialect Dialect, number int, table rows.Table) side {
	s := side{number: number, prefix: [2]string{"s", "t"}[number]}
	var renamed []string
	for i, column := range table.Columns {
		s.fields = append(s.fields, Field{column, fmt.Sprint(s.prefix, i)})
		renamed = append(renamed, "r."+dialect.Identifier(column.Name)+" AS "+s.fields[i].SQL)
	}
	s.relation = fmt.Sprintf("(SELECT %s FROM %s r)", rows.List(renamed), table.Relation)
	return s
}

// packKeys gives a table that has no key of its own one that is cheap to join by.
func (p *plan) packKeys() {
	// Beyond this, planning a join by each column on its own costs more than running it.
	const manyParts = 32
	switch {
	case len(p.keys) > manyParts:
		packed := [2]string{"ROW(" + rows.List(p.source.forms(p.keys)) + ")", "ROW(" + rows.List(p.target.forms(p.keys)) + ")"}
		p.keys = []column{{Pair: noColumn, Comparison: Comparison{Forms: packed}}}
	case len(p.keys) == 0:
		// Unequal constants leave every row unpaired.
		p.keys = []column{{Pair: noColumn, Comparison: Comparison{Forms: [2]string{"0", "1"}}}}
	}
}

func (p *plan) sharedKeyNames() []string   { return rows.Numbered("k", len(p.keys)) }
func (p *plan) keyNames(s side) []string   { return rows.Numbered(s.prefix+"k", len(p.keys)) }
func (p *plan) valueNames(s side) []string { return rows.Numbered(s.prefix+"v", len(p.values)) }
func (p *plan) matchNames() []string       { return rows.Numbered("m", len(p.values)) }

// rowNames are the side's columns in the differences, and a mark that a missing row lacks.
func (p *plan) rowNames(s side) []string {
	if p.narrow {
		return slices.Concat(p.keyNames(s), []string{s.prefix + "_here"}, s.names(p.keys))
	}
	return append(rows.Numbered(s.prefix, len(s.fields)), s.prefix+"_here")
}

// positions are those of the side's own fields for some columns.
func (s side) positions(columns []column) (positions []int) {
	for _, column := range columns {
		if column.Pair != noColumn {
			positions = append(positions, column.Of(s.number))
		}
	}
	return positions
}

func (s side) names(columns []column) (names []string) {
	for _, at := range s.positions(columns) {
		names = append(names, s.fields[at].SQL)
	}
	return names
}

func (s side) forms(columns []column) (forms []string) {
	for _, column := range columns {
		forms = append(forms, column.Forms[s.number])
	}
	return forms
}

// aliased gives each expression its name in a select list.
func aliased(expressions, names []string) (selected []string) {
	for i, expression := range expressions {
		selected = append(selected, expression+" AS "+names[i])
	}
	return selected
}

// byValues orders the rows of one key: by the compared columns, in the source's
// order on both sides, and then by all others so that no tie is left to chance.
// What a rule rewrites comes first, by its form, so that it does not matter which of two equal rows was left over.
func (p *plan) byValues(s side) (terms []string) {
	plain := slices.Clone(p.values)
	for _, value := range p.values {
		if value.rewritten {
			terms = append(terms, value.Forms[s.number]+" ASC NULLS FIRST")
		}
	}
	return append(terms, p.order(s, slices.DeleteFunc(plain, func(c column) bool { return c.rewritten }), true)...)
}

// byRow is a total order of the differences that have a row on the given sides.
func (p *plan) byRow(sides ...side) []string {
	terms := p.order(sides[0], p.keys, false)
	for i := 0; i < len(sides) && p.repeatedKeys; i++ {
		terms = append(terms, p.byValues(sides[i])...)
	}
	return terms
}

func (p *plan) order(s side, first []column, thenRest bool) (terms []string) {
	positions := s.positions(first)
	if thenRest || len(positions) == 0 {
		for at := range s.fields {
			if !slices.Contains(positions, at) {
				positions = append(positions, at)
			}
		}
	}
	for _, at := range positions {
		terms = append(terms, p.dialect.Sortable(s.fields[at])+" ASC NULLS FIRST")
	}
	return terms
}

// allSame pairs two lists of names that start with a key's. Where a plain equality
// means the same, it lets a scan skip the blocks that hold no wanted key.
func (p *plan) allSame(left, right []string) string {
	conditions := make([]string, len(left))
	for i := range left {
		// A nested value that is not NULL may hold one.
		if p.fullKeys && i < len(p.keys) && p.source.fields[p.keys[i].Source].Kind != rows.Nested && p.target.fields[p.keys[i].Target].Kind != rows.Nested {
			conditions[i] = left[i] + " = " + right[i]
		} else {
			conditions[i] = p.dialect.Same(left[i], right[i])
		}
	}
	return strings.Join(conditions, " AND ")
}

// keyed is a side's rows with their keys.
func (p *plan) keyed(s side) string {
	return fmt.Sprintf("(SELECT r.*, 1 AS %s_here, %s FROM %s r)", s.prefix, rows.List(aliased(s.forms(p.keys), p.keyNames(s))), s.relation)
}

// keyCountsQuery has a row for each repeated key. The other keys are only tallied,
// by how many rows each side has (sn, tn) and how many key parts are NULL.
func (p *plan) keyCountsQuery() string {
	keys := p.sharedKeyNames()
	keysOf := func(s side, marks string) string {
		nulls := []string{"0"}
		for _, name := range p.keyNames(s) {
			nulls = append(nulls, "CASE WHEN "+name+" IS NULL THEN 1 ELSE 0 END")
		}
		return fmt.Sprintf("SELECT %s, CAST(%s AS SMALLINT) AS null_parts, %s FROM %s r", rows.List(aliased(p.keyNames(s), keys)), strings.Join(nulls, " + "), marks, p.keyed(s))
	}
	repeated := "sn > 1 OR tn > 1"
	if len(p.values) == 0 {
		// Rows with nothing but a key are identical, so only a surplus needs a look.
		repeated = "sn <> tn"
	}
	kept := make([]string, len(keys))
	for i, key := range keys {
		kept[i] = fmt.Sprintf("CASE WHEN %s THEN %s END AS %[2]s", repeated, key)
	}
	return fmt.Sprintf(`SELECT %[1]s, repeated, sn, tn, null_parts, count(*) AS tally FROM (
	SELECT %[2]s, CASE WHEN %[3]s THEN 1 ELSE 0 END AS repeated, sn, tn, null_parts FROM (
		SELECT %[1]s, null_parts, count(in_s) AS sn, count(in_t) AS tn FROM (%[4]s UNION ALL %[5]s) r GROUP BY %[1]s, null_parts
	) r
) r GROUP BY %[1]s, repeated, sn, tn, null_parts`,
		rows.List(keys), rows.List(kept), repeated, keysOf(p.source, "1 AS in_s, NULL AS in_t"), keysOf(p.target, "NULL AS in_s, 1 AS in_t"))
}

// whereRepeated is a side's rows whose keys are repeated, or those whose keys are not.
func (p *plan) whereRepeated(s side, repeated bool) string {
	if !p.repeatedKeys {
		return p.keyed(s)
	}
	join, where := "JOIN", ""
	if !repeated {
		join, where = "LEFT JOIN", "WHERE c.repeated IS NULL"
	}
	return fmt.Sprintf("(SELECT r.* FROM %s r %s (SELECT * FROM %s c WHERE repeated = 1) c ON %s %s)",
		p.keyed(s), join, p.keyCounts, p.allSame(p.keyNames(s), p.sharedKeyNames()), where)
}

// copiesQuery numbers the copies of each identical row among a side's repeated keys.
func (p *plan) copiesQuery(s side) string {
	return fmt.Sprintf("SELECT r.*, row_number() OVER (PARTITION BY %s ORDER BY %s) AS %s_copy FROM (SELECT %s FROM %s r) r",
		rows.List(p.keyNames(s), p.valueNames(s)), rows.List(p.byValues(s)), s.prefix,
		rows.List([]string{"r.*"}, aliased(s.forms(p.values), p.valueNames(s))), p.whereRepeated(s, true))
}

// leftovers are the copies that the other side lacks, ranked within their key.
func (p *plan) leftovers(own, other side, copies [2]string) string {
	identity := func(s side) []string {
		return slices.Concat(p.keyNames(s), p.valueNames(s), []string{s.prefix + "_copy"})
	}
	return fmt.Sprintf("(SELECT r.*, row_number() OVER (PARTITION BY %s ORDER BY %s) AS %s_rank FROM %s r LEFT JOIN %s o ON %s WHERE %s_here IS NULL)",
		rows.List(p.keyNames(own)), rows.List(p.byValues(own)), own.prefix, copies[own.number], copies[other.number], p.allSame(identity(own), identity(other)), other.prefix)
}

// differing joins two relations, and keeps the unpaired rows and the pairs that do not match.
func (p *plan) differing(source, target, alsoOn string) string {
	matches := make([]string, len(p.values))
	keep := []string{OnlyInSource, OnlyInTarget}
	for i, name := range p.matchNames() {
		matches[i] = p.values[i].Match + " AS " + name
		keep = append(keep, "NOT "+name)
	}
	return fmt.Sprintf("SELECT * FROM (SELECT %s FROM %s s FULL JOIN %s t ON %s%s) r WHERE %s",
		rows.List(p.rowNames(p.source), p.rowNames(p.target), matches), source, target,
		p.allSame(p.keyNames(p.source), p.keyNames(p.target)), alsoOn, strings.Join(keep, " OR "))
}

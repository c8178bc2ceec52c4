package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

func (p *inPlaceRun) mayJoin() bool {
	_, able := p.Sides[0].session.(engine.FullJoiner)
	return able && p.keyed && p.Options.ChangedIn == "" && !slices.ContainsFunc(p.keys, func(f columnPair) bool { return !f.exact })
}

// keysQuery counts a side's rows, and its distinct keys that have no NULL.
func (p *inPlaceRun) keysQuery(side int) string {
	s := p.Sides[side]
	if s.enforces(p.Prepared.Key, side) {
		return fmt.Sprintf("SELECT %s AS n, %[1]s AS d FROM %s r", p.dialect.Count("*"), s.source.Relation)
	}
	var forms, present []string
	for i, key := range p.keys {
		forms, present = append(forms, fmt.Sprint(key.forms[side], " AS k", i)), append(present, fmt.Sprint("k", i, " IS NOT NULL"))
	}
	return fmt.Sprintf("SELECT %s AS n, %s AS d FROM (SELECT %s, %s AS n FROM (SELECT %s FROM %s r) r GROUP BY %[3]s) r",
		p.dialect.Sum("n"), p.dialect.Count(when(strings.Join(present, " AND "), "1")), rows.List(p.keyNames()), p.dialect.Count("*"), rows.List(forms), s.source.Relation)
}

// joinedDifferences has the columns of differences.
func (p *inPlaceRun) joinedDifferences() string {
	var on, selected, absent []string
	for i, key := range p.keys {
		key, _ = p.pairOf(key.Pair, key.numbers, prefixes)
		on, selected = append(on, key.forms[0]+" = "+key.forms[1]), append(selected, fmt.Sprintf("coalesce(%s, %s) AS k%d", key.forms[0], key.forms[1], i))
		absent = []string{key.forms[0] + " IS NULL", key.forms[1] + " IS NULL"}
	}
	differs := slices.Clone(absent)
	for i, value := range p.values {
		value, _ = p.pairOf(value.Pair, value.numbers, prefixes)
		var doubles [2]string
		if value.isMeasured() {
			doubles = [2]string{p.dialect.Double(value.fields[0]), p.dialect.Double(value.fields[1])}
		}
		verdict := value.verdict(p.dialect, value.forms, doubles)
		unequal := verdict + " " + notAMatch
		if !value.isLenient() {
			// This runs for every pair, and costs less.
			unequal = p.dialect.Same(value.forms[0], value.forms[1]) + " IS NOT TRUE"
		}
		selected, differs = append(selected, fmt.Sprint(verdict, " AS m", i)), append(differs, unequal)
	}
	for i, side := range p.Sides {
		for c := range side.source.Columns {
			selected = append(selected, fmt.Sprint(p.dialect.SelectExpr(side.fieldOf(prefixes[i], c)), " AS ", prefixes[i], c))
		}
	}
	return fmt.Sprintf("(SELECT CASE WHEN %s THEN %d WHEN %s THEN %d ELSE %d END AS kind, %s\nFROM %s s FULL JOIN %s t ON %s\nWHERE %s)",
		absent[1], onlyInSource, absent[0], onlyInTarget, changed, rows.List(selected), p.Sides[0].source.Relation, p.Sides[1].source.Relation, strings.Join(on, " AND "), anyOf(differs))
}

// joinQuery gives the first differences of each kind, or all if they are few enough to hold. Each has its kind and place,
// the count of all, the totals of its kind (rows, doubts, and the mismatches of each value), its verdicts and its rows.
func (p *inPlaceRun) joinQuery() string {
	totals := []string{p.dialect.Count("*"), p.dialect.Count(when(p.anyVerdict(fmt.Sprint("= ", inDoubt)), "1"))}
	for _, name := range p.matchNames() {
		totals = append(totals, p.dialect.Count(when(name+" "+notAMatch, "1")))
	}
	for i := range totals {
		totals[i] += fmt.Sprint(" OVER (PARTITION BY kind) AS n", i)
	}
	return fmt.Sprintf("SELECT %s FROM (SELECT r.*, row_number() OVER (PARTITION BY kind ORDER BY %s) AS place, %s, %s OVER () AS n FROM\n%s r) r WHERE place <= %d OR n <= %d",
		rows.List([]string{"kind", "place", "n"}, rows.Numbered("n", len(totals)), p.matchNames(), p.rowNames()), rows.List(p.keyNames()), rows.List(totals),
		p.dialect.Count("*"), p.joinedDifferences(), max(p.Options.Limit, 1), p.mostHeld())
}

// join counts and samples in one pass. It reports false, having done nothing, if some key repeats or has a NULL.
func (p *inPlaceRun) join(ctx context.Context) (bool, error) {
	r, session := p.Prepared, p.Sides[0].session
	for i, side := range r.Sides() {
		counts, err := integers(ctx, session, p.keysQuery(i), 2)
		if err != nil || counts[0] != counts[1] {
			return false, err
		}
		side.Rows, side.DistinctKeys = counts[0], counts[0]
	}
	p.Options.Report(fmt.Sprintf("comparing %s rows with %s on the server", humanize.Comma(r.Source.Rows), humanize.Comma(r.Target.Rows)))
	values := len(p.values)
	leading := 5 + 2*values
	err := session.Query(ctx, p.joinQuery(), p.rowTypes(leading), func(row rows.Row) error {
		numbers, err := parseIntegers(row[:leading])
		if err != nil {
			return err
		}
		kind, place := numbers[0], numbers[1]
		*[]*int64{&r.Source.OnlyRows, &r.Target.OnlyRows, &p.changed}[kind] = numbers[3]
		if kind == changed {
			p.doubtful = numbers[4]
			copy(p.mismatches, numbers[5:])
		}
		if p.samples[kind] == nil {
			p.samples[kind] = make([]rows.ChangedRow, min(numbers[3], int64(p.Options.Limit)))
		}
		if p.firsts == nil && numbers[2] <= p.mostHeld() {
			p.hold(ctx)
		}
		p.take(kind, place, numbers[5+values:], row[leading:])
		return nil
	})
	if r.Pairs = r.Source.Rows - r.Source.OnlyRows; err == nil && r.Pairs != r.Target.Rows-r.Target.OnlyRows {
		err = rows.ErrUnsteady
	}
	return true, err
}

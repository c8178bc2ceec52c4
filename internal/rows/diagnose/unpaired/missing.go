package unpaired

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

const (
	// A range or group has at least fewestRows, and one in leastShare of the rows that have no cause yet.
	fewestRows, leastShare = 3, 100
	// mostRounds bounds the scans of a side. A round that finds nothing is the last.
	mostRounds = 8
	// mostSpans bounds the ranges and groups of a side.
	mostSpans = 50
	// These bound the sample from which they are guessed.
	sampleRows, mostColumns, longestValue = 2000, 64, 200
)

// span is a range or a group of one side's rows.
type span struct {
	column    rows.Pair
	day       bool
	low, high rows.Value
	// free counts its rows that have no cause yet, unpaired those with no partner, and all those that the side has.
	free, unpaired, all int64
	// before counts the side's rows with a lesser value, if placed is set.
	before int64
	placed bool
}

func (s span) isGroup() bool { return s.low == s.high }

func (s span) on(side *totals.Side, number int) (string, bool) {
	return side.Within(totals.Span{By: totals.By{Column: s.column.Of(number), Day: s.day}, Low: s.low, High: s.high})
}

// missing looks for the spans of one side of which the other has no row.
type missing struct {
	*search
	side int
	// columns are those that are looked at.
	columns []rows.Pair
	found   int
}

func (s *search) findMissing(ctx context.Context) error {
	s.mark()
	for side := range s.left {
		m := &missing{search: s, side: side, columns: slices.Concat(s.diff.Keys, s.diff.Values)}
		m.columns = slices.DeleteFunc(m.columns, func(column rows.Pair) bool { return !m.isEligible(column) })
		m.columns = m.columns[:min(len(m.columns), mostColumns)]
		for round, before := 0, -1; round < mostRounds && m.found > before && len(m.columns) > 0; round++ {
			before = m.found
			if err := m.round(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *missing) isEligible(column rows.Pair) bool {
	// With a sample, the other side is asked, and under a rule it may spell the values in another way.
	if m.Sampled && m.diff.NumericMatch(column) != (rows.NumericMatch{}) {
		return false
	}
	return m.among(m.side).CanGroup(column.Of(m.side))
}

// among is a side's free rows. Its conditions are SQL over the differences.
func (m *missing) among(side int) *totals.Side {
	return m.diff.TotalsAmong(&m.Differences, side, m.free(side))
}

func (m *missing) round(ctx context.Context) error {
	least := m.leastRows()
	if least > m.left[m.side] || m.found >= mostSpans {
		return nil
	}
	guesses, err := m.guess(ctx, least)
	if err != nil {
		return err
	}
	spans, err := m.confirm(ctx, guesses)
	if err != nil {
		return err
	}
	ranges, err := m.widen(ctx, spans)
	if err != nil {
		return err
	}
	if ranges, err = m.confirm(ctx, ranges); err != nil {
		return err
	}
	return m.choose(ctx, append(slices.DeleteFunc(spans, func(s span) bool { return !s.isGroup() }), ranges...))
}

// leastRows is the size from which a run of keys is no accident.
func (m *missing) leastRows() int64 {
	left := m.left[m.side]
	least := max(fewestRows, left/leastShare)
	return least + int64(sort.Search(int(max(left-least+1, 0)), func(more int) bool { return m.isNoAccident(least+int64(more), 1) }))
}

// isNoAccident reports whether chance would hardly leave out so many rows together, given so many tries for each row of the side.
func (m *missing) isNoAccident(count int64, tries float64) bool {
	// A sample stands for a side that is as much smaller.
	own, sampled := m.diff.Sides()[m.side], m.Counts.Sides()[m.side].OnlyRows
	left := m.left[m.side]
	paired := int64(math.Ceil(float64(m.diff.Pairs) * float64(sampled) / float64(own.OnlyRows)))
	if m.diff.Sides()[1-m.side].Rows == 0 {
		return count == left
	}
	// That no row is left over is evidence too, and a small table has little else.
	chance := math.Log(tries*float64(left+paired)) + logAllMissing(count, left, left+paired)
	return unlikely(chance, own.Rows) || count == own.OnlyRows && chance < math.Log(0.025)
}

// guess proposes groups, and short ranges, from a sample of the free rows.
func (m *missing) guess(ctx context.Context, least int64) (guesses []span, err error) {
	step := (m.left[m.side] + sampleRows - 1) / sampleRows
	var keys []string
	for _, key := range m.diff.Keys[:min(len(m.diff.Keys), mostColumns)] {
		keys = append(keys, m.Fields[m.side][key.Of(m.side)].SQL)
	}
	sample, err := m.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s r WHERE %s AND hash(%s) %% %d = 0 LIMIT %d",
		rows.List(m.texts(m.side, m.columns)), m.Relation, m.free(m.side), rows.List(keys), step, 2*sampleRows))
	if step > 1 {
		least = max(least/step/2, 2)
	}
	ordered := 0
	for i, column := range m.columns {
		values := make([]rows.Value, len(sample))
		for at, row := range sample {
			values[at] = row[i]
		}
		kind := m.Fields[m.side][column.Of(m.side)].Kind
		guesses = append(guesses, guessGroups(column, kind, values, int(least))...)
		if m.isOrdered(column) && ordered < mostOrdered {
			guesses, ordered = append(guesses, guessRanges(column, kind, values, int(least), m.seeds())...), ordered+1
		}
	}
	return guesses, err
}

// texts spell a side's columns. A long value is cut, and then is found in no row.
func (s *search) texts(side int, columns []rows.Pair) (texts []string) {
	for _, column := range columns {
		texts = append(texts, fmt.Sprintf("left(%s, %d)", s.Engine.FormatValue(s.Fields[side][column.Of(side)]), longestValue))
	}
	return texts
}

// screen counts the rows of each span, and drops those in which the differences show a pair, or many rows of the other side.
func (m *missing) screen(ctx context.Context, spans []span) (kept []span, err error) {
	if len(spans) == 0 {
		return nil, nil
	}
	const free, taken, paired, opposite = 0, 1, 2, 3
	selected := []string{"sort"}
	ours, theirs := m.among(m.side), m.among(1-m.side)
	for _, s := range spans {
		own, _ := s.on(ours, m.side)
		other, _ := s.on(theirs, 1-m.side)
		if m.left[1-m.side] > 0 {
			own = fmt.Sprintf("if(sort = %d, %s, %s)", opposite, cmp.Or(other, "false"), own)
		}
		selected = append(selected, "count(CASE WHEN "+own+" THEN 1 END)")
	}
	answer, err := m.Engine.Query(ctx, fmt.Sprintf(`SELECT %s FROM (
SELECT r.*, CASE WHEN %s THEN %d WHEN %s THEN %d WHEN %s THEN %d WHEN %s THEN %d END AS sort FROM %s r) r WHERE sort IS NOT NULL GROUP BY sort`,
		rows.List(selected), m.free(m.side), free, only[m.side], taken, local.Paired, paired, m.free(1-m.side), opposite, m.Relation))
	counts := make([][4]int64, len(spans))
	for _, row := range answer {
		numbers := integers(row)
		for i, count := range numbers[1:] {
			counts[i][numbers[0]] = count
		}
	}
	for i, s := range spans {
		s.free, s.unpaired = counts[i][free], counts[i][free]+counts[i][taken]
		if s.free > 0 && counts[i][paired] == 0 && counts[i][opposite]*10 <= s.unpaired {
			kept = append(kept, s)
		}
	}
	return kept, err
}

// confirm keeps the spans in which no row of the side has a partner.
func (m *missing) confirm(ctx context.Context, spans []span) (kept []span, err error) {
	const mostAsked = 64
	if spans, err = m.screen(ctx, spans); len(spans) == 0 {
		return nil, err
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.free, a.free) })
	groups := 0
	spans = slices.DeleteFunc(spans, func(s span) bool {
		if s.isGroup() {
			groups++
		}
		return s.isGroup() && groups > mostAsked
	})
	if spans, err = m.dropCommon(ctx, spans); err != nil {
		return nil, err
	}
	all, err := m.countWhole(ctx, m.side, spans)
	opposite := make([]int64, len(spans))
	if m.Sampled && err == nil {
		opposite, err = m.countWhole(ctx, 1-m.side, spans)
	}
	for i := 0; i < len(spans) && err == nil; i++ {
		if spans[i].all = all[i]; all[i] == spans[i].unpaired && !m.Sampled || m.Sampled && opposite[i] == 0 && all[i] >= spans[i].unpaired {
			kept = append(kept, spans[i])
		}
	}
	return kept, err
}

// dropCommon drops the spans that the first rows of a large local side already rule out, which spares a scan of their columns.
func (m *missing) dropCommon(ctx context.Context, spans []span) (kept []span, err error) {
	number, first := m.side, 2*m.diff.Sides()[m.side].OnlyRows+sampleRows
	if m.Sampled {
		number = 1 - m.side
	}
	if whole := m.diff.Sides()[number]; whole.Engine != "" || whole.Rows < 4*first {
		return spans, nil
	}
	side, err := m.diff.Totals(ctx, number)
	if err != nil {
		return nil, err
	}
	side.Table.Relation = fmt.Sprintf("(SELECT * FROM %s r LIMIT %d)", side.Table.Relation, first)
	counts, err := m.countIn(ctx, side, number, spans)
	for i, s := range spans {
		if counts[i] <= 0 || !m.Sampled && counts[i] <= s.unpaired {
			kept = append(kept, s)
		}
	}
	return kept, err
}

// countWhole counts all of a side's rows in each span, in one scan. It gives -1 for a span that the engine cannot select.
// The same scan places each range among its own side's rows, for a chart.
func (m *missing) countWhole(ctx context.Context, number int, spans []span) ([]int64, error) {
	side, err := m.diff.Totals(ctx, number)
	if err != nil {
		return nil, err
	}
	return m.countIn(ctx, side, number, spans)
}

func (m *missing) countIn(ctx context.Context, side *totals.Side, number int, spans []span) ([]int64, error) {
	query := totals.Query{OnlyCounted: true}
	var asked []int
	for i, s := range spans {
		if condition, ok := s.on(side, number); ok && (number == m.side || m.isAlike(s.column)) {
			query.Counts, asked = append(query.Counts, condition), append(asked, i)
		}
	}
	counts := slices.Repeat([]int64{-1}, len(spans))
	if asked == nil {
		return counts, nil
	}
	into := make([]*int64, len(asked))
	for at, i := range asked {
		s := &spans[i]
		into[at] = &counts[i]
		if condition, ok := side.Compare(totals.By{Column: s.column.Of(number), Day: s.day}, "<", s.low.Text); ok && number == m.side && !s.low.Null && m.isOrdered(s.column) {
			query.Counts, into, s.placed = append(query.Counts, condition), append(into, &s.before), true
		}
	}
	total, err := side.Total(ctx, query)
	for i, count := range total.Counts {
		*into[i] = count
	}
	return counts, err
}

// choose gives rows to the largest span first. Of two that are as large, a group says more than a range.
func (m *missing) choose(ctx context.Context, spans []span) (err error) {
	for m.found < mostSpans && err == nil {
		if spans = slices.DeleteFunc(spans, func(s span) bool { return !m.explains(s) }); len(spans) == 0 {
			break
		}
		best := slices.MaxFunc(spans, func(a, b span) int {
			return cmp.Or(cmp.Compare(a.free, b.free), cmp.Compare(b.distinctness(), a.distinctness()), slices.Index(m.columns, b.column)-slices.Index(m.columns, a.column))
		})
		condition, _ := best.on(m.among(m.side), m.side)
		m.take(m.describe(best), forSide(m.side, condition))
		m.found++
		spans, err = m.screen(ctx, spans)
	}
	return err
}

func (s span) distinctness() int {
	if s.isGroup() {
		return 0
	}
	return 1
}

func (m *missing) explains(s span) bool {
	// With no key, a changed row is on each side, so only what a side has in excess is sure to be missing.
	if m.diff.Key == nil && s.free > 2*(m.left[m.side]-m.left[1-m.side]) {
		return false
	}
	tries := 1.0
	if s.isGroup() {
		tries = float64(len(m.columns)) / float64(s.free)
	}
	return s.free >= fewestRows && m.isNoAccident(s.free, tries)
}

func (m *missing) describe(s span) rows.Cause {
	field := m.Fields[m.side][s.column.Of(m.side)]
	cause := rows.Cause{Kind: rows.MissingRange, Column: m.name(s.column), Rows: s.free, Range: &rows.Range{Side: m.side, Column: field.Column, From: s.low, To: s.high}}
	count, which := "all "+humanize.Comma(s.all), fmt.Sprintf("from %s to %s", show(s.low), show(s.high))
	if s.placed {
		cause.Range.Rows, cause.Range.Before = s.all, s.before
	}
	if s.free < s.unpaired {
		count = "all " + humanize.Comma(s.free) + " other"
	}
	if s.isGroup() {
		cause.Kind, which = rows.MissingGroup, "with "+show(s.low)
	}
	if s.day {
		day := rows.Value{Text: dayOf(s.low.Text)}
		cause.Range.From, cause.Range.To, cause.Range.Column.Kind, which = day, day, rows.Date, "of "+day.Text
	}
	cause.Sentence = fmt.Sprintf("%s: %s rows %s are missing in %s", cause.Column, count, which, m.label(1-m.side))
	return cause
}

func show(value rows.Value) string {
	switch {
	case value.Null:
		return "NULL"
	case value.Text == "" || value.Text == "NULL" || strings.TrimSpace(value.Text) != value.Text:
		return strconv.Quote(value.Text)
	}
	return value.Text
}

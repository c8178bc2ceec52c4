package remote

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// split returns the source's and the target's part of a pair's values.
func (p *inPlaceRun) split(both rows.Row) [2]rows.Row {
	at := len(p.Sides[0].source.Columns)
	return [2]rows.Row{both[:at], both[at:]}
}

func (p *inPlaceRun) rowTypes(leading int) []engine.Type {
	return slices.Concat(slices.Repeat([]engine.Type{integer}, leading), p.Sides[0].types(), p.Sides[1].types())
}

// changedToSample returns the condition on the pairs that may be sampled, and how many meet it.
func (p *inPlaceRun) changedToSample() (string, int64) {
	if column := p.Prepared.ChangedIn; column != nil {
		return p.matchNames()[p.valueAt(*column)] + " " + notAMatch, p.mismatchesIn(*column)
	}
	return p.anyVerdict(notAMatch), p.changed
}

func (p *inPlaceRun) sample(ctx context.Context) error {
	r, limit := p.Prepared, int64(p.Options.Limit)
	condition, changedPairs := p.changedToSample()
	counts := []int64{r.Source.OnlyRows, r.Target.OnlyRows, changedPairs}
	all := counts[0] + counts[1] + counts[2]
	if all == 0 || limit == 0 {
		return nil
	}
	asked := limit
	if all <= p.mostHeld() && p.slices == 0 && !p.repeatedKeys && r.ChangedIn == nil {
		p.hold(ctx)
		asked = all
	}
	scatters := func() string { return p.firstOfEachKind(p.sliceHash, p.differences(condition, false), p.Options.Limit) }
	if err := p.narrowToSamples(ctx, scatters); err != nil {
		return err
	}
	p.Options.Report("taking samples on the server")
	var missing int64
	for kind, count := range counts {
		p.samples[kind], missing = make([]rows.ChangedRow, min(count, limit)), missing+min(count, asked)
	}
	leading := 2 + len(p.values)
	err := p.Sides[0].session.Query(ctx, p.samplesQuery(condition, int(asked)), p.rowTypes(leading), func(row rows.Row) error {
		numbers, err := parseIntegers(row[:leading])
		if err != nil {
			return err
		}
		kind, place := numbers[0], numbers[1]
		if place > counts[kind] {
			return rows.ErrUnsteady
		}
		p.take(kind, place, numbers[2:], row[leading:])
		missing--
		return nil
	})
	if err != nil {
		return err
	}
	if missing != 0 {
		return rows.ErrUnsteady
	}
	return nil
}

// placedRow is a difference, and its place among those of its kind.
type placedRow struct {
	place int64
	rows.ChangedRow
}

// take keeps a difference wherever it is needed.
func (p *inPlaceRun) take(kind, place int64, verdicts []int64, both rows.Row) {
	wire := p.split(both)
	if place <= int64(len(p.samples[kind])) {
		p.samples[kind][place-1] = p.sampled(kind, verdicts, wire)
	}
	for i, first := range p.firsts {
		if kind == changed && verdicts[i] != match && (first.place == 0 || place < first.place) {
			p.firsts[i] = placedRow{place, p.sampled(kind, verdicts, wire)}
		}
	}
	// What cannot be held is fetched again when it is needed, and fails then.
	if p.held == nil || p.held.add(kind, wire) != nil {
		p.held = nil
		p.countFetched(kind)
	}
}

func (p *inPlaceRun) countFetched(kind int64) {
	for i, side := range p.Sides {
		if hasSide(kind, i) {
			side.fetched++
		}
	}
}

func hasSide(kind int64, side int) bool { return kind == changed || kind == int64(side) }

// firstInEach gives, for each of some columns, the first pair that differs in it.
func (p *inPlaceRun) firstInEach(ctx context.Context, columns []rows.Pair) (found []rows.ChangedRow, err error) {
	byPlace := map[int64]rows.ChangedRow{}
	if p.firsts == nil {
		err = p.readFirstInEach(ctx, columns, byPlace)
	} else {
		for _, column := range columns {
			first := p.firsts[p.valueAt(column)]
			byPlace[first.place] = first.ChangedRow
		}
	}
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		found = append(found, byPlace[place])
	}
	if _, unseen := byPlace[0]; err == nil && (found == nil || unseen) {
		err = rows.ErrUnsteady
	}
	return found, err
}

func (p *inPlaceRun) readFirstInEach(ctx context.Context, columns []rows.Pair, byPlace map[int64]rows.ChangedRow) error {
	order := rows.List(nullsFirst(p.groups()))
	var differs, counts, isFirst []string
	for i, column := range columns {
		differs = append(differs, fmt.Sprint("m", p.valueAt(column), " ", notAMatch))
		// MariaDB reads the whole window again for each row's min(), and misjudges window functions within a condition.
		counts = append(counts, fmt.Sprintf("%s OVER (ORDER BY %s ROWS UNBOUNDED PRECEDING) AS seen%d", p.dialect.Count(when(differs[i], "1")), order, i))
		isFirst = append(isFirst, fmt.Sprintf("%s AND seen%d = 1", differs[i], i))
	}
	query := func(selected string, whole bool) string {
		return fmt.Sprintf("SELECT %s FROM (SELECT r.*, row_number() OVER (ORDER BY %s) AS place, %s FROM %s r WHERE kind = %d) r WHERE %s",
			selected, order, rows.List(counts), p.differences("("+anyOf(differs)+")", whole), changed, anyOf(isFirst))
	}
	if err := p.narrowToSamples(ctx, func() string { return query(p.sliceHash, false) }); err != nil {
		return err
	}
	p.Options.Report("sampling the other changed columns on the server")
	leading := 1 + len(p.values)
	return p.Sides[0].session.Query(ctx, query(rows.List([]string{"place"}, p.matchNames(), p.rowNames()), true), p.rowTypes(leading), func(row rows.Row) error {
		numbers, err := parseIntegers(row[:leading])
		if err == nil {
			p.countFetched(changed)
			byPlace[numbers[0]] = p.sampled(changed, numbers[1:], p.split(row[leading:]))
		}
		return err
	})
}

func (p *inPlaceRun) sampled(kind int64, verdicts []int64, wire [2]rows.Row) (sample rows.ChangedRow) {
	for i, into := range []*rows.Row{&sample.Source, &sample.Target} {
		if !hasSide(kind, i) {
			continue
		}
		for c, value := range wire[i] {
			*into = append(*into, p.Sides[i].source.Columns[c].Value(value))
		}
	}
	for i, verdict := range verdicts {
		if verdict != match {
			sample.Differing = append(sample.Differing, p.values[i].Pair)
		}
	}
	return sample
}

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
	missing := min(r.Source.OnlyRows, limit) + min(r.Target.OnlyRows, limit) + min(changedPairs, limit)
	if missing == 0 {
		return nil
	}
	scatters := func() string { return p.firstOfEachKind(p.sliceHash, p.differences(condition, false), p.Options.Limit) }
	if err := p.narrowToSamples(ctx, scatters); err != nil {
		return err
	}
	p.Options.Report("taking samples on the server")
	samples := &p.samples
	for kind, count := range []int64{r.Source.OnlyRows, r.Target.OnlyRows, changedPairs} {
		samples[kind] = make([]rows.ChangedRow, min(count, limit))
	}
	leading := 2 + len(p.values)
	err := p.Sides[0].session.Query(ctx, p.samplesQuery(condition, p.Options.Limit), p.rowTypes(leading), func(row rows.Row) error {
		numbers, err := parseIntegers(row[:leading])
		if err != nil {
			return err
		}
		kind, place := numbers[0], numbers[1]
		if place > int64(len(samples[kind])) {
			return rows.ErrUnsteady
		}
		samples[kind][place-1], missing = p.sampled(kind, numbers[2:], p.split(row[leading:])), missing-1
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

// firstInEach reads, for each of some columns, the first pair that differs in it.
func (p *inPlaceRun) firstInEach(ctx context.Context, columns []rows.Pair) (found []rows.ChangedRow, err error) {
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
		return nil, err
	}
	p.Options.Report("sampling the other changed columns on the server")
	byPlace, leading := map[int64]rows.ChangedRow{}, 1+len(p.values)
	err = p.Sides[0].session.Query(ctx, query(rows.List([]string{"place"}, p.matchNames(), p.rowNames()), true), p.rowTypes(leading), func(row rows.Row) error {
		numbers, err := parseIntegers(row[:leading])
		if err == nil {
			byPlace[numbers[0]] = p.sampled(changed, numbers[1:], p.split(row[leading:]))
		}
		return err
	})
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		found = append(found, byPlace[place])
	}
	if err == nil && found == nil {
		err = rows.ErrUnsteady
	}
	return found, err
}

func (p *inPlaceRun) sampled(kind int64, verdicts []int64, wire [2]rows.Row) (sample rows.ChangedRow) {
	for i, into := range []*rows.Row{&sample.Source, &sample.Target} {
		if kind != changed && kind != int64(i) {
			continue
		}
		p.Sides[i].fetched++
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

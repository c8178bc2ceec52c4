package diagnose

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Bounds on the search for segments, each of which may cost a scan of a side.
const (
	mostSegments       = 5
	leastInSegment     = 5
	mostSegmentColumns = 200
	segmentSample      = 1000
)

// segment is some rows of a side, and the words for them.
type segment struct {
	totals.Span
	// value is the report's, and phrase follows the column's name.
	value  rows.Value
	phrase string
}

// addSegments says where the largest unexplained causes concentrate.
func (d *diagnosis) addSegments(ctx context.Context, causes []finding) error {
	for i, tried := 0, 0; i < len(causes) && tried < mostSegments; i++ {
		cause := &causes[i]
		if cause.Kind != rows.Unexplained || cause.Rows < leastInSegment || 3*cause.Rows > 2*d.diff.Sides()[cause.side].Rows {
			continue
		}
		tried++
		candidates, err := d.crowded(ctx, cause)
		if err == nil && candidates != nil {
			err = d.chooseSegment(ctx, cause, candidates)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// crowded returns the segments that hold most of a sample of the cause's rows.
func (d *diagnosis) crowded(ctx context.Context, cause *finding) (candidates []segment, err error) {
	var columns []int
	var selected []string
	for at, field := range d.Fields[cause.side] {
		own := cause.changed != nil && at == cause.changed.Source
		if len(columns) < mostSegmentColumns && !own && field.Kind != rows.JSON && field.Kind != rows.Nested && !slices.Contains(d.diff.Sides()[cause.side].Ignored, at) {
			// A longer value names no segment, so it is made to equal no other.
			columns, selected = append(columns, at), append(selected, fmt.Sprintf("CASE WHEN strlen(%[1]s) > 200 THEN CAST(random() AS VARCHAR) ELSE %[1]s END", d.Engine.FormatValue(field)))
		}
	}
	if columns == nil {
		return nil, nil
	}
	sampled, err := d.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s r WHERE %s <= %g AND (%s) LIMIT %d",
		rows.List(selected), cause.among.Relation, d.lot(cause.side), segmentSample/float64(cause.Rows), cause.Condition, 2*segmentSample))
	for x := 0; x < len(columns) && len(sampled) > 0; x++ {
		values := make([]rows.Value, len(sampled))
		for y, row := range sampled {
			values[y] = row[x]
		}
		candidates = append(candidates, crowdedIn(columns[x], d.Fields[cause.side][columns[x]].Kind, values)...)
		if key := d.diff.Key; len(key) == 1 && key[0].Of(cause.side) == columns[x] {
			candidates = append(candidates, narrowRange(columns[x], values, d.diff.Sides()[cause.side].Rows)...)
		}
	}
	return candidates, err
}

// crowdedIn returns the value, the day and the month that most of a column's values share.
func crowdedIn(column int, kind rows.Kind, values []rows.Value) (candidates []segment) {
	moments := kind.IsMoment()
	most := func(length int) (rows.Value, bool) {
		var counts tally[rows.Value]
		for _, value := range values {
			value.Text = value.Text[:min(len(value.Text), length)]
			counts.add(value)
		}
		value, n, _ := counts.top()
		// Of two values, one always has half.
		return value, 2*n >= len(values) && (len(counts.seen) > 2 || 4*n >= 3*len(values))
	}
	if value, ok := most(math.MaxInt); ok && (!moments || value.Null) {
		return []segment{{totals.Span{By: totals.By{Column: column}, Low: value, High: value}, value, "is " + show(value)}}
	}
	for _, period := range []struct {
		layout, word string
		months       int
	}{{time.DateOnly, "on", 0}, {"2006-01", "in", 1}} {
		value, ok := most(len(period.layout))
		if first, err := time.Parse(period.layout, value.Text); ok && moments && err == nil {
			last := first.AddDate(0, period.months, -period.months)
			days := totals.Span{By: totals.By{Column: column, Day: true}, Low: rows.Value{Text: first.Format(time.DateOnly)}, High: rows.Value{Text: last.Format(time.DateOnly)}}
			candidates = append(candidates, segment{days, value, "is " + period.word + " " + value.Text})
		}
	}
	return candidates
}

// narrowRange returns the range of some whole numbers, if it has room for no more than a part of a side's rows.
func narrowRange(column int, keys []rows.Value, all int64) []segment {
	var numbers []int64
	for _, key := range keys {
		n, err := strconv.ParseInt(key.Text, 10, 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	low, high := slices.Min(numbers), slices.Max(numbers)
	if low == high || float64(high)-float64(low) > float64(all)/4 {
		return nil
	}
	span := totals.Span{By: totals.By{Column: column}, Low: rows.Value{Text: fmt.Sprint(low)}, High: rows.Value{Text: fmt.Sprint(high)}}
	between := span.Low.Text + " to " + span.High.Text
	return []segment{{span, rows.Value{Text: between}, "is from " + between}}
}

// chooseSegment sets the candidates against the whole side, since a value may be as common there.
func (d *diagnosis) chooseSegment(ctx context.Context, cause *finding, candidates []segment) error {
	whole, err := d.diff.Totals(ctx, cause.side)
	if err != nil {
		return err
	}
	sides := [2]*totals.Side{d.diff.TotalsAmong(cause.among, cause.side, cause.Condition), whole}
	var queries [2]totals.Query
	candidates = slices.DeleteFunc(candidates, func(s segment) bool {
		among, first := sides[0].Within(s.Span)
		all, second := sides[1].Within(s.Span)
		if first && second {
			queries[0].Counts, queries[1].Counts = append(queries[0].Counts, among), append(queries[1].Counts, all)
		}
		return !first || !second
	})
	var counted [2]totals.Total
	for i := 0; i < len(sides) && len(candidates) > 0; i++ {
		if counted[i], err = sides[i].Total(ctx, queries[i]); err != nil {
			return err
		}
	}
	// Any of many values in any column could have been a candidate.
	best, words := math.Log(1e5*float64(len(d.Fields[cause.side]))), ""
	for i, s := range candidates {
		in, size := counted[0].Counts[i], counted[1].Counts[i]
		share, usual := float64(in)/float64(cause.Rows), float64(size)/float64(counted[1].Rows)
		const leastOdds = 5
		if unusual := surprise(int(in), int(cause.Rows), usual); unusual > best && size >= in && usual <= 0.7 && share*(1-usual) >= leastOdds*usual*(1-share) {
			name := d.Fields[cause.side][s.Column].Name
			best, cause.Segment = unusual, &rows.Segment{Column: name, Value: s.value, Rows: in, Size: size}
			words = fmt.Sprintf("; %s are where %s %s, which is %s%% of all rows", map[bool]string{true: "all", false: humanize.Comma(in) + " of them"}[in == cause.Rows],
				name, s.phrase, strconv.FormatFloat(100*usual, 'f', max(0, -int(math.Floor(math.Log10(100*usual)))), 64))
		}
	}
	cause.Sentence += words
	return nil
}

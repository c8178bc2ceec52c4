package unpaired

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// findKeyChanged takes the rows that both sides have under different keys.
func (s *search) findKeyChanged(ctx context.Context) error {
	if s.left[0] == 0 || s.left[1] == 0 || len(s.diff.Values) == 0 {
		return nil
	}
	tally, found, conditions, err := s.findTwins(ctx, [2]string{s.free(0), s.free(1)})
	if err != nil {
		return err
	}
	if sure, err := s.isNoCoincidence(ctx, found, conditions[0]); !sure {
		return err
	}
	cause, err := s.describeKeys(ctx, tally, found.rows)
	s.take(cause, conditions)
	return err
}

// content is all of a side's row but its key, as it is compared.
func (s *search) content(side int) string {
	var forms []string
	for _, value := range s.diff.Values {
		forms = append(forms, s.Engine.Compare(s.Fields[0][value.Source], s.Fields[1][value.Target], s.diff.NumericMatch(value)).Forms[side])
	}
	return "ROW(" + rows.List(forms) + ")"
}

// findTwins tallies the contents of each side's rows that meet a condition. Its conditions select those that both sides have.
func (s *search) findTwins(ctx context.Context, among [2]string) (tally string, _ twins, conditions [2]string, err error) {
	var sides [2]string
	for side := range sides {
		var keys []string
		for _, part := range s.diff.Key {
			keys = append(keys, s.Engine.FormatValue(s.Fields[side][part.Of(side)]))
		}
		sides[side] = fmt.Sprintf("SELECT %d AS side, %s AS content, [%s] AS key FROM %s r WHERE %s", side, s.content(side), rows.List(keys), s.Relation, among[side])
	}
	// Unless both sides have a content equally often, there is no telling which of its rows were moved.
	query := fmt.Sprintf(`SELECT content, count(*) FILTER (side = 0) AS sn, count(*) FILTER (side = 1) AS tn,
min(key) FILTER (side = 0) AS old_key, min(key) FILTER (side = 1) AS new_key FROM (%s UNION ALL %s) r GROUP BY content`, sides[0], sides[1])
	answer, err := s.Engine.Query(ctx, "SELECT CAST(sum(sn) FILTER (sn = tn) AS BIGINT), count(*) FILTER (sn = tn), CAST(sum(sn * (sn - 1) + tn * (tn - 1)) AS BIGINT) FROM ("+query+") r")
	if err != nil || answer[0][0].Null {
		return "", twins{}, conditions, err
	}
	tally, err = s.Engine.Stage(ctx, query)
	for side := range conditions {
		conditions[side] = fmt.Sprintf("EXISTS (SELECT 1 FROM %s c WHERE sn = tn AND %s)", tally, s.Engine.Same("c.content", s.content(side)))
	}
	counts := integers(answer[0])
	return tally, twins{counts[0], counts[1], counts[2]}, conditions, err
}

// twins counts the rows whose content the other side has, their different contents, and the ordered pairs within a side that share one.
type twins struct{ rows, contents, collisions int64 }

// isNoCoincidence weighs the twins against those that unrelated rows would give, as they do in a table of few and small columns.
func (s *search) isNoCoincidence(ctx context.Context, found twins, condition string) (bool, error) {
	const manyContents = 8
	a, b, all := float64(s.left[0]), float64(s.left[1]), s.diff.Source.Rows
	switch {
	case found.rows == 0, s.Sampled && float64(found.rows) < 0.9*min(a, b):
		// A sample that parts most twins gives no count.
		return false, nil
	case s.left == [2]int64{found.rows, found.rows} && found.contents >= manyContents,
		unlikely(logAtLeast(found.rows, a*b*float64(found.collisions+2)/(a*(a-1)+b*(b-1)+2)), all):
		return true, nil
	}
	chance, err := s.commonness(ctx, condition)
	return err == nil && unlikely(logAtLeast(found.rows, a*b*chance), all), err
}

// commonness estimates the chance that an unrelated row has the content of one that meets a condition, from how often the source has its values.
func (s *search) commonness(ctx context.Context, condition string) (chance float64, err error) {
	const mostRows, mostColumns = 3, 12
	values := s.diff.Values[:min(len(s.diff.Values), mostColumns)]
	examples, err := s.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s r WHERE %s AND %s ORDER BY ALL LIMIT %d", rows.List(s.texts(0, values)), s.Relation, s.free(0), condition, mostRows))
	if err != nil {
		return 1, err
	}
	source, err := s.diff.Totals(ctx, 0)
	if err != nil {
		return 1, err
	}
	var query totals.Query
	for _, example := range examples {
		each := slices.Repeat([]string{totals.Always}, len(values))
		for i, value := range example {
			if same, ok := source.Within(totals.Span{By: totals.By{Column: values[i].Source}, Low: value, High: value}); ok && len(value.Text) < longestValue {
				each[i] = same
			}
		}
		query.Counts = append(append(query.Counts, strings.Join(each, " AND ")), each...)
	}
	total, err := source.Total(ctx, query)
	for counts := range slices.Chunk(total.Counts, 1+len(values)) {
		independent := 1.0
		for _, count := range counts[1:] {
			independent *= float64(max(count, 1)) / float64(total.Rows)
		}
		chance += max(independent, float64(counts[0]-1)/float64(total.Rows)) / float64(len(examples))
	}
	return chance, err
}

// keyRules are the rules that would pair two keys, and what each does to one.
var keyRules = [][2]string{{"trim", "trim(%s, ' ')"}, {"ignore-case", "lower(%s)"}}

// describeKeys names the part of the key that changed most often.
func (s *search) describeKeys(ctx context.Context, tally string, count int64) (rows.Cause, error) {
	var parts []string
	for i := range s.diff.Key {
		parts = append(parts, fmt.Sprintf("SELECT %d AS part, old_key[%d] AS old, new_key[%[2]d] AS new, old_key FROM %s r WHERE sn = tn", i, i+1, tally))
	}
	selected := []string{"part", "arg_min_null(old, old_key)", "arg_min_null(new, old_key)"}
	for i := range s.diff.Key {
		selected = append(selected, fmt.Sprintf("min(old_key)[%d]", i+1))
	}
	for _, rule := range keyRules {
		selected = append(selected, "bool_and("+s.Engine.Same(fmt.Sprintf(rule[1], "old"), fmt.Sprintf(rule[1], "new"))+")")
	}
	answer, err := s.Engine.Query(ctx, fmt.Sprintf("SELECT %s, count(*) OVER () FROM (%s) r WHERE old IS DISTINCT FROM new GROUP BY part ORDER BY count(*) DESC, part LIMIT 1",
		rows.List(selected), strings.Join(parts, " UNION ALL ")))
	cause := rows.Cause{Kind: rows.KeyChanged, Rows: count, Column: s.name(s.diff.Key[0])}
	for _, row := range answer {
		part := s.diff.Key[integers(row[:1])[0]]
		fields := [2]local.Field{s.Fields[0][part.Source], s.Fields[1][part.Target]}
		cause.Column, cause.Example.Values = s.name(part), []rows.Cell{{Column: fields[0].Column, Value: row[1]}, {Column: fields[1].Column, Value: row[2]}}
		for i, key := range s.diff.Key {
			cause.Example.Key = append(cause.Example.Key, rows.Cell{Column: s.Fields[0][key.Source].Column, Value: row[3+i]})
		}
		accepts := slices.IndexFunc(row[3+len(s.diff.Key):], func(v rows.Value) bool { return v.Text == "true" })
		if accepts >= 0 && row[len(row)-1].Text == "1" && fields[0].Kind == rows.Text && fields[1].Kind == rows.Text {
			cause.Rule = rows.QuoteName(cause.Column) + "=" + keyRules[accepts][0]
		}
	}
	cause.Sentence = fmt.Sprintf("%s: %s %s the same values under another key in %s", cause.Column, s.amount(count), plural(count, "has", "have"), s.label(1))
	return cause, err
}

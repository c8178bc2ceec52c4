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
	found, err := s.findTwins(ctx, [2]string{s.free(0), s.free(1)})
	if err != nil {
		return err
	}
	if sure, err := s.isNoCoincidence(ctx, found); !sure {
		return err
	}
	cause, err := s.describeKeys(ctx, found)
	s.take(cause, found.conditions)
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

// twins are the rows whose content the other side has.
type twins struct {
	// contents counts their different contents, and collisions the ordered pairs of rows within a side that share one.
	rows, contents, collisions int64
	// conditions select them on each side.
	conditions [2]string
	// moves is a query for the old and new key of those whose content is unique.
	moves string
}

// findTwins looks among each side's rows that meet a condition.
func (s *search) findTwins(ctx context.Context, among [2]string) (found twins, err error) {
	const manyRows = 200_000
	var sides [2]string
	for side := range sides {
		var keys []string
		for _, part := range s.diff.Key {
			keys = append(keys, s.Engine.FormatValue(s.Fields[side][part.Of(side)]))
		}
		sides[side] = fmt.Sprintf("SELECT %d AS side, %s AS content, [%s] AS key FROM %s r WHERE %s", side, s.content(side), rows.List(keys), s.Relation, among[side])
		if s.diff.RowDifferences() > manyRows {
			// Relation may be a join, which would compete with the next for memory.
			staged, err := s.Engine.Stage(ctx, sides[side])
			if err != nil {
				return found, err
			}
			sides[side] = "SELECT * FROM " + staged
		}
	}
	// It only counts, since an aggregate of keys could not spill to disk.
	tally := fmt.Sprintf("(SELECT content, count(*) FILTER (side = 0) AS sn, count(*) FILTER (side = 1) AS tn FROM (%s UNION ALL %s) r GROUP BY content)", sides[0], sides[1])
	// Unless both sides have a content equally often, there is no telling which of its rows were moved.
	answer, err := s.Engine.Query(ctx, "SELECT CAST(sum(sn) FILTER (sn = tn) AS BIGINT), count(*) FILTER (sn = tn), CAST(sum(sn * (sn - 1) + tn * (tn - 1)) AS BIGINT) FROM "+tally+" r")
	if err != nil || answer[0][0].Null {
		return found, err
	}
	counts := integers(answer[0])
	found.rows, found.contents, found.collisions = counts[0], counts[1], counts[2]
	tally, err = s.Engine.Stage(ctx, "SELECT content, sn FROM "+tally+" r WHERE sn = tn")
	for side := range sides {
		found.conditions[side] = fmt.Sprintf("EXISTS (SELECT 1 FROM %s c WHERE %s)", tally, s.Engine.Same("c.content", s.content(side)))
	}
	// A few are enough to name the part of the key that changed, but a rule must fit them all.
	some := "SELECT content FROM " + tally + " r WHERE sn = 1"
	if found.rows > sampleRows && !slices.ContainsFunc(s.diff.Key, s.isText) {
		some += fmt.Sprint(" ORDER BY hash(content) LIMIT ", sampleRows)
	}
	found.moves = fmt.Sprintf("SELECT a.key AS old_key, b.key AS new_key FROM (%s) c JOIN (%s) a ON %s JOIN (%s) b ON %s",
		some, sides[0], s.Engine.Same("c.content", "a.content"), sides[1], s.Engine.Same("c.content", "b.content"))
	return found, err
}

func (s *search) isText(column rows.Pair) bool {
	return s.Fields[0][column.Source].Kind == rows.Text && s.Fields[1][column.Target].Kind == rows.Text
}

// isNoCoincidence weighs the twins against those that unrelated rows would give, as they do in a table of few and small columns.
func (s *search) isNoCoincidence(ctx context.Context, found twins) (bool, error) {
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
	chance, err := s.commonness(ctx, found.conditions[0])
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
func (s *search) describeKeys(ctx context.Context, found twins) (rows.Cause, error) {
	count := found.rows
	parts := fmt.Sprintf("SELECT unnest(range(%d)) AS part, unnest(old_key) AS old, unnest(new_key) AS new, old_key FROM (%s) r", len(s.diff.Key), found.moves)
	selected := []string{"part", "arg_min_null(old, old_key)", "arg_min_null(new, old_key)"}
	for i := range s.diff.Key {
		selected = append(selected, fmt.Sprintf("min(old_key)[%d]", i+1))
	}
	for _, rule := range keyRules {
		selected = append(selected, "bool_and("+s.Engine.Same(fmt.Sprintf(rule[1], "old"), fmt.Sprintf(rule[1], "new"))+")")
	}
	answer, err := s.Engine.Query(ctx, fmt.Sprintf("SELECT %s, count(*) OVER () FROM (%s) r WHERE old IS DISTINCT FROM new GROUP BY part ORDER BY count(*) DESC, part LIMIT 1",
		rows.List(selected), parts))
	cause := rows.Cause{Kind: rows.KeyChanged, Rows: count, Column: s.name(s.diff.Key[0])}
	for _, row := range answer {
		part := s.diff.Key[integers(row[:1])[0]]
		fields := [2]local.Field{s.Fields[0][part.Source], s.Fields[1][part.Target]}
		cause.Column, cause.Example.Values = s.name(part), []rows.Cell{{Column: fields[0].Column, Value: row[1]}, {Column: fields[1].Column, Value: row[2]}}
		for i, key := range s.diff.Key {
			cause.Example.Key = append(cause.Example.Key, rows.Cell{Column: s.Fields[0][key.Source].Column, Value: row[3+i]})
		}
		accepts := slices.IndexFunc(row[3+len(s.diff.Key):], func(v rows.Value) bool { return v.Text == "true" })
		if accepts >= 0 && row[len(row)-1].Text == "1" && s.isText(part) && found.contents == found.rows {
			cause.Rule = rows.QuoteName(cause.Column) + "=" + keyRules[accepts][0]
		}
	}
	cause.Sentence = fmt.Sprintf("%s: %s %s the same values under another key in %s", cause.Column, s.amount(count), plural(count, "has", "have"), s.label(1))
	return cause, err
}

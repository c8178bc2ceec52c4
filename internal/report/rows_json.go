package report

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// TableDiffBody is the JSON form of a row comparison.
type TableDiffBody struct {
	SchemaDiff  orderedObject `json:"schema_diff"`
	RowDiff     orderedObject `json:"row_diff"`
	On          [][2]string   `json:"on"`
	Identical   bool          `json:"identical"`
	Complete    bool          `json:"complete"`
	NotCompared []string      `json:"not_compared"`
	Method      rows.Method   `json:"method"`
	Warnings    []string      `json:"warnings"`
}

// NewTableDiffBody describes r.
func NewTableDiffBody(r *rows.Result) TableDiffBody {
	body := TableDiffBody{
		SchemaDiff: columnsJSON(r), RowDiff: rowsJSON(r), Identical: r.Identical(), Complete: r.Complete(), Method: r.Method,
		On: [][2]string{}, NotCompared: []string{}, Warnings: append([]string{}, r.Warnings...),
	}
	for _, part := range r.Key {
		body.On = append(body.On, [2]string{r.Source.Columns[part.Source].Name, r.Target.Columns[part.Target].Name})
	}
	for _, pair := range r.NotCompared {
		body.NotCompared = append(body.NotCompared, r.Source.Columns[pair.Source].Name)
	}
	return body
}

// orderedObject is a JSON object that keeps the order of its members.
type orderedObject []objectMember

type objectMember struct {
	name  string
	value any
}

func (o *orderedObject) add(name string, value any) { *o = append(*o, objectMember{name, value}) }

func (o orderedObject) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	for i, member := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(exact.Marshal(member.name) + ":")
		if err := WriteJSON(out, member.value); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}

func columnsJSON(r *rows.Result) orderedObject {
	types := func(side rows.Side) (object orderedObject) {
		for _, column := range side.Columns {
			object.add(column.Name, column.Type)
		}
		return object
	}
	var modified orderedObject
	for _, pair := range r.Retyped {
		source, target := r.Source.Columns[pair.Source], r.Target.Columns[pair.Target]
		modified.add(source.Name, orderedObject{{"old_type", source.Type}, {"new_type", target.Type}})
	}
	return orderedObject{
		{"source", r.Source.Name}, {"target", r.Target.Name},
		{"source_schema", types(r.Source)}, {"target_schema", types(r.Target)},
		{"added", columnNames(r.Target, r.Target.OnlyColumns)}, {"removed", columnNames(r.Source, r.Source.OnlyColumns)},
		{"modified", modified},
	}
}

func columnNames(side rows.Side, columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = side.Columns[column].Name
	}
	return names
}

func rowsJSON(r *rows.Result) orderedObject {
	stats := orderedObject{
		{"s_count", r.Source.Rows}, {"t_count", r.Target.Rows}, {"join_count", r.Pairs},
		{"s_only_count", r.Source.OnlyRows}, {"t_only_count", r.Target.OnlyRows}, {"full_match_count", r.FullMatches},
		{"null_grain_count", r.Source.NullKeyRows + r.Target.NullKeyRows},
		{"distinct_count_s", r.Source.DistinctKeys}, {"distinct_count_t", r.Target.DistinctKeys},
	}
	var rates orderedObject
	for _, column := range r.Compared {
		name := r.Source.Columns[column.Source].Name
		stats.add(name+"_matches", column.Matches)
		if !column.Pairing {
			rates.add(name, percentMatching(column.Matches, r.Pairs))
		}
	}
	var change any
	if r.Source.Rows > 0 {
		change = float64(r.Target.Rows-r.Source.Rows) / float64(r.Source.Rows) * 100
	}
	sourceKey, targetKey := keyColumns(r)
	sourceOnly, targetOnly := oneSided(r.Source, sourceKey, 0), oneSided(r.Target, targetKey, len(r.Source.Sample))
	return orderedObject{
		{"source", r.Source.Name}, {"target", r.Target.Name},
		{"source_count", r.Source.Rows}, {"target_count", r.Target.Rows}, {"count_pct_change", change},
		{"decimals", r.Decimals}, {"stats", stats}, {"column_stats", orderedObject{{"pct_match", rates}}},
		{"sample", wholeSample(r).byColumn()}, {"joined_sample", joinedSample(r).byColumn()},
		{"s_sample", sourceOnly.byColumn()}, {"t_sample", targetOnly.byColumn()},
		{"processed_sample_data", orderedObject{
			{"column_differences", cellDifferences(r)}, {"source_only", sourceOnly.byRow()}, {"target_only", targetOnly.byRow()},
		}},
	}
}

func percentMatching(matches, pairs int64) any {
	if pairs == 0 {
		return nil
	}
	return math.Round(100*float64(matches)/float64(pairs)*1e9) / 1e9
}

func keyColumns(r *rows.Result) (source, target []int) {
	for _, part := range r.Key {
		source, target = append(source, part.Source), append(target, part.Target)
	}
	return source, target
}

// keyFirst lists a side's columns, starting with those of the key.
func keyFirst(side rows.Side, key []int) []int {
	order := slices.Clone(key)
	for column := range side.Columns {
		if !slices.Contains(key, column) {
			order = append(order, column)
		}
	}
	return order
}

// sampleFrame is sampled rows, numbered from first across all the samples of a result.
type sampleFrame struct {
	names []string
	rows  [][]any
	first int
}

func (f sampleFrame) byColumn() (columns orderedObject) {
	for x, name := range f.names {
		var values orderedObject
		for y, row := range f.rows {
			values.add(strconv.Itoa(f.first+y), row[x])
		}
		columns.add(name, values)
	}
	return columns
}

func (f sampleFrame) byRow() []orderedObject {
	objects := make([]orderedObject, len(f.rows))
	for y, row := range f.rows {
		for x, name := range f.names {
			objects[y].add(name, row[x])
		}
	}
	return objects
}

func oneSided(side rows.Side, key []int, first int) sampleFrame {
	order := keyFirst(side, key)
	frame := sampleFrame{names: columnNames(side, order), first: first}
	for _, row := range side.Sample {
		frame.rows = append(frame.rows, valuesJSON(side, row, order...))
	}
	return frame
}

func wholeSample(r *rows.Result) (frame sampleFrame) {
	for _, column := range r.Source.Columns {
		frame.names = append(frame.names, "s__"+column.Name)
	}
	for _, column := range r.Target.Columns {
		frame.names = append(frame.names, "t__"+column.Name)
	}
	add := func(source, target rows.Row) {
		frame.rows = append(frame.rows, append(
			valuesJSON(r.Source, source, keyFirst(r.Source, nil)...), valuesJSON(r.Target, target, keyFirst(r.Target, nil)...)...))
	}
	for _, row := range r.Source.Sample {
		add(row, nil)
	}
	for _, row := range r.Target.Sample {
		add(nil, row)
	}
	for _, row := range r.Changed {
		add(row.Source, row.Target)
	}
	return frame
}

func changedColumns(r *rows.Result) []rows.ComparedColumn {
	return slices.DeleteFunc(slices.Clone(r.Compared), func(c rows.ComparedColumn) bool { return c.Matches == r.Pairs })
}

// afterKey puts the key's names before others, prefixing any that would collide.
func afterKey(r *rows.Result, others []string) []string {
	key, _ := keyColumns(r)
	names := append(columnNames(r.Source, key), others...)
	for i := range key {
		for slices.Contains(names[:i], names[i]) || slices.Contains(names[i+1:], names[i]) && slices.Contains(others, names[i]) {
			names[i] = "key__" + names[i]
		}
	}
	return names
}

func joinedSample(r *rows.Result) sampleFrame {
	key, _ := keyColumns(r)
	columns := changedColumns(r)
	var names []string
	for _, column := range columns {
		name := r.Source.Columns[column.Source].Name
		names = append(names, "s__"+name, "t__"+name)
	}
	frame := sampleFrame{names: afterKey(r, names), first: len(r.Source.Sample) + len(r.Target.Sample)}
	for _, row := range r.Changed {
		values := valuesJSON(r.Source, row.Source, key...)
		for _, column := range columns {
			values = append(values, bothValuesJSON(r, row, column.Pair)...)
		}
		frame.rows = append(frame.rows, values)
	}
	return frame
}

func cellDifferences(r *rows.Result) []orderedObject {
	key, _ := keyColumns(r)
	frame := sampleFrame{names: afterKey(r, []string{"SOURCE", "TARGET", "__column_name__", "__source_name__", "__target_name__"})}
	for _, column := range changedColumns(r) {
		for _, row := range r.Changed {
			if row.Differs(column.Pair) {
				frame.rows = append(frame.rows, slices.Concat(valuesJSON(r.Source, row.Source, key...), bothValuesJSON(r, row, column.Pair),
					[]any{r.Source.Columns[column.Source].Name, "SOURCE", "TARGET"}))
			}
		}
	}
	return frame.byRow()
}

func bothValuesJSON(r *rows.Result, row rows.ChangedRow, column rows.Pair) []any {
	return append(valuesJSON(r.Source, row.Source, column.Source), valuesJSON(r.Target, row.Target, column.Target)...)
}

// valuesJSON gives nulls for a row that is absent.
func valuesJSON(side rows.Side, row rows.Row, columns ...int) []any {
	values := make([]any, len(columns))
	for i, column := range columns {
		if row != nil && !row[column].Null {
			values[i] = valueJSON(row[column].Text, side.Columns[column].Kind)
		}
	}
	return values
}

var (
	isoDate        = regexp.MustCompile(`^\d{4,}-\d\d-\d\d$`)
	isoTimestamp   = regexp.MustCompile(`^\d{4,}-\d\d-\d\d \d`)
	secondFraction = regexp.MustCompile(`\.\d+`)
)

func valueJSON(text string, kind rows.Kind) any {
	switch kind {
	case rows.Number, rows.Boolean, rows.Nested:
		// NaN and the infinities are no JSON, and stay strings.
		if json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	case rows.Date:
		if isoDate.MatchString(text) {
			return text + "T00:00:00"
		}
	case rows.Time, rows.Timestamp, rows.ZonedTimestamp:
		if isoTimestamp.MatchString(text) {
			text = strings.Replace(text, " ", "T", 1)
		}
		return secondFraction.ReplaceAllStringFunc(text, func(fraction string) string {
			if len(fraction) > len(".123456") {
				return (fraction + "00")[:len(".123456789")]
			}
			return (fraction + "00000")[:len(".123456")]
		})
	default:
	}
	return text
}

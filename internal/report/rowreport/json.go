package rowreport

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// TableDiffBody is the JSON form of a row comparison.
type TableDiffBody struct {
	SchemaDiff    SchemaDiff  `json:"schema_diff"`
	RowDiff       RowDiff     `json:"row_diff"`
	On            [][2]string `json:"on" doc:"The source column and the target column of each key part"`
	Identical     bool        `json:"identical" doc:"Everything was compared, and no column or row differs"`
	Complete      bool        `json:"complete" doc:"Everything in scope was compared"`
	WithinMaxDiff *bool       `json:"within_max_diff,omitempty" doc:"With max_diff: no column differs, and no more rows than it allows"`
	NotCompared   []string    `json:"not_compared"`
	Gaps          []string    `json:"gaps" doc:"What else in scope may not have been read, such as rows that a policy hides"`
	Rules         []string    `json:"rules" doc:"The rules under which values were compared"`
	Method        rows.Method `json:"method"`
	RowsFetched   int64       `json:"rows_fetched" doc:"Rows read out of servers and SQLite, samples included"`
	Warnings      []string    `json:"warnings"`
	ImpactBody
	Pairing

	Causes        []CauseBody `json:"causes" doc:"Why rows differ, largest first"`
	CausesSampled bool        `json:"causes_sampled" doc:"The causes count only a sample of the differing rows"`
}

// TableDiffOutput is what table-diff prints. Only a command writes a repair script.
type TableDiffOutput struct {
	TableDiffBody
	Repair *rows.Repair `json:"repair,omitempty"`
}

// SchemaDiff is how the columns differ.
type SchemaDiff struct {
	Source       string        `json:"source"`
	Target       string        `json:"target"`
	SourceSchema report.Object `json:"source_schema" doc:"The type of each column"`
	TargetSchema report.Object `json:"target_schema" doc:"The type of each column"`
	Added        []string      `json:"added" doc:"Columns only in the target"`
	Removed      []string      `json:"removed" doc:"Columns only in the source"`
	Modified     report.Object `json:"modified" doc:"old_type and new_type for each column whose type differs"`
}

// RowDiff is how the rows differ. Its frames map a column to its values by row number.
type RowDiff struct {
	Source         string        `json:"source"`
	Target         string        `json:"target"`
	SourceCount    int64         `json:"source_count"`
	TargetCount    int64         `json:"target_count"`
	CountPctChange *float64      `json:"count_pct_change" doc:"Null when the source is empty"`
	Decimals       *int          `json:"decimals"`
	Stats          report.Object `json:"stats" doc:"Counts of rows, pairs and keys, and of the matches in each column"`
	ColumnStats    struct {
		PctMatch report.Object `json:"pct_match"`
	} `json:"column_stats"`
	Sample       report.Object `json:"sample" doc:"A frame of every sampled row"`
	JoinedSample report.Object `json:"joined_sample" doc:"A frame of the changed pairs"`
	SourceSample report.Object `json:"s_sample" doc:"A frame of the rows only in the source"`
	TargetSample report.Object `json:"t_sample" doc:"A frame of the rows only in the target"`
	Processed    struct {
		Differences []report.Object `json:"column_differences"`
		SourceOnly  []report.Object `json:"source_only"`
		TargetOnly  []report.Object `json:"target_only"`
	} `json:"processed_sample_data"`
}

// NewTableDiffBody describes r.
func NewTableDiffBody(r *rows.Result) TableDiffBody {
	body := TableDiffBody{
		SchemaDiff: schemaDiffJSON(r), RowDiff: jsonResult{r, valueJSON, rows.ChangedRow.Differs}.rowDiff(), On: keyNames(r), Pairing: newPairing(r),
		Identical: r.Identical(), Complete: r.Complete(), Method: r.Method, RowsFetched: r.Source.Fetched + r.Target.Fetched,
		ImpactBody:  newImpactBody(r),
		NotCompared: []string{}, Rules: append([]string{}, r.Rules...), Gaps: fault.Strings(r.Gaps), Warnings: fault.Strings(r.Warnings),
	}
	if r.MaxDiff != "" {
		body.WithinMaxDiff = new(r.WithinMaxDiff())
	}
	body.Causes, body.CausesSampled = causeBodies(r), r.CausesSampled
	for _, pair := range r.NotCompared {
		body.NotCompared = append(body.NotCompared, r.Source.Columns[pair.Source].Name)
	}
	return body
}

func keyNames(r *rows.Result) [][2]string { return pairNames(r, r.Key) }

func pairNames(r *rows.Result, pairs []rows.Pair) [][2]string {
	names := make([][2]string, len(pairs))
	for i, part := range pairs {
		names[i] = [2]string{r.Source.Columns[part.Source].Name, r.Target.Columns[part.Target].Name}
	}
	return names
}

// jsonResult is a result, and how its samples are written.
type jsonResult struct {
	*rows.Result
	value func(text string, column rows.Column) any
	// listed says whether a cell of a changed pair is among the differences.
	listed func(rows.ChangedRow, rows.Pair) bool
}

func schemaDiffJSON(r *rows.Result) SchemaDiff {
	engines := func(name string) string { return name }
	diff := SchemaDiff{
		Source: r.Source.Name, Target: r.Target.Name,
		SourceSchema: columnTypes(r.Source, keyFirst(r.Source, nil), engines), TargetSchema: columnTypes(r.Target, keyFirst(r.Target, nil), engines),
		Added: columnNames(r.Target, r.Target.OnlyColumns), Removed: columnNames(r.Source, r.Source.OnlyColumns),
	}
	for _, pair := range r.Retyped {
		source, target := r.Source.Columns[pair.Source], r.Target.Columns[pair.Target]
		diff.Modified.Add(source.Name, report.Object{{Name: "old_type", Value: source.Type}, {Name: "new_type", Value: target.Type}})
	}
	return diff
}

func columnTypes(side rows.Side, columns []int, spell func(string) string) (types report.Object) {
	for _, column := range columns {
		types.Add(side.Columns[column].Name, spell(side.Columns[column].Type))
	}
	return types
}

func (r jsonResult) rowDiff() RowDiff {
	diff := RowDiff{Source: r.Source.Name, Target: r.Target.Name, SourceCount: r.Source.Rows, TargetCount: r.Target.Rows, Decimals: r.Decimals}
	diff.Stats = report.Object{
		{Name: "s_count", Value: r.Source.Rows}, {Name: "t_count", Value: r.Target.Rows}, {Name: "join_count", Value: r.Pairs},
		{Name: "s_only_count", Value: r.Source.OnlyRows}, {Name: "t_only_count", Value: r.Target.OnlyRows}, {Name: "full_match_count", Value: r.FullMatches},
		{Name: "null_grain_count", Value: r.Source.NullKeyRows + r.Target.NullKeyRows},
		{Name: "distinct_count_s", Value: r.Source.DistinctKeys}, {Name: "distinct_count_t", Value: r.Target.DistinctKeys},
	}
	for _, column := range r.Compared {
		name := r.Source.Columns[column.Source].Name
		diff.Stats.Add(name+"_matches", column.Matches)
		if !column.Pairing {
			diff.ColumnStats.PctMatch.Add(name, percentMatching(column.Matches, r.Pairs))
		}
	}
	if r.Source.Rows > 0 {
		diff.CountPctChange = new(float64(r.Target.Rows-r.Source.Rows) / float64(r.Source.Rows) * 100)
	}
	sourceKey, targetKey := keyColumns(r.Result)
	sourceOnly, targetOnly := r.oneSided(r.Source, sourceKey, 0), r.oneSided(r.Target, targetKey, len(r.Source.Sample))
	diff.Sample, diff.JoinedSample = r.wholeSample().byColumn(), r.joinedSample().byColumn()
	diff.SourceSample, diff.TargetSample = sourceOnly.byColumn(), targetOnly.byColumn()
	diff.Processed.Differences, diff.Processed.SourceOnly, diff.Processed.TargetOnly = r.cellDifferences(), sourceOnly.byRow(), targetOnly.byRow()
	return diff
}

func percentMatching(matches, pairs int64) any {
	if pairs == 0 {
		return nil
	}
	return math.Round(100*float64(matches)/float64(pairs)*1e9) / 1e9
}

// sampleFrame is sampled rows, numbered from first across all the samples of a result.
type sampleFrame struct {
	names []string
	rows  [][]any
	first int
}

func (f sampleFrame) byColumn() (columns report.Object) {
	for x, name := range f.names {
		var values report.Object
		for y, row := range f.rows {
			values.Add(strconv.Itoa(f.first+y), row[x])
		}
		columns.Add(name, values)
	}
	return columns
}

func (f sampleFrame) byRow() []report.Object {
	objects := make([]report.Object, len(f.rows))
	for y, row := range f.rows {
		for x, name := range f.names {
			objects[y].Add(name, row[x])
		}
	}
	return objects
}

func (r jsonResult) oneSided(side rows.Side, key []int, first int) sampleFrame {
	order := keyFirst(side, key)
	frame := sampleFrame{names: columnNames(side, order), first: first}
	for _, row := range side.Sample {
		frame.rows = append(frame.rows, r.values(side, row, order...))
	}
	return frame
}

func (r jsonResult) wholeSample() (frame sampleFrame) {
	for _, column := range r.Source.Columns {
		frame.names = append(frame.names, "s__"+column.Name)
	}
	for _, column := range r.Target.Columns {
		frame.names = append(frame.names, "t__"+column.Name)
	}
	add := func(source, target rows.Row) {
		frame.rows = append(frame.rows, append(
			r.values(r.Source, source, keyFirst(r.Source, nil)...), r.values(r.Target, target, keyFirst(r.Target, nil)...)...))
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

// sideNames are the environments in upper case for a model, and else the given names.
func (r jsonResult) sideNames(source, target string) (string, string) {
	if strings.EqualFold(r.Source.Environment, r.Target.Environment) {
		return source, target
	}
	return strings.ToUpper(r.Source.Environment), strings.ToUpper(r.Target.Environment)
}

func (r jsonResult) joinedSample() sampleFrame {
	key, _ := keyColumns(r.Result)
	columns := changedColumns(r.Result)
	source, target := r.sideNames("s", "t")
	var names []string
	for _, column := range columns {
		name := r.Source.Columns[column.Source].Name
		names = append(names, source+"__"+name, target+"__"+name)
	}
	frame := sampleFrame{names: afterKey(r.Result, names), first: len(r.Source.Sample) + len(r.Target.Sample)}
	for _, row := range r.Changed {
		values := r.values(r.Source, row.Source, key...)
		for _, column := range columns {
			values = append(values, r.bothValues(row, column.Pair)...)
		}
		frame.rows = append(frame.rows, values)
	}
	return frame
}

func (r jsonResult) cellDifferences() []report.Object {
	key, _ := keyColumns(r.Result)
	source, target := r.sideNames("SOURCE", "TARGET")
	frame := sampleFrame{names: afterKey(r.Result, []string{source, target, "__column_name__", "__source_name__", "__target_name__"})}
	for _, column := range changedColumns(r.Result) {
		for _, row := range r.Changed {
			if r.listed(row, column.Pair) {
				frame.rows = append(frame.rows, slices.Concat(r.values(r.Source, row.Source, key...), r.bothValues(row, column.Pair),
					[]any{r.Source.Columns[column.Source].Name, source, target}))
			}
		}
	}
	return frame.byRow()
}

func (r jsonResult) bothValues(row rows.ChangedRow, column rows.Pair) []any {
	return append(r.values(r.Source, row.Source, column.Source), r.values(r.Target, row.Target, column.Target)...)
}

// values gives nulls for a row that is absent.
func (r jsonResult) values(side rows.Side, row rows.Row, columns ...int) []any {
	values := make([]any, len(columns))
	for i, column := range columns {
		if row != nil && !row[column].Null {
			values[i] = r.value(row[column].Text, side.Columns[column])
		}
	}
	return values
}

var (
	isoDate        = regexp.MustCompile(`^\d{4,}-\d\d-\d\d$`)
	isoTimestamp   = regexp.MustCompile(`^\d{4,}-\d\d-\d\d \d`)
	secondFraction = regexp.MustCompile(`\.\d+`)
)

// valueJSON spells a value so that nothing is lost.
func valueJSON(text string, column rows.Column) any {
	switch column.Kind {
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

// DataDiffBody is the JSON form of a comparison of two databases.
type DataDiffBody struct {
	Source    string `json:"source"`
	Target    string `json:"target"`
	Identical bool   `json:"identical"`
	Complete  bool   `json:"complete"`
	// Summary counts the tables of each status.
	Summary report.Object   `json:"summary"`
	Tables  []DataTableBody `json:"tables"`
	// PairedTables are those whose names differ, as the source's and the target's.
	PairedTables [][2]string `json:"paired_tables"`
	// Gaps tell of tables that may have been passed over.
	Gaps        []string `json:"gaps"`
	Unfiltered  []string `json:"unfiltered" doc:"The tables that lack a column of the filter, and were compared whole"`
	VisibleOnly bool     `json:"visible_only"`
	// Rules are those of any table.
	Rules    []string `json:"rules"`
	Warnings []string `json:"warnings"`
	// Exposures is set for a project.
	Exposures []ExposureBody `json:"exposures,omitzero"`
	Repair    *rows.Repair   `json:"repair,omitempty"`
}

// DataTableBody is one table: what table-diff prints for it, if it was compared.
type DataTableBody struct {
	Name string `json:"name"`
	// Source or Target is null for a table that is on the other side only.
	Source *string               `json:"source"`
	Target *string               `json:"target"`
	Result tablediff.TableStatus `json:"status"`
	report.Status
	Message string `json:"message,omitempty"`
	Export  string `json:"export,omitempty" doc:"The file with its differing rows"`
	// These stand in front of the body's own, so that every table has them.
	Identical bool `json:"identical"`
	Complete  bool `json:"complete"`
	*ModelBody
	*TableDiffBody
}

// NewDataDiffBody describes d.
func NewDataDiffBody(d *tablediff.DataResult) DataDiffBody {
	body := DataDiffBody{
		Source: d.Source, Target: d.Target, Identical: d.Complete() && !d.Differs(), Complete: d.Complete(), Repair: d.Repair,
		Rules:  append([]string{}, dataSummary{d}.rules()...),
		Tables: []DataTableBody{}, PairedTables: dataSummary{d}.pairedTables(), Unfiltered: []string{}, Gaps: append([]string{}, d.Gaps...), VisibleOnly: d.VisibleOnly, Warnings: append([]string{}, d.Warnings...),
	}
	for _, status := range statusOrder {
		body.Summary.Add(string(status), d.Count(status))
	}
	for _, table := range d.Tables {
		entry := DataTableBody{
			Name: table.Name(), Source: unlessEmpty(table.Source), Target: unlessEmpty(table.Target), Result: table.Status(), Status: report.Succeeded(),
			Identical: table.Status() == tablediff.TableIdentical, Complete: table.Error == nil, Export: table.Export,
		}
		if table.Error != nil {
			failure := report.NewFailure(table.Error)
			entry.Status, entry.Message = failure.Status, failure.Message
		}
		if table.Result != nil && table.Result.Unfiltered != nil {
			body.Unfiltered = append(body.Unfiltered, table.Name())
		}
		if table.Result != nil {
			entry.TableDiffBody, entry.Complete = new(NewTableDiffBody(table.Result)), table.Result.Complete()
		}
		body.Tables = append(body.Tables, entry)
	}
	body.addLineage(d)
	return body
}

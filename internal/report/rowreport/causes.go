package rowreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// CauseBody is one reason why rows differ.
type CauseBody struct {
	Kind     rows.CauseKind `json:"kind"`
	Column   *string        `json:"column" doc:"Null if the cause is about no one column"`
	Rows     int64          `json:"rows"`
	Sentence string         `json:"sentence"`
	Example  CauseExample   `json:"example"`
	Rule     *string        `json:"rule" doc:"A rule that accepts these differences, if there is one"`
	Segment  *CauseSegment  `json:"segment,omitempty" doc:"Where unexplained differences concentrate"`
}

// CauseExample is one of a cause's rows.
type CauseExample struct {
	Key    report.Object `json:"key" doc:"The row's key, or with no key its first columns"`
	Source any           `json:"source" doc:"The value in the source; null for a cause of whole rows"`
	Target any           `json:"target" doc:"The value in the target; null for a cause of whole rows"`
}

// CauseSegment is the rows that share a value, a day or a month.
type CauseSegment struct {
	Column string  `json:"column"`
	Value  *string `json:"value"`
	Rows   int64   `json:"rows" doc:"The cause's rows that are in the segment"`
	Size   int64   `json:"size" doc:"All rows in the segment"`
}

func causeBodies(r *rows.Result) []CauseBody {
	value := func(cell rows.Cell) any {
		if cell.Null {
			return nil
		}
		return valueJSON(cell.Text, cell.Column)
	}
	return report.Map(r.Causes, func(cause rows.Cause) CauseBody {
		body := CauseBody{Kind: cause.Kind, Column: unlessEmpty(cause.Column), Rows: cause.Rows, Sentence: cause.Sentence, Rule: unlessEmpty(cause.Rule)}
		for _, part := range cause.Example.Key {
			body.Example.Key.Add(part.Column.Name, value(part))
		}
		if values := cause.Example.Values; values != nil {
			body.Example.Source, body.Example.Target = value(values[0]), value(values[1])
		}
		if segment := cause.Segment; segment != nil {
			body.Segment = &CauseSegment{Column: segment.Column, Rows: segment.Rows, Size: segment.Size}
			if !segment.Value.Null {
				body.Segment.Value = &segment.Value.Text
			}
		}
		return body
	})
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// causeView has the position of its cause in the result. Column and Rule may be empty.
type causeView struct {
	Kind     rows.CauseKind   `json:"kind"`
	Column   string           `json:"column"`
	Rows     int64            `json:"rows"`
	Sentence string           `json:"sentence"`
	Example  string           `json:"example"`
	Rule     string           `json:"rule"`
	Range    *rangeView       `json:"range,omitempty"`
	Sample   []changedRowView `json:"sample,omitempty" doc:"Its first rows, unless all the rows are kept"`
}

type rangeView struct {
	Side   string `json:"side" enum:"source,target"`
	From   string `json:"from"`
	To     string `json:"to"`
	Before int64  `json:"before" doc:"The side's rows that have a lesser value"`
	Rows   int64  `json:"rows"`
}

func causeViews(r *rows.Result, columns []rowColumnView) []causeView {
	return report.Map(r.Causes, func(cause rows.Cause) causeView {
		view := causeView{
			Kind: cause.Kind, Column: cause.Column, Rows: cause.Rows, Rule: cause.Rule,
			Sentence: report.Printable(cause.Sentence), Example: report.Printable(exampleText(cause.Example)), Sample: changedRowViews(cause.Sample, columns),
		}
		if span := cause.Range; span != nil && span.Rows > 0 {
			view.Range = &rangeView{rows.Roles[span.Side], span.From.Text, span.To.Text, span.Before, span.Rows}
		}
		return view
	})
}

// exampleText reads "id 7: 1.25 → 1.3".
func exampleText(example rows.Example) string {
	text := strings.Join(report.Map(example.Key, func(part rows.Cell) string {
		return shorten(part.Column.Name, 0, valueWidth) + " " + shorten(showValue(part.Value, part.Column.Kind), 0, valueWidth)
	}), ", ")
	if values := example.Values; values != nil {
		source, target := showApart(values[0].Value, values[0].Column.Kind, values[1].Value, values[1].Column.Kind)
		text += ": " + source + " → " + target
	}
	return text
}

// mostCauses bounds those in a terminal.
const mostCauses = 15

// worthTelling leaves out causes that explain nothing, where the samples show every difference anyway.
func worthTelling(r *rows.Result) []rows.Cause {
	if r.RowDifferences() > rows.DefaultLimit || slices.ContainsFunc(r.Causes, explains) {
		return r.Causes
	}
	return nil
}

func explains(cause rows.Cause) bool { return cause.Kind != rows.Unexplained || cause.Segment != nil }

func writeCauses(s *report.Screen, causes []rows.Cause, sampled bool) {
	if len(causes) == 0 {
		return
	}
	var table [][]report.Cell
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		table = append(table, []report.Cell{{Text: string(cause.Kind), Color: report.Yellow}, {Text: cause.Sentence}})
		for _, line := range append([]string{"such as " + exampleText(cause.Example)}, acceptance(cause, s.Namer)...) {
			table = append(table, []report.Cell{{}, {Text: line, Color: report.Dim}})
		}
	}
	s.WriteString("\n")
	s.Line(report.Bold, causesTitle(sampled))
	s.WriteString(s.Table(table))
	if more := len(causes) - mostCauses; more > 0 {
		s.Line(report.Dim, fmt.Sprintf("  and %s; %s lists them all", english.Plural(more, "smaller cause", ""), s.Namer.Of(option.JSON)))
	}
}

func causesTitle(sampled bool) string {
	if sampled {
		return "Causes, judged from a sample of the differing rows"
	}
	return "Causes"
}

func (t *rowsText) causes() { writeCauses(&t.Screen, worthTelling(t.Result), t.CausesSampled) }

// acceptance names a cause's rule, quoted so that a shell takes it as text.
func acceptance(cause rows.Cause, namer fault.Namer) []string {
	rule := cause.Rule
	// A control character would be printed as an escape, and the rule then be another.
	if rule == "" || report.Printable(rule) != rule {
		return nil
	}
	return []string{"accept with " + namer.Of(option.Rule) + " " + rows.ShellWord(rule)}
}

// causes lists those that explain something, largest first, each under its table's name.
func (d dataSummary) causes() (causes []rows.Cause, sampled bool) {
	seen := map[[3]string]bool{}
	for _, table := range d.Tables {
		if table.Result == nil {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(table.Result.Causes), func(cause rows.Cause) bool { return !explains(cause) || d.inherits(table, cause, seen) })
		for _, cause := range own {
			cause.Sentence = table.Name() + ": " + cause.Sentence
			causes, sampled = append(causes, cause), sampled || table.Result.CausesSampled
		}
	}
	slices.SortStableFunc(causes, func(a, b rows.Cause) int { return cmp.Compare(b.Rows, a.Rows) })
	return causes, sampled
}

func (d dataSummary) writeCauses(s *report.Screen) {
	causes, sampled := d.causes()
	writeCauses(s, causes, sampled)
}

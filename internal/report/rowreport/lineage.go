package rowreport

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// This file has what a report adds when its tables are a project's models, in every format.

// noun is what the tables are called.
func (d dataSummary) noun() string {
	if d.Project != nil {
		return "model"
	}
	return "table"
}

// noModels is the verdict on a project that has nothing to compare.
func (d dataSummary) noModels() string {
	switch sides := d.Source + " and " + d.Target; {
	case d.Project.Changed > 0:
		return "The selection leaves no model to compare between " + sides + "."
	case !d.Complete():
		return sides + " could not be compared in full; no model is known to have changed."
	default:
		return "No model changed between " + sides + ", so no rows were compared."
	}
}

func (d dataSummary) projectScope() []string {
	if d.Project == nil || len(d.Tables) == 0 || len(d.Tables) == d.Project.Total {
		return nil
	}
	which := "those that changed, and those downstream"
	if d.Project.Selected {
		which = "those selected"
	}
	return []string{fmt.Sprintf("This covers %s of the project's %s: %s.", humanize.Comma(int64(len(d.Tables))), english.Plural(d.Project.Total, "model", ""), which)}
}

// ModelBody is what a table has besides, if it is a model's.
type ModelBody struct {
	Model     string   `json:"model"`
	Change    []string `json:"change" doc:"Why it was compared"`
	Parents   []string `json:"parents" doc:"The nearest models upstream that were compared"`
	Tags      []string `json:"tags"`
	Begins    []string `json:"begins" doc:"The columns that differ here and in no parent"`
	Inherited []string `json:"inherited" doc:"The columns that differ in a parent too"`
}

// ExposureBody is a use of models that are not known to be identical.
type ExposureBody struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	Owner  string   `json:"owner"`
	Models []string `json:"models"`
}

func (body *DataDiffBody) addLineage(d *tablediff.DataResult) {
	if d.Project == nil {
		return
	}
	list := func(texts []string) []string { return append([]string{}, texts...) }
	for i, t := range d.Lineage() {
		body.Tables[i].ModelBody = &ModelBody{t.Name(), t.Model.Change, list(t.Model.Parents), list(t.Model.Tags), list(t.Begins), list(t.Inherited)}
	}
	body.Exposures = report.Map(d.Exposures(), func(e project.Exposure) ExposureBody { return ExposureBody(e) })
}

type lineageView struct {
	Header    []string          `json:"header"`
	Lines     []lineageLineView `json:"lines"`
	Exposures []string          `json:"exposures"`
}

type lineageLineView struct {
	Cells []string `json:"cells"`
	// Bold is the cell that stands out, if one does.
	Bold int `json:"bold,omitempty"`
}

func (d dataSummary) lineageView() *lineageView {
	if d.Project == nil {
		return nil
	}
	view := &lineageView{lineageHeader, []lineageLineView{}, report.PrintableAll(d.exposureSentences())}
	for i, line := range d.lineageLines("· ") {
		if view.Lines = append(view.Lines, lineageLineView{Cells: report.PrintableAll(line)}); standsOut(line) {
			view.Lines[i].Bold = beginsColumn
		}
	}
	return view
}

// inherits reports whether a model that this one reads has a cause of the same kind in the same column, and notes the cause in seen.
func (d dataSummary) inherits(table tablediff.TableOutcome, cause rows.Cause, seen map[[3]string]bool) bool {
	in := func(model string) [3]string {
		return [3]string{model, strings.ToLower(cause.Column), string(cause.Kind) + cause.Rule}
	}
	seen[in(table.Name())] = true
	return d.Project != nil && cause.Column != "" && slices.ContainsFunc(table.Model.Parents, func(parent string) bool { return seen[in(parent)] })
}

var lineageHeader = []string{"model", "change", "first differs here", "differs upstream too", "reads"}

const beginsColumn = 2

// lineageLines has a cell for each part of the header. A model that matches, and did not change itself, has no line.
func (d dataSummary) lineageLines(indent string) (lines [][]string) {
	const deepest, mostNames = 6, 5
	if d.Project == nil {
		return nil
	}
	for _, t := range d.Lineage() {
		status, begins := t.Status(), report.List(t.Begins, mostNames)
		if status == tablediff.TableIdentical && (t.Model.Change[0] == lineage.Upstream || t.Model.Change[0] == lineage.Selected) {
			continue
		}
		if status != tablediff.TableDifferent {
			begins = "(" + d.status(status) + ")"
		}
		lines = append(lines, []string{
			strings.Repeat(indent, min(t.Depth, deepest)) + t.Name(), strings.Join(t.Model.Change, ", "),
			begins, report.List(t.Inherited, mostNames), report.List(t.Model.Parents, mostNames),
		})
	}
	return lines
}

func (d dataSummary) exposureSentences() []string {
	if d.Project == nil {
		return nil
	}
	return report.Map(d.Exposures(), func(e project.Exposure) string {
		about := strings.Trim(e.Type+", "+e.Owner, ", ")
		return strings.TrimSuffix(e.Name+" ("+about+")", " ()") + " reads " + report.List(e.Models, mostNamedTables) + "."
	})
}

// standsOut reports whether a cell of the lineage names what begins to differ.
func standsOut(line []string) bool {
	return line[beginsColumn] != "" && (line[beginsColumn][0] != '(' || line[beginsColumn] == tablediff.Rows)
}

func (d dataSummary) writeLineage(s *report.Screen) {
	if lines := d.lineageLines("  "); len(lines) > 0 {
		table := [][]report.Cell{report.Map(lineageHeader, func(text string) report.Cell { return report.Cell{Text: text, Color: report.Dim} })}
		for _, line := range lines {
			cells := report.Map(line, func(text string) report.Cell { return report.Cell{Text: shorten(text, 0, 2*valueWidth)} })
			if standsOut(line) {
				cells[0].Color, cells[beginsColumn].Color = report.Bold, report.Red
			}
			table = append(table, cells)
		}
		s.WriteString("\n")
		s.Line(report.Bold, "Lineage")
		s.WriteString(s.Table(table))
	}
	if exposures := d.exposureSentences(); len(exposures) > 0 {
		s.WriteString("\n")
		s.Line(report.Bold, "Exposures affected")
		for _, sentence := range exposures {
			s.Line(report.Plain, "  "+sentence)
		}
	}
}

func (d dataSummary) markdownLineage(md *report.MarkdownWriter) {
	if lines := d.lineageLines("· "); len(lines) > 0 {
		for i, line := range lines {
			if lines[i] = report.EscapeAll(line); standsOut(line) {
				lines[i][beginsColumn] = "**" + lines[i][beginsColumn] + "**"
			}
		}
		md.Heading(2, "Lineage")
		md.Table(lineageHeader, lines)
	}
	md.Section("Exposures affected", d.exposureSentences())
}

// asComment folds each model's rows away under a summary, and keeps to the 65,536 characters of a comment on GitHub.
func (d dataSummary) asComment(summary string, namer fault.Namer) string {
	const room = 65_000
	var md report.MarkdownWriter
	whole := len(summary) <= room
	if !whole {
		summary = summary[:strings.LastIndexByte(summary[:room], '\n')+1]
	}
	md.WriteString(summary)
	for _, table := range d.Tables {
		if table.Status() != tablediff.TableDifferent {
			continue
		}
		var folded report.MarkdownWriter
		folded.Paragraph("<details><summary>" + html.EscapeString(report.Printable(table.Name())) + "</summary>")
		folded.Fenced("text", TableText(table.Result, report.Style{Namer: namer}, ""))
		folded.WriteString("\n</details>")
		if md.Len()+folded.Len() > room {
			whole = false
			continue
		}
		md.Paragraph(folded.String())
	}
	if !whole {
		md.Paragraph(fault.Text("The rest does not fit in a comment; `%s` and `%s` have it all.", option.HTML, option.JSON).Render(namer))
	}
	return md.String()
}

package sqlparity

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/report/schemareport"
)

// Format is a way to render a result. The Write method of each result says which it has.
type Format string

// The formats.
const (
	// Text is for a terminal, and is the default.
	Text Format = "text"
	// JSON is one object on one line, as the commands print it.
	JSON     Format = "json"
	Markdown Format = "markdown"
	// HTML is one self-contained page.
	HTML Format = "html"
	// GitHub is a Markdown summary, followed by annotations.
	GitHub Format = "github"
	// JUnit is XML with a test for each table.
	JUnit Format = "junit"
	// SARIF is version 2.1.0 of that format, for code scanning.
	SARIF Format = "sarif"
	// SQL is deploy.sql.
	SQL Format = "sql"

	// configFormat is only for the file that a request names.
	configFormat Format = "config"
)

// RenderOptions say how a result is written.
type RenderOptions struct {
	Format Format
	// Color adds a terminal's escape codes to Text.
	Color bool
}

// formats has a writer for each format of one kind of result. A new format is a file under internal/report, and a line here.
type formats[Result any] map[Format]func(Result, report.Style) string

var tableFormats = formats[*TableResult]{
	Text: func(r *TableResult, s report.Style) string { return rowreport.TableText(r.result, s, r.exported) },
	JSON: func(r *TableResult, _ report.Style) string {
		return report.Success(rowreport.TableDiffOutput{TableDiffBody: r.Body(), Repair: r.result.Repair})
	},
	HTML: func(r *TableResult, _ report.Style) string { return rowreport.TableHTML(r.result) },
}

var explanationFormats = formats[*Explanation]{
	Text: func(e *Explanation, s report.Style) string { return rowreport.ExplanationText(e.explanation, s) },
	JSON: func(e *Explanation, _ report.Style) string {
		return report.Success(rowreport.NewExplanationBody(e.explanation))
	},
}

var dataFormats = formats[*DataResult]{
	configFormat: func(r *DataResult, _ report.Style) string { return r.result.Config },
	Text:         func(r *DataResult, s report.Style) string { return rowreport.DataText(r.result, s) },
	JSON:         func(r *DataResult, _ report.Style) string { return report.Success(r.Body()) },
	Markdown:     func(r *DataResult, s report.Style) string { return rowreport.DataMarkdown(r.result, s.Namer) },
	HTML:         func(r *DataResult, _ report.Style) string { return rowreport.DataHTML(r.result) },
	JUnit:        func(r *DataResult, s report.Style) string { return rowreport.DataJUnit(r.result, s.Namer) },
}

var schemaFormats = formats[*SchemaResult]{
	Text:     func(r *SchemaResult, s report.Style) string { return schemareport.Text(r.comparison, r.saved, s) },
	JSON:     func(r *SchemaResult, _ report.Style) string { return report.JSONLine(r.Body()) },
	Markdown: func(r *SchemaResult, _ report.Style) string { return schemareport.Markdown(r.comparison) },
	HTML:     func(r *SchemaResult, _ report.Style) string { return schemareport.HTML(r.comparison) },
	SQL:      func(r *SchemaResult, _ report.Style) string { return r.comparison.Script.Text },
	GitHub: func(r *SchemaResult, _ report.Style) string {
		return schemareport.GitHubSummary(r.comparison) + "\n" + schemareport.GitHubAnnotations(r.comparison)
	},
}

// itemsFormats has no SQL, as each item has its own script.
var itemsFormats = formats[*SchemaResult]{
	Text: func(r *SchemaResult, s report.Style) string { return schemareport.ItemsText(r.items, r.saved, s) },
	JSON: func(r *SchemaResult, _ report.Style) string {
		return report.JSONLine(schemareport.NewItemsJSON(r.items, r.saved))
	},
	Markdown: func(r *SchemaResult, _ report.Style) string { return schemareport.ItemsMarkdown(r.items) },
	HTML:     func(r *SchemaResult, _ report.Style) string { return schemareport.ItemsHTML(r.items) },
	GitHub: func(r *SchemaResult, _ report.Style) string {
		return schemareport.ItemsGitHubSummary(r.items) + "\n" + schemareport.ItemsGitHubAnnotations(r.items)
	},
}

var checkFormats = formats[*CheckResult]{
	Text: func(r *CheckResult, s report.Style) string { return schemareport.CheckText(r.check, s) },
	JSON: func(r *CheckResult, _ report.Style) string {
		return report.JSONLine(schemareport.NewCheckItemsJSON(r.check))
	},
	GitHub: func(r *CheckResult, _ report.Style) string { return schemareport.CheckGitHub(r.check) },
	SARIF:  func(r *CheckResult, _ report.Style) string { return schemareport.CheckSARIF(r.check) },
}

var snapshotFormats = formats[*SnapshotResult]{
	Text: func(r *SnapshotResult, s report.Style) string { return schemareport.SnapshotText(r.snapshot, s) },
	JSON: func(r *SnapshotResult, _ report.Style) string {
		return report.JSONLine(schemareport.NewSnapshotItemsJSON(r.snapshot))
	},
}

func (f formats[Result]) write(w io.Writer, result Result, namer fault.Namer, with RenderOptions) error {
	render, known := f[cmp.Or(with.Format, Text)]
	if !known {
		return fault.New(fault.Usage, "this result has no format %q; choose one of %q", with.Format, slices.Sorted(maps.Keys(f)))
	}
	if _, err := io.WriteString(w, render(result, report.Style{Colored: with.Color, Namer: namer})); err != nil {
		return fault.New(fault.OutputUnwritable, "cannot print the result: %s; check where the output goes", fault.FileCause(err))
	}
	return nil
}

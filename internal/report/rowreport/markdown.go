package rowreport

import (
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// DataMarkdown renders the summary, and then each differing table as the terminal shows it.
func DataMarkdown(result *tablediff.DataResult, namer fault.Namer) string {
	d := dataSummary{result}
	var md report.MarkdownWriter
	md.Heading(1, report.Escape("Data diff: "+d.Source+" and "+d.Target))
	md.Paragraph("**" + report.Escape(d.verdict().Sentence) + "**")
	for _, sentence := range d.scope() {
		md.Paragraph(report.Escape(sentence))
	}
	var lines [][]string
	for _, table := range d.byStatus() {
		lines = append(lines, report.EscapeAll(d.line(table)))
	}
	if len(lines) > 0 {
		md.Table(report.EscapeAll(d.header()), lines)
	}
	d.markdownLineage(&md)
	causes, sampled := d.causes()
	md.Section(causesTitle(sampled), report.Map(causes, func(cause rows.Cause) string { return cause.Sentence }))
	md.Section("Not compared", d.notCompared())
	md.Section("Warnings", DataWarnings(result))
	if d.Project != nil {
		return d.asComment(md.String(), namer)
	}
	for _, table := range d.Tables {
		if table.Status() == tablediff.TableDifferent {
			md.Heading(2, report.Escape(table.Name()))
			md.Fenced("text", TableText(table.Result, report.Style{Namer: namer}, ""))
		}
	}
	return md.String()
}

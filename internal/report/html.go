package report

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/app"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/web"
)

// TableDiffHTML renders a row comparison as one self-contained file.
func TableDiffHTML(r *rows.Result) string {
	view := NewTableDiffView(r)
	return web.Document{
		Layout:  web.Rows,
		Title:   Printable("Table diff: " + r.Source.Label + " and " + r.Target.Label),
		Summary: slices.Concat([]string{view.Verdict}, view.NotCompared, view.Scope, view.Warnings),
		View:    view,
	}.HTML()
}

// SchemaHTML renders report.html.
func SchemaHTML(c *app.Comparison) string {
	view := newSchemaView(c)
	return web.Document{
		Layout:  web.Schema,
		Title:   Printable("Schema compare: " + c.Source.Label + " to " + c.Target.Label),
		Summary: slices.Concat([]string{view.Verdict}, view.Scope),
		View:    view,
	}.HTML()
}

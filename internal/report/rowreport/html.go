package rowreport

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/web"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// TableDiffView is a row comparison as the page draws it.
type TableDiffView struct {
	report.Head
	Warnings []string    `json:"warnings"`
	Ignored  []string    `json:"ignored"`
	Rules    []string    `json:"rules"`
	Source   rowSideView `json:"source"`
	Target   rowSideView `json:"target"`
	// Columns has the key first, and none of the other columns that the user left out.
	Columns  []rowColumnView  `json:"columns"`
	Matching int64            `json:"matching"`
	Changed  int64            `json:"changed"`
	Sample   []changedRowView `json:"sample"`
	Impact   impactView       `json:"impact"`
	Renames  []string         `json:"renames" doc:"Values for map_column, of the columns that may have been renamed"`

	Causes        []causeView `json:"causes"`
	CausesSampled bool        `json:"causes_sampled"`
}

type rowSideView struct {
	Name   string    `json:"name"`
	Label  string    `json:"label"`
	Rows   int64     `json:"rows"`
	Only   int64     `json:"only"`
	Sample []rowView `json:"sample"`
}

type rowColumnView struct {
	// Source or Target is nil where that side lacks the column.
	Source      *sideColumnView `json:"source"`
	Target      *sideColumnView `json:"target"`
	Key         bool            `json:"key"`
	Compared    bool            `json:"compared"`
	NotCompared bool            `json:"not_compared"`
	Retyped     bool            `json:"retyped"`
	// Changed counts the pairs of rows that differ in the column.
	Changed int64 `json:"changed"`
}

type sideColumnView struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Numeric bool   `json:"numeric"`
	// Only marks a column that counts as missing from the other side.
	Only bool `json:"only"`

	position int
}

// rowView has a value for each of the view's columns: text, since JavaScript would round a number, or nil.
type rowView []*string

// changedRowView has null for the row of a side that lacks it.
type changedRowView struct {
	Source rowView `json:"source"`
	Target rowView `json:"target"`
	// Differing holds positions in the view's columns.
	Differing []int `json:"differing"`
}

// TableHTML renders a row comparison as one self-contained file.
func TableHTML(r *rows.Result) string {
	view := NewTableDiffView(r)
	return web.Document{
		Layout:  web.Rows,
		Title:   report.Printable("Table diff: " + r.Source.Label + " and " + r.Target.Label),
		Summary: slices.Concat([]string{view.Sentence}, view.NotCompared, view.Scope, view.Warnings),
		View:    view,
	}.HTML()
}

// NewTableDiffView describes r.
func NewTableDiffView(r *rows.Result) TableDiffView {
	short := *r
	short.Source.Label, short.Target.Label = distinctParts(r.Source.Label, r.Target.Label)
	// The causes were worded with the whole labels.
	wording := strings.NewReplacer(" in "+r.Source.Label, " in "+short.Source.Label, " in "+r.Target.Label, " in "+short.Target.Label)
	if strings.HasPrefix(r.Source.Label, r.Target.Label) || strings.HasPrefix(r.Target.Label, r.Source.Label) {
		wording = strings.NewReplacer()
	}
	short.Causes = report.Map(r.Causes, func(cause rows.Cause) rows.Cause {
		cause.Sentence = wording.Replace(cause.Sentence)
		return cause
	})
	r = &short

	t := tableSummary{r}
	view := TableDiffView{
		Head:     report.NewHead(t.verdict(), t.notComparedSentences(), t.scopeSentences()),
		Warnings: report.PrintableAll(fault.Strings(r.Warnings)), Ignored: report.PrintableAll(r.Ignored), Rules: report.PrintableAll(r.Rules),
		Columns: rowColumnViews(r), Matching: r.FullMatches, Changed: r.ChangedPairs(),
	}
	view.Impact = newImpactView(r)
	view.Causes, view.CausesSampled = causeViews(r, view.Columns), r.CausesSampled
	source, target := sideColumns(view.Columns)
	view.Source, view.Target = newRowSideView(r.Source, source), newRowSideView(r.Target, target)
	view.Sample = changedRowViews(r.Changed, view.Columns)
	view.Renames = report.Map(pairNames(r, r.SuggestedRenames), func(pair [2]string) string { return rows.JoinNames(pair[:], "=") })
	return view
}

func sideColumns(columns []rowColumnView) (source, target []*sideColumnView) {
	for _, column := range columns {
		source, target = append(source, column.Source), append(target, column.Target)
	}
	return source, target
}

// PageView is some of the Total differences that meet a query. Their values are in the order of the view's columns.
type PageView struct {
	Total int64            `json:"total"`
	Rows  []changedRowView `json:"rows"`
}

// NewPageView describes some of r's differences.
func NewPageView(r *rows.Result, total int64, differences []rows.ChangedRow) PageView {
	return PageView{total, changedRowViews(differences, rowColumnViews(r))}
}

func changedRowViews(differences []rows.ChangedRow, columns []rowColumnView) []changedRowView {
	source, target := sideColumns(columns)
	return report.Map(differences, func(row rows.ChangedRow) changedRowView {
		changed := changedRowView{Source: newRowView(row.Source, source), Target: newRowView(row.Target, target), Differing: []int{}}
		for i, column := range columns {
			if column.Compared && row.Differs(rows.Pair{Source: column.Source.position, Target: column.Target.position}) {
				changed.Differing = append(changed.Differing, i)
			}
		}
		return changed
	})
}

func rowColumnViews(r *rows.Result) []rowColumnView {
	changed := map[rows.Pair]int64{}
	pairs := slices.Clone(r.Key)
	for _, column := range r.Compared {
		changed[column.Pair] = r.Pairs - column.Matches
		if !slices.Contains(r.Key, column.Pair) {
			pairs = append(pairs, column.Pair)
		}
	}
	columns := []rowColumnView{}
	for _, pair := range append(pairs, r.NotCompared...) {
		count, compared := changed[pair]
		columns = append(columns, rowColumnView{
			Source: newSideColumnView(r.Source, pair.Source), Target: newSideColumnView(r.Target, pair.Target),
			Key: slices.Contains(r.Key, pair), Compared: compared, Changed: count,
			NotCompared: slices.Contains(r.NotCompared, pair), Retyped: slices.Contains(r.Retyped, pair),
		})
	}
	sourceKey, targetKey := keyColumns(r)
	for _, column := range r.Source.OnlyColumns {
		if !slices.Contains(sourceKey, column) {
			columns = append(columns, rowColumnView{Source: newSideColumnView(r.Source, column)})
		}
	}
	for _, column := range r.Target.OnlyColumns {
		if !slices.Contains(targetKey, column) {
			columns = append(columns, rowColumnView{Target: newSideColumnView(r.Target, column)})
		}
	}
	return columns
}

func newSideColumnView(side rows.Side, position int) *sideColumnView {
	column := side.Columns[position]
	return &sideColumnView{
		Name: column.Name, Type: column.Type, Numeric: column.Kind == rows.Number,
		Only: slices.Contains(side.OnlyColumns, position), position: position,
	}
}

func newRowSideView(side rows.Side, columns []*sideColumnView) rowSideView {
	view := rowSideView{Name: report.Printable(side.Name), Label: report.Printable(side.Label), Rows: side.Rows, Only: side.OnlyRows, Sample: []rowView{}}
	for _, row := range side.Sample {
		view.Sample = append(view.Sample, newRowView(row, columns))
	}
	return view
}

func newRowView(row rows.Row, columns []*sideColumnView) rowView {
	if row == nil {
		return nil
	}
	values := make(rowView, len(columns))
	for i, column := range columns {
		if column != nil && !row[column.position].Null {
			values[i] = &row[column.position].Text
		}
	}
	return values
}

// namePart is a separator, or what lies between two of them. Quotes keep a part whole.
var namePart = regexp.MustCompile(`[./:]|(?:"[^"]*"|[^./:])+`)

// distinctParts drops the parts that two names share at either end, so that
// dev.sales.orders and prod.sales.orders read as dev and prod.
func distinctParts(a, b string) (string, string) {
	x, y := namePart.FindAllString(a, -1), namePart.FindAllString(b, -1)
	for len(x) > 2 && len(y) > 2 && slices.Equal(x[len(x)-2:], y[len(y)-2:]) {
		x, y = x[:len(x)-2], y[:len(y)-2]
	}
	for len(x) > 2 && len(y) > 2 && slices.Equal(x[:2], y[:2]) {
		x, y = x[2:], y[2:]
	}
	shortA, shortB := strings.Join(x, ""), strings.Join(y, "")
	// "2 and 3 differ" names nothing, and nor does "csv (source)".
	if strings.HasSuffix(a, " (source)") || !strings.ContainsFunc(shortA, unicode.IsLetter) || !strings.ContainsFunc(shortB, unicode.IsLetter) {
		return a, b
	}
	return shortA, shortB
}

// DataView is a comparison of two databases as the page draws it.
type DataView struct {
	report.Head
	Warnings []string        `json:"warnings"`
	Source   string          `json:"source"`
	Target   string          `json:"target"`
	Header   []string        `json:"header"`
	Tables   []dataTableView `json:"tables"`
	// Lineage is nil unless the tables are a project's models.
	Lineage *lineageView `json:"lineage"`
}

type dataTableView struct {
	Status tablediff.TableStatus `json:"status"`
	Cells  []string              `json:"cells"`
	// Name is the source's, if it has the table. Sides has what a served table diff calls the two.
	Name  string   `json:"name"`
	Sides []string `json:"sides,omitempty"`
	// Rows is nil for a table that was not compared.
	Rows *TableDiffView `json:"rows"`
}

// NewDataView describes result.
func NewDataView(result *tablediff.DataResult) DataView {
	d := dataSummary{result}
	view := DataView{
		Head:     report.NewHead(d.verdict(), d.notCompared(), d.scope()),
		Warnings: report.PrintableAll(DataWarnings(result)), Source: report.Printable(d.Source), Target: report.Printable(d.Target), Header: report.PrintableAll(d.header()),
		Tables: []dataTableView{}, Lineage: d.lineageView(),
	}
	for _, table := range d.byStatus() {
		entry := dataTableView{Status: table.Status(), Cells: report.PrintableAll(d.line(table)), Name: table.Name(), Sides: table.Served}
		if table.Result != nil {
			entry.Rows = new(NewTableDiffView(table.Result))
		}
		view.Tables = append(view.Tables, entry)
	}
	return view
}

// DataHTML renders a comparison of two databases as one self-contained file.
func DataHTML(result *tablediff.DataResult) string {
	view := NewDataView(result)
	return web.Document{
		Layout:  web.Data,
		Title:   "Data diff: " + view.Source + " and " + view.Target,
		Summary: slices.Concat([]string{view.Sentence}, view.NotCompared, view.Scope),
		View:    view,
	}.HTML()
}

package rowreport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// ImpactBody is how much the differences matter.
type ImpactBody struct {
	Sums      []SumBody   `json:"sums" doc:"The numeric columns that differ"`
	By        string      `json:"by,omitempty" doc:"The column by which rows were grouped, and any unit after a colon"`
	Groups    []GroupBody `json:"groups,omitzero" doc:"With by, the groups in the order of their values"`
	GroupsCut *bool       `json:"groups_cut,omitempty" doc:"There were over 10,000 groups, so only the first that differ are listed"`
}

// SumBody has numbers with every digit, or the strings NaN, Infinity and -Infinity.
type SumBody struct {
	Column     string `json:"column"`
	Source     any    `json:"source"`
	Target     any    `json:"target"`
	Difference any    `json:"difference" doc:"The target's sum less the source's"`
}

// GroupBody is the rows that share a value.
type GroupBody struct {
	_           struct{}  `additionalProperties:"true"`
	Value       any       `json:"value"`
	Differs     bool      `json:"differs"`
	SourceCount int64     `json:"s_count"`
	TargetCount int64     `json:"t_count"`
	Pairs       int64     `json:"join_count" doc:"A pair counts under its source's value"`
	SourceOnly  int64     `json:"s_only_count"`
	TargetOnly  int64     `json:"t_only_count"`
	FullMatches int64     `json:"full_match_count"`
	Sums        []SumBody `json:"sums"`

	matches report.Object
}

// MarshalJSON adds COLUMN_matches for each column that changed.
func (g GroupBody) MarshalJSON() ([]byte, error) {
	type plain GroupBody
	text := report.JSONLine(plain(g))
	if g.matches != nil {
		text = strings.TrimSuffix(text, "}\n") + "," + report.JSONLine(g.matches)[1:]
	}
	return []byte(text), nil
}

func newImpactBody(r *rows.Result) ImpactBody {
	body := ImpactBody{Sums: sumBodies(r, r.Sums)}
	if r.By == nil {
		return body
	}
	body.By, body.Groups, body.GroupsCut = groupingName(r), []GroupBody{}, &r.GroupsCut
	for _, group := range r.Groups {
		entry := GroupBody{
			Differs: group.Differs, SourceCount: group.Rows[0], TargetCount: group.Rows[1], SourceOnly: group.OnlyRows[0], TargetOnly: group.OnlyRows[1],
			Pairs: group.Pairs(), FullMatches: group.Pairs() - group.ChangedPairs, Sums: sumBodies(r, group.Sums),
		}
		if !group.Value.Null {
			entry.Value = valueJSON(group.Value.Text, groupColumn(r))
		}
		for _, column := range changedColumns(r) {
			entry.matches.Add(r.Source.Columns[column.Source].Name+"_matches", group.Pairs()-group.Mismatches[column.Pair])
		}
		body.Groups = append(body.Groups, entry)
	}
	return body
}

func sumBodies(r *rows.Result, sums []rows.Sum) []SumBody {
	number := func(text string) any {
		if json.Valid([]byte(text)) {
			return json.Number(text)
		}
		return text
	}
	return report.Map(sums, func(sum rows.Sum) SumBody {
		return SumBody{r.Source.Columns[sum.Column.Source].Name, number(sum.Source), number(sum.Target), number(sum.Difference)}
	})
}

func groupingName(r *rows.Result) string {
	if r.By.Unit == "" {
		return r.Source.Columns[r.By.Source].Name
	}
	return r.Source.Columns[r.By.Source].Name + ":" + r.By.Unit
}

// groupColumn says how to read the values of the groups.
func groupColumn(r *rows.Result) rows.Column {
	if r.By.Unit != "" {
		return rows.Column{Kind: rows.Text}
	}
	return r.Source.Columns[r.By.Source]
}

// impactView has numbers as text, since JavaScript would round them.
type impactView struct {
	Sums []sumView `json:"sums"`
	// By is empty unless there are Groups.
	By        string      `json:"by"`
	Groups    []groupView `json:"groups"`
	GroupsCut bool        `json:"groups_cut"`
}

type sumView struct {
	Column     string `json:"column"`
	Source     string `json:"source"`
	Target     string `json:"target"`
	Difference string `json:"difference"`
}

type groupView struct {
	Value      *string   `json:"value"`
	Differs    bool      `json:"differs"`
	SourceRows int64     `json:"source_rows"`
	TargetRows int64     `json:"target_rows"`
	Matching   int64     `json:"matching"`
	Changed    int64     `json:"changed"`
	SourceOnly int64     `json:"source_only"`
	TargetOnly int64     `json:"target_only"`
	Sums       []sumView `json:"sums"`
}

func newImpactView(r *rows.Result) impactView {
	view := impactView{Sums: sumViews(r, r.Sums), GroupsCut: r.GroupsCut}
	if r.By != nil {
		view.By = report.Printable(groupingName(r))
	}
	view.Groups = report.Map(r.Groups, func(group rows.Group) groupView {
		entry := groupView{
			Differs: group.Differs, SourceRows: group.Rows[0], TargetRows: group.Rows[1], SourceOnly: group.OnlyRows[0], TargetOnly: group.OnlyRows[1],
			Matching: group.Pairs() - group.ChangedPairs, Changed: group.ChangedPairs, Sums: sumViews(r, group.Sums),
		}
		if !group.Value.Null {
			entry.Value = &group.Value.Text
		}
		return entry
	})
	return view
}

func sumViews(r *rows.Result, sums []rows.Sum) []sumView {
	return report.Map(sums, func(sum rows.Sum) sumView {
		return sumView{r.Source.Columns[sum.Column.Source].Name, withCommas(sum.Source), withCommas(sum.Target), signed(sum.Difference)}
	})
}

// withCommas separates the thousands of a number of any length.
func withCommas(number string) string {
	sign := len(number) - len(strings.TrimPrefix(number, "-"))
	for at := len(number) - len(strings.TrimLeft(number[sign:], "0123456789")) - 3; at > sign; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

func signed(number string) string {
	if number[0] == '-' || number == "NaN" || strings.Trim(number, "0.") == "" {
		return withCommas(number)
	}
	return "+" + withCommas(number)
}

func rightAligned(c report.Color, texts ...string) []report.Cell {
	return report.Map(texts, func(text string) report.Cell { return report.Cell{Text: text, Color: c, AlignRight: true} })
}

func (sum sumView) cells() []report.Cell {
	return slices.Concat([]report.Cell{{Text: shorten(sum.Column, 0, valueWidth)}}, rightAligned(report.Plain, sum.Source, sum.Target), rightAligned(report.Yellow, sum.Difference))
}

func writeSums(t *rowsText) {
	if len(t.Sums) == 0 {
		return
	}
	source, target := shortenApart(t.Source.Label, t.Target.Label)
	t.longSection("Sums", append([][]report.Cell{append(headerCells("column"), rightAligned(report.Dim, source, target, "difference")...)},
		report.Map(sumViews(t.Result, t.Sums), sumView.cells)...))
}

// writeGroups lists those that differ, or all if none does. Its title starts with the lead.
func writeGroups(t *rowsText, lead string) {
	if t.By == nil {
		return
	}
	shown := slices.DeleteFunc(slices.Clone(t.Groups), func(group rows.Group) bool { return !group.Differs && t.RowDifferences() > 0 })
	title := fmt.Sprintf("%s %s: %s, all alike", lead, groupingName(t.Result), english.Plural(len(t.Groups), "group", ""))
	if t.RowDifferences() > 0 || t.GroupsCut {
		title = fmt.Sprintf("%s %s: differences in %s of %s", lead, groupingName(t.Result), humanize.Comma(int64(len(shown))), english.Plural(len(t.Groups), "group", ""))
	}
	if t.GroupsCut {
		title = fmt.Sprintf("%s %s: too many groups to list, of which these differ", lead, groupingName(t.Result))
	}
	weight := func(group rows.Group) int64 { return group.ChangedPairs + group.OnlyRows[0] + group.OnlyRows[1] }
	more := len(shown) - mostColumnLines
	if more > 0 {
		slices.SortStableFunc(shown, func(a, b rows.Group) int { return cmp.Compare(weight(b), weight(a)) })
		shown = shown[:mostColumnLines]
	}
	t.section(title, groupTable(t.Result, shown))
	if more > 0 {
		t.Line(report.Dim, fmt.Sprintf("  and %s; %s lists them all", english.Plural(more, "more group", ""), t.Namer.Of(option.JSON)))
	}
}

// groupTable ends with the differences of as many sums as fit.
func groupTable(r *rows.Result, groups []rows.Group) [][]report.Cell {
	source, target := shortenApart(distinctParts(r.Source.Label, r.Target.Label))
	header := append(headerCells(groupingName(r)), rightAligned(report.Dim, "rows in "+source, "in "+target, "changed", "only in "+source, "only in "+target)...)
	counts := len(header)
	for _, sum := range r.Sums {
		header = append(header, rightAligned(report.Dim, shorten(r.Source.Columns[sum.Column.Source].Name, 0, valueWidth))...)
	}
	table := [][]report.Cell{header}
	for _, group := range groups {
		line := append([]report.Cell{{Text: shorten(showValue(group.Value, groupColumn(r).Kind), 0, valueWidth)}},
			rightAligned(report.Plain, report.Map([]int64{group.Rows[0], group.Rows[1], group.ChangedPairs, group.OnlyRows[0], group.OnlyRows[1]}, humanize.Comma)...)...)
		for _, sum := range group.Sums {
			if slices.ContainsFunc(r.Sums, func(whole rows.Sum) bool { return whole.Column == sum.Column }) {
				line = append(line, rightAligned(report.Yellow, signed(sum.Difference))...)
			}
		}
		table = append(table, line)
	}
	shown := min(max(columnsThatFit(table), counts+1), len(header))
	return report.Map(table, func(line []report.Cell) []report.Cell { return line[:shown] })
}

// dataImpact has the sums of all the tables in one section, and then the groups of each table that differs.
func dataImpact(d dataSummary, style report.Style) string {
	t, header := rowsText{Screen: report.Screen{Style: style}}, d.header()
	var lines [][]report.Cell
	compared := slices.DeleteFunc(slices.Clone(d.Tables), func(table tablediff.TableOutcome) bool {
		return table.Result == nil || table.Result.RowDifferences() == 0
	})
	for _, table := range compared {
		for _, sum := range sumViews(table.Result, table.Result.Sums) {
			sum.Column = table.Name() + "." + sum.Column
			lines = append(lines, sum.cells())
		}
	}
	if lines != nil {
		t.longSection("Sums", append([][]report.Cell{append(headerCells("column"), rightAligned(report.Dim, strings.TrimPrefix(header[2], "rows "), header[3], "difference")...)}, lines...))
	}
	for _, table := range compared {
		t.Result = table.Result
		writeGroups(&t, table.Name()+" by")
	}
	return t.String()
}

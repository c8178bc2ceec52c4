package rowreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// Bounds that keep the report of a wide table readable. The JSON has everything.
const (
	mostColumnLines = 25
	mostCellsPerRow = 8
	sampleWidth     = 110
)

// TableText renders a row comparison for a terminal, verdict first.
// exported is the file that holds the differing rows, if there is one.
func TableText(r *rows.Result, style report.Style, exported string) string {
	t := rowsText{tableSummary: tableSummary{r}, Screen: report.Screen{Style: style}}
	writeVerdict(&t.Screen, t.verdict(), t.scopeSentences())
	t.causes()
	writeNotCompared(&t.Screen, fault.Strings(r.Gaps))
	t.columns()
	if !r.Identical() {
		t.counts()
	}
	t.matchRates()
	writeSums(&t)
	writeGroups(&t, "By")
	t.changed()
	sourceKey, targetKey := keyColumns(r)
	t.only(r.Source, sourceKey, report.Red)
	t.only(r.Target, targetKey, report.Green)
	if exported != "" {
		t.WriteString("\n")
		t.Line(report.Plain, fmt.Sprintf("Wrote %s to %s.", english.Plural(int(r.RowDifferences()), "differing row", ""), exported))
	}
	writeRepair(&t.Screen, r.Repair)
	return t.String()
}

type rowsText struct {
	tableSummary
	report.Screen
}

func (t *rowsText) section(title string, table [][]report.Cell) {
	t.WriteString("\n")
	t.Line(report.Bold, title)
	t.WriteString(t.Table(table))
}

// longSection is a section that says how many of its lines it leaves out.
func (t *rowsText) longSection(title string, table [][]report.Cell) {
	t.section(title, table[:min(len(table), mostColumnLines)])
	if more := len(table) - mostColumnLines; more > 0 {
		t.Line(report.Dim, fmt.Sprintf("  and %s; %s lists them all", english.Plural(more, "more column", ""), t.Namer.Of(option.JSON)))
	}
}

func (t *rowsText) columns() {
	var table [][]report.Cell
	add := func(what string, c report.Color, name, types string) {
		table = append(table, []report.Cell{{Text: what, Color: c}, {Text: shorten(name, 0, valueWidth)}, {Text: shorten(types, 0, sampleWidth)}})
	}
	both := func(what string, pairs []rows.Pair) {
		for _, pair := range pairs {
			source, target := t.Source.Columns[pair.Source], t.Target.Columns[pair.Target]
			sourceType, targetType := shortenApart(source.Type, target.Type)
			add(what, report.Yellow, source.Name, fmt.Sprintf("%s in %s, %s in %s", sourceType, t.Source.Label, targetType, t.Target.Label))
		}
	}
	only := func(side rows.Side, c report.Color) {
		for _, column := range side.OnlyColumns {
			add("only in "+side.Label, c, side.Columns[column].Name, side.Columns[column].Type)
		}
	}
	both("not compared", t.NotCompared)
	only(t.Source, report.Red)
	only(t.Target, report.Green)
	both("type differs", slices.DeleteFunc(slices.Clone(t.Retyped), func(pair rows.Pair) bool { return slices.Contains(t.NotCompared, pair) }))
	if table != nil {
		t.longSection("Columns", table)
	}
}

func (t *rowsText) counts() {
	count := func(what string, n int64, c report.Color) []report.Cell {
		if n == 0 {
			c = report.Plain
		}
		return []report.Cell{{Text: what, Color: c}, {Text: humanize.Comma(n), Color: c, AlignRight: true}}
	}
	table := [][]report.Cell{count("matching", t.FullMatches, report.Plain)}
	if t.Key != nil {
		table = append(table, count("changed", t.ChangedPairs(), report.Yellow))
	}
	table = append(table, count("only in "+t.Source.Label, t.Source.OnlyRows, report.Red), count("only in "+t.Target.Label, t.Target.OnlyRows, report.Green))
	t.section(fmt.Sprintf("Rows: %s in %s, %s in %s", humanize.Comma(t.Source.Rows), t.Source.Label, humanize.Comma(t.Target.Rows), t.Target.Label), table)
}

func (t *rowsText) matchRates() {
	changed := changedColumns(t.Result)
	if len(changed) == 0 {
		return
	}
	slices.SortStableFunc(changed, func(a, b rows.ComparedColumn) int { return cmp.Compare(a.Matches, b.Matches) })
	var table [][]report.Cell
	for _, column := range changed {
		// Rounding down keeps one change in a million from reading 100%.
		rate := column.Matches * 1000 / t.Pairs
		table = append(table, []report.Cell{
			{Text: shorten(t.Source.Columns[column.Source].Name, 0, valueWidth)},
			{Text: fmt.Sprintf("%d.%d%%", rate/10, rate%10), Color: report.Yellow, AlignRight: true},
			{Text: humanize.Comma(t.Pairs-column.Matches) + " changed", AlignRight: true},
		})
	}
	t.longSection("Match rate in "+english.Plural(int(t.Pairs), "paired row", ""), table)
	if rest := len(t.Compared) - len(changed); rest > 0 {
		t.Line(report.Dim, fmt.Sprintf("  100%% in %s", english.Plural(rest, "other column", "")))
	}
}

func sampleTitle(title string, shown int, all int64) string {
	if int64(shown) < all {
		return fmt.Sprintf("%s (%s of %s)", title, humanize.Comma(int64(shown)), humanize.Comma(all))
	}
	return title
}

func headerCells(names ...string) []report.Cell {
	cells := make([]report.Cell, len(names))
	for i, name := range names {
		cells[i] = report.Cell{Text: shorten(name, 0, valueWidth), Color: report.Dim}
	}
	return cells
}

func (t *rowsText) changed() {
	if len(t.Changed) == 0 {
		return
	}
	key, _ := keyColumns(t.Result)
	sourceLabel, targetLabel := shortenApart(t.Source.Label, t.Target.Label)
	table := [][]report.Cell{append(headerCells(append(columnNames(t.Source, key), "column")...), report.Cell{Text: sourceLabel, Color: report.Dim}, report.Cell{Text: targetLabel, Color: report.Dim})}
	seen := map[rows.Pair]bool{}
	for _, row := range t.Changed {
		lead := valueCells(t.Source, row.Source, key, report.Plain)
		shown := 0
		for _, column := range row.Differing {
			if shown >= mostColumnLines || shown >= mostCellsPerRow && seen[column] {
				continue
			}
			shown, seen[column] = shown+1, true
			sourceColumn := t.Source.Columns[column.Source]
			source, target := showApart(row.Source[column.Source], sourceColumn.Kind, row.Target[column.Target], t.Target.Columns[column.Target].Kind)
			table = append(table, append(lead, report.Cell{Text: shorten(sourceColumn.Name, 0, valueWidth)}, report.Cell{Text: source, Color: report.Red}, report.Cell{Text: target, Color: report.Green}))
			lead = make([]report.Cell, len(key))
		}
		if more := len(row.Differing) - shown; more > 0 {
			table = append(table, append(lead, report.Cell{Text: "and " + humanize.Comma(int64(more)) + " more", Color: report.Dim}))
		}
	}
	t.section(sampleTitle("Changed rows", len(t.Changed), t.ChangedPairs()), table)
}

func (t *rowsText) only(side rows.Side, key []int, c report.Color) {
	if len(side.Sample) == 0 {
		return
	}
	columns := slices.DeleteFunc(keyFirst(side, key), func(column int) bool {
		return slices.Contains(side.Ignored, column) && !slices.Contains(key, column)
	})
	table := [][]report.Cell{headerCells(columnNames(side, columns)...)}
	for _, row := range side.Sample {
		table = append(table, valueCells(side, row, columns, c))
	}
	shown := max(columnsThatFit(table), len(key))
	for i := range table {
		table[i] = table[i][:shown]
	}
	t.section(sampleTitle("Only in "+side.Label, len(side.Sample), side.OnlyRows), table)
	if more := len(columns) - shown; more > 0 {
		t.Line(report.Dim, fmt.Sprintf("  and %s; %s and %s have them all", english.Plural(more, "more column", ""), t.Namer.Of(option.JSON), t.Namer.Of(option.Export)))
	}
}

func writeVerdict(s *report.Screen, verdict report.Verdict, scope []string) {
	s.Line(verdict.Outcome.Color(), verdict.Sentence)
	for _, sentence := range scope {
		s.Line(report.Dim, sentence)
	}
}

func writeNotCompared(s *report.Screen, sentences []string) {
	if len(sentences) > 0 {
		s.WriteString("\n")
		s.Line(report.Bold, "Not compared")
	}
	for _, sentence := range sentences {
		s.Line(report.Yellow, "  "+sentence)
	}
}

// valueWidth is the most characters of a value that the terminal shows.
const valueWidth = 44

// showValue quotes text that could be mistaken for something else, such as
// NULL, nothing, or the same text without its spaces.
func showValue(value rows.Value, kind rows.Kind) string {
	text := value.Text
	switch {
	case value.Null:
		return "NULL"
	case text == "":
		return `""`
	case kind == rows.Text && (text == "NULL" || text[0] == '"' || strings.TrimSpace(text) != text || strings.Contains(text, "  ")),
		strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return strconv.Quote(text)
	}
	return text
}

// showApart shows two unequal values so that the difference can be seen.
func showApart(a rows.Value, kindA rows.Kind, b rows.Value, kindB rows.Kind) (string, string) {
	if a.Text != b.Text && norm.NFC.String(a.Text) == norm.NFC.String(b.Text) {
		// Composed and decomposed accents look the same.
		return shortenApart(strconv.QuoteToASCII(a.Text), strconv.QuoteToASCII(b.Text))
	}
	shownA, shownB := showValue(a, kindA), showValue(b, kindB)
	if long := len(shownA) > valueWidth && len(shownB) > valueWidth; long && (shownA != a.Text || shownB != b.Text) {
		// A quote on one side alone would pass for the first difference.
		shownA, shownB = strconv.Quote(a.Text), strconv.Quote(b.Text)
	}
	return shortenApart(shownA, shownB)
}

// shortenApart cuts two texts around the first place where they differ.
func shortenApart(a, b string) (string, string) {
	const context = 12
	runesA, runesB := []rune(a), []rune(b)
	at := 0
	for at < min(len(runesA), len(runesB)) && runesA[at] == runesB[at] {
		at++
	}
	from := 0
	if max(len(runesA), len(runesB)) > valueWidth && at > valueWidth-context {
		from = at - context
	}
	return shorten(a, from, valueWidth), shorten(b, from, valueWidth)
}

// shorten keeps at most width characters from a position, marking each cut.
func shorten(text string, from, width int) string {
	runes := []rune(text)
	if from > 0 {
		runes = append([]rune("…"), runes[from:]...)
	}
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

func valueCells(side rows.Side, row rows.Row, columns []int, c report.Color) []report.Cell {
	cells := make([]report.Cell, len(columns))
	for i, column := range columns {
		cells[i] = report.Cell{Text: shorten(showValue(row[column], side.Columns[column].Kind), 0, valueWidth), Color: c}
	}
	return cells
}

func columnsThatFit(table [][]report.Cell) int {
	used := 0
	for x := range table[0] {
		width := 0
		for _, row := range table {
			width = max(width, uniseg.StringWidth(row[x].Text))
		}
		if used += width + len("  "); used > sampleWidth {
			return x
		}
	}
	return len(table[0])
}

// mostIdenticalLines keeps the tables that need a look on the screen.
const mostIdenticalLines = 20

// DataText renders a comparison of two databases for a terminal, verdict first.
func DataText(result *tablediff.DataResult, style report.Style) string {
	d, s := dataSummary{result}, report.Screen{Style: style}
	writeVerdict(&s, d.verdict(), d.scope())
	d.writeCauses(&s)
	tones := map[tablediff.TableStatus]report.Color{tablediff.TableIdentical: report.Green, tablediff.TableIncomplete: report.Yellow}
	lines := [][]string{d.header()}
	colours := []report.Color{report.Dim}
	hidden := max(d.Count(tablediff.TableIdentical)-mostIdenticalLines, 0)
	for _, table := range d.byStatus()[:len(d.Tables)-hidden] {
		tone, known := tones[table.Status()]
		if !known {
			tone = report.Red
		}
		lines, colours = append(lines, d.line(table)), append(colours, tone)
	}
	table := make([][]report.Cell, len(lines))
	for y, line := range lines {
		for x, text := range line {
			c := report.Cell{Text: shorten(text, 0, 2*valueWidth), AlignRight: x > 1 && x < len(line)-1}
			if y == 0 || x == 1 {
				c.Color = colours[y]
			}
			table[y] = append(table[y], c)
		}
	}
	if len(d.Tables) > 0 {
		s.WriteString("\n" + style.Table(table))
	}
	if hidden > 0 {
		s.Line(report.Dim, fault.Text("  and %s; %s, %s and %s list them all", english.Plural(hidden, "more identical "+d.noun(), ""), option.JSON, option.Markdown, option.HTML).Render(s.Namer))
	}
	d.writeLineage(&s)
	s.WriteString(dataImpact(d, style))
	writeNotCompared(&s, d.notCompared())
	if d.ConfigPath != "" {
		s.WriteString("\n")
		s.Line(report.Plain, "Wrote the keys and mappings to "+d.ConfigPath+", for review.")
	}
	if d.Exported != "" {
		s.WriteString("\n")
		s.Line(report.Plain, fmt.Sprintf("Wrote %s to %s.", english.Plural(int(d.differingRows()), "differing row", ""), d.Exported))
	} else if d.Count(tablediff.TableDifferent) > 0 {
		s.WriteString("\n")
		s.Line(report.Dim, "To see the rows, add "+s.Namer.Of(option.HTML)+" FILE, or run table-diff on one table.")
	}
	writeRepair(&s, d.Repair)
	return s.String()
}

func writeRepair(s *report.Screen, script *rows.Repair) {
	if script != nil {
		s.WriteString("\n")
		s.Line(report.Plain, script.Sentence())
	}
}

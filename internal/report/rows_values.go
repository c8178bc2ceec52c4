package report

import (
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlparity/sqlparity/internal/rows"
)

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

func valueCells(side rows.Side, row rows.Row, columns []int, c colour) []cell {
	cells := make([]cell, len(columns))
	for i, column := range columns {
		cells[i] = cell{text: shorten(showValue(row[column], side.Columns[column].Kind), 0, valueWidth), colour: c}
	}
	return cells
}

func columnsThatFit(table [][]cell) int {
	used := 0
	for x := range table[0] {
		width := 0
		for _, row := range table {
			width = max(width, uniseg.StringWidth(row[x].text))
		}
		if used += width + len("  "); used > sampleWidth {
			return x
		}
	}
	return len(table[0])
}

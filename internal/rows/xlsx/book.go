// Package xlsx writes differing rows as a workbook, with the differing cells marked.
package xlsx

import (
	"archive/zip"
	"cmp"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// Signature ends the file, until a spreadsheet saves it again.
const Signature = "sqlparity export"

// emptySheet stands in a workbook that would have none.
const emptySheet = "No differing rows"

// Book has a sheet for each table with differing rows. Sheets may be filled from several goroutines.
type Book struct {
	mutex  sync.Mutex
	file   *excelize.File
	sheets []string
	filled []bool
	styles map[style]int
}

// New starts a workbook for some tables.
func New(tables ...string) *Book {
	b := &Book{file: excelize.NewFile(), filled: make([]bool, len(tables)), styles: map[style]int{}}
	b.file.SetZipWriter(func(w io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(w)
		_ = archive.SetComment(Signature)
		return archive
	})
	_ = b.file.SetSheetName("Sheet1", emptySheet)
	taken := map[string]bool{strings.ToLower(emptySheet): true, "history": true}
	for _, table := range tables {
		name := sheetName(table, "")
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = sheetName(table, " ("+strconv.Itoa(n)+")")
		}
		taken[strings.ToLower(name)], b.sheets = true, append(b.sheets, name)
	}
	return b
}

var notInSheetName = regexp.MustCompile(`[:\\/?*\[\]'\pC]|^$`)

// sheetName keeps the end of a long name, where the table's own is.
func sheetName(table, suffix string) string {
	name := []rune(notInSheetName.ReplaceAllString(table, "_") + suffix)
	for len(utf16.Encode(name)) > excelize.MaxSheetNameLength {
		name = name[1:]
	}
	return string(name)
}

// Save writes the sheets in the order of the tables.
func (b *Book) Save(path string) error {
	last := emptySheet
	for i, sheet := range slices.Backward(b.sheets) {
		if b.filled[i] {
			if err := b.file.MoveSheet(sheet, last); err != nil {
				return err
			}
			last = sheet
		}
	}
	// This leaves a workbook its only sheet.
	if err := b.file.DeleteSheet(emptySheet); err != nil {
		return err
	}
	b.file.SetActiveSheet(0)
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(b.file.Write(out), out.Close())
}

// Close removes the workbook's temporary files.
func (b *Book) Close() { _ = b.file.Close() }

// style is how a cell looks. Quotes are drawn around text whose spaces, or emptiness, would not show.
type style struct {
	fill         string
	bold, quoted bool
}

func (b *Book) style(s style) (id int, err error) {
	if id, known := b.styles[s]; known || s == (style{}) {
		return id, nil
	}
	look := &excelize.Style{Font: &excelize.Font{Bold: s.bold}, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{s.fill}}}
	if s.quoted {
		look.CustomNumFmt = new(`\"@\"`)
	}
	b.styles[s], err = b.file.NewStyle(look)
	return b.styles[s], err
}

package datafile

import (
	"context"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// maxWorkbookBytes bounds a workbook's unpacked size, since a sheet is held in memory.
const maxWorkbookBytes = 1 << 30

// sheet reads the values that a worksheet stores, not the text that it displays.
type sheet struct {
	file     File
	book     *excelize.File
	name     string
	from1904 bool
	// displays caches what each cell style shows a number as.
	displays map[int]rows.Kind
}

func readExcel(ctx context.Context, file File, writer *spoolWriter) error {
	book, err := excelize.OpenFile(file.Path, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, TmpDir: filepath.Dir(writer.Path)})
	if err != nil {
		return file.unreadable("it is damaged, encrypted, over 1 GB unpacked or not an .xlsx workbook; save it again as .xlsx or CSV")
	}
	defer book.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	s := sheet{file: file, book: book, from1904: properties.Date1904 != nil && *properties.Date1904, displays: map[int]rows.Kind{}}
	if s.name, err = chooseSheet(file, book); err != nil {
		return err
	}
	// GetRows stops at damaged XML without a word; this parses the whole sheet strictly.
	if _, err := book.GetCellType(s.name, "A1"); err != nil {
		return err
	}
	grid, err := book.GetRows(s.name, excelize.Options{RawCellValue: true})
	if err != nil {
		return err
	}
	return s.copyTo(ctx, grid, writer)
}

// chooseSheet refuses to guess among several sheets that hold data.
func chooseSheet(file File, book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if file.Sheet != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, file.Sheet) }); i >= 0 {
			return names[i], nil
		}
		return "", fault.New(fault.TableMissing, "%s has no sheet %q; its sheets are %s", file.Path, file.Sheet, rows.QuoteAll(names))
	}
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool {
			grid, err := book.GetRows(name)
			return err == nil && len(grid) == 0
		})
	}
	switch len(names) {
	case 0:
		return "", file.unreadable("every sheet is empty; even a table with no rows needs a header row")
	case 1:
		return names[0], nil
	}
	return "", fault.New(fault.SideInvalid, "%s has several sheets with data (%s); choose one with --sheet, --source-sheet or --target-sheet",
		file.Path, rows.QuoteAll(names))
}

func (s *sheet) copyTo(ctx context.Context, grid [][]string, writer *spoolWriter) error {
	first, width := math.MaxInt, 0
	for _, values := range grid {
		if i := slices.IndexFunc(values, func(v string) bool { return v != "" }); i >= 0 {
			first = min(first, i)
		}
		width = max(width, len(values))
	}
	if first > width {
		return s.file.unreadable("sheet %q is empty; even a table with no rows needs a header row", s.name)
	}
	row := make([]cell, width-first)
	for y, values := range grid {
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(values) == 0 {
			if writer.Columns != nil {
				writer.skipBlank(s.file.Path, "row", y+1)
			}
			continue
		}
		values = append(values, make([]string, width-len(values))...)
		for x := range row {
			var err error
			if row[x], err = s.cell(first+x+1, y+1, values[first+x]); err != nil {
				return err
			}
		}
		if writer.Columns == nil {
			writer.setHeader(texts(row))
		} else {
			writer.add(row)
		}
	}
	return nil
}

func (s *sheet) cell(x, y int, raw string) (cell, error) {
	address, err := excelize.CoordinatesToCellName(x, y)
	if err != nil {
		return cell{}, err
	}
	stored, err := s.book.GetCellType(s.name, address)
	if err != nil {
		return cell{}, err
	}
	switch {
	case raw == "":
		return s.emptyCell(address, stored)
	case stored == excelize.CellTypeBool:
		return cell{strconv.FormatBool(raw == "1" || strings.EqualFold(raw, "true")), typed}, nil
	case stored == excelize.CellTypeDate:
		return cell{raw, typed}, nil
	case stored != excelize.CellTypeNumber && stored != excelize.CellTypeUnset:
		return cell{raw, excelText}, nil
	}
	display, err := s.display(address)
	return cell{s.spellNumber(raw, display), typed}, err
}

func (s *sheet) emptyCell(address string, stored excelize.CellType) (cell, error) {
	// A cell that a merge covers answers for the merge's first cell.
	if merged, err := s.book.GetCellValue(s.name, address); err != nil || merged != "" {
		return cell{}, err
	}
	if stored == excelize.CellTypeSharedString || stored == excelize.CellTypeInlineString {
		return cell{"", excelText}, nil
	}
	formula, err := s.book.GetCellFormula(s.name, address)
	switch {
	case err != nil || formula == "":
		return cell{}, err
	case stored == excelize.CellTypeFormula:
		// Excelize marks a formula as text before it has a result. Other writers do so only for one.
		if app, err := s.book.GetAppProps(); err == nil && !strings.Contains(app.Application, "Excelize") {
			return cell{"", excelText}, nil
		}
		if result, err := s.book.CalcCellValue(s.name, address); err == nil && result == "" {
			return cell{"", excelText}, nil
		}
	}
	return cell{}, s.file.unreadable("the formula in cell %s has no stored result; open the workbook in a spreadsheet program and save it", address)
}

// literals are the parts of a number format that say nothing about dates: quoted
// or escaped text, padding, and colours, conditions and locales in brackets.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)

var elapsed = regexp.MustCompile(`\[(h+|m+|s+)\]`)

// display returns Timestamp, Time or Number, by the cell's number format.
func (s *sheet) display(address string) (rows.Kind, error) {
	id, err := s.book.GetCellStyle(s.name, address)
	if kind, known := s.displays[id]; known || err != nil {
		return kind, err
	}
	kind := rows.Number
	// A workbook may have no styles at all.
	if style, err := s.book.GetStyle(id); err == nil {
		kind = displayOf(style)
	}
	s.displays[id] = kind
	return kind, nil
}

func displayOf(style *excelize.Style) rows.Kind {
	if style.CustomNumFmt != nil {
		format := strings.ToLower(*style.CustomNumFmt)
		codes := literals.ReplaceAllString(format, "")
		switch {
		case elapsed.MatchString(format):
			return rows.Number
		case strings.ContainsAny(codes, "yd"):
			return rows.Timestamp
		case strings.ContainsAny(codes, "hs"):
			return rows.Time
		case strings.Contains(codes, "m"):
			return rows.Timestamp
		}
		return rows.Number
	}
	// These are the built-in formats of ECMA-376, the East Asian ones included.
	switch id := style.NumFmt; {
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return rows.Time
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return rows.Timestamp
	}
	return rows.Number
}

func (s *sheet) spellNumber(raw string, display rows.Kind) string {
	const floatDigits, lastDay = 17, 2_950_000
	value, err := strconv.ParseFloat(raw, 64)
	number, _ := exact.ParseNumber(raw)
	switch {
	case err != nil:
		return raw
	case display != rows.Number && value >= 0 && value < lastDay:
		return s.spellDays(value, display)
	case len(number.Digits) > floatDigits || !strings.ContainsAny(raw, ".eE"):
		// Some libraries write more digits than a float has.
		return raw
	}
	// Excel writes the float 0.1 as 0.10000000000000001.
	shortest := strconv.FormatFloat(value, 'g', -1, 64)
	if number, ok := exact.ParseNumber(shortest); ok && number.WholeDigits() <= 15 {
		return number.String()
	}
	return shortest
}

// spellDays reads a count of days to the millisecond, the finest that Excel keeps.
func (s *sheet) spellDays(days float64, display rows.Kind) string {
	const dayMillis, clockLayout = 86_400_000, "15:04:05.999"
	millis := int64(math.Round(days * dayMillis))
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch day := millis / dayMillis; {
	case day == 0 && display == rows.Time:
		return time.UnixMilli(millis).UTC().Format(clockLayout)
	case s.from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case day == 60:
		// Excel believes in this day, so the days before it are one off.
		return "1900-02-29 " + time.UnixMilli(millis).UTC().Format(clockLayout)
	case day < 60:
		epoch = epoch.AddDate(0, 0, 1)
	}
	moment := time.UnixMilli(epoch.UnixMilli() + millis).UTC()
	if millis%dayMillis == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateOnly + " " + clockLayout)
}

package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// sideFills mark the source's cells and the target's.
var sideFills = [2]string{"FFD7D5", "CCFFD8"}

// column is one of a sheet's. Its cell is marked where the condition differs holds.
type column struct {
	local.Field
	fill, differs string
}

// columnsOf has the names of any export, with each pair of columns side by side.
func columnsOf(d *local.Differences) []column {
	text := func(name, sql string) column {
		return column{Field: local.Field{Column: rows.Column{Name: name, Type: "VARCHAR", Kind: rows.Text}, SQL: sql}, differs: "false"}
	}
	columns := []column{text("difference", local.Kind), text("changed_columns", d.ChangedColumns())}
	placed := [2]map[int]bool{{}, {}}
	add := func(side, at int, match string) {
		if field := d.Fields[side][at]; !placed[side][at] {
			field.Name, placed[side][at] = rows.Roles[side][:1]+"__"+field.Name, true
			alone := [2]string{local.OnlyInSource, local.OnlyInTarget}[side]
			columns = append(columns, column{field, sideFills[side], fmt.Sprintf("%s OR %s AND NOT %s", alone, local.Paired, match)})
		}
	}
	pairs := slices.Clone(d.Counts.Key)
	for _, compared := range d.Counts.Compared {
		pairs = append(pairs, compared.Pair)
	}
	for _, pair := range pairs {
		add(0, pair.Source, d.Match(pair))
		add(1, pair.Target, d.Match(pair))
	}
	for side, fields := range d.Fields {
		for at := range fields {
			add(side, at, "true")
		}
	}
	return columns
}

// Check refuses a result with more differing rows than a sheet holds.
func Check(result *rows.Result) error {
	if count := result.RowDifferences(); count >= excelize.TotalRows {
		return fault.New(fault.Usage, "%s rows differ, and a sheet holds %s; give %s a .csv or .parquet name, or compare less with %s",
			humanize.Comma(count), humanize.Comma(excelize.TotalRows-1), option.Export, option.Where)
	}
	return nil
}

// Fill writes the sheet of the table with that number. It returns how many values were cut to the length of a cell.
func (b *Book) Fill(ctx context.Context, table int, d *local.Differences) (cut int, err error) {
	columns := columnsOf(d)
	var selected, marks []string
	for i, c := range columns {
		selected = append(selected, fmt.Sprint(d.Engine.FormatValue(c.Field), " AS c", i))
		marks = append(marks, "CASE WHEN "+c.differs+" THEN 'x' ELSE '-' END")
	}
	staged, err := d.Engine.Stage(ctx, fmt.Sprintf("SELECT %s, concat(%s) AS marks, row_number() OVER (ORDER BY %s) AS place FROM %s r",
		rows.List(selected), rows.List(marks), rows.List(d.Order()), d.Relation))
	if err != nil {
		return 0, err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := &sheet{book: b, columns: columns}
	if err = s.start(b.sheets[table]); err == nil {
		err = s.copy(ctx, d, staged)
	}
	if b.filled[table] = err == nil; err != nil {
		_ = b.file.DeleteSheet(b.sheets[table])
	}
	return s.cut, err
}

// sheet is one that is being written.
type sheet struct {
	book      *Book
	stream    *excelize.StreamWriter
	columns   []column
	rows, cut int
}

func (s *sheet) start(name string) (err error) {
	if _, err = s.book.file.NewSheet(name); err != nil {
		return err
	}
	if s.stream, err = s.book.file.NewStreamWriter(name); err != nil {
		return err
	}
	heading, err := s.book.style(style{fill: "EEEEEE", bold: true})
	var cells []any
	for _, c := range s.columns {
		cells = append(cells, excelize.Cell{StyleID: heading, Value: c.Name})
	}
	return cmp.Or(err, s.stream.SetColWidth(1, len(cells), 20), s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}), s.add(cells))
}

func (s *sheet) add(cells []any) error {
	s.rows++
	return s.stream.SetRow(fmt.Sprint("A", s.rows), cells)
}

func (s *sheet) copy(ctx context.Context, d *local.Differences, staged string) error {
	const cellsAtOnce = 500_000
	step := int64(cellsAtOnce / len(s.columns))
	for done := int64(0); done < d.Counts.RowDifferences(); done += step {
		page, err := d.Engine.Query(ctx, fmt.Sprintf("SELECT * EXCLUDE (place) FROM %s r WHERE place BETWEEN %d AND %d ORDER BY place", staged, done+1, done+step))
		if err != nil {
			return err
		}
		for _, row := range page {
			cells := make([]any, len(s.columns))
			for i, c := range s.columns {
				if cells[i], err = s.cell(c, row[i], row[len(cells)].Text[i] == 'x'); err != nil {
					return err
				}
			}
			if err := s.add(cells); err != nil {
				return err
			}
		}
	}
	return s.stream.Flush()
}

// fitsCell matches the numbers that a spreadsheet shows in full. Others stay text, so that no digit is lost.
var fitsCell = regexp.MustCompile(`^-?[\d.]{1,11}$`)

func (s *sheet) cell(c column, value rows.Value, marked bool) (cell excelize.Cell, err error) {
	var look style
	if marked {
		look = style{fill: c.fill, quoted: !value.Null && (value.Text == "" || strings.TrimSpace(value.Text) != value.Text)}
	}
	switch {
	case value.Null:
	case c.Kind == rows.Number && fitsCell.MatchString(value.Text):
		cell.Value, _ = strconv.ParseFloat(value.Text, 64)
	default:
		if cell.Value = value.Text; len(value.Text) > excelize.TotalCellChars && len(utf16.Encode([]rune(value.Text))) > excelize.TotalCellChars {
			s.cut++
		}
	}
	cell.StyleID, err = s.book.style(look)
	return cell, err
}

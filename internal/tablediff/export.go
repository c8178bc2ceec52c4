package tablediff

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/xlsx"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// export is where one table's differing rows go: a file, or a sheet of a workbook.
type export struct {
	rows.Export
	book  *xlsx.Book
	sheet int
}

func exportFormat(path string) (rows.Format, error) {
	format, known := datafile.FormatByName(path)
	if extension := strings.ToLower(filepath.Ext(path)); !known || extension == ".gz" || format == rows.Excel && extension != ".xlsx" {
		return "", fault.New(fault.Usage, "%s %s is in no format that can be written; end the name in .csv, .tsv, .parquet, .jsonl or .xlsx", option.Export, path)
	}
	return format, nil
}

// inBook runs work with a workbook for some tables if the format is Excel, and saves it.
func inBook(to rows.Export, tables []string, work func(*xlsx.Book) error) error {
	if to.Format != rows.Excel {
		return work(nil)
	}
	book := xlsx.New(tables...)
	defer book.Close()
	if err := work(book); err != nil {
		return err
	}
	if err := book.Save(to.Path); err != nil {
		return atomicfile.Unwritable("the export", err)
	}
	return nil
}

func (e *export) fillSheet(ctx context.Context, diff *compare.Diff) error {
	if e == nil || e.book == nil || diff.RowDifferences() == 0 {
		return nil
	}
	diff.Options.Report("exporting the differing rows")
	if err := xlsx.Check(diff.Result); err != nil {
		return err
	}
	differences, err := diff.Differences(ctx, true)
	if err != nil {
		return err
	}
	cut, err := e.book.Fill(ctx, e.sheet, differences)
	if cut > 0 {
		diff.Warn("the export cuts %s to the 32,767 characters of a cell; export another format to get them whole", english.Plural(cut, "value", ""))
	}
	return err
}

// DataExport is the files for the differing rows of many tables: one workbook, or a file for each table in a folder.
type DataExport struct {
	// Folder is empty for a workbook.
	Folder string
	Paths  []string
	format rows.Format
}

// planExport takes a folder, a folder with a pattern such as *.parquet, or a workbook.
func planExport(request DataRequest, tables []string) (e DataExport, err error) {
	given := request.ExportPath
	if err := location.CheckOutput(option.Export, given); given == "" || err != nil {
		return e, err
	}
	extension, patterned := strings.CutPrefix(filepath.Base(given), "*")
	_, isFile := datafile.FormatByName(given)
	switch e.format, err = exportFormat(given); {
	case patterned && (err != nil || e.format == rows.Excel), isFile && !patterned && e.format != rows.Excel:
		return e, fault.New(fault.Usage, "%s has a file for each table here; give a folder, a folder with a pattern such as 'out/*.parquet', or one .xlsx file", option.Export)
	case patterned:
		e.Folder = filepath.Dir(given)
	case isFile:
		return DataExport{Paths: []string{given}, format: rows.Excel}, nil
	default:
		e.Folder, e.format, extension = given, rows.CSV, ".csv"
	}
	for _, side := range []workspace.TableSide{request.Source, request.Target} {
		if isWithin(e.Folder, side.Database) {
			return e, fault.New(fault.Usage, "%s %s is within a side, whose tables the files would become; choose another folder", option.Export, given)
		}
	}
	taken := map[string]bool{}
	for _, table := range tables {
		stem := notInFileName.ReplaceAllString(table, "_")
		stem = strings.ToValidUTF8(stem[:min(len(stem), 200)], "")
		name := stem
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s (%d)", stem, n)
		}
		taken[strings.ToLower(name)], e.Paths = true, append(e.Paths, filepath.Join(e.Folder, name+extension))
	}
	return e, nil
}

func isWithin(path, folder string) bool {
	path, _ = filepath.Abs(path)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if location.SameFile(path, folder) {
			return true
		}
	}
	return false
}

// notInFileName also keeps a table's name from leaving the folder.
var notInFileName = regexp.MustCompile(`[/\\:*?"<>|\pC]|^\.|^$`)

// each runs work with the export of each table. A table with no differing rows gets no file.
func (e DataExport) each(drafts []string, tables []TableOutcome, work func(of func(table int) *export) error) error {
	switch {
	case e.Paths == nil:
		return work(func(int) *export { return nil })
	case e.format == rows.Excel:
		to := rows.Export{Path: drafts[0], Format: e.format}
		return inBook(to, namesOfTables(tables), func(book *xlsx.Book) error {
			return work(func(table int) *export { return &export{to, book, table} })
		})
	}
	err := work(func(table int) *export { return &export{Export: rows.Export{Path: drafts[table], Format: e.format}} })
	for i, table := range tables {
		if table.Result == nil || table.Result.RowDifferences() == 0 {
			_ = os.Remove(drafts[i])
		} else {
			tables[i].Export = e.Paths[i]
		}
	}
	return err
}

func namesOfTables(tables []TableOutcome) (names []string) {
	for _, table := range tables {
		names = append(names, table.Name())
	}
	return names
}

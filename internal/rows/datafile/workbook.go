package datafile

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// maxWorkbookBytes bounds a workbook's unpacked size, since a sheet's values are held in memory.
const maxWorkbookBytes = 1 << 30

type workbook struct {
	file                 File
	book                 *excelize.File
	parts                *parts
	from1904, byExcelize bool
	// displays has what each cell style shows a number as.
	displays []rows.Kind
}

func readExcel(ctx context.Context, writer *spoolWriter) error {
	file := writer.file
	notOne := file.Unreadable("it is damaged, encrypted or not an .xlsx workbook; save it again as .xlsx or CSV")
	archive, err := zip.OpenReader(file.Path)
	if err != nil {
		return notOne
	}
	defer archive.Close()
	// A part that unpacks to more than it says fails as it is read.
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, maxWorkbookBytes+1); size > maxWorkbookBytes {
			return file.Unreadable("it is over 1 GB unpacked, which is the limit; save the sheet as CSV")
		}
	}
	w := workbook{file: file}
	if w.book, err = excelize.OpenFile(file.Path, excelize.Options{RawCellValue: true, TmpDir: filepath.Dir(writer.Path)}); err != nil {
		return notOne
	}
	defer w.book.Close()
	w.displays = displaysOf(w.book)
	if w.parts, err = openParts(ctx, &archive.Reader); err != nil {
		return err
	}
	properties, err := w.book.GetWorkbookProps()
	if err != nil {
		return err
	}
	app, err := w.book.GetAppProps()
	w.from1904, w.byExcelize = properties.Date1904 != nil && *properties.Date1904, err != nil || strings.Contains(app.Application, "Excelize")
	sheet, err := w.chooseSheet(ctx)
	if err != nil {
		return err
	}
	var filled grid
	if err := w.eachRow(ctx, sheet, func(row sheetRow) error { filled = append(filled, row); return nil }); err != nil {
		return err
	}
	return filled.copyTo(ctx, sheet, writer)
}

// chooseSheet refuses to guess among several sheets that hold data.
func (w *workbook) chooseSheet(ctx context.Context) (string, error) {
	file, names := w.file, w.book.GetSheetList()
	if file.Sheet != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, file.Sheet) }); i >= 0 {
			return names[i], nil
		}
		return "", w.askSheet(names, fault.TableMissing, fault.Text("%s has no sheet %q; its sheets are %s", file.Name, file.Sheet, rows.QuoteAll(names)))
	}
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool {
			return w.eachRow(ctx, name, func(sheetRow) error { return errors.New("it has data") }) == nil
		})
	}
	switch len(names) {
	case 0:
		return "", file.Unreadable("every sheet is empty; even a table with no rows needs a header row")
	case 1:
		return names[0], nil
	}
	return "", w.askSheet(names, fault.SideInvalid, fault.Text("%s has several sheets with data (%s); choose one with %s, %s or %s",
		file.Name, rows.QuoteAll(names), option.Sheet, option.Sheet.For("source"), option.Sheet.For("target")))
}

func (w *workbook) askSheet(names []string, state fault.State, message fault.Message) error {
	return &fault.Error{State: state, Message: message, Choices: &fault.Choices{Option: option.Sheet, File: w.file.Name, Values: names}}
}

// parts reads a workbook's sheets and shared text as streams. Excelize gives a cell's
// type and style only from a model of the whole sheet, at forty times the size of its XML.
type parts struct {
	archive *zip.Reader
	// sheets maps a sheet's name to its part.
	sheets map[string]string
	shared []string
}

func openParts(ctx context.Context, archive *zip.Reader) (*parts, error) {
	p := &parts{archive: archive, sheets: map[string]string{}}
	top, err := p.relations(ctx, "")
	if err != nil {
		return nil, err
	}
	book := top["officeDocument"]
	related, err := p.relations(ctx, book)
	if err != nil {
		return nil, err
	}
	err = p.each(ctx, book, "sheet", func(_ *xml.Decoder, start xml.StartElement) error {
		p.sheets[attribute(start, "name")] = related["#"+attribute(start, "id")]
		return nil
	})
	if err != nil || related["sharedStrings"] == "" {
		return p, err
	}
	return p, p.each(ctx, related["sharedStrings"], "si", func(decoder *xml.Decoder, start xml.StartElement) error {
		var text richText
		err := decoder.DecodeElement(&text, &start)
		p.shared = append(p.shared, text.String())
		return err
	})
}

// relations maps the last word of each type, and # with each id, to the part that a part refers to.
func (p *parts) relations(ctx context.Context, from string) (map[string]string, error) {
	dir, name := path.Split(from)
	found := map[string]string{}
	return found, p.each(ctx, dir+"_rels/"+name+".rels", "Relationship", func(_ *xml.Decoder, start xml.StartElement) error {
		target := strings.ReplaceAll(attribute(start, "Target"), `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		target = strings.TrimPrefix(target, "/")
		found["#"+attribute(start, "Id")], found[path.Base(attribute(start, "Type"))] = target, target
		return nil
	})
}

func (p *parts) open(name string) (io.ReadCloser, error) {
	for _, part := range p.archive.File {
		if strings.EqualFold(strings.ReplaceAll(part.Name, `\`, "/"), name) {
			return part.Open()
		}
	}
	return nil, fs.ErrNotExist
}

// each calls use at the start of every element of one name. It reads to the end, so that damage shows.
func (p *parts) each(ctx context.Context, name, element string, use func(*xml.Decoder, xml.StartElement) error) error {
	part, err := p.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	decoder := xml.NewDecoder(withContext(ctx, part))
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, opens := token.(xml.StartElement); opens && start.Name.Local == element {
			err = use(decoder, start)
		}
		if err != nil {
			return err
		}
	}
}

func attribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// richText is text, whole or in runs of different styles. A guide to its pronunciation is no part of it.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (r richText) String() string { return unescapeCell(r.Whole + strings.Join(r.Runs, "")) }

var cellEscapes = regexp.MustCompile(`(?:_x[[:xdigit:]]{4}_)+`)

// unescapeCell reads _x000D_, which is how a workbook holds what XML cannot.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for i := 0; i < len(run); i += len("_x0000_") {
			unit, _ := strconv.ParseUint(run[i+2:i+6], 16, 16)
			units = append(units, uint16(unit))
		}
		decoded := string(utf16.Decode(units))
		// Half a character stays as it is written, since two different halves must not read the same.
		if strings.ContainsRune(decoded, '\ufffd') {
			return run
		}
		return decoded
	})
}

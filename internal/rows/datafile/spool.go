package datafile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Spool is a file's rows as UTF-8 CSV with no header. Each line starts with a
// field that is always 0, so none is blank. Text may be in quotes, and NULL is nothing.
type Spool struct {
	Path string
	// Original is set in place of a copy, if the file is plain: below its first line, it is such CSV, but
	// for the first field, the Separator, blank lines and the Ending of its lines.
	Original, Separator, Ending string
	Columns                     []Column
	// Fields counts the values on a line. Any beyond Columns are NULL in every row.
	Fields int
	Rows   int64
	// LongestRow is in bytes. Multiline is set if some value has a line break.
	LongestRow int
	Multiline  bool
	Warnings   []fault.Message

	// given is the file as it was asked for, and file has what was worked out too.
	given, file File
	layout      layout
	// trailing are the lines of bare separators that no row follows.
	trailing tally
	signs    signs
	// quotesAll is set if the file has quotes around every field, and so no way to write NULL.
	quotesAll bool
	// copiesLines is set if lines that need no quotes are copied whole. No cell is typed then.
	copiesLines bool
	// partitions counts the last columns, which only the names of folders give.
	partitions int
	// parts are set if the rows are those of several files.
	parts []section
}

// section is the rows that one file gave to a spool.
type section struct {
	name, separator string
	// start counts the rows before them.
	start    int64
	trailing tally
	// blank is the row that a line of bare separators would be.
	blank []cell
}

func (s *Spool) sections() []section {
	if s.parts != nil {
		return s.parts
	}
	return []section{{s.file.Name, s.file.Separator, 0, s.trailing, make([]cell, s.Fields)}}
}

// eachSectionRow is eachRow with the index of the row's section.
func (s *Spool) eachSectionRow(ctx context.Context, use func(part int, row []cell) bool) error {
	part, done := 0, int64(0)
	return s.eachRow(ctx, func(row []cell) bool {
		for part+1 < len(s.parts) && s.parts[part+1].start <= done {
			part++
		}
		done++
		return use(part, row)
	})
}

// origin is what a file itself says about the type of a cell.
type origin uint8

const (
	null origin = 0
	// bare text, as in CSV, may stand for any type.
	bare origin = 1 << iota
	// excelText and jsonString are text, whatever they look like.
	excelText
	jsonString
	// typed text spells a number, boolean or date that the file stored as one.
	typed
	document
)

type cell struct {
	text   string
	origin origin
}

func allNull(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return c.origin != null })
}

func texts(cells []cell) []string {
	out := make([]string, len(cells))
	for i, c := range cells {
		out[i] = c.text
	}
	return out
}

type spoolWriter struct {
	Spool
	handle *os.File
	out    *bufio.Writer
	line   []byte
	// asWritten, if set, is the row being added, with commas between its values.
	asWritten string
	// places, if set, has the position in the file of each column.
	places []int
}

func newSpoolWriter(path string, from File) (*spoolWriter, error) {
	handle, err := os.Create(path)
	if err != nil {
		return nil, TempUnwritable(filepath.Dir(path), err)
	}
	return &spoolWriter{Spool: Spool{Path: path, file: from}, handle: handle, out: bufio.NewWriterSize(handle, 1<<18)}, nil
}

// TempUnwritable is the error for a temporary folder that cannot be written.
func TempUnwritable(dir string, err error) error {
	return fault.New(fault.OutputUnwritable, "cannot write work files in %s: %s; point TMPDIR at a folder with room", dir, fault.FileCause(err))
}

func (s *Spool) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fault.Text(format, args...))
}

// add takes a row with one cell for each column. A failure shows in close.
func (w *spoolWriter) add(row []cell) {
	rules := &w.file.Rules
	for i := range row {
		if rules.nulls != nil || rules.normalizers != nil {
			row[i] = rules.normalize(row[i])
		}
		w.Columns[i].observe(row[i])
	}
	switch {
	case w.Original != "":
		w.Rows++
	case w.asWritten == "":
		w.write(row)
	default:
		w.endLine(append(append(w.line[:0], "0,"...), w.asWritten...))
	}
}

func (w *spoolWriter) write(row []cell) {
	line := w.line[:0]
	line = append(line, '0')
	for _, c := range row {
		line = append(line, ',')
		if c.origin == null || c.origin == typed && c.text != "" && !strings.ContainsAny(c.text, "\",\r\n") {
			line = append(line, c.text...)
			continue
		}
		line = append(line, '"')
		copied := 0
		for j := range len(c.text) {
			switch c.text[j] {
			case '"':
				// The quote ends this part and starts the next, which doubles it.
				line, copied = append(line, c.text[copied:j+1]...), j
			case '\n', '\r':
				w.Multiline = true
			}
		}
		line = append(append(line, c.text[copied:]...), '"')
	}
	w.endLine(line)
}

func (w *spoolWriter) endLine(line []byte) {
	line = append(line, '\n')
	w.line = line
	w.Rows++
	w.LongestRow = max(w.LongestRow, len(line))
	_, _ = w.out.Write(line)
}

func (w *spoolWriter) close() error {
	if err := errors.Join(w.out.Flush(), w.handle.Close()); err != nil {
		return TempUnwritable(filepath.Dir(w.Path), err)
	}
	return nil
}

// eachRow reads the spool back until use returns false. What has no quotes there is typed, unless lines were copied.
func (s *Spool) eachRow(ctx context.Context, use func([]cell) bool) error {
	file := File{Path: s.Path, Separator: ",", Rules: Rules{escapes: noEscapes}}
	unquoted, lead := typed, 1
	if s.Original != "" {
		file.Path, file.Separator, lead = s.Original, s.Separator, 0
	}
	if s.copiesLines {
		unquoted = bare
	}
	err := file.withLines(ctx, func(text *lines) error {
		for reader := (records{file: file, lines: text, unquoted: unquoted}); ; {
			r, err := reader.next()
			if err == nil && s.Original != "" && (r.number == 1 || r.blank()) {
				continue
			}
			if err != nil || !use(r.cells[lead:lead+len(s.Columns)]) {
				return err
			}
		}
	})
	if err != nil && !errors.Is(err, io.EOF) {
		return s.file.failure(err)
	}
	return nil
}

func (w *spoolWriter) setHeader(names []string) error {
	if len(names) > maxColumns {
		return w.file.Unreadable("it has over %d columns, which is the limit; check that it is a %s file", maxColumns, w.file.Format)
	}
	w.Fields, w.Columns = len(names), make([]Column, len(names))
	for i, name := range names {
		w.Columns[i].Name, w.Columns[i].place = name, i+1
		if w.places != nil {
			w.Columns[i].place = w.places[i]
		}
		if w.layout.headless {
			w.Columns[i].Name = fmt.Sprint("column", w.Columns[i].place)
		}
	}
	return nil
}

// makeNamesUnique runs after the last row. Names must differ in more than case, so
// repeats get a number: by spelling first, which does not depend on column order.
func (s *Spool) makeNamesUnique() {
	path := s.file.Name
	// A separator at the end of every line makes no column.
	for n := len(s.Columns); n > 1 && s.Columns[n-1].Name == "" && s.Columns[n-1].origins == null; n-- {
		s.Columns = s.Columns[:n-1]
	}
	order := make([]int, len(s.Columns))
	written := map[string]bool{}
	for i, column := range s.Columns {
		order[i], written[strings.ToLower(strings.TrimSpace(column.Name))] = i, true
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Columns[a].Name, s.Columns[b].Name) })
	const mostTold = 10
	taken, trimmed, renamed := map[string]bool{"": true}, false, 0
	for _, i := range order {
		name := strings.TrimSpace(s.Columns[i].Name)
		trimmed = trimmed || name != s.Columns[i].Name
		if taken[strings.ToLower(name)] || strings.Contains(name, "\x00") {
			stem := cmp.Or(strings.ReplaceAll(name, "\x00", "_"), fmt.Sprint("column", s.Columns[i].place))
			name = stem
			for n := 2; taken[strings.ToLower(name)] || written[strings.ToLower(name)]; n++ {
				name = fmt.Sprint(stem, "_", n)
			}
			if renamed++; renamed <= mostTold {
				s.warn("column %d of %s has an empty or repeated name, and is called %q here; if the names are in another row, give %s", s.Columns[i].place, path, name, option.HeaderRow)
			}
		}
		s.Columns[i].Name, taken[strings.ToLower(name)] = name, true
	}
	if renamed > mostTold {
		s.warn("%s has %d more columns with an empty or repeated name", path, renamed-mostTold)
	}
	if trimmed {
		s.warn("%s has spaces around column names, which were dropped", path)
	}
}

// RowSpool writes a Spool of values whose types are known elsewhere.
type RowSpool struct {
	writer *spoolWriter
	cells  []cell
}

// NewRowSpool starts a spool whose rows have so many values.
func NewRowSpool(path string, values int) (*RowSpool, error) {
	writer, err := newSpoolWriter(path, File{})
	if err != nil {
		return nil, err
	}
	writer.Fields = values
	return &RowSpool{writer, make([]cell, values)}, nil
}

// Add fails as soon as the disk does, since the rows may keep coming for hours.
func (s *RowSpool) Add(row rows.Row) error {
	for i, value := range row {
		if s.cells[i] = (cell{text: value.Text, origin: bare}); value.Null {
			s.cells[i].origin = null
		}
	}
	s.writer.write(s.cells)
	// The buffer keeps its first error, and gives it for any later write.
	if _, err := s.writer.out.Write(nil); err != nil {
		return TempUnwritable(filepath.Dir(s.writer.Path), err)
	}
	return nil
}

// Close returns the spool. Calling it again only gives an error.
func (s *RowSpool) Close() (*Spool, error) { return &s.writer.Spool, s.writer.close() }

// Package datafile reads CSV, JSON Lines and Excel files for an engine to load.
//
// An engine's own readers guess: they skip lines, type a column from a sample,
// and round. So each file is read here in full and rewritten as a Spool, in one
// strict form, along with what is needed to give its columns lossless types.
package datafile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

const (
	// maxLineBytes bounds the memory that one record of a text file can take.
	maxLineBytes = 256 << 20
	maxColumns   = rows.MaxColumns
	// sheetColumns is as many as a spreadsheet has.
	sheetColumns = 16_384
)

// File is a data file and how to read it. Empty settings are worked out.
type File struct {
	// Path is never printed. Name is what messages call the file.
	Path, Name string
	Format     rows.Format
	Separator  string
	Encoding   charset.Encoding
	Sheet      string
	Rules      Rules
	// KnownColumns are columns that the user named. A line that has one is a header.
	KnownColumns []string
	// InPlace is set if the engine may open the file itself, so that a plain one needs no copy.
	InPlace bool
	// Parts, in place of a Path, are files that are read as one. Partitions are the columns whose values their folders give.
	Parts      []Part
	Partitions []string

	// partner is how the other side's engine writes files, if that is known.
	partner *rows.ExportStyle
	meter   *rows.Meter
}

var formats = map[string]rows.Format{
	".csv": rows.CSV, ".txt": rows.CSV, ".psv": rows.CSV,
	".tsv": rows.TSV, ".tab": rows.TSV,
	".parquet": rows.Parquet, ".pq": rows.Parquet,
	".jsonl": rows.JSONLines, ".ndjson": rows.JSONLines, ".json": rows.JSONLines,
	".xlsx": rows.Excel, ".xlsm": rows.Excel, ".xls": rows.Excel,
}

// FormatByName returns the format that a path's extension stands for, looking past .gz.
func FormatByName(path string) (rows.Format, bool) {
	format, ok := formats[filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))]
	return format, ok
}

// FormatOf returns the format of a file, by its name or else by its first bytes.
func FormatOf(file File) (rows.Format, error) {
	info, err := os.Stat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fault.New(fault.FileMissing, "there is no file %s; check the path", file.Name)
	case err != nil:
		return "", file.failure(err)
	case !info.Mode().IsRegular():
		return "", file.Unreadable("it is a folder, pipe or device; name one ordinary file")
	}
	head, err := Head(file.Path)
	if err != nil {
		return "", file.failure(err)
	}
	named, known := FormatByName(file.Path)
	switch {
	case IsDuckDB(head), IsSQLite(head):
		return "", fault.New(fault.SideInvalid, "%s is a database; give it with %s, %s or %s, and name a table in it", file.Name, option.DB, option.DB.For("source"), option.DB.For("target"))
	case known:
		return named, nil
	case bytes.HasPrefix(head, []byte("PAR1")):
		return rows.Parquet, nil
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return rows.Excel, nil
	case bytes.HasPrefix(head, []byte("{")), bytes.HasPrefix(head, []byte("[{")):
		return rows.JSONLines, nil
	}
	return rows.CSV, nil
}

// Head returns the first bytes of a file, enough to tell its kind.
func Head(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 16))
}

// IsDuckDB reports whether a Head is that of a DuckDB database.
func IsDuckDB(head []byte) bool { return len(head) >= 12 && string(head[8:12]) == "DUCK" }

// IsSQLite reports whether a Head is that of a SQLite database.
func IsSQLite(head []byte) bool { return bytes.HasPrefix(head, []byte("SQLite format 3\x00")) }

// Read rewrites a CSV, TSV, JSON Lines or Excel file as a spool at the given path.
func Read(ctx context.Context, file File, spoolPath string) (*Spool, error) {
	reader := read
	if file.Parts != nil && file.Format != rows.JSONLines {
		reader = readParts
	}
	spool, err := reader(ctx, file, spoolPath)
	if spool != nil && spool.Original != "" && err != nil {
		file.InPlace = false
		spool, err = reader(ctx, file, spoolPath)
	}
	if spool != nil && file.Parts == nil && file.Rules.escapes == "" {
		if escaped := readEscaped(ctx, file, spool, err != nil); escaped != nil {
			spool, err = escaped, nil
		}
	}
	if err != nil {
		return nil, err
	}
	spool.given = file
	return spool, nil
}

// read returns what it has learned of the file even if it fails.
func read(ctx context.Context, file File, spoolPath string) (*Spool, error) {
	writer, err := newSpoolWriter(spoolPath, file)
	if err != nil {
		return nil, err
	}
	switch file.Format {
	case rows.Excel:
		err = readExcel(ctx, writer)
	case rows.JSONLines:
		err = readJSONLines(ctx, writer)
	default:
		err = readDelimited(ctx, writer)
	}
	closeErr := writer.close()
	if err != nil {
		return &writer.Spool, file.failure(err)
	}
	writer.makeNamesUnique()
	return &writer.Spool, closeErr
}

// unit is what messages call a record.
func (f File) unit() string {
	if f.Format == rows.Excel {
		return "row"
	}
	return "line"
}

// Unreadable is the error for a file that cannot be read, with the cause and the next step.
func (f File) Unreadable(format string, args ...any) error {
	return fault.New(fault.FileUnreadable, "cannot read %s: "+format, append([]any{f.Name}, args...)...)
}

func (f File) notText() error {
	return f.Unreadable("it has zero bytes from its first line on, so it does not look like text; save it as %s, or name its encoding, such as utf-16le, with %s", f.Format, option.Encoding)
}

func (f File) tooWide(line int) error {
	return f.Unreadable("line %d takes it past %d columns, which is the limit; check that it is a %s file", line, maxColumns, f.Format)
}

func (f File) tooLong(what string, line int) error {
	return f.Unreadable("%s that starts on line %d is longer than %d MB, which is the limit; check that it is closed", what, line, maxLineBytes>>20)
}

// failure puts an error of reading into our own words.
func (f File) failure(err error) error {
	_, ours := errors.AsType[*fault.Error](err)
	malformed, isMalformed := errors.AsType[*charset.MalformedError](err)
	_, ofFile := errors.AsType[*fs.PathError](err)
	switch {
	case ours, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case isMalformed:
		return malformed.In(f.Name)
	case errors.Is(err, bufio.ErrTooLong):
		return f.Unreadable("a line is longer than %d MB; check that it is a %s file", maxLineBytes>>20, f.Format)
	case ofFile:
		return f.Unreadable("%s; check the file and its permissions", fault.FileCause(err))
	}
	return f.Unreadable("it is damaged, cut short or not in the %s format; save or copy it again", f.Format)
}

// IsSpooled reports whether there is a file that is read here, and not by the engine.
func (f File) IsSpooled() bool { return f.parts() != nil && f.Format != rows.Parquet }

// withBytes passes the file's content to use, unpacked if it is gzipped.
func (f File) withBytes(ctx context.Context, use func(io.Reader) error) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewReaderSize(withContext(ctx, file), 1<<18)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return use(buffered)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return err
	}
	return use(unpacked)
}

func withContext(ctx context.Context, r io.Reader) io.Reader {
	return cancellable(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	})
}

type cancellable func([]byte) (int, error)

func (c cancellable) Read(p []byte) (int, error) { return c(p) }

// withLines passes the file's text to use.
func (f File) withLines(ctx context.Context, use func(*lines) error) error {
	return f.withBytes(ctx, func(r io.Reader) error {
		text := newLines(f.Encoding.NewReader(r))
		if info, err := os.Stat(f.Path); err == nil && f.meter != nil {
			text.tell = func() {
				f.meter.Set(int64(text.number), int64(float64(text.number)*float64(info.Size())/float64(text.bytes)))
			}
		}
		err := use(text)
		// A failed read cuts the last line short, which is then no fault of the line.
		if readErr := text.scanner.Err(); readErr != nil {
			return readErr
		}
		return err
	})
}

// Watch returns a check that fails if the data file of a side has changed since. A file is read more than once,
// and a mix of its old and new rows could equal the other side though neither version does.
func Watch(files [2]File) (check func() error) {
	parts := slices.Concat(files[0].parts(), files[1].parts())
	before := make([]os.FileInfo, len(parts))
	for i, part := range parts {
		// A file that is missing fails when it is opened.
		before[i], _ = os.Stat(part.Path)
	}
	return func() error {
		for i, part := range parts {
			if before[i] != nil && Changed(part.Path, before[i]) {
				return fault.New(fault.TableUnreadable, "%s changed while it was read, so there is no result; run again once it is complete", part.Name)
			}
		}
		return nil
	}
}

// Changed reports whether a file was written to, replaced or removed since it was seen.
func Changed(path string, then os.FileInfo) bool {
	now, err := os.Stat(path)
	return err != nil || !os.SameFile(now, then) || now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime())
}

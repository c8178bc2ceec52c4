package datafile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// ParseSeparator reads a separator as a user types it.
func ParseSeparator(typed string) (string, error) {
	if typed == `\t` || strings.EqualFold(typed, "tab") {
		return "\t", nil
	}
	if utf8.RuneCountInString(typed) > 1 || strings.ContainsAny(typed, "\"\r\n") {
		return "", fault.New(fault.Usage, "%q cannot be a separator; give one character other than a quote, or the word tab", typed)
	}
	return typed, nil
}

// records splits lines into fields. encoding/csv would not do: it cannot tell
// an empty field from "", and it drops the CR of a line break inside quotes.
type records struct {
	file      File
	lines     *lines
	separator string
	// start is the line on which the last record began.
	start int
	cells []cell
}

// next returns io.EOF after the last record. The next call reuses the slice.
func (r *records) next() ([]cell, error) {
	rest, ok := r.lines.next()
	if !ok {
		return nil, io.EOF
	}
	r.start, r.cells = r.lines.number, r.cells[:0]
	for more := true; more; {
		if strings.HasPrefix(rest, `"`) {
			line := r.lines.number
			text, after, closed := r.quoted(rest[1:])
			if next, separated := strings.CutPrefix(after, r.separator); closed && (separated || withoutEnding(after) == "") {
				r.cells, rest, more = append(r.cells, cell{text, bare}), next, separated
				continue
			}
			if !closed || r.lines.number != line {
				return nil, r.file.unreadable("the quote that opens a field on line %d is not closed; inside quotes, write a quote as two", line)
			}
			// Text follows the closing quote, as in "Big" Joe, so the quotes belong to the value.
		}
		var text string
		if text, rest, more = strings.Cut(rest, r.separator); !more {
			text = withoutEnding(text)
		}
		if text == "" {
			r.cells = append(r.cells, cell{})
		} else {
			r.cells = append(r.cells, cell{text, bare})
		}
	}
	return r.cells, nil
}

// quoted reads up to a field's closing quote, over as many lines as it takes.
func (r *records) quoted(rest string) (text, after string, closed bool) {
	var long strings.Builder
	for long.Len() < maxLineBytes {
		part, after, found := strings.Cut(rest, `"`)
		if found && !strings.HasPrefix(after, `"`) {
			return long.String() + part, after, true
		}
		long.WriteString(part)
		if found {
			long.WriteByte('"')
			rest = after[1:]
		} else if rest, found = r.lines.next(); !found {
			break
		}
	}
	return "", "", false
}

func isBlank(record []cell) bool { return len(record) == 1 && strings.TrimSpace(record[0].text) == "" }

// header returns the first record that is not blank or Excel's "sep=;" hint.
func (r *records) header() ([]string, error) {
	for {
		record, err := r.next()
		if err != nil {
			return nil, err
		}
		hint := r.start == 1 && len(record) <= 2 && strings.HasPrefix(record[0].text, "sep=") && len(record[0].text) <= len("sep=;")
		if !isBlank(record) && !hint {
			return texts(record), nil
		}
	}
}

func readDelimited(ctx context.Context, file File, writer *spoolWriter) (err error) {
	if file, err = file.withEncoding(ctx, writer); err != nil {
		return err
	}
	if file.Separator == "" {
		if file.Separator, err = detectSeparator(ctx, file); err != nil {
			return err
		}
	}
	return file.withLines(ctx, func(text *lines) error {
		reader := records{file: file, lines: text, separator: file.Separator}
		names, err := reader.header()
		if errors.Is(err, io.EOF) {
			return file.unreadable("it is empty; even a table with no rows needs a header line")
		}
		if err != nil {
			return err
		}
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "\x00") }) {
			return file.unreadable("it does not look like text; save it as CSV, or name its encoding with --encoding")
		}
		writer.setHeader(names)
		return reader.copyTo(writer)
	})
}

func (r *records) copyTo(writer *spoolWriter) error {
	warned := false
	for width := len(writer.Columns); ; {
		record, err := r.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(record) == width:
			// With one column, a blank line is a row that holds NULL.
			writer.add(record)
			// Many writers of TSV never quote, so a lone quote may have joined rows.
			if r.separator == "\t" && r.lines.number > r.start && !warned {
				writer.warn("in %s, a quote on line %d opens a value that runs to line %d; if those are rows of their own, quote the quote", r.file.Path, r.start, r.lines.number)
				warned = true
			}
		case isBlank(record):
			writer.skipBlank(r.file.Path, "line", r.start)
		default:
			return r.file.unreadable("line %d has a different number of fields (%d) than the header (%d) when split at %q; "+
				"mend that line, remove any title above the header, or set --separator", r.start, len(record), width, r.separator)
		}
	}
}

// detectSeparator prefers a separator that splits the first records evenly,
// and then the one that gives the header the most fields.
func detectSeparator(ctx context.Context, file File) (string, error) {
	candidates := []string{",", "\t", ";", "|"}
	if file.Format == rows.TSV {
		candidates = []string{"\t", ",", ";", "|"}
	}
	best, bestWidth, bestEven := candidates[0], 1, false
	for _, separator := range candidates {
		var width int
		var even bool
		err := file.withLines(ctx, func(text *lines) error {
			width, even = (&records{file: file, lines: text, separator: separator}).measure()
			return nil
		})
		if err != nil {
			return "", err
		}
		if width > 1 && (even && !bestEven || even == bestEven && width > bestWidth) {
			best, bestWidth, bestEven = separator, width, even
		}
	}
	return best, nil
}

func (r *records) measure() (width int, even bool) {
	const sampled = 100
	names, err := r.header()
	if err != nil {
		return 0, false
	}
	for range sampled {
		record, err := r.next()
		if err != nil || len(record) != len(names) && !isBlank(record) {
			return len(names), errors.Is(err, io.EOF)
		}
	}
	return len(names), true
}

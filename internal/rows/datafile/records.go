package datafile

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unsafe"

	"github.com/sqlparity/sqlparity/internal/option"
)

// records splits lines into fields. encoding/csv would not do: it cannot tell
// an empty field from "", and it drops the CR of a line break inside quotes.
type records struct {
	file  File
	lines *lines
	// spaced is set if a space follows each separator.
	spaced bool
	// unquoted is the origin of a field with no quotes, and sawUnquoted is set by the first.
	unquoted    origin
	sawUnquoted bool
	skipped     tally
	cells       []cell
	signs       signs
	// The first record shows whether lines end in a lone CR, and whether quotes are text like any other.
	started, endsInCR, quoteless bool
	// simple is the last record's line, if it had no quote and so was only cut at each separator.
	simple string
	// line is the last record's first, and oddQuote is set once a field has a quote that does not enclose it.
	line     string
	oddQuote bool
}

func newRecords(file File, text *lines, spaced bool) *records {
	return &records{file: file, lines: text, spaced: spaced, unquoted: bare}
}

// next returns io.EOF after the last record. The next call reuses the cells.
func (r *records) next() (record, error) {
	rest, ok := r.firstLine()
	if !ok {
		return record{}, io.EOF
	}
	found, separator := record{number: r.lines.number, hashed: rest[0] == '#'}, r.file.Separator
	everywhere := r.file.Rules.escapes.everywhere()
	if !r.started {
		r.started, r.endsInCR = true, strings.HasSuffix(rest, "\r")
		r.quoteless = everywhere && separator == "\t" && !strings.Contains("\t"+rest, "\t\"")
	}
	if r.file.Rules.escapes == "" {
		r.noteSigns(rest)
	}
	r.cells, r.simple, r.line = r.cells[:0], "", rest
	var err error
	if len(separator) == 1 && !r.spaced && !everywhere && len(rest) < maxColumns && strings.IndexByte(rest, '"') < 0 {
		r.splitSimple(withoutEnding(rest), separator[0])
	} else {
		err = r.split(rest, &found)
	}
	found.cells = r.cells
	return found, err
}

// split reads a record that starts with rest, and takes further lines while a field is open.
func (r *records) split(rest string, found *record) error {
	for more := true; more; {
		if len(r.cells) > maxColumns {
			return r.file.tooWide(found.number)
		}
		if r.spaced && len(r.cells) > 0 {
			rest = r.afterSpace(rest, found)
		}
		value, after, err := r.field(rest)
		if err != nil {
			return err
		}
		r.cells = append(r.cells, value)
		rest, more = strings.CutPrefix(after, r.file.Separator)
	}
	return nil
}

func (r *records) opensQuote(rest string) bool { return !r.quoteless && strings.HasPrefix(rest, `"`) }

// field reads the field at the start of rest, and returns what follows it.
func (r *records) field(rest string) (_ cell, after string, err error) {
	separator := r.file.Separator
	switch escapes := r.file.Rules.escapes; {
	case escapes.everywhere(), escapes == sparkEscapes && r.opensQuote(rest):
		return r.escapedField(rest)
	case r.opensQuote(rest):
		line := r.lines.number
		text, after, err := r.quoted(rest[1:])
		if err != nil || strings.HasPrefix(after, separator) || withoutEnding(after) == "" {
			return cell{text, bare}, after, err
		}
		if r.lines.number != line {
			return cell{}, "", r.unclosed(line)
		}
		// Text follows the closing quote, as in "Big" Joe, so the quotes belong to the value.
		r.signs |= strayQuote
	}
	text, _, more := strings.Cut(rest, separator)
	if !more {
		text = withoutEnding(text)
	}
	r.sawUnquoted = r.sawUnquoted || more || len(r.cells) > 0 || text != ""
	r.oddQuote = r.oddQuote || strings.Contains(text, `"`)
	if text == "" {
		return cell{}, rest, nil
	}
	return cell{text, r.unquoted}, rest[len(text):], nil
}

func (r *records) splitSimple(line string, separator byte) {
	r.simple, r.sawUnquoted = line, r.sawUnquoted || line != ""
	cells := r.cells
	for more := true; more; {
		text := line
		end := strings.IndexByte(line, separator)
		if more = end >= 0; more {
			text, line = line[:end], line[end+1:]
		}
		if text == "" {
			cells = append(cells, cell{})
		} else {
			cells = append(cells, cell{text, r.unquoted})
		}
	}
	r.cells = cells
}

// firstLine returns that of the next record, passing over the lines that the user left out.
func (r *records) firstLine() (string, bool) {
	line, ok := r.lines.next()
	for ; ok && r.file.Rules.skips(r.lines.number); line, ok = r.lines.next() {
		if r.lines.number >= r.file.Rules.headerRow {
			r.skipped.add(r.lines.number)
		}
	}
	return line, ok
}

func (r *records) afterSpace(rest string, in *record) string {
	rest, found := strings.CutPrefix(rest, " ")
	in.spaced = in.spaced || found
	in.unspaced = in.unspaced || !found && withoutEnding(rest) != "" && rest[0] != '"' && !strings.HasPrefix(rest, r.file.Separator)
	return rest
}

// quoted reads up to a field's closing quote, over as many lines as it takes.
func (r *records) quoted(rest string) (text, after string, err error) {
	line := r.lines.number
	var long strings.Builder
	for long.Len() < maxLineBytes {
		part, after, found := strings.Cut(rest, `"`)
		if found && !strings.HasPrefix(after, `"`) {
			return long.String() + part, after, nil
		}
		long.WriteString(part)
		if found {
			long.WriteByte('"')
			rest = after[1:]
		} else if rest, found = r.lines.next(); !found {
			return "", "", r.unclosed(line)
		} else if strings.Contains(rest, `\"`) {
			r.signs |= backslash
		}
	}
	return "", "", r.file.tooLong("the quoted value", line)
}

func (r *records) unclosed(line int) error {
	return r.file.Unreadable("the quote that opens a field on line %d is not closed; inside quotes, write a quote as two, or give %s if a backslash escapes it", line, option.Escapes)
}

// lines reads text by lines that end in LF, CRLF or a lone CR.
type lines struct {
	scanner *bufio.Scanner
	// number is that of the last line read, from 1.
	number int
	bytes  int64
	// reusesBuffer is set if a line with no quote need only last until the next is read, which spares the collector.
	reusesBuffer bool
	// searched is how much of the coming line is known to hold no ending.
	searched int
	// tell, if set, is called now and then.
	tell func()
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, 1<<16), maxLineBytes)
	l.scanner.Split(l.split)
	return l
}

// next returns a line with its ending.
func (l *lines) next() (string, bool) {
	if !l.scanner.Scan() {
		return "", false
	}
	l.number++
	line := l.scanner.Bytes()
	if l.bytes += int64(len(line)); l.number%(1<<14) == 0 && l.tell != nil {
		l.tell()
	}
	if l.reusesBuffer && bytes.IndexByte(line, '"') < 0 {
		return unsafe.String(unsafe.SliceData(line), len(line)), true
	}
	return string(line), true
}

// split is given a long line again after every read, so it goes on from where it stopped.
func (l *lines) split(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if length := lineLength(data[l.searched:]); length > 0 {
		end = l.searched + length
	} else if !atEOF || end == 0 {
		// The last byte may be a CR, whose meaning depends on the next.
		l.searched = max(end-1, 0)
		return 0, nil, nil
	}
	l.searched = 0
	return end, data[:end], nil
}

// lineLength counts the ending too, and is 0 if there is none yet.
func lineLength(data []byte) int {
	length := bytes.IndexByte(data, '\n') + 1
	if length > 0 {
		data = data[:length]
	}
	if cr := bytes.IndexByte(data, '\r'); cr >= 0 && cr+1 < len(data) && data[cr+1] != '\n' {
		return cr + 1
	}
	return length
}

func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

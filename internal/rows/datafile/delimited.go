package datafile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// parseSeparator reads a separator as a user types it.
func parseSeparator(typed string) (string, error) {
	if typed == `\t` || strings.EqualFold(typed, "tab") {
		return "\t", nil
	}
	if utf8.RuneCountInString(typed) > 1 || strings.ContainsAny(typed, "\"\r\n") {
		return "", fault.New(fault.Usage, "%q cannot be a separator; give one character other than a quote, or the word tab", typed)
	}
	return typed, nil
}

func readDelimited(ctx context.Context, writer *spoolWriter) error {
	found, err := detectShape(ctx, writer.file)
	if err != nil {
		return err
	}
	writer.file.Separator = found.separator
	file := writer.file
	if found.spaced {
		writer.warn("%s has a space after each separator, which was dropped", file.Name)
	}
	return file.withLines(ctx, func(text *lines) error {
		reader := newRecords(file, text, found.spaced)
		defer func() { writer.signs = reader.signs }()
		header, err := reader.next()
		for err == nil && (header.number < found.first.number || isPreamble(header)) {
			header, err = reader.next()
		}
		switch {
		case errors.Is(err, io.EOF) && file.Rules.skips(text.number):
			return file.Unreadable("%s or %s leaves no header in its %d lines", option.HeaderRow, option.SkipRows, text.number)
		case errors.Is(err, io.EOF):
			return file.Unreadable("it is empty; even a table with no rows needs a header line")
		case err != nil:
			return err
		case !file.Rules.escapes.everywhere() && slices.ContainsFunc(header.cells, func(c cell) bool { return strings.Contains(c.text, "\x00") }):
			return file.notText()
		}
		rest, err := newBody(writer, found.layout)
		if err != nil {
			return err
		}
		reader.sawUnquoted = reader.sawUnquoted && found.headless
		return reader.copyTo(rest)
	})
}

// isPreamble reports whether a record is blank, or Excel's "sep=;" hint.
func isPreamble(r record) bool {
	first := r.cells[0].text
	return r.blank() || r.number == 1 && len(r.cells) <= 2 && strings.HasPrefix(first, "sep=") && len(first) <= len("sep=;")
}

func (r *records) copyTo(rest *body) error {
	rules := &r.file.Rules
	rest.copiesLines = rules.footer == 0 && rules.nulls == nil && rules.normalizers == nil
	// A footer is held back. All else that outlives its line is copied.
	r.lines.reusesBuffer = rules.footer == 0
	r.tryInPlace(rest)
	for warned := false; ; {
		before := rest.Rows
		record, err := r.next()
		if errors.Is(err, io.EOF) {
			rest.quotesAll = !r.sawUnquoted
			rest.skipped.merge(r.skipped)
			return rest.finish()
		}
		if err != nil {
			return err
		}
		if rest.copiesLines && rest.Original == "" {
			rest.asWritten = r.withCommas()
		}
		if err := rest.take(record); err != nil {
			return err
		}
		if rest.Original != "" && !r.staysPlain(record, rest, rest.Rows-before) {
			return errNotPlain
		}
		// Many writers of TSV never quote, so a lone quote may have joined rows.
		if r.lines.number > record.number && r.file.Separator == "\t" && !rules.escapes.everywhere() && !warned {
			rest.warn("in %s, a quote on line %d opens a value that runs to line %d; if those are rows of their own, quote the quote", r.file.Name, record.number, r.lines.number)
			warned = true
		}
	}
}

// withCommas returns the last record as a spool can hold it with no quotes, or else "".
func (r *records) withCommas() string {
	switch {
	case r.file.Separator == ",":
		return r.simple
	case strings.Contains(r.simple, ","):
		return ""
	}
	return strings.ReplaceAll(r.simple, r.file.Separator, ",")
}

// shape is what the first records of a text file look like, split in one way.
type shape struct {
	separator string
	spaced    bool
	layout
	// even is set if the records below the header have as many fields as it has.
	even bool
}

// detectShape prefers a separator that splits the first records evenly, then one
// that needs no title, and then the one that gives the header the most fields.
func detectShape(ctx context.Context, file File) (best shape, err error) {
	candidates := []string{",", "\t", ";", "|"}
	switch {
	case file.Separator != "":
		candidates = []string{file.Separator}
	case file.Format == rows.TSV:
		candidates = []string{"\t", ",", ";", "|"}
	}
	for i, separator := range candidates {
		file.Separator = separator
		found, err := measure(ctx, file, true)
		if err == nil && !found.spaced {
			found, err = measure(ctx, file, false)
		}
		if err != nil {
			return best, err
		}
		if i == 0 || len(found.first.cells) > 1 && slices.Compare(found.score(), best.score()) > 0 {
			best = found
		}
	}
	return best, nil
}

func (s shape) score() []int {
	score := []int{0, 0, len(s.first.cells), 0}
	if s.headless && s.separator != "," {
		// With no header to tell, a comma between digits is likelier a decimal mark.
		score[3] = 1
	}
	if s.even && len(s.first.cells) > 1 {
		score[0] = 1
		score[1] = -min(len(s.title), 1)
	}
	return score
}

// measure reads the first records. If asked to, it sees whether a space follows every separator in them.
func measure(ctx context.Context, file File, trySpaced bool) (found shape, err error) {
	const sampledBytes = 4 << 20
	found.separator = file.Separator
	err = file.withLines(ctx, func(text *lines) error {
		reader := newRecords(file, text, trySpaced)
		var sample []record
		var failure error
		for counted := 0; counted < sampled && len(sample) < 100*sampled && text.bytes < sampledBytes && failure == nil; {
			var r record
			if r, failure = reader.next(); failure == nil && !isPreamble(r) {
				if sample = append(sample, r.clone()); !r.prose() {
					counted++
				}
			}
		}
		if len(sample) == 0 {
			return nil
		}
		found.layout = findLayout(sample, &file)
		found.even = (failure == nil || errors.Is(failure, io.EOF)) &&
			!slices.ContainsFunc(found.below, func(r record) bool { return len(r.cells) != len(found.first.cells) && !r.prose() && r.filled() > 0 })
		found.spaced = found.first.spaced && !found.first.unspaced && !slices.ContainsFunc(found.below, func(r record) bool { return r.unspaced })
		return nil
	})
	return found, err
}

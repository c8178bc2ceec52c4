package datafile

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fileio/charset"
)

// errNotPlain has a file read again, and copied.
var errNotPlain = errors.New("the file is not plain")

// tryInPlace is called after the header. It writes no copy of a file that any strict reader would read as this one does.
func (r *records) tryInPlace(rest *body) {
	file := r.file
	if !file.InPlace {
		return
	}
	head, _ := Head(file.Path)
	// Those start gzip, and the byte order marks of UTF-16 and UTF-32.
	utf8 := file.Encoding == charset.Encoding{} && len(head) > 0 && strings.IndexByte("\x1f\xfe\xff\x00", head[0]) < 0
	everyLine := r.lines.number == 1 && !rest.layout.headless && file.Rules.skipped == nil
	ending := r.line[len(withoutEnding(r.line)):]
	if utf8 && everyLine && rest.copiesLines && file.Rules.escapes == "" && !r.spaced && !r.oddQuote &&
		slices.Contains([]string{",", ";", "|", "\t"}, file.Separator) && len(rest.Columns) > 1 && strings.HasSuffix(ending, "\n") {
		rest.Original, rest.Separator, rest.Ending, rest.LongestRow = file.Path, file.Separator, strings.Clone(ending), len(r.line)
	}
}

// staysPlain reports whether a record is one line, with the file's ending, that gave a row or holds nothing.
func (r *records) staysPlain(last record, rest *body, added int64) bool {
	rest.LongestRow = max(rest.LongestRow, len(r.line))
	ending := r.line[len(withoutEnding(r.line)):]
	return !r.oddQuote && r.lines.number == last.number && (ending == rest.Ending || ending == "") && (added == 1 || r.line == rest.Ending)
}

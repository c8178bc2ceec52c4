package datafile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// Settings settle what a file leaves in doubt. Each is as the user typed it, or empty.
type Settings struct {
	Separator, Encoding, Sheet, HeaderRow, SkipRows, DateFormat, DecimalMark, Null, Normalize, Escapes string
	NoHeader                                                                                           bool
}

// Texts lists what was typed.
func (s Settings) Texts() []string {
	return []string{s.Separator, s.Encoding, s.Sheet, s.HeaderRow, s.SkipRows, s.DateFormat, s.DecimalMark, s.Null, s.Normalize, s.Escapes}
}

// NewFile checks the settings, and finds the file's format. name is what messages call it.
func NewFile(path, name string, s Settings) (File, error) {
	separator, separatorErr := parseSeparator(s.Separator)
	rules, rulesErr := s.rules()
	encoding, encodingErr := charset.Lookup(s.Encoding)
	file := File{Path: path, Name: name, Separator: separator, Encoding: encoding, Sheet: s.Sheet, Rules: rules}
	err := cmp.Or(separatorErr, rulesErr, encodingErr)
	if err == nil {
		file.Format, err = FormatOf(file)
	}
	return file, err
}

// Rules are Settings that were understood.
type Rules struct {
	// headerRow counts from 1, and is 0 if it is to be found.
	headerRow int
	// headed is set if there is known to be a header, wherever it is.
	noHeader, headed bool
	escapes          escaping
	// skipped holds ranges of row numbers, and footer counts rows from the end.
	skipped   [][2]int
	footer    int
	skipEmpty bool
	// skipNone keeps the comments and last lines of separators that would be left out.
	skipNone bool
	// dates and numbers are nil if they are to be found.
	dates, numbers *notation
	nulls          []string
	normalizers    []exact.Normalizer
}

// emptyWord stands for empty text, which shells and URLs make hard to pass.
const emptyWord = "empty"

func (s Settings) rules() (rules Rules, err error) {
	if s.HeaderRow != "" {
		if rules.headerRow, err = strconv.Atoi(s.HeaderRow); err != nil || rules.headerRow < 1 {
			return rules, fault.New(fault.Usage, "%s is %q; give the number of the line or row that names the columns, from 1", option.HeaderRow, s.HeaderRow)
		}
	}
	if rules.noHeader = s.NoHeader; s.NoHeader && s.HeaderRow != "" {
		return rules, fault.New(fault.Usage, "%s and %s contradict each other; give one for a side, and leave out a title with %s", option.NoHeader, option.HeaderRow, option.SkipRows)
	}
	if rules.escapes = escaping(strings.ToLower(s.Escapes)); !slices.Contains([]escaping{"", noEscapes, sparkEscapes, mysqlEscapes, batchEscapes}, rules.escapes) {
		return rules, fault.New(fault.Usage, "%s is %q; give none, spark, mysql or mysql-batch", option.Escapes, s.Escapes)
	}
	for _, item := range items(s.SkipRows) {
		if !rules.addSkip(item) {
			return rules, fault.New(fault.Usage, "%s has %q; give numbers such as 2 or 5-9, -1 for the last row, or the word empty or none", option.SkipRows, item)
		}
	}
	if rules.dates = dateFormats[strings.ToLower(s.DateFormat)]; rules.dates == nil && s.DateFormat != "" {
		return rules, fault.New(fault.Usage, "%s is %q; give dmy, mdy, ymd or serial", option.DateFormat, s.DateFormat)
	}
	if rules.numbers = decimalMarks[strings.ToLower(s.DecimalMark)]; rules.numbers == nil && s.DecimalMark != "" {
		return rules, fault.New(fault.Usage, "%s is %q; give point or comma", option.DecimalMark, s.DecimalMark)
	}
	for _, item := range items(s.Null) {
		if item == emptyWord {
			item = ""
		}
		rules.nulls = append(rules.nulls, item)
	}
	var known bool
	if rules.normalizers, known = exact.Normalizers(s.Normalize); !known && s.Normalize != "" {
		return rules, fault.New(fault.Usage, "%s is %q; give any of spaces, newlines, unicode and punctuation", option.Normalize, s.Normalize)
	}
	return rules, nil
}

func items(list string) []string {
	if list == "" {
		return nil
	}
	found := strings.Split(list, ",")
	for i := range found {
		found[i] = strings.TrimSpace(found[i])
	}
	return found
}

func (r *Rules) addSkip(item string) bool {
	if item == emptyWord || item == "none" {
		r.skipEmpty, r.skipNone = r.skipEmpty || item == emptyWord, item != emptyWord
		return true
	}
	from, to, isRange := strings.Cut(item, "-")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	switch {
	case from == "":
		r.footer = last
		return lastErr == nil && last > 0
	case !isRange:
		last = first
	case to == "":
		last = math.MaxInt
	}
	r.skipped = append(r.skipped, [2]int{first, last})
	return firstErr == nil && first > 0 && last >= first
}

// skips reports whether the user left out the line or row with this number.
func (r *Rules) skips(number int) bool {
	for _, span := range r.skipped {
		if span[0] <= number && number <= span[1] {
			return true
		}
	}
	return number < r.headerRow
}

// normalize applies the normalizers and the words for NULL to a cell of text.
func (r *Rules) normalize(c cell) cell {
	if c.origin&(bare|excelText|jsonString) == 0 {
		return c
	}
	padded := c.origin == bare && c.text != ""
	for _, n := range r.normalizers {
		c.text = n.Apply(c.text)
	}
	// A field of nothing but padding is an empty field.
	if padded && c.text == "" || slices.Contains(r.nulls, c.text) {
		return cell{}
	}
	return c
}

package datafile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// convertNotations rewrites the numbers and dates that the spools have in local notations, where the
// column's partner holds numbers or dates too. A side with no spool is described by its table.
// Which notation a column has is decided by its own file alone, never by what would match.
func convertNotations(ctx context.Context, spools [2]*Spool, tables [2]rows.Table, pairs []rows.Pair) error {
	var readings, chosen [2][]reading
	partners := [2]map[int]reading{{}, {}}
	for side, table := range tables {
		chosen[side] = make([]reading, len(table.Columns))
		for i, column := range table.Columns {
			plain := reading{kind: family(column.Kind), declared: true}
			if spools[side] != nil {
				plain = spools[side].Columns[i].plainReading()
			}
			readings[side] = append(readings[side], plain)
		}
	}
	for _, pair := range pairs {
		partners[0][pair.Source], partners[1][pair.Target] = readings[1][pair.Target], readings[0][pair.Source]
	}
	if err := forSpools(spools, func(side int) error { return spools[side].read(ctx, readings[side], partners[side]) }); err != nil {
		return err
	}
	for _, pair := range pairs {
		for side := range spools {
			i := pair.Of(side)
			own, other := readings[side][i], readings[1-side][pair.Of(1-side)]
			switch {
			case own.kind != other.kind && !other.empty, own.weak && other.weak:
			case own.obstacle != nil && (own.doubtful || other.obstacle == nil):
				spools[side].warn("column %q of %s %s", tables[side].Columns[i].Name, cmp.Or(own.part, spools[side].file.Name), *own.obstacle)
			case own.obstacle == nil && other.obstacle == nil:
				chosen[side][i] = own
			}
			if style := tables[1-side].Exports; style != nil && spools[side] != nil && chosen[side][i].notation == nil {
				chosen[side][i] = spools[side].Columns[i].exported(style.Readers[pair.Of(1-side)])
			}
		}
	}
	return forSpools(spools, func(side int) error { return spools[side].rewrite(ctx, chosen[side]) })
}

// exported reads a column as its partner's engine writes that type. A value that is not so written stays as it is.
func (c *Column) exported(read func(string) (string, bool)) reading {
	if read == nil || !c.untyped() || !c.profile.has(text) {
		return reading{}
	}
	return reading{declared: true, notation: &notation{plain: func(text string) (string, bool) {
		if plain, ok := read(text); ok {
			return plain, true
		}
		return text, true
	}}}
}

func forSpools(spools [2]*Spool, step func(side int) error) error {
	return forBoth(func(side int) error {
		if spools[side] == nil {
			return nil
		}
		return step(side)
	})
}

// rewrite puts a spool with plain spellings in the place of this one.
func (s *Spool) rewrite(ctx context.Context, chosen []reading) error {
	var changed []int
	for i, r := range chosen {
		if r.notation != nil {
			changed = append(changed, i)
		}
		if r.notation != nil && !r.declared {
			s.warn("column %q of %s was read as %s", s.Columns[i].Name, cmp.Or(r.part, s.file.Name), r.describe())
		}
	}
	if changed == nil {
		return nil
	}
	writer, err := newSpoolWriter(s.Path+"-plain", File{})
	if err != nil {
		return err
	}
	writer.Columns = make([]Column, len(s.Columns))
	err = s.eachSectionRow(ctx, func(part int, row []cell) bool {
		for _, i := range changed {
			if plain, ok := cmp.Or(chosen[i].inPart[part], chosen[i].notation).convert(row[i]); ok && row[i].origin != null {
				row[i] = cell{plain, bare}
			} else {
				// The scan let nothing else through but what stands for NULL.
				row[i] = cell{}
			}
			writer.Columns[i].observe(row[i])
		}
		writer.write(row)
		return true
	})
	if err := errors.Join(err, writer.close()); err != nil {
		return err
	}
	for _, i := range changed {
		s.Columns[i].origins, s.Columns[i].profile = writer.Columns[i].origins, writer.Columns[i].profile
	}
	_ = os.Remove(s.Path)
	s.Original, s.Path, s.Fields, s.LongestRow, s.Multiline = "", writer.Path, len(s.Columns), writer.LongestRow, writer.Multiline
	return nil
}

// reading is what a column holds, and how it is written.
type reading struct {
	kind rows.Kind
	// declared is set if the side itself gives the type, and empty if it has only NULLs.
	declared, empty bool
	// notation is nil if the values are to stay as they are.
	notation *notation
	example  string
	// inPart has each section's notation, if they were read apart. part names the one that the rest tells of.
	inPart map[int]*notation
	part   string
	// obstacle says why the column is not read as its kind, and what would settle that.
	obstacle *fault.Message
	// doubtful is set if the obstacle is that there are two readings.
	doubtful bool
	// weak is set if the values could as well be text, so that the partner must confirm them.
	weak bool
}

// plainReading is what a column holds if no notation is considered.
func (c *Column) plainReading() reading {
	_, kind := c.profile.fit(c.origins == typed)
	return reading{kind: family(kind), declared: c.origins == typed, empty: c.origins == null}
}

// describe finishes the sentence "it was read as".
func (r reading) describe() string {
	if plain, ok := r.notation.plain(r.example); ok && plain != r.example {
		return fmt.Sprintf("%s, so that %q is %s", r.notation.name, r.example, plain)
	}
	return map[rows.Kind]string{rows.Number: "numbers", rows.Timestamp: "dates", rows.Boolean: "booleans"}[r.kind] +
		", though the file has text there; empty text is NULL"
}

// read corrects the plain readings of the columns that have partners.
func (s *Spool) read(ctx context.Context, readings []reading, partners map[int]reading) error {
	scans := make([]*notationScan, len(s.Columns))
	for i := range s.Columns {
		scans[i] = s.newScan(&s.Columns[i], partners[i].kind)
	}
	byPart, err := s.scanParts(ctx, scans)
	if err = cmp.Or(err, s.take(ctx, scans)); err != nil {
		return err
	}
	mixed := s.mixesNotations(scans, byPart)
	for i, partner := range partners {
		column, v := &s.Columns[i], scans[i]
		switch {
		case column.profile.only(numeric) && partner.kind == rows.Timestamp && (v == nil || len(v.fitting) == 0):
			readings[i] = reading{kind: rows.Timestamp, obstacle: new(fault.Text(
				"has numbers where the other side has dates; if they are a spreadsheet's day numbers, give %s serial", option.DateFormat))}
		case v != nil && mixed && fitsEachPart(byPart, i):
			readings[i] = s.concludeByPart(i, byPart, partner, readings[i])
		case v != nil && s.mayConvert(column, v, partner):
			readings[i] = s.conclude(column, v, scans, readings[i])
		}
	}
	return nil
}

// mayConvert keeps as text what a file calls text, where it could have stored a number or a boolean.
func (s *Spool) mayConvert(column *Column, v *notationScan, partner reading) bool {
	switch {
	case column.untyped(), v.kind == rows.Timestamp, v.kind == rows.Number && s.file.Rules.numbers != nil:
		return true
	case column.origins&jsonString != 0:
		return false
	}
	return v.example != "" || column.origins&typed != 0 || partner.declared
}

func (s *Spool) conclude(column *Column, v *notationScan, scans []*notationScan, plain reading) reading {
	r := reading{kind: v.kind, example: cmp.Or(v.doubt, v.example)}
	var given *notation
	var setting option.Option
	switch v.kind {
	case rows.Number:
		given, setting = s.file.Rules.numbers, option.DecimalMark
	case rows.Timestamp:
		given, setting = s.file.Rules.dates, option.DateFormat
	default:
	}
	fileNotation := v.fileNotation(scans)
	switch {
	case v.kind == rows.Other, len(v.fitting) == 0 && v.example == "":
		return plain
	case len(v.fitting) == 0:
		r.obstacle = new(fault.Text("was compared as text, since %q is not written like %q; mend it, or if it means no value, give it to %s", brief(v.mismatch), v.example, option.Null))
	case slices.Contains(v.fitting, given):
		r.notation = given
	case given != nil && given != serialDates && v.example != "" && v.fitting[0] != compactDates:
		r.obstacle = new(fault.Text("was compared as text, since it does not fit the %s given; set that for each side with its source and target forms", setting))
	case v.shortYear != "":
		r.obstacle = new(fault.Text("was compared as text, since %q has no century; give %s dmy, mdy or ymd to read such years as 1950 to 2049", v.shortYear, option.DateFormat))
	case v.doubt == "" || len(v.fitting) == 1:
		r.notation = v.fitting[0]
	case given == nil && slices.Contains(v.fitting, fileNotation):
		r.notation = fileNotation
	case v.example == "":
		r.notation = decimalPoint
	case v.kind == rows.Number:
		r.doubtful, r.obstacle = true, new(fault.Text("was compared as text, since %q can be read in two ways; give %s point or comma", v.doubt, option.DecimalMark))
	default:
		r.doubtful, r.obstacle = true, new(fault.Text("was compared as text, since %q could have the day or the month first; give %s dmy or mdy", v.doubt, option.DateFormat))
	}
	if r.notation == decimalPoint && !column.profile.has(text) {
		return plain
	}
	// 1,10 may be a list, except where a decimal comma is why fields end in semicolons. T and F may be codes.
	r.weak = given == nil && (r.notation == decimalComma && s.file.Separator != ";" && column.profile.has(text) || r.notation == truthWords && v.example != "")
	return r
}

// brief cuts a value for a message.
func brief(text string) string {
	const most = 60
	if cut := fmt.Sprintf("%.*s", most, text); cut != text {
		return cut + "…"
	}
	return text
}

// notationScan finds the notations in which every value of a column can be read.
type notationScan struct {
	// fitting are the notations that no value has ruled out. They are of one kind once a value was seen.
	fitting []*notation
	kind    rows.Kind
	// example is the first value that is not plain, and misfit the one that left no notation.
	example, mismatch string
	// doubt is the first value on which the notations disagree.
	doubt string
	// shortYear is a date that lacks its century.
	shortYear string
}

// newScan returns nil for a column that needs no second look, as nearly all do.
func (s *Spool) newScan(column *Column, partner rows.Kind) *notationScan {
	p, rules := &column.profile, &s.file.Rules
	switch {
	case column.origins&document != 0:
	case p.only(numeric) && partner == rows.Timestamp && rules.dates == serialDates:
		return &notationScan{fitting: []*notation{serialDates}}
	case p.only(numeric) && partner == rows.Timestamp && column.untyped():
		return &notationScan{fitting: []*notation{compactDates}}
	case p.only(finite) && column.untyped() && p.writtenScale == 3 && (rules.numbers == decimalComma || rules.numbers == nil && s.mayHaveDecimalComma()):
		return &notationScan{fitting: []*notation{decimalPoint, decimalComma}}
	case p.has(text) && partner == rows.Timestamp && rules.dates == serialDates && reads(serialDates, p.firstText):
		return &notationScan{fitting: []*notation{serialDates}}
	case p.has(text) && (s.standsForNull(column, p.firstText) || slices.ContainsFunc(textNotations, func(n *notation) bool { return reads(n, p.firstText) })):
		return &notationScan{fitting: slices.Clone(textNotations)}
	}
	return nil
}

func reads(n *notation, text string) bool {
	_, ok := n.plain(text)
	return ok
}

func (s *Spool) mayHaveDecimalComma() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return reads(decimalComma, c.profile.firstText) })
}

// standsForNull reports whether empty text is how this file writes a missing number or date.
func (s *Spool) standsForNull(column *Column, text string) bool {
	return text == "" && (s.quotesAll || s.file.Rules.escapes.everywhere() || column.origins&excelText != 0)
}

// take runs the scans, which are by column, over the rows.
func (s *Spool) take(ctx context.Context, scans []*notationScan) error {
	if !slices.ContainsFunc(scans, (*notationScan).open) {
		return nil
	}
	return s.eachRow(ctx, func(row []cell) bool {
		s.observe(scans, row)
		return slices.ContainsFunc(scans, (*notationScan).open)
	})
}

func (v *notationScan) open() bool { return v != nil && len(v.fitting) > 0 }

func (s *Spool) observe(scans []*notationScan, row []cell) {
	for i, v := range scans {
		if v.open() && row[i].origin != null && !s.standsForNull(&s.Columns[i], row[i].text) {
			v.observe(row[i])
		}
	}
}

// convert reads a cell in a notation. A number that the file stored as one has no decimal comma.
func (n *notation) convert(c cell) (string, bool) {
	if c.origin == typed && n == decimalComma {
		n = decimalPoint
	}
	return n.plain(c.text)
}

func (v *notationScan) observe(c cell) {
	var first string
	v.fitting = slices.DeleteFunc(v.fitting, func(n *notation) bool {
		plain, ok := n.convert(c)
		switch {
		case !ok:
			return true
		case first == "":
			first, v.kind = plain, n.kind
		case plain != first && v.doubt == "":
			v.doubt = c.text
		}
		return false
	})
	if len(v.fitting) == 0 {
		v.mismatch = c.text
		return
	}
	if _, isNumber := exact.ParseNumber(c.text); first == c.text || isNumber && v.kind == rows.Number {
		return
	}
	if v.example == "" {
		v.example = c.text
	}
	switch {
	case v.kind == rows.Number && v.doubt == "" && strings.Contains(c.text, " "):
		// It could be a telephone number.
		v.doubt = c.text
	case v.kind == rows.Timestamp && v.shortYear == "" && v.fitting[0] != serialDates && !fullYear.MatchString(c.text):
		v.shortYear = c.text
	}
}

// proven returns the notation that the values themselves show the file to use, or nil.
func (v *notationScan) proven() *notation {
	if v == nil || len(v.fitting) != 1 || v.example == "" || v.shortYear != "" {
		return nil
	}
	return v.fitting[0]
}

// fileNotation returns the notation that the file's other columns of this sort all prove, or nil.
func (v *notationScan) fileNotation(scans []*notationScan) (found *notation) {
	for _, other := range scans {
		n := other.proven()
		if n == nil || n.kind != v.kind || v.kind == rows.Timestamp && dateShape(other.example) != dateShape(v.doubt) {
			continue
		}
		if found != nil && found != n {
			return nil
		}
		found = n
	}
	return found
}

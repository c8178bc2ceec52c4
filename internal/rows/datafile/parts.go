package datafile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Part is one of several files that are read as one.
type Part struct {
	// Path is never printed. Name is what messages call it.
	Path, Name string
	// Partition has a value for each of the whole's Partitions.
	Partition rows.Row
}

// NewParts is NewFile for several files, which must have one format.
func NewParts(name string, parts []Part, s Settings) (whole File, err error) {
	if whole, err = NewFile(parts[0].Path, parts[0].Name, s); err != nil {
		return whole, err
	}
	whole.Path, whole.Name, whole.Parts = "", name, parts
	for _, part := range parts {
		format, known := FormatByName(part.Name)
		if !known {
			format, err = FormatOf(File{Path: part.Path, Name: part.Name})
		}
		if err == nil && format != whole.Format {
			err = whole.Unreadable("%s is %s and %s is %s; choose the files of one table with a pattern, or compare a folder of tables with data-diff", parts[0].Name, whole.Format, part.Name, format)
		}
		if err != nil {
			return whole, err
		}
	}
	return whole, nil
}

// Paths lists the file, or its parts.
func (f File) Paths() (paths []string) {
	for _, part := range f.parts() {
		paths = append(paths, part.Path)
	}
	return paths
}

// parts has one for a plain file.
func (f File) parts() []Part {
	if f.Path != "" {
		return []Part{{Path: f.Path, Name: f.Name}}
	}
	return f.Parts
}

// only is a part, to be read as the whole is.
func (f File) only(part Part) File {
	f.Path, f.Name, f.Parts, f.Partitions = part.Path, part.Name, nil, nil
	return f
}

// PartitionColumn types a partition's values, which are text that may stand for any type.
func (f File) PartitionColumn(i int) rows.Column {
	column := Column{Name: f.Partitions[i], ofFolders: true}
	for _, part := range f.Parts {
		column.observe(f.partitionCell(part, i))
	}
	if typed := column.Alone(); !typed.Exponents {
		return typed.Column
	}
	return column.asText().Column
}

// PartitionValue is NULL also for a word that the user says means that.
func (f File) PartitionValue(part Part, i int) rows.Value {
	c := f.partitionCell(part, i)
	return rows.Value{Text: c.text, Null: c.origin == null}
}

func (f File) partitionCell(part Part, i int) cell {
	if value := part.Partition[i]; !value.Null && !slices.Contains(f.Rules.nulls, value.Text) {
		return cell{value.Text, bare}
	}
	return cell{}
}

// placePartitions returns where each partition's column is among names, to which it adds those that are not.
func (f File) placePartitions(names *[]string) (places []int) {
	for _, name := range f.Partitions {
		places = append(places, placeOf(names, name))
	}
	return places
}

func placeOf(names *[]string, name string) int {
	if at := slices.IndexFunc(*names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		return at
	}
	*names = append(*names, name)
	return len(*names) - 1
}

// blank leaves a row only a part's partition, whose values give way to any that the file has itself.
func (f File) blank(row []cell, part Part, places []int) []cell {
	clear(row)
	for i, at := range places {
		row[at] = f.partitionCell(part, i)
	}
	return row
}

// piece is a part that has been read as a file of its own.
type piece struct {
	Part
	*Spool
}

// again reads a piece under other rules.
func (p piece) again(ctx context.Context, change func(*Rules)) error {
	change(&p.given.Rules)
	spool, err := Read(ctx, p.given, p.Spool.Path)
	if err == nil {
		*p.Spool = *spool
	}
	return err
}

// readParts spools each part of a table whose parts may have headers, and joins their columns by name.
func readParts(ctx context.Context, whole File, spoolPath string) (*Spool, error) {
	var pieces []piece
	for i, part := range whole.Parts {
		file := whole.only(part)
		// Spark leaves a file for a task that had no rows.
		if file.isEmpty(ctx) {
			continue
		}
		// What was learned of the header holds for the first part. The others may go on from it.
		file.Rules.headed = file.Rules.headed && pieces == nil
		spool, err := Read(ctx, file, fmt.Sprint(spoolPath, "-", i))
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{part, spool})
	}
	if err := settleEscapes(ctx, pieces); err != nil {
		return nil, err
	}
	if err := settleHeaders(ctx, pieces, whole); err != nil {
		return nil, err
	}
	return joinPieces(ctx, pieces, whole, spoolPath)
}

func (f File) isEmpty(ctx context.Context) bool {
	return errors.Is(f.withBytes(ctx, func(r io.Reader) error {
		_, err := io.ReadFull(r, make([]byte, 1))
		return err
	}), io.EOF)
}

// settleEscapes reads all parts with the escapes that one has proved.
func settleEscapes(ctx context.Context, pieces []piece) error {
	at := slices.IndexFunc(pieces, func(p piece) bool { return p.file.Rules.escapes != "" })
	for i := 0; i < len(pieces) && at >= 0; i++ {
		if pieces[i].file.Rules.escapes == "" {
			if err := pieces[i].again(ctx, func(r *Rules) { r.escapes = pieces[at].file.Rules.escapes }); err != nil {
				return err
			}
		}
	}
	return nil
}

// settleHeaders takes a part's first line for a header if its values prove that, if it has a name that is
// known, or if all parts start alike. Spark writes no header unless it is asked to, and split leaves only the first.
func settleHeaders(ctx context.Context, pieces []piece, whole File) error {
	if len(pieces) < 2 || whole.Rules.noHeader {
		return nil
	}
	named := func(p piece, names []string) int { return countNamed(texts(p.layout.first.cells), names) }
	known := map[string]bool{}
	alike := !slices.ContainsFunc(pieces, func(p piece) bool {
		return p.layout.headless || named(p, texts(pieces[0].layout.first.cells))*2 <= len(p.layout.first.cells)
	})
	for _, p := range pieces {
		if alike || p.layout.proven && !p.layout.headless || named(p, whole.KnownColumns) > 0 {
			for _, name := range texts(p.layout.first.cells) {
				known[name] = true
			}
		}
	}
	names := slices.Collect(maps.Keys(known))
	for _, p := range pieces {
		count := named(p, names)
		headed := count*2 > len(p.layout.first.cells) || count > 0 && !p.layout.headless
		if headed == p.layout.headless {
			if err := p.again(ctx, func(r *Rules) { r.headed, r.noHeader = headed, !headed }); err != nil {
				return err
			}
			if !headed {
				p.warn("%s seems to have no header, so its first line was read as a row; if it names the columns, give %s 1", p.Name, option.HeaderRow)
			}
		}
		p.layout.proven = headed
	}
	return nil
}

// placeColumns returns the names of all columns, and where each piece's are among them.
func placeColumns(pieces []piece, whole File) (names []string, places [][]int, err error) {
	model := max(slices.IndexFunc(pieces, func(p piece) bool { return !p.layout.headless }), 0)
	for _, p := range pieces {
		columns := p.Columns
		if p.layout.headless {
			if columns = pieces[model].Columns; len(columns) != len(p.Columns) {
				return nil, nil, whole.Unreadable("%s has %d columns and no header to name them, and %s has %d; give each file a header, and %s 1",
					p.Name, len(p.Columns), pieces[model].Name, len(columns), option.HeaderRow)
			}
		}
		own := make([]int, len(columns))
		for i, column := range columns {
			if own[i] = i; i >= len(names) || names[i] != column.Name {
				own[i] = placeOf(&names, column.Name)
			}
		}
		if places = append(places, own); len(names) > maxColumns {
			return nil, nil, whole.Unreadable("its files have over %d columns between them, which is the limit; check that they are of one table", maxColumns)
		}
	}
	return names, places, nil
}

func joinPieces(ctx context.Context, pieces []piece, whole File, spoolPath string) (*Spool, error) {
	names, places, err := placeColumns(pieces, whole)
	if err != nil {
		return nil, err
	}
	writer, err := newSpoolWriter(spoolPath, whole)
	if err != nil {
		return nil, err
	}
	if pieces == nil {
		return &writer.Spool, writer.close()
	}
	header := make([]cell, len(names))
	for i, name := range names {
		header[i].text = name
	}
	partitions := whole.placePartitions(&names)
	err = writer.setHeader(names)
	writer.layout = pieces[0].layout
	writer.markPartitions(len(header))
	if writer.layout.headless = !slices.ContainsFunc(pieces, func(p piece) bool { return !p.layout.headless }); len(pieces) > 1 && !writer.layout.headless {
		writer.layout.first.cells, writer.layout.proven = header, true
	}
	writer.file.Separator, writer.file.Rules.escapes, writer.copiesLines = pieces[0].file.Separator, pieces[0].file.Rules.escapes, whole.Format != rows.Excel
	for i := 0; i < len(pieces) && err == nil; i++ {
		if i > 0 {
			writer.layout.title = slices.Concat(writer.layout.title, pieces[i].layout.title)
		}
		err = writer.append(ctx, pieces[i], places[i], whole.blank(make([]cell, len(names)), pieces[i].Part, partitions))
	}
	if at := slices.IndexFunc(places, func(own []int) bool { return len(own) < len(header) }); at >= 0 {
		writer.Warnings = append(writer.Warnings, LacksColumns(pieces[at].Name, whole.Name))
	}
	return &writer.Spool, cmp.Or(err, writer.close())
}

// markPartitions is told how many columns the files have themselves.
func (s *Spool) markPartitions(own int) {
	for i := own; i < len(s.Columns); i++ {
		s.Columns[i].ofFolders = true
		s.partitions++
	}
}

// LacksColumns is the warning for a table whose parts have different columns.
func LacksColumns(part, whole string) fault.Message {
	return fault.Text("the files of %s differ in their columns; one that a file such as %s lacks is NULL in its rows", whole, part)
}

var sparkPart = regexp.MustCompile(`part-\d{5,}-(tid-\d+-)?[[:xdigit:]]{8}-[[:xdigit:]]{4}-[^/]*$`)

// append copies a piece's rows into their places in a blank row, and removes its spool.
func (w *spoolWriter) append(ctx context.Context, p piece, places []int, row []cell) error {
	// Of each sort of warning, one part's are enough.
	told := w.Warnings
	for _, warning := range p.Warnings {
		if !slices.ContainsFunc(told, func(m fault.Message) bool { return m.Format == warning.Format }) {
			w.Warnings = append(w.Warnings, warning)
		}
	}
	if w.quotesAll = w.quotesAll || p.quotesAll && p.Rows > 0; sparkPart.MatchString(p.Name) {
		// Spark pads no file, so its lines of bare separators are rows.
		if err := p.addRows(make([]cell, p.Fields), p.trailing.count); err != nil {
			return err
		}
		p.trailing = tally{}
	}
	for i, at := range places {
		row[at] = cell{}
		w.Columns[at].absorb(&p.Columns[i])
	}
	for i, c := range row {
		if p.Rows > 0 {
			w.Columns[i].observe(c)
		}
	}
	w.parts = append(w.parts, section{p.Name, p.file.Separator, w.Rows, p.trailing, slices.Clone(row)})
	defer os.Remove(p.Spool.Path)
	return p.eachRow(ctx, func(own []cell) bool {
		for i, at := range places {
			row[at] = own[i]
		}
		w.write(row)
		return true
	})
}

// absorb takes in what is known of the same column in another part.
func (c *Column) absorb(other *Column) {
	firstText := c.profile.firstText
	if !c.profile.has(text) {
		firstText = other.profile.firstText
	}
	c.origins, c.profile = c.origins|other.origins, c.profile.merged(other.profile)
	c.profile.firstText = firstText
}

package datafile

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// member is a name and the JSON text of its value.
type member struct{ name, value string }

// jsonKinds is a set of the kinds of value that a column holds.
type jsonKinds uint8

const (
	jsonStrings jsonKinds = 1 << iota
	jsonNumbers
	jsonBooleans
	jsonNested
)

func kindOf(value string) jsonKinds {
	switch value[0] {
	case 'n':
		return 0
	case '"':
		return jsonStrings
	case 't', 'f':
		return jsonBooleans
	case '{', '[':
		return jsonNested
	}
	return jsonNumbers
}

// readJSONLines reads the file twice, since the last line can add a column or
// show that one holds several kinds of value.
func readJSONLines(ctx context.Context, writer *spoolWriter) error {
	file := writer.file
	if file.Rules.headerRow != 0 || file.Rules.footer != 0 {
		writer.warn("%s is JSON, so %s and counting %s from the end do not apply to it", file.Name, option.HeaderRow, option.SkipRows)
	}
	file.Rules.headerRow = 0
	found := jsonColumns{file: file, positions: map[string]int{}}
	skipped, err := eachObject(ctx, file, found.add)
	if err != nil {
		return err
	}
	writer.warnSkipped(skipped, "line")
	var partitions []int
	names, own := found.names, len(found.names)
	writer.parts = found.parts
	if found.count > 0 {
		partitions = file.placePartitions(&names)
	}
	if err := writer.setHeader(names); err != nil {
		return err
	}
	writer.markPartitions(own)
	row := make([]cell, len(names))
	_, err = eachObject(ctx, file, func(part Part, _ int, members []member) error {
		file.blank(row, part, partitions)
		for _, m := range members {
			i, known := found.positions[m.name]
			if !known {
				return file.Unreadable("it changed while it was read; run again once it is complete")
			}
			row[i] = jsonCell(m.value, found.kinds[i])
		}
		writer.add(row)
		return nil
	})
	return err
}

// jsonColumns is what the objects read so far have shown.
type jsonColumns struct {
	file      File
	names     []string
	kinds     []jsonKinds
	positions map[string]int
	// lastSeen holds the count of objects at which each name last came.
	lastSeen []int64
	count    int64
	parts    []section
}

func (c *jsonColumns) add(part Part, line int, members []member) error {
	if c.parts == nil || c.parts[len(c.parts)-1].name != part.Name {
		c.parts = append(c.parts, section{name: part.Name, start: c.count})
	}
	c.count++
	for _, m := range members {
		i, known := c.positions[m.name]
		if !known {
			i = c.place(m.name)
			c.positions[m.name] = i
		}
		switch {
		case i == maxColumns:
			return c.file.only(part).tooWide(line)
		case c.lastSeen[i] == c.count:
			return c.file.only(part).Unreadable("line %d has the name %q twice; keep one", line, m.name)
		}
		c.kinds[i], c.lastSeen[i] = c.kinds[i]|kindOf(m.value), c.count
	}
	return nil
}

// place adds a column, unless only earlier parts have had it, in another case.
func (c *jsonColumns) place(name string) int {
	start := c.parts[len(c.parts)-1].start
	for i := 0; start > 0 && i < len(c.names); i++ {
		if c.lastSeen[i] <= start && strings.EqualFold(c.names[i], name) {
			return i
		}
	}
	c.names, c.kinds, c.lastSeen = append(c.names, name), append(c.kinds, 0), append(c.lastSeen, 0)
	return len(c.names) - 1
}

func jsonCell(value string, column jsonKinds) cell {
	switch {
	case value == "null":
		return cell{}
	case column == jsonStrings:
		return cell{unquoteJSON(value), jsonString}
	case column == jsonNumbers, column == jsonBooleans:
		return cell{value, typed}
	}
	return cell{value, document}
}

func unquoteJSON(quoted string) (text string) {
	if !strings.Contains(quoted, `\`) {
		return strings.Trim(quoted, `"`)
	}
	_ = json.Unmarshal([]byte(quoted), &text)
	return text
}

// maxJSONDepth is how deep arrays and objects may nest.
const maxJSONDepth = 1000

// objects cuts a file into its objects: one after another, or in one array, on any number of lines.
type objects struct {
	file File
	use  func(line int, members []member) error
	// open has the earlier lines of the object that began on line start.
	open         strings.Builder
	start, depth int
	// inArray and afterArray say where the reading is, if the file is an array.
	inArray, afterArray bool
	members             []member
}

// eachObject reads all parts in one go, since a column's type rests on the values of all.
func eachObject(ctx context.Context, whole File, use func(part Part, line int, members []member) error) (skipped tally, err error) {
	for _, part := range whole.parts() {
		o := objects{file: whole.only(part), use: func(line int, members []member) error { return use(part, line, members) }}
		if err := o.file.withLines(ctx, func(text *lines) error { return o.read(text, &skipped) }); err != nil {
			return skipped, o.file.failure(err)
		}
	}
	return skipped, nil
}

func (o *objects) read(text *lines, skipped *tally) error {
	for line, ok := text.next(); ok; line, ok = text.next() {
		if o.file.Rules.skips(text.number) {
			skipped.add(text.number)
		} else if err := o.scan(line, text.number); err != nil {
			return err
		}
	}
	if o.depth > 0 {
		return o.malformed(o.start)
	}
	if o.inArray {
		return o.file.Unreadable("its array is not closed; check that it was written in full")
	}
	return nil
}

func (o *objects) malformed(line int) error {
	return o.file.Unreadable("what starts on line %d is not a whole JSON object; mend it, or leave the line out with %s", line, option.SkipRows)
}

func (o *objects) scan(line string, number int) error {
	from := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case o.depth == 0 && c == '{' && !o.afterArray:
			o.start, o.depth, from = number, 1, i
		case o.depth == 0 && startsComment(line[i:]):
			return nil
		case c == 0 && number == 1:
			return o.file.notText()
		case o.depth == 0:
			if !o.between(c) {
				return o.malformed(number)
			}
		case c == '"':
			i = closingQuote(line, i)
		case c == '{' || c == '[':
			if o.depth++; o.depth > maxJSONDepth {
				return o.file.Unreadable("line %d nests over %d deep, which is the limit", number, maxJSONDepth)
			}
		case c == '}' || c == ']':
			if o.depth--; o.depth == 0 {
				if err := o.finish(line[from : i+1]); err != nil {
					return err
				}
			}
		}
	}
	if o.depth > 0 {
		if o.open.WriteString(line[from:]); o.open.Len() > maxLineBytes {
			return o.file.tooLong("the object", o.start)
		}
	}
	return nil
}

func startsComment(text string) bool { return text[0] == '#' || strings.HasPrefix(text, "//") }

// between reports whether a byte may stand outside the objects.
func (o *objects) between(c byte) bool {
	switch {
	case c == '[' && o.start == 0 && !o.inArray && !o.afterArray:
		o.inArray = true
	case c == ']' && o.inArray:
		o.inArray, o.afterArray = false, true
	default:
		return strings.IndexByte(" \t\r\n,", c) >= 0
	}
	return true
}

func closingQuote(text string, opening int) int {
	i := opening + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

func (o *objects) finish(object string) error {
	if o.open.Len() > 0 {
		object = o.open.String() + object
		o.open.Reset()
	}
	// Python and DuckDB write a bare NaN, which strict JSON lacks.
	if !json.Valid([]byte(exact.QuoteNonFinite(object))) {
		return o.malformed(o.start)
	}
	if exact.HasLoneSurrogate(object) {
		return o.file.Unreadable(`line %d has a \u escape for half of a character; mend or remove it`, o.start)
	}
	o.members = splitObject(o.members[:0], object)
	for i, m := range o.members {
		// This cannot wait for the spool, since an "NA" among numbers would make their column JSON.
		if o.file.Rules.nulls != nil && m.value[0] == '"' && o.file.Rules.normalize(cell{unquoteJSON(m.value), jsonString}).origin == null {
			o.members[i].value = "null"
		}
	}
	return o.use(o.start, o.members)
}

// splitObject appends the members of a valid object, in order and with repeats.
func splitObject(members []member, object string) []member {
	var name string
	depth, start, colon := 0, 1, false
	for i := 1; i < len(object); i++ {
		switch c := object[i]; {
		case c == '"':
			i = closingQuote(object, i)
		case c == '{' || c == '[':
			depth++
		case depth > 0:
			if c == '}' || c == ']' {
				depth--
			}
		case c == ':':
			name, start, colon = unquoteJSON(strings.TrimSpace(object[start:i])), i+1, true
		case colon && (c == ',' || c == '}'):
			members, start = append(members, member{name, strings.TrimSpace(object[start:i])}), i+1
		}
	}
	return members
}

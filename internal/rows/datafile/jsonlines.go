package datafile

import (
	"context"
	"encoding/json"
	"strings"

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
func readJSONLines(ctx context.Context, file File, writer *spoolWriter) (err error) {
	if file, err = file.withEncoding(ctx, writer); err != nil {
		return err
	}
	var names []string
	var kinds []jsonKinds
	var lastLine []int
	positions := map[string]int{}
	err = eachObject(ctx, file, func(line int, members []member) error {
		for _, m := range members {
			i, known := positions[m.name]
			if !known {
				i, positions[m.name] = len(names), len(names)
				names, kinds, lastLine = append(names, m.name), append(kinds, 0), append(lastLine, 0)
			}
			if lastLine[i] == line {
				return file.unreadable("line %d has the name %q twice; keep one", line, m.name)
			}
			kinds[i], lastLine[i] = kinds[i]|kindOf(m.value), line
		}
		return nil
	})
	if err != nil {
		return err
	}
	writer.setHeader(names)
	row := make([]cell, len(names))
	return eachObject(ctx, file, func(_ int, members []member) error {
		clear(row)
		for _, m := range members {
			i, known := positions[m.name]
			if !known {
				return file.unreadable("it changed while it was read; run again once it is complete")
			}
			row[i] = jsonCell(m.value, kinds[i])
		}
		writer.add(row)
		return nil
	})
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

func eachObject(ctx context.Context, file File, use func(line int, members []member) error) error {
	return file.withLines(ctx, func(text *lines) error {
		var members []member
		for line, ok := text.next(); ok; line, ok = text.next() {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			// Python and DuckDB write a bare NaN, which strict JSON lacks.
			if line[0] != '{' || !json.Valid([]byte(exact.QuoteNonFinite(line))) {
				return file.unreadable("line %d is not one whole JSON object; JSON Lines has one object on each line, with no array around them", text.number)
			}
			if exact.HasLoneSurrogate(line) {
				return file.unreadable(`line %d has a \u escape for half of a character; mend or remove it`, text.number)
			}
			members = splitObject(members[:0], line)
			if err := use(text.number, members); err != nil {
				return err
			}
		}
		return nil
	})
}

// splitObject appends the members of a valid object, in order and with repeats.
func splitObject(members []member, object string) []member {
	var name string
	depth, start, colon := 0, 1, false
	for i := 1; i < len(object); i++ {
		switch c := object[i]; {
		case c == '"':
			for i++; object[i] != '"'; i++ {
				if object[i] == '\\' {
					i++
				}
			}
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

package tsql

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// sizing is how the catalog prints a type's size.
type sizing int

const (
	unsized   sizing = iota
	length           // (n) or (max), 1 if left out
	precision        // (p, s), (18, 0) if left out
	fraction         // (n), 7 if left out
	mantissa         // real or float, by the number of bits
	dimensions
)

var builtInTypes = map[string]sizing{
	"bigint": unsized, "bit": unsized, "date": unsized, "datetime": unsized, "geography": unsized,
	"geometry": unsized, "hierarchyid": unsized, "image": unsized, "int": unsized, "json": unsized,
	"money": unsized, "ntext": unsized, "real": unsized, "smalldatetime": unsized, "smallint": unsized,
	"smallmoney": unsized, "sql_variant": unsized, "sysname": unsized, "text": unsized,
	"timestamp": unsized, "tinyint": unsized, "uniqueidentifier": unsized, "xml": unsized,
	"binary": length, "char": length, "nchar": length, "nvarchar": length, "varbinary": length, "varchar": length,
	"decimal": precision, "numeric": precision,
	"datetime2": fraction, "datetimeoffset": fraction, "time": fraction,
	"float":  mantissa,
	"vector": dimensions,
}

var typeSynonyms = map[string]string{
	"double precision": "float", "character": "char", "dec": "decimal", "integer": "int", "ncharacter": "nchar", "rowversion": "timestamp",
}

// spelledOutTypes is searched in order, so a phrase precedes its own prefix.
var spelledOutTypes = []struct {
	phrase []string
	name   string
}{
	{[]string{"NATIONAL", "CHARACTER", "VARYING"}, "nvarchar"},
	{[]string{"NATIONAL", "CHAR", "VARYING"}, "nvarchar"},
	{[]string{"NATIONAL", "CHARACTER"}, "nchar"},
	{[]string{"NATIONAL", "CHAR"}, "nchar"},
	{[]string{"NATIONAL", "TEXT"}, "ntext"},
	{[]string{"NCHAR", "VARYING"}, "nvarchar"},
	{[]string{"CHARACTER", "VARYING"}, "varchar"},
	{[]string{"CHAR", "VARYING"}, "varchar"},
	{[]string{"BINARY", "VARYING"}, "varbinary"},
	{[]string{"DOUBLE", "PRECISION"}, "float"},
}

// parseType reads a type and spells it as the catalog would.
func parseType(c *cursor) schema.Type {
	first := c.peek()
	for _, spelled := range spelledOutTypes {
		if first.is(spelled.phrase[0]) && c.accept(spelled.phrase...) {
			return parseSize(c, spelled.name)
		}
	}
	parts := c.dottedName("a data type")
	if len(parts) == 1 || strings.EqualFold(parts[0], "sys") {
		name := strings.ToLower(parts[len(parts)-1])
		if canonical, ok := typeSynonyms[name]; ok {
			name = canonical
		}
		if _, ok := builtInTypes[name]; ok {
			return parseSize(c, name)
		}
	}
	if c.at("(") {
		c.fail("only a built-in type takes a size, and this is not one")
	}
	return schema.Type{Schema: qualify(parts, schema.DefaultSchema).Schema, Name: parts[len(parts)-1]}
}

func parseSize(c *cursor, name string) schema.Type {
	start := c.i
	inside := c.optionalGroup()
	if name == "xml" {
		return schema.Type{Name: name, XMLSchema: c.textFrom(start)}
	}
	spelled, ok := formatType(name, sizeArguments(inside))
	if !ok || c.i > start && len(inside) == 0 {
		c.i = start
		c.fail("this is not a size that the type takes")
	}
	return schema.Type{Name: spelled}
}

// sizeArguments splits at commas, and gives each number one spelling.
func sizeArguments(inside []token) []string {
	if len(inside) == 0 {
		return nil
	}
	args := strings.Split(join(inside), ",")
	for i, arg := range args {
		args[i] = strings.TrimSpace(arg)
		if n, err := strconv.Atoi(args[i]); err == nil {
			args[i] = strconv.Itoa(n)
		} else if !strings.Contains(arg, "$(") {
			args[i] = strings.ToLower(args[i])
		}
	}
	return args
}

func formatType(name string, args []string) (string, bool) {
	switch builtInTypes[name] {
	case length:
		if len(args) == 1 && args[0] == "max" {
			return name + "(max)", strings.Contains(name, "var")
		}
		return withSize(name, args, "1")
	case precision:
		return withSize(name, args, "18", "0")
	case fraction:
		return withSize(name, args, "7")
	case mantissa:
		if len(args) == 0 {
			return name, true
		}
		bits, err := strconv.Atoi(args[0])
		if bits <= 24 {
			name = "real"
		}
		return name, err == nil && len(args) == 1 && bits >= 1 && bits <= 53
	case dimensions:
		if len(args) == 2 && args[1] != "float32" {
			return fmt.Sprintf("%s(%s, %s)", name, args[0], args[1]), true
		}
		return withSize(name, args[:min(1, len(args))], "")
	default:
		return name, len(args) == 0
	}
}

func withSize(name string, args []string, sizes ...string) (string, bool) {
	valid := len(args) <= len(sizes)
	copy(sizes, args)
	for _, size := range sizes {
		_, err := strconv.ParseUint(size, 10, 32)
		valid = valid && (err == nil || variable.MatchString(size))
	}
	return name + "(" + strings.Join(sizes, ", ") + ")", valid
}

// TakesCollation reports whether a COLLATE clause may follow the type.
func TakesCollation(t schema.Type) bool {
	return t.Schema == "" && (strings.Contains(t.Name, "char") || strings.HasSuffix(t.Name, "text") || t.Name == "sysname")
}

// BuiltInType reports whether a word is the name of a type that every database has.
func BuiltInType(word string) bool {
	word = strings.ToLower(word)
	_, known := builtInTypes[word]
	return known || typeSynonyms[word] != ""
}

// BuiltInTypes lists their names, in no order.
func BuiltInTypes() []string { return slices.Collect(maps.Keys(builtInTypes)) }

package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Field is a column of a Delta table, or a member of one.
type Field struct {
	// Stored and ID find it in a file.
	Name, Stored string
	ID           int64
	// Type is as DuckDB spells it, or one of the nested ones.
	Type string
	// Members are a struct's fields, a list's element, or a map's key and value.
	Members []Field
	// Partition is set if the log has its values, and the files do not.
	Partition bool
}

// The types that have members, and the one whose values are all NULL.
const (
	Struct = "STRUCT"
	List   = "LIST"
	Map    = "MAP"
	Void   = `"NULL"`
)

var primitives = map[string]string{
	"string": "VARCHAR", "binary": "BLOB", "boolean": "BOOLEAN", "byte": "TINYINT", "short": "SMALLINT", "integer": "INT", "long": "BIGINT",
	"float": "FLOAT", "double": "DOUBLE", "date": "DATE", "timestamp": "TIMESTAMP WITH TIME ZONE", "timestamp_ntz": "TIMESTAMP",
	"variant": "VARIANT", "void": Void, "decimal": "DECIMAL(10,0)",
}

var decimalType = regexp.MustCompile(`(?i)^decimal\(\s*(\d{1,2})\s*,\s*(\d{1,2})\s*\)$`)

// primitive is empty for a type that is not known.
func primitive(name string) string {
	if whole, scale, ok := digitsOf(name); ok && whole >= 0 && whole+scale > 0 && whole+scale <= 38 {
		return fmt.Sprintf("DECIMAL(%d,%d)", whole+scale, scale)
	}
	return primitives[name]
}

func digitsOf(decimal string) (whole, scale int, ok bool) {
	parts := decimalType.FindStringSubmatch(decimal)
	if parts == nil {
		return 0, 0, false
	}
	precision, _ := strconv.Atoi(parts[1])
	scale, _ = strconv.Atoi(parts[2])
	return precision - scale, scale, true
}

// Widens reports whether a column can change from one of DuckDB's types to another and lose no value. Delta allows no other change.
func Widens(from, to string) bool {
	integers := []string{"TINYINT", "SMALLINT", "INT", "BIGINT"}
	rank := slices.Index(integers, from)
	whole, scale, fromDecimal := digitsOf(from)
	if rank >= 0 {
		whole = []int{3, 5, 10, 19}[rank]
	}
	switch toWhole, toScale, toDecimal := digitsOf(to); {
	case from == to, from == Void:
		return true
	case toDecimal:
		return (rank >= 0 || fromDecimal) && toWhole >= whole && toScale >= scale
	case to == "DOUBLE":
		return from == "FLOAT" || rank >= 0 && from != "BIGINT"
	}
	return rank >= 0 && slices.Index(integers, to) > rank || from == "DATE" && to == "TIMESTAMP"
}

// schemaType is the name of a type, or an object that describes a nested one.
type schemaType struct {
	name   string
	nested struct {
		Type                            string
		Fields                          []schemaField
		ElementType, KeyType, ValueType *schemaType
	}
}

// maxSchemaDepth bounds the work on a type, each level of which is parsed again by the one above.
const maxSchemaDepth = 200

func (t *schemaType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	return json.Unmarshal(data, &t.nested)
}

type schemaField struct {
	Name     string
	Type     *schemaType
	Metadata struct {
		ID           *int64                              `json:"delta.columnMapping.id"`
		PhysicalName string                              `json:"delta.columnMapping.physicalName"`
		TypeChanges  []struct{ FromType, ToType string } `json:"delta.typeChanges"`
	}
}

var errSchema = errors.New("its schema is in a form that is not known")

// parseSchema returns an error of our own words.
func parseSchema(text string, mapped bool) ([]Field, error) {
	var root schemaType
	if json.Unmarshal([]byte(text), &root) != nil || root.nested.Type != "struct" {
		return nil, errSchema
	}
	table, err := root.field(Field{}, mapped, 0)
	return table.Members, err
}

// field gives a field its type.
func (t *schemaType) field(f Field, mapped bool, depth int) (_ Field, err error) {
	if t == nil || depth > maxSchemaDepth {
		return f, errSchema
	}
	var members []*schemaType
	switch t.nested.Type {
	case "struct":
		f.Type = Struct
		f.Members, err = t.fields(mapped, depth)
		return f, err
	case "array":
		f.Type, members = List, []*schemaType{t.nested.ElementType}
	case "map":
		f.Type, members = Map, []*schemaType{t.nested.KeyType, t.nested.ValueType}
	default:
		if f.Type = primitive(t.name); f.Type == "" {
			return f, fmt.Errorf("column %q has the type %q, which is not supported", f.Name, cmp.Or(t.name, t.nested.Type))
		}
	}
	for _, member := range members {
		typed, err := member.field(Field{Name: f.Name}, mapped, depth+1)
		if err != nil {
			return f, err
		}
		typed.Name = ""
		f.Members = append(f.Members, typed)
	}
	return f, nil
}

func (t *schemaType) fields(mapped bool, depth int) (fields []Field, err error) {
	taken := map[string]bool{"": true}
	for _, own := range t.nested.Fields {
		f := Field{Name: own.Name, Stored: own.Name}
		if taken[strings.ToLower(f.Name)] || strings.Contains(f.Name, "\x00") || mapped && (own.Metadata.ID == nil || own.Metadata.PhysicalName == "") {
			return nil, errSchema
		}
		if taken[strings.ToLower(f.Name)] = true; mapped {
			f.Stored, f.ID = own.Metadata.PhysicalName, *own.Metadata.ID
		}
		for _, change := range own.Metadata.TypeChanges {
			if from := primitive(change.FromType); from == "" || !Widens(from, primitive(change.ToType)) {
				return nil, fmt.Errorf("column %q was changed from %q to %q, a type widening that is not supported", f.Name, change.FromType, change.ToType)
			}
		}
		if f, err = own.Type.field(f, mapped, depth+1); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	if fields == nil {
		return nil, errors.New("its schema, or a struct in it, has no column, which is not supported")
	}
	return fields, nil
}

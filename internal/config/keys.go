package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// The decoder compares each key of a mapping with every other, and keeps a message for each equal pair.
const (
	mostKeys   = 20_000
	mostValues = 500_000
)

// census refuses a document that would take long to decode. It counts an alias as all that it stands for.
type census struct{ values int }

func (c *census) take(node *yaml.Node) (problem string) {
	if c.values++; c.values > mostValues {
		return fmt.Sprintf("it has over %s values with its aliases written out, which is the limit", humanize.Comma(mostValues))
	}
	if node = cmp.Or(node.Alias, node); node.Kind == yaml.MappingNode {
		if len(node.Content) > 2*mostKeys {
			return fmt.Sprintf("line %d starts a mapping of over %s keys, which is the limit", node.Line, humanize.Comma(mostKeys))
		}
		seen := map[string]bool{}
		for pair := range slices.Chunk(node.Content, 2) {
			if seen[pair[0].Value] {
				return fmt.Sprintf("line %d repeats a key; keep one", pair[0].Line)
			}
			seen[pair[0].Value] = true
		}
	}
	for _, inner := range node.Content {
		if problem := c.take(inner); problem != "" {
			return problem
		}
	}
	return ""
}

// unknownKey finds the first key that t, or a type inside it, has no field for.
func unknownKey(node *yaml.Node, t reflect.Type) string {
	node = cmp.Or(node.Alias, node)
	for i := 0; node.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice && i < len(node.Content); i++ {
		if problem := unknownKey(node.Content[i], t.Elem()); problem != "" {
			return problem
		}
	}
	if node.Kind != yaml.MappingNode || t.Kind() != reflect.Struct && t.Kind() != reflect.Map {
		return ""
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, values, inner := pair[0], pair[1:], t
		switch {
		case key.Value == "<<":
			// It merges one mapping, or a list of them.
			if pair[1].Kind == yaml.SequenceNode {
				values = pair[1].Content
			}
		case t.Kind() == reflect.Map:
			inner = t.Elem()
		default:
			fields := fieldsOf(t)
			if inner = fields[key.Value]; inner == nil {
				return fmt.Sprintf("line %d has the unknown key %q; the nearest keys are %s", key.Line,
					fault.ScrubArguments(key.Value, []string{key.Value}), strings.Join(fault.Nearest(key.Value, slices.Collect(maps.Keys(fields))), ", "))
			}
		}
		for _, value := range values {
			if problem := unknownKey(value, inner); problem != "" {
				return problem
			}
		}
	}
	return ""
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if key := keyOf(field); key != "" {
			fields[key] = field.Type
		}
	}
	return fields
}

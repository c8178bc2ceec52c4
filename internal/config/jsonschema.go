package config

import (
	"encoding/json"
	"reflect"
	"strings"
)

// shape is a JSON Schema.
type shape = map[string]any

// JSONSchema describes the file for editors. choices has values to offer for some keys.
func JSONSchema(choices map[string][]string) string {
	root := shapeOf(reflect.TypeFor[File](), nil, choices)
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", DefaultName
	root["properties"].(shape)["version"].(shape)["const"] = Version
	// Maps of plain values always encode.
	text, _ := json.MarshalIndent(root, "", "  ")
	return string(text) + "\n"
}

// shapeOf follows the decoder, which takes any scalar for text, and an empty value for anything.
func shapeOf(t reflect.Type, values []string, choices map[string][]string) shape {
	of := func(inner reflect.Type) shape { return shapeOf(inner, values, choices) }
	switch t {
	case reflect.TypeFor[List]():
		return shape{"anyOf": []shape{of(t.Elem()), of(reflect.TypeFor[[]string]())}}
	case reflect.TypeFor[Renames]():
		return shape{"anyOf": []shape{of(reflect.TypeFor[List]()), of(reflect.TypeFor[map[string]string]())}}
	case reflect.TypeFor[Rules]():
		return shape{"anyOf": []shape{of(reflect.TypeFor[List]()), of(reflect.TypeFor[map[string]List]())}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return of(t.Elem())
	case reflect.Bool:
		return shape{"type": []string{"boolean", "null"}}
	case reflect.Int:
		return shape{"type": []string{"integer", "null"}}
	case reflect.Slice:
		return shape{"type": []string{"array", "null"}, "items": of(t.Elem())}
	case reflect.Map:
		return shape{"type": []string{"object", "null"}, "additionalProperties": of(t.Elem())}
	case reflect.Struct:
		properties := shape{}
		for field := range t.Fields() {
			if key := keyOf(field); key != "" {
				own := shapeOf(field.Type, choices[key], choices)
				own["description"], properties[key] = field.Tag.Get("doc"), own
			}
		}
		return shape{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	default:
		text := shape{"type": []string{"string", "number", "boolean", "null"}}
		if values != nil {
			text["examples"] = values
		}
		return text
	}
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

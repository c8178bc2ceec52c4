package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

// samples has a value for each form that a schema allows, at any depth.
func samples(t *testing.T, s shape) (values []any) {
	t.Helper()
	if version, ok := s["const"]; ok {
		return []any{version}
	}
	forms, _ := s["anyOf"].([]any)
	for _, form := range forms {
		values = append(values, samples(t, form.(shape))...)
	}
	types, _ := s["type"].([]any)
	for _, name := range types {
		values = append(values, map[any]any{"string": "a", "number": 0.5, "integer": 2, "boolean": true, "array": []any{}, "object": shape{}}[name])
	}
	if items, ok := s["items"].(shape); ok {
		for _, value := range samples(t, items) {
			values = append(values, []any{value})
		}
	}
	properties, _ := s["properties"].(shape)
	if other, ok := s["additionalProperties"].(shape); ok {
		properties = shape{"name": other}
	}
	for key, inner := range properties {
		if inner.(shape)["description"] == "" {
			t.Errorf("%s has no doc tag", key)
		}
		for _, value := range samples(t, inner.(shape)) {
			values = append(values, shape{key: value})
		}
	}
	return values
}

func TestTheLoaderTakesAllThatTheJSONSchemaAllows(t *testing.T) {
	var root shape
	if err := json.Unmarshal([]byte(JSONSchema(nil)), &root); err != nil {
		t.Fatal(err)
	}
	all := samples(t, root)
	if len(all) < 200 {
		t.Errorf("there are only %d samples", len(all))
	}
	for _, value := range all {
		text, _ := json.Marshal(value)
		file := &File{Connections: map[string]string{"a": "", "0.5": "", "true": ""}}
		if problem := file.parse(string(text)); problem != "" {
			t.Errorf("%s: %s", text, problem)
		}
	}
}

func TestEachTypeThatDecodesItselfHasAShape(t *testing.T) {
	for next := []reflect.Type{reflect.TypeFor[File]()}; len(next) > 0; next = next[1:] {
		switch own := next[0]; {
		case reflect.PointerTo(own).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
			if shapeOf(own, nil, nil)["anyOf"] == nil {
				t.Errorf("add the forms of %s to shapeOf", own)
			}
		case own.Kind() == reflect.Struct:
			for field := range own.Fields() {
				next = append(next, field.Type)
			}
		case slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice, reflect.Pointer}, own.Kind()):
			next = append(next, own.Elem())
		}
	}
}

package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// List is a YAML list of names, or a single name.
type List []string

// UnmarshalYAML accepts "key: id" as well as "key: [id]".
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// Rules holds what --rule takes.
type Rules []string

// UnmarshalYAML also accepts a mapping of columns to rules, in which "*" stands for all columns.
func (r *Rules) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode((*List)(r))
	}
	var columns map[string]List
	err := node.Decode(&columns)
	for _, column := range slices.Sorted(maps.Keys(columns)) {
		for _, rule := range columns[column] {
			*r = append(*r, strings.TrimPrefix(column+"="+rule, "*="))
		}
	}
	return err
}

// parse returns what is wrong, if anything. The parser's own messages quote
// values, which may be passwords, so only their line numbers are used.
func (f *File) parse(text string) (problem string) {
	var root, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&root); {
	case errors.Is(err, io.EOF):
		return ""
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return "it is nested over 10,000 deep, which is the limit"
	case err != nil && strings.Contains(text, "\u00a0"):
		return lineOf(err) + " is not valid YAML, and the file has no-break spaces, as text copied from a page does; make them plain spaces"
	case err != nil:
		return lineOf(err) + " is not valid YAML; indent with spaces, and use single quotes for values that hold ': ' or a backslash, or start with a symbol"
	case !errors.Is(decoder.Decode(&second), io.EOF):
		return "it holds more than one YAML document; remove the second ---"
	}
	if problem := new(census).take(&root); problem != "" {
		return problem
	}
	// A later version may have keys that this one lacks, so the version is checked first.
	var header struct{ Version int }
	if root.Decode(&header) == nil && header.Version != 0 && header.Version != Version {
		return fmt.Sprintf("it has version %d, and this build reads version %d; upgrade sqlparity", header.Version, Version)
	}
	if problem := unknownKey(root.Content[0], reflect.TypeFor[File]()); problem != "" {
		return problem
	}
	if err := root.Decode(f); err != nil {
		return lineOf(err) + " has the wrong kind of value, such as a number in quotes; see docs/configuration.md"
	}
	for _, name := range slices.Sorted(maps.Keys(f.Environments)) {
		if connection := f.Environments[name].Connection; connection != "" && !f.HasConnection(connection) {
			return fmt.Sprintf("environment %q names a connection that is not under connections; add it there", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Models)) {
		if model := f.Models[name]; model.NoKey && len(model.Key) > 0 {
			return fmt.Sprintf("model %q has both key and no_key; keep one", name)
		}
	}
	return ""
}

var lineNumber = regexp.MustCompile(`\bline \d+`)

func lineOf(err error) string {
	if line := lineNumber.FindString(err.Error()); line != "" {
		return line
	}
	return "a line"
}

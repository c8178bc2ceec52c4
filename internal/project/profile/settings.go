// Package profile reads the connections that dbt and SQLMesh keep in YAML with Jinja.
// Any value may be a secret, so a message names only the file, the line and the key.
package profile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
)

// Settings are a part of one file, or of several of which the later override the earlier.
// The first value that cannot be read is kept for Err.
type Settings struct {
	layers []*yaml.Node
	*reader
}

type reader struct {
	file string
	// render turns a value as written into what it means.
	render func(scalar *yaml.Node) (string, error)
	err    error
}

// ReadValues reads a file in which each value is a template, as dbt's are. Only those that are asked for are rendered.
func ReadValues(path string, env Environment) (Settings, error) {
	text, err := readText(path)
	if err != nil {
		return Settings{}, err
	}
	return parse(path, text, func(scalar *yaml.Node) (string, error) { return env.render(textOf(scalar), needs) })
}

// ReadTemplate reads a file that is one template, as SQLMesh's is.
func ReadTemplate(path string, env Environment) (Settings, error) {
	text, err := readText(path)
	if err != nil {
		return Settings{}, err
	}
	var unset []string
	rendered, err := env.render(text, func(name string) error { unset = append(unset, name); return nil })
	if err != nil {
		return Settings{}, fault.New(fault.ConfigInvalid, "%s %s", path, fault.From(err).Message)
	}
	// A variable that is not set matters only where it leaves a value empty that is asked for.
	lines := strings.Split(text, "\n")
	return parse(path, rendered, func(scalar *yaml.Node) (string, error) {
		for _, name := range unset {
			if textOf(scalar) == "" && scalar.Line > 0 && scalar.Line <= len(lines) && strings.Contains(lines[scalar.Line-1], name) {
				return "", needs(name)
			}
		}
		return textOf(scalar), nil
	})
}

// textOf keeps a value as it was written, so that a password such as 0123 or no stays itself.
func textOf(scalar *yaml.Node) string {
	if scalar.Tag == "!!null" {
		return ""
	}
	return scalar.Value
}

const maxBytes = 4 << 20

func readText(path string) (text string, err error) {
	data, err := smallfile.Read(path)
	if err == nil && len(data) > maxBytes {
		err = smallfile.Refusal("it is over 4 MB, which is the limit")
	}
	if err == nil {
		text, err = charset.Decode(data)
	}
	if err != nil {
		return "", fault.New(fault.ConfigInvalid, "cannot read %s: %s; check that it is the project's file, in UTF-8", path, fault.FileCause(err))
	}
	return text, nil
}

var lineNumber = regexp.MustCompile(`\bline \d+`)

func parse(path, text string, render func(*yaml.Node) (string, error)) (Settings, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return Settings{}, fault.New(fault.ConfigInvalid, "%s: %s is not valid YAML; indent with plain spaces, and quote a value that holds ': ' or starts with a symbol",
			path, cmp.Or(lineNumber.FindString(err.Error()), "a line"))
	}
	return Settings{document.Content, &reader{file: path, render: render}}, nil
}

// Err is why a value that was asked for came back empty.
func (s Settings) Err() error { return s.err }

// Apart returns the same settings with an Err of their own.
func (s Settings) Apart() Settings {
	return Settings{s.layers, &reader{file: s.file, render: s.render}}
}

// Over puts another file's settings on top.
func (s Settings) Over(other Settings) Settings {
	return Settings{slices.Concat(s.layers, other.layers), s.reader}
}

// With overrides the value at a path of keys.
func (s Settings) With(path []string, value string) Settings {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	for _, key := range slices.Backward(path) {
		node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Value: key}, node}}
	}
	return s.Over(Settings{layers: []*yaml.Node{node}})
}

// entries lists the keys and values of a mapping, after those that it merges with <<, which its own override.
func entries(node *yaml.Node, seen map[*yaml.Node]bool) (pairs [][]*yaml.Node) {
	if node = cmp.Or(node.Alias, node); seen[node] || node.Kind != yaml.MappingNode {
		return nil
	}
	seen[node] = true
	var merged [][]*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		switch {
		case pair[0].Value != "<<":
			pairs = append(pairs, pair)
		case pair[1].Kind == yaml.SequenceNode:
			for _, item := range pair[1].Content {
				merged = append(entries(item, seen), merged...)
			}
		default:
			merged = entries(pair[1], seen)
		}
	}
	return append(merged, pairs...)
}

// Get returns what is under any of the spellings of a key, in any case if none has its own.
func (s Settings) Get(spellings ...string) Settings {
	found := Settings{reader: s.reader}
	for _, layer := range s.layers {
		var exact, folded *yaml.Node
		for _, pair := range entries(layer, map[*yaml.Node]bool{}) {
			if slices.Contains(spellings, pair[0].Value) {
				exact = pair[1]
			} else if slices.ContainsFunc(spellings, func(key string) bool { return strings.EqualFold(key, pair[0].Value) }) {
				folded = pair[1]
			}
		}
		if value := cmp.Or(exact, folded); value != nil {
			found.layers = append(found.layers, cmp.Or(value.Alias, value))
		}
	}
	return found
}

// Exists reports whether the key that led here was written.
func (s Settings) Exists() bool { return len(s.layers) > 0 }

// Keys are in the order written.
func (s Settings) Keys() (keys []string) {
	seen := map[string]bool{}
	for _, layer := range s.layers {
		for _, pair := range entries(layer, map[*yaml.Node]bool{}) {
			if key := pair[0].Value; !seen[key] {
				keys, seen[key] = append(keys, key), true
			}
		}
	}
	return keys
}

// Items are those of a list.
func (s Settings) Items() (items []Settings) {
	if s.Exists() && s.top().Kind == yaml.SequenceNode {
		for _, item := range s.top().Content {
			items = append(items, Settings{[]*yaml.Node{cmp.Or(item.Alias, item)}, s.reader})
		}
	}
	return items
}

func (s Settings) top() *yaml.Node { return s.layers[len(s.layers)-1] }

// Value is the text of a scalar, as written and then rendered.
func (s Settings) Value() (text string) {
	if !s.Exists() {
		return ""
	}
	err := fault.New(fault.ConfigInvalid, "has a list or a mapping in place of one value; if that is a template, put it in quotes")
	if s.top().Kind == yaml.ScalarNode {
		text, err = s.render(s.top())
	}
	if err != nil && s.err == nil {
		s.err = fault.New(fault.ConfigInvalid, "%s: line %d %s", s.file, s.top().Line, fault.From(err).Message)
	}
	return text
}

// Text is the Value of a key.
func (s Settings) Text(spellings ...string) string { return s.Get(spellings...).Value() }

// Is reports whether a key is written, and is true or false as wanted.
func (s Settings) Is(want bool, spellings ...string) bool {
	words := map[bool][]string{true: {"true", "yes", "on", "1"}, false: {"false", "no", "off", "0"}}
	return slices.Contains(words[want], strings.ToLower(s.Text(spellings...)))
}

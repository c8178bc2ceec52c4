//go:build cgo

package duckdb

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// Bounds on a stranger's condition. DuckDB's memory limit does not cover parsing or single values.
const (
	maxConditionBytes = 8 << 10
	maxNesting        = 24
	// maxGrowth is how many times larger than a column's value a computed one may be.
	maxGrowth = 256
)

func refused(format string, args ...any) error {
	return fault.New(fault.WhereInvalid, "--where "+format, args...)
}

// conditionToken matches quoted text, words, and the signs that vetText looks for.
var conditionToken = regexp.MustCompile(`(?s)[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|[\pL_][\pL\pN_$]*|--|/\*|[;$()\[\]{}]`)

// vetText refuses what a parse tree would not show, and what is too costly to parse.
func vetText(condition string) error {
	if len(condition) > maxConditionBytes {
		return refused("is longer than %d bytes; shorten it", maxConditionBytes)
	}
	if strings.ContainsRune(condition, 0) {
		return refused("holds a NUL character; remove it")
	}
	depth, inOperand := 0, false
	for _, token := range conditionToken.FindAllString(condition, -1) {
		switch strings.ToLower(token) {
		case "--", "/*":
			return refused("may not hold a comment; remove it")
		case ";":
			return refused("must be one SQL condition; remove the semicolon and what follows it")
		case "$":
			return refused("may not hold a parameter or a dollar quote; write values out, with text in single quotes")
		case "case":
			// The parser copies the operand for each WHEN.
			if inOperand {
				return refused("has a CASE as the operand of a CASE; write the outer one as CASE WHEN")
			}
			depth, inOperand = depth+1, true
		case "when":
			inOperand = false
		case "(", "[", "{":
			depth++
		case ")", "]", "}", "end":
			depth = max(depth-1, 0)
		}
		if depth > maxNesting {
			return refused("is nested more than %d deep; simplify it", maxNesting)
		}
	}
	return nil
}

// node is an object in DuckDB's parse tree.
type node map[string]any

func (n node) text(member string) string {
	text, _ := n[member].(string)
	return text
}

// vetTree accepts a condition only if every node of its parse tree is listed.
func vetTree(tree string) error {
	var root node
	if err := json.Unmarshal([]byte(tree), &root); err != nil {
		return refused("must be one SQL condition; correct it")
	}
	_, err := root.vet()
	return err
}

// vet returns the growth of the node's value.
func (n node) vet() (growth int, err error) {
	effect, err := n.effect()
	if err != nil {
		return 0, err
	}
	for _, child := range childrenOf(map[string]any(n)) {
		own, err := child.vet()
		switch {
		case err != nil:
			return 0, err
		case effect.joins:
			growth += own
		default:
			growth = max(growth, own)
		}
	}
	if n.text("class") == "COLUMN_REF" {
		growth = 1
	}
	if effect.factor > 1 {
		growth = max(growth, 1) * effect.factor
	}
	if growth > maxGrowth {
		return 0, refused("could build a very large value; nest or join fewer functions")
	}
	return growth, nil
}

// childrenOf finds the nearest expressions inside a value, under whatever member they are.
func childrenOf(value any) (children []node) {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		for _, member := range slices.Sorted(maps.Keys(object)) {
			inner = append(inner, object[member])
		}
	}
	for _, item := range inner {
		if object, ok := item.(map[string]any); ok && object["class"] != nil {
			children = append(children, object)
		} else {
			children = append(children, childrenOf(item)...)
		}
	}
	return children
}

func (n node) effect() (effect, error) {
	switch class := n.text("class"); class {
	case "COLUMN_REF", "CONSTANT", "COMPARISON", "CONJUNCTION", "CASE", "CAST", "COLLATE", "BETWEEN":
		return effect{}, nil
	case "OPERATOR":
		if effect, listed := allowedOperators[n.text("type")]; listed {
			return effect, nil
		}
	case "TYPE":
		if name := strings.ToLower(n.text("type_name")); !allowedTypes[name] || n.qualified() {
			return effect{}, refused("casts to %q, which is not allowed; cast to a plain type such as INT, DATE or VARCHAR", name)
		}
		return effect{}, nil
	case "FUNCTION":
		return n.functionEffect()
	case "SUBQUERY":
		return effect{}, refused("may not hold a subquery; use only the table's own columns")
	case "LAMBDA":
		return effect{}, refused("may not hold a lambda or ->; read JSON with ->> or json_extract")
	}
	return effect{}, refused("holds an expression of a kind that is not allowed (%s); use columns, values, operators and the functions in docs/api.md",
		strings.ToLower(n.text("type")))
}

// qualified reports a name with a schema or catalog, which could be a database's own macro or type.
func (n node) qualified() bool {
	name, _ := n["qualified_name"].(map[string]any)
	path, _ := name["path"].([]any)
	return len(path) != 1
}

func (n node) functionEffect() (effect, error) {
	name := strings.ToLower(n.text("function_name"))
	effect, listed := allowedFunctions[name]
	switch {
	case !listed:
		return effect, refused("calls %q, which is not an allowed function; docs/api.md lists those that are", name)
	case n.qualified():
		return effect, refused("calls %s after a dot; write it as %[1]s(...)", name)
	}
	if arguments := childrenOf(n["arguments"]); effect.replaces && len(arguments) > 2 {
		replacement, constant := arguments[2]["literal"].(map[string]any)
		if !constant || strings.Contains(fmt.Sprint(n["arguments"]), " name:") {
			return effect, refused("calls %s with a computed replacement or named arguments; give it quoted text as its third", name)
		}
		effect.factor = len(node(replacement).text("text")) + 1
	}
	return effect, nil
}

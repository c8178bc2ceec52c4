package tsql

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Declares reports whether a module gives a parameter, a variable or its result a type by that bare name.
func Declares(body, typeName string, casing schema.Casing) bool {
	for c := (cursor{toks: code(body)}); !c.done(); {
		if t := c.next(); t.kind == tokVariable || t.is("RETURNS") {
			c.accept("AS")
			if next := c.peek(); next.isName() && casing.Same(next.value(), typeName) && !c.peekAt(1).is(".") {
				return true
			}
		}
	}
	return false
}

// TestsNull reports whether a condition could be false, and not just unknown, when its one column is NULL.
func TestsNull(condition string) bool {
	for c := (cursor{toks: code(condition)}); !c.done(); {
		t := c.next()
		call := t.kind != tokSymbol && c.at("(") && !t.in(joiningWords)
		if call || t.is("IS") || t.is("CASE") {
			return true
		}
	}
	return false
}

var joiningWords = words("AND BETWEEN IN LIKE NOT OR")

// Native reports whether a module is natively compiled.
func Native(body string) bool {
	for t := range tokens(body) {
		if t.is("NATIVE_COMPILATION") {
			return true
		}
	}
	return false
}

// Constant reports whether an expression is a number or a string.
func Constant(expression string) bool {
	return !slices.ContainsFunc(code(expression), func(t token) bool { return t.kind != tokNumber && t.kind != tokString && t.kind != tokSymbol })
}

// NeverNull reports whether an expression is ISNULL with a constant, which the engine takes for NOT NULL.
func NeverNull(expression string) bool {
	c := cursor{toks: unwrapped(code(expression))}
	if !c.accept("ISNULL") {
		return false
	}
	args := items(c.group())
	return c.done() && len(args) == 2 && Constant(join(args[1]))
}

// Graph reports whether a table is a node or an edge.
func Graph(table *schema.Object) bool {
	return hasPhrase(table.Table.Options, "AS", "NODE") || hasPhrase(table.Table.Options, "AS", "EDGE") || slices.Contains(table.Omitted, schema.GraphColumns)
}

// Compressed reports whether a table's definition says that its rows have row or page compression.
func Compressed(table *schema.Object) bool {
	compresses := func(options string) bool {
		return hasPhrase(options, "DATA_COMPRESSION", "=", "ROW") || hasPhrase(options, "DATA_COMPRESSION", "=", "PAGE")
	}
	return compresses(table.Table.Options) ||
		slices.ContainsFunc(table.Constraints, func(c schema.Constraint) bool { return c.Index.Clustered && compresses(indexBody(c.Index)) })
}

// ReadsHistory reports whether a module reads a temporal table FOR SYSTEM_TIME.
func ReadsHistory(body string) bool { return hasPhrase(body, "FOR", "SYSTEM_TIME") }

func hasPhrase(text string, phrase ...string) bool {
	for c := (cursor{toks: code(text)}); !c.done(); c.next() {
		if c.at(phrase...) {
			return true
		}
	}
	return false
}

package usersql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// SideAlias is what the statement that filters a side calls it.
const SideAlias = "sqlparity_side"

// Bounds on a request's filter. DuckDB's memory limit does not cover parsing or single values.
const (
	maxConditionBytes = 8 << 10
	// maxOperandBytes bounds the operand of a CASE, which the parser copies for each WHEN.
	maxOperandBytes = 256
	maxNesting      = 24
	// maxValueBytes bounds a computed value, taking each column to hold columnBytes.
	maxValueBytes = 32 << 10
	columnBytes   = 64
)

// Filter is a condition on the rows of a table.
type Filter struct {
	// Option is how errors refer to it.
	Option any
	Text   string
	Table  rows.Table
	Syntax Syntax
	// Untrusted is set if it comes from a request.
	Untrusted bool
}

// Condition is a filter that may be sent to a server.
type Condition struct {
	// SQL reads a relation called SideAlias.
	SQL         string
	HasSubquery bool
	Columns     []ColumnUse
}

// ColumnUse is a column of the table, and the name by which the engine will look for it.
type ColumnUse struct {
	Index int
	Name  string
}

// Invalid is the error for a mistake in the filter. The format finishes a sentence about it.
func (f Filter) Invalid(format string, args ...any) error {
	return fault.New(fault.WhereInvalid, "%s "+format, append([]any{f.Option}, args...)...)
}

// tokens are qualified, and within a request's bounds.
func (f Filter) tokens() ([]token, error) {
	if f.Untrusted && len(f.Text) > maxConditionBytes {
		return nil, f.Invalid("is longer than %d bytes; shorten it", maxConditionBytes)
	}
	tokens, err := lex(f.Text, f.Syntax)
	if err == nil && f.Untrusted {
		err = checkNesting(tokens)
	}
	if err != nil {
		return nil, f.Invalid("%s", err)
	}
	return qualify(tokens, f.Table.Columns), nil
}

// checkNesting also refuses comments and dollar quotes, behind which a lexer and an engine could see different things.
func checkNesting(tokens []token) error {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.kind == comment:
			return mistake("may not hold a comment; remove it")
		case t.text[0] == '$':
			return mistake("may not hold a parameter or a dollar quote; write values out, with text in single quotes")
		case t.kind == symbol && strings.ContainsAny(t.text, "([{"), isKeyword(tokens, i, "case"):
			depth++
		case t.kind == symbol && strings.ContainsAny(t.text, ")]}"), isKeyword(tokens, i, "end"):
			depth = max(depth-1, 0)
		}
		if depth > maxNesting {
			return mistakef("is nested more than %d deep; simplify it", maxNesting)
		}
	}
	return nil
}

// isKeyword reports whether a token is a word that no dot makes a name.
func isKeyword(tokens []token, i int, keyword string) bool {
	return tokens[i].is(keyword) && !isDot(tokens, i-1) && (!isDot(tokens, i-2) || !tokens[i-1].isBlank())
}

// ForServer checks the filter by its words, since a server's parser cannot be asked.
func (f Filter) ForServer() (checked Condition, err error) {
	tokens, err := f.tokens()
	if err != nil {
		return checked, err
	}
	if err := checkEnclosed(tokens, f.Syntax); err != nil {
		return checked, f.Invalid("%s", err)
	}
	for i, t := range tokens {
		used, ok := f.Syntax.columnOf(t, f.Table.Columns)
		// A column's name taken for text would select no rows.
		if ok && f.Syntax.DoubleQuotedText && t.text[0] == '"' {
			return checked, f.Invalid("holds %s, which that server takes for text; put a column's name in backticks, and text in single quotes", t.text)
		}
		if ok && firstOf(tokens[i+1:]).text != "(" && !slices.Contains(checked.Columns, used) {
			checked.Columns = append(checked.Columns, used)
		}
		checked.HasSubquery = checked.HasSubquery || t.is("select", "table")
	}
	if checked.SQL = join(tokens); f.Untrusted {
		err = f.restrictWords(tokens)
	}
	return checked, err
}

// ForDuckDB returns SQL that reads a relation called SideAlias, and is safe to parse. CheckTree must then pass it.
func (f Filter) ForDuckDB() (string, error) {
	tokens, err := f.tokens()
	if err == nil && f.Untrusted {
		err = f.restrictText(tokens)
	}
	return join(tokens), err
}

// columnOf finds the column that a token names, in any case unless it has the very name of one.
func (s Syntax) columnOf(t token, columns []rows.Column) (ColumnUse, bool) {
	at := slices.IndexFunc(columns, func(c rows.Column) bool { return t.names(c.Name) })
	if at < 0 {
		return ColumnUse{}, false
	}
	if !s.FoldsToLower {
		return ColumnUse{at, columns[at].Name}, true
	}
	name := rows.SplitNames(t.text)[0]
	if t.kind == word {
		name = asciiUpper.ReplaceAllStringFunc(name, strings.ToLower)
	}
	if exact := slices.IndexFunc(columns, func(c rows.Column) bool { return c.Name == name }); exact >= 0 {
		return ColumnUse{exact, name}, true
	}
	// The engine is left to refuse a name that could mean two columns.
	return ColumnUse{at, name}, !slices.ContainsFunc(columns[at+1:], func(c rows.Column) bool { return t.names(c.Name) })
}

var asciiUpper = regexp.MustCompile(`[A-Z]+`)

// qualify puts SideAlias in place of s and t. To drop them would change the meaning: s.user is a column, and user the login.
// A subquery's own s or t is left as it is, and so is the schema of a function or of a subquery's table.
func qualify(tokens []token, columns []rows.Column) []token {
	rewritten := slices.Clone(tokens)
	subqueryEnd, subquery := 0, []token(nil)
	for i, t := range tokens {
		if i >= subqueryEnd {
			subquery = subqueryAt(tokens[i:])
			subqueryEnd = i + len(subquery)
		}
		isStruct := func(c rows.Column) bool { return c.Kind == rows.Nested && t.names(c.Name) }
		isNext := func(c rows.Column) bool { return tokens[i+2].names(c.Name) }
		switch {
		case !t.is("s", "t") || !isDot(tokens, i+1) || isDot(tokens, i-1) || i+2 == len(tokens):
		case firstOf(tokens[i+3:]).text == "(" || slices.ContainsFunc(columns, isStruct):
		case subquery == nil, slices.ContainsFunc(columns, isNext) && !declares(subquery, t.text):
			rewritten[i].text = SideAlias
		}
	}
	return rewritten
}

func isDot(tokens []token, i int) bool { return i >= 0 && i < len(tokens) && tokens[i].text == "." }

// declares reports whether a name occurs as a table or an alias may: with no dot after it.
func declares(tokens []token, name string) bool {
	for i, t := range tokens {
		if t.names(name) && !isDot(tokens, i+1) {
			return true
		}
	}
	return false
}

// subqueryAt returns the query in parentheses that the tokens start with, if they do.
func subqueryAt(tokens []token) []token {
	if tokens[0].text != "(" || !firstOf(tokens[1:]).is(queryStarts...) {
		return nil
	}
	depth := 0
	for i, t := range tokens {
		if depth += t.nesting(); depth == 0 {
			return tokens[:i+1]
		}
	}
	return tokens
}

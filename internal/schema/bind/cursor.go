package bind

import "github.com/sqlparity/sqlparity/internal/schema/tsql"

// Parentheses deeper than this are not read, and their names are only matched as words.
const deepest = 200

// text is a module's body as tokens, without comments.
type text struct {
	tokens []tsql.Token
	// closers has, for each "(", the index of its ")" or the end.
	closers []int32
}

func tokenize(body string) *text {
	const long = 1 << 20
	size := len(body) / 3
	// A long module's tokens are the most memory that a run needs at once, and are worth counting.
	if len(body) > long {
		size = 0
		for range tsql.Tokens(body) {
			size++
		}
	}
	t := &text{tokens: make([]tsql.Token, 0, size)}
	for token := range tsql.Tokens(body) {
		if token.Kind != tsql.CommentToken {
			t.tokens = append(t.tokens, token)
		}
	}
	t.closers = make([]int32, len(t.tokens))
	var open []int
	for i, token := range t.tokens {
		switch {
		case token.Text == "(":
			open, t.closers[i] = append(open, i), int32(len(t.tokens))
		case token.Text == ")" && len(open) > 0:
			t.closers[open[len(open)-1]], open = int32(i), open[:len(open)-1]
		}
	}
	return t
}

// cursor reads as ended at the parenthesis that closes the group it is in, so no rule can run past one.
type cursor struct {
	*text
	i, end, depth int
	// loose are the names that no rule accounted for.
	loose []tsql.Token
}

func (c *cursor) peekAt(ahead int) tsql.Token {
	if i := c.i + ahead; i >= 0 && i < c.end {
		return c.tokens[i]
	}
	return tsql.Token{}
}

func (c *cursor) peek() tsql.Token { return c.peekAt(0) }

func (c *cursor) done() bool { return c.i >= c.end }

func (c *cursor) next() tsql.Token {
	t := c.peek()
	c.i = min(c.i+1, c.end)
	return t
}

func (c *cursor) at(words ...string) bool {
	for i, word := range words {
		if !c.peekAt(i).Is(word) {
			return false
		}
	}
	return true
}

func (c *cursor) accept(words ...string) bool {
	found := c.at(words...)
	if found {
		c.i += len(words)
	}
	return found
}

func (c *cursor) acceptIn(words tsql.Words) bool {
	found := c.peek().In(words)
	if found {
		c.i++
	}
	return found
}

// assigned passes over "@variable =", if that is next, and returns the variable.
func (c *cursor) assigned() string {
	if c.peek().Kind != tsql.VariableToken || !c.peekAt(1).Is("=") {
		return ""
	}
	c.i += 2
	return c.peekAt(-2).Text
}

func (c *cursor) atName() bool { return c.peek().Kind == tsql.NameToken }

// afterGroup is how far ahead the token after a group is, given how far ahead its "(" is.
func (c *cursor) afterGroup(ahead int) int { return int(c.closers[c.i+ahead]) + 1 - c.i }

// skipGroup passes over a group that names nothing of the schema, if one is next.
func (c *cursor) skipGroup() {
	if c.at("(") {
		c.i = min(c.i+c.afterGroup(0), c.end)
	}
}

// skip passes over a token or a group.
func (c *cursor) skip() {
	if c.at("(") {
		c.skipGroup()
	} else {
		c.next()
	}
}

// inside runs read within the group that is next, if one is. What read leaves is loose.
func (c *cursor) inside(read func()) {
	if !c.at("(") {
		return
	}
	outer := c.end
	c.end = min(int(c.closers[c.i]), outer)
	c.i++
	if c.depth++; c.depth <= deepest {
		read()
	}
	for !c.done() {
		c.leave()
	}
	c.depth--
	c.end = outer
	c.next()
}

// leave passes over a token that may name something.
func (c *cursor) leave() {
	if t := c.next(); t.Kind == tsql.NameToken {
		c.loose = append(c.loose, t)
	}
}

// name is a dotted name, at the offset of its last part. A part that is left out, as in a..c, is empty.
type name struct {
	parts  []string
	offset int32
}

func (n name) last() string { return n.parts[len(n.parts)-1] }

// name reads at least one token, and stops before the ".*" of alias.*.
func (c *cursor) name() name {
	t := c.next()
	n := name{[]string{t.Value()}, t.Offset}
	for c.at(".") {
		switch t = c.peekAt(1); {
		case t.Is("."):
			n.parts = append(n.parts, "")
			c.i++
		case t.Kind == tsql.NameToken || t.Kind == tsql.KeywordToken:
			n.parts, n.offset = append(n.parts, t.Value()), t.Offset
			c.i += 2
		default:
			return n
		}
	}
	return n
}

// firstNames reads the name that starts each item of a group, as in a column list or a table's definition.
func (c *cursor) firstNames() (names []name) {
	c.inside(func() {
		for !c.done() {
			if c.atName() {
				names = append(names, c.name())
			}
			for !c.done() && !c.accept(",") {
				c.skip()
			}
		}
	})
	return names
}

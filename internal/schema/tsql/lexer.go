package tsql

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// The engine never sees GO, so the client tools' rule applies: alone on its
	// line but for a count and a comment. They refuse "GO;", yet people write it.
	afterGo = regexp.MustCompile(`^[ \t]*\d*[ \t]*;?[ \t]*(?:$|[\r\n\x1a]|--|/\*)`)
	command = regexp.MustCompile(`(?i)^(?::?!!|:(?:connect|ed|error|exit|help|list|listvar|on[ \t]+error|out|perftrace|quit|r|reset|serverlist|setvar|xml)(?:\s|$))`)
	number  = regexp.MustCompile(`^(?:0[xX][0-9a-fA-F]*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d*)?)`)
	// A sqlcmd variable can be all or part of an unquoted name.
	variable = regexp.MustCompile("^" + variableUse.String())
)

type lexer struct {
	src string
	pos int
	// midLine is set once the current line holds more than comments.
	midLine bool
}

// tokens yields every token of a fragment that starts in the middle of a line.
func tokens(fragment string) iter.Seq[token] {
	return func(yield func(token) bool) {
		l := lexer{src: fragment, midLine: true}
		for t := l.next(); t.kind != tokEnd && yield(t); t = l.next() {
			continue
		}
	}
}

func (l *lexer) next() token {
	l.skipSpace()
	start := l.pos
	kind, length := l.scan(l.src[start:])
	l.pos += length
	if kind != tokComment {
		l.midLine = true
	}
	return token{kind: kind, pos: start, text: l.src[start:l.pos]}
}

// leftInBatch counts the tokens up to the next GO.
func (l *lexer) leftInBatch() (n int) {
	ahead := *l
	for t := ahead.next(); t.kind != tokGo && t.kind != tokEnd; t = ahead.next() {
		n++
	}
	return n
}

func (l *lexer) skipSpace() {
	for l.pos < len(l.src) {
		if c := l.src[l.pos]; c == ' ' {
			l.pos++
			continue
		} else if c > ' ' && c < utf8.RuneSelf {
			return
		}
		r, size := utf8.DecodeRuneInString(l.src[l.pos:])
		if !isSpace(r) {
			return
		}
		if r == '\n' || r == '\r' {
			l.midLine = false
		}
		l.pos += size
	}
}

// isSpace includes the byte order marks and end-of-file marks that joining files leaves behind.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' }

func (l *lexer) scan(rest string) (tokenKind, int) {
	if rest == "" {
		return tokEnd, 0
	}
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "--"):
		return tokComment, lineLength(rest)
	case strings.HasPrefix(rest, "/*"):
		return blockComment(rest)
	case c == '\'':
		return delimited(tokString, rest, 1, '\'')
	case (c == 'N' || c == 'n') && strings.HasPrefix(rest[1:], "'"):
		return delimited(tokString, rest, 2, '\'')
	case c == '[':
		return delimited(tokQuoted, rest, 1, ']')
	case c == '"':
		return delimited(tokQuoted, rest, 1, '"')
	case c == ',', c == '(', c == ')':
		return tokSymbol, 1
	case isDigit(c), c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return tokNumber, numberLength(rest)
	case (c == ':' || c == '!') && !l.midLine && command.MatchString(rest):
		return tokCommand, lineLength(rest)
	}
	return l.scanWord(rest)
}

func (l *lexer) scanWord(rest string) (tokenKind, int) {
	n := wordLength(rest)
	switch {
	case n == 0:
		_, size := utf8.DecodeRuneInString(rest)
		return tokSymbol, size
	case rest[0] == '@':
		return tokVariable, n
	case n == 2 && !l.midLine && strings.EqualFold(rest[:2], "go") && afterGo.MatchString(rest[2:]):
		return tokGo, len(rest) - len(strings.TrimLeft(rest[2:], " \t;0123456789"))
	default:
		return tokWord, n
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func numberLength(rest string) int {
	n := 0
	for n < len(rest) && isDigit(rest[n]) {
		n++
	}
	if n == len(rest) || !strings.ContainsRune(".xXeE", rune(rest[n])) {
		return n
	}
	return len(number.FindString(rest))
}

func wordLength(rest string) int {
	n := 0
	for n < len(rest) {
		if c := rest[n]; 'a' <= c|' ' && c|' ' <= 'z' || isDigit(c) {
			n++
			continue
		} else if c < '@' && c != '#' && c != '$' {
			return n
		}
		r, size := utf8.DecodeRuneInString(rest[n:])
		switch {
		case r == '$':
			size = max(1, len(variable.FindString(rest[n:])))
		case r == '_', r == '@', r == '#', unicode.IsLetter(r), unicode.IsDigit(r):
		case r >= utf8.RuneSelf && unicode.IsMark(r):
		default:
			return n
		}
		n += size
	}
	return n
}

// lineLength stops at a lone CR too, as the engine does.
func lineLength(rest string) int {
	if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
		return n
	}
	return len(rest)
}

func blockComment(rest string) (tokenKind, int) {
	depth := 0
	for i := 0; i+1 < len(rest); i++ {
		switch rest[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return tokComment, i + 1
			}
		}
	}
	return tokUnclosed, len(rest)
}

// delimited scans from an opening mark to closer, which is escaped by doubling.
func delimited(kind tokenKind, rest string, from int, closer byte) (tokenKind, int) {
	for {
		i := strings.IndexByte(rest[from:], closer)
		if i < 0 {
			return tokUnclosed, len(rest)
		}
		from += i + 1
		if from == len(rest) || rest[from] != closer {
			return kind, from
		}
		from++
	}
}

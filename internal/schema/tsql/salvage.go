package tsql

import (
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Salvage marks every object that text seems to define as unreadable.
func Salvage(text string, problem schema.Problem) *File {
	p := &parser{file: &File{}, src: text, locate: newLocator(problem.At.File, text)}
	p.salvage(0, problem)
	return p.file
}

var (
	looseHeader = regexp.MustCompile(`(?i)(?:CREATE|ALTER)\s+(?:EXTERNAL\s+)?(TABLE|VIEW|PROC|PROCEDURE|FUNCTION|SCHEMA)\b`)
	goLine      = regexp.MustCompile(`(?i)[\r\n][ \t]*go[ \t]*[\r\n]`)
)

func spansBatches(t token) bool {
	return (t.kind == tokString || t.kind == tokQuoted) && strings.ContainsAny(t.text, "\r\n") && goLine.MatchString(t.text)
}

// swallowsStatements recognises a name that lost its ']' and ran on to that of
// a later name. Unlike a lost quote, this leaves the rest of the file in balance.
func swallowsStatements(t token) bool {
	if t.kind != tokQuoted || t.text[0] != '[' {
		return false
	}
	last := strings.LastIndexByte(t.text, '[')
	return last > 0 && (strings.ContainsAny(t.text[:last], "\r\n") || looseHeader.MatchString(t.text[:last]))
}

// checkpoint is the file as it stood before the batch that holds token.
type checkpoint struct {
	file       File
	batchStart int
	token      token
}

func unclosedReason(t token) string {
	switch t.text[0] {
	case '/':
		return "this comment is never closed"
	case '[', '"':
		return "this quoted name is never closed"
	default:
		return "this string is never closed"
	}
}

// salvage finds headers without trusting quotes or comments. Naming too many
// objects as unread is safe; missing one would let it be dropped.
func (p *parser) salvage(from int, problem schema.Problem) {
	matches := looseHeader.FindAllStringSubmatchIndex(p.src[from:], -1)
	named := 0
	for _, match := range matches {
		rest := p.src[from+match[1]:]
		c := cursor{toks: code(rest[:min(len(rest), 1024)])}
		name := qualify(c.dottedName("a name"), schema.DefaultSchema)
		kind := objectKind(token{kind: tokWord, text: p.src[from+match[2] : from+match[3]]})
		if c.err != nil || kind == schema.KindSchema {
			continue
		}
		named++
		p.define(&schema.Object{Kind: kind, Name: name, At: p.locate(from + match[0]), Problem: &problem}, Create)
	}
	if named == 0 || named < len(matches) {
		p.file.Gaps = append(p.file.Gaps, problem)
	}
}

package tsql

import (
	"regexp"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Salvage marks every object that text seems to define as unreadable.
func Salvage(text string, problem schema.Problem) *File {
	p := &parser{file: &File{}, src: text, locate: newLocator(problem.At.File, text)}
	p.salvage(0, problem)
	return p.file
}

var looseHeader = regexp.MustCompile(`(?i)\b(?:CREATE|ALTER)\s+(?:EXTERNAL\s+)?(TABLE|VIEW|PROC|PROCEDURE|FUNCTION|SCHEMA)\b`)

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

package tsql

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/schema"
)

type parser struct {
	cursor
	file   *File
	src    string
	locate func(pos int) schema.Location
	// optionsOff follows SET statements through the file.
	optionsOff []string
	batch      batchState
}

// batchState is forgotten at each GO.
type batchState struct {
	start, end int
	// guarded is set once the batch has had an IF, and blocks counts open BEGINs.
	guarded bool
	blocks  int
	// schema is for unqualified names. CREATE SCHEMA sets it for its own elements.
	schema string
}

func (p *parser) script() {
	l := lexer{src: p.src}
	var toks []token
	// A missing quote makes its string swallow batches until the next quote. It
	// shows only at the end of the file, so remember the first sign of it.
	var runaway *checkpoint
	start := 0
	for {
		t := l.next()
		if swallowsStatements(t) {
			t.kind = tokUnclosed
		}
		switch t.kind {
		case tokComment:
		case tokUnclosed:
			if runaway == nil {
				runaway = &checkpoint{*p.file, start, t}
			}
			*p.file = runaway.file
			p.salvage(runaway.batchStart, schema.Problem{At: p.locate(runaway.token.pos), Reason: unclosedReason(runaway.token)})
			return
		case tokGo, tokEnd:
			p.cursor = cursor{toks: toks}
			p.batch = batchState{start: start, end: t.pos, schema: schema.DefaultSchema}
			p.statements()
			if t.kind == tokEnd {
				return
			}
			toks, start = toks[:0], t.end()
		default:
			if runaway == nil && spansBatches(t) {
				runaway = &checkpoint{*p.file, start, t}
			}
			toks = append(toks, t)
		}
	}
}

func (p *parser) define(object *schema.Object, verb Verb) {
	if !temporary(object.Name) {
		p.file.Definitions = append(p.file.Definitions, Definition{object, verb})
	}
}

func temporary(name schema.Name) bool { return strings.HasPrefix(name.Name, "#") }

// problem turns the cursor's failure into a Problem, and lets reading go on.
func (p *parser) problem() *schema.Problem {
	if p.err == nil {
		return nil
	}
	problem := &schema.Problem{At: p.locate(p.err.pos), Reason: p.err.reason}
	p.err = nil
	return problem
}

// newLocator returns a function from byte offsets to lines and characters.
func newLocator(path, text string) func(pos int) schema.Location {
	starts, scanned := []int{0}, 0
	return func(pos int) schema.Location {
		for ; scanned < pos; scanned++ {
			if c := text[scanned]; c == '\n' || c == '\r' && !strings.HasPrefix(text[scanned+1:], "\n") {
				starts = append(starts, scanned+1)
			}
		}
		line := sort.SearchInts(starts, pos+1)
		return schema.Location{File: path, Line: line, Column: 1 + utf8.RuneCountInString(text[starts[line-1]:pos])}
	}
}

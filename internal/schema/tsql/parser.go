package tsql

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/schema"
)

type parser struct {
	cursor
	file   *File
	src    string
	locate func(pos int) schema.Position
	// optionsOff follows SET statements through the file.
	optionsOff []string
	// unstated is the nullability of a column that states none. Empty means NULL.
	unstated schema.Nullability
	batch    batchState
}

// batchState is forgotten at each GO.
type batchState struct {
	start, end int
	// guarded is set once the batch has had an IF, and blocks counts open BEGINs.
	guarded bool
	blocks  int
	// buildsSQL is set once it has executed text that is not one constant.
	buildsSQL bool
	// schema is for unqualified names. CREATE SCHEMA sets it for its own elements.
	schema string
}

// Most files are small, and share a few buffers. Nothing that a parse returns holds a slice of one.
const bufferedTokens = 2048

var tokenBuffers = sync.Pool{New: func() any { return new([bufferedTokens]token) }}

func (p *parser) script(readBatch func(*parser)) {
	l := lexer{src: p.src}
	buffer, _ := tokenBuffers.Get().(*[bufferedTokens]token)
	defer tokenBuffers.Put(buffer)
	toks := buffer[:0]
	// A missing quote makes its string swallow batches until the next quote. It
	// shows only at the end of the file, so remember the first sign of it.
	var runaway *checkpoint
	start, depth := 0, 0
	for {
		t := l.next()
		if swallowsStatements(t) {
			t.kind = tokUnclosed
		}
		switch t.kind {
		case tokComment:
		case tokUnclosed:
			runaway = cmp.Or(runaway, &checkpoint{*p.file, start, t})
			*p.file = runaway.file
			salvage(p, runaway.batchStart, schema.Problem{At: p.locate(runaway.token.pos), Reason: unclosedReason(runaway.token)})
			return
		case tokGo, tokEnd:
			p.cursor = cursor{toks: toks, place: p.locate}
			p.batch = batchState{start: start, end: t.pos, schema: schema.DefaultSchema}
			readBatch(p)
			if t.kind == tokEnd {
				return
			}
			toks, start, depth = toks[:0], t.end(), 0
		default:
			if spansBatches(t) {
				runaway = cmp.Or(runaway, &checkpoint{*p.file, start, t})
				noteSwallowed(p, t)
			}
			if depth = nested(depth, t); depth > maxNesting {
				salvage(p, start, schema.Problem{At: p.locate(t.pos), Reason: tooDeep})
				return
			}
			if len(toks) == cap(toks) {
				// Counting costs less than copying a long module's tokens as they grow.
				toks = slices.Grow(toks, 1+l.leftInBatch())
			}
			toks = append(toks, t)
		}
	}
}

// maxNesting is far more parentheses than SQL Server takes.
const (
	maxNesting = 2000
	tooDeep    = "parentheses are nested over 2,000 deep, which is the limit"
)

// nested is the depth of parentheses after a token.
func nested(depth int, t token) int {
	switch {
	case t.is("("):
		return depth + 1
	case t.is(")"):
		return max(depth-1, 0)
	}
	return depth
}

func (p *parser) define(object *schema.Object, verb Verb) {
	if !temporary(object.Name) {
		p.file.Definitions = append(p.file.Definitions, Definition{object, verb})
	}
}

// placeOf is where a token of the batch stands.
func (p *parser) placeOf(i int) schema.Position { return p.locate(p.toks[i].pos) }

func (p *parser) remark(at token, text string) {
	p.file.Remarks = append(p.file.Remarks, schema.Problem{At: p.locate(at.pos).WholeLine(), Reason: text})
}

func temporary(name schema.Name) bool { return strings.HasPrefix(name.Name, "#") }

func inTempDB(parts []string) bool { return len(parts) > 2 && strings.EqualFold(parts[0], "tempdb") }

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
func newLocator(path, text string) func(pos int) schema.Position {
	starts, scanned := []int{0}, 0
	// Counting on from the last answer keeps a file of one long line from taking quadratic time.
	var last schema.Position
	lastPos := 0
	return func(pos int) schema.Position {
		for ; scanned < pos; scanned++ {
			if c := text[scanned]; c == '\n' || c == '\r' && !strings.HasPrefix(text[scanned+1:], "\n") {
				starts = append(starts, scanned+1)
			}
		}
		line := sort.SearchInts(starts, pos+1)
		if line != last.Line || pos < lastPos {
			last, lastPos = schema.Position{File: path, Line: line, Column: 1}, starts[line-1]
		}
		last.Column, lastPos = last.Column+utf8.RuneCountInString(text[lastPos:pos]), pos
		return last
	}
}

func (p *parser) objectName() schema.Name { return qualify(p.dottedName("a name"), p.batch.schema) }

func (p *parser) recordAddition(start int, found Addition) {
	if found.At = p.placeOf(start); !temporary(found.To) {
		p.file.Additions = append(p.file.Additions, found)
	}
}

func (p *parser) recordAlteration(start int, found Alteration) {
	if found.At = p.placeOf(start); !temporary(found.Of) {
		p.file.Alterations = append(p.file.Alterations, found)
	}
}

func (p *parser) recordPossible(name schema.Name, at token, digest string) {
	if !temporary(name) {
		p.file.Possible = append(p.file.Possible, schema.Possible{Name: name, At: p.locate(at.pos), Digest: digest})
	}
}

func (p *parser) mention(kind schema.Kind, parts []string, start int) Mention {
	found := Mention{Kind: kind, Name: qualify(parts, schema.DefaultSchema), At: p.placeOf(start)}
	switch {
	case kind == schema.KindSchema:
		found.Name = schema.Name{Schema: found.Name.Name}
	// A trigger is in the schema of its table.
	case kind == schema.KindTrigger && len(parts) == 1, unmodelledKinds.has(string(kind)):
		found.Name.Schema = ""
	}
	return found
}

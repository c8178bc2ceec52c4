package tsql

import (
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// execute reads the calls that define or rename objects.
func (p *parser) execute(start int) {
	if p.accept("(") {
		p.dynamicSQL(start)
		return
	}
	parts := p.dottedName("a procedure")
	switch strings.ToLower(parts[len(parts)-1]) {
	case "sp_executesql":
		p.acceptParameterName()
		p.dynamicSQL(start)
	case "sp_rename":
		p.rename(start, p.arguments())
	case "sp_addtype":
		if args := p.arguments(); len(args) > 1 {
			name := schema.Name{Schema: schema.DefaultSchema, Name: args[0]}
			p.other("type", name)
			p.alias(name, len(args) > 2 && strings.HasPrefix(strings.ToUpper(args[2]), "NO"))
		}
	}
}

func (c *cursor) acceptParameterName() {
	if c.peek().kind == tokVariable && c.peekAt(1).is("=") {
		c.i += 2
	}
}

// arguments reads a call's constant arguments, taking named ones in the order written.
func (c *cursor) arguments() []string {
	var args []string
	for {
		c.acceptParameterName()
		t := c.peek()
		if t.kind != tokString && !t.isName() && !t.is("NULL") {
			return args
		}
		args = append(args, c.next().value())
		if !c.accept(",") {
			return args
		}
	}
}

// dynamicSQL reads a constant string that is executed. A module or a schema
// cannot stand under IF in any other way, so under IF it counts as a definition.
// Elsewhere its objects are only remembered, so that they are never dropped.
func (p *parser) dynamicSQL(start int) {
	literal := p.peek()
	if literal.kind != tokString {
		return
	}
	p.next()
	at := p.locate(literal.pos)
	// Doubled quotes make each level twice the size of the next, so this recursion is shallow.
	inner := &parser{file: &File{}, src: literal.value(), optionsOff: p.optionsOff}
	inner.locate = func(int) schema.Location { return at }
	inner.script()

	whole := !p.at("+")
	if whole {
		p.file.Schemas = append(p.file.Schemas, inner.file.Schemas...)
	}
	for _, definition := range inner.file.Definitions {
		object := definition.Object
		if whole && p.batch.guarded && object.Problem == nil && !placeholder(object) {
			p.define(object, Stub)
		} else {
			p.possible(object.Name, start)
		}
	}
}

// placeholder reports whether the object is a procedure with nothing after AS.
func placeholder(object *schema.Object) bool {
	if object.Module == nil {
		return false
	}
	body := code(strings.TrimRight(object.Module.Body, ";"))
	return body[len(body)-1].is("AS")
}

// selectInto notices a table that SELECT ... INTO creates.
func (p *parser) selectInto(start int) {
	c := p.cursor
	for !c.at("FROM") && !c.atStatementEnd() {
		if c.accept("INTO") {
			if name := qualify(c.dottedName("a table name"), schema.DefaultSchema); c.err == nil {
				p.possible(name, start)
			}
			return
		}
		c.skipPiece()
	}
}

// historyTable notices the table that the engine creates for a temporal one.
func (p *parser) historyTable(object *schema.Object, start int) {
	for c := (cursor{toks: code(object.Table.Options)}); !c.done(); c.next() {
		if c.accept("HISTORY_TABLE", "=") {
			if name := qualify(c.dottedName("a table name"), schema.DefaultSchema); c.err == nil {
				p.possible(name, start)
			}
		}
	}
}

func (p *parser) possible(name schema.Name, start int) {
	if !temporary(name) {
		p.file.Possible = append(p.file.Possible, schema.Possible{Name: name, At: p.locate(p.toks[start].pos)})
	}
}

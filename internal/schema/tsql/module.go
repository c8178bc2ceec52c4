package tsql

import (
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// parseModule reads a view, procedure or function, with the cursor on that word.
func parseModule(p *parser, start int, verb Verb) {
	kind := objectKind(p.next())
	parseObject(p, kind, start, verb, func(object *schema.Object) { parseModuleText(p, object, kind, start, verb) })
}

// parseModuleText reads all that follows the name. The text ends where a module of that kind would.
func parseModuleText(p *parser, object *schema.Object, kind schema.Kind, start int, verb Verb) {
	from, end := p.toks[p.i-1].end(), moduleEnd(p, kind)
	// Comments up to GO are part of the stored text. Those before a further statement are not.
	to := p.batch.end
	if end < len(p.toks) {
		to = p.toks[end-1].end()
	}
	top := p.toks[start].pos
	if start == 0 {
		top = p.batch.start + blankLines(p.src[p.batch.start:top])
	}
	object.Module = &schema.Module{
		Opening:     p.src[top:from],
		OpeningLine: p.locate(top).Line,
		Body:        strings.TrimRightFunc(p.src[from:to], isSpace),
		BodyLine:    p.locate(from).Line,
		OptionsOff:  p.optionsOff,
	}
	if verb == Create {
		object.Module.Header = p.src[p.toks[start].pos:from]
	}
	if start == 0 {
		object.Module.Banner = banner(p.src[p.batch.start:p.toks[0].pos])
	}
	body := cursor{toks: p.toks[:end], i: p.i}
	parseModuleHeader(&body, object)
	if body.done() && kind != schema.KindProcedure {
		body.fail("expected a definition")
	}
	checkModuleBody(&body)
	p.i, p.err = end, body.err
}

// blankLines is the length of the empty lines that a text starts with.
func blankLines(text string) int {
	return strings.LastIndexAny(text[:len(text)-len(strings.TrimLeftFunc(text, isSpace))], "\r\n") + 1
}

var exportStamp = regexp.MustCompile(`^-- Auto Generated \(Do not modify\) [0-9A-Fa-f]*`)

func banner(comments string) string {
	comments = strings.TrimFunc(comments, isSpace)
	return strings.TrimFunc(exportStamp.ReplaceAllString(comments, ""), isSpace)
}

var (
	neverInFunction = words("ALTER CREATE DENY DROP GRANT REVOKE")
	neverInView     = words("ALTER BEGIN CREATE DECLARE DELETE DENY DROP EXEC EXECUTE GRANT IF INSERT PRINT REVOKE TRUNCATE UPDATE")
)

// moduleEnd finds the token after a module. That is the end of the batch, for
// pairing BEGIN with END goes wrong at BEGIN TRAN. Only where a GO is missing
// does it stop sooner, at a statement that the module cannot contain.
func moduleEnd(p *parser, kind schema.Kind) int {
	c := cursor{toks: p.toks, i: p.i}
	for depth := 0; !c.done(); {
		if atForeignStatement(&c, kind) && (c.at("CREATE") || depth == 0 && canEndStatement(c.peekAt(-1))) {
			break
		}
		switch t := c.next(); {
		case t.is("("), t.is("{"):
			depth++
		case t.is(")"), t.is("}"):
			depth--
		case t.in(permissionVerbs) && kind == schema.KindProcedure:
			skipPermissions(&c)
		}
	}
	end := c.i
	if end < len(p.toks) {
		end = beforeGuard(p, end)
	}
	// A module written inside BEGIN ... END does not own that END.
	for ; p.batch.blocks > 0; p.batch.blocks-- {
		last := end - 1
		for last > p.i && p.toks[last].is(";") {
			last--
		}
		if last < p.i || !p.toks[last].is("END") {
			break
		}
		end = last
	}
	return end
}

var endingWords = words("ASC BEGIN COMMIT DESC END NULL OPTION RETURN TRAN TRANSACTION")

// canEndStatement keeps a keyword in mid-expression, as in x.Update, from cutting a module short.
func canEndStatement(t token) bool {
	if t.kind == tokSymbol {
		return t.is(";") || t.is(")") || t.is("}")
	}
	return !t.in(reserved) || t.in(endingWords)
}

func atForeignStatement(c *cursor, kind schema.Kind) bool {
	switch kind {
	case schema.KindView:
		return c.peek().in(neverInView)
	case schema.KindFunction:
		return c.peek().in(neverInFunction)
	default:
		if !c.at("CREATE") && !c.at("ALTER") {
			return false
		}
		next := objectKind(c.peekAt(1))
		return c.at("CREATE", "OR") || c.peekAt(1).is("TRIGGER") ||
			next == schema.KindView || next == schema.KindProcedure || next == schema.KindFunction
	}
}

// beforeGuard steps back over the "IF ... DROP ..." that makes way for the module at end.
func beforeGuard(p *parser, end int) int {
	at := end
	for i := end; i >= max(p.i, end-8); i-- {
		if p.toks[i].is("DROP") && i+1 < len(p.toks) {
			if kind := objectKind(p.toks[i+1]); i == end || kind != schema.KindTable && kind != schema.KindUnknown {
				at = i
			}
			break
		}
	}
	if !p.toks[at].is("DROP") {
		return end
	}
	for i := at - 1; i >= p.i && !p.toks[i].is(";"); i-- {
		if p.toks[i].is("IF") {
			return i
		}
		if p.toks[i].in(statementStarts) && !p.toks[i].is("SELECT") {
			break
		}
	}
	return at
}

// parseModuleHeader reads from the name up to the module's own statements.
func parseModuleHeader(c *cursor, object *schema.Object) {
	module := object.Module
	if object.Kind == schema.KindFunction {
		c.group()
		if c.at("AS", "EXTERNAL") {
			module.Form = schema.Scalar
		} else {
			c.expect("RETURNS")
			module.Form = functionForm(c.peek())
		}
	}
	for !c.done() {
		before, t := c.peekAt(-1), c.peek()
		// AS also follows EXECUTE, and may follow a parameter's name. A function may leave it out.
		if t.is("AS") && !before.is("EXECUTE") && !before.is("EXEC") && (before.kind != tokVariable || c.peekAt(-2).is("=")) ||
			object.Kind == schema.KindFunction && (t.is("BEGIN") || t.is("RETURN")) {
			c.next()
			return
		}
		module.SchemaBound = module.SchemaBound || t.is("SCHEMABINDING")
		c.skipPiece()
	}
	c.fail("expected 'AS'")
}

func functionForm(returns token) schema.FunctionForm {
	switch {
	case returns.is("TABLE"):
		return schema.InlineTable
	case returns.kind == tokVariable:
		return schema.MultiStatement
	default:
		return schema.Scalar
	}
}

// checkModuleBody checks what can be checked without a grammar, to notice a file that was cut short.
func checkModuleBody(c *cursor) {
	depth := 0
	for !c.done() {
		switch t := c.peek(); {
		case t.kind == tokCommand:
			c.fail("a sqlcmd command stands inside the definition; put GO before it")
		case c.at(">", ">", ">", ">", ">", ">", ">"):
			c.fail("a merge conflict is not resolved")
		case t.is("("):
			depth++
		case t.is(")"):
			if depth--; depth < 0 {
				c.fail("this ')' closes nothing")
			}
		}
		c.next()
	}
	if depth > 0 {
		c.fail("expected ')'")
	}
}

// parseTrigger reads a trigger, with the cursor after that word.
func parseTrigger(p *parser, start int, verb Verb) {
	object := &schema.Object{Kind: schema.KindTrigger, At: p.placeOf(start), Name: p.objectName()}
	if p.err != nil {
		p.defineExtra(object, verb)
		p.i = moduleEnd(p, schema.KindProcedure)
		return
	}
	onServer, head := p.at("ON", "ALL", "SERVER"), p.cursor
	object.Trigger = &schema.Trigger{On: parseTriggerTarget(&head)}
	parseModuleText(p, object, schema.KindProcedure, start, verb)
	if onServer {
		p.file.Others = append(p.file.Others, schema.Other{Kind: "server trigger"})
		p.file.Unmodelled = append(p.file.Unmodelled, unmodelledEffect(schema.OtherObjects, p.textFrom(start)).Unmodelled)
		return
	}
	if head.err != nil {
		p.err = head.err
	} else {
		// It is in the schema of its table, or in none.
		object.Name.Schema = object.Trigger.On.Schema
	}
	p.defineExtra(object, verb)
}

// parseTriggerTarget reads ON and what follows. The name is empty for the database.
func parseTriggerTarget(c *cursor) schema.Name {
	if c.accept("ON", "DATABASE") {
		return schema.Name{}
	}
	c.expect("ON")
	return qualify(c.dottedName("a table name"), schema.DefaultSchema)
}

// TriggerOn rewrites a trigger's body to name its table in one spelling. After
// sp_rename, the text still has the table's old name.
func TriggerOn(body string, table schema.Name) string {
	c := cursor{toks: code(body)}
	if parseTriggerTarget(&c).Name == "" || c.err != nil {
		return body
	}
	return body[:c.toks[0].end()] + " " + Quote(table) + body[c.toks[c.i-1].end():]
}

// ParseStored reads a module as a catalog stores it: one batch, whose header may
// still have the name from before a rename. The result has the given name.
func ParseStored(kind schema.Kind, name schema.Name, at schema.Position, text string) *schema.Object {
	object := &schema.Object{Kind: kind, Name: name, At: at}
	unreadable := func(reason string) *schema.Object {
		object.Module, object.Trigger, object.Problem = nil, nil, &schema.Problem{At: at, Reason: reason}
		return object
	}
	c := cursor{toks: code(text)}
	depth := 0
	for _, t := range c.toks {
		if depth = nested(depth, t); depth > maxNesting {
			return unreadable(tooDeep)
		}
		// In a script, what follows such a line would run as a batch of its own.
		if t.kind == tokGo || t.kind == tokCommand {
			return unreadable("a line of its text would be taken for GO or a sqlcmd command")
		}
		if t.kind == tokUnclosed {
			return unreadable("its text is cut short")
		}
	}
	plain := c.at("CREATE") && !c.at("CREATE", "OR")
	if !c.accept("CREATE", "OR", "ALTER") && !c.accept("CREATE") && !c.accept("ALTER") || !introduces(c.next(), kind) {
		return unreadable("its text does not define a " + string(kind))
	}
	parts := c.dottedName("a name")
	if c.err != nil {
		return unreadable("its header has no name")
	}
	start, end := c.toks[0].pos, c.toks[c.i-1].end()
	object.Module = &schema.Module{Banner: banner(text[:start]), Body: strings.TrimRightFunc(text[end:], isSpace)}
	top := blankLines(text)
	object.Module.Opening, object.Module.OpeningLine = text[top:end], 1+strings.Count(text[:top], "\n")
	if plain && qualify(parts, schema.DefaultSchema) == name {
		object.Module.Header = text[start:end]
	}
	if kind == schema.KindTrigger {
		object.Trigger = &schema.Trigger{On: parseTriggerTarget(&c)}
	}
	parseModuleHeader(&c, object)
	if checkModuleBody(&c); c.err != nil {
		return unreadable("its text is cut short or not T-SQL: " + c.err.reason)
	}
	return object
}

func introduces(t token, kind schema.Kind) bool {
	return objectKind(t) == kind || kind == schema.KindTrigger && t.is("TRIGGER")
}

// Stored writes a module as a catalog would store it, under its true name.
func Stored(object *schema.Object) string {
	module := object.Module
	text := module.Header
	if text == "" {
		text = "CREATE " + strings.ToUpper(string(object.Kind)) + " " + Quote(object.Name)
	}
	if module.Banner != "" {
		text = module.Banner + "\n" + text
	}
	return text + module.Body
}

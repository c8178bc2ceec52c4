package tsql

import "github.com/sqlparity/sqlparity/internal/schema"

// Uses is what a piece of T-SQL names.
type Uses struct {
	// References has each once.
	References []Reference
	// Identifiers holds every name in the text, folded. Any of them may be a column.
	Identifiers map[string]bool
	// Star is set if a select list has a *.
	Star bool
	// Combines is set by UNION and its kin, whose branches need equal numbers of columns.
	Combines bool
}

// Reference is a name that may be an object. Database and Schema may be empty.
type Reference struct {
	Database string
	schema.Name
	// AllColumns marks an INSERT with no column list, which needs the exact number of columns.
	AllColumns bool
}

// ReferenceTo is the reference that a name of up to three parts makes.
func ReferenceTo(parts []string) Reference {
	return Reference{Database: when(len(parts) == 3, parts[0]), Name: qualify(parts, "")}
}

// span is where the database's name stands in a reference.
type span struct {
	token
	// rest are the parts after it. certain is false if they could be table.column.
	rest    []string
	certain bool
}

var (
	// beforeObject words are followed by the name of a table or a procedure.
	beforeObject = words("APPLY DELETE EXEC EXECUTE FROM INSERT INTO JOIN MERGE TABLE UPDATE USING")
	afterFrom    = words("EXCEPT FOR GROUP HAVING INTERSECT OPTION ORDER UNION VALUES WHERE WINDOW")
	beforeStar   = words("ALL DISTINCT PERCENT SELECT TIES")
)

// FindUses finds references at any depth. A qualified name counts wherever it
// stands. A bare one counts only where a table or procedure can stand, so that
// a column or an alias is not taken for the object of the same name.
func FindUses(text string, casing schema.Casing) Uses {
	return scanUses(text, casing).uses
}

func scanUses(text string, casing schema.Casing) *usesScanner {
	buffer, _ := tokenBuffers.Get().(*[bufferedTokens]token)
	defer tokenBuffers.Put(buffer)
	s := &usesScanner{
		cursor: cursor{toks: buffer[:0]},
		seen:   map[Reference]bool{},
		casing: casing,
		inFrom: []bool{false},
		ctes:   map[string]bool{},
		uses:   Uses{Identifiers: map[string]bool{}},
	}
	for t := range tokens(text) {
		// No rule looks ahead to the next statement, so a long text is read a part at a time.
		if len(s.toks) > bufferedTokens/2 && t.in(statementStarts) && !s.toks[len(s.toks)-1].is(".") {
			s.readAll()
		}
		if t.kind != tokComment {
			s.toks = push(s.toks, t)
		}
	}
	s.readAll()
	return s
}

// readAll keeps only the tokens that a rule may look back at.
func (s *usesScanner) readAll() {
	const lookBack = 4
	for !s.done() {
		s.step()
	}
	s.toks = append(s.toks[:0], s.toks[max(0, s.i-lookBack):]...)
	s.i = len(s.toks)
}

type usesScanner struct {
	cursor
	casing schema.Casing
	// inFrom says, for each open parenthesis, whether it is in a FROM clause.
	inFrom []bool
	// wantsObject is set when the next name stands where an object does.
	wantsObject bool
	ctes        map[string]bool
	seen        map[Reference]bool
	uses        Uses
	databases   []span
}

func (s *usesScanner) step() {
	t, before := s.peek(), s.peekAt(-1)
	if t.isName() && !t.in(beforeObject) {
		s.name()
		return
	}
	s.next()
	top, wanted := len(s.inFrom)-1, s.wantsObject
	s.wantsObject = t.in(beforeObject)
	s.uses.Combines = s.uses.Combines || t.is("UNION") || t.is("EXCEPT") || t.is("INTERSECT")
	switch {
	case t.kind == tokWord && t.isName():
		// APPLY and USING are not reserved.
		s.uses.Identifiers[s.casing.Fold(t.text)] = true
	case t.is("("):
		// A join may stand in parentheses.
		s.wantsObject = wanted && s.inFrom[top]
		s.inFrom = append(s.inFrom, s.wantsObject)
	case t.is(")"):
		s.inFrom = s.inFrom[:max(1, top)]
	case t.is(","):
		s.wantsObject = s.inFrom[top]
	case t.is("FROM"):
		s.wantsObject = !before.is("DISTINCT")
		s.inFrom[top] = s.inFrom[top] || s.wantsObject
	case t.kind == tokVariable && wanted && s.accept("="):
		s.wantsObject = true
	case t.is("*"):
		after := s.peek()
		selected := before.in(beforeStar) || before.is(".") || before.is(",") || after.is("FROM") || after.is(",")
		s.uses.Star = s.uses.Star || selected && !s.peekAt(-4).is("EXISTS")
	case t.is(";"), t.in(afterFrom) && !s.at("SYSTEM_TIME"), t.in(statementStarts) && !t.is("WITH") && !t.is("END") && !t.is("ELSE"):
		s.inFrom[top] = false
	}
}

func (s *usesScanner) name() {
	start, wanted := s.i, s.wantsObject
	before, twoBefore := s.peekAt(-1), s.peekAt(-2)
	s.wantsObject = false
	parts := s.dottedName("a name")
	if s.err != nil {
		// As in alias.*
		s.err, s.i, parts = nil, max(s.i, start+1), parts[:len(parts)-1]
	}
	for _, part := range parts {
		s.uses.Identifiers[s.casing.Fold(part)] = true
	}
	// Four parts where a table stands begin with a linked server.
	if len(parts) == 3 || len(parts) == 4 && !wanted {
		s.databases = append(s.databases, span{s.toks[start], parts[1:], wanted || len(parts) == 4 || s.at("(")})
	}
	switch len(parts) {
	case 1:
		if (before.is("WITH") || before.is(",")) && s.atCTE(0) {
			s.ctes[s.casing.Fold(parts[0])] = true
		}
		if !wanted || s.ctes[s.casing.Fold(parts[0])] {
			return
		}
	case 2:
	case 3:
		if !wanted && !s.at("(") {
			return // schema.table.column; the table is in a FROM clause too
		}
	default:
		return // on a linked server
	}
	reference := ReferenceTo(parts)
	reference.AllColumns = (before.is("INSERT") || before.is("INTO") && twoBefore.is("INSERT")) && !s.at("(")
	if !s.seen[reference] {
		s.seen[reference], s.uses.References = true, append(s.uses.References, reference)
	}
}

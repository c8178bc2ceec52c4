package tsql

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Likeness is how close two module texts are, from closest to furthest.
type Likeness int

// Only Same and SameButLineEndings count as no difference.
const (
	// Same texts differ at most in whitespace between tokens and a final semicolon.
	Same Likeness = iota
	// SameButLineEndings texts also differ in the line endings inside a string,
	// which a checkout can change without anyone editing the file.
	SameButLineEndings
	// Formatting texts also differ in comments or in the case of reserved words.
	Formatting
	// LetterCase texts also differ in the case of other words.
	LetterCase
	Different
)

// unixLines ends each line with LF.
func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// CompareText says how close two module bodies are.
func CompareText(a, b string) Likeness {
	if a == b {
		return Same
	}
	inA, inB, likeness := newCodeReader(a), newCodeReader(b), Same
	for likeness < Different {
		switch x, y := inA.next(), inB.next(); {
		case x.kind != tokEnd && y.kind != tokEnd:
			likeness = max(likeness, compareTokens(x, y))
		case x.is(";"), y.is(";"):
		case x.kind != y.kind:
			return Different
		case slices.Equal(inA.folded(), inB.folded()):
			return likeness
		default:
			return max(likeness, Formatting)
		}
	}
	return Different
}

// SameButSecrets reports whether two texts are the same once their passwords and keys are taken out.
func SameButSecrets(a, b string) bool {
	// Only a string or a number can be a secret, which settles most pairs with no search for one.
	inA, inB := newCodeReader(a), newCodeReader(b)
	for x, y := inA.next(), inB.next(); x.kind != tokEnd && y.kind != tokEnd; x, y = inA.next(), inB.next() {
		if x.kind != tokString && x.kind != tokNumber && compareTokens(x, y) == Different {
			return false
		}
	}
	return CompareText(Redact(a), Redact(b)) <= SameButLineEndings
}

func compareTokens(a, b token) Likeness {
	switch {
	case a.text == b.text:
		return Same
	case a.kind == tokString && unixLines(a.text) == unixLines(b.text):
		return SameButLineEndings
	case a.kind == tokString, !strings.EqualFold(a.text, b.text):
		return Different
	case a.in(reserved):
		return Formatting
	default:
		return LetterCase
	}
}

// codeReader gives a text's code, and keeps only its comments.
type codeReader struct {
	lexer lexer
	// read counts the tokens so far, and statement leaves out the semicolons at their end.
	read, statement int
	comments        []comment
}

// comment is a comment's text, and how many code tokens precede it.
type comment struct {
	after int
	text  string
}

func newCodeReader(text string) *codeReader {
	return &codeReader{lexer: lexer{src: text, midLine: true}}
}

func (r *codeReader) next() token {
	t := r.lexer.next()
	for ; t.kind == tokComment; t = r.lexer.next() {
		r.comments = append(r.comments, comment{r.read, t.text})
	}
	if r.read++; t.kind != tokEnd && t.text != ";" {
		r.statement = r.read
	}
	return t
}

// folded gives the comments of the whole text in the form in which they compare.
func (r *codeReader) folded() []comment {
	for i, c := range r.comments {
		r.comments[i] = comment{min(c.after, r.statement), foldComment(c.text)}
	}
	return r.comments
}

func foldComment(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), " ") }

// Tidy ends each line with LF, except inside strings and names, where a CR is data.
func Tidy(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	var out strings.Builder
	done := 0
	for t := range tokens(text) {
		if t.kind == tokString || t.kind == tokQuoted {
			out.WriteString(unixLines(text[done:t.pos]))
			out.WriteString(t.text)
			done = t.end()
		}
	}
	out.WriteString(unixLines(text[done:]))
	return out.String()
}

// Lines splits text into lines, and gives each a key that is equal for lines
// that differ only in whitespace between tokens.
func Lines(text string) (lines, keys []string) {
	text = unixLines(text)
	var folded strings.Builder
	folded.Grow(len(text) + len(text)/8)
	done := 0
	for t := range tokens(text) {
		folded.WriteString(strings.Repeat("\n", strings.Count(text[done:t.pos], "\n")))
		done = t.end()
		if t.kind != tokComment && !strings.Contains(t.text, "\n") {
			folded.WriteString(t.text)
			folded.WriteByte(0)
			continue
		}
		for i, piece := range strings.Split(t.text, "\n") {
			if i > 0 {
				folded.WriteByte('\n')
			}
			if t.kind == tokComment {
				piece = foldComment(piece)
			}
			folded.WriteString(piece)
			folded.WriteByte(0)
		}
	}
	return strings.Split(text[:done], "\n"), strings.Split(folded.String(), "\n")
}

// Digest is equal for texts with the same tokens. It can be stored where the text, which may hold a secret, cannot.
func Digest(text string) string {
	if text == "" {
		return ""
	}
	hash := sha256.New()
	statement := code(unixLines(text))
	for len(statement) > 0 && statement[len(statement)-1].is(";") {
		statement = statement[:len(statement)-1]
	}
	for _, t := range statement {
		fmt.Fprintf(hash, "%q", t.text)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// CodeDigest is Digest without regard to the case of keywords.
func CodeDigest(text string) string {
	plain := make([]byte, 0, len(text)+len(text)/8)
	for t := range tokens(unixLines(text)) {
		if t.in(reserved) {
			t.text = strings.ToUpper(t.text)
		}
		if t.kind != tokComment && !t.is(";") {
			plain = append(append(plain, t.text...), 0)
		}
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(plain))
}

// LooseDigest is Digest without regard to the case and the quoting of names.
func LooseDigest(text string) string { return Digest(plainTokens(code(text), schema.IgnoreCase)) }

// plainTokens writes tokens with one spacing and one way to quote a name.
func plainTokens(toks []token, casing schema.Casing) string {
	parts := make([]string, len(toks))
	for i, t := range toks {
		switch {
		case t.isName():
			parts[i] = QuoteName(casing.Fold(t.value()))
		case t.kind == tokWord:
			parts[i] = strings.ToUpper(t.text)
		default:
			parts[i] = t.text
		}
	}
	return strings.Join(parts, " ")
}

// SamePolicy compares two security policies by what follows their names, as a file or a catalog has that.
func SamePolicy(a, b string, casing schema.Casing) bool {
	return slices.Equal(policyTerms(a, casing), policyTerms(b, casing))
}

func policyTerms(text string, casing schema.Casing) (terms []string) {
	toks := code(text)
	if i := slices.IndexFunc(toks, func(t token) bool { return t.is("WITH") || t.is("NOT") }); i >= 0 {
		for j := i; j+2 < len(toks); j++ {
			if toks[j].is("STATE") && toks[j+2].is("OFF") {
				terms = append(terms, "disabled")
			}
		}
		toks = toks[:i]
	}
	for _, item := range items(toks) {
		// A catalog adds parentheses, and spells the default schema out.
		item = slices.DeleteFunc(item, func(t token) bool {
			return t.is("(") || t.is(")") || t.is(".") || t.isName() && casing.Same(t.value(), schema.DefaultSchema)
		})
		for i, t := range item {
			if t.is("FILTER") || t.is("BLOCK") || t.is("PREDICATE") || t.is("AFTER") || t.is("BEFORE") {
				item[i].text = strings.ToUpper(t.text)
			}
		}
		terms = append(terms, plainTokens(item, casing))
	}
	slices.Sort(terms)
	return terms
}

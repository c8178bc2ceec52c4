package tsql

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// sqlcmd reads a script before the engine does. It acts on lines that look like its
// commands, and replaces $(NAME) even in names and strings, also from the environment.

const (
	goCommand    = `go[ \t]*\d*[ \t]*;?[ \t]*(?:$|[\x00-\x1f]|--|/\*)`
	colonCommand = `:?!!|:(?:connect|ed|error|exit|help|list|listvar|on|out|perftrace|quit|r|reset|serverlist|setvar|xml)\b`
	// The Go sqlcmd needs no colon before these, and takes any text after GO.
	bareCommand = `(?:go|ed|exit|quit|reset|on error)(?:$|[\x00-\x20(])`
)

var (
	anyCommand = regexp.MustCompile(`(?i)^(?:` + goCommand + `|` + colonCommand + `|` + bareCommand + `)`)
	// These are for the inside of strings and comments, which not every client tells from code.
	lineOfColon, lineOfGo = regexp.MustCompile(`(?i)^(?:` + colonCommand + `)`), regexp.MustCompile(`(?i)^` + goCommand)
)

// startsWith reports whether a line starts with a command. Most lines are ruled out by their first letter.
func startsWith(command *regexp.Regexp, line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line != "" && strings.IndexByte(":!gGeEqQrRoO", line[0]) >= 0 && command.MatchString(line)
}

// hasLine reports whether any line but the first starts with a command.
func hasLine(command *regexp.Regexp, text string) bool {
	for i := range len(text) {
		if (text[i] == '\n' || text[i] == '\r') && startsWith(command, text[i+1:]) {
			return true
		}
	}
	return false
}

// IsVariable tells a $(NAME) that sqlcmd is meant to fill from one that is text.
type IsVariable func(use string) bool

// Placeholders takes $(NAME) for a variable only if people wrote it in a file, and no name holds it.
func Placeholders(sides ...*schema.Database) IsVariable {
	literal := sync.OnceValue(func() map[string]bool {
		found := map[string]bool{}
		for _, side := range sides {
			for _, use := range Variables(literalText(side)) {
				found[use] = true
			}
		}
		return found
	})
	return func(use string) bool {
		return slices.ContainsFunc(sides, func(side *schema.Database) bool { return side.FromFiles }) && !literal()[use]
	}
}

// literalText has a side's names and, if a server gave them, its definitions.
func literalText(side *schema.Database) string {
	var names, texts []string
	for _, s := range side.Schemas {
		names = append(names, s.Name)
	}
	for _, p := range side.Permissions {
		names = append(names, p.Grantee, p.On.String(), p.Column)
	}
	for _, object := range slices.Concat(side.Objects, side.Extras, side.Types, side.Outside, side.OutsideExtras) {
		names, texts = append(names, object.Name.String()), append(texts, object.Synonym...)
		for _, c := range object.Constraints {
			names, texts = append(names, c.Name), append(texts, c.Text)
		}
		if object.Module != nil {
			texts = append(texts, Stored(object))
		}
		for i := 0; object.Table != nil && i < len(object.Table.Columns); i++ {
			column := &object.Table.Columns[i]
			names, texts = append(names, column.Name), append(texts, ColumnText(column))
		}
	}
	for _, f := range side.Features {
		names, texts = append(names, f.Name.String(), f.On.Member), append(append(texts, f.Filter), f.Values...)
		for _, o := range f.Settings {
			texts = append(texts, o.Value)
		}
		for _, p := range f.Predicates {
			texts = append(texts, p.Arguments)
		}
	}
	if !side.FromFiles {
		names = append(names, texts...)
	}
	return strings.Join(names, "\n")
}

// Batch returns a batch as sqlcmd will pass it on unchanged: as it is, or else as a string for EXEC.
func Batch(sql string, isVariable IsVariable) string {
	if !misread(sql, isVariable) {
		return sql
	}
	return "EXEC (" + SplitString(sql, isVariable) + ");"
}

func misread(sql string, isVariable IsVariable) bool {
	for i := range len(sql) {
		if sql[i] == '$' && falseVariable(sql[i:], isVariable) {
			return true
		}
	}
	// A module's strings and comments are its author's code, and stay readable. Other strings hold names.
	done, module := 0, definesModule(sql)
	for t := range tokens(sql) {
		switch starts := strings.Contains(sql[done:t.pos], "\n"); {
		case starts && startsWith(anyCommand, sql[t.pos:]), strings.ContainsAny(t.text, "\r\n") &&
			(t.kind == tokQuoted || hasLine(lineOfColon, t.text) || !module && hasLine(lineOfGo, t.text)):
			return true
		case t.kind == tokComment && strings.HasPrefix(t.text, "/*"):
			// The Go sqlcmd ends a nested comment at its first */, and reads the rest as code.
			_, rest, _ := strings.Cut(t.text[2:], "*/")
			if strings.ContainsAny(rest, `'"[`) || slices.ContainsFunc(strings.Split(rest, "\n")[1:], func(line string) bool { return startsWith(anyCommand, line) }) {
				return true
			}
		}
		done = t.end()
	}
	return false
}

func definesModule(sql string) bool {
	for t := range tokens(sql) {
		if t.kind != tokComment {
			return strings.HasPrefix(sql[t.pos:], "CREATE OR ALTER ")
		}
	}
	return false
}

func falseVariable(text string, isVariable IsVariable) bool {
	if !strings.HasPrefix(text, "$(") {
		return false
	}
	use := variable.FindString(text)
	return use == "" || !isVariable(use)
}

// SplitString writes text as a sum of strings, cut so that no line starts with a command and no $( is left but a variable's.
func SplitString(text string, isVariable IsVariable) string {
	var pieces []string
	done := 0
	for i := range len(text) {
		c, rest := text[i], text[i+1:]
		// sqlcmd also takes the CR off the end of a line.
		if falseVariable(text[i:], isVariable) || (c == '\n' || c == '\r') && startsWith(anyCommand, rest) || c == '\r' && strings.HasPrefix(rest, "\n") {
			pieces, done = append(pieces, QuoteString(text[done:i+1])), i+1
		}
	}
	return strings.Join(append(pieces, QuoteString(text[done:])), " + ")
}

// Comment writes prose as a comment of one line, with no variable in it.
func Comment(prose string) string { return "-- " + strings.ReplaceAll(OneLine(prose), "$(", "$ (") }

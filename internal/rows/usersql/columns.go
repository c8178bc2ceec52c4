package usersql

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// beforeValue are the words after which a value starts.
	beforeValue = strings.Fields("and or xor not between symmetric case when then else like ilike rlike regexp glob to from for escape distinct div mod")
	// noColumns can stand where a value starts, and name no column.
	noColumns = append(strings.Fields("null true false unknown interval array row binary leading trailing both in "+
		"current_date current_time current_timestamp current_user localtime localtimestamp utc_date utc_timestamp sysdate"), beforeValue...)
	// takeKeyword are the functions whose first argument may be a unit or a type.
	takeKeyword = strings.Fields("extract dateadd datediff datediff_big datepart datename datetrunc date_bucket timestampadd timestampdiff convert try_convert")
)

// ColumnsOf lists the names that a condition uses as columns, outside its subqueries. It takes any engine's SQL, and leaves mistakes to the engine.
func ColumnsOf(condition string) (names []string) {
	tokens, _ := lex(condition, Syntax{EStrings: true, Backticks: true, Brackets: true})
	tokens = slices.DeleteFunc(tokens, token.isBlank)
	at := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{symbol, ""}
		}
		return tokens[i]
	}
	for i := 0; i < len(tokens); i++ {
		if subquery := subqueryAt(tokens[i:]); subquery != nil {
			i += len(subquery) - 1
			continue
		}
		before := at(i - 1)
		startsValue := before.is(beforeValue...) || before.kind == symbol && !slices.Contains([]string{")", ".", ":", "@"}, before.text) && (before.text != "(" || !at(i-2).is(takeKeyword...))
		if startsValue && at(i).is("s", "t") && at(i+1).text == "." {
			i += 2
		}
		name, after := at(i), at(i+1)
		// A word before text is the type of a constant, and brackets around text or numbers are a list.
		isWord := name.kind == word && !name.is(noColumns...) && after.text != "(" && after.kind != quotedText && !after.is("with", "without")
		isQuoted := name.kind == quotedName && !list.MatchString(name.text)
		if startsValue && (isWord || isQuoted) && !slices.Contains(names, name.text) {
			names = append(names, name.text)
		}
	}
	return names
}

var list = regexp.MustCompile(`^\[\s*(?:'|[-\d.,\s]*\]$)`)

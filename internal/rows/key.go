package rows

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

const keyOperand = `([st])\.(` + quotedName + `|[\pL\pN_$]+)`

var (
	keyTerm     = regexp.MustCompile(`(?i)^[\s(]*` + keyOperand + `\s*=\s*` + keyOperand + `[\s)]*(\bAND\b|$)`)
	keyOperator = regexp.MustCompile(`(?i)[=<>!+*/|;]|\s(and|or|is|like)\s`)
)

// chooseKey returns the key that is given, or else the primary one.
func (l layout) chooseKey(options Options, ignored []Pair) (key []Pair, primary bool, err error) {
	if options.NoKey {
		return nil, false, nil
	}
	if strings.TrimSpace(options.On) == "" {
		key = l.primaryKey(ignored)
		return key, key != nil, nil
	}
	key, err = l.parseKey(options.subject(option.Key), options.On)
	for _, part := range key {
		if slices.Contains(ignored, part) {
			return nil, false, fault.New(fault.KeyInvalid, "%q is both in the key and ignored; take it out of %s or %s", l.name(part), option.Key, option.IgnoreColumn)
		}
	}
	return key, false, err
}

// parseKey reads a key. It is never run as SQL: only the names are taken from it.
func (l layout) parseKey(subject any, on string) ([]Pair, error) {
	on = strings.TrimSpace(on)
	if _, plain := l.find(on); !plain && strings.HasPrefix(on, "(") && strings.HasSuffix(on, ")") && !keyOperator.MatchString(on) {
		on = on[1 : len(on)-1]
	}
	key, err := l.findAll(subject, on)
	if err != nil && keyOperator.MatchString(on) {
		key, err = l.parseKeyCondition(subject, on)
	}
	if err != nil {
		return nil, err
	}
	for i, part := range key {
		switch {
		case part.Source == none:
			return nil, MissingColumn(subject, l.name(part), l.tables[0])
		case part.Target == none:
			return nil, MissingColumn(subject, l.name(part), l.tables[1])
		case slices.ContainsFunc(key[:i], part.overlaps):
			return nil, fault.New(fault.KeyInvalid, "%s uses a column twice, at %q; name each once", subject, l.name(part))
		}
	}
	return key, nil
}

func (l layout) parseKeyCondition(subject any, rest string) ([]Pair, error) {
	var key []Pair
	for {
		term := keyTerm.FindStringSubmatch(rest)
		if term == nil || strings.EqualFold(term[1], term[3]) {
			return nil, fault.New(fault.KeyInvalid,
				"%s takes column names, or equalities between the sides joined by AND; write it like id, a,b or 's.a = t.b AND s.c = t.d'", option.Key)
		}
		sourceName, targetName := term[2], term[4]
		if strings.EqualFold(term[1], "t") {
			sourceName, targetName = targetName, sourceName
		}
		part, err := requirePair(subject, l.tables, sourceName, targetName)
		if err != nil {
			return nil, err
		}
		if key = append(key, part); term[5] == "" {
			return key, nil
		}
		rest = rest[len(term[0]):]
	}
}

// primaryKey is that of the source, else of the target, provided that both
// sides have all its columns and none is ignored.
func (l layout) primaryKey(ignored []Pair) []Pair {
	for _, names := range [][]string{l.tables[0].PrimaryKey, l.tables[1].PrimaryKey} {
		key, err := l.findAll("", names...)
		unusable := func(part Pair) bool { return !part.shared() || slices.Contains(ignored, part) }
		if err == nil && len(key) > 0 && !slices.ContainsFunc(key, unusable) {
			return key
		}
	}
	return nil
}

// unpairedPrimaryKey says how to pair a column of a primary key that the other side has under another name.
func (l layout) unpairedPrimaryKey() (hint []fault.Message) {
	var alone [2][]string
	for _, slot := range l.slots {
		for side, table := range l.tables {
			if slot.Of(1-side) == none && slices.Contains(table.PrimaryKey, table.Columns[slot.Of(side)].Name) {
				alone[side] = append(alone[side], table.Columns[slot.Of(side)].Name)
			}
		}
	}
	if len(alone[0]) == 0 || len(alone[1]) == 0 {
		return nil
	}
	return []fault.Message{fault.Text("the primary keys do not pair by name: %s has %s, and %s has %s; if they are the same, pair them with %s %s",
		l.tables[0].Label, JoinNames(alone[0], ", "), l.tables[1].Label, JoinNames(alone[1], ", "), option.MapColumn, ShellWord(QuoteName(alone[0][0])+"="+QuoteName(alone[1][0])))}
}

package rows

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// Rule is a known difference that is accepted, as [COLUMN=]RULE gives it.
type Rule struct {
	// Text is as the user gave it. Columns is a name or a list, and empty for every column that the rule fits.
	Text, Columns string

	kind *ruleKind
	// only has the rule's own part set.
	only NumericMatch
}

const ruleName = `\s*(?:(source|target)-)?(trim|ignore-case|empty-is-null|normalize|map|zone|truncate|round|within)\s*`

// ruleStart splits a rule at the first = that a rule's name follows.
var ruleStart = regexp.MustCompile(`(?is)^(?:((?:\s*(?:` + quotedName + `))?.*?)=)??` + ruleName + `(?::(.*))?$`)

var nextRule = regexp.MustCompile(`(?i),` + ruleName)

// splitRules turns COLUMN=A,B into COLUMN=A and COLUMN=B, unless it can be read as one rule.
func splitRules(text string) []string {
	const mostRules = 10
	commas := nextRule.FindAllStringIndex(text, mostRules)
	if _, err := ParseRule(text); err == nil || len(commas) == mostRules {
		return []string{text}
	}
	for _, at := range commas {
		if first, err := ParseRule(text[:at[0]]); err == nil {
			rest := strings.TrimPrefix(first.Columns+"="+strings.TrimSpace(text[at[0]+1:]), "=")
			return append([]string{first.Text}, splitRules(rest)...)
		}
	}
	return []string{text}
}

// ParseRule reads [COLUMN=]RULE.
func ParseRule(text string) (Rule, error) { return parseRule(option.Rule, text) }

func parseRule(subject any, text string) (Rule, error) {
	parts := ruleStart.FindStringSubmatch(text)
	if parts == nil || strings.HasPrefix(strings.TrimSpace(text), "=") || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Rule{}, fault.New(fault.Usage, "%s %q is no rule; write RULE or COLUMN=RULE, with trim, ignore-case, empty-is-null, "+
			"round:2, truncate:1ms, within:2s, zone:Europe/Berlin, map:Y=true,N=false or normalize:newlines", subject, text)
	}
	rule := Rule{Text: strings.TrimSpace(text), Columns: strings.TrimSpace(parts[1])}
	side, name := slices.Index(Roles[:], strings.ToLower(parts[2])), strings.ToLower(parts[3])
	var usage string
	if rule.kind, usage = rule.only.read(name, strings.TrimSpace(parts[4]), side); rule.kind == nil {
		return rule, fault.New(fault.Usage, "%s %q cannot be read; %s", subject, text, usage)
	}
	if rule.kind == zoneRule {
		rule.only.Zone.Optional = rule.Columns == ""
	}
	switch m := rule.only.Map; {
	case side != none && rule.kind != zoneRule && rule.kind != mapRule:
		return rule, fault.New(fault.Usage, "%s %q names a side, which only zone and map take; write %s, which holds for both", subject, text, name)
	case rule.Columns == "" && m != nil && (m.Side != none || chained(m.From, m.To)):
		return rule, fault.New(fault.Usage, "%s %q maps one side only, so equal values would differ; put COLUMN= before it", subject, text)
	}
	return rule, nil
}

// read sets the part that a rule gives. If the argument is wrong, it returns no kind, and how to write it.
func (m *NumericMatch) read(name, argument string, side int) (kind *ruleKind, usage string) {
	ok, usage := argument == "", "write "+name+" alone"
	switch name {
	case "trim":
		kind, m.Trim = trimRule, true
	case "ignore-case":
		kind, m.IgnoreCase = caseRule, true
	case "empty-is-null":
		kind, m.EmptyIsNull = emptyRule, true
	case "normalize":
		kind, usage = normalizeRule, "after normalize: give any of spaces, newlines, unicode and punctuation"
		_, ok = exact.Normalizers(argument)
		m.Normalize = argument
	case "round":
		kind, usage = roundRule, fmt.Sprintf("give 0 to %d decimal places, as in round:2", maxDecimals)
		places, err := strconv.Atoi(argument)
		m.Decimals, ok = &places, err == nil && places >= 0 && places <= maxDecimals
	case "truncate":
		kind, usage = truncateRule, "give a time in ns, us, ms, s, m, h or d, as in truncate:1ms"
		m.Truncate, ok = parseSpan(argument)
	case "within":
		kind, usage = toleranceRule, "give a time in ns, us, ms, s, m, h or d, as in within:2s, or for numbers an amount, as in within:0.01 or within:0.5%"
		if m.Tolerance, ok = parseAmount(argument); !ok {
			kind = withinRule
			m.Within, ok = parseSpan(argument)
		}
	case "zone":
		kind, usage = zoneRule, "give a zone's name with its capitals, as in zone:Europe/Berlin, or an offset, as in zone:+05:30"
		_, ok = ParseZone(argument)
		m.Zone = &Zone{Name: argument, Side: side}
	case "map":
		kind, usage = mapRule, fmt.Sprintf(`give up to %d pairs, each value once on the left, as in map:Y=true,N=false; put "quotes" around a value that is empty or has a comma or =`, maxMapped)
		m.Map, ok = parseMap(argument, side)
	}
	if !ok {
		kind = nil
	}
	return kind, usage
}

// parseSpan reads a length of time above 0, such as 1ms, 5h30m or 1d.
func parseSpan(text string) (time.Duration, bool) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		text = fmt.Sprint(days*24, "h")
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span > 0
}

// parseAmount reads X or X%.
func parseAmount(text string) (*Tolerance, bool) {
	amount, relative := strings.CutSuffix(strings.TrimSpace(text), "%")
	if number, ok := exact.ParseNumber(amount); ok && !number.Negative {
		return &Tolerance{number, relative}, true
	}
	return nil, false
}

// parseRules refuses two rules of one kind for the same columns.
func parseRules(subject any, texts []string, parse func(any, string) (Rule, error)) (rules []Rule, err error) {
	var single []string
	for _, text := range texts {
		single = append(single, splitRules(text)...)
	}
	for _, text := range single {
		rule, err := parse(subject, text)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(rules, func(r Rule) bool { return r.kind == rule.kind && r.Columns == rule.Columns }); at != none {
			return nil, givenTwice(subject, rules[at], rule)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func givenTwice(subject any, first, second Rule) error {
	advice := map[*ruleKind]string{toleranceRule: ", and write decimals with a point", mapRule: ", with all the pairs in it"}[first.kind]
	return fault.New(fault.Usage, "%s is given twice for the same columns, as %q and %q; keep one%s", subject, first.Text, second.Text, advice)
}

// parseTolerance reads [COLUMN=]X as the rule [COLUMN=]within:X.
func parseTolerance(subject any, text string) (Rule, error) {
	at := strings.LastIndexByte(text, '=')
	tolerance, ok := parseAmount(text[at+1:])
	if !ok || at == 0 {
		return Rule{}, fault.New(fault.Usage, "%s %q is not an amount of 0 or more; write it like 0.01, 0.5%% or price=0.01", subject, text)
	}
	return Rule{Text: text, Columns: text[:max(at, 0)], kind: toleranceRule, only: NumericMatch{Tolerance: tolerance}}, nil
}

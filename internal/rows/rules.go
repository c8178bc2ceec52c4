package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// ruleSet is the rules that one option gave.
type ruleSet struct {
	subject any
	rules   []Rule
	// mayMiss is set if a rule with no column need fit none, and shared if no rule need fit.
	mayMiss, shared bool
	// unlisted is set if a result words the rules in another way.
	unlisted bool
}

// ruleSets are in the order in which one replaces another.
func (o Options) ruleSets() ([]ruleSet, error) {
	sets := []ruleSet{
		{subject: "a rule in sqlparity.yaml"},
		{subject: o.subject(option.Tolerance), mayMiss: true, unlisted: true},
		{subject: option.Normalize, shared: true},
		{subject: option.Rule, shared: o.RulesAreShared},
	}
	var errs [4]error
	sets[0].rules, errs[0] = parseRules(sets[0].subject, o.TableRules, parseRule)
	sets[1].rules, errs[1] = parseRules(sets[1].subject, o.Tolerances, parseTolerance)
	if o.NormalizeRule != "" {
		sets[2].rules, errs[2] = parseRules(sets[2].subject, []string{"normalize:" + o.NormalizeRule}, parseRule)
	}
	sets[3].rules, errs[3] = parseRules(sets[3].subject, o.Rules, parseRule)
	return sets, cmp.Or(errs[:]...)
}

// columnRules is the rules resolved against the columns of the two tables.
type columnRules struct {
	layout
	key []Pair
	of  map[Pair]NumericMatch
	// applied lists the rules that fit some column.
	applied []string
	// saved has those that no other replaced, each for one column or for all.
	saved []Rule
	// forNumbers is set if a rule is for all numbers.
	forNumbers bool
}

func newColumnRules(l layout, key []Pair, options Options) (*columnRules, error) {
	c := &columnRules{layout: l, key: key, of: map[Pair]NumericMatch{}}
	sets, err := options.ruleSets()
	// A column's own rule replaces one for all columns, whichever option gave it.
	for _, named := range []bool{false, true} {
		for _, set := range sets {
			err = cmp.Or(err, c.add(set, named))
		}
	}
	for pair, rules := range c.of {
		if rules.Map != nil {
			rules.Map = rules.Map.settle(rules, spelled(c.columns(pair)))
		}
		if rules.Zone != nil {
			rules.Zone = rules.Zone.settle(spelled(c.columns(pair)))
		}
		c.of[pair] = rules
	}
	return c, err
}

func (c *columnRules) columns(pair Pair) [2]Column {
	return [2]Column{c.tables[0].Columns[pair.Source], c.tables[1].Columns[pair.Target]}
}

func (c *columnRules) add(set ruleSet, named bool) error {
	given := map[Pair][]Rule{}
	for _, rule := range set.rules {
		if named != (rule.Columns != "") {
			continue
		}
		pairs, err := c.fitting(set, rule)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			if at := slices.IndexFunc(given[pair], func(r Rule) bool { return r.kind == rule.kind }); at != none {
				return givenTwice(set.subject, given[pair][at], rule)
			}
			c.of[pair], given[pair] = c.of[pair].with(rule.only), append(given[pair], rule)
			c.save(set, rule, pair)
		}
		if pairs != nil && !set.unlisted && !slices.Contains(c.applied, rule.Text) {
			c.applied = append(c.applied, rule.Text)
		}
		c.forNumbers = c.forNumbers || !named && (rule.kind == roundRule || rule.kind == toleranceRule)
	}
	return nil
}

func (c *columnRules) save(set ruleSet, rule Rule, pair Pair) {
	if set.unlisted || set.subject == option.Normalize {
		return
	}
	if rule.Columns != "" {
		_, text, _ := strings.Cut(strings.TrimPrefix(rule.Text, rule.Columns), "=")
		rule.Columns = QuoteName(c.name(pair))
		rule.Text = rule.Columns + "=" + strings.TrimSpace(text)
	}
	c.saved = append(slices.DeleteFunc(c.saved, func(r Rule) bool { return r.kind == rule.kind && r.Columns == rule.Columns }), rule)
}

// fitting returns the columns that a rule is for.
func (c *columnRules) fitting(set ruleSet, rule Rule) (pairs []Pair, err error) {
	slots := c.slots
	if rule.Columns != "" {
		if slots, err = c.findAll(set.subject, rule.Columns); err != nil && !set.shared {
			return nil, err
		}
	}
	for _, pair := range c.withKey(slots) {
		switch reason := c.misfit(rule, pair); {
		case reason == "":
			pairs = append(pairs, pair)
		case rule.Columns != "" && !set.shared:
			return nil, fault.New(fault.Usage, "%s names %q, which %s; leave it out", set.subject, c.name(pair), reason)
		}
	}
	if pairs == nil && !set.shared && !set.mayMiss {
		return nil, fault.New(fault.Usage, "%s %q is for %s, and fits no column that %s and %s share; leave it out",
			set.subject, rule.Text, rule.kind.holds, c.tables[0].Label, c.tables[1].Label)
	}
	return pairs, nil
}

// withKey adds the parts of a key such as s.a = t.b, which are no slots, and drops the lone columns that they pair.
func (c *columnRules) withKey(slots []Pair) (pairs []Pair) {
	for _, part := range c.key {
		if slices.ContainsFunc(slots, part.overlaps) {
			pairs = append(pairs, part)
		}
	}
	for _, slot := range slots {
		if !slices.Contains(pairs, slot) && (slot.shared() || !slices.ContainsFunc(c.key, slot.overlaps)) {
			pairs = append(pairs, slot)
		}
	}
	return pairs
}

// misfit says why a rule cannot apply to a column, if that is so.
func (c *columnRules) misfit(rule Rule, pair Pair) string {
	switch {
	case rule.only.tolerates() && slices.Contains(c.key, pair):
		return "is in the key, and keys pair exactly, once any rule has rounded or truncated them"
	case !pair.shared():
		return "is on one side only"
	}
	both := c.columns(pair)
	if rule.fits(both) {
		return ""
	}
	return fmt.Sprintf("holds %s, not %s", strings.Join(slices.Compact([]string{both[0].Type, both[1].Type}), " and "), rule.kind.holds)
}

// NumericMatch is the rules of a compared column. Options.Decimals leaves a key as it is.
func (p *Prepared) NumericMatch(column Pair) NumericMatch {
	if slices.Contains(p.Key, column) {
		return p.scope.rules.of[column]
	}
	return NumericMatch{Decimals: p.Decimals, CellsOnly: p.Options.CellsOnly}.with(p.scope.rules.of[column])
}

// Tolerates reports whether a column's values may match by being near, so that rows cannot pair by it.
func (p *Prepared) Tolerates(column Pair) bool { return p.NumericMatch(column).tolerates() }

// SettleZone says which side of a column holds the clock of its zone, or with -1 that neither does.
func (p *Prepared) SettleZone(column Pair, side int) {
	rules := p.scope.rules.of[column]
	if rules.Zone = (&Zone{Name: rules.Zone.Name, Side: side}); side == none {
		rules.Zone = nil
	}
	p.scope.rules.of[column] = rules
}

// bridges reports whether the rules are for the very difference between two types.
func (m NumericMatch) bridges(source, target Column) bool {
	if m.Map != nil && source.Kind != target.Kind {
		for i, from := range m.Map.From {
			if !from.Null && !m.Map.To[i].Null {
				return true
			}
		}
	}
	return m.Zone != nil && zonedOnOneSide(source, target)
}

// needsKey is the error for a tolerance that could have changed the result of comparing whole rows.
func (p *Prepared) needsKey() error {
	subject, instead := p.Options.subject(option.Tolerance), any(option.Decimals)
	if len(p.Options.Tolerances) == 0 {
		subject, instead = "the rule within", "the rule round or truncate"
	}
	return fault.New(fault.Usage, "%s needs a key to set the rows that differ side by side; add %s, or use %s", subject, option.Key, instead)
}

// CanAdd reports whether the rules of a text fit a compared column, which has none of their kinds yet.
func (p *Prepared) CanAdd(column Pair, text string) bool {
	added, err := parseRules(option.Rule, []string{text}, parseRule)
	given := p.scope.rules.of[column]
	return err == nil && !slices.ContainsFunc(added, func(rule Rule) bool {
		both := given.with(rule.only)
		return p.scope.rules.misfit(rule, column) != "" || both != rule.only.with(given) || both == given
	})
}

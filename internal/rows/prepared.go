package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Prepared is a comparison whose columns are paired and whose options are checked, before any row is read.
// A method fills in the counts and samples of its Result, and Conclude then ends it.
type Prepared struct {
	*Result
	Tables  [2]Table
	Options Options
	// Rows pair by Keys, which with no key are all the compared columns. Pairs are compared by Values.
	Keys, Values []Pair
	// ChangedIn, if set, is the one of Values in which sampled pairs must differ.
	ChangedIn *Pair

	scope scope
	types TypeRules
}

// TypeRules decide which types can be compared. They are the embedded engine's, so that all methods agree.
type TypeRules interface {
	Comparable(source, target Column) bool
}

// Prepare settles what is compared.
func Prepare(types TypeRules, tables [2]Table, options Options) (*Prepared, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	scope, err := newScope(tables, options)
	if err != nil {
		return nil, err
	}
	p := &Prepared{Tables: tables, Options: options, Keys: slices.Clone(scope.key), scope: scope, types: types, Result: &Result{
		Key: scope.key, KeyIsPrimary: scope.keyIsPrimary, NoKey: options.NoKey, Decimals: options.Decimals, Tolerances: options.Tolerances, Rules: scope.rules.applied, SavedRules: scope.rules.saved, MaxDiff: options.MaxDiff, Method: InPlace,
	}}
	for i, table := range tables {
		*p.Sides()[i] = Side{Name: table.Name, Label: table.Label, Engine: table.Engine, Columns: table.Columns, Where: options.Condition(i).Text, OwnWhere: options.OwnWhere(i)}
		p.Warnings, p.Gaps = append(p.Warnings, table.Warnings...), append(p.Gaps, table.Gaps...)
	}
	for _, part := range p.Key {
		if obstacle := p.obstacle(part); obstacle != "" {
			return nil, fault.New(fault.KeyInvalid, "rows cannot be paired by %q: %s; choose another key with %s, convert it in %s, or give %s",
				scope.name(part), obstacle, option.Key, option.Query.For(Roles[0]), option.NoKey)
		}
	}
	p.sortColumns()
	return p, cmp.Or(p.findChangedIn(), p.findGrouping())
}

// sortColumns settles, for each column, whether and how it is compared.
func (p *Prepared) sortColumns() {
	for _, slot := range p.scope.slots {
		if slot.shared() && Unstyled(p.Source.Columns[slot.Source].Name) != Unstyled(p.Target.Columns[slot.Target].Name) {
			p.Mapped = append(p.Mapped, slot)
		}
		switch {
		case p.scope.ignored[slot]:
			p.Ignored = append(p.Ignored, p.scope.name(slot))
			p.Source.Ignored = append(p.Source.Ignored, present(slot.Source)...)
			p.Target.Ignored = append(p.Target.Ignored, present(slot.Target)...)
		case slot.shared():
			p.addShared(slot)
		default:
			p.Source.OnlyColumns = append(p.Source.OnlyColumns, present(slot.Source)...)
			p.Target.OnlyColumns = append(p.Target.OnlyColumns, present(slot.Target)...)
		}
	}
}

func present(column int) []int {
	if column == none {
		return nil
	}
	return []int{column}
}

func (p *Prepared) addShared(pair Pair) {
	source, target := p.Source.Columns[pair.Source], p.Target.Columns[pair.Target]
	rules := p.NumericMatch(pair)
	if retyped(source, target, p.AcrossEngines()) && !rules.bridges(source, target) {
		p.Retyped = append(p.Retyped, pair)
	}
	if source.Name != target.Name && Unstyled(source.Name) == Unstyled(target.Name) {
		p.Restyled = append(p.Restyled, pair)
	}
	if zonedOnOneSide(source, target) && rules.Zone == nil {
		p.Warn("column %q has a time zone on one side only; the other side was taken to be in UTC", source.Name)
	}
	if slices.Contains(p.Key, pair) {
		p.Compared = append(p.Compared, ComparedColumn{Pair: pair, Pairing: true})
		return
	}
	if (p.Decimals != nil || p.scope.rules.forNumbers) && (source.SomeNumbers || target.SomeNumbers) && source.Kind == Text && target.Kind == Text {
		p.Warn("column %q has values that are not numbers, so all of it was compared as text, with no rounding or tolerance", source.Name)
	}
	if (source.Kind == Text) != (target.Kind == Text) && p.Source.Where == p.Target.Where && strings.Contains(strings.ToLower(p.Source.Where), strings.ToLower(source.Name)) {
		p.Warn("column %q is text on one side only, so the filter may choose different rows on each; cast it in the filter", source.Name)
	}
	switch obstacle := p.obstacle(pair); {
	case obstacle != "":
		p.NotCompared = append(p.NotCompared, pair)
		p.Warn("column %q was not compared: %s; write it in another form, or leave it out with %s", source.Name, obstacle, option.IgnoreColumn)
		return
	case p.Key == nil:
		p.Keys = append(p.Keys, pair)
	default:
		p.Values = append(p.Values, pair)
	}
	p.Compared = append(p.Compared, ComparedColumn{Pair: pair, Pairing: p.Key == nil})
}

// retyped reports whether two types are a difference. Engines name and size their types in their
// own ways, so across two of them it takes a change between numbers, text and points in time.
func retyped(source, target Column, acrossEngines bool) bool {
	if source.Inferred || target.Inferred {
		return false
	}
	if !acrossEngines {
		return source.Type != target.Type
	}
	basic := func(k Kind) bool { return k == Number || k == Text || k.IsMoment() }
	return basic(source.Kind) && basic(target.Kind) && source.Kind != target.Kind && (!source.Kind.IsMoment() || !target.Kind.IsMoment())
}

// obstacle says why a pair of columns cannot be compared, if that is so.
func (p *Prepared) obstacle(pair Pair) string {
	source, target := p.Source.Columns[pair.Source], p.Target.Columns[pair.Target]
	lossy := cmp.Or(source.Lossy, target.Lossy)
	if lossy == "" && (!p.types.Comparable(source, target) || !source.sharesEncoding(target) || !target.sharesEncoding(source)) {
		return fmt.Sprintf("%s cannot be compared with %s", source.Type, target.Type)
	}
	return lossy
}

func (p *Prepared) findChangedIn() error {
	name := p.Options.ChangedIn
	if name == "" || p.SeeksKey() {
		return nil
	}
	slot, found := p.scope.find(name)
	if !found {
		return MissingColumn(option.ChangedIn, name, p.Tables[:]...)
	}
	if !slices.Contains(p.Values, slot) {
		return fault.New(fault.Usage, "%s names %q, which is in the key or was not compared; name another column", option.ChangedIn, p.scope.name(slot))
	}
	p.ChangedIn = &slot
	return nil
}

// Shares reports whether both sides have a column, under either one's name for it.
func (p *Prepared) Shares(name string) bool {
	slot, found := p.scope.find(name)
	return found && slot.shared()
}

// Alias is a column of one side, and the other side's name for it.
type Alias struct {
	Own, Other Column
}

// Aliases let a side's filter use either side's name for a column whose names differ.
func (p *Prepared) Aliases(side int) (aliases []Alias) {
	table := p.Tables[side]
	for _, pair := range slices.Concat(p.scope.slots, p.Key) {
		if !pair.shared() {
			continue
		}
		own, other := table.Columns[pair.Of(side)], p.Tables[1-side].Columns[pair.Of(1-side)]
		if own.Name != other.Name && table.find(other.Name) == none {
			aliases, table.Columns = append(aliases, Alias{own, other}), append(slices.Clip(table.Columns), other)
		}
	}
	return aliases
}

// Conclude adds the warnings and gaps that rest on the counts.
func (p *Prepared) Conclude() (*Result, error) {
	switch {
	case p.Key != nil:
	case p.Options.ChangedIn != "":
		return nil, fault.New(fault.Usage, "%s needs a key, without which no row counts as changed; add %s", option.ChangedIn, option.Key)
	case p.Source.OnlyRows > 0 && p.Target.OnlyRows > 0 && slices.ContainsFunc(p.Keys, p.Tolerates):
		return nil, p.needsKey()
	case p.Compared == nil:
		p.Warn("no rows were compared, since the sides have no comparable column in common; pair columns with %s", option.MapColumn)
	case !p.NoKey:
		p.Warn("there is no key, so whole rows were compared as multisets and a changed row counts once on each side; give a key with %s", option.Key)
	}
	if p.Key == nil {
		p.Tolerances = nil
	}
	if p.SeeksKey() || p.KeyIsFound {
		p.Warnings = append(p.Warnings, p.scope.unpairedPrimaryKey()...)
	}
	key := "the key"
	if slices.ContainsFunc(p.Key, func(part Pair) bool { return p.NumericMatch(part) != NumericMatch{} }) {
		key = "under the rules, the key"
	}
	for _, side := range p.Sides() {
		if side.RepeatedKeys > 0 {
			p.Warn(key+" is not unique in %s (repeated keys: %d); rows that share a key were paired one to one, identical rows first", side.Label, side.RepeatedKeys)
		}
		if side.NullKeyRows > 0 {
			p.Warn(key+" has NULLs in %s (rows: %d); a NULL was paired with a NULL", side.Label, side.NullKeyRows)
		}
	}
	// A shared filter may well leave no rows in some of its tables, so it is judged over them all.
	if p.Options.SharedWhere == "" && p.Source.Where+p.Target.Where != "" && p.Source.Rows+p.Target.Rows == 0 {
		p.Gaps = append(p.Gaps, fault.Text("the filter left no rows on either side, so no rows were compared"))
	}
	return p.Result, nil
}

// CoverColumns makes the first changed pairs show every column that changed, as far as the limits allow.
// For the columns that they miss,
// firstInEach gives the first pair that differs in each, in key order. These push out the last pairs that show no new column.
func (p *Prepared) CoverColumns(sample []ChangedRow, firstInEach func(missed []Pair) ([]ChangedRow, error)) ([]ChangedRow, error) {
	shown, needed := map[Pair]bool{}, make([]bool, len(sample))
	for i, row := range sample {
		for _, column := range row.Differing {
			needed[i], shown[column] = needed[i] || !shown[column], true
		}
	}
	var missed []Pair
	for _, column := range p.Compared {
		if column.Matches < p.Pairs && !shown[column.Pair] {
			missed = append(missed, column.Pair)
		}
	}
	if missed == nil || len(sample) == 0 || p.ChangedIn != nil || p.Options.FirstOnly {
		return sample, nil
	}
	later, err := firstInEach(missed)
	for i := len(sample) - 1; i >= 0 && len(sample)+len(later) > p.Options.Limit; i-- {
		if !needed[i] {
			sample = slices.Delete(sample, i, i+1)
		}
	}
	sample = append(sample, later...)
	return sample[:min(len(sample), max(p.Options.Limit, p.Options.CoverLimit))], err
}

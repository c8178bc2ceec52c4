package rows

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Pair is a source column and a target column, by their positions.
type Pair struct{ Source, Target int }

// Of returns the column of a side: 0 is the source, and 1 the target.
func (p Pair) Of(side int) int { return [2]int{p.Source, p.Target}[side] }

// MaxColumns is as many as MySQL allows. DuckDB cannot sort a pair of rows of twice as many.
const MaxColumns = 4096

// PairColumns pairs columns as MapColumns says, and then by each of the Spellings. The pairs are in the source's order.
func PairColumns(source, target Table, options Options) ([]Pair, error) {
	for _, table := range []Table{source, target} {
		if len(table.Columns) > MaxColumns {
			return nil, fault.New(fault.TableUnreadable, "%s has %s columns, and the limit is %s; split it, and compare the parts",
				table.Label, humanize.Comma(int64(len(table.Columns))), humanize.Comma(MaxColumns))
		}
	}
	var pairs []Pair
	sourceTaken, targetTaken := make([]bool, len(source.Columns)), make([]bool, len(target.Columns))
	take := func(s, t int) {
		pairs = append(pairs, Pair{s, t})
		sourceTaken[s], targetTaken[t] = true, true
	}
	subject := options.subject(option.MapColumn)
	for _, mapping := range options.MapColumns {
		names, err := parseMapping(subject, mapping)
		if err != nil {
			return nil, err
		}
		pair, err := requirePair(subject, [2]Table{source, target}, names...)
		if err != nil {
			return nil, err
		}
		if sourceTaken[pair.Source] || targetTaken[pair.Target] {
			return nil, fault.New(fault.Usage, "%s %q uses a column that is already mapped; map each column once", subject, mapping)
		}
		take(pair.Source, pair.Target)
	}
	for _, spell := range Spellings {
		targets := freeColumns(target, targetTaken, spell)
		for name, sources := range freeColumns(source, sourceTaken, spell) {
			if len(sources) == 1 && len(targets[name]) == 1 {
				take(sources[0], targets[name][0])
			}
		}
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return a.Source - b.Source })
	return pairs, nil
}

// freeColumns groups the columns that have no partner yet by a spelling of their names.
func freeColumns(table Table, taken []bool, spell func(string) string) map[string][]int {
	free := map[string][]int{}
	for i, column := range table.Columns {
		if !taken[i] {
			name := spell(column.Name)
			free[name] = append(free[name], i)
		}
	}
	return free
}

// layout is how the columns of two tables line up.
type layout struct {
	tables [2]Table
	// slots has every column once: the pairs, and the others with none for a partner.
	slots []Pair
}

func newLayout(tables [2]Table, options Options) (layout, error) {
	slots, err := PairColumns(tables[0], tables[1], options)
	for side, table := range tables {
		for at := range table.Columns {
			if alone := [2]Pair{{at, none}, {none, at}}[side]; !slices.ContainsFunc(slots, alone.overlaps) {
				slots = append(slots, alone)
			}
		}
	}
	return layout{tables, slots}, err
}

func (p Pair) shared() bool { return p.Source != none && p.Target != none }

// overlaps reports whether two slots have a column in common.
func (p Pair) overlaps(other Pair) bool {
	return p.Source != none && p.Source == other.Source || p.Target != none && p.Target == other.Target
}

// name is what a slot is called in results: the source's name, if it has one.
func (l layout) name(slot Pair) string {
	if slot.Source == none {
		return l.tables[1].Columns[slot.Target].Name
	}
	return l.tables[0].Columns[slot.Source].Name
}

// SuggestRename tells of two columns that may be one.
func (r *Result) SuggestRename(pair Pair) {
	source, target := r.Source.Columns[pair.Source].Name, r.Target.Columns[pair.Target].Name
	r.SuggestedRenames = append(r.SuggestedRenames, pair)
	r.Warn("column %q may have been renamed to %q, since their values agree in a sample; to compare them, give %s %s",
		source, target, option.MapColumn, ShellWord(QuoteName(source)+"="+QuoteName(target)))
}

var plainWord = regexp.MustCompile(`^[\pL\pN_=:,./+%-]*$`)

// ShellWord can be pasted into a command.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

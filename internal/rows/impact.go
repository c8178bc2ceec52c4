package rows

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Impact is how much the differences matter.
type Impact struct {
	// Sums are those of the numeric columns that differ.
	Sums []Sum
	// By is set if the rows were divided into Groups, which are in the order of their values.
	By     *Grouping
	Groups []Group
	// GroupsCut is set if there were too many groups to keep them all.
	GroupsCut bool
}

// Sum is the exact total of a column on each side, and the target's less the source's. Each is digits, NaN or an infinity.
type Sum struct {
	Column                     Pair
	Source, Target, Difference string
}

// Grouping is a column by which rows are divided.
type Grouping struct {
	Pair
	// Unit is "day", "month" or "year" if its dates are cut to that.
	Unit string
}

// Group is the rows that share a value. A pair counts under its source's value, but in Rows and Sums each row counts under its own.
type Group struct {
	Value          Value
	Rows, OnlyRows [2]int64
	ChangedPairs   int64
	// Mismatches counts the changed pairs in each column that has any in the result.
	Mismatches map[Pair]int64
	Sums       []Sum
	// Differs is set if a differing row of either side is in it.
	Differs bool
}

// Pairs counts the paired rows.
func (g Group) Pairs() int64 { return g.Rows[0] - g.OnlyRows[0] }

var units = []string{"day", "month", "year"}

// findGrouping resolves the option By.
func (p *Prepared) findGrouping() error {
	name, unit := strings.TrimSpace(p.Options.By), ""
	if name == "" {
		return nil
	}
	slot, found := p.scope.find(name)
	if at := strings.LastIndexByte(name, ':'); !found && at > 0 {
		if name, unit = name[:at], strings.ToLower(name[at+1:]); !slices.Contains(units, unit) {
			return fault.New(fault.Usage, "%s cuts a date to COLUMN:day, COLUMN:month or COLUMN:year, and to nothing else", option.By)
		}
		slot, found = p.scope.find(name)
	}
	obstacle := "is on one side only"
	switch {
	case !found && !p.Options.ByIsShared:
		return MissingColumn(option.By, unquote(name), p.Tables[:]...)
	case !found:
		obstacle = "is not a column there"
	case slot.shared():
		obstacle = groupingObstacle(p.Source.Columns[slot.Source], p.Target.Columns[slot.Target], unit)
	}
	switch {
	case obstacle == "":
		p.By = &Grouping{slot, unit}
	case p.Options.ByIsShared:
		p.Warn("there are no groups, since %s names %q, which %s", option.By, unquote(name), obstacle)
	default:
		return fault.New(fault.Usage, "%s names %q, which %s; name another column", option.By, unquote(name), obstacle)
	}
	return nil
}

func groupingObstacle(source, target Column, unit string) string {
	for _, column := range []Column{source, target} {
		switch {
		case column.Kind == Nested || column.Kind == JSON || column.Lossy != "" || column.EffectiveType() == UnknownAsText:
			return "holds " + column.Type + " values that cannot be grouped"
		case unit != "" && !column.Kind.IsMoment() && column.Kind != Text:
			return "holds " + column.Type + ", not dates that can be cut to a " + unit
		}
	}
	return ""
}

package rows

import (
	"cmp"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// NumericMatch is the rules of one column. They run in the order of these fields, however they were given.
type NumericMatch struct {
	// Normalize lists the names of exact.Normalizers.
	Normalize                     string
	Trim, IgnoreCase, EmptyIsNull bool
	Map                           *ValueMap
	Zone                          *Zone
	Truncate                      time.Duration
	Decimals                      *int
	// CellsOnly keeps Decimals from reaching inside lists and structs.
	CellsOnly bool
	// Within and Tolerance give no form by which rows could pair.
	Within    time.Duration
	Tolerance *Tolerance
}

// Tolerance is an absolute distance, or a percentage of the larger magnitude.
type Tolerance struct {
	Amount   exact.Number
	Relative bool
}

// Rewrites reports whether a rule other than rounding changes values before they are compared.
func (m NumericMatch) Rewrites() bool {
	m.Decimals, m.CellsOnly, m.Within, m.Tolerance = nil, false, 0, nil
	return m != NumericMatch{}
}

// OneSided reports whether one side is converted, so that equal values may not match.
func (m NumericMatch) OneSided() bool { return m.Zone != nil || m.Map != nil && m.Map.Side != none }

func (m NumericMatch) tolerates() bool { return m.Within != 0 || m.Tolerance != nil }

// with adds other rules, which replace those of their kinds.
func (m NumericMatch) with(o NumericMatch) NumericMatch {
	return NumericMatch{
		Normalize: cmp.Or(o.Normalize, m.Normalize), Trim: o.Trim || m.Trim, IgnoreCase: o.IgnoreCase || m.IgnoreCase, EmptyIsNull: o.EmptyIsNull || m.EmptyIsNull,
		Map: cmp.Or(o.Map, m.Map), Zone: cmp.Or(o.Zone, m.Zone), Truncate: cmp.Or(o.Truncate, m.Truncate), Decimals: cmp.Or(o.Decimals, m.Decimals),
		CellsOnly: m.CellsOnly, Within: cmp.Or(o.Within, m.Within), Tolerance: cmp.Or(o.Tolerance, m.Tolerance),
	}
}

// ruleKind says which columns a kind of rule is for.
type ruleKind struct {
	holds string
	// fits is asked with the two columns in each order.
	fits func(rule NumericMatch, own, other Column) bool
}

var (
	trimRule      = &ruleKind{"text", fitsText}
	emptyRule     = &ruleKind{"text", fitsText}
	normalizeRule = &ruleKind{"text", fitsText}
	caseRule      = &ruleKind{"text", fitsCase}
	mapRule       = &ruleKind{"the values of the map", fitsMap}
	zoneRule      = &ruleKind{"timestamps", fitsZone}
	truncateRule  = &ruleKind{"times", fitsTime}
	withinRule    = &ruleKind{"times", fitsTime}
	roundRule     = &ruleKind{"numbers", func(_ NumericMatch, own, _ Column) bool { return own.Kind == Number || own.Kind == Nested }}
	toleranceRule = &ruleKind{"numbers", func(_ NumericMatch, own, _ Column) bool { return own.Kind == Number }}
)

func (r Rule) fits(columns [2]Column) bool {
	fits := func(c [2]Column) bool { return r.kind.fits(r.only, c[0], c[1]) || r.kind.fits(r.only, c[1], c[0]) }
	// Only the user can know that a table keeps its times as text.
	mayBeTimes := r.Columns != "" && columns[0].Kind == Text && columns[1].Kind == Text && (columns[0].Spells == Other || columns[1].Spells == Other)
	return fits(columns) || fits(spelled(columns)) || mayBeTimes && (r.kind == zoneRule || r.kind == truncateRule || r.kind == withinRule)
}

// spelled takes a file's text for the times or booleans that it holds. It stayed text if its partner holds something else.
func spelled(columns [2]Column) [2]Column {
	for i, column := range columns {
		if column.Spells.IsMoment() || column.Spells == Time || column.Spells == Boolean {
			columns[i].Kind = column.Spells
		}
	}
	return columns
}

// fitsText leaves out bytes and documents, beside which text is no longer equal once it alone is tidied.
func fitsText(_ NumericMatch, own, other Column) bool {
	return own.Kind == Text && (other.Kind != Other && other.Kind != JSON && other.Kind != Nested || other.isUUID() || other.isUntyped())
}

// fitsCase also leaves out times, whose T and Z must stay capitals.
func fitsCase(rule NumericMatch, own, other Column) bool {
	return fitsText(rule, own, other) && !other.Kind.IsMoment()
}

func fitsTime(_ NumericMatch, own, other Column) bool {
	return own.Kind.IsMoment() && (other.Kind.IsMoment() || other.Kind == Text) || own.Kind == Time && (other.Kind == Time || other.Kind == Text)
}

func fitsZone(rule NumericMatch, own, other Column) bool {
	return own.Kind != Date && own.Kind != Time && fitsTime(rule, own, other)
}

func (c Column) isUUID() bool { return c.EffectiveType() == "UUID" }

// isUntyped reports whether a column has no type, since it holds nothing but NULL.
func (c Column) isUntyped() bool { return c.EffectiveType() == `"NULL"` }

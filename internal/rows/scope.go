package rows

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// scope is the user's options resolved against the columns of the two tables.
type scope struct {
	layout
	key          []Pair
	keyIsPrimary bool
	ignored      map[Pair]bool
	rules        *columnRules
}

func newScope(tables [2]Table, options Options) (s scope, err error) {
	if s.layout, err = newLayout(tables, options.MapColumns); err != nil {
		return s, err
	}
	ignored, err := s.findAll(options.subject(option.IgnoreColumn), options.IgnoreColumns...)
	if err != nil {
		return s, err
	}
	if strings.TrimSpace(options.On) == "" {
		s.key = s.primaryKey(ignored)
		s.keyIsPrimary = s.key != nil
	} else if s.key, err = s.parseKey(options.subject(option.Key), options.On); err != nil {
		return s, err
	}
	for _, part := range s.key {
		if slices.Contains(ignored, part) {
			return s, fault.New(fault.KeyInvalid, "%q is both in the key and ignored; take it out of %s or %s", s.name(part), option.Key, option.IgnoreColumn)
		}
	}
	kept, err := s.findAll(option.Columns, options.Columns...)
	if err != nil {
		return s, err
	}
	s.ignored = map[Pair]bool{}
	for _, slot := range s.slots {
		named := func(side int) bool {
			return options.Ignoring != nil && slot.Of(side) != none && options.Ignoring(tables[side].Columns[slot.Of(side)].Name)
		}
		unwanted := named(0) || named(1) || kept != nil && !slices.Contains(kept, slot)
		s.ignored[slot] = slices.Contains(ignored, slot) || unwanted && !slices.ContainsFunc(s.key, slot.overlaps)
	}
	s.rules, err = newColumnRules(s.layout, s.key, options)
	return s, err
}

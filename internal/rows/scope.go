package rows

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/option"
)

// scope is the user's options resolved against the columns of the two tables.
type scope struct {
	layout
	key          []Pair
	keyIsPrimary bool
	ignored      map[Pair]bool
	rules        *columnRules
	// excluded are the ignored columns that the user named, and so wants in no key that is found.
	excluded []Pair
}

func newScope(tables [2]Table, options Options) (s scope, err error) {
	if s.layout, err = newLayout(tables, options); err != nil {
		return s, err
	}
	ignored, err := s.findAll(options.subject(option.IgnoreColumn), options.IgnoreColumns...)
	if err != nil {
		return s, err
	}
	if s.key, s.keyIsPrimary, err = s.chooseKey(options, ignored); err != nil {
		return s, err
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
		excluded := named(0) || named(1) || slices.Contains(ignored, slot)
		if excluded {
			s.excluded = append(s.excluded, slot)
		}
		unwanted := excluded || kept != nil && !slices.Contains(kept, slot)
		s.ignored[slot] = slices.Contains(ignored, slot) || unwanted && !slices.ContainsFunc(s.key, slot.overlaps)
	}
	s.rules, err = newColumnRules(s.layout, s.key, options)
	return s, err
}

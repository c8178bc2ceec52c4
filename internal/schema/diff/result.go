package diff

import (
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
)

// Options steer a comparison.
type Options struct {
	Casing            schema.Casing
	IgnoreColumnOrder bool
	// Full compares all that is modelled but for permissions, which Permissions adds to it.
	Full, Permissions bool
	// Platform is the target's kind.
	Platform schema.Platform
	Filter   schema.Filter
	// Renames are taken in order. Those that do not fit the two sides are not applied.
	Renames []schema.Rename
}

// Result is the outcome of a comparison.
type Result struct {
	Options
	// Target is as it will be once the renames are done, and Before as it is now.
	Source, Target, Before Side
	// Changes has schemas first, then objects, each by name.
	Changes []*Change
	Notes   []string
	// Reordered holds the tables whose columns will not end in the source's order, even if that is ignored.
	Reordered map[*schema.Object]bool

	// Renamed are the renames that apply, each from the name on the target now to the source's.
	Renamed []schema.Rename
	// Unapplied are the others.
	Unapplied []UnappliedRename
	// Suggested are pairs of a drop and an add that look like a rename.
	Suggested []schema.Rename
	// Uncompared is what a full comparison had to leave out.
	Uncompared []Uncompared
	// Excluded is what the filter leaves out and the changes use.
	Excluded []ExcludedDependency
	// WiderScope counts the differences that are outside the options' scope.
	WiderScope WiderScopeCounts
}

// Side is a database with its objects indexed under the comparison's casing.
type Side struct {
	*schema.Database
	// ByName and TypesByName are keyed by Casing.Key.
	ByName, TypesByName map[schema.Name]*schema.Object

	keys     []schema.Name
	possible map[schema.Name]schema.Possible
	outside  map[schema.Name]*schema.Object
}

// All lists the objects and types, in no order, also those that are not compared. The compared ones come last, to win over another of their name.
func (s Side) All() []*schema.Object {
	return slices.Concat(s.Outside, s.OutsideExtras, s.Extras, slices.Collect(maps.Values(s.TypesByName)), slices.Collect(maps.Values(s.ByName)))
}

// Bind is bind.New for All, and makes use of ByName.
func (s Side) Bind(options bind.Options, others ...schema.Other) *bind.Index {
	return bind.Keyed(options, s.ByName, slices.Concat(s.Outside, s.OutsideExtras, s.Extras, slices.Collect(maps.Values(s.TypesByName))), others...)
}

// Complete reports whether everything in scope was read and compared.
func (r *Result) Complete() bool {
	return len(r.Source.Gaps) == 0 && len(r.Target.Gaps) == 0 && r.Count(Unknown) == 0 &&
		!slices.ContainsFunc(r.Uncompared, func(u Uncompared) bool { return u.MayDiffer })
}

// Differences is the number of changes that are known to be real.
func (r *Result) Differences() int { return len(r.Changes) - r.Count(Unknown) }

// Count is the number of changes with an action.
func (r *Result) Count(action Action) int {
	n := 0
	for _, change := range r.Changes {
		if change.Action == action {
			n++
		}
	}
	return n
}

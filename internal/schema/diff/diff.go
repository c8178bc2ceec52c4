package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Compare finds what target needs to match source. It changes neither.
func Compare(source, target *schema.Database, options Options) *Result {
	r := &Result{Options: options, Reordered: map[*schema.Object]bool{}}
	r.Source, r.Target = r.index(source), r.index(target)

	both := maps.Clone(r.Source.ByName)
	maps.Copy(both, r.Target.ByName)
	for key := range r.Source.possible {
		if _, defined := both[key]; !defined {
			both[key] = nil
		}
	}
	r.leaveOutHistories(both, r.Source, r.Target)
	r.leaveOutHistories(both, r.Target, r.Source)
	var objects []*Change
	for _, key := range sortedKeys(both) {
		if change := r.compareName(key); change != nil {
			objects = append(objects, change)
		}
	}
	r.Changes = append(r.compareSchemas(objects), objects...)
	r.noteCaseTwins()
	return r
}

func sortedKeys[V any](byName map[schema.Name]V) []schema.Name {
	// Folding once per name, not once per comparison, keeps a large sort quick.
	type entry struct{ folded, name schema.Name }
	entries := make([]entry, 0, len(byName))
	for name := range byName {
		entries = append(entries, entry{schema.IgnoreCase.Key(name), name})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.folded.Compare(b.folded), a.name.Compare(b.name)) })
	names := make([]schema.Name, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	return names
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Result) compareName(key schema.Name) *Change {
	source, target := r.Source.ByName[key], r.Target.ByName[key]
	shown := cmp.Or(source, target)
	if shown == nil {
		return r.unreadAlike(key)
	}
	change := &Change{Kind: shown.Kind, Name: shown.Name, Source: source, Target: target}
	if shown.Kind == schema.KindUnknown && target != nil {
		change.Kind = target.Kind
	}

	change.Details = slices.Concat(r.Source.unread(source), r.Target.unread(target))
	switch {
	case len(change.Details) > 0:
		change.Action = Unknown
	case target == nil:
		r.oneSided(change, Add, r.Source, r.Target)
	case source == nil:
		r.oneSided(change, Drop, r.Target, r.Source)
	default:
		r.compareObjects(change)
	}
	if doubts := r.doubts(change); len(doubts) > 0 {
		*change = Change{Kind: change.Kind, Name: change.Name, Action: Unknown, Details: doubts, Source: source, Target: target}
	}
	if change.Action == "" {
		return nil
	}
	return change
}

func (s Side) unread(object *schema.Object) []string {
	if object == nil || object.Problem == nil {
		return nil
	}
	return []string{"could not be read " + object.Problem.In(s.Label)}
}

// oneSided is an add or a drop, provided that the other side is known to lack the name.
func (r *Result) oneSided(change *Change, action Action, has, lacks Side) {
	change.Action, change.Details = action, []string{"only in " + has.Label}
	if possible, ok := lacks.possible[r.Casing.Key(change.Name)]; ok {
		change.Action = Unknown
		change.Details = []string{fmt.Sprintf("found in %s; %s may have it too, by a statement at %s that is not read", has.Label, lacks.Label, possible.At.WholeLine())}
	} else if len(lacks.Gaps) > 0 {
		change.Action = Unknown
		change.Details = []string{fmt.Sprintf("found in %s; %s may have it too, as it was not read in full", has.Label, lacks.Label)}
	}
}

// compareObjects leaves the change without an action if the two are the same.
func (r *Result) compareObjects(change *Change) {
	source, target := change.Source, change.Target
	if source.Name.Name != target.Name.Name {
		r.noteCase(string(source.Kind), source.Name.String(), target.Name.String())
	}
	switch {
	case source.Describe() != target.Describe():
		change.Action = Replace
		change.Details = []string{r.versus(source.Describe(), target.Describe())}
	case source.Table != nil:
		r.compareTables(change)
	default:
		r.compareModules(change)
	}
}

func (r *Result) versus(inSource, inTarget string) string {
	return fmt.Sprintf("%s in %s, %s in %s", inSource, r.Source.Label, inTarget, r.Target.Label)
}

func (r *Result) compareModules(change *Change) {
	if s, t := change.Source.Module.OptionsOff, change.Target.Module.OptionsOff; !slices.Equal(slices.Sorted(slices.Values(s)), slices.Sorted(slices.Values(t))) {
		r.note("The SET options that %s was created with differ (ANSI_NULLS, QUOTED_IDENTIFIER); that is not counted as a difference.", change.Name)
	}
	detail := "definition differs"
	switch tsql.CompareText(change.Source.Module.Body, change.Target.Module.Body) {
	case tsql.Same:
		return
	case tsql.SameButLineEndings:
		r.note("A string in %s spans lines that end differently (CRLF, LF) on the two sides; that is not counted as a difference.", change.Name)
		return
	case tsql.Formatting:
		detail += " only in comments or the case of keywords"
		change.Cosmetic = Formatting
	case tsql.LetterCase:
		detail += " in the case of names"
	case tsql.Different:
	}
	change.Action, change.Details = Alter, []string{detail}
}

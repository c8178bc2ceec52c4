// Package diff finds what a target needs to match a source.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Compare finds what target needs to match source. It changes neither.
func Compare(source, target *schema.Database, options Options) *Result {
	options.Full = options.Full || options.Permissions
	var widest *comparison
	var beside sync.WaitGroup
	if everything := options; !options.Permissions {
		everything.Full, everything.Permissions = true, true
		beside.Go(func() { widest = compare(source, target, everything) })
	}
	r := compare(source, target, options)
	r.suggester.suggest()
	if options.Filter.Narrows() && len(r.Changes) > 0 {
		unfiltered := options
		unfiltered.Filter = schema.Filter{}
		r.Excluded = excludedDependencies(r.Result, compare(source, target, unfiltered).Result)
	}
	if beside.Wait(); widest != nil {
		r.coverage.countWiderScope(widest)
	}
	return r.Result
}

// comparison is a Result in the making. It records what its comparers find.
type comparison struct {
	*Result
	// fullOnly counts the differences found that a basic comparison would not see.
	fullOnly int
	// principals counts those in users, roles and members.
	principals int

	definitions definitionComparer
	tables      tableComparer
	columns     columnComparer
	constraints constraintComparer
	modules     moduleComparer
	extras      extraComparer
	permissions permissionComparer
	schemas     schemaComparer
	coverage    coverage
	renames     renamer
	suggester   suggester
}

func newComparison(options Options, source, target Side) *comparison {
	r := &comparison{Result: &Result{Options: options, Source: source, Target: target, Reordered: map[*schema.Object]bool{}}}
	r.definitions, r.coverage, r.renames, r.suggester = definitionComparer{r}, coverage{r}, renamer{comparison: r}, suggester{r}
	r.tables, r.columns, r.constraints, r.modules = tableComparer{r}, columnComparer{r}, constraintComparer{r}, moduleComparer{r}
	r.extras, r.permissions, r.schemas = extraComparer{r}, permissionComparer{r}, schemaComparer{r}
	return r
}

func compare(source, target *schema.Database, options Options) *comparison {
	r := newComparison(options, Side{}, Side{})
	renamed := r.renames.rename(source, target)
	scoped := func(db *schema.Database) *schema.Database {
		return r.Filter.Apply(db).Full(func(kind schema.Kind) bool {
			return r.Full && source.Knows(schema.ExtraParts[kind]) && target.Knows(schema.ExtraParts[kind])
		})
	}
	r.Source, r.Target = r.definitions.index(scoped(source)), r.definitions.index(scoped(renamed))
	if r.Before = r.Target; renamed != target {
		// Its notes would repeat those of the renamed target.
		r.Before = newComparison(r.Options, r.Source, r.Target).definitions.index(scoped(target))
	}
	r.leaveOutPolicies()
	r.coverage.listUnknownParts()

	var objects []*Change
	for _, key := range r.names() {
		if change := r.compareName(key, r.Source.ByName[key], r.Target.ByName[key]); change != nil {
			objects = append(objects, change)
		}
	}
	types := maps.Clone(r.Source.TypesByName)
	maps.Copy(types, r.Target.TypesByName)
	for _, key := range sortedKeys(types) {
		if change := r.compareName(key, r.Source.TypesByName[key], r.Target.TypesByName[key]); change != nil {
			objects = append(objects, change)
		}
	}
	r.Changes = append(r.schemas.compare(objects), objects...)
	r.permissions.compare()
	featureComparer{comparison: r}.compare()
	slices.SortStableFunc(r.Changes, func(a, b *Change) int {
		x, y := schema.IgnoreCase.Key(a.Name), schema.IgnoreCase.Key(b.Name)
		return cmp.Or(cmp.Compare(min(len(x.Name), 1), min(len(y.Name), 1)), x.Compare(y), a.Name.Compare(b.Name))
	})
	r.noteCaseTwins()
	return r
}

// names lists the keys of all that either side has or may have, but for types.
func (r *comparison) names() []schema.Name {
	names := slices.Clone(r.Source.keys)
	for _, key := range r.Target.keys {
		if r.Source.ByName[key] == nil {
			names = append(names, key)
		}
	}
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(r.Source.possible)), maps.Keys(r.Target.possible))
	leftOut := map[schema.Name]bool{}
	r.tables.leaveOutHistories(leftOut, r.Source, r.Target)
	r.tables.leaveOutHistories(leftOut, r.Target, r.Source)
	return slices.DeleteFunc(slices.Compact(sorted(names)), func(key schema.Name) bool { return leftOut[key] })
}

func sorted(names []schema.Name) []schema.Name {
	return schema.SortByName(names, func(name schema.Name) schema.Name { return name })
}

func sortedKeys[V any](byName map[schema.Name]V) []schema.Name {
	return sorted(slices.Collect(maps.Keys(byName)))
}

func (r *comparison) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *comparison) compareName(key schema.Name, source, target *schema.Object) *Change {
	shown := cmp.Or(source, target)
	if shown == nil {
		return r.definitions.unreadAlike(key)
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
	if doubts := r.definitions.doubts(change); len(doubts) > 0 {
		*change = Change{Kind: change.Kind, Name: change.Name, Action: Unknown, Details: doubts, Source: source, Target: target}
	}
	if r.renames.await(change); change.Action != Unknown {
		r.renames.markRenames(change)
		r.coverage.listUnmodelled(source, target)
	}
	if change.Action == "" {
		return nil
	}
	return change
}

// oneSided is an add or a drop, provided that the other side is known to lack the name.
func (r *comparison) oneSided(change *Change, action Action, has, lacks Side) {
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
func (r *comparison) compareObjects(change *Change) {
	source, target := change.Source, change.Target
	if source.Name.Name != target.Name.Name {
		r.noteCase(string(source.Kind), source.Name.String(), target.Name.String())
	}
	switch {
	case source.Describe() != target.Describe():
		change.Action = Replace
		change.Details = []string{r.versus(source.Describe(), target.Describe())}
		return
	case source.Table != nil:
		r.tables.compare(change)
	case source.Module != nil:
		r.modules.compare(change)
	}
	if r.Full {
		r.compareRest(change)
	}
}

func (r *comparison) versus(inSource, inTarget string) string {
	return fmt.Sprintf("%s in %s, %s in %s", inSource, r.Source.Label, inTarget, r.Target.Label)
}

// knows reports whether both sides can tell a part.
func (r *comparison) knows(part schema.Part) bool {
	return (r.Source.Database == nil || r.Source.Knows(part)) && (r.Target.Database == nil || r.Target.Knows(part))
}

// found records a difference that only a full comparison sees.
func (r *comparison) found(change *Change, detail string) {
	change.Details, change.Cosmetic = append(change.Details, detail), ""
	change.Action = cmp.Or(change.Action, Alter)
	if !change.Kind.Extra() {
		r.fullOnly++
	}
}

// aspect records one thing about an object if the two sides' words for it differ, and reports whether they do.
func (r *comparison) aspect(change *Change, what, inSource, inTarget string) bool {
	if inSource != inTarget {
		r.found(change, what+" is "+r.versus(inSource, inTarget))
	}
	return inSource != inTarget
}

// namedAspect is aspect for words that hold names.
func (r *comparison) namedAspect(change *Change, what, inSource, inTarget string) bool {
	return !r.Casing.Same(inSource, inTarget) && r.aspect(change, what, inSource, inTarget)
}

// compareRest compares all but columns and module text.
func (r *comparison) compareRest(change *Change) {
	source, target := change.Source, change.Target
	if !r.coverage.unappliedAlike(change) {
		return
	}
	r.constraints.compare(change)
	switch {
	case source.Trigger != nil:
		change.Toggled = r.aspect(change, "it", enabled(source.Trigger.Disabled), enabled(target.Trigger.Disabled))
		return
	case source.Sequence != nil:
		r.extras.compareSequences(change, source.Sequence, target.Sequence)
	case source.Synonym != nil:
		r.extras.compareSynonyms(change)
	case source.Alias != nil:
		r.namedAspect(change, "its base", source.Alias.Base.String()+" "+string(source.Alias.Nullability), target.Alias.Base.String()+" "+string(target.Alias.Nullability))
	case source.Table != nil:
		r.tables.compareSettings(change, source.Table, target.Table)
		r.tables.compareLayout(change)
	}
	if source.Kind.Extra() {
		change.Redefined = change.Action != ""
	}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// noteCase mentions two spellings that differ in case alone.
func (r *comparison) noteCase(what, inSource, inTarget string) {
	verdict := "The target ignores case, so they are one name and nothing is scripted for it."
	if r.Casing == schema.MatchCase {
		verdict = "The target is case-sensitive, so they are different names."
	}
	r.note("A %s differs only in case: %s. %s", what, r.versus(inSource, inTarget), verdict)
}

// noteCaseTwins mentions each add and drop that are one name but for case.
func (r *comparison) noteCaseTwins() {
	dropped := map[schema.Name]schema.Name{}
	for _, change := range r.Changes {
		if change.Action == Drop {
			dropped[schema.IgnoreCase.Key(change.Name)] = change.Name
		}
	}
	for _, change := range r.Changes {
		// Objects whose schema alone differs are covered by the note on the schema.
		twin, ok := dropped[schema.IgnoreCase.Key(change.Name)]
		if ok && change.Action == Add && (twin.Name != change.Name.Name || change.Kind == schema.KindSchema || schema.IgnoreCase.BuiltIn(twin.Schema)) {
			r.noteCase(string(change.Kind), change.Name.String(), twin.String())
		}
	}
}

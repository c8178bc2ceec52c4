package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// definitionComparer settles the names that one side defines more than once, or in statements that are not read.
type definitionComparer struct{ *comparison }

func (s Side) unread(object *schema.Object) []string {
	if object == nil || object.Problem == nil {
		return nil
	}
	return []string{"could not be read " + object.Problem.In(s.Label)}
}

// index keys a side's objects, and keeps as rivals only the definitions that really differ.
func (r definitionComparer) index(db *schema.Database) Side {
	side := Side{Database: db, possible: map[schema.Name]schema.Possible{}}
	side.ByName, side.keys = r.byName(db, db.Objects)
	side.TypesByName, _ = r.byName(db, db.Types)
	side.outside = map[schema.Name]*schema.Object{}
	for _, object := range slices.Concat(db.OutsideExtras, db.Outside) {
		side.outside[r.Casing.Key(object.Name)] = object
	}
	for _, possible := range db.Possible {
		key := r.Casing.Key(possible.Name)
		possible.Digest = side.possible[key].Digest + possible.Digest // several statements can shape one name
		side.possible[key] = possible
		side.possible[schema.Name{Schema: key.Schema}] = schema.Possible{At: possible.At}
	}
	return side
}

// byName also gives the keys in the objects' order. That is mostly by name, so they sort much quicker than a map's.
func (r definitionComparer) byName(db *schema.Database, objects []*schema.Object) (map[schema.Name]*schema.Object, []schema.Name) {
	byName, keys := make(map[schema.Name]*schema.Object, len(objects)), make([]schema.Name, 0, len(objects))
	for _, object := range objects {
		key := r.Casing.Key(object.Name)
		if earlier := byName[key]; earlier != nil {
			object = r.collide(db, earlier, object)
		} else if keys = append(keys, key); len(object.Rivals) > 0 {
			object = r.withDistinctRivals(db, object)
		}
		byName[key] = object
	}
	return byName, keys
}

// unreadAlike is for a name that neither side defines. It is in doubt unless the same unread statements create it on both.
func (r definitionComparer) unreadAlike(key schema.Name) *Change {
	source, target := r.Source.possible[key], r.Target.possible[key]
	change := &Change{Kind: schema.KindUnknown, Name: cmp.Or(source.Name, target.Name), Action: Unknown}
	const oneSided = "%s may have it, by a statement at %s that is not read"
	switch {
	case source.Digest == target.Digest:
		return nil
	case target.Digest == "":
		change.Details = []string{fmt.Sprintf(oneSided, r.Source.Label, source.At.WholeLine())}
	case source.Digest == "":
		change.Details = []string{fmt.Sprintf(oneSided, r.Target.Label, target.At.WholeLine())}
	default:
		change.Details = []string{"created by statements that differ and are not read, at " + r.versus(source.At.WholeLine().String(), target.At.WholeLine().String())}
	}
	return change
}

// collide handles two names that only a case-sensitive database can hold together.
func (r definitionComparer) collide(db *schema.Database, earlier, later *schema.Object) *schema.Object {
	if earlier.Problem != nil {
		return earlier
	}
	// On a server or in a snapshot they are surely two objects.
	if !db.Live && db.TakenAt == "" && later.Problem == nil && len(later.Rivals) == 0 && r.sameDefinition(earlier, later) {
		r.note("In %s, %s (%s) and %s (%s) differ only in case and are defined alike, so they are taken as one.",
			db.Label, earlier.Name, earlier.At.WholeLine(), later.Name, later.At.WholeLine())
		return earlier
	}
	reason := fmt.Sprintf("%s differs only in case from %s, and the target cannot hold both", later.Name, earlier.Name)
	return &schema.Object{Kind: later.Kind, Name: later.Name, At: later.At, Problem: &schema.Problem{At: later.At, Reason: reason}}
}

func (r definitionComparer) withDistinctRivals(db *schema.Database, object *schema.Object) *schema.Object {
	if object.Problem != nil {
		return object
	}
	chosen := *object
	chosen.Rivals = nil
	for _, rival := range object.Rivals {
		if !r.among(allDefinitions(&chosen), rival) {
			chosen.Rivals = append(chosen.Rivals, rival)
		}
	}
	if len(chosen.Rivals) > 0 {
		r.note("In %s, %s has different definitions at %s; the one at %s is used.", db.Label, object.Name, places(&chosen), object.At.WholeLine())
	}
	return &chosen
}

func allDefinitions(object *schema.Object) []*schema.Object {
	return append([]*schema.Object{object}, object.Rivals...)
}

func places(object *schema.Object) string {
	var list []string
	for _, definition := range slices.Concat(object.Rivals, []*schema.Object{object}) {
		list = append(list, definition.At.WholeLine().String())
	}
	return strings.Join(list, " and ")
}

func (r definitionComparer) among(list []*schema.Object, object *schema.Object) bool {
	return slices.ContainsFunc(list, func(other *schema.Object) bool { return r.sameDefinition(object, other) })
}

func (r definitionComparer) sameDefinition(a, b *schema.Object) bool {
	if a.Describe() != b.Describe() || !sameEdits(a, b) {
		return false
	}
	if r.Full && !r.sameRest(a, b) {
		return false
	}
	if a.Module != nil {
		return sameText(r.modules.body(a), r.modules.body(b)) && !slices.ContainsFunc(tsql.SavedOptions, func(option string) bool { return setting(a, option) != setting(b, option) })
	}
	if a.Table == nil {
		return true
	}
	return slices.EqualFunc(a.Table.Columns, b.Table.Columns, func(x, y schema.Column) bool {
		return r.Casing.Same(x.Name, y.Name) && r.columns.sameColumn(&x, &y)
	})
}

func sameText(a, b string) bool { return tsql.CompareText(a, b) <= tsql.SameButLineEndings }

func sameEdits(a, b *schema.Object) bool {
	return slices.EqualFunc(a.Edits, b.Edits, func(x, y schema.Edit) bool { return sameText(x.Text, y.Text) })
}

// doubts lists the reasons not to trust a change, or the lack of one. Two sides
// that are ambiguous in just the same way do not differ.
func (r definitionComparer) doubts(change *Change) []string {
	if change.Action == Unknown {
		return nil
	}
	source, target := change.Source, change.Target
	doubts := r.columns.uncertainColumns(change)
	same := change.Action == ""
	if change.Action != Drop && (!same || !sameEdits(source, target)) {
		doubts = slices.Concat(doubts, r.Source.unapplied(source), r.Target.unapplied(target))
	}
	if same {
		doubts = slices.Concat(doubts, r.unmatchedRivals(r.Source, source, target), r.unmatchedRivals(r.Target, target, source))
	}
	return doubts
}

func (s Side) unapplied(object *schema.Object) []string {
	if object == nil || len(object.Edits) == 0 {
		return nil
	}
	edit := object.Edits[0]
	what := either(edit.Drops, "drops it after its CREATE and was not applied; remove one of the two", "changes it and was not applied; fold that into its CREATE")
	return []string{fmt.Sprintf("a statement in %s, at %s, %s", s.Label, edit.At, what)}
}

func (r definitionComparer) unmatchedRivals(side Side, object, counterpart *schema.Object) []string {
	for _, rival := range object.Rivals {
		if !r.among(allDefinitions(counterpart), rival) {
			return []string{fmt.Sprintf("%s defines it differently at %s, and only one of them matches; keep one", side.Label, places(object))}
		}
	}
	return nil
}

// Settled returns some of db's objects with each name defined in one way, or else marked as unreadable or in doubt.
func Settled(db *schema.Database, some []*schema.Object) []*schema.Object {
	side := Side{Database: db}
	basic, full := newComparison(Options{Casing: schema.MatchCase}, side, side), newComparison(Options{Casing: schema.MatchCase, Full: true}, side, side)
	byName, keys := full.definitions.byName(db, some)
	var objects []*schema.Object
	for _, key := range sorted(keys) {
		object := *byName[key]
		var problem *schema.Problem
		switch {
		case object.Problem != nil:
		case slices.ContainsFunc(object.Rivals, func(rival *schema.Object) bool {
			return object.Kind.Extra() || !basic.definitions.sameDefinition(&object, rival)
		}):
			problem = &schema.Problem{Reason: "it has different definitions at " + places(&object)}
		case len(object.Edits) > 0:
			problem = &schema.Problem{At: object.Edits[0].At, Reason: "this statement changes it and was not applied"}
		case len(object.Rivals) > 0:
			object.Unmodelled = append(slices.Clone(object.Unmodelled), schema.Clause{What: schema.Unapplied})
		}
		if problem != nil {
			object = schema.Object{Kind: object.Kind, Name: object.Name, Problem: problem}
		}
		objects = append(objects, &object)
	}
	return objects
}

// sameRest is for two definitions on one side.
func (r definitionComparer) sameRest(a, b *schema.Object) bool {
	scratch, change := newComparison(r.Options, r.Source, r.Target), &Change{Kind: a.Kind, Source: a, Target: b}
	scratch.Source.Database, scratch.Target.Database = &schema.Database{FeaturesRead: true}, &schema.Database{FeaturesRead: true}
	if a.Table != nil {
		scratch.tables.compare(change)
	}
	scratch.compareRest(change)
	return change.Action == "" && scratch.coverage.unappliedAlike(change)
}

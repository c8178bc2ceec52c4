package diff

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// coverage accounts for what a comparison leaves out.
type coverage struct{ *comparison }

// Uncompared is something that a full comparison had to leave out.
type Uncompared struct {
	What   string
	Reason fault.Message
	// Objects is empty if it holds for the whole side.
	Objects []schema.Name
	// MayDiffer makes the result incomplete. It is not set for a clause that the two sides show no sign of differing in.
	MayDiffer bool
}

// WiderScopeCounts counts the differences that wider options would show.
type WiderScopeCounts struct {
	Full, Permissions int
	// Partial is set if a full comparison would be incomplete, so that there may be more.
	Partial bool
}

func (r coverage) countWiderScope(widest *comparison) {
	for _, change := range widest.Changes {
		r.WiderScope.Permissions += len(change.Permissions)
		if !r.Full && change.Action != Unknown && (isExtra(change.Source) || isExtra(change.Target)) && len(change.Details) > len(change.Permissions) {
			r.WiderScope.Full++
		}
	}
	if !r.Permissions {
		r.WiderScope.Permissions += widest.principals
	}
	if !r.Full {
		r.WiderScope.Full += max(widest.fullOnly-r.fullOnly, 0)
		r.WiderScope.Partial = widest.Count(Unknown) > r.Count(Unknown) || slices.ContainsFunc(widest.Uncompared, func(u Uncompared) bool {
			return u.MayDiffer && u.What != string(schema.PartPermissions) && u.What != string(schema.OtherPermissions) && u.What != string(schema.Principals) &&
				!strings.HasSuffix(u.What, string(schema.PartPrincipals))
		})
	}
}

func isExtra(object *schema.Object) bool {
	return object != nil && object.Kind.Extra()
}

func (r *comparison) leaveOut(what string, reason fault.Message, mayDiffer bool, objects ...schema.Name) {
	if what == string(schema.Layout) && r.comparesLayout() {
		return
	}
	i := slices.IndexFunc(r.Uncompared, func(u Uncompared) bool {
		return u.What == what && u.MayDiffer == mayDiffer && u.Reason.String() == reason.String()
	})
	if i < 0 {
		i, r.Uncompared = len(r.Uncompared), append(r.Uncompared, Uncompared{What: what, Reason: reason, MayDiffer: mayDiffer})
	}
	r.Uncompared[i].Objects = append(r.Uncompared[i].Objects, objects...)
}

func (r coverage) listUnknownParts() {
	r.listClauses(r.looseClauses(r.Source), r.looseClauses(r.Target))
	if !r.Full {
		return
	}
	for i, side := range []Side{r.Source, r.Target} {
		reason := fault.Text("%s has a statement about them that could not be read", side.Label)
		if side.Live {
			reason = fault.Text("%s is a server whose catalog does not give them", side.Label)
		} else if side.TakenAt != "" {
			reason = fault.Text("%s is a snapshot that does not record them; take it again with this version of sqlparity", side.Label)
		}
		for _, part := range schema.Parts {
			if !side.Knows(part) && (r.Permissions || part != schema.PartPermissions) {
				r.leaveOut(string(part), reason, true)
			}
		}
		r.listUnknownFeatures(side, []Side{r.Target, r.Source}[i], reason)
	}
	r.listOthers(r.Source, r.Target)
	r.listOthers(r.Target, r.Source)
	if a, b := defaultCollation(r.Source), defaultCollation(r.Target); a != "" && b != "" && !strings.EqualFold(a, b) {
		r.note("The default collation is %s. Columns that take the default on both sides are not counted as different.", r.versus(a, b))
	}
}

// listOthers is for the kinds that every side lists, and none defines.
func (r coverage) listOthers(has, lacks Side) {
	for _, other := range has.Others {
		same := func(o schema.Other) bool {
			return o.Kind == other.Kind && r.Casing.Key(o.Name) == r.Casing.Key(other.Name)
		}
		why := r.whyLeftOut(other.Kind == schema.SecurityPolicy)
		switch i := slices.IndexFunc(lacks.Others, same); {
		case other.Kind != schema.SecurityPolicy && other.Kind != schema.Aggregate, !r.Filter.KeepsName(schema.Kind(other.Kind), other.Name):
		case i < 0:
			r.leaveOut("security policies and aggregates", fault.Text("%s, and these were found only in %s", why, has.Label), true, other.Name)
		case has.Database != r.Source.Database, has.FromFiles && lacks.FromFiles:
			// Those of two folders are among their clauses.
		case other.Kind == schema.SecurityPolicy && !r.samePolicy(other.Binds, lacks.Others[i].Binds):
			r.leaveOut("security policies and aggregates", fault.Text("%s, and their predicates or states are not alike on the two sides", why), true, other.Name)
		case !has.FromFiles && !lacks.FromFiles:
			r.leaveOut("security policies and aggregates", why, false, other.Name)
		}
	}
}

// samePolicy gives the benefit of the doubt only to a snapshot that records no predicates.
func (r coverage) samePolicy(source, target string) bool {
	return source == "" && r.Source.TakenAt != "" || target == "" && r.Target.TakenAt != "" || source != "" && tsql.SamePolicy(source, target, r.Casing)
}

// looseClauses are those of no one object, as far as they are in scope.
func (r coverage) looseClauses(side Side) []schema.Clause {
	return slices.DeleteFunc(slices.Clone(side.Unmodelled), func(c schema.Clause) bool {
		switch c.What {
		case schema.UnreadDDL:
			return r.Full // it is among the others then
		case schema.OtherPermissions, schema.Principals, schema.PartPrincipals.Unapplied():
			return !r.Permissions
		default:
			return !r.Full
		}
	})
}

func digests(clauses []schema.Clause, what schema.ClauseKind) []string {
	var list []string
	for _, clause := range clauses {
		if clause.What == what {
			list = append(list, clause.Digest)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// unappliedAlike reports whether no statement leaves the two objects in doubt, or the very same ones do.
func (r coverage) unappliedAlike(change *Change) bool {
	a, b := digests(change.Source.Unmodelled, schema.Unapplied), digests(change.Target.Unmodelled, schema.Unapplied)
	return slices.Equal(a, b) && !slices.Contains(a, "")
}

// listUnmodelled accounts for all of an object that was not given or was read past. Either may be nil.
func (r coverage) listUnmodelled(source, target *schema.Object) {
	switch {
	case !r.Full, source == nil:
	case target == nil:
		for _, what := range kindsOf(tsql.Unmodelled(source)) {
			r.leaveOut(string(what), notModelled, false, source.Name)
		}
	default:
		r.listClauses(tsql.Unmodelled(source), tsql.Unmodelled(target), source.Name)
		for i, object := range []*schema.Object{source, target} {
			if len(object.Omitted) > 0 {
				reason := fault.Text("%s has %s, which it could not give", []Side{r.Source, r.Target}[i].Label, strings.Join(object.Omitted, " and "))
				r.leaveOut("some constraints, indexes or options", reason, true, source.Name)
			}
		}
	}
}

var notModelled = fault.Text("sqlparity does not model them")

// onceUnmodelled are the clauses under which a snapshot without features lists what others model, in whole or in part.
var onceUnmodelled = []schema.ClauseKind{
	schema.Statistics, schema.FullText, schema.TriggerOrder, schema.Filegroups, schema.TableOptions, schema.IndexOptions, schema.OtherObjects, schema.Annotations,
}

// whyLeftOut blames a snapshot from before a kind was modelled, if a side is one.
func (r coverage) whyLeftOut(modelled bool) fault.Message {
	for _, side := range []Side{r.Source, r.Target} {
		if modelled && side.TakenAt != "" && !side.FeaturesRead {
			return fault.Text("the snapshot %s does not record them", side.Label)
		}
	}
	return notModelled
}

func kindsOf(clauses []schema.Clause) []schema.ClauseKind {
	var kinds []schema.ClauseKind
	for _, clause := range clauses {
		if !slices.Contains(kinds, clause.What) {
			kinds = append(kinds, clause.What)
		}
	}
	return kinds
}

func (r coverage) listClauses(source, target []schema.Clause, of ...schema.Name) {
	for _, what := range kindsOf(slices.Concat(source, target)) {
		a, b := digests(source, what), digests(target, what)
		differs := what.InCatalog() && (len(a) == 0 || len(b) == 0)
		if r.Source.FromFiles && r.Target.FromFiles || what.Unread() {
			differs = !slices.Equal(a, b) || slices.Contains(a, "")
		}
		// A side that gives only columns has been listed as such.
		differs = differs && (!r.Full || !r.Source.ColumnsOnly && !r.Target.ColumnsOnly)
		if untold := func(s Side) bool { return s.FromFiles && !s.Statements }; what.OfStatement() && (untold(r.Source) || untold(r.Target)) {
			differs = false
		}
		r.leaveOut(string(what), fault.Text("%s%s", r.whyLeftOut(slices.Contains(onceUnmodelled, what)), either(differs, ", and are not written alike on the two sides", "")), differs, of...)
	}
}

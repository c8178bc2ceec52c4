// Package threeway tells which side has moved away from a common base. It takes the target's own
// changes into a copy of the source, so that a plan which aims at that copy leaves them alone.
package threeway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

// Merge is the outcome of a three-way comparison.
type Merge struct {
	// Aim is the source with the target's own changes. It has the source's version of what is in conflict.
	Aim *schema.Database
	// Planned is what the target needs to match Aim.
	Planned *diff.Result
	// Borrowed are the objects of Aim that hold some of the target's text.
	Borrowed []*schema.Object

	twoWay   *diff.Result
	verdicts map[diff.Identity]*verdict
}

// verdict is what was decided about one difference between the source and the target.
type verdict struct {
	diff.Provenance
	// taken names what Aim has from the target.
	taken []string
	// blind is set if the base does not tell who made the difference.
	blind bool
}

type merger struct {
	*Merge
	aim  *aim
	base *diff.Result
	// ofSource and ofTarget are each side's changes since the base.
	ofSource, ofTarget map[diff.Identity]*diff.Change
}

// Run takes the comparison of source with target, and the options that it was made with. It changes no side.
func Run(twoWay *diff.Result, source, target, base *schema.Database, options diff.Options) *Merge {
	whole := options
	whole.Filter = schema.Filter{}
	m := &merger{Merge: &Merge{twoWay: twoWay, verdicts: map[diff.Identity]*verdict{}}, base: diff.Changes(source, base, whole)}
	// With the source's names on all three sides, only the source's own comparison shows a rename.
	whole.Renames = nil
	m.ofSource, m.ofTarget = m.base.ByIdentity(), diff.Changes(renamed(target, twoWay), renamed(base, m.base), whole).ByIdentity()
	m.aim = newAim(source, twoWay.Target.Database, twoWay)

	// Schemas come first in a result, and follow from what is left in them.
	for _, change := range slices.Backward(twoWay.Changes) {
		m.verdicts[twoWay.Identity(change)] = m.decide(change)
	}
	m.Aim, m.Borrowed = m.aim.finish()
	m.Planned = diff.Compare(m.Aim, target, options)
	m.Planned.Notes, m.Planned.Uncompared = twoWay.Notes, slices.Concat(twoWay.Uncompared, m.unread())
	needs := newNeeds(m, source)
	for _, change := range m.Planned.Changes {
		m.review(change, needs)
	}
	return m.Merge
}

func renamed(db *schema.Database, r *diff.Result) *schema.Database {
	if len(r.Renamed) == 0 {
		return db
	}
	return diff.WithRenames(db, r.Renamed, r.Casing)
}

func origin(inSource, inTarget bool) diff.Origin {
	switch {
	case inSource == inTarget:
		return diff.InBoth
	case inSource:
		return diff.InSource
	default:
		return diff.InTarget
	}
}

func is(change *diff.Change, action diff.Action) bool {
	return change != nil && change.Action == action
}

func (m *merger) decide(change *diff.Change) *verdict {
	id := m.twoWay.Identity(change)
	ofSource, ofTarget := m.ofSource[id], m.ofTarget[id]
	v := &verdict{Provenance: diff.Provenance{Origin: origin(ofSource != nil, ofTarget != nil)}}
	inPlace := func(c *diff.Change) bool { return c == nil || c.Action == diff.Alter }
	switch {
	case change.Action == diff.Unknown:
	case is(ofSource, diff.Unknown), is(ofTarget, diff.Unknown), ofSource == nil && ofTarget == nil:
		v.Origin, v.blind = diff.InBoth, true
		m.conflict(v, change, blindReason, m.whole(change))
	case change.Action == diff.Alter && inPlace(ofSource) && inPlace(ofTarget):
		m.decideParts(v, change, ofSource, ofTarget)
	case v.Origin == diff.InBoth:
		m.conflict(v, change, fmt.Sprintf("%s %s it, and %s %s it", m.twoWay.Source.Label, verb(ofSource), m.twoWay.Target.Label, verb(ofTarget)), m.whole(change))
	case change.Kind == schema.KindSchema && m.aim.holds(change.Name.Schema):
		if v.Origin == diff.InSource && change.Action == diff.Add {
			break
		}
		if change.Action == diff.Drop {
			m.take(v, m.whole(change))
		}
		if is(ofSource, diff.Drop) || is(ofTarget, diff.Drop) {
			v.Origin = diff.InBoth
		}
	case v.Origin == diff.InTarget:
		m.take(v, m.whole(change))
	}
	return v
}

const blindReason = "the base does not tell which side changed it"

func verb(change *diff.Change) string {
	return cmp.Or(map[diff.Action]string{diff.Add: "added", diff.Drop: "dropped"}[change.Action], "changed")
}

// decideParts gives each part that differs to the one side that changed it.
func (m *merger) decideParts(v *verdict, change, ofSource, ofTarget *diff.Change) {
	sourceKeys, targetKeys := m.keys(ofSource), m.keys(ofTarget)
	var fromSource, fromTarget bool
	var disputed []part
	for _, p := range m.parts(change) {
		inSource, inTarget := p.among(sourceKeys), p.among(targetKeys)
		switch {
		case p.rename:
			fromSource = true
		// Columns that both sides added have no order in the base.
		case inSource == inTarget && p.cosmetic && !inSource:
		case inSource == inTarget:
			disputed, v.blind = append(disputed, p), v.blind || !inSource
		case inSource:
			fromSource = true
		default:
			fromTarget = true
			m.take(v, p)
		}
	}
	if fromSource || fromTarget {
		v.Origin = origin(fromSource, fromTarget)
	}
	switch dangling := m.aim.dangling(change); {
	case v.blind:
		m.conflict(v, change, blindReason, disputed...)
	case disputed != nil:
		m.conflict(v, change, "both sides changed "+strings.Join(titles(disputed), ", "), disputed...)
	case dangling != "":
		m.aim.forget(change)
		v.taken = nil
		m.conflict(v, change, dangling, m.whole(change))
	}
}

func titles(parts []part) (list []string) {
	for _, p := range parts {
		if !slices.Contains(list, p.title) {
			list = append(list, p.title)
		}
	}
	return list
}

func (m *merger) take(v *verdict, p part) {
	if p.take != nil {
		p.take()
	}
	if !slices.Contains(v.taken, p.title) {
		v.taken = append(v.taken, p.title)
	}
}

func (m *merger) conflict(v *verdict, change *diff.Change, reason string, parts ...part) {
	v.Origin, v.Conflict = diff.InBoth, reason
	key, base := m.twoWay.Casing.Key(change.Name), m.base.Target
	old := base.ByName[key]
	if change.Kind == schema.KindType {
		old = base.TypesByName[key]
	}
	for _, p := range parts {
		shown := diff.Versions{What: p.title, Base: p.show(base.Database, old), Source: p.show(m.twoWay.Source.Database, change.Source), Target: p.show(m.twoWay.Target.Database, change.Target)}
		if v.blind && (shown.Base == "" || old != nil && old.Problem != nil) {
			shown.Base = "(not known)"
		}
		if !slices.Contains(v.Versions, shown) {
			v.Versions = append(v.Versions, shown)
		}
	}
}

// review gives a planned change its origin. It makes a conflict of one that would do more than the source did,
// so that a difference of a kind that is not merged is never undone.
func (m *merger) review(change *diff.Change, needs *needs) {
	id := m.twoWay.Identity(change)
	v := m.verdicts[id]
	if v == nil {
		v = &verdict{Provenance: diff.Provenance{Origin: diff.InSource}}
		m.verdicts[id] = v
	}
	switch {
	case v.Conflict != "", change.Action == diff.Unknown, change.Kind == schema.KindSchema && change.Action == diff.Add:
	case m.ofTarget[id] != nil && weight(change) > weight(m.ofSource[id]):
		m.conflict(v, change, m.twoWay.Target.Label+" changed it in a way that cannot be merged", m.whole(change))
	default:
		if lost := needs.lost(change); lost != "" {
			m.conflict(v, change, fmt.Sprintf("it needs %s, which %s dropped", lost, m.twoWay.Target.Label), m.whole(change))
		}
	}
	change.Provenance = v.Provenance
}

// weight counts a change's differences. The order of columns is left out, as it can follow from the others.
func weight(change *diff.Change) int {
	if change == nil {
		return 0
	}
	return len(slices.DeleteFunc(slices.Clone(change.Details), func(detail string) bool { return strings.HasPrefix(detail, "column order") }))
}

// unread is what the base could not tell, which makes the result incomplete.
func (m *merger) unread() (list []diff.Uncompared) {
	const what = "which side made a change"
	for _, gap := range m.base.Target.Gaps {
		list = append(list, diff.Uncompared{What: what, Reason: fault.Text("something was not read %s", gap.In("the base")), MayDiffer: true})
	}
	for _, change := range m.twoWay.Changes {
		id := m.twoWay.Identity(change)
		if !m.verdicts[id].blind {
			continue
		}
		reason := "the base does not record what differs"
		for _, c := range []*diff.Change{m.ofTarget[id], m.ofSource[id]} {
			if is(c, diff.Unknown) {
				reason = c.Details[0]
			}
		}
		list = append(list, diff.Uncompared{What: what, Reason: fault.Text("%s", reason), Objects: []schema.Name{change.Name}, MayDiffer: true})
	}
	return list
}

// Drifted gives the changes of which Aim has something from the target, apart from those that are in conflict.
func (m *Merge) Drifted() (merged map[diff.Identity]bool, inConflict []*diff.Change) {
	merged = map[diff.Identity]bool{}
	for _, change := range m.twoWay.Changes {
		switch id := m.twoWay.Identity(change); {
		case m.verdicts[id].taken == nil:
		case m.verdicts[id].Conflict == "":
			merged[id] = true
		default:
			inConflict = append(inConflict, change)
		}
	}
	return merged, inConflict
}

// Complete turns Planned, once it has been planned, into the comparison of the two real sides:
// it gains the changes that are kept, and each change says where it came from.
func (m *Merge) Complete() {
	r := m.Planned
	planned := r.ByIdentity()
	var all []*diff.Change
	for _, change := range m.twoWay.Changes {
		id := r.Identity(change)
		v := m.verdicts[id]
		if change.Provenance = v.Provenance; planned[id] != nil {
			change = planned[id]
			delete(planned, id)
		} else {
			change.Kept = change.Action != diff.Unknown
		}
		switch {
		case change.Conflict != "":
			change.Details = slices.Concat([]string{"conflict: " + change.Conflict}, change.Details)
			change.About(nil, change.Details[0])
		case !change.Kept && v.taken != nil:
			change.Details = slices.Concat(change.Details, []string{"kept as in " + r.Target.Label + ": " + strings.Join(v.taken, ", ")})
			change.About(nil, change.Details[len(change.Details)-1])
		}
		all = append(all, change)
	}
	for _, change := range r.Changes {
		if planned[r.Identity(change)] == change {
			all = append(all, change)
		}
	}
	r.Source, r.Changes, r.WiderScope = m.twoWay.Source, all, m.twoWay.WiderScope
}

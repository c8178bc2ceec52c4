package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
)

// UnappliedRename is a rename that does not fit the two sides.
type UnappliedRename struct {
	schema.Rename
	// Done is set if the target has no need of it. Otherwise Reason has the cause and the next step.
	Done bool
	// Waits is set if its new name is freed only by another rename, so that it takes a second run.
	Waits  bool
	Reason fault.Message
}

// renamer works out which renames apply. Its maps are by folded name.
type renamer struct {
	*comparison
	sourceLabel, targetLabel string
	source, target           map[schema.Name]*schema.Object
	// taken holds the new names, and gone the old ones.
	taken, gone map[schema.Rename]bool
	// wanted has the new name of each unapplied rename, and whether the target has its old one.
	wanted []wanted
	// oldNames gives a renamed object's name on the target.
	oldNames map[schema.Name]schema.Name
}

type wanted struct {
	name     schema.Rename
	possible bool
}

// rename returns the target as it will be after the renames that fit.
func (r *renamer) rename(source, target *schema.Database) *schema.Database {
	if len(r.Renames) == 0 {
		return target
	}
	*r = renamer{
		comparison: r.comparison, sourceLabel: source.Label, targetLabel: target.Label, source: r.renameable(source), target: r.renameable(target),
		taken: map[schema.Rename]bool{}, gone: map[schema.Rename]bool{}, oldNames: map[schema.Name]schema.Name{},
	}
	// Objects come first, so that a column's table can be given by either name.
	for _, columns := range []bool{false, true} {
		for i, rename := range r.Renames {
			if columns == (rename.FromColumn != "") {
				r.consider(r.net(rename, i))
			}
		}
	}
	for i, to := range r.wanted {
		switch u := &r.Unapplied[i]; {
		case !to.possible:
			// A later step of a chain may have reached the same name.
			u.Done = u.Done || r.taken[to.name]
		case r.gone[to.name] && !r.taken[to.name]:
			u.Done, u.Waits, u.Reason = false, true, fault.Text("another rename has to free that name first; deploy this script, and compare again")
		}
	}
	if len(r.Renamed) == 0 {
		return target
	}
	return WithRenames(target, r.Renamed, r.Casing)
}

func (r *renamer) renameable(db *schema.Database) map[schema.Name]*schema.Object {
	byName := map[schema.Name]*schema.Object{}
	for _, object := range slices.Concat(db.Objects, db.Extras) {
		if object.Kind != schema.KindType {
			byName[r.Casing.Key(object.Name)] = object
		}
	}
	return byName
}

// net follows a rename through the later ones, to the names that the source should have.
func (r *renamer) net(rename schema.Rename, at int) schema.Rename {
	same := func(a, b schema.Name) bool { return r.Casing.Key(a) == r.Casing.Key(b) }
	for _, later := range r.Renames[at+1:] {
		switch {
		case !same(later.From, rename.To):
		case later.FromColumn == "":
			// Among flags, dbo.B=dbo.C after dbo.A=dbo.B is another object if the target has both.
			if rename.Logged || rename.FromColumn != "" || r.target[r.Casing.Key(later.From)] == nil {
				rename.To = later.To
			}
		case r.Casing.Same(later.FromColumn, rename.ToColumn) && (rename.Logged || !r.hasColumn(r.source, rename.To, rename.ToColumn)):
			rename.ToColumn = later.ToColumn
		}
	}
	if rename.FromColumn == "" {
		return rename
	}
	for _, earlier := range r.Renames[:at] {
		if earlier.FromColumn == "" && !rename.Logged && same(earlier.From, rename.To) && r.source[r.Casing.Key(rename.To)] == nil {
			rename.To = earlier.To
		}
	}
	rename.From = rename.To
	return rename
}

func (r *renamer) hasColumn(objects map[schema.Name]*schema.Object, table schema.Name, column string) bool {
	return r.Casing.Contains(columnNames(objects[r.Casing.Key(table)]), column)
}

func columnNames(object *schema.Object) []string {
	var names []string
	if object != nil && object.Table != nil {
		for _, column := range object.Table.Columns {
			names = append(names, column.Name)
		}
	}
	return names
}

func (r *renamer) consider(rename schema.Rename) {
	from := schema.Rename{From: r.Casing.Key(rename.From), FromColumn: r.Casing.Fold(rename.FromColumn)}
	to := schema.Rename{From: r.Casing.Key(rename.To), FromColumn: r.Casing.Fold(rename.ToColumn)}
	e := r.objectEnds
	if rename.FromColumn != "" {
		e = r.columnEnds
	}
	found := e(&rename)
	done, reason := r.judge(rename, found, from == to)
	switch {
	case reason.Format == "" && !done && (r.taken[to] || r.gone[from]):
		// The same rename may be declared twice, as in a log and a flag.
		done, reason = r.taken[to] && r.gone[from], fault.Text("another rename has one of its names; keep one of them")
	case reason.Format == "" && !done:
		if r.Filter.Tie(found.kind, rename.From, rename.To) {
			r.taken[to], r.gone[from], r.Renamed = true, true, append(r.Renamed, rename)
			if rename.FromColumn == "" {
				r.oldNames[to.From] = rename.From
			}
		}
		return
	}
	// A log also names what has since been dropped, or was never deployed.
	done = done || rename.Logged && (found.oldSpelling == "" || found.newSpelling == "")
	r.Unapplied = append(r.Unapplied, UnappliedRename{Rename: rename, Done: done, Reason: reason})
	r.wanted = append(r.wanted, wanted{to, found.oldSpelling != "" && found.newSpelling != ""})
}

func (r *renamer) judge(rename schema.Rename, e ends, caseOnly bool) (done bool, reason fault.Message) {
	switch {
	case e.obstacle.Format != "":
		return false, e.obstacle
	case e.newSpelling == "":
		return false, lacks(r.sourceLabel, rename.New(), e.inSource)
	case caseOnly && e.oldSpelling != "":
		return e.oldSpelling == e.newSpelling, reason
	case e.newOnTarget && (e.oldSpelling == "" || e.oldInSource), len(r.target) == 0:
		return true, reason
	case e.newOnTarget:
		return false, fault.Text("%s has both %s and %s; remove or rename the second there first", r.targetLabel, rename.Old(), rename.New())
	case e.oldSpelling == "":
		return false, lacks(r.targetLabel, rename.Old(), e.onTarget)
	default:
		return false, reason
	}
}

func lacks(label, name string, known []string) fault.Message {
	slices.Sort(known)
	if nearest := fault.Nearest(name, known); len(nearest) > 0 {
		return fault.Text("%s has no %s; the nearest names are %s", label, name, strings.Join(nearest, ", "))
	}
	return fault.Text("%s has no %s; the old name is the target's, and the new one the source's", label, name)
}

// ends is what the two sides have under a rename's names.
type ends struct {
	kind schema.Kind
	// oldSpelling is the target's, and newSpelling the source's. Each is empty if that side lacks the name.
	oldSpelling, newSpelling string
	newOnTarget, oldInSource bool
	// obstacle is a reason that does not lie in the names.
	obstacle fault.Message
	// onTarget and inSource are the names to suggest.
	onTarget, inSource []string
}

// objectEnds and columnEnds also give the rename the spellings that the sides have.
func (r *renamer) objectEnds(rename *schema.Rename) ends {
	old, renamed := r.target[r.Casing.Key(rename.From)], r.source[r.Casing.Key(rename.To)]
	e := ends{newOnTarget: r.target[r.Casing.Key(rename.To)] != nil, oldInSource: r.source[r.Casing.Key(rename.From)] != nil}
	if old != nil {
		rename.From, e.oldSpelling, e.kind = old.Name, old.Name.String(), old.Kind
	} else if !rename.Logged {
		e.onTarget = objectNames(r.target)
	}
	if renamed != nil {
		rename.To, e.newSpelling = renamed.Name, renamed.Name.String()
	} else if !rename.Logged {
		e.inSource = objectNames(r.source)
	}
	switch {
	case old == nil || renamed == nil || e.newOnTarget && !e.oldInSource:
	case old.Problem != nil || renamed.Problem != nil:
		e.obstacle = fault.Text("it could not be read on one side; mend that first")
	case old.Describe() != renamed.Describe():
		e.obstacle = fault.Text("the old name is that of a %s, and the new one that of a %s; check both", old.Describe(), renamed.Describe())
	case isExtra(old) && !r.Full:
		e.obstacle = fault.Text("a %s is compared only with %s; add that", old.Kind, option.Full)
	}
	return e
}

func objectNames(objects map[schema.Name]*schema.Object) []string {
	var names []string
	for _, object := range objects {
		names = append(names, object.Name.String())
	}
	return names
}

func (r *renamer) columnEnds(rename *schema.Rename) ends {
	key := r.Casing.Key(rename.To)
	table := r.source[key]
	before, after := columnNames(r.target[r.Casing.Key(cmp.Or(r.oldNames[key], rename.To))]), columnNames(table)
	e := ends{kind: schema.KindTable, newOnTarget: r.Casing.Contains(before, rename.ToColumn), oldInSource: r.Casing.Contains(after, rename.FromColumn)}
	if table != nil {
		rename.From, rename.To = table.Name, table.Name
	}
	for _, name := range before {
		if e.onTarget = append(e.onTarget, rename.To.String()+"."+name); r.Casing.Same(name, rename.FromColumn) {
			rename.FromColumn, e.oldSpelling = name, name
		}
	}
	for _, name := range after {
		if e.inSource = append(e.inSource, rename.To.String()+"."+name); r.Casing.Same(name, rename.ToColumn) {
			rename.ToColumn, e.newSpelling = name, name
		}
	}
	return e
}

// markRenames makes a rename a difference, even if nothing else is.
func (r *renamer) markRenames(change *Change) {
	var details []string
	for _, rename := range r.Renamed {
		switch {
		case rename.To != change.Name || change.Kind == schema.KindType:
			continue
		case rename.FromColumn == "":
			change.RenamedFrom, details = rename.From, append(details, "renamed from "+rename.From.String())
		default:
			change.RenamedColumns = append(change.RenamedColumns, ColumnRename{rename.FromColumn, rename.ToColumn})
			details = append(details, fmt.Sprintf("column %s renamed from %s", rename.ToColumn, rename.FromColumn))
		}
		change.About(rename, details[len(details)-1])
	}
	if details != nil {
		change.Action, change.Cosmetic, change.Details = cmp.Or(change.Action, Alter), "", append(details, change.Details...)
	}
}

// await keeps a rename that waits for a second run from showing as a drop and an add, which would take its new name.
func (r *renamer) await(change *Change) {
	key := r.Casing.Key(change.Name)
	for _, u := range r.Unapplied {
		if !u.Waits || change.Kind == schema.KindType || key != r.Casing.Key(u.From) && key != r.Casing.Key(u.To) {
			continue
		}
		reason := fault.Text("%s is to become %s once that name is free; deploy this script, and compare again", u.Old(), u.New())
		*change = Change{Kind: change.Kind, Name: change.Name, Source: change.Source, Target: change.Target}
		if u.FromColumn == "" {
			change.Action, change.Details = Unknown, []string{reason.String()}
		} else {
			r.leaveOut("all but the renames", reason, true, change.Name)
		}
	}
}

package impact

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

// Index takes the target of a comparison to hold some objects.
func Index(result *diff.Result, objects []*schema.Object) *bind.Index {
	return bind.New(asTarget(result), objects)
}

func asTarget(result *diff.Result) bind.Options {
	return bind.Options{Casing: result.Casing, Databases: []string{result.Target.Settings.Database}, Aliases: []string{result.Source.Settings.Database}}
}

// Transition is the way from one state to another. Its maps by name are by Casing.Key.
type Transition struct {
	casing        schema.Casing
	before, after *bind.Index
	// newNames gives a renamed object's, by its old one. newColumns is by the table's new name.
	newNames   map[schema.Name]schema.Name
	newColumns map[loss]string
	// gone lists what is removed, by its own name in lower case.
	gone   func() map[string][]loss
	blames map[*bind.Column]blame
	// hidesDefaults is set if a column may have a default, an identity or an index that is not shown.
	hidesDefaults bool
	// back is the way back, on which what is gained is lost.
	back *Transition
}

// Between compares two states. A column's rename has its table's name in the later one.
func Between(before, after *bind.Index, renames []schema.Rename) *Transition {
	t := &Transition{
		casing: before.Casing, before: before, after: after,
		newNames: map[schema.Name]schema.Name{}, newColumns: map[loss]string{}, blames: map[*bind.Column]blame{},
	}
	// New text calls an object by its new name, and can still name a column that it had.
	also := map[schema.Name]*schema.Object{}
	for _, rename := range renames {
		from, to := t.casing.Key(rename.From), t.casing.Key(rename.To)
		if rename.FromColumn != "" {
			t.newColumns[loss{to, t.casing.Fold(rename.FromColumn)}] = rename.ToColumn
		} else if old := before.Get(from); old != nil {
			t.newNames[from], also[to] = rename.To, old
		}
	}
	if len(also) > 0 {
		t.before = before.Also(also)
	}
	t.back = &Transition{casing: t.casing, before: t.after, after: t.before, blames: map[*bind.Column]blame{}}
	t.gone = sync.OnceValue(func() map[string][]loss {
		return t.losses(before.Where(func(old *schema.Object) bool { return after.Get(old.Name) != old || len(renames) > 0 }))
	})
	return t
}

// Age says which state a module's text was written for.
type Age int

// The ages.
const (
	// Old text was written for the earlier state.
	Old Age = iota
	// Stale text is old, and is not refreshed either, so that a view keeps the columns that its * had.
	Stale
	// New text was written for the later state.
	New
)

// Breaks lists what a module relies on in the earlier state and cannot in the later. They have no lines yet.
func (t *Transition) Breaks(module *schema.Object, age Age) []Break {
	return t.examine(module, age, t.after.References).breaks
}

// examine takes what reads the module in the later state.
func (t *Transition) examine(module *schema.Object, age Age, references func(*schema.Object, func(bind.Reference)) bind.Unread) *findings {
	f := &findings{Transition: t, module: module, age: age, uses: map[schema.Name]bool{}}
	// Most names are plainly found, and need no second look.
	suspects := map[bind.Place]bind.Reference{}
	// plain has the objects that were named already and gave no doubt, as a long module names each many times.
	plain := map[*schema.Object]bool{}
	f.unread = references(module, func(b bind.Reference) {
		direct := b.Role == bind.NamesObject && b.Synonym == nil
		if direct && plain[b.Object] {
			return
		}
		for _, object := range []*schema.Object{b.Object, b.Synonym} {
			if object != nil {
				f.uses[t.casing.Key(object.Name)] = true
			}
		}
		if f.suspect(b) {
			suspects[b.Place] = b
		} else if direct {
			plain[b.Object] = true
		}
	})
	if len(suspects) > 0 {
		t.before.References(module, func(was bind.Reference) {
			if now, ok := suspects[was.Place]; ok {
				f.compare(was, now)
				delete(suspects, was.Place)
			}
		})
	}
	for _, now := range suspects {
		if now.Role == bind.Refused {
			f.refused(now)
		}
	}
	f.guess()
	// Some were found in no order.
	slices.SortFunc(f.breaks, func(x, y Break) int {
		return cmp.Or(cmp.Compare(x.offset, y.offset), strings.Compare(x.Missing(), y.Missing()))
	})
	return f
}

// successor is what an object is afterwards, or nil.
func (t *Transition) successor(old *schema.Object) *schema.Object {
	return t.after.Find(old.Kind, t.newName(old.Name))
}

func (t *Transition) newName(old schema.Name) schema.Name {
	if len(t.newNames) == 0 {
		return old
	}
	return cmp.Or(t.newNames[t.casing.Key(old)], old)
}

// newColumnName is empty unless the column is renamed.
func (t *Transition) newColumnName(table schema.Name, column string) string {
	if len(t.newColumns) == 0 {
		return ""
	}
	return t.newColumns[loss{t.casing.Key(t.newName(table)), t.casing.Fold(column)}]
}

// isRenamedTo reports whether a column of the later state had another name.
func (t *Transition) isRenamedTo(table schema.Name, column string) bool {
	for old, name := range t.newColumns {
		if old.object == t.casing.Key(table) && t.casing.Same(name, column) {
			return true
		}
	}
	return false
}

// alike reports whether two objects are plainly defined in the same way.
func alike(a, b *schema.Object) bool {
	return a != nil && b != nil && a.Table == b.Table && (a.Module == b.Module || a.Module != nil && b.Module != nil && a.Module.Body == b.Module.Body)
}

// blame is where a column is lost.
type blame struct {
	// cause is the deepest object that stays and loses it, as the views above only pass it on with a *.
	cause *schema.Object
	// objectGone is set if it came from one that does not stay.
	objectGone bool
}

// blame remembers its answers, or a chain of views would take quadratic time.
func (t *Transition) blame(c *bind.Column, folded string) blame {
	found, known := t.blames[c]
	if c == nil || known {
		return found
	}
	if next := t.successor(c.Owner); next == nil {
		found.objectGone = true
	} else if t.after.Shape(next).Find(folded).Name == "" {
		found = t.blame(c.Under, folded)
		found.cause = cmp.Or(found.cause, c.Owner)
	}
	if c.Under != nil {
		t.blames[c] = found
	}
	return found
}

// lostOf lists the columns that an object loses, each under the deepest object that loses it.
func (t *Transition) lostOf(old *bind.Shape) (lost []loss) {
	for _, name := range old.Names() {
		folded := t.casing.Fold(name)
		if cause := t.blame(old.Find(folded).Column, folded).cause; cause != nil && t.lost(old.Owner, name) {
			lost = append(lost, loss{cause.Name, name})
		}
	}
	return lost
}

// refilled lists the columns of a table that start or cease to take a value.
func (t *Transition) refilled(old, next *schema.Object) (list []loss) {
	if old.Table == nil || next.Table == nil {
		return nil
	}
	took := map[string]bool{}
	for i, c := range old.Table.Columns {
		took[t.casing.Fold(c.Name)] = bind.TakesValue(&old.Table.Columns[i])
	}
	for i, c := range next.Table.Columns {
		if was, kept := took[t.casing.Fold(c.Name)]; kept && was != bind.TakesValue(&next.Table.Columns[i]) {
			list = append(list, loss{next.Name, c.Name})
		}
	}
	return list
}

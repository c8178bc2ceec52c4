package plan

import (
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/impact"
)

// A new table or column starts empty. A module must not be switched to it while another holds the data.

func startsEmpty(s *Step) bool {
	return s.Op == CreateTable || s.Op == AddColumn && s.Column.Computed == "" && s.Backfill == ""
}

func dropsData(s *Step) bool {
	return s.Held && slices.ContainsFunc(s.Risks, func(r Risk) bool { return r.Kind == DropsTable || r.Kind == DropsColumn })
}

func redefines(s *Step) bool { return s.Op == DefineModule && s.Was != nil }

// reliance finds the steps of one sort whose tables and columns a module relies on, also through views that come or go with them.
type reliance struct {
	*interim
	side *side
	// away leads from the state that has the side's modules to the one that lacks those tables and columns.
	away  *impact.Transition
	sort  func(*Step) bool
	found map[*schema.Object][]*node
}

func (r *reliance) of(module *schema.Object) []*node {
	found, known := r.found[module]
	if known || module == nil {
		return found
	}
	r.found[module] = nil // ends a cycle
	var breaks []impact.Break
	if module.Module != nil {
		breaks = r.away.Breaks(module, impact.Old)
	} else if module.Synonym != nil {
		for _, base := range r.side.Uses(module).Objects {
			breaks = append(breaks, impact.Break{Object: base.Object.Name})
		}
	}
	found = r.causes(breaks, r.sort)
	for _, b := range breaks {
		// One from below is enough to tell, and keeps a long chain cheap.
		if below := r.of(r.side.Get(b.Object)); len(found) == 0 && len(below) > 0 {
			found = below[:1]
		}
	}
	r.found[module] = found
	return found
}

func keepReadersOnData(in *interim) {
	if count(in.order, startsEmpty) == 0 {
		return
	}
	gains := &reliance{in, in.source, in.backTo(in.first), startsEmpty, map[*schema.Object][]*node{}}
	losses := &reliance{in, in.beforeRenames(), impact.Between(in.first.Index, in.last.Index, in.last.renames), dropsData, map[*schema.Object][]*node{}}
	read, drops := map[*node]bool{}, count(in.order, dropsData) > 0
	for _, module := range in.source.Modules() {
		old, define := in.existing.get(in.id(module)), in.defined[in.id(module)]
		if !in.concerned[module] || define == nil && len(in.Suggested) == 0 {
			continue
		}
		if !drops && len(in.refreshes.addedAmong(in.source.Uses(module).Identifiers)) == 1 {
			continue // it names no new column
		}
		empty := gains.of(module)
		for _, n := range empty {
			read[n] = true
		}
		if len(empty) == 0 || define == nil || old == nil {
			continue
		}
		const switches = "would read %s, which starts empty, in place of %s"
		if drops := losses.of(in.before(old)); len(drops) > 0 {
			define.waitFor(drops...)
			define.step.Reason = fmt.Sprintf("It "+switches+". Copy the values first.", empty[0].step.Subject(), dropped(drops[0].step))
		} else if added, left := in.replacedColumn(in.before(old), module, empty); added != nil && !define.step.Held {
			// It is held and not left to a person, so that the user can allow it.
			define.warn(Unscripted, "it "+switches+"; copy the values first", added.Subject(), left)
			define.step.Held = true
			in.holds.allow(define.step)
		}
	}
	// Once the new one is there, the rename can no longer be declared, and the next comparison would see nothing amiss.
	for _, rename := range in.Suggested {
		added := keep(in.causes([]impact.Break{{Object: rename.To, Column: rename.ToColumn}}, startsEmpty), func(n *node) bool { return read[n] })
		drops := in.causes([]impact.Break{{Object: rename.From, Column: rename.FromColumn}}, dropsData)
		if allWaitFor(added, drops...); len(added) > 0 && len(drops) > 0 {
			added[0].step.Reason = fmt.Sprintf("Modules would read it, empty, in place of %s. If that was renamed, declare it with %s.", rename.Old(), in.name(option.Rename))
		}
	}
}

// replacedColumn finds a column that stays and that a module ceases to name, beside a new one of the same table.
func (in *interim) replacedColumn(old, module *schema.Object, empty []*node) (added *Step, left string) {
	if old.Module == nil || module.Module == nil {
		return nil, ""
	}
	named := map[member]bool{}
	in.last.References(module, func(r bind.Reference) {
		if r.Column != nil {
			named[in.origin(r)] = true
		}
	})
	in.last.References(old, func(r bind.Reference) {
		if added != nil || r.Column == nil || r.Column.Origin.Table == nil || named[in.origin(r)] || in.column(in.existing.Get(r.Column.Origin.Name), r.Name) == nil {
			return
		}
		for _, n := range empty {
			if n.step.Op == AddColumn && in.id(n.step.Object) == in.id(r.Column.Origin) {
				added, left = n.step, r.Name
			}
		}
	})
	return added, left
}

func dropped(step *Step) string {
	if step.Copy != nil {
		return "a column that " + step.Describe() + " drops"
	}
	return step.Subject()
}

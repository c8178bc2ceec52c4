package repair

import (
	"cmp"
	"maps"
	"slices"
)

// phase is where a step comes in the script. The first two lose nothing, and can run by themselves.
type phase int

const (
	inserting phase = iota
	linkingRows
	deletingFirst
	makingWay
	insertingLater
	linkingLater
	updating
	deleting
)

// step is one statement that changes rows, with all that loads and checks them. Its text is in its part's file.
type step struct {
	phase                 phase
	title                 string
	start, changesAt, end int64
	of                    *part
}

// parentsFirst sorts tables by their foreign keys, and else by number.
func parentsFirst(parts []*part) (sorted []*part) {
	left := map[string]*part{}
	for _, p := range parts {
		left[p.relation] = p
	}
	var visit func(*part)
	visit = func(p *part) {
		if p == nil || left[p.relation] != p {
			return
		}
		delete(left, p.relation)
		for _, parent := range slices.Sorted(maps.Keys(p.parents)) {
			if p.parents[parent] {
				visit(left[parent])
			}
		}
		sorted = append(sorted, p)
	}
	for _, p := range parts {
		visit(p)
	}
	return sorted
}

// spreadHolds holds the new rows that may refer to held ones.
func spreadHolds(parts []*part) {
	children := map[string][]*part{}
	var blocking []*part
	for _, p := range parts {
		for parent := range p.parents {
			children[parent] = append(children[parent], p)
		}
		if p.blocks || p.hold != "" && p.Inserts > 0 {
			blocking = append(blocking, p)
		}
	}
	for ; len(blocking) > 0; blocking = blocking[1:] {
		for _, child := range children[blocking[0].relation] {
			if child.hold == "" && child.Inserts > 0 {
				child.hold, blocking = "the new rows may refer to held rows of "+blocking[0].label, append(blocking, child)
			}
		}
	}
}

// order gives all steps as they must run: parents get their rows before their children, and lose them after.
func order(parts []*part) (steps []step) {
	parts = parentsFirst(slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.steps == nil }))
	spreadHolds(parts)
	var removals [][]step
	for _, p := range parts {
		var own []step
		for _, s := range p.steps {
			if s.of = p; p.hold != "" && s.phase <= linkingRows {
				s.phase, s.title = s.phase+insertingLater, s.title+"; held, since "+p.hold
			}
			if s.phase == deleting {
				own = append(own, s)
			} else {
				steps = append(steps, s)
			}
		}
		removals = append(removals, own)
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.phase, b.phase) })
	slices.Reverse(removals)
	return append(steps, slices.Concat(removals...)...)
}

// Package lineage is the graph of a project's models, and the selectors that choose among them.
package lineage

import (
	"maps"
	"slices"
)

// Node is a model, or anything else that models read or are read by.
type Node struct {
	ID      string
	Parents []string
	// Labels has what the node answers to for each method of selecting, such as "tag". Its names are under ByName.
	Labels map[string][]string
}

// Set holds the IDs of nodes.
type Set = map[string]bool

// Graph is the nodes of one project.
type Graph struct {
	nodes             []Node
	parents, children map[string][]string
}

// NewGraph links the nodes. A parent that is none of them has no parents of its own.
func NewGraph(nodes []Node) Graph {
	g := Graph{nodes, map[string][]string{}, map[string][]string{}}
	for _, node := range nodes {
		g.parents[node.ID] = node.Parents
		for _, parent := range node.Parents {
			g.children[parent] = append(g.children[parent], node.ID)
		}
	}
	return g
}

// reach returns the nodes within so many steps of a set, and the set. A negative number is any.
func reach(from Set, edges map[string][]string, steps int) Set {
	seen, front := Set{}, []string{}
	for id, in := range from {
		if in {
			seen[id], front = true, append(front, id)
		}
	}
	for ; steps != 0 && len(front) > 0; steps-- {
		var next []string
		for _, id := range front {
			for _, other := range edges[id] {
				if !seen[other] {
					seen[other], next = true, append(next, other)
				}
			}
		}
		front = next
	}
	return seen
}

// Downstream returns the nodes of a set, and all that read them.
func (g Graph) Downstream(from Set) Set { return reach(from, g.children, -1) }

// Nearest returns the first nodes of a set on each path upstream of a node, sorted.
func (g Graph) Nearest(id string, among Set) (found []string) {
	seen := Set{id: true}
	for queue := slices.Clone(g.parents[id]); len(queue) > 0; queue = queue[1:] {
		switch next := queue[0]; {
		case seen[next]:
		case among[next]:
			found = append(found, next)
		default:
			queue = append(queue, g.parents[next]...)
		}
		seen[queue[0]] = true
	}
	slices.Sort(found)
	return found
}

// Order lists the nodes of a set, each as soon as all that it reads have been, so that a branch stays together.
func (g Graph) Order(of Set) (ids []string) {
	within, waiting, done := g.Downstream(of), map[string]int{}, Set{}
	for id := range within {
		for _, child := range g.children[id] {
			waiting[child]++
		}
	}
	var visit func(id string)
	visit = func(id string) {
		if done[id] {
			return
		}
		if done[id] = true; of[id] {
			ids = append(ids, id)
		}
		for _, child := range slices.Sorted(slices.Values(g.children[id])) {
			if waiting[child]--; waiting[child] == 0 {
				visit(child)
			}
		}
	}
	sorted := slices.Sorted(maps.Keys(within))
	roots := slices.DeleteFunc(slices.Clone(sorted), func(id string) bool { return waiting[id] > 0 })
	// After the roots, only a cycle is left.
	for _, id := range append(roots, sorted...) {
		visit(id)
	}
	return ids
}

// Words for why a model is compared. The others name what changed in it.
const (
	New      = "new"
	Removed  = "removed"
	Upstream = "upstream"
	Selected = "selected"
)

// States are the labels of the method "state" for a node with these changes.
func States(changes []string) []string {
	switch {
	case changes == nil:
		return []string{"unmodified"}
	case changes[0] == New:
		return []string{"modified", New}
	}
	return []string{"modified"}
}

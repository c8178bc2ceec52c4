// Package lineage is the graph of a project's models, and the selectors that choose among them.
package lineage

import (
	"cmp"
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

// New links the nodes. A parent that is none of them has no parents of its own.
func New(nodes []Node) Graph {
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
	for id := range from {
		seen[id], front = true, append(front, id)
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

// Order lists the nodes of a set, each after all that it reads.
func (g Graph) Order(of Set) (ids []string) {
	depths := map[string]int{}
	var depthOf func(id string) int
	depthOf = func(id string) int {
		if _, known := depths[id]; !known {
			// Set first, so that a cycle ends.
			depths[id] = 0
			for _, parent := range g.parents[id] {
				depths[id] = max(depths[id], depthOf(parent))
			}
			if of[id] {
				depths[id]++
			}
		}
		return depths[id]
	}
	for _, node := range g.nodes {
		if of[node.ID] {
			ids = append(ids, node.ID)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(depthOf(a)-depthOf(b), cmp.Compare(a, b)) })
	return ids
}

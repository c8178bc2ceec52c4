package dbt

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/project/lineage"
)

// Changes says what differs in each node since an earlier manifest, by the rules of dbt's state:modified.
// A node is also listed if it was removed or disabled, or reads other nodes than it did.
func (m *Manifest) Changes(old *Manifest) map[string][]string {
	changes, macros := map[string][]string{}, m.changedMacros(old)
	databases := [2]lineage.Set{old.databases(), m.databases()}
	for id, was := range old.Nodes {
		if was.IsModel() && !m.Nodes[id].IsModel() {
			changes[id] = []string{lineage.Removed}
		}
	}
	for id, is := range m.Nodes {
		var changed []string
		switch was := old.Nodes[id]; {
		case changes[id] != nil || !is.IsModel() && !slices.Contains([]string{"model", "function", "source"}, is.Type):
		case was == nil || is.IsModel() && !was.IsModel():
			changed = []string{lineage.New}
		case is.Type == "source":
			if !reflect.DeepEqual(was.place(databases[0]), is.place(databases[1])) {
				changed = []string{"source"}
			}
		default:
			changed = is.changesSince(was, macros, m.Metadata.Version == old.Metadata.Version)
		}
		if changed != nil {
			changes[id] = changed
		}
	}
	return changes
}

// changedMacros returns those whose text differs, and those that call them.
func (m *Manifest) changedMacros(old *Manifest) lineage.Set {
	changed := lineage.Set{}
	var calls []lineage.Node
	for id, macro := range m.Macros {
		if calls = append(calls, lineage.Node{ID: id, Parents: macro.DependsOn.Macros}); macro.MacroSQL != old.Macros[id].MacroSQL {
			changed[id] = true
		}
	}
	for id := range old.Macros {
		if _, kept := m.Macros[id]; !kept {
			changed[id] = true
		}
	}
	return lineage.NewGraph(calls).Downstream(changed)
}

func (m *Manifest) databases() lineage.Set {
	databases := lineage.Set{}
	for _, node := range m.Nodes {
		if node.IsModel() {
			databases[node.Database] = true
		}
	}
	return databases
}

// place is where a source is read from. One that follows its target into another database has not moved.
func (n *Node) place(own lineage.Set) []any {
	database := n.Database
	if own[database] {
		database = ""
	}
	return []any{database, cmp.Or(n.UnrenderedSchema, n.Schema), n.Identifier, n.External, n.settings()}
}

// settings leaves out of the config what dbt takes for no change, and the relation's name.
func (n *Node) settings() map[string]any {
	settings := map[string]any{}
	maps.Copy(settings, n.UnrenderedConfig)
	for _, key := range []string{"database", "schema", "alias", "tags", "group"} {
		delete(settings, key)
	}
	return settings
}

// changesSince compares the config as written, since each target renders it in its own way.
func (n *Node) changesSince(was *Node, macros lineage.Set, sameVersion bool) (changed []string) {
	note := func(word string, of func(*Node) any) {
		if !reflect.DeepEqual(of(n), of(was)) {
			changed = append(changed, word)
		}
	}
	// A model's checksum depends on dbt's version, and a snapshot's covers its whole file.
	summed := n.Code == "" || n.Type == "model" && sameVersion
	if n.Code != was.Code || summed && n.Checksum != was.Checksum {
		changed = []string{cmp.Or(map[string]string{"seed": "data"}[n.Type], "code")}
	}
	note("config", func(n *Node) any { return n.settings() })
	if slices.ContainsFunc(n.DependsOn.Macros, func(id string) bool { return macros[id] }) {
		changed = append(changed, "macro")
	}
	note("relation", func(n *Node) any {
		return []any{n.UnrenderedConfig["database"], n.UnrenderedConfig["schema"], n.UnrenderedConfig["alias"]}
	})
	note("path", func(n *Node) any { return n.FQN })
	note("contract", func(n *Node) any { return n.Contract })
	note("version", func(n *Node) any { return []any{n.LatestVersion, n.Access, n.Deprecation} })
	note("docs", func(of *Node) any { return of.docs(n.Config) })
	if changed == nil {
		note("parents", func(n *Node) any { return slices.Compact(slices.Sorted(slices.Values(n.DependsOn.Nodes))) })
	}
	return changed
}

// docs are the descriptions that a config has dbt store in the database.
func (n *Node) docs(c config) map[string]string {
	docs := map[string]string{}
	if c.PersistDocs.Relation == true {
		docs[""] = n.Description
	}
	for name, column := range n.Columns {
		if c.PersistDocs.Columns == true {
			docs[name] = column.Description
		}
	}
	return docs
}

// Unchecked reports whether the node is a seed so large that dbt keeps no checksum of it.
func (n *Node) Unchecked() bool { return n.Type == "seed" && n.Checksum.Name == "path" }

// Graph has the nodes of both manifests, but for tests, with what selectors can call each.
func (m *Manifest) Graph(old *Manifest, changes map[string][]string) lineage.Graph {
	all := maps.Clone(old.Nodes)
	maps.DeleteFunc(all, func(_ string, n *Node) bool { return !n.IsModel() })
	maps.Copy(all, m.Nodes)
	var nodes []lineage.Node
	for id, n := range all {
		if n.Type != "test" {
			labels := n.labels()
			labels["state"] = lineage.States(changes[id])
			nodes = append(nodes, lineage.Node{ID: id, Parents: n.DependsOn.Nodes, Labels: labels})
		}
	}
	return lineage.NewGraph(nodes)
}

func (n *Node) labels() map[string][]string {
	labels := map[string][]string{
		"tag": n.Tags, "package": {n.Package}, "resource_type": {n.Type}, "config.materialized": {n.Config.Materialized},
		"path": prefixes(strings.Split(n.File, "/"), "/"), "source": nil, "exposure": nil,
	}
	switch n.Type {
	case "source":
		labels["source"] = append(prefixes([]string{n.Source, n.Name}, "."), prefixes([]string{n.Package, n.Source, n.Name}, ".")[1:]...)
	case "exposure":
		labels["exposure"] = []string{n.Name, n.Package + "." + n.Name}
	default:
		// A name may also be a folder, with or without its package, or a path.
		labels[lineage.ByName] = slices.Concat([]string{n.Name, n.Title(), strings.Replace(n.Title(), ".", "_", 1), n.Package + "." + n.Title(), path.Base(n.File)},
			prefixes(n.FQN, "."), prefixes(n.FQN[min(len(n.FQN), 1):], "."), labels["path"])
	}
	return labels
}

func prefixes(parts []string, separator string) (joined []string) {
	for i := range parts {
		joined = append(joined, strings.Join(parts[:i+1], separator))
	}
	return joined
}

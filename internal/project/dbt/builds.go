package dbt

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
)

// A table that was built before its model changed matches production, and proves nothing. This file finds such
// tables from what dbt leaves in the target folder: the results of its last command, and a file for each model that it ran.

// runResults is the part of run_results.json that tells what was built.
type runResults struct {
	Metadata metadata `json:"metadata"`
	Args     struct {
		Command string `json:"which"`
		Target  string `json:"target"`
		Empty   bool   `json:"empty"`
	} `json:"args"`
	Results []struct {
		ID     string `json:"unique_id"`
		Status string `json:"status"`
	} `json:"results"`
}

// statuses is empty after a command that builds nothing, such as compile.
func (r runResults) statuses() map[string]string {
	statuses := map[string]string{}
	if slices.Contains([]string{"", "run", "build", "seed", "snapshot", "retry"}, r.Args.Command) {
		for _, result := range r.Results {
			statuses[result.ID] = result.Status
		}
	}
	return statuses
}

// margin is less than dbt takes to start, and more than lies between the files of one copied folder.
const margin = time.Second

func modified(parts ...string) time.Time {
	info, err := os.Stat(filepath.Join(parts...))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// RanHere reports whether dbt wrote the target folder, and it is not only a copy of the manifest.
func (p *Project) RanHere() bool {
	return location.Exists(filepath.Join(p.targetDir, "run")) || location.Exists(filepath.Join(p.targetDir, "partial_parse.msgpack"))
}

// KnowsBuilds reports whether anything tells what was built.
func (p *Project) KnowsBuilds() bool { return p.RanHere() || len(p.results.statuses()) > 0 }

// ran is when dbt last ran a model in this folder.
func (p *Project) ran(n *Node) time.Time {
	file := n.File
	if path.Base(n.Path) != path.Base(file) {
		file = path.Join(file, n.Path)
	}
	return modified(p.targetDir, "run", n.Package, file)
}

// edited is when the files that hold a node's changes were last written.
func (p *Project) edited(n *Node, changed []string) (last time.Time) {
	files := []string{n.File}
	if slices.Contains(changed, "config") {
		_, patch, _ := strings.Cut(n.Patch, "://")
		files = append(files, patch, projectFile)
	}
	if n.Package != p.Current.Metadata.Project {
		files = files[1:]
	}
	seen := lineage.Set{}
	for queue := slices.Clone(n.DependsOn.Macros); len(queue) > 0; queue = queue[1:] {
		if id, macro := queue[0], p.Current.Macros[queue[0]]; !seen[id] {
			seen[id], queue = true, append(queue, macro.DependsOn.Macros...)
			if macro.MacroSQL != p.State.Macros[id].MacroSQL && macro.Package == p.Current.Metadata.Project {
				files = append(files, macro.File)
			}
		}
	}
	for _, file := range files {
		if at := modified(p.dir, file); file != "" && at.After(last) {
			last = at
		}
	}
	return last
}

// Unbuilt says, for each model that a change reaches, why its table may not hold that change.
func (p *Project) Unbuilt(graph lineage.Graph, changes map[string][]string) map[string]string {
	changed := lineage.Set{}
	for id := range changes {
		changed[id] = p.Current.Nodes[id] != nil
	}
	// ready is when a node had all its changes: when it was built, or for one with no table when it and its parents did.
	unbuilt, ready, statuses := map[string]string{}, map[string]time.Time{}, p.results.statuses()
	for _, id := range graph.Order(graph.Downstream(changed)) {
		n := p.Current.Nodes[id]
		if n == nil {
			continue
		}
		if changed[id] && (statuses[id] != "success" || !p.resultsCurrent()) {
			ready[id] = p.edited(n, changes[id])
		}
		for _, parent := range n.DependsOn.Nodes {
			if ready[parent].After(ready[id]) {
				ready[id] = ready[parent]
			}
			if unbuilt[parent] != "" {
				unbuilt[id] = "it reads a model that was not built with the change"
			}
		}
		if n.IsModel() {
			unbuilt[id], ready[id] = cmp.Or(p.whyUnbuilt(n, statuses[id], ready[id]), unbuilt[id]), p.ran(n)
		}
	}
	return unbuilt
}

// resultsCurrent reports whether one command wrote the results and the manifest.
func (p *Project) resultsCurrent() bool {
	return p.results.Metadata.Invocation == p.Current.Metadata.Invocation
}

func (p *Project) whyUnbuilt(n *Node, status string, since time.Time) string {
	switch ran := p.ran(n); {
	case status == "skipped":
		return "dbt's last run skipped it"
	case status != "" && status != "success":
		return "dbt's last run failed to build it"
	case status != "" && p.results.Args.Empty:
		return "dbt's last run built it empty"
	case ran.IsZero() && status == "" && p.RanHere():
		return "dbt has not built it from this folder"
	case !ran.IsZero() && ran.Add(margin).Before(since):
		return "dbt last built it before the change, or before a model that it reads"
	}
	return ""
}

// Outdated returns a file of the project that was edited, added or deleted after the manifest was written, if there is one.
func (p *Project) Outdated() (file string) {
	code, written := map[string]string{}, modified(p.Current.path).Add(margin)
	for _, n := range p.Current.Nodes {
		if n.Type == "model" && n.Package == p.Current.Metadata.Project && n.Code != "" && n.File != "" {
			code[n.File] = n.Code
		}
	}
	for _, file := range slices.Sorted(maps.Keys(code)) {
		text, err := smallfile.Read(filepath.Join(p.dir, file))
		if err == nil && !slices.Equal(strings.Fields(string(text)), strings.Fields(code[file])) || err != nil && p.RanHere() {
			return file
		}
	}
	if !p.RanHere() {
		return ""
	}
	for _, root := range append(p.folders, projectFile) {
		// What cannot be listed, dbt did not read either.
		_ = fs.WalkDir(os.DirFS(p.dir), path.Clean(root), func(name string, _ fs.DirEntry, _ error) error {
			read := slices.Contains([]string{".sql", ".py", ".csv", ".yml", ".yaml"}, path.Ext(name)) && !strings.HasPrefix(path.Base(name), ".")
			if read && code[name] == "" && modified(p.dir, name).After(written) {
				file = name
			}
			return nil
		})
	}
	return file
}

package schemareport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/web"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// ItemsHTML renders the report.html of a workspace: that of one database, in which each name starts with its item's.
func ItemsHTML(all *schemadiff.Items) string {
	view := newItemsView(all)
	return web.Document{
		Layout: web.Schema, Title: report.Printable("Workspace compare: " + all.Source + " to " + all.Target),
		Summary: slices.Concat([]string{view.Sentence}, view.Scope), View: view,
	}.HTML()
}

func newItemsView(all *schemadiff.Items) schemaView {
	scope := report.Map(all.List, func(item *schemadiff.Item) string { return item.Name + ": " + itemSentence(all, item) })
	side := func(label, other string) schemaSideView {
		own := slices.DeleteFunc(slices.Clone(all.List), func(item *schemadiff.Item) bool { return item.OnlyIn == other })
		return schemaSideView{report.Printable(label), []string{english.Plural(len(own), "item", "")}}
	}
	gate := all.Gate()
	view := schemaView{
		Gate:   gateView{gateSentence(gate), approvalLines(gate, len(gate.Failures))},
		Head:   report.NewHead(itemsVerdict(all), unreadItemSentences(all), slices.Concat(scope, []string{orderSentence(all)}, cycleSentences(all), itemNotes(all))),
		Source: side(all.Source, "target"), Target: side(all.Target, "source"),
		Script:  "Each item has its own " + schemadiff.ScriptFile + ", in the folder of its name.",
		Changes: []changeView{}, Notes: []string{}, Needs: []string{}, Renames: []suggestionView{},
		Review: reviewView{Breaks: []breakView{}, Checks: []checkView{}, Graph: []nodeView{}},
	}
	for _, item := range all.List {
		if item.Err == nil {
			view.addItem(item)
		}
	}
	return view
}

func (view *schemaView) addItem(item *schemadiff.Item) {
	own, prefix := newSchemaView(item.Comparison), report.Printable(item.Name)+"."
	view.NotCompared = append(view.NotCompared, ofItem(item, own.NotCompared)...)
	view.Notes = append(view.Notes, ofItem(item, slices.Concat(own.Scope, own.Notes))...)
	view.Needs, view.Renames = append(view.Needs, ofItem(item, own.Needs)...), append(view.Renames, own.Renames...)
	for _, change := range own.Changes {
		if change.Name = prefix + change.Name; change.OldName != "" {
			change.OldName = prefix + change.OldName
		}
		view.Changes = append(view.Changes, change)
	}
	review := &view.Review
	first := len(review.Graph)
	moved := func(node int) int {
		if node < 0 {
			return node
		}
		return first + node
	}
	for _, node := range own.Review.Graph {
		node.Name, node.UsedBy = prefix+node.Name, report.Map(node.UsedBy, moved)
		review.Graph = append(review.Graph, node)
	}
	for _, b := range own.Review.Breaks {
		b.Name, b.Node, b.Cause = prefix+b.Name, moved(b.Node), moved(b.Cause)
		review.Breaks = append(review.Breaks, b)
	}
	for _, check := range own.Review.Checks {
		check.Table = prefix + check.Table
		review.Checks = append(review.Checks, check)
	}
	if len(own.Review.Breaks) > 0 || len(review.Breaks) == 0 {
		review.BreaksScope = cmp.Or(own.Review.BreaksScope, review.BreaksScope)
	}
	if own.Review.ChecksScope != "" {
		review.ChecksScope = strings.TrimSpace(review.ChecksScope + " " + ofItem(item, []string{own.Review.ChecksScope})[0])
	}
}

package schemareport

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/web"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/datacheck"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// schemaView is a schema comparison as report.html draws it.
type schemaView struct {
	report.Head
	Source  schemaSideView   `json:"source"`
	Target  schemaSideView   `json:"target"`
	Script  string           `json:"script"`
	Gate    gateView         `json:"gate"`
	Changes []changeView     `json:"changes"`
	Review  reviewView       `json:"review"`
	Notes   []string         `json:"notes"`
	Needs   []string         `json:"needs"`
	Renames []suggestionView `json:"renames"`
}

type gateView struct {
	Sentence string `json:"sentence"`
	Paste    string `json:"paste"`
}

type suggestionView struct {
	Sentence string `json:"sentence"`
	Flag     string `json:"flag"`
}

type schemaSideView struct {
	Label    string   `json:"label"`
	Contents []string `json:"contents"`
}

type changeView struct {
	Kind        schema.Kind `json:"kind"`
	Name        string      `json:"name"`
	OldName     string      `json:"oldName,omitempty"`
	Action      diff.Action `json:"action"`
	Cosmetic    bool        `json:"cosmetic,omitempty"`
	Destructive bool        `json:"destructive,omitempty"`
	Fingerprint string      `json:"fingerprint"`
	Approved    bool        `json:"approved,omitempty"`
	// Placement is what the script does about the change, and Cautions say why.
	Placement  string          `json:"placement"`
	Details    []detailView    `json:"details"`
	Cautions   []string        `json:"cautions,omitempty"`
	Definition *definitionView `json:"definition,omitempty"`
	originJSON
}

// HTML renders report.html.
func HTML(c *schemadiff.Comparison) string {
	view := newSchemaView(c)
	return web.Document{
		Layout:  web.Schema,
		Title:   report.Printable("Schema compare: " + c.Source.Label + " to " + c.Target.Label),
		Summary: slices.Concat([]string{view.Sentence}, view.Scope),
		View:    view,
	}.HTML()
}

func newSchemaView(c *schemadiff.Comparison) schemaView {
	head, all := verdict(c), fates(c)
	head.Sentence = strings.TrimSpace(head.Sentence + " " + widerScopeSentence(c))
	view := schemaView{
		Head:    report.NewHead(head, notComparedSentences(c), slices.Concat([]string{directionSentence(c)}, requestNotes(c), []string{scopeSentence(c)})),
		Source:  newSchemaSideView(c, c.Source),
		Target:  newSchemaSideView(c, c.Target),
		Script:  scriptSentences(c, all),
		Gate:    gateView{gateSentence(c), approvalLines(c, len(c.Failures))},
		Review:  newReviewView(c),
		Changes: make([]changeView, len(c.Changes)),
	}
	view.Notes = slices.DeleteFunc(report.PrintableAll(append(leftSentences(c), allNotes(c)...)), func(note string) bool { return slices.Contains(view.Scope, note) })
	view.Needs, view.Renames = report.PrintableAll(needSentences(c)), []suggestionView{}
	for _, rename := range c.Suggested {
		view.Renames = append(view.Renames, suggestionView{report.Printable(suggestion(rename)), report.Printable(renameArgument(c, rename))})
	}
	steps := c.Plan.StepsByChange()
	for i, change := range c.Changes {
		outcome := c.Outcomes[change]
		view.Changes[i] = changeView{
			Kind: change.Kind, Name: report.Printable(shownName(change)), Action: change.Action,
			Cosmetic: change.Cosmetic != "", Destructive: outcome.Destructive, Placement: all[change].String(),
			Fingerprint: c.Review.Fingerprints[change], Approved: all[change].approved != "",
			Details: newDetailViews(c.Casing, change, steps[change]), Cautions: report.PrintableAll(all[change].reasons()),
			OldName: report.Printable(change.RenamedFrom.String()), Definition: newDefinitionView(c, change), originJSON: newOriginJSON(change),
		}
		if change.Action == diff.Unknown {
			view.Changes[i].Placement = "is not scripted"
		}
	}
	return view
}

func newSchemaSideView(c *schemadiff.Comparison, side diff.Side) schemaSideView {
	view := schemaSideView{Label: report.Printable(side.Label), Contents: []string{english.Plural(side.Count(schema.KindSchema), "schema", "")}}
	for _, kind := range objectKinds {
		view.Contents = append(view.Contents, english.Plural(side.Count(kind), string(kind), ""))
	}
	if !c.Full {
		return view
	}
	for _, t := range tallies(c, side) {
		if t.known && t.count > 0 {
			view.Contents = append(view.Contents, english.Plural(t.count, t.noun, map[string]string{"index": "indexes"}[t.noun]))
		}
	}
	return view
}

// reviewView is what a change would break and harm, as report.html draws it.
type reviewView struct {
	BreaksScope string      `json:"breaksScope"`
	Breaks      []breakView `json:"breaks"`
	ChecksScope string      `json:"checksScope"`
	Checks      []checkView `json:"checks"`
	// Graph has the changed objects first, then all that depends on them, each once.
	Graph []nodeView `json:"graph"`
}

type breakView struct {
	Kind    schema.Kind `json:"kind"`
	Name    string      `json:"name"`
	Missing string      `json:"missing"`
	Certain bool        `json:"certain"`
	Place   string      `json:"place"`
	Remarks string      `json:"remarks"`
	// Node and Cause are the module and the changed object in the graph, or -1.
	Node  int `json:"node"`
	Cause int `json:"cause"`
}

type checkView struct {
	Table     string           `json:"table"`
	Step      string           `json:"step"`
	Status    datacheck.Status `json:"status"`
	Finding   string           `json:"finding"`
	Placement string           `json:"placement"`
}

type nodeView struct {
	Kind schema.Kind `json:"kind"`
	Name string      `json:"name"`
	// Action is set for an object that changes.
	Action diff.Action `json:"action,omitempty"`
	UsedBy []int       `json:"usedBy,omitempty"`
}

func newReviewView(c *schemadiff.Comparison) reviewView {
	view := reviewView{
		BreaksScope: report.Printable(strings.Join(breaksScope(c), " ")), ChecksScope: report.Printable(checksScope(c)),
		Breaks: []breakView{}, Checks: []checkView{},
	}
	var index func(schema.Name) int
	view.Graph, index = newGraph(c)
	for _, b := range c.Impact.Broken {
		view.Breaks = append(view.Breaks, breakView{
			Kind: b.Module.Kind, Name: report.Printable(b.Module.Name.String()), Missing: report.Printable(b.Missing()), Certain: b.Certain,
			Place: report.Printable(breakPlace(b)), Remarks: report.Printable(remarks(b)), Node: index(b.Module.Name), Cause: index(b.Object),
		})
	}
	if c.Checks.Ran {
		for _, s := range worstFirst(stepChecks(c)) {
			view.Checks = append(view.Checks, checkView{report.Printable(s.Scripted.String()), report.Printable(s.Action()), s.Status, report.Printable(s.shown()), s.placement()})
		}
	}
	return view
}

// newGraph leaves the trees to the page, since a long chain would be repeated under each of its links.
func newGraph(c *schemadiff.Comparison) (graph []nodeView, index func(schema.Name) int) {
	graph = []nodeView{}
	places := map[schema.Name]int{}
	var keys []schema.Name
	add := func(kind schema.Kind, name schema.Name, action diff.Action) int {
		key := c.Casing.Key(name)
		if _, known := places[key]; !known {
			places[key], keys = len(graph), append(keys, key)
			graph = append(graph, nodeView{Kind: kind, Name: report.Printable(name.String()), Action: action})
		}
		return places[key]
	}
	for _, change := range c.Changes {
		if change.Action == diff.Unknown || change.Kind == schema.KindType || change.Source == nil && change.Target == nil {
			continue
		}
		if at := add(change.Kind, change.Name, change.Action); change.RenamedFrom.Name != "" {
			places[c.Casing.Key(change.RenamedFrom)] = at
		}
	}
	for i := 0; i < len(keys); i++ {
		for _, user := range c.Impact.UsedBy[keys[i]] {
			at := add(user.Kind, user.Name, "")
			graph[i].UsedBy = append(graph[i].UsedBy, at)
		}
	}
	return graph, func(name schema.Name) int {
		if at, known := places[c.Casing.Key(name)]; known {
			return at
		}
		return -1
	}
}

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
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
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
	Action      diff.Action `json:"action"`
	Cosmetic    bool        `json:"cosmetic,omitempty"`
	Destructive bool        `json:"destructive,omitempty"`
	Fingerprint string      `json:"fingerprint"`
	Approved    bool        `json:"approved,omitempty"`
	// Placement is what the script does about the change, and Cautions say why.
	Placement  string          `json:"placement"`
	Details    []string        `json:"details"`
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
	for i, change := range c.Changes {
		outcome := c.Outcomes[change]
		view.Changes[i] = changeView{
			Kind: change.Kind, Name: report.Printable(shownName(change)), Action: change.Action,
			Cosmetic: change.Cosmetic != "", Destructive: outcome.Destructive, Placement: all[change].String(),
			Fingerprint: c.Review.Fingerprints[change], Approved: all[change].approved != "",
			Details: report.PrintableAll(change.Details), Cautions: report.PrintableAll(all[change].sentences()),
			Definition: newDefinitionView(change, c.Options), originJSON: newOriginJSON(change),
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

// definitionView sets the two sides of an object next to each other.
type definitionView struct {
	// Source or Target is nil where that side lacks the object.
	Source *definitionSide `json:"source"`
	Target *definitionSide `json:"target"`
	// Columns is set unless a side is a module, and Edits otherwise.
	Columns []columnPairView `json:"columns,omitempty"`
	// Each edit is a range of the source's lines and the range that the target has in its place.
	Edits [][4]int `json:"edits,omitempty"`
}

type definitionSide struct {
	Place string `json:"place"`
	// Lines are a module's text, or a table's columns.
	Lines []string `json:"lines"`
}

// columnPairView holds positions in each side's Lines, counted from 1; 0 is absent.
type columnPairView struct {
	Source  int  `json:"source,omitempty"`
	Target  int  `json:"target,omitempty"`
	Differs bool `json:"differs,omitempty"`
}

// newDefinitionView has nothing for an object that was not compared: unmarked lines would read as equal.
func newDefinitionView(change *diff.Change, options diff.Options) *definitionView {
	if change.Action == diff.Unknown {
		return nil
	}
	source, sourceKeys := newDefinitionSide(change.Source, change, options.Full)
	target, targetKeys := newDefinitionSide(change.Target, change, options.Full)
	if source == nil && target == nil {
		return nil
	}
	view := &definitionView{Source: source, Target: target}
	if sourceKeys == nil && targetKeys == nil {
		view.Columns = columnPairs(change, options.Casing)
		if options.Full {
			view.addConstraints(change)
		}
		return view
	}
	if sourceKeys == nil || targetKeys == nil {
		view.Edits = [][4]int{{0, source.length(), 0, target.length()}}
		return view
	}
	view.Edits = lineEdits(sourceKeys, targetKeys)
	return view
}

// newDefinitionSide also returns the keys by which a module's lines compare.
func newDefinitionSide(object *schema.Object, change *diff.Change, full bool) (side *definitionSide, keys []string) {
	if object == nil || object.Problem != nil {
		return nil, nil
	}
	side = &definitionSide{Place: report.Printable(object.At.WholeLine().String()), Lines: []string{}}
	if object.Table != nil {
		for _, column := range object.Table.Columns {
			shape := column.Shape()
			if full {
				shape = tsql.Mask(tsql.ColumnText(&column))
			}
			side.Lines = append(side.Lines, report.Printable(column.Name)+"\t"+report.Printable(shape))
		}
		return side, nil
	}
	if object.Module == nil {
		side.Lines = extraLines(object)
		return side, side.Lines
	}
	side.Lines, keys = moduleLines(object, change)
	return side, keys
}

func (s *definitionSide) length() int {
	if s == nil {
		return 0
	}
	return len(s.Lines)
}

// columnPairs follows the source's order, and keeps a column that only the target has behind its neighbour there.
func columnPairs(change *diff.Change, casing schema.Casing) []columnPairView {
	source, target := tableColumns(change.Source), tableColumns(change.Target)
	differs := map[*schema.Column]bool{}
	for _, column := range change.Columns {
		differs[column.Source] = true
	}
	unpaired := make(map[string]int, len(target))
	for i, column := range target {
		unpaired[casing.Fold(column.Name)] = i + 1
	}
	pairs := make([]columnPairView, len(source))
	for i := range source {
		name := casing.Fold(source[i].Name)
		pairs[i] = columnPairView{Source: i + 1, Target: unpaired[name], Differs: unpaired[name] == 0 || differs[&source[i]]}
		delete(unpaired, name)
	}
	previous := -1
	for position := 1; position <= len(target); position++ {
		at := slices.IndexFunc(pairs, func(pair columnPairView) bool { return pair.Target == position })
		if at < 0 {
			at = previous + 1
			pairs = slices.Insert(pairs, at, columnPairView{Target: position, Differs: true})
		}
		previous = at
	}
	return pairs
}

func tableColumns(object *schema.Object) []schema.Column {
	if object == nil || object.Table == nil {
		return nil
	}
	return object.Table.Columns
}

// extraLines is the definition of a sequence, a synonym or an alias type.
func extraLines(object *schema.Object) []string {
	if object.Synonym != nil {
		return []string{report.Printable("FOR " + diff.SynonymTarget(object.Synonym))}
	}
	_, rest, _ := strings.Cut(tsql.CreateText(object), tsql.Quote(object.Name)+" ")
	return []string{report.Printable(strings.TrimSuffix(rest, ";"))}
}

// addConstraints follows a table's columns with the constraints that differ, or with all of them if one side lacks it.
func (v *definitionView) addConstraints(change *diff.Change) {
	changes := change.Constraints
	for i := 0; change.Action == diff.Add && i < len(change.Source.Constraints); i++ {
		changes = append(changes, diff.ConstraintChange{Source: &change.Source.Constraints[i]})
	}
	for i := 0; change.Action == diff.Drop && i < len(change.Target.Constraints); i++ {
		changes = append(changes, diff.ConstraintChange{Target: &change.Target.Constraints[i]})
	}
	for _, c := range changes {
		v.Columns = append(v.Columns, columnPairView{Source: v.Source.addConstraint(c.Source), Target: v.Target.addConstraint(c.Target), Differs: true})
	}
}

// addConstraint returns the position of the new line, or 0.
func (s *definitionSide) addConstraint(c *schema.Constraint) int {
	if c == nil {
		return 0
	}
	summary := diff.Summary(c)
	if c.Disabled {
		summary += " (disabled)"
	} else if c.Unchecked && !c.IsKey() {
		summary += " (WITH NOCHECK)"
	}
	s.Lines = append(s.Lines, report.Printable(diff.Title(c))+"\t"+report.Printable(summary))
	return len(s.Lines)
}

package schemareport

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/datacheck"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/plan"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// SchemaJSON is what diff and compare print under --json. Its shape is the one that coop reads.
type SchemaJSON struct {
	report.Status
	TakenAt  string       `json:"taken_at"`
	Path     string       `json:"path"`
	Complete bool         `json:"complete"`
	Source   sideJSON     `json:"source"`
	Target   sideJSON     `json:"target"`
	Counts   countsJSON   `json:"counts"`
	Script   scriptJSON   `json:"script"`
	Changes  []changeJSON `json:"changes"`
	Broken   []brokenJSON `json:"broken"`
	// Inherited is given if the target has errors already.
	Inherited []problemJSON `json:"inherited_errors,omitempty"`
	Checks    []checkJSON   `json:"checks"`
	Steps     []stepJSON    `json:"steps"`
	Phases    []phaseJSON   `json:"phases"`
	Rollback  rollbackJSON  `json:"rollback"`
	Gate      gateJSON      `json:"gate"`
	Notes     []string      `json:"notes"`
	Choices   []string      `json:"choices"`
	// Base is given for a three-way comparison.
	Base *baseJSON `json:"base,omitempty"`
	// Migration is the path of the one that was written.
	Migration string `json:"migration,omitempty"`
	ScopeJSON
}

type sideJSON struct {
	Environment string          `json:"environment"`
	Kind        schema.Platform `json:"kind"`
	Database    string          `json:"database"`
	Tables      int             `json:"tables"`
	Views       int             `json:"views"`
	Procedures  int             `json:"procedures"`
	Functions   int             `json:"functions"`
	// TakenAt is given for a snapshot.
	TakenAt string `json:"taken_at,omitempty"`
	// Contents is given for a full comparison.
	Contents *contents `json:"contents,omitempty"`
}

type countsJSON struct {
	Total       int `json:"total"`
	Add         int `json:"add"`
	Alter       int `json:"alter"`
	Drop        int `json:"drop"`
	Destructive int `json:"destructive"`
	Cosmetic    int `json:"cosmetic"`
}

type scriptJSON struct {
	Objects     int `json:"objects"`
	Destructive int `json:"destructive"`
	Manual      int `json:"manual"`
	Statements  int `json:"statements"`
	Commented   int `json:"commented"`
	Batches     int `json:"batches"`
}

type changeJSON struct {
	Kind        schema.Kind   `json:"kind"`
	Schema      string        `json:"schema"`
	Name        string        `json:"name"`
	Action      diff.Action   `json:"action"`
	Detail      string        `json:"detail"`
	Destructive bool          `json:"destructive"`
	Cosmetic    diff.Cosmetic `json:"cosmetic,omitempty"`
	RenamedFrom string        `json:"renamed_from,omitempty"`
	Fingerprint string        `json:"fingerprint"`
	Approved    bool          `json:"approved"`
	// Placement is the most that one of its steps asks of people.
	Placement string `json:"placement"`
	// Parts is given for a full comparison.
	Parts   []partJSON   `json:"parts,omitempty"`
	Hazards []hazardJSON `json:"hazards,omitempty"`
	originJSON
}

// NewSchemaJSON describes a comparison and where it was saved.
func NewSchemaJSON(c *schemadiff.Comparison, saved schemadiff.Saved) SchemaJSON {
	body := SchemaJSON{
		Status:   report.Succeeded(),
		TakenAt:  c.TakenAt.Format(time.RFC3339),
		Path:     saved.Dir,
		Complete: c.Complete(),
		Source:   newSideJSON(c.Source, c.Source.Settings.Platform),
		Target:   newSideJSON(c.Target, c.Settings.Platform),
		Counts: countsJSON{
			Total: len(c.Changes), Add: c.Count(diff.Add), Alter: c.Count(diff.Alter), Drop: c.Count(diff.Drop),
			Destructive: c.Script.Stats.Destructive,
		},
		Script:    scriptJSON(c.Script.Stats),
		Changes:   make([]changeJSON, len(c.Changes)),
		Broken:    newBrokenJSON(c),
		Inherited: newProblemsJSON(c.Impact.Inherited),
		Checks:    newChecksJSON(c),
		Notes:     slices.Concat(notComparedSentences(c), leftSentences(c), needSentences(c), suggestionSentences(c), allNotes(c), scopeNotes(c)),
		Choices:   []string{targetKindSentence(c), casingSentence(c)},
		ScopeJSON: newScopeJSON(c),
		Base:      newBaseJSON(c, saved),
		Gate:      newGateJSON(c),
	}
	if c.Full {
		body.Source.Contents, body.Target.Contents = newContents(c.Source), newContents(c.Target)
	}
	all := fates(c)
	for i, change := range c.Changes {
		body.Changes[i] = changeJSON{
			Kind: change.Kind, Schema: change.Name.Schema, Name: change.Name.Name, Action: change.Action,
			Detail: detail(change), Destructive: c.Outcomes[change].Destructive, Cosmetic: change.Cosmetic,
			RenamedFrom: change.RenamedFrom.String(), Fingerprint: c.Review.Fingerprints[change], Approved: c.Review.Approved[change] != nil, Placement: all[change].id(),
			originJSON: newOriginJSON(change),
		}
		if c.Full {
			body.Changes[i].Parts = partsJSON(change)
		}
		if change.Cosmetic != "" {
			body.Counts.Cosmetic++
		}
	}
	body.addSteps(c)
	body.Notes, body.Migration = append(body.Notes, saved.Kept...), saved.Migration
	return body
}

func newSideJSON(side diff.Side, kind schema.Platform) sideJSON {
	return sideJSON{
		Environment: side.Label,
		TakenAt:     side.TakenAt,
		Kind:        kind,
		Database:    side.Settings.Database,
		Tables:      side.Count(schema.KindTable),
		Views:       side.Count(schema.KindView),
		Procedures:  side.Count(schema.KindProcedure),
		Functions:   side.Count(schema.KindFunction),
	}
}

// ScopeJSON is the part of SchemaJSON about what was and was not compared, and about renames.
type ScopeJSON struct {
	Full        bool             `json:"full"`
	Permissions bool             `json:"permissions"`
	OutOfScope  outOfScopeJSON   `json:"out_of_scope"`
	NotCompared []uncomparedJSON `json:"not_compared"`
	LeftOut     []needJSON       `json:"left_out"`
	Renames     []renameJSON     `json:"renames"`
	Suggested   []renameJSON     `json:"suggested_renames"`
}

type outOfScopeJSON struct {
	Full        int  `json:"full"`
	Permissions int  `json:"permissions"`
	Partial     bool `json:"partial"`
}

type uncomparedJSON struct {
	What      string   `json:"what"`
	Reason    string   `json:"reason"`
	Objects   []string `json:"objects"`
	MayDiffer bool     `json:"may_differ"`
}

type needJSON struct {
	Kind     schema.Kind `json:"kind"`
	Schema   string      `json:"schema"`
	Name     string      `json:"name"`
	Action   diff.Action `json:"action"`
	NeededBy []string    `json:"needed_by"`
}

type renameJSON struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Column bool   `json:"column"`
	Origin string `json:"origin,omitempty"`
	Flag   string `json:"flag,omitempty"`
}

// partJSON is a column, constraint, index or permission of a changed object.
type partJSON struct {
	Kind   string      `json:"kind"`
	Name   string      `json:"name"`
	Action diff.Action `json:"action"`
}

func newScopeJSON(c *schemadiff.Comparison) ScopeJSON {
	body := ScopeJSON{
		Full: c.Full, Permissions: c.Permissions, OutOfScope: outOfScopeJSON(c.WiderScope),
		NotCompared: []uncomparedJSON{}, LeftOut: []needJSON{}, Renames: []renameJSON{}, Suggested: []renameJSON{},
	}
	for _, u := range c.Uncompared {
		body.NotCompared = append(body.NotCompared, uncomparedJSON{u.What, u.Reason.Render(c.Namer), nameTexts(u.Objects), u.MayDiffer})
	}
	for _, need := range c.Excluded {
		body.LeftOut = append(body.LeftOut, needJSON{need.Kind, need.Name.Schema, need.Name.Name, need.Action, nameTexts(need.By)})
	}
	for _, r := range c.Renamed {
		body.Renames = append(body.Renames, renameJSON{From: r.Old(), To: r.New(), Column: r.FromColumn != "", Origin: r.Origin})
	}
	for _, r := range c.Suggested {
		body.Suggested = append(body.Suggested, renameJSON{From: r.Old(), To: r.New(), Column: r.FromColumn != "", Flag: renameArgument(c, r)})
	}
	return body
}

func partsJSON(change *diff.Change) []partJSON {
	var parts []partJSON
	for _, c := range change.Columns {
		parts = append(parts, partJSON{"column", cmp.Or(c.Source, c.Target).Name, partAction(c.Source, c.Target)})
	}
	for _, c := range change.Constraints {
		shown := cmp.Or(c.Source, c.Target)
		parts = append(parts, partJSON{string(shown.Kind), shown.Name, partAction(c.Source, c.Target)})
	}
	if change.Action == diff.Add && change.Source != nil {
		for _, c := range change.Source.Constraints {
			parts = append(parts, partJSON{string(c.Kind), c.Name, diff.Add})
		}
	}
	for _, c := range change.Features {
		if shown := cmp.Or(c.Source, c.Target); shown.On.Kind != "" {
			parts = append(parts, partJSON{string(shown.Kind), strings.TrimSpace(strings.TrimPrefix(shown.Title(), string(shown.Kind))), partAction(c.Source, c.Target)})
		}
	}
	for _, c := range change.Permissions {
		shown := cmp.Or(c.Source, c.Target)
		parts = append(parts, partJSON{"permission", shown.Name + " to " + shown.Grantee, partAction(c.Source, c.Target)})
	}
	return parts
}

func partAction[T any](source, target *T) diff.Action {
	switch {
	case target == nil:
		return diff.Add
	case source == nil:
		return diff.Drop
	default:
		return diff.Alter
	}
}

// stepJSON is a step of deploy.sql. Its kind, schema and name are those of its change.
type stepJSON struct {
	Kind      schema.Kind  `json:"kind"`
	Schema    string       `json:"schema"`
	Name      string       `json:"name"`
	Operation plan.Op      `json:"operation"`
	Subject   string       `json:"subject"`
	Placement string       `json:"placement"`
	WaitsFor  string       `json:"waits_for,omitempty"`
	Hazards   []hazardJSON `json:"hazards"`
}

type hazardJSON struct {
	Kind    plan.HazardKind `json:"kind"`
	Message string          `json:"message"`
}

type rollbackJSON struct {
	Steps         int      `json:"steps"`
	CannotRestore []string `json:"cannot_restore"`
}

// addSteps lists the steps in run order, and gives each change the hazards of its own.
func (body *SchemaJSON) addSteps(c *schemadiff.Comparison) {
	body.Steps, body.Phases = []stepJSON{}, phasesJSON(c)
	hazards := map[*diff.Change][]hazardJSON{}
	for _, step := range c.Plan.Steps() {
		change := step.Change
		entry := stepJSON{change.Kind, change.Name.Schema, change.Name.Name, step.Op, step.Subject(), "live", "", []hazardJSON{}}
		if step.Op.Manual() {
			entry.Placement = "by_hand"
		} else if step.Held {
			entry.Placement = "held"
		}
		if step.WaitsFor != nil && step.Held {
			entry.WaitsFor = step.WaitsFor.Describe()
		}
		for _, hazard := range step.Hazards {
			if entry.Hazards = append(entry.Hazards, hazardJSON(hazard)); !slices.Contains(hazards[change], hazardJSON(hazard)) {
				hazards[change] = append(hazards[change], hazardJSON(hazard))
			}
		}
		body.Steps = append(body.Steps, entry)
	}
	for i, change := range c.Changes {
		body.Changes[i].Hazards = hazards[change]
	}
	body.Rollback = rollbackJSON{c.Rollback.Steps, append([]string{}, c.Rollback.Losses...)}
}

type brokenJSON struct {
	Kind    string `json:"kind"`
	Schema  string `json:"schema"`
	Name    string `json:"name"`
	Missing string `json:"missing"`
	Certain bool   `json:"certain"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

func newBrokenJSON(c *schemadiff.Comparison) []brokenJSON {
	list := make([]brokenJSON, len(c.Impact.Broken))
	for i, b := range c.Impact.Broken {
		list[i] = brokenJSON{
			Kind: string(b.Module.Kind), Schema: b.Module.Name.Schema, Name: b.Module.Name.Name, Missing: b.Missing(),
			Certain: b.Certain, File: b.At.File, Line: b.At.Line, Detail: remarks(b),
		}
	}
	return list
}

type checkJSON struct {
	Kind    plan.RiskKind    `json:"kind"`
	Schema  string           `json:"schema"`
	Name    string           `json:"name"`
	Columns []string         `json:"columns"`
	Step    string           `json:"step"`
	Status  datacheck.Status `json:"status"`
	// Rows and Affected are null unless they were counted.
	Rows     *int64   `json:"rows"`
	Affected *int64   `json:"affected"`
	Detail   string   `json:"detail"`
	Live     bool     `json:"live"`
	Values   []string `json:"values,omitempty"`
}

func newChecksJSON(c *schemadiff.Comparison) []checkJSON {
	list := []checkJSON{}
	for _, s := range stepChecks(c) {
		entry := checkJSON{
			Kind: s.Kind, Schema: s.Scripted.Schema, Name: s.Scripted.Name, Columns: append([]string{}, s.ColumnNames()...),
			Step: s.Action(), Status: s.Status, Detail: s.finding(), Live: !s.step.Held && !s.step.Op.Manual(), Values: s.Values,
		}
		if s.Status == datacheck.Safe || s.Status == datacheck.Harmed {
			entry.Affected = new(s.Harmed())
			if len(s.Tests) > 0 {
				entry.Rows = &s.Rows
			}
		}
		list = append(list, entry)
	}
	return list
}

package schemareport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/plan"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// standing is the most that a change still asks of people.
type standing int

const (
	noStep standing = iota
	staysInTarget
	runsNow
	waitsForReview
	needsPerson
)

// standings are in the order shown.
var standings = []standing{runsNow, waitsForReview, needsPerson, staysInTarget, noStep}

func (s standing) String() string {
	return [...]string{"needs no step", "stays as the target has it", "runs now", "waits for review", "needs a person"}[s]
}

// id is its name in the JSON.
func (s standing) id() string { return [...]string{"none", "none", "live", "held", "by_hand"}[s] }

func (s standing) title() string { return strings.ToUpper(s.String()[:1]) + s.String()[1:] }

// fate is what the script does about one change. Each list has phrases, none twice.
type fate struct {
	standing
	// runs and waits name steps. losses, why, todo and cautions are about hazards, and later is for after the run.
	runs, waits, losses, why, todo, cautions, later []string
	approved                                        string
}

// fates has one for each change.
func fates(c *schemadiff.Comparison) map[*diff.Change]*fate {
	all, steps := make(map[*diff.Change]*fate, len(c.Changes)), c.Plan.StepsByChange()
	for _, change := range c.Changes {
		f := &fate{}
		if change.Kept {
			f.standing = staysInTarget
		}
		for _, step := range steps[change] {
			f.take(step)
		}
		if approval := c.Review.Approved[change]; approval != nil {
			f.approved = cmp.Or(tsql.Mask(strings.TrimSpace(approval.Reason)), "no reason is given")
		}
		all[change] = f
	}
	return all
}

func (f *fate) take(step *plan.Step) {
	once := func(list *[]string, phrase string) {
		if phrase != "" && !slices.Contains(*list, phrase) {
			*list = append(*list, phrase)
		}
	}
	switch {
	case step.Op.Manual() && len(step.Hazards) == 0:
		once(&f.later, step.Reason)
		return
	case step.NeedsManualStep:
		f.standing = needsPerson
	case step.Held:
		f.standing = max(f.standing, waitsForReview)
		once(&f.waits, stepWords(step))
	default:
		f.standing = max(f.standing, runsNow)
		once(&f.runs, stepWords(step))
	}
	// A step that only waits for one of its own change has that one's reason.
	if on := step.WaitsFor; step.Held && on != nil && on.Change != step.Change {
		once(&f.why, "it waits for "+on.Describe())
	}
	harmful := step.Destructive()
	for _, hazard := range step.Hazards {
		into := &f.cautions
		switch {
		case !step.Held || step.WaitsFor != nil:
		case step.NeedsManualStep && (!hazard.Kind.Harmful() || step.Op.Manual()):
			into = &f.todo
		case hazard.Kind == plan.LosesData:
			into = &f.losses
		case hazard.Kind.Harmful() || !harmful:
			into = &f.why
		}
		once(into, hazard.Message+" ("+hazardWords(hazard.Kind)+")")
	}
	if step.NeedsManualStep && step.WaitsFor == nil && len(f.todo) == 0 {
		once(&f.todo, "first see to another step that needs a person, without which this one would fail")
	}
}

// stepWords is a step in a few words. It is empty for one that only serves another.
func stepWords(step *plan.Step) string {
	words := strings.ReplaceAll(string(step.Op), "_", " ")
	switch step.Op {
	case plan.SaveGrants, plan.RestoreGrants, plan.SwapTable, plan.Reseed:
		return ""
	case plan.AddAttribute, plan.DropAttribute:
		words = "alter column"
	case plan.AddConstraint, plan.DropConstraint, plan.RenameConstraint, plan.ToggleConstraint:
		return strings.TrimSuffix(words, "constraint") + step.Constraints[0].Describe()
	case plan.DefineModule, plan.RefreshView, plan.CreateObject, plan.DropObject, plan.RenameObject, plan.CreateFeature, plan.AlterFeature, plan.DropFeature:
		verb, _, _ := strings.Cut(words, " ")
		return verb + " " + step.Subject()
	default:
	}
	if step.Column != nil {
		return words + " " + step.Column.Name
	}
	return words
}

// asks has a sentence for each thing that keeps a change from running whole.
func (f *fate) asks() (sentences []string) {
	if f.standing > runsNow && len(f.runs) > 0 {
		sentences = labelled("Runs now", report.List(f.runs, mostNotes))
		sentences = append(sentences, labelled("Waits", report.List(f.waits, mostNotes))...)
	}
	return append(sentences, f.demands()...)
}

func (f *fate) demands() []string {
	return slices.Concat(labelled("To do", f.todo...), labelled("Why", slices.Concat(f.losses, f.why)...), labelled("Approved", f.approved), f.later)
}

// reasons is sentences without the lists of steps, for a report that marks each step.
func (f *fate) reasons() []string { return append(f.demands(), labelled("Caution", f.cautions...)...) }

// sentences adds the hazards that hold nothing back.
func (f *fate) sentences() []string { return append(f.asks(), labelled("Caution", f.cautions...)...) }

func labelled(label string, phrases ...string) (sentences []string) {
	for _, phrase := range phrases {
		if phrase != "" {
			sentences = append(sentences, label+": "+strings.TrimSuffix(phrase, ".")+".")
		}
	}
	return sentences
}

// few keeps the first sentences of a change, where there is no room for all.
func few(sentences []string) []string {
	return within(report.Map(sentences, shortened), 6, openBytes/3)
}

// standingsSentence divides the differences, so that its numbers add up to the verdict's. It is empty if there are none.
func standingsSentence(c *schemadiff.Comparison, all map[*diff.Change]*fate) string {
	counts := map[standing]int{}
	for change, f := range all {
		if change.Action != diff.Unknown {
			counts[f.standing]++
		}
	}
	var parts []string
	for _, s := range standings {
		verb, rest, _ := strings.Cut(s.String(), " ")
		if n := counts[s]; n > 0 {
			parts = append(parts, fmt.Sprint(humanize.Comma(int64(n)), " ", english.PluralWord(n, verb, strings.TrimSuffix(verb, "s")), " ", rest))
		}
	}
	if parts == nil {
		return ""
	}
	return "Of " + english.Plural(c.Differences(), "difference", "") + ", " + english.WordSeries(parts, "and") + "."
}

const standingsKey = "What waits for review is commented out at the end of " + schemadiff.ScriptFile + ". To have it run, approve its fingerprint in sqlparity.yaml."

// scriptSentences divide the differences, and say what to do about those that wait.
func scriptSentences(c *schemadiff.Comparison, all map[*diff.Change]*fate) string {
	if slices.ContainsFunc(c.Changes, func(change *diff.Change) bool { return all[change].standing == waitsForReview }) {
		return standingsSentence(c, all) + " " + standingsKey
	}
	return standingsSentence(c, all)
}

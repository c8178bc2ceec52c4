package schemareport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// The sentences here say what a comparison covers, and what lies outside it.

const neverCompared = "filegroups, logins, owners, credentials, database settings and row data"

func scopeSentence(c *schemadiff.Comparison) string {
	switch {
	case c.Permissions:
		return "Not compared: " + neverCompared + "."
	case c.Full:
		return "Not compared: permissions, users and roles (add " + c.Namer.Of(option.Permissions) + "), " + neverCompared + "."
	default:
		return "Not compared: constraints (keys, checks, defaults), identity seeds, computed column expressions, collation, " +
			"masks, indexes, triggers, types, sequences, synonyms, permissions and row data are out of scope. " +
			"A rename shows as a drop and an add unless it is declared."
	}
}

func shortScopeSentence(c *schemadiff.Comparison) string {
	if c.Full {
		return scopeSentence(c)
	}
	return "Constraints, defaults, identity seeds, indexes, permissions and rows are not compared."
}

func comparedWords(c *schemadiff.Comparison) string {
	switch {
	case c.Permissions:
		return "the full schema or its permissions"
	case c.Full:
		return "the full schema"
	default:
		return "schemas, columns or module text"
	}
}

// widerScopeSentence counts the differences that wider flags would show. It is empty if none was seen.
func widerScopeSentence(c *schemadiff.Comparison) string {
	var sentences []string
	if n := c.WiderScope.Full; n > 0 {
		count := english.Plural(n, "difference", "")
		if c.WiderScope.Partial {
			count = "at least " + count
		}
		sentences = append(sentences, count+" in constraints, indexes, column attributes or other kinds of object (add "+c.Namer.Of(option.Full)+")")
	}
	if n := c.WiderScope.Permissions; n > 0 {
		sentences = append(sentences, english.Plural(n, "difference", "")+" in permissions (add "+c.Namer.Of(option.Permissions)+")")
	}
	if sentences == nil {
		return ""
	}
	return "Out of scope: " + strings.Join(sentences, ", and ") + "."
}

func scopeNotes(c *schemadiff.Comparison) []string {
	return slices.DeleteFunc([]string{widerScopeSentence(c), scopeSentence(c)}, func(sentence string) bool { return sentence == "" })
}

// uncomparedSentences has one sentence for all the parts that share a reason.
func uncomparedSentences(c *schemadiff.Comparison, mayDiffer bool) []string {
	var groups []diff.Uncompared
	for _, u := range c.Uncompared {
		switch last := len(groups) - 1; {
		case u.MayDiffer != mayDiffer:
		case last >= 0 && groups[last].Reason.String() == u.Reason.String() && len(groups[last].Objects)+len(u.Objects) == 0:
			groups[last].What += ", " + u.What
		default:
			groups = append(groups, u)
		}
	}
	var list []string
	for _, u := range groups {
		if len(u.Objects) > 0 {
			u.What += ", in " + someNames(u.Objects)
		}
		list = append(list, "Not compared: "+u.What+"; "+u.Reason.Render(c.Namer)+".")
	}
	return list
}

// someNames lists the first few. The JSON has them all.
func someNames(names []schema.Name) string { return report.List(nameTexts(names), 8) }

func nameTexts(names []schema.Name) []string { return report.Map(names, schema.Name.String) }

func selectionNotes(c *schemadiff.Comparison) []string {
	var notes []string
	add := func(sentence string, patterns []schema.Pattern) {
		if len(patterns) > 0 {
			texts := report.Map(patterns, func(p schema.Pattern) string { return string(p) })
			notes = append(notes, sentence+strings.Join(texts, ", ")+".")
		}
	}
	add("Filter: only the objects that match these were compared: ", c.Filter.Objects)
	add("Filter: the objects that match these were left out: ", c.Filter.ExcludeObjects)
	if len(c.UnmatchedPatterns) > 0 {
		notes = append(notes, "Filter: no object on either side matches "+strings.Join(c.UnmatchedPatterns, " or ")+".")
	}
	return notes
}

func needSentences(c *schemadiff.Comparison) []string {
	var list []string
	for _, need := range c.Excluded {
		state := cmp.Or(map[diff.Action]string{diff.Add: "is missing from " + c.Target.Label, diff.Unknown: "could not be compared"}[need.Action], "differs in "+c.Target.Label)
		list = append(list, fmt.Sprintf("Left out, but needed by %s: %s %s, which %s.", someNames(need.By), need.Kind, need.Name, state))
	}
	return list
}

// contents counts what a full comparison covers beside tables and modules.
type contents struct {
	PrimaryKeys int `json:"primary_keys"`
	UniqueKeys  int `json:"unique_keys"`
	ForeignKeys int `json:"foreign_keys"`
	Checks      int `json:"checks"`
	Defaults    int `json:"defaults"`
	Indexes     int `json:"indexes"`
	Triggers    int `json:"triggers"`
	Sequences   int `json:"sequences"`
	Synonyms    int `json:"synonyms"`
	Types       int `json:"types"`
}

func newContents(side diff.Side) *contents {
	n := map[schema.ConstraintKind]int{}
	for _, object := range slices.Concat(side.Objects, side.Types) {
		for _, c := range object.Constraints {
			n[c.Kind]++
		}
	}
	return &contents{
		n[schema.PrimaryKey], n[schema.Unique], n[schema.ForeignKey], n[schema.Check], n[schema.Default], n[schema.Index],
		side.Count(schema.KindTrigger), side.Count(schema.KindSequence), side.Count(schema.KindSynonym), side.Count(schema.KindType),
	}
}

// tally is one of a side's contents. A kind that cannot be told has no count.
type tally struct {
	heading, noun string
	count         int
	known         bool
}

func (t tally) cell() string {
	if !t.known {
		return "not compared"
	}
	return humanize.Comma(int64(t.count))
}

func tallies(c *schemadiff.Comparison, side diff.Side) []tally {
	n := newContents(side)
	bothKnow := func(part schema.Part) bool { return c.Source.Knows(part) && c.Target.Knows(part) }
	return []tally{
		{"Primary keys", "primary key", n.PrimaryKeys, side.Knows(schema.PartKeys)},
		{"Unique keys", "unique key", n.UniqueKeys, side.Knows(schema.PartKeys)},
		{"Foreign keys", "foreign key", n.ForeignKeys, side.Knows(schema.PartForeignKeys)},
		{"Checks", "check", n.Checks, side.Knows(schema.PartChecks)},
		{"Defaults", "default", n.Defaults, side.Knows(schema.PartDefaults)},
		{"Indexes", "index", n.Indexes, side.Knows(schema.PartIndexes)},
		{"Triggers", "trigger", n.Triggers, bothKnow(schema.PartTriggers)},
		{"Sequences", "sequence", n.Sequences, bothKnow(schema.PartSequences)},
		{"Synonyms", "synonym", n.Synonyms, bothKnow(schema.PartSynonyms)},
		{"Types", "type", n.Types, bothKnow(schema.PartTypes)},
	}
}

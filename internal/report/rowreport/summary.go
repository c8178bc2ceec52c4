// Package rowreport renders row comparisons. This file has the sentences that every format shares.
package rowreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

// tableSummary words a row comparison, for every format.
type tableSummary struct{ *rows.Result }

func (t tableSummary) verdict() report.Verdict {
	outcome, sentence := report.OutcomeOf(t.Differs(), t.Identical(), t.Source.Rows+t.Target.Rows == 0), t.Source.Label+" and "+t.Target.Label
	switch outcome {
	case report.Same:
		sentence += fmt.Sprintf(" are identical: %s, %s compared.", english.Plural(int(t.Pairs), "row", ""), english.Plural(len(t.Compared), "column", ""))
	case report.Empty:
		sentence += " have the same columns, and no rows to compare."
	case report.Incomplete:
		sentence += " could not be compared in full; the rest matches."
	case report.Different:
		var differing []string
		if n := t.ColumnDifferences(); n > 0 {
			differing = append(differing, english.Plural(n, "column", ""))
		}
		if n := t.RowDifferences(); n > 0 {
			differing = append(differing, english.Plural(int(n), "row", ""))
		}
		sentence += " differ in " + strings.Join(differing, " and ") + "."
	}
	return report.Verdict{Outcome: outcome, Sentence: sentence + rulesSentence(" ", t.Rules)}
}

// rulesSentence is empty if there are none. The rules are as they can be typed again, so a comma cannot part them.
func rulesSentence(before string, rules []string) string {
	if len(rules) == 0 {
		return ""
	}
	return before + english.PluralWord(len(rules), "Rule", "") + ": " + strings.Join(rules, "; ") + "."
}

// scopeSentences say what the verdict covers.
func (t tableSummary) scopeSentences() []string {
	scope := append(t.maxDiffSentence(), t.pairingSentences()...)
	scope = append(scope, t.filterSentences(t.Source.Where, t.Target.Where)...)
	scope = append(scope, t.unfilteredSentence()...)
	if len(t.Ignored) > 0 {
		scope = append(scope, "Left out: "+shorten(strings.Join(t.Ignored, ", "), 0, sampleWidth)+".")
	}
	scope = slices.Concat(scope, t.numericMatchSentences(), t.enginesSentence())
	if t.Source.Engine+t.Target.Engine != "" {
		scope = append(scope, fmt.Sprintf("Method: %s, with %s fetched.", methodName(t.Method), english.Plural(int(t.Source.Fetched+t.Target.Fetched), "row", "")))
	}
	return scope
}

func (t tableSummary) filterSentences(source, target string) (sentences []string) {
	if source == target && source != "" {
		return []string{"Only rows where " + source}
	}
	for i, filter := range []string{source, target} {
		if filter != "" {
			sentences = append(sentences, "Only rows of "+t.Sides()[i].Label+" where "+filter)
		}
	}
	return sentences
}

func (t tableSummary) maxDiffSentence() []string {
	switch {
	case t.MaxDiff == "" || !t.Differs():
		return nil
	case t.WithinMaxDiff():
		return []string{"The differing rows are within the " + string(t.MaxDiff) + " allowed."}
	case t.ColumnDifferences() > 0:
		return []string{"Up to " + string(t.MaxDiff) + " of the rows may differ, but no column may."}
	}
	return []string{"The differing rows are more than the " + string(t.MaxDiff) + " allowed."}
}

func (t tableSummary) unfilteredSentence() []string {
	if t.Unfiltered == nil {
		return nil
	}
	return []string{"The filter was not applied, for lack of " + strings.Join(t.Unfiltered, ", ") + "."}
}

func (t tableSummary) numericMatchSentences() (sentences []string) {
	if t.Decimals != nil {
		sentences = append(sentences, "Numbers are rounded to "+english.Plural(*t.Decimals, "decimal place", "")+".")
	}
	if len(t.Tolerances) > 0 {
		sentences = append(sentences, "Numbers match within "+strings.Join(t.Tolerances, ", ")+".")
	}
	return sentences
}

func (t tableSummary) enginesSentence() []string {
	if !t.AcrossEngines() {
		return nil
	}
	return []string{fmt.Sprintf("Types are not compared by name across %s and %s: only a change between number, text and time counts.",
		cmp.Or(t.Source.Engine, "DuckDB"), cmp.Or(t.Target.Engine, "DuckDB"))}
}

// notComparedSentences has one for each column that was passed over, and each gap.
func (t tableSummary) notComparedSentences() (missed []string) {
	for _, pair := range t.NotCompared {
		source, target := t.Source.Columns[pair.Source], t.Target.Columns[pair.Target]
		missed = append(missed, fmt.Sprintf("The values of column %s (%s in %s, %s in %s).", source.Name, source.Type, t.Source.Label, target.Type, t.Target.Label))
	}
	if missed == nil && len(t.Compared)+len(t.Key) == 0 {
		missed = []string{"The rows: the sides have no column in common."}
	}
	return append(missed, fault.Strings(t.Gaps)...)
}

func methodName(method rows.Method) string { return strings.ReplaceAll(string(method), "_", " ") }

func columnNames(side rows.Side, columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = side.Columns[column].Name
	}
	return names
}

func keyColumns(r *rows.Result) (source, target []int) {
	for _, part := range r.Key {
		source, target = append(source, part.Source), append(target, part.Target)
	}
	return source, target
}

// keyFirst lists a side's columns, starting with those of the key.
func keyFirst(side rows.Side, key []int) []int {
	order := slices.Clone(key)
	for column := range side.Columns {
		if !slices.Contains(key, column) {
			order = append(order, column)
		}
	}
	return order
}

func changedColumns(r *rows.Result) []rows.ComparedColumn {
	return slices.DeleteFunc(slices.Clone(r.Compared), func(c rows.ComparedColumn) bool { return c.Matches == r.Pairs })
}

// dataSummary words a comparison of two databases, for every format.
type dataSummary struct{ *tablediff.DataResult }

// statusOrder puts first what needs a person most.
var statusOrder = []tablediff.TableStatus{tablediff.TableFailed, tablediff.TableDifferent, tablediff.TableSourceOnly, tablediff.TableTargetOnly, tablediff.TableIncomplete, tablediff.TableIdentical}

func (d dataSummary) byStatus() []tablediff.TableOutcome {
	return slices.SortedStableFunc(slices.Values(d.Tables), func(a, b tablediff.TableOutcome) int {
		return slices.Index(statusOrder, a.Status()) - slices.Index(statusOrder, b.Status())
	})
}

func (d dataSummary) status(status tablediff.TableStatus) string {
	switch status {
	case tablediff.TableSourceOnly:
		return "only in " + d.Source
	case tablediff.TableTargetOnly:
		return "only in " + d.Target
	default:
		return string(status)
	}
}

func (d dataSummary) verdict() report.Verdict {
	return report.Verdict{Outcome: report.OutcomeOf(d.Differs(), d.Complete(), d.pairedRows() == 0), Sentence: d.sentence() + rulesSentence(" ", d.rules())}
}

// rules are those of any table.
func (d dataSummary) rules() []string {
	_, rules := d.bySentence(func(r *rows.Result) []string { return r.Rules })
	return rules
}

func (d dataSummary) sentence() string {
	sides, all := d.Source+" and "+d.Target, english.Plural(len(d.Tables), d.noun(), "")
	differing, failed := d.Count(tablediff.TableDifferent, tablediff.TableSourceOnly, tablediff.TableTargetOnly), d.Count(tablediff.TableFailed)
	seen := ""
	if d.VisibleOnly {
		seen = " in the tables this login can see"
	}
	switch {
	case differing > 0:
		return strings.TrimSpace(fmt.Sprintf("%s differ in %s of %s. %s", sides, humanize.Comma(int64(differing)), all, d.shortfall()))
	case len(d.Tables) == 0 && d.Project != nil:
		return d.noModels()
	case len(d.Tables) == 0:
		return sides + " could not be compared: every file was passed over."
	case failed == len(d.Tables):
		return sides + " could not be compared: every " + d.noun() + " failed."
	case failed > 0:
		return sides + " could not be compared in full. " + d.shortfall()
	case !d.Complete():
		return sides + " could not be compared in full; the rest matches."
	}
	return fmt.Sprintf("%s are identical%s: %s, %s.", sides, seen, all, english.Plural(int(d.pairedRows()), "row", ""))
}

// shortfall is empty unless a table failed.
func (d dataSummary) shortfall() string {
	if n := d.Count(tablediff.TableFailed); n > 0 {
		return "INCOMPLETE: " + english.Plural(n, d.noun(), "") + " failed."
	}
	return ""
}

func (d dataSummary) pairedRows() (n int64) {
	for _, table := range d.Tables {
		if table.Result != nil {
			n += table.Result.Pairs
		}
	}
	return n
}

func (d dataSummary) differingRows() (n int64) {
	for _, table := range d.Tables {
		if table.Result != nil {
			n += table.Result.RowDifferences()
		}
	}
	return n
}

// scope counts the tables of each status, and says what can hide a difference.
func (d dataSummary) scope() (sentences []string) {
	var counts []string
	for _, status := range statusOrder {
		if n := d.Count(status); n > 0 {
			counts = append(counts, humanize.Comma(int64(n))+" "+d.status(status))
		}
	}
	if sentences = d.projectScope(); len(counts) > 1 {
		sentences = append(sentences, strings.ToUpper(d.noun()[:1])+d.noun()[1:]+"s: "+strings.Join(counts, ", ")+".")
	}
	if d.Where != "" {
		sentences = append(sentences, "Only rows where "+d.Where)
	}
	if d.VisibleOnly && (d.Differs() || !d.Complete()) {
		sentences = append(sentences, "This covers the tables this login can see.")
	}
	sentences = append(sentences, d.pairingSentences()...)
	_, engines := d.bySentence(func(r *rows.Result) []string { return tableSummary{r}.enginesSentence() })
	tables, rules := d.bySentence(func(r *rows.Result) []string {
		t := tableSummary{r}
		rules := slices.Concat(t.maxDiffSentence(), t.filterSentences(r.Source.OwnWhere, r.Target.OwnWhere), t.unfilteredSentence(), t.mappedSentence(), t.numericMatchSentences())
		if len(r.Rules) > 0 {
			rules = append(rules, rulesSentence("", r.Rules))
		}
		if len(r.Ignored) > 0 {
			rules = append(rules, "Columns left out: "+shorten(strings.Join(slices.Sorted(slices.Values(r.Ignored)), ", "), 0, sampleWidth)+".")
		}
		return rules
	})
	for _, rule := range rules {
		names := strings.Join(tables[rule], ", ")
		if n := len(tables[rule]); n == len(d.Tables) && n > mostNamedTables {
			names = "every " + d.noun()
		}
		sentences = append(sentences, "In "+names+": "+strings.ToLower(rule[:1])+rule[1:])
	}
	return append(sentences, engines...)
}

// mostNamedTables is the number of tables beyond which a rule that covers them all does not list them.
const mostNamedTables = 5

// bySentence lists once each sentence that a table has, and the tables that have it.
func (d dataSummary) bySentence(of func(*rows.Result) []string) (tables map[string][]string, sentences []string) {
	tables = map[string][]string{}
	for _, table := range d.Tables {
		if table.Result == nil {
			continue
		}
		for _, sentence := range of(table.Result) {
			if tables[sentence] == nil {
				sentences = append(sentences, sentence)
			}
			tables[sentence] = append(tables[sentence], table.Name())
		}
	}
	return tables, sentences
}

// notCompared has a sentence for each gap, each table that failed, and each column that was passed over.
func (d dataSummary) notCompared() []string {
	sentences := slices.Clone(d.Gaps)
	for _, table := range d.Tables {
		if table.Error != nil {
			sentences = append(sentences, table.Name()+": "+table.Error.Error())
		} else if table.Result != nil {
			for _, missed := range (tableSummary{table.Result}).notComparedSentences() {
				sentences = append(sentences, table.Name()+": "+missed)
			}
		}
	}
	return sentences
}

func (d dataSummary) header() []string {
	source, target := d.Source, d.Target
	if name, alike := strings.CutSuffix(source, " (source)"); alike && target == name+" (target)" {
		// The name tells nothing here, and four times over it would not fit a terminal.
		source, target = "source", "target"
	}
	return []string{d.noun(), "status", "rows in " + source, "in " + target, "changed", "only in " + source, "only in " + target, "columns"}
}

// line has a cell for each part of the header.
func (d dataSummary) line(table tablediff.TableOutcome) []string {
	name := table.Name()
	if table.Model == nil && table.Source != "" && table.Target != "" && !strings.EqualFold(table.Source, table.Target) {
		name += " = " + table.Target
	}
	cells := []string{name, d.status(table.Status()), "", "", "", "", "", ""}
	if r := table.Result; r != nil {
		cells[2], cells[3], cells[7] = humanize.Comma(r.Source.Rows), humanize.Comma(r.Target.Rows), differingColumns(r)
		for i, n := range []int64{r.ChangedPairs(), r.Source.OnlyRows, r.Target.OnlyRows} {
			if n > 0 {
				cells[4+i] = humanize.Comma(n)
			}
		}
	}
	return cells
}

// differingColumns names the columns that are on one side, retyped or changed.
func differingColumns(r *rows.Result) string {
	names := slices.Concat(columnNames(r.Source, r.Source.OnlyColumns), columnNames(r.Target, r.Target.OnlyColumns))
	for _, column := range r.Compared {
		if column.Matches < r.Pairs || slices.Contains(r.Retyped, column.Pair) {
			names = append(names, r.Source.Columns[column.Source].Name)
		}
	}
	return shorten(strings.Join(names, ", "), 0, valueWidth)
}

// DataWarnings lists the warnings of the run, and then each of the tables' once, under the names of those that have it.
func DataWarnings(d *tablediff.DataResult) []string {
	tables, texts := dataSummary{d}.bySentence(func(r *rows.Result) []string { return fault.Strings(r.Warnings) })
	for i, text := range texts {
		texts[i] = strings.Join(tables[text], ", ") + ": " + text
	}
	return slices.Concat(d.Warnings, texts)
}

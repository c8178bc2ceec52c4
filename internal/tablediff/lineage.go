package tablediff

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Trace tells where the differences of a model come from. Columns are followed by their names.
type Trace struct {
	TableOutcome
	// Depth counts the compared models on the longest path upstream.
	Depth int
	// Begins has the columns that differ here and in no parent, and Inherited the others. Rows stands for rows on one side only.
	Begins, Inherited []string
}

// Rows is not a column's name.
const Rows = "(rows)"

// Lineage has a Trace for each model, upstream first.
func (d *DataResult) Lineage() (traces []Trace) {
	depths, differing := map[string]int{}, map[[2]string]bool{}
	for _, table := range d.Tables {
		trace, parents := Trace{TableOutcome: table}, table.Model.Parents
		for _, parent := range parents {
			trace.Depth = max(trace.Depth, depths[parent]+1)
		}
		depths[table.Name()] = trace.Depth
		for _, column := range differences(table.Result) {
			differing[[2]string{table.Name(), strings.ToLower(column)}] = true
			if slices.ContainsFunc(parents, func(parent string) bool { return differing[[2]string{parent, strings.ToLower(column)}] }) {
				trace.Inherited = append(trace.Inherited, column)
			} else {
				trace.Begins = append(trace.Begins, column)
			}
		}
		traces = append(traces, trace)
	}
	return traces
}

func differences(r *rows.Result) (names []string) {
	if r == nil {
		return nil
	}
	for _, side := range r.Sides() {
		for _, column := range side.OnlyColumns {
			names = append(names, side.Columns[column].Name)
		}
	}
	for _, column := range r.Compared {
		if column.Matches < r.Pairs || slices.Contains(r.Retyped, column.Pair) {
			names = append(names, r.Source.Columns[column.Source].Name)
		}
	}
	for _, pair := range r.NotCompared {
		if slices.Contains(r.Retyped, pair) {
			names = append(names, r.Source.Columns[pair.Source].Name)
		}
	}
	if r.Source.OnlyRows+r.Target.OnlyRows > 0 {
		names = append(names, Rows)
	}
	return names
}

// Exposures are those that read a model which is not known to be identical. Their Models are only those.
func (d *DataResult) Exposures() (affected []project.Exposure) {
	identical := map[string]bool{}
	for _, table := range d.Tables {
		identical[table.Name()] = table.Status() == TableIdentical
	}
	for _, exposure := range d.Project.Exposures {
		if exposure.Models = slices.DeleteFunc(slices.Clone(exposure.Models), func(name string) bool { return identical[name] }); len(exposure.Models) > 0 {
			affected = append(affected, exposure)
		}
	}
	return affected
}

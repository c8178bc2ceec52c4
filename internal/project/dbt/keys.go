package dbt

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

type constraint struct {
	Type    string `json:"type"`
	Columns names  `json:"columns"`
}

type testFields struct {
	Attached string `json:"attached_node"`
	Column   string `json:"column_name"`
	Test     struct {
		Name      string `json:"name"`
		Arguments struct {
			Column      names `json:"column_name"`
			Combination names `json:"combination_of_columns"`
			List        names `json:"column_list"`
			Names       names `json:"column_names"`
			Condition   names `json:"row_condition"`
		} `json:"kwargs"`
	} `json:"test_metadata"`
}

// uniquenessTests are dbt's own, and those of dbt_utils, dbt_expectations and dbt_constraints.
var uniquenessTests = []string{
	"unique", "unique_combination_of_columns", "expect_column_values_to_be_unique", "expect_compound_columns_to_be_unique", "primary_key", "unique_key",
}

// tested returns the model and the columns of a test that holds for all rows.
func (n *Node) tested() (model string, columns []string) {
	arguments := n.Test.Arguments
	if n.Config.Where != "" || len(arguments.Condition) > 0 || n.Attached == "" && len(n.DependsOn.Nodes) != 1 {
		return "", nil
	}
	if columns = slices.Concat(arguments.Combination, arguments.List, arguments.Names); len(columns) == 0 {
		columns = []string{cmp.Or(n.Column, strings.Join(arguments.Column, ","))}
	}
	return cmp.Or(n.Attached, strings.Join(n.DependsOn.Nodes, "")), columns
}

// Keys lists what is declared to identify the rows of each model, best first: its unique_key, its primary key,
// its unique constraints, and its uniqueness tests, of which those on columns that are never NULL come first.
func (m *Manifest) Keys() map[string][][]string {
	keys, tests, notNull := map[string][][]string{}, map[string][][]string{}, map[[2]string]bool{}
	for _, id := range slices.Sorted(maps.Keys(m.Nodes)) {
		switch model, columns := m.Nodes[id].tested(); {
		case model == "":
		case m.Nodes[id].Test.Name == "not_null":
			notNull[[2]string{model, columns[0]}] = true
		case slices.Contains(uniquenessTests, m.Nodes[id].Test.Name):
			tests[model] = append(tests[model], columns)
		}
	}
	for id, node := range m.Nodes {
		nullable := func(key []string) int {
			return min(1, len(slices.DeleteFunc(slices.Clone(key), func(column string) bool { return notNull[[2]string{id, column}] })))
		}
		slices.SortStableFunc(tests[id], func(a, b []string) int { return nullable(a) - nullable(b) })
		for _, written := range slices.Concat([][]string{node.uniqueKey()}, node.constrained("primary_key"), node.constrained("unique"), tests[id]) {
			if key := columnsOf(written); key != nil && !slices.ContainsFunc(keys[id], func(known []string) bool { return slices.Equal(known, key) }) {
				keys[id] = append(keys[id], key)
			}
		}
	}
	return keys
}

// uniqueKey adds the start of each version to a snapshot's, since that keeps a row for each.
func (n *Node) uniqueKey() []string {
	if n.Type == "snapshot" && len(n.Config.UniqueKey) > 0 {
		return append(slices.Clone(n.Config.UniqueKey), cmp.Or(n.Config.SnapshotColumns.ValidFrom, "dbt_valid_from"))
	}
	return n.Config.UniqueKey
}

func (n *Node) constrained(kind string) (keys [][]string) {
	for _, c := range n.Constraints {
		if c.Type == kind {
			keys = append(keys, c.Columns)
		}
	}
	var columns []string
	for _, name := range slices.Sorted(maps.Keys(n.Columns)) {
		if slices.ContainsFunc(n.Columns[name].Constraints, func(c constraint) bool { return c.Type == kind }) {
			columns = append(columns, name)
		}
	}
	// A table has one primary key, however many columns are marked.
	if kind == "primary_key" {
		return append(keys, columns)
	}
	return append(keys, slices.Collect(slices.Chunk(columns, 1))...)
}

// expression matches what no plain or quoted name holds.
var expression = regexp.MustCompile(`[(|+'{]|::`)

// columnsOf is nil for a key that is computed.
func columnsOf(written []string) (columns []string) {
	for _, text := range written {
		if expression.MatchString(text) || text == "" {
			return nil
		}
		columns = append(columns, rows.SplitNames(text)...)
	}
	return columns
}

package tablediff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// tablePair is a table of the source and one of the target. Either may be nil.
type tablePair [2]*workspace.Table

func (p tablePair) oneSided() bool { return p[0] == nil || p[1] == nil }

// all reports whether each table that is there passes a test.
func (p tablePair) all(test func(*workspace.Table) bool) bool {
	return !slices.ContainsFunc(p[:], func(t *workspace.Table) bool { return t != nil && !test(t) })
}

// pairingKey is equal for tables that may pair. A mapped schema goes by the source's name for it.
type pairingKey struct{ mapping, schema, name string }

// pass is one way in which names may match: by one of rows.Spellings, and in any schema or else in the two default ones.
type pass struct {
	spelling       int
	defaultSchemas bool
}

var passes = []pass{{0, false}, {1, false}, {0, true}, {1, true}, {2, false}, {2, true}}

// byKey groups a side's tables for one pass.
func byKey(tables []*workspace.Table, pass pass, side int, mapped map[string]string) map[pairingKey][]*workspace.Table {
	found := map[pairingKey][]*workspace.Table{}
	for _, t := range tables {
		spell := rows.Spellings[pass.spelling]
		k, lower := pairingKey{schema: spell(t.Schema), name: spell(t.Name)}, strings.ToLower(t.Schema)
		if other := mapped[lower]; other != "" {
			k.mapping, k.schema = [2]string{lower, other}[side], ""
		}
		if pass.defaultSchemas {
			k.schema = ""
		}
		if !pass.defaultSchemas || t.InDefaultSchema() {
			found[k] = append(found[k], t)
		}
	}
	return found
}

// pairTables pairs the tables that have targets first. One whose target is missing pairs with no other.
func pairTables(sets [2]*workspace.TableSet, mapped [2]map[string]string, targets map[*workspace.Table]string) (pairs []tablePair) {
	// A table with a target has a stand-in of that name. Only a target with no schema follows the schema's mapping.
	var qualified, renamed, plain []*workspace.Table
	own := map[*workspace.Table]*workspace.Table{}
	for _, table := range sets[0].Tables {
		standIn := &workspace.Table{Entry: table.Entry}
		own[standIn] = table
		switch parts, _ := rows.ParseTableName(targets[table]); {
		case targets[table] == "":
			plain = append(plain, standIn)
		case len(parts) == 2:
			standIn.Schema, standIn.Name = parts[0], parts[1]
			qualified = append(qualified, standIn)
		default:
			standIn.Name = rows.SplitNames(targets[table])[0]
			renamed = append(renamed, standIn)
		}
	}
	left := [2][]*workspace.Table{qualified, slices.Clone(sets[1].Tables)}
	pairs = pairByName(&left, passes[:2], [2]map[string]string{})
	for _, left[0] = range [][]*workspace.Table{renamed, plain} {
		pairs = append(pairs, pairByName(&left, passes, mapped)...)
	}
	for i := range pairs {
		pairs[i][0] = own[pairs[i][0]]
	}
	for _, table := range left[1] {
		pairs = append(pairs, tablePair{nil, table})
	}
	return pairs
}

// pairByName gives a pair for each source, and leaves the targets that are still free.
// It pairs by exact name, then in any case, and last in any style. The two default schemas pair too, such as public and dbo.
func pairByName(left *[2][]*workspace.Table, passes []pass, mapped [2]map[string]string) (pairs []tablePair) {
	for _, pass := range passes {
		found := [2]map[pairingKey][]*workspace.Table{byKey(left[0], pass, 0, mapped[0]), byKey(left[1], pass, 1, mapped[1])}
		taken := map[*workspace.Table]bool{}
		for k, sources := range found[0] {
			// Names that could pair in two ways are left as they are, on one side each.
			if targets := found[1][k]; len(sources) == 1 && len(targets) == 1 {
				pairs, taken[sources[0]], taken[targets[0]] = append(pairs, tablePair{sources[0], targets[0]}), true, true
			}
		}
		for side := range left {
			left[side] = slices.DeleteFunc(left[side], func(t *workspace.Table) bool { return taken[t] })
		}
	}
	for _, table := range left[0] {
		pairs = append(pairs, tablePair{table, nil})
	}
	return pairs
}

// suggestSchemas tells of two schemas whose unpaired tables have the same names.
func suggestSchemas(pairs []tablePair) (hints []fault.Message) {
	sources, counts := map[string][]string{}, map[[2]string]int{}
	for _, pair := range pairs {
		if pair[1] == nil {
			name := rows.Unstyled(pair[0].Name)
			sources[name] = append(sources[name], pair[0].Schema)
		}
	}
	for _, pair := range pairs {
		if pair[0] != nil {
			continue
		}
		if found := sources[rows.Unstyled(pair[1].Name)]; len(found) == 1 && !strings.EqualFold(found[0], pair[1].Schema) {
			counts[[2]string{found[0], pair[1].Schema}]++
		}
	}
	for _, names := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		hints = append(hints, fault.Text("tables of the source's schema %q have namesakes in the target's %q (%d); to compare them, give %s %s",
			names[0], names[1], counts[names], option.MapSchema, rows.ShellWord(names[0]+"="+names[1])))
	}
	return hints
}

// namesOf lists what a pattern may call a pair. A table on one side also answers to the schema
// that it would have on the other, or else choosing that schema would hide that it is missing.
func namesOf(pair tablePair, defaults [2][]string, styled map[string][]string, mapped [2]map[string]string) (names []schema.Name) {
	for side, table := range pair {
		if table == nil {
			continue
		}
		lower := strings.ToLower(table.Schema)
		var schemas []string
		switch other := mapped[side][lower]; {
		case other != "":
			schemas = []string{table.Schema, other}
		case mapped[1-side][lower] != "" && pair[1-side] == nil:
			// The name stands for the other side's schema, which is mapped elsewhere.
			schemas = []string{""}
		case table.InDefaultSchema():
			schemas = append([]string{table.Schema}, defaults[1-side]...)
		default:
			schemas = []string{table.Schema}
			if pair.oneSided() {
				schemas = styled[rows.Unstyled(table.Schema)]
			}
		}
		for _, name := range schemas {
			names = append(names, schema.Name{Schema: name, Name: table.Name})
		}
	}
	return names
}

func (p tablePair) order() []string {
	name := cmp.Or(p[0].String(), p[1].String())
	return []string{strings.ToLower(name), p[0].String(), p[1].String()}
}

func defaultSchemas(set *workspace.TableSet) (names []string) {
	for _, table := range set.Tables {
		if table.InDefaultSchema() && !slices.Contains(names, table.Schema) {
			names = append(names, table.Schema)
		}
	}
	return names
}

// styledSchemas lists the spellings that the sides have for each schema.
func styledSchemas(sets [2]*workspace.TableSet) map[string][]string {
	styled := map[string][]string{}
	for _, table := range slices.Concat(sets[0].Tables, sets[1].Tables) {
		if name := rows.Unstyled(table.Schema); !slices.Contains(styled[name], table.Schema) {
			styled[name] = append(styled[name], table.Schema)
		}
	}
	return styled
}

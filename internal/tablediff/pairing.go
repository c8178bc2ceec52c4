package tablediff

import (
	"cmp"
	"slices"
	"strings"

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

// pairTables pairs by exact name, then in any case, and last in any style. The two default schemas pair too, such as public and dbo.
func pairTables(sets [2]*workspace.TableSet, mapped [2]map[string]string) (pairs []tablePair) {
	left := [2][]*workspace.Table{slices.Clone(sets[0].Tables), slices.Clone(sets[1].Tables)}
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
	for side, tables := range left {
		for _, table := range tables {
			var pair tablePair
			pair[side] = table
			pairs = append(pairs, pair)
		}
	}
	return pairs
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

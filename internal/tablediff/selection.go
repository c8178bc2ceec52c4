package tablediff

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Selection says which tables and columns of two databases are compared, and how they pair.
type Selection struct {
	// Schemas and ExcludeSchemas hold patterns of a schema, and Tables and ExcludeTables of [SCHEMA.]TABLE.
	Schemas, ExcludeSchemas, Tables, ExcludeTables []string
	// IgnoreColumns holds patterns of [[SCHEMA.]TABLE.]COLUMN.
	IgnoreColumns []string
	// MapSchemas holds "A=B", pairing the source's A with the target's B.
	MapSchemas []string
	// Views also compares a name that is a table on neither side.
	Views bool

	// targets holds the names that sqlparity.yaml gives for tables of the source.
	targets map[*workspace.Table]string
}

// lastPart matches the column of a pattern, with any dot before it.
var lastPart = regexp.MustCompile(`(?:^|\.)((?:\[(?:[^\]]|\]\])*\]|[^.\[])+)$`)

func splitColumnPattern(text string) (table, column schema.Pattern) {
	at := lastPart.FindStringSubmatchIndex(text)
	switch {
	case at == nil:
		return "", ""
	case at[2] == 0:
		return "*", schema.Pattern(text)
	}
	return schema.Pattern(text[:at[0]]), schema.Pattern(text[at[2]:])
}

func schemaPattern(text string) schema.Pattern { return schema.Pattern(text + ".*") }
func tablePattern(text string) schema.Pattern  { return schema.Pattern(text) }

// patternOption is the patterns of one option, each of which matches tables.
type patternOption struct {
	name  option.Option
	texts []string
	read  func(string) schema.Pattern
}

func (s Selection) options() (including, excluding []patternOption) {
	return []patternOption{{option.Schema, s.Schemas, schemaPattern}, {option.Table, s.Tables, tablePattern}},
		[]patternOption{{option.ExcludeSchema, s.ExcludeSchemas, schemaPattern}, {option.ExcludeTable, s.ExcludeTables, tablePattern}}
}

func (s Selection) validate() error {
	malformed := func(given option.Option) error {
		return fault.New(fault.Usage, "a value of %s is not a pattern; write it like orders or stage_*, with [brackets] around a name that holds a dot", given)
	}
	for _, given := range slices.Concat(s.options()) {
		if slices.ContainsFunc(given.texts, func(text string) bool { return !given.read(text).Valid() || fault.LooksLikeConnection(text) }) {
			return malformed(given.name)
		}
	}
	for _, text := range s.IgnoreColumns {
		if table, column := splitColumnPattern(text); !table.Valid() || !column.Valid() {
			return malformed(option.IgnoreColumn)
		}
	}
	_, err := s.mappings()
	return err
}

// mappings gives, for each side, the other's name for a schema in lower case.
func (s Selection) mappings() (to [2]map[string]string, err error) {
	to = [2]map[string]string{{}, {}}
	for _, text := range s.MapSchemas {
		a, b, _ := strings.Cut(strings.ToLower(text), "=")
		if a, b = strings.TrimSpace(a), strings.TrimSpace(b); a == "" || b == "" || fault.LooksLikeConnection(text) || to[0][a] != "" || to[1][b] != "" {
			return to, fault.New(fault.Usage, "%s takes SOURCE_SCHEMA=TARGET_SCHEMA, with each schema once", option.MapSchema)
		}
		to[0][a], to[1][b] = b, a
	}
	return to, nil
}

func matchesAny(pattern schema.Pattern, names []schema.Name) bool {
	return slices.ContainsFunc(names, func(name schema.Name) bool { return pattern.Matches(schema.KindTable, name) })
}

// inScope returns the pairs that the patterns choose.
func (s Selection) inScope(sets [2]*workspace.TableSet) (chosen []tablePair, err error) {
	mapped, _ := s.mappings()
	// A mapping that does nothing could leave a schema to be compared with itself.
	for _, name := range slices.Sorted(maps.Keys(mapped[0])) {
		if !slices.ContainsFunc(sets[0].Tables, func(t *workspace.Table) bool { return strings.ToLower(t.Schema) == name }) {
			return nil, fault.New(fault.TableMissing, "%s names %q, but %s has no table there that the login can see; check its spelling, and put the source's schema first",
				option.MapSchema, name, sets[0].Label)
		}
	}
	defaults := [2][]string{defaultSchemas(sets[0]), defaultSchemas(sets[1])}
	styled := styledSchemas(sets)
	including, excluding := s.options()
	used := map[[2]string]bool{}
	for _, pair := range pairTables(sets, mapped, s.targets) {
		names := namesOf(pair, defaults, styled, mapped)
		matches := func(given patternOption) (matched bool) {
			for _, text := range given.texts {
				if matchesAny(given.read(text), names) {
					used[[2]string{string(given.name), text}], matched = true, true
				}
			}
			return matched
		}
		inSchema, named := matches(including[0]) || len(s.Schemas) == 0, matches(including[1]) || len(s.Tables) == 0
		if inSchema && named && !slices.ContainsFunc(excluding, matches) {
			chosen = append(chosen, pair)
		}
	}
	for _, given := range including {
		if i := slices.IndexFunc(given.texts, func(text string) bool { return !used[[2]string{string(given.name), text}] }); i >= 0 {
			return nil, fault.New(fault.TableMissing, "%s %s matches no table that the login can see on either side; check its spelling", given.name, given.texts[i])
		}
	}
	return chosen, nil
}

// choose returns the pairs to compare, by name.
func (s Selection) choose(sets [2]*workspace.TableSet) (chosen []tablePair, warnings []fault.Message, err error) {
	if chosen, err = s.inScope(sets); err != nil {
		return nil, nil, err
	}
	passOver := func(test func(*workspace.Table) bool, format string, hint option.Option) {
		before := len(chosen)
		if chosen = slices.DeleteFunc(chosen, func(pair tablePair) bool { return pair.all(test) }); len(chosen) < before {
			warnings = append(warnings, fault.Text(format, humanize.Comma(int64(before-len(chosen))), hint))
		}
	}
	if !s.Views {
		passOver(func(t *workspace.Table) bool { return t.View }, "views were not compared (%s); add %s to compare their rows too", option.Views)
	}
	if len(s.Tables) == 0 {
		passOver(s.goesWithParent(chosen), "partitions were not compared on their own (%s), since their parent tables hold their rows; name one with %s", option.Table)
	}
	if len(chosen) == 0 {
		return nil, nil, fault.New(fault.TableMissing, "there is no table to compare in %s or %s; check the databases, the login's permissions and the patterns, or add %s",
			sets[0].Label, sets[1].Label, option.Views)
	}
	slices.SortFunc(chosen, func(a, b tablePair) int { return slices.Compare(a.order(), b.order()) })
	for _, pair := range chosen {
		if name := s.targets[pair[0]]; name != "" && pair[1] == nil {
			warnings = append(warnings, fault.Text("sqlparity.yaml pairs %s with %q, but %s has no such table, or another table claims it too; correct its target there", pair[0].String(), name, sets[1].Label))
		}
	}
	return chosen, append(warnings, suggestSchemas(chosen)...), nil
}

// goesWithParent tests for a partition whose parent is compared, or was excluded by name. No table stands for the rows of any other.
func (s Selection) goesWithParent(chosen []tablePair) func(*workspace.Table) bool {
	compared := map[*workspace.Table]bool{}
	for _, pair := range chosen {
		compared[pair[0]], compared[pair[1]] = true, true
	}
	return func(t *workspace.Table) bool {
		return t.Parent != nil && (compared[t.Parent] || slices.ContainsFunc(s.ExcludeTables, func(text string) bool {
			return matchesAny(tablePattern(text), []schema.Name{{Schema: t.Parent.Schema, Name: t.Parent.Name}})
		}))
	}
}

// ignoring tells which columns of a pair the patterns leave out.
func (s Selection) ignoring(pair tablePair) func(column string) bool {
	names := []schema.Name{{Schema: pair[0].Schema, Name: pair[0].Name}, {Schema: pair[1].Schema, Name: pair[1].Name}}
	return func(name string) bool {
		return slices.ContainsFunc(s.IgnoreColumns, func(text string) bool {
			table, column := splitColumnPattern(text)
			return matchesAny(table, names) && matchesAny(column, []schema.Name{{Name: name}})
		})
	}
}

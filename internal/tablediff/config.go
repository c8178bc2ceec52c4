package tablediff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// configuredTargets gives the target that sqlparity.yaml names for each table, or nothing.
func configuredTargets(session *workspace.Session, source *workspace.TableSet) map[*workspace.Table]string {
	targets, resolver := map[*workspace.Table]string{}, project.NewResolver(session)
	for _, table := range source.Tables {
		targets[table] = strings.TrimSpace(resolver.Defaults(table.Qualified()).Entry.Target)
	}
	return targets
}

// draftConfig is a sqlparity.yaml under which the tables of the source pair and compare as they just did.
func (d *DataComparison) draftConfig() string {
	session := d.workspace.Session()
	defer session.Close()
	resolver, namesakes := project.NewResolver(session), map[string]int{}
	for _, table := range d.sets[0].Tables {
		namesakes[strings.ToLower(table.Name)]++
	}
	drafts := map[string]config.Draft{}
	for i, pair := range d.pairs {
		source, target := pair[0], pair[1]
		if source == nil {
			continue
		}
		own := resolver.Defaults(source.Qualified())
		draft := config.Draft{Model: own.Entry, Note: "It is in the source only. If the target has it under another name, add that as target."}
		if target != nil {
			draft = config.Draft{Model: resolver.Defaults(source.Qualified(), target.Qualified()).Entry, Note: "It could not be compared."}
			draft.Target = targetName(source, target)
		}
		if result := d.result.Tables[i].Result; result != nil {
			draftFrom(&draft, result)
		}
		// A bare name holds for a database of any name, but also for the table's namesakes in other schemas.
		name := source.Qualified()
		if namesakes[strings.ToLower(source.Name)] == 1 {
			if source.InDefaultSchema() {
				name = rows.QuoteName(source.Name)
			}
			name = cmp.Or(own.Name, name)
		}
		drafts[name] = draft
	}
	return session.Config.WithDrafts(drafts)
}

// targetName is as short as it can be, and so empty for a table that has one name.
func targetName(source, target *workspace.Table) string {
	switch {
	case source.Schema != target.Schema && (!source.InDefaultSchema() || !target.InDefaultSchema()):
		return target.Qualified()
	case source.Name != target.Name:
		return rows.QuoteName(target.Name)
	}
	return ""
}

// draftFrom keeps the entry's target and filters, and takes the rest from a result.
func draftFrom(draft *config.Draft, r *rows.Result) {
	old := draft.Model
	draft.Model = config.Model{
		Target: old.Target, Where: old.Where, SourceWhere: old.SourceWhere, TargetWhere: old.TargetWhere,
		NoKey: r.NoKey, Decimals: r.Decimals, Tolerances: map[string]string{}, MapColumns: map[string]string{},
	}
	names := func(pair rows.Pair) [2]string {
		return [2]string{r.Source.Columns[pair.Source].Name, r.Target.Columns[pair.Target].Name}
	}
	for _, part := range r.Key {
		draft.Key = append(draft.Key, rows.QuoteName(names(part)[0]))
	}
	for _, name := range r.Ignored {
		draft.IgnoreColumns = append(draft.IgnoreColumns, rows.QuoteName(name))
	}
	for _, tolerance := range r.Tolerances {
		if at := strings.LastIndexByte(tolerance, '='); at < 0 {
			draft.Tolerances["*"] = tolerance
		} else {
			draft.Tolerances[tolerance[:at]] = tolerance[at+1:]
		}
	}
	for _, rule := range r.SavedRules {
		draft.Rules = append(draft.Rules, rule.Text)
	}
	for _, pair := range slices.Concat(r.Restyled, r.Mapped) {
		if both := names(pair); !strings.EqualFold(both[0], both[1]) {
			draft.MapColumns[both[0]] = both[1]
		}
	}
	for _, pair := range r.SuggestedRenames {
		draft.Suggested = append(draft.Suggested, names(pair))
	}
	switch draft.Note = ""; {
	case r.KeyIsFound:
		draft.Note = "The key was found in the rows. Check that it will stay unique."
	case r.Key == nil && !r.NoKey:
		draft.Note = "No key was found, so whole rows were compared."
	}
}

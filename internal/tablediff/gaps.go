package tablediff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

func (d *DataComparison) addGap(format string, args ...any) {
	d.result.Gaps = append(d.result.Gaps, fault.Text(format, args...).Render(d.workspace.Namer))
}

// passOver records a file in scope that may hold rows, and is not read.
func (d *DataComparison) passOver(pair tablePair) (unread bool) {
	for i, table := range pair {
		if table != nil && table.Unread {
			unread = true
			d.addGap("%s in %s may hold rows, but is hidden or has no known extension; compare it with table-diff, rename it, or add %s '[%s]'",
				strings.TrimPrefix(table.Schema+"/", duckdb.MainSchema+"/")+table.Name, d.sets[i].Label, option.ExcludeTable, strings.ReplaceAll(table.Name, "]", "]]"))
		}
	}
	return unread
}

// noteHidden finds out whether a side's server may be hiding tables in scope from the login.
func (d *DataComparison) noteHidden(ctx context.Context, side int) error {
	set, selection := d.sets[side], d.request.Selection
	// A table that is named, and hidden, is reported as missing.
	if namesOnly(selection.Tables) {
		return nil
	}
	if !set.DB.IsRemote() {
		d.result.VisibleOnly = d.result.VisibleOnly || set.MayHide
		return nil
	}
	place, err := set.DB.Connect(ctx, "server")
	if err != nil {
		return err
	}
	worst, err := place.Visibility(ctx, "")
	// Wider patterns could match a schema that the login cannot see at all.
	if worst == engine.PartlyVisible && namesOnly(selection.Schemas) {
		worst = engine.AllVisible
		for _, name := range selection.schemasOf(set, side) {
			visibility, err := place.Visibility(ctx, name)
			if worst = max(worst, visibility); err != nil {
				return err
			}
		}
	}
	if d.result.VisibleOnly = d.result.VisibleOnly || worst != engine.AllVisible; worst == engine.PartlyVisible {
		d.addGap("the login of the %s may not read all of %s, so tables may be hidden from it; grant it SELECT on the whole database, or name what to compare with %s or %s",
			rows.Roles[side], set.Label, option.Schema, option.Table)
	}
	return err
}

func namesOnly(patterns []string) bool {
	return len(patterns) > 0 && !strings.ContainsAny(strings.Join(patterns, ""), "*?")
}

// schemasOf gives a side's names for the schemas that were asked for.
func (s Selection) schemasOf(set *workspace.TableSet, side int) (names []string) {
	mapped, _ := s.mappings()
	for _, text := range s.Schemas {
		name, before := rows.SplitNames(text)[0], len(names)
		other := mapped[1-side][strings.ToLower(name)]
		for _, t := range set.Tables {
			if (rows.Unstyled(t.Schema) == rows.Unstyled(name) || strings.EqualFold(t.Schema, other)) && !slices.Contains(names[before:], t.Schema) {
				names = append(names, t.Schema)
			}
		}
		if len(names) == before {
			// It may be hidden whole, or be the other side's name for the default schema.
			names = slices.Concat(names, []string{cmp.Or(other, name)}, defaultSchemas(set))
		}
	}
	return names
}

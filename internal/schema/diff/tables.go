package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// tableComparer compares the columns of two tables, their order and the tables' settings.
type tableComparer struct{ *comparison }

func (r tableComparer) compare(change *Change) {
	if change.Source.Table == change.Target.Table && !r.Source.ColumnsOnly && !r.Target.ColumnsOnly {
		return // the sides share the tables of files that are alike, and a rollback's those that no step touches
	}
	source, target := change.Source.Table.Columns, change.Target.Table.Columns
	partners := r.pairColumns(source, target)
	paired := make([]bool, len(target))
	for i, partner := range partners {
		column := &source[i]
		if partner < 0 {
			r.oneSidedColumn(change, ColumnChange{Source: column}, column, r.Source)
			continue
		}
		paired[partner] = true
		r.columns.compare(change, column, &target[partner])
	}
	for i := range target {
		if !paired[i] {
			r.oneSidedColumn(change, ColumnChange{Target: &target[i]}, &target[i], r.Target)
		}
	}
	r.noteColumnTwins(change)

	order := r.columnOrder(source, partners)
	if order != "" {
		r.Reordered[change.Source] = true
	}
	// A table type is filled by position, so its order always counts.
	if isType := change.Kind == schema.KindType; order != "" && (isType || !r.IgnoreColumnOrder) {
		change.Details = append(change.Details, order)
		change.lastAbout(ColumnOrder)
		if len(change.Columns) == 0 && !isType {
			change.Cosmetic = ColumnOrder
		}
	}
	if len(change.Details) > 0 {
		change.Action = Alter
	}
}

// pairColumns gives each source column the index of its partner in target, or -1.
func (r tableComparer) pairColumns(source, target []schema.Column) []int {
	partners := make([]int, len(source))
	var positions map[string]int
	for i, column := range source {
		// Most tables are unchanged, and need no index.
		if i < len(target) && target[i].Name == column.Name {
			partners[i] = i
			continue
		}
		if positions == nil {
			positions = make(map[string]int, len(target))
			for j := range target {
				positions[r.Casing.Fold(target[j].Name)] = j + 1
			}
		}
		partners[i] = positions[r.Casing.Fold(column.Name)] - 1
	}
	return partners
}

func (r tableComparer) oneSidedColumn(change *Change, found ColumnChange, column *schema.Column, has Side) {
	change.Columns = append(change.Columns, found)
	change.Details = append(change.Details, fmt.Sprintf("column %s (%s) only in %s", column.Name, column.Shape(), has.Label))
	change.lastAbout(found)
}

// columnOrder describes how the order differs, or will once new columns are appended.
func (r tableComparer) columnOrder(source []schema.Column, partners []int) string {
	var early []string
	highest, before := -1, ""
	lastShared := len(partners) - 1
	for lastShared >= 0 && partners[lastShared] < 0 {
		lastShared--
	}
	for i, partner := range partners[:lastShared+1] {
		switch {
		case partner < 0:
			early = append(early, fmt.Sprintf("%s is at position %d", source[i].Name, i+1))
		case partner < highest:
			return fmt.Sprintf("column order differs: %s comes %s", source[i].Name, r.versus("after "+before, "before it"))
		default:
			highest, before = partner, source[i].Name
		}
	}
	if len(early) == 0 {
		return ""
	}
	return fmt.Sprintf("column order: %s in %s, and a column added in place goes last", strings.Join(early, ", "), r.Source.Label)
}

// leaveOutHistories passes over a history table that only one side names, when
// both have its temporal table. The engine names it differently in each database.
func (r tableComparer) leaveOutHistories(leftOut map[schema.Name]bool, has, lacks Side) {
	for _, object := range has.Objects {
		if object.Table == nil || object.Table.History.Name == "" {
			continue
		}
		history, partner := r.Casing.Key(object.Table.History), lacks.ByName[r.Casing.Key(object.Name)]
		if has.ByName[history] != nil && lacks.ByName[history] == nil && partner != nil && partner.Table != nil && partner.Table.Versioned {
			leftOut[history] = true
			r.note("In %s, %s is the history of %s, and is compared only through that table.", has.Label, object.Table.History, object.Name)
		}
	}
}

func (r tableComparer) compareSettings(change *Change, source, target *schema.Table) {
	if r.knows(schema.PartClusterBy) {
		// The order of the columns makes no difference to the engine.
		clustering := func(t *schema.Table) string {
			sorted := slices.SortedFunc(slices.Values(t.ClusterBy), func(a, b string) int { return cmp.Compare(r.Casing.Fold(a), r.Casing.Fold(b)) })
			return either(len(sorted) > 0, "("+strings.Join(sorted, ", ")+")", "not set")
		}
		change.Settings.ClusterBy = r.namedAspect(change, "CLUSTER BY", clustering(source), clustering(target))
	}
	if !r.knows(schema.PartTemporal) {
		return
	}
	period := func(t *schema.Table) string {
		return either(t.PeriodStart != "", "("+t.PeriodStart+", "+t.PeriodEnd+")", "not set")
	}
	memory := func(t *schema.Table) string {
		return either(t.MemoryOptimized, "memory-optimized"+either(t.SchemaOnly, " (SCHEMA_ONLY)", ""), "on disk")
	}
	change.Settings.Period = r.namedAspect(change, "the system-time period", period(source), period(target))
	change.Settings.Memory = r.aspect(change, "it", memory(source), memory(target))
	change.Settings.Versioning = r.aspect(change, "system versioning", either(source.Versioned, "on", "off"), either(target.Versioned, "on", "off"))
	if source.Versioned && target.Versioned {
		moved := namedHistory(source) && namedHistory(target) && r.namedAspect(change, "the history table", source.History.String(), target.History.String())
		change.Settings.Versioning = r.aspect(change, "the retention of history", cmp.Or(source.Retention, "infinite"), cmp.Or(target.Retention, "infinite")) || moved
	}
}

// namedHistory is false if the engine names the history table, which it does differently in each database.
func namedHistory(t *schema.Table) bool {
	return t.History.Name != "" && !strings.HasPrefix(t.History.Name, "MSSQL_TemporalHistoryFor_")
}

func (r tableComparer) noteColumnTwins(change *Change) {
	dropped := map[string]string{}
	for _, c := range change.Columns {
		if c.Source == nil {
			dropped[strings.ToLower(c.Target.Name)] = c.Target.Name
		}
	}
	for _, c := range change.Columns {
		if c.Target != nil {
			continue
		}
		if twin, ok := dropped[strings.ToLower(c.Source.Name)]; ok {
			r.noteCase("column of "+change.Name.String(), c.Source.Name, twin)
		}
	}
}

//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// unite gives a folder every column that any file has, by name, and then those of its partitions.
func (s *parquetSet) unite(ctx context.Context) error {
	for _, g := range s.groups {
		first := s.side
		first.File = datafile.File{Path: g.parts[0].Path, Name: g.parts[0].Name}
		table, err := openParquetFiles(ctx, s.in, first, s.in.pathList(g.parts), &g.int96As)
		if err != nil {
			return err
		}
		g.stored = table.Columns
	}
	united, err := s.in.describe(ctx, s.side, "("+strings.Join(s.samples(ctx), " UNION ALL BY NAME ")+")")
	if err != nil {
		return classify(ctx, err, s.side.File.Unreadable("its files give one column types that have none in common; write them again with one schema, or choose some with a pattern"))
	}
	s.table.Columns = united.Columns
	if at := slices.IndexFunc(s.groups, func(g *fileGroup) bool { return len(g.stored) < len(united.Columns) }); at >= 0 {
		s.table.Warnings = append(s.table.Warnings, datafile.LacksColumns(s.groups[at].parts[0].Name, s.side.File.Name))
	}
	for i, name := range s.side.File.Partitions {
		at := findColumn(s.table.Columns, name)
		if at < 0 {
			at, s.table.Columns = len(s.table.Columns), append(s.table.Columns, s.side.File.PartitionColumn(i))
		}
		s.byPartition[at] = i
	}
	for _, g := range s.groups {
		if err := s.fit(ctx, g); err != nil {
			return err
		}
	}
	return s.checkPartitions(ctx, "its folders have a value of the partition column %q that is no %s, as it is in other files; give all files that column, or none")
}

// samples are queries with each group's columns. One that holds no value, as that of an empty part, gives way to any that does.
func (s *parquetSet) samples(ctx context.Context) (queries []string) {
	filled := s.markEmpty(ctx)
	for _, g := range s.groups {
		selected := rows.Numbered("r.c", len(g.stored))
		for at, column := range g.stored {
			if column.Type == dataset.Void && filled[strings.ToLower(column.Name)] {
				selected[at] = "NULL"
			}
			selected[at] += " AS " + identifier(column.Name)
		}
		queries = append(queries, "SELECT "+rows.List(selected)+" FROM "+s.scan(g, g.parts[:1]))
	}
	return queries
}

// markEmpty takes the type from a group's column that holds only NULLs, if the groups disagree on it. It returns the names that have values.
func (s *parquetSet) markEmpty(ctx context.Context) (filled map[string]bool) {
	types, mixed := map[string]string{}, map[string]bool{}
	for _, g := range s.groups {
		for _, column := range g.stored {
			name := strings.ToLower(column.Name)
			types[name] = cmp.Or(types[name], column.Type)
			mixed[name] = mixed[name] || types[name] != column.Type
		}
	}
	filled = map[string]bool{}
	for _, g := range s.groups {
		for at, column := range g.stored {
			name := strings.ToLower(column.Name)
			if !mixed[name] {
				continue
			}
			// If the files cannot be read, the comparison says so.
			if found, err := s.in.query(ctx, fmt.Sprintf("SELECT 1 FROM %s WHERE r.c%d IS NOT NULL LIMIT 1", s.scan(g, g.parts), at)); err == nil && len(found) == 0 {
				g.stored[at].Type = dataset.Void
			} else {
				filled[name] = true
			}
		}
	}
	return filled
}

// findColumn prefers the name's own case.
func findColumn(columns []rows.Column, name string) int {
	if at := slices.IndexFunc(columns, func(c rows.Column) bool { return c.Name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(columns, func(c rows.Column) bool { return strings.EqualFold(c.Name, name) })
}

// fit converts a group's columns to the table's types. A column is not compared if that changes a value.
func (s *parquetSet) fit(ctx context.Context, g *fileGroup) error {
	g.values = make([]string, len(s.table.Columns))
	for at, stored := range g.stored {
		i, value := findColumn(s.table.Columns, stored.Name), fmt.Sprint("r.c", at)
		column := &s.table.Columns[i]
		if g.values[i], column.Lossy = value, cmp.Or(column.Lossy, stored.Lossy); stored.Type == column.Type {
			continue
		}
		if stored.Type == dataset.Void {
			value = "NULL"
		}
		if g.values[i] = cast(value, column.Type); dataset.Widens(stored.Type, column.Type) {
			continue
		}
		// A cast would make true equal to 1, and give a time a zone.
		if g.values[i] = "TRY_" + g.values[i]; !sameKind(parseType(stored.Type), parseType(column.Type)) {
			column.Lossy = fmt.Sprintf("it is %s in %s, and %s in other files", stored.Type, g.parts[0].Name, column.Type)
			continue
		}
		changed, err := s.in.integer(ctx, fmt.Sprintf("SELECT count(*) FROM %s WHERE TRY_CAST(%s AS %s) IS DISTINCT FROM %s", s.scan(g, g.parts), g.values[i], stored.Type, value))
		if err := classify(ctx, err, nil); err != nil {
			return err
		}
		if changed > 0 || err != nil {
			column.Lossy = fmt.Sprintf("it is %s in %s, and has values there that do not fit the %s of other files", stored.Type, g.parts[0].Name, column.Type)
		}
	}
	return nil
}

// sameKind reports whether two types, and the members that both have, hold one kind of value.
func sameKind(stored, united dataType) bool {
	for i, own := range stored.members {
		if stored.is(structure) {
			i = findColumn(memberColumns(united), own.name)
		}
		if i < 0 || i >= len(united.members) || !sameKind(own.dataType, united.members[i].dataType) {
			return false
		}
	}
	return stored.kind() == united.kind() || stored.is(untypedNull) || stored.kind() == rows.Date && united.kind() == rows.Timestamp
}

// keepText leaves a partition's values as they are spelled if its partner is text, or if the user asks.
func (s *parquetSet) keepText(ctx context.Context, tables *[2]rows.Table, side int, options rows.Options) (err error) {
	// A mistake in the mappings is reported when the comparison is prepared.
	pairs, _ := rows.PairColumns(tables[0], tables[1], options)
	changed := false
	for i, column := range s.table.Columns {
		besideText := slices.ContainsFunc(pairs, func(p rows.Pair) bool {
			return p.Of(side) == i && tables[1-side].Columns[p.Of(1-side)].Kind == rows.Text
		})
		if column.Inferred && column.Kind != rows.Text && (besideText || options.AsText) {
			s.table.Columns[i].Type, s.table.Columns[i].Kind, changed = "VARCHAR", rows.Text, true
		}
	}
	if changed {
		tables[side].Columns = s.table.Columns
		tables[side].Relation, err = s.view(ctx, s.side.File.Parts)
	}
	return err
}

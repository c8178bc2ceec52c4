//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// followLog gives a Delta table the columns of its schema, whatever its files have.
func (s *parquetSet) followLog(ctx context.Context) error {
	snapshot := s.side.Dataset.Delta
	for i, field := range snapshot.Columns {
		own := parseType(declaredType(field))
		if s.table.Columns = append(s.table.Columns, rows.Column{Name: field.Name, Type: own.sql, Kind: own.kind()}); field.Partition {
			s.byPartition[i] = len(s.byPartition)
		}
	}
	// DuckDB has its own way to quote the names of members, and the other side's types are spelled in it.
	none, err := s.view(ctx, nil)
	if err == nil {
		s.table, err = s.in.describe(ctx, s.side, none)
	}
	for i := 0; i < len(snapshot.Columns) && err == nil; i++ {
		// A view has no such type, and a Parquet file has.
		if snapshot.Columns[i].Type == dataset.Void {
			s.table.Columns[i].Type, s.table.Columns[i].Kind = dataset.Void, parseType(dataset.Void).kind()
		}
	}
	for i := 0; i < len(s.groups) && err == nil; i++ {
		err = s.convertGroup(ctx, s.groups[i])
	}
	if err != nil {
		return err
	}
	return cmp.Or(s.checkPartitions(ctx, "its log has a value of the partition column %q that is no %s; restore the log"), s.loadDeleted(ctx))
}

func declaredType(field dataset.Field) string {
	members := make([]string, len(field.Members))
	for i, member := range field.Members {
		if members[i] = declaredType(member); field.Type == dataset.Struct {
			members[i] = identifier(member.Name) + " " + members[i]
		}
	}
	switch field.Type {
	case dataset.List:
		return members[0] + "[]"
	case dataset.Struct, dataset.Map:
		return call(field.Type, members...)
	case dataset.Void:
		return "INT"
	}
	return field.Type
}

func (s *parquetSet) convertGroup(ctx context.Context, g *fileGroup) error {
	snapshot, first := s.side.Dataset.Delta, s.in.pathList(g.parts[:1])
	table, err := s.in.describe(ctx, s.side, readParquet(first, g.int96As))
	if err != nil {
		return s.blame(ctx, err)
	}
	if g.stored = table.Columns; snapshot.ByID {
		ids, err := s.in.query(ctx, "SELECT field_id, name FROM parquet_schema("+first+") WHERE column_id > 0 AND field_id IS NOT NULL")
		if err != nil || len(ids) == 0 {
			return classify(ctx, cmp.Or(err, fs.ErrInvalid), s.side.File.Unreadable("it finds its columns by field ID, and %s has none; write that file again", g.parts[0].Name))
		}
		g.byID = map[string]string{}
		for _, row := range ids {
			g.byID[row[0].Text] = row[1].Text
		}
	}
	g.values = make([]string, len(snapshot.Columns))
	for i, field := range snapshot.Columns {
		at := g.find(g.stored, field)
		if at < 0 || field.Partition {
			continue
		}
		var ok bool
		if g.values[i], ok = g.convert(fmt.Sprint("r.c", at), parseType(g.stored[at].Type), field, 0); !ok {
			s.table.Columns[i].Lossy = fmt.Sprintf("%s has it as %s, which is not read as the table's %s", g.parts[0].Name, g.stored[at].Type, s.table.Columns[i].Type)
			g.values[i] = ""
		}
	}
	return nil
}

// find returns where a field is among a file's columns or a struct's members, or -1.
func (g *fileGroup) find(stored []rows.Column, field dataset.Field) int {
	if g.byID == nil {
		return findColumn(stored, field.Stored)
	}
	name, found := g.byID[fmt.Sprint(field.ID)]
	return slices.IndexFunc(stored, func(c rows.Column) bool { return found && c.Name == name })
}

// convert turns a stored value into a field's type, unless that could change it. depth keeps the names of lambdas' parameters apart.
func (g *fileGroup) convert(value string, stored dataType, field dataset.Field, depth int) (sql string, ok bool) {
	declared, item := declaredType(field), fmt.Sprint("item", depth)
	switch to := parseType(declared); {
	case g.isAsDeclared(stored, field):
		return value, true
	case stored.is(untypedNull), field.Type == dataset.Void:
		return cast("NULL", declared), true
	case stored.is(structure) && to.is(structure):
		return g.convertStruct(value, stored, field, depth)
	case stored.is(structure) && to.is(variant):
		// Spark 4.0 does not mark a variant as one. If it is shredded, its two encoded members are not the whole value.
		names := memberColumns(stored)
		return fmt.Sprintf("variant_bytes_to_variant((%[1]s).metadata || (%[1]s).value)", value), len(names) == 2 && findColumn(names, "metadata") >= 0 && findColumn(names, "value") >= 0
	case stored.is(list) && to.is(list):
		element, ok := g.convert(item, stored.members[0].dataType, field.Members[0], depth+1)
		return fmt.Sprintf("list_transform(%s, lambda %s: %s)", value, item, element), ok
	case stored.is(dictionary) && to.is(dictionary):
		key, keyOK := g.convert(item+".key", stored.members[0].dataType, field.Members[0], depth+1)
		element, ok := g.convert(item+".value", stored.members[1].dataType, field.Members[1], depth+1)
		return fmt.Sprintf("map_from_entries(list_transform(map_entries(%s), lambda %s: {key: %s, value: %s}))", value, item, key, element), ok && keyOK
	case stored.is(moment) && stored.name != "DATE" && to.is(moment) && to.name != "DATE":
		// INT96 says nothing of a zone, and a cast to one would go through the calendar.
		return call(map[rows.Kind]string{rows.Timestamp: "make_timestamp", rows.ZonedTimestamp: "make_timestamptz"}[to.kind()], call("epoch_us", value)), true
	case stored.is(binary) && to.is(text):
		return call("decode", value), true
	default:
		// Some writers store a small integer in a larger one. A cast between those fails if it does not fit.
		return cast(value, declared), dataset.Widens(stored.sql, to.sql) || stored.is(integer) && to.is(integer) || stored.is(text, jsonText) && to.is(text)
	}
}

func (g *fileGroup) convertStruct(value string, stored dataType, field dataset.Field, depth int) (sql string, ok bool) {
	names, members := memberColumns(stored), make([]string, len(field.Members))
	for i, member := range field.Members {
		converted := cast("NULL", declaredType(member))
		if at := g.find(names, member); at >= 0 {
			if converted, ok = g.convert(fmt.Sprintf("struct_extract_at(%s, %d)", value, at+1), stored.members[at].dataType, member, depth); !ok {
				return "", false
			}
		}
		members[i] = literal(member.Name) + ": " + converted
	}
	return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN {%s} END", value, rows.List(members)), true
}

func memberColumns(stored dataType) []rows.Column {
	names := make([]rows.Column, len(stored.members))
	for i, member := range stored.members {
		names[i].Name = member.name
	}
	return names
}

// isAsDeclared reports whether a stored value needs no conversion.
func (g *fileGroup) isAsDeclared(stored dataType, field dataset.Field) bool {
	if field.Members == nil {
		return stored.sql == field.Type
	}
	names := memberColumns(stored)
	for i, member := range field.Members {
		if len(names) != len(field.Members) || !g.isAsDeclared(stored.members[i].dataType, member) ||
			field.Type == dataset.Struct && (names[i].Name != member.Name || g.find(names, member) != i) {
			return false
		}
	}
	return stored.name == field.Type
}

func (s *parquetSet) hasDeleted(part datafile.Part) bool {
	return s.side.Dataset.Delta != nil && s.side.Dataset.Delta.Deleted[part.Path] != nil
}

// firstRow numbers the rows of all files apart.
func (s *parquetSet) firstRow(part datafile.Part) uint64 { return uint64(s.places[part.Path]) << 36 }

// loadDeleted puts the rows that deletion vectors name in a work table.
func (s *parquetSet) loadDeleted(ctx context.Context) error {
	parts := slices.DeleteFunc(slices.Clone(s.side.File.Parts), func(part datafile.Part) bool { return !s.hasDeleted(part) })
	if len(parts) == 0 {
		return nil
	}
	found, err := s.in.query(ctx, "SELECT file_name, num_rows FROM parquet_file_metadata("+s.in.pathList(parts)+")")
	if err != nil {
		return s.blame(ctx, err)
	}
	counts := map[string]uint64{}
	for _, row := range found {
		counts[filepath.Clean(row[0].Text)], _ = strconv.ParseUint(row[1].Text, 10, 64)
	}
	spool, err := datafile.NewRowSpool(filepath.Join(s.in.dir.Path, "deleted"), 1)
	if err != nil {
		return err
	}
	for _, part := range parts {
		err = cmp.Or(err, ctx.Err())
		path, _ := filepath.Abs(s.in.plainPath(part.Path))
		deleted, first := s.side.Dataset.Delta.Deleted[part.Path], s.firstRow(part)
		if !deleted.IsEmpty() && deleted.Maximum() >= counts[path] {
			err = cmp.Or(err, s.side.File.Unreadable("the deletion vector of %s names a row that the file lacks; restore the table", part.Name))
		}
		for numbers := deleted.Iterator(); err == nil && numbers.HasNext(); {
			err = spool.Add(rows.Row{{Text: strconv.FormatUint(first+numbers.Next(), 10)}})
		}
	}
	written, closeErr := spool.Close()
	if err = cmp.Or(err, closeErr); err == nil {
		s.deleted, err = s.in.loadSpool(ctx, written, "the deletion vectors", "CAST(r.c0 AS BIGINT) AS place")
	}
	return err
}

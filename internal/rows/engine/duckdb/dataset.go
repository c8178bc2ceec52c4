//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// parquetSet is the Parquet files of one table. Those that have one schema are scanned together, and each
// column is converted by SQL of ours, since DuckDB's union of files would round a value to make it fit.
type parquetSet struct {
	in   *instance
	side Side
	// table has the columns of the whole.
	table  rows.Table
	groups []*fileGroup
	// groupOf and places are by a part's path. A place is its index among all parts.
	groupOf map[string]*fileGroup
	places  map[string]int
	// byPartition maps the columns that the folders or the log give to their index in a partition.
	byPartition map[int]int
	// deleted is a work table of the rows that deletion vectors name.
	deleted string
}

// fileGroup is the files that have one schema.
type fileGroup struct {
	parts []datafile.Part
	// stored are the files' columns, which a scan calls c0, c1 and so on. byID has their names, and their members', by field ID.
	stored  []rows.Column
	byID    map[string]string
	int96As string
	// values has the SQL of each column of the table, or nothing if the files lack it.
	values []string
}

func (in *instance) openParquetSet(ctx context.Context, side Side) (*parquetSet, error) {
	s := &parquetSet{in: in, side: side, table: rows.Table{Name: side.Name, Label: side.Label},
		groupOf: map[string]*fileGroup{}, places: map[string]int{}, byPartition: map[int]int{}}
	err := s.group(ctx)
	switch {
	case err != nil:
	case side.Dataset.Delta != nil:
		err = s.followLog(ctx)
	default:
		err = s.unite(ctx)
	}
	if err == nil {
		s.table.Relation, err = s.view(ctx, side.File.Parts)
	}
	return s, err
}

// pathList names files to a reader.
func (in *instance) pathList(parts []datafile.Part) string {
	paths := make([]string, len(parts))
	for i, part := range parts {
		paths[i] = pathLiteral(in.plainPath(part.Path))
	}
	return "[" + rows.List(paths) + "]"
}

// group sorts the files by their schemas.
func (s *parquetSet) group(ctx context.Context) error {
	parts := s.side.File.Parts
	if len(parts) == 0 {
		return nil
	}
	found, err := s.in.query(ctx, `SELECT file_name, dense_rank() OVER (ORDER BY nodes) FROM (
	SELECT file_name, list_sort(list(row(column_id, name, type, num_children, field_id, duckdb_type, logical_type, precision))) AS nodes
	FROM parquet_schema(`+s.in.pathList(parts)+`) WHERE column_id > 0 GROUP BY file_name) r`)
	ranks, byRank := map[string]string{}, map[string]*fileGroup{}
	for _, row := range found {
		ranks[filepath.Clean(row[0].Text)] = row[1].Text
	}
	for i, part := range parts {
		path, _ := filepath.Abs(s.in.plainPath(part.Path))
		rank, known := ranks[path]
		if !known {
			return s.blame(ctx, cmp.Or(err, fs.ErrInvalid))
		}
		if byRank[rank] == nil {
			byRank[rank] = &fileGroup{int96As: "timestamp"}
			s.groups = append(s.groups, byRank[rank])
		}
		byRank[rank].parts, s.groupOf[part.Path], s.places[part.Path] = append(byRank[rank].parts, part), byRank[rank], i
	}
	return nil
}

// blame finds the file that cannot be opened.
func (s *parquetSet) blame(ctx context.Context, cause error) error {
	for _, part := range s.side.File.Parts {
		file := datafile.File{Path: part.Path, Name: part.Name}
		if _, err := openParquet(ctx, s.in, Side{Label: part.Name, File: file}); err != nil {
			return err
		}
	}
	return classify(ctx, cause, s.side.File.Unreadable("its files cannot be opened together; check that none is being written"))
}

// scan reads some of a group's files. With its columns renamed, none hides DuckDB's file_index or file_row_number.
func (s *parquetSet) scan(g *fileGroup, parts []datafile.Part) string {
	return fmt.Sprintf("%s r(%s)", readParquet(s.in.pathList(parts), g.int96As), rows.List(rows.Numbered("c", len(g.stored))))
}

// byFile is an expression that has one value for each file of a scan.
func byFile(values []string, as string) string {
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return cast(values[0], as)
	}
	return cast("["+rows.List(values)+"]", as+"[]") + "[CAST(r.file_index AS BIGINT) + 1]"
}

func (s *parquetSet) partitionValue(part datafile.Part, column int) string {
	switch value := s.side.File.PartitionValue(part, s.byPartition[column]); {
	case value.Null:
		return "NULL"
	case s.table.Columns[column].Type == "BLOB":
		return call("encode", literal(value.Text))
	default:
		return literal(value.Text)
	}
}

// checkPartitions fails now, and not in the midst of the comparison, on a value that its column's type would refuse or round.
func (s *parquetSet) checkPartitions(ctx context.Context, problem string) error {
	for i, at := range s.byPartition {
		column := s.table.Columns[i]
		refusal, own := s.side.File.Unreadable(problem, column.Name, column.Type), parseType(column.Type)
		values := map[string]bool{"NULL": true}
		for _, part := range s.side.File.Parts {
			if s.groupOf[part.Path].values[i] != "" {
				continue
			}
			if values[s.partitionValue(part, i)] = true; rounds(own, s.side.File.PartitionValue(part, at).Text) {
				return refusal
			}
		}
		if _, err := s.in.query(ctx, "SELECT len("+cast("["+rows.List(slices.Collect(maps.Keys(values)))+"]", column.Type+"[]")+")"); err != nil {
			return classify(ctx, err, refusal)
		}
	}
	return nil
}

// rounds reports whether a cast would drop some of a value's digits.
func rounds(to dataType, value string) bool {
	if to.is(integer, decimal) {
		number, ok := exact.ParseNumber(strings.TrimLeft(value, "0"))
		return ok && number.Scale() > to.scale
	}
	moment, ok := exact.ParseMoment(value)
	return ok && to.name == "DATE" && moment.HasTime
}

// query selects the table's columns from files of one group, of which all or none have deleted rows.
func (s *parquetSet) query(g *fileGroup, parts []datafile.Part) string {
	selected := make([]string, len(s.table.Columns))
	values := make([]string, len(parts))
	for i, column := range s.table.Columns {
		value := cmp.Or(g.values[i], cast("NULL", column.Type))
		if _, partitioned := s.byPartition[i]; partitioned && g.values[i] == "" {
			for at, part := range parts {
				values[at] = s.partitionValue(part, i)
			}
			value = byFile(values, column.Type)
		}
		selected[i] = value + " AS " + identifier(column.Name)
	}
	query := fmt.Sprintf("SELECT %s FROM %s", rows.List(selected), s.scan(g, parts))
	if !s.hasDeleted(parts[0]) {
		return query
	}
	for at, part := range parts {
		values[at] = fmt.Sprint(s.firstRow(part))
	}
	return fmt.Sprintf("%s ANTI JOIN %s d ON d.place = %s + r.file_row_number", query, s.deleted, byFile(values, "BIGINT"))
}

const filesView = WorkCatalog + ".main.sqlparity_files_"

// view is a relation with the rows of some of the files. A statement would otherwise list them each time that it names the table.
func (s *parquetSet) view(ctx context.Context, parts []datafile.Part) (string, error) {
	var queries []string
	for _, g := range s.groups {
		var own [2][]datafile.Part
		for _, part := range parts {
			switch {
			case s.groupOf[part.Path] != g:
			case s.hasDeleted(part):
				own[1] = append(own[1], part)
			default:
				own[0] = append(own[0], part)
			}
		}
		for _, some := range own {
			if some != nil {
				queries = append(queries, s.query(g, some))
			}
		}
	}
	// Two sides that are the same files get one name.
	identity := strings.Join(queries, " UNION ALL ")
	query := identity
	if queries == nil {
		var nulls []string
		for _, column := range s.table.Columns {
			nulls = append(nulls, cast("NULL", column.Type)+" AS "+identifier(column.Name))
		}
		query = "SELECT " + rows.List(nulls) + " WHERE false"
		identity = query + s.side.File.Name
	}
	name := fmt.Sprintf("%s%.12x", filesView, sha256.Sum256([]byte(identity)))
	err := s.in.exec(ctx, "CREATE OR REPLACE VIEW "+name+" AS "+query)
	return name, classify(ctx, err, s.side.File.Unreadable("its files have columns that cannot be read as one; write them again with one schema"))
}

// ReadParquet returns rows as JSON objects, as dataset.Options says.
func (e *Engine) ReadParquet(ctx context.Context, paths []string, columns map[string]string) (objects []string, err error) {
	var schema, present []string
	for name, sql := range columns {
		schema = append(schema, fmt.Sprintf("%s: {name: %[1]s, type: %s, default_value: NULL}", literal(name), literal(sql)))
		present = append(present, identifier(name)+" IS NOT NULL")
	}
	parts := make([]datafile.Part, len(paths))
	for i, path := range paths {
		parts[i].Path = path
	}
	query := fmt.Sprintf("SELECT CAST(to_json(r) AS VARCHAR) FROM read_parquet(%s, hive_partitioning = false, schema = MAP {%s}) r WHERE %s",
		e.db.pathList(parts), rows.List(schema), strings.Join(present, " OR "))
	err = e.db.each(ctx, query, nil, func(row rows.Row) bool {
		objects = append(objects, row[0].Text)
		return true
	})
	return objects, classify(ctx, err, fault.New(fault.FileUnreadable, "a Parquet file is damaged"))
}

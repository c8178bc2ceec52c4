package dataset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// Snapshot is what a Delta table's log says of one version.
type Snapshot struct {
	Version int64
	Columns []Field
	// ByID is set if a file's columns are found by their field IDs, and not by their names.
	ByID bool
	// Deleted has, by a part's path, the numbers of its rows that are no longer in the table.
	Deleted map[string]*roaring64.Bitmap
}

// readerFeatures are those that are supported.
var readerFeatures = []string{
	"columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "typeWidening-preview", "v2Checkpoint", "vacuumProtocolCheck",
	"variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

func openDelta(ctx context.Context, at Place, options Options) (*Table, error) {
	log, err := listLog(ctx, at)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Deleted: map[string]*roaring64.Bitmap{}}
	if snapshot.Version, err = log.versionAsOf(ctx, options.AsOf, options.AsOfOption); err != nil {
		return nil, err
	}
	state, err := log.replay(ctx, snapshot.Version, options)
	if err == nil {
		err = snapshot.describe(at, state)
	}
	if err != nil {
		return nil, err
	}
	table := &Table{File: datafile.File{Name: at.Name, Format: rows.Parquet}, Delta: snapshot}
	return table, table.addFiles(ctx, at, state.files)
}

// describe checks that the version can be read, and settles its columns.
func (s *Snapshot) describe(at Place, state *state) error {
	const advice = "export the rows with an engine that supports it"
	protocol, metadata := state.protocol, state.metadata
	unknown := slices.DeleteFunc(slices.Clone(cmp.Or(protocol, new(protocolAction)).ReaderFeatures), func(name string) bool { return slices.Contains(readerFeatures, name) })
	switch {
	case protocol == nil || metadata == nil:
		return at.unreadable("its log lacks the protocol or the metadata of version %d; restore the log", s.Version)
	case protocol.MinReaderVersion < 1 || protocol.MinReaderVersion > 3:
		return at.unreadable("it needs version %d of Delta's reader protocol, and only 1 to 3 are supported; %s", protocol.MinReaderVersion, advice)
	case len(unknown) > 0:
		return at.unreadable("it needs the Delta reader feature %s, which is not supported; %s", rows.QuoteAll(unknown), advice)
	case !strings.EqualFold(cmp.Or(metadata.Format.Provider, "parquet"), "parquet"):
		return at.unreadable("its files are in the format %q, which is not supported; %s", metadata.Format.Provider, advice)
	}
	mode := "none"
	if protocol.MinReaderVersion == 2 || slices.Contains(protocol.ReaderFeatures, "columnMapping") {
		mode = strings.ToLower(cmp.Or(metadata.Configuration["delta.columnMapping.mode"], mode))
	}
	if !slices.Contains([]string{"none", "name", "id"}, mode) {
		return at.unreadable("it has the column mapping mode %q, which is not supported; %s", mode, advice)
	}
	columns, err := parseSchema(metadata.SchemaString, mode != "none")
	if err != nil {
		return at.unreadable("%s; %s", err.Error(), advice)
	}
	s.Columns, s.ByID = columns, mode == "id"
	for _, name := range metadata.PartitionColumns {
		i := slices.IndexFunc(columns, func(f Field) bool { return strings.EqualFold(f.Name, name) })
		if i < 0 || columns[i].Members != nil {
			return at.unreadable("it is partitioned by %q, which is no plain column of its schema; restore the log", name)
		}
		columns[i].Partition = true
	}
	return nil
}

// addFiles makes the version's files local, and reads their deletion vectors.
func (t *Table) addFiles(ctx context.Context, at Place, files map[string]*fileAction) error {
	paths := slices.Sorted(maps.Keys(files))
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, elsewhere) }) {
		return at.unreadable("its log names a file in another store, as that of a shallow clone may; compare a deep clone")
	}
	local, err := at.local(ctx, paths, fmt.Sprintf("version %d needs it, so if VACUUM removed it, choose a later version", t.Delta.Version))
	if err != nil {
		return err
	}
	partitions := slices.DeleteFunc(slices.Clone(t.Delta.Columns), func(f Field) bool { return !f.Partition })
	for _, column := range partitions {
		t.File.Partitions = append(t.File.Partitions, column.Name)
	}
	vectors := vectorReader{Place: at, files: map[string][]byte{}}
	for i, path := range paths {
		part, file := datafile.Part{Path: local[i], Name: at.nameOf(path)}, files[path]
		for _, column := range partitions {
			text := file.partitionValue(column.Stored)
			part.Partition = append(part.Partition, rows.Value{Text: text, Null: text == ""})
		}
		if t.File.Parts = append(t.File.Parts, part); file.DeletionVector != nil {
			if t.Delta.Deleted[part.Path], err = vectors.read(ctx, *file.DeletionVector, part.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Shared splits two Delta tables' parts into those that both have, with the same rows deleted, and each one's own.
func Shared(tables [2]*Table) (shared []datafile.Part, own [2][]datafile.Part) {
	if tables[0] == nil || tables[1] == nil || tables[0].Delta == nil || tables[1].Delta == nil {
		return nil, own
	}
	inSource, inBoth := map[string]datafile.Part{}, map[string]bool{}
	for _, part := range tables[0].File.Parts {
		inSource[part.Path] = part
	}
	for _, part := range tables[1].File.Parts {
		twin, found := inSource[part.Path]
		a, b := tables[0].Delta.Deleted[part.Path], tables[1].Delta.Deleted[part.Path]
		if found && slices.Equal(twin.Partition, part.Partition) && (a == b || a != nil && b != nil && a.Equals(b)) {
			shared, inBoth[part.Path] = append(shared, part), true
		}
	}
	for i, table := range tables {
		own[i] = slices.DeleteFunc(slices.Clone(table.File.Parts), func(part datafile.Part) bool { return inBoth[part.Path] })
	}
	return shared, own
}

package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// TableSide is a table, a query or a data file, as the user gave it. Empty settings are worked out.
type TableSide struct {
	// Name is that of a table, or a file's path. Database is a path, a server's address or the name of a connection.
	Name, Database string
	// Copy, if set, is the path of a file that a served workspace reads in place of Name. It must not come from a client.
	Copy string
	// File says how a data file is read.
	File datafile.Settings
	// Query, if set, is a SELECT that stands for the table. Where, if set, is a filter for this side alone.
	Query, Where string
	// AsOf, if set, is a version of a Delta table, a count of versions before the latest such as -1, or a time.
	AsOf     string
	Identity Identity

	// role is how errors refer to the side's database, and side is "source" or "target" once that is known.
	role, side string
}

// WithRoles lets errors say which of two databases they concern.
func WithRoles(source, target TableSide) [2]TableSide {
	source.role, target.role = "the source", "the target"
	source.side, target.side = "source", "target"
	return [2]TableSide{source, target}
}

// Side is a TableSide that has been found: a table in DB, a query, or a File.
type Side struct {
	// Name is as the user gave it, and Label is its short name for people.
	Name, Label  string
	DB           Database
	Table, Query string
	// Catalog, if set, is what the database's views call it. Reaches maps each other catalog that they may read to its file.
	Catalog string
	Reaches map[string]string
	File    datafile.File
	// Dataset is set if the File is those of a folder or a pattern.
	Dataset *dataset.Table
}

// Sides finds the source and the target, and labels them.
func (s *Session) Sides(ctx context.Context, given [2]TableSide) (sides [2]Side, err error) {
	order := []int{0, 1}
	if given[0].inStorage() {
		// A mistake in either side shows before anything is fetched.
		if _, err := s.inStorage(ctx, "the source", given[0].Name, given[0].Identity); err != nil {
			return sides, err
		}
		order = []int{1, 0}
	}
	for _, i := range order {
		given[i].side = rows.Roles[i]
		if sides[i], err = s.Side(ctx, rows.Roles[i], given[i]); err != nil {
			return sides, err
		}
	}
	sides[0].Label, sides[1].Label = labels(sides[0], sides[1])
	return sides, nil
}

// Side decides whether a side is a file or a table, and finds it. Text that may name a server is not echoed.
func (s *Session) Side(ctx context.Context, role string, given TableSide) (Side, error) {
	side, err := s.findSide(ctx, role, given)
	return side, cmp.Or(err, given.CheckAsOf(side))
}

// CheckAsOf refuses a version of a side that has none.
func (t TableSide) CheckAsOf(side Side) error {
	if t.AsOf != "" && side.version() == "" {
		return fault.New(fault.Usage, "%s chooses a version of a Delta table, and %s is not one; leave it out for that side", t.asOfOption(), cmp.Or(side.Name, side.Label))
	}
	return nil
}

func (s *Session) findSide(ctx context.Context, role string, given TableSide) (side Side, err error) {
	name, search := given.Name, tableSearch{s, given.Name}
	if name == "" && given.Query == "" {
		return side, fault.New(fault.SideInvalid, "the %s is empty; name a file or a table", role)
	}
	if s.Served != nil {
		return s.servedSide(ctx, role, given)
	}
	if given.inStorage() {
		return s.storageSide(ctx, role, given)
	}
	databases, err := s.Given(given)
	_, inConnection := search.connection()
	exists, fileLike, pathLike, inDatabase := location.Exists(name), IsDataFile(name), location.PathLike(name), len(databases) > 0
	switch {
	case err != nil:
		return side, err
	case given.Query != "":
		s.files = append(s.files, filesNamedIn(given.Query)...)
		return querySide(role, given, databases), nil
	case inConnection && !inDatabase && (!fileLike || !exists):
		return search.find(ctx, nil)
	}
	switch at, isDataset := s.asFiles(ctx, name, databases); {
	case isDataset:
		return s.datasetSide(ctx, given, at)
	case !exists && (fault.LooksLikeConnection(name) || location.HostNotTable(name) && !fileLike && (!inDatabase || pathLike)):
		return side, fault.New(fault.SideInvalid, "the %s looks like a URL or a server; name a local file, one in S3, Azure Storage or OneLake, or a table whose database is given with %s", role, option.DB)
	case inDatabase && !pathLike && (!exists || !fileLike):
		return search.find(ctx, databases)
	case !exists && !fileLike && !pathLike:
		return side, fault.New(fault.FileMissing, "there is no file %s; check the path, or if it is a table, name its database with %s", name, option.DB)
	}
	return s.fileSide(given, name, name)
}

// querySide takes the name as a label.
func querySide(role string, given TableSide, databases []Database) Side {
	side := Side{Name: given.Name, Query: given.Query}
	if side.Name == "" || fault.LooksLikeConnection(side.Name) {
		side.Name = role + " query"
	}
	if side.Label = side.Name; len(databases) > 0 {
		side.DB = databases[0]
	}
	return side
}

var quoted = regexp.MustCompile(`'[^']+'|"[^"]+"`)

// filesNamedIn lists the files that a query may read.
func filesNamedIn(query string) (paths []string) {
	for _, text := range quoted.FindAllString(query, -1) {
		matches, _ := filepath.Glob(text[1 : len(text)-1])
		paths = append(paths, matches...)
	}
	return paths
}

// IsDataFile goes by the name alone.
func IsDataFile(name string) bool {
	_, known := datafile.FormatByName(name)
	return known
}

func (s *Session) fileSide(given TableSide, path, shown string) (side Side, err error) {
	s.files = append(s.files, path)
	given.File.Encoding = cmp.Or(given.File.Encoding, s.Config.Encoding)
	side.Name, side.Label = given.Name, given.Name
	side.File, err = datafile.NewFile(path, shown, given.File)
	return side, err
}

// Input looks a side up on its server, if it has one. role is "source", "target" or "server".
func (s Side) Input(ctx context.Context, role string) (input compare.Input, err error) {
	if input.Query = s.Query != ""; !s.DB.IsRemote() {
		input.Local = duckdb.Side{Name: s.Name, Label: s.Label, Table: s.Table, Query: s.Query, File: s.File, Dataset: s.Dataset}
		if s.DB.store != nil {
			input.Local.Database = duckdb.Database{Path: s.DB.Path, Name: s.DB.shown, Catalog: s.Catalog, Reaches: s.Reaches}
		}
		return input, nil
	}
	place, err := s.DB.Connect(ctx, role)
	if err != nil {
		return input, err
	}
	if s.Query != "" {
		input.Remote, err = place.Query(ctx, s.Name, s.Label, s.Query)
		return input, err
	}
	entry, err := place.Find(ctx, s.Table)
	if err == nil {
		input.Remote, err = place.Table(ctx, s.Name, s.Label, entry)
	}
	return input, err
}

// Inputs is Input for the source and the target.
func Inputs(ctx context.Context, sides [2]Side) (inputs [2]compare.Input, err error) {
	for i := 0; i < len(sides) && err == nil; i++ {
		inputs[i], err = sides[i].Input(ctx, rows.Roles[i])
	}
	return inputs, err
}

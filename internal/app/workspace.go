package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/sqlmesh"
)

// Workspace is what the names of tables, models and environments can refer to.
type Workspace struct {
	// Config may be nil.
	Config *config.File
	// StateDB is the path or connection that holds SQLMesh's state, if it is kept apart.
	StateDB string
	// MemoryLimit is a size such as 2GB, or empty for the engine's own limit.
	MemoryLimit string
	// Served, if set, is all that may be read besides the connections, and requests are not trusted.
	Served *Served
}

// embedded is the engine that reads local databases and files.
type embedded interface {
	rows.Engine
	List(ctx context.Context, path string) (datafile.Listing, error)
	Confine(ctx context.Context, paths []string) error
	Describe(ctx context.Context, side datafile.Side) (rows.Table, error)
	Tables(ctx context.Context, sides [2]datafile.Side, mappings []string, asText bool) ([2]rows.Table, error)
	CheckUnchanged() error
	Close()
}

// finder resolves the names of one request.
type finder struct {
	Workspace
	engine embedded
	// listings and states are kept by the database's path.
	listings map[string]datafile.Listing
	states   map[string]*sqlmesh.State
	// hidden maps each path that the user did not type to the name that messages use for it.
	hidden map[string]string
}

// explore runs one request on an engine of its own, so that between requests no file is open and
// no memory held. It scrubs an error of hidden paths, and of any typed text that names a server.
func explore[T any](ctx context.Context, w Workspace, typed []string, use func(*finder) (T, error)) (result T, err error) {
	w.Config = cmp.Or(w.Config, &config.File{})
	f := &finder{Workspace: w, listings: map[string]datafile.Listing{}, states: map[string]*sqlmesh.State{}, hidden: map[string]string{}}
	if err = f.start(ctx); err == nil {
		defer f.engine.Close()
		result, err = use(f)
	}
	if err != nil {
		var none T
		known := fault.From(err)
		return none, fault.New(known.State, "%s", fault.ScrubArguments(f.hidePaths(known.Message), append(typed, w.MemoryLimit)))
	}
	return result, nil
}

func (f *finder) start(ctx context.Context) error {
	memoryLimit, err := parseMemoryLimit(f.MemoryLimit)
	if err == nil {
		f.engine, err = openEmbedded(ctx, memoryLimit)
	}
	return err
}

func (f *finder) hidePaths(message string) string {
	var pairs []string
	// The longest goes first, since one path may begin with another.
	for _, path := range slices.SortedFunc(maps.Keys(f.hidden), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, path, f.hidden[path])
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// confine leaves a served engine only the files of one request.
func (f *finder) confine(ctx context.Context, export *rows.Export, sides ...datafile.Side) error {
	if f.Served == nil {
		return nil
	}
	var paths []string
	if export != nil {
		paths = append(paths, export.Path)
	}
	for _, side := range sides {
		// Other data files are not read by the engine itself.
		if side.Database != "" || side.File.Format == rows.Parquet {
			paths = append(paths, pathsOf(side)...)
		}
	}
	return f.engine.Confine(ctx, paths)
}

func pathsOf(sides ...datafile.Side) (paths []string) {
	for _, side := range sides {
		paths = slices.AppendSeq(append(paths, cmp.Or(side.Database, side.File.Path)), maps.Values(side.Reaches))
	}
	return paths
}

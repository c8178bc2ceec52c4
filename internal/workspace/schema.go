package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/datacheck"
	"github.com/sqlparity/sqlparity/internal/schema/script"
	"github.com/sqlparity/sqlparity/internal/schema/source/catalog"
	"github.com/sqlparity/sqlparity/internal/schema/source/folder"
	"github.com/sqlparity/sqlparity/internal/schema/source/git"
	"github.com/sqlparity/sqlparity/internal/schema/source/migrations"
	"github.com/sqlparity/sqlparity/internal/schema/source/snapshot"
)

// SchemaSide is one side of a schema comparison, as the user gave it.
type SchemaSide struct {
	// Path is a folder, git:REF:PATH, migrations:PATH, a server's address or a connection's name.
	Path string
	// Environment is an optional label.
	Environment string
	// Encoding is that of the scripts with no byte order mark. The default is UTF-8.
	Encoding string
	Identity Identity
}

// SchemaOptions say how a side is read.
type SchemaOptions struct {
	// Offline refuses a side that needs a connection.
	Offline bool
	// Variables fill $(NAME) in files. Their keys are in lower case.
	Variables map[string]string
}

// Schema is a side that has been checked, and can be read.
type Schema struct {
	SchemaSide
	At location.Location
	// Role is "source", "target" or "side".
	Role string
	// Server is set for a live side, and Commit for a folder in git.
	Server *SQLServer
	Commit *Commit
	// DB is set by Read.
	DB *schema.Database

	options  SchemaOptions
	encoding charset.Encoding
	// fallback fills the variables that options leave open, and defaults finds what the side has for that.
	fallback map[string]string
	defaults func(context.Context) map[string]string
	replay   folder.Replayer
	shared   *folder.Shared
	served   *Served
	load     func(context.Context) (*schema.Database, error)
	// fabricWorkspace is set for fabric://Workspace.
	fabricWorkspace string
}

// Commit is a folder at a commit.
type Commit struct {
	// Dir is from the top of the repository, once the side is read.
	Ref, Dir string
	// Absent is set if the commit has no such folder. Git keeps no empty folder, so that is how it says "empty".
	Absent error
}

// schemaSources has, for each kind of location, what checks it and sets its load.
var schemaSources = map[location.Kind]func(Workspace, *Schema) error{
	location.Folder:  openFolder,
	location.Git:     openCommit,
	location.Server:  openCatalog,
	location.File:    openFile,
	location.Missing: refuseMissing,
}

// Schema checks a side, and opens no connection.
func (w Workspace) Schema(role string, given SchemaSide, options SchemaOptions) (*Schema, error) {
	at, replay, err := w.locateSchema(role, &given, options.Offline)
	if err != nil {
		return nil, err
	}
	s := &Schema{SchemaSide: given, At: at, Role: role, options: options, replay: migrations.ReplayIfRecognised, served: w.Served}
	if replay {
		if s.replay = migrations.Replay; at.Kind == location.Server {
			return nil, fault.New(fault.SideInvalid, "the %s is migrations:PATH, where PATH is a folder or git:REF:PATH", role)
		}
	}
	if s.encoding, err = charset.Lookup(cmp.Or(given.Encoding, w.Config.Schema.Encoding, w.Config.Encoding)); err != nil {
		return nil, err
	}
	return s, schemaSources[at.Kind](w, s)
}

func (w Workspace) locateSchema(role string, given *SchemaSide, offline bool) (at location.Location, replay bool, err error) {
	if w.Served != nil {
		at, err = w.servedSchema(role, given.Path)
		given.Path = cmp.Or(at.Path, given.Path)
		return at, false, err
	}
	replay = cutMigrations(given)
	at, err = location.Parse(given.Path, location.Scope{Connections: w.Config, Offline: offline || replay})
	return at, replay, err
}

// cutMigrations takes the prefix off migrations:PATH, unless it is that of a host's port or of a folder's own name.
func cutMigrations(side *SchemaSide) bool {
	rest, found := strings.CutPrefix(side.Path, "migrations:")
	if found = found && !location.Exists(side.Path) && (location.Exists(rest) || !hostPort.MatchString(rest)); found {
		side.Path = cmp.Or(rest, ".")
	}
	return found
}

var hostPort = regexp.MustCompile(`^\d{1,5}/`)

// ReadTogether lets some sides parse once the files that they have alike. Any may be nil.
func ReadTogether(sides ...*Schema) {
	shared := folder.NewShared()
	for _, s := range sides {
		if s != nil {
			s.shared = shared
		}
	}
}

// Read sets DB.
func (s *Schema) Read(ctx context.Context) (err error) {
	defer func() { s.shared = nil }()
	if s.DB, err = s.load(ctx); s.At.Guessed {
		return takenForServer(err, "The "+s.Role, "folder")
	}
	return s.served.unplaced(err)
}

// Shown is the path for a message. A served folder has only its name.
func (s *Schema) Shown() string {
	if s.At.Kind == location.Folder {
		return s.At.Name
	}
	return s.Path
}

// Vacant reports whether a folder gave nothing, which is more often a wrong path than an empty database.
func (s *Schema) Vacant() bool {
	return s.DB.Empty() && (s.Role == "source" || !s.DB.Live && s.DB.TakenAt == "")
}

func openFolder(_ Workspace, s *Schema) error { //nolint:unparam // It has the form of every source in the table.
	s.load = func(ctx context.Context) (*schema.Database, error) { return s.folder(s.Path, nil, "").Read(ctx) }
	if snapshot.Claims(s.Path) {
		s.load = func(ctx context.Context) (*schema.Database, error) {
			return snapshot.Read(ctx, s.Path, s.variables())
		}
	}
	return nil
}

func openCommit(_ Workspace, s *Schema) error {
	spec, err := git.Parse(s.Path)
	if err != nil {
		return about("the "+s.Role, err)
	}
	s.Commit = &Commit{Ref: spec.Ref, Dir: path.Clean(spec.Path)}
	if location.SchemaFile(spec.Path) {
		return openCommittedFile(s, spec)
	}
	s.load = func(ctx context.Context) (*schema.Database, error) {
		tree, err := git.Open(ctx, spec)
		if err != nil {
			if err = about("the "+s.Role, err); !fault.Is(err, fault.SnapshotMissing) {
				return nil, err
			}
			s.Commit.Absent = err
			return &schema.Database{FromFiles: true, Notes: []schema.Note{{Text: fault.Text("the commit has no folder %s, which is taken for empty.", s.Commit.Dir)}}}, nil
		}
		defer tree.Close()
		s.Commit.Dir = tree.Dir
		if snapshot.ClaimsIn(tree.ReadFile, ".") {
			return snapshot.ReadFrom(ctx, tree, s.variables())
		}
		db, err := s.folder("", tree, "").Read(ctx)
		return db, about("the "+s.Role, err)
	}
	return nil
}

func openCatalog(w Workspace, s *Schema) (err error) {
	if name, ok := azure.ParseWorkspace(string(s.At.Address)); ok {
		s.fabricWorkspace = name
		return openFabricWorkspace(w, s)
	}
	switch s.Server, err = w.SQLServer(s.At, "the "+s.Role, s.Identity); {
	case s.Server == nil:
		return fault.New(fault.SideInvalid, "the %s is not a folder, host/database, fabric://Workspace/Item or sqlserver://user:password@host/database; "+
			"in a URL, percent-encode any symbols in the password", s.Role)
	case s.options.Offline:
		return fault.New(fault.SideInvalid, "the %s names a database, and diff opens no connection; use compare", s.Role)
	}
	s.load = s.Server.readCatalog
	return err
}

func (s *SQLServer) readCatalog(ctx context.Context) (*schema.Database, error) {
	session, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return catalog.Read(ctx, session)
}

func refuseFile(s *Schema) error {
	if IsDataFile(s.Path) || location.DatabaseFile(s.Path) {
		return fault.New(fault.SideInvalid, "the %s \"%s\" is a file of rows; compare those with table-diff or data-diff", s.Role, s.At.Name)
	}
	return fault.New(fault.SideInvalid, "the %s \"%s\" is a file; give the folder that holds the .sql files, a .sqlproj, a .dacpac or a .bacpac", s.Role, s.At.Name)
}

func refuseMissing(_ Workspace, s *Schema) error {
	if location.SchemaFile(s.Path) {
		return fault.New(fault.SnapshotMissing, "the %s \"%s\" cannot be opened: %s; check its path", s.Role, s.At.Name, fault.FileCause(s.At.Cause))
	}
	if errors.Is(s.At.Cause, fs.ErrNotExist) {
		return fault.New(fault.SnapshotMissing, "the %s folder \"%s\" does not exist; give a folder of .sql files, or a snapshot", s.Role, s.At.Name)
	}
	return fault.New(fault.SideInvalid, "the %s folder \"%s\" cannot be opened: %s; fix that and run again", s.Role, s.At.Name, fault.FileCause(s.At.Cause))
}

var outputName = regexp.MustCompile(`^(deploy|rollback|checks)\.`)

// IsGeneratedScript recognises a script of an earlier run, so that an output folder inside a side does not change the next.
func IsGeneratedScript(path string, read func(string) ([]byte, error)) bool {
	if !outputName.MatchString(filepath.Base(path)) {
		return false
	}
	text, err := read(path)
	return err == nil && (script.Generated(string(text)) || datacheck.Generated(string(text)))
}

package workspace

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/storage"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

// Locate reads the text of a DB: a connection's name, a server's address or a path.
func (w Workspace) Locate(text string) (location.Location, error) {
	return location.Parse(text, location.Scope{Connections: w.Config, Rows: true})
}

// Database opens the text of a DB, with no connection yet. role is how errors refer to it, such as "the target".
func (s *Session) Database(text, role string, identity Identity) (Database, error) {
	at, err := s.Locate(text)
	if err != nil {
		return Database{}, err
	}
	opened := &store{in: s, at: at, identity: identity.or(s.Identity), text: location.Secret(text), role: role, shown: at.Path}
	if at.Connection {
		opened.shown = "connection " + strconv.Quote(at.Name)
		role = "the " + opened.shown
	}
	if storage.Names(at.Text()) {
		return Database{}, fault.New(fault.SideInvalid, "%s is in object storage, where no database is opened; give a file or a table there as a side of table-diff, or a folder to data-diff", role)
	}
	// One server gets one session, under all its names.
	if i := slices.IndexFunc(s.stores, func(known *store) bool {
		return known.at.Text() == at.Text() && known.identity == opened.identity && (known.remote != nil || known.at.Name == at.Name)
	}); i >= 0 {
		return s.stores[i].named(at), nil
	}
	switch opened.remote, err = s.openRemote(at, role, opened.identity); {
	case err != nil:
		return Database{}, err
	case opened.remote != nil:
		opened.shown = opened.remote.Name()
	case at.Kind != location.File && at.Kind != location.Folder && (!location.DatabaseFile(at.Path) || location.HostNotTable(at.Path)):
		return Database{}, fault.New(fault.DatabaseMissing, "%s is not a file or folder on this machine, nor a server in a form that is known; give a DuckDB or SQLite file, host/database, "+
			"or a postgres, mysql, trino, sqlserver or fabric URL with any symbols in its password percent-encoded", role)
	case at.Connection, s.Served != nil:
		if opened.Path, err = filepath.Abs(at.Path); !at.Connection {
			opened.shown = filepath.Base(at.Path)
		}
	default:
		opened.Path = at.Path
	}
	s.stores = append(s.stores, opened)
	return opened.named(at), err
}

func (s *store) named(at location.Location) Database {
	switch {
	case at.Connection:
		return Database{at.Name, s}
	case s.remote != nil:
		return Database{s.shown, s}
	}
	return Database{duckdb.CatalogName(s.Path), s}
}

// Connection opens one that sqlparity.yaml names.
func (s *Session) Connection(name string) (Database, error) {
	if _, err := s.Config.Connection(name); err != nil {
		return Database{}, err
	}
	return s.Database(name, "", Identity{})
}

// Given returns the databases that a side was given: its own, or all that are served.
func (s *Session) Given(side TableSide) (databases []Database, err error) {
	var texts []string
	if s.Served != nil {
		texts = s.Served.Databases
	} else if side.Database != "" {
		texts = []string{side.Database}
	}
	for _, text := range texts {
		db, err := s.Database(text, cmp.Or(side.role, "the database"), side.Identity)
		if err != nil {
			return nil, err
		}
		databases = append(databases, db)
	}
	return databases, nil
}

// Connections returns those that hold rows, and why each other one was passed over.
func (s *Session) Connections() (databases []Database, passedOver []error) {
	for _, name := range slices.Sorted(maps.Keys(s.Config.Connections)) {
		db, err := s.Connection(name)
		if err == nil && !db.IsRemote() {
			if head, _ := datafile.Head(db.Path); !datafile.IsDuckDB(head) {
				err = fault.New(fault.DatabaseUnreadable, "connection %q is not a DuckDB or SQLite file; check its path", name)
			}
		}
		if err != nil {
			passedOver = append(passedOver, err)
			continue
		}
		databases = append(databases, db)
	}
	return databases, passedOver
}

// Searched returns where to look for a name that chooses no database: in those that were given, else in the
// connections that are DuckDB files. A server is asked only when it is named.
func (s *Session) Searched(given []Database) []Database {
	if len(given) == 0 {
		connections, _ := s.Connections()
		given = Local(connections)
	}
	return Distinct(given)
}

// Catalog finds a database by its name, and failing that by its file's.
func (s *Session) Catalog(name string, given []Database) (Database, bool) {
	connections, _ := s.Connections()
	all := slices.Concat(given, connections)
	if i := slices.IndexFunc(all, func(db Database) bool { return strings.EqualFold(db.Name, name) }); i >= 0 {
		return all[i], true
	}
	all = Distinct(slices.DeleteFunc(all, func(db Database) bool { return !db.answersTo(name) }))
	if len(all) != 1 {
		return Database{}, false
	}
	return all[0], true
}

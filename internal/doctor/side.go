package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/connect/storage"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/rows/engine/sqlite"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/catalog"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

const role = "the server"

// checkSubject reads a side or DB as the other commands would. The text may hold a secret.
func (d *doctor) checkSubject(ctx context.Context, text string) {
	if location.IsFolder(text) && d.Config.HasConnection(text) {
		text = "./" + text
	}
	switch at, err := d.Locate(text); {
	case d.failed("side", err):
	case storage.Names(at.Text()):
		if found, err := d.ProbeStorage(ctx, at.Text()); !d.failed("storage", err) {
			d.add("storage", Healthy, found)
		}
	case at.Kind == location.Folder && workspace.IsOneTable(ctx, at.Path):
		d.checkDataFile(ctx, at.Path+"/")
	case at.Kind == location.Folder:
		d.checkFolder(ctx, at.Path)
	case at.Kind == location.Git, location.SchemaFile(at.Path):
		d.judgeFiles(d.readFiles(ctx, at.Path))
	case workspace.IsDataFile(at.Path) && !at.Connection:
		d.checkDataFile(ctx, text)
	default:
		d.checkDatabase(ctx, text, at)
	}
}

// checkFolder takes a folder for a schema side, and for a DB too if it holds data files.
func (d *doctor) checkFolder(ctx context.Context, path string) {
	set, err := d.Tables(ctx, workspace.TableSide{Database: filepath.Clean(path) + "/"})
	hasData := err == nil && slices.ContainsFunc(set.Tables, func(t *workspace.Table) bool { return !t.Unread })
	if side, err := d.readFiles(ctx, path); !hasData || err != nil || !side.Vacant() {
		d.judgeFiles(side, err)
	}
	if hasData {
		set.Tables = slices.DeleteFunc(set.Tables, func(t *workspace.Table) bool { return t.Unread })
		d.checkTables(ctx, set)
	}
}

func (d *doctor) readFiles(ctx context.Context, path string) (*workspace.Schema, error) {
	side, err := d.Schema("side", workspace.SchemaSide{Path: path}, workspace.SchemaOptions{})
	if err != nil {
		return nil, err
	}
	return side, side.Read(ctx)
}

func (d *doctor) judgeFiles(side *workspace.Schema, err error) {
	if err == nil && side.Vacant() {
		if err = fault.New(fault.SideInvalid, "the folder holds no object in a .sql file, no snapshot and no data file; check its path"); side.Commit != nil && side.Commit.Absent != nil {
			err = side.Commit.Absent
		}
	}
	if !d.failed("schema", err) {
		d.judgeSchema(side.DB)
	}
}

func (d *doctor) judgeSchema(db *schema.Database) {
	var unread []string
	for _, gap := range db.Gaps {
		unread = append(unread, gap.String())
	}
	for _, object := range db.Objects {
		if object.Problem != nil {
			unread = append(unread, fmt.Sprintf("%s %s: %s", object.Kind, object.Name, object.Problem))
		} else if len(object.Rivals) > 0 {
			unread = append(unread, fmt.Sprintf("%s %s is defined more than once; keep one definition", object.Kind, object.Name))
		}
	}
	message := "found " + english.Plural(len(db.Objects), "object", "")
	switch {
	case len(unread) > 0:
		message += ", but a comparison would be incomplete"
	case db.Live:
		message += ", and the login has VIEW DEFINITION"
	case db.TakenAt != "":
		message += ", in a snapshot taken at " + db.TakenAt
	}
	d.add("schema", healthyUnless(unread), message, unread...)
}

func (d *doctor) checkDatabase(ctx context.Context, text string, at location.Location) {
	db, err := d.Database(text, role, workspace.Identity{})
	if fault.Is(err, fault.DatabaseMissing) && !at.Connection && sqlite.Path(text) == text {
		err = fault.New(fault.SideInvalid, "it is not a folder or file on this machine, a connection in sqlparity.yaml or a server in a form that is known; see the help of doctor")
	}
	if d.failed("side", err) {
		return
	}
	if server, _ := d.SQLServer(at, role, workspace.Identity{}); server != nil {
		if !d.checkLiveSide(ctx, server, at.Guessed) {
			return
		}
	} else if db.IsRemote() {
		place, err := db.Connect(ctx, "server")
		if d.failed("connection", err) {
			return
		}
		d.add("connection", Healthy, fmt.Sprintf("opened %q on %s", db.Name, place.Session.Engine()))
	}
	if set, err := d.Tables(ctx, workspace.TableSide{Database: text}); !d.failed("tables", err) {
		d.checkTables(ctx, set)
	}
}

// checkLiveSide reports whether the login succeeded.
func (d *doctor) checkLiveSide(ctx context.Context, server *workspace.SQLServer, guessed bool) bool {
	if server.Item != (azure.Item{}) {
		if d.failed(fabricTokenCheck, d.checkToken(ctx, fabricTokenCheck, server.Tokens, server.FabricToken)) {
			return false
		}
		if d.failed("Fabric item", server.Locate(ctx)) {
			return false
		}
		d.add("Fabric item", Healthy, "it is in the workspace "+strconv.Quote(server.FabricWorkspace)+", and has a SQL endpoint")
	}
	if guessed {
		d.add("side", Healthy, "it is taken for host/database, as there is no such file or folder")
	}
	if !server.Address.HasLogin() && d.failed(sqlTokenCheck, d.checkToken(ctx, sqlTokenCheck, server.Tokens, server.SQLToken)) {
		return false
	}
	session, err := server.Connect(ctx)
	if d.failed("connection", err) {
		return false
	}
	defer session.Close()
	d.add("connection", Healthy, "logged in to "+strconv.Quote(server.Address.Database))
	if db, err := catalog.Read(ctx, session); !d.failed("schema", err) {
		d.judgeSchema(db)
	}
	return true
}

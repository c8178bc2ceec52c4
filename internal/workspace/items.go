package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/folder"
	"github.com/sqlparity/sqlparity/internal/schema/source/git"
	"github.com/sqlparity/sqlparity/internal/schema/source/snapshot"
)

// Items are the databases of a side that is a Fabric workspace.
type Items struct {
	// Name is the workspace's own, if the side tells it.
	Name string
	List []*Item
	// Gaps are sentences about what was not read, and is of no one item.
	Gaps []string
	// Whole is set if the side is a workspace however few its items. A folder with one is otherwise that database.
	Whole bool

	// rest reads what a folder has outside its items.
	rest func(context.Context) (*schema.Database, error)
}

// Item is one database of a workspace. It can be read as a side of its own, unless it has an Err.
type Item struct {
	Name, Type string
	*Schema
	Err error
	// Blank marks an item whose objects the side does not hold, as with a Lakehouse in Git.
	Blank bool

	found folder.Item
}

// Several reports whether the side cannot be read as one database.
func (items *Items) Several() bool {
	return items.Whole || len(slices.DeleteFunc(slices.Clone(items.List), func(item *Item) bool { return item.Blank })) > 1
}

// Items lists a side's items without reading them. A side that is plainly one database has none.
func (w Workspace) Items(ctx context.Context, s *Schema) (*Items, error) {
	switch {
	case s.fabricWorkspace != "":
		items, err := w.liveItems(ctx, s)
		return items, about("the "+s.Role, err)
	case s.At.Kind == location.Folder:
		stored, err := snapshot.ReadItems(smallfile.Read, s.Path)
		return w.storedItems(s, folder.Folder{Path: s.Path}, stored, func(dir string) string { return filepath.Join(s.Path, dir) }), about("the "+s.Role, err)
	case s.Commit != nil && !location.SchemaFile(s.Path):
		return w.committedItems(ctx, s)
	}
	return &Items{}, nil
}

func (w Workspace) committedItems(ctx context.Context, s *Schema) (*Items, error) {
	spec, _ := git.Parse(s.Path)
	tree, err := git.Open(ctx, spec)
	if err != nil {
		return &Items{}, nil
	}
	defer tree.Close()
	s.Commit.Dir = tree.Dir
	stored, err := snapshot.ReadItems(tree.ReadFile, ".")
	items := w.storedItems(s, folder.Folder{Files: tree}, stored, func(dir string) string { return "git:" + spec.Ref + ":" + path.Join(tree.Dir, dir) })
	if len(items.List) > 0 {
		// The tree is open only now.
		items.ReadRest(ctx)
	}
	return items, about("the "+s.Role, err)
}

// storedItems are those of a snapshot's list, or else of a folder.
func (w Workspace) storedItems(s *Schema, files folder.Folder, stored *snapshot.Items, pathOf func(dir string) string) *Items {
	items := &Items{Whole: stored != nil}
	// An item has no served name of its own. It lies in the side's folder, which was checked whole.
	w.Served = nil
	add := func(found folder.Item) *Item {
		item, given := &Item{Name: found.Name, Type: found.Type, Blank: found.Blank, found: found}, s.SchemaSide
		given.Path = pathOf(found.Dir)
		item.Schema, item.Err = w.Schema(s.Role, given, SchemaOptions{Offline: true, Variables: s.options.Variables})
		if item.Err = s.served.unplaced(item.Err); item.Schema != nil {
			item.replay, item.served = s.replay, s.served
		}
		items.List = append(items.List, item)
		return item
	}
	if stored != nil {
		items.Name, items.Gaps = stored.Environment, stored.Gaps
		for _, listed := range stored.Items {
			item := add(folder.Item{Name: listed.Name, Type: listed.Type, Dir: listed.Folder, Blank: listed.Blank})
			if listed.Unread != "" {
				item.Err = fault.New(fault.SnapshotIncomplete, "the snapshot did not record it: %s", listed.Unread)
			}
		}
		return items
	}
	files.Generated, files.Variables, files.Encoding = IsGeneratedScript, s.options.Variables, s.encoding
	all := files.Items()
	for _, found := range all {
		if found.Platform != "" {
			add(found)
		}
	}
	items.rest = func(ctx context.Context) (*schema.Database, error) {
		db, err := files.Rest(ctx, all)
		return db, s.served.unplaced(err)
	}
	return items
}

// ReadRest adds to Gaps whatever a folder defines outside its items, since no item's comparison covers that.
func (items *Items) ReadRest(ctx context.Context) {
	if items.rest == nil {
		return
	}
	db, err := items.rest(ctx)
	if items.rest = nil; err != nil {
		items.Gaps = append(items.Gaps, "a file outside every item was not read: "+fault.From(err).Message.String())
		return
	}
	for _, gap := range db.Gaps {
		items.Gaps = append(items.Gaps, "a place outside every item was not read: "+gap.String())
	}
	if loose := slices.Concat(db.Objects, db.Extras); len(loose) > 0 {
		items.Gaps = append(items.Gaps, fmt.Sprintf("%s outside every item, such as %s in %s; move such files into an item, or out of the workspace",
			english.Plural(len(loose), "object is defined", "objects are defined"), loose[0].Name, loose[0].At.File))
	}
}

func (w Workspace) liveItems(ctx context.Context, s *Schema) (*Items, error) {
	client, err := s.Server.fabric(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := client.Workspace(ctx, s.fabricWorkspace)
	if err != nil {
		return nil, err
	}
	items := &Items{Name: listed.Name, Whole: true}
	for _, kind := range listed.Refused {
		items.Gaps = append(items.Gaps, "this sign-in may not list the items of the kind "+kind+"; give it the Viewer role")
	}
	for _, entry := range listed.Items {
		server := &SQLServer{Item: entry.Item, Tokens: s.Server.Tokens, SQLToken: s.Server.SQLToken, FabricToken: s.Server.FabricToken, options: s.Server.options}
		side := &Schema{SchemaSide: s.SchemaSide, At: s.At, Role: s.Role, Server: server, load: server.readCatalog}
		items.List = append(items.List, &Item{Name: entry.Item.Name, Type: entry.Kind, Schema: side, Err: cmp.Or(entry.Err, server.settle(entry.Endpoint))})
	}
	return items, nil
}

// Load reads an item, and keeps a failure in Err.
func (item *Item) Load(ctx context.Context) {
	if item.Err != nil || item.Blank {
		return
	}
	if item.Err = item.Read(ctx); item.Err != nil {
		return
	}
	found, settings := item.found, &item.DB.Settings
	switch {
	case item.Commit != nil && item.Commit.Absent != nil:
		item.Err = fault.New(fault.SnapshotMissing, "the commit has no folder %s; restore it", found.Dir)
	case item.Server == nil && found.Platform == "" && item.DB.TakenAt == "":
		item.Err = fault.New(fault.SnapshotIncomplete, "the folder %s holds no snapshot; take it again, or restore it from version control", found.Dir)
	case found.Damaged:
		item.DB.Gaps = append(item.DB.Gaps, schema.Problem{At: schema.Position{File: ".platform"}, Reason: "it cannot be read, so the item's name and kind are those of its folder; restore it"})
	}
	if settings.Platform == "" && found.Platform != "" {
		settings.Platform, settings.Origin = found.Platform, "the item's type"
	}
	settings.Database = cmp.Or(settings.Database, item.Name)
}

// Absent stands for an item that the side does not have. It is an empty database, at no place.
func (s *Schema) Absent() *Schema {
	return &Schema{SchemaSide: s.SchemaSide, Role: s.Role, Commit: s.Commit, DB: &schema.Database{FromFiles: true, Statements: true}}
}

// openFabricWorkspace accepts fabric://Workspace, which is read item by item.
func openFabricWorkspace(w Workspace, s *Schema) (err error) {
	if s.options.Offline {
		return fault.New(fault.SideInvalid, "the %s names a workspace, and diff opens no connection; use compare", s.Role)
	}
	s.load = func(context.Context) (*schema.Database, error) {
		return nil, fault.New(fault.SideInvalid, "the %s is a whole workspace; name one item, as fabric://Workspace/Item", s.Role)
	}
	s.Server, err = w.SQLServer(location.Location{Address: azure.Scheme + "workspace/item"}, "the "+s.Role, s.Identity)
	return err
}

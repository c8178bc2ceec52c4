package snapshot

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Folder holds a snapshot, and reaches nothing outside it.
type Folder interface {
	Name() string
	Stat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)
}

type reader struct {
	manifest
	root      Folder
	variables map[string]string
	db        *schema.Database
	byName    map[schema.Name]*schema.Object
}

// Read returns the model in a snapshot of either tool's. If it is of a folder, variables fill $(NAME), by NAME in lower case.
func Read(ctx context.Context, dir string, variables map[string]string) (*schema.Database, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fault.New(fault.SideInvalid, "cannot open the snapshot %s: %s; check its permissions", dir, fault.FileCause(err))
	}
	defer root.Close()
	return ReadFrom(ctx, root, variables)
}

// ReadFrom is Read for a folder that is open, or is not on disk.
func ReadFrom(ctx context.Context, root Folder, variables map[string]string) (*schema.Database, error) {
	r := &reader{root: root, variables: variables, db: &schema.Database{}, byName: map[schema.Name]*schema.Object{}}
	before, err := r.readManifest()
	if err != nil {
		return nil, err
	}
	for _, file := range r.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := r.readObject(file, nil); err != nil {
			return nil, err
		}
	}
	if r.Own == nil {
		r.recordCoopLimits()
	} else if err := r.readExtension(); err != nil {
		return nil, err
	}
	if after, _ := r.text(manifestName); after != before {
		return nil, r.incomplete("it was refreshed while it was read")
	}
	for _, name := range r.Schemas {
		found := schema.Schema{Name: name}
		if r.Own != nil {
			found.Owner = r.Own.Owners[name]
		}
		r.db.Schemas = append(r.db.Schemas, found)
	}
	r.fillNames()
	if err := r.readFeatures(); err != nil {
		return nil, err
	}
	r.db.EmptySchemasUnknown = r.Schemas == nil
	r.db.InferSchemas()
	return r.db, nil
}

// fillNames does for names what was done for text.
func (r *reader) fillNames() {
	fill := func(name *string) {
		quoted := tsql.FillVariables(tsql.QuoteName(*name), r.variables)
		*name = strings.ReplaceAll(quoted[1:len(quoted)-1], "]]", "]")
	}
	for i := range r.db.Schemas {
		fill(&r.db.Schemas[i].Name)
	}
	for _, object := range slices.Concat(r.db.Objects, r.db.Extras) {
		fill(&object.Name.Schema)
		fill(&object.Name.Name)
	}
	for i := range r.db.Permissions {
		p := &r.db.Permissions[i]
		fill(&p.On.Schema)
		fill(&p.On.Name)
		fill(&p.Grantee)
	}
	for i := range r.db.Others {
		fill(&r.db.Others[i].Name.Schema)
		fill(&r.db.Others[i].Name.Name)
	}
}

func (r *reader) incomplete(cause string) error {
	return fault.New(fault.SnapshotIncomplete, "the snapshot %s cannot be used: %s; take it again, or restore it from version control", r.root.Name(), cause)
}

func (r *reader) text(file string) (string, error) {
	if !fs.ValidPath(file) {
		return "", r.incomplete("its manifest lists a path outside the folder")
	}
	info, err := r.root.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", r.incomplete(file + " is missing, or is not a file inside the folder")
	}
	var data []byte
	if err = smallfile.Check(info); err == nil {
		data, err = r.root.ReadFile(file)
	}
	if err != nil {
		return "", r.incomplete(file + " cannot be read: " + fault.FileCause(err))
	}
	text, err := charset.Decode(data)
	if err != nil {
		return "", r.incomplete("in " + file + ", " + fault.FileCause(err))
	}
	return text, nil
}

func (r *reader) readManifest() (text string, err error) {
	if text, err = r.text(manifestName); err != nil {
		return "", err
	}
	// The version comes first, as a later one may give other fields other types.
	var versioned struct {
		Own struct {
			FormatVersion int `json:"format_version"`
		} `json:"sqlparity"`
	}
	if json.Unmarshal([]byte(text), &versioned) == nil && versioned.Own.FormatVersion > formatVersion {
		return "", fault.New(fault.SideInvalid, "the snapshot %s has format version %d, and this build reads up to %d; upgrade sqlparity",
			r.root.Name(), versioned.Own.FormatVersion, formatVersion)
	}
	if err := json.Unmarshal([]byte(text), &r.manifest); err != nil || r.Files == nil {
		return "", fault.New(fault.SnapshotIncomplete, "the manifest of the snapshot %s is damaged%s; restore it from version control, or delete the folder and take it again",
			r.root.Name(), placeOf(err, text))
	}
	if r.Own != nil && r.Own.Writing {
		return "", r.incomplete("its last refresh did not finish")
	}
	// Read as whole, such a snapshot would match where it recorded nothing.
	if r.Own != nil && r.Own.Full == nil {
		return "", r.incomplete("a pre-release of sqlparity took it, which did not record the full schema")
	}
	if r.db.FromFiles = r.Own != nil && r.Own.FromFiles; !r.db.FromFiles {
		r.variables = nil
	}
	r.db.TakenAt = cmp.Or(r.TakenAt, "an unknown time")
	r.db.Settings = schema.Settings{Environment: r.Target.Environment, Database: r.Target.Database}
	if platform := schema.Platform(r.Target.Kind); platform.Known() {
		r.db.Settings.Platform, r.db.Settings.Origin = platform, "the snapshot"
	}
	return text, nil
}

// objectHeader is a file's first line, any comment lines after it, and the empty line that ends them.
var objectHeader = regexp.MustCompile(`^` + headerStart + `(table|view|procedure|function) ([^.\r\n]*)\.([^\r\n]*)\r?\n(?:--[^\n]*\n){0,2}(?:\r?\n)?`)

// readObject takes the name from the file's header, unless the manifest gives an exact one.
func (r *reader) readObject(file string, exact *schema.Name) error {
	text, err := r.text(file)
	if err != nil {
		return err
	}
	header := objectHeader.FindStringSubmatch(text)
	if header == nil {
		return r.incomplete(file + " has lost its first line")
	}
	name := schema.Name{Schema: header[2], Name: header[3]}
	if exact != nil {
		name = *exact
	}
	if r.byName[name] != nil {
		return r.incomplete("it holds " + name.String() + " twice")
	}
	kind, at := schema.Kind(header[1]), schema.Position{File: file}
	body := tsql.FillVariables(text[len(header[0]):], r.variables)
	switch {
	case strings.HasPrefix(body, "-- definition not readable") && strings.Contains(body, "\n-- VIEW "):
		r.unread(kind, name, "its definition was not readable when the snapshot was taken")
	case kind == schema.KindTable:
		r.add(onlyTable(tsql.Parse(file, header[0]+body), name, at))
	case r.Own == nil && cutByCoop(body):
		r.unread(kind, name, "its definition is as long as coop allows, and may have been cut")
	default:
		object := tsql.ParseStored(kind, name, at, body)
		if object.Module != nil {
			object.Module.OpeningLine += strings.Count(header[0], "\n")
		}
		r.add(object)
	}
	return nil
}

func onlyTable(file *tsql.File, name schema.Name, at schema.Position) *schema.Object {
	if len(file.Definitions) != 1 || file.Definitions[0].Object.Kind != schema.KindTable || len(file.Gaps)+len(file.Alterations) > 0 {
		return &schema.Object{Kind: schema.KindTable, Name: name, Problem: &schema.Problem{At: at, Reason: "the file does not hold one CREATE TABLE"}}
	}
	object := file.Definitions[0].Object
	object.Name = name
	return object
}

func (r *reader) add(object *schema.Object) {
	r.byName[object.Name] = object
	r.db.Objects = append(r.db.Objects, object)
}

func (r *reader) unread(kind schema.Kind, name schema.Name, reason string) {
	r.add(&schema.Object{Kind: kind, Name: name, Problem: &schema.Problem{Reason: reason}})
}

func (r *reader) gap(reason string) { r.db.Gaps = append(r.db.Gaps, schema.Problem{Reason: reason}) }

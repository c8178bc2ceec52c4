// Package folder builds a schema model from a folder of T-SQL scripts, or a SQL project.
package folder

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/snapshot"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Folder is a folder of .sql files.
type Folder struct {
	Path string
	// Files stands in for Path, if the folder is not on disk.
	Files Files
	// File is a .sqlproj, .dacpac or .bacpac in the folder, if that is the side.
	File string
	// Fallback fills what neither Variables nor File's own defaults do.
	Fallback map[string]string
	// Generated recognises the script of an earlier run. In a sub-folder it is no source.
	Generated func(name string, read func(name string) ([]byte, error)) bool
	// Variables fill $(NAME), by NAME in lower case.
	Variables map[string]string
	// Encoding is that of the scripts. Project files are in UTF-8.
	Encoding charset.Encoding
	// Replay, if set, is offered the scripts first.
	Replay Replayer
	// Shared, if set, is the same for the other sides.
	Shared *Shared

	// prefix is the way here from the side's own folder, for a project that another refers to.
	prefix string
	// skip has the sub-folders that are not read.
	skip map[string]bool
}

// script is one parsed file.
type script struct {
	// path is relative to the folder, with forward slashes.
	path         string
	fromSnapshot bool
	*tsql.File
	// err is set if it is not in the encoding.
	err error
}

// Read parses every file that belongs to the folder's build. What cannot be
// read is recorded in the model, so the only errors are cancellation, a wrong encoding and a File that cannot be read.
func (f Folder) Read(ctx context.Context) (*schema.Database, error) {
	if f.Files == nil {
		f.Files = disk(f.Path)
	}
	if f.File != "" {
		return f.readComposite(ctx)
	}
	found := walk(f)
	if db, err := f.replay(ctx, found); db != nil || err != nil {
		return db, err
	}
	read, err := f.collect(ctx, found)
	if err != nil {
		return nil, err
	}
	assemble(read.db, read.scripts)
	return read.db, nil
}

// parseAll fails only if it is cancelled.
func parseAll(ctx context.Context, n int, parse func(i int) script) ([]script, error) {
	scripts := make([]script, n)
	// A goroutine for each file would spend a tenth of its time growing its stack.
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(scripts) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				scripts[i] = parse(i)
			}
		})
	}
	workers.Wait()
	return scripts, ctx.Err()
}

// collect parses what a walk found.
func (f Folder) collect(ctx context.Context, found listing) (*piece, error) {
	scripts, err := parseAll(ctx, len(found.files), func(i int) script { return f.readScript(found.files[i], found.optionsOff[found.files[i]]) })
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(scripts, func(s script) bool { return s.err != nil }); i >= 0 {
		return nil, scripts[i].err
	}

	db := &schema.Database{FromFiles: true, Statements: true, Gaps: found.gaps}
	if i := slices.IndexFunc(scripts, func(s script) bool { return s.fromSnapshot }); i >= 0 {
		db.Gaps = append(db.Gaps, schema.Problem{
			At:     schema.Position{File: scripts[i].path},
			Reason: "this file is from a snapshot whose manifest.json is missing or damaged, so what that skipped is not known; take it again",
		})
	}
	db.Gaps = append(db.Gaps, unreadIncludes(scripts, found)...)
	db.DeployScripts = f.readDeployScripts(found.applySettings(db))
	f.readLogs(db, found)
	db.Unbuilt = f.unbuilt(found)
	noteFiles(db, scripts, found.ignored)
	if len(found.snapshots) > 0 {
		db.AddNote("", "snapshots in sub-folders were ignored: %s.", list(found.snapshots))
	}
	if len(found.links) > 0 {
		db.AddNote("", "links that could not be followed, and are named like neither a script nor a folder, were not read: %s.", list(found.links))
	}
	return &piece{db: db, scripts: scripts}, nil
}

// unbuilt reads the deployment scripts, and the ignored files that one could include.
func (f Folder) unbuilt(found listing) (texts []string) {
	if len(found.ignored[deployScript]) == 0 {
		return nil
	}
	for _, file := range slices.Concat(found.ignored[deployScript], found.ignored[notBuilt]) {
		// These only soften errors to warnings, so one that cannot be read is passed over.
		data, _ := readListed(f.Files, file)
		if text, err := f.Encoding.Decode(data); err == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// unreadIncludes finds each :r of a file that is neither read nor accounted for as ignored.
func unreadIncludes(scripts []script, found listing) (gaps []schema.Problem) {
	var known map[string]bool
	for _, s := range scripts {
		for _, include := range s.Includes {
			if known == nil {
				known = map[string]bool{}
				for _, file := range slices.Concat(append(slices.Collect(maps.Values(found.ignored)), found.files)...) {
					known[strings.ToLower(file)], known["/"+strings.ToLower(path.Base(file))] = true, true
				}
			}
			// A path starts where sqlcmd is run, which is beside the script or at the top. An absolute one can only be told by its name.
			wanted := strings.ToLower(include.Path)
			absolute := strings.HasPrefix(wanted, "/") || strings.ContainsAny(wanted, ":$")
			if !known[path.Join(strings.ToLower(path.Dir(s.path)), wanted)] && !known[path.Clean(wanted)] && (!absolute || !known["/"+path.Base(wanted)]) {
				gaps = append(gaps, schema.Problem{At: include.At, Reason: "this :r includes a file that is not among the folder's .sql files; make it one of them"})
			}
		}
	}
	return gaps
}

func (f Folder) readScript(path string, optionsOff []string) script {
	text, problem, err := f.Text(path)
	read := script{path: path, fromSnapshot: snapshot.IsObjectFile(text), err: err}
	switch {
	case err != nil:
	case problem != nil:
		read.File = tsql.Salvage(text, *problem)
	default:
		read.File = f.Shared.parse(f.shown(path), tsql.FillVariables(text, f.Variables), optionsOff)
	}
	return read
}

// shown is a file's path from the side's own folder.
func (f Folder) shown(file string) string { return path.Join(f.prefix, file) }

// readUTF8 is for project files, whose parsers take neither UTF-16 nor a byte order mark.
func (f Folder) readUTF8(path string) (*bytes.Reader, error) {
	data, err := f.Files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := charset.Decode(data)
	return bytes.NewReader([]byte(text)), err
}

func unreadable(path string, err error) schema.Problem {
	return schema.Problem{At: schema.Position{File: path}, Reason: "it could not be opened: " + fault.FileCause(err)}
}

// Files is where a folder's entries come from. Names are relative to it, with
// forward slashes. Unlike those of an fs.FS, they need not be UTF-8.
type Files interface {
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
	// Stat follows a link, or fails.
	Stat(name string) (fs.FileInfo, error)
}

// disk is a folder of the file system.
type disk string

func (d disk) full(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

func (d disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.full(name)) }
func (d disk) ReadFile(name string) ([]byte, error)       { return smallfile.Read(d.full(name)) }
func (d disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(d.full(name)) }

// identity is the same for two names that links make one folder.
func identity(files Files, name string) string {
	if d, ok := files.(disk); ok {
		if resolved, err := filepath.EvalSymlinks(d.full(name)); err == nil {
			name, _ = filepath.Abs(resolved)
		}
	} else if o, ok := files.(patched); ok {
		name = identity(o.Files, name)
	} else if s, ok := files.(subfolder); ok {
		name = path.Join(s.dir, name)
	}
	return name
}

// readListed reads what the walk found to be a regular file.
func readListed(files Files, name string) ([]byte, error) {
	if d, ok := files.(disk); ok {
		return smallfile.ReadListed(d.full(name))
	}
	return files.ReadFile(name)
}

// noteFiles accounts for every .sql file that gave nothing, so a mis-pointed folder shows.
func noteFiles(db *schema.Database, scripts []script, ignored map[exclusion][]string) {
	var idle []string
	for _, s := range scripts {
		if !s.HoldsObject() {
			idle = append(idle, s.path)
		}
	}
	if len(idle) > 0 {
		db.AddNote("", "%s held no object, of %d read: %s.", english.Plural(len(idle), "file", ""), len(scripts), list(idle))
	}
	for _, why := range []exclusion{notBuilt, deployScript, buildOutput} {
		if paths := ignored[why]; len(paths) > 0 {
			// A deployment script and its includes are scripted all the same.
			verb := map[bool]string{true: "not compared", false: "ignored"}[len(db.DeployScripts) > 0 && why != buildOutput]
			db.AddNote("", "%s %s (%s): %s.", english.Plural(len(paths), "file", ""), verb, why, list(paths))
		}
	}
}

// noteAlterations gives one note for all of a file's statements of one sort on one object.
func noteAlterations(db *schema.Database, alterations []tsql.Alteration, outcome string) {
	type key struct {
		of   schema.Name
		what string
	}
	var groups []key
	places := map[key][]string{}
	for _, alteration := range alterations {
		if alteration.What == "" {
			continue
		}
		group := key{alteration.Of, alteration.What}
		if places[group] == nil {
			groups = append(groups, group)
		}
		places[group] = append(places[group], alteration.At.WholeLine().String())
	}
	for _, group := range groups {
		db.AddNote(group.of.Schema, "%s on %s was %s, at %s.", group.what, group.of, outcome, strings.Join(slices.Compact(places[group]), ", "))
	}
}

// list names the first few items.
func list(items []string) string {
	const most = 8
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

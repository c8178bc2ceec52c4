// Package migrations replays a folder of migrations into the schema that they leave in a new database.
//
// Guards are answered from the schema so far. Whatever cannot be followed puts the objects that it may touch in doubt.
package migrations

import (
	"context"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/folder"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Replay is a folder.Replayer for a folder that is said to hold migrations.
func Replay(ctx context.Context, f folder.Folder, files []string) (*schema.Database, error) {
	return read(ctx, f, files, false)
}

// ReplayIfRecognised is a folder.Replayer that leaves a folder alone unless its names leave no doubt.
func ReplayIfRecognised(ctx context.Context, f folder.Folder, files []string) (*schema.Database, error) {
	if !Recognised(files) {
		return nil, nil //nolint:nilnil // It is how a Replayer declines.
	}
	return read(ctx, f, files, true)
}

// script is a parsed migration.
type script struct {
	path    string
	batches [][]tsql.Statement
	// unsure is why it may not run, and unread why it could not be read.
	unsure string
	unread *schema.Problem
}

func read(ctx context.Context, f folder.Folder, files []string, guessed bool) (*schema.Database, error) {
	l, err := arrange(files)
	if err != nil {
		return nil, err
	}
	state := newDatabase()
	scripts := l.scripts(f, state, guessed)
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(scripts) && ctx.Err() == nil; i += workers {
				if err := scripts[i].parse(f, l.flyway); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, s := range scripts {
		if s.unread != nil {
			(&editor{database: state, at: s.unread.At}).anything(s.unread.Reason)
		}
		replay(ctx, state, s.batches, s.unsure)
	}
	// Numbers that are no order to run in are those of a declared schema, and one name alone may be a dump's.
	if guessed && !l.flyway && (state.misordered || len(files) == 1 && state.inDoubt()) {
		return nil, ctx.Err()
	}
	db := &schema.Database{FromFiles: true, Statements: true}
	l.describe(db, guessed)
	db.Notes = append(db.Notes, state.notes...)
	folder.Assemble(db, state.files())
	return db, ctx.Err()
}

// inOtherLanguage matches the migrations that Flyway runs and that are not SQL.
var inOtherLanguage = regexp.MustCompile(`^(?:V\d[\d._]*|R)__.*\.(?:java|kt|scala|ps1|bat|cmd|sh|bash|py)$`)

func (l layout) scripts(f folder.Folder, state *database, guessed bool) (scripts []script) {
	listed, configured := map[string]bool{}, map[string]bool{}
	for _, file := range l.run {
		if dir := path.Dir(file); l.flyway && !listed[dir] {
			listed[dir] = true
			entries, _ := f.Files.ReadDir(dir) // the walk has just read it
			for _, entry := range entries {
				name := path.Join(dir, entry.Name())
				if inOtherLanguage.MatchString(entry.Name()) {
					state.gaps = append(state.gaps, schema.Problem{At: schema.Position{File: name}, Reason: "this migration is not SQL, so what it does is not known"})
				}
				configured[name] = strings.HasSuffix(name, ".conf")
			}
		}
		s := script{path: file}
		if configured[file+".conf"] {
			if settings, err := f.Files.ReadFile(file + ".conf"); err != nil || strings.Contains(string(settings), "shouldExecute") {
				s.unsure = "shouldExecute in this script's .conf file may keep it from running"
			}
		}
		scripts = append(scripts, s)
	}
	for _, file := range l.strays {
		if guessed {
			scripts = append(scripts, script{path: file, unsure: "this file is among Flyway migrations and is not named like one; move it, or write migrations:PATH to leave it out"})
		}
	}
	return scripts
}

func (s *script) parse(f folder.Folder, flyway bool) error {
	text, unread, err := f.Text(s.path)
	if s.unread = unread; err == nil && unread == nil {
		s.batches = tsql.ParseBatches(s.path, tsql.FillVariables(fillPlaceholders(text, flyway, f.Variables), f.Variables))
	}
	return err
}

var flywayPlaceholder, dbUpVariable = regexp.MustCompile(`\$\{([\w:-]+)\}(\]?\.)?`), regexp.MustCompile(`\$([\w-]+)\$()`)

// fillPlaceholders does as the tools do, in strings too. One with no value that stands for a schema becomes a sqlcmd variable.
func fillPlaceholders(text string, flyway bool, values map[string]string) string {
	form := dbUpVariable
	if flyway {
		form = flywayPlaceholder
	}
	if !strings.Contains(text, "$") {
		return text
	}
	return form.ReplaceAllStringFunc(text, func(use string) string {
		parts := form.FindStringSubmatch(use)
		switch value, given := values[strings.ToLower(parts[1])]; {
		case given:
			return value + parts[2]
		case parts[1] == "flyway:defaultSchema":
			return schema.DefaultSchema + parts[2]
		case parts[2] != "":
			return "$(" + parts[1] + ")" + parts[2]
		}
		return use
	})
}

func (l layout) describe(db *schema.Database, guessed bool) {
	if len(l.run) == 0 {
		return
	}
	tool := "DbUp"
	if l.flyway {
		tool = "Flyway"
	} else if first, second := l.outOfOrder(); first != "" {
		db.AddNote("", "%s ran before %s, as DbUp sorts names as text; pad the numbers with zeros if that is not meant.", first, second)
	}
	db.AddNote("", "%s replayed in %s's order, ending with %s.", english.Plural(len(l.run), "migration was", "migrations were"), tool, l.run[len(l.run)-1])
	left := l.skipped
	if !guessed {
		left = slices.Concat(left, l.strays)
	}
	if len(left) > 0 {
		db.AddNote("", "%s, as not run on a new database: %s.", english.Plural(len(left), "file was left out", "files were left out"), folder.List(left))
	}
}

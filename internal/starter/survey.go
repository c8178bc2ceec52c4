// Package starter looks at a repository, and writes its first sqlparity.yaml.
package starter

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/schema/source/migrations"
	"github.com/sqlparity/sqlparity/internal/schema/source/snapshot"
)

// Kind is what a path holds.
type Kind string

// The kinds, as people read them.
const (
	fabricItem Kind = "a Fabric item"
	project    Kind = "a SQL project"
	scripts    Kind = ".sql files"
	history    Kind = "migrations"
	recorded   Kind = "a snapshot"
	dbt        Kind = "a dbt project"
	sqlMesh    Kind = "a SQLMesh project"
	database   Kind = "a database file"
)

// Finding is something that sqlparity can read. Its path is from the top, with forward slashes.
type Finding struct {
	Path string
	Kind Kind
}

// mostFolders keeps a run in a home folder short.
const mostFolders = 50_000

// generated folders hold what a build or an installer put there.
var generated = []string{"bin", "obj", "target", "node_modules", "dbt_packages", "site-packages", "vendor", "schema-compare"}

type survey struct {
	top     string
	found   []Finding
	folders int
}

// walk returns the .sql files below a folder that belong to nothing that it found. Under claimed, there are none.
func (s *survey) walk(ctx context.Context, dir string, claimed bool) (loose []string) {
	if s.folders++; s.folders > mostFolders || ctx.Err() != nil {
		return nil
	}
	// A folder that cannot be read has nothing to suggest.
	entries, _ := os.ReadDir(filepath.Join(s.top, dir))
	if kind := s.kindOf(dir, entries); kind != "" && !claimed {
		s.found, claimed = append(s.found, Finding{dir, kind}), true
	}
	for _, entry := range entries {
		name, below := entry.Name(), path.Join(dir, entry.Name())
		switch {
		case name[0] == '.' || !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		case entry.IsDir() && !slices.Contains(generated, strings.ToLower(name)):
			loose = append(loose, s.walk(ctx, below, claimed)...)
		case !entry.Type().IsRegular():
		case !claimed && strings.EqualFold(path.Ext(name), ".sql"):
			loose = append(loose, below)
		case location.DatabaseFile(name) && isDatabase(filepath.Join(s.top, below)):
			s.found = append(s.found, Finding{below, database})
		}
	}
	return s.claim(dir, loose)
}

// objectFolder is a part of a schema, which is then the folder above.
var objectFolder = regexp.MustCompile(`(?i)^(?:dbo|schemas|security|tables|views|functions|(?:stored[ _]?)?procedures)$`)

// claim takes loose files for migrations where their names say so, and else for one schema in each folder at the top.
func (s *survey) claim(dir string, loose []string) []string {
	switch {
	case loose == nil:
		return nil
	case migrations.Recognised(loose):
		s.found = append(s.found, Finding{commonFolder(loose), history})
	case !strings.Contains(dir, "/") && !objectFolder.MatchString(dir):
		s.found = append(s.found, Finding{commonFolder(loose), scripts})
	default:
		return loose
	}
	return nil
}

func commonFolder(files []string) string {
	dir := path.Dir(files[0])
	for dir != "." && slices.ContainsFunc(files, func(file string) bool { return !strings.HasPrefix(file, dir+"/") }) {
		dir = path.Dir(dir)
	}
	return dir
}

func (s *survey) kindOf(dir string, entries []fs.DirEntry) Kind {
	has := func(patterns ...string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool {
				matches, _ := path.Match(pattern, strings.ToLower(entry.Name()))
				return matches
			})
		})
	}
	switch {
	case has("dbt_project.yml"):
		return dbt
	case has("config.yaml", "config.yml", "config.py") && has("models") && has("audits", "macros", "seeds"):
		return sqlMesh
	case has("manifest.json") && snapshot.Claims(filepath.Join(s.top, dir)):
		return recorded
	case slices.Contains([]string{".warehouse", ".sqldatabase"}, strings.ToLower(path.Ext(dir))):
		return fabricItem
	case has("*.sqlproj"):
		return project
	}
	return ""
}

// isDatabase goes by the first bytes, since many files end in .db.
func isDatabase(name string) bool {
	head, _ := datafile.Head(name)
	return datafile.IsSQLite(head) || datafile.IsDuckDB(head)
}

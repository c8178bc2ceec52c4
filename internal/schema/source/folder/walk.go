package folder

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/source/snapshot"
)

// exclusion is why a .sql file is not read.
type exclusion string

const (
	included     exclusion = ""
	buildOutput  exclusion = "build output under bin or obj"
	deployScript exclusion = "pre- or post-deployment scripts"
	notBuilt     exclusion = "left out of the project's build"
)

// listing is what a walk of a folder found. Paths are relative, with forward slashes.
type listing struct {
	files    []string
	ignored  map[exclusion][]string
	projects []*project
	// optionsOff has the SET options that a project turns off for a file.
	optionsOff map[string][]string
	// logs are .refactorlog files.
	logs []string
	// snapshots are sub-folders, which are sides of their own.
	snapshots []string
	// links lead to what is surely no part of the side, and could not be followed.
	links []string
	gaps  []schema.Problem
}

type walker struct {
	Folder
	listing
	// visited holds real paths, so that links neither loop nor read a folder twice.
	visited map[string]bool
}

func newWalker(folder Folder) *walker {
	return &walker{Folder: folder, listing: listing{ignored: map[exclusion][]string{}, optionsOff: map[string][]string{}}, visited: map[string]bool{}}
}

func walk(folder Folder) listing {
	w := newWalker(folder)
	w.dir(".", nil, false)
	slices.Sort(w.files)
	return w.listing
}

func (w *walker) dir(rel string, owner *project, isOutput bool) {
	id := identity(w.Files, rel)
	if w.visited[id] || w.skip[rel] {
		return
	}
	w.visited[id] = true
	entries, err := w.Files.ReadDir(rel)
	if err != nil {
		w.gaps = append(w.gaps, unreadable(rel, err))
		return
	}
	if !isOutput && w.File == "" {
		if own := w.project(rel, entries); own != nil {
			owner = own
			w.projects = append(w.projects, own)
		}
	}
	for _, entry := range entries {
		w.entry(path.Join(rel, entry.Name()), entry.Type(), owner, isOutput)
	}
}

func (w *walker) entry(rel string, mode fs.FileMode, owner *project, isOutput bool) {
	name := strings.ToLower(path.Base(rel))
	// macOS leaves a binary "._name" beside each file on shares and in archives.
	isSQL := path.Ext(name) == ".sql" && !strings.HasPrefix(name, "._")
	if mode&fs.ModeSymlink != 0 {
		info, err := w.Files.Stat(rel)
		if err != nil {
			w.unfollowed(rel, err, isOutput)
			return
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir():
		if snapshot.ClaimsIn(w.Files.ReadFile, rel) {
			w.snapshots = append(w.snapshots, rel)
		} else if name != ".git" && name != ".vs" {
			w.dir(rel, owner, isOutput || name == "bin" || name == "obj")
		}
	case path.Ext(name) == ".refactorlog" && !isOutput && mode.IsRegular() && !strings.HasPrefix(name, "._"):
		w.logs = append(w.logs, rel)
	case !isSQL:
	case isOutput && !owner.names(rel):
		w.ignored[buildOutput] = append(w.ignored[buildOutput], rel)
	case !mode.IsRegular():
		w.gaps = append(w.gaps, schema.Problem{At: schema.Position{File: rel}, Reason: "it is not a regular file"})
	case path.Dir(rel) != "." && w.Generated != nil && w.Generated(rel, w.Files.ReadFile):
	default:
		if why := excluded(rel, owner); why != included {
			w.ignored[why] = append(w.ignored[why], rel)
		} else if w.files = append(w.files, rel); owner != nil {
			w.optionsOff[rel] = owner.optionsOff(rel)
		}
	}
}

// plainFile is a name that no script or folder of scripts has. Folders do have dots, as in Sales.Warehouse.
var plainFile = regexp.MustCompile(`(?i)\.(?:md|txt|rst|pdf|png|jpe?g|svg|ya?ml|toml|csv|sh|ps1|py|gitignore|gitattributes|editorconfig)$`)

// unfollowed accounts for a link that is broken, or is in a commit.
func (w *walker) unfollowed(rel string, err error, isOutput bool) {
	ext := strings.ToLower(path.Ext(rel))
	// A broken link leads nowhere now, so only one named like a script or with no extension is a loss.
	broken := errors.Is(err, fs.ErrNotExist) && ext != "" && ext != ".sql"
	if isOutput || broken || plainFile.MatchString(rel) {
		w.links = append(w.links, rel)
	} else {
		w.gaps = append(w.gaps, unreadable(rel, err))
	}
}

// deployName is narrow, so that a procedure such as usp_PostDeployCheck is still read.
var deployName = regexp.MustCompile(`(?i)(?:^|/|\.)(?:script[-_ ]?)?(?:pre|post)[-_. ]?deploy(?:ment)?(?:[-_. ]?scripts?)?\d*(?:/|\.sql$)`)

var objectFolder = regexp.MustCompile(`(?i)^(?:tables|views|functions|(?:stored ?)?procedures)$`)

func excluded(rel string, owner *project) exclusion {
	if owner != nil {
		if why, decided := owner.decide(rel); decided {
			return why
		}
	}
	if strings.Contains(strings.ToLower(rel), "deploy") && deployName.MatchString(rel) && !objectFolder.MatchString(path.Base(path.Dir(rel))) {
		return deployScript
	}
	return included
}

package app

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/side"
)

// SchemaSide is one side of a schema comparison, as the user gave it.
type SchemaSide struct {
	Path string
	// Environment is an optional label.
	Environment string
}

func (s SchemaSide) read(ctx context.Context) (*schema.Database, error) {
	return side.Folder{Path: s.Path, Generated: isGeneratedScript}.Read(ctx)
}

// hostLike matches a first path element such as sql.example.com, db01,1433 or user:secret@db01.
var hostLike = regexp.MustCompile(`^(?:[^/\\]*[,@;]|[^/\\]{2,}:|[\w-]+(?:\.[\w-]+){2,}(?:[/\\]|$))`)

func (s SchemaSide) check(role string) error {
	info, err := os.Stat(s.Path)
	switch {
	case err != nil && (fault.LooksLikeConnection(s.Path) || hostLike.MatchString(s.Path)):
		return fault.New(fault.SideInvalid, "the %s is not a folder, and this version cannot connect to a database; give a folder of .sql files", role)
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.SnapshotMissing, "the %s folder %q does not exist; give a folder of .sql files", role, printablePath(s.Path))
	case err != nil:
		return fault.New(fault.SideInvalid, "the %s folder %q cannot be opened: %s; fix that and run again", role, printablePath(s.Path), fault.FileCause(err))
	case !info.IsDir():
		return fault.New(fault.SideInvalid, "the %s %q is a file; give the folder that holds the .sql files", role, s.Path)
	case isSnapshot(s.Path):
		// Read as plain scripts, the objects that its manifest lists as skipped would seem absent.
		return fault.New(fault.SideInvalid, "the %s %q is a catalog snapshot, which this version cannot read; give a folder of .sql source files", role, s.Path)
	}
	return nil
}

// printablePath hides the first part of what may be host/database.
func printablePath(path string) string {
	first, rest, found := strings.Cut(filepath.ToSlash(path), "/")
	if _, err := os.Stat(first); !found || first == "" || rest == "" || strings.Contains(rest, "/") || err == nil {
		return path
	}
	return ".../" + rest
}

func isSnapshot(dir string) bool {
	var manifest struct {
		Snapshot bool `json:"coop_catalog_snapshot"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	return err == nil && json.Unmarshal(data, &manifest) == nil && manifest.Snapshot
}

func (s SchemaSide) emptyError(role string, db *schema.Database, bothEmpty bool) error {
	found := "it has no .sql file"
	if len(db.Notes) > 0 {
		found = strings.TrimSuffix(db.Notes[0].Text, ".")
	}
	next := "check the path, or pass --allow-empty for a first deployment"
	if bothEmpty {
		next = "neither does the target, so there is nothing to compare; check the paths"
	}
	return fault.New(fault.SideInvalid, "the %s folder %q holds no object (%s); %s", role, s.Path, found, next)
}

// labels names the sides. Equal folder names give way to the nearest parent folders that differ.
func labels(source, target SchemaSide) (string, string) {
	a, b := source.nameParts(), target.nameParts()
	nameA, nameB := source.name(), target.name()
	if !strings.EqualFold(nameA, nameB) {
		return nameA, nameB
	}
	for i, j := len(a)-2, len(b)-2; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if !strings.EqualFold(a[i], b[j]) && a[i] != "" && b[j] != "" {
			return a[i], b[j]
		}
	}
	return nameA + " (source)", nameB + " (target)"
}

func (s SchemaSide) name() string {
	parts := s.nameParts()
	return parts[len(parts)-1]
}

func (s SchemaSide) nameParts() []string {
	if s.Environment != "" {
		return []string{s.Environment}
	}
	path, err := filepath.Abs(s.Path)
	if err != nil {
		path = s.Path
	}
	return strings.Split(filepath.ToSlash(path), "/")
}

package snapshot

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
)

// Written describes a snapshot, by the figures in its manifest.
type Written struct {
	TakenAt string
	Objects Counts
	Files   int
	// Skipped counts the objects that have no file in coop's layout. Unread are those among them that have none at all.
	Skipped     int
	Unread      []string
	Unavailable []string
	// Changed and Removed count the object files that this refresh touched.
	Changed, Removed int
}

// Existing describes what a refresh would replace.
type Existing struct {
	Database string
	Files    int
}

// CheckOutput refuses a path that holds anything but a snapshot. It touches nothing.
func CheckOutput(dir string) (Existing, error) {
	old, err := previous(dir)
	if err != nil {
		return Existing{}, err
	}
	return Existing{old.Target.Database, len(old.allFiles())}, nil
}

// previous returns the manifest of the snapshot in dir, or an empty one if dir is missing or empty.
func previous(dir string) (*manifest, error) {
	old := &manifest{}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fault.New(fault.OutputNotSnapshot, "--out %s is a file; give a new folder, or one that holds a snapshot", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, atomicfile.Unwritable(dir, err)
	}
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !atomicfile.IsDraft(e.Name()) }) {
		return old, nil
	}
	data, _ := os.ReadFile(filepath.Join(dir, manifestName))
	if json.Unmarshal(data, old) != nil || !old.Coop {
		return nil, fault.New(fault.OutputNotSnapshot, "--out %s holds files but is not a snapshot, and was left as it is; give a new or empty folder", dir)
	}
	if old.Own != nil && old.Own.FormatVersion > formatVersion {
		return nil, fault.New(fault.OutputNotSnapshot, "--out %s was written by a newer sqlparity, and was left as it is; upgrade", dir)
	}
	return old, nil
}

// allFiles lists the object files that a manifest owns.
func (m *manifest) allFiles() []string {
	files := m.Files
	if m.Own != nil {
		files = slices.Concat(files, m.Own.Files)
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !fs.ValidPath(file) || path.Ext(file) != ".sql" })
}

// Write makes dir a snapshot of db. The files of unchanged objects are not touched.
func Write(dir string, db *schema.Database, takenAt string) (Written, error) {
	old, err := previous(dir)
	if err != nil {
		return Written{}, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Written{}, atomicfile.Unwritable(dir, err)
	}
	// No path in a manifest, and no link in the folder, can lead out of a root.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Written{}, atomicfile.Unwritable(dir, err)
	}
	defer root.Close()

	l := newLayout(db, takenAt)
	stale := slices.DeleteFunc(old.allFiles(), func(file string) bool { return l.texts[file] != "" || file == unfinishedFile })
	// Where case is ignored, a stale file can be the very file that a new name would find unchanged.
	going := map[string]bool{}
	for _, file := range stale {
		going[strings.ToLower(file)] = true
	}
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(l.texts)), func(file string) bool {
		current, err := root.ReadFile(file)
		return err == nil && !going[strings.ToLower(file)] && timeless(string(current)) == timeless(l.texts[file])
	})

	if len(stale)+len(changed) > 0 {
		if err := putManifest(dir, l.unfinished(stale)); err != nil {
			return Written{}, err
		}
		if err := l.replace(root, stale, changed); err != nil {
			return Written{}, err
		}
	}
	written := l.summary()
	written.Changed, written.Removed = len(slices.DeleteFunc(changed, func(file string) bool { return path.Ext(file) != ".sql" })), len(stale)
	return written, putManifest(dir, &l.manifest)
}

var takenLine = regexp.MustCompile(`^(-- coop catalog snapshot: [^\n]*\n)-- target: [^\n]*\n--[^\n]*\n`)

// timeless leaves out the time of a file, and the line endings that a checkout may have changed.
func timeless(text string) string {
	return takenLine.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "$1")
}

// unfinishedFile is listed and never written, so that coop too refuses a refresh that did not end.
const unfinishedFile = "refresh-did-not-finish.sql"

// unfinished is the manifest while files change. It owns the old files and the
// new, so that the next refresh can clear up after one that was killed.
func (l *layout) unfinished(stale []string) *manifest {
	m := l.manifest
	m.Files = append([]string{unfinishedFile}, l.Files...)
	m.Own = &extension{FormatVersion: formatVersion, Writing: true, Files: slices.Concat(l.Own.Files, stale)}
	return &m
}

func putManifest(dir string, m *manifest) error {
	return atomicfile.WriteAll(dir, atomicfile.File{Name: manifestName, Data: m.encode()})
}

func (l *layout) replace(root *os.Root, stale, changed []string) error {
	for _, file := range stale {
		// What cannot be reached inside the folder is not ours to remove.
		if info, err := root.Lstat(file); err != nil || info.IsDir() {
			continue
		}
		if err := root.Remove(file); err != nil {
			return atomicfile.Unwritable(filepath.Join(root.Name(), file), err)
		}
		// This succeeds only once the folder is empty.
		if info, err := root.Lstat(path.Dir(file)); err == nil && info.IsDir() {
			_ = root.Remove(path.Dir(file))
		}
	}
	for _, file := range changed {
		// Removing first keeps the write from following a link to another file.
		_ = root.Remove(file)
		err := root.MkdirAll(path.Dir(file), 0o777)
		if err == nil {
			err = root.WriteFile(file, []byte(l.texts[file]), 0o666)
		}
		if err != nil {
			return atomicfile.Unwritable(filepath.Join(root.Name(), file), err)
		}
	}
	return nil
}

func (l *layout) summary() Written {
	written := Written{TakenAt: l.TakenAt, Objects: l.Objects, Files: len(l.Files), Skipped: len(l.Skipped), Unavailable: l.Unavailable}
	for _, e := range l.Own.Objects {
		if e.Unread != "" {
			written.Unread = append(written.Unread, e.name().String()+": "+e.Unread)
		}
	}
	return written
}

package dataset

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/location"
)

// Disk is the Store of this machine.
type Disk struct {
	// Allow, if set, accepts the paths that may be looked at.
	Allow func(path string) bool
}

// errForbidden does not tell whether anything is there.
const errForbidden smallfile.Refusal = "it is not among the files that are served"

// Place names a folder or a file.
func (d Disk) Place(at, name string) Place {
	return Place{Store: d, Path: resolved(at), Name: filepath.ToSlash(name)}
}

func resolved(at string) string {
	if absolute, err := filepath.Abs(at); err == nil {
		at = absolute
	}
	if target, err := filepath.EvalSymlinks(at); err == nil {
		at = target
	}
	return filepath.ToSlash(at)
}

func (d Disk) forbids(at string) bool { return d.Allow != nil && !d.Allow(filepath.FromSlash(at)) }

// Has reports whether anything that may be looked at is at a path.
func (d Disk) Has(at string) bool { return !d.forbids(at) && location.Exists(at) }

// List follows links.
func (d Disk) List(_ context.Context, folder string) ([]Entry, error) {
	if d.forbids(folder) {
		return nil, errForbidden
	}
	found, err := os.ReadDir(folder)
	entries := make([]Entry, len(found))
	for i, own := range found {
		entry, at, linked := &entries[i], folder+"/"+own.Name(), !own.IsDir() && !own.Type().IsRegular()
		*entry = Entry{Name: own.Name(), Folder: own.IsDir(), Size: -1}
		if linked && d.forbids(at) {
			continue
		}
		if info, err := os.Stat(at); err == nil {
			entry.Folder, entry.Size, entry.Modified = info.IsDir(), info.Size(), info.ModTime()
		}
		if linked && entry.Folder {
			entry.Link = resolved(at)
		}
	}
	return entries, err
}

func (d Disk) Read(_ context.Context, at string) ([]byte, error) {
	if d.forbids(at) {
		return nil, errForbidden
	}
	return smallfile.ReadListed(at)
}

// Local copies nothing. Its error is an *fs.PathError.
func (d Disk) Local(_ context.Context, paths []string) ([]string, error) {
	local := make([]string, len(paths))
	for i, at := range paths {
		if d.forbids(at) {
			return nil, &fs.PathError{Path: at, Err: errForbidden}
		}
		info, err := os.Stat(at)
		if err == nil && !info.Mode().IsRegular() {
			err = smallfile.ErrNotRegular
		}
		if err != nil {
			return nil, &fs.PathError{Path: at, Err: err}
		}
		local[i] = filepath.FromSlash(at)
	}
	return local, nil
}

// Path takes file:///a/b and /a/b, and no other machine's share.
func (Disk) Path(address *url.URL) (string, bool) {
	at := path.Clean(address.Path)
	if drive := strings.TrimPrefix(at, "/"); filepath.VolumeName(drive) != "" {
		at = drive
	}
	return at, (address.Scheme == "file" || address.Scheme == "") && address.Host == "" && address.Opaque == "" && !strings.Contains(at, `\`)
}

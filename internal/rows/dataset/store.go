package dataset

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// Store is where a table's files are. A path is a full one in the store, with slashes between its parts.
// An error is a *fault.Error, or one that fault.FileCause can word.
type Store interface {
	// List returns what is directly in a folder, by name. For a folder that is not there it may return nothing.
	List(ctx context.Context, folder string) ([]Entry, error)
	// Read returns a small file. It may be called from several goroutines.
	Read(ctx context.Context, path string) ([]byte, error)
	// Local returns where each of the files is on this machine, whole, until the request ends.
	Local(ctx context.Context, paths []string) ([]string, error)
	// Path returns that of an absolute address in a Delta log, unless it is in another store.
	Path(address *url.URL) (string, bool)
}

// Entry is a file or a folder.
type Entry struct {
	Name   string
	Folder bool
	// Size is -1 if it cannot be told.
	Size     int64
	Modified time.Time
	// Link is where a link to a folder leads.
	Link string
}

// Place is a file or a folder in a store.
type Place struct {
	Store Store
	// Path is never printed. Name is what messages call the place.
	Path, Name string
	// Pattern, if set, chooses among the files below the folder.
	Pattern string
}

// Join goes down by a relative path.
func (p Place) Join(relative string) Place {
	if relative == "" {
		return p
	}
	return Place{Store: p.Store, Path: path.Join(p.Path, relative), Name: strings.TrimPrefix(strings.TrimSuffix(p.Name, "/")+"/"+relative, "./")}
}

// String is the name, with any pattern.
func (p Place) String() string {
	if p.Pattern == "" {
		return p.Name
	}
	return p.Join(p.Pattern).Name
}

func (p Place) list(ctx context.Context) ([]Entry, error) {
	entries, err := p.Store.List(ctx, p.Path)
	return entries, cmp.Or(ctx.Err(), p.failure("list", err))
}

func (p Place) read(ctx context.Context) ([]byte, error) {
	data, err := p.Store.Read(ctx, p.Path)
	return data, cmp.Or(ctx.Err(), p.failure("read", err))
}

// File returns where a file is on this machine. What is wrong with one on the disk is left for its reader to say.
func (p Place) File(ctx context.Context) (string, error) {
	if _, onDisk := p.Store.(Disk); onDisk {
		return filepath.FromSlash(p.Path), nil
	}
	local, err := p.Store.Local(ctx, []string{p.Path})
	if err != nil {
		return "", cmp.Or(ctx.Err(), p.failure("read", err))
	}
	return local[0], nil
}

func (p Place) failure(verb string, err error) error {
	if _, ours := errors.AsType[*fault.Error](err); ours || err == nil {
		return err
	}
	return fault.New(fault.FileUnreadable, "cannot %s %s: %s; check it and its permissions", verb, p.Name, fault.FileCause(err))
}

func (p Place) unreadable(format string, args ...any) error {
	return fault.New(fault.TableUnreadable, "cannot read %s: %s", p.String(), fault.Text(format, args...))
}

// mostLinks ends a walk among folders that link to each other, in which the paths multiply.
const mostLinks = 1000

// Walk gives visit the relative path and the entries of a folder, and goes on into the folders that it returns.
// A link back to a folder above is passed over.
func (p Place) Walk(ctx context.Context, visit func(folder string, entries []Entry) (enter []Entry, err error)) error {
	links := 0
	var walk func(folder string, above []string) error
	walk = func(folder string, above []string) error {
		entries, err := p.Join(folder).list(ctx)
		if err == nil {
			entries, err = visit(folder, entries)
		}
		if remote, ok := p.Store.(*Remote); ok && err == nil {
			remote.listAhead(ctx, p.Join(folder).Path, entries)
		}
		for i := 0; i < len(entries) && err == nil; i++ {
			entry := entries[i]
			target := cmp.Or(entry.Link, path.Join(above[len(above)-1], entry.Name))
			if slices.Contains(above, target) {
				continue
			}
			if links += min(len(entry.Link), 1); links > mostLinks {
				return fault.New(fault.FileUnreadable, "%s leads through over %s links to folders, which is the limit; remove those that lead to each other", p.Name, humanize.Comma(mostLinks))
			}
			err = walk(path.Join(folder, entry.Name), append(above, target))
		}
		return err
	}
	return walk("", []string{p.Path})
}

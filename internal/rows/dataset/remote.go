package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/connect/storage"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/smallfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

// Remote is the Store of a bucket, for one request. A path is a key with a slash before it.
// It lists a folder and fetches a file once, so two sides in one bucket see the same and share their copies.
type Remote struct {
	Bucket *storage.Bucket
	// Progress is told what is being fetched.
	Progress func(step string)

	mutex    sync.Mutex
	dir      tempdir.Dir
	listings map[string][]Entry
	// versions are those that files had when they were first seen. No other is fetched.
	versions map[string]string
	copies   map[string]func() (string, error)
	broken   error
}

// NewRemote makes no folder until a file is fetched.
func NewRemote(bucket *storage.Bucket, progress func(step string)) *Remote {
	return &Remote{Bucket: bucket, Progress: progress, listings: map[string][]Entry{}, versions: map[string]string{}, copies: map[string]func() (string, error){}}
}

// Close removes what was fetched.
func (r *Remote) Close() { r.dir.Remove() }

// Broken is the first failure of the connection. What a folder is may have been decided without that answer.
func (r *Remote) Broken() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.broken
}

// note runs with the mutex held.
func (r *Remote) note(err error) {
	if r.broken == nil && fault.Is(err, fault.ConnectionFailed) {
		r.broken = err
	}
}

func (r *Remote) place(at string) Place {
	return Place{Store: r, Path: at, Name: r.Bucket.Name(at[1:])}
}

// Find tells what a key names: a file, or else a folder or a pattern.
func (r *Remote) Find(ctx context.Context, key string, folderOnly bool) (at Place, isFile bool, err error) {
	at = r.place("/" + key)
	var file storage.Object
	asFile := fs.ErrNotExist
	if !folderOnly && key != "" {
		// An empty object may mark a folder, and a sign-in may be refused a key that is not there.
		file, asFile = r.Bucket.Stat(ctx, key)
		if asFile == nil {
			r.versions[at.Path] = cmp.Or(r.versions[at.Path], file.Version)
		}
		if asFile == nil && file.Size > 0 || asFile != nil && !errors.Is(asFile, fs.ErrNotExist) && !fault.Is(asFile, fault.FileUnreadable) {
			return at, true, asFile
		}
	}
	// A folder's own name may hold a bracket.
	for folder := at; ; {
		entries, err := r.List(ctx, folder.Path)
		switch {
		case len(entries) > 0:
			return folder, false, nil
		case asFile == nil && path.Ext(key) != "":
			return at, true, nil
		case IsPattern(folder.Path) && (err == nil || fault.Is(err, fault.FileUnreadable)):
			pattern := path.Join(path.Base(folder.Path), folder.Pattern)
			folder = r.place(path.Dir(folder.Path))
			folder.Pattern = pattern
		case err != nil:
			return at, false, err
		case fault.Is(asFile, fault.FileUnreadable):
			return at, false, asFile
		default:
			return at, false, fault.New(fault.FileMissing, "there is no file in or at %s; check the path and its case", at.Name)
		}
	}
}

// List asks the service once for each folder.
func (r *Remote) List(ctx context.Context, folder string) ([]Entry, error) {
	r.mutex.Lock()
	entries, known := r.listings[folder]
	broken := r.broken
	r.mutex.Unlock()
	if known || broken != nil {
		return entries, broken
	}
	r.Progress("listing " + r.place(folder).Name)
	objects, err := r.Bucket.List(ctx, folder[1:])
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.note(err); err != nil {
		return nil, err
	}
	for _, object := range objects {
		entries = append(entries, Entry{Name: object.Name, Folder: object.Folder, Size: object.Size, Modified: object.Modified})
		at := path.Join(folder, object.Name)
		r.versions[at] = cmp.Or(r.versions[at], object.Version)
	}
	r.listings[folder] = entries
	return entries, nil
}

// listAhead lists at once the folders that a walk is about to enter. The walk meets any error itself.
func (r *Remote) listAhead(ctx context.Context, parent string, folders []Entry) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(storage.Parallel)
	for _, folder := range folders {
		group.Go(func() error {
			_, err := r.List(ctx, path.Join(parent, folder.Name))
			return err
		})
	}
	_ = group.Wait()
}

func (r *Remote) Read(ctx context.Context, at string) ([]byte, error) {
	r.Progress("fetching " + r.place(at).Name)
	local, err := r.copyOf(ctx, at, func(int) {})
	if err != nil {
		return nil, err
	}
	return smallfile.ReadListed(local)
}

// Local fetches the files in parallel. Its error for one that is not there is an *fs.PathError.
func (r *Remote) Local(ctx context.Context, paths []string) ([]string, error) {
	local := make([]string, len(paths))
	var files, bytes atomic.Int64
	report := func(more int) {
		const step = 1 << 20
		if total := bytes.Add(int64(more)); more == 0 || total%step < int64(more) {
			r.Progress(fmt.Sprintf("fetching: %s of %s files done, %s", humanize.Comma(files.Load()), humanize.Comma(int64(len(paths))), humanize.Bytes(uint64(total)))) //nolint:gosec // It is a count.
		}
	}
	report(0)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(storage.Parallel)
	for i := 0; i < len(paths) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			if local[i], err = r.copyOf(running, paths[i], report); err == nil {
				files.Add(1)
				report(0)
			}
			return err
		})
	}
	return local, cmp.Or(group.Wait(), ctx.Err())
}

// extension is all that a copy keeps of a key, which could otherwise lead out of the folder.
var extension = regexp.MustCompile(`(?i)\.[a-z0-9]{1,10}(\.gz)?$`)

// copyOf gives a path only once the whole file is there.
func (r *Remote) copyOf(ctx context.Context, at string, arrived func(bytes int)) (_ string, err error) {
	r.mutex.Lock()
	if r.dir.Path == "" {
		r.dir, err = tempdir.New()
	}
	fetch := r.copies[at]
	if fetch == nil && err == nil {
		local, version := filepath.Join(r.dir.Path, strconv.Itoa(len(r.copies))+extension.FindString(at)), r.versions[at]
		fetch = sync.OnceValues(func() (string, error) { return local, r.download(ctx, at, version, local, arrived) })
		r.copies[at] = fetch
	}
	r.mutex.Unlock()
	if err != nil {
		return "", noRoom(err)
	}
	return fetch()
}

func (r *Remote) download(ctx context.Context, at, version, local string, arrived func(bytes int)) error {
	file, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return noRoom(err)
	}
	err = r.Bucket.Download(ctx, at[1:], version, counted{file, arrived})
	if err = cmp.Or(err, noRoom(file.Close())); errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Path: at, Err: err}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.note(err)
	return err
}

// counted tells of the bytes that are written to a file.
type counted struct {
	file    *os.File
	arrived func(bytes int)
}

func (c counted) WriteAt(p []byte, offset int64) (int, error) {
	n, err := c.file.WriteAt(p, offset)
	c.arrived(n)
	return n, noRoom(err)
}

func noRoom(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.OutputUnwritable, "cannot keep a fetched file in the temporary folder: %s; set TMPDIR to a folder with room for the tables", fault.FileCause(err))
}

// Path takes an address in the same bucket, in any of its forms.
func (r *Remote) Path(address *url.URL) (string, bool) {
	return path.Clean("/" + strings.TrimPrefix(address.Path, "/")), address.Scheme+address.Host == "" || r.Bucket.Holds(address)
}

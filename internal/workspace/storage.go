package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/storage"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
)

// stored is a file, a folder or a pattern in object storage.
type stored struct {
	dataset.Place
	remote *dataset.Remote
	isFile bool
	// shown is the address without its account, host or signature.
	shown string
}

// inStorage is false for a query, whose name is only its label.
func (t TableSide) inStorage() bool { return storage.Names(t.Name) && t.Query == "" }

// inStorage finds what an address names, and fetches nothing yet. role is such as "the target".
func (s *Session) inStorage(ctx context.Context, role, text string, identity Identity) (at stored, err error) {
	tenant := identity.or(s.Identity).Tenant
	if at, known := s.found[[2]string{text, tenant}]; known {
		return at, nil
	}
	if at, err = s.findInStorage(ctx, text, tenant); err != nil {
		return at, about(role, err)
	}
	if s.found == nil {
		s.found = map[[2]string]stored{}
	}
	s.found[[2]string{text, tenant}] = at
	return at, nil
}

func (s *Session) findInStorage(ctx context.Context, text, tenant string) (at stored, err error) {
	if s.Served != nil {
		// A request would read with the server's credentials.
		return at, fault.New(fault.SideInvalid, "a server offers nothing in object storage")
	}
	address, err := storage.Parse(text)
	if err != nil {
		return at, err
	}
	if at.shown = address.String(); at.shown == strings.TrimSuffix(text, "/") {
		s.typed = slices.DeleteFunc(s.typed, func(typed string) bool { return typed == text })
	}
	bucket, key, err := storage.Open(ctx, address, storage.Options{
		Timeout: s.ConnectTimeout, CAFile: s.CAFile, TrustCertificate: s.TrustCertificate, Tokens: s.tokens, Tenant: tenant,
	})
	if err == nil {
		at.remote = s.remoteOf(bucket)
		at.Place, at.isFile, err = at.remote.Find(ctx, key, address.Folder)
	}
	return at, err
}

// remoteOf returns the session's one store for a bucket.
func (s *Session) remoteOf(bucket *storage.Bucket) *dataset.Remote {
	i := slices.IndexFunc(s.remotes, func(known *dataset.Remote) bool { return known.Bucket.Same(bucket) })
	if i < 0 {
		i, s.remotes = len(s.remotes), append(s.remotes, dataset.NewRemote(bucket, s.report))
	}
	return s.remotes[i]
}

func (s *Session) report(step string) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	if s.Progress != nil {
		s.Progress(step)
	}
}

// storageSide fetches the files of a side.
func (s *Session) storageSide(ctx context.Context, role string, given TableSide) (Side, error) {
	at, err := s.inStorage(ctx, "the "+role, given.Name, given.Identity)
	if err != nil {
		return Side{}, err
	}
	given.Name = at.shown
	return s.placedSide(ctx, given, tableFile{at.Place, !at.isFile})
}

// placedSide opens a file or a folder in any store. What it fetches lasts as long as this session, whichever found the place.
func (s *Session) placedSide(ctx context.Context, given TableSide, at tableFile) (side Side, err error) {
	if remote, ok := at.Store.(*dataset.Remote); ok {
		remote = s.remoteOf(remote.Bucket)
		at.Store = remote
		defer func() { err = cmp.Or(remote.Broken(), err) }()
	}
	if at.folder {
		return s.datasetSide(ctx, given, at.Place)
	}
	local, err := at.File(ctx)
	if err != nil {
		return side, err
	}
	return s.fileSide(given, local, at.Name)
}

// listStorage fills a set with the tables of a folder in storage. connection is its name in sqlparity.yaml, if it has one.
func (s *Session) listStorage(ctx context.Context, set *TableSet, text, connection string) error {
	role := cmp.Or(set.given.role, "the folder")
	at, err := s.inStorage(ctx, role, text, set.given.Identity)
	switch {
	case err != nil:
		return err
	case at.isFile || at.Pattern != "":
		return fault.New(fault.SideInvalid, "%s is one data file or a pattern; give its folder, or compare it with table-diff", role)
	}
	set.MayHide = at.remote.Bucket.MayHide()
	err = s.listFolder(ctx, set, at.Place, cmp.Or(connection, path.Base(at.shown)))
	return cmp.Or(at.remote.Broken(), err)
}

// ProbeStorage says what an address names, and fetches no more than a byte.
func (s *Session) ProbeStorage(ctx context.Context, text string) (string, error) {
	at, err := s.inStorage(ctx, "the side", text, Identity{})
	if at.isFile {
		return "the file " + at.Name + " can be read", err
	}
	return "the folder " + at.Name + " can be listed", err
}

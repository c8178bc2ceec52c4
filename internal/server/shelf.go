package server

import (
	"crypto/rand"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

// shelfLimits bound what is kept for the page. Beyond them, the result that was read longest ago goes first.
type shelfLimits struct {
	results int
	bytes   int64
	unread  time.Duration
}

var defaultShelfLimits = shelfLimits{results: 20, bytes: 2_000_000_000, unread: 30 * time.Minute}

// shelf holds results whose differing rows lie in private folders.
type shelf struct {
	shelfLimits
	mutex sync.Mutex
	// items are in the order of their last use.
	items []*shelved
}

type shelved struct {
	// id cannot be guessed, so a client reads only its own results.
	id     string
	result *sqlparity.TableResult
	dir    tempdir.Dir
	bytes  int64
	expiry *time.Timer
}

// put takes over a result's folder. It returns no id for one that is too large by itself.
func (s *shelf) put(result *sqlparity.TableResult, dir tempdir.Dir) (id string) {
	item := &shelved{id: rand.Text(), result: result, dir: dir}
	entries, _ := os.ReadDir(dir.Path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			item.bytes += info.Size()
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if item.bytes > s.bytes {
		dir.Remove()
		return ""
	}
	for len(s.items) >= s.results || s.used()+item.bytes > s.bytes {
		s.drop(s.items[0])
	}
	item.expiry = time.AfterFunc(s.unread, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.drop(item)
	})
	s.items = append(s.items, item)
	return item.id
}

func (s *shelf) used() (bytes int64) {
	for _, item := range s.items {
		bytes += item.bytes
	}
	return bytes
}

// get starts a result's time anew.
func (s *shelf) get(id string) (*shelved, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := slices.IndexFunc(s.items, func(item *shelved) bool { return item.id == id })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the server no longer has the rows of this result; compare again")
	}
	item := s.items[at]
	item.expiry.Reset(s.unread)
	s.items = append(slices.Delete(s.items, at, at+1), item)
	return item, nil
}

func (s *shelf) drop(item *shelved) {
	item.expiry.Stop()
	item.dir.Remove()
	s.items = slices.DeleteFunc(s.items, func(other *shelved) bool { return other == item })
}

func (s *shelf) clear() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for len(s.items) > 0 {
		s.drop(s.items[0])
	}
}

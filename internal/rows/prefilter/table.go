// Package prefilter finds, without a join, the rows of two tables that are identical and alone
// under their key. In most comparisons those are nearly all, and the plan needs only the rest.
//
// The source's rows are entered in a table by the hash of their key, the target's rows claim
// the entries whose row hash they share, and the rows of unclaimed entries are kept. An entry
// has room for only parts of the hashes, so the caller confirms the outcome by their full sums.
package prefilter

import (
	"math/bits"
	"sync/atomic"
)

// An entry is 25 bits of the key's hash, 36 of the row's, and a state. Zero is no entry.
const (
	keyBits   = 25
	keyMask   = 1<<64 - 1<<(64-keyBits)
	stateMask = 7
	shortBits = 21
	rowMask   = 1<<(64-keyBits) - 1 - stateMask
)

// The states of an entry. Those whose rows the plan needs are odd.
const (
	// open has one row of the source.
	open = 1 + iota
	// claimed also has its twin in the target.
	claimed
	// kept stands for rows that need the plan: they differ, or share their key.
	kept
)

// Table may be used from several goroutines, for one kind of pass at a time.
type Table struct {
	entries []uint64
	// InRuns is set if neighbouring keys differ only in the last bits of their hashes. They then
	// get neighbouring places, which spares a trip to memory for most rows of a table in key order.
	InRuns atomic.Bool
	// wanted, once Shortlist has set it, has a bit for the start of each unclaimed entry.
	wanted *[1 << shortBits / 64]uint64
	// Entered, Repeated and Claimed count rows: those of Enter, the ones of them that met their key again, and claims.
	Entered, Repeated, Claimed atomic.Int64
	// Revoked is set if a key came again after its claim. The row that claimed it was then dropped too soon.
	Revoked atomic.Bool
	// Overflowed is set if more rows were entered than there was room for.
	Overflowed atomic.Bool
}

// Size is the number of entries for so many source rows. A fuller table is slower, but a large one must fit in memory.
func Size(rows int64) int64 {
	const spare = 10_000_000
	return rows + max(rows/3, min(rows, spare)) + 8
}

// New takes zeroed memory.
func New(entries []uint64) *Table {
	// A search by strides must reach every place.
	if len(entries)%runStride == 0 {
		entries = entries[1:]
	}
	return &Table{entries: entries}
}

// A run has 32 keys. Where a place is taken, the next to try is beyond the run.
const (
	runBits   = 5
	runMask   = 1<<runBits - 1
	runStride = 37
)

func (s *Table) home(key uint64) int {
	place, _ := bits.Mul64(key&^runMask, uint64(len(s.entries)))
	return s.wrap(int(place + key&runMask))
}

func (s *Table) wrap(at int) int {
	for at >= len(s.entries) {
		at -= len(s.entries)
	}
	return at
}

// fingerprint takes the low bits, since the high ones choose the place.
func fingerprint(key uint64) uint64 { return key << (64 - keyBits) }

// warm reads each key's place. These reads overlap, where the probes would wait for memory one by one.
func (s *Table) warm(keys []uint64) {
	for _, key := range keys {
		atomic.LoadUint64(&s.entries[s.home(key)])
	}
}

// find returns the key's entry, or the empty place where it would go.
func (s *Table) find(key uint64) (place *uint64, entry uint64) {
	wanted := fingerprint(key)
	for at := s.home(key); ; at = s.wrap(at + 1) {
		place = &s.entries[at]
		if entry = atomic.LoadUint64(place); entry == 0 || entry&keyMask == wanted {
			return place, entry
		}
		if s.InRuns.Load() {
			at += runStride - 1
		}
	}
}

// Enter takes the hashes of source rows.
func (s *Table) Enter(keys, rows []uint64) {
	// A table with no empty place would make a search endless.
	if s.Entered.Add(int64(len(keys))) >= int64(len(s.entries)) {
		s.Overflowed.Store(true)
		return
	}
	s.warm(keys)
	var repeated int64
	for i, key := range keys {
		place, entry := s.find(key)
		for entry == 0 && !atomic.CompareAndSwapUint64(place, 0, fingerprint(key)|rows[i]&rowMask|open) {
			place, entry = s.find(key)
		}
		if entry != 0 {
			atomic.StoreUint64(place, entry&keyMask|kept)
			repeated++
		}
	}
	s.Repeated.Add(repeated)
}

// Keep leaves a key that was entered to the plan.
func (s *Table) Keep(key uint64) {
	if place, entry := s.find(key); entry != 0 {
		atomic.StoreUint64(place, entry&keyMask|kept)
	}
}

// Claim takes the hashes of target rows, and sets keep for those that found no twin.
func (s *Table) Claim(keys, rows []uint64, keep []bool) {
	s.warm(keys)
	var claims int64
	for i, key := range keys {
		place, entry := s.find(key)
		twin := fingerprint(key) | rows[i]&rowMask | open
		if entry == twin && atomic.CompareAndSwapUint64(place, twin, entry&keyMask|claimed) {
			claims++
			continue
		}
		keep[i] = true
		if entry != 0 && atomic.SwapUint64(place, entry&keyMask|kept)&stateMask == claimed {
			s.Revoked.Store(true)
		}
	}
	s.Claimed.Add(claims)
}

// ClaimAll stands for a target that is known to have the rows that were entered. It reports whether any is kept.
func (s *Table) ClaimAll() (anyKept bool) {
	var states uint64
	for i, entry := range s.entries {
		// This makes open claimed, with no branch to mispredict.
		s.entries[i] += entry &^ (entry >> 1) & 1
		states |= entry & (entry >> 1)
	}
	return states&1 != 0
}

// Shortlist speeds Unclaimed up, which from then on may be given only keys that were entered.
func (s *Table) Shortlist() {
	s.wanted = new([1 << shortBits / 64]uint64)
	for _, entry := range s.entries {
		// One test, and nearly always false: the state is open or kept.
		if entry&open != 0 {
			s.wanted[entry>>(64-shortBits)/64] |= 1 << (entry >> (64 - shortBits) % 64)
		}
	}
}

// Unclaimed sets keep for the rows that the plan needs.
func (s *Table) Unclaimed(keys []uint64, keep []bool) {
	if s.wanted == nil {
		s.warm(keys)
	}
	for i, key := range keys {
		if bit := fingerprint(key) >> (64 - shortBits); s.wanted == nil || s.wanted[bit/64]>>(bit%64)&1 != 0 {
			_, entry := s.find(key)
			keep[i] = entry&stateMask != claimed
		}
	}
}

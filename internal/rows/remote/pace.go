package remote

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// Tables of over pacedFrom rows are timed on pacedRows of them. A smaller one has too little to gain.
const pacedFrom, pacedRows = 1_000_000, 10_000

// pace is how long a few rows take to hash and to fetch, on both sides at once.
type pace struct {
	// idle is a statement that does next to nothing.
	idle, hashing, fetching time.Duration
	bytes                   int64
}

// favoursStream adds what was not timed: the checksum's other scans, and the embedded engine's work on a stream.
func (p pace) favoursStream(cores int) bool {
	const otherScans, perByte = 1.25, 25 * time.Nanosecond
	return float64(p.fetching-p.idle+time.Duration(p.bytes)*perByte/time.Duration(cores)) < otherScans*float64(p.hashing-p.idle)
}

// streamIsFaster times the link and the servers. A few rows tell nothing of a server that hashes on many cores, and that one wins anyway.
func (s *checksumRun) streamIsFaster(ctx context.Context) (bool, error) {
	if !slices.ContainsFunc(s.Sides[:], func(side *Side) bool { _, one := side.session.(engine.OneThreaded); return one }) {
		return false, nil
	}
	s.Options.Report("timing the servers and the link")
	var p pace
	var bytes [2]int64
	hash := func(count int) func(context.Context, int) error {
		return func(ctx context.Context, i int) error {
			side := s.sides[i]
			hashes := engine.First(side.checksummer, count, fmt.Sprintf("%s AS h FROM %s r", side.checksummer.Hash(side.row), side.source.Relation))
			return side.query(ctx, side.selectFrom([]string{side.checksummer.Sum("h")}, "("+hashes+")", ""), []engine.Type{integer}, func(rows.Row) error { return nil })
		}
	}
	fetch := func(ctx context.Context, i int) error {
		side := s.Sides[i]
		if side.session == nil {
			return nil
		}
		query, types := engine.First(side.checksummer, pacedRows, rows.List(side.selectList())+" FROM "+side.source.Relation+" r"), side.types()
		return side.query(ctx, side.source.Prelude+query, types, func(row rows.Row) error {
			side.fetched++
			for c, value := range row {
				bytes[i] += int64(len(types[c].Value(value).Text)) + 1
			}
			return nil
		})
	}
	took := []*time.Duration{&p.idle, &p.hashing, &p.fetching}
	for i, job := range []func(context.Context, int) error{hash(1), hash(pacedRows), fetch} {
		started := time.Now()
		if err := s.onBothOrFallBack(ctx, job); err != nil {
			return false, err
		}
		*took[i] = time.Since(started)
	}
	p.bytes = bytes[0] + bytes[1]
	return p.favoursStream(runtime.GOMAXPROCS(0)), nil
}

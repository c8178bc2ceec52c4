package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	// A probe sums probeBuckets buckets of about probeRows rows, to learn how much differs before all rows are hashed.
	probeBuckets, probeRows = 2053, 16
	// mostBuckets bounds the memory of the sums, and mostListed the length of a statement.
	mostBuckets, mostListed = 1 << 19, 20_000
	// Beyond mostShare of the rows or mostScans fetches, streaming all of them costs less.
	mostShare, mostScans = 1.0 / 3, 4
)

// checksumRun is one comparison by checksum.
type checksumRun struct {
	*Comparison
	sides [2]hashedSide
	// countsKeys is the side that also counts its keys, or -1 if they are known to be unique.
	countsKeys int
}

func (c *Comparison) newChecksumRun() (*checksumRun, error) {
	sides, err := c.hashedSides()
	s := &checksumRun{Comparison: c, sides: sides}
	if c.keyIsUnique() {
		s.countsKeys = -1
	} else if c.Sides[1].session == nil {
		s.countsKeys = 1
	}
	return s, err
}

// checksum fetches only the rows of the buckets whose sums differ. Rows that share
// a key share a bucket, so the others hold the same keys and rows on both sides.
func (c *Comparison) checksum(ctx context.Context) (*rows.Prepared, error) {
	s, err := c.newChecksumRun()
	if err != nil {
		return nil, err
	}
	// Without the embedded engine the sums would be of no use.
	if _, err := c.Embedded.Start(ctx); err != nil {
		return nil, err
	}
	all, err := s.sumAll(ctx)
	if err == nil && !s.givesWay(all, 1) && (all.isCoarse() || c.Small) {
		all, err = s.refine(ctx, all)
	}
	if err != nil {
		return nil, err
	}
	if s.givesWay(all, 1) {
		return nil, FallbackError("")
	}
	var conditions [2][]string
	for listed := range slices.Chunk(all.differing, mostListed) {
		for i, side := range s.sides {
			conditions[i] = append(conditions[i], side.inBuckets(all.cut, listed))
		}
	}
	prepared, err := c.fetchAndCompare(ctx, conditions, all.expected)
	if err != nil {
		return nil, err
	}
	rest := all.same
	prepared.AddMatches(rest.rows)
	if s.countsKeys < 0 {
		rest.keys = rest.rows
	}
	for _, side := range prepared.Sides() {
		side.DistinctKeys += rest.keys
		if prepared.Key != nil {
			side.RepeatedKeys += rest.repeatedKeys
			side.NullKeyRows += rest.nullKeys
		}
	}
	return prepared, nil
}

// givesWay reports whether to stream instead, going by the sums of every nth key.
func (s *checksumRun) givesWay(t *tally, nth int64) bool {
	return s.Options.Method == "" && (t.shareToFetch() > mostShare || int64(len(t.differing))*nth > mostScans*mostListed)
}

// cutInto gives about so many buckets for so many rows.
func (s *checksumRun) cutInto(buckets, count int64) cut {
	c := cut{primeFrom(buckets), 1}
	if s.sides[0].dividend != "" {
		c.width = max(count/c.buckets, 1)
	}
	return c
}

// sumAll checks the constants, sizes the buckets by a probe, and sums every row.
func (s *checksumRun) sumAll(ctx context.Context) (*tally, error) {
	s.Options.Report("checking hashes and counting rows")
	var counts [2]int64
	err := s.onBothOrFallBack(ctx, func(ctx context.Context, i int) (err error) {
		if err = s.sides[i].check.run(ctx, s.Sides[i]); err == nil {
			counts[i], err = s.Sides[i].count(ctx)
		}
		return err
	})
	most, buckets := max(counts[0], counts[1]), int64(probeBuckets)
	if err == nil && (most >= 2*probeBuckets*probeRows || s.Small) {
		buckets, err = s.probe(ctx, counts)
	}
	if s.Small {
		buckets = 3
	}
	if err != nil {
		return nil, err
	}
	all := &tally{cut: s.cutInto(buckets, most)}
	err = s.sum(ctx, all, s.Options.Meter("summing", counts[0]+counts[1]), func(hashedSide) string { return "" })
	if err == nil && all.totals() != counts {
		err = rows.ErrUnsteady
	}
	return all, err
}

// probe sums a part of the keys, and returns how many buckets the whole should have, unless streaming is better.
func (s *checksumRun) probe(ctx context.Context, counts [2]int64) (int64, error) {
	most := max(counts[0], counts[1])
	part := &tally{cut: s.cutInto(probeBuckets, probeBuckets*probeRows)}
	nth := primeFrom(most / (probeBuckets * probeRows))
	if nth == probeBuckets {
		// All of the part would fall into one bucket.
		nth = primeFrom(nth + 1)
	}
	err := s.sum(ctx, part, s.Options.Meter("probing", (counts[0]+counts[1])/nth), func(side hashedSide) string { return side.bucketOf(cut{nth, part.width}) + " = 0" })
	streams := s.givesWay(part, nth)
	// Where the trouble is that a side lacks rows, little more than those is fetched, however fast the link.
	lacks := 2*(most-min(counts[0], counts[1])) > int64(len(part.differing))*nth
	if err == nil && !streams && !lacks && s.Options.Method == "" && (most > pacedFrom || s.Small) {
		streams, err = s.streamIsFaster(ctx)
	}
	if err == nil && streams {
		err = FallbackError("")
	}
	return bucketsFor(most, part.share()), err
}

// refine sums the buckets that differ again by a finer cut, which tells the missing rows from those beside them.
func (s *checksumRun) refine(ctx context.Context, coarse *tally) (*tally, error) {
	fine, count := &tally{cut: coarse.finer(), same: coarse.same}, coarse.expected[0]+coarse.expected[1]
	meter := s.Options.Meter("narrowing down", count)
	// Each row may now have a sum of its own.
	most := min(mostListed, 1+2*mostBuckets*int64(len(coarse.differing))/max(count, 1))
	for listed := range slices.Chunk(coarse.differing, int(most)) {
		if err := s.sum(ctx, fine, meter, func(side hashedSide) string { return side.inBuckets(coarse.cut, listed) }); err != nil {
			return nil, err
		}
	}
	if fine.totals() != coarse.totals() {
		return nil, rows.ErrUnsteady
	}
	return fine, nil
}

// bucketsFor balances the sums that are sent against the rows that are fetched with each differing one.
func bucketsFor(count int64, probedShare float64) int64 {
	const fewestRows, mostRows, sumsPerRow = 8, 64, 0.4
	rate := -math.Log1p(-min(probedShare, 0.99)) / probeRows
	size := min(max(math.Sqrt(sumsPerRow/max(rate, 1e-9)), fewestRows), mostRows)
	return min(max(int64(float64(count)/size), probeBuckets), mostBuckets)
}

// sum adds to a tally the buckets of the rows that meet a condition.
func (s *checksumRun) sum(ctx context.Context, into *tally, meter *rows.Meter, condition func(hashedSide) string) error {
	// The sums are outside the memory limit, so they are kept flat.
	var of [2][]bucket
	err := s.onBothOrFallBack(ctx, func(ctx context.Context, i int) error {
		side, columns, unreported := s.sides[i], 3, int64(0)
		if i == s.countsKeys {
			columns = 6
		}
		if into.buckets < 2*mostBuckets {
			of[i] = make([]bucket, 0, into.buckets)
		}
		err := side.query(ctx, side.sumsQuery(into.cut, condition(side), i == s.countsKeys), slices.Repeat([]engine.Type{integer}, columns), func(row rows.Row) error {
			counts, err := parseIntegers(row[1:])
			if err != nil {
				return err
			}
			counts = append(counts, 0, 0, 0)
			of[i] = append(of[i], bucket{counts[0], counts[1], wrapped(engine.PlainDigits(row[0].Text)), counts[2], counts[3], counts[4]})
			if unreported += counts[1]; unreported >= reportEvery {
				meter.Add(unreported)
				unreported = 0
			}
			return nil
		})
		slices.SortFunc(of[i], byNumber)
		return err
	})
	into.add(of)
	return err
}

// onBothOrFallBack is onBoth for a job that a server may refuse. One side's falling back
// must not cancel the other's statement, which could cost it its session.
func (s *checksumRun) onBothOrFallBack(ctx context.Context, job func(ctx context.Context, side int) error) error {
	var fallbacks [2]error
	err := s.onBoth(ctx, func(ctx context.Context, i int) error {
		err := job(ctx, i)
		if f, _ := errors.AsType[*engine.Failure](err); isRefusal(err) {
			err = FallbackError(fmt.Sprintf("the %s could not compute checksums%s, so every row was fetched", s.Sides[i].role, f.CodeSuffix()))
		}
		if _, fellBack := errors.AsType[FallbackError](err); fellBack {
			fallbacks[i] = err
			return nil
		}
		return s.Sides[i].explain(err)
	})
	return cmp.Or(err, fallbacks[0], fallbacks[1])
}

// isRefusal reports whether a simpler statement might succeed where one failed.
func isRefusal(err error) bool {
	f, ok := errors.AsType[*engine.Failure](err)
	return ok && (f.Cause == engine.Refused || f.Cause == engine.Exhausted)
}

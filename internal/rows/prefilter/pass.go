package prefilter

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Stage is what a Pass does with the rows of one scan.
type Stage int

// The stages, in their order.
const (
	Enter Stage = iota
	Claim
	// Unclaimed is given the keys alone.
	Unclaimed
	// Sum only tallies.
	Sum
	// Keep leaves the keys that it meets to the plan.
	Keep
	// Mark and Probe are a quicker way to show that no key repeats, which may fail though none does.
	Mark
	Probe
)

// Tally is a count of rows, and the sum of their hashes.
type Tally struct {
	Rows int64
	Sum  uint64
}

// Pass is what DuckDB's threads share during a scan.
type Pass struct {
	*Table
	hasher *Hasher
	// keys is how many of the arguments are the key. With keyed, a row with a NULL in it is always kept.
	keys       int
	keyed      bool
	sourceRows int64
	// Few is as many rows as may be kept whatever their share. Done hears of each batch of Enter and Claim.
	Few  int64
	Done func(rows int64)
	// GaveUp is set if Claim kept too many rows.
	GaveUp atomic.Bool

	stage      atomic.Int32
	rows, kept atomic.Int64
	sum        atomic.Uint64
}

// NewPass takes zeroed words, as many as Size gives for the source's rows.
func NewPass(entries []uint64, keys int, keyed bool, sourceRows int64) *Pass {
	return &Pass{Table: New(entries), hasher: NewHasher(), keys: keys, keyed: keyed, sourceRows: sourceRows, Few: 100_000, Done: func(int64) {}}
}

// Begin starts a scan.
func (p *Pass) Begin(stage Stage) {
	p.stage.Store(int32(stage))
	p.rows.Store(0)
	p.kept.Store(0)
	p.sum.Store(0)
}

// Tally is of the rows that the scan has seen.
func (p *Pass) Tally() Tally { return Tally{p.rows.Load(), p.sum.Load()} }

var hashBuffers = sync.Pool{New: func() any { return new([]uint64) }}

// Batch sets keep for some rows, and reports whether the scan is still worth going on with.
func (p *Pass) Batch(columns []Column, keep []bool) bool {
	if len(columns) < p.keys {
		return false
	}
	clear(keep)
	stage := Stage(p.stage.Load())
	if stage == Mark || stage == Probe {
		return p.useBits(stage, columns[:p.keys], len(keep))
	}
	buffer, _ := hashBuffers.Get().(*[]uint64)
	defer hashBuffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], 2*len(keep))[:2*len(keep)]
	keys, whole := (*buffer)[:len(keep)], (*buffer)[len(keep):]
	clear(keys)
	if p.hasher.Runs(keys, columns[:p.keys]) {
		p.InRuns.CompareAndSwap(false, true)
	} else {
		for _, column := range columns[:p.keys] {
			p.hasher.Mix(keys, column)
		}
		p.hasher.Finish(keys)
	}
	if stage != Unclaimed {
		p.hashRows(keys, whole, columns[p.keys:])
	}
	switch stage {
	case Enter:
		p.Done(int64(len(keys)))
		p.Enter(keys, whole)
		p.spoilNullKeys(keys, columns[:p.keys])
		return !p.Overflowed.Load() && p.pays(p.Repeated.Load())
	case Claim:
		p.Done(int64(len(keys)))
		p.Claim(keys, whole, keep)
		var kept int64
		for _, k := range keep {
			if k {
				kept++
			}
		}
		if !p.pays(p.kept.Add(kept)) {
			p.GaveUp.Store(true)
			return false
		}
	case Unclaimed:
		p.Unclaimed(keys, keep)
	case Keep:
		for _, key := range keys {
			p.Keep(key)
		}
	case Sum, Mark, Probe:
	}
	return true
}

func (p *Pass) hashRows(keys, whole []uint64, values []Column) {
	copy(whole, keys)
	for _, column := range values {
		p.hasher.Mix(whole, column)
	}
	p.hasher.Finish(whole)
	var total uint64
	for _, hash := range whole {
		total += hash
	}
	p.sum.Add(total)
	p.rows.Add(int64(len(whole)))
}

// spoilNullKeys leaves a key with a NULL to the plan, which counts such keys.
func (p *Pass) spoilNullKeys(keys []uint64, columns []Column) {
	for _, column := range columns {
		if !p.keyed || column.Valid == nil {
			continue
		}
		for i, key := range keys {
			if column.isNull(i) {
				p.Keep(key)
			}
		}
	}
}

// pays reports whether copying so many rows for the plan is still cheaper than giving it all of them where they are.
func (p *Pass) pays(kept int64) bool {
	return kept < p.Few || kept < p.sourceRows/3 && (kept < p.rows.Load()*3/4 || kept < p.sourceRows/50)
}

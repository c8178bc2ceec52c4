package prefilter

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// useBits takes the table for a bit to each value of a key of one number. Such keys mostly lie close together, so their
// bits stay in the processor's cache, where their hashes do not. It reports false if a bit was set already, though
// by another number, or if the key is of another sort or NULL. Mark sets the bits, and Probe only looks.
func (p *Pass) useBits(stage Stage, keys []Column, count int) bool {
	key := keys[0]
	if len(keys) > 1 || key.Layout != Plain4 && key.Layout != Plain8 {
		return false
	}
	last := uint64(1)<<(bits.Len(uint(len(p.entries)))-1) - 1
	for i := range count {
		var number uint64
		if key.Layout == Plain4 {
			number = uint64(unsafe.Slice((*uint32)(key.Data), count)[i])
		} else {
			number = unsafe.Slice((*uint64)(key.Data), count)[i]
		}
		word, bit := &p.entries[number/64&last], uint64(1)<<(number%64)
		switch {
		case key.isNull(i),
			stage == Mark && atomic.OrUint64(word, bit)&bit != 0,
			stage == Probe && *word&bit != 0:
			return false
		}
	}
	p.rows.Add(int64(count))
	return true
}

// Clear empties the table, for Enter to follow Mark.
func (s *Table) Clear() { clear(s.entries) }

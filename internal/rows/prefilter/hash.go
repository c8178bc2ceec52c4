package prefilter

import (
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// Layout is how a column's values lie in memory.
type Layout int

// The layouts. A plain one is also its width in bytes.
const (
	Plain1  Layout = 1
	Plain2  Layout = 2
	Plain4  Layout = 4
	Plain8  Layout = 8
	Plain16 Layout = 16
	Float32 Layout = -4
	Float64 Layout = -8
	// Bytes is 16 bytes: a 32-bit length, then up to 12 bytes padded with zeros, or else 4 of them and a pointer to all.
	Bytes Layout = -16
)

// Column is a batch of values in the engine's memory.
type Column struct {
	Layout Layout
	Data   unsafe.Pointer
	// Valid has a bit for each value that is not NULL. It is nil if none is.
	Valid *uint64
}

func (c Column) isNull(i int) bool {
	return c.Valid != nil && unsafe.Slice(c.Valid, i/64+1)[i/64]>>(i%64)&1 == 0
}

// Hasher folds values into the hashes of their rows. Each value, with its length and whether
// it is NULL, goes through a 128-bit product with secrets that are drawn anew for each
// comparison. So no choice of data makes a collision likelier than chance.
type Hasher struct {
	value, state, null uint64
	seed               maphash.Seed
}

// NewHasher draws the secrets.
func NewHasher() *Hasher {
	return &Hasher{rand.Uint64(), rand.Uint64(), rand.Uint64(), maphash.MakeSeed()}
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// Mix folds a column into the hashes of its rows.
func (h *Hasher) Mix(hashes []uint64, column Column) {
	if column.Valid == nil {
		h.mix(hashes, column, 0, len(hashes))
		return
	}
	for word, valid := range unsafe.Slice(column.Valid, (len(hashes)+63)/64) {
		// What lies under a NULL may be anything, a wild pointer included, so only runs of values are read.
		for at, end := word*64, min(word*64+64, len(hashes)); at < end; {
			run := min(bits.TrailingZeros64(^(valid >> (at % 64))), end-at)
			h.mix(hashes, column, at, at+run)
			if at += run; at < end {
				hashes[at] = fold(hashes[at]^h.null, h.state)
				at++
			}
		}
	}
}

func (h *Hasher) mix(hashes []uint64, column Column, from, to int) {
	hashes = hashes[from:to]
	switch column.Layout {
	case Plain1:
		mixPlain(h, hashes, values[uint8](column, from, to))
	case Plain2:
		mixPlain(h, hashes, values[uint16](column, from, to))
	case Plain4:
		mixPlain(h, hashes, values[uint32](column, from, to))
	case Plain8:
		mixPlain(h, hashes, values[uint64](column, from, to))
	case Plain16:
		for i, v := range values[[2]uint64](column, from, to) {
			hashes[i] = fold(fold(hashes[i]^h.state, v[0]^h.value)^h.state, v[1]^h.value)
		}
	case Float32:
		mixFloats(h, hashes, values[float32](column, from, to))
	case Float64:
		mixFloats(h, hashes, values[float64](column, from, to))
	case Bytes:
		h.mixBytes(hashes, values[[2]uint64](column, from, to))
	}
}

func values[T any](column Column, from, to int) []T {
	return unsafe.Slice((*T)(column.Data), to)[from:]
}

func mixPlain[T uint8 | uint16 | uint32 | uint64](h *Hasher, hashes []uint64, values []T) {
	state, secret := h.state, h.value
	for i, v := range values[:len(hashes)] {
		hashes[i] = fold(hashes[i]^state, uint64(v)^secret)
	}
}

// mixFloats gives one hash to the two zeros, and one to every NaN, since equal keys must meet.
func mixFloats[T float32 | float64](h *Hasher, hashes []uint64, values []T) {
	state, secret := h.state, h.value
	for i, v := range values[:len(hashes)] {
		raw := math.Float64bits(float64(v))
		if v == 0 {
			raw = 0
		} else if math.IsNaN(float64(v)) {
			raw = math.MaxUint64
		}
		hashes[i] = fold(hashes[i]^state, raw^secret)
	}
}

func (h *Hasher) mixBytes(hashes []uint64, values [][2]uint64) {
	const inlined = 12
	state, secret := h.state, h.value
	for i := range hashes {
		head, rest := values[i][0], values[i][1]
		if length := uint32(head); length > inlined {
			rest = maphash.Bytes(h.seed, unsafe.Slice(*(**byte)(unsafe.Pointer(&values[i][1])), length))
		}
		hashes[i] = fold(fold(hashes[i]^state, head^secret)^state, rest^secret)
	}
}

// Runs hashes a key of one whole number, but keeps its last bits. It reports whether the key is such.
func (h *Hasher) Runs(hashes []uint64, key []Column) bool {
	switch {
	case len(key) == 1 && key[0].Layout == Plain4:
		hashRuns(h, hashes, values[uint32](key[0], 0, len(hashes)))
	case len(key) == 1 && key[0].Layout == Plain8:
		hashRuns(h, hashes, values[uint64](key[0], 0, len(hashes)))
	default:
		return false
	}
	for i := 0; key[0].Valid != nil && i < len(hashes); i++ {
		if key[0].isNull(i) {
			hashes[i] = h.null
		}
	}
	return true
}

func hashRuns[T uint32 | uint64](h *Hasher, hashes []uint64, values []T) {
	for i, v := range values {
		hashes[i] = fold(fold(h.state, uint64(v>>runBits)^h.value)^h.value, h.null)&^runMask | uint64(v)&runMask
	}
}

// Finish spreads the last value over all the bits.
func (h *Hasher) Finish(hashes []uint64) {
	for i, hash := range hashes {
		hashes[i] = fold(hash^h.value, h.null)
	}
}

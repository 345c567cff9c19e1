package watergraph

import (
	"encoding/binary"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/solve/hugepage"
)

// A fingerprint stands for a collection of tubes. Each kind of tube has 96 random bits, and a collection has their sum,
// so its order does not matter (after Zobrist, 1970). The chance that any two of a million states share a fingerprint is
// below 1e-14.
type fingerprint struct {
	high uint64
	low  uint32
}

func (f fingerprint) plus(g fingerprint) fingerprint {
	return fingerprint{f.high + g.high, f.low + g.low}
}

func (f fingerprint) negated() fingerprint { return fingerprint{-f.high, -f.low} }

// append pads the fingerprint to two words, since the processor reads whole words back sooner than parts of them.
func (f fingerprint) append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, f.high), uint64(f.low))
}

// fingerprintOf returns the random bits for a kind of tube, from the mixing function of SplitMix64.
func fingerprintOf(kind int32) fingerprint {
	mix := func(x uint64) uint64 {
		x *= 0x9e3779b97f4a7c15
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return x ^ x>>31
	}
	return fingerprint{mix(2*uint64(kind) + 1), uint32(mix(2*uint64(kind) + 2))}
}

// An index is an open-addressed table from fingerprints to numbers. It must be reset before its first use.
type index struct {
	slots, spare []slot
	shift        uint8 // takes a fingerprint to its first slot
	count        int32
}

type slot struct {
	high uint64
	low  uint32
	held int32 // one more than the number; 0 if the slot is free
}

// reset empties the index, and makes room for so many entries.
func (x *index) reset(entries int32) {
	size := bits.Len(uint(3*entries) | 63)
	if cap(x.slots) < 1<<size {
		x.slots = hugepage.Make[slot](1 << size)
	}
	x.slots = x.slots[:1<<size]
	clear(x.slots)
	x.shift, x.count = uint8(64-size), 0
}

// first returns the place at which the search for a fingerprint begins.
func (x *index) first(f fingerprint) uint64 { return f.high >> (x.shift & 63) }

// find returns a fingerprint's slot, or the free one in which it belongs.
func (x *index) find(f fingerprint) *slot {
	for at := x.first(f); ; at = (at + 1) & uint64(len(x.slots)-1) {
		// One test for both outcomes, since the processor cannot predict which it is.
		if s := &x.slots[at]; min(s.high^f.high|uint64(s.low^f.low), uint64(s.held)) == 0 {
			return s
		}
	}
}

// add gives a new fingerprint a number.
func (x *index) add(f fingerprint, number int32) {
	x.reserve(1)
	*x.find(f) = slot{f.high, f.low, number + 1}
	x.count++
}

// reserve makes room for so many more entries.
func (x *index) reserve(more int32) {
	count := x.count
	if 2*int(count+more) <= len(x.slots) {
		return
	}
	x.slots, x.spare = x.spare, x.slots
	x.reset(count + more)
	for _, s := range x.spare {
		if s.held != 0 {
			*x.find(fingerprint{s.high, s.low}) = s
		}
	}
	x.count = count
}

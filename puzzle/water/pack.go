package water

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A packedTube is a tube without its locks, as two words by which tubes sort. Each unit takes six bits, for its colour
// and whether it is hidden, from the bottom up, and 0 where there is none:
//
//	high   capacity (9 bits)   lasting marks (7)   units 1 to 8 (48)
//	low                                            units 9 to 16 (48)
type packedTube struct{ high, low uint64 }

const (
	unitBits     = 6
	unitsPerWord = 8
	wordBits     = unitBits * unitsPerWord
)

// Pack appends bytes that are the same for two boards of a game exactly when they differ in tube order alone.
//
// The boards of a game have the same capacities and lasting marks, so those only sort the tubes, whose units are then
// written out. A lock opens on every tube at once, and a tube never changes while it has one. So the colours that are
// still waited for and the least count say which tubes have which locks.
func (r *Rules) Pack(dst []byte, b Board) []byte {
	var sorted [MaxTubes]packedTube
	lockColors, lockCount := uint32(0), MaxTubes+1
	for i := range b {
		t := &b[i]
		packed := packedTube{high: uint64(t.Capacity) << (wordBits + 7)}
		if len(t.Units) <= unitsPerWord {
			packed.high |= packUnits(t.Units)
		} else {
			packed.high, packed.low = packed.high|packUnits(t.Units[:unitsPerWord]), packUnits(t.Units[unitsPerWord:])
		}
		if t.hasHiddenOrMarks() {
			packed.high, packed.low = packed.high|packHidden(byte(t.Hidden)), packed.low|packHidden(byte(t.Hidden>>unitsPerWord))
			packed.high |= uint64(t.lastingMarks()) << wordBits
			lockColors |= t.LockColors
			if t.LockCount != 0 {
				lockCount = min(lockCount, t.LockCount)
			}
		}
		for ; i > 0 && (packed.high < sorted[i-1].high || packed.high == sorted[i-1].high && packed.low < sorted[i-1].low); i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = packed
	}
	dst = binary.BigEndian.AppendUint32(slices.Grow(dst, 16*len(b)+4), lockColors|uint32(lockCount)<<MaxColors)
	for _, t := range sorted[:len(b)] {
		capacity, end := int(t.high>>(wordBits+7)), len(dst)
		dst = binary.BigEndian.AppendUint64(dst, t.high<<(64-wordBits))
		if capacity > unitsPerWord {
			dst = binary.BigEndian.AppendUint64(dst[:end+wordBits/8], t.low<<(64-wordBits))
		}
		dst = dst[:end+(unitBits*capacity+7)/8]
	}
	return dst
}

func packUnits(units string) (word uint64) {
	for i := range len(units) {
		word = word<<unitBits | uint64(units[i]&31)
	}
	return word << ((wordBits - unitBits*len(units)) & 63)
}

func packHidden(hidden byte) (word uint64) {
	for ; hidden != 0; hidden &= hidden - 1 {
		word |= 1 << (wordBits - 1) >> (unitBits * bits.TrailingZeros8(hidden))
	}
	return word
}

// lastingMarks returns the marks that no pour changes, in seven bits.
func (m Marks) lastingMarks() byte {
	packed := m.Only & 31
	if m.In {
		packed |= 32
	}
	if m.Spare {
		packed |= 64
	}
	return packed
}

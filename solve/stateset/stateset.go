// Package stateset is an exact set of states of one width, numbered in the order in which they were added.
//
// The states lie end to end in one array and an open-addressed table points into it, so nothing is allocated for a
// state. A slot also holds 32 bits of the state's hash, which rules out most mismatches without a look at the array,
// but two states are equal only when their bytes are.
package stateset

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// MaxLen is the most states that a Set can hold.
const MaxLen = math.MaxInt32

const firstSlots = 256

// A Set must be Reset before its first use.
type Set struct {
	width, count int
	states       []byte
	slots        []uint64 // the hash in the upper half and 1 + the state's number in the lower; 0 is free
	shift        uint     // takes a slot to its first place in slots
}

// PeakBytes bounds the memory that a Set needs for each state, counting the old arrays while it grows.
func PeakBytes(width int) int64 { return 2*int64(width) + 32 }

// Reset empties the set for states of the given width, keeping its memory.
func (s *Set) Reset(width int) {
	s.width, s.count, s.states = width, 0, s.states[:0]
	s.resize(firstSlots)
}

// Len returns the number of states.
func (s *Set) Len() int { return s.count }

// Bytes returns the memory that the set holds.
func (s *Set) Bytes() int64 { return int64(cap(s.states) + 8*cap(s.slots)) }

// At returns a state by its number. It stays valid until Reset and must not be changed.
func (s *Set) At(number int) []byte {
	return s.states[number*s.width : (number+1)*s.width : (number+1)*s.width]
}

// Find returns a state's number, if it is in the set.
func (s *Set) Find(state []byte) (number int, found bool) {
	slot := *s.probe(state, hash(state))
	return int(uint32(slot)) - 1, slot != 0
}

// Add copies a state into the set unless it is there already, and returns its number.
func (s *Set) Add(state []byte) (number int, added bool) {
	tag := hash(state)
	slot := s.probe(state, tag)
	if *slot != 0 {
		return int(uint32(*slot)) - 1, false
	}
	s.states = append(s.states, state...)
	s.count++
	*slot = tag | uint64(s.count)
	if 8*s.count > 5*len(s.slots) {
		s.grow()
	}
	return s.count - 1, true
}

// probe returns the state's slot, or the free one in which it belongs.
func (s *Set) probe(state []byte, tag uint64) *uint64 {
	for at := tag >> s.shift; ; at = (at + 1) & uint64(len(s.slots)-1) {
		slot := &s.slots[at]
		if *slot == 0 || (*slot^tag)>>32 == 0 && bytes.Equal(s.At(int(uint32(*slot))-1), state) {
			return slot
		}
	}
}

func (s *Set) resize(slots int) {
	s.slots = slices.Grow(s.slots[:0], slots)[:slots]
	clear(s.slots)
	s.shift = uint(64 - bits.TrailingZeros(uint(slots)))
}

// grow doubles the table. It hashes the states afresh, which lets the new table take the old one's memory.
func (s *Set) grow() {
	s.resize(2 * len(s.slots))
	for number := range s.count {
		tag := hash(s.At(number))
		at := tag >> s.shift
		for s.slots[at] != 0 {
			at = (at + 1) & uint64(len(s.slots)-1)
		}
		s.slots[at] = tag | uint64(number+1)
	}
}

// hash returns 32 well-mixed bits in the upper half of a word.
func hash(state []byte) uint64 {
	const golden = 0x9e3779b97f4a7c15
	var h, last uint64
	if len(state) < 8 {
		for _, b := range state {
			last = last<<8 | uint64(b)
		}
	} else {
		last = binary.LittleEndian.Uint64(state[len(state)-8:])
	}
	for ; len(state) > 8; state = state[8:] {
		high, low := bits.Mul64(h^binary.LittleEndian.Uint64(state), golden)
		h = high ^ low
	}
	high, low := bits.Mul64(h^last, golden)
	return (high ^ low) * golden &^ math.MaxUint32
}

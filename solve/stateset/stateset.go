// Package stateset is an exact set of states of one width, numbered in the order in which they were added.
//
// The states lie end to end in pages and an open-addressed table points into them, so nothing is allocated for a
// state. A slot also holds 32 bits of the state's hash, which rules out most mismatches without a look at the state,
// but two states are equal only when their bytes are.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package stateset

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/solve/hugepage"
)

// MaxLen is the most states that a Set can hold.
const MaxLen = math.MaxInt32

const (
	pageStates = 1 << 10

	// After Reset the table suits as many states as the set last held, within these limits.
	fewestSlots, mostFirstSlots = 1 << 8, 1 << 14
)

// A Set must be Reset before its first use.
type Set struct {
	width, count int
	pages        [][]byte // they never move, so a growing set leaves no copies of its states for the collector
	slots        []uint64 // the hash in the upper half and 1 + the state's number in the lower; 0 is free
	old          []uint64 // scratch for grow
	shift        uint     // takes a slot to its first place in slots
}

// PeakBytes bounds the memory that a Set needs for each state, counting the old table while it grows.
func PeakBytes(width int) int64 { return 2*int64(width) + 32 }

// Reset empties the set for states of the given width, keeping its memory.
func (s *Set) Reset(width int) {
	if width != s.width {
		s.pages = nil
	}
	s.resize(min(max(fewestSlots, 2<<bits.Len(uint(s.count))), mostFirstSlots))
	s.width, s.count = width, 0
}

// Len returns the number of states.
func (s *Set) Len() int { return s.count }

// Bytes returns the memory that the set holds.
func (s *Set) Bytes() int64 {
	return int64(len(s.pages)*pageStates*s.width + 8*cap(s.slots) + 8*cap(s.old))
}

// At returns a state by its number. It stays valid until Reset and must not be changed.
func (s *Set) At(number int) []byte {
	from := int(uint(number)%pageStates) * s.width
	return s.pages[uint(number)/pageStates][from : from+s.width : from+s.width]
}

// Find returns a state's number, if it is in the set.
func (s *Set) Find(state []byte) (number int, found bool) {
	return s.Place(state, Hash(state)).Number()
}

// Add copies a state into the set unless it is there already, and returns its number.
func (s *Set) Add(state []byte) (number int, added bool) {
	place := s.Place(state, Hash(state))
	if number, found := place.Number(); found {
		return number, false
	}
	return s.Put(place, state), true
}

// A Place is where a state is in a set, or where it belongs. It is valid until the set next changes.
type Place struct {
	slot *uint64
	hash uint64
}

// Number returns the number of the state that is in the place, if there is one.
func (p Place) Number() (number int, found bool) { return int(uint32(*p.slot)) - 1, *p.slot != 0 }

// Place looks for a state, given its Hash.
func (s *Set) Place(state []byte, hash uint64) Place {
	for at := hash >> (s.shift % 64); ; at = (at + 1) & uint64(len(s.slots)-1) {
		slot := &s.slots[at]
		if *slot == 0 || (*slot^hash)>>32 == 0 && bytes.Equal(s.At(int(uint32(*slot))-1), state) {
			return Place{slot, hash}
		}
	}
}

// Put copies a state to its place, and returns its number, which is the next one. A state that was there already is
// found by the new number from now on, and counts twice in Len.
func (s *Set) Put(place Place, state []byte) (number int) {
	if s.count == len(s.pages)*pageStates {
		s.pages = append(s.pages, make([]byte, pageStates*s.width))
	}
	copy(s.At(s.count), state)
	s.count++
	*place.slot = place.hash | uint64(s.count)
	if 10*s.count > 7*len(s.slots) {
		s.grow()
	}
	return s.count - 1
}

// Touch reads the slot where the search for a hash begins. In a large set that is a cache miss. Touching several slots
// in a row lets their misses overlap, provided that the caller keeps the results from being optimized away.
func (s *Set) Touch(hash uint64) uint64 { return s.slots[hash>>(s.shift%64)] }

func (s *Set) resize(slots int) {
	if slots > cap(s.slots) {
		s.slots = hugepage.Make[uint64](slots)
	} else {
		s.slots = s.slots[:slots]
		clear(s.slots)
	}
	s.shift = uint(64 - bits.TrailingZeros(uint(slots)))
}

// grow doubles the table. Slots are nearly in the order of their hashes, so it reads and writes memory in order.
func (s *Set) grow() {
	old := s.slots
	if 2*len(old) <= cap(old) {
		s.old = append(s.old[:0], old...) // the new table takes the same memory
		old = s.old
	}
	s.resize(2 * len(old))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> (s.shift % 64)
		for s.slots[at] != 0 {
			at = (at + 1) & uint64(len(s.slots)-1)
		}
		s.slots[at] = slot
	}
}

// Hash returns 32 well-mixed bits in the upper half of a word.
func Hash(state []byte) uint64 {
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

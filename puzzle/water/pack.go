package water

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// Pack appends bytes that are the same for two boards of a game exactly when they differ in tube order alone.
func (r *Rules) Pack(dst []byte, b Board) []byte {
	sorted := append(make(Board, 0, MaxTubes), b...)
	// Locks vanish during a game, and its boards must pack to one length. A lock opens on every tube at once, so the
	// colours still waited for and the least count say which locks are left, and a tube never changes while it has one.
	lockColors, lockCount := uint32(0), MaxTubes+1
	for i := range sorted {
		t := &sorted[i]
		if t.LockCount != 0 {
			lockCount = min(lockCount, t.LockCount)
		}
		lockColors |= t.LockColors
		t.LockCount, t.LockColors = 0, 0
	}
	dst = binary.LittleEndian.AppendUint32(dst, lockColors|uint32(lockCount)<<MaxColors)
	slices.SortFunc(sorted, compareTubes)
	for _, t := range sorted {
		dst = append(dst, byte(t.Capacity))
		if t.Marks != (Marks{}) {
			dst = append(dst, t.lastingMarks()|0x80)
		}
		for i, letter := range []byte(t.Units) {
			dst = append(dst, letter|byte(t.Hidden>>i&1)<<5)
		}
	}
	return dst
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

func compareTubes(t, u Tube) int {
	return cmp.Or(t.Capacity-u.Capacity, strings.Compare(t.Units, u.Units), cmp.Compare(t.Hidden, u.Hidden),
		cmp.Compare(t.lastingMarks(), u.lastingMarks()), cmp.Compare(t.LockCount, u.LockCount), cmp.Compare(t.LockColors, u.LockColors))
}

package water

import (
	"cmp"
	"encoding/binary"
	"strings"
)

// A spelling is a level's tubes in sorted order, each as its capacity and then a letter for the rank of each unit. One
// with marks or hidden units goes on with a colon, its markBits and its LockCount. No id may change, so neither may this.
type spelling [MaxTubes * (1 + MaxCapacity + marksSpelled)]byte

const marksSpelled = 1 + 8 + 8

// A tubeNumber orders tubes. high and low hold the capacity, then five bits for each unit from the bottom, and 0 where
// there is none.
type tubeNumber struct{ high, low, marks, lockCount uint64 }

func (t *tubeNumber) less(u *tubeNumber) bool {
	switch {
	case t.high != u.high:
		return t.high < u.high
	case t.low != u.low:
		return t.low < u.low
	case t.marks != u.marks:
		return t.marks < u.marks
	}
	return t.lockCount < u.lockCount
}

func (n *naming) spell(out *spelling, ranks *ranking) {
	const half = MaxCapacity / 2
	var tubes [MaxTubes]tubeNumber
	for i := range n.board {
		t := &n.board[i]
		tube := tubeNumber{high: uint64(t.Capacity) << (5 * half)}
		for j := range len(t.Units) {
			digit := uint64(ranks[n.number[t.Units[j]-'A']]+1) << (5 * (half - 1 - j%half))
			if j < half {
				tube.high |= digit
			} else {
				tube.low |= digit
			}
		}
		if t.hasHiddenOrMarks() {
			tube.marks, tube.lockCount = n.markBits(t, ranks), uint64(t.LockCount)
		}
		for ; i > 0 && tube.less(&tubes[i-1]); i-- {
			tubes[i] = tubes[i-1]
		}
		tubes[i] = tube
	}
	text := out[:0]
	for _, tube := range tubes[:len(n.board)] {
		text = append(text, byte(tube.high>>(5*half)))
		for _, digits := range [2]uint64{tube.high, tube.low} {
			for digits <<= 64 - 5*half; digits != 0; digits <<= 5 {
				text = append(text, 'A'-1+byte(digits>>59))
			}
		}
		if tube.marks|tube.lockCount != 0 {
			text = binary.BigEndian.AppendUint64(append(text, ':'), tube.marks)
			text = binary.BigEndian.AppendUint64(text, tube.lockCount)
		}
	}
}

// markBits returns a tube's hidden units and all its marks but LockCount as one number, with ranks for colours.
func (n *naming) markBits(t *Tube, ranks *ranking) uint64 {
	m := n.renameMarks(t.Marks, ranks)
	return uint64(t.Hidden)<<40 | uint64(m.lastingMarks())<<32 | uint64(m.LockColors)
}

// renameMarks gives each colour that marks name the letter of its rank.
func (n *naming) renameMarks(m Marks, ranks *ranking) Marks {
	renamed := m
	renamed.LockColors = 0
	for letter := range letters(m.LockColors) {
		renamed.LockColors |= 1 << ranks[n.number[letter-'A']]
	}
	if m.Only != 0 {
		renamed.Only = 'A' + ranks[n.number[m.Only-'A']]
	}
	return renamed
}

// compareTubes is the order of a canonical board.
func compareTubes(t, u Tube) int {
	return cmp.Or(t.Capacity-u.Capacity, strings.Compare(t.Units, u.Units), cmp.Compare(t.Hidden, u.Hidden),
		cmp.Compare(t.lastingMarks(), u.lastingMarks()), cmp.Compare(t.LockCount, u.LockCount), cmp.Compare(t.LockColors, u.LockColors))
}

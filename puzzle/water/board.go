package water

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A Board is a level, or a position in a game.
type Board []Tube

// A Tube holds at most Capacity units.
type Tube struct {
	Capacity int
	Units    string // letters from A to Z, from the bottom up
	Hidden   uint16 // a bit for each hidden unit; the lowest is the bottom one's
	Marks
}

// Marks restrict the pours from and into a tube. The zero value restricts none. A lock that has opened is dropped.
type Marks struct {
	LockCount  int    // lock=2: shut until so many tubes are complete at once
	LockColors uint32 // lock=A: shut until a tube of each of these colours has been complete; the lowest bit is A's
	Only       byte   // only=A: takes pours of the colour with this letter and no other
	In         bool   // in: never a source
	Spare      bool   // spare: empty, and shut for the whole game
}

// A Move pours from one tube to another. Tubes count from 0.
type Move = puzzle.Move

// Shut reports whether a tube with these marks is neither a source nor a target.
func (m Marks) Shut() bool { return m.LockCount != 0 || m.LockColors != 0 || m.Spare }

// Complete reports whether a tube is full of one colour, and either no tube has a greater capacity or no other holds
// that colour. Marks and hiding do not matter.
func (b Board) Complete(tube int) bool {
	t := &b[tube]
	if t.room() > 0 || t.run() < len(t.Units) {
		return false
	}
	largest, units := true, 0
	for i := range b {
		largest = largest && b[i].Capacity <= t.Capacity
	}
	for i := 0; i < len(b) && !largest; i++ {
		units += strings.Count(b[i].Units, t.Units[:1])
	}
	return largest || units == len(t.Units)
}

// HasLocks reports whether any tube waits for a count or a colour.
func (b Board) HasLocks() bool {
	for i := range b {
		if b[i].LockCount != 0 || b[i].LockColors != 0 {
			return true
		}
	}
	return false
}

// Hides reports whether any unit is hidden.
func (b Board) Hides() bool {
	return slices.ContainsFunc(b, func(t Tube) bool { return t.Hidden != 0 })
}

func (t *Tube) room() int              { return t.Capacity - len(t.Units) }
func (t *Tube) top() byte              { return t.Units[len(t.Units)-1] }
func (t *Tube) hides(unit int) bool    { return t.Hidden>>unit&1 != 0 }
func (t *Tube) hasHiddenOrMarks() bool { return t.Hidden != 0 || t.Marks != Marks{} }

// run counts the units of one colour at the top, hidden or not.
func (t *Tube) run() int {
	units, under := t.Units, len(t.Units)
	for under > 0 && units[under-1] == units[len(units)-1] {
		under--
	}
	return len(units) - under
}

// shownRun counts the units of the top run that lie above every hidden unit.
func (t *Tube) shownRun() int { return min(t.run(), len(t.Units)-bits.Len16(t.Hidden)) }

// colorBit returns a colour's bit in a set of colours, such as Marks.LockColors.
func colorBit(letter byte) uint32 { return 1 << (letter - 'A') }

// letters yields the colours of a set in the order of the alphabet.
func letters(set uint32) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for rest := set; rest != 0; rest &= rest - 1 {
			if !yield('A' + byte(bits.TrailingZeros32(rest))) {
				return
			}
		}
	}
}

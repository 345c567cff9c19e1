// Package waterstate packs the states of one water-sort level for the searches and the metrics.
//
// A colour is only ever poured onto itself or into an empty tube. So whatever happens, a tube holds the bottom part of
// some tube of the level with its top run grown or shrunk, or else one colour. That is a few hundred kinds of tube in
// a usual level and under 8,000 at the limits, which a [Table] numbers once. A state is then its tubes' numbers in
// sorted order, and a pour is an addition and a subtraction.
package waterstate

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A Kind numbers a tube with its contents. With one more unit of its top colour, the number is one more.
type Kind uint16

// A Tube describes a Kind. Colours count from 0.
type Tube struct {
	Capacity, Room uint8
	Top, Run       uint8 // the top colour, and its units there
	Bottom, Base   uint8 // likewise at the bottom
	Runs           uint8 // 0 when it is empty, 1 when it is of one colour
	Done           bool  // whether a finished level may have it
	Under          Kind  // what is left without the top run
}

// A Table holds what is fixed about one level. Reset makes it serve another.
type Table struct {
	Tubes  []Tube                       // by Kind; the empty ones come first
	Start  []Kind                       // the level, in its own order
	Units  [water.MaxColors]int         // of each colour
	Stock  [water.MaxCapacity + 1]uint8 // the tubes of each capacity
	Single bool                         // whether a pour moves one unit
	Whole  bool                         // whether it must move a whole run
	Full   bool                         // whether a finished tube must be full

	empty   [water.MaxCapacity + 1]Kind                  // by capacity
	opened  [water.MaxCapacity + 1][water.MaxColors]Kind // with one unit, by capacity and colour
	stacked [water.MaxColors][]Kind                      // with one unit on another colour
}

// Reset numbers the tubes that can arise from a board.
func (t *Table) Reset(spec water.Spec, b water.Board) {
	*t = Table{
		Tubes: t.Tubes[:0], Start: t.Start[:0], stacked: t.stacked,
		Single: spec.Pour == water.PourOne, Whole: spec.Pour == water.PourWhole, Full: spec.Finish == water.FinishFull,
	}
	for _, tube := range b {
		if t.Stock[tube.Capacity]++; t.Stock[tube.Capacity] == 1 {
			t.empty[tube.Capacity] = Kind(len(t.Tubes))
			t.Tubes = append(t.Tubes, Tube{Capacity: uint8(tube.Capacity), Room: uint8(tube.Capacity), Done: true})
		}
		for _, letter := range tube.Units {
			t.Units[letter-'A']++
		}
	}
	for empty, tube := range t.Tubes {
		for color, units := range t.Units {
			t.stacked[color] = t.stacked[color][:0]
			if units > 0 {
				t.opened[tube.Capacity][color] = t.addRuns(Kind(empty), uint8(color))
			}
		}
	}
	for _, tube := range b {
		kind := t.empty[tube.Capacity]
		for _, letter := range tube.Units {
			kind = t.stack(kind, uint8(letter-'A'))
		}
		t.Start = append(t.Start, kind)
	}
}

// stack returns a tube with one more unit of any colour.
func (t *Table) stack(under Kind, color uint8) Kind {
	if tube := &t.Tubes[under]; tube.Runs == 0 || tube.Top == color {
		return t.plus(under, color, 1)
	}
	for _, kind := range t.stacked[color] {
		if t.Tubes[kind].Under == under {
			return kind
		}
	}
	kind := t.addRuns(under, color)
	t.stacked[color] = append(t.stacked[color], kind)
	return kind
}

// addRuns numbers the tubes that have a run of a colour, of each length, on under. It returns the first.
func (t *Table) addRuns(under Kind, color uint8) Kind {
	first, below := Kind(len(t.Tubes)), t.Tubes[under]
	t.Tubes = slices.Grow(t.Tubes, water.MaxCapacity)[:len(t.Tubes)+int(below.Room)]
	for i := range below.Room {
		tube := &t.Tubes[first+Kind(i)]
		*tube = below
		tube.Top, tube.Run, tube.Room, tube.Runs, tube.Under = color, i+1, below.Room-i-1, below.Runs+1, under
		tube.Done = below.Runs == 0 && (tube.Room == 0 || !t.Full)
		if below.Runs == 0 {
			tube.Bottom, tube.Base = color, i+1
		}
	}
	return first
}

// plus returns a tube, which is empty or has the colour on top, with more units of it.
func (t *Table) plus(kind Kind, color, units uint8) Kind {
	if tube := &t.Tubes[kind]; tube.Runs == 0 {
		return t.opened[tube.Capacity][color] + Kind(units-1)
	}
	return kind + Kind(units)
}

// Fewest returns the least number of tubes that can hold a colour.
func (t *Table) Fewest(color int) int {
	tubes, units := 0, t.Units[color]
	for capacity := water.MaxCapacity; capacity > 0 && units > 0; capacity-- {
		for left := t.Stock[capacity]; left > 0 && units > 0; left-- {
			tubes, units = tubes+1, units-capacity
		}
	}
	return tubes
}

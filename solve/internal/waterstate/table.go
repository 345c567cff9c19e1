// Package waterstate packs the states of one water-sort level for the tuned searches.
//
// A colour is only ever poured onto itself or into an empty tube. So whatever happens, a tube holds the bottom part of
// some tube of the level with its top run grown or shrunk, or else one colour. That is a few hundred kinds of tube in
// a usual level and under 20,000 at the limits, which a [Table] numbers once. A state is then its tubes' numbers in
// sorted order, and a pour is an addition and a subtraction.
//
// A run here is what one pour can take. Where a pour stops at hidden units, each of them is the top of a new run, even
// under its own colour. Otherwise hiding changes no move, and is left out. So are spare tubes.
package waterstate

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A Kind numbers a tube with its marks and its contents. With one more unit of its top colour, the number is one more.
type Kind uint16

// Besides the colours, which count from 0, a tube may take either of these, or give NoColor.
const (
	AnyColor = water.MaxColors + iota
	NoColor
)

// A Tube describes a Kind.
type Tube struct {
	Capacity, Room uint8
	Top, Run       uint8 // the top colour, and the units of its run
	Bottom, Base   uint8 // likewise at the bottom
	Runs           uint8 // 0 when it is empty
	Pure           bool  // whether it holds exactly one colour
	Done           bool  // whether a finished level may have it
	Gives, Takes   uint8 // the colour of which it can now be a source, and a target
	Only           uint8 // its only mark's colour, or AnyColor
	In             bool
	complete       bool
	Under          Kind // what is left without the top run
}

// A Table holds what is fixed about one level. Reset makes it serve another.
type Table struct {
	Tubes   []Tube                       // by Kind; the empty ones come first, and the shut ones last
	Start   []Kind                       // the level without its spare tubes, in its own order
	Places  []int                        // where each of those is in the level
	Units   [water.MaxColors]int         // of each colour
	Stock   [water.MaxCapacity + 1]uint8 // the tubes of each capacity
	Largest int                          // the greatest capacity, spare tubes included
	Single  bool                         // whether a pour moves one unit
	Whole   bool                         // whether it must move a whole run
	Full    bool                         // whether a finished tube must be full
	Seal    bool                         // whether a complete tube gives nothing
	Plain   bool                         // whether no tube has a mark, or a run that lies on its own colour

	opened    [][water.MaxColors]Kind // with one unit, by empty kind and colour
	stacked   [water.MaxColors][]Kind // with one unit on another run
	firstShut Kind
	shut      []shutTube // by Kind, from firstShut
}

// Reset numbers the tubes that can arise from a board.
func (t *Table) Reset(spec water.Spec, b water.Board) {
	*t = Table{
		Tubes: t.Tubes[:0], Start: t.Start[:0], Places: t.Places[:0], opened: t.opened[:0], stacked: t.stacked, shut: t.shut[:0],
		Single: spec.Pour == water.PourOne, Whole: spec.Pour == water.PourWhole, Full: spec.Finish == water.FinishFull,
		Seal: spec.Seal, Plain: true,
	}
	for place := range b {
		tube := &b[place]
		t.Largest = max(t.Largest, tube.Capacity)
		if tube.Spare {
			continue
		}
		t.Start, t.Places = append(t.Start, t.addEmpty(tube)), append(t.Places, place)
		t.Stock[tube.Capacity]++
		t.Plain = t.Plain && tube.Marks == water.Marks{}
		for _, letter := range []byte(tube.Units) {
			t.Units[letter-'A']++
		}
	}
	t.addPure()
	splits := spec.Reveal == water.RevealOne && !t.Single
	for i, place := range t.Places {
		tube := &b[place]
		for unit, letter := range []byte(tube.Units) {
			onHidden := splits && unit > 0 && tube.Hidden>>(unit-1)&1 != 0
			t.Start[i] = t.stack(t.Start[i], letter-'A', onHidden)
		}
	}
	t.firstShut = Kind(len(t.Tubes))
	for i, place := range t.Places {
		if b[place].Shut() {
			t.Start[i] = t.addShut(t.Start[i], b[place].Marks)
		}
	}
}

// addEmpty returns the kind of a tube with its units and its locks gone.
func (t *Table) addEmpty(tube *water.Tube) Kind {
	only := uint8(AnyColor)
	if tube.Only != 0 {
		only = tube.Only - 'A'
	}
	empty := Tube{Capacity: uint8(tube.Capacity), Room: uint8(tube.Capacity), Done: true, Gives: NoColor, Takes: only, Only: only, In: tube.In}
	at := slices.Index(t.Tubes, empty)
	if at < 0 {
		at, t.Tubes = len(t.Tubes), append(t.Tubes, empty)
	}
	return Kind(at)
}

// addPure numbers the tubes that hold one run, once all the empty ones are known.
func (t *Table) addPure() {
	for empty := range len(t.Tubes) {
		var opened [water.MaxColors]Kind
		for color, units := range t.Units {
			t.stacked[color] = t.stacked[color][:0]
			if units > 0 {
				opened[color] = t.addRuns(Kind(empty), uint8(color))
			}
		}
		t.opened = append(t.opened, opened)
	}
}

// stack returns a tube with one more unit of any colour. It joins a run of its colour, unless apart.
func (t *Table) stack(under Kind, color uint8, apart bool) Kind {
	if tube := &t.Tubes[under]; tube.Runs == 0 || tube.Top == color && !apart {
		return t.plus(under, color, 1)
	}
	t.Plain = t.Plain && t.Tubes[under].Top != color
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
	shared := below
	shared.Top, shared.Runs, shared.Under, shared.Gives, shared.Takes = color, below.Runs+1, under, color, NoColor
	shared.Pure = below.Runs == 0 || below.Pure && below.Top == color
	shared.Done = shared.Pure && !t.Full
	if below.In {
		shared.Gives = NoColor
	}
	if below.Only == AnyColor || below.Only == color {
		shared.Takes = color
	}
	for i := range below.Room {
		tube := &t.Tubes[first+Kind(i)]
		*tube = shared
		tube.Run, tube.Room = i+1, below.Room-i-1
		if below.Runs == 0 {
			tube.Bottom, tube.Base = color, i+1
		}
	}
	full := &t.Tubes[len(t.Tubes)-1]
	full.Takes, full.Done = NoColor, full.Pure
	full.complete = full.Pure && (int(full.Capacity) == t.Largest || int(full.Capacity) == t.Units[color])
	if t.Seal && full.complete {
		full.Gives = NoColor
	}
	return first
}

// plus returns a tube, which is empty or has the colour on top, with more units of it.
func (t *Table) plus(kind Kind, color, units uint8) Kind {
	if int(kind) < len(t.opened) {
		return t.opened[kind][color] + Kind(units-1)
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

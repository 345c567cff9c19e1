package waterstate

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A State is the kinds of a board's tubes in rising order, two bytes each, so tube order is ignored.
type State []byte

// NewState returns the state of some tubes.
func NewState(tubes []Kind) State {
	s := make(State, 2*len(tubes))
	s.fill(tubes)
	return s
}

func (s State) fill(tubes []Kind) {
	for place, kind := range tubes {
		s[:2*place+2].replace(place, kind)
	}
}

// Len returns the number of tubes.
func (s State) Len() int { return len(s) / 2 }

// At returns the kind of the tube in a place.
func (s State) At(place int) Kind { return Kind(binary.LittleEndian.Uint16(s[2*place:])) }

func (s State) set(place int, kind Kind) { binary.LittleEndian.PutUint16(s[2*place:], uint16(kind)) }

// replace puts a tube in a place, and moves it along until the tubes are in order again.
func (s State) replace(place int, kind Kind) {
	for ; place > 0 && s.At(place-1) > kind; place-- {
		s.set(place, s.At(place-1))
	}
	for ; place+1 < s.Len() && s.At(place+1) < kind; place++ {
		s.set(place, s.At(place+1))
	}
	s.set(place, kind)
}

// Solved reports whether a state is finished.
func (t *Table) Solved(s State) bool {
	for place := s.Len() - 1; place >= 0; place-- {
		if !t.Tubes[s.At(place)].Done {
			return false
		}
	}
	return true
}

// A Pour is a move between two kinds of tube.
type Pour struct {
	From, To     Kind
	Left, Filled Kind // what From and To become
}

// PlayOn makes a pour among tubes that stay in their places, and returns those of the two that it used.
func (p Pour) PlayOn(tubes []Kind) water.Move {
	from := slices.Index(tubes, p.From)
	tubes[from] = ^Kind(0) // so that it is not taken for the target
	to := slices.Index(tubes, p.To)
	tubes[from], tubes[to] = p.Left, p.Filled
	return water.Move{From: from, To: to}
}

// A Choice is a pour in a state.
type Choice struct {
	Pour
	FromAt, ToAt uint8 // places
}

// Pour returns the pour from a tube to one that takes its top colour, if it is legal.
func (t *Table) Pour(from, to Kind) (p Pour, legal bool) {
	source := &t.Tubes[from]
	units := min(source.Run, t.Tubes[to].Room)
	if units == 0 || source.Gives == NoColor || t.Whole && units < source.Run {
		return p, false
	}
	if t.Single {
		units = 1
	}
	left := from - Kind(units)
	if units == source.Run {
		left = source.Under
	}
	return Pour{from, to, left, t.plus(to, source.Top, units)}, true
}

// Choices appends to dst the legal pours that change more than the order of the tubes, one for each pair of kinds.
func (t *Table) Choices(dst []Choice, s State) []Choice {
	// Sets of places, each holding the first of equal tubes.
	var givers, takers [32]uint32 // by colour
	var all, twinned, first uint32
	var wanted uint32 // a set of colours
	last := ^Kind(0)
	for place := range s.Len() {
		kind := s.At(place)
		if kind == last {
			twinned |= first
			continue
		}
		first, last = 1<<(place%water.MaxTubes), kind
		tube := &t.Tubes[kind]
		all |= first
		givers[tube.Gives%32] |= first
		takers[tube.Takes%32] |= first
		wanted |= 1 << (tube.Takes % 32)
	}
	sources := all &^ givers[NoColor]
	if takers[AnyColor] == 0 {
		sources = 0
		for rest := wanted &^ (1 << NoColor); rest != 0; rest &= rest - 1 {
			sources |= givers[bits.TrailingZeros32(rest)%32]
		}
	}
	for ; sources != 0; sources &= sources - 1 {
		from := bits.TrailingZeros32(sources)
		targets := takers[AnyColor] | takers[t.Tubes[s.At(from)].Top%32]
		for targets &= twinned | ^(1 << from); targets != 0; targets &= targets - 1 {
			to := bits.TrailingZeros32(targets)
			if to == from {
				to++
			}
			if p, legal := t.Pour(s.At(from), s.At(to)); legal && p.Left != p.To {
				dst = append(dst, Choice{p, uint8(from), uint8(to)})
			}
		}
	}
	return dst
}

// Choice returns one of the Choices of s by its places.
func (t *Table) Choice(s State, from, to uint8) Choice {
	p, _ := t.Pour(s.At(int(from)), s.At(int(to)))
	return Choice{p, from, to}
}

// Play makes a choice in place, and opens no lock.
func (s State) Play(p Choice) {
	s.replace(int(p.ToAt), p.Filled)
	place := max(int(p.FromAt)-1, 0) // the source has shifted by one place at most
	for s.At(place) != p.From {
		place++
	}
	s.replace(place, p.Left)
}

// Play makes a choice in place, and opens the locks that it opens.
func (t *Table) Play(s State, p Choice) {
	s.Play(p)
	if t.Tubes[p.Filled].complete && s.At(s.Len()-1) >= t.firstShut {
		tubes := make([]Kind, 0, water.MaxTubes)
		for place := range s.Len() {
			tubes = append(tubes, s.At(place))
		}
		t.unlock(tubes)
		s.fill(tubes)
	}
}

// Moves turns a series of pours from the start into moves between the tubes of Start.
func (t *Table) Moves(pours []Pour) []water.Move {
	var moves []water.Move
	tubes := slices.Clone(t.Start)
	for _, p := range pours {
		moves = append(moves, p.PlayOn(tubes))
		if t.Tubes[p.Filled].complete {
			t.unlock(tubes)
		}
	}
	return moves
}

package waterstate

import (
	"encoding/binary"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A State is the kinds of a board's tubes in rising order, two bytes each, so tube order is ignored.
type State []byte

// Len returns the number of tubes.
func (s State) Len() int { return len(s) / 2 }

// At returns the kind of the tube in a place.
func (s State) At(place int) Kind { return Kind(binary.LittleEndian.Uint16(s[2*place:])) }

func (s State) set(place int, kind Kind) { binary.LittleEndian.PutUint16(s[2*place:], uint16(kind)) }

// First returns the level's own state.
func (t *Table) First() State {
	s := t.unsorted()
	s.sort()
	return s
}

func (t *Table) unsorted() State {
	s := make(State, 2*len(t.Start))
	for place, kind := range t.Start {
		s.set(place, kind)
	}
	return s
}

func (s State) sort() {
	for place := range s.Len() {
		s[:2*place+2].replace(place, s.At(place))
	}
}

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

// A Choice is a pour in a state.
type Choice struct {
	Pour
	FromAt, ToAt uint8  // places
	Ways         uint16 // the pairs of tubes that it stands for, the empty ones of a capacity counting as one
}

// Pour returns the pour from a tube to one that takes its top colour, if it is legal.
func (t *Table) Pour(from, to Kind) (p Pour, legal bool) {
	source := &t.Tubes[from]
	units := min(source.Run, t.Tubes[to].Room)
	if units == 0 || !source.Gives || t.Whole && units < source.Run {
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
	var sources uint32
	var takers [32]uint32 // by what they take
	var equals [water.MaxTubes]uint8
	first, last := 0, ^Kind(0)
	for place := range s.Len() {
		if kind := s.At(place); kind != last {
			first, last = place%water.MaxTubes, kind
			tube := &t.Tubes[kind]
			takers[tube.Takes%32] |= 1 << first
			if tube.Gives {
				sources |= 1 << first
			}
		}
		equals[first]++
	}
	for ; sources != 0; sources &= sources - 1 {
		from := bits.TrailingZeros32(sources)
		targets := takers[AnyColor] | takers[t.Tubes[s.At(from)].Top%32]
		if equals[from] == 1 {
			targets &^= 1 << from
		}
		for ; targets != 0; targets &= targets - 1 {
			to := bits.TrailingZeros32(targets)
			p, legal := t.Pour(s.At(from), s.At(to))
			if !legal || p.Left == p.To {
				continue
			}
			ways := uint16(equals[from])
			if to == from {
				to, ways = to+1, ways*(ways-1)
			} else if takers[AnyColor]>>to&1 == 0 {
				ways *= uint16(equals[to])
			}
			dst = append(dst, Choice{p, uint8(from), uint8(to), ways})
		}
	}
	return dst
}

// Idle reports whether a state has a legal pour that changes only the order of the tubes.
func (t *Table) Idle(s State) bool {
	for i := range s.Len() {
		from := &t.Tubes[s.At(i)]
		for j := 0; j < s.Len() && from.Runs > 0; j++ {
			if to := &t.Tubes[s.At(j)]; i != j && (to.Runs == 0 || to.Top == from.Top) {
				if p, legal := t.Pour(s.At(i), s.At(j)); legal && p.Left == p.To {
					return true
				}
			}
		}
	}
	return false
}

// Choice returns one of the Choices of s by its places, without its Ways.
func (t *Table) Choice(s State, from, to uint8) Choice {
	p, _ := t.Pour(s.At(int(from)), s.At(int(to)))
	return Choice{p, from, to, 0}
}

// Find returns a legal pour as a choice in s, without its Ways.
func (s State) Find(p Pour) Choice {
	from, to := 0, 0
	for s.At(from) != p.From {
		from++
	}
	for to == from || s.At(to) != p.To {
		to++
	}
	return Choice{p, uint8(from), uint8(to), 0}
}

// Play makes a choice in place.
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
		t.unlock(s)
		s.sort()
	}
}

// Moves turns a series of pours from the start into moves between the tubes of Start.
func (t *Table) Moves(pours []Pour) []water.Move {
	var moves []water.Move
	board := t.unsorted()
	for _, p := range pours {
		choice := board.Find(p)
		move := water.Move{From: int(choice.FromAt), To: int(choice.ToAt)}
		board.set(move.From, p.Left)
		board.set(move.To, p.Filled)
		if len(t.shut) > 0 {
			t.unlock(board)
		}
		moves = append(moves, move)
	}
	return moves
}

// A Space is the level as a state space for breadth-first search. It belongs to one goroutine.
type Space struct {
	*Table
	choices []Choice
	child   State
}

// Goal reports whether a state is finished.
func (sp *Space) Goal(state []byte) bool { return sp.Solved(state) }

// Next visits each state one pour on.
func (sp *Space) Next(state []byte, visit func(child []byte, p Pour, cost int)) {
	sp.choices = sp.Choices(sp.choices[:0], state)
	for _, p := range sp.choices {
		sp.child = append(sp.child[:0], state...)
		sp.child.Play(p)
		visit(sp.child, p.Pour, 1)
	}
}

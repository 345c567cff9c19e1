package analyze

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A slideSum sums, over all shortest solutions, the chance that random moves make that one.
//
// The solutions can be far too many to list, but a state's chance is the mean of its children's, so a depth-first
// search that remembers each state needs to see it only once. The length is known, so the search is the last round of
// an IDA*: it turns back wherever a lower bound exceeds the cost that is left.
type slideSum struct {
	puzzle *slidestate.Puzzle
	bounds solve.Bounds

	cursor patterndb.Cursor
	seen   stateset.Set
	notes  []slideMemo // by state
	moves  []*slidestate.Move
	state  []byte

	nodes   int64
	stopped bool
	err     error
	memory  stategraph.Reservation
}

// A slideMemo is a state's chance, in bits, of being solved at exactly the cost that was left when it was searched.
//
// The search never reaches a state with more cost left than the state needs, or the level's length would not be the
// shortest. So a state that is reached again with less left cannot be solved in time. It is reached with more only if
// it could not be solved before, and then it is searched again.
type slideMemo struct {
	left int
	bits float64
	move *slidestate.Move // the first that is on a shortest solution
}

// slideSumBytes is the most that a search needs under the default bounds.
const slideSumBytes = 1200 << 20

func slideSumStateBytes(p *slidestate.Puzzle) int64 { return stateset.PeakBytes(p.Width()) + 2*24 }

// run is a slideChance.
func (s *slideSum) run(ctx context.Context, bound *patterndb.Bound, start slidestate.Board, length int) (*slideSolutions, error) {
	s.cursor.Set(bound, start)
	s.seen.Reset(s.puzzle.Width())
	s.notes, s.nodes, s.stopped, s.err = s.notes[:0], 0, false, nil
	defer s.memory.Release(func() { s.seen, s.notes = stateset.Set{}, nil })
	bits := s.search(ctx, 0, length)
	if s.stopped || math.IsInf(bits, 1) {
		return nil, s.err
	}
	var route []*slidestate.Move
	for !s.puzzle.Solved(s.cursor.Board) {
		state, _ := s.seen.Find(s.puzzle.Pack(s.state[:0], s.cursor.Board, len(route)))
		route = append(route, s.notes[state].move)
		s.cursor.Play(s.notes[state].move)
	}
	found := &slideSolutions{stategraph.Solutions{Bits: bits}, route}
	for _, note := range s.notes {
		if note.move != nil {
			found.States++
		}
	}
	return found, nil
}

func (s *slideSum) search(ctx context.Context, played, left int) float64 {
	never := math.Inf(1)
	if left == 0 && s.puzzle.Solved(s.cursor.Board) {
		return 0
	}
	if left <= 0 || s.cursor.Lower(played) > left {
		return never
	}
	s.state = s.puzzle.Pack(s.state[:0], s.cursor.Board, played)
	state, added := s.seen.Add(s.state)
	switch {
	case added:
		s.notes = append(s.notes, slideMemo{})
	case left == s.notes[state].left:
		return s.notes[state].bits
	case left < s.notes[state].left:
		return never
	}
	note := slideMemo{left: left, bits: never}
	s.notes[state] = note
	s.count(ctx)

	first := len(s.moves)
	s.moves = s.puzzle.Legal(s.moves, s.cursor.Board, played)
	choices := len(s.moves) - first
	for i := 0; i < choices && !s.stopped; i++ {
		m := s.moves[first+i]
		s.cursor.Play(m)
		bits := s.search(ctx, played+1, left-m.Cost)
		s.cursor.Play(m.Reverse)
		switch {
		case bits == never:
		case note.move == nil:
			note.bits, note.move = bits, m
		default:
			note.bits = stategraph.Either(note.bits, bits)
		}
	}
	s.moves = s.moves[:first]
	if note.move != nil {
		// Where every move is right, the sum may round to just past certainty.
		note.bits = max(0, note.bits+math.Log2(float64(choices)))
		s.notes[state] = note
	}
	return note.bits
}

// count counts a node against the bounds, heeds the context, and waits for memory once the search has grown large.
func (s *slideSum) count(ctx context.Context) {
	if s.nodes++; s.nodes%1024 == 0 {
		perState := slideSumStateBytes(s.puzzle)
		s.err = s.memory.Check(ctx, int64(s.seen.Len())*perState, min(s.bounds.MaxStates, stateset.MaxLen)*perState)
	}
	s.stopped = s.err != nil || s.nodes > s.bounds.MaxNodes || int64(s.seen.Len()) > min(s.bounds.MaxStates, stateset.MaxLen-1)
}

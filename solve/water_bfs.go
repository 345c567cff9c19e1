package solve

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/watersearch"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A pourCache lets the general search ask [water.Rules] what a pour does about once for each pair of tubes, which makes
// it three times as fast. It holds no rule of its own. It numbers tubes as they turn up, and a state is their numbers.
type pourCache struct {
	rules   *water.Rules
	tubes   []water.Tube // by number
	numbers map[water.Tube]waterstate.Kind
	pours   [1 << 12]waterstate.Pour // by a hash of the two tubes; each holds the last pour that was asked for
	board   water.Board              // scratch
}

// canCachePours reports whether a pour is known to depend on its two tubes alone, and to change no other.
func canCachePours(spec water.Spec, b water.Board) bool {
	return watersearch.Knows(spec, b) && !b.HasLocks()
}

func searchCachedPours(ctx context.Context, rules *water.Rules, b water.Board, bounds Bounds) (Result[water.Move], error) {
	c := &pourCache{rules: rules, numbers: map[water.Tube]waterstate.Kind{}}
	var kinds []waterstate.Kind
	for _, tube := range b {
		kinds = append(kinds, c.number(tube))
	}
	state := waterstate.NewState(kinds)
	result, err := newGeneral(c, Options{BFS: true, Bounds: bounds}).Solve(ctx, state)
	for i, m := range result.Moves { // between places in a state, whose tubes are sorted
		result.Moves[i], state = c.pour(state, m).PlayOn(kinds), c.Play(nil, state, m)
	}
	return result, err
}

func (c *pourCache) number(tube water.Tube) waterstate.Kind {
	number, known := c.numbers[tube]
	if !known {
		number = waterstate.Kind(len(c.tubes))
		c.tubes, c.numbers[tube] = append(c.tubes, tube), number
	}
	return number
}

func (c *pourCache) tubesOf(s waterstate.State) water.Board {
	c.board = slices.Grow(c.board[:0], s.Len())[:s.Len()]
	for place := range c.board {
		c.board[place] = c.tubes[s.At(place)]
	}
	return c.board
}

func (c *pourCache) Solved(s waterstate.State) bool             { return c.rules.Solved(c.tubesOf(s)) }
func (c *pourCache) Pack(dst []byte, s waterstate.State) []byte { return append(dst, s...) }
func (c *pourCache) unpack(packed []byte) waterstate.State      { return packed }

// Moves leaves out a pour into a second tube like the first.
func (c *pourCache) Moves(dst []water.Move, s waterstate.State) []water.Move {
	return slices.CompactFunc(c.rules.Moves(dst, c.tubesOf(s)), func(a, b water.Move) bool {
		return s.At(a.From) == s.At(b.From) && s.At(a.To) == s.At(b.To)
	})
}

func (c *pourCache) Play(spare, s waterstate.State, m water.Move) waterstate.State {
	spare = append(spare[:0], s...)
	spare.Play(waterstate.Choice{Pour: c.pour(s, m), FromAt: uint8(m.From), ToAt: uint8(m.To)})
	return spare
}

func (c *pourCache) pour(s waterstate.State, m water.Move) waterstate.Pour {
	from, to := s.At(m.From), s.At(m.To)
	pour := &c.pours[(uint32(from)<<16|uint32(to))*0x9e3779b1>>20]
	if unused := pour.Left == pour.From; unused || pour.From != from || pour.To != to {
		after := c.tubesOf(s)
		c.rules.Apply(after, m)
		*pour = waterstate.Pour{From: from, To: to, Left: c.number(after[m.From]), Filled: c.number(after[m.To])}
	}
	return *pour
}

package solve

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/watersearch"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A pourCache lets the general search ask [water.Rules] what a pour does just once for each pair of tubes, which makes
// it three times as fast. It holds no rule of its own. It numbers tubes as they turn up, and a state is their numbers.
type pourCache struct {
	rules   *water.Rules
	tubes   []water.Tube // by number
	numbers map[water.Tube]waterstate.Kind
	pours   map[[2]waterstate.Kind]waterstate.Pour

	board water.Board
	moves []water.Move
	child waterstate.State
}

// canCachePours reports whether a pour is known to depend on its two tubes alone, and to change no other.
func canCachePours(spec water.Spec, b water.Board) bool {
	return watersearch.Knows(spec, b) && !slices.ContainsFunc(b, func(t water.Tube) bool { return t.LockCount != 0 || t.LockColors != 0 })
}

func searchCachedPours(ctx context.Context, rules *water.Rules, b water.Board, bounds Bounds) (Result[water.Move], error) {
	c := &pourCache{rules: rules, numbers: map[water.Tube]waterstate.Kind{}, pours: map[[2]waterstate.Kind]waterstate.Pour{}}
	var kinds []waterstate.Kind
	for _, tube := range b {
		kinds = append(kinds, c.number(tube))
	}
	start := waterstate.NewState(kinds)
	r, err := BFS(ctx, c, start, bounds.withDefaults(generalMemory/treeBytes(len(start)), 0))
	var moves []water.Move
	for _, pour := range r.Moves {
		moves = append(moves, pour.PlayOn(kinds))
	}
	return Result[water.Move]{r.Status, r.Reason, r.Lower, r.Upper, moves, r.Solver, r.Nodes}, err
}

func (c *pourCache) number(tube water.Tube) waterstate.Kind {
	number, known := c.numbers[tube]
	if !known {
		number = waterstate.Kind(len(c.tubes))
		c.tubes, c.numbers[tube] = append(c.tubes, tube), number
	}
	return number
}

func (c *pourCache) unpack(s waterstate.State) water.Board {
	c.board = slices.Grow(c.board[:0], s.Len())[:s.Len()]
	for place := range c.board {
		c.board[place] = c.tubes[s.At(place)]
	}
	return c.board
}

func (c *pourCache) Goal(state []byte) bool { return c.rules.Solved(c.unpack(state)) }

func (c *pourCache) Next(state []byte, visit func(child []byte, p waterstate.Pour, cost int)) {
	s := waterstate.State(state)
	c.moves = c.rules.Moves(c.moves[:0], c.unpack(s))
	var last [2]waterstate.Kind
	for i, m := range c.moves {
		pair := [2]waterstate.Kind{s.At(m.From), s.At(m.To)}
		if i > 0 && pair == last {
			continue // into a second tube like the first
		}
		last = pair
		pour, known := c.pours[pair]
		if !known {
			after := c.unpack(s)
			c.rules.Apply(after, m)
			pour = waterstate.Pour{From: pair[0], To: pair[1], Left: c.number(after[m.From]), Filled: c.number(after[m.To])}
			c.pours[pair] = pour
		}
		c.child = append(c.child[:0], s...)
		c.child.Play(waterstate.Choice{Pour: pour, FromAt: uint8(m.From), ToAt: uint8(m.To)})
		visit(c.child, pour, 1)
	}
}

package solve

import (
	"context"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A Space is a puzzle whose moves are of type M. Its states are packed into bytes, all to one length, and two states
// are the same exactly when their bytes are.
type Space[M any] interface {
	// Goal reports whether a state wins.
	Goal(state []byte) bool

	// Next calls visit with each state one move on, and the move's cost, from 1. It must not change state, and may
	// reuse child once visit has returned.
	Next(state []byte, visit func(child []byte, move M, cost int))
}

// BFS returns a cheapest way from start to a goal, by breadth-first search, or by uniform-cost search where costs
// differ. It fails only when ctx ends or the space breaks the rules of [Space].
func BFS[M any](ctx context.Context, space Space[M], start []byte, bounds Bounds) (Result[M], error) {
	rules := &spaceRules[M]{space: space}
	rules.visit = rules.add
	options := Options{BFS: true, Bounds: bounds.withDefaults(stateset.MaxLen, 0)}
	found, err := newGeneral(rules, options).Solve(ctx, start)
	result := Result[M]{found.Status, found.Reason, found.Lower, found.Upper, nil, found.Solver, found.Nodes}
	for _, move := range found.Moves {
		rules.Moves(nil, start)
		result.Moves, start = append(result.Moves, rules.moves[move.From]), rules.Play(nil, start, move)
	}
	return result, err
}

// spaceRules present a Space as rules, for one search. A move's From counts the children of the state whose moves were
// listed last, and its To is its cost.
type spaceRules[M any] struct {
	space    Space[M]
	visit    func(child []byte, move M, cost int) // add, bound once
	listed   []puzzle.Move
	moves    []M
	children [][]byte
}

func (r *spaceRules[M]) Moves(dst []puzzle.Move, state []byte) []puzzle.Move {
	r.listed, r.moves = dst, r.moves[:0]
	r.space.Next(state, r.visit)
	return r.listed
}

func (r *spaceRules[M]) add(child []byte, move M, cost int) {
	i := len(r.moves)
	if i == len(r.children) {
		r.children = append(r.children, nil)
	}
	r.children[i] = append(r.children[i][:0], child...)
	r.listed, r.moves = append(r.listed, puzzle.Move{From: i, To: cost}), append(r.moves, move)
}

func (r *spaceRules[M]) Play(spare, _ []byte, m puzzle.Move) []byte {
	return append(spare[:0], r.children[m.From]...)
}

func (r *spaceRules[M]) Cost(m puzzle.Move) int        { return m.To }
func (r *spaceRules[M]) Solved(state []byte) bool      { return r.space.Goal(state) }
func (r *spaceRules[M]) Pack(dst, state []byte) []byte { return append(dst, state...) }
func (r *spaceRules[M]) unpack(packed []byte) []byte   { return packed }

package solve

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A hashedExplorer stores every board that it meets. It serves any rules.
type hashedExplorer struct {
	puzzle    *slidestate.Puzzle
	maxStates int64
	seen      stateset.Set
	costs     []int           // by state: the cheapest way to it so far
	pending   map[int][]int32 // by cost: states, some of which have since been reached more cheaply
	cost      int
	layer     []int32

	board slidestate.Board
	moves []*slidestate.Move
	child []byte
}

// hashedRoom returns how many boards a hashedExplorer can hold in so many bytes.
func hashedRoom(p *slidestate.Puzzle, bytes int64) int64 {
	return bytes / ((stateset.PeakBytes(p.Width()) + 24) * 3 / 2) // outgrown arrays wait for the collector
}

func newHashedExplorer(p *slidestate.Puzzle, maxStates int64) *hashedExplorer {
	h := &hashedExplorer{puzzle: p, maxStates: min(maxStates, stateset.MaxLen-1), pending: map[int][]int32{}, board: make(slidestate.Board, p.Cells)}
	h.seen.Reset(p.Width())
	for _, goal := range p.Goals {
		h.reach(goal, 0)
	}
	return h
}

func (h *hashedExplorer) room() int64 { return h.maxStates }

func (h *hashedExplorer) reach(board slidestate.Board, cost int) {
	h.child = h.puzzle.PackBoard(h.child[:0], board)
	state, added := h.seen.Add(h.child)
	switch {
	case added:
		h.costs = append(h.costs, cost)
	case cost < h.costs[state]:
		h.costs[state] = cost
	default:
		return
	}
	h.pending[cost] = append(h.pending[cost], int32(state))
}

// load unpacks a state and lists its moves.
func (h *hashedExplorer) load(state int32) {
	h.puzzle.Unpack(h.board, h.seen.At(int(state)))
	h.moves = h.puzzle.Legal(h.moves[:0], h.board, 0)
}

func (h *hashedExplorer) next(ctx context.Context) (exploreLayer, bool) {
	var found bool
	if h.cost, h.layer, found = takeCheapest(h.pending); !found {
		return exploreLayer{}, false
	}
	h.layer = slices.DeleteFunc(h.layer, func(state int32) bool { return h.costs[state] < h.cost })
	layer := exploreLayer{cost: h.cost, states: int64(len(h.layer))}
	for i, state := range h.layer {
		if i%1024 == 1023 && ctx.Err() != nil {
			break
		}
		h.load(state)
		layer.moves += int64(len(h.moves))
		if i < exploreSamples {
			layer.samples = append(layer.samples, slices.Clone(h.board))
		}
	}
	return layer, true
}

func (h *hashedExplorer) expand(ctx context.Context) bool {
	for i, state := range h.layer {
		if i%64 == 0 && ctx.Err() != nil {
			break
		}
		h.load(state)
		for _, m := range h.moves {
			h.puzzle.Apply(h.board, m)
			h.reach(h.board, h.cost+m.Cost)
			if int64(h.seen.Len()) > h.maxStates {
				return false
			}
			h.puzzle.Apply(h.board, m.Reverse)
		}
	}
	return true
}

package solve

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A hashedExplorer stores every board that it meets, in the general search's tree. It serves any rules.
type hashedExplorer struct {
	tree[slide.State, slide.Move]
	puzzle    *slidestate.Puzzle
	maxStates int64
	layer     []int32
}

// newHashedExplorer returns an explorer with room for as many boards as fit in so many bytes.
func newHashedExplorer(rules *slide.Rules, p *slidestate.Puzzle, bytes int64) *hashedExplorer {
	h := &hashedExplorer{puzzle: p}
	h.game = &game[slide.State, slide.Move]{rules: rules.General(), cost: rules.Cost}
	goals := rules.Goals()
	h.reset(len(h.rules.Pack(nil, slide.State{Board: goals[0]})))
	for _, board := range goals {
		goal := slide.State{Board: board}
		if number, added := h.plant(goal, h.rules.Pack(nil, goal)); added {
			h.queue.push(0, entry{number: number})
		}
	}
	h.maxStates = bytes / (treeBytes(h.width) * 5 / 4) // outgrown arrays wait for the collector
	return h
}

// room leaves half of the tree's numbers for the boards that are reached again more cheaply.
func (h *hashedExplorer) room() int64 { return min(h.maxStates, stateset.MaxLen/2) }

func (h *hashedExplorer) next(ctx context.Context) (exploreLayer, bool) {
	cost := h.least()
	if cost == never {
		return exploreLayer{}, false
	}
	h.layer = h.popBatch(math.MaxInt)
	layer := exploreLayer{cost: cost, states: int64(len(h.layer))}
	for i, number := range h.layer {
		if i%1024 == 1023 && ctx.Err() != nil {
			break
		}
		state := h.restore(number)
		h.moves = h.rules.Moves(h.moves[:0], state)
		layer.moves += int64(len(h.moves))
		if i < exploreSamples {
			layer.samples = append(layer.samples, h.puzzle.Import(nil, state.Board))
		}
	}
	return layer, true
}

func (h *hashedExplorer) expand(ctx context.Context) bool {
	for batch := range slices.Chunk(h.layer, batchNodes) {
		children, _ := h.tree.expand(batch...) // only rules that break their promises make it fail
		for _, c := range children {
			h.queue.push(h.node(c.number).cost, entry{number: c.number})
		}
		if h.distinct > h.room() || ctx.Err() != nil {
			break
		}
	}
	return h.distinct <= h.room()
}

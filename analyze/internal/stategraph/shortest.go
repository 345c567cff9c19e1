package stategraph

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// Either adds two chances that are in bits, of which one may be +Inf.
func Either(a, b float64) float64 { return min(a, b) - math.Log2(1+math.Exp2(-math.Abs(a-b))) }

// Solutions describe all the shortest solutions of a level together.
type Solutions struct {
	// Bits is the chance that uniformly random legal moves make one, in bits, as a long solution's would underflow.
	Bits float64

	// States counts the unfinished states that lie on any of them, the start included.
	States int
}

// A step is a move that was a cheapest way to its state when it was found, at that total cost.
type step struct{ from, to, cost int32 }

// Shortest describes the shortest solutions, whose cost is length, or returns nil if more than Limit states are that near.
//
// Every part of a shortest solution is a cheapest way to where it ends. So a uniform-cost search can add up, for each
// state, the chance of coming to it by such a way. Going back over its steps then finds the states that lead to a goal.
func (e *Explorer[S, M]) Shortest(ctx context.Context, start S, length int) (*Solutions, error) {
	type waiting struct {
		state  S
		number int32
	}
	type way struct {
		cost int
		bits float64
		wins bool // whether a shortest solution goes through the state
	}
	e.Graph.Reset()
	e.begin(start)
	ways, layers := []way{{}}, map[int][]waiting{0: {{start, 0}}} // by state, and by cost
	costOf, never := puzzle.Costs(e.Rules), math.Inf(1)
	var spare, none S
	var steps []step
	bits := never
	for expanded := 0; len(layers) > 0 && bits == never; {
		cost := slices.Min(slices.Collect(maps.Keys(layers)))
		layer := layers[cost]
		delete(layers, cost)
		for _, at := range layer {
			if ways[at.number].cost < cost {
				continue // it was reached more cheaply after it was queued
			}
			if e.Rules.Solved(at.state) {
				bits = Either(bits, ways[at.number].bits)
				ways[at.number].wins = true
			}
			if cost == length {
				continue
			}
			if expanded%256 == 0 {
				if err := e.pause(ctx); err != nil {
					return nil, err
				}
			}
			expanded++
			e.moves = e.Rules.Moves(e.moves[:0], at.state)
			onward := ways[at.number].bits + math.Log2(float64(len(e.moves)))
			for _, m := range e.moves {
				next := way{cost: cost + costOf(m), bits: onward}
				if next.cost <= cost {
					return nil, errors.New("analyze: a move must cost at least 1")
				}
				if next.cost > length {
					continue
				}
				spare = e.Rules.Play(spare, at.state, m)
				to, added, err := e.add(spare)
				if err != nil || e.seen.Len() > e.Limit || len(steps) > e.Limit*EdgesPerState {
					return nil, err
				}
				if added {
					ways = append(ways, way{cost: math.MaxInt})
				}
				if next.cost <= ways[to].cost {
					steps = append(steps, step{at.number, to, int32(next.cost)})
				}
				switch known := &ways[to]; {
				case next.cost == known.cost:
					known.bits = Either(known.bits, next.bits)
				case next.cost < known.cost:
					*known = next
					layers[next.cost], spare = append(layers[next.cost], waiting{spare, to}), none
				}
			}
		}
	}
	if bits == never {
		return nil, nil
	}
	found := &Solutions{Bits: max(0, bits)} // where every move is right, the sum may round to just past certainty
	for _, s := range slices.Backward(steps) {
		if to := ways[s.to]; to.wins && to.cost == int(s.cost) && !ways[s.from].wins {
			ways[s.from].wins = true
			found.States++
		}
	}
	return found, nil
}

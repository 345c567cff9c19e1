package slide

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A State is a board in a game, with the number of moves played so far, on which locks depend.
type State struct {
	Board  Board
	Played int
}

// General returns the rules in the form that the general search and replay take.
func (r *Rules) General() puzzle.Rules[State, Move] {
	g := &general{r, slices.Max(r.goals[0]), sync.OnceValue(r.stepsHome)}
	if g.opening > 0 {
		return g // a move brings the locks nearer to opening, which no move undoes
	}
	return reversible{g}
}

type general struct {
	*Rules
	largest int // tile
	home    func() [][]int
}

type reversible struct{ *general }

func (r reversible) Goals(State) []State {
	goals := make([]State, len(r.goals))
	for i, goal := range r.goals {
		goals[i].Board = goal
	}
	return goals
}

// LowerBound adds up the steps that the tiles are from home, at the lowest price that any move asks for a step.
func (g *general) LowerBound(s State) int {
	home, steps := g.home(), 0
	for cell, tile := range s.Board {
		if tile > Blank {
			steps += home[g.rank(tile)][cell]
		}
	}
	bound := steps * g.costs[0]
	if g.move != step {
		longest := max(g.rows, g.columns) - 1
		bound = (steps*slices.Min(g.costs) + longest - 1) / longest
	}
	return bound
}

// stepsHome returns, by a tile's rank and by cell, the steps to the nearest cell where some goal has that tile.
func (r *Rules) stepsHome() [][]int {
	home := make([][]int, len(r.tiles)+1)
	for i, tile := range r.tiles {
		steps := slices.Repeat([]int{maxCells}, r.Cells())
		var queue []int
		for cell := range steps {
			if slices.ContainsFunc(r.goals, func(goal Board) bool { return goal[cell] == tile }) {
				steps[cell], queue = 0, append(queue, cell)
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, next := range r.neighbors[queue[0]] {
				if steps[next] == maxCells {
					steps[next], queue = steps[queue[0]]+1, append(queue, next)
				}
			}
		}
		home[i+1] = steps
	}
	return home
}

func (g *general) Parse(text string) (State, error) {
	board, err := g.Rules.Parse(text)
	return State{Board: board}, err
}

func (g *general) Format(s State) string            { return g.Rules.Format(s.Board) }
func (g *general) Moves(dst []Move, s State) []Move { return g.Rules.Moves(dst, s.Board, s.Played) }
func (g *general) Solved(s State) bool              { return g.Rules.Solved(s.Board) }
func (g *general) Draw(s State) string              { return g.Rules.Draw(s.Board) }
func (g *general) Narrate(s State, m Move) string   { return g.Rules.Narrate(s.Board, m) }

func (g *general) Play(spare, s State, m Move) State {
	spare.Board = append(spare.Board[:0], s.Board...)
	g.Apply(spare.Board, m)
	return State{spare.Board, s.Played + 1}
}

// Pack gives each cell as few bytes as the largest tile needs. A wall may look like a tile, since it never moves.
func (g *general) Pack(dst []byte, s State) []byte {
	b := s.Board
	if g.largest < 1<<4 {
		for ; len(b) >= 8; b = b[8:] {
			low := b[0]&0xf | b[1]&0xf<<4 | b[2]&0xf<<8 | b[3]&0xf<<12
			high := b[4]&0xf | b[5]&0xf<<4 | b[6]&0xf<<8 | b[7]&0xf<<12
			dst = binary.LittleEndian.AppendUint32(dst, uint32(low)|uint32(high)<<16)
		}
		for ; len(b) >= 2; b = b[2:] {
			dst = append(dst, byte(b[0]&0xf|b[1]<<4))
		}
	}
	for _, tile := range b {
		if g.largest < 1<<8 {
			dst = append(dst, byte(tile))
		} else {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(tile))
		}
	}
	if g.opening > 0 {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(min(s.Played, g.opening)))
	}
	return dst
}

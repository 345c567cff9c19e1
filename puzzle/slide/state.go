package slide

import (
	"encoding/binary"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A State is a board in a game, with the number of moves played so far, on which locks depend.
type State struct {
	Board  Board
	Played int
}

// General returns the rules in the form that the general search and replay take.
func (r *Rules) General() puzzle.Rules[State, Move] {
	return &general{r, slices.Max(r.locks), slices.Max(r.goals[0])}
}

type general struct {
	*Rules
	lastLock int // the moves after which every cell is open
	largest  int // tile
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
	for b := s.Board; len(b) > 0; b = b[1:] {
		switch {
		case g.largest < 1<<4 && len(b) > 1:
			dst, b = append(dst, byte(b[0]&0xf|b[1]<<4)), b[1:]
		case g.largest < 1<<8:
			dst = append(dst, byte(b[0]))
		default:
			dst = binary.LittleEndian.AppendUint32(dst, uint32(b[0]))
		}
	}
	if g.lastLock > 0 {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(min(s.Played, g.lastLock)))
	}
	return dst
}

package water

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
)

// A Tube holds at most Capacity units.
type Tube struct {
	Capacity int
	Units    string // letters from A to Z, from the bottom up
}

// A Board is a level, or a position in a game.
type Board []Tube

// A Move pours from one tube to another. Tubes count from 0.
type Move struct{ From, To int }

// String returns the move in the notation, where tubes count from 1: "6>9".
func (m Move) String() string { return string(movetext.Append(nil, []Move{m})) }

// Rules are immutable and safe for concurrent use. Their methods expect a board that passes [Rules.Check].
type Rules struct{ spec Spec }

func (t Tube) room() int { return t.Capacity - len(t.Units) }
func (t Tube) top() byte { return t.Units[len(t.Units)-1] }

// run counts the units of one colour at the top.
func (t Tube) run() int {
	n := 0
	for n < len(t.Units) && t.Units[len(t.Units)-1-n] == t.top() {
		n++
	}
	return n
}

// Solved reports whether the level is finished.
func (r *Rules) Solved(b Board) bool {
	for _, t := range b {
		if t.run() < len(t.Units) || r.spec.Finish == FinishFull && t.Units != "" && t.room() > 0 {
			return false
		}
	}
	return true
}

// amount returns the units that a pour between two tubes moves, which is 0 if it is not legal.
func (r *Rules) amount(from, to Tube) int {
	if from.Units == "" || to.room() == 0 || to.Units != "" && to.top() != from.top() {
		return 0
	}
	run := from.run()
	switch {
	case r.spec.Pour == PourOne:
		return 1
	case r.spec.Pour == PourWhole && run > to.room():
		return 0
	}
	return min(run, to.room())
}

// Moves appends every legal move to dst, pointless ones included.
func (r *Rules) Moves(dst []Move, b Board) []Move {
	for from := range b {
		for to := range b {
			if from != to && r.amount(b[from], b[to]) > 0 {
				dst = append(dst, Move{from, to})
			}
		}
	}
	return dst
}

// Apply plays a legal move on b.
func (r *Rules) Apply(b Board, m Move) {
	from, to := &b[m.From], &b[m.To]
	left := len(from.Units) - r.amount(*from, *to)
	from.Units, to.Units = from.Units[:left], to.Units+from.Units[left:]
}

// Replay plays a solution on a copy of b and counts its moves. It fails unless all are legal and they finish the level.
func (r *Rules) Replay(b Board, solution string) (cost int, err error) {
	moves, err := movetext.Parse[Move](solution)
	if err != nil {
		return 0, err
	}
	b = slices.Clone(b)
	for i, m := range moves {
		if max(m.From, m.To) >= len(b) || m.From == m.To || r.amount(b[m.From], b[m.To]) == 0 {
			return 0, inputerr.Inputf("move %d, %s, is not a legal pour on %s", i+1, m, r.Format(b))
		}
		r.Apply(b, m)
	}
	if !r.Solved(b) {
		return 0, inputerr.Inputf("the moves end at %s, which is not finished", r.Format(b))
	}
	return len(moves), nil
}

package water

import (
	"cmp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle"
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

// Play returns the board after a legal move, in the memory of spare.
func (r *Rules) Play(spare, b Board, m Move) Board {
	after := append(spare[:0], b...)
	r.Apply(after, m)
	return after
}

// Pack appends bytes that are the same for two boards of a game exactly when they differ in tube order alone.
func (r *Rules) Pack(dst []byte, b Board) []byte {
	sorted := slices.SortedFunc(slices.Values(b), func(s, t Tube) int {
		return cmp.Or(s.Capacity-t.Capacity, strings.Compare(s.Units, t.Units))
	})
	for _, t := range sorted {
		dst = append(append(dst, byte(t.Capacity)), t.Units...)
	}
	return dst
}

// Replay plays a solution on a copy of b and counts its moves. It fails unless all are legal and they finish the level.
func (r *Rules) Replay(b Board, solution string) (cost int, err error) {
	return puzzle.Replay(r, b, solution)
}

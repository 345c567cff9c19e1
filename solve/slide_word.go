package solve

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// wordRules are the rules of a small sliding puzzle with a board in one word, four bits for each cell. They give the
// general search the same moves in the same order as slide.Rules do, only sooner.
type wordRules struct {
	rules *slide.Rules
	goals []uint64
	cells uint64 // the lowest bit of each cell
}

const wordCells = 16

// fitsWord reports whether the boards fit a word, and every move is a step that costs 1.
func fitsWord(rules *slide.Rules) bool {
	spec := rules.Spec()
	plain := slidestate.Knows(spec) && spec.Move == "" && spec.Costs == nil && spec.Locks == nil
	return plain && rules.Cells() <= wordCells && slices.Max(rules.Goals()[0]) < wordCells
}

func newWordRules(rules *slide.Rules) *wordRules {
	r := &wordRules{rules: rules, cells: wordOf(slices.Repeat([]int{1}, rules.Cells()))}
	for _, goal := range rules.Goals() {
		r.goals = append(r.goals, wordOf(goal))
	}
	return r
}

// wordOf makes a wall look like a tile, which does no harm, since a wall is nobody's neighbour.
func wordOf(b slide.Board) (word uint64) {
	for cell, tile := range b {
		word |= uint64(tile&15) << (4 * cell)
	}
	return word
}

func (r *wordRules) Moves(dst []slide.Move, word uint64) []slide.Move {
	filled := word | word>>1 | word>>2 | word>>3
	for blanks := r.cells &^ filled; blanks != 0; blanks &= blanks - 1 {
		to := bits.TrailingZeros64(blanks) / 4
		for _, from := range r.rules.Neighbors(to) {
			if filled>>(4*uint(from)%64)&1 != 0 {
				dst = append(dst, slide.Move{From: from, To: to})
			}
		}
	}
	return dst
}

func (r *wordRules) Play(_, word uint64, m slide.Move) uint64 {
	from, to := 4*uint(m.From)%64, 4*uint(m.To)%64
	tile := word >> from & 15
	return word ^ tile<<from ^ tile<<to
}

func (r *wordRules) Solved(word uint64) bool { return slices.Contains(r.goals, word) }
func (r *wordRules) Goals(uint64) []uint64   { return r.goals }
func (r *wordRules) Pack(dst []byte, word uint64) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)
}
func (r *wordRules) unpack(packed []byte) uint64 { return binary.LittleEndian.Uint64(packed) }

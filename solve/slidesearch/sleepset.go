package slidesearch

// On a small board every possible step has a bit in one word. The legal steps are then those that enter a blank and do
// not leave one, and the steps that need not be tried are a mask that each node hands to its children: a sleep set
// (Godefroid, 1990).
//
// A step falls asleep once it has been tried at a node, and so does the step that undoes the last one. It stays asleep
// below that node for as long as nothing touches its two cells. Until then it could trade places with every step made
// since, so a solution that makes it has either been searched for already, in another order, or undoes itself.

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// FitsSleepSets reports whether SleepSets can search a puzzle.
func FitsSleepSets(p *slidestate.Puzzle) bool {
	return len(p.Moves) <= 64 && !p.Push && !p.Glide && p.Opening == 0 && len(p.Goals) == 1
}

type sleepSearch struct {
	*Search
	steps [64]sleepStep // by Move.Index
	cells []sleepCell

	flats [2]*patterndb.Flat
	index [2][256]int32
	board [256]uint8
	over  int // the least by which a step has exceeded the limit

	perimeter *Perimeter // may be nil
	outside   int        // the steps that are left just outside it, or 0
}

// A sleepCell holds the steps into a cell and out of it.
type sleepCell struct{ into, outOf uint64 }

type sleepStep struct {
	flip          sleepCell // the steps of both its cells, which trade being blank
	apart, undoes uint64    // the steps that share no cell with it, and its reverse
	nibbles       uint64    // a 1 in the key at each of its cells
	stride        int32
	from, to      uint8
}

func newSleepSearch(s *Search) *sleepSearch {
	z := &sleepSearch{Search: s, cells: make([]sleepCell, s.puzzle.Cells)}
	for i, m := range s.puzzle.Moves {
		z.cells[m.To].into |= 1 << i
		z.cells[m.From].outOf |= 1 << i
	}
	for i, m := range s.puzzle.Moves {
		from, to := z.cells[m.From], z.cells[m.To]
		flip := sleepCell{from.into | to.into, from.outOf | to.outOf}
		z.steps[i] = sleepStep{
			flip: flip, apart: ^(flip.into | flip.outOf), undoes: 1 << m.Reverse.Index,
			nibbles: 1<<(4*int(m.From)) | 1<<(4*int(m.To)), stride: int32(m.To) - int32(m.From), from: m.From, to: m.To,
		}
	}
	return z
}

// SleepSets is IDA* for a puzzle that FitsSleepSets. It need not end on a board that cannot be solved.
func (s *Search) SleepSets(bound *patterndb.Bound) End { return s.searchBySleepSets(bound, nil, 0) }

// searchBySleepSets searches as far as a perimeter, or to the goal if that is nil. With a perimeter it needs the start's
// key, and the start must lie outside.
func (s *Search) searchBySleepSets(bound *patterndb.Bound, perimeter *Perimeter, key uint64) End {
	if s.sleepSearch == nil {
		s.sleepSearch = newSleepSearch(s)
	}
	z := s.sleepSearch
	z.perimeter, z.outside = perimeter, 0
	if perimeter != nil {
		z.outside = perimeter.depth + 1
	}
	var blanks sleepCell // the steps into and out of the start's blanks
	for cell, tile := range z.start {
		isBlank := uint64((int64(tile) - 1) >> 63) // with no branch, since the blanks may be anywhere
		blanks.into |= z.cells[cell].into & isBlank
		blanks.outOf |= z.cells[cell].outOf & isBlank
	}
	flats := bound.Flats()
	z.flats = [2]*patterndb.Flat{flats[0], flats[len(flats)-1]}
	copy(z.board[:], z.start)
	first, second := z.flats[0].Index(&z.index[0], z.start), z.flats[1].Index(&z.index[1], z.start)
	estimate := max(first, second)
	for estimate < z.outside {
		estimate += z.perimeter.stride
	}
	return z.iterate(estimate, z.puzzle.Costs[0], func(limit int) int {
		z.over = never - limit
		z.expand(blanks.into, blanks.outOf, 0, key, limit-first, limit-second, limit)
		slices.Reverse(z.Path)
		return limit + z.over
	})
}

// expand searches below a board that is not the goal, with so many steps left. A partition's slack is by how much
// those exceed its bound.
func (z *sleepSearch) expand(into, outOf, asleep, key uint64, slack0, slack1, left int) {
	if !z.countNodes(1) {
		return
	}
	if left == z.outside {
		z.stepToPerimeter(into&^outOf&^asleep, key)
		return
	}
	flat0, flat1 := z.flats[0], z.flats[1]
	for awake := into &^ outOf &^ asleep; awake != 0; asleep, awake = asleep|awake&-awake, awake&(awake-1) {
		i := bits.TrailingZeros64(awake) % 64
		step := &z.steps[i]
		tile := z.board[step.from]
		digit0, digit1 := flat0.Digit[tile], flat1.Digit[tile]
		before0, before1 := z.index[0][digit0.Group], z.index[1][digit1.Group]
		after0, after1 := before0+step.stride*digit0.Weight, before1+step.stride*digit1.Weight
		child0 := slack0 - 1 + int(flat0.Table[before0]) - int(flat0.Table[after0])
		child1 := slack1 - 1 + int(flat1.Table[before1]) - int(flat1.Table[after1])
		if child0|child1 < 0 {
			z.over = min(z.over, -min(child0, child1))
			continue
		}
		if child0 == left-1 {
			z.end = Solved // the bound is 0, so each tile is on a cell where the goal has its label
		} else {
			z.board[step.to], z.index[0][digit0.Group], z.index[1][digit1.Group] = tile, after0, after1
			z.expand(into^step.flip.into, outOf^step.flip.outOf, asleep&step.apart|step.undoes, key^uint64(tile)*step.nibbles, child0, child1, left-1)
			z.board[step.from], z.index[0][digit0.Group], z.index[1][digit1.Group] = tile, before0, before1
		}
		if z.end != 0 {
			z.Path = append(z.Path, z.puzzle.Moves[i])
			return
		}
	}
}

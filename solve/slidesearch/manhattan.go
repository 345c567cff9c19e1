package slidesearch

// Most boards of a short scramble lie a few steps outside the perimeter. For them a weak bound that costs nothing beats
// the tables. On a grid each step takes its tile one nearer to home or one farther, and the steps that would take their
// tiles nearer are a mask, which a move changes by two look-ups. A node with no slack tries just those, so no child is
// made only to be turned away.

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// manhattanNodes is how long a board may take before the tables are the quicker way.
const manhattanNodes = 1000

// A manhattanTable holds, by tile and cell, the steps to the tile's home and the moves that make them fewer.
type manhattanTable struct {
	steps  [16][16]uint8
	nearer [16][16]uint64
}

func newManhattanTable(p *slidestate.Puzzle) *manhattanTable {
	t := new(manhattanTable)
	for home, tile := range p.Goals[0] {
		if tile == 0 {
			continue
		}
		steps := p.Distances()[home]
		copy(t.steps[tile][:], steps)
		for i, m := range p.Moves {
			if steps[m.To] < steps[m.From] {
				t.nearer[tile][m.From] |= 1 << i
			}
		}
	}
	return t
}

// searchByManhattan is SleepSets under the Manhattan bound, for a start that is outside the perimeter.
func (z *sleepSearch) searchByManhattan(key uint64) End {
	table, blanks := z.perimeter.manhattan, z.blanks()
	var steps int
	var nearer uint64
	for cell, tile := range z.start {
		steps += int(table.steps[tile%16][cell%16])
		nearer |= table.nearer[tile%16][cell%16]
	}
	return z.iterate(max(steps, z.outside), z.puzzle.Costs[0], func(limit int) int {
		if (limit-steps)%2 != 0 {
			return limit + 1
		}
		z.expandByManhattan(blanks.into, blanks.outOf, 0, nearer, key, (limit-steps)/2, limit)
		slices.Reverse(z.Path)
		return limit + 2
	})
}

// expandByManhattan searches below a board with so many steps left, of which so many detours may lead away from home.
func (z *sleepSearch) expandByManhattan(into, outOf, asleep, nearer, key uint64, detours, left int) {
	if !z.countNodes(1) {
		return
	}
	awake := into &^ outOf &^ asleep
	allowed := awake & (nearer | uint64(-detours>>63))
	if left == z.outside {
		z.stepToPerimeter(allowed, key)
		return
	}
	table := z.perimeter.manhattan
	for ; allowed != 0; allowed &= allowed - 1 {
		i := bits.TrailingZeros64(allowed) % 64
		step := &z.steps[i]
		tile := key >> (4 * step.from % 64) % 16
		tried, ways := asleep|awake&(1<<i-1), &table.nearer[tile]
		z.expandByManhattan(into^step.flip.into, outOf^step.flip.outOf, tried&step.apart|step.undoes,
			nearer^ways[step.from%16]^ways[step.to%16], key^tile*step.nibbles, detours-int(^nearer>>i&1), left-1)
		if z.end != 0 {
			z.Path = append(z.Path, z.puzzle.Moves[i])
			return
		}
	}
}

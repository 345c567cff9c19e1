package analyze

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// The simulated player, which the comment on SlideMeter describes.
const (
	slideGames       = 200
	slideRightWeight = 16
	slideLureWeight  = 4
	slideStrayWeight = 1
	slideLongestSlip = 3
)

// playGames returns the costs of the simulated player's games along a route, in ascending order. Every level gets the
// same random numbers, so two levels' limits differ only because the levels do.
func (m *SlideMeter) playGames(start slidestate.Board, route []*slidestate.Move) []int {
	p, board, random := m.puzzle, slices.Clone(start), randstream.New("slide player")
	games := make([]int, slideGames)
	after := func(move *slidestate.Move) int {
		p.Apply(board, move)
		defer p.Apply(board, move.Reverse)
		return m.manhattan.steps(board)
	}
	var legal []*slidestate.Move
	var waste []int // one entry for each equally likely outcome of this move
	for played, right := range route {
		waste = append(waste[:0], make([]int, slideRightWeight*slideLongestSlip)...)
		promise := after(right)
		legal = p.Legal(legal[:0], board, played)
		for _, wrong := range legal {
			if wrong == right || played > 0 && wrong == route[played-1].Reverse {
				continue
			}
			weight := slideStrayWeight
			if after(wrong) <= promise {
				weight = slideLureWeight
			}
			for i := range weight * slideLongestSlip {
				waste = append(waste, 2*(1+i%slideLongestSlip)*wrong.Cost)
			}
		}
		var dice uint64 // four of 16 bits each
		for game := range games {
			dice >>= 16
			if game%4 == 0 {
				dice = random.Uint64()
			}
			games[game] += right.Cost + waste[dice&0xffff*uint64(len(waste))>>16]
		}
		p.Apply(board, right)
	}
	slices.Sort(games)
	return games
}

// A slideManhattan says how far a board looks from a goal, by each tile's own distance from home.
type slideManhattan struct {
	puzzle *slidestate.Puzzle
	homes  [][][]uint8 // by goal, label and cell: the steps to the nearest home
}

func newSlideManhattan(p *slidestate.Puzzle) slideManhattan {
	m := slideManhattan{puzzle: p}
	for _, goal := range p.Goals {
		byLabel := make([][]uint8, p.Tiles+1)
		for home, tile := range goal {
			steps := p.Distances()[home]
			if others := byLabel[p.Label[tile]]; others != nil {
				steps = slices.Clone(steps)
				for cell := range steps {
					steps[cell] = min(steps[cell], others[cell])
				}
			}
			byLabel[p.Label[tile]] = steps
		}
		m.homes = append(m.homes, byLabel)
	}
	return m
}

// steps returns the sum of the tiles' distances, for the goal that makes it least.
func (m slideManhattan) steps(board slidestate.Board) int {
	least := math.MaxInt
	for _, byLabel := range m.homes {
		sum := 0
		for cell, tile := range board {
			if tile != 0 {
				sum += int(byLabel[m.puzzle.Label[tile]][cell])
			}
		}
		least = min(least, sum)
	}
	return least
}

// bound returns the least that those steps can cost. A move of n cells makes n steps.
func (m slideManhattan) bound(board slidestate.Board) int {
	steps, least := m.steps(board), math.MaxInt
	for i, cost := range m.puzzle.Costs {
		least = min(least, (steps*cost+i)/(i+1))
	}
	return least
}

package games

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func slideSearch(rules *slide.Rules) levels.Searcher[slide.State] {
	return levels.Searcher[slide.State]{
		Steps:        func(job *plan.Job) *plan.Range { return levels.SearchSteps(job, dearestMove(job)) },
		NewVariation: func() levels.Variation[slide.State] { return newSlideClimber(rules) },
		Shortens:     true,
		List:         func(job *plan.Job) (levels.Space[slide.State], bool) { return screenedSlideBoards(job, rules) },
	}
}

func dearestMove(job *plan.Job) int { return slices.Max(append([]int{1}, job.Costs...)) }

func slideBoards(rules *slide.Rules) (s levels.Space[slide.State], small bool) {
	goal := rules.Goals()[0]
	tiles := slices.DeleteFunc(slices.Clone(goal), func(tile int) bool { return tile == slide.Wall })
	return levels.Arrangements(tiles, func(order []int) slide.State {
		board := slices.Clone(goal)
		for cell, tile := range board {
			if tile != slide.Wall {
				board[cell], order = order[0], order[1:]
			}
		}
		return slide.State{Board: board}
	})
}

// slideClimber varies a sliding level by moves, which keep it solvable. Solving costs far more than a move, so a level
// that is too short first climbs on a lower bound, its tiles' distances from home, by as much as it lacks.
type slideClimber struct {
	rules *slide.Rules
	away  map[int][]int // by tile and cell: the steps to the nearest of its places in any goal
	moves []slide.Move
}

func newSlideClimber(rules *slide.Rules) levels.Variation[slide.State] {
	c := &slideClimber{rules: rules, away: map[int][]int{}}
	for _, goal := range rules.Goals() {
		for home, tile := range goal {
			if tile == slide.Blank || tile == slide.Wall {
				continue
			}
			if c.away[tile] == nil {
				c.away[tile] = slices.Repeat([]int{len(goal)}, len(goal))
			}
			c.spread(c.away[tile], home)
		}
	}
	return c.vary
}

// spread lowers each cell's distance to that from home, by breadth-first search.
func (c *slideClimber) spread(away []int, home int) {
	away[home] = 0
	for queue := []int{home}; len(queue) > 0; queue = queue[1:] {
		for _, next := range c.rules.Neighbors(queue[0]) {
			if away[next] > away[queue[0]]+1 {
				away[next], queue = away[queue[0]]+1, append(queue, next)
			}
		}
	}
}

func (c *slideClimber) bound(board slide.Board) (steps int) {
	for cell, tile := range board {
		if tile != slide.Blank && tile != slide.Wall {
			steps += c.away[tile][cell]
		}
	}
	return steps
}

// vary walks at random, and takes back most moves that lower the bound, the more surely the longer it has tried.
func (c *slideClimber) vary(random *randstream.Stream, from *levels.Trial[slide.State]) (slide.State, bool) {
	const steps = 20_000
	board := slices.Clone(from.Board.Board)
	lacks := max(from.LacksMoves*len(from.Result.Moves)/max(from.Result.Upper, 1), int(from.LacksBits/levels.BitsPerMove))
	bound := c.bound(board)
	goal, highest, best := bound+lacks, -1, slices.Clone(board)
	least := 1 + random.Below(6)
	for step := 0; step < steps && (step < least || bound < goal); step++ {
		if c.moves = c.rules.Moves(c.moves[:0], board, math.MaxInt); len(c.moves) == 0 {
			break
		}
		move := c.moves[random.Below(len(c.moves))]
		c.rules.Apply(board, move)
		after := c.bound(board)
		if after < bound && lacks > 0 && random.Below(3+5*step/steps) > 0 {
			c.rules.Apply(board, slide.Move{From: move.To, To: move.From})
			continue
		}
		bound = after
		if step < least || bound >= highest || bound >= goal {
			highest = bound
			copy(best, board)
		}
	}
	return slide.State{Board: best}, false
}

package analyze

import (
	"context"

	"github.com/puzzlemill/puzzlemill/analyze/internal/rowplayer"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// SlideModel names the model behind a sliding level's difficulty. Scores compare only under one model.
const SlideModel = "random-shortest-1"

// A SlideMeter measures the levels of one sliding puzzle. It is safe for concurrent use.
//
// A level whose shortest length is proved gets:
//
//   - Difficulty: -log2 of the chance that uniformly random legal moves, undoing ones included, make a shortest
//     solution. It is exact, and null only if MaxStates or MaxNodes stops the search for all those solutions.
//   - Width: the unfinished states on any of those solutions, divided by the length.
//   - Detour: the length less the Manhattan bound, which is the sum of each tile's steps from its home. Steps are
//     counted along the board's own graph, to the nearest home of a repeated tile and for the nearest goal. Where
//     moves have costs or cover several steps, a step is priced as in the move that is cheapest by the step.
//
// Any level with a solution gets:
//
//   - StagedLength, on a plain grid: the moves of a player who works row by row, a tile at a time and the last two
//     together, and makes each of those stages in the fewest moves.
//   - ThreeStars, TwoStars and MoveLimit: what a simulated player needs in its best 10%, 50% and 95% of 200 games,
//     in the units of the length and never below the cost of the known solution.
//
// The simulated player has a route: the row-by-row player's if there is one, else a shortest solution, else the known
// one. Before each move it may take a wrong turn, go on for one to three moves, and take them back. The right move has
// weight 16, another that leaves the tiles at least as near their homes has weight 4, and any other weight 1. So a
// level gets more slack the more false leads it has. The player has not been calibrated on people.
type SlideMeter struct {
	general   *Meter[slide.State, slide.Move] // set, and nothing else, under rules that the tuned code does not know
	puzzle    *slidestate.Puzzle
	manhattan slideManhattan
	chance    slideChance
	player    *lazy.Value[*rowplayer.Player]
}

// NewSlideMeter returns a meter for levels under the given rules. Of the options it heeds MaxStates, MaxNodes, Tables
// and Progress. It builds no table until a level needs one.
func NewSlideMeter(rules *slide.Rules, options solve.Options) (*SlideMeter, error) {
	if !slidestate.Knows(rules.Spec()) {
		general, err := NewMeter(rules.General(), options)
		return &SlideMeter{general: general}, err
	}
	p := slidestate.Compile(rules)
	return &SlideMeter{
		puzzle:    p,
		manhattan: newSlideManhattan(p),
		chance:    newSlideChance(p, options),
		player:    lazy.New(func(ctx context.Context) (*rowplayer.Player, error) { return rowplayer.New(ctx, p) }),
	}, nil
}

// Measure returns the metrics of a board, given what a solver found for it. All are null if it found no solution.
// It fails only if ctx ends, or if the board or the result does not fit the rules.
func (m *SlideMeter) Measure(ctx context.Context, board slide.Board, result solve.Result[slide.Move]) (Metrics, error) {
	var metrics Metrics
	if result.Status != solve.Optimal && result.Status != solve.Solvable {
		return metrics, nil
	}
	if m.general != nil {
		return m.general.Measure(ctx, slide.State{Board: board}, result)
	}
	start := m.puzzle.Import(nil, board)
	route, fits := m.follow(start, result.Moves)
	if !fits {
		return metrics, inputerr.Inputf("the board and its solution do not fit the rules")
	}
	if result.Status == solve.Optimal {
		metrics.Detour = row.Some(int64(result.Upper - m.manhattan.bound(start)))
		shortest, err := m.chance(ctx, start, result.Upper)
		if err != nil {
			return Metrics{}, err
		}
		if shortest != nil {
			metrics.Difficulty, metrics.Width, route = row.Some(shortest.Bits), width(shortest.States, result.Upper), shortest.first
		}
	}
	player, err := m.player.Get(ctx)
	if err != nil {
		return Metrics{}, err
	}
	if player != nil {
		route, _ = player.Play(start)
		metrics.StagedLength = row.Some(int64(len(route)))
	}
	games := m.playGames(start, route)
	limit := func(percent int) row.Opt[int64] {
		return row.Some(int64(max(games[len(games)*percent/100-1], result.Upper)))
	}
	metrics.ThreeStars, metrics.TwoStars, metrics.MoveLimit = limit(10), limit(50), limit(95)
	return metrics, nil
}

// follow returns a solution in the puzzle's own moves, and whether it is one.
func (m *SlideMeter) follow(start slidestate.Board, moves []slide.Move) (route []*slidestate.Move, solves bool) {
	board := append(slidestate.Board(nil), start...)
	var legal []*slidestate.Move
	for played, move := range moves {
		legal = m.puzzle.Legal(legal[:0], board, played)
		for _, candidate := range legal {
			if candidate.Move == move {
				m.puzzle.Apply(board, candidate)
				route = append(route, candidate)
			}
		}
	}
	return route, len(route) == len(moves) && m.puzzle.Solved(board)
}

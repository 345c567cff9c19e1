package analyze

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A waterQuestion is a level, what its search found, and the figures that are wanted of it.
type waterQuestion struct {
	board  water.Board
	found  solve.Result[water.Move]
	wanted waterFigures
}

type waterFigures int

const (
	randomChance  waterFigures = iota // WinRandom and Difficulty
	carefulChance                     // WinCareful and CarefulDifficulty
	allFigures                        // all but WinSpare
)

// A waterRating answers a question by playing the level's canonical form, with states of type S.
type waterRating[S any] struct {
	waterQuestion
	rules  *water.Rules
	places []int // of the canonical form's tubes in board
	games  *waterplay.Games[S]
}

func rateWater[S any](ctx context.Context, m *WaterMeter, q waterQuestion, games *waterplay.Games[S]) (metrics Metrics, err error) {
	canonical, places := m.rules.Canonical(q.board)
	r := &waterRating[S]{q, m.rules, places, games}
	games.Reset(m.rules, canonical)
	defer games.Level.Release()
	graph, err := games.Level.Explore(ctx, m.maxStates)
	switch {
	case err != nil:
	case graph == nil:
		metrics, err = r.sample(ctx)
	case q.wanted == allFigures:
		metrics, err = r.measureExactly(ctx, graph)
	default:
		metrics, err = r.exactChance(ctx, graph)
	}
	if err != nil {
		return Metrics{}, err
	}
	metrics.Difficulty, metrics.CarefulDifficulty = inBits(metrics.WinRandom), inBits(metrics.WinCareful)
	if q.wanted != allFigures || games.Solution == nil && !metrics.Difficulty.OK {
		return metrics, nil
	}
	moves, err := games.CasualGames(ctx)
	if len(moves) > 0 {
		percentile := func(p int) row.Opt[int64] { return row.Some(int64(moves[(len(moves)-1)*p/100])) }
		metrics.ThreeStars, metrics.TwoStars, metrics.MoveLimit = percentile(10), percentile(50), percentile(95)
	}
	return metrics, err
}

// seed gives the games the level's own random numbers, or those that further words name.
func (r *waterRating[S]) seed(words ...string) {
	id := r.rules.ID(r.board)
	r.games.Random = randstream.New(append([]string{WaterModel, string(id[:])}, words...)...)
}

// exactChance works out only the chance that is wanted.
func (r *waterRating[S]) exactChance(ctx context.Context, graph *stategraph.Graph) (Metrics, error) {
	if _, err := graph.Classify(ctx); err != nil {
		return Metrics{}, err
	}
	if r.wanted == carefulChance {
		win, err := graph.PlayCarefully(ctx)
		return Metrics{WinCareful: row.Some(win)}, err
	}
	win, err := graph.Play(ctx)
	return Metrics{WinRandom: row.Some(win)}, err
}

// measureExactly leaves the games ready for the stars.
func (r *waterRating[S]) measureExactly(ctx context.Context, graph *stategraph.Graph) (metrics Metrics, err error) {
	level := r.games.Level
	fatal, err := measureGraph(ctx, graph, &metrics)
	if err != nil {
		return Metrics{}, err
	}
	if fatal != nil {
		moves := level.Moves(fatal)
		for i, move := range moves {
			moves[i] = water.Move{From: r.places[move.From], To: r.places[move.To]}
		}
		metrics.FatalMove = row.Some(string(movetext.Append(nil, moves)))
	}
	if !graph.Dead(0) {
		metrics.Width = width(graph.Width())
		r.games.Solution = func() []water.Move { return level.Moves(graph.Shortest) }
	}
	r.seed()
	careful, err := graph.PlayCarefully(ctx)
	metrics.WinCareful = row.Some(careful)
	return metrics, err
}

// sample estimates the random player's chance, and the careful one's if wanted. It leaves the games ready for the stars.
func (r *waterRating[S]) sample(ctx context.Context) (Metrics, error) {
	r.games.Level.Release()
	metrics, never := Metrics{MetricsExact: row.Some(false)}, row.Some(0.0)
	switch r.found.Status {
	case solve.Unsolvable:
		metrics.WinRandom, metrics.WinLow, metrics.WinHigh, metrics.WinCareful = never, never, never, never
		return metrics, nil
	case solve.Optimal, solve.Solvable:
		if _, err := r.rules.Replay(r.board, string(movetext.Append(nil, r.found.Moves))); err != nil {
			return Metrics{}, err
		}
		r.games.Solution = r.canonicalSolution
	}
	r.seed()
	random, err := r.games.Estimate(ctx, waterplay.Random)
	if err != nil {
		return Metrics{}, err
	}
	setSampled(&metrics, random)
	if r.wanted == randomChance || !random.Made {
		return metrics, nil
	}
	stars := r.games.Random // they go on with the random player's numbers
	r.seed("careful")
	estimate, err := r.games.Estimate(ctx, waterplay.Careful)
	r.games.Random = stars
	if estimate.Made {
		metrics.WinCareful = row.Some(max(estimate.Win, random.Win)) // it avoids only pours that lose
	}
	return metrics, err
}

func (r *waterRating[S]) canonicalSolution() (moves []water.Move) {
	for _, m := range r.found.Moves {
		moves = append(moves, water.Move{From: slices.Index(r.places, m.From), To: slices.Index(r.places, m.To)})
	}
	return moves
}

// inBits returns the difficulty of a chance, which is null if there is none.
func inBits(chance row.Opt[float64]) row.Opt[float64] {
	if chance.V <= 0 {
		return row.Opt[float64]{}
	}
	return row.Some(row.RoundBits(max(0, -math.Log2(chance.V))))
}

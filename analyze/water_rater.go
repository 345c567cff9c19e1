package analyze

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/watergraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A waterRater rates one level between begin and end, which returns it to its pool with its memory.
type waterRater interface {
	begin(m *WaterMeter, b water.Board, found solve.Result[water.Move], pool *sync.Pool)
	measure(ctx context.Context) (Metrics, error) // all but WinSpare
	chance(ctx context.Context, player waterplay.Player) (row.Opt[float64], error)
	end()
}

var (
	generalWaterRaters = sync.Pool{New: func() any { return newWaterRating(new(waterplay.General)) }}
	tunedWaterRaters   = sync.Pool{New: func() any { return newWaterRating(new(watergraph.Level)) }}
)

// A waterRating is the waterRater whose states are of type S. It plays the level's canonical form.
type waterRating[S any] struct {
	*WaterMeter
	board  water.Board
	places []int // of the canonical form's tubes in board
	found  solve.Result[water.Move]
	games  waterplay.Games[S]
	pool   *sync.Pool
}

func newWaterRating[S any](level waterplay.Level[S]) *waterRating[S] {
	return &waterRating[S]{games: waterplay.Games[S]{Level: level}}
}

func (r *waterRating[S]) begin(m *WaterMeter, b water.Board, found solve.Result[water.Move], pool *sync.Pool) {
	canonical, places := m.rules.Canonical(b)
	r.WaterMeter, r.board, r.places, r.found, r.pool = m, b, places, found, pool
	r.games.Reset(m.rules, canonical)
}

func (r *waterRating[S]) end() {
	r.games.Level.Release()
	r.pool.Put(r)
}

// seed gives the games the level's own random numbers, or those that further words name.
func (r *waterRating[S]) seed(words ...string) {
	id := r.rules.ID(r.board)
	r.games.Random = randstream.New(append([]string{WaterModel, string(id[:])}, words...)...)
}

func (r *waterRating[S]) measure(ctx context.Context) (metrics Metrics, err error) {
	graph, err := r.games.Level.Explore(ctx, r.maxStates)
	if err != nil {
		return Metrics{}, err
	}
	if graph != nil {
		metrics, err = r.measureExactly(ctx, graph)
	} else {
		metrics, err = r.sample(ctx, true)
	}
	if err != nil {
		return Metrics{}, err
	}
	metrics.Difficulty, metrics.CarefulDifficulty = inBits(metrics.WinRandom), inBits(metrics.WinCareful)
	if r.games.Solution == nil && !metrics.Difficulty.OK {
		return metrics, nil
	}
	moves, err := r.games.CasualGames(ctx)
	if len(moves) > 0 {
		percentile := func(p int) row.Opt[int64] { return row.Some(int64(moves[(len(moves)-1)*p/100])) }
		metrics.ThreeStars, metrics.TwoStars, metrics.MoveLimit = percentile(10), percentile(50), percentile(95)
	}
	return metrics, err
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

// sample estimates the random player's chance, and the careful one's if asked. It leaves the games ready for the stars.
func (r *waterRating[S]) sample(ctx context.Context, careful bool) (Metrics, error) {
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
	if !careful || !random.Made {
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

func (r *waterRating[S]) chance(ctx context.Context, player waterplay.Player) (row.Opt[float64], error) {
	graph, err := r.games.Level.Explore(ctx, r.maxStates)
	if err != nil {
		return row.Opt[float64]{}, err
	}
	if graph == nil {
		metrics, err := r.sample(ctx, player == waterplay.Careful)
		if player == waterplay.Careful {
			return metrics.WinCareful, err
		}
		return metrics.WinRandom, err
	}
	if _, err := graph.Classify(ctx); err != nil {
		return row.Opt[float64]{}, err
	}
	play := graph.Play
	if player == waterplay.Careful {
		play = graph.PlayCarefully
	}
	win, err := play(ctx)
	return row.Some(win), err
}

// inBits returns the difficulty of a chance, which is null if there is none.
func inBits(chance row.Opt[float64]) row.Opt[float64] {
	if chance.V <= 0 {
		return row.Opt[float64]{}
	}
	return row.Some(row.RoundBits(max(0, -math.Log2(chance.V))))
}

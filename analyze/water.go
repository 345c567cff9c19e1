package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
	"github.com/puzzlemill/puzzlemill/internal/randstream"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// WaterModel names the players behind a [WaterMeter]'s figures. Difficulties compare only under one model.
const WaterModel = "water-random-1"

// A WaterMeter measures how hard water-sort levels are. It is safe for concurrent use.
//
// Its main figure is WinRandom, the chance that a random player ever finishes; Difficulty is −log₂ of that. The player
// picks evenly among the legal pairs of tubes, counting the empty tubes of one capacity as one target and leaving out
// pours that change only the order of the tubes. It never undoes.
//
// If the level has at most MaxStates states (a million by default), tube order ignored, the figures come from its
// whole graph, to within 1e-10. A state is dead if the level cannot be finished from it, and a pour from a live state
// to a dead one is fatal. FatalMove is the one by which the player most often loses, after a shortest way to get to
// it, and FatalChance is how often. Endless says whether some dead state allows legal pours for ever.
//
// A larger level is sampled: WinRandom is an estimate, between WinLow and WinHigh at about 95% confidence, Endless is
// true if such a state was met and else null, and States, DeadShare and the fatal move are null. Where one random
// game takes over 65,000 pours, as in ball sort near the limits, there is no estimate and the interval is 0 to 1.
//
// The star thresholds come from 256 won games of a casual player, who looks no move ahead. It picks at random too, but
// likes a pour that takes a whole run eight times better than one that leaves some behind, and under pour = "one" goes
// on with a run once it has begun, and never moves the larger of two sorted stacks to the smaller. ThreeStars,
// TwoStars and MoveLimit are the 10th, 50th and 95th percentile of its
// moves. Each is the length of a real solution, so none is below the shortest. Neither player is calibrated on people.
//
// A level is measured in its canonical form, with random numbers seeded by its ID, so its figures do not depend on the
// order of its tubes or the names of its colours, unless a sampled one needs its solution for a hint.
type WaterMeter struct {
	rules     *water.Rules
	maxStates int
}

const (
	waterMeterStates = 1_000_000
	waterStarGames   = 256
)

// NewWaterMeter returns a meter. Of the options it heeds only MaxStates.
func NewWaterMeter(rules *water.Rules, options solve.Options) (*WaterMeter, error) {
	states := min(cmp.Or(options.MaxStates, waterMeterStates), math.MaxInt32/waterEdgesPerState)
	return &WaterMeter{rules, int(states)}, nil
}

// A waterBench is the memory for measuring one level.
type waterBench struct {
	table waterstate.Table
	graph waterStates
	games waterGames
}

var waterBenches = sync.Pool{New: func() any { return new(waterBench) }}

// Measure returns the metrics of a level, given what its search found. It fails only when ctx ends, the board does
// not pass [water.Rules.Check], or what was found is not a solution of it.
func (m *WaterMeter) Measure(ctx context.Context, b water.Board, found solve.Result[water.Move]) (Metrics, error) {
	if err := m.rules.Check(b); err != nil {
		return Metrics{}, err
	}
	bench := waterBenches.Get().(*waterBench)
	defer waterBenches.Put(bench)
	defer bench.graph.end()
	canonical, places := m.rules.Canonical(b)
	table, graph, games := &bench.table, &bench.graph, &bench.games
	table.Reset(m.rules.Spec(), canonical)
	id := m.rules.ID(b)
	games.reset(table, randstream.New(WaterModel, string(id[:])))

	exact, err := graph.explore(ctx, table, m.maxStates)
	if err != nil {
		return Metrics{}, err
	}
	metrics := Metrics{MetricsExact: row.Some(exact)}
	switch {
	case exact:
		var fatal []waterstate.Pour
		if fatal, err = graph.measure(ctx, &metrics); fatal != nil {
			moves := table.Moves(fatal)
			for i, move := range moves {
				moves[i] = water.Move{From: places[move.From], To: places[move.To]}
			}
			metrics.FatalMove = row.Some(string(movetext.Append(nil, moves)))
		}
		if graph.goal >= 0 {
			games.learn(graph.pathTo(graph.goal))
		}
	case found.Status == solve.Unsolvable:
		metrics.WinRandom, metrics.WinLow, metrics.WinHigh = row.Some(0.0), row.Some(0.0), row.Some(0.0)
	default:
		graph.end()
		if found.Status == solve.Optimal || found.Status == solve.Solvable {
			if _, err := m.rules.Replay(b, string(movetext.Append(nil, found.Moves))); err != nil {
				return Metrics{}, err
			}
			games.learn(waterPours(table, places, found.Moves))
		}
		err = games.estimate(ctx, &metrics)
	}
	if win := metrics.WinRandom.V; win > 0 {
		metrics.Difficulty = row.Some(max(0, -math.Log2(win)))
	}
	if err == nil && (games.hints != nil || metrics.Difficulty.OK) {
		err = waterStars(ctx, games, &metrics)
	}
	return metrics, err
}

// waterPours turns moves on a board into pours on its canonical form.
func waterPours(table *waterstate.Table, places []int, moves []water.Move) []waterstate.Pour {
	board, pours := slices.Clone(table.Start), make([]waterstate.Pour, len(moves))
	for i, move := range moves {
		from, to := slices.Index(places, move.From), slices.Index(places, move.To)
		pours[i], _ = table.Pour(board[from], board[to])
		board[from], board[to] = pours[i].Left, pours[i].Filled
	}
	return pours
}

func waterStars(ctx context.Context, games *waterGames, metrics *Metrics) error {
	batch, err := games.play(ctx, waterStarGames, true)
	if err != nil || len(batch.moves) == 0 {
		return err
	}
	slices.Sort(batch.moves)
	percentile := func(p int) row.Opt[int64] { return row.Some(int64(batch.moves[(len(batch.moves)-1)*p/100])) }
	metrics.ThreeStars, metrics.TwoStars, metrics.MoveLimit = percentile(10), percentile(50), percentile(95)
	return nil
}

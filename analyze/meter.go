package analyze

import (
	"cmp"
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// Metrics are a level's difficulty columns. Each is a value V that is null unless OK.
type Metrics = row.Metrics

// A Meter measures the levels of any puzzle by its rules alone. It is safe for concurrent use.
//
// A level whose shortest length is proved gets a Difficulty by the model [SlideModel]: −log₂ of the chance that
// uniformly random legal moves make a shortest solution. It also gets a Width: the unfinished states on any shortest
// solution, divided by the length. Both are null if more than MaxStates states (a million by default) lie within that
// length.
//
// If the level has at most MaxStates states in all, play stopping at a solved one, MetricsExact is true and it also
// gets States, DeadShare, WinRandom, Endless and the fatal move, as a [WaterMeter] describes them. Here the random
// player picks evenly among all the legal moves. A larger level gets a sampled WinRandom, between WinLow and WinHigh.
type Meter[S any, M puzzle.AnyMove] struct {
	rules     puzzle.Rules[S, M]
	maxStates int
}

// NewMeter returns a meter. Of the options it heeds only MaxStates.
func NewMeter[S any, M puzzle.AnyMove](rules puzzle.Rules[S, M], options solve.Options) (*Meter[S, M], error) {
	return &Meter[S, M]{rules, graphLimit(options)}, nil
}

// graphLimit returns the most states of a graph that is measured exactly.
func graphLimit(options solve.Options) int {
	return int(min(cmp.Or(max(options.MaxStates, 0), 1_000_000), math.MaxInt32/stategraph.EdgesPerState))
}

// Measure returns the metrics of a level, given what its search found. It fails only when ctx ends, the rules do not
// keep to [puzzle.Rules], or what was found is not a solution.
func (m *Meter[S, M]) Measure(ctx context.Context, s S, found solve.Result[M]) (Metrics, error) {
	explorer := stategraph.Explorer[S, M]{Rules: m.rules, Limit: m.maxStates}
	defer explorer.Release()
	metrics := Metrics{MetricsExact: row.Some(false)}
	if found.Status == solve.Optimal {
		length, err := puzzle.Replay(m.rules, s, string(movetext.Append(nil, found.Moves)))
		if err != nil {
			return Metrics{}, err
		}
		shortest, err := explorer.Shortest(ctx, s, length)
		if err != nil {
			return Metrics{}, err
		}
		if shortest == nil { // the whole graph is larger still
			explorer.Release()
			return m.sample(ctx, s, found, metrics)
		}
		metrics.Difficulty, metrics.Width = row.Some(shortest.Bits), width(shortest.States, length)
	}
	whole, err := explorer.Explore(ctx, s)
	if err != nil {
		return Metrics{}, err
	}
	if !whole {
		explorer.Release()
		return m.sample(ctx, s, found, metrics)
	}
	fatal, err := measureGraph(ctx, &explorer.Graph, &metrics)
	if err != nil {
		return Metrics{}, err
	}
	if fatal != nil {
		metrics.FatalMove = row.Some(string(movetext.Append(nil, explorer.Moves(s, fatal))))
	}
	return metrics, nil
}

// width divides the states on a level's shortest solutions by its length. It is null if the level is solved already.
func width(states, length int) row.Opt[float64] {
	if length == 0 {
		return row.Opt[float64]{}
	}
	return row.Some(float64(states) / float64(length))
}

// sample adds the random player's chance to the metrics of a level that is too large to list.
func (m *Meter[S, M]) sample(ctx context.Context, s S, found solve.Result[M], metrics Metrics) (_ Metrics, err error) {
	_, undoable := m.rules.(puzzle.Reversible[S])
	var e stategraph.Estimate
	switch {
	case found.Status == solve.Unsolvable:
		e.Made = true
	case undoable && found.Status != solve.Unknown:
		e = stategraph.Estimate{Made: true, Win: 1, Low: 1, High: 1} // no move loses, so the player wins in the end
	default:
		e, err = stategraph.Sample(ctx, m.rules, s)
	}
	// A level that has a solution can be won, so if no sampled game won, its chance is left null and not stored as 0.
	solvable := found.Status == solve.Optimal || found.Status == solve.Solvable
	e.Made = e.Made && (e.Win > 0 || !solvable)
	setSampled(&metrics, e)
	return metrics, err
}

func setSampled(metrics *Metrics, e stategraph.Estimate) {
	metrics.WinRandom = row.Opt[float64]{V: e.Win, OK: e.Made}
	metrics.WinLow, metrics.WinHigh = row.Some(e.Low), row.Some(e.High)
	metrics.Endless = row.Opt[bool]{V: e.Endless, OK: e.Endless}
}

// measureGraph fills in the metrics that come from the whole graph of a level, but for FatalMove. It returns the walk
// to that move, if there is one.
func measureGraph(ctx context.Context, graph *stategraph.Graph, metrics *Metrics) (fatal stategraph.Walk, err error) {
	losses, err := graph.Classify(ctx)
	if err != nil {
		return nil, err
	}
	win, err := graph.Play(ctx)
	if err != nil {
		return nil, err
	}
	metrics.MetricsExact, metrics.States, metrics.Endless = row.Some(true), row.Some(int64(graph.Len())), row.Some(losses.Endless)
	metrics.DeadShare, metrics.WinRandom = row.Some(float64(losses.Dead)/float64(graph.Len())), row.Some(win)
	fatal, chance := graph.Fatal()
	if fatal != nil {
		metrics.FatalChance = row.Some(chance)
	}
	return fatal, nil
}

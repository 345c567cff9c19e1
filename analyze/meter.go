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

// A Meter measures the levels of any puzzle by its rules alone. It is safe for concurrent use.
//
// A level whose shortest length is proved gets a Difficulty by the model [SlideModel]: −log₂ of the chance that
// uniformly random legal moves make a shortest solution. It is null if more than MaxStates states (a million by
// default) lie within that length.
//
// If the level has at most MaxStates states in all, play stopping at a solved one, MetricsExact is true and it also
// gets States, DeadShare, WinRandom, Endless and the fatal move, as a [WaterMeter] describes them. Here the random
// player picks evenly among all the legal moves.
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
		bits, err := explorer.ShortestChance(ctx, s, length)
		if err != nil {
			return Metrics{}, err
		}
		if math.IsInf(bits, 1) {
			return metrics, nil // the whole graph is larger still
		}
		metrics.Difficulty = row.Some(bits)
	}
	whole, err := explorer.Explore(ctx, s)
	if err != nil {
		return Metrics{}, err
	}
	if !whole {
		return metrics, nil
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

package analyze

import (
	"context"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/internal/watergraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// WaterModel names the players behind a [WaterMeter]'s figures. Difficulties compare only under one model.
const WaterModel = "water-random-1"

// A WaterMeter measures how hard water-sort levels are. It is safe for concurrent use.
//
// Its main figure is WinRandom, the chance that a random player ever finishes; Difficulty is −log₂ of that. The player
// picks evenly among the legal pairs of tubes, counting empty tubes of the same capacity and marks as one target and
// leaving out pours that change only the order of the tubes. It never undoes.
//
// WinCareful and CarefulDifficulty are the same for a careful player, who also leaves out the pours that are seen to
// lose: those that show no hidden unit, and after which at most 8 states can be reached, none of them finished and none
// with fewer hidden units. WinSpare is the random player's chance with the spare marks removed, if there are any.
//
// If the level has at most MaxStates states (a million by default), tube order ignored, the figures come from its
// whole graph, to within 1e-10. A state is dead if the level cannot be finished from it, and a pour from a live state
// to a dead one is fatal. FatalMove is the one by which the player most often loses, after a shortest way to get to
// it, and FatalChance is how often. Endless says whether some dead state allows legal pours for ever.
//
// A larger level is sampled: the chances are estimates, WinRandom's between WinLow and WinHigh at about 95% confidence,
// Endless is true if such a state was met and else null, and States, DeadShare and the fatal move are null. Where one
// random game takes over 65,000 pours, as in ball sort near the limits, there is no estimate and the interval is 0 to 1.
//
// The star thresholds come from 256 won games of a casual player, who looks no move ahead. It picks at random too, but
// likes a pour that takes a whole run eight times better than one that leaves some behind, and under pour = "one" goes
// on with a run once it has begun, and never moves the larger of two sorted stacks to the smaller. ThreeStars,
// TwoStars and MoveLimit are the 10th, 50th and 95th percentile of its moves. Each is the length of a real solution, so
// none is below the shortest. No player is calibrated on people.
//
// A level is measured in its canonical form, with random numbers seeded by its ID, so its figures do not depend on the
// order of its tubes or the names of its colours, unless a sampled one needs its solution for a hint.
type WaterMeter struct {
	rules     *water.Rules
	maxStates int
	general   bool // whether to pass over the tuned code, as tests do
}

// NewWaterMeter returns a meter. Of the options it heeds only MaxStates.
func NewWaterMeter(rules *water.Rules, options solve.Options) (*WaterMeter, error) {
	return &WaterMeter{rules: rules, maxStates: graphLimit(options)}, nil
}

// Measure returns the metrics of a level, given what its search found. It fails only when ctx ends, the board does
// not pass [water.Rules.Check], or what was found is not a solution of it.
func (m *WaterMeter) Measure(ctx context.Context, b water.Board, found solve.Result[water.Move]) (Metrics, error) {
	metrics, err := m.rate(ctx, waterQuestion{b, found, allFigures})
	if err != nil || !slices.ContainsFunc(b, func(t water.Tube) bool { return t.Spare }) {
		return metrics, err
	}
	bought := slices.Clone(b)
	for i := range bought {
		bought[i].Spare = false
	}
	if found.Status == solve.Unsolvable {
		found = solve.Result[water.Move]{} // a solution still holds with more tubes, but a proof that there is none does not
	}
	withSpare, err := m.rate(ctx, waterQuestion{bought, found, randomChance})
	metrics.WinSpare = withSpare.WinRandom
	return metrics, err
}

// Difficulty returns only that figure of a level, sooner than [WaterMeter.Measure] and with no need to solve it first.
// It is the same figure, except that a sampled one is null if no game was won. It fails as Measure does.
func (m *WaterMeter) Difficulty(ctx context.Context, b water.Board) (row.Opt[float64], error) {
	metrics, err := m.rate(ctx, waterQuestion{board: b, wanted: randomChance})
	return metrics.Difficulty, err
}

// CarefulDifficulty is [WaterMeter.Difficulty] for the careful player.
func (m *WaterMeter) CarefulDifficulty(ctx context.Context, b water.Board) (row.Opt[float64], error) {
	metrics, err := m.rate(ctx, waterQuestion{board: b, wanted: carefulChance})
	return metrics.CarefulDifficulty, err
}

// tunedWaterGames keep their memory from one level to the next.
var tunedWaterGames = sync.Pool{New: func() any { return &waterplay.Games[watergraph.State]{Level: new(watergraph.Level)} }}

// rate uses the tuned code, if that knows the level's rules and marks.
func (m *WaterMeter) rate(ctx context.Context, q waterQuestion) (Metrics, error) {
	if err := m.rules.Check(q.board); err != nil {
		return Metrics{}, err
	}
	if m.general || !watergraph.Knows(m.rules.Spec(), q.board) {
		return rateWater(ctx, m, q, &waterplay.Games[water.Board]{Level: new(waterplay.General)})
	}
	games := tunedWaterGames.Get().(*waterplay.Games[watergraph.State])
	defer tunedWaterGames.Put(games)
	return rateWater(ctx, m, q, games)
}

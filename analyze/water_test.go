package analyze_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

func ExampleWaterMeter() {
	rules, board, err := water.Parse("ADDB/DCDB/BBAC/CCAA/-", water.Spec{})
	if err != nil {
		panic(err)
	}
	solver, _ := solve.NewWater(rules, solve.Options{})
	result, _ := solver.Solve(context.Background(), board)
	meter, _ := analyze.NewWaterMeter(rules, solve.Options{})
	m, _ := meter.Measure(context.Background(), board, result)
	fmt.Printf("%d states; a random player wins %.0f%% of games: %.1f bits\n", m.States.V, 100*m.WinRandom.V, m.Difficulty.V)
	// Output: 23 states; a random player wins 25% of games: 2.0 bits
}

func waterMeter(rules *water.Rules, maxStates int64) *analyze.WaterMeter {
	meter, _ := analyze.NewWaterMeter(rules, solve.Options{Bounds: solve.Bounds{MaxStates: maxStates}})
	return meter
}

// waterMeasure also checks the star thresholds.
func waterMeasure(t *testing.T, meter *analyze.WaterMeter, rules *water.Rules, b water.Board) analyze.Metrics {
	t.Helper()
	solver, _ := solve.NewWater(rules, solve.Options{})
	found, err := solver.Solve(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	m, err := meter.Measure(t.Context(), b, found)
	solvable := found.Status == solve.Optimal
	stars := []int64{int64(found.Lower), m.ThreeStars.V, m.TwoStars.V, m.MoveLimit.V}
	if err != nil || m.MoveLimit.OK != solvable || m.Difficulty.OK != solvable || m.CarefulDifficulty.OK != solvable || !slices.IsSorted(stars) {
		t.Fatalf("%s under %+v, %s: %+v, %v", rules.Format(b), rules.Spec(), found.Status, m, err)
	}
	return m
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-10 }

func TestWaterMetricsCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "metrics.jsonl", "mechanics.jsonl") {
		if c.Status == "invalid" {
			continue
		}
		rules, board := watertest.Parse(t, c.Level, watertest.Spec(t, c))
		m := waterMeasure(t, waterMeter(rules, int64(c.States)), rules, board)
		if c.Status == "unsolvable" {
			c.States, c.DeadShare = int(m.States.V), 1
		}
		if c.Kind == "metrics" {
			c.WinCareful = m.WinCareful.V // these cases have none
		}
		if !m.MetricsExact.V || m.States.V != int64(c.States) || math.Abs(m.DeadShare.V-c.DeadShare) > 1e-9 ||
			math.Abs(m.WinRandom.V-c.WinRandom) > 1e-9 || math.Abs(m.WinCareful.V-c.WinCareful) > 1e-9 {
			t.Errorf("%+v: got %+v", c, m)
		}
		if c.WinRandom > 0 && !(near(m.Difficulty.V, -math.Log2(m.WinRandom.V)) && near(m.CarefulDifficulty.V, -math.Log2(m.WinCareful.V))) {
			t.Errorf("%+v: the difficulties are not those of the chances: %+v", c, m)
		}
	}
}

// randomWaterLevel has mechanics two times in three.
func randomWaterLevel(random *rand.Rand, units int) (*water.Rules, water.Board) {
	if random.IntN(3) == 0 {
		return watertest.Level(random, units)
	}
	return watertest.MarkedLevel(random, units)
}

func TestWaterMetricsAgreeWithOracle(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range watertest.Scale(400) {
		rules, board := randomWaterLevel(random, 4+random.IntN(9))
		meter := waterMeter(rules, 0)
		want, m := newWaterOracle(rules, board), waterMeasure(t, meter, rules, board)
		var worst, named, spare float64
		for _, chance := range want.fatal {
			worst = max(worst, chance)
		}
		if moves, _ := movetext.Parse[water.Move](m.FatalMove.V); m.FatalMove.OK {
			last := len(moves) - 1
			named = want.fatal[waterFatalKey(watertest.After(rules, board, moves[:last]...), moves[last])]
		}
		at := slices.IndexFunc(board, func(t water.Tube) bool { return t.Spare })
		if at >= 0 {
			bought := slices.Clone(board)
			bought[at].Spare = false
			spare = newWaterOracle(rules, bought).win
		}
		states := len(want.states)
		if m.States.V != int64(states) || !near(m.DeadShare.V, float64(want.dead)/float64(states)) ||
			!near(m.WinRandom.V, want.win) || !near(m.WinCareful.V, want.careful) || m.WinSpare.OK != (at >= 0) || !near(m.WinSpare.V, spare) ||
			m.Endless.V != want.endless || !near(m.FatalChance.V, worst) || !near(named, worst) {
			want.states = nil
			t.Fatalf("%s under %+v: got %+v, want %d states, %v with the spare, and %+v", rules.Format(board), rules.Spec(), m, states, spare, want)
		}

		general, _ := analyze.NewMeter(rules, solve.Options{})
		found, _ := solve.NewGeneral(rules, solve.Options{}).Solve(t.Context(), board)
		if want, err := general.Measure(t.Context(), board, found); err != nil || m.Width != want.Width {
			t.Fatalf("%s under %+v: width %v, want %v (%v)", rules.Format(board), rules.Spec(), m.Width, want.Width, err)
		}

		twin := waterMeasure(t, meter, rules, watertest.Disguise(random, board))
		twin.FatalMove.V = m.FatalMove.V
		if twin != m {
			t.Fatalf("%s under %+v: %+v, but in disguise %+v", rules.Format(board), rules.Spec(), m, twin)
		}

		difficulty, err := meter.Difficulty(t.Context(), board)
		careful, carefulErr := meter.CarefulDifficulty(t.Context(), board)
		if err := errors.Join(err, carefulErr); err != nil || difficulty != m.Difficulty || careful != m.CarefulDifficulty {
			t.Fatalf("%s under %+v: %+v, but alone %v and %v, %v", rules.Format(board), rules.Spec(), m, difficulty, careful, err)
		}
	}
}

// The two paths play the same seeded games, so even their stars and their samples agree.
func TestTunedWaterMetricsAgreeWithGeneral(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	for i := range watertest.Scale(100) {
		rules, board := randomWaterLevel(random, 6+random.IntN(10))
		meter := waterMeter(rules, 0)
		if i%25 == 0 {
			rules, board = watertest.MarkedLevel(random, 8)
			meter = waterMeter(rules, 2)
		}
		got, want := waterMeasure(t, meter, rules, board), waterMeasure(t, meter.WithoutTuning(), rules, board)
		chances := func(m *analyze.Metrics) []*float64 {
			return []*float64{&m.WinRandom.V, &m.Difficulty.V, &m.WinCareful.V, &m.CarefulDifficulty.V, &m.WinSpare.V, &m.FatalChance.V}
		}
		for j, chance := range chances(&got) {
			if other := *chances(&want)[j]; near(*chance, other) {
				*chance = other
			}
		}
		if got != want {
			t.Fatalf("%s under %+v:\ntuned   %+v\ngeneral %+v", rules.Format(board), rules.Spec(), got, want)
		}
	}
}

// Users have stored these figures of version 1. They rest on the order of every seeded choice.
func TestWaterSeededFiguresNeverChange(t *testing.T) {
	for _, c := range []struct {
		level, pour string
		maxStates   int64
		win         float64
		stars       [3]int64
	}{
		{"FEEA/DEBE/BDFB/BCCA/DCAF/CDAF/-/-", water.PourFit, 0, 0.6360340450036943, [3]int64{19, 21, 23}},
		{"FEEA/DEBE/BDFB/BCCA/DCAF/CDAF/-/-", water.PourFit, 500, 0.6325392956100078, [3]int64{20, 21, 24}}, // sampled
		{"CACD/BBAB/ADBA/CDCD/-/-:2", water.PourOne, 0, 0.9790889810910229, [3]int64{21, 28, 41}},
		// All the games get stuck, and go on from a shortest solution.
		{"CGDH/KAEI/DIJF/KLCF/ADFL/BAJJ/DIJB/IHLF/BCHH/EKGL/BCEE/GAKG/-/-", water.PourFit, 0, 2.1114206355509376e-05, [3]int64{41, 43, 45}},
	} {
		rules, board := watertest.Parse(t, c.level, water.Spec{Pour: c.pour})
		m := waterMeasure(t, waterMeter(rules, c.maxStates), rules, board)
		if !near(m.WinRandom.V/c.win, 1) || [3]int64{m.ThreeStars.V, m.TwoStars.V, m.MoveLimit.V} != c.stars {
			t.Errorf("%+v: got %+v", c, m)
		}
	}
}

func TestWaterEndless(t *testing.T) {
	for level, want := range map[string]bool{"BBAA/AC/ACCC/BB": true, "ABAB/BABA": false, "ABAB/BABA/-/-": false} {
		rules, board := watertest.Parse(t, level, water.Spec{})
		if m := waterMeasure(t, waterMeter(rules, 0), rules, board); m.Endless.V != want {
			t.Errorf("%s: %+v", level, m)
		}
	}
}

func TestWaterSamplesMatchExactMetrics(t *testing.T) {
	cases := []struct {
		level string
		spec  water.Spec
	}{
		{"FEEA/DEBE/BDFB/BCCA/DCAF/CDAF/-/-", water.Spec{}},
		{"CGDH/KAEI/DIJF/KLCF/ADFL/BAJJ/DIJB/IHLF/BCHH/EKGL/BCEE/GAKG/-/-", water.Spec{}}, // wins are rare
		{"CACD/BBAB/ADBA/CDCD/-", water.Spec{Pour: water.PourOne}},                        // lost games go round
		{"AAC:3/BBBA/CCCBC:5/-", water.Spec{}},                                            // one colour a tube is not yet a win
		{"ABAB/BABA/-/-", water.Spec{Finish: water.FinishUniform}},                        // cannot be lost
		{"DCBC/DBBD/AACD/AACB/-", water.Spec{}},                                           // cannot be won
		{"ADBB/BACA/CDDB/ADCC/-/-:spare", water.Spec{}},                                   // nor this, but with the spare
		{"BB?AD:lock=2/?A?C?CE/?DEBE/E?DBC/?C?A?DA/-/-:only=C/-:in:lock=1/-:spare", water.Spec{Reveal: water.RevealOne, Seal: true}},
	}
	for _, c := range cases[:watertest.Scale(len(cases))] {
		rules, board := watertest.Parse(t, c.level, c.spec)
		exact, m := waterMeasure(t, waterMeter(rules, 0), rules, board), waterMeasure(t, waterMeter(rules, 5), rules, board)
		if m.MetricsExact.V || m.States.OK || m.DeadShare.OK || m.Endless.V && !exact.Endless.V ||
			m.WinLow.V > exact.WinRandom.V || m.WinHigh.V < exact.WinRandom.V || math.Abs(m.Difficulty.V-exact.Difficulty.V) > 1 ||
			math.Abs(m.CarefulDifficulty.V-exact.CarefulDifficulty.V) > 0.1+exact.CarefulDifficulty.V/8 ||
			m.WinSpare.OK != exact.WinSpare.OK || math.Abs(m.WinSpare.V-exact.WinSpare.V) > 0.02 {
			t.Errorf("%s: sampled %+v, exact %+v", c.level, m, exact)
		}
	}
}

func TestWaterMeterStops(t *testing.T) {
	rules, board := watertest.Parse(t, "ABAB/BABA/-/-", water.Spec{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, meter := range []*analyze.WaterMeter{waterMeter(rules, 0), waterMeter(rules, 0).WithoutTuning()} {
		if _, err := meter.Measure(ctx, board, solve.Result[water.Move]{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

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
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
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

// waterMeasure also checks the star thresholds.
func waterMeasure(t *testing.T, rules *water.Rules, b water.Board, maxStates int64) analyze.Metrics {
	t.Helper()
	solver, _ := solve.NewWater(rules, solve.Options{})
	found, err := solver.Solve(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	meter, _ := analyze.NewWaterMeter(rules, solve.Options{Bounds: solve.Bounds{MaxStates: maxStates}})
	m, err := meter.Measure(t.Context(), b, found)
	solvable := found.Status == solve.Optimal
	stars := []int64{int64(found.Lower), m.ThreeStars.V, m.TwoStars.V, m.MoveLimit.V}
	if err != nil || m.MoveLimit.OK != solvable || m.Difficulty.OK != solvable || !slices.IsSorted(stars) {
		t.Fatalf("%s under %+v, %s: %+v, %v", rules.Format(b), rules.Spec(), found.Status, m, err)
	}
	return m
}

func TestWaterMetricsCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "metrics.jsonl") {
		rules, board := watertest.Parse(t, c.Level, watertest.Spec(t, c))
		m := waterMeasure(t, rules, board, int64(c.States))
		if !m.MetricsExact.V || m.States.V != int64(c.States) || math.Abs(m.DeadShare.V-c.DeadShare) > 1e-9 ||
			math.Abs(m.WinRandom.V-c.WinRandom) > 1e-9 || math.Abs(m.Difficulty.V+math.Log2(c.WinRandom)) > 1e-8 {
			t.Errorf("%+v: got %+v", c, m)
		}
	}
}

// A waterOracle follows the random player's probability move by move, until nearly all has won or lost.
type waterOracle struct {
	dead    int
	win     float64
	endless bool
	fatal   map[string]float64 // by waterFatalKey
}

func waterFatalKey(b water.Board, m water.Move) string {
	return fmt.Sprint(watertest.Key(b), b[m.From], b[m.To])
}

func newWaterOracle(states []watertest.State) waterOracle {
	o := waterOracle{fatal: map[string]float64{}}
	picks := make([][]int, len(states))
	for at, s := range states {
		for i, move := range s.Moves {
			if target := s.Board[move.To]; s.Next[i] != at && (target.Units != "" || slices.Index(s.Board, target) == move.To) {
				picks[at] = append(picks[at], i)
			}
		}
	}
	mass := make([]float64, len(states))
	mass[0] = 1
	visits := make([]float64, len(states))
	for playing := 1.0; playing > 1e-13; {
		next := make([]float64, len(states))
		playing = 0
		for at, s := range states {
			if s.Distance == 0 {
				o.win += mass[at]
			}
			for _, i := range picks[at] {
				if share := mass[at] / float64(len(picks[at])); s.Distance > 0 {
					next[s.Next[i]] += share
					playing += share
				}
			}
			visits[at] += mass[at]
		}
		mass = next
	}
	// Strike out the dead states whose every move leads to one struck out. Any that remain have no end.
	ends := make([]bool, len(states))
	for again := true; again; {
		again = false
		for at, s := range states {
			if !ends[at] && !slices.ContainsFunc(s.Next, func(to int) bool { return !ends[to] }) {
				ends[at], again = true, true
			}
		}
	}
	for at, s := range states {
		if s.Distance < 0 {
			o.dead++
			o.endless = o.endless || !ends[at]
			continue
		}
		for _, i := range picks[at] {
			if states[s.Next[i]].Distance < 0 {
				o.fatal[waterFatalKey(s.Board, s.Moves[i])] += visits[at] / float64(len(picks[at]))
			}
		}
	}
	return o
}

func TestWaterMetricsAgreeWithOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-10 }
	for range watertest.Scale(300) {
		rules, board := watertest.Level(random, 4+random.IntN(10))
		states := watertest.Explore(rules, board)
		want, m := newWaterOracle(states), waterMeasure(t, rules, board, 0)
		var worst, named float64
		for _, chance := range want.fatal {
			worst = max(worst, chance)
		}
		if moves, _ := movetext.Parse[water.Move](m.FatalMove.V); m.FatalMove.OK {
			last := len(moves) - 1
			named = want.fatal[waterFatalKey(watertest.After(rules, board, moves[:last]...), moves[last])]
		}
		if m.States.V != int64(len(states)) || !near(m.DeadShare.V, float64(want.dead)/float64(len(states))) ||
			!near(m.WinRandom.V, want.win) || m.Endless.V != want.endless || !near(m.FatalChance.V, worst) || !near(named, worst) {
			t.Fatalf("%s under %+v: got %+v, want %d states and %+v", rules.Format(board), rules.Spec(), m, len(states), want)
		}

		twin := waterMeasure(t, rules, watertest.Disguise(random, board), 0)
		twin.FatalMove.V = m.FatalMove.V
		if twin != m {
			t.Fatalf("%s under %+v: %+v, but in disguise %+v", rules.Format(board), rules.Spec(), m, twin)
		}
	}
}

func TestWaterEndless(t *testing.T) {
	for level, want := range map[string]bool{"BBAA/AC/ACCC/BB": true, "ABAB/BABA": false, "ABAB/BABA/-/-": false} {
		rules, board := watertest.Parse(t, level, water.Spec{})
		if m := waterMeasure(t, rules, board, 0); m.Endless.V != want {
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
	}
	for _, c := range cases[:watertest.Scale(len(cases))] {
		rules, board := watertest.Parse(t, c.level, c.spec)
		exact, m := waterMeasure(t, rules, board, 0), waterMeasure(t, rules, board, 5)
		if m.MetricsExact.V || m.States.OK || m.DeadShare.OK || m.Endless.V && !exact.Endless.V ||
			m.WinLow.V > exact.WinRandom.V || m.WinHigh.V < exact.WinRandom.V || math.Abs(m.Difficulty.V-exact.Difficulty.V) > 1 {
			t.Errorf("%s: sampled %+v, exact %+v", c.level, m, exact)
		}
	}
}

func TestWaterMeterStops(t *testing.T) {
	rules, board := watertest.Parse(t, "ABAB/BABA/-/-", water.Spec{})
	meter, _ := analyze.NewWaterMeter(rules, solve.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := meter.Measure(ctx, board, solve.Result[water.Move]{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// waterWholeGraph has no goal, so a search of it visits every state.
type waterWholeGraph struct{ waterstate.Space }

func (*waterWholeGraph) Goal([]byte) bool { return false }

// Exact metrics should cost at most twice a plain breadth-first search of the whole graph.
func BenchmarkWaterMeter(b *testing.B) {
	rules, _ := water.NewRules(water.Spec{})
	meter, _ := analyze.NewWaterMeter(rules, solve.Options{})
	deals, _ := generate.NewWater("1", "a", rules, 9, []int{4, 4}, nil)
	bench := func(name string, measure func(water.Board) error) {
		b.Run(name, func(b *testing.B) {
			for seq := int64(0); b.Loop(); seq++ {
				board, _ := deals.Draw(seq%50, 0)
				if err := measure(board); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	bench("metrics", func(board water.Board) error {
		_, err := meter.Measure(b.Context(), board, solve.Result[water.Move]{})
		return err
	})
	graph := waterWholeGraph{waterstate.Space{Table: new(waterstate.Table)}}
	bench("bfs", func(board water.Board) error {
		graph.Reset(rules.Spec(), board)
		_, err := solve.BFS(b.Context(), &graph, graph.First(), solve.Bounds{})
		return err
	})
}

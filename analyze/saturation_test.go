package analyze

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func optimalRow(length, count int64) row.Length {
	return row.Length{Status: row.Optimal, Length: row.Some(length), Count: count}
}

func TestSummarizeLengths(t *testing.T) {
	got := SummarizeLengths([]row.Length{
		optimalRow(40, 1), optimalRow(2, 1), optimalRow(10, 9), optimalRow(12, 8), optimalRow(20, 1),
		{Status: row.Solvable, Count: 2}, {Status: row.Unsolvable, Count: 3}, {Status: row.Unknown, Count: 4}, {Status: row.Invalid, Count: 5},
	})
	want := Lengths{
		Count: 34, Optimal: 20, Solvable: 2, Unsolvable: 3, Unknown: 4, Invalid: 5,
		Min: 2, P5: 2, P25: 10, Median: 10, P75: 12, P95: 20, Max: 40, Mean: 12.4, Middle: 11,
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := SummarizeLengths(nil); got != (Lengths{}) {
		t.Errorf("no rows give %+v", got)
	}
}

// saturationRows makes walks of 1 to 100 steps whose lengths scatter around a mean, and are unproved past a bound.
func saturationRows(r *rand.Rand, levels int, bound float64, mean func(steps float64) float64) []row.Step {
	rows := make([]row.Step, levels)
	for i := range rows {
		rows[i] = row.Step{Steps: 1 + r.Int64N(100), Count: 1}
		if length := math.Round(mean(float64(rows[i].Steps)) * (1 + 0.15*r.NormFloat64())); length <= bound {
			rows[i].Length = row.Some(int64(length))
		}
	}
	return rows
}

func TestSaturate(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	bend := func(steps float64) float64 { return 22 * (1 - math.Exp(-steps/12)) } // at 95% of 22 after 36 steps
	s := Saturate(saturationRows(r, 20_000, 99, bend))
	if !s.LevelsOff || s.Steps < 32 || s.Steps > 40 || math.Abs(s.Plateau-21.9) > 0.2 {
		t.Errorf("levels off: %v, at %d steps and %v moves; want about 36 and 21.9", s.LevelsOff, s.Steps, s.Plateau)
	}
	if p := s.Points[11]; len(s.Points) != 100 || p.Steps != 12 || math.Abs(p.Mean-bend(12)) > 0.5 {
		t.Errorf("%d points, the twelfth %+v", len(s.Points), p)
	}
	for why, rows := range map[string][]row.Step{
		"still rising":             saturationRows(r, 20_000, 99, func(steps float64) float64 { return 3 * math.Sqrt(steps) }),
		"too few levels to tell":   saturationRows(r, 40, 99, bend),
		"flattened by a bound":     saturationRows(r, 20_000, 20, func(steps float64) float64 { return min(steps, 20+steps/20) }),
		"a single number of steps": {{Steps: 30, Length: row.Some[int64](12), Count: 1e6}},
		"empty":                    nil,
	} {
		if s := Saturate(rows); s.LevelsOff || s.Steps != 0 || s.Plateau != 0 {
			t.Errorf("a curve that is %s is said to level off at %d steps", why, s.Steps)
		}
	}
}

func TestUnsolvableShare(t *testing.T) {
	solved := optimalRow(9, 70)
	drawnAgain := UnsolvableShare([]row.Draw{{Outcome: row.Kept, Count: 70}, {Outcome: row.Unsolvable, Count: 30}}, []row.Length{solved})
	kept := UnsolvableShare([]row.Draw{{Outcome: row.Kept, Count: 100}}, []row.Length{solved, {Status: row.Unsolvable, Count: 30}})
	if kept != drawnAgain || kept.Draws != 100 || kept.Share != 0.3 || kept.Low < 0.2 || kept.High > 0.41 {
		t.Errorf("30 in 100 give %+v if kept and %+v if drawn again", kept, drawnAgain)
	}
	undecided := UnsolvableShare(
		[]row.Draw{{Outcome: row.Kept, Count: 80e4}, {Outcome: row.Unproved, Count: 10e4}, {Outcome: row.Excluded, Count: 5e4}, {Outcome: row.AlreadySolved, Count: 5e4}},
		[]row.Length{{Status: row.Solvable, Count: 60e4}, {Status: row.Unknown, Count: 20e4}})
	if undecided.Undecided != 35e4 || undecided.Share != 0 || undecided.Low != 0 || math.Abs(undecided.High-0.351) > 0.001 {
		t.Errorf("35%% undecided gives %+v", undecided)
	}
	if got := UnsolvableShare(nil, nil); got != (Share{High: 1}) {
		t.Errorf("no draws give %+v", got)
	}
}

func TestShareIntervalCovers(t *testing.T) {
	for _, n := range []int64{1, 5, 30, 400} {
		for _, p := range []float64{0.001, 0.014, 0.2, 0.5, 0.97} {
			covered := 0.0
			for k := range n + 1 {
				if leastChance(k, n) <= p && p <= 1-leastChance(n-k, n) {
					covered += distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
				}
			}
			if covered < 0.95 {
				t.Errorf("with %d draws, the interval holds %v only %.3f of the time", n, p, covered)
			}
		}
	}
}

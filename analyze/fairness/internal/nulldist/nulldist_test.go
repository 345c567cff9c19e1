package nulldist

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

func near(a, b, relative float64) bool { return math.Abs(a-b) <= relative*math.Abs(b)+1e-300 }

func TestLawsOfFiveCards(t *testing.T) {
	for name, c := range map[string]struct {
		law    Law
		orders []float64
	}{
		"rising":       {Rising(5), []float64{0, 1, 26, 66, 26, 1}},
		"fixed points": {FixedPoints(5), []float64{44, 45, 20, 10, 0, 1}},
		"cycles":       {Cycles(5), []float64{0, 24, 50, 35, 10, 1}},
		"inversions":   {Inversions(5), []float64{1, 4, 9, 15, 20, 22, 20, 15, 9, 4, 1}},
	} {
		if !slices.EqualFunc(c.law, c.orders, func(p, orders float64) bool { return near(120*p, orders, 1e-12) }) {
			t.Errorf("%s: got %v, want %v in 120", name, c.law, c.orders)
		}
	}
}

func TestLawsOfLargeDecks(t *testing.T) {
	size := 1024
	if testing.Short() {
		size = 200
	}
	n := float64(size)
	var harmonic, squares float64
	for m := 1.0; m <= n; m++ {
		harmonic, squares = harmonic+1/m, squares+1/(m*m)
	}
	for name, c := range map[string]struct {
		law            Law
		mean, variance float64
	}{
		"rising":       {Rising(size), (n + 1) / 2, (n + 1) / 12},
		"fixed points": {FixedPoints(size), 1, 1},
		"cycles":       {Cycles(size), harmonic, harmonic - squares},
		"inversions":   {Inversions(size), n * (n - 1) / 4, n * (n - 1) * (2*n + 5) / 72},
	} {
		if mean, variance := c.law.Moments(); !near(mean, c.mean, 1e-10) || !near(variance, c.variance, 1e-10) {
			t.Errorf("%s: mean %v and variance %v, want %v and %v", name, mean, variance, c.mean, c.variance)
		}
	}
}

func TestSuitSquares(t *testing.T) {
	law, shapes := SuitSquares([4]int{13, 13, 13, 13}, 0, 13)
	if !near(law[43], 0.105361, 1e-5) || !near(law[45], 0.215512, 1e-5) || shapes[45] != [4]int{4, 4, 3, 2} {
		t.Errorf("4-3-3-3 has chance %v, and %v has %v", law[43], shapes[45], law[45])
	}
	law, _ = SuitSquares([4]int{26, 26, 26, 26}, 4, 25)
	if all := law.Pool(math.Inf(1), 0.6); !near(all[0].Chance, 1, 1e-11) {
		t.Errorf("with jokers the chances sum to %v", all[0].Chance)
	}
}

func TestBinomial(t *testing.T) {
	for _, c := range [][4]float64{
		{0, 100, 0.5, math.Exp2(-99)}, {50, 100, 0.5, 1}, {8, 10, 0.5, 112.0 / 1024}, {1, 4, 2.0 / 3, 18.0 / 81},
		{5e7 + 20_000, 1e8, 0.5, 6.337e-5}, {5e11 + 2e6, 1e12, 0.5, 6.334e-5},
	} {
		if got := Binomial(c[0], c[1], c[2]); !near(got, c[3], 1e-3) {
			t.Errorf("%v of %v at %v: got %v, want %v", c[0], c[1], c[2], got, c[3])
		}
	}
}

// A point is one value of a statistic with its exact chance.
type point struct{ statistic, chance float64 }

// expectHonestTails checks that no tail of the law, out to 10⁻⁹, is much below the exact one.
func expectHonestTails(t *testing.T, law ChiSquare, points []point) {
	t.Helper()
	slices.SortFunc(points, func(a, b point) int { return int(math.Copysign(1, a.statistic-b.statistic)) })
	var upper, lower float64
	for i, low := range points {
		high := points[len(points)-1-i]
		upper, lower = upper+high.chance, lower+low.chance
		if got := law.Upper(high.statistic); upper > 1e-9 && upper < 0.1 && got < upper/1.05 {
			t.Fatalf("%+v: the tail above %v is %v, not %v", law, high.statistic, upper, got)
		}
		if got := law.Lower(low.statistic); lower < 0.1 && got < lower/1.05 {
			t.Fatalf("%+v: the tail below %v is %v, not %v", law, low.statistic, lower, got)
		}
	}
}

// eachSplit visits every way that so many draws can fall among classes, with its chance.
func eachSplit(chances []float64, draws int, visit func(counts []float64, chance float64)) {
	counts := make([]float64, len(chances))
	for bars := combin.NewCombinationGenerator(draws+len(chances)-1, len(chances)-1); bars.Next(); {
		before, log := -1, LogFactorial(float64(draws))
		for i, bar := range append(bars.Combination(nil), draws+len(chances)-1) {
			counts[i], before = float64(bar-before-1), bar
			log += counts[i]*math.Log(chances[i]) - LogFactorial(counts[i])
		}
		visit(counts, math.Exp(log))
	}
}

func TestMultinomialTailsAgainstExactOnes(t *testing.T) {
	for _, c := range []struct {
		chances []float64
		draws   int
	}{
		{[]float64{.5, .5}, 50}, {[]float64{.5, .5}, 5000}, {[]float64{1. / 6, 4. / 6, 1. / 6}, 60},
		{[]float64{1. / 3, 1. / 3, 1. / 3}, 50}, {[]float64{.02, .49, .49}, 500}, {[]float64{.1, .2, .3, .4}, 100},
		{slices.Repeat([]float64{1. / 6}, 6), 30},
	} {
		if testing.Short() && len(c.chances) > 3 {
			continue
		}
		var points []point
		eachSplit(c.chances, c.draws, func(counts []float64, chance float64) {
			pearson := -float64(c.draws)
			for i, count := range counts {
				pearson += count * count / (float64(c.draws) * c.chances[i])
			}
			points = append(points, point{pearson, chance})
		})
		expectHonestTails(t, Multinomial(c.chances, float64(c.draws)), points)
	}
}

func TestPositionTailsOfThreeCardsAgainstExactOnes(t *testing.T) {
	const decks = 18
	orders := combin.Permutations(3, 3)
	var points []point
	eachSplit(slices.Repeat([]float64{1. / 6}, 6), decks, func(counts []float64, chance float64) {
		var table [9]float64
		for i, order := range orders {
			for at, card := range order {
				table[3*at+card] += counts[i]
			}
		}
		pearson := 0.0
		for _, count := range table {
			pearson += (count - decks/3) * (count - decks/3) / (decks / 3)
		}
		points = append(points, point{pearson * 2 / 3, chance})
	})
	expectHonestTails(t, Matching([]float64{1, 1, 1}, []float64{1, 1, 1}, decks), points)
}

func TestPlainChiSquareStandsAtLargeCounts(t *testing.T) {
	singles := slices.Repeat([]float64{1}, 54)
	law := Matching(singles, singles, 100_000)
	for x := 2500.0; x < 3200; x += 50 {
		if got, want := law.Upper(x), (distuv.ChiSquared{K: 53 * 53}).Survival(x); got != want {
			t.Errorf("the tail above %v is %v, want %v", x, got, want)
		}
	}
}

func TestUpperNeverRises(t *testing.T) {
	for _, law := range []ChiSquare{Multinomial([]float64{.01, .49, .5}, 1000), Matching([]float64{1, 1, 1, 1}, []float64{1, 3}, 50)} {
		before := 1.0
		for x := 0.001; x < 1e15; x *= 1.05 {
			p := law.Upper(x)
			if !(p <= before) {
				t.Fatalf("%+v: the tail rises to %v at %v", law, p, x)
			}
			before = p
		}
	}
}

func TestMeanRepeats(t *testing.T) {
	for _, c := range [][3]float64{{2, 365, 1.0 / 365}, {1e6, math.Exp2(32), 116.406}, {100, 1e30, 4950e-30}, {100, math.Inf(1), 0}} {
		if got := MeanRepeats(c[0], c[1]); !near(got, c[2], 1e-5) {
			t.Errorf("%v draws among %v: got %v, want %v", c[0], c[1], got, c[2])
		}
	}
	if none, one := Repeats(0, 0), Repeats(1, 0); none != 1 || one != 0 {
		t.Errorf("among endless outcomes, no repeat has chance %v and one has %v", none, one)
	}
}

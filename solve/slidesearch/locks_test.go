package slidesearch

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// withLongLocks gives a level one to three locks, of which the first is long, and one cost for all moves.
func withLongLocks(t *testing.T, level slidetest.Level, random *rand.Rand) *slide.Rules {
	spec, open := level.Rules.Spec(), slidestate.Compile(level.Rules).Place
	spec.Costs, spec.Locks = []int{1 + random.IntN(3)}, nil
	for least := shortLock + 1; len(spec.Locks) < 3 && (least > 1 || random.IntN(2) == 0); least = 1 {
		spec.Locks = append(spec.Locks, [2]int{1 + open[random.IntN(len(open))], least + random.IntN(16)})
	}
	return slidetest.MustRules(t, spec)
}

func TestLongLocksAgreesWithOracle(t *testing.T) {
	random, count, tried, proved := rand.New(rand.NewPCG(1, 1)), 0, 0, 0
	for level := range slidetest.Levels(800, 7) {
		count++
		rules := withLongLocks(t, level, random)
		want, solvable := slidetest.Shortest(rules, level.Board)
		if !solvable || want == 0 {
			continue
		}
		for _, depth := range []int{math.MaxInt, want, random.IntN(want)} {
			r := newTrial(t, rules, level.Board, 1_000_000)
			r.Depth = depth
			tried++
			switch end := r.LongLocks(); {
			case r.Lower > want:
				r.fail("the lower bound is %d, but the length %d", r.Lower, want)
			case end == Solved && r.cost() == want && r.Lower == want && want <= depth, end == TooDeep && r.Lower > depth:
				proved++
			case end != OutOfStates:
				r.fail("within %d it ends in %d at %d, want %d", depth, end, r.Lower, want)
			}
		}
	}
	if tried < count/2 || proved < tried*9/10 {
		t.Errorf("%d of %d searches were decided", proved, tried)
	}
}

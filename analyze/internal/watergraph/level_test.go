package watergraph

import (
	"math/rand/v2"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

func TestTakesOnlyWhatItNames(t *testing.T) {
	watertest.CheckAllowList(t, Knows)
}

// A size is what two graphs of one level must agree on, however they number its states.
type size struct {
	states, edges int
	stategraph.Losses
}

// sizeOf returns the zero size for a level past the limit.
func sizeOf[S any](t *testing.T, level waterplay.Level[S], rules *water.Rules, board water.Board, limit int) size {
	t.Helper()
	ctx := membudget.With(t.Context(), 1)
	canonical, _ := rules.Canonical(board)
	level.Reset(rules, canonical)
	defer level.Release()
	graph, err := level.Explore(ctx, limit)
	if err != nil {
		t.Fatal(err)
	}
	if graph == nil {
		return size{}
	}
	losses, err := graph.Classify(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return size{graph.Len(), len(graph.Edges), losses}
}

// Small limits send a level through the beam, which must never count a state twice.
func TestLimitIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	var level Level
	for range watertest.Scale(300) {
		rules, board := watertest.MarkedLevel(random, 6+random.IntN(10))
		whole := sizeOf(t, &level, rules, board, 1e6)
		if got := sizeOf(t, &level, rules, board, whole.states); got != whole {
			t.Fatalf("%s under %+v: %+v at a limit of its own size, %+v", rules.Format(board), rules.Spec(), got, whole)
		}
		for _, limit := range []int{whole.states - 1, whole.states / 4} {
			if got := sizeOf(t, &level, rules, board, limit); got != (size{}) {
				t.Fatalf("%s under %+v: %+v within %d states", rules.Format(board), rules.Spec(), got, limit)
			}
		}
	}
}

// With few colours in many tubes there are about as many groups as states, and the listings overflow.
func TestManyGroups(t *testing.T) {
	rules, board := watertest.Parse(t, "ABAB/BABA/AABB/BBAA/-:3/-:2/-:1", water.Spec{Pour: water.PourOne})
	var level Level
	got, want := sizeOf(t, &level, rules, board, 1e6), sizeOf(t, new(waterplay.General), rules, board, 1e6)
	t.Log(got, len(level.groups))
	if got != want || level.empties <= listings/rowLength {
		t.Errorf("got %+v from %d groups, want %+v", got, len(level.groups), want)
	}
}

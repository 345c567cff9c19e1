package solve_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

var waterRounds = flag.Int("water.rounds", 1, "how many times as many random water levels to compare with the general search")

// waterAgrees compares the tuned searches with the general one, and reports whether that was quick enough to tell.
func waterAgrees(t *testing.T, rules *water.Rules, board water.Board) bool {
	t.Helper()
	switch slow := waterSolve(t, rules, board, solve.Options{BFS: true, Bounds: solve.Bounds{MaxStates: 10_000}}); slow.Status {
	case solve.Optimal:
		waterProves(t, rules, board, solve.Options{}, slow.Upper)
	case solve.Unsolvable:
		waterProves(t, rules, board, solve.Options{}, -1)
	default:
		return false
	}
	return true
}

// Every state of a level is a level, so one slow search checks many quick ones.
func TestWaterMechanicsAgreeWithNaiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range watertest.Scale(200 * *waterRounds) {
		rules, board := watertest.MarkedLevel(random, 5+random.IntN(6))
		states := watertest.Explore(rules, board)
		for at := 0; at < len(states); at += 1 + at/32 {
			waterProves(t, rules, states[at].Board, solve.Options{}, states[at].Distance)
		}
	}
}

func TestWaterCachedPoursChangeNoAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	for range watertest.Scale(150) {
		rules, board := watertest.MarkedLevel(random, 5+random.IntN(8))
		options := solve.Options{BFS: true}
		want, err := solve.NewGeneral(rules, options).Solve(t.Context(), board)
		if got := waterSolve(t, rules, board, options); err != nil || got.Status != want.Status || got.Upper != want.Upper ||
			got.Status == solve.Unsolvable && got.Nodes != want.Nodes {
			t.Fatalf("%s under %+v: got %+v, want %+v, %v", rules.Format(board), rules.Spec(), got, want, err)
		}
	}
}

func TestWaterMechanicsAgreeWithBFS(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	levels, compared := watertest.Scale(300**waterRounds), 0
	for range levels {
		if rules, board := watertest.MarkedLevel(random, 10+random.IntN(12)); waterAgrees(t, rules, board) {
			compared++
		}
	}
	if compared < levels/2 {
		t.Errorf("only %d of %d levels were compared", compared, levels)
	}
}

// Moves are forced most often where each colour fills one tube, as in games.
func TestWaterMarkedDealsAgreeWithBFS(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	marks := []water.Marks{{}, {}, {LockCount: 1}, {LockCount: 2}, {LockColors: 1}, {LockColors: 6}, {Only: 'A'}, {Only: 'B', In: true}, {In: true}, {Spare: true}}
	for seq := range watertest.Scale(400 * *waterRounds) {
		spec := water.Spec{Capacity: 3 + random.IntN(2), Pour: watertest.Pours[random.IntN(3)], Reveal: water.RevealOne, Seal: random.IntN(4) == 0}
		rules, _ := water.NewRules(spec)
		layout := generate.WaterLayout{Colors: 3 + random.IntN(3), Hidden: float64(random.IntN(2)), Spread: random.IntN(2)}
		layout.Marks = []water.Marks{marks[random.IntN(7)]}
		layout.Empty = []water.Tube{{Capacity: spec.Capacity}, {Capacity: spec.Capacity, Marks: marks[random.IntN(len(marks))]}}
		deals, err := layout.Generator("1", "a", rules, nil)
		if err != nil {
			t.Fatal(err)
		}
		board, _ := deals.Draw(int64(seq), 0)
		waterAgrees(t, rules, board)
	}
}

func TestWaterHidingAndSpareTubesKeepTheFastestSearch(t *testing.T) {
	for _, pour := range watertest.Pours {
		rules, deal := waterJob{water.Spec{Pour: pour}, 12, []int{4, 4}}.deals(t)
		plain := deal(0)
		hidden := append(slices.Clone(plain), water.Tube{Capacity: 2, Marks: water.Marks{Spare: true}})
		for i := range 12 {
			hidden[i].Hidden = 0b111
		}
		if err := rules.Start(hidden); err != nil {
			t.Fatal(err)
		}
		if got, want := waterSolve(t, rules, hidden, solve.Options{}), waterSolve(t, rules, plain, solve.Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", pour, got, want)
		}
	}
}

func TestWaterDeclinedLevelsGoToTheGeneralSearch(t *testing.T) {
	rules, board := watertest.Parse(t, "AB/BC/CD/DE/EA/-/-:lock=A:lock=B:lock=C:lock=D:lock=E", water.Spec{Capacity: 2})
	if r := waterSolve(t, rules, board, solve.Options{}); r.Solver != "general-astar" || r.Status != solve.Optimal || r.Upper != 6 {
		t.Errorf("got %+v", r)
	}
}

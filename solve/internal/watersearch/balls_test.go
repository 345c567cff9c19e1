package watersearch

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var ballLevels = flag.Int("balls.levels", 1000, "how many random levels of ball sort to solve by two graphs")

// The true graph is checked against the general search on small levels, and it reaches levels as large as games have.
func TestBallsAgreeWithPours(t *testing.T) {
	random, bounds := rand.New(rand.NewPCG(1, 2)), Bounds{MaxNodes: 1e6, MaxStates: 1e7}
	s := new(searcher)
	for seq := range watertest.Scale(*ballLevels) {
		spec := water.Spec{Capacity: 2 + random.IntN(maxBalls-1), Pour: water.PourOne, Seal: random.IntN(4) == 0}
		rules, _ := water.NewRules(spec)
		empty := slices.Repeat([]water.Tube{{Capacity: spec.Capacity}}, 1+random.IntN(2))
		layout := generate.WaterLayout{Colors: 2 + random.IntN(30/spec.Capacity), Empty: empty, Spread: random.IntN(len(empty) + 1)}
		deals, err := layout.Generator("1", "a", rules, nil)
		if err != nil {
			t.Fatal(err)
		}
		board, _ := deals.Draw(int64(seq), 0)
		board = watertest.Disguise(random, board)

		s.progress = progress{ctx: t.Context(), bounds: bounds, upper: math.MaxInt}
		s.table.Reset(rules.Spec(), board)
		s.pours.reset(&s.table)
		s.balls.estimate, _ = s.pours.begin()
		if !s.balls.reset(&s.table) {
			t.Fatalf("%s is declined", rules.Format(board))
		}
		s.astar(&s.balls, s.offerBalls)
		got, want := s.result(), byPoursAlone(t, rules, board, bounds)
		if got.Found {
			_, err = rules.Replay(board, string(movetext.Append(nil, got.Moves)))
		}
		if err != nil || want.Stop > Exhausted || got.Stop != want.Stop || len(got.Moves) != len(want.Moves) {
			t.Fatalf("%s under %+v: %+v, %v; by pours alone %+v", rules.Format(board), spec, got, err, want)
		}
	}
}

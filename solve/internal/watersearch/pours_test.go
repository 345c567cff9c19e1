package watersearch

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// At every state of small levels: both bounds are admissible, the one on pours is consistent and rightly updated, and
// the lifts have a plan for whatever can be solved.
func TestBoundsOnWholeSpaces(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	s := new(searcher)
	for range watertest.Scale(300) {
		rules, level := watertest.MarkedLevel(random, 4+random.IntN(7))
		if random.IntN(2) == 0 {
			rules, level = watertest.Level(random, 4+random.IntN(9))
		}
		for _, state := range watertest.Explore(rules, level) {
			if state.Distance < 0 {
				continue
			}
			s.table.Reset(rules.Spec(), state.Board)
			s.pours.reset(&s.table)
			start := waterstate.NewState(s.table.Start)
			bound := s.pours.estimate(start)
			if bound > state.Distance {
				t.Fatalf("%s under %+v: bound %d, length %d", rules.Format(state.Board), rules.Spec(), bound, state.Distance)
			}
			var survey stateSurvey
			s.pours.survey(&survey, start)
			for _, choice := range s.table.Choices(nil, start) {
				child := append(waterstate.State(nil), start...)
				s.table.Play(child, choice)
				if after := s.pours.estimate(child); after < bound-1 || after != bound+s.pours.change(&survey, start, choice) {
					t.Fatalf("%s under %+v: bound %d, then %d after %+v", rules.Format(state.Board), rules.Spec(), bound, after, choice)
				}
			}
			if lifts := s.relax(); lifts != nil {
				s.progress = progress{ctx: t.Context(), bounds: Bounds{MaxNodes: 1e6, MaxStates: 1e6}, upper: 1000}
				s.astar(lifts, func([]edge) {})
				if s.stop != Proved || s.lower > state.Distance {
					t.Fatalf("%s under %+v: lifts give %d and stop %d, length %d", rules.Format(state.Board), rules.Spec(), s.lower, s.stop, state.Distance)
				}
			}
		}
	}
}

// Sets of runs that take several words serve only levels past any oracle, so there the two graphs check each other.
func TestLiftsAgreeWithPoursOnLargeLevels(t *testing.T) {
	for _, job := range []struct{ colors, capacity, empty, deals int }{{12, 4, 2, 100}, {26, 4, 3, 15}, {14, 12, 8, 10}} {
		for _, finish := range watertest.Finishes {
			rules, _ := water.NewRules(water.Spec{Capacity: job.capacity, Finish: finish})
			bounds := Bounds{MaxNodes: 20_000, MaxStates: 1e6}
			deals, _ := generate.NewWater("1", "a", rules, job.colors, slices.Repeat([]int{job.capacity}, job.empty), nil)
			compared := 0
			for seq := range watertest.Scale(job.deals) {
				board, _ := deals.Draw(int64(seq), 0)
				got, err := Solve(t.Context(), rules, board, bounds, true)

				want := byPoursAlone(t, rules, board, bounds)
				if want.Stop > Exhausted {
					continue
				}
				compared++
				if err != nil || got.Stop != want.Stop || len(got.Moves) != len(want.Moves) {
					t.Fatalf("%s under %+v: %+v, %v; by pours alone %+v", rules.Format(board), rules.Spec(), got, err, want)
				}
			}
			if compared < watertest.Scale(job.deals)/2 {
				t.Errorf("%+v: only %d levels were compared", job, compared)
			}
		}
	}
}

func byPoursAlone(t *testing.T, rules *water.Rules, board water.Board, bounds Bounds) Result {
	s := searcher{progress: progress{ctx: t.Context(), bounds: bounds, upper: math.MaxInt}}
	s.table.Reset(rules.Spec(), board)
	s.pours.reset(&s.table)
	s.astar(&s.pours, s.offerPath)
	return s.result()
}

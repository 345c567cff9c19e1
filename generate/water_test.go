package generate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

type waterJob struct {
	spec   water.Spec
	colors int
	empty  []int
	walk   *generate.Walk
}

func (j waterJob) open(t testing.TB) (*water.Rules, *generate.Water) {
	t.Helper()
	rules, err := water.NewRules(j.spec)
	if err != nil {
		t.Fatal(err)
	}
	g, err := generate.NewWater("7", "job", rules, j.colors, j.empty, j.walk)
	if err != nil {
		t.Fatal(err)
	}
	return rules, g
}

// A seed gives the same levels in every version: these must never change.
func TestWaterIsFrozen(t *testing.T) {
	walk, backtrack := &generate.Walk{Min: 8, Max: 12}, &generate.Walk{Min: 30, Max: 30, Backtrack: true}
	for _, c := range []struct {
		waterJob
		want string
	}{
		{waterJob{water.Spec{}, 5, []int{4, 4}, nil}, "DBDC/AEEE/CDDA/BBAE/CBCA/-/- 0"},
		{waterJob{water.Spec{Capacity: 3}, 3, []int{3, 1}, nil}, "ABB/CAB/CCA/-/-:1 0"},
		{waterJob{water.Spec{}, 5, []int{4, 4}, walk}, "A/BE/CDEE/DDD/ECC/BBBC/AAA 9"},
		{waterJob{water.Spec{Pour: "whole", Finish: "uniform"}, 5, []int{4, 4, 4}, walk}, "AAAB/C/BBC/-/C/DDDA/EEDB/EEC 7"},
		{waterJob{water.Spec{Pour: "one"}, 4, []int{2, 2, 1}, backtrack}, "AACA/BBBC/CCAD/-/D:2/BD:2/D:1 30"},
	} {
		rules, g := c.open(t)
		g.Draw(0, 0) // what came before must not matter
		if board, back := g.Draw(3, 1); fmt.Sprint(rules.Format(board), " ", len(back)) != c.want {
			t.Errorf("%+v: got %s %d, want %s", c.waterJob, rules.Format(board), len(back), c.want)
		}
	}
}

// waterFollows tests the levels of a job against a law, by chi-squared.
func waterFollows(t *testing.T, g *generate.Water, law map[string]float64, key func(water.Board) string) {
	t.Helper()
	draws, counts := watertest.Scale(8000), map[string]float64{}
	for seq := range draws {
		board, _ := g.Draw(int64(seq), 0)
		counts[key(board)]++
		if law[key(board)] == 0 {
			t.Fatalf("%s should never come", key(board))
		}
	}
	statistic := 0.0
	for key, chance := range law {
		statistic += math.Pow(counts[key]-chance*float64(draws), 2) / (chance * float64(draws))
	}
	if p := (distuv.ChiSquared{K: float64(len(law))}).Survival(statistic); p < 1e-5 {
		t.Errorf("p = %g over %d outcomes: got %v, want the shares %v", p, len(law), counts, law)
	}
}

// waterBoards returns every way to put the units into the tubes.
func waterBoards(empty water.Board, units string) map[string]water.Board {
	boards := map[string]water.Board{"": empty}
	for _, unit := range units {
		fuller := map[string]water.Board{}
		for _, board := range boards {
			for i, tube := range board {
				for height := 0; height <= len(tube.Units) && len(tube.Units) < tube.Capacity; height++ {
					more := slices.Clone(board)
					more[i].Units = tube.Units[:height] + string(unit) + tube.Units[height:]
					fuller[fmt.Sprint(more)] = more
				}
			}
		}
		boards = fuller
	}
	return boards
}

func TestWaterDealsAreUniform(t *testing.T) {
	law, key := map[string]float64{}, func(b water.Board) string { return fmt.Sprint(b) }
	for _, board := range waterBoards(slices.Repeat(water.Board{{Capacity: 2}}, 3), "AABBCC") {
		law[key(board)] = 1.0 / 90
	}
	_, g := waterJob{water.Spec{Capacity: 2}, 3, nil, nil}.open(t)
	waterFollows(t, g, law, key)
}

// The law of a short walk is worked out from the forward moves of every board there is.
func TestWaterWalksFollowTheirLaw(t *testing.T) {
	for _, job := range []waterJob{
		{water.Spec{Capacity: 3}, 2, []int{3}, nil},
		{water.Spec{Capacity: 3}, 2, []int{2, 1}, nil},
		{water.Spec{Capacity: 3, Pour: "whole"}, 2, []int{3, 3}, nil},
		{water.Spec{Capacity: 3, Pour: "one"}, 2, []int{3, 1}, nil},
		{water.Spec{Capacity: 3, Finish: "uniform"}, 2, []int{3, 2}, nil},
	} {
		rules, g := job.open(t)
		empty, _ := g.Draw(0, 0)
		for i := range empty {
			empty[i].Units = ""
		}
		before, goals := map[string][]water.Board{}, map[string]water.Board{}
		for _, board := range waterBoards(empty, "AAABBB") {
			if rules.Solved(board) {
				goals[watertest.Key(board)] = board
			}
			for _, move := range rules.Moves(nil, board) {
				if after := watertest.After(rules, board, move); watertest.Key(after) != watertest.Key(board) {
					before[rules.Format(after)] = append(before[rules.Format(after)], board)
				}
			}
		}
		for _, walk := range []generate.Walk{{}, {Min: 3, Max: 3}, {Min: 3, Max: 3, Backtrack: true}} {
			law := map[string]float64{}
			var spread func(board, last water.Board, steps int, chance float64)
			spread = func(board, last water.Board, steps int, chance float64) {
				choices := before[rules.Format(board)]
				if !walk.Backtrack && len(choices) > 1 {
					choices = slices.DeleteFunc(slices.Clone(choices), func(b water.Board) bool { return slices.Equal(b, last) })
				}
				if steps == 0 || len(choices) == 0 {
					law[watertest.Key(board)] += chance
					return
				}
				for _, choice := range choices {
					spread(choice, board, steps-1, chance/float64(len(choices)))
				}
			}
			for _, goal := range goals {
				spread(goal, nil, walk.Max, 1/float64(len(goals)))
			}
			job.walk = &walk
			_, g := job.open(t)
			waterFollows(t, g, law, watertest.Key)
		}
	}
}

func TestWaterWalksLeadBack(t *testing.T) {
	for _, pour := range watertest.Pours {
		for _, finish := range watertest.Finishes {
			for capacity, empty := range map[int][]int{1: {1}, 2: nil, 4: {4, 2, 2, 7}, 16: slices.Repeat([]int{16}, 6)} {
				rules, g := waterJob{water.Spec{Capacity: capacity, Pour: pour, Finish: finish}, 26, empty, &generate.Walk{Max: 200}}.open(t)
				for seq := range watertest.Scale(3) {
					board, back := g.Draw(int64(seq), 0)
					if _, err := rules.Replay(board, string(movetext.Append(nil, back))); err != nil || rules.Check(board) != nil {
						t.Fatalf("%s under %+v: %v", rules.Format(board), rules.Spec(), err)
					}
				}
			}
		}
	}
}

// The figures are from an independent implementation.
func TestWaterWalksRunOut(t *testing.T) {
	const draws = 2000
	_, g := waterJob{water.Spec{}, 12, []int{4, 4}, &generate.Walk{Min: 200, Max: 200}}.open(t)
	var steps, twoEmpty float64
	for seq := range draws {
		board, back := g.Draw(int64(seq), 0)
		steps += float64(len(back)) / draws
		if strings.Count(watertest.Key(board), "/:4") == 1 {
			twoEmpty += 1.0 / draws
		}
	}
	if math.Abs(steps-25.1) > 0.25 || math.Abs(twoEmpty-0.16) > 0.025 {
		t.Errorf("walks ran out after %.2f steps, %.3f of them with two empty tubes", steps, twoEmpty)
	}
}

func TestWaterRefuses(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{})
	for _, c := range []struct {
		waterJob
		key string
	}{
		{waterJob{colors: 0}, "colors"},
		{waterJob{colors: 27}, "colors"},
		{waterJob{colors: 26, empty: slices.Repeat([]int{4}, 7)}, "empty"},
		{waterJob{colors: 3, empty: []int{17}}, "empty"},
		{waterJob{colors: 3, walk: &generate.Walk{Min: 2, Max: 1}}, "steps"},
	} {
		_, err := generate.NewWater("", "", rules, c.colors, c.empty, c.walk)
		if inputerr.KeyOf(err) != c.key || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func BenchmarkWater(b *testing.B) {
	for name, walk := range map[string]*generate.Walk{"deal": nil, "walk": {Min: 20, Max: 40}} {
		b.Run(name, func(b *testing.B) {
			_, g := waterJob{water.Spec{}, 12, []int{4, 4}, walk}.open(b)
			for seq := int64(0); b.Loop(); seq++ {
				g.Draw(seq, 0)
			}
		})
	}
}

package games

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/solve"
)

func TestEveryLevelIsInItsBands(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{
		`puzzle = "water"; colors = 6; difficulty = "3..4"`,
		`puzzle = "water"; colors = 6; difficulty = "1..2"; length = "20..21"`,
		`puzzle = "water"; colors = 8; method = "search"; length = 15`,
		`puzzle = "water"; colors = 5; hidden = 0.5; marks = ["lock=1"]; empty = ["-", "-:only=A"]; difficulty = "2..3"`,
		`puzzle = "water"; colors = 6; careful_difficulty = "1..2"`,
		`puzzle = "water"; colors = 5; method = "deal"; difficulty = "0.2..3"`,
		`puzzle = "slide"; size = "3x4"; method = "search"; length = 45`,
		`puzzle = "slide"; size = "4x4"; method = "search"; length = "7..8"`,
		`puzzle = "slide"; size = "4x4"; difficulty = "30..31"`,
		`puzzle = "slide"; size = "3x4"; blanks = 2; move = "glide"; costs = [2, 3]; locks = [[1, 2]]; method = "search"; length = 31`,
		`puzzle = "slide"; size = "2x5"; difficulty = "5..6.5"`,
		`puzzle = "slide"; goal = "1 1 2/2 3 3/4 4 0"; locks = [[5, 3]]; difficulty = "5..9"`,
		`puzzle = "slide"; size = "3x3"; steps = "5..9"; difficulty = "10..12"`,
	} {
		p := planOf(t, "count = 3; "+keys)
		run, tables := mustRun(t, p, pipeline.Options{})
		job, levels := &p.Jobs[0], levelsOf(t, run, "j0")
		if len(levels) != 3 || tables.Totals[0].Distinct.V != 3 {
			t.Errorf("%s: %+v after %v", keys, tables.Totals, tables.Draws)
		}
		for _, l := range levels {
			in := func(bits row.Opt[float64], band *plan.Band) bool {
				return band == nil || bits.OK && band.Min <= bits.V && bits.V <= band.Max
			}
			if job.Length != nil && (l.Length.V < int64(job.Length.Min) || l.Length.V > int64(job.Length.Max)) ||
				!in(l.Difficulty, job.Difficulty) || !in(l.CarefulDifficulty, job.CarefulDifficulty) {
				t.Errorf("%s: %s has length %v and difficulty %v, or %v if careful", keys, l.Board, l.Length, l.Difficulty, l.CarefulDifficulty)
			}
			if job.Marks != nil && (!strings.Contains(l.Board, ":lock=1") || !strings.Contains(l.Board, ":only=A") || !strings.Contains(l.Board, "?")) {
				t.Errorf("%s: %s has lost a mechanic", keys, l.Board)
			}
		}
	}
}

func TestAListedSpaceGivesEachLevelOnceAndSaysWhenItRunsOut(t *testing.T) {
	t.Parallel()
	// The 2x3 puzzle has 23 boards of length 10, and water sort has two levels of two colours in tubes of two.
	for keys, want := range map[string]int64{
		`puzzle = "slide"; size = "2x3"; length = 10`:                 23,
		`puzzle = "slide"; size = "2x3"; length = 21`:                 1,
		`puzzle = "water"; colors = 2; capacity = 2; length = "1..9"`: 2,
	} {
		_, tables := mustRun(t, planOf(t, `count = 40; part_rows = 7; method = "search"; `+keys), pipeline.Options{})
		total := tables.Totals[0]
		if total.Count != want || total.Distinct.V != want || !strings.Contains(total.Obstacle.V, fmt.Sprintf("hold only %d different", want)) {
			t.Errorf("%s: got %+v, want %d levels", keys, total, want)
		}
	}
}

func TestArrangementsAreAllDifferentOrders(t *testing.T) {
	s, _ := levels.Arrangements([]byte("ABACBA"), func(order []byte) string { return string(order) })
	var all []string
	for number := range s.Size {
		all = append(all, s.At(number))
	}
	if !slices.IsSorted(all) || len(slices.Compact(all)) != 60 || all[0] != "AAABBC" || all[59] != "CBBAAA" {
		t.Errorf("got %v", all)
	}
}

func TestWhatCannotBeHadIsGivenUpWithItsObstacle(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]struct {
		draws    int64
		obstacle string
	}{
		`puzzle = "slide"; size = "4x4"; steps = "10..20"; length = "30..40"`:               {0, "no level longer than 20"},
		`puzzle = "water"; colors = 7; method = "walk"; steps = 9; length = 10`:             {0, "no level longer than 9"},
		`puzzle = "slide"; size = "3x3"; method = "deal"; length = 40`:                      {0, "length above 31"},
		`puzzle = "slide"; size = "4x4"; method = "search"; length = 81`:                    {0, "length above 80"},
		`puzzle = "slide"; size = "4x4"; steps = 30; length = 25`:                           {0, "even or odd"},
		`puzzle = "slide"; size = "4x4"; max_depth = 5; length = 25`:                        {0, "max_depth = 5"},
		`puzzle = "slide"; size = "4x4"; method = "deal"; length = "10..20"; max_draws = 3`: {600, "first 200 rows"},
		`puzzle = "slide"; size = "4x4"; method = "search"; costs = [2]; length = 31`:       {0, "multiple of 2"},
		`puzzle = "slide"; size = "4x4"; difficulty = "200..300"`:                           {0, "above 160 bits"},
		`puzzle = "slide"; size = "5x5"; length = 10; difficulty = "30..40"`:                {0, "above 20 bits"},
		`puzzle = "water"; colors = 7; difficulty = "2..3"; careful_difficulty = "4..5"`:    {0, "none is in both bands"},
		`puzzle = "water"; colors = 4; difficulty = "50..60"; max_draws = 2`:                {400, "first 200 rows"},
	} {
		_, tables := mustRun(t, planOf(t, "count = 1000; "+keys), pipeline.Options{})
		var draws int64
		for _, d := range tables.Draws {
			draws += d.Count
		}
		if total := tables.Totals[0]; total.GivenUp != 1000 || draws != want.draws || !strings.Contains(total.Obstacle.V, want.obstacle) {
			t.Errorf("%s: got %+v after %d draws, want %+v", keys, total, draws, want)
		}
	}
}

func TestWalksThatAreNoSolutionAreNotCalledTooShort(t *testing.T) {
	for _, keys := range []string{
		`puzzle = "slide"; size = "2x3"; steps = 3; costs = [2]; length = 6`,
		`puzzle = "slide"; size = "2x3"; steps = 2; locks = [[5, 2]]; length = "3..30"`,
	} {
		if _, tables := mustRun(t, planOf(t, "count = 2; "+keys), pipeline.Options{}); tables.Totals[0].Count != 2 {
			t.Errorf("%s: %+v", keys, tables.Totals)
		}
	}
}

func TestSearchesAndGivingUpDoNotDependOnWorkersOrShards(t *testing.T) {
	t.Parallel()
	jobs := []string{
		`puzzle = "water"; colors = 5; count = 6; part_rows = 2; difficulty = "1..2"`,
		`puzzle = "slide"; size = "2x3"; count = 30; part_rows = 4; method = "search"; length = 10`,
	}
	// One row in 720 is kept, so some of these jobs keep none of their first 200 and would have kept a later one.
	for range 6 {
		jobs = append(jobs, `puzzle = "slide"; size = "2x3"; count = 900; part_rows = 150; method = "deal"; length = 21; max_draws = 1`)
	}
	whole, tables := mustRun(t, planOf(t, jobs...), pipeline.Options{Resources: pipeline.Resources{Workers: 1}})
	hopeless := slices.DeleteFunc(tables.Totals[2:], func(total row.Total) bool { return !total.Obstacle.OK })
	if len(hopeless) == 0 || len(hopeless) == 6 {
		t.Fatalf("%d of 6 jobs were given up; the test needs both kinds", len(hopeless))
	}
	var shards []string
	for i := range 3 {
		shards = append(shards, filepath.Join(t.TempDir(), "shard"))
		if _, err := pipeline.RunShard(t.Context(), planOf(t, jobs...), folder.Shard{Index: i, Of: 3}, pipeline.Options{Dir: shards[i], Resources: pipeline.Resources{Workers: 5, Puzzles: Builtin()}}); err != nil {
			t.Fatal(err)
		}
	}
	merged := filepath.Join(t.TempDir(), "merged")
	if _, err := pipeline.Merge(t.Context(), shards, pipeline.Options{Dir: merged, Resources: pipeline.Resources{Puzzles: Builtin()}}); err != nil {
		t.Fatal(err)
	}
	if diff := testfiles.Differences(whole.Dir, merged); diff != "" {
		t.Error(diff)
	}
}

func TestALengthBandBoundsTheSearch(t *testing.T) {
	job := &planOf(t, `puzzle = "slide"; size = "4x4"; count = 1; method = "deal"; length = "10..20"`).Jobs[0]
	maker, err := Slide.Levels.NewLevelMaker("0", job, solve.Options{Bounds: solve.Bounds{MaxNodes: 50}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out levels.Batch
	if err := maker.MakeRows(t.Context(), 0, 1, &out); err != nil || out.Draws.Of(row.TooLong)+out.Draws.Of(row.Unsolvable) != 1000 {
		t.Errorf("got %+v, %v", out.Draws, err)
	}
}

package games

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

func likenessOf(t *testing.T, p *pipeline.Puzzle, board string) analyze.Likeness {
	t.Helper()
	job := &plan.Job{Puzzle: p.Name}
	level, err := p.Levels.Read(job, board)
	if err != nil {
		t.Fatal(err)
	}
	likeness, err := p.Levels.NewLevelSolver(job, solve.Options{}).Likeness(&level)
	if err != nil {
		t.Fatal(err)
	}
	return likeness
}

func TestNearCopiesAreFoundInEitherOrder(t *testing.T) {
	const level = "ABCA/BCAB/CCBA/-/-"
	for _, c := range []struct {
		puzzle     *pipeline.Puzzle
		a, b, want string
	}{
		{Water, level, "ABC/BCAB/CCBA/A/-", "one pour"},
		{Water, level, "-/X/ZZYX/YZXY/XYZ", "one pour"},
		{Water, level, "ABCA/BCAC/BCBA/-/-", "one swap"},
		{Water, level, "BACA/BCAB/CCBA/-/-", "one swap"},
		{Water, level, "abCA/BCAB:lock=1/CCBA/-:only=A/-", "the same"},
		{Water, level, level + "/-:spare", "the same"},
		{Water, level, "ABCA/BCAB/CCBA/-/-:spare", "the same"},
		{Water, level, "AB/BCAB/CCBA/A/C", ""},
		{Slide, "4 1 3/7 2 6/0 5 8", "4 1 3/7 2 6/5 0 8", "one move"},
		{Slide, "4 1 3/7 2 6/0 5 8", "4 1 3/7 2 6/5 8 0", ""},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			var index analyze.NearCopies[string]
			index.Add(likenessOf(t, c.puzzle, pair[0]), "first")
			name, how, found := index.Find(likenessOf(t, c.puzzle, pair[1]))
			if found != (c.want != "") || !strings.HasPrefix(how, c.want) || found && name != "first" {
				t.Errorf("%s after %s: %q %s, want %q", pair[1], pair[0], how, name, c.want)
			}
		}
	}
}

func dealtBoard(random *rand.Rand, colors int) water.Board {
	units := []byte(strings.Repeat("ABCDEFGHIJKL"[:colors], 4))
	random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	board := water.Board{{Capacity: 4}, {Capacity: 4}}
	for tube := range slices.Chunk(units, 4) {
		board = append(board, water.Tube{Capacity: 4, Units: string(tube)})
	}
	return board
}

func TestSketchesLoseNoSwap(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{})
	random := rand.New(rand.NewPCG(1, 2))
	var index analyze.NearCopies[int]
	ids, copies := map[[16]byte]bool{}, 0
	for i := range 300 {
		board := dealtBoard(random, 4)
		want := ids[rules.ID(board)]
		for a := range 16 {
			for b := range a {
				units := unitsOf(board)
				units[2+a/4][a%4], units[2+b/4][b%4] = units[2+b/4][b%4], units[2+a/4][a%4]
				swapped := slices.Clone(board)
				for tube := range swapped {
					swapped[tube].Units = string(units[tube])
				}
				want = want || ids[rules.ID(swapped)]
			}
		}
		likeness := waterLikeness(rules, board)
		if _, _, found := index.Find(likeness); found != want {
			t.Fatalf("%s: found = %v, want %v", rules.Format(board), found, want)
		} else if found {
			copies++
		}
		index.Add(likeness, i)
		ids[rules.ID(board)] = true
	}
	if copies < 10 || copies > 290 {
		t.Errorf("%d of the 300 are near copies, which tests too little", copies)
	}
}

func BenchmarkNearCopies(b *testing.B) {
	rules, _ := water.NewRules(water.Spec{})
	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		var index analyze.NearCopies[int]
		for i := range 10_000 {
			likeness := waterLikeness(rules, dealtBoard(random, 12))
			index.Find(likeness)
			index.Add(likeness, i)
		}
	}
}

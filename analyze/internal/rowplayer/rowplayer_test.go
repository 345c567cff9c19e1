package rowplayer

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

func playerOf(t *testing.T, spec slide.Spec) (*slide.Rules, *Player) {
	t.Helper()
	rules := slidetest.MustRules(t, spec)
	player, err := New(t.Context(), slidestate.Compile(rules))
	if err != nil {
		t.Fatal(err)
	}
	return rules, player
}

func TestSolutionsReplay(t *testing.T) {
	specs := []slide.Spec{
		{Size: "2x2"}, {Size: "1x5", Blanks: 2}, {Size: "4x2"}, {Size: "2x7"}, {Size: "3x3", Blanks: 4},
		{Goal: []string{"0 1 2/3 4 5/6 7 8"}}, {Goal: []string{"1 2 3/8 0 4/7 6 5"}}, {Goal: []string{"0 1 2/3 4 5/0 6 7"}},
	}
	if !testing.Short() {
		specs = append(specs, slide.Spec{Size: "4x4"}, slide.Spec{Size: "6x7"}, slide.Spec{Size: "3x6", Blanks: 2})
	}
	for _, spec := range specs {
		rules, player := playerOf(t, spec)
		boards, _ := generate.NewSlide("staged", "", rules, &generate.Walk{Max: 2000})
		for seq := range int64(50) {
			board, _ := boards.Draw(seq, 0)
			path, solved := player.Play(player.puzzle.Import(nil, board))
			moves, _ := slidestate.Export(path)
			if _, err := rules.Replay(board, string(movetext.Append(nil, moves))); err != nil || !solved {
				t.Fatalf("%s: solved = %t, %v", rules.Format(board), solved, err)
			}
		}
	}
}

func TestOnlyPlainGridsHaveAPlayer(t *testing.T) {
	for _, spec := range []slide.Spec{
		{Size: "3x3", Wrap: true}, {Size: "3x3", Move: "push"}, {Size: "3x3", Pockets: 1}, {Size: "3x3", Costs: []int{2}},
		{Size: "3x3", Locks: [][2]int{{1, 1}}}, {Goal: []string{"1 2 #/3 4 0"}}, {Goal: []string{"1 1 2/3 4 0"}},
		{Goal: []string{"1 2/3 0", "2 1/3 0"}}, {Size: "12x12", Blanks: 5}, {Size: "1x20"},
	} {
		if _, player := playerOf(t, spec); player != nil {
			t.Errorf("%+v has a player", spec)
		}
	}
}

// blurred returns the distances of a 3x3 puzzle in which only the first so many tiles matter, and a board's own.
func blurred(t *testing.T, matter int) func(slide.Board) int {
	blur := func(board slide.Board) string {
		board = slices.Clone(board)
		for cell, tile := range board {
			board[cell] = min(tile, matter+1)
		}
		return slidetest.Notation(board, 3)
	}
	var goals []string
	for blank := matter; blank < 9; blank++ {
		goal := slide.Board{1, 2, 3, 4, 5, 6, 7, 8, 9}
		goal[blank] = slide.Blank
		goals = append(goals, blur(goal))
	}
	distances := slidetest.Distances(slidetest.MustRules(t, slide.Spec{Goal: goals}))
	return func(board slide.Board) int { return distances[blur(board)] }
}

// On the 3x3 the stages are the first tile, the top row, and the rest.
func TestStagesAreShortest(t *testing.T) {
	rules, player := playerOf(t, slide.Spec{Size: "3x3"})
	stages := []func(slide.Board) int{blurred(t, 1), blurred(t, 3)}
	rest := slidetest.Distances(slidetest.MustRules(t, slide.Spec{Goal: []string{"4 5 6/7 8 0"}}))
	boards, _ := generate.NewSlide("staged", "", rules, nil)
	for seq := range int64(500) {
		board, _ := boards.Draw(seq, 0)
		path, solved := player.Play(player.puzzle.Import(nil, board))
		for i, distance := range stages {
			for range distance(board) {
				rules.Apply(board, path[0].Move)
				path = path[1:]
			}
			if distance(board) != 0 {
				t.Fatalf("row %d: stage %d is not over at %v", seq, i+1, board)
			}
		}
		if moves, solvable := rest[slidetest.Notation(board[3:], 3)]; solved != solvable || len(path) != moves {
			t.Fatalf("row %d: %d moves from %v, solved = %t; want %d", seq, len(path), board, solved, moves)
		}
	}
}

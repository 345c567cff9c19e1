package slidestate

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func TestPlaysByTheRules(t *testing.T) {
	for level := range slidetest.Levels(300, 12) {
		p, rules, board := Compile(level.Rules), level.Rules, slices.Clone(level.Board)
		compiled, unpacked := p.Import(nil, board), make(Board, p.Cells)
		for played := range 12 {
			legal, want := p.Legal(nil, compiled, played), rules.Moves(nil, board, played)
			if got, _ := Export(legal); !slices.Equal(got, want) || p.Solved(compiled) != rules.Solved(board) {
				t.Fatalf("%v: after %d moves %v are legal, want %v", level, played, got, want)
			}
			if got := p.Unpack(unpacked, p.Pack(nil, compiled, played)); got != min(played, p.Opening) || !slices.Equal(unpacked, p.Import(nil, board)) {
				t.Fatalf("%v: %s unpacks as %v after %d moves", level, rules.Format(board), unpacked, got)
			}
			if len(legal) == 0 {
				break
			}
			m := legal[played*7%len(legal)]
			if m.Cost != rules.Cost(m.Move) {
				t.Fatalf("%v: %v costs %d, want %d", level, m.Move, m.Cost, rules.Cost(m.Move))
			}
			p.Apply(compiled, m)
			rules.Apply(board, m.Move)
		}
	}
}

func TestImportRefusesOtherBoards(t *testing.T) {
	p := Compile(slidetest.MustRules(t, slide.Spec{Goal: []string{"1 1 3/# 7 0"}}))
	for why, board := range map[string]slide.Board{
		"too short":           {1, 1, 3, slide.Wall, 7},
		"a moved wall":        {1, 1, slide.Wall, 3, 7, 0},
		"no wall":             {1, 1, 3, 0, 7, 0},
		"a tile too often":    {1, 1, 1, slide.Wall, 7, 0},
		"the last tile twice": {1, 1, 7, slide.Wall, 7, 0},
		"an unknown tile":     {1, 1, 2, slide.Wall, 7, 0},
		"a tile too large":    {1, 1, 3, slide.Wall, 8, 0},
		"a missing tile":      {1, 0, 3, slide.Wall, 7, 0},
	} {
		if got := p.Import(nil, board); got != nil {
			t.Errorf("a board with %s is imported as %v", why, got)
		}
	}
	if got := p.Arrangements(); got != 60 {
		t.Errorf("got %v arrangements, want 5!/2", got)
	}
}

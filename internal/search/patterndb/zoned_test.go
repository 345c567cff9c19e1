package patterndb

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// ownMoves is the definition of a zoned table. It returns, for each board with only the group's tiles told apart, the
// fewest moves of those tiles that solve it.
func ownMoves(p *slidestate.Puzzle, mine func(tile uint8) bool) map[string]int {
	costs := map[string]int{}
	for layer, cost := []slidestate.Board{mask(p.Goals[0], mine)}, 0; len(layer) > 0; cost++ {
		var next []slidestate.Board
		for i := 0; i < len(layer); i++ {
			if _, known := costs[string(layer[i])]; known {
				continue
			}
			costs[string(layer[i])] = cost
			for _, m := range p.Legal(nil, layer[i], 0) {
				child := slices.Clone(layer[i])
				p.Apply(child, m)
				if child[m.To] == other {
					layer = append(layer, child)
				} else {
					next = append(next, child)
				}
			}
		}
		layer = next
	}
	return costs
}

const other = 255

func mask(b slidestate.Board, mine func(tile uint8) bool) slidestate.Board {
	b = slices.Clone(b)
	for cell, tile := range b {
		if tile != 0 && !mine(tile) {
			b[cell] = other
		}
	}
	return b
}

func TestZonedEntriesMatchTheirDefinition(t *testing.T) {
	goals := []string{
		"1 2 3/4 5 0",                      // one group, so true distances
		"1 2 3 4/# 5 0 6/7 8 9 #",          // walls, and a blank in the middle
		"0 9 8 7 6/1 2 3 4 5",              // too wide to be read by rows
		"1 2 3 #/4 # 5 6/7 8 9 10/# # # 0", // a ring, which reaches few of its zones
	}
	if testing.Short() {
		goals = goals[:1]
	}
	for _, goal := range goals {
		p := slidestate.Compile(slidetest.MustRules(t, slide.Spec{Goal: []string{goal}}))
		var err error
		view := new(View)
		groups := partition(p, p.Goals[0], scan(p, p.Goals[0], true), max(4, 11-p.Cells))
		if view.Tables, err = view.arrange(p, groups, true).build(&builder{ctx: t.Context()}, Small); err != nil || !FitsZoned(p) {
			t.Fatalf("%s has no tables: %v", goal, err)
		}
		for g := range view.groups {
			mine := func(tile uint8) bool { return view.Group[view.Tile[tile]] == view.groups[g] }
			want, board := ownMoves(p, mine), slices.Clone(p.Goals[0])
			for step := range 3000 {
				moves := p.Legal(nil, board, 0)
				m := moves[step*step/7%1009%len(moves)]
				p.Apply(board, m)
				if got, want := view.Descend(view.Position(board), view.Cell[m.From], nil)[g], want[string(mask(board, mine))]; got != want {
					t.Fatalf("goal %s, group %d: %v has the entry %d, want %d", goal, g, board, got, want)
				}
			}
		}
	}
}

func TestMirrorViewsShareTables(t *testing.T) {
	for goal, want := range map[string]bool{"1 2 3/4 5 6/7 8 0": true, "1 2 0/3 4 5/6 7 8": true, "1 0 2/3 4 5/6 7 8": false} {
		p := slidestate.Compile(slidetest.MustRules(t, slide.Spec{Goal: []string{goal}}))
		if zoned, err := NewZoned(t.Context(), p, Small, nil); err != nil || (zoned[0].Tables == zoned[1].Tables) != want {
			t.Errorf("goal %s: want sharing to be %v (error %v)", goal, want, err)
		}
	}
}

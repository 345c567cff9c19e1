package slide_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// Ledgers hold ids for good. Never change these.
func TestGoldenIDs(t *testing.T) {
	for _, c := range []struct {
		level string
		spec  spec
		want  string
	}{
		{"8 6 7/2 5 4/3 0 1", spec{}, "6e83e0079875b0ebdd33610eea4588a0"},
		{"1 2 3 4/5 0 7 8/9 6 11 12/13 10 0 14", spec{}, "d5d7c4a6d811c72da52e11af9a58b0f3"},
		{"1 2 #/2 0 1", spec{Wrap: true}, "2e15a90b9bbc2ce766365a1d593f2d93"},
		{"3 0 5/4 2 0+1", spec{}, "c97142eaf93088cf480878fe745412df"},
		{"1 4 0 2/5 3 6 7", spec{Move: "push", Costs: []int{2, 3}}, "5795eb6b875d57395e359eaddcdf74fa"},
		{"0 0 3 5/0 1 2 4", spec{Move: "glide", Locks: [][2]int{{7, 4}}}, "beb9b85cf28a3cdc2596d14b10e3536b"},
		{"2 0 1 3", spec{Edges: [][2]int{{1, 2}, {2, 3}, {2, 4}}, Goal: goals("1 2 3 0", "0 3 1 2")}, "ef3b834e11e539c4920d017dcabd10da"},
	} {
		rules, board := slidetest.MustParse(t, c.level, c.spec)
		if id := rules.ID(board); hex.EncodeToString(id[:]) != c.want {
			t.Errorf("%s: id %x, want %s", c.level, id, c.want)
		}
	}
}

func TestIDs(t *testing.T) {
	const level = "1 2 3/4 0 5"
	ring := [][2]int{{1, 2}, {2, 3}, {3, 1}}
	for _, c := range []struct {
		why          string
		a, b         string
		aSpec, bSpec spec
		same         bool
	}{
		{"the diagonal mirror", "1 2 3/4 5 6/7 0 8", "1 2 3/4 5 0/7 8 6", spec{}, spec{}, true},
		{"a lock that the mirror moves", "1 2 3/4 5 6/7 0 8", "1 2 3/4 5 0/7 8 6", spec{Locks: [][2]int{{2, 1}}}, spec{Locks: [][2]int{{2, 1}}}, false},
		{"a transposed oblong", level, "1 2/3 0/5 4", spec{}, spec{}, true},
		{"defaults spelled out", level, level, spec{}, spec{Size: "2x3", Blanks: 1, Move: "step", Costs: []int{1}, Goal: goals("1 2 3/4 5 0")}, true},
		{"wrap spelled as edges", "1 0 2", "1 0 2", spec{Wrap: true}, spec{Edges: ring}, true},
		{"goals in another order", "0 1 2", "0 1 2", spec{Goal: goals("1 2 0", "1 0 2")}, spec{Goal: goals("1 0 2", "1 2 0")}, true},
		{"another goal", level, level, spec{}, spec{Goal: goals("2 1 3/4 5 0")}, false},
		{"another move", level, level, spec{}, spec{Move: "push"}, false},
		{"another cost", level, level, spec{}, spec{Costs: []int{2}}, false},
		{"another pocket", "1 0+2 0", "1 0+0 2", spec{}, spec{}, false},
	} {
		aRules, a := slidetest.MustParse(t, c.a, c.aSpec)
		bRules, b := slidetest.MustParse(t, c.b, c.bSpec)
		if same := aRules.ID(a) == bRules.ID(b); same != c.same {
			t.Errorf("%s: same id = %t, want %t", c.why, same, c.same)
		}
	}
}

// A figure is a level as plain data, which can be turned and renamed with no help from the package.
type figure struct {
	rows, columns int
	boards        []slide.Board // the level, then the goals
	edges, locks  [][2]int      // cells count from 1
	rest          spec
}

func figureOf(rules *slide.Rules, board slide.Board) figure {
	given := rules.Spec()
	f := figure{boards: append([]slide.Board{board}, rules.Goals()...), locks: given.Locks, rest: spec{Move: given.Move, Costs: given.Costs}}
	f.rows, f.columns = rules.Size()
	for cell := range rules.Cells() {
		for _, other := range rules.Neighbors(cell) {
			f.edges = append(f.edges, [2]int{cell + 1, other + 1})
		}
	}
	return f
}

// flipped transposes a figure, or mirrors it left to right. Doing each in turn goes through all eight symmetries.
func (f figure) flipped(transpose bool) figure {
	to := func(cell int) int {
		switch row, column := cell/f.columns, cell%f.columns; {
		case row >= f.rows:
			return cell
		case transpose:
			return column*f.rows + row
		default:
			return row*f.columns + f.columns - 1 - column
		}
	}
	g := figure{rows: f.rows, columns: f.columns, rest: f.rest}
	if transpose {
		g.rows, g.columns = f.columns, f.rows
	}
	for i, board := range f.boards {
		g.boards = append(g.boards, slices.Clone(board))
		for cell, tile := range board {
			g.boards[i][to(cell)] = tile
		}
	}
	for _, edge := range f.edges {
		g.edges = append(g.edges, [2]int{to(edge[0]-1) + 1, to(edge[1]-1) + 1})
	}
	for _, lock := range f.locks {
		g.locks = append(g.locks, [2]int{to(lock[0]-1) + 1, lock[1]})
	}
	return g
}

// text is equal for figures that differ only in the names of tiles: it names each after its first cell in the level.
func (f figure) text() string {
	var parts []string
	for _, goal := range f.boards[1:] {
		parts = append(parts, fmt.Sprint("goal", f.renamed(goal)))
	}
	for _, edge := range f.edges {
		parts = append(parts, fmt.Sprint("edge", edge))
	}
	for _, lock := range f.locks {
		parts = append(parts, fmt.Sprint("lock", lock))
	}
	slices.Sort(parts)
	return fmt.Sprint(f.rows, f.columns, f.rest, f.renamed(f.boards[0]), parts)
}

func (f figure) renamed(board slide.Board) slide.Board {
	board = slices.Clone(board)
	for cell, tile := range board {
		if tile > 0 {
			board[cell] = 1 + slices.Index(f.boards[0], tile)
		}
	}
	return board
}

func (f figure) canonical() string {
	var texts []string
	for i := range 8 {
		f = f.flipped(i%2 == 0)
		texts = append(texts, f.text())
	}
	return slices.Min(texts)
}

// Tiny boards coincide often, under the same rules and under different ones.
func TestIDsAreEqualExactlyWhenLevelsAre(t *testing.T) {
	ids, figures, checked := map[string][16]byte{}, map[[16]byte]string{}, 0
	for most := 3; most <= 6; most++ {
		for level := range slidetest.Levels(150, most) {
			board := level.Board
			for i := range 12 {
				id, text := level.Rules.ID(board), figureOf(level.Rules, board).canonical()
				if old, seen := ids[text]; seen && old != id {
					t.Fatalf("%v: %v has the ids %x and %x", level, board, old, id)
				}
				if old, seen := figures[id]; seen && old != text {
					t.Fatalf("%v: the id %x stands for both %s and %s", level, id, old, text)
				}
				ids[text], figures[id] = id, text
				checked++
				if moves := level.Rules.Moves(nil, board, 99); len(moves) > 0 {
					level.Rules.Apply(board, moves[i*i/3%len(moves)])
				}
			}
		}
	}
	t.Logf("%d levels, %d distinct", checked, len(ids))
}

// Only the diagonal mirror keeps the 8-puzzle's goal, so Burnside's lemma counts its distinct levels. The mirror fixes
// those whose blank is on the diagonal (3 ways) and whose tiles respect it: 2 on the diagonal and 3 pairs.
func TestDistinctEightPuzzles(t *testing.T) {
	if testing.Short() {
		t.Skip("goes through 9! boards")
	}
	rules := slidetest.MustRules(t, spec{Size: "3x3"})
	board, ids := rules.Goals()[0], map[[16]byte]bool{}
	var permute func(from int)
	permute = func(from int) {
		if from == len(board) {
			ids[rules.ID(board)] = true
		}
		for i := from; i < len(board); i++ {
			board[from], board[i] = board[i], board[from]
			permute(from + 1)
			board[from], board[i] = board[i], board[from]
		}
	}
	permute(0)
	if len(ids) != (362880+3*2*(6*8))/2 {
		t.Errorf("got %d distinct levels", len(ids))
	}
}

func BenchmarkID(b *testing.B) {
	rules, board := slidetest.MustParse(b, "1 2 3 4/5 0 7 8/9 6 11 12/13 10 15 14", spec{})
	for b.Loop() {
		rules.ID(board)
	}
}

func BenchmarkAppend(b *testing.B) {
	rules, board := slidetest.MustParse(b, "1 2 3 4/5 0 7 8/9 6 11 12/13 10 15 14", spec{})
	var text []byte
	for b.Loop() {
		text = rules.Append(text[:0], board)
	}
}

package slide_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// pathOf returns the cells that a move would touch, straight from the words of the rules as the user gave them, or nil
// if they allow no move between those cells.
func pathOf(level slidetest.Level, from, to int) []int {
	given := level.Spec
	rows, columns := level.Rules.Size()
	rim := func(cell int) bool {
		return cell < rows*columns && (cell < columns || cell >= (rows-1)*columns || cell%columns == 0 || cell%columns == columns-1)
	}
	down, across := to/columns-from/columns, to%columns-from%columns
	distance := max(down, -down, across, -across)
	var joined bool
	switch {
	case given.Edges != nil:
		joined = slices.Contains(given.Edges, [2]int{from + 1, to + 1}) || slices.Contains(given.Edges, [2]int{to + 1, from + 1})
	case max(from, to) >= rows*columns:
		joined = rim(min(from, to))
	case down != 0 && across != 0:
	case given.Move == "":
		joined = distance == 1 || given.Wrap && (down == 0 && distance == columns-1 || across == 0 && distance == rows-1)
	default:
		var path []int
		for i := range distance + 1 {
			path = append(path, from+i*(to-from)/distance)
		}
		return path
	}
	if joined {
		return []int{from, to}
	}
	return nil
}

type outcome struct {
	board string
	cost  int
}

// naiveMove returns what a move from a tile to a blank would do, if it is legal.
func naiveMove(level slidetest.Level, m slide.Move, played int) (outcome, bool) {
	path, after := pathOf(level, m.From, m.To), slices.Clone(level.Board)
	for _, lock := range level.Spec.Locks {
		if slices.Contains(path, lock[0]-1) && played < lock[1] {
			return outcome{}, false
		}
	}
	if path == nil {
		return outcome{}, false
	}
	after[m.From], after[m.To] = slide.Blank, level.Board[m.From]
	for i := 1; i < len(path)-1; i++ {
		tile := level.Board[path[i]]
		if tile == slide.Wall || (tile == slide.Blank) != (level.Spec.Move == "glide") {
			return outcome{}, false
		}
		if level.Spec.Move == "push" {
			after[path[i]], after[m.To] = level.Board[path[i-1]], tile
		}
	}
	cost := 1
	if costs := level.Spec.Costs; costs != nil {
		cost = costs[min(len(path)-1, len(costs))-1]
	}
	return outcome{level.Rules.Format(after), cost}, true
}

func TestMovesFollowTheWordsOfTheRules(t *testing.T) {
	for level := range slidetest.Levels(2000, 12) {
		for _, played := range []int{0, 3, 9} {
			want, got := map[slide.Move]outcome{}, map[slide.Move]outcome{}
			for from, tile := range level.Board {
				for to, blank := range level.Board {
					if m := (slide.Move{From: from, To: to}); tile > 0 && blank == slide.Blank {
						if result, legal := naiveMove(level, m, played); legal {
							want[m] = result
						}
					}
				}
			}
			moves := level.Rules.Moves(nil, level.Board, played)
			for _, m := range moves {
				board, back := slices.Clone(level.Board), slide.Move{From: m.To, To: m.From}
				level.Rules.Apply(board, m)
				got[m] = outcome{level.Rules.Format(board), level.Rules.Cost(m)}
				legal := slices.Contains(level.Rules.Moves(nil, board, played), back)
				level.Rules.Apply(board, back)
				if !legal || !slices.Equal(board, level.Board) {
					t.Fatalf("%v: %v does not undo %v", level, back, m)
				}
			}
			if !maps.Equal(got, want) || len(moves) != len(want) {
				t.Fatalf("%v after %d moves: got %v, want %v", level, played, got, want)
			}
		}
	}
}

// The stored answers came from an independent search, so they check how the rules are read. The small boards are
// enough for that, and the solvers' tests take the rest.
func TestCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "slide", "slide.jsonl", "field.jsonl") {
		rules, board, err := slide.Parse(c.Level, slidetest.CaseSpec(t, c))
		if (err != nil) != (c.Status == "invalid") {
			t.Fatalf("%q under %s: got error %v, want %s", c.Level, c.Rules, err, c.Status)
		}
		if err != nil || rules.Cells() > 8 || testing.Short() && rules.Cells() > 6 {
			continue
		}
		if length, solvable := slidetest.Shortest(rules, board); length != c.Length || solvable != (c.Status == "optimal") {
			t.Errorf("%q under %s: length %d, solvable %t; want %d, %s", c.Level, c.Rules, length, solvable, c.Length, c.Status)
		}
	}
}

func TestReplay(t *testing.T) {
	rules, board := slidetest.MustParse(t, "0 1 2/4 5 3", spec{Move: "push", Costs: []int{2, 3}, Locks: [][2]int{{4, 1}}})
	for solution, want := range map[string]string{
		"3>1 6>3":             "",
		"3>1":                 "ends on 1 2 0/4 5 3",
		"":                    "not solved",
		"4>1":                 "move 1, 4>1, is not legal",
		"3>1 5>3":             "move 2, 5>3, is not legal",
		"3>1 6>3 7>6":         "not legal",
		"2>3":                 "not legal",
		"1>999":               "not legal",
		"left":                "is not a move",
		"2>1 1>2 4>1 3>1 6>3": "move 4",
	} {
		cost, err := rules.Replay(board, solution)
		if want == "" && (err != nil || cost != 5) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %d, %v; want %q", solution, cost, err, want)
		}
	}
	if got := rules.Format(board); got != "0 1 2/4 5 3" {
		t.Errorf("Replay changed the board to %s", got)
	}
}

func TestKeepsParity(t *testing.T) {
	for _, c := range []struct {
		spec spec
		want bool
	}{
		{spec{Size: "4x4", Blanks: 2}, true},
		{spec{Size: "4x4", Wrap: true}, true},
		{spec{Size: "3x4", Wrap: true}, false},
		{spec{Size: "3x3", Move: "push"}, false},
		{spec{Size: "3x3", Pockets: 1}, false},
		{spec{Goal: goals("1 2 3/4 5 0", "1 0 2/3 4 5")}, true},
		{spec{Goal: goals("1 2 3/4 5 0", "0 1 2/3 4 5")}, false},
	} {
		if got := slidetest.MustRules(t, c.spec).KeepsParity(); got != c.want {
			t.Errorf("%+v: got %t", c.spec, got)
		}
	}
}

package levelfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A layout writes a file of levels, each a list of rows or tubes. Each array is what opens, separates and closes.
type layout struct {
	quote             string
	part, level, file [3]string
}

func (l layout) write(levels [][][]string) string {
	join := func(marks [3]string, items []string) string {
		return marks[0] + strings.Join(items, marks[1]) + marks[2]
	}
	var written []string
	for _, level := range levels {
		var parts []string
		for _, part := range level {
			var cells []string
			for _, cell := range part {
				cells = append(cells, l.quote+cell+l.quote)
			}
			parts = append(parts, join(l.part, cells))
		}
		written = append(written, join(l.level, parts))
	}
	return join(l.file, written)
}

func sep(separator string) [3]string { return [3]string{"", separator, ""} }

var (
	brackets = [3]string{"[", ", ", "]"}
	layouts  = []layout{
		{"", sep(" "), sep("\n"), sep("\n\n")},
		{"", sep("\t"), sep("\n"), sep("\n\t\t\n")},
		{"", sep(";"), sep("\n"), sep("\n\n")},
		{`"`, sep(","), sep("\n"), sep("\n\n")},
		{"", sep(","), sep("/"), sep("\n")},
		{"", sep(" "), sep(" / "), sep("\n")},
		{"", sep(","), sep(";"), sep("\n")},
		{"", sep(","), sep("|"), sep("\n")},
		{"", sep(" "), [3]string{"x\t", "/", ""}, [3]string{"name\tboard\n", "\n", ""}},
		{"'", brackets, sep("\n"), sep("\n\n")},
		{`"`, brackets, brackets, brackets},
		{`"`, brackets, brackets, sep("\n")},
		{`"`, brackets, [3]string{`{"start": [`, ",\n", "]}"}, [3]string{`{"levels": [`, ",", "]}"}},
	}
)

// checkLayouts writes levels in every layout. Each must come back as the same level.
func checkLayouts(t *testing.T, levels [][][]string, ids [][16]byte, dialect func() Dialect, more ...layout) {
	t.Helper()
	for _, l := range slices.Concat(layouts, more) {
		content := l.write(levels)
		got, err := readAll(content, dialect())
		if err != nil || len(got) != len(ids) {
			t.Fatalf("%d levels of %d, %v, from\n%s", len(got), len(ids), err, content)
		}
		for i, level := range got {
			if level.Status == row.Invalid || idOf(t, level) != ids[i] {
				t.Fatalf("level %d is %s (%s), from\n%s", i+1, level.Board, level.Reason.V, content)
			}
		}
	}
}

func rounds() int {
	if testing.Short() {
		return 5
	}
	return 60
}

func TestRandomBoardsInEveryLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 4))
	for range rounds() {
		rows, columns := 2+random.IntN(4), 2+random.IntN(4)
		blank, number := []string{"0", "_", "x", "-1", "."}[random.IntN(5)], []string{"%d", "%02d", "%d.0"}[random.IntN(3)]
		var levels [][][]string
		var ids [][16]byte
		for range 1 + random.IntN(3) {
			var plain, cells []string
			for _, tile := range random.Perm(rows * columns) {
				plain, cells = append(plain, strconv.Itoa(tile)), append(cells, fmt.Sprintf(number, tile))
				if tile == 0 && blank != "0" {
					cells[len(cells)-1] = blank
				}
			}
			board := layouts[5].write([][][]string{slices.Collect(slices.Chunk(plain, columns))})
			levels, ids = append(levels, slices.Collect(slices.Chunk(cells, columns))), append(ids, idOf(t, row.Level{Puzzle: "slide", Board: board, Rules: "{}"}))
		}
		checkLayouts(t, levels, ids, func() Dialect { return Slide(slide.Spec{}) })
		checkLayouts(t, levels, ids, func() Dialect { return Slide(slide.Spec{Size: fmt.Sprintf("%dx%d", rows, columns)}) },
			layout{"", sep(" "), sep(" "), sep("\n")}, layout{`"`, sep(","), brackets, brackets}, layout{`"`, sep(","), brackets, sep("\n")})
	}
}

var palettes = [][]string{
	strings.Fields("A B C D E F G"), strings.Fields("1 2 3 10 11 12 13"), strings.Fields("0 1 2 3 4 5 6"),
	strings.Fields("red BLUE Green pink light_blue gray lime"), strings.Fields("rot blau grün gelb lila weiß rosa"),
	strings.Fields("#ff0000 #00ff00 #0000ff #ffff00 #00e500 #123456 #abcdef"), strings.Fields("🔴 🟢 🔵 🟡 🟣 🟤 🟠"), strings.Fields("c1 c2 c3 c4 c5 c6 c7"),
	strings.Fields("o g og b bg w wb"),
}

func TestRandomTubesInEveryLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 7))
	for range rounds() {
		colors, capacity, palette := 2+random.IntN(6), 3+random.IntN(3), palettes[random.IntN(len(palettes))]
		padding, topFirst := []string{"-", "EMPTY", "0", "."}[random.IntN(4)], random.IntN(2) == 0
		if padding == palette[0] {
			padding = "-1"
		}
		var levels [][][]string
		var ids [][16]byte
		for range 1 + random.IntN(3) {
			board, tubes := make(water.Board, colors+2), make([][]string, colors+2)
			for _, unit := range random.Perm(colors * capacity) {
				at := random.IntN(colors + 1)
				for len(tubes[at]) == capacity {
					at = random.IntN(colors + 1)
				}
				board[at].Units, tubes[at] = board[at].Units+string(rune('A'+unit%colors)), append(tubes[at], palette[unit%colors])
			}
			for i := range tubes {
				board[i].Capacity, tubes[i] = capacity, append(tubes[i], slices.Repeat([]string{padding}, capacity-len(tubes[i]))...)
				if topFirst {
					slices.Reverse(tubes[i])
				}
			}
			rules, _ := water.NewRules(water.Spec{Capacity: capacity})
			levels, ids = append(levels, tubes), append(ids, rules.ID(board))
		}
		checkLayouts(t, levels, ids, func() Dialect { return Water(WaterFlags{TopFirst: topFirst}) })
	}
}

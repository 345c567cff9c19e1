package datasets_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// limitsOrReason reads the one level of a file.
func limitsOrReason(t *testing.T, file io.Reader, puzzle string) (got string) {
	for level, err := range datasets.ReadLevels(file, "f", datasets.LevelOptions{Puzzle: puzzle}) {
		succeed(t, err)
		got += level.Reason.V + fmt.Sprint(level.StatedThreeStars.V, level.StatedTwoStars.V, level.StatedMoveLimit.V)
	}
	return got
}

func TestAPacksArraysMustBeItsBoard(t *testing.T) {
	for _, c := range []struct {
		puzzle, want string
		spoil        func(*datasets.PackLevel)
	}{
		{"water", "7 8 9", func(*datasets.PackLevel) {}},
		{"slide", "7 8 9", func(*datasets.PackLevel) {}},
		{"water", "7 8 5", func(p *datasets.PackLevel) { p.MoveLimit.V = 5 }},
		{"water", "tubes disagree", func(p *datasets.PackLevel) { p.Tubes[0] = []int{2, 1, 1, 2} }},
		{"water", "capacities disagree", func(p *datasets.PackLevel) { p.Capacities[2] = 4 }},
		{"water", "marks disagree", func(p *datasets.PackLevel) { p.Marks = nil }},
		{"water", "marks disagree", func(p *datasets.PackLevel) { p.Marks[1].Spare = true }},
		{"slide", "tiles disagree", func(p *datasets.PackLevel) { p.Tiles = [][]int{{1, 2}, {3, 4}, {0, 5}} }},
	} {
		level := datasets.PackLevel{Puzzle: "slide", Rules: `{"goal":["1 2 3/4 5 0"]}`, Board: "1 2 3/4 0 5", PlainBoard: datasets.PlainBoard{Tiles: [][]int{{1, 2, 3}, {4, 0, 5}}}}
		if c.puzzle == "water" {
			level = datasets.PackLevel{Puzzle: "water", Rules: `{"capacity":4}`, Board: "?ABAB/BABA/-:3", PlainBoard: datasets.PlainBoard{
				Tubes: [][]int{{1, 2, 1, 2}, {2, 1, 2, 1}, {}}, Capacities: []int{4, 4, 3}, Marks: []datasets.TubeMarks{{Hidden: []int{0}}, {}, {}},
			}}
		}
		level.ID, level.Stars, level.MoveLimit = strings.Repeat("a", 32), []int64{7, 8, 9}, row.Some[int64](9)
		c.spoil(&level)
		pack := datasets.Pack{Levels: []datasets.Slot{{Slot: 1, PackLevel: level}}}
		for _, write := range []func(io.Writer) error{pack.Write, pack.WriteSlim} {
			var file bytes.Buffer
			succeed(t, write(&file))
			if got := limitsOrReason(t, &file, c.puzzle); !strings.Contains(got, c.want) || strings.Contains(got, "disagree") != (level.CheckArrays() != nil) {
				t.Errorf("got %q and %v, want %q", got, level.CheckArrays(), c.want)
			}
		}
	}
}

func TestAStudiosMoveLimitIsCarried(t *testing.T) {
	for file, want := range map[string]string{
		`{"moveLimit": 6, "board": "ABAB/BABA/-"}`:          "0 0 6",
		`{"maxMoves": 6, "levels": ["ABAB/BABA/-"]}`:        "0 0 6",
		`{"maxMoves": -1, "board": "ABAB/BABA/-"}`:          "0 0 0",
		`{"stars": [9, 8, 7], "board": "ABAB/BABA/-"}`:      "0 0 0",
		"board,Max Moves,three_stars\nABAB/BABA/-,12.0,8\n": "8 0 12",
	} {
		if got := limitsOrReason(t, strings.NewReader(file), "water"); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

package datasets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// PlainSlide returns a sliding board as plain arrays.
func PlainSlide(rules *slide.Rules, board slide.Board) PlainBoard {
	rows, columns := rules.Size()
	return PlainBoard{Tiles: slices.Collect(slices.Chunk([]int(board[:rows*columns]), columns)), Pockets: board[rows*columns:]}
}

// PlainWater returns a water level as plain arrays.
func PlainWater(board water.Board) (plain PlainBoard) {
	marked := slices.ContainsFunc(board, func(t water.Tube) bool { return t.Hidden != 0 || t.Marks != water.Marks{} })
	for _, tube := range board {
		colors := make([]int, len(tube.Units))
		for i, letter := range []byte(tube.Units) {
			colors[i] = colorNumber(letter)
		}
		plain.Tubes, plain.Capacities = append(plain.Tubes, colors), append(plain.Capacities, tube.Capacity)
		if marked {
			plain.Marks = append(plain.Marks, TubeMarks{
				Hidden: setBits(uint32(tube.Hidden), 0), LockCount: tube.LockCount, LockColors: setBits(tube.LockColors, 1),
				Only: colorNumber(tube.Only), In: tube.In, Spare: tube.Spare,
			})
		}
	}
	return plain
}

// colorNumber returns 1 for the colour A, and 0 for no colour.
func colorNumber(letter byte) int { return max(0, int(letter)-'A'+1) }

// setBits returns the places of a word's set bits, counted from first.
func setBits(word uint32, first int) (places []int) {
	for ; word != 0; word &= word - 1 {
		places = append(places, first+bits.TrailingZeros32(word))
	}
	return places
}

// CheckArrays returns an input error if the level's plain arrays, which are what a game loads, are not its board.
func (p *PackLevel) CheckArrays() error {
	if p.Tiles == nil && p.Tubes == nil {
		return nil
	}
	want, err := p.arraysOfBoard()
	if err != nil {
		return inputerr.Blame(err)
	}
	tubes := len(want.Tubes)
	marks := func(marks []TubeMarks) []TubeMarks {
		return append(slices.Clip(marks), make([]TubeMarks, max(0, tubes-len(marks)))...)
	}
	for _, field := range []struct {
		name      string
		got, want any
	}{
		{"tiles", p.Tiles, want.Tiles}, {"pockets", p.Pockets, want.Pockets},
		{"tubes", p.Tubes, want.Tubes}, {"capacities", p.Capacities, want.Capacities}, {"marks", marks(p.Marks), marks(want.Marks)},
	} {
		if fmt.Sprint(field.got) != fmt.Sprint(field.want) { // as text, a missing list equals an empty one
			wanted, _ := json.Marshal(field.want) // lists of numbers and marks
			return inputerr.Inputf("the level's %s disagree with its board, %s, which gives %s; a game loads the %[1]s, so correct one or the other", field.name, p.Board, wanted)
		}
	}
	return nil
}

func (p *PackLevel) arraysOfBoard() (PlainBoard, error) {
	var slideSpec slide.Spec
	var waterSpec water.Spec
	rules := []byte(cmp.Or(p.Rules, "{}"))
	switch {
	case p.Puzzle == "slide" && json.Unmarshal(rules, &slideSpec) == nil:
		rules, board, err := slide.Parse(p.Board, slideSpec)
		if err != nil {
			return PlainBoard{}, err
		}
		return PlainSlide(rules, board), nil
	case p.Puzzle == "water" && json.Unmarshal(rules, &waterSpec) == nil:
		_, board, err := water.Parse(p.Board, waterSpec)
		return PlainWater(board), err
	}
	return p.PlainBoard, nil
}

// checkWrittenArrays checks a level against the JSON object of its plain arrays, as a pack or a slim pack has them.
func checkWrittenArrays(level row.Level, arrays []byte) error {
	packed := PackLevel{Puzzle: level.Puzzle, Rules: level.Rules, Board: level.Board}
	if json.Unmarshal(arrays, &packed.PlainBoard) != nil {
		var slim slimLevel
		if err := cmp.Or(decodeExactly([]byte(level.Rules), &slim.Rules), decodeExactly(arrays, &slim)); err != nil {
			return inputerr.Inputf("the level's tubes, tiles or marks are not as a pack has them, so a game cannot load them; correct them")
		}
		packed.PlainBoard = slim.plain()
	}
	return packed.CheckArrays()
}

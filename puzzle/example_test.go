package puzzle_test

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

func ExampleReplay() {
	rules, board, _ := water.Parse("AB/BA/-", water.Spec{Capacity: 2})
	fmt.Println(puzzle.Replay(rules, board, "1>3 2>1 2>3"))
	fmt.Println(puzzle.Replay(rules, board, "1>3 2>3"))
	// Output:
	// 3 <nil>
	// 0 move 2, 2>3, is not legal on A/BA/B: tube 3 has another colour on top
}

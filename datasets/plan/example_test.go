package plan_test

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

func ExampleJob_Differences() {
	before := plan.Job{Name: "tubes", Puzzle: "water", Colors: 7}
	now := plan.Job{Name: "tubes", Puzzle: "water", Colors: 9, Difficulty: &plan.Band{Min: 4, Max: 5}}
	fmt.Println(now.Differences(&before))
	// Output: [colors difficulty]
}

package row_test

import (
	"encoding/json"
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func ExampleOpt() {
	text, _ := json.Marshal([]row.Length{
		{Job: "tubes", Status: row.Optimal, Length: row.Some[int64](21), Count: 9},
		{Job: "tubes", Status: row.Unsolvable, Count: 1},
	})
	fmt.Println(string(text))
	// Output: [{"job":"tubes","status":"optimal","length":21,"count":9},{"job":"tubes","status":"unsolvable","length":null,"count":1}]
}

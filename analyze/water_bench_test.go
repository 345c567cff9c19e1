package analyze_test

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

func BenchmarkWaterMeter(b *testing.B) {
	for _, c := range []struct {
		name                      string
		colors, capacity, empties int
		difficultyAlone           bool
	}{
		{"12-colors", 12, 4, 2, false},
		{"16-colors-of-5", 16, 5, 2, false},
		{"3-empty-tubes", 12, 4, 3, false},
		{"difficulty-of-10-colors", 10, 4, 2, true},
	} {
		rules, _ := water.NewRules(water.Spec{Capacity: c.capacity})
		deals, _ := generate.NewWater("1", "a", rules, c.colors, []int{c.capacity, c.capacity, c.capacity}[:c.empties], nil)
		meter := waterMeter(rules, 0)
		b.Run(c.name, func(b *testing.B) {
			for seq := int64(0); b.Loop(); seq++ {
				var err error
				if board, _ := deals.Draw(seq%100, 0); c.difficultyAlone {
					_, err = meter.Difficulty(b.Context(), board)
				} else {
					_, err = meter.Measure(b.Context(), board, solve.Result[water.Move]{})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// This program was written against the release of format 1. It must build and print output.txt, unchanged, for good.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	tubes()
	tiles()
	deals()
	stored(os.Args[1])
	fmt.Println(must(solve.BFS(ctx, doubling{}, []byte{1}, solve.Bounds{MaxDepth: 9})).Moves)
}

func tubes() {
	rules := must(water.NewRules(water.Spec{Pour: water.PourFit}))
	board, _ := must(generate.NewWater("seed", "job", rules, 5, []int{4, 4}, nil)).Draw(3, 0)
	result := must(must(solve.NewWater(rules, solve.Options{})).Solve(ctx, board))
	metrics := must(must(analyze.NewWaterMeter(rules, solve.Options{})).Measure(ctx, board, result))
	fmt.Printf("%s %x %s %d %d %.6f\n", rules.Format(board), rules.ID(board), result.Status, result.Upper, metrics.States.V, metrics.WinRandom.V)
	for _, move := range result.Moves {
		rules.Apply(board, move)
	}
	seen := map[water.Tube]water.Spec{{Capacity: 4}: rules.Spec()}
	fmt.Println(rules.Solved(board), seen[water.Tube{Capacity: 4}] == rules.Spec(), metrics == analyze.Metrics{})
	for level, err := range datasets.ReadLevels(strings.NewReader("ABAB/BABA/-/-\n"), "levels.txt", datasets.LevelOptions{Puzzle: "water"}) {
		fmt.Println(level.Board, level.Line.V, level.Rules, err)
	}
}

func tiles() {
	rules := must(slide.NewRules(slide.Spec{Size: "3x3"}))
	board, back := must(generate.NewSlide("seed", "job", rules, &generate.Walk{Min: 12, Max: 12})).Draw(0, 0)
	result := must(must(solve.NewSlide(rules, solve.Options{BFS: true})).Solve(ctx, board))
	metrics := must(must(analyze.NewSlideMeter(rules, solve.Options{})).Measure(ctx, board, result))
	fmt.Printf("%s %x %d %d %.6f %v\n", rules.Format(board), rules.ID(board), len(back), result.Upper, metrics.Difficulty.V, rules.Moves(nil, board, 0))
	fmt.Println(must(solve.Explore(ctx, must(slide.NewRules(slide.Spec{Size: "2x2"})), solve.Options{})).Depths)
}

func deals() {
	rules := must(cards.NewRules(cards.Spec{Deck: 5}))
	shuffler := must(generate.NewShuffler("seed", "job", rules, "fisher-yates"))
	fairness := must(analyze.NewFairness(rules, analyze.FairnessOptions{Tests: []string{"position"}}))
	for seq := range int64(2000) {
		must(0, fairness.Add(shuffler.Draw(seq)))
	}
	verdict, _ := analyze.Verdict(fairness.Tests())
	fmt.Println(shuffler.Draw(0), verdict, rules.Spec() == rules.Spec())
	var reader *datasets.DealReader = must(datasets.ReadDeals(strings.NewReader("1 2 3\n3 1 2\n"), "deals.txt", cards.Spec{}))
	fmt.Println(reader.Rules.Size(), reader.View.Sorted, must(reader.Next()))
}

func stored(dir string) {
	run := must(datasets.Open(dir))
	var manifest *datasets.Manifest = run.Manifest
	job := run.Plan.Job("tubes")
	fmt.Println(run.Plan.Format, job.Colors, job.Empty, job.Capacity, job.Water.Pour, job.Dealt(), manifest.Tables[0].Path, manifest.Tables[0].Check(dir))
	for level, err := range run.Levels("tubes") {
		fmt.Println(level.ID.V, level.Board, level.Status, level.Length.V, level.Difficulty.OK, err)
	}
	tables := must(run.Tables())
	fmt.Println(analyze.SummarizeLengths(tables.Of("walks").Lengths).Count, tables.Totals[0].Job, len(analyze.Drift(run.Plan, run.Plan, tables, tables)))
	report := must(reports.New(run, nil))
	fmt.Println(report.Failures(), report.HTML(io.Discard), run.Check())
}

// doubling is a puzzle of the program's own: reach 10 from 1 by adding one or doubling.
type doubling struct{}

func (doubling) Goal(state []byte) bool { return state[0] == 10 }

func (doubling) Next(state []byte, visit func(child []byte, move string, cost int)) {
	visit([]byte{state[0] + 1}, "add", 1)
	visit([]byte{state[0] * 2}, "double", 1)
}

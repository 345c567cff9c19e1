// This program was written against the release of format 2. It must build and print output.txt, unchanged, for good.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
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
	recipe()
	general()
	mechanics()
	files()
	var stored *plan.Plan = must(datasets.Open(os.Args[1])).Plan
	fmt.Println(stored.Format, stored.Seed)
}

func recipe() {
	dir := must(os.MkdirTemp("", "released"))
	defer os.RemoveAll(dir)
	type keys struct{ Places int }
	options := puzzlemill.Options{Dir: dir, Seed: "x", Workers: 1, Puzzles: []puzzlemill.Puzzle{
		puzzlemill.NewPuzzle("ring", func(k keys) (ring, error) { return ring(k.Places), nil }),
	}}
	run := must(puzzlemill.Run(ctx, strings.NewReader(`job = [{ name = "j", puzzle = "ring", places = 20, count = 3, metrics = true }]`), options))
	var levels []*row.Level
	for level, err := range run.Levels("j") {
		levels = append(levels, must(level, err))
		fmt.Printf("%s %s %s %d %d %.6f\n", level.ID.V, level.Board, level.Status, level.Length.V, level.States.V, level.Difficulty.V)
	}
	fmt.Println(len(levels), must(reports.Options{}.New(run, nil)).Markdown(io.Discard))
	_, err := puzzlemill.Run(ctx, strings.NewReader("[[job]]\nname = 'j'\npuzzle = 'water'\ncount = 1\ncolors = -1"), options)
	var bad *puzzlemill.InputError
	fmt.Println(errors.As(err, &bad), bad.Line)
}

func general() {
	var rules puzzle.Rules[int, puzzle.Move] = ring(30)
	state, _ := must(generate.NewGeneral("seed", "job", rules, nil)).Draw(1, 0)
	result := must(solve.NewGeneral(rules, solve.Options{}).Solve(ctx, state))
	metrics := must(must(analyze.NewMeter(rules, solve.Options{})).Measure(ctx, state, result))
	fmt.Println(state, result.Status, result.Upper, metrics.States.V)
}

func mechanics() {
	rules := must(water.NewRules(water.Spec{Reveal: water.RevealOne, Seal: true}))
	layout := generate.WaterLayout{
		Colors: 4, Hidden: 0.5, Marks: []water.Marks{{LockCount: 1}},
		Empty: []water.Tube{{Capacity: 4}, must(rules.ParseTube("-:only=A"))},
	}
	board, _ := must(generate.NewWaterWith("seed", "job", rules, layout, nil)).Draw(2, 0)
	result := must(must(solve.NewWater(rules, solve.Options{})).Solve(ctx, board))
	fmt.Printf("%s %x %s %d\n", rules.Format(board), rules.ID(board), result.Status, result.Upper)
}

func files() {
	deals := must(datasets.ReadDealLog(strings.NewReader("As Kd 2c 3c 9h\n"), "deals.txt", cards.Spec{Deck: 52, Groups: "hole:2,flop:3"}, datasets.DealOptions{}))
	fmt.Println(deals.Rules.Groups())
	plays := must(datasets.ReadTelemetry(ctx, strings.NewReader("level,attempts,wins\nfirst,10,4\n"), "plays.csv", datasets.TelemetryOptions{}))
	fmt.Println(plays.Levels[0].Name, plays.Levels[0].Attempts, plays.Levels[0].Wins)
}

// A ring is a puzzle of the program's own: reach place 0 by going one or three places on.
type ring int

func (ring) Parse(text string) (int, error)    { return strconv.Atoi(text) }
func (ring) Format(place int) string           { return strconv.Itoa(place) }
func (ring) Play(_, _ int, m puzzle.Move) int  { return m.To }
func (ring) Solved(place int) bool             { return place == 0 }
func (ring) Pack(dst []byte, place int) []byte { return append(dst, byte(place)) }
func (r ring) Deal(random puzzle.Random) int   { return random(int(r)) }

func (r ring) Moves(dst []puzzle.Move, place int) []puzzle.Move {
	return append(dst, puzzle.Move{From: place, To: (place + 1) % int(r)}, puzzle.Move{From: place, To: (place + 3) % int(r)})
}

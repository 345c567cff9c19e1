package games

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// A listing that solved each board would spend most of its time on those of the wrong length. Every move of a sliding
// puzzle can be undone, so one breadth-first search from the goals tells the fewest moves of all boards at once.

const unreached = -1

// screenedSlideBoards is slideBoards with a screen, under the rules that allow one.
func screenedSlideBoards(job *plan.Job, rules *slide.Rules) (s levels.Space[slide.State], small bool) {
	s, small = slideBoards(rules)
	spec := rules.Spec()
	if !small || job.Length == nil || len(spec.Locks) > 0 || !slidestate.Knows(spec) {
		return s, small
	}
	cheapest, dearest := 1, 1
	if len(spec.Costs) > 0 {
		cheapest, dearest = slices.Min(spec.Costs), slices.Max(spec.Costs)
	}
	table := lazy.New(func(ctx context.Context) ([]int32, error) { return fewestMoves(ctx, rules, s) })
	s.Screen = func(ctx context.Context, number int) (string, error) {
		fewest, err := table.Get(ctx)
		if err != nil {
			return "", err
		}
		switch moves := int(fewest[number]); {
		case moves == unreached:
			return row.Unsolvable, nil
		case moves*cheapest > job.Length.Max:
			return row.TooLong, nil
		case moves > 0 && moves*dearest < job.Length.Min:
			return row.TooShort, nil
		}
		return row.Kept, nil
	}
	return s, true
}

// fewestMoves returns how many moves each board of a space is from the nearest goal.
func fewestMoves(ctx context.Context, rules *slide.Rules, s levels.Space[slide.State]) ([]int32, error) {
	fewest := slices.Repeat([]int32{unreached}, s.Size)
	var queue []int32
	var tiles []int
	reach := func(board slide.Board, moves int32) {
		tiles = slices.DeleteFunc(append(tiles[:0], board...), func(tile int) bool { return tile == slide.Wall })
		if number := levels.ArrangementNumber(tiles, s.Size); fewest[number] == unreached {
			fewest[number], queue = moves, append(queue, int32(number))
		}
	}
	for _, goal := range rules.Goals() {
		reach(goal, 0)
	}
	var moves []slide.Move
	var next slide.Board
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		board := s.At(int(queue[0])).Board
		moves = rules.Moves(moves[:0], board, math.MaxInt)
		for _, move := range moves {
			next = append(next[:0], board...)
			rules.Apply(next, move)
			reach(next, fewest[queue[0]]+1)
		}
	}
	return fewest, ctx.Err()
}

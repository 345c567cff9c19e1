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
// puzzle can be undone, so one breadth-first search from the goals tells the fewest moves of all boards at once. It
// ignores locks, which can only add moves.

const unreached = -1

// screenedSlideBoards is slideBoards with a screen, under the rules and bands that allow one.
func screenedSlideBoards(job *plan.Job, rules *slide.Rules) (s levels.Space[slide.State], small bool) {
	s, small = slideBoards(rules)
	spec := rules.Spec()
	if !small || !slidestate.Knows(spec) {
		return s, small
	}
	cheapest, dearest := 1, 1
	if len(spec.Costs) > 0 {
		cheapest, dearest = slices.Min(spec.Costs), slices.Max(spec.Costs)
	}
	most, beyond, shortest := math.MaxInt, row.TooLongOrUnsolvable, 0
	if job.Length != nil {
		most = job.Length.Max / cheapest
		if len(spec.Locks) == 0 {
			shortest = job.Length.Min
		}
	}
	if job.Difficulty != nil && slideMostMoves(rules, job.Difficulty.Max) < most {
		most, beyond = slideMostMoves(rules, job.Difficulty.Max), row.TooHard
	}
	table := lazy.New(func(ctx context.Context) ([]int32, error) { return fewestMoves(ctx, rules, s, most) })
	if most <= nearGoal {
		s.Candidates = func(ctx context.Context) (numbers []int32, err error) {
			fewest, err := table.Get(ctx)
			for number, moves := range fewest {
				if moves != unreached {
					numbers = append(numbers, int32(number))
				}
			}
			return numbers, err
		}
	}
	s.Screen = func(ctx context.Context, number int) (string, error) {
		fewest, err := table.Get(ctx)
		if err != nil {
			return "", err
		}
		switch moves := int(fewest[number]); {
		case moves == unreached:
			return beyond, nil
		case moves > 0 && moves*dearest < shortest:
			return row.TooShort, nil
		}
		return row.Kept, nil
	}
	return s, true
}

// nearGoal is a number of moves within which a listed puzzle has so few boards that finding them all costs little.
const nearGoal = 20

// slideMostMoves bounds the moves in a shortest solution of a level of at most some difficulty. Once the locks are open,
// taking back the last move is always a choice, and never the right one. So with c choices at most, the random player
// goes wrong at each such move with a chance of at least 1/c.
func slideMostMoves(rules *slide.Rules, bits float64) int {
	opening := 0
	for _, lock := range rules.Spec().Locks {
		opening = max(opening, lock[1])
	}
	choices := float64(max(2, mostChoices(rules)))
	return opening + 1 + int(min(bits/math.Log2(choices/(choices-1))+1e-9, math.MaxInt32))
}

// fewestMoves returns how many moves each board of a space is from the nearest goal, as far as the most that matter.
func fewestMoves(ctx context.Context, rules *slide.Rules, s levels.Space[slide.State], most int) ([]int32, error) {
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
	for ; len(queue) > 0 && int(fewest[queue[0]]) < most && ctx.Err() == nil; queue = queue[1:] {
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

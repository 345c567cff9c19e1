package games

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve"
)

// The tuned generator, solver and meter of sliding tiles take a bare board. The rules' state adds a count of the moves
// played, for the sake of locks, which is 0 at the start of any level.

type slideGenerator struct{ tuned *generate.Slide }

func (g slideGenerator) Draw(seq int64, draw int) (slide.State, []slide.Move) {
	board, back := g.tuned.Draw(seq, draw)
	return slide.State{Board: board}, back
}

type slideSolver struct{ tuned *solve.Slide }

func (s slideSolver) Solve(ctx context.Context, level slide.State) (solve.Result[slide.Move], error) {
	return s.tuned.Solve(ctx, level.Board)
}

type slideMeter struct{ tuned *analyze.SlideMeter }

func (m slideMeter) Measure(ctx context.Context, level slide.State, result solve.Result[slide.Move]) (analyze.Metrics, error) {
	return m.tuned.Measure(ctx, level.Board, result)
}

// slideDealsEven holds when drawing again has favoured no arrangement. On a full grid the solvable boards are as even
// as all boards are. Any other draws that were refused must be too few to move a count by its standard error.
func slideDealsEven(job *plan.Job, t *tally.Levels) bool {
	rules, err := slide.NewRules(job.Slide)
	if err != nil || job.Length != nil || job.Difficulty != nil {
		return false
	}
	refused := t.Draws.Of(row.AlreadySolved) + t.Draws.Of(row.Excluded)
	rows, columns := rules.Size()
	if min(rows, columns) < 2 || slices.Contains(rules.Goals()[0], slide.Wall) || len(job.Edges)+len(job.Locks) > 0 {
		refused += t.Draws.Of(row.Unsolvable)
	}
	return float64(refused)*float64(refused) <= float64(t.Count)/float64(rules.Cells())
}

// slideLooksDealt reports whether the tiles of a sample of the boards are nearly as far from home as a deal leaves them.
func slideLooksDealt(levels []row.Level) bool {
	const sample = 50
	var away, byChance float64
	for i := 0; i < len(levels); i += 1 + len(levels)/sample {
		var spec slide.Spec
		if json.Unmarshal([]byte(levels[i].Rules), &spec) != nil {
			continue // the level is invalid, and is reported when its turn comes
		}
		rules, board, err := slide.Parse(levels[i].Board, spec)
		if err != nil {
			continue
		}
		_, columns := rules.Size()
		goal := rules.Goals()[0]
		steps := func(a, b int) float64 {
			down, across := a/columns-b/columns, a%columns-b%columns
			return float64(max(down, -down) + max(across, -across))
		}
		for cell, tile := range board {
			if tile > slide.Blank {
				home := slices.Index(goal, tile)
				away += steps(cell, home)
				for anywhere := range board {
					byChance += steps(anywhere, home) / float64(len(board))
				}
			}
		}
	}
	return away > 0.85*byChance
}

// loneTile matches what the shell makes of a board without quotes.
var loneTile = regexp.MustCompile(`^\d\d?$`)

// slideArguments asks for a file's forms under a named goal, where a flat list is a square and not one row.
func slideArguments(job *plan.Job, args []string) (asLines bool, err error) {
	if len(args) > 1 && slices.ContainsFunc(args, loneTile.MatchString) {
		return false, inputerr.Inputf(`put each level in quotes, as in "1 2 3/4 0 5", or the shell cuts it at its spaces`)
	}
	return len(job.Goal) > 0 && job.OpenGoal(), nil
}

// slideUnsolvable names the goal, and only asks about the others. Any unsolvable 3x3 board can reach the spiral, and
// any 4x4 the blank-first goal, so that a level can is no sign that it was meant to.
func slideUnsolvable(job *plan.Job, level *row.Level) (remark, question string) {
	var spec slide.Spec
	if json.Unmarshal([]byte(level.Rules), &spec) != nil {
		return "", ""
	}
	if usual, _, err := slide.Parse(level.Board, slide.Spec{}); len(job.Goal) == 0 && err == nil && slices.Equal(usual.Spec().Goal, spec.Goal) {
		question = fmt.Sprintf("a board cannot reach the default goal, %s (blank-last). Was another meant? --goal takes a board, spiral or blank-first", spec.Goal[0])
	}
	return fmt.Sprintf("The goal is %s.", phrase.Choice(spec.Goal)), question
}

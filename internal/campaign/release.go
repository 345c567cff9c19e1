package campaign

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// CheckPack returns an input error unless each level of a pack has the id of its board.
func CheckPack(pack *datasets.Pack, resources pipeline.Resources) error {
	return eachLevel(pack, resources, func(solver levels.Solver, level *datasets.PackLevel) error {
		err := solver.Verify(&row.Level{ID: row.Some(strings.ToLower(level.ID)), Rules: level.Rules, Board: level.Board, Status: row.Unknown})
		if err != nil {
			return inputerr.Inputf("it is not as campaign wrote it: %w; to change a level, pin its board in the stages and run campaign with --replace", err)
		}
		return nil
	})
}

// CheckRelease returns an input error unless a game can load each level of a pack, and a player can meet its limits.
func CheckRelease(ctx context.Context, pack *datasets.Pack, resources pipeline.Resources) error {
	return eachLevel(pack, resources, func(solver levels.Solver, level *datasets.PackLevel) error {
		if err := level.CheckArrays(); err != nil {
			return err
		}
		return checkLimits(ctx, solver, level)
	})
}

func eachLevel(pack *datasets.Pack, resources pipeline.Resources, check func(levels.Solver, *datasets.PackLevel) error) (err error) {
	solvers := map[string]levels.Solver{}
	for i, slot := range pack.Levels {
		if slot.Board == "" && slot.Puzzle == "" {
			continue // a bare id disagrees with nothing
		}
		if solvers[slot.Puzzle] == nil {
			solvers[slot.Puzzle], err = resources.SolverFor(&plan.Job{Puzzle: slot.Puzzle, MaxNodes: releaseNodes})
		}
		if err == nil {
			err = check(solvers[slot.Puzzle], &slot.PackLevel)
		}
		if inputerr.IsInput(err) {
			return inputerr.Inputf("level %d, %s: %w", cmp.Or(slot.Slot, i+1), phrase.Quote(slot.Board), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// releaseNodes bounds the search that checks a limit, so that shipping a slim pack of hard boards stays quick.
const releaseNodes = 2_000_000

// checkLimits does not take the pack's word for a level's length, since whoever edited a limit may have edited that too.
// It replays the pack's solution, and searches only if that does not fit the limits or the pack has none.
func checkLimits(ctx context.Context, solver levels.Solver, packed *datasets.PackLevel) error {
	level, limits := packed.Row(), slices.Clone(packed.Stars)
	if packed.MoveLimit.OK {
		limits = append(limits, packed.MoveLimit.V)
	}
	if len(limits) == 0 {
		return nil
	}
	claim := &row.Level{
		ID: row.Some(strings.ToLower(packed.ID)), Rules: level.Rules, Board: level.Board, Status: row.Solvable, Solution: level.Solution,
		UpperBound: row.Some(cmp.Or(packed.Length.V, int64(len(strings.Fields(packed.Solution))))),
	}
	if claim.UpperBound.V <= slices.Min(limits) && solver.Verify(claim) == nil {
		return nil
	}
	solved, err := solveAfresh(ctx, solver, row.Level{Rules: level.Rules, Board: level.Board})
	if err != nil {
		return err
	}
	if solved.Status == row.Unsolvable {
		return inputerr.Inputf("it has no solution; choose another with campaign --replace")
	}
	if !solved.Length.OK { // the search was cut short, so the pack's own proof is the best there is
		solved.LowerBound = row.Some(max(solved.LowerBound.V, packed.Length.V))
	}
	for i, stated := range []*row.Opt[int64]{&solved.StatedThreeStars, &solved.StatedTwoStars, &solved.StatedMoveLimit} {
		if i < len(packed.Stars) {
			*stated = row.Some(packed.Stars[i])
		}
	}
	if packed.MoveLimit.OK && (!solved.StatedMoveLimit.OK || packed.MoveLimit.V < solved.StatedMoveLimit.V) {
		solved.StatedMoveLimit = packed.MoveLimit
	}
	if fault := analyze.LimitFault(solved); fault != "" {
		return inputerr.Inputf("%s; raise the limit, and run audit to list every such level", fault)
	}
	return nil
}

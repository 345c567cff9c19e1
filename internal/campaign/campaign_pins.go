package campaign

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// findPins gives each stage the rows of its pinned levels, solved and measured. A kept slot needs none.
func (b *builder) findPins(ctx context.Context) error {
	for number := range b.stages {
		stage := &b.stages[number]
		pins := maps.Clone(stage.Pins)
		maps.DeleteFunc(pins, func(slot int, _ recipe.Pin) bool { _, kept := stage.Kept[slot]; return kept })
		stored, err := b.pool.find(ctx, stage.Jobs(), pins)
		if err != nil {
			return err
		}
		stage.Given = map[int]*row.Level{}
		solvers := map[*plan.Job]levels.Solver{}
		err = pipeline.RunTasks(ctx, b.Workers, func(add func(pipeline.Task) bool) error {
			for _, slot := range slices.Sorted(maps.Keys(pins)) {
				twin, found := stored[pins[slot].ID]
				if !found {
					twin = poolRow{job: b.pool[stage.Job].first().job, name: stage.Job}
				}
				solver, err := b.pinSolver(twin.job, len(pins), solvers)
				work := func(ctx context.Context) (func() error, error) {
					level, problem, err := b.pinned(ctx, solver, pins[slot], twin, stage.Jobs())
					return func() error {
						if problem != "" {
							return pinError(number, slot, problem)
						}
						stage.Given[slot] = level
						return nil
					}, err
				}
				if err != nil || !add(pipeline.Task{Work: work}) {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func pinError(stage, slot int, problem string) error {
	return &analyze.StageError{Stage: stage, Key: fmt.Sprintf("pins.%d", slot+1), Text: fmt.Sprintf("the pin of slot %d %s", slot+1, problem)}
}

// pinSolver returns a solver under a job's rules. A pin need not be like the job's own levels, so it has none of the
// job's bounds.
func (b *builder) pinSolver(job *plan.Job, pins int, made map[*plan.Job]levels.Solver) (solver levels.Solver, err error) {
	if made[job] == nil {
		unbounded := *job
		unbounded.Count, unbounded.Metrics = int64(pins), true
		unbounded.Method, unbounded.Steps, unbounded.Length, unbounded.MaxDepth = "", nil, nil, 0
		made[job], err = b.SolverFor(&unbounded)
	}
	return made[job], err
}

// pinned returns the row of a pinned level, or else what is wrong with the pin. Stored is the row that has the pin's
// id, or just the stage's first job if there is no such row.
func (b *builder) pinned(ctx context.Context, solver levels.Solver, pin recipe.Pin, stored poolRow, jobs []string) (level *row.Level, problem string, err error) {
	board := row.Level{Board: pin.Board}
	switch {
	case stored.Level == nil && pin.Board == "":
		for i, job := range jobs {
			jobs[i] = strconv.Quote(job)
		}
		return nil, fmt.Sprintf("is the id %s, which is not in job %s; pin an id from that job's levels, or the board itself", pin.ID, phrase.Choice(jobs)), nil
	case stored.Level == nil:
		puzzle, _ := b.Puzzles.LevelsOf(stored.job.Puzzle) // it has a solver
		if board, err = puzzle.Read(stored.job, pin.Board); err != nil {
			board = row.Level{Status: row.Invalid, Reason: row.Some(err.Error())}
		}
	case pin.Board == "" || pin.Board == stored.Board:
		level = stored.Clone()
		if level.Job = stored.name; !stored.job.Metrics && level.Solution.OK {
			err = solver.Measure(ctx, level)
		}
		return level, "", err
	default: // a twin of the stored row
		board.Rules = stored.Rules
	}
	var out levels.Batch
	if err := solver.Solve(ctx, &board, &out); err != nil {
		return nil, "", err
	}
	switch level = &out.Rows[0]; {
	case level.Status == row.Invalid:
		problem = fmt.Sprintf("must be a level's id, which is 32 hex digits, or a board under the rules of job %s; %s is neither: %s",
			phrase.Quote(stored.name), phrase.Quote(pin.Board), level.Reason.V)
	case pin.ID != "" && pin.ID != level.ID.V:
		problem = fmt.Sprintf("has an id that is not that of its board under the rules of job %s; name the job that it was copied from, or leave the id out",
			phrase.Quote(stored.name))
	}
	level.Job = stored.name
	return level, problem, nil
}

// checkPins returns an error for a pin that is at odds with the pack that is being kept.
func (b *builder) checkPins() error {
	for i := range b.pack.Levels {
		slot := &b.pack.Levels[i]
		if !slot.Pinned {
			continue
		}
		stage := b.stageOf(slot)
		given, problem := stage.Given[slot.StageSlot-1], ""
		agrees := i < len(b.Keep.Levels) && b.agrees(stage.Pins[slot.StageSlot-1], &b.Keep.Levels[i])
		switch {
		case given == nil && !agrees:
			problem = fmt.Sprintf("is not the level that slot %d of the pack has; add --replace %[1]d to put it there, or remove the pin", slot.Slot)
		case given == nil:
		case agrees:
			problem = fmt.Sprintf("is the level that slot %d of the pack has, so it cannot be replaced; change the pin or remove it", slot.Slot)
		default:
			problem = b.whySpent(idOf(given.ID.V))
		}
		if problem != "" {
			return pinError(slot.Stage-1, slot.StageSlot-1, problem)
		}
	}
	return nil
}

// whySpent says why a level that is kept or retired cannot be pinned, and returns "" for any other.
func (b *builder) whySpent(id [16]byte) string {
	switch holder := b.spent[id]; {
	case holder == nil:
		return ""
	case holder.Slot >= 1 && holder.Slot <= len(b.pack.Levels) && holder == &b.pack.Levels[holder.Slot-1]:
		return fmt.Sprintf("is the level that slot %d of the pack keeps; add --replace %[1]d to move it, or pin another", holder.Slot)
	default:
		return fmt.Sprintf("is a level that was retired from slot %d, and is never used again; pin another", holder.Slot)
	}
}

// agrees reports whether a pin names the very level that a slot has. It needs no run, since that may be gone.
func (b *builder) agrees(pin recipe.Pin, slot *datasets.Slot) bool {
	if pin.ID != "" && !strings.EqualFold(pin.ID, slot.ID) {
		return false
	}
	solver := b.solvers[slot.Puzzle]
	if pin.Board == "" || pin.Board == slot.Board || solver == nil {
		return pin.Board == "" || pin.Board == slot.Board
	}
	// The pin may spell the board in another way. Its twins have the same id, but other arrays.
	pinned := &row.Level{ID: row.Some(slot.ID), Rules: slot.Rules, Board: pin.Board, Status: row.Unknown}
	theirs, _ := solver.Arrays(pinned)
	ours, _ := solver.Arrays(slot.Row())
	return solver.Verify(pinned) == nil && reflect.DeepEqual(theirs, ours)
}

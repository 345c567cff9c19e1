package campaign

import (
	"cmp"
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
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// findPins gives each stage the rows of its pinned levels, solved and measured. A kept slot needs none.
func (b *builder) findPins(ctx context.Context) error {
	for number := range b.stages {
		stage := &b.stages[number]
		slots := slices.DeleteFunc(slices.Sorted(maps.Keys(stage.Pins)), func(slot int) bool { _, kept := stage.Kept[slot]; return kept })
		if len(slots) == 0 {
			continue
		}
		known, err := b.findIDs(ctx, stage, slots)
		if err != nil {
			return err
		}
		var sources []poolSource
		for _, job := range stage.Jobs() {
			sources = append(sources, b.pool[job].sources...)
		}
		// A pin need not be like its job's own levels, so it is solved without the job's bounds.
		solvers, err := b.solversOf(sources, func(job *plan.Job) {
			job.Count, job.Metrics = int64(len(slots)), true
			job.Method, job.Steps, job.Length, job.MaxDepth = "", nil, nil, 0
		})
		if err != nil {
			return err
		}
		rows := make([]*row.Level, len(slots))
		stage.Given = map[int]*row.Level{}
		err = b.runEach(ctx, len(slots), func(ctx context.Context, i int) (err error) {
			source := known[stage.Pins[slots[i]].ID]
			rows[i], err = b.solvePin(ctx, solvers[source.job], number, slots[i], source)
			return err
		}, func(i int) { stage.Given[slots[i]] = rows[i] })
		if err != nil {
			return err
		}
	}
	return nil
}

// findIDs looks up the ids that are pinned in some slots of a stage: in the stage's jobs, where a row with a solution
// wins, and else in the kept pack, whose runs may be gone. An id that is in neither gets only the stage's first job.
func (b *builder) findIDs(ctx context.Context, stage *recipe.Stage, slots []int) (map[string]poolRow, error) {
	found, wanted := map[string]poolRow{}, map[string]bool{}
	for _, slot := range slots {
		id := stage.Pins[slot].ID
		found[id], wanted[id] = poolRow{job: b.pool[stage.Job].first().job, name: stage.Job}, true
	}
	delete(wanted, "") // the id of a pin that is only a board
	for _, slot := range slices.Concat(b.Keep.Levels, b.Keep.Retired) {
		for _, level := range append([]datasets.PackLevel{slot.PackLevel}, slot.Alternates...) {
			if r := found[level.ID]; wanted[level.ID] && level.Puzzle == r.job.Puzzle {
				r.Level = &row.Level{Rules: level.Rules, Board: level.Board}
				found[level.ID] = r
			}
		}
	}
	for _, job := range stage.Jobs() {
		for r, err := range b.pool[job].rows() {
			if len(wanted) == 0 {
				return found, nil
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if wanted[r.ID.V] {
				r.Level = r.Clone()
				found[r.ID.V] = r
				if r.Solution.OK {
					delete(wanted, r.ID.V)
				}
			}
		}
	}
	return found, nil
}

// solvePin returns the row of the level that is pinned in a slot of a stage, given what findIDs found for the pin.
func (b *builder) solvePin(ctx context.Context, solver levels.Solver, stage, slot int, known poolRow) (level *row.Level, err error) {
	pin := b.stages[stage].Pins[slot]
	var board row.Level
	switch {
	case known.Level == nil && pin.Board == "":
		var jobs []string
		for _, job := range b.stages[stage].Jobs() {
			jobs = append(jobs, strconv.Quote(job))
		}
		return nil, pinError(stage, slot, "is the id %s, which is not in job %s; pin an id from that job's levels, or the board itself", pin.ID, phrase.Choice(jobs))
	case known.Level == nil:
		puzzle, _ := b.Puzzles.LevelsOf(known.job.Puzzle) // it has a solver
		if board, err = puzzle.Read(known.job, pin.Board); err != nil {
			board = row.Level{Status: row.Invalid, Reason: row.Some(err.Error())}
		}
	case known.Solution.OK && (pin.Board == "" || pin.Board == known.Board):
		level = known.Clone()
		level.Job = known.name
		if known.unmeasured {
			err = solver.Measure(ctx, level)
		}
		return level, err
	default: // a level of the pack, a row without a solution, or a mirror twin of either
		board = row.Level{Rules: known.Rules, Board: cmp.Or(pin.Board, known.Board)}
	}
	switch level, err = solveAfresh(ctx, solver, board); {
	case err != nil:
		return nil, err
	case level.Status == row.Invalid:
		return nil, pinError(stage, slot, "must be a level's id, which is 32 hex digits, or a board under the rules of job %s; %s is neither: %s",
			phrase.Quote(known.name), phrase.Quote(pin.Board), level.Reason.V)
	case pin.ID != "" && pin.ID != level.ID.V:
		return nil, pinError(stage, slot, "has an id that is not that of its board under the rules of job %s; name the job that it was copied from, or leave the id out",
			phrase.Quote(known.name))
	}
	level.Job = known.name
	return level, nil
}

// pinError blames the pin of a slot of a stage, both counted from 0.
func pinError(stage, slot int, format string, args ...any) error {
	text := fmt.Sprintf("the pin of slot %d %s", slot+1, fmt.Sprintf(format, args...))
	return &analyze.StageError{Stage: stage, Key: fmt.Sprintf("pins.%d", slot+1), Text: text}
}

// checkPins returns an error for a pin that is at odds with the pack that is being kept.
func (b *builder) checkPins(context.Context) error {
	for i, slot := range b.pack.Levels {
		if !slot.Pinned {
			continue
		}
		stage, inStage := slot.Stage-1, slot.StageSlot-1
		level, isNew := b.stages[stage].Given[inStage]
		agrees := i < len(b.Keep.Levels) && b.agrees(b.stages[stage].Pins[inStage], &b.Keep.Levels[i])
		switch {
		case !isNew && agrees:
			continue
		case !isNew:
			return pinError(stage, inStage, "is not the level that slot %d of the pack has; add --replace %[1]d to put it there, or remove the pin", slot.Slot)
		case agrees:
			return pinError(stage, inStage, "is the level that slot %d of the pack has, so it cannot be replaced; change the pin or remove it", slot.Slot)
		}
		switch holder := b.spent[idOf(level.ID.V)]; {
		case holder == nil:
		case slices.ContainsFunc(b.pack.Retired, func(retired datasets.Slot) bool { return retired.ID == holder.ID }):
			return pinError(stage, inStage, "is a level that was retired from slot %d, and is never used again; pin another", holder.Slot)
		default:
			return pinError(stage, inStage, "is the level that slot %d of the pack keeps; add --replace %[1]d to move it, or pin another", holder.Slot)
		}
	}
	return nil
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

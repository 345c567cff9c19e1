package campaign

// The pack is to the stages what a lock file is to a list of dependencies. The stages say what is wanted, the pack
// records what was chosen, and a choice changes only on request. A kept slot therefore takes its stage, column, target
// and tolerance from the stages as they are now, and everything that a player meets from the old pack.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// keep copies the old pack's levels into their slots, but for those that are to be replaced.
func (b *builder) keep(ctx context.Context) error {
	old := b.Keep.Levels
	if len(old) > len(b.pack.Levels) {
		return inputerr.Inputf("the stages have %s and the pack has %d, so levels would be lost; put the slots back, or add --force to choose every level afresh",
			phrase.Count(len(b.pack.Levels), "slot"), len(old))
	}
	asked := make([]bool, len(old))
	for _, number := range b.Replace {
		if number > len(old) {
			return inputerr.Inputf("--replace names slot %d, and the pack has only %d; new slots are filled without being named", number, len(old))
		}
		asked[number-1] = true
	}
	kept, err := b.rejudge(ctx, old)
	if err != nil {
		return err
	}
	changes := datasets.PackChanges{Kept: []int{}, Added: []int{}, Replaced: []int{}}
	for i := range b.pack.Levels {
		switch slot := &b.pack.Levels[i]; {
		case i >= len(old):
			changes.Added = append(changes.Added, slot.Slot)
		case asked[i], b.ReplaceOffTarget && !slot.Pinned && !kept[i].WithinTolerance():
			changes.Replaced = append(changes.Replaced, slot.Slot)
		default:
			changes.Kept = append(changes.Kept, slot.Slot)
			*slot = kept[i]
			b.keepOut(slot)
		}
	}
	b.pack.Changes = changes
	return nil
}

// keepOut tells the choice of levels that a slot is filled, and that its levels are spoken for.
func (b *builder) keepOut(slot *datasets.Slot) {
	stage := b.stageOf(slot)
	if stage.Kept == nil {
		stage.Kept = map[int]string{}
	}
	stage.Kept[slot.StageSlot-1], b.spent[idOf(slot.ID)] = slot.Job, slot
	for _, alternate := range slot.Alternates {
		b.supply.Reserved = append(b.supply.Reserved, idOf(alternate.ID))
	}
}

func idOf(text string) [16]byte {
	id, _ := row.ParseID(text)
	return id
}

// rejudge returns the old slots with their present targets, and with their values in their present columns.
func (b *builder) rejudge(ctx context.Context, old []datasets.Slot) ([]datasets.Slot, error) {
	kept, valued := slices.Clone(b.pack.Levels[:len(old)]), slices.Repeat([]bool{true}, len(old))
	err := b.runEach(ctx, len(old), func(ctx context.Context, i int) (err error) {
		slot, was := &kept[i], &old[i]
		slot.Job, slot.Tier, slot.PackLevel = was.Job, was.Tier, was.PackLevel
		slot.Alternates = append([]datasets.PackLevel{}, was.Alternates...)
		// A level's values never change, but for its pass rate, which a newer model knows better.
		if slot.By != was.By || slot.By == PassRate && b.PredictPassRate != nil {
			valued[i], err = b.revalue(ctx, slot)
		}
		if err == nil && b.Keep.Format < firstBlindFormat {
			err = b.playBlind(ctx, slot)
		}
		return err
	}, nil)
	var unvalued []int
	for i, was := range old {
		if slot := &kept[i]; !valued[i] {
			slot.By, slot.Target, slot.Adjust, slot.Tolerance = was.By, was.Target, was.Adjust, was.Tolerance
			unvalued = append(unvalued, slot.Slot)
		}
	}
	if unvalued != nil && err == nil {
		b.Progress.Warnf("The pack's old targets still hold in %s (%s), whose levels have no value in the column that the stage now goes by.",
			phrase.Count(len(unvalued), "slot"), phrase.Some(phrase.Ranges(unvalued)))
	}
	return kept, err
}

// firstBlindFormat is the first format in which a pack has win_blind and no_guess.
const firstBlindFormat = 3

// playBlind fills in those two for a slot's level and alternates.
func (b *builder) playBlind(ctx context.Context, slot *datasets.Slot) error {
	packed := []*datasets.PackLevel{&slot.PackLevel}
	for i := range slot.Alternates {
		packed = append(packed, &slot.Alternates[i])
	}
	for _, p := range packed {
		if solver, level := b.solvers[p.Puzzle], p.Row(); solver != nil {
			if err := solver.PlayBlind(ctx, level); err != nil {
				return fmt.Errorf("slot %d of the pack cannot be judged: %w", slot.Slot, err)
			}
			p.WinBlind, p.NoGuess = level.WinBlind, level.NoGuess
		}
	}
	return nil
}

// revalue gives a slot's level and alternates their values in the slot's column, and reports whether the level has one.
func (b *builder) revalue(ctx context.Context, slot *datasets.Slot) (valued bool, err error) {
	if slot.By == PassRate && b.PredictPassRate == nil {
		return false, noModel(slot.Stage - 1)
	}
	read, err := b.supply.Column(slot.By)
	if err != nil {
		return true, nil // FillCampaign reports it, with its stage
	}
	revalue := func(level *datasets.PackLevel) (bool, error) {
		stored := level.Row()
		value, ok := read(stored)
		if solver := b.solvers[level.Puzzle]; !ok && solver != nil { // a pack holds only a few of the columns
			if stored, err = solveAfresh(ctx, solver, row.Level{Rules: level.Rules, Board: level.Board}); err != nil {
				return false, fmt.Errorf("slot %d of the pack cannot be measured: %w", slot.Slot, err)
			}
			value, ok = read(stored)
		}
		if ok {
			level.Value = value
		}
		return ok, nil
	}
	if valued, err = revalue(&slot.PackLevel); !valued {
		return false, err
	}
	alternates := slot.Alternates[:0]
	for _, alternate := range slot.Alternates {
		if ok, err := revalue(&alternate); err != nil {
			return false, err
		} else if ok {
			alternates = append(alternates, alternate)
		}
	}
	slot.Alternates = alternates
	return true, nil
}

// solveAfresh returns the row of a board, with all the columns that the solver fills.
func solveAfresh(ctx context.Context, solver levels.Solver, board row.Level) (*row.Level, error) {
	var out levels.Batch
	if err := solver.Solve(ctx, &board, &out); err != nil {
		return nil, err
	}
	return &out.Rows[0], nil
}

// retire lists the levels that were replaced, now or earlier, so that they are never chosen again. One that a pin
// only moves to another slot stays in the game.
func (b *builder) retire(context.Context) error {
	pinned := map[string]bool{}
	for _, stage := range b.stages {
		for _, level := range stage.Given {
			pinned[level.ID.V] = true
		}
	}
	b.pack.Retired = append(b.pack.Retired, b.Keep.Retired...)
	for _, number := range b.pack.Changes.Replaced {
		if slot := b.Keep.Levels[number-1]; !pinned[strings.ToLower(slot.ID)] {
			slot.Alternates = []datasets.PackLevel{}
			b.pack.Retired = append(b.pack.Retired, slot)
		}
	}
	for i := range b.pack.Retired {
		b.spent[idOf(b.pack.Retired[i].ID)] = &b.pack.Retired[i]
	}
	return nil
}

// dropSpentAlternates takes from the kept slots each alternate that now fills a slot, or is excluded.
func (b *builder) dropSpentAlternates() {
	for i := range b.pack.Levels {
		b.spent[idOf(b.pack.Levels[i].ID)] = &b.pack.Levels[i]
	}
	for _, number := range b.pack.Changes.Kept {
		slot := &b.pack.Levels[number-1]
		slot.Alternates = slices.DeleteFunc(slot.Alternates, func(level datasets.PackLevel) bool { return b.excluded(idOf(level.ID)) })
	}
}

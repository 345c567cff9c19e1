package campaign

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// rememberSpent lets examine find the near copies of the kept and the retired levels.
func (b *builder) rememberSpent() {
	for id, slot := range b.spent {
		if likeness, ok := b.likeness(slot.Row()); ok {
			b.seen.Add(likeness, id)
		}
	}
}

// inspect is the Inspect of an analyze.Supply.
func (b *builder) inspect(c analyze.Candidate) (flawed bool, nearCopies [][16]byte) {
	level := &row.Level{Puzzle: b.pool[c.Job].first().job.Puzzle, Rules: c.Rules, Board: c.Board}
	likeness, ok := b.likeness(level)
	if !ok {
		return false, nil
	}
	defer b.seen.Add(likeness, c.ID)
	return b.examine(level, likeness)
}

// examine reports whether a level is flawed: it starts with a finished tube, or is a near copy of a kept or a retired
// level. It also returns the level's near copies among those that have been inspected.
func (b *builder) examine(level *row.Level, likeness analyze.Likeness) (flawed bool, nearCopies [][16]byte) {
	for id := range b.seen.All(likeness) {
		if b.spent[id] != nil {
			flawed = true
		} else if !slices.Contains(nearCopies, id) {
			nearCopies = append(nearCopies, id)
		}
	}
	return flawed || b.startsFinished(level), nearCopies
}

// likeness reports false for a level that cannot be read. If that one is chosen, packing it says what is wrong.
func (b *builder) likeness(level *row.Level) (analyze.Likeness, bool) {
	if b.solvers[level.Puzzle] == nil {
		return analyze.Likeness{}, false
	}
	likeness, err := b.solvers[level.Puzzle].Likeness(level)
	return likeness, err == nil
}

// startsFinished reports whether a level starts with a tube that needs no pour: one that is as full of a colour as any
// tube can be, or that holds all of a colour and nothing else.
func (b *builder) startsFinished(level *row.Level) bool {
	board, _ := b.solvers[level.Puzzle].Arrays(level)
	for i, units := range board.Tubes {
		if len(units) == 0 || slices.Min(units) != slices.Max(units) {
			continue
		}
		holdsColor := func(tube []int) bool { return slices.Contains(tube, units[0]) }
		alone := !slices.ContainsFunc(board.Tubes[:i], holdsColor) && !slices.ContainsFunc(board.Tubes[i+1:], holdsColor)
		if alone || len(units) == slices.Max(board.Capacities) {
			return true
		}
	}
	return false
}

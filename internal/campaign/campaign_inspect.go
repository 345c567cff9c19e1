package campaign

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// An inspector finds the levels that a campaign would rather not use.
type inspector struct {
	*builder
	seen    analyze.NearCopies[[16]byte]
	started bool // whether seen has the kept and the retired levels
}

// inspect is the Inspect of an analyze.Supply. A near copy of a kept or a retired level counts as flawed.
func (in *inspector) inspect(c analyze.Candidate) (flawed bool, nearCopies [][16]byte) {
	if !in.started {
		in.started = true
		for id, slot := range in.spent {
			if likeness, ok := in.likeness(slot.Puzzle, slot.Row()); ok {
				in.seen.Add(likeness, id)
			}
		}
	}
	puzzle, level := in.pool[c.Job].first().job.Puzzle, &row.Level{Rules: c.Rules, Board: c.Board}
	likeness, ok := in.likeness(puzzle, level)
	if !ok {
		return false, nil
	}
	for id := range in.seen.All(likeness) {
		if in.spent[id] != nil {
			flawed = true
		} else if !slices.Contains(nearCopies, id) {
			nearCopies = append(nearCopies, id)
		}
	}
	in.seen.Add(likeness, c.ID)
	return flawed || in.startsFinished(puzzle, level), nearCopies
}

// likeness reports false for a level that cannot be read. If that one is chosen, packing it says what is wrong.
func (in *inspector) likeness(puzzle string, level *row.Level) (analyze.Likeness, bool) {
	if in.solvers[puzzle] == nil {
		return analyze.Likeness{}, false
	}
	likeness, err := in.solvers[puzzle].Likeness(level)
	return likeness, err == nil
}

// startsFinished reports whether a level starts with a tube that needs no pour: one that is as full of a colour as any
// tube can be, or that holds all of a colour and nothing else. It is safe for concurrent use.
func (b *builder) startsFinished(puzzle string, level *row.Level) bool {
	board, _ := b.solvers[puzzle].Arrays(level)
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

package watersearch

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A ballLog writes down the moves that steps stand for.
type ballLog struct {
	heights       []uint8                // by tube
	opened, homes [water.MaxColors]uint8 // each colour's tubes
	moves         []water.Move
}

func newBallLog(table *waterstate.Table) *ballLog {
	l := new(ballLog)
	for _, kind := range table.Start {
		l.heights = append(l.heights, table.Tubes[kind].Capacity-table.Tubes[kind].Room)
	}
	return l
}

// write adds the moves from one placement to the next, and those that take its balls home if it settles.
func (l *ballLog) write(slots []slot, before, after *knownPlacement) {
	color := after.color
	if before.balls[openedSlot] == 0 && after.balls[openedSlot] > 0 {
		l.opened[color] = uint8(slices.Index(l.heights, 0))
	}
	tube := func(slot int) uint8 {
		if slot == openedSlot {
			return l.opened[color]
		}
		return slots[slot].tube
	}
	lifted := bits.TrailingZeros8(before.showing &^ after.showing)
	for slot := range slots {
		if after.balls[slot] > before.balls[slot] {
			l.move(tube(lifted), tube(slot), after.balls[slot]-before.balls[slot])
		}
	}
	if home := int(after.home); home >= 0 {
		l.homes[color] = tube(home)
		for rest := after.showing &^ (1 << home); rest != 0; rest &= rest - 1 {
			slot := bits.TrailingZeros8(rest)
			l.move(tube(slot), l.homes[color], after.balls[slot])
		}
	}
}

func (l *ballLog) move(from, to, balls uint8) {
	l.heights[from] -= balls
	l.heights[to] += balls
	for range balls {
		l.moves = append(l.moves, water.Move{From: int(from), To: int(to)})
	}
}

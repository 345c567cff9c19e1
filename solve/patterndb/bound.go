package patterndb

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Bound is a lower bound on the cost of solving a board, under any rules. It is safe for concurrent use; a [Cursor]
// reads it.
type Bound struct {
	puzzle  *slidestate.Puzzle
	targets []target

	flatUnit, axisUnit unit
	cheapest, dearest  int  // move
	alternate          bool // whether some cheapest solution never pushes twice running along one axis
}

// A target is one goal, or all of them where they are many. The bound is the least over the targets.
type target struct {
	flats []*Flat // one or two partitions; each gives a bound

	goal slidestate.Board // nil for many
	axes [2]*axis         // under push, if both fit: for the pushes along rows, and along columns
}

// maxTargets is the most goals that get tables of their own.
const maxTargets = 4

// NewBound returns a bound with tables of the given size. Progress, which may be nil, hears of Large ones.
func NewBound(ctx context.Context, p *slidestate.Puzzle, size Size, progress func(done, total int64)) (*Bound, error) {
	bound := &Bound{puzzle: p, cheapest: slices.Min(p.Costs), dearest: slices.Max(p.Costs)}
	bound.flatUnit, bound.axisUnit = moveUnit(p.Costs), moveUnit(p.Costs)
	if p.Push {
		bound.flatUnit = stepUnit(p.Costs)
		bound.alternate = p.Blanks == 1 && p.Opening == 0 && mergesPay(p.Costs)
	}
	each := 1
	if len(p.Goals) > maxTargets {
		each = len(p.Goals)
	}
	for goals := range slices.Chunk(p.Goals, each) {
		if err := bound.addTarget(&builder{ctx: ctx, progress: progress}, goals, size); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func (b *Bound) addTarget(build *builder, goals []slidestate.Board, size Size) (err error) {
	var t target
	if len(goals) == 1 {
		t.goal = goals[0]
	}
	p, price := b.puzzle, b.flatUnit.price
	if p.Push {
		price = func(*slidestate.Move) int { return 1 }
		if t.axes, err = b.newAxes(build, t.goal, size); err != nil {
			return err
		}
		if 2*b.flatUnit.cost <= b.flatUnit.per*p.Costs[0] {
			size = None // when long pushes are so cheap, counting steps says too little to be worth a table
		}
	}
	groups := partition(p, goals[0], scan(p, goals[0], false), groupSize(p, size))
	partitions := [][][]uint8{groups}
	if other := partition(p, goals[0], scan(p, goals[0], true), groupSize(p, size)); leaders(other) != leaders(groups) {
		partitions = append(partitions, other)
	}
	for _, groups := range partitions {
		flat, err := newFlat(build, p, goals, groups, size, price)
		if err != nil {
			return err
		}
		t.flats = append(t.flats, flat)
	}
	b.targets = append(b.targets, t)
	return nil
}

// leaders returns the lowest tile in each tile's group, which is the same for partitions that differ only in order.
func leaders(groups [][]uint8) (byTile [slidestate.MaxCells]uint8) {
	for _, group := range groups {
		for _, tile := range group {
			byTile[tile] = slices.Min(group)
		}
	}
	return byTile
}

func (b *Bound) newAxes(build *builder, goal slidestate.Board, size Size) (axes [2]*axis, err error) {
	built := map[string]*axisTable{}
	for i := 0; i < len(axes) && goal != nil; i++ {
		if axes[i], err = newAxis(build, b.puzzle, goal, i == 1, size, b.axisUnit.price, built); axes[i] == nil {
			return [2]*axis{}, err
		}
	}
	return axes, nil
}

// Flats returns the one or two partitions of a puzzle with a single goal and moves that are steps. Their tables count
// moves.
func (b *Bound) Flats() []*Flat { return b.targets[0].flats }

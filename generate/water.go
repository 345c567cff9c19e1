package generate

import (
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Water makes water-sort levels in which each colour has as many units as the rules' capacity. It belongs to one
// goroutine.
type Water struct {
	random *randstream.Stream
	colors int
	board  water.Board
	units  []byte
	walk   *waterWalk // nil for deals
}

// NewWater returns the levels of one job. They have a tube for each colour, then a spare one for each capacity in
// empty. Without a walk they are deals: the colours' tubes are filled in a uniformly random order.
func NewWater(seed, job string, rules *water.Rules, colors int, empty []int, walk *Walk) (*Water, error) {
	if colors < 1 || colors > water.MaxColors {
		return nil, inputerr.Keyf("colors", "colors must be from 1 to the limit of %d, not %d", water.MaxColors, colors)
	}
	if colors+len(empty) > water.MaxTubes {
		return nil, inputerr.Keyf("empty", "%d colors and %d empty tubes make %d tubes, past the limit of %d; lower colors or empty",
			colors, len(empty), colors+len(empty), water.MaxTubes)
	}
	if err := walk.check(); err != nil {
		return nil, err
	}
	g := &Water{random: randstream.New(seed, job), colors: colors}
	for range colors {
		g.board = append(g.board, water.Tube{Capacity: rules.Spec().Capacity})
	}
	for _, capacity := range empty {
		if capacity < 1 || capacity > water.MaxCapacity {
			return nil, inputerr.Keyf("empty", "each capacity in empty must be from 1 to the limit of %d, not %d", water.MaxCapacity, capacity)
		}
		g.board = append(g.board, water.Tube{Capacity: capacity})
	}
	if walk != nil {
		goals, err := newWaterGoals(rules.Spec(), g.board, colors)
		if err != nil {
			return nil, err
		}
		g.walk = &waterWalk{Walk: *walk, pour: rules.Spec().Pour, goals: goals}
	}
	return g, nil
}

// Draw returns one draw of one row and, for a walk, the pours that undo it. Both last until the next Draw.
func (g *Water) Draw(seq int64, draw int) (board water.Board, back []water.Move) {
	g.random.Start(seq, draw)
	if g.walk == nil {
		g.deal()
		return g.board, nil
	}
	back = g.walk.run(g.random, g.board)
	g.units = g.units[:0]
	for _, tube := range g.walk.tubes {
		g.units = append(g.units, tube.units[:tube.height]...)
	}
	units := string(g.units)
	for i, tube := range g.walk.tubes {
		g.board[i].Units, units = units[:tube.height], units[tube.height:]
	}
	return g.board, back
}

// deal is the inside-out form of the Fisher-Yates shuffle.
func (g *Water) deal() {
	capacity := g.board[0].Capacity
	g.units = g.units[:0]
	for color := range byte(g.colors) {
		for range capacity {
			g.units = append(g.units, 'A'+color)
			last, place := len(g.units)-1, g.random.Below(len(g.units))
			g.units[last], g.units[place] = g.units[place], g.units[last]
		}
	}
	units := string(g.units)
	for i := range g.board {
		height := min(capacity, len(units))
		g.board[i].Units, units = units[:height], units[height:]
	}
}

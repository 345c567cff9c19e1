package generate

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Water makes water-sort levels. It belongs to one goroutine.
type Water struct {
	random *randstream.Stream
	rules  *water.Rules
	sorted water.Board // the level with each colour in its own tubes
	hidden float64
	dealt  int        // how many of the first tubes a deal uses
	walk   *waterWalk // nil for deals

	board water.Board
	units []byte
}

// NewWater returns the levels of one job. They have a tube for each colour, then an empty one for each capacity in
// empty. Without a walk they are deals: the colours' tubes are filled in a uniformly random order.
func NewWater(seed, job string, rules *water.Rules, colors int, empty []int, walk *Walk) (*Water, error) {
	layout := WaterLayout{Colors: colors}
	for _, capacity := range empty {
		layout.Empty = append(layout.Empty, water.Tube{Capacity: capacity})
	}
	return layout.Generator(seed, job, rules, walk)
}

// Generator returns the levels of one job that have this layout.
func (layout WaterLayout) Generator(seed, job string, rules *water.Rules, walk *Walk) (*Water, error) {
	sorted, err := layout.sorted(rules)
	if err != nil {
		return nil, err
	}
	if err := layout.checkMethod(walk); err != nil {
		return nil, err
	}
	g := &Water{
		random: randstream.New(seed, job), rules: rules, sorted: sorted, hidden: layout.Hidden,
		dealt: len(sorted) - len(layout.Empty) + layout.Spread,
	}
	if walk != nil {
		if g.walk, err = newWaterWalk(*walk, rules.Spec(), sorted); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Draw returns one draw of one row and, for a walk, the pours that undo it. Both last until the next Draw.
//
// A walk leaves spare tubes empty, and otherwise ignores marks, sealing and hiding. Under those its pours may not be
// legal, so replay them before taking them for a solution.
func (g *Water) Draw(seq int64, draw int) (board water.Board, back []water.Move) {
	g.random.Start(seq, draw)
	g.board = append(g.board[:0], g.sorted...)
	if g.walk == nil {
		g.deal()
	} else {
		back = g.scramble()
	}
	if g.hidden > 0 {
		g.hide()
	}
	if g.hidden > 0 || slices.ContainsFunc(g.board, func(t water.Tube) bool { return t.Shut() }) {
		_ = g.rules.Start(g.board) // it only drops what is open or shown: the same tubes, units and marks passed in sorted
	}
	return g.board, back
}

// air stands in a deal for a place that no unit takes.
const air = 0

// deal shuffles the units and the air by the inside-out form of Fisher-Yates, and lets the units settle in each tube.
func (g *Water) deal() {
	tubes := g.board[:g.dealt]
	g.units = g.units[:0]
	for _, tube := range tubes {
		unit := byte(air)
		if tube.Units != "" {
			unit = tube.Units[0]
		}
		for range tube.Capacity {
			g.units = append(g.units, unit)
			last, place := len(g.units)-1, g.random.Below(len(g.units))
			g.units[last], g.units[place] = g.units[place], g.units[last]
		}
	}
	places := string(g.units)
	for i := range tubes {
		tubes[i].Units = strings.ReplaceAll(places[:tubes[i].Capacity], string(rune(air)), "")
		places = places[tubes[i].Capacity:]
	}
}

func (g *Water) scramble() (back []water.Move) {
	back = g.walk.run(g.random)
	g.units = g.units[:0]
	for _, tube := range g.walk.tubes {
		g.units = append(g.units, tube.units[:tube.height]...)
	}
	units := string(g.units)
	for i, tube := range g.walk.tubes {
		g.board[i].Units, units = units[:tube.height], units[tube.height:]
	}
	return back
}

// hide draws last, so a job gives the same tubes whatever share of them is hidden.
func (g *Water) hide() {
	for i := range g.board {
		for unit := range len(g.board[i].Units) - 1 {
			if fraction(g.random) < g.hidden {
				g.board[i].Hidden |= 1 << unit
			}
		}
	}
}

// fraction returns a uniform number from 0 up to 1.
func fraction(random *randstream.Stream) float64 { return float64(random.Uint64()>>11) / (1 << 53) }

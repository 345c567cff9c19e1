package watersearch

// A lower bound on the pours that a state needs, which a pour updates by looking at one colour.
//
// Call a piece what one pour can move at most: a run, or under pour = "one" a unit. Every piece has to be poured,
// except those at the bottom of a tube in which their colour ends. The bound is all the pieces, less the most that
// could be kept in place so, given how many tubes of each capacity a colour can end in. No pour lowers it by more
// than 1, so it is consistent and, being 0 at a goal, admissible:
//
//   - With runs for pieces, a pour either joins two runs and changes no tube's bottom for the better, or starts one
//     new bottom and joins none.
//   - With units for pieces, a pour adds 1 at most to what any tube keeps. Only for a colour with a single home can
//     it add to two tubes, and of those only one is counted.
//
// Under the uniform finish every bottom may be kept, and the bound counts instead the tubes that must be emptied to
// give each colour enough of them. Only a pour that empties a tube into one that is not empty lowers that number, and
// such a pour leaves the rest of the bound as it was.
//
// Marks and sealing only take pours away, so the bound holds under them as it stands.

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

type tubeWorth struct{ pieces, keep uint8 }

// colorHomes says where a colour can end.
type colorHomes struct {
	most   [water.MaxCapacity + 1]uint8 // tubes of each capacity
	fewest int                          // tubes in all
	single bool                         // whether it has to end in one tube, which it fills
	stray  int                          // if so, the space in tubes of other capacities
}

func (g *pourGraph) reset(table *waterstate.Table) {
	g.table, g.worth = table, g.worth[:0]
	for color := range g.colors {
		if color > 0 && table.Units[color] == table.Units[color-1] {
			g.colors[color] = g.colors[color-1]
		} else {
			g.colors[color] = newColorHomes(table, color)
		}
	}
	for kind := range table.Tubes {
		g.worth = append(g.worth, g.appraise(&table.Tubes[kind]))
	}
}

func newColorHomes(table *waterstate.Table, color int) colorHomes {
	homes := colorHomes{most: table.Stock, fewest: table.Fewest(color)}
	if !table.Full {
		return homes
	}
	units, total := table.Units[color], 0
	for capacity, stock := range table.Stock {
		if stock == 0 {
			continue
		}
		sums := [water.MaxTubes*water.MaxCapacity + 1]bool{0: true} // that tubes of the other capacities make
		for other, stock := range table.Stock {
			for ; stock > 0 && other != capacity; stock-- {
				for sum := units; sum >= other; sum-- {
					sums[sum] = sums[sum] || sums[sum-other]
				}
			}
		}
		most := min(int(stock), units/capacity)
		for most > 0 && !sums[units-most*capacity] {
			most--
		}
		homes.most[capacity], total = uint8(most), total+most
		if capacity != units {
			homes.stray += capacity * int(stock)
		}
	}
	homes.single = total == 1
	return homes
}

func (g *pourGraph) appraise(tube *waterstate.Tube) tubeWorth {
	if !g.table.Single {
		bottom := tube
		for bottom.Runs > 0 && !bottom.Pure {
			bottom = &g.table.Tubes[bottom.Under]
		}
		return tubeWorth{tube.Runs, bottom.Runs}
	}
	// If the tube is its colour's single home, the units of that colour higher up must leave and then come back.
	keep := int(tube.Base)
	for upper := tube; upper.Runs > 1 && g.colors[tube.Bottom].single; upper = &g.table.Tubes[upper.Under] {
		if upper.Top == tube.Bottom {
			keep -= int(upper.Run)
		}
	}
	return tubeWorth{tube.Capacity - tube.Room, uint8(max(keep, 0))}
}

// A stateSurvey is what the bound needs to know of a state.
type stateSurvey struct {
	bottoms [32]uint32 // the set of places with each colour at the bottom
	owned   uint32     // the set of places that hold one colour, or are empty and take only one
	crowd   int        // under the uniform finish, the tubes that colours lack, less the empty ones
}

func (g *pourGraph) survey(v *stateSurvey, s waterstate.State) {
	for place := range s.Len() {
		tube := &g.table.Tubes[s.At(place)]
		v.owned |= oneIf(tube.Pure || tube.Runs == 0 && tube.Only != waterstate.AnyColor) << (place % 32)
		if tube.Runs == 0 {
			v.crowd--
			continue
		}
		v.bottoms[tube.Bottom%32] |= 1 << (place % 32)
	}
	for color := 0; color < len(g.colors) && !g.table.Full; color++ {
		v.crowd += max(0, g.colors[color].fewest-bits.OnesCount32(v.bottoms[color]))
	}
}

// kept returns the most pieces that can stay in the tubes at a set of places and in two more, as far as these have a
// colour at the bottom.
func (g *pourGraph) kept(color uint8, s waterstate.State, places uint32, more ...waterstate.Kind) (pieces int) {
	var best [water.MaxTubes]waterstate.Kind // by falling keep
	n := 0
	for places != 0 || len(more) > 0 {
		var kind waterstate.Kind
		if places != 0 {
			kind, places = s.At(bits.TrailingZeros32(places)), places&(places-1)
		} else if kind, more = more[0], more[1:]; g.table.Tubes[kind].Bottom != color {
			continue
		}
		at := n
		for n++; at > 0 && g.worth[best[at-1]].keep < g.worth[kind].keep; at-- {
			best[at] = best[at-1]
		}
		best[at] = kind
	}
	homes := g.colors[color].most
	for _, kind := range best[:n] {
		if left := &homes[g.table.Tubes[kind].Capacity]; *left > 0 {
			*left--
			pieces += int(g.worth[kind].keep)
		}
	}
	return pieces
}

// estimate returns the bound.
func (g *pourGraph) estimate(s waterstate.State) int {
	var v stateSurvey
	g.survey(&v, s)
	pours := max(0, v.crowd)
	for place := range s.Len() {
		pours += int(g.worth[s.At(place)].pieces)
	}
	for color := range uint8(water.MaxColors) {
		pours -= g.kept(color, s, v.bottoms[color])
	}
	return pours
}

// change returns what a pour adds to the bound.
func (g *pourGraph) change(v *stateSurvey, s waterstate.State, p waterstate.Choice) int {
	from, to, left, filled := g.worth[p.From], g.worth[p.To], g.worth[p.Left], g.worth[p.Filled]
	change := int(left.pieces) + int(filled.pieces) - int(from.pieces) - int(to.pieces)
	if left.keep == from.keep && filled.keep == to.keep {
		return change
	}
	color := g.table.Tubes[p.From].Top
	places := v.bottoms[color]
	change += g.kept(color, s, places) - g.kept(color, s, places&^(1<<p.FromAt|1<<p.ToAt), p.Left, p.Filled)
	if !g.table.Full {
		opened := int(min(left.pieces, 1)) - int(min(to.pieces, 1))
		lack := g.colors[color].fewest - bits.OnesCount32(places)
		change += max(0, v.crowd+opened+max(0, lack-opened)-max(0, lack)) - max(0, v.crowd)
	}
	return change
}

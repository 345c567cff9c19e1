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
// Marks and sealing only take pours away, so the bound holds under them. It keeps nothing in a tube that its colour
// must fill and cannot, for an only mark.

import (
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A tubeWorth is what the bound and the forced move read of a kind of tube.
type tubeWorth struct {
	pieces, keep uint8
	bottom       uint8  // its colour there, or NoColor
	owned        bool   // whether it holds one colour, or is empty and takes only one
	hosts        uint32 // the set of colours for which it has room, but is not an unmarked tube that they can own
}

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

// appraise takes the tubes in the order of their kinds, in which each comes after what is under it.
func (g *pourGraph) appraise(tube *waterstate.Tube) tubeWorth {
	worth := tubeWorth{bottom: tube.Bottom, owned: tube.Pure, hosts: 1 << tube.Only}
	if tube.Runs == 0 {
		worth.bottom, worth.owned = waterstate.NoColor, tube.Only != waterstate.AnyColor
	}
	if tube.In {
		worth.hosts = math.MaxUint32
	}
	if tube.Runs > 1 {
		worth.hosts |= g.worth[tube.Under].hosts | oneIf(tube.Room > 0)<<tube.Top
	}
	switch {
	case g.table.Single:
		worth.pieces, worth.keep = tube.Capacity-tube.Room, g.keptBalls(tube)
	case tube.Pure || tube.Runs == 0:
		worth.pieces, worth.keep = tube.Runs, tube.Runs
	default:
		worth.pieces, worth.keep = tube.Runs, g.worth[tube.Under].keep
	}
	barred := g.table.Full && !tube.Done && tube.Only != waterstate.AnyColor && tube.Only != tube.Bottom
	if barred || g.colors[tube.Bottom].most[tube.Capacity] == 0 {
		worth.keep = 0 // the colour at the bottom cannot end here
	}
	return worth
}

// keptBalls returns a tube's bottom run. If the tube is to be its colour's single home, the units of that colour higher
// up must leave and then come back, and so count against it.
func (g *pourGraph) keptBalls(tube *waterstate.Tube) uint8 {
	keep := tube.Base
	for upper := tube; upper.Runs > 1 && g.colors[tube.Bottom].single; upper = &g.table.Tubes[upper.Under] {
		if upper.Top == tube.Bottom {
			keep -= min(keep, upper.Run)
		}
	}
	return keep
}

// A stateSurvey is what the bound needs to know of a state.
type stateSurvey struct {
	bottoms [32]uint32 // the set of places with each colour at the bottom
	owned   uint32     // a set of places
	crowd   int        // under the uniform finish, the tubes that colours lack, less the empty ones
}

func (g *pourGraph) survey(v *stateSurvey, s waterstate.State) {
	for place := range s.Len() {
		worth := &g.worth[s.At(place)]
		v.owned |= oneIf(worth.owned) << (place % 32)
		v.bottoms[worth.bottom%32] |= 1 << (place % 32)
	}
	if g.table.Full {
		return
	}
	v.crowd = -bits.OnesCount32(v.bottoms[waterstate.NoColor])
	for color := range g.colors {
		v.crowd += max(0, g.colors[color].fewest-bits.OnesCount32(v.bottoms[color]))
	}
}

// kept returns the most pieces that can stay in the tubes at a set of places and in some more, as far as these have a
// colour at the bottom.
func (g *pourGraph) kept(color uint8, s waterstate.State, places uint32, more ...waterstate.Kind) (pieces int) {
	if !g.colors[color].single {
		return g.keptInSeveral(color, s, places, more)
	}
	for ; places != 0; places &= places - 1 {
		pieces = max(pieces, int(g.worth[s.At(bits.TrailingZeros32(places))].keep))
	}
	for _, kind := range more {
		pieces = max(pieces, int(g.worth[kind].keep)*int(oneIf(g.worth[kind].bottom == color)))
	}
	return pieces
}

func (g *pourGraph) keptInSeveral(color uint8, s waterstate.State, places uint32, more []waterstate.Kind) (pieces int) {
	tubes := make([]waterstate.Kind, 0, water.MaxTubes)
	for ; places != 0; places &= places - 1 {
		tubes = append(tubes, s.At(bits.TrailingZeros32(places)))
	}
	for _, kind := range more {
		if g.worth[kind].bottom == color {
			tubes = append(tubes, kind)
		}
	}
	for i := range tubes { // by falling keep; there are seldom more than three
		for ; i > 0 && g.worth[tubes[i-1]].keep < g.worth[tubes[i]].keep; i-- {
			tubes[i-1], tubes[i] = tubes[i], tubes[i-1]
		}
	}
	homes := g.colors[color].most
	for _, kind := range tubes {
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

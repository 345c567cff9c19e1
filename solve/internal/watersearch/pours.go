package watersearch

// The true graph of a level, under any rules, with a lower bound that a pour updates by looking at one colour.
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

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// pourGraph is a stateGraph whose states are a waterstate.State and whose moves are between places in it.
type pourGraph struct {
	table   *waterstate.Table
	worth   []tubeWorth // by kind
	colors  [water.MaxColors]colorHomes
	seen    stateset.Set
	choices []waterstate.Choice
	child   waterstate.State
}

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
		return tubeWorth{tube.Runs, min(tube.Runs, 1)}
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
	owned   uint32     // the set of places with one colour and room for more
	crowd   int        // under the uniform finish, the tubes that colours lack, less the empty ones
}

func (g *pourGraph) survey(v *stateSurvey, s waterstate.State) {
	for place := range s.Len() {
		tube := &g.table.Tubes[s.At(place)]
		if tube.Runs == 0 {
			v.crowd--
			continue
		}
		v.bottoms[tube.Bottom%32] |= 1 << (place % 32)
		if tube.Runs == 1 && tube.Room > 0 {
			v.owned |= 1 << (place % 32)
		}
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

func (g *pourGraph) begin() (estimate int, left uint16) {
	start := g.table.First()
	g.seen.Reset(len(start))
	g.seen.Add(start)
	left = uint16(g.estimate(start))
	if !g.table.Solved(start) {
		left = max(left, 1)
	}
	return int(left), left
}

func (g *pourGraph) expand(q *moveQueue, left uint16) {
	s := waterstate.State(g.seen.At(g.seen.Len() - 1))
	var v stateSurvey
	g.survey(&v, s)
	bound := int(left)
	if left == 1 {
		bound = g.estimate(s) // which can be 0 short of a goal, where a colour has homes of several capacities
	}
	g.choices = g.table.Choices(g.choices[:0], s)
	for i, p := range g.choices {
		if v.owned>>p.ToAt&1 != 0 && g.settled(&v, s, p) {
			g.choices = append(g.choices[:0], g.choices[i])
			break
		}
	}
	for _, p := range g.choices {
		after := uint16(bound + g.change(&v, s, p))
		if after == 0 {
			g.child = append(g.child[:0], s...)
			g.child.Play(p)
			if !g.table.Solved(g.child) {
				after = 1
			}
		}
		q.push(int(1+after-left), moveFan{1 << p.FromAt, int32(g.seen.Len() - 1), after, fanAim{to: p.ToAt}})
	}
}

// settled reports whether a pour into a tube of one colour is the only move worth trying. That is so when the colour
// has a single home, the tube is one that could be it and keeps as much as any, and the colour can never again be
// without a tube of that capacity to itself, because its units there would not fit above its other runs and in tubes
// of other sizes. A pour that completes a tube among tubes of one size is a case of this.
//
// Proof. Follow any solution, but pour this colour into this tube as soon as it shows, and skip the solution's own
// pours of it. The solution always gives the colour a tube of this capacity; let ours stand for one of those, and
// empty tubes for the rest. Every other pour stays legal and moves the same units, as none can touch a tube with this
// colour on top. Our pours of the colour, this one among them, meet its share of the lower bound, so they are no more.
func (g *pourGraph) settled(v *stateSurvey, s waterstate.State, p waterstate.Choice) bool {
	home := &g.table.Tubes[p.To]
	homes := &g.colors[home.Top]
	if !homes.single || homes.most[home.Capacity] == 0 {
		return false
	}
	room := homes.stray
	for place := 0; place < s.Len() && room < int(home.Run); place++ {
		for tube := &g.table.Tubes[s.At(place)]; tube.Runs > 1; tube = &g.table.Tubes[tube.Under] {
			if tube.Top == home.Top {
				room += int(tube.Room)
			}
		}
	}
	return room < int(home.Run) && g.kept(home.Top, s, v.bottoms[home.Top]) == int(g.worth[p.To].keep)
}

func (g *pourGraph) reach(parent int32, move edge) bool {
	g.child = append(g.child[:0], g.seen.At(int(parent))...)
	g.child.Play(g.table.Choice(g.child, uint8(move.from), move.to))
	_, added := g.seen.Add(g.child)
	return added
}

func (*pourGraph) pours(cost int) int { return cost }

// moves turns a path into moves between the level's own tubes.
func (g *pourGraph) moves(path []edge) []water.Move {
	s := g.table.First()
	var pours []waterstate.Pour
	for _, move := range path {
		p := g.table.Choice(s, uint8(move.from), move.to)
		s.Play(p)
		pours = append(pours, p.Pour)
	}
	return g.table.Moves(pours)
}

func (g *pourGraph) ease(parent int32, move edge) (ease int, owners uint32) {
	of := func(kind waterstate.Kind) int {
		tube := &g.table.Tubes[kind]
		return tubeEase(int(tube.Room+tube.Run), int(tube.Capacity), tube.Runs == 0)
	}
	p := g.table.Choice(g.seen.At(int(parent)), uint8(move.from), move.to)
	opens, vacates := g.table.Tubes[p.To].Runs == 0, g.table.Tubes[p.Left].Runs == 0
	return of(p.Left) + of(p.Filled) - of(p.From) - of(p.To), oneIf(opens != vacates) << g.table.Tubes[p.From].Top
}

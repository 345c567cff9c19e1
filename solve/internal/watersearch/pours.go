package watersearch

import (
	"math"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// pourGraph is the true graph of a level. Its states are a waterstate.State, and its moves are between places in that.
type pourGraph struct {
	table   *waterstate.Table
	worth   []tubeWorth // by kind
	colors  [water.MaxColors]colorHomes
	seen    stateset.Set
	choices []waterstate.Choice
	child   waterstate.State
}

func (g *pourGraph) begin() (estimate int, left uint16) {
	start := waterstate.NewState(g.table.Start)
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
		if v.owned>>p.ToAt&1 != 0 && g.forced(&v, s, p) {
			g.choices = append(g.choices[:0], g.choices[i])
			break
		}
		v.owned &^= 1 << p.ToAt // the answer would be the same for every pour into it
	}
	for _, p := range g.choices {
		after := uint16(bound + g.change(&v, s, p))
		if after == 0 {
			g.child = append(g.child[:0], s...)
			g.table.Play(g.child, p)
			if !g.table.Solved(g.child) {
				after = 1
			}
		}
		q.push(int(1+after-left), moveFan{1 << p.FromAt, int32(g.seen.Len() - 1), after, fanAim{to: p.ToAt}})
	}
}

func (g *pourGraph) reach(parent int32, move edge) bool {
	g.child = append(g.child[:0], g.seen.At(int(parent))...)
	g.table.Play(g.child, g.table.Choice(g.child, uint8(move.from), move.to))
	_, added := g.seen.Add(g.child)
	return added
}

func (*pourGraph) pours(cost int) int { return cost }

// moves turns a path into moves between the tubes of the table's Start.
func (g *pourGraph) moves(path []edge) []water.Move {
	s := waterstate.NewState(g.table.Start)
	var pours []waterstate.Pour
	for _, move := range path {
		p := g.table.Choice(s, uint8(move.from), move.to)
		g.table.Play(s, p)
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

// forced reports whether a pour into a tube of one colour is the only move worth trying. The colour must have a single
// home, and the tube must be one that could be it. Then it is so if the tube only fills and has the colour already, which
// has to end there. Otherwise the tube must keep as much as any, no tube that only fills may hold the colour, and
// either
//
//   - the tube takes only this colour, so that no other can want it, or
//   - the colour can never again be without an unmarked tube of this capacity to itself, because its units there would
//     not fit above its other runs, in tubes of other sizes and in marked ones.
//
// Proof. Follow any solution, but pour this colour into this tube as soon as it shows in an open tube, and skip the
// solution's own pours of it. In the last case the solution always gives the colour a tube like this; let ours stand for
// one of those, and empty tubes for the rest. Every other pour stays legal and moves the same units, as none can touch a
// tube with this colour on top, and no tube is complete later than it was, so no lock opens later. Our pours of the
// colour, this one among them, meet its share of the lower bound, so they are no more.
func (g *pourGraph) forced(v *stateSurvey, s waterstate.State, p waterstate.Choice) bool {
	home, color := &g.table.Tubes[p.To], g.table.Tubes[p.From].Top
	homes := &g.colors[color]
	if !homes.single || homes.most[home.Capacity] == 0 {
		return false
	}
	if home.In && home.Pure {
		return true
	}
	room, units := homes.stray, int(home.Capacity-home.Room)
	if home.Only == color {
		units = math.MaxInt
	}
	for place := 0; place < s.Len() && room < units; place++ {
		if g.worth[s.At(place)].hosts>>color&1 == 0 {
			continue
		}
		tube := &g.table.Tubes[s.At(place)]
		switch {
		case tube.In && tube.Runs > 0 && tube.Top == color:
			return false
		case tube.Only == color || tube.In && tube.Runs == 0:
			room += int(tube.Capacity)
		}
		for ; tube.Runs > 1; tube = &g.table.Tubes[tube.Under] {
			if tube.Top == color {
				room += int(tube.Room)
			}
		}
	}
	return room < units && g.kept(color, s, v.bottoms[color]) == int(g.worth[p.To].keep)
}

package watersearch

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A planPlayer turns a plan of lifts into pours. The plan has made sure of the room; what is left to choose is which
// tube takes each run.
type planPlayer struct {
	table *waterstate.Table
	lifts relaxation
	board []waterstate.Kind
	plan  []edge // the lifts yet to come
	moves []water.Move
}

// playOut returns the pours that carry out a plan. It fails only where a run must be split and the rules forbid that.
func (p *planPlayer) playOut(table *waterstate.Table, lifts relaxation, plan []edge) (moves []water.Move, ok bool) {
	*p = planPlayer{table, lifts, append(p.board[:0], table.Start...), plan, p.moves[:0]}
	for _, move := range plan {
		if move.to != nobody && !p.vacate(move.to) {
			return nil, false
		}
		p.plan = p.plan[1:]
		if !p.clearTop(lifts.tube(move.from)) {
			return nil, false
		}
	}
	for p.table.Full && slices.ContainsFunc(p.board, func(k waterstate.Kind) bool { return !p.table.Tubes[k].Done }) {
		if !p.vacate(p.overOwned()) {
			return nil, false
		}
	}
	return append(moves, p.moves...), true
}

func (p *planPlayer) tube(place int) *waterstate.Tube { return &p.table.Tubes[p.board[place]] }

// clearTop pours away the top run of a tube: onto its own colour if there is room, else into an empty tube.
func (p *planPlayer) clearTop(from int) bool {
	for under := p.tube(from).Under; p.board[from] != under; {
		to, room := p.taker(from)
		if room < int(p.tube(from).Run) {
			if !slices.Contains(p.board, emptyKind) && !p.vacate(p.overOwned()) {
				return false
			}
			to = slices.Index(p.board, emptyKind)
		}
		pour, legal := p.table.Pour(p.board[from], p.board[to])
		if !legal {
			return false
		}
		p.board[from], p.board[to] = pour.Left, pour.Filled
		p.moves = append(p.moves, water.Move{From: from, To: to})
	}
	return true
}

// emptyKind is the empty tube of a level that has tubes of one size.
const emptyKind waterstate.Kind = 0

// taker returns the best tube to pour a run onto, and the room in all that could take some of it. The best takes the
// whole run, and keeps it longest.
func (p *planPlayer) taker(from int) (best, room int) {
	source := p.tube(from)
	var takers uint32
	for place := len(p.board) - 1; place >= 0; place-- {
		tube := p.tube(place)
		takers += takers + oneIf(tube.Top == source.Top)&oneIf(tube.Runs > 0)&oneIf(tube.Room > 0)
	}
	best = -1
	for takers &^= 1 << from; takers != 0; takers &= takers - 1 {
		place := bits.TrailingZeros32(takers)
		room += int(p.tube(place).Room)
		if best < 0 || p.merit(place, source.Run) > p.merit(best, source.Run) {
			best = place
		}
	}
	return best, room
}

// merit ranks a tube by how much of a run it takes, then by how long it will be left alone, then by how much it has.
func (p *planPlayer) merit(place int, run uint8) int {
	tube := p.tube(place)
	stay := slices.IndexFunc(p.plan, func(m edge) bool {
		if tube.Runs == 1 {
			return m.to == tube.Top
		}
		return p.lifts.tube(m.from) == place
	})
	if stay < 0 {
		stay = len(p.plan)
	}
	return int(min(tube.Room, run))<<16 | stay<<5 | int(tube.Run)
}

// vacate empties the least full of the tubes that a colour owns.
func (p *planPlayer) vacate(color uint8) bool {
	least := -1
	for place := range p.board {
		if tube := p.tube(place); tube.Runs == 1 && tube.Top == color && (least < 0 || tube.Run < p.tube(least).Run) {
			least = place
		}
	}
	return p.clearTop(least)
}

// overOwned returns a colour that owns more tubes than it needs. The plan counts those as empty.
func (p *planPlayer) overOwned() uint8 {
	var space [water.MaxColors]int
	for place := range p.board {
		if tube := p.tube(place); tube.Runs == 1 {
			if space[tube.Top] >= p.table.Units[tube.Top] {
				return tube.Top
			}
			space[tube.Top] += int(tube.Capacity)
		}
	}
	panic("watersearch: a plan of lifts needs a tube that is not there")
}

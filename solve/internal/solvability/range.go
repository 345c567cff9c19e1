package solvability

import "slices"

// addRanges adds the invariant of a component that has two or more blanks and is not a cycle.
//
// Kornhauser, Miller and Spirakis show that there, tiles that can take each other's place can be put in any order.
// Call such a group of tiles a range. Two boards can then reach each other exactly when each range holds the same
// tiles in both.
//
// Ranges are found by following one tile, with the others all alike. While it stands still, they can be arranged at
// will on each side of it, so all that matters is a stance: its cell, a side that has blanks, and how many. (The other
// sides' blanks can be shared out anew after one step into that side.) A range is a connected group of stances.
func (o *Orbit) addRanges(g *Graph, goal, cells []int, blanks int) {
	r := findRanges(g, cells, blanks)
	want := r.tilesByRange(nil, goal)
	ranges := 0
	for rest := want; len(rest) > 0; ranges++ {
		var tiles []int
		for id := rest[0] >> 32; len(rest) > 0 && rest[0]>>32 == id; rest = rest[1:] {
			tiles = append(tiles, int(int32(rest[0])))
		}
		o.times(Orders(tiles))
	}
	if ranges > 1 {
		o.add(func(board []int) bool { return slices.Equal(r.tilesByRange(make([]int64, 0, maxCells), board), want) })
	}
}

type ranges struct {
	*Graph
	cells   []int
	blanks  int
	first   []int // by cell: its first stance
	leaders []int // by stance: a union-find forest, flat once it is built
}

func findRanges(g *Graph, cells []int, blanks int) *ranges {
	r := &ranges{Graph: g, cells: cells, blanks: blanks, first: make([]int, len(g.neighbors))}
	for _, cell := range cells {
		r.first[cell] = len(r.leaders)
		for range len(g.sides[cell]) * blanks {
			r.leaders = append(r.leaders, len(r.leaders))
		}
	}
	for _, cell := range cells {
		for side, room := range g.sides[cell] {
			// The blanks that are not on this side must fit on the others.
			for n := max(1, blanks-(len(cells)-1-room.len())); n <= min(blanks, room.len()); n++ {
				r.joinTurns(cell, side, n)
				r.joinSteps(cell, side, n)
			}
		}
	}
	for stance := range r.leaders {
		r.leaders[stance] = r.leader(stance)
	}
	return r
}

func (r *ranges) stance(cell, side, blanks int) int {
	return r.first[cell] + side*r.blanks + blanks - 1
}

// joinTurns joins a stance, with n blanks on its side, to those that face another side of the same board.
func (r *ranges) joinTurns(cell, side, n int) {
	for other, room := range r.sides[cell][:side] {
		elsewhere := len(r.cells) - 1 - r.sides[cell][side].len() - room.len()
		for m := max(1, r.blanks-n-elsewhere); m <= min(r.blanks-n, room.len()); m++ {
			r.join(r.stance(cell, side, n), r.stance(cell, other, m))
		}
	}
}

// joinSteps joins a stance, with n blanks on its side, to those that look back after one step into that side.
// Behind the tile are then the cell that it left, the other sides' blanks, and any of the n-1 remaining blanks that it
// chose to leave in the cells that both sides share.
func (r *ranges) joinSteps(cell, side, n int) {
	ahead := r.sides[cell][side]
	for _, next := range r.neighbors[cell] {
		if !ahead.has(next) {
			continue
		}
		back := holding(r.sides[next], cell)
		shared := ahead.and(r.sides[next][back]).len()
		beyond := ahead.len() - 1 - shared
		for left := max(0, n-1-beyond); left <= min(n-1, shared); left++ {
			r.join(r.stance(cell, side, n), r.stance(next, back, 1+r.blanks-n+left))
		}
	}
}

func (r *ranges) join(a, b int) { r.leaders[r.leader(a)] = r.leader(b) }

func (r *ranges) leader(stance int) int {
	for r.leaders[stance] != stance {
		r.leaders[stance] = r.leaders[r.leaders[stance]]
		stance = r.leaders[stance]
	}
	return stance
}

// tilesByRange appends each tile with its range in the upper half of the word, in order.
func (r *ranges) tilesByRange(dst []int64, board []int) []int64 {
	var blanks set
	for _, cell := range r.cells {
		if board[cell] == 0 {
			blanks.add(cell)
		}
	}
	for _, cell := range r.cells {
		for side, room := range r.sides[cell] {
			if n := room.and(blanks).len(); n > 0 && board[cell] != 0 {
				dst = append(dst, int64(r.leaders[r.stance(cell, side, n)])<<32|int64(board[cell]))
				break
			}
		}
	}
	slices.Sort(dst)
	return dst
}

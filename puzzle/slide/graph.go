package slide

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Neighbors returns the cells one step from a cell, ascending and without walls. The caller must not change them.
func (r *Rules) Neighbors(cell int) []int { return slices.Clip(r.neighbors[cell]) }

func (r *Rules) setNeighbors(spec Spec) error {
	grid := r.gridPairs(false)
	pairs := grid
	if spec.Wrap {
		pairs = r.gridPairs(true)
	}
	if len(spec.Edges) > 0 {
		pairs = nil
	}
	for _, edge := range spec.Edges {
		for _, cell := range edge {
			if err := r.checkCell("edges", cell); err != nil {
				return err
			}
		}
		if edge[0] == edge[1] {
			return inputerr.Keyf("edges", "edges joins cell %d to itself; each pair needs two different cells", edge[0])
		}
		pairs = append(pairs, [2]int{edge[0] - 1, edge[1] - 1})
	}
	r.neighbors = r.join(pairs)
	if (spec.Wrap || len(spec.Edges) > 0) && !slices.EqualFunc(r.neighbors, r.join(grid), slices.Equal) {
		r.wrap, r.custom = spec.Wrap, !spec.Wrap
	}
	return nil
}

// gridPairs returns the cells that lie side by side, and each pocket with each cell of the rectangle's rim.
func (r *Rules) gridPairs(wrap bool) [][2]int {
	pairs := make([][2]int, 0, 2*r.area())
	for cell := range r.area() {
		row, column := cell/r.columns, cell%r.columns
		if wrap || column+1 < r.columns {
			pairs = append(pairs, [2]int{cell, row*r.columns + (column+1)%r.columns})
		}
		if wrap || row+1 < r.rows {
			pairs = append(pairs, [2]int{cell, (cell + r.columns) % r.area()})
		}
		if row == 0 || row == r.rows-1 || column == 0 || column == r.columns-1 {
			for pocket := range r.pockets {
				pairs = append(pairs, [2]int{cell, r.area() + pocket})
			}
		}
	}
	return pairs
}

// join turns pairs into lists of neighbours. It drops walls, and the loops and repeats that come of wrapping a side
// of one or two cells.
func (r *Rules) join(pairs [][2]int) [][]int {
	neighbors := make([][]int, r.Cells())
	room := make([]int, 4*r.Cells())
	for cell := range neighbors {
		neighbors[cell] = room[4*cell : 4*cell : 4*cell+4]
	}
	for _, pair := range pairs {
		if a, b := pair[0], pair[1]; a != b && !r.isWall(a) && !r.isWall(b) {
			neighbors[a] = append(neighbors[a], b)
			neighbors[b] = append(neighbors[b], a)
		}
	}
	for cell, list := range neighbors {
		slices.Sort(list)
		neighbors[cell] = slices.Compact(list)
	}
	return neighbors
}

// beyond returns the cell that follows the grid neighbours a and b in a straight line, or -1 at a wall or the rim.
func (r *Rules) beyond(a, b int) int {
	if next := 2*b - a; slices.Contains(r.neighbors[b], next) {
		return next
	}
	return -1
}

// longestLine returns the most open cells in a straight line of the grid.
func (r *Rules) longestLine() int {
	longest := 1
	for cell, neighbors := range r.neighbors {
		for _, next := range neighbors {
			length := 1
			for at := cell; next >= 0; at, next = next, r.beyond(at, next) {
				length++
			}
			longest = max(longest, length)
		}
	}
	return longest
}

// KeepsParity reports whether the solutions of a board all have an even number of moves, or all an odd one, so that
// a walk of a fixed number of steps reaches half the boards at most.
//
// That is so when moves are steps and the cells can be coloured like a chessboard, for then each move changes the
// number of blanks on dark cells by one, provided that the goals agree on whether that number is even.
func (r *Rules) KeepsParity() bool {
	if r.move != step {
		return false
	}
	const light, dark = 1, 2
	colors := make([]int, r.Cells())
	var paint func(cell, color int) bool
	paint = func(cell, color int) bool {
		if colors[cell] != 0 {
			return colors[cell] == color
		}
		colors[cell] = color
		return !slices.ContainsFunc(r.neighbors[cell], func(next int) bool { return !paint(next, light+dark-color) })
	}
	for cell := range colors {
		if colors[cell] == 0 && !paint(cell, light) {
			return false
		}
	}
	odd := func(goal Board) (odd bool) {
		for cell, tile := range goal {
			odd = odd != (tile == Blank && colors[cell] == dark)
		}
		return odd
	}
	return !slices.ContainsFunc(r.goals, func(goal Board) bool { return odd(goal) != odd(r.goals[0]) })
}

package patterndb

import (
	"cmp"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// scan returns the cells row by row, or column by column, starting from the corner that is farthest from the goal's
// blanks. Goals that are mirror images of each other thus get tables that are too.
func scan(p *slidestate.Puzzle, goal slidestate.Board, byColumn bool) []uint8 {
	var down, right int // twice the blanks' offset from the centre
	for cell, tile := range goal {
		if at := p.Spots[cell]; tile == 0 && at.Row < p.Rows {
			down, right = down+2*at.Row+1-p.Rows, right+2*at.Column+1-p.Columns
		}
	}
	return scanFrom(p, cmp.Or(down, 1), cmp.Or(right, 1), byColumn)
}

// scanFrom goes down if down is positive and else up, and likewise right or left.
func scanFrom(p *slidestate.Puzzle, down, right int, byColumn bool) []uint8 {
	cells := make([]uint8, p.Cells)
	for cell := range cells {
		cells[cell] = uint8(cell)
	}
	slices.SortFunc(cells, func(a, b uint8) int {
		rows := (p.Spots[a].Row - p.Spots[b].Row) * down
		columns := (p.Spots[a].Column - p.Spots[b].Column) * right
		if byColumn {
			return cmp.Or(columns, rows)
		}
		return cmp.Or(rows, columns)
	})
	return cells
}

// partition divides the tiles into groups of at most size. Tiles get in each other's way most when their homes are
// close. So a group starts at the first home in order that has no group yet, and keeps taking the home whose distances
// to its own add up to the least. A 3x3 that is scanned row by row falls into these groups of four:
//
//	1 2 3     A A A
//	4 5 6     B A B     5 is 2+1+2 steps from 1, 2 and 3, while 4 is 1+2+3 steps from them
//	7 8 .     B B .
//
// Tiles that look alike stay in one group, or each has its own if they are too many for one. Either way a board's bound
// does not depend on how they are numbered.
func partition(p *slidestate.Puzzle, goal slidestate.Board, order []uint8, size int) [][]uint8 {
	var (
		groups    [][]uint8
		kinds     [][]uint8 // the homes of the tiles of one label
		distances = p.Distances()
	)
	for _, cell := range order {
		at := slices.IndexFunc(kinds, func(homes []uint8) bool { return p.Label[goal[homes[0]]] == p.Label[goal[cell]] })
		if at >= 0 {
			kinds[at] = append(kinds[at], cell)
		} else if goal[cell] != 0 {
			kinds = append(kinds, []uint8{cell})
		}
	}
	for len(kinds) > 0 {
		homes := kinds[0]
		kinds = kinds[1:]
		if len(homes) > size {
			groups = slices.AppendSeq(groups, slices.Chunk(homes, 1))
			continue
		}
		for len(homes) < size {
			nearest, least := -1, 0
			for i, kind := range kinds {
				sum := 0
				for _, home := range homes {
					sum += int(distances[home][kind[0]])
				}
				if len(homes)+len(kind) <= size && (nearest < 0 || sum < least) {
					nearest, least = i, sum
				}
			}
			if nearest < 0 {
				break
			}
			homes = append(homes, kinds[nearest]...)
			kinds = slices.Delete(kinds, nearest, nearest+1)
		}
		groups = append(groups, homes)
	}
	for _, group := range groups {
		for i, home := range group {
			group[i] = goal[home]
		}
	}
	return groups
}

package patterndb

// The order of a group's tiles, as they lie in reading order, has a number: the sum, over the tiles, of i! times the
// number of tiles below the ith that lie before it. When one tile moves past another, only one term changes.

import "slices"

func factorial(n int) int { return int(placements(n, n)) }

// PassGain holds at [i][j] what an order gains when the ith tile of a group moves forward past the jth.
var PassGain = func() (gain [groupTiles][groupTiles]int) {
	for i := range gain {
		for j := range i {
			gain[i][j], gain[j][i] = factorial(i), -factorial(i)
		}
	}
	return gain
}()

// Reorders returns a table for each i and j below a group's size. It takes each order to what it becomes when the ith
// tile in reading order moves to be the jth.
func Reorders(size int) (reorder [groupTiles][groupTiles][]uint16) {
	count := factorial(size)
	for i := range size {
		for j := range size {
			reorder[i][j] = make([]uint16, count)
		}
	}
	var line []int // the tiles in reading order
	for order := range count {
		line = line[:0]
		for tile, digits := 0, order; tile < size; tile, digits = tile+1, digits/(tile+1) {
			line = slices.Insert(line, digits%(tile+1), tile)
		}
		for i, tile := range line {
			for j, moved := i, order; j < size; j++ {
				moved += PassGain[tile][line[j]]
				reorder[i][j][order], reorder[j][i][moved] = uint16(moved), uint16(order)
			}
		}
	}
	return reorder
}

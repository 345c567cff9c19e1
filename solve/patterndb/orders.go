package patterndb

// Read a group's tiles off the board row by row, and the order in which they come has a number. Counting the tiles from 0,
// tile i adds i! for each lower tile that comes before it. So the order 1 0 2 has the number 0*1! + 2*2! = 4. When one
// tile moves past another, only the term of the higher one changes.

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

package patterndb

// Which tiles share a group decides how strong the tables are. A drawing of a partition has a letter for each cell, in
// the order of a scan.

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

func (l *zonedLayout) addViews(size Size) {
	if IsNarrow(l.puzzle) {
		l.addNarrowViews(size)
	} else {
		l.addWideViews(size)
	}
}

// addNarrowViews adds a view by rows and one by columns. Where the puzzle is its own mirror image they share tables.
func (l *zonedLayout) addNarrowViews(size Size) {
	p, goal := l.puzzle, l.puzzle.Goals[0]
	for _, byColumn := range []bool{false, true} {
		order := scan(p, goal, byColumn)
		cell := numbering(scan(p, goal, p.Columns > narrowWidth || byColumn && p.Rows <= narrowWidth))
		switch {
		case p.Tiles <= groupTiles:
			l.addView([][]uint8{tilesOn(goal, order)}, cell)
			return // a table of true distances needs no second opinion
		case size == Large:
			l.addView(slices.Collect(slices.Chunk(tilesOn(goal, order), groupTiles)), cell)
		case p.Rows == 4 && p.Columns == 4 && p.Cells == 16 && goal[order[15]] == 0:
			// Of the partitions tried on Korf's 100 boards this took the fewest nodes, two thirds of the general one's.
			l.addView(drawnPartition(goal, order, "CCCB AABB AABB AAB."), cell)
		default:
			l.addView(partition(p, goal, order, 6), cell)
		}
	}
}

// A shape is a full rectangle, with the size of its tables.
type shape struct {
	long, short int
	size        Size
}

// wideDrawings holds the two views of some shapes, read along the shorter side. Each pair took the fewest nodes of
// those tried on random walks. The large 5x5's is Korf and Felner's partition and its mirror image.
var wideDrawings = map[shape][2]string{
	{5, 5, Small}: {"AAAAA BBBCC BBCCC DDDEE DDEEE", "ABBDD ABBDD ABCDE ACCEE ACCEE"},
	{5, 5, Large}: {"AAABB AAABB CC.BB CCDDD CCDDD", "AACCC AACCC AA.DD BBBDD BBBDD"},
	{5, 4, Large}: {"AAAA AAAB CCBB CCBB CCBB", "AABB AABB AABB CCCC CCC."},
	{7, 3, Large}: {"AAA AAA BBB BBB CCC CCC DDD", "DDD AAA AAA BBB BBB CCC CCC"},
}

// addWideViews adds two views of a grid that is not narrow.
func (l *zonedLayout) addWideViews(size Size) {
	p, goal := l.puzzle, l.puzzle.Goals[0]
	order, images := scan(p, goal, p.Columns > p.Rows), symmetries(p)
	if drawings, ok := wideDrawings[shape{max(p.Rows, p.Columns), min(p.Rows, p.Columns), size}]; ok && p.Cells == p.Rows*p.Columns {
		for _, drawing := range drawings {
			l.addView(drawnPartition(goal, order, drawing), images...)
		}
		return
	}
	most := 5
	if size == Large {
		most = 6
	}
	// Groups that grow from opposite ends have their borders in different places, so each view sees what the other misses.
	l.addView(partition(p, goal, order, most), images...)
	slices.Reverse(order)
	l.addView(partition(p, goal, order, most), images...)
}

// tilesOn lists the tiles whose homes are on some cells.
func tilesOn(goal slidestate.Board, cells []uint8) (tiles []uint8) {
	for _, cell := range cells {
		if goal[cell] != 0 {
			tiles = append(tiles, goal[cell])
		}
	}
	return tiles
}

// drawnPartition groups the tiles by the letters on their homes. The tile on the dot, if there is one, takes the place
// of the blank in its group.
func drawnPartition(goal slidestate.Board, order []uint8, drawing string) (groups [][]uint8) {
	letters := strings.ReplaceAll(drawing, " ", "")
	blank := slices.IndexFunc(order, func(cell uint8) bool { return goal[cell] == 0 })
	for i, letter := range strings.ReplaceAll(letters, ".", letters[blank:blank+1]) {
		if i != blank {
			g := int(letter - 'A')
			groups = append(groups, make([][]uint8, max(0, g+1-len(groups)))...)
			groups[g] = append(groups[g], goal[order[i]])
		}
	}
	return groups
}

// symmetries returns a numbering that reads along the board's shorter side, and each mirror image or turn of it that
// gives the same grid. Along the shorter side, fewer moves change the order of a group.
func symmetries(p *slidestate.Puzzle) (images []Numbering) {
	for _, byColumn := range []bool{p.Columns > p.Rows, p.Columns <= p.Rows} {
		for _, way := range [][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			image := numbering(scanFrom(p, way[0], way[1], byColumn))
			if images == nil || gridOf(p, image) == gridOf(p, images[0]) {
				images = append(images, image)
			}
		}
	}
	return images
}

package slide

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Board has one entry for each cell, in reading order, walls included and pockets last. Tiles are positive.
type Board []int

// What a cell holds when it holds no tile.
const (
	Blank = 0
	Wall  = -1
)

const (
	maxCells = 144
	maxTile  = 99_999
)

// A shape is the rectangle of a board, and the pockets beside it.
type shape struct{ rows, columns, pockets int }

// area is the number of cells in the rectangle, and so the index of the first pocket.
func (s shape) area() int { return s.rows * s.columns }

func (s shape) size() string { return strconv.Itoa(s.rows) + "x" + strconv.Itoa(s.columns) }

// Parse reads a level, and takes from it whatever spec leaves open: the shape, walls, blanks, tiles and pockets.
// Unless spec has a goal, the goal is the level's own tiles in ascending order, with the blanks last.
func Parse(text string, spec Spec) (*Rules, Board, error) {
	board, s, err := scan(text)
	if err != nil {
		return nil, nil, err
	}
	if spec.Pockets == 0 {
		spec.Pockets = s.pockets
	}
	var rules *Rules
	if !spec.OpenGoal() {
		rules, err = NewRules(spec)
	} else {
		rules, err = rulesOfLevel(board, s, spec)
	}
	if err != nil {
		return nil, nil, err
	}
	if board, err = rules.fit(board, s, "the level", "the goal"); err != nil {
		return nil, nil, err
	}
	return rules, board, nil
}

// Parse reads a level, which must have the shape, walls and tiles of the goal.
func (r *Rules) Parse(text string) (Board, error) {
	board, s, err := scan(text)
	if err != nil {
		return nil, err
	}
	return r.fit(board, s, "the level", "the goal")
}

// scan reads the notation, and checks nothing that depends on the rules.
func scan(text string) (Board, shape, error) {
	if strings.TrimSpace(text) == "" {
		return nil, shape{}, inputerr.Inputf("the board is empty; write its rows with / between them, as in 1 2 3/4 5 0")
	}
	grid, pockets, _ := strings.Cut(text, "+")
	board := make(Board, 0, min(len(text)/2+1, maxCells))
	var s shape
	var err error
	for row := range strings.SplitSeq(grid, "/") {
		if board, err = scanCells(board, row); err != nil {
			return nil, s, err
		}
		width := len(board) - s.area()
		if s.rows++; s.rows == 1 {
			s.columns = width
		}
		if width == 0 {
			return nil, s, inputerr.Inputf("row %d is empty; a / goes only between two rows", s.rows)
		}
		if width != s.columns {
			return nil, s, inputerr.Inputf("row %d has %s but row 1 has %d; make the rows equally long, with 0 for a blank and # for a wall",
				s.rows, phrase.Count(width, "cell"), s.columns)
		}
	}
	if strings.ContainsAny(pockets, "+/#") {
		return nil, s, inputerr.Inputf("pockets come last, after a single +, and hold tiles or blanks, as in 1 2/3 0+4 0")
	}
	board, err = scanCells(board, pockets)
	s.pockets = len(board) - s.area()
	return board, s, err
}

func scanCells(board Board, text string) (Board, error) {
	for word := range strings.FieldsSeq(text) {
		if len(board) == maxCells {
			return nil, inputerr.Inputf("the board has more cells than the limit of %d, walls and pockets included", maxCells)
		}
		if word == "#" {
			board = append(board, Wall)
			continue
		}
		tile := 0
		for _, digit := range []byte(word) {
			if digit < '0' || digit > '9' {
				return nil, inputerr.Inputf("%.20q is not a tile; write a number from 1, 0 for a blank or # for a wall, with spaces between cells", word)
			}
			tile = min(tile*10+int(digit-'0'), maxTile+1)
		}
		if tile > maxTile {
			return nil, inputerr.Inputf("tile %.20s is past the limit of %d; write a space between cells", word, maxTile)
		}
		board = append(board, tile)
	}
	return board, nil
}

// fit checks a scanned board against the first goal, and adds the empty pockets that its text left out.
// Messages call the two by the names given.
func (r *Rules) fit(b Board, s shape, name, goalName string) (Board, error) {
	if s.rows != r.rows || s.columns != r.columns {
		return nil, inputerr.Inputf("%s is %s but %s is %s; they need the same rows and columns", name, s.size(), goalName, r.size())
	}
	if s.pockets > r.pockets {
		return nil, inputerr.Inputf("%s has %s but the rules have %d; set pockets to match", name, phrase.Count(s.pockets, "pocket"), r.pockets)
	}
	b = append(b, make(Board, r.pockets-s.pockets)...)
	var surplus [maxCells + 1]int16 // by rank
	for cell, want := range r.goals[0] {
		tile := b[cell]
		if (tile == Wall) != (want == Wall) {
			return nil, inputerr.Inputf("cell %d is a wall in only one of %s and %s; they need the same walls", cell+1, name, goalName)
		}
		if tile > 0 && r.rank(tile) == 0 {
			return nil, inputerr.Inputf("%s has a tile %d but %s has none; they need the same tiles", name, tile, goalName)
		}
		surplus[r.rank(tile)]++
		surplus[r.rank(want)]--
	}
	var faults []string
	for i, tile := range r.tiles {
		if n := int(surplus[i+1]); n != 0 && len(faults) < 4 {
			have := count(b, tile)
			faults = append(faults, fmt.Sprintf("%d of tile %d instead of %d", have, tile, have-n))
		}
	}
	if faults != nil {
		return nil, inputerr.Inputf("%s has %s; it needs the same tiles as %s", name, phrase.List(faults), goalName)
	}
	return b, nil
}

// Append adds the notation of a board to dst.
func (r *Rules) Append(dst []byte, b Board) []byte {
	for cell, tile := range b {
		if cell > 0 {
			dst = append(dst, r.separators[cell])
		}
		switch {
		case tile == int(uint8(tile)):
			dst = movetext.Small(dst, uint8(tile))
		case tile == Wall:
			dst = append(dst, '#')
		default:
			dst = movetext.Number(dst, tile)
		}
	}
	return dst
}

// Format returns the notation of a board.
func (r *Rules) Format(b Board) string { return string(r.Append(make([]byte, 0, 4*len(b)), b)) }

// separatorsOf returns the character that stands before each cell in the notation.
func separatorsOf(s shape) []byte {
	separators := slices.Repeat([]byte{' '}, s.area()+s.pockets)
	for cell := 0; cell < s.area(); cell += s.columns {
		separators[cell] = '/'
	}
	if s.pockets > 0 {
		separators[s.area()] = '+'
	}
	return separators
}

func count(b Board, tile int) (n int) {
	for _, t := range b {
		if t == tile {
			n++
		}
	}
	return n
}

// tilesOf returns a board's tiles in ascending order.
func tilesOf(b Board) []int {
	tiles := slices.DeleteFunc(slices.Clone(b), func(tile int) bool { return tile <= Blank })
	slices.Sort(tiles)
	return tiles
}

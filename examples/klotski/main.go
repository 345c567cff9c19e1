// Klotski is puzzlemill with one more puzzle, in which blocks slide about a tray until the large square can leave it:
//
//	go run ./examples/klotski solve klotski ABBC/ABBC/DEEF/DGHF/I..J
//	go run ./examples/klotski run examples/klotski/recipe.toml
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

var klotski = puzzlemill.NewPuzzle("klotski", newRules)

func main() { puzzlemill.Main(klotski) }

type keys struct {
	// Goal is a solved board. Walks start from it, and deals arrange its blocks.
	Goal string `generates:"true"`
}

const (
	gap      = '.'
	maxCells = 64
)

// A board has a letter for each block, in each cell that the block covers, in reading order.
type board struct {
	cells   []byte
	columns int
}

// rules shift one block by one cell. A move is from the block's first cell to where that cell goes.
type rules struct{ goal board }

func newRules(k keys) (r rules, err error) {
	if r.goal, err = r.Parse(cmp.Or(k.Goal, "ACDF/ACDF/GEEH/IBBJ/.BB.")); err == nil && !r.Solved(r.goal) {
		err = errors.New("goal must have the 2x2 block in the middle of the bottom edge")
	}
	return r, err
}

func (rules) Parse(text string) (board, error) {
	rows := strings.Split(strings.ToUpper(strings.Join(strings.Fields(text), "")), "/")
	b := board{[]byte(strings.Join(rows, "")), len(rows[0])}
	uneven := slices.ContainsFunc(rows, func(row string) bool { return len(row) != b.columns })
	if uneven || b.columns%2 == 1 || len(b.cells) > maxCells {
		return b, fmt.Errorf("the rows must be of one even length, with %d cells at most, as in ABBC/ABBC/DEEF/DGHF/I..J", maxCells)
	}
	hasSquare := false
	for cell, letter := range b.cells {
		if letter != gap && (letter < 'A' || letter > 'Z') {
			return b, errors.New("write a letter from A to Z for each cell of a block, and . for a gap")
		}
		if !b.starts(cell) {
			continue
		}
		width, height := b.size(cell)
		if !b.covered(cell, width, height, letter) || bytes.Count(b.cells, []byte{letter}) != width*height {
			return b, fmt.Errorf("block %c is not one rectangle; give each block a letter of its own", letter)
		}
		hasSquare = hasSquare || width == 2 && height == 2
	}
	if !hasSquare {
		return b, errors.New("the board has no 2x2 block to bring to the bottom")
	}
	return b, nil
}

func (rules) Format(b board) string {
	return string(bytes.Join(slices.Collect(slices.Chunk(b.cells, b.columns)), []byte("/")))
}

// starts reports whether a cell is the first of a block.
func (b board) starts(cell int) bool {
	return b.cells[cell] != gap && bytes.IndexByte(b.cells, b.cells[cell]) == cell
}

// size measures the block that starts at a cell.
func (b board) size(first int) (width, height int) {
	for first%b.columns+width < b.columns && b.cells[first+width] == b.cells[first] {
		width++
	}
	for first+height*b.columns < len(b.cells) && b.cells[first+height*b.columns] == b.cells[first] {
		height++
	}
	return width, height
}

// covered reports whether a rectangle is on the board and holds nothing but the given letters.
func (b board) covered(first, width, height int, letters ...byte) bool {
	if first < 0 || first%b.columns+width > b.columns || first+(height-1)*b.columns >= len(b.cells) {
		return false
	}
	for i := range width * height {
		if !slices.Contains(letters, b.cells[first+i/width*b.columns+i%width]) {
			return false
		}
	}
	return true
}

func (rules) Moves(dst []puzzle.Move, b board) []puzzle.Move {
	for from, letter := range b.cells {
		if !b.starts(from) {
			continue
		}
		width, height := b.size(from)
		for _, to := range [...]int{from - b.columns, from - 1, from + 1, from + b.columns} {
			straight := to/b.columns == from/b.columns || to%b.columns == from%b.columns
			if straight && b.covered(to, width, height, gap, letter) {
				dst = append(dst, puzzle.Move{From: from, To: to})
			}
		}
	}
	return dst
}

func (rules) Play(spare, b board, m puzzle.Move) board {
	after := board{append(spare.cells[:0], b.cells...), b.columns}
	width, height := b.size(m.From)
	after.fill(m.From, width, height, gap)
	after.fill(m.To, width, height, b.cells[m.From])
	return after
}

func (b board) fill(first, width, height int, letter byte) {
	for i := range width * height {
		b.cells[first+i/width*b.columns+i%width] = letter
	}
}

// exit returns the first cell of the 2x2 block on a solved board.
func (b board) exit() int { return len(b.cells) - 2*b.columns + b.columns/2 - 1 }

func (rules) Solved(b board) bool {
	width, height := b.size(b.exit())
	return b.starts(b.exit()) && width == 2 && height == 2
}

// LowerBound is the distance from the exit to the nearest square of four cells in one block.
func (rules) LowerBound(b board) int {
	exit, least := b.exit(), len(b.cells)
	for cell, letter := range b.cells[:len(b.cells)-b.columns-1] {
		if letter != gap && letter == b.cells[cell+b.columns+1] && letter == b.cells[cell+1] {
			down, across := exit/b.columns-cell/b.columns, exit%b.columns-cell%b.columns
			least = min(least, down+max(across, -across))
		}
	}
	return least
}

// Pack says of each cell whether it is a gap, and whether its block goes on to the left and above. That leaves out the
// letters, so blocks of one shape are alike.
func (rules) Pack(dst []byte, b board) []byte {
	dst = append(dst, byte(b.columns))
	for cell, letter := range b.cells {
		var code byte
		if letter != gap {
			code = 1
			if cell%b.columns > 0 && b.cells[cell-1] == letter {
				code |= 2
			}
			if cell >= b.columns && b.cells[cell-b.columns] == letter {
				code |= 4
			}
		}
		dst = append(dst, code)
	}
	return dst
}

// Goal is where a walk starts.
func (r rules) Goal(puzzle.Random) board { return r.goal }

// Deal drops the goal's blocks, largest first, on free places. If one finds none, it starts again.
func (r rules) Deal(random puzzle.Random) board {
	var blocks []int
	for cell := range r.goal.cells {
		if r.goal.starts(cell) {
			blocks = append(blocks, cell)
		}
	}
	area := func(first int) int { return bytes.Count(r.goal.cells, r.goal.cells[first:first+1]) }
	slices.SortStableFunc(blocks, func(a, b int) int { return area(b) - area(a) })
	for {
		b := board{bytes.Repeat([]byte{gap}, len(r.goal.cells)), r.goal.columns}
		if !slices.ContainsFunc(blocks, func(first int) bool { return !b.drop(r.goal, first, random) }) {
			return b
		}
	}
}

// drop copies a block of another board to a random free place, if there is one.
func (b board) drop(other board, first int, random puzzle.Random) bool {
	width, height := other.size(first)
	var places []int
	for cell := range b.cells {
		if b.covered(cell, width, height, gap) {
			places = append(places, cell)
		}
	}
	if len(places) > 0 {
		b.fill(places[random(len(places))], width, height, other.cells[first])
	}
	return len(places) > 0
}

func (rules) Narrate(b board, m puzzle.Move) string {
	way := map[int]string{-b.columns: "up", -1: "left", 1: "right", b.columns: "down"}[m.To-m.From]
	return fmt.Sprintf("Shift block %c %s", b.cells[m.From], way)
}

func (rules) Describe() string {
	return "A move shifts one block by one cell. The 2×2 block must reach the middle of the bottom edge."
}

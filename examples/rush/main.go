// Rush is puzzlemill with one more puzzle, in which cars and lorries slide along their lanes until car A can leave:
//
//	go run ./examples/rush solve rush "BBC..D/E.C..D/EAAF../..GFHH/..G.../.III.."
//	go run ./examples/rush run examples/rush/recipe.toml
package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

var rush = puzzlemill.NewPuzzle("rush", newRules)

func main() { puzzlemill.Main(rush) }

type keys struct {
	// Vehicles is how many a deal has, with car A.
	Vehicles int `generates:"true"`
}

const (
	side    = 6
	exitRow = 2 // in a deal
	gap     = '.'
	wall    = '#'

	leftEdge  = 0b000001_000001_000001_000001_000001_000001
	rightEdge = leftEdge << (side - 1)
	grid      = 1<<(side*side) - 1
)

// A board is sets of cells, with a bit for each in reading order. A vehicle is its first cell, the top or left one, and
// the cells that follow it in its own direction. A wall is a first cell that lies both ways, which no vehicle does.
// Go keeps a struct of up to four fields in registers, and a fifth would double the time of a search.
type board struct {
	across, down uint64 // the cells of the vehicles that lie each way
	firsts       uint64
	car          uint64 // the cells of car A
}

// rules slide one vehicle any distance. A move is from the vehicle's first cell to where that cell goes.
type rules struct{ vehicles int }

func newRules(k keys) (rules, error) {
	if k.Vehicles < 0 || k.Vehicles > 14 {
		return rules{}, errors.New("vehicles must be from 1 to 14")
	}
	return rules{cmp.Or(k.Vehicles, 13)}, nil
}

func (b board) walls() uint64 { return b.across & b.down }

// vehicle returns the cells of the vehicle that starts at a cell, and the distance from each to the next.
func (b board) vehicle(first int) (cells uint64, step int) {
	same, step := b.across, 1
	if b.down>>first&1 == 1 {
		same, step = b.down, side
	}
	cells = 1 << first
	for next := cells << step; next&same&^b.firsts != 0; next <<= step {
		cells |= next
	}
	return cells, step
}

// flip returns the board with a vehicle put on, or taken off.
func (b board) flip(cells uint64, step int) board {
	b.firsts ^= cells & -cells
	if step == 1 {
		b.across ^= cells
	} else {
		b.down ^= cells
	}
	return b
}

// shape returns the cells of a vehicle, and whether it fits in the grid.
func shape(first, size, step int) (cells uint64, fits bool) {
	for i := range size {
		cells |= 1 << (first + i*step)
	}
	return cells, first+(size-1)*step < side*side && (step == side || first%side+size <= side)
}

func (rules) Parse(text string) (b board, err error) {
	letters := []byte(strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "/", ""))
	if len(letters) != side*side {
		return b, errors.New("a board such as BBC..D/E.C..D/EAAF../..GFHH/..G.../.III.. has six rows of six cells")
	}
	for cell, letter := range letters {
		switch {
		case letter == wall:
			b.across, b.down, b.firsts = b.across|1<<cell, b.down|1<<cell, b.firsts|1<<cell
		case letter != gap && (letter < 'A' || letter > 'Z'):
			return b, errors.New("write a letter from A to Z for each cell of a vehicle, . for a gap and # for a wall")
		case letter != gap && bytes.IndexByte(letters, letter) == cell:
			size, step := bytes.Count(letters, []byte{letter}), side
			if bytes.HasPrefix(letters[cell+1:], []byte{letter}) {
				step = 1
			}
			cells, fits := shape(cell, size, step)
			for i := 0; i < size && fits; i++ {
				fits = letters[cell+i*step] == letter
			}
			if !fits || size < 2 {
				return b, fmt.Errorf("vehicle %c must be two or more cells in one line", letter)
			}
			if b = b.flip(cells, step); letter == 'A' && step == 1 {
				b.car = cells
			}
		}
	}
	if b.car == 0 {
		return b, errors.New("the board needs a car A that lies across")
	}
	return b, nil
}

// Format letters the vehicles in reading order.
func (rules) Format(b board) string {
	letters, next := bytes.Repeat([]byte{gap}, side*side), byte('B')
	paint := func(cells uint64, letter byte) {
		for ; cells != 0; cells &= cells - 1 {
			letters[bits.TrailingZeros64(cells)] = letter
		}
	}
	paint(b.walls(), wall)
	paint(b.car, 'A')
	for firsts := b.firsts &^ b.car &^ b.walls(); firsts != 0; firsts &= firsts - 1 {
		cells, _ := b.vehicle(bits.TrailingZeros64(firsts))
		paint(cells, next)
		next++
	}
	return string(bytes.Join(slices.Collect(slices.Chunk(letters, side)), []byte("/")))
}

func (rules) Moves(dst []puzzle.Move, b board) []puzzle.Move {
	free := grid &^ (b.across | b.down)
	for firsts := b.firsts &^ b.walls(); firsts != 0; firsts &= firsts - 1 {
		from := bits.TrailingZeros64(firsts)
		cells, step := b.vehicle(from)
		back, ahead := free, free
		if step == 1 {
			back, ahead = free&^rightEdge, free&^leftEdge // a lane does not wrap round
		}
		for to := from - step; to >= 0 && back>>to&1 == 1; to -= step {
			dst = append(dst, puzzle.Move{From: from, To: to})
		}
		last := bits.Len64(cells) - 1
		for by := step; ahead>>(last+by)&1 == 1; by += step {
			dst = append(dst, puzzle.Move{From: from, To: from + by})
		}
	}
	return dst
}

func (rules) Play(_, b board, m puzzle.Move) board {
	cells, step := b.vehicle(m.From)
	moved := cells >> m.From << m.To
	b = b.flip(cells, step).flip(moved, step)
	if b.car == cells {
		b.car = moved
	}
	return b
}

func (rules) Solved(b board) bool { return b.car&rightEdge != 0 }

// Pack fits the four sets into two words.
func (rules) Pack(dst []byte, b board) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, b.across|b.down<<36)
	return binary.LittleEndian.AppendUint64(dst, b.down>>28|b.firsts<<8|uint64(bits.TrailingZeros64(b.car))<<44)
}

// Deal puts car A in its row, and the other vehicles wherever they fit.
func (r rules) Deal(random puzzle.Random) board {
	for {
		var b board
		b.car, _ = shape(exitRow*side+random(side-2), 2, 1)
		b = b.flip(b.car, 1)
		for room := true; room; room = b.drop(random) {
			if bits.OnesCount64(b.firsts) == r.vehicles {
				return b
			}
		}
	}
}

// drop adds a car or a lorry at random, and reports whether it found room. None lies across car A's row.
func (b *board) drop(random puzzle.Random) bool {
	for range 200 {
		first, step := random(side*side), []int{1, side}[random(2)]
		cells, fits := shape(first, []int{2, 2, 2, 3}[random(4)], step)
		if fits && cells&(b.across|b.down) == 0 && (step == side || first/side != bits.TrailingZeros64(b.car)/side) {
			*b = b.flip(cells, step)
			return true
		}
	}
	return false
}

// Vary lifts one vehicle and drops another, which no move can do. A search goes on from there if that is no easier.
func (rules) Vary(b board, random puzzle.Random) board {
	others := b.firsts &^ b.car &^ b.walls()
	if others == 0 {
		return b
	}
	for range random(bits.OnesCount64(others)) {
		others &= others - 1
	}
	varied := b.flip(b.vehicle(bits.TrailingZeros64(others)))
	if !varied.drop(random) {
		return b
	}
	return varied
}

func (rules) Narrate(b board, m puzzle.Move) string {
	_, step := b.vehicle(m.From)
	ways := map[int][2]string{1: {"left", "right"}, side: {"up", "down"}}[step]
	way, cells := ways[1], (m.To-m.From)/step
	if cells < 0 {
		way, cells = ways[0], -cells
	}
	return fmt.Sprintf("Slide the vehicle at row %d, column %d %s by %d", m.From/side+1, m.From%side+1, way, cells)
}

func (rules) Describe() string {
	return "A move slides one vehicle any distance along its lane. Car A must reach the right edge."
}

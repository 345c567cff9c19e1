package patterndb

// One push shifts several tiles, so tables of different tiles do not add up. Tables of directions do: one bounds the cost
// of the pushes along columns, another that of the pushes along rows, and no push is counted twice.
//
// For the pushes along columns, give each tile the colour of its home row. A board's reading is its colours row by row,
// without the blanks, and its spread is the number of blanks in each row:
//
//	1 2 3                        1 2 3                       1 2 3
//	4 . 5   -- push 5 left -->   4 5 .   -- push 6 up -->    4 5 6
//	7 8 6                        7 8 6                       7 8 .
//
//	aaabbccb                     aaabbccb                    aaabbbcc    the reading
//	0 1 0                        0 1 0                       0 0 1       the spread
//
// A push along a row changes neither. A push along a column takes a colour out of the reading and puts it back elsewhere.
// A table holds, for every reading and spread, the least cost of such pushes that make them the goal's, which is one push
// here. The other axis is the same with rows and columns exchanged, so the code speaks of lines.
//
// This is Takahashi's walking distance, except that it keeps the order of the tiles within a row.

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// An axis bounds the cost of the pushes from line to line, where the lines are the rows, or the columns.
type axis struct {
	cells  []uint8 // line by line
	tables []*axisTable

	// A reading has a digit for each tile, the first tile's lowest. The readings of both tables share a word.
	digit  uint
	colors [256]uint64 // by tile

	// A spread is the number of blanks in each line, as the digits of a number.
	blank   [256]int32 // by cell: what a blank there adds
	spreads []int32    // numbers the possible ones
}

type axisTable struct {
	*ranking
	entries []uint8 // by the number of the spread, then the rank of the reading
}

// lower returns the axis's bound, in units.
func (a *axis) lower(b slidestate.Board) (units int) {
	readings, spread := a.read(b)
	for _, t := range a.tables {
		units = max(units, int(t.entries[int(a.spreads[spread])*t.count+t.rank(uint32(readings))]))
		readings >>= 32
	}
	return units
}

func (a *axis) read(b slidestate.Board) (readings uint64, spread int32) {
	var shift uint
	for _, cell := range a.cells {
		tile := b[cell]
		readings |= a.colors[tile] << (shift % 64)
		filled := (uint(tile) + 255) >> 8 // 1 for a tile and 0 for a blank, with no branch
		shift += a.digit * filled
		spread += a.blank[cell] & (int32(filled) - 1)
	}
	return readings, spread
}

// An axisPlan is what it takes to build an axis.
type axisPlan struct {
	*axis
	puzzle  *slidestate.Puzzle
	goal    slidestate.Board
	upright bool      // whether the pushes run along columns
	lines   [][]uint8 // their cells
	blanks  [][]int   // by the number of a spread, and line
}

// newAxis returns the finest tables that fit the size, or nil if none do. built holds tables by their descriptions, so
// that the axes of a symmetric puzzle share them.
func newAxis(b *builder, p *slidestate.Puzzle, goal slidestate.Board, upright bool, size Size, price func(*slidestate.Move) int, built map[string]*axisTable) (*axis, error) {
	plan := axisPlan{axis: &axis{}, puzzle: p, goal: goal, upright: upright}
	if size == None || p.Tiles > 32 || !plan.listSpreads() {
		return nil, nil
	}
	// Each further blank brings more pushes to try from every entry.
	limit := [...]int{Tiny: 200_000, Small: 2_000_000, Large: 64_000_000}[size] / p.Blanks
	for colors := min(len(plan.lines), 4); colors >= 2; colors-- {
		counts, fits := plan.paint(colors)
		for _, count := range counts {
			fits = fits && readings(count)*float64(len(plan.blanks)) <= float64(limit)
		}
		if !fits {
			continue
		}
		home, spread := plan.read(goal)
		pushes := plan.listPushes(price)
		for i, count := range counts {
			s := axisSearch{builder: b, pushes: pushes, digit: plan.digit, home: uint32(home >> (32 * i)), spread: int(plan.spreads[spread])}
			description := fmt.Sprint("axis", pushes, s.digit, s.home, s.spread, count)
			if built[description] == nil {
				table, err := s.build(size, description, count)
				if err != nil {
					return nil, err
				}
				built[description] = table
			}
			plan.tables = append(plan.tables, built[description])
		}
		return plan.axis, nil
	}
	return nil, nil
}

// line returns the line of a cell.
func (a *axisPlan) line(cell uint8) int {
	if a.upright {
		return a.puzzle.Spots[cell].Row
	}
	return a.puzzle.Spots[cell].Column
}

// listSpreads lays out the lines and numbers the spreads, unless there are too many.
func (a *axisPlan) listSpreads() bool {
	for cell := range uint8(a.puzzle.Cells) {
		for a.line(cell) >= len(a.lines) {
			a.lines = append(a.lines, nil)
		}
		a.lines[a.line(cell)] = append(a.lines[a.line(cell)], cell)
	}
	a.cells = slices.Concat(a.lines...)
	base, all := a.puzzle.Blanks+1, 1
	for _, line := range a.lines {
		for _, cell := range line {
			a.blank[cell] = int32(all)
		}
		if all *= base; all > 1<<16 {
			return false
		}
	}
	a.spreads = make([]int32, all)
	for spread := range a.spreads {
		blanks, sum, fits := make([]int, len(a.lines)), 0, true
		for i, digits := 0, spread; digits > 0; i, digits = i+1, digits/base {
			blanks[i] = digits % base
			sum, fits = sum+blanks[i], fits && blanks[i] <= len(a.lines[i])
		}
		if fits && sum == a.puzzle.Blanks {
			a.spreads[spread], a.blanks = int32(len(a.blanks)), append(a.blanks, blanks)
		}
	}
	return true
}

// paint colours the tiles by bands of home lines. If those can be cut in two ways, there are two tables. It returns
// for each the number of tiles of each colour, and whether a reading fits in half a word.
func (a *axisPlan) paint(colors int) (counts [][4]int, fits bool) {
	p, last := a.puzzle, len(a.lines)-1
	a.digit, counts = uint(bits.Len(uint(colors-1))), make([][4]int, 2)
	for tile := 1; tile <= p.Tiles; tile++ {
		home := a.line(uint8(slices.Index(a.goal, p.Label[tile]))) // the same for tiles that look alike
		first, second := home*colors/(last+1), colors-1-(last-home)*colors/(last+1)
		a.colors[tile] = uint64(first) | uint64(second)<<32
		counts[0][first]++
		counts[1][second]++
	}
	return slices.Compact(counts), int(a.digit)*p.Tiles <= 32
}

// A push is what one does to a reading and its spread.
type push struct {
	shifts       []shift
	spread, cost int
}

// A shift takes a tile out of a reading and puts it back at another place.
type shift struct{ from, to uint8 }

// listPushes returns the pushes from each spread. Pushes along the lines are free, so the blanks of a line can be
// anywhere in it, and the tile on a cell can be any that as many blanks as the line has could put there.
func (a *axisPlan) listPushes(price func(*slidestate.Move) int) [][]push {
	pushes := make([][]push, len(a.blanks))
	for spread, blanks := range a.blanks {
		for _, m := range a.puzzle.Moves {
			if m.Upright == a.upright && blanks[a.line(m.To)] > 0 {
				pushes[spread] = a.appendPushes(pushes[spread], blanks, m.Line, -1, push{cost: price(m)})
			}
		}
	}
	return pushes
}

// appendPushes adds the ways to finish a push, in which the first cell of rest is blank and has gap tiles before it in
// its line; a negative gap is any.
func (a *axisPlan) appendPushes(pushes []push, blanks []int, rest []uint8, gap int, done push) []push {
	if len(rest) == 1 {
		done.spread = slices.IndexFunc(a.blanks, func(other []int) bool { return slices.Equal(other, blanks) })
		return append(pushes, done)
	}
	to, from := a.line(rest[0]), a.line(rest[1])
	after := slices.Clone(blanks)
	after[to]--
	after[from]++
	for _, before := range a.tilesBefore(rest[0], after[to]) {
		if gap >= 0 && before != gap {
			continue
		}
		for _, mover := range a.tilesBefore(rest[1], blanks[from]) {
			longer := done
			longer.shifts = append(slices.Clip(done.shifts), shift{uint8(a.start(from, blanks) + mover), uint8(a.start(to, after) + before)})
			pushes = a.appendPushes(pushes, after, rest[1:], mover, longer)
		}
	}
	return pushes
}

// tilesBefore returns how many tiles can lie before a tile on a cell, in a line that has so many blanks.
func (a *axisPlan) tilesBefore(cell uint8, blanks int) (counts []int) {
	line := a.lines[a.line(cell)]
	at := slices.Index(line, cell)
	for count := max(0, at-blanks); count <= at && count < len(line)-blanks; count++ {
		counts = append(counts, count)
	}
	return counts
}

// start returns the place in a reading of a line's first tile.
func (a *axisPlan) start(line int, blanks []int) (place int) {
	for i := range line {
		place += len(a.lines[i]) - blanks[i]
	}
	return place
}

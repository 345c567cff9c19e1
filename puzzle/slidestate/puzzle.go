// Package slidestate compiles the rules of a sliding puzzle into the form that searches want: the open cells numbered
// without gaps, boards of bytes, and a list of every move that could ever be legal.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package slidestate

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// MaxCells is the most cells that a puzzle can have.
const MaxCells = 144

// A Board holds a tile, or 0 for a blank, for each open cell. Tiles count from 1 in the order of their labels, and
// tiles that look alike have numbers of their own, so that a search can follow each one.
type Board []uint8

// A Puzzle is a compiled set of rules. It never changes, and is safe for concurrent use.
type Puzzle struct {
	Cells, Tiles, Blanks int
	Rows, Columns        int       // of the grid, without pockets
	Place                []int     // by cell: its index in a slide.Board
	Spots                []Spot    // by cell
	Neighbors            [][]uint8 // by cell
	Grid                 bool      // whether neighbours are just the cells side by side
	Push, Glide          bool
	Moves                []*Move
	Costs                []int // by length less 1, up to the longest move
	Locks                []Lock
	Opening              int // the moves that pass before the last lock opens
	Goals                []Board
	Label                []uint8 // by tile: the lowest tile that looks like it
	Repeats              bool    // whether any tiles look alike

	// Distances returns the steps between any two cells, or Far.
	Distances func() [][]uint8

	first []uint8 // by the number on a tile in a slide.Board: its Label
	rays  [][][]*Move
	walls []int // their places
}

// A Spot is where a cell lies on the grid. Pockets lie below the last row.
type Spot struct{ Row, Column int }

// A Lock bars the opening moves from touching or crossing a cell.
type Lock struct{ Cell, Moves int }

// Far is the distance between cells that no path joins.
const Far = 255

// Knows reports whether a Puzzle plays by all of the rules. It names those that the tuned code knows, so any rule that
// is added to slide.Spec goes to the general path until it is named here.
func Knows(spec slide.Spec) bool {
	known := slide.Spec{
		Size: spec.Size, Blanks: spec.Blanks, Goal: spec.Goal, Wrap: spec.Wrap, Edges: spec.Edges,
		Pockets: spec.Pockets, Costs: spec.Costs, Locks: spec.Locks,
	}
	if slices.Contains([]string{"step", "push", "glide"}, spec.Move) {
		known.Move = spec.Move
	}
	return reflect.DeepEqual(spec, known)
}

// Compile returns the Puzzle that plays by the rules.
func Compile(rules *slide.Rules) *Puzzle {
	spec, goals := rules.Spec(), rules.Goals()
	p := &Puzzle{
		Grid:  !spec.Wrap && len(spec.Edges) == 0 && spec.Pockets == 0,
		Push:  spec.Move == "push",
		Glide: spec.Move == "glide",
	}
	p.Rows, p.Columns = rules.Size()
	cellAt := make([]uint8, rules.Cells())
	for place, tile := range goals[0] {
		if tile == slide.Wall {
			p.walls = append(p.walls, place)
		} else {
			cellAt[place] = uint8(len(p.Place))
			p.Place, p.Spots = append(p.Place, place), append(p.Spots, Spot{place / p.Columns, place % p.Columns})
		}
	}
	p.Cells = len(p.Place)
	p.Neighbors = make([][]uint8, p.Cells)
	for cell, place := range p.Place {
		for _, next := range rules.Neighbors(place) {
			p.Neighbors[cell] = append(p.Neighbors[cell], cellAt[next])
		}
	}
	p.numberTiles(goals[0])
	for _, goal := range goals {
		p.Goals = append(p.Goals, p.Import(nil, goal))
	}
	locks := make([]int, p.Cells)
	for _, lock := range spec.Locks {
		cell := int(cellAt[lock[0]-1])
		locks[cell], p.Locks = lock[1], append(p.Locks, Lock{cell, lock[1]})
	}
	p.Opening = slices.Max(locks)
	p.listMoves(spec.Costs, locks)
	p.Distances = sync.OnceValue(p.measure)
	return p
}

func (p *Puzzle) numberTiles(goal slide.Board) {
	p.first, p.Label = make([]uint8, slices.Max(goal)+1), []uint8{0}
	for _, number := range slices.Sorted(slices.Values(goal)) {
		if number > slide.Blank {
			p.Tiles++
			p.Repeats = p.Repeats || p.first[number] != 0
			p.first[number] = cmp.Or(p.first[number], uint8(p.Tiles))
			p.Label = append(p.Label, p.first[number])
		}
	}
	p.Blanks = p.Cells - p.Tiles
}

func (p *Puzzle) measure() [][]uint8 {
	distances, closed := make([][]uint8, p.Cells), make([]bool, p.Cells)
	for cell := range distances {
		distances[cell] = p.StepsFrom(uint8(cell), closed)
	}
	return distances
}

// StepsFrom returns the steps from a cell to each other, or Far, by ways that avoid the closed cells.
func (p *Puzzle) StepsFrom(cell uint8, closed []bool) []uint8 {
	steps := slices.Repeat([]uint8{Far}, p.Cells)
	steps[cell] = 0
	for queue := append(make([]uint8, 0, MaxCells), cell); len(queue) > 0; queue = queue[1:] {
		for _, next := range p.Neighbors[queue[0]] {
			if steps[next] == Far && !closed[next] {
				steps[next], queue = steps[queue[0]]+1, append(queue, next)
			}
		}
	}
	return steps
}

// Arrangements returns the number of different boards, reachable or not.
func (p *Puzzle) Arrangements() float64 {
	count := 1.0
	for tile := 1; tile <= p.Tiles; tile++ {
		count *= float64(p.Blanks+tile) / float64(tile-int(p.Label[tile])+1)
	}
	return count
}

// WithGoals returns the same puzzle with other goals.
func (p *Puzzle) WithGoals(goals ...Board) *Puzzle {
	q := *p
	q.Goals = goals
	return &q
}

// WithLastLocksClosed returns the puzzle in which the locks that open last never do. Their cells keep their numbers
// and tiles, but have no neighbours.
func (p *Puzzle) WithLastLocksClosed() *Puzzle {
	q, locks := *p, make([]int, p.Cells)
	closed := func(cell uint8) bool { return slices.Contains(p.Locks, Lock{int(cell), p.Opening}) }
	q.Locks, q.Moves, q.Neighbors = nil, nil, make([][]uint8, p.Cells)
	for _, lock := range p.Locks {
		if lock.Moves < p.Opening {
			q.Locks, locks[lock.Cell] = append(q.Locks, lock), lock.Moves
		}
	}
	for cell, neighbors := range p.Neighbors {
		if !closed(uint8(cell)) {
			q.Neighbors[cell] = slices.DeleteFunc(slices.Clone(neighbors), closed)
		}
	}
	q.Opening = slices.Max(locks)
	q.listMoves(p.Costs, locks)
	q.Distances = sync.OnceValue(q.measure)
	return &q
}

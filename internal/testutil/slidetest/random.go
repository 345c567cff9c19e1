// Package slidetest gives tests small random sliding puzzles under every combination of rules, and slow, plainly
// right answers to hold the fast searches against.
package slidetest

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// A Level is a board with its rules.
type Level struct {
	Spec  slide.Spec // as a user might have written it
	Rules *slide.Rules
	Board slide.Board
}

func (l Level) String() string { return fmt.Sprintf("%q under %+v", l.Rules.Format(l.Board), l.Spec) }

// Levels yields the same n levels from [Generator] on every run, or a tenth of them under -short.
func Levels(n, most int) iter.Seq[Level] {
	if testing.Short() {
		n = (n + 9) / 10
	}
	generator := Generator(most)
	return func(yield func(Level) bool) {
		for seed := range n {
			if !yield(generator.Example(seed)) {
				return
			}
		}
	}
}

// Generator draws levels that have at most so many open cells, from 2 to 12. With 7, [Shortest] takes a few
// milliseconds. Half the boards are dealt, and half are walked back from a goal.
func Generator(most int) *rapid.Generator[Level] {
	return rapid.Custom(func(t *rapid.T) Level {
		d := dice{t}
		spec := d.spec(most)
		rules, err := slide.NewRules(spec)
		if err != nil {
			panic(fmt.Sprintf("slidetest: %+v: %v", spec, err))
		}
		goals := rules.Goals()
		board := goals[d.below(len(goals))]
		if d.oneIn(2) {
			return Level{spec, rules, d.shuffled(board)}
		}
		for range 1 + d.below(30) {
			if moves := rules.Moves(nil, board, math.MaxInt); len(moves) > 0 {
				rules.Apply(board, moves[d.below(len(moves))])
			}
		}
		return Level{spec, rules, board}
	})
}

type dice struct{ *rapid.T }

// below is nearly uniform. Rapid's own integers favour small values, which here would mean trivial boards.
func (d dice) below(n int) int {
	value := 0
	for range 12 {
		value *= 2
		if rapid.Bool().Draw(d.T, "bit") {
			value++
		}
	}
	return value * n >> 12
}

func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

func (d dice) spec(most int) slide.Spec {
	var spec slide.Spec
	edges := false
	switch d.below(8) {
	case 0, 1:
	case 2:
		spec.Move = "push"
	case 3:
		spec.Move = "glide"
	case 4:
		spec.Wrap = true
	case 5:
		spec.Pockets, spec.Wrap = min(1+d.below(2), most-2), d.oneIn(4)
	default:
		edges = true
	}
	goal, columns := d.goal(most-spec.Pockets, spec)
	spec.Goal = []string{Notation(goal, columns)}
	for d.oneIn(5) {
		spec.Goal = append(spec.Goal, Notation(d.shuffled(goal), columns))
	}
	open := openCells(append(goal, make(slide.Board, spec.Pockets)...))
	if edges {
		spec.Edges = d.edges(open)
	}
	if d.oneIn(3) {
		for range 1 + d.below(3) {
			spec.Costs = append(spec.Costs, 1+d.below(5))
		}
	}
	for d.oneIn(5) {
		spec.Locks = append(spec.Locks, [2]int{open[d.below(len(open))] + 1, d.below(7)})
	}
	return spec
}

func (d dice) goal(most int, spec slide.Spec) (goal slide.Board, columns int) {
	rows := []int{1, 2, 2, 2, 3, 3}[d.below(6)]
	columns = max(2, (most+d.below(5)-2)/rows)
	if d.oneIn(3) {
		rows, columns = columns, rows
	}
	open := min(most, rows*columns)
	if open > 2 && d.oneIn(4) {
		open--
	}
	blanks := 1
	if spec.Pockets > 0 {
		blanks = d.below(2)
	}
	if spec.Move == "glide" || d.oneIn(2) {
		blanks = min(open-1, blanks+1+d.below(2))
	}
	goal = d.shuffledAll(append(make(slide.Board, open), slices.Repeat(slide.Board{slide.Wall}, rows*columns-open)...))
	repeats := d.oneIn(4)
	for i, cell := range openCells(goal)[:open-blanks] {
		goal[cell] = i + 1
		if repeats {
			goal[cell] = 1 + 10*d.below(open-blanks)
		}
	}
	if d.oneIn(2) {
		goal = d.shuffled(goal)
	}
	return goal, columns
}

// edges draws a random tree, or a path, and a few more edges, some of them repeats. One in a while it is cut apart.
func (d dice) edges(open []int) [][2]int {
	var edges [][2]int
	path := d.oneIn(2)
	for i := 1; i < len(open); i++ {
		parent := i - 1
		if !path {
			parent = d.below(i)
		}
		if i == 1 || !d.oneIn(20) {
			edges = append(edges, [2]int{open[i] + 1, open[parent] + 1})
		}
	}
	for range d.below(5) {
		if a, b := open[d.below(len(open))], open[d.below(len(open))]; a != b {
			edges = append(edges, [2]int{a + 1, b + 1})
		}
	}
	return edges
}

// shuffled returns a copy of a board with all but its walls shuffled.
func (d dice) shuffled(b slide.Board) slide.Board {
	open, dealt := openCells(b), slices.Clone(b)
	for i, from := range d.shuffledAll(slices.Clone(open)) {
		dealt[open[i]] = b[from]
	}
	return dealt
}

func (d dice) shuffledAll(items []int) []int {
	for i := range items {
		j := i - d.below(i+1)
		items[i], items[j] = items[j], items[i]
	}
	return items
}

func openCells(b slide.Board) (open []int) {
	for cell, tile := range b {
		if tile != slide.Wall {
			open = append(open, cell)
		}
	}
	return open
}

// Notation writes a board that has no pockets, without needing its rules.
func Notation(b slide.Board, columns int) string {
	var rows []string
	for row := range slices.Chunk(b, columns) {
		words := make([]string, columns)
		for i, tile := range row {
			words[i] = strconv.Itoa(tile)
			if tile == slide.Wall {
				words[i] = "#"
			}
		}
		rows = append(rows, strings.Join(words, " "))
	}
	return strings.Join(rows, "/")
}

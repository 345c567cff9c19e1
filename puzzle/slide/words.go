package slide

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Describe returns the rules in plain sentences.
func (r *Rules) Describe() string {
	goal := r.goals[0][:r.area()]
	tiles := tilesOf(goal)
	contents := []string{phrase.Count(len(tiles), "tile")}
	if len(r.tiles) < len(tiles) {
		contents[0] += " of " + phrase.Count(len(r.tiles), "kind")
	}
	if blanks := count(goal, Blank); blanks > 0 {
		contents = append(contents, phrase.Count(blanks, "blank"))
	}
	if walls := count(goal, Wall); walls > 0 {
		contents = append(contents, phrase.Count(walls, "wall"))
	}
	sentences := []string{
		fmt.Sprintf("The board is %d×%d, with %s.", r.rows, r.columns, phrase.List(contents)),
		r.describeNeighbors(), r.describePockets(), r.describeMove(), r.describeCosts(), r.describeLocks(), r.describeGoals(),
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (r *Rules) describeNeighbors() string {
	const mostListed = 24
	edges := r.Spec().Edges
	switch {
	case r.wrap:
		return "Opposite edges are neighbours."
	case !r.custom:
		return ""
	case len(edges) > mostListed:
		return fmt.Sprintf("Only %d listed pairs of cells are neighbours.", len(edges))
	}
	pairs := make([]string, len(edges))
	for i, edge := range edges {
		pairs[i] = fmt.Sprintf("%d-%d", edge[0], edge[1])
	}
	return "Only these cells are neighbours: " + phrase.List(pairs) + "."
}

func (r *Rules) describePockets() string {
	switch r.pockets {
	case 0:
		return ""
	case 1:
		return "A pocket off the board is a neighbour of every cell on the rim, and must end empty."
	}
	return fmt.Sprintf("Each of %d pockets off the board is a neighbour of every cell on the rim, and must end empty.", r.pockets)
}

func (r *Rules) describeMove() string {
	switch r.move {
	case push:
		return "A move pushes a straight run of tiles one cell into a blank."
	case glide:
		return "A move glides a tile straight along a run of blanks, and it may stop on any."
	}
	return "A move slides a tile into a neighbouring blank."
}

func (r *Rules) describeCosts() string {
	if !r.weighted() {
		return ""
	}
	if len(r.costs) == 1 {
		return fmt.Sprintf("Every move costs %d.", r.costs[0])
	}
	unit := "cell"
	if r.move == push {
		unit = "tile"
	}
	prices := make([]string, len(r.costs))
	for i, cost := range r.costs {
		prices[i] = fmt.Sprintf("%d for %s", cost, phrase.Count(i+1, unit))
	}
	return "A move costs " + phrase.List(prices) + " or more."
}

func (r *Rules) describeLocks() string {
	var locks []string
	for cell, moves := range r.locks {
		switch {
		case moves == 1:
			locks = append(locks, fmt.Sprintf("cell %d for the first move", cell+1))
		case moves > 1:
			locks = append(locks, fmt.Sprintf("cell %d for the first %d moves", cell+1, moves))
		}
	}
	if locks == nil {
		return ""
	}
	return "Locks close " + phrase.List(locks) + "."
}

func (r *Rules) describeGoals() string {
	const mostListed = 4
	switch goals := r.Spec().Goal; {
	case len(goals) == 1 && r.inOrder():
		return "The goal is the tiles in ascending order, from the top left."
	case len(goals) == 1:
		return "The goal is " + goals[0] + "."
	case len(goals) <= mostListed:
		return "Any of these boards wins: " + strings.Join(goals, "; ") + "."
	default:
		return fmt.Sprintf("Any of %d boards wins, such as %s.", len(goals), goals[0])
	}
}

// inOrder reports whether the first goal is the default one.
func (r *Rules) inOrder() bool {
	open := slices.DeleteFunc(slices.Clone(r.goals[0]), func(tile int) bool { return tile == Wall })
	tiles := tilesOf(open)
	return slices.Equal(open[:len(tiles)], tiles)
}

// Narrate returns a legal move in words, such as "slide 5 left". The board is the one before the move.
func (r *Rules) Narrate(b Board, m Move) string {
	tile := strconv.Itoa(b[m.From])
	origin := "" // said when the number alone does not pick out the tile
	if count(b, b[m.From]) > 1 {
		origin = " from " + r.place(m.From)
	}
	switch distance := r.distance(m); {
	case r.custom || m.From >= r.area() || m.To >= r.area():
		return "move " + tile + " from " + r.place(m.From) + " to " + r.place(m.To)
	case distance == 1:
		return "slide " + tile + " " + r.direction(m) + origin
	case r.move == glide:
		return "glide " + tile + " " + phrase.Count(distance, "cell") + " " + r.direction(m) + origin
	}
	var run []string
	for cell := m.From; cell != m.To; cell += r.stride(m) {
		run = append(run, strconv.Itoa(b[cell]))
	}
	return "push " + phrase.List(run) + " " + r.direction(m) + origin
}

func (r *Rules) place(cell int) string {
	switch {
	case cell < r.area():
		return "cell " + strconv.Itoa(cell+1)
	case r.pockets == 1:
		return "the pocket"
	}
	return "pocket " + strconv.Itoa(cell-r.area()+1)
}

func (r *Rules) direction(m Move) string {
	names, offset := [2]string{"left", "right"}, m.To-m.From
	if m.From/r.columns != m.To/r.columns {
		names, offset = [2]string{"up", "down"}, offset/r.columns
	}
	switch {
	case r.wrap && offset > 1:
		return names[0] + " round the edge"
	case r.wrap && offset < -1:
		return names[1] + " round the edge"
	case offset < 0:
		return names[0]
	}
	return names[1]
}

// Draw returns a board as aligned lines of text, with a dot for a blank and no newline after the last line.
// Under edges the rules and the moves name cells by number, so a key to those numbers stands beside the board.
func (r *Rules) Draw(b Board) string {
	picture := r.align(b, slices.Max(r.tiles))
	if !r.custom {
		return picture
	}
	numbers := make(Board, len(b))
	for cell := range numbers {
		numbers[cell] = cell + 1
	}
	lines, title := strings.Split(picture, "\n"), "cells:"
	for i, key := range strings.Split(r.align(numbers, len(b)), "\n") {
		lines[i], title = fmt.Sprintf("%s    %6s %s", lines[i], title, key), ""
	}
	return strings.Join(lines, "\n")
}

// align writes a board in columns that are wide enough for the largest number.
func (r *Rules) align(b Board, largest int) string {
	width := len(strconv.Itoa(largest))
	var text strings.Builder
	for cell, tile := range b {
		switch {
		case cell == 0:
		case cell == r.area():
			text.WriteString("\n+ ")
		case r.separators[cell] == '/':
			text.WriteByte('\n')
		default:
			text.WriteByte(' ')
		}
		label := strconv.Itoa(tile)
		switch tile {
		case Blank:
			label = "."
		case Wall:
			label = "#"
		}
		fmt.Fprintf(&text, "%*s", width, label)
	}
	return text.String()
}

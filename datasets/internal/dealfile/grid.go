package dealfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A grid is the sample's rows that have the usual number of cells. Its questions are settled by majority, so that a
// bad line among them changes no answer.
type grid struct {
	header []string // nil if there is none, or if it is not known yet
	rows   [][]string
	probe  [][]string         // enough of the rows for a question that is asked of each column
	cells  map[string][]label // a memo of the labels in a cell
	labels map[string]label   // a memo of labelOf

	hasHeader bool // the names are not just captions
	objects   bool // the rows are JSON objects
	given     cards.Spec
	listed    map[label]bool // by --cards, or nil
	excluded  []int          // the columns that the user says hold no cards
}

// A selection is the columns that hold the cards.
type selection struct {
	columns []int
	lists   bool // each holds a list of cards, not one
}

// setRows sets the rows, and probes the first of them, some later ones, and any that fill a column which those
// leave nearly empty.
func (g *grid) setRows(rows [][]string) {
	const first, every, filledEnough = 150, 32, 40
	g.rows, g.probe = rows, nil
	filled := make([]int, len(rows[0]))
	for i, row := range rows {
		wanted := i < first || i%every == 0
		for column, cell := range row {
			if filled[column] < filledEnough && len(g.labelsIn(cell)) > 0 {
				filled[column]++
				wanted = true
			}
		}
		if wanted {
			g.probe = append(g.probe, row)
		}
	}
}

func (g *grid) label(text string) label {
	l, known := g.labels[text]
	if !known {
		l = labelOf(text)
		g.labels[text] = l
	}
	return l
}

// labelsIn returns the labels in a cell, taken as a list.
func (g *grid) labelsIn(cell string) []label {
	held, known := g.cells[cell]
	if known {
		return held
	}
	texts := cardsOf(nil, cell)
	if g.listed != nil && g.listed[g.label(cell)] {
		texts = []string{cell}
	}
	held = mapped(texts, g.label)
	g.cells[cell] = held
	return held
}

// labelsOf returns the labels of a row's cards. Where each has a column, a word such as None is a card like any other.
func (g *grid) labelsOf(s selection, row []string) (labels []label) {
	for _, column := range s.columns {
		switch {
		case column >= len(row):
		case s.lists:
			labels = append(labels, g.labelsIn(row[column])...)
		case row[column] != "":
			labels = append(labels, g.label(row[column]))
		}
	}
	return labels
}

// contents returns the labels of all the probed rows, but for those that stand for no card.
func (g *grid) contents(s selection) (labels []label) {
	for _, row := range g.probe {
		labels = append(labels, g.labelsOf(s, row)...)
	}
	return slices.DeleteFunc(labels, func(l label) bool { return isEmpty(l.text) && !g.listed[l] })
}

func list(column int) selection { return selection{[]int{column}, true} }

// isWhole reports whether most rows hold the same cards, as whole decks do.
func (g *grid) isWhole(s selection) bool {
	bags := map[string]int{}
	for _, row := range g.probe {
		bag := bagOf(g.labelsOf(s, row))
		if bags[bag]++; 2*bags[bag] > len(g.probe) && bag != "" {
			return true
		} else if 2*(len(bags)-1) > len(g.probe) {
			break
		}
	}
	return false
}

func (g *grid) isConstant(column int) bool {
	usual := commonest(g.probe, func(row []string) string { return row[column] })
	return share(g.probe, func(row []string) bool { return row[column] == usual }) > 0.98
}

// holdsLists tells a list of cards from a date or a name of several words: it is a list in JSON, its words are all
// playing cards or all numbers, or else the same words come in different places.
func (g *grid) holdsLists(column int) bool {
	var filled [][]label
	first, later, bracketed := map[label]bool{}, map[label]bool{}, false
	for _, row := range g.probe {
		if labels := g.labelsIn(row[column]); len(labels) > 0 {
			filled, first[labels[0]], bracketed = append(filled, labels), true, row[column][0] == '['
			for _, l := range labels[1:] {
				later[l] = true
			}
		}
	}
	if share(filled, func(labels []label) bool { return len(labels) > 1 }) <= 0.5 {
		return g.objects && bracketed
	}
	all := slices.Concat(filled...)
	usual := commonest(all, kindOf)
	moves := len(first) > 1 && share(filled, func(labels []label) bool { return later[labels[0]] }) > 0.5
	return len(g.rows[0]) == 1 || bracketed || moves || g.isDeck(column) || share(all, func(l label) bool { return g.listed[l] }) > 0.75 ||
		usual != word && share(all, func(l label) bool { return l.kind == usual }) > 0.75
}

// isDeck reports whether a column has the name under which the deals table keeps a deck.
func (g *grid) isDeck(column int) bool { return strings.EqualFold(g.name(column), "deck") }

// numbersRows reports whether a column mostly goes up by one from row to row, or nearly always rises.
func (g *grid) numbersRows(column int) bool {
	steps, rises := 0, 0
	for i, row := range g.probe[1:] {
		before, now := g.label(g.probe[i][column]), g.label(row[column])
		if before.kind == number && now.kind == number && now.value > before.value {
			rises++
			if now.value == before.value+1 {
				steps++
			}
		}
	}
	pairs := len(g.probe) - 1
	return pairs > 1 && 4*steps > 3*pairs || pairs >= 20 && 10*rises > 9*pairs
}

// series returns the most columns whose names differ only in their numbers, in the order of those: c1, c2, c3.
func (g *grid) series(columns []int) []int {
	stem := func(column int) string { return strings.ToLower(digits.ReplaceAllString(g.name(column), "0")) }
	numbered := those(columns, func(column int) bool { return digits.MatchString(g.name(column)) })
	usual := commonest(numbered, stem)
	series := those(numbered, func(column int) bool { return stem(column) == usual })
	slices.SortStableFunc(series, func(a, b int) int { return records.Naturally(g.name(a), g.name(b)) })
	return series
}

func (g *grid) name(column int) string {
	if column < len(g.header) {
		return g.header[column]
	}
	return ""
}

// title names a column in a message.
func (g *grid) title(column int) string {
	if g.name(column) == "" {
		return strconv.Itoa(column + 1)
	}
	return g.name(column)
}

// named returns the columns that a user's name stands for: a name, a field with all within it, or a number from 1.
func (g *grid) named(name string) (columns []int) {
	for column := range g.rows[0] {
		if isNamed(g.name(column), name) {
			columns = append(columns, column)
		}
	}
	if number, err := strconv.Atoi(name); columns == nil && err == nil && number >= 1 && number <= len(g.rows[0]) {
		return []int{number - 1}
	}
	return columns
}

// isNamed reports whether a name is that of a column, or of a field that the column lies within.
func isNamed(column, name string) bool {
	dot := strings.LastIndexByte(column, '.')
	return column != "" && (records.SameName(column, name) || dot > 0 && isNamed(column[:dot], name))
}

func without(columns []int, unwanted ...int) []int {
	return those(columns, func(column int) bool { return !slices.Contains(unwanted, column) })
}

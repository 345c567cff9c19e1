package dealfile

import (
	"slices"
	"strconv"
	"strings"
)

// A grid is the sample's rows that have the usual number of cells. Its questions are settled by majority, so that a
// bad line among them changes no answer.
type grid struct {
	header []string // nil if there is none, or if it is not known yet
	rows   [][]string
	probed [][]string
	labels map[string]label // a memo of labelOf

	cells map[string][]label // a memo of the labels in a cell

	objects  bool  // the rows are JSON objects
	copies   bool  // the user says that the deck has several of a card
	deck     int   // its size, if the user gave it
	excluded []int // the columns that the user says hold no cards
}

func (g *grid) label(cell string) label {
	l, known := g.labels[cell]
	if !known {
		l = labelOf(cell)
		g.labels[cell] = l
	}
	return l
}

// A selection is the columns that hold the cards.
type selection struct {
	columns []int
	lists   bool // each holds a list of cards, not one
}

// cards returns the text of a row's cards.
func (s selection) cards(row []string) (texts []string) {
	for _, column := range s.columns {
		switch {
		case column >= len(row) || !s.lists && isEmpty(row[column]):
		case s.lists:
			texts = cardsOf(texts, row[column])
		default:
			texts = append(texts, row[column])
		}
	}
	return texts
}

// labelsOf returns the labels of a row's cards.
func (g *grid) labelsOf(s selection, row []string) (labels []label) {
	if s.lists {
		return g.labelsIn(row, s.columns...)
	}
	for _, text := range s.cards(row) {
		labels = append(labels, g.label(text))
	}
	return labels
}

// probe returns enough of the rows for a question that is asked of each column.
func (g *grid) probe() [][]string { return g.probed }

// setRows sets the rows, and probes the first of them and any that fill a column which those leave nearly empty.
func (g *grid) setRows(rows [][]string) {
	const first, filledEnough = 200, 40
	g.rows, g.probed = rows, nil
	filled := make([]int, len(rows[0]))
	for i, row := range rows {
		wanted := i < first
		for column, cell := range row {
			wanted = wanted || filled[column] < filledEnough && !holdsNothing(cell)
		}
		if !wanted {
			continue
		}
		g.probed = append(g.probed, row)
		for column, cell := range row {
			if !holdsNothing(cell) {
				filled[column]++
			}
		}
	}
}

func holdsNothing(cell string) bool { return isEmpty(strings.Trim(cell, "[] "+partEnd)) }

// alike returns the most rows that hold the same cards.
func (g *grid) alike(s selection) (most [][]string) {
	byBag := map[string][][]string{}
	for _, row := range g.probe() {
		bag := bagOf(g.labelsOf(s, row))
		byBag[bag] = append(byBag[bag], row)
		if len(byBag[bag]) > len(most) {
			most = byBag[bag]
		}
	}
	return most
}

// agree reports whether most rows hold the same cards, as whole decks do.
func (g *grid) agree(s selection) bool { return 2*len(g.alike(s)) > len(g.probe()) }

// candidates returns the columns that may hold cards.
func (g *grid) candidates() (columns []int) {
	for column := range g.rows[0] {
		columns = append(columns, column)
	}
	return without(columns, g.excluded...)
}

// choose finds columns that surely hold cards: in lists, else one to a column between ids, dates and notes.
func (g *grid) choose() selection {
	all := selection{columns: g.candidates()}
	suited := slices.DeleteFunc(slices.Clone(all.columns), func(c int) bool { return g.playingShare(c) <= 0.75 })
	lists := slices.DeleteFunc(slices.Clone(all.columns), func(c int) bool { return !g.holdsLists(c) })
	if len(lists) > 0 && (len(suited) < 2 || g.playingShare(lists...) > 0) {
		return g.chooseLists(lists)
	}
	if g.objects || g.header != nil && len(suited) > 1 && len(g.series()) < len(suited) {
		return selection{columns: suited}
	}
	if len(suited) == 1 && len(all.columns) <= 5 && g.ofStandardDeck() && !g.agree(all) && !g.agree(selection{columns: without(all.columns, suited...)}) {
		return selection{columns: suited} // a card a row
	}
	if series := g.series(); len(series) > 1 && (2*len(series) > len(all.columns) || g.agree(selection{columns: series})) {
		return selection{columns: series}
	}
	all.columns = slices.DeleteFunc(slices.Clone(all.columns), func(c int) bool {
		return slices.Contains(idNames, strings.ToLower(g.name(c))) && !g.captionsCards(c, all) ||
			share(g.probe(), func(row []string) bool { return isEmpty(row[c]) }) > 0.5
	})
	for len(all.columns) > 1 {
		if last := len(all.columns) - 1; g.foreign(all, all.columns[0], all.columns[(last+1)/2]) {
			all.columns = all.columns[1:]
		} else if g.foreign(all, all.columns[last], all.columns[last/2]) {
			all.columns = all.columns[:last]
		} else {
			break
		}
	}
	return all
}

func (g *grid) ofStandardDeck() bool { return g.deck == 52 || g.deck == 54 }

var idNames = []string{"id", "seq", "index", "#", "no", "job", "seed", "table", "game", "round", "board", "deal", "date", "time", "timestamp"}

func (g *grid) name(column int) string {
	if column < len(g.header) {
		return g.header[column]
	}
	return ""
}

// captionsCards reports whether the word before a column, as in "deal 3 1 2", names all the cards and not an id.
func (g *grid) captionsCards(column int, all selection) bool {
	return column > 0 && g.name(column) == g.rows[0][column-1] && g.agree(all) && !g.agree(selection{columns: without(all.columns, column)})
}

// series returns the columns whose names differ only in their numbers, in the order of those: c1, c2, c3.
func (g *grid) series() []int {
	var numbered []int
	for column := range min(len(g.header), len(g.rows[0])) {
		if digits.MatchString(g.header[column]) && !slices.Contains(g.excluded, column) {
			numbered = append(numbered, column)
		}
	}
	stem := func(column int) string { return strings.ToLower(digits.ReplaceAllString(g.header[column], "0")) }
	usual := commonest(numbered, stem)
	series := slices.DeleteFunc(numbered, func(column int) bool { return stem(column) != usual })
	slices.SortStableFunc(series, func(a, b int) int { return naturally(label{text: g.header[a]}, label{text: g.header[b]}) })
	return series
}

// seen returns the labels that some columns hold.
func (g *grid) seen(columns []int) map[string]bool {
	seen := map[string]bool{}
	for _, row := range g.probe() {
		for _, column := range columns {
			seen[g.label(row[column]).text] = true
		}
	}
	return seen
}

// foreign reports whether a column at the edge holds something other than cards, as one in the middle does. A column
// that merely never changes stays, because a card that never moves is just the fault to look for.
func (g *grid) foreign(s selection, edge, middle int) bool {
	rows, others := g.probe(), without(s.columns, edge)
	usual := commonest(rows, func(row []string) kind { return g.label(row[middle]).kind })
	fits := func(column int) bool {
		return share(rows, func(row []string) bool { return g.label(row[column]).kind == usual }) >= 0.5
	}
	stays := !g.moves(edge, others)
	switch {
	case usual != word && stays && !fits(edge) && share(others, fits) >= 0.6:
		return true
	case g.agree(s):
		return false
	case len(rows) >= 5 && g.agree(selection{columns: others}):
		return true
	case g.counts(edge) && !g.counts(middle):
		return len(rows) > 2 || g.agree(selection{columns: others})
	}
	varied := len(rows) >= 5 && 2*len(g.seen([]int{edge})) > len(rows)
	return varied && stays && g.moves(middle, without(others, middle))
}

func without(columns []int, unwanted ...int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return slices.Contains(unwanted, c) })
}

// moves reports whether most of what a column holds also turns up in the others.
func (g *grid) moves(column int, others []int) bool {
	elsewhere := g.seen(others)
	return share(g.probe(), func(row []string) bool { return elsewhere[g.label(row[column]).text] }) >= 0.5
}

// counts reports whether a column numbers the rows.
func (g *grid) counts(column int) bool {
	rows, steps, rises := g.probe(), 0, 0
	for i, row := range rows[1:] {
		before, now := g.label(rows[i][column]), g.label(row[column])
		if before.kind == number && now.kind == number && now.value > before.value {
			rises++
			if now.value == before.value+1 {
				steps++
			}
		}
	}
	return 4*steps > 3*(len(rows)-1) || len(rows) >= 20 && 10*rises > 9*(len(rows)-1)
}

// numbered reports whether cells are a run of names that count up from 0 or 1: c1, c2, c3, or 0, 1, 2.
func numbered(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	first, err := strconv.Atoi(digits.FindString(cells[0]))
	for i, cell := range cells {
		if n, _ := strconv.Atoi(digits.FindString(cell)); n != first+i {
			return false
		}
	}
	return err == nil && first <= 1
}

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
	labels map[string]label // a memo of labelOf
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

// cards appends the text of a row's cards to dst.
func (s selection) cards(dst, row []string) []string {
	for _, column := range s.columns {
		switch {
		case column >= len(row) || row[column] == "":
		case s.lists:
			dst = words(dst, row[column])
		default:
			dst = append(dst, row[column])
		}
	}
	return dst
}

// bag returns a key that is equal for rows that hold the same cards in any order.
func (g *grid) bag(s selection, row []string) string {
	texts := s.cards(nil, row)
	for i, cell := range texts {
		texts[i] = g.label(cell).text
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

// probe returns enough of the rows for a question that is asked of each column.
func (g *grid) probe() [][]string { return g.rows[:min(len(g.rows), 200)] }

// alike returns the most rows that hold the same cards.
func (g *grid) alike(s selection) (most [][]string) {
	byBag := map[string][][]string{}
	for _, row := range g.probe() {
		bag := g.bag(s, row)
		if byBag[bag] = append(byBag[bag], row); len(byBag[bag]) > len(most) {
			most = byBag[bag]
		}
	}
	return most
}

// agree reports whether most rows hold the same cards, as whole decks do.
func (g *grid) agree(s selection) bool { return 2*len(g.alike(s)) > len(g.probe()) }

// choose finds the cards: in the columns that hold lists, else one to a column between ids, dates and notes.
func (g *grid) choose() selection {
	all := selection{columns: make([]int, len(g.rows[0]))}
	for i := range all.columns {
		all.columns[i] = i
	}
	if lists := slices.DeleteFunc(slices.Clone(all.columns), func(c int) bool { return !g.holdsLists(c) }); len(lists) > 0 {
		for _, name := range deckNames[:len(deckNames)-2] {
			if at := slices.IndexFunc(lists, func(c int) bool { return strings.EqualFold(g.name(c), name) }); at >= 0 {
				return selection{lists[at : at+1], true}
			}
		}
		return selection{lists, true}
	}
	if series := g.series(); len(series) > 1 && (2*len(series) > len(all.columns) || g.agree(selection{columns: series})) {
		return selection{columns: series}
	}
	all.columns = slices.DeleteFunc(all.columns, func(c int) bool {
		return slices.Contains(idNames, strings.ToLower(g.name(c))) || share(g.probe(), func(row []string) bool { return row[c] == "" }) > 0.5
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

var idNames = []string{"id", "seq", "index", "#", "no", "job", "seed", "table", "game", "round", "board", "deal", "date", "time", "timestamp"}

func (g *grid) name(column int) string {
	if column < len(g.header) {
		return g.header[column]
	}
	return ""
}

// holdsLists tells a list of cards from a date or a name of several words: its words are all playing cards or all
// numbers, or else the same words come in different orders.
func (g *grid) holdsLists(column int) bool {
	rows, alone := g.probe(), selection{[]int{column}, true}
	long := func(row []string) bool { return g.label(row[column]).kind == word && len(alone.cards(nil, row)) > 1 }
	if share(rows, long) <= 0.5 {
		return false
	}
	ofOneKind := func(row []string) bool {
		list := alone.cards(nil, row)
		usual := commonest(list, func(w string) kind { return g.label(w).kind })
		return usual != word && share(list, func(w string) bool { return g.label(w).kind == usual }) > 0.75
	}
	alike := g.alike(alone)
	reordered := func(row []string) bool { return row[column] != alike[0][column] }
	return len(rows[0]) == 1 || share(rows, ofOneKind) > 0.5 || 2*len(alike) > len(rows) && slices.ContainsFunc(alike, reordered)
}

// series returns the columns whose names differ only in their numbers, in the order of those: c1, c2, c3.
func (g *grid) series() []int {
	var numbered []int
	for column := range min(len(g.header), len(g.rows[0])) {
		if digits.MatchString(g.header[column]) {
			numbered = append(numbered, column)
		}
	}
	stem := func(column int) string { return strings.ToLower(digits.ReplaceAllString(g.header[column], "0")) }
	usual := commonest(numbered, stem)
	series := slices.DeleteFunc(numbered, func(column int) bool { return stem(column) != usual })
	slices.SortStableFunc(series, func(a, b int) int { return naturally(label{text: g.header[a]}, label{text: g.header[b]}) })
	// A column outside the series that holds its cards too shows that the names are no guide.
	inside := g.seen(series)
	for column := range g.rows[0] {
		if !slices.Contains(series, column) && !slices.Contains(idNames, strings.ToLower(g.name(column))) && !g.counts(column) &&
			!g.agree(selection{columns: series}) && share(g.probe(), func(row []string) bool { return inside[g.label(row[column]).text] }) > 0.9 {
			return nil
		}
	}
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
	case g.counts(edge) && !g.counts(middle):
		return len(rows) > 2 || g.agree(selection{columns: others})
	}
	varied := len(rows) >= 5 && 2*len(g.seen([]int{edge})) > len(rows)
	return varied && stays && g.moves(middle, without(others, middle))
}

func without(columns []int, column int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return c == column })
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

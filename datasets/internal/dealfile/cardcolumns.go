package dealfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// deckNames are the names that people give to the column or field that holds a deck, the surest first.
var deckNames = []string{"deck", "cards", "order", "permutation", "perm", "shuffled", "shuffle", "deal", "hands", "hand"}

// cardWords are in the names of other columns that hold cards.
var cardWords = regexp.MustCompile(`(?i)card|hole|flop|^turn$|river|kitty|widow|skat|bottom|burn|ball`)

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

func isNamed(column, name string) bool {
	field, _, _ := strings.Cut(column, ".")
	return column != "" && (records.SameName(column, name) || records.SameName(field, name))
}

// title names a column in a message.
func (g *grid) title(column int) string {
	if g.name(column) == "" {
		return strconv.Itoa(column + 1)
	}
	return g.name(column)
}

// labelsIn returns the labels that some columns hold in one row.
func (g *grid) labelsIn(row []string, columns ...int) (labels []label) {
	for _, column := range columns {
		held, known := g.cells[row[column]]
		if !known {
			for _, text := range cardsOf(nil, row[column]) {
				held = append(held, g.label(text))
			}
			g.cells[row[column]] = slices.Clip(held)
		}
		if len(columns) == 1 {
			return slices.Clip(held)
		}
		labels = append(labels, held...)
	}
	return labels
}

// contents returns all the labels of some columns.
func (g *grid) contents(columns ...int) (labels []label) {
	for _, row := range g.probe() {
		labels = append(labels, g.labelsIn(row, columns...)...)
	}
	return labels
}

func (g *grid) playingShare(columns ...int) float64 {
	return share(g.contents(columns...), func(l label) bool { return l.kind == playing })
}

// holdsLists tells a list of cards from a date or a name of several words: it is a list in JSON, its words are all
// playing cards or all numbers, or else the same words come in different places.
func (g *grid) holdsLists(column int) bool {
	filled := slices.DeleteFunc(slices.Clone(g.probe()), func(row []string) bool { return len(g.labelsIn(row, column)) == 0 })
	if share(filled, func(row []string) bool { return len(g.labelsIn(row, column)) > 1 }) <= 0.5 {
		return false
	}
	all, later, first := g.contents(column), map[label]bool{}, map[label]bool{}
	for _, row := range filled {
		labels := g.labelsIn(row, column)
		first[labels[0]] = true
		for _, l := range labels[1:] {
			later[l] = true
		}
	}
	usual := commonest(all, func(l label) kind { return l.kind })
	moves := len(first) > 1 && share(filled, func(row []string) bool { return later[g.labelsIn(row, column)[0]] }) > 0.5
	return len(g.rows[0]) == 1 || moves || usual != word && share(all, func(l label) bool { return l.kind == usual }) > 0.75 ||
		g.objects && (strings.HasPrefix(filled[0][column], "[") || g.deckName(column) >= 0)
}

// deckName returns the place of a column's name in deckNames, or -1.
func (g *grid) deckName(column int) int {
	return slices.Index(deckNames, strings.ToLower(g.name(column)))
}

// chooseLists returns the lists that are surely cards: playing cards, else those under a usual name, else the longest.
// With them come any other lists that complete a deck.
func (g *grid) chooseLists(lists []int) selection {
	weight := func(column int) (w int) {
		if g.playingShare(column) > 0.75 {
			w += 1 << 30
		}
		if at := g.deckName(column); at >= 0 {
			w += (len(deckNames) - at) << 22
		}
		return w + len(g.contents(column))
	}
	main := slices.MaxFunc(lists, func(a, b int) int { return weight(a) - weight(b) })
	constant := func(column int) bool { return g.agree(selection{[]int{column}, true}) }
	if g.playingShare(main) < 0.75 && !constant(main) {
		varied := slices.DeleteFunc(slices.Clone(lists), constant)
		if g.agree(selection{varied, true}) {
			return selection{varied, true}
		}
	}
	return selection{[]int{main}, true}
}

// complete adds to a selection every other column that holds cards of the same deal. It refuses one that may.
func (g *grid) complete(s selection) (selection, error) {
	var cards, doubtful []int
	for _, column := range g.candidates() {
		if slices.Contains(s.columns, column) {
			continue
		}
		switch g.fits(s, column) {
		case surely:
			cards = append(cards, column)
		case perhaps:
			doubtful = append(doubtful, column)
		}
	}
	with := func(more ...int) selection {
		return selection{slices.Sorted(slices.Values(slices.Concat(s.columns, more))), s.lists}
	}
	if len(cards)+len(doubtful) == 0 {
		return s, nil
	}
	// Columns that make a whole deck are all of it. One more shows some cards again, as a kitty that a hand took does.
	tries := []selection{with(cards...), with(slices.Concat(cards, doubtful)...)}
	for _, column := range doubtful {
		tries = append(tries, with(append(slices.Clone(cards), column)...))
	}
	for _, column := range slices.Backward(cards) {
		tries = append(tries, with(without(cards, column)...))
	}
	if at := slices.IndexFunc(tries, g.agree); at >= 0 {
		return tries[at], nil
	}
	for _, column := range slices.Backward(slices.Clone(cards)) {
		if rest := without(cards, column); g.clashes(with(rest...), column).again() {
			cards = rest
		}
	}
	if len(doubtful) > 0 {
		name := g.title(doubtful[0])
		return s, inputerr.Inputf("the column %s may hold cards; name all that do with --columns, or leave it out with --ignore %s",
			phrase.Quote(name), phrase.Quote(name))
	}
	return with(cards...), nil
}

// A fit is how likely a column is to hold more cards of the deal.
type fit int

const (
	never fit = iota
	perhaps
	surely
)

func (g *grid) fits(s selection, column int) fit {
	own, known := g.contents(column), g.contents(s.columns...)
	if len(own) == 0 || len(known) == 0 {
		return never
	}
	inDeck, isPlaying := deckOfLabels(known), g.playingShare(s.columns...) > 0.75
	fitting, whole := share(own, inDeck), g.agree(s)
	c, named := g.clashes(s, column), cardWords.MatchString(g.name(column))
	switch {
	case whole && (c.held > 0 || !isPlaying && g.deckName(s.columns[0]) >= 0):
		return never
	case whole && s.lists && !g.objects && g.holdsLists(column) && g.agree(selection{[]int{column}, true}):
		return surely // the same hands in every deal
	case whole && !isPlaying || fitting < 0.1:
		return never
	case c.again() || c.held == c.all && strings.EqualFold(g.name(s.columns[0]), "deck"):
		return never
	case isPlaying && fitting > 0.5:
		return surely
	case isPlaying:
		return perhaps
	case fitting < 0.9 || g.isID(column):
		return never
	case !c.copies && c.held >= max(5, c.expected/3) && (named || g.holdsLists(column)) && 10*len(setOf(own)) > 8*len(setOf(known)):
		return perhaps // a river that may be a card already dealt is just the fault to look for
	case !c.copies && c.held >= max(5, c.expected/3):
		return never // cards of one deal would not clash
	case !c.copies && c.held == 0 && c.expected >= 5 && len(setOf(own)) > 1, g.holdsLists(column) && len(setOf(own)) > len(setOf(known))/2,
		named && len(setOf(own)) > len(setOf(known))/2:
		return surely
	case share(own, func(l label) bool { return l.kind == word }) > 0.9, named && len(setOf(own)) > 1:
		return perhaps // however few of the cards it shows, since that may be the rig
	case len(setOf(own)) == 1 || len(g.probe()) >= 50 && len(setOf(own)) < len(setOf(known))/2:
		return never
	}
	return perhaps
}

func (g *grid) isID(column int) bool {
	return slices.Contains(idNames, strings.ToLower(g.name(column))) && !g.holdsLists(column) || g.counts(column)
}

// A clash counts a column's labels that the same row holds in other columns too.
type clash struct {
	all, held, expected float64 // expected if the column had nothing to do with them
	copies              bool    // those others repeat labels among themselves
}

// again reports whether the column only shows those cards again, as a best hand does.
func (c clash) again() bool { return !c.copies && c.held > 0.95*c.all }

func (g *grid) clashes(s selection, column int) (c clash) {
	repeats, faces := 0, len(setOf(g.contents(s.columns...)))
	for _, row := range g.probe() {
		others := g.labelsIn(row, s.columns...)
		held := setOf(others)
		if len(held) < len(others) {
			repeats++
		}
		for _, l := range g.labelsIn(row, column) {
			c.all, c.expected = c.all+1, c.expected+float64(len(held))/float64(faces)
			if held[l] {
				c.held++
			}
		}
	}
	// Ranks without suits are far fewer than the deck's cards.
	c.copies = 20*repeats > len(g.probe()) || g.copies && g.playingShare(s.columns...) < 0.75 ||
		g.ofStandardDeck() && faces <= 15 && len(g.probe()) >= 50
	return c
}

func setOf(labels []label) map[label]bool {
	set := map[label]bool{}
	for _, l := range labels {
		set[l] = true
	}
	return set
}

// deckOfLabels returns a test of whether a label may be of the same deck as these.
func deckOfLabels(known []label) func(label) bool {
	usual, set, least, most := commonest(known, func(l label) kind { return l.kind }), setOf(known), 1<<62, 0
	for l := range set {
		if l.kind == number {
			least, most = min(least, l.value), max(most, l.value)
		}
	}
	return func(l label) bool {
		return set[l] || l.kind == usual && (usual == playing || usual == number && l.value >= least-1 && l.value <= most+most/4)
	}
}

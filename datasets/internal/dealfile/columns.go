package dealfile

// Which columns hold the cards is settled by what they hold, and never by what they are called. The cards of one deal
// do not clash, those of a whole deck are the same in every row, and an id or a stake is no card of the deck. A column
// for which the rows prove nothing either way is the user's to name or to leave out.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// choose returns the columns that hold the cards. With an error it also returns those that surely do.
func (g *grid) choose() (selection, error) {
	var all []int
	for column := range g.rows[0] {
		if !slices.Contains(g.excluded, column) && len(g.contents(list(column))) > 0 {
			all = append(all, column)
		}
	}
	likely := those(all, g.fitsTheFlags)
	if g.listed == nil && slices.ContainsFunc(all, g.isSuited) {
		likely = those(all, g.isSuited)
	} else if len(likely) == 0 {
		likely = all
	}
	if lists := those(likely, g.holdsLists); len(lists) > 0 {
		if at := slices.IndexFunc(lists, g.isDeck); at >= 0 && g.isWhole(list(lists[at])) {
			return list(lists[at]), nil
		}
		longest := slices.MaxFunc(lists, func(a, b int) int { return len(g.contents(list(a))) - len(g.contents(list(b))) })
		return g.complete(list(longest), all)
	}
	for _, series := range [][]int{g.series(all), g.series(likely)} {
		if len(series) > 1 && 2*len(without(series, likely...)) < len(series) {
			return g.complete(selection{columns: series}, all)
		}
	}
	if run := g.wholeRun(all); run != nil {
		return g.trimConstants(run)
	}
	if g.objects && g.given.Deck == 0 && g.listed == nil && !slices.ContainsFunc(all, g.isSuited) {
		return selection{}, nil
	}
	s := selection{columns: g.withoutIDs(likely)}
	if n := len(s.columns); n > 1 && g.hasHeader && g.hasCopies(s) && !g.isSuited(s.columns[0]) && !g.isWhole(s) {
		return s, g.doubt(s.columns[0]) // with copies, no clash would betray a column of seats or stakes
	}
	return g.complete(s, all)
}

func (g *grid) doubt(column int) error {
	return inputerr.Inputf("the column %s may hold cards; name all that do with --columns, or leave it out with --ignore %[1]s",
		phrase.Quote(g.title(column)))
}

func (g *grid) isSuited(column int) bool { return share(g.contents(list(column)), isPlaying) > 0.75 }

// declared reports whether a label can be of the deck that the flags give.
func (g *grid) declared(l label) bool {
	return g.listed[l] || g.listed == nil && l.kind == number && l.value >= 0 && l.value <= g.given.Deck && g.given.Deck > 0
}

func (g *grid) fitsTheFlags(column int) bool {
	return share(g.contents(list(column)), g.declared) >= 0.5 && !g.numbersRows(column)
}

// withoutIDs leaves out the columns that number the rows. It also leaves out those, such as times or UUIDs, whose values
// seldom repeat and are found in no other column.
func (g *grid) withoutIDs(columns []int) []int {
	inAll := countsOf(g.contents(selection{columns: columns}))
	return those(columns, func(column int) bool {
		own := g.contents(selection{columns: []int{column}})
		inOwn := countsOf(own)
		apart := share(own, func(l label) bool { return inAll[l] > inOwn[l] || g.declared(l) || isPlaying(l) }) < 0.1
		isID := g.numbersRows(column) || apart && len(own) >= 5 && 2*len(inOwn) > len(own)
		return !isID || len(columns) == 1
	})
}

// wholeRun returns the longest run of columns that holds the same cards in changing order, or nil.
func (g *grid) wholeRun(columns []int) []int {
	const mostBeside, fewestRows = 8, 3
	if g.given.WithReplacement || len(g.probe) < fewestRows {
		return nil
	}
	for beside := range min(mostBeside, len(columns)-2) + 1 {
		for before := range beside + 1 {
			run := columns[before : len(columns)-(beside-before)]
			if g.isWhole(selection{columns: run}) && slices.ContainsFunc(run, func(column int) bool { return !g.isConstant(column) }) {
				return run
			}
		}
	}
	return nil
}

// trimConstants settles whether a column that never changes, at either end of a whole deck, is a caption or a card that
// never moves.
func (g *grid) trimConstants(run []int) (selection, error) {
	moving := g.contents(selection{columns: those(run, func(column int) bool { return !g.isConstant(column) })})
	usual, size := moving[0].kind, max(g.given.Deck, 1)
	oneKind := usual != word && share(moving, func(l label) bool { return l.kind == usual }) > 0.99
	for _, end := range []func() int{func() int { return run[0] }, func() int { return run[len(run)-1] }} {
		for g.isConstant(end()) {
			l, others := g.label(g.probe[0][end()]), countsOf(g.contents(selection{columns: without(run, end())}))
			isNext := l.kind == number && others[l] == 0 && others[numberLabel(l.value-1)]+others[numberLabel(l.value+1)] > 0
			if len(run) == size || g.listed[l] || isPlaying(l) || isNext && len(run)%size == 0 {
				break
			}
			if (!oneKind || l.kind == usual) && g.listed == nil && len(run)%size == 0 {
				return selection{columns: run}, inputerr.Inputf("the column %s always holds %s; if that is a card, add --deck %d, and if not, --ignore %[1]s",
					phrase.Quote(g.title(end())), phrase.Quote(l.text), len(run))
			}
			run = without(run, end())
		}
	}
	return selection{columns: run}, nil
}

// complete adds to a selection every other column that surely holds cards of the same deal. If another column only may
// hold some, it returns an error that asks the user.
func (g *grid) complete(s selection, all []int) (selection, error) {
	var sure, doubtful []int
	for _, column := range without(all, s.columns...) {
		switch g.fits(s, column) {
		case surely:
			sure = append(sure, column)
		case perhaps:
			doubtful = append(doubtful, column)
		}
	}
	with := func(more ...int) selection {
		if len(sure)+len(more) == 0 {
			return s
		}
		return selection{slices.Sorted(slices.Values(slices.Concat(s.columns, sure, more))), s.lists}
	}
	if len(doubtful) == 0 {
		return g.dropEchoes(with())
	}
	// Columns that make a whole deck are all of it.
	tries := []selection{with(), with(doubtful...)}
	for _, column := range doubtful {
		tries = append(tries, with(column))
	}
	if at := slices.IndexFunc(tries, g.isWhole); at >= 0 && !g.isWhole(s) && !g.given.WithReplacement {
		return tries[at], nil
	}
	return with(), g.doubt(doubtful[0])
}

// dropEchoes leaves out the lists that only show other columns' cards again, as a best hand does.
func (g *grid) dropEchoes(s selection) (selection, error) {
	for _, column := range slices.Backward(s.columns) {
		rest := selection{without(s.columns, column), s.lists}
		if !s.lists || len(rest.columns) == 0 || !g.echoes(rest, column) {
			continue
		}
		if row := g.probe[0]; len(rest.columns) == 1 && len(g.labelsOf(rest, row)) == len(g.labelsIn(row[column])) &&
			len(partsOf(nil, row[column])) == len(partsOf(nil, row[rest.columns[0]])) {
			return s, g.doubt(column) // two orders of the same cards
		}
		s = rest
	}
	return s, nil
}

// A fit is how likely a column is to hold more cards of the deal.
type fit int

const (
	never fit = iota
	perhaps
	surely
)

// fits judges a column against the cards of a selection, by the kind and range of its labels and by how often they clash.
func (g *grid) fits(s selection, column int) fit {
	own, known := g.contents(selection{[]int{column}, s.lists}), g.contents(s)
	usual, inDeck := commonest(known, kindOf), share(own, g.deckOfLabels(known))
	whole := g.isWhole(s) && !g.given.WithReplacement
	_, held, byChance := g.clashes(s, column)
	switch {
	case len(known) == 0:
		return never
	case usual == playing && inDeck > 0.75 && (!whole || s.lists || held == 0):
		return surely
	case g.given.WithReplacement && inDeck > 0.75:
		return perhaps // a column that counts up, or copies another, may be a die that is rigged
	case g.given.WithReplacement:
		return never // such as the sum of the dice
	case whole && (!s.lists || !g.holdsLists(column) || commonest(own, kindOf) != usual):
		return never // a whole deck has no room for more
	case whole && (g.echoes(s, column) || g.isConstant(column) && g.isConstant(s.columns[0])):
		return surely
	case whole && g.isWhole(list(column)):
		return perhaps
	case whole || inDeck < 0.1 || usual == number && inDeck < 0.5 || g.numbersRows(column) || g.echoes(s, column):
		return never
	case inDeck < 0.9:
		return perhaps
	case g.hasCopies(s) && g.holdsLists(column), held == 0 && byChance >= 5:
		return surely
	case !g.hasCopies(s) && held >= max(5, byChance/3) && 10*len(countsOf(own)) < 8*len(countsOf(known)):
		return never // it clashes with the deal, and has a range of its own
	}
	return perhaps
}

// hasCopies reports whether the deck has several of a card, by the flags or by the rows.
func (g *grid) hasCopies(s selection) bool {
	repeats := share(g.probe, func(row []string) bool { labels := g.labelsOf(s, row); return len(countsOf(labels)) < len(labels) })
	return g.given.WithReplacement || g.given.Decks > 1 || g.listed != nil || repeats > 0.02
}

// clashes counts a column's labels, and those of them that the selection holds too: in the same row, and for a
// comparison with chance in the next.
func (g *grid) clashes(s selection, column int) (all, held, byChance int) {
	common := func(own, others []label) (count int) {
		left := countsOf(others)
		for _, l := range own {
			if left[l]--; left[l] >= 0 {
				count++
			}
		}
		return count
	}
	for i, row := range g.probe {
		own := g.labelsIn(row[column])
		all += len(own)
		held += common(own, g.labelsOf(s, row))
		byChance += common(own, g.labelsOf(s, g.probe[(i+1)%len(g.probe)]))
	}
	return all, held, byChance
}

// echoes reports whether a column's cards are always among those of the selection, and not by chance.
func (g *grid) echoes(s selection, column int) bool {
	all, held, byChance := g.clashes(s, column)
	return 20*held > 19*all && (5*byChance < 4*all || g.isWhole(s))
}

// deckOfLabels returns a test of whether a label may be of the same deck as these.
func (g *grid) deckOfLabels(known []label) func(label) bool {
	usual, set, least, most := commonest(known, kindOf), countsOf(known), 1<<62, 0
	for l := range set {
		if l.kind == number {
			least, most = min(least, l.value), max(most, l.value)
		}
	}
	return func(l label) bool {
		near := usual == number && g.listed == nil && !g.declared(numberLabel(most)) && l.value >= least-1 && l.value <= most+most/4
		return set[l] > 0 || l.kind == usual && (usual == playing || near || g.declared(l)) || g.listed[l]
	}
}

package dealfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/internal/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// maxHeadings is the most lines of title and header. More such lines are deals that cannot be read.
const maxHeadings = 20

// rows is the format of a deal a record.
type rows struct {
	records *records
	syntax  syntax
	chosen  selection
	width   int    // the cells of a usual row
	start   int    // the first record after any title and header
	header  string // its text, which comes again where files were joined
	deck    deck
	shown   int
	sizes   []int // of the lists in the chosen columns, if there are several
	sized   bool  // whether the user gave the deck's size

	faces        index
	cells, texts []string
	deal         []cards.Card
}

// blank reports whether a record is empty, a spreadsheet's empty row or note of its delimiter, or a comment.
func blank(record string) bool {
	rest := strings.TrimLeftFunc(record, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"`, r) })
	return rest == "" || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```") || textfile.DeclaredDelimiter(record) != 0 ||
		rest[0] == '#' && !notComment.MatchString(rest)
}

// notComment matches a deal's number, and a spreadsheet's errors.
var notComment = regexp.MustCompile(`^#([0-9]|N/A|[A-Z/0]+[!?])`)

// A sampled row is a record of the sample, split.
type sampled struct {
	at    int // in the sample
	cells []string
}

func newRows(records *records, given cards.Spec) (f *rows, spec cards.Spec, view cards.View, err error) {
	f = &rows{records: records, sized: given.Deck != 0}
	if f.syntax, err = syntaxOf(slices.DeleteFunc(slices.Clone(records.sample), func(r record) bool { return blank(r.text) })); err != nil {
		return nil, spec, view, err
	}
	g, line := f.findCards()
	if g == nil {
		return f, given, view, nil
	}
	deals := f.labelled(g)
	if len(deals[0]) == 0 {
		return nil, spec, view, inputerr.At("", line, inputerr.Inputf("no column holds cards; write a deck a line, with spaces or commas between its cards"))
	}
	if f.deck, err = deckOf(deals, g.agree(f.chosen), given); err != nil {
		return nil, spec, view, inputerr.At("", line, err)
	}
	f.faces, view.Labels = newIndex(f.deck), f.deck.labels()
	spec, f.shown = given, min(len(deals[0]), len(f.deck.faces)*f.deck.copies)
	spec.Deck, spec.Decks = len(f.deck.faces), f.deck.copies
	if spec.Deck < 2 {
		return nil, spec, view, inputerr.At("", line, inputerr.Inputf("the card %s is repeated, and there is no other", phrase.Quote(f.deck.faces[0].text)))
	}
	if hands := f.hands(g); hands != nil {
		view.Sorted = true
		spec, err = handsSpec(given, spec.Deck, spec.Decks, hands)
	} else if f.shown < spec.Deck*spec.Decks {
		view.Shown = f.shown
		if spec.Players > 0 && spec.Hand == 0 {
			spec.Hand = f.shown / spec.Players
		}
	}
	return f, spec, view, err
}

// findCards settles which records and cells hold the cards. It returns the usual rows and the first one's line, or
// nil if the file has no deals.
func (f *rows) findCards() (*grid, int) {
	var all []sampled
	broken := len(f.records.sample) // the first record that cannot be split, which no header may hide
	for at, r := range f.records.sample {
		if cells, err := f.syntax.split(nil, r.text); !blank(r.text) && len(cells) > 0 {
			all = append(all, sampled{at, cells})
		} else if err != nil && !blank(r.text) {
			broken = min(broken, at)
		}
	}
	if len(all) == 0 {
		return nil, 0
	}
	// Titles and headers are at the top, so the lower half says what a row is like, and which labels are cards.
	g := &grid{labels: map[string]label{}}
	lower := all[len(all)/2:]
	f.width = commonest(slices.Concat(all, lower[:1]), func(s sampled) int { return len(s.cells) })
	if !f.fill(g, lower) {
		f.fill(g, all)
	}
	f.chosen = g.choose()
	known := map[string]bool{}
	for _, deal := range f.labelled(g) {
		for _, l := range deal {
			known[l.text] = true
		}
	}
	headings := 0
	for headings < len(all)-1 && f.syntax.keys == nil && all[headings].at < broken && f.isHeading(g, all[headings:], known) {
		headings++
	}
	if headings > 0 && headings <= maxHeadings {
		last := all[headings-1]
		g.header, f.header, f.start, all = last.cells, f.records.sample[last.at].text, last.at+1, all[headings:]
	}
	if len(g.header) != f.width {
		g.header = nil
	}
	f.fill(g, all)
	f.chosen = g.choose()
	return g, f.records.sample[all[0].at].line
}

// fill makes the rows of the usual width the grid's, and reports whether there are any.
func (f *rows) fill(g *grid, candidates []sampled) bool {
	var usual [][]string
	for _, s := range candidates {
		if len(s.cells) == f.width {
			usual = append(usual, s.cells)
		}
	}
	if len(usual) > 0 {
		g.rows = usual
	}
	return len(usual) > 0
}

// isHeading reports whether the first of the rows is a title or a header rather than a deal, good or bad. Known holds
// the labels of the deals lower down.
func (f *rows) isHeading(g *grid, all []sampled, known map[string]bool) bool {
	first, model := all[0].cells, f.chosen.cards(nil, g.rows[0])
	usual := commonest(model, func(cell string) kind { return g.label(cell).kind })
	isCard := func(cell string) bool {
		l := g.label(cell)
		return known[l.text] || usual != word && l.kind == usual
	}
	if names := f.chosen.cards(nil, first); !f.chosen.lists && len(first) == f.width && numbered(names) {
		// Data frames name their columns 0, 1, 2. A dozen cards do not come in that order by chance.
		again := slices.ContainsFunc(all[1:], func(s sampled) bool { return slices.Equal(f.chosen.cards(nil, s.cells), names) })
		captioned := f.chosen.columns[0] > 0 && g.label(first[0]).kind == word && g.label(g.rows[0][0]).kind != word
		return captioned || !isCard(names[0]) || f.syntax.delimiter != 0 && len(names) >= 12 && !again
	}
	var pieces []string
	for column, cell := range first {
		if len(first) == f.width && !slices.Contains(f.chosen.columns, column) && g.label(cell).kind == number && g.counts(column) {
			return false // it has a deal's number
		}
		if isCard(cell) {
			pieces = append(pieces, cell)
		} else {
			pieces = words(pieces, cell)
		}
	}
	held := len(slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return !isCard(piece) }))
	return 2*held <= len(pieces) && 2*held <= len(model)+1
}

// labelled returns the labels of the grid's deals that have the usual length.
func (f *rows) labelled(g *grid) [][]label {
	var deals [][]label
	for _, row := range g.rows {
		var deal []label
		for _, cell := range f.chosen.cards(nil, row) {
			deal = append(deal, g.label(cell))
		}
		deals = append(deals, deal)
	}
	length := commonest(deals, func(deal []label) int { return len(deal) })
	return slices.DeleteFunc(deals, func(deal []label) bool { return len(deal) != length })
}

// hands returns the size of each hand, or nil if the records are decks in their order.
func (f *rows) hands(g *grid) []int {
	if f.chosen.lists && len(f.chosen.columns) > 1 {
		total := 0
		for _, column := range f.chosen.columns {
			f.sizes = append(f.sizes, commonest(g.rows, func(row []string) int { return len(words(nil, row[column])) }))
			total += f.sizes[len(f.sizes)-1]
		}
		f.shown = total
		return f.sizes
	}
	var deals [][]cards.Card
	for _, row := range g.rows {
		if deal, err := f.read(row); err == nil && len(deal) == f.shown {
			deals = append(deals, slices.Clone(deal))
		}
	}
	// A shuffle that only moves fixed packets leaves sorted runs too, but deals the same few over and over.
	sizes := sortedHands(deals, f.deck)
	if sizes != nil && distinct(deals, sizes[0])*sizes[0] < len(f.deck.faces)*f.deck.copies+sizes[0] {
		return nil
	}
	return sizes
}

func (f *rows) next() ([]cards.Card, int, error) {
	for {
		r, err := f.records.next()
		if err != nil {
			return nil, 0, err
		}
		if f.records.served <= f.start || blank(r.text) || r.text == f.header && !f.isDeal(r.text) {
			continue
		}
		if f.cells, err = f.syntax.split(f.cells[:0], r.text); err == nil && len(f.cells) == 0 && f.shown == 0 {
			continue
		}
		var deal []cards.Card
		if err == nil {
			deal, err = f.read(f.cells)
		}
		return deal, r.line, f.records.errorAt(r.line, err)
	}
}

// isDeal reports whether a record that was taken for the header could as well be a deal.
func (f *rows) isDeal(record string) bool {
	cells, err := f.syntax.split(nil, record)
	if err == nil {
		_, err = f.read(cells)
	}
	return err == nil
}

// read returns the faces of a row's cards. Repeats are for the caller to find.
func (f *rows) read(cells []string) ([]cards.Card, error) {
	f.texts, f.deal = f.chosen.cards(f.texts[:0], cells), f.deal[:0]
	for _, spelling := range f.texts {
		face, known := f.faces.find(spelling)
		if !known {
			return nil, f.unknown(spelling)
		}
		f.deal = append(f.deal, face)
	}
	for _, extra := range cells[min(f.width, len(cells)):] {
		if extra != "" {
			return nil, inputerr.Inputf("this line is longer than the others, which end before %s; mend or remove it", phrase.Quote(extra))
		}
	}
	// More cards than the deck has must hold a repeat, which is the clearer complaint.
	if count := len(f.deal); count != f.shown && count <= len(f.deck.faces)*f.deck.copies {
		return nil, inputerr.Inputf("this line holds %d cards, where the others hold %d; mend or remove it", count, f.shown)
	}
	for i, size := range f.sizes {
		if held := len(words(f.texts[:0], cells[min(f.chosen.columns[i], len(cells)-1)])); held != size {
			return nil, inputerr.Inputf("hand %d holds %d cards, where on the other lines it holds %d; mend or remove the line", i+1, held, size)
		}
	}
	return f.deal, nil
}

func (f *rows) unknown(spelling string) error {
	switch d := f.deck; {
	case d.playing:
		return inputerr.Inputf("%s is not a card of the deck of %d; cards are written like As, 10♥ or BJ", phrase.Quote(spelling), len(d.faces))
	case f.sized:
		return inputerr.Inputf("%s is not a card of the deck, which runs from %s to %s; mend or remove the line",
			phrase.Quote(spelling), phrase.Quote(d.faces[0].text), phrase.Quote(d.faces[len(d.faces)-1].text))
	}
	return inputerr.Inputf("%s is not one of the %d cards that other lines hold; mend the line, or if each holds only the "+
		"first cards of a deck, give its size with --deck", phrase.Quote(spelling), len(f.deck.faces))
}

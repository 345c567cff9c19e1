package dealfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// rows is the format of a deal a record.
type rows struct {
	source  *source
	options Options
	syntax  syntax
	start   int    // the first record after any title and header
	header  string // its text, which comes again where files were joined
	width   int    // the cells of a usual row
	named   bool   // the columns have a header
	ragged  bool   // they have none, and rows often differ in width

	chosen     selection
	groups     []string // the name of each chosen column's group, or ""
	others     []int    // the columns that are left out
	otherNames []string
	empty      []emptyColumn
	by         int // or -1
	deck       deck
	faces      index

	cells, texts, parts []string
	deal                deal
}

// An emptyColumn held nothing in the sample, and no flag says whether it is for cards.
type emptyColumn struct {
	at    int
	title string
}

// blank reports whether a record is empty, a spreadsheet's empty row or note of its delimiter, or a comment.
func blank(record string) bool {
	rest := strings.TrimLeftFunc(record, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"`, r) })
	return rest == "" || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```") || records.DeclaredDelimiter(record) != 0 ||
		rest[0] == '#' && !notComment.MatchString(rest)
}

// notComment matches a deal's number, and a spreadsheet's errors.
var notComment = regexp.MustCompile(`^#([0-9]|N/A|[A-Z/0]+[!?])`)

func newRows(source *source, options Options) (*rows, error) {
	f := &rows{source: source, options: options, by: -1}
	filled := those(source.sample, func(r record) bool { return !blank(r.text) })
	f.syntax = syntaxOf(filled, options)
	f.syntax.runs = findRuns(f.syntax, filled, options.Table)
	g, line, err := f.findTable()
	if g == nil {
		return f, err
	}
	source.Notes.Shape(f.syntax.name())
	err = f.findCards(g, options)
	deals := f.labelled(g)
	switch {
	case err != nil:
		return nil, err
	case len(deals) > 0 && f.isMostlyOther(g, len(deals[0])):
		return nil, errNotUnderstood
	case len(deals) == 0 && g.objects:
		err = inputerr.Inputf(`no field holds the cards; write each line as {"deck": [...]}, or name the fields with --columns`)
	case len(deals) == 0:
		err = inputerr.Inputf("no column holds cards; write a deck a line, with spaces or commas between its cards%s", source.OtherSheets())
	default:
		f.deck, err = deckOf(deals, g.isWhole(f.chosen), options.Table)
	}
	if err != nil {
		return nil, inputerr.At("", line, err)
	}
	f.deck.flat, f.faces = !f.chosen.lists, newIndex(f.deck)
	f.nameGroups(g)
	f.leaveOut(g)
	return f, nil
}

// labelled returns the labels of the grid's deals that have the usual length, or none if that is 0. A word such as None,
// or Nan for the south wind, stands for an empty seat unless it is a card of a whole deck.
func (f *rows) labelled(g *grid) [][]label {
	var deals [][]label
	whole := g.isWhole(f.chosen)
	isVacant := func(l label) bool {
		isCard := g.listed[l] || whole && strings.ContainsFunc(l.text, unicode.IsLetter)
		return isEmpty(l.text) && !isCard
	}
	for _, row := range g.rows {
		deals = append(deals, slices.DeleteFunc(g.labelsOf(f.chosen, row), isVacant))
	}
	length := commonest(deals, func(deal []label) int { return len(deal) })
	return those(deals, func(deal []label) bool { return len(deal) == length && length > 0 })
}

// isMostlyOther reports whether a deal's cards are only a small part of a line, in a file without a header. They may then
// be scraps of some other notation: st is a tag in LIN, and also the ten of spades.
func (f *rows) isMostlyOther(g *grid, cards int) bool {
	const manyOthers = 12
	others := f.width - len(f.chosen.columns)
	fixed := share(f.chosen.columns, g.isConstant) == 1 && len(g.probe) > 1
	return !f.named && len(f.options.Columns) == 0 && others > 2*cards && (fixed || others > manyOthers)
}

// leaveOut notes the columns that hold no cards.
func (f *rows) leaveOut(g *grid) {
	for column := range f.width {
		if slices.Contains(f.chosen.columns, column) {
			continue
		}
		filled := slices.ContainsFunc(g.rows, func(row []string) bool { return len(cardsOf(nil, row[column])) > 0 })
		if column != f.by && (filled || g.name(column) != "") {
			f.source.Notes.LeaveOut(cmp.Or(g.name(column), fmt.Sprint("column ", column+1)))
		}
		if !filled && column != f.by {
			f.watch(column, g.title(column))
		}
		f.others, f.otherNames = append(f.others, column), append(f.otherNames, g.name(column))
	}
}

func (f *rows) next() (deal, error) {
	for {
		r, err := f.source.next()
		if err != nil {
			return deal{}, err
		}
		if f.source.served <= f.start || blank(r.text) {
			continue
		}
		f.deal = deal{faces: f.deal.faces[:0], groups: f.deal.groups[:0], others: f.deal.others[:0], line: r.line, text: r.text}
		f.cells, f.deal.err = f.syntax.split(f.cells[:0], r.text)
		if f.deal.err == nil && len(f.cells) == 0 && f.width == 0 {
			continue
		}
		if f.deal.err == nil {
			if err := f.checkEmpty(); err != nil {
				return deal{}, f.source.errorAt(r.line, err)
			}
			f.deal.err = f.read()
		}
		if f.deal.err == nil || r.text != f.header {
			return f.deal, nil
		}
	}
}

// watch has checkEmpty look at a column, unless the flags or a whole deck rule out cards in it.
func (f *rows) watch(column int, title string) {
	ignored := slices.ContainsFunc(f.options.Ignore, func(name string) bool { return isNamed(title, name) || name == fmt.Sprint(column+1) })
	if !ignored && !f.deck.whole && len(f.options.Columns) == 0 {
		f.empty = append(f.empty, emptyColumn{column, title})
	}
}

// checkEmpty refuses cards in a column or field that held nothing in the sample.
func (f *rows) checkEmpty() error {
	for o := f.syntax.objects; o != nil && f.width < len(o.names); f.width++ {
		f.source.Notes.LeaveOut(o.names[f.width])
		f.watch(f.width, o.names[f.width])
	}
	for _, column := range f.empty {
		if column.at >= len(f.cells) || f.cells[column.at] == "" {
			continue
		}
		if share(cardsOf(nil, f.cells[column.at]), func(text string) bool { _, known := f.faces.find(text); return known }) == 1 {
			return inputerr.Inputf("the column %s was empty until here, and may hold cards; name all that do with --columns, "+
				"or leave it out with --ignore %[1]s", phrase.Quote(column.title))
		}
	}
	return nil
}

// read fills in the deal from the cells. Repeats and wrong counts are for the caller to find.
func (f *rows) read() error {
	columns, surplus := f.chosen.columns, len(f.cells)-f.width
	// With no header, the cards take up whatever a row has between the cells before them and those after.
	if last := len(columns) - 1; !f.named && surplus != 0 && (f.ragged || f.chosen.lists && last > 0) && columns[last]-columns[0] == last {
		if len(f.cells) > cards.MaxCards {
			return inputerr.Inputf("this line is past the limit of 1,024 cells; mend or remove it")
		}
		columns = nil
		for column := f.chosen.columns[0]; column <= f.chosen.columns[last]+surplus; column++ {
			columns = append(columns, column)
		}
	} else {
		if extra := strings.TrimSpace(strings.Join(f.cells[min(f.width, len(f.cells)):], " ")); extra != "" {
			return inputerr.Inputf("this line is longer than the others, which end before %s; mend or remove it", phrase.Quote(extra))
		}
		surplus = 0
	}
	cell := func(column int) string {
		if column > f.chosen.columns[0] {
			column += surplus
		}
		if column < 0 || column >= len(f.cells) {
			return ""
		}
		return f.cells[column]
	}
	for _, column := range f.others {
		f.deal.others = append(f.deal.others, cell(column))
	}
	if f.by >= 0 {
		f.deal.subset = cell(f.by)
	}
	for i, column := range columns {
		if column < len(f.cells) {
			if err := f.readCell(f.cells[column], i); err != nil {
				return err
			}
		}
	}
	if f.ragged && f.chosen.lists {
		nameBySize(f.deal.groups)
	}
	if o := f.syntax.objects; o != nil && len(f.deal.faces) == 0 && len(columns) > 0 && f.cells[columns[0]] == "" {
		return inputerr.Inputf("the field %s is missing or empty; mend or remove the line", phrase.Quote(o.names[columns[0]]))
	}
	return nil
}

// readCell adds the cards of the i-th chosen cell.
func (f *rows) readCell(cell string, i int) error {
	name := f.groups[min(i, len(f.groups)-1)]
	if !f.chosen.lists || f.options.Table.Cards != "" && strings.Contains(f.options.Table.Cards, cell) { // a name may hold spaces
		if face, known := f.faces.find(cell); known {
			f.deal.faces = append(f.deal.faces, face)
			if f.chosen.lists {
				name = groupName(name, i, 0, false)
			}
			f.addToGroup(name, 1)
			return nil
		}
	}
	if !f.chosen.lists {
		if isEmpty(cell) {
			return nil
		}
		return f.unknown(cell)
	}
	f.parts = partsOf(f.parts[:0], cell)
	if len(f.parts) > cards.MaxCards {
		return inputerr.Inputf("this line is past the limit of 1,024 groups; mend or remove it")
	}
	for at, part := range f.parts {
		f.texts = cardsOf(f.texts[:0], part)
		for _, text := range f.texts {
			face, known := f.faces.find(text)
			if !known {
				return f.unknown(text)
			}
			f.deal.faces = append(f.deal.faces, face)
		}
		f.addToGroup(groupName(name, i, at, len(f.parts) > 1 || part != cell), len(f.texts))
	}
	return nil
}

func (f *rows) addToGroup(name string, size int) {
	if last := len(f.deal.groups) - 1; last >= 0 && f.deal.groups[last].Name == name {
		f.deal.groups[last].Size += size
	} else if size > 0 {
		f.deal.groups = append(f.deal.groups, cards.Group{Name: name, Size: size})
	}
}

// groupName names a part of the i-th chosen cell, whose column may have a name.
func groupName(column string, i, part int, divided bool) string {
	switch {
	case column == "" && divided:
		return fmt.Sprint(anonymous(i), ".", part+1)
	case column == "":
		return anonymous(i)
	case divided && column == "hands":
		return fmt.Sprint("player ", part+1)
	case divided:
		return fmt.Sprint(column, " ", part+1)
	case column == "kitty":
		return "the kitty"
	}
	return column
}

// nameBySize names groups whose place in a row says little, so that a flop is the same group after any number of hands.
func nameBySize(groups []cards.Group) {
	for i := range groups {
		nth := 1
		for _, earlier := range groups[:i] {
			if earlier.Size == groups[i].Size {
				nth++
			}
		}
		groups[i].Name = fmt.Sprintf("%d-card group %d", groups[i].Size, nth)
	}
}

func (f *rows) unknown(spelling string) error {
	switch d := f.deck; {
	case d.playing:
		return inputerr.Inputf("%s is not a card of the deck of %d; cards are written like As, 10♥ or BJ", phrase.Quote(spelling), len(d.faces))
	case f.options.Table.Cards != "":
		return inputerr.Inputf("%s is not one of those that --cards lists; mend the line or the flag", phrase.Quote(spelling))
	case f.options.Table.Deck != 0:
		return inputerr.Inputf("%s is not a card of the deck, which runs from %s to %s; mend or remove the line, "+
			"or if the drum or deck may have changed here, test the deals before and after apart",
			phrase.Quote(spelling), phrase.Quote(d.faces[0].text), phrase.Quote(d.faces[len(d.faces)-1].text))
	}
	return inputerr.Inputf("%s is not one of the %d cards that other lines hold; mend the line, or if each holds only the "+
		"first cards of a deck, give its size with --deck or its cards with --cards", phrase.Quote(spelling), len(f.deck.faces))
}

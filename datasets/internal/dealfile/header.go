package dealfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxHeadings is the most lines of title and header. More such lines are deals that cannot be read.
const maxHeadings = 20

// A sampled row is a record of the sample, split.
type sampled struct {
	at    int // in the sample
	cells []string
}

// findTable settles which records are deals, and what their columns are called. It returns the usual rows and the
// first one's line, or nil if the file has no deals.
func (f *rows) findTable() (*grid, int, error) {
	var all []sampled
	broken := len(f.source.sample) // the first record that cannot be split, which no header may hide
	for at, r := range f.source.sample {
		if cells, err := f.syntax.split(nil, r.text); !blank(r.text) && len(cells) > 0 {
			all = append(all, sampled{at, cells})
		} else if err != nil && !blank(r.text) {
			broken = min(broken, at)
		}
	}
	if len(all) == 0 {
		return nil, 0, nil
	}
	g := &grid{labels: map[string]label{}, cells: map[string][]label{}, objects: f.syntax.objects != nil, given: f.options.Table}
	if g.given.Cards != "" {
		listed, err := listedDeck(g.given)
		if err != nil {
			return nil, 0, err
		}
		g.listed = map[label]bool{}
		for _, l := range listed.faces {
			g.listed[l] = true
		}
	}
	if g.isProse(all) {
		return nil, 0, errNotUnderstood
	}
	if g.objects {
		g.header, f.width = slices.Clone(f.syntax.objects.names), len(f.syntax.objects.names)
	} else {
		all = f.findHeader(g, all, broken)
	}
	f.fill(g, all, g.header != nil)
	f.ragged = g.header == nil && share(all, func(s sampled) bool { return len(s.cells) != f.width }) > 0.1
	f.named, g.hasHeader = g.header != nil, g.header != nil
	if !f.named {
		g.header = g.captions()
	}
	return g, f.source.sample[all[0].at].line, nil
}

// isProse reports whether the lines have no usual shape, and playing cards stand on some but not on most.
func (g *grid) isProse(all []sampled) bool {
	width := commonest(all, func(s sampled) int { return len(s.cells) })
	if g.objects || g.listed != nil || len(all) < 10 || share(all, func(s sampled) bool { return len(s.cells) == width }) > 0.5 {
		return false
	}
	dealt := share(all, func(s sampled) bool {
		return slices.ContainsFunc(s.cells, func(cell string) bool { return slices.ContainsFunc(g.labelsIn(cell), isPlaying) })
	})
	return dealt*float64(len(all)) > 1.5 && dealt < 0.6 // one line may be a header such as d1,d2,d3
}

// findHeader returns the rows below any title and header.
func (f *rows) findHeader(g *grid, all []sampled, broken int) []sampled {
	// Titles and headers are at the top, so the lower half says what a row is like, and which labels are cards.
	lower := all[len(all)/2:]
	f.width = commonest(slices.Concat(all, lower[:1]), func(s sampled) int { return len(s.cells) })
	if !f.fill(g, lower, false) {
		f.fill(g, all, false)
	}
	f.chosen, _ = g.choose() // a doubt is raised later, when columns have names
	known := countsOf(slices.Concat(f.labelled(g)...))
	headings := 0
	for headings < len(all)-1 && all[headings].at < broken && f.isHeading(g, all[headings:], known) {
		headings++
	}
	if headings == 0 || headings > maxHeadings {
		return all
	}
	last := all[headings-1]
	f.header, f.start = f.source.sample[last.at].text, last.at+1
	// Rows may leave out their last cells where those are empty.
	if len(last.cells) == f.width || f.syntax.delimiter != 0 && len(last.cells) > f.width &&
		slices.ContainsFunc(all[headings:], func(s sampled) bool { return len(s.cells) == len(last.cells) }) {
		g.header, f.width, headings = last.cells, len(last.cells), headings-1
	}
	for _, title := range all[:headings] {
		f.source.Notes.LeaveOutLine(f.source.sample[title.at].line)
	}
	return all[slices.IndexFunc(all, func(s sampled) bool { return s.at >= f.start }):]
}

// fill makes the rows of the usual width the grid's, or with pad all that are no wider. It reports whether there are any.
func (f *rows) fill(g *grid, candidates []sampled, pad bool) bool {
	var usual [][]string
	for _, s := range candidates {
		if len(s.cells) == f.width || pad && len(s.cells) < f.width {
			usual = append(usual, append(s.cells, make([]string, f.width-len(s.cells))...))
		}
	}
	if len(usual) > 0 {
		g.setRows(usual)
	}
	return len(usual) > 0
}

// isHeading reports whether the first of the rows is a title or a header rather than a deal, good or bad. Known holds
// the labels of the deals lower down.
func (f *rows) isHeading(g *grid, all []sampled, known map[label]int) bool {
	first, model := all[0].cells, g.labelsOf(f.chosen, g.rows[0])
	usual, own := commonest(model, kindOf), g.labelsOf(f.chosen, first)
	isCard := func(l label) bool { return known[l] > 0 || g.listed[l] || usual != word && l.kind == usual }
	if !f.chosen.lists && len(first) == f.width && countsUp(first, f.chosen.columns) {
		// Data frames name their columns 0, 1, 2. A dozen cards do not come in that order by chance.
		again := slices.ContainsFunc(all[1:], func(s sampled) bool { return slices.Equal(g.labelsOf(f.chosen, s.cells), own) })
		captioned := f.chosen.columns[0] > 0 && g.label(first[0]).kind == word && g.label(g.rows[0][0]).kind != word
		return captioned || !isCard(own[0]) || f.syntax.delimiter != 0 && len(own) >= 12 && !again
	}
	if len(first) == f.width && len(model) == 1 && len(own) == 1 && isCard(own[0]) {
		return false
	}
	var pieces []label
	for column, cell := range first {
		switch one := lastNumber.ReplaceAllString(cell, "1"); {
		case usual == playing && slices.Contains(first[:column], one) && !isCard(g.label(one)): // after s1, which is no card, s2 is a name too
			pieces = append(pieces, g.label(one))
		case len(first) == f.width && !slices.Contains(f.chosen.columns, column) && g.label(cell).kind == number && g.numbersRows(column):
			return false // it has a deal's number
		case isCard(g.label(cell)):
			pieces = append(pieces, g.label(cell))
		default:
			pieces = append(pieces, g.labelsIn(cell)...)
		}
	}
	held := len(those(pieces, isCard))
	return 2*held <= len(pieces) && 2*held <= len(model)+1
}

// countsUp reports whether cells are a run of names that count up from 0 or 1: c1, c2, c3, or 0, 1, 2.
func countsUp(cells []string, columns []int) bool {
	if len(columns) < 2 {
		return false
	}
	first, err := strconv.Atoi(digits.FindString(cells[columns[0]]))
	for i, column := range columns {
		if n, _ := strconv.Atoi(digits.FindString(cells[column])); n != first+i {
			return false
		}
	}
	return err == nil && first <= 1
}

// captions names the columns of a file with no header after the words that stand before them, as in "table 7"
// and "table=7". The flags can then name them.
func (g *grid) captions() []string {
	names := make([]string, len(g.rows[0]))
	for column, text := range g.rows[0] {
		if caption, _ := cutCaption(text); caption != "" {
			names[column] = caption
		} else if column+1 < len(names) && g.isConstant(column) && g.label(text).kind == word && !digits.MatchString(text) &&
			!g.isSuited(column+1) && !g.holdsLists(column+1) {
			names[column+1] = strings.TrimRight(text, "=#")
		}
	}
	return names
}

// findCards settles which columns hold the cards, and which the value that the log is split by.
func (f *rows) findCards(g *grid, options Options) (err error) {
	find := func(flag, name string) ([]int, error) {
		columns := g.named(name)
		if columns == nil {
			return nil, inputerr.Inputf("%s names %s, and there is no such column; %s", flag, phrase.Quote(name), g.choices())
		}
		return columns, nil
	}
	for _, name := range options.Ignore {
		g.excluded = append(g.excluded, g.named(name)...)
	}
	if options.By != "" {
		by, err := find("--by", options.By)
		if err != nil {
			return err
		}
		f.by, g.excluded = by[0], append(g.excluded, by...)
	}
	if len(options.Columns) == 0 {
		f.chosen, err = g.choose()
		return err
	}
	f.chosen = selection{lists: g.objects}
	for _, name := range options.Columns {
		columns, err := find("--columns", name)
		if err != nil {
			return err
		}
		f.chosen.columns = append(f.chosen.columns, without(columns, f.chosen.columns...)...)
		f.chosen.lists = f.chosen.lists || slices.ContainsFunc(columns, g.holdsLists)
	}
	return nil
}

func (g *grid) choices() string {
	names := those(g.header, func(name string) bool { return name != "" })
	if len(names) == 0 {
		return fmt.Sprintf("the file has no header, so give a number from 1 to %d", len(g.rows[0]))
	}
	return "the file has " + phrase.Shorten(phrase.List(names), 200)
}

var lastNumber = regexp.MustCompile(`[ _.-]*[0-9]+$`)

// nameGroups names the group of each chosen column. Columns of one card each share the group of those next to them
// whose names differ only in a last number, as flop1, flop2 and flop3 do, or else are all one list.
func (f *rows) nameGroups(g *grid) {
	f.groups = make([]string, len(f.chosen.columns))
	if !f.named {
		return
	}
	runs, uses := 0, map[string]int{}
	for i, column := range f.chosen.columns {
		f.groups[i] = g.title(column)
		if !f.chosen.lists {
			f.groups[i] = lastNumber.ReplaceAllString(f.groups[i], "")
		}
		if f.chosen.lists || i == 0 || f.groups[i] != f.groups[i-1] {
			runs++
			uses[f.groups[i]]++
		}
	}
	switch repeated := len(uses) < runs; {
	case !f.chosen.lists && (repeated || runs == len(f.groups) || uses[""] > 0):
		clear(f.groups)
	case repeated:
		for i := range f.groups {
			f.groups[i] += fmt.Sprint(" ", i+1)
		}
	}
}

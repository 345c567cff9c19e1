// Package dealfile reads people's records of card deals.
//
// A file's first few thousand records settle its layout: which cells hold the cards, what the deck is, which groups
// the cards fall into, and whether their order means anything. Every record, those first ones too, is then held
// strictly to that layout, and memory does not grow with the file.
//
// The reader infers only what the records prove. Where two readings could give different verdicts, it refuses the file
// and names the flag for each.
package dealfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Options are what the user declares about a log.
type Options struct {
	records.Options
	Table   cards.Spec // its nonzero fields
	Ordered bool       // the order on a line is the order dealt, however it looks
	Columns []string   // only these hold cards
	By      string     // the column whose value Subset gives
	SkipBad bool
}

// A Reader gives a file's deals one by one.
type Reader struct {
	Rules *cards.Rules
	View  cards.View

	options Options
	source  *source
	format  format
	sample  []deal // read to settle the layout, and not yet given
	layout  layout
	twice   *twiceFinder
	at      deal // the last one given, with its groups if they are not the usual ones
	unasked bool // it has such groups, and the caller has not asked for them

	count, uneven int64
	dropped       row.Dropped
	badLines      []string // the first few

	order, listed cards.Order
	copies        []cards.Order // by face, its cards in the fresh deck
	used          []int         // by face, in the deal at hand
	dealt         []int
}

// mostBadLines is how many of the skipped lines the summary names.
const mostBadLines = 10

// A deal is what one record says. Its slices last until the next.
type deal struct {
	faces  []cards.Card
	groups []cards.Group // as the file divides the faces; none is empty
	line   int
	text   string   // the whole row, or for a bridge board its number and its hands
	others []string // the cells that hold no cards
	subset string
	err    error // why the record cannot be read

	isBoard bool // of bridge, which is played at several tables
}

func (d deal) clone() deal {
	d.faces, d.groups, d.others = slices.Clone(d.faces), slices.Clone(d.groups), slices.Clone(d.others)
	return d
}

// A format turns records into deals.
type format interface {
	// next returns io.EOF after the last deal. Any other error ends the file too.
	next() (deal, error)
}

// Open reads enough of a file to settle its layout. The name is for errors. A file with no deals is not an error.
func Open(input io.Reader, name string, options Options) (*Reader, error) {
	if options.Table.WithReplacement {
		if _, err := cards.NewRules(options.Table); err != nil {
			return nil, err
		}
	}
	source, err := newSource(input, name, options.Options)
	if err != nil {
		return nil, err
	}
	r := &Reader{options: options, source: source}
	d, err := r.readSample()
	if err == nil {
		err = r.settle(d)
	}
	if err != nil {
		return nil, source.errorAt(0, err)
	}
	return r, nil
}

// readSample chooses the file's format, reads the first deals, and returns their deck.
func (r *Reader) readSample() (_ deck, err error) {
	if slices.ContainsFunc(r.source.sample, func(r record) bool { return linDeal.MatchString(r.text) }) {
		return deck{}, errNotUnderstood
	}
	if isPBN(r.source.sample) {
		p, err := newPBN(r.source, r.options)
		if err != nil {
			return deck{}, err
		}
		return playingDeck(52, 1), r.use(p)
	}
	f, err := newRows(r.source, r.options)
	if err == nil {
		err = r.use(f)
	}
	if err != nil {
		return deck{}, err
	}
	if h := findHandRows(f, r.sample); h != nil {
		r.source.Notes.Assume("that the rows under one " + h.idName() + " are one deal")
		f.deck.flat, err = false, r.use(h)
	}
	return f.deck, err
}

// linDeal matches the tag that deals a board in the LIN notation of bridge.
var linDeal = regexp.MustCompile(`(?i)(^|\|)md\|[1-4]?S`)

var errNotUnderstood = inputerr.Inputf("most of this file is not cards, as in a poker room's hand history or bridge's LIN notation; " +
	"give each deal's cards on a line of their own, such as As Kd|2c 7h 9d, or give bridge deals as PBN")

// use makes a format the file's, and takes the sample from it.
func (r *Reader) use(f format) error {
	r.format, r.sample = f, nil
	for size := 0; len(r.sample) < sampleRecords && size < sampleBytes/4; {
		next, err := f.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		r.sample, size = append(r.sample, next.clone()), size+len(next.faces)
	}
	return nil
}

func (r *Reader) settle(d deck) (err error) {
	good := those(r.sample, func(d deal) bool { return d.err == nil && len(d.faces) > 0 })
	if by := r.options.By; by != "" && share(good, func(d deal) bool { return d.subset == "" }) == 1 {
		return inputerr.Inputf("--by names %s, and none of the first deals has a value for it; give a column, a field or a PBN tag", phrase.Quote(by))
	}
	if r.layout, err = newLayout(good, d, r.options); err != nil {
		return err
	}
	if r.Rules, err = cards.NewRules(r.layout.spec); err != nil {
		return err
	}
	r.View, r.twice, r.dealt = r.layout.view, newTwiceFinder(good), r.Rules.Dealt()
	if r.options.Table.WithReplacement {
		return nil
	}
	size := r.Rules.Size()
	r.View.Alike = r.Rules.Faces() < size
	r.order, r.copies, r.used = make(cards.Order, size), make([]cards.Order, r.Rules.Faces()), make([]int, r.Rules.Faces())
	for card := range size {
		r.copies[r.Rules.Face(card)] = append(r.copies[r.Rules.Face(card)], uint16(card))
	}
	return nil
}

// Next returns the next deal, which lasts until the next call, or io.EOF after the last. With replacement,
// a deal lists the faces that were drawn.
func (r *Reader) Next() (cards.Order, error) {
	if r.unasked { // to test that deal as if it had the usual groups would give a wrong verdict
		return nil, r.source.Errorf(r.at.line, "this deal's groups are not the usual ones, and the program did not ask the reader for them")
	}
	for {
		var err error
		if len(r.sample) > 0 {
			r.at, r.sample = r.sample[0], r.sample[1:]
		} else if r.at, err = r.format.next(); err != nil {
			return nil, err
		}
		switch order, err := r.arrange(&r.at); {
		case err != nil && !r.options.SkipBad:
			return nil, r.source.errorAt(r.at.line, err)
		case err != nil:
			if r.dropped.Unreadable++; len(r.badLines) < mostBadLines {
				r.badLines = append(r.badLines, strconv.Itoa(r.at.line))
			}
		case !r.twice.again(r.at):
			r.count++
			if r.unasked = r.at.groups != nil; r.unasked {
				r.uneven++
			}
			return order, nil
		case r.at.isBoard:
			r.dropped.SameBoard++
		default:
			r.dropped.LoggedTwice++
		}
	}
}

// Groups returns nil if the last deal had the groups of the Rules. Otherwise, as when a seat was empty, it returns the
// deal's own, which lie one after another from the top of its order and last until the next call of Next.
// A caller that may meet such deals must ask after each, or the next call of Next is an error.
func (r *Reader) Groups() []cards.Group {
	r.unasked = false
	return r.at.groups
}

// Line returns the line on which the last deal starts.
func (r *Reader) Line() int { return r.at.line }

// Subset returns the last deal's value in the column by which the log is split.
func (r *Reader) Subset() string { return cmp.Or(r.at.subset, "(none)") }

// Dropped counts the rows that have been passed over so far.
func (r *Reader) Dropped() row.Dropped { return r.dropped }

// Summary says in one line what has been read, what was assumed and what was left out.
func (r *Reader) Summary() string {
	summary := r.source.Notes.Summary(phrase.Count(r.count, "deal") + r.layout.describe(r.Rules))
	if r.uneven > 0 {
		summary += fmt.Sprintf("; %s had other groups", phrase.Count(r.uneven, "deal"))
	}
	if n := r.dropped.LoggedTwice; n > 0 {
		summary += fmt.Sprintf("; counted once %s logged twice, the same in every column", phrase.Count(n, "row"))
	}
	if n := r.dropped.SameBoard; n > 0 {
		summary += fmt.Sprintf("; counted once %s that came again under the same number", phrase.Count(n, "board"))
	}
	if n, lines := r.dropped.Unreadable, r.badLines; n > 0 {
		if n > mostBadLines {
			lines = append(slices.Clip(lines), "more")
		}
		summary += fmt.Sprintf("; skipped %s that could not be read: %s", phrase.Count(n, "line"), phrase.List(lines))
	}
	return summary
}

// arrange checks a deal and returns its order. It leaves the deal's groups nil if they are the usual ones.
func (r *Reader) arrange(d *deal) (_ cards.Order, err error) {
	if d.err != nil {
		return nil, d.err
	}
	if r.options.Table.WithReplacement {
		return r.listDraws(d)
	}
	// More cards than the deck has must hold a repeat, which is the clearer complaint.
	if len(d.faces) <= len(r.order) {
		if d.groups, err = r.layout.fit(d); err != nil {
			return nil, err
		}
	}
	clear(r.used)
	r.listed = r.listed[:0]
	for _, face := range d.faces {
		if r.used[face] == len(r.copies[face]) {
			return nil, r.repeated(face)
		}
		r.listed = append(r.listed, r.copies[face][r.used[face]])
		r.used[face]++
	}
	if r.View.Sorted {
		return r.dealBack(d.groups), nil
	}
	return r.listed, nil
}

func (r *Reader) listDraws(d *deal) (cards.Order, error) {
	switch count := len(d.faces); {
	case count == 0 || count > cards.MaxCards:
		return nil, inputerr.Inputf("this line holds %s, and must hold from 1 up to the limit of 1,024; mend or remove it", phrase.Count(count, "draw"))
	case !r.layout.uneven && count != r.Rules.Size():
		return nil, inputerr.Inputf("this line holds %s, but the flags say %d; mend the line or the flags", phrase.Count(count, "draw"), r.Rules.Size())
	}
	d.groups, r.listed = nil, r.listed[:0]
	for _, face := range d.faces {
		r.listed = append(r.listed, uint16(face))
	}
	return r.listed, nil
}

func (r *Reader) repeated(face cards.Card) error {
	name := phrase.Quote(r.View.Name(r.Rules, face))
	switch copies := len(r.copies[face]); {
	case copies > 1:
		return inputerr.Inputf("the card %s is repeated more than the %d times that the deck holds it; mend or remove the line", name, copies)
	case r.Rules.Playing() && r.View.Labels == nil:
		return inputerr.Inputf("the card %s is repeated; mend the line, or give --decks if several decks are shuffled together, "+
			"--with-replacement if each card is drawn from a full deck, or --ignore for a column that holds something else", name)
	}
	return inputerr.Inputf("the card %s is repeated; for dice or other independent draws add --with-replacement, for balls from two drums "+
		"test one drum at a time with --columns, for a deck with copies list them with --cards, and --ignore a column that holds no cards", name)
}

// dealBack turns the listed cards into the one deck that deals them, with each group and the stock in the fresh order.
func (r *Reader) dealBack(own []cards.Group) cards.Order {
	for face, copies := range r.copies {
		r.listed = append(r.listed, copies[r.used[face]:]...)
	}
	groups, rest := own, r.listed
	if own == nil {
		groups = r.layout.usual
	}
	for _, g := range groups {
		slices.Sort(rest[:g.Size])
		rest = rest[g.Size:]
	}
	slices.Sort(rest)
	if own != nil {
		return r.listed
	}
	for i, card := range r.listed {
		r.order[r.dealt[i]] = card
	}
	return r.order
}

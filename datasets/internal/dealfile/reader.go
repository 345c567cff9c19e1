// Package dealfile reads people's records of card deals.
//
// A file's first few thousand records settle its layout: which cells hold the cards, what the deck is, which groups
// the cards fall into, and whether their order means anything. Every record, those first ones too, is then held
// strictly to that layout, so a wrong inference ends in an error that names a line, and memory does not grow with the file.
package dealfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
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
	Uneven  bool // deals may differ in their groups, since the caller asks for each deal's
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
	logged  *loggedDeals
	at      deal // the last one given, with its groups if they are not the usual ones

	count, twice, uneven, bad int64
	badLines                  []string // the first few

	order, listed cards.Order
	copies        []cards.Order // by face, its cards in the fresh deck
	used          []int         // by face, in the deal at hand
	dealt         []int
}

// A deal is what one record says. Its slices last until the next.
type deal struct {
	faces  []cards.Card
	groups []cards.Group // as the file divides the faces; none is empty
	line   int
	others []string // the cells that may identify it
	subset string
	err    error // why the record cannot be read
}

func (d deal) clone() deal {
	d.faces, d.groups, d.others = slices.Clone(d.faces), slices.Clone(d.groups), slices.Clone(d.others)
	return d
}

// A format turns records into deals.
type format interface {
	// next returns io.EOF after the last deal. Any other error ends the file too.
	next() (deal, error)
	// identify chooses which of a deal's other cells make its id, given the first deals.
	identify(sample []deal) *loggedDeals
}

// Open reads enough of a file to settle its layout. The name is for errors. A file with no deals is not an error.
func Open(input io.Reader, name string, options Options) (*Reader, error) {
	source, err := newSource(input, name, options.Options)
	if err != nil {
		return nil, err
	}
	r := &Reader{options: options, source: source}
	d := playingDeck(52, 1)
	if isPBN(source.sample) {
		r.format, err = newPBN(source, options)
	} else {
		r.format, d, err = newRows(source, options)
	}
	if err == nil {
		r.sample, err = sampleOf(r.format)
	}
	if f, isRows := r.format.(*rows); err == nil && isRows {
		if h := findHandRows(f, r.sample); h != nil {
			source.Notes.Assume("that the rows under one " + h.idName() + " are one deal")
			r.format, d.flat = h, false
			r.sample, err = sampleOf(h)
		}
	}
	if err == nil {
		err = r.settle(d)
	}
	if err != nil {
		return nil, source.errorAt(0, err)
	}
	return r, nil
}

// sampleOf returns the first deals.
func sampleOf(f format) (sample []deal, _ error) {
	for size := 0; len(sample) < sampleRecords && size < sampleBytes/4; {
		next, err := f.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		sample, size = append(sample, next.clone()), size+len(next.faces)
	}
	return sample, nil
}

func (r *Reader) settle(d deck) (err error) {
	good := slices.DeleteFunc(slices.Clone(r.sample), func(d deal) bool { return d.err != nil })
	if by := r.options.By; by != "" && share(good, func(d deal) bool { return d.subset == "" }) == 1 {
		return inputerr.Inputf("--by names %s, and none of the first deals has a value for it; give a column, a field or a PBN tag", phrase.Quote(by))
	}
	if r.layout, err = newLayout(good, d, r.options); err != nil {
		return err
	}
	if r.Rules, err = cards.NewRules(r.layout.spec); err != nil {
		return err
	}
	size := r.Rules.Size()
	r.View, r.logged, r.dealt = r.layout.view, r.format.identify(good), r.Rules.Dealt()
	r.View.Alike = r.Rules.Faces() < size
	r.order, r.copies, r.used = make(cards.Order, size), make([]cards.Order, r.Rules.Faces()), make([]int, r.Rules.Faces())
	for card := range size {
		r.copies[r.Rules.Face(card)] = append(r.copies[r.Rules.Face(card)], uint16(card))
	}
	return nil
}

// Next returns the next deal, which lasts until the next call, or io.EOF after the last.
func (r *Reader) Next() (cards.Order, error) {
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
			r.skip(r.at.line)
		case r.logged.again(r.at.others, order):
			r.twice++
		default:
			r.count++
			if r.at.groups != nil {
				r.uneven++
			}
			return order, nil
		}
	}
}

func (r *Reader) skip(line int) {
	const mostNamed = 10
	r.bad++
	if r.bad <= mostNamed {
		r.badLines = append(r.badLines, strconv.Itoa(line))
	} else if r.bad == mostNamed+1 {
		r.badLines = append(r.badLines, "more")
	}
}

// Groups returns nil if the last deal had the groups of the Rules. Otherwise, as when a seat was empty, it returns the
// deal's own, which lie one after another from the top of its order and last until the next call of Next.
func (r *Reader) Groups() []cards.Group { return r.at.groups }

// Line returns the line on which the last deal starts.
func (r *Reader) Line() int { return r.at.line }

// Subset returns the last deal's value in the column by which the log is split.
func (r *Reader) Subset() string { return cmp.Or(r.at.subset, "(none)") }

// Skipped returns how many lines could not be read so far, and were passed over.
func (r *Reader) Skipped() int64 { return r.bad }

// Summary says in one line what has been read, what was assumed and what was left out.
func (r *Reader) Summary() string {
	summary := r.source.Notes.Summary(phrase.Count(r.count, "deal") + r.layout.describe(r.Rules))
	if r.uneven > 0 {
		summary += fmt.Sprintf("; %s had other groups", phrase.Count(r.uneven, "deal"))
	}
	if r.twice > 0 {
		summary += fmt.Sprintf("; counted once %s logged twice, as the same deal under the same %s", phrase.Count(r.twice, "row"), r.logged.name)
	}
	if r.bad > 0 {
		summary += fmt.Sprintf("; skipped %s that could not be read: %s", phrase.Count(r.bad, "line"), phrase.List(r.badLines))
	}
	return summary
}

// arrange checks a deal and returns its order. It leaves the deal's groups nil if they are the usual ones.
func (r *Reader) arrange(d *deal) (_ cards.Order, err error) {
	if d.err != nil {
		return nil, d.err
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

func (r *Reader) repeated(face cards.Card) error {
	name := phrase.Quote(r.View.Name(r.Rules, face))
	switch copies := len(r.copies[face]); {
	case copies > 1:
		return inputerr.Inputf("the card %s is repeated more than the %d times that the deck holds it; mend or remove the line", name, copies)
	case len(r.layout.usual) > 1:
		return inputerr.Inputf("the card %s is repeated; a deck holds each card once (--decks and --cards are for copies, "+
			"and --ignore for a column that shows cards again)", name)
	}
	return inputerr.Inputf("the card %s is repeated; a deck holds each card once (--decks is for several decks, and --cards for uneven copies)", name)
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

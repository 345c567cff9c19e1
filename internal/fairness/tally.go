package fairness

import (
	"encoding/binary"
	"errors"

	"github.com/puzzlemill/puzzlemill/internal/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Tally counts decks. No count exceeds their number, so none overflows. It belongs to one goroutine.
type Tally struct {
	battery *Battery
	decks   int64
	// tables holds each test's counts, or nil. With n cards:
	//
	//	position      [position*n + card]; always kept, and seat is derived from it
	//	permutations  by the order's rank
	//	adjacency     [card*n + the next card]
	//	pairOrder     [a*n + b] for a < b, the decks with b before a
	//	serial        [position*n + where the card lay in the deck before]
	//	suitShape     [player*(hand²+1) + the sum of the squares of the suit lengths]
	//	the others    by value
	tables [numTests][]uint64
	// recent holds the last decks' counts for position, adjacency and serial, in cells small enough that all three
	// tables stay in the processor's first cache. No deck raises a cell twice.
	recent    [numTests][]uint16
	unflushed int // decks in recent

	pairs       *pairCounter
	inverts     bool        // whether any test needs where
	where, last cards.Order // each card's position in this deck, and in the one before
	follows     bool        // whether there was one before
	suits       []uint32    // for each card, 1 in its suit's byte

	labeller          *randstream.Stream
	renamed, labelled cards.Order
}

// NewTally returns a tally of no decks.
func (b *Battery) NewTally() *Tally {
	n, spec := b.size, b.setup.Rules.Spec()
	t := &Tally{
		battery: b,
		inverts: b.runs(rising) || b.runs(fixedPoints) || b.runs(cycles) || b.runs(parity) || b.runs(serial),
		where:   make(cards.Order, n), last: make(cards.Order, n),
	}
	for test, cells := range [numTests]int{
		adjacency: n * n, pairOrder: n * n, serial: n * n, rising: n + 1, fixedPoints: n + 1, cycles: n + 1, parity: 2,
		inversions: n*(n-1)/2 + 1, suitShape: spec.Players * (spec.Hand*spec.Hand + 1),
	} {
		if cells > 0 && b.chosen[test] && b.skipped[test] == "" {
			t.tables[test] = make([]uint64, cells)
		}
	}
	t.tables[position] = make([]uint64, b.setup.Shown*n)
	for _, test := range []test{position, adjacency, serial} {
		if t.tables[test] != nil {
			t.recent[test] = make([]uint16, len(t.tables[test]))
		}
	}
	if b.runs(permutations) || b.listsOrders() {
		t.tables[permutations] = make([]uint64, factorial(n))
	}
	if b.runs(pairOrder) || b.runs(inversions) {
		t.pairs = newPairCounter(n)
	}
	if b.runs(suitShape) {
		t.suits = make([]uint32, n)
		for card := range t.suits {
			t.suits[card] = 1 << (8 * cards.Card(card%b.faces).Suit()) // a joker shifts out
		}
	}
	if b.setup.Alike && b.whole() {
		t.labeller, t.renamed, t.labelled = randstream.New("copies"), make(cards.Order, n), make(cards.Order, n)
	}
	return t
}

// TallyBytes returns about the most memory that a tally takes: for each of n² cells, 32 bytes in four tables, 6 in
// recent, 4 for the inversions and 15 for the pairs' columns.
func (b *Battery) TallyBytes() int64 { return int64(b.size) * int64(b.size) * 57 }

// Follow says which deck comes just before the next one added, without counting it; nil says that none does. A range
// of decks that starts so gives the serial test the same pairs as an unbroken run.
func (t *Tally) Follow(before cards.Order) {
	t.follows = before != nil
	invert(t.last, before)
}

// label tells the copies of each card apart at random. A uniform arrangement of faces so becomes a uniform order,
// which the tests' laws assume; numbering the copies as they come would not.
func (t *Tally) label(deck cards.Order) cards.Order {
	b, renamed := t.battery, t.renamed
	for card := range renamed {
		face := card % b.faces
		other := face + b.faces*t.labeller.Below(card/b.faces+1)
		renamed[card] = renamed[other]
		renamed[other] = uint16(card)
	}
	for i, card := range deck {
		t.labelled[i] = renamed[card]
	}
	return t.labelled
}

// flush brings the tables up to date with recent and pairs.
func (t *Tally) flush() {
	for test, recent := range t.recent {
		for i, count := range recent {
			t.tables[test][i] += uint64(count)
		}
		clear(recent)
	}
	t.unflushed = 0
	if t.tables[pairOrder] != nil {
		t.pairs.drain(t.tables[pairOrder])
	}
}

// Merge adds the counts of another tally of the same battery.
func (t *Tally) Merge(other *Tally) {
	other.flush()
	t.decks += other.decks
	for test, table := range other.tables {
		for i, count := range table {
			t.tables[test][i] += count
		}
	}
}

// Encode writes the number of decks, then each table's length and counts, all as varints. A zero is followed
// by the number of zeros that come straight after it.
func (t *Tally) Encode() []byte {
	t.flush()
	data := binary.AppendUvarint(nil, uint64(t.decks))
	for _, table := range t.tables {
		data = binary.AppendUvarint(data, uint64(len(table)))
		for i := 0; i < len(table); i++ {
			data = binary.AppendUvarint(data, table[i])
			if table[i] == 0 {
				first := i
				for i+1 < len(table) && table[i+1] == 0 {
					i++
				}
				data = binary.AppendUvarint(data, uint64(i-first))
			}
		}
	}
	return data
}

var errDamaged = errors.New("the stored counts of deals are damaged, or belong to another job")

// MergeEncoded adds the counts that a tally of the same battery wrote. After an error the tally is of no use.
func (t *Tally) MergeEncoded(data []byte) error {
	intact := true
	read := func(most uint64) uint64 {
		value, width := binary.Uvarint(data)
		if intact = intact && width > 0 && value <= most; !intact {
			return 0
		}
		data = data[width:]
		return value
	}
	decks := read(1 << 62)
	for _, table := range t.tables {
		if cells := uint64(len(table)); read(cells) != cells {
			return errDamaged
		}
		for i := 0; i < len(table) && intact; i++ {
			count := read(decks)
			table[i] += count
			if count == 0 {
				i += int(read(uint64(len(table) - 1 - i)))
			}
		}
	}
	if !intact || len(data) > 0 {
		return errDamaged
	}
	t.decks += int64(decks)
	return nil
}

func factorial(n int) int {
	product := 1
	for i := range n {
		product *= i + 1
	}
	return product
}

package fairness

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// A tally has a table for each test, and one more for together.
const (
	sharedPairs = numTests
	numTables   = numTests + 1
)

// A Tally counts decks. No count exceeds their number, so none overflows. It belongs to one goroutine.
type Tally struct {
	battery *Battery
	decks   int64
	// tables holds each test's counts, or nil. With n cards:
	//
	//	position      [position*n + card]; kept unless the view is sorted, and seat is derived from it
	//	permutations  by the order's rank
	//	adjacency     [card*n + the next card], where the first follows the last; also kept for clumps
	//	clumps        by face, the decks that begin and end with it
	//	pairOrder     [a*n + b] for a < b, the decks with b before a
	//	serial        [position*n + where the card lay in the deck before]
	//	sharedPairs   [a*n + b] for a < b, the deals with both in one group
	//	of hands      the strata of the rules' groups, end to end
	//	the others    by value
	tables [numTables][]uint64
	// recent holds the last decks' counts for position, adjacency and serial, in cells small enough that all three
	// tables stay in the processor's first cache. No deck raises a cell twice.
	recent    [numTests][]uint16
	unflushed int // decks in recent

	pairs       *pairCounter
	inverts     bool          // whether any test needs where
	where, last cards.Order   // each card's position in this deck, and in the one before
	follows     bool          // whether there was one before
	groups      *groupCounter // nil if no test needs it
	draws       *drawCounter  // for draws with replacement, in the place of all else

	labeller          *randstream.Stream
	history           int64 // a hash of the decks so far
	renamed, labelled cards.Order
	copies            []cards.Order // by face, the cards renamed so far
}

// NewTally returns a tally of no decks.
func (b *Battery) NewTally() *Tally {
	if b.replaces() {
		return &Tally{battery: b, draws: b.newDrawCounter()}
	}
	n := b.size
	t := &Tally{
		battery: b,
		inverts: b.runs(rising) || b.runs(fixedPoints) || b.runs(cycles) || b.runs(parity) || b.runs(serial),
		where:   make(cards.Order, n), last: make(cards.Order, n),
	}
	for test, cells := range [numTests]int{
		adjacency: n * n, pairOrder: n * n, serial: n * n, rising: n + 1, fixedPoints: n + 1, cycles: n + 1, parity: 2,
		inversions: n*(n-1)/2 + 1, clumps: b.faces,
	} {
		if cells > 0 && b.chosen[test] && b.skipped[test] == "" {
			t.tables[test] = make([]uint64, cells)
		}
	}
	if b.runs(clumps) && !b.runs(adjacency) {
		t.tables[adjacency] = make([]uint64, n*n)
	}
	if !b.setup.Sorted {
		t.tables[position] = make([]uint64, b.setup.Shown*n)
	}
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
	if b.countsRanks || b.runs(suitShape) || b.runs(together) || b.runs(overlap) || b.runs(seat) && b.setup.Sorted {
		t.countGroups()
	}
	if b.setup.Alike && (b.whole() || b.runs(together)) {
		t.labeller, t.renamed, t.labelled = randstream.New("copies"), make(cards.Order, n), make(cards.Order, b.setup.Shown)
		t.copies = make([]cards.Order, b.faces)
	}
	return t
}

// countGroups lays the strata of the rules' groups in the tables, so that they are merged and stored with the rest.
func (t *Tally) countGroups() {
	t.groups = newGroupCounter(t.battery)
	var cells [numTests]int
	for _, s := range t.groups.strata {
		cells[s.test] += len(s.counts)
	}
	for _, s := range t.groups.strata {
		table := slices.Grow(t.tables[s.test], cells[s.test]-len(t.tables[s.test]))
		t.tables[s.test] = append(table, s.counts...)
		s.counts = t.tables[s.test][len(table):]
	}
	if t.groups.sharing != nil {
		t.tables[sharedPairs] = make([]uint64, t.battery.size*t.battery.size)
	}
}

// TallyBytes returns about the most memory that a tally takes. For each of n² cells, the tests of order take 32 bytes
// in four tables, 6 in recent, 4 for the inversions and 15 for the pairs' columns. Those of hands take 8 and 15.
func (b *Battery) TallyBytes() int64 {
	if b.replaces() {
		return int64(8*b.faces*(2*b.faces+b.size+2*gapShares)) + 48<<10
	}
	perCell := 0
	if !b.setup.Sorted {
		perCell += 57
	}
	if len(b.dealtGroups) > 0 {
		perCell += 23
	}
	return int64(b.size*b.size*perCell) + 16<<10
}

// Follow says which deck comes just before the next one added, without counting it; nil says that none does. A range
// of decks that starts so gives the serial and overlap tests the same pairs as an unbroken run.
func (t *Tally) Follow(before cards.Order) {
	t.follows = before != nil
	invert(t.last, before)
	if t.groups != nil {
		t.groups.follows = t.follows
		if t.follows {
			t.groups.gather(before, nil)
		}
	}
}

// label tells the copies of each card apart at random. A uniform arrangement of faces so becomes a uniform order,
// which the tests' laws assume; numbering the copies as they come would not. The choices are seeded by the decks so far:
// fixed ones would add the same noise to every log, and with many copies that noise is most of a statistic.
func (t *Tally) label(deck cards.Order) cards.Order {
	t.history = extend(t.history, deck)
	t.labeller.Start(t.history, 0)
	renamed := t.renamed
	for face := range t.copies {
		t.copies[face] = t.copies[face][:0]
	}
	for card, face := range t.battery.face {
		t.copies[face] = append(t.copies[face], uint16(card))
		other := t.copies[face][t.labeller.Below(len(t.copies[face]))]
		renamed[card] = renamed[other]
		renamed[other] = uint16(card)
	}
	for i, card := range deck {
		t.labelled[i] = renamed[card]
	}
	return t.labelled
}

// extend adds a deck to a hash of those before it.
func extend(history int64, deck cards.Order) int64 {
	for _, card := range deck {
		history = 1_000_003*history + int64(card) + 1
	}
	return history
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
	if t.tables[sharedPairs] != nil {
		t.groups.sharing.drain(t.tables[sharedPairs])
	}
}

// Merge adds the counts of another tally of the same battery. All its decks must have had the rules' groups.
func (t *Tally) Merge(other *Tally) {
	other.flush()
	t.decks += other.decks
	for test, table := range other.tables {
		for i, count := range table {
			t.tables[test][i] += count
		}
	}
}

// stored returns the tables to encode. Each format added tests, and a job that chose none of a format's new ones has the
// tables of the format before.
func (t *Tally) stored() [][]uint64 {
	switch chosen := t.battery.chosen; {
	case chosen[clumps]:
		return t.tables[:]
	case slices.Contains(chosen[sets:], true):
		return append(t.tables[:clumps:clumps], t.tables[sharedPairs])
	}
	return t.tables[:sets]
}

// Encode writes the number of decks, then each table's length and counts, all as varints. A zero is followed
// by the number of zeros that come straight after it.
func (t *Tally) Encode() []byte {
	t.flush()
	data := binary.AppendUvarint(nil, uint64(t.decks))
	for _, table := range t.stored() {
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
	for _, table := range t.stored() {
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

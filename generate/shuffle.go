package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// shuffleBlock is the number of consecutive deals that share one start of the stream, which costs as much as two
// shuffles. Every seed's deals rest on it.
const shuffleBlock = 64

// maxChain is the most shufflers that + may join.
const maxChain = 16

// A Shuffler gives the orders of one job's deals, each from a fresh deck. It belongs to one goroutine.
type Shuffler struct {
	random       *randstream.Stream
	reseeded     *randstream.Stream // the small-seeded generator of seeded:B
	chain        []shuffleStep
	fresh, order cards.Order
	next         int64 // the deal after the last one drawn

	block   *uniformBlock // nil unless the chain is Fisher-Yates alone
	batches []swapBatch
	spare   cards.Order
	keys    []keyedCard
	table   *cardTable // nil unless a dealer is rigged
	bounds  []float64  // with replacement: by face, the sum of the rates up to its own
}

// A shuffleStep is one shuffler of a chain, with the number after its colon, or 0.
type shuffleStep struct {
	*shuffleKind
	number int
}

// A shuffleKind is a shuffler that a recipe can name.
type shuffleKind struct {
	name     string
	apply    func(s *Shuffler, number int)
	counts   string // what its number counts; empty if it takes none
	most     int
	optional bool
	check    func(*cardTable) error // of a rigged dealer: whether it can work at a table
}

const rigShare = "deals in 100"

var shuffleKinds = []shuffleKind{
	{name: "fisher-yates", apply: (*Shuffler).fisherYates},
	{name: "random-key", apply: (*Shuffler).randomKey, counts: "keys", most: 1<<31 - 1, optional: true},
	{name: "sort-insertion", apply: (*Shuffler).sortInsertion},
	{name: "sort-v8", apply: (*Shuffler).sortV8},
	{name: "swaps", apply: (*Shuffler).swaps, counts: "swaps", most: 100_000},
	{name: "swap-any", apply: (*Shuffler).swapAny},
	{name: "sattolo", apply: (*Shuffler).sattolo},
	{name: "riffle", apply: (*Shuffler).riffle, counts: "riffles", most: 1000},
	{name: "overhand", apply: (*Shuffler).overhand, counts: "shuffles", most: 10_000},
	{name: "cut", apply: (*Shuffler).cut},
	{name: "modulo", apply: (*Shuffler).modulo, counts: "bits", most: 64},
	{name: "seeded", apply: (*Shuffler).seeded, counts: "bits", most: 64},
	{name: "bombs", apply: (*Shuffler).addBomb, counts: rigShare, most: 100, check: (*cardTable).checkBombs},
	{name: "action-flop", apply: (*Shuffler).actionFlop, counts: rigShare, most: 100, check: (*cardTable).checkActionFlop},
	{name: "favoured-seat", apply: (*Shuffler).favoredSeat, counts: rigShare, most: 100, check: (*cardTable).checkFavoredSeat},
}

// NewShuffler returns the shuffler that shuffle names: "fisher-yates", or a chain such as "riffle:7+cut".
// Only fisher-yates is exactly uniform. The others model what people write or do by hand, faults included, or a dealer
// who rigs a percentage of the deals, as "bombs:5" does. A chain that starts with one gets a fair shuffle first.
func NewShuffler(seed, job string, rules *cards.Rules, shuffle string) (*Shuffler, error) {
	size := rules.Size()
	s := &Shuffler{
		random: randstream.New(seed, job), reseeded: randstream.New(seed, job, "seeded"),
		fresh: make(cards.Order, size), order: make(cards.Order, size), spare: make(cards.Order, size),
		batches: swapBatches(size), keys: make([]keyedCard, size),
	}
	for i := range s.fresh {
		s.fresh[i] = uint16(i)
	}
	if rules.Spec().WithReplacement {
		return s, s.setRates(rules.Rates(), shuffle)
	}
	for name := range strings.SplitSeq(shuffle, "+") {
		step, err := parseShuffleStep(strings.ToLower(strings.TrimSpace(name)), size)
		if err == nil && step.check != nil {
			s.table = newCardTable(rules)
			err = step.check(s.table)
		}
		if err != nil {
			return nil, inputerr.Keyf("shuffle", "shuffle %v", err)
		}
		if s.chain = append(s.chain, step); len(s.chain) > maxChain {
			return nil, inputerr.Keyf("shuffle", "shuffle is past the limit of %d shufflers in a chain", maxChain)
		}
	}
	if s.chain[0].check != nil {
		s.chain = slices.Insert(s.chain, 0, shuffleStep{shuffleKind: &shuffleKinds[0]})
	}
	if strings.EqualFold(strings.TrimSpace(shuffle), "fisher-yates") {
		s.block = &uniformBlock{bulk: s.random.Bulk(), reserve: s.random, decks: make(cards.Order, shuffleBlock*size)}
	}
	return s, nil
}

// setRates makes the shuffler draw with replacement. Its orders then list faces, which may repeat.
func (s *Shuffler) setRates(rates []float64, shuffle string) error {
	if !strings.EqualFold(strings.TrimSpace(shuffle), "fisher-yates") {
		return inputerr.Keyf("shuffle", "draws with replacement are not shuffled; leave shuffle out")
	}
	sum := 0.0
	for _, rate := range rates[:len(rates)-1] {
		sum += rate
		s.bounds = append(s.bounds, sum)
	}
	s.chain = []shuffleStep{{shuffleKind: &shuffleKind{apply: (*Shuffler).drawEach}}}
	return nil
}

func (s *Shuffler) drawEach(int) {
	for i := range s.order {
		face, _ := slices.BinarySearch(s.bounds, float64(s.random.Uint64()>>11+1)/(1<<53))
		s.order[i] = uint16(face)
	}
}

func parseShuffleStep(text string, size int) (shuffleStep, error) {
	name, digits, numbered := strings.Cut(text, ":")
	var known []string
	for _, kind := range shuffleKinds {
		if kind.name != name {
			known = append(known, kind.usage())
			continue
		}
		number, err := strconv.Atoi(strings.TrimSpace(digits))
		switch {
		case name == "sort-v8" && size > maxSortV8:
			return shuffleStep{}, fmt.Errorf("sort-v8 is for up to %d cards, not %d; try sort-insertion", maxSortV8, size)
		case !numbered && (kind.counts == "" || kind.optional):
			return shuffleStep{shuffleKind: &kind}, nil
		case kind.counts == "":
			return shuffleStep{}, fmt.Errorf("%q takes no number; write %q", text, name)
		case err != nil || number < 1 || number > kind.most:
			return shuffleStep{}, fmt.Errorf(`%q needs a number of %s from 1 to %d, as in "%s:8"`, text, kind.counts, kind.most, name)
		}
		return shuffleStep{&kind, number}, nil
	}
	return shuffleStep{}, fmt.Errorf("%q is not known; choose from %s, joined by + for a chain", text, strings.Join(known, ", "))
}

func (k shuffleKind) usage() string {
	switch {
	case k.optional:
		return k.name + "[:K]"
	case k.counts == rigShare:
		return k.name + ":P"
	case k.counts == "bits":
		return k.name + ":B"
	case k.counts != "":
		return k.name + ":K"
	}
	return k.name
}

// Draw returns the order of deal number seq, from 0, which lasts until the next Draw. Any deal can be drawn at any
// time, and consecutive ones are the quickest.
func (s *Shuffler) Draw(seq int64) cards.Order {
	block, within := int64(uint64(seq)/shuffleBlock), int64(uint64(seq)%shuffleBlock)
	restart := s.next <= seq-within || s.next > seq
	if s.block != nil {
		s.next = seq + 1
		if restart {
			s.block.shuffle(block, s.batches)
		}
		return slices.Clip(s.block.decks[int(within)*len(s.order):][:len(s.order)])
	}
	if restart {
		s.random.Start(block, 0)
		s.next = seq - within
	}
	for ; s.next <= seq; s.next++ {
		copy(s.order, s.fresh)
		for _, step := range s.chain {
			step.apply(s, step.number)
		}
	}
	return s.order
}

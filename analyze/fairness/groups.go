package fairness

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// maxLayouts bounds the layouts that a log's tally tells apart. Deals of any further one are counted by group only.
const maxLayouts = 1024

// A stratumKey names the deals in which one number has one law. Tests condition on each deal's sizes by counting each
// stratum apart.
type stratumKey struct {
	test   test
	group  string // its name, or "" for a number of the whole deal
	size   int
	other  int    // for rank_match the cards in all other groups, and for overlap the group's size a deal before
	layout string // for a number of the whole deal: each group's size as a rune, in rising order
}

func (k stratumKey) sizes() (sizes []int) {
	for _, size := range k.layout {
		sizes = append(sizes, int(size))
	}
	return sizes
}

// A stratum counts a number by its value. That of seat counts cards.
type stratum struct {
	stratumKey
	counts []uint64
}

func (s *stratum) total() float64 { return sumOf(s.counts) }

// A boundGroup is where one group's cards lie in a deal, and where its numbers are counted.
type boundGroup struct {
	cards.Group
	start, startBefore, sizeBefore                   int
	seat, suits, sets, shape, match, points, overlap *stratum // nil if not counted
}

// A groupCounter counts what the tests of hands need.
type groupCounter struct {
	*Battery
	strata  []*stratum // in order of coming
	index   map[stratumKey]*stratum
	layouts int

	groups, groupsBefore []cards.Group // of the deal at hand and the one before, as they are bound
	bound                []boundGroup
	dealt                int // cards in all groups
	sets, shape, shares  *stratum

	held, before cards.Order // the cards of each group in turn
	follows      bool
	turn         int     // 0 and 1 in turn
	inGroup      []uint8 // by rank, or for overlap by card
	inDeal       []int   // by rank
	sharing      *pairCounter
}

func newGroupCounter(b *Battery) *groupCounter {
	c := &groupCounter{
		Battery: b, index: map[stratumKey]*stratum{}, held: make(cards.Order, b.size), before: make(cards.Order, b.size),
		inGroup: make([]uint8, b.size), inDeal: slices.Clone(b.ranks.Copies),
	}
	if b.runs(together) {
		c.sharing = newPairCounter(b.size)
	}
	c.bind(b.dealtGroups, b.dealtGroups)
	return c
}

// stratum returns the counts of a number with so many values, or nil if its test does not run or it is not wanted.
func (c *groupCounter) stratum(wanted bool, key stratumKey, values int) *stratum {
	if !wanted || !c.runs(key.test) {
		return nil
	}
	s := c.index[key]
	if s == nil {
		s = &stratum{key, make([]uint64, values)}
		c.index[key], c.strata = s, append(c.strata, s)
	}
	return s
}

// bind finds where each number of a deal is counted, given its groups and those of the deal before.
func (c *groupCounter) bind(groups, before []cards.Group) {
	c.groupsBefore = slices.Clone(before)
	c.groups, c.bound, c.dealt = slices.Clone(groups), c.bound[:0], 0
	var layout []rune
	for _, g := range groups {
		c.bound = append(c.bound, boundGroup{Group: g, start: c.dealt})
		c.dealt, layout = c.dealt+g.Size, append(layout, rune(g.Size))
	}
	slices.Sort(layout)
	mostCopies, mostPairs := c.mostOfARank, 0
	for i := range c.bound {
		g := &c.bound[i]
		for _, earlier := range before {
			if earlier.Name == g.Name {
				g.sizeBefore = earlier.Size
				break
			}
			g.startBefore += earlier.Size
		}
		key := func(t test, other int) stratumKey {
			return stratumKey{test: t, group: g.Name, size: g.Size, other: other}
		}
		small, others := g.Size > 0 && g.Size <= maxGroup, c.dealt-g.Size
		pairs := g.Size * (min(g.Size, mostCopies) - 1) / 2
		mostPairs += pairs
		isKitty := c.setup.Rules.Spec().Kitty > 0 && g.Name == c.dealtGroups[len(c.dealtGroups)-1].Name
		g.seat = c.stratum(c.setup.Sorted && g.Size > 0, key(seat, 0), c.size)
		g.suits = c.stratum(small && g.Size > 1 && !isKitty, key(suitShape, 0), g.Size*g.Size+1)
		g.sets = c.stratum(small, key(sets, 0), g.Size/2+1)
		g.shape = c.stratum(small, key(rankShape, 0), pairs+1)
		g.match = c.stratum(small, key(rankMatch, others), g.Size*min(others, mostCopies)+1)
		g.points = c.stratum(small, key(strength, 0), 4*g.Size+1)
		g.overlap = c.stratum(small && g.sizeBefore > 0 && g.sizeBefore <= maxGroup, key(overlap, g.sizeBefore), 2*(g.Size+1))
	}
	whole := func(t test) stratumKey { return stratumKey{test: t, layout: string(layout)} }
	known := c.index[whole(sets)] != nil || c.index[whole(rankShape)] != nil || c.index[whole(together)] != nil
	if !known && c.layouts < maxLayouts {
		known, c.layouts = true, c.layouts+1
	}
	small := len(layout) > 0 && layout[len(layout)-1] <= maxGroup
	c.sets = c.stratum(known && small, whole(sets), c.dealt/2+1)
	c.shape = c.stratum(known && small && len(groups) > 1, whole(rankShape), mostPairs+1)
	c.shares = c.stratum(known, whole(together), 1)
}

// gather lists a deck's cards by group. Groups are nil for those of the rules, or else lie one after another from the top.
func (c *groupCounter) gather(deck cards.Order, groups []cards.Group) {
	c.held, c.before = c.before, c.held
	if groups != nil {
		copy(c.held, deck)
	} else {
		groups = c.dealtGroups
		held := c.held[:len(c.dealtFrom)]
		for i, position := range c.dealtFrom {
			held[i] = deck[position]
		}
	}
	if c.setup.Sorted && (!slices.Equal(groups, c.groups) || !slices.Equal(c.groups, c.groupsBefore)) {
		c.bind(groups, c.groups)
	}
}

// add counts a deck.
func (c *groupCounter) add(deck cards.Order, groups []cards.Group) {
	c.gather(deck, groups)
	if c.countsRanks {
		c.countRanks()
	}
	for i := range c.bound {
		g := &c.bound[i]
		hand := c.held[g.start:][:g.Size]
		if g.seat != nil {
			for _, card := range hand {
				g.seat.counts[card]++
			}
		}
		if g.suits != nil {
			g.suits.counts[suitSquares(hand, c.traits)]++
		}
		if g.overlap != nil && c.follows {
			g.overlap.counts[c.turn*(g.Size+1)+c.kept(c.before[g.startBefore:][:g.sizeBefore], hand)]++
		}
	}
	if c.shares != nil {
		c.shares.counts[0]++
		c.sharing.addGroups(c.held, c.groups)
	}
	c.follows = true
	if c.setup.Alike {
		c.turn ^= 1
	}
}

// A trait is what the counts need to know of one card.
type trait struct {
	suit       uint32 // 1 in its suit's byte
	rank, kind uint16 // kind is the same for cards that cannot be told apart
	points     uint8
	others     uint8 // the other copies of its rank, or 255 if they cannot make a set
}

func suitSquares(hand cards.Order, traits []trait) uint32 {
	var lengths uint32
	for _, card := range hand {
		lengths += traits[card].suit
	}
	a, b, c, d := lengths&255, lengths>>8&255, lengths>>16&255, lengths>>24
	return a*a + b*b + c*c + d*d
}

func (c *groupCounter) countRanks() {
	traits, inDeal, inGroup := c.traits, c.inDeal, c.inGroup[:len(c.inDeal)]
	copy(inDeal, c.ranks.Copies)
	if c.dealt < c.size {
		clear(inDeal)
		for _, card := range c.held[:c.dealt] {
			inDeal[traits[card].rank]++
		}
	}
	allSets, allPairs := 0, 0
	for i := range c.bound {
		g := &c.bound[i]
		sets, pairs, points, alike := countHand(c.held[g.start:][:g.Size], traits, inGroup, inDeal)
		clear(inGroup)
		g.sets.raise(sets)
		g.shape.raise(pairs)
		g.match.raise(alike - g.Size - 2*pairs)
		g.points.raise(points)
		allSets, allPairs = allSets+sets, allPairs+pairs
	}
	c.sets.raise(allSets)
	c.shape.raise(allPairs)
}

// countHand returns a hand's sets, pairs of one rank and points, and how many cards of the deal have each card's rank.
func countHand(hand cards.Order, traits []trait, inHand []uint8, inDeal []int) (sets, pairs, points, alike int) {
	inDeal = inDeal[:len(inHand)]
	for _, card := range hand {
		t := &traits[card]
		rank := t.rank
		earlier := inHand[rank]
		inHand[rank] = earlier + 1
		sets += negative(int(earlier^t.others) - 1)
		pairs, points, alike = pairs+int(earlier), points+int(t.points), alike+inDeal[rank]
	}
	return sets, pairs, points, alike
}

func (s *stratum) raise(value int) {
	if s != nil {
		s.counts[value]++
	}
}

// kept returns how many cards two hands have in common.
func (c *groupCounter) kept(before, hand cards.Order) (common int) {
	if c.size <= 64 && !c.setup.Alike {
		return bits.OnesCount64(maskOf(before) & maskOf(hand))
	}
	traits, left := c.traits, c.inGroup
	for _, card := range before {
		left[traits[card].kind]++
	}
	for _, card := range hand {
		slot := &left[traits[card].kind]
		found := negative(-int(*slot))
		*slot -= uint8(found)
		common += found
	}
	clear(left)
	return common
}

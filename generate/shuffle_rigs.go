package generate

// The rigged dealers are controls for the tests that know the game. Each takes a shuffled deck and, in a percentage of
// the deals, moves a few cards.

import (
	"errors"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cardrank"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// flopChoices is how many flops the action-flop dealer chooses among.
const flopChoices = 8

// A cardTable is what a rigged dealer knows of the game.
type cardTable struct {
	cardrank.Deck
	groups [][]int // the positions of each
	hands  [][]int // the groups that are as large as the first
	flop   int     // the group of that name, else the first after the hands, else the last
	stock  []int
}

func newCardTable(rules *cards.Rules) *cardTable {
	t := &cardTable{Deck: cardrank.Of(rules, cards.View{}), stock: rules.Dealt()}
	groups := rules.Groups()
	for _, g := range groups {
		t.groups, t.stock = append(t.groups, t.stock[:g.Size]), t.stock[g.Size:]
		if g.Size == groups[0].Size {
			t.hands = append(t.hands, t.groups[len(t.groups)-1])
		}
	}
	t.flop = slices.IndexFunc(groups, func(g cards.Group) bool { return strings.EqualFold(g.Name, "flop") })
	if t.flop < 0 {
		t.flop = slices.IndexFunc(groups, func(g cards.Group) bool { return g.Size != groups[0].Size })
	}
	if t.flop < 0 {
		t.flop = len(groups) - 1
	}
	return t
}

// makesBomb reports whether a hand can hold all of so many copies of a rank, and whether that is a bomb.
func (t *cardTable) makesBomb(copies int) bool { return copies > 1 && copies <= len(t.hands[0]) }

func (t *cardTable) checkBombs() error {
	if len(t.hands) == 0 || !slices.ContainsFunc(t.Copies, t.makesBomb) {
		return errors.New("bombs needs hands that can hold every copy of a rank; set players or groups, with playing cards or a list of cards")
	}
	return nil
}

func (t *cardTable) checkActionFlop() error {
	if t.Rank == nil || len(t.groups) < 2 || len(t.stock) == 0 {
		return errors.New(`action-flop needs cards with ranks, hands, a flop and a stock, as with deck = 52 and groups = "2,2,2,flop:3"`)
	}
	return nil
}

func (t *cardTable) checkFavoredSeat() error {
	if t.Points == nil || len(t.hands) < 2 {
		return errors.New("favoured-seat needs playing cards and two hands of one size; set players or groups")
	}
	return nil
}

// rigs draws whether this deal is one of so many in 100 that are rigged.
func (s *Shuffler) rigs(share int) bool { return s.random.Below(100) < share }

// addBomb gives a random hand every copy of a random rank, for random cards of its own.
func (s *Shuffler) addBomb(share int) {
	if !s.rigs(share) {
		return
	}
	t := s.table
	hand, rank := t.hands[s.random.Below(len(t.hands))], s.random.Below(len(t.Copies))
	for !t.makesBomb(t.Copies[rank]) {
		rank = s.random.Below(len(t.Copies))
	}
	for position := range s.order {
		for t.Rank[s.order[position]] == rank && !slices.Contains(hand, position) {
			s.swap(position, hand[s.random.Below(len(hand))])
		}
	}
}

// actionFlop draws several flops, and deals the one that pairs the most cards of the other groups.
func (s *Shuffler) actionFlop(share int) {
	if !s.rigs(share) {
		return
	}
	t := s.table
	flop, held := t.groups[t.flop], make([]int, len(t.Copies))
	for _, position := range slices.Concat(slices.Concat(t.groups[:t.flop]...), slices.Concat(t.groups[t.flop+1:]...)) {
		held[t.Rank[s.order[position]]]++
	}
	unseen, most := slices.Concat(flop, t.stock), -1
	for range flopChoices {
		hits := 0
		for i, position := range flop {
			s.swap(position, unseen[i+s.random.Below(len(unseen)-i)])
			hits += held[t.Rank[s.order[position]]]
		}
		if hits > most {
			most = hits
			copy(s.spare, s.order)
		}
	}
	s.order, s.spare = s.spare, s.order
}

// favoredSeat gives the first seat the hand with the most high-card points.
func (s *Shuffler) favoredSeat(share int) {
	if !s.rigs(share) {
		return
	}
	t := s.table
	points := func(hand []int) (sum int) {
		for _, position := range hand {
			sum += t.Points[t.Rank[s.order[position]]]
		}
		return sum
	}
	for i, position := range slices.MaxFunc(t.hands, func(a, b []int) int { return points(a) - points(b) }) {
		s.swap(position, t.hands[0][i])
	}
}

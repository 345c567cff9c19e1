package nulldist

// Most numbers that a game cares about add up a score for each rank, which depends only on how many of its copies each
// group holds. Their exact law follows from dealing the deck a rank at a time. All that matters of the ranks already
// dealt is the room left in each group, and the score so far. With hands of 2 and 2, and a rank of 4 copies:
//
//	room 2,2  →  2,2 (none dealt)   1,2 (one, either way round)   1,1   0,2 (a pair)   0,1   0,0 (two pairs)

import (
	"math"
	"slices"
)

// maxWork bounds the steps that one law may take, to about a tenth of a second.
const maxWork = 40 << 20

// A Score gives a class's part of a number, from how many of its copies each group holds.
type Score func(class int, held []int) int

// A Deal is a deck of classes with so many copies each, dealt fairly to groups of some sizes. The rest is the stock.
type Deal struct {
	Copies, Sizes []int
	Symmetric     bool // the score does not tell the groups apart
	Separate      bool // each group is dealt from a deck of its own
}

// Law returns the law of the sum of the scores, or nil if that takes too much work.
func (d Deal) Law(score Score) Law {
	law := d.sum(score, 1)
	total := 0.0
	for _, p := range law {
		total += p
	}
	for value := range law {
		law[value] /= total
	}
	return law
}

// Collision returns the chance that two deals give each group the same copies of each class, which is the sum of the
// squares of the deals' chances. It returns 1 if that takes too much work.
func (d Deal) Collision() float64 {
	d.Symmetric = true
	if sum := d.sum(func(int, []int) int { return 0 }, 2); sum != nil {
		return sum[0]
	}
	return 1
}

// A partialDeal is the room that is left in each group, and the chance of coming there with each score.
type partialDeal struct {
	room []int
	law  Law
}

// sum adds up a power of the deals' chances, by score.
func (d Deal) sum(score Score, power float64) Law {
	left, work := 0, 0
	for _, copies := range d.Copies {
		left += copies
	}
	split := newSplitter(d, left)
	states := []partialDeal{{slices.Clone(d.Sizes), Law{1}}}
	d.canonical(states[0].room)
	room, key := make([]int, len(d.Sizes)), make([]byte, 2*len(d.Sizes))
	for class, copies := range d.Copies {
		var next []partialDeal // in a fixed order, so that rounding is the same on every run
		index := map[string]int{}
		for _, from := range states {
			split.each(from.room, left, copies, func(held []int, logChance, ways float64) bool {
				for g := range room {
					room[g] = from.room[g] - held[g]
				}
				d.canonical(room)
				for g, free := range room {
					key[2*g], key[2*g+1] = byte(free), byte(free>>8)
				}
				at, known := index[string(key)]
				if !known {
					at, index[string(key)] = len(next), len(next)
					next = append(next, partialDeal{room: slices.Clone(room)})
				}
				next[at].law = next[at].law.addShifted(from.law, score(class, held), ways*math.Exp(power*logChance))
				work += len(from.law) + 20*(len(room)+2)
				return work <= maxWork
			})
			if work > maxWork {
				return nil
			}
		}
		states, left = next, left-copies
	}
	return states[0].law
}

func (d Deal) canonical(room []int) {
	if d.Symmetric {
		slices.Sort(room)
	}
}

// addShifted adds a multiple of another law, moved up by shift.
func (l Law) addShifted(other Law, shift int, weight float64) Law {
	if missing := shift + len(other) - len(l); missing > 0 {
		l = append(l, make(Law, missing)...)
	}
	for value, p := range other {
		l[shift+value] += weight * p
	}
	return l
}

// A splitter lists the ways in which one class's copies can fall among the groups.
type splitter struct {
	Deal
	logFactorials []float64
	held          []int
}

func newSplitter(d Deal, cards int) splitter {
	s := splitter{d, make([]float64, cards+1), make([]int, len(d.Sizes))}
	for n := range s.logFactorials {
		s.logFactorials[n] = LogFactorial(float64(n))
	}
	return s
}

func (s splitter) logChoose(n, k int) float64 {
	return s.logFactorials[n] - s.logFactorials[k] - s.logFactorials[n-k]
}

// each visits the splits of so many copies, out of the cards left, until visit returns false. Of the splits that only
// exchange symmetric groups with equal room it visits one, and ways is their number.
func (s splitter) each(room []int, left, copies int, visit func(held []int, logChance, ways float64) bool) {
	// run counts the groups so far that have this one's room, and tie those among them that hold as many.
	var fill func(g, left, copies, run, tie int, logChance, ways float64) bool
	fill = func(g, left, copies, run, tie int, logChance, ways float64) bool {
		if g == len(room) {
			return visit(s.held, logChance, ways)
		}
		most := min(room[g], copies)
		if s.Symmetric && g > 0 && room[g] == room[g-1] {
			most = min(most, s.held[g-1])
		} else {
			run = 0
		}
		for x := max(0, copies-(left-room[g])); x <= most; x++ {
			s.held[g] = x
			ties := 1
			if run > 0 && x == s.held[g-1] {
				ties += tie
			}
			chance := logChance + s.logChoose(room[g], x) + s.logChoose(left-room[g], copies-x) - s.logChoose(left, copies)
			nextLeft, nextCopies := left-room[g], copies-x
			if s.Separate {
				nextLeft, nextCopies = left, copies
			}
			if !fill(g+1, nextLeft, nextCopies, run+1, ties, chance, ways*float64(run+1)/float64(ties)) {
				return false
			}
		}
		return true
	}
	fill(0, left, copies, 0, 0, 0, 1)
}

package watergraph

import (
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A pick is a choice in one of several states.
type pick struct{ state, choice int32 }

// appendPicks appends a state's choices, colour by colour, and says whether it is Idle.
func (l *Level) appendPicks(picks []pick, state int32, s *head, groups []int32) (_ []pick, flags stategraph.Flags) {
	const most = water.MaxTubes*water.MaxTubes + 2
	n := len(picks)
	picks = stategraph.Extend(picks, most)
	for r, places := l.rowOf(s, groups); places != 0; places &= places - 1 {
		group := groups[bits.TrailingZeros32(places)]
		entry, held := l.entry(r, group)
		if !held {
			l.list(r, group)
		}
		// Writing two, whatever the count, spares most of a branch that cannot be predicted.
		picks[n+1], picks[n] = pick{state, entry.first + 1}, pick{state, entry.first}
		for i := int32(2); i < entry.count; i++ {
			picks[n+int(i)] = pick{state, entry.first + i}
		}
		n, flags = n+int(entry.count), flags|entry.flags
	}
	return picks[:n], flags
}

// listPicks sets Level.picks to one state's choices, and says whether it is Idle.
func (l *Level) listPicks(s *State) (flags stategraph.Flags) {
	l.begin()
	l.picks, flags = l.appendPicks(l.picks[:0], 0, &s.head, s.groups[:])
	return flags
}

// Idle reports whether a legal pour changes only the order of the tubes.
func (l *Level) Idle(s *State) bool { return l.listPicks(s) != 0 }

// Choices appends a player's choices.
func (l *Level) Choices(dst []waterplay.Pour, s *State, player waterplay.Player) []waterplay.Pour {
	l.listPicks(s)
	for _, p := range l.picks {
		if c := &l.choices[p.choice]; c.weights[player] > 0 {
			dst = append(dst, waterplay.Pour(c.pour))
		}
	}
	return dst
}

// A merge goes through several listings at once.
type merge struct {
	heads     [lists]uint64 // the order of each one's next choice, then its own number
	next, end [lists]int32
}

const lists = 32 // more than water.MaxColors, and a power of two

// Pick merges the colours' lists, which are each in order, as far as the choice that was drawn.
func (l *Level) Pick(s *State, player waterplay.Player, random *randstream.Stream) (waterplay.Pour, bool) {
	l.begin()
	m, n, total := &l.merge, uint(0), 0
	for r, places := l.rowOf(&s.head, s.groups[:]); places != 0; places &= places - 1 {
		group := s.groups[bits.TrailingZeros32(places)]
		entry, held := l.entry(r, group)
		if !held {
			l.list(r, group)
		}
		weight := entry.weights[player&1]
		m.heads[n%lists], m.next[n%lists], m.end[n%lists] = entry.order*lists+uint64(n), entry.first, entry.first+entry.count
		n, total = n+uint(min(weight, 1)), total+int(weight)
	}
	if total == 0 {
		return 0, false
	}
	for ticket := random.Below(total); ; {
		least := uint64(math.MaxUint64)
		for _, head := range m.heads[:n] {
			least = min(least, head)
		}
		i := least % lists
		c := &l.choices[m.next[i]]
		ticket -= int(c.weights[player&1])
		if ticket < 0 {
			return waterplay.Pour(c.pour), true
		}
		m.next[i]++
		m.heads[i] = math.MaxUint64
		if m.next[i] < m.end[i] {
			m.heads[i] = l.choices[m.next[i]].order*lists + i
		}
	}
}

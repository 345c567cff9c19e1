package watergraph

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/internal/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A choice is a pour in a group. It repeats what the searches need of the pour, so that they touch less memory.
type choice struct {
	high      uint64 // of the pour's fingerprint
	low       uint32
	pour      int32
	order     uint64    // of its source
	weights   [2]uint16 // for the Random player, which is its ways, and for the Casual one
	uncovers  uint8     // 1 if it does
	reveals   bool
	completes bool
}

// A listing says where the choices of a colour's group are, given the group of empty tubes.
type listing struct {
	key          uint64 // made of those two groups; never 0 in use, but for noGroup twice, which has no choices
	first, count int32  // in Level.choices, in their order
	weights      [2]uint16
	flags        stategraph.Flags // Idle or none
}

// The listings are a cache, in which each has one place: a row for each group of empty tubes, and a column for each
// group of a colour. Usual levels fit without overlap. Where colours fill several tubes there can be as many groups
// as states, and then listings are made again as they are needed.
const (
	listings    = 1 << 15
	rowLength   = listings/8 + 61
	mostChoices = 1 << 16
)

func (l *Level) forgetListings() {
	if l.listed == nil {
		l.listed = new([listings]listing)
	}
	for _, at := range l.filled {
		l.listed[at] = listing{}
	}
	l.filled, l.choices = l.filled[:0], l.choices[:0]
}

// A row finds the listings for one group of empty tubes.
type row struct {
	key   uint64
	start uint32
}

// rowOf is called once for a state, before its listings. Their choices stay valid until the next call.
func (l *Level) rowOf(groups []int32) row {
	if len(l.choices)+len(l.filled) > mostChoices {
		l.forgetListings()
	}
	return row{uint64(groups[emptyGroup]) << 32, uint32(l.groups[groups[emptyGroup]].row) * rowLength}
}

func (l *Level) listing(r row, group int32) *listing {
	entry := &l.listed[(r.start+uint32(group))%listings]
	if entry.key != r.key|uint64(group) {
		l.list(r, group)
	}
	return entry
}

// list makes a listing.
func (l *Level) list(r row, group int32) {
	entry := listing{key: r.key | uint64(group), first: int32(len(l.choices))}
	empties, tubes := l.membersOf(int32(r.key>>32)), l.membersOf(group)
	add := func(from, to int32, ways int) {
		number := l.pour(from, to)
		switch {
		case number == illegal:
		case l.pours[number].idle:
			entry.flags = stategraph.Idle
		default:
			p := &l.pours[number]
			c := choice{
				high: p.print.high, low: p.print.low, pour: number, order: l.kinds[from].order,
				weights: [2]uint16{uint16(ways), uint16(ways) * uint16(p.casual)}, reveals: p.turn.Reveals, completes: p.completes,
			}
			if p.turn.Uncovers {
				c.uncovers = 1
			}
			l.choices = append(l.choices, c)
			entry.count, entry.weights = entry.count+1, [2]uint16{entry.weights[0] + c.weights[0], entry.weights[1] + c.weights[1]}
		}
	}
	for from, sources := range alike(tubes) {
		for to := range alike(empties) {
			add(from, to, sources)
		}
		for to, targets := range alike(tubes) {
			if to == from {
				targets--
			}
			if t := &l.kinds[to].tube; targets > 0 && len(t.Units) < t.Capacity {
				add(from, to, sources*targets)
			}
		}
	}
	at := (r.start + uint32(group)) % listings
	l.listed[at], l.filled = entry, append(l.filled, int32(at))
}

// alike yields each kind of a group, and how many tubes are of it.
func alike(kinds []int32) func(yield func(kind int32, tubes int) bool) {
	return func(yield func(int32, int) bool) {
		for rest := kinds; len(rest) > 0; {
			tubes := 1
			for tubes < len(rest) && rest[tubes] == rest[0] {
				tubes++
			}
			if !yield(rest[0], tubes) {
				return
			}
			rest = rest[tubes:]
		}
	}
}

// choicesOf returns a state's choices as indexes into Level.choices, colour by colour, and whether it is Idle. They
// stay valid until choices are next asked for.
func (l *Level) choicesOf(groups []int32) (choices []int32, flags stategraph.Flags) {
	r, n := l.rowOf(groups), int32(0)
	for _, group := range groups[firstColor:] {
		entry := l.listing(r, group)
		// Writing four, whatever the count, spares a branch that cannot be predicted.
		four, first := (*[4]int32)(l.picks[n:]), entry.first
		four[0], four[1], four[2], four[3] = first, first+1, first+2, first+3
		for i := int32(4); i < entry.count; i++ {
			l.picks[n+i] = first + i
		}
		n, flags = n+entry.count, flags|entry.flags
	}
	return l.picks[:n], flags
}

func (l *Level) Idle(s *State) bool {
	_, flags := l.choicesOf(s.groups[:l.width])
	return flags != 0
}

func (l *Level) Choices(dst []waterplay.Pour, s *State, player waterplay.Player) []waterplay.Pour {
	choices, _ := l.choicesOf(s.groups[:l.width])
	dst = slices.Grow(dst, len(choices))
	for _, at := range choices {
		if c := &l.choices[at]; c.weights[player] > 0 {
			dst = append(dst, waterplay.Pour(c.pour))
		}
	}
	return dst
}

// Pick merges the colours' lists, which are each in order, as far as the choice that was drawn.
func (l *Level) Pick(s *State, player waterplay.Player, random *randstream.Stream) (waterplay.Pour, bool) {
	const lists = 32 // more than water.MaxColors, and a power of two
	var next, end [lists]int32
	r, n, total := l.rowOf(s.groups[:]), uint(0), 0
	for _, group := range s.groups[firstColor:l.width] {
		entry := l.listing(r, group)
		weight := entry.weights[player&1]
		next[n%lists], end[n%lists] = entry.first, entry.first+entry.count
		n, total = n+uint(min(weight, 1)), total+int(weight)
	}
	if total == 0 {
		return 0, false
	}
	var heads [water.MaxColors]uint64 // the order of each list's next choice, then the list's number
	for i := range n {
		heads[i] = l.choices[next[i]].order*lists + uint64(i)
	}
	for ticket := random.Below(total); ; {
		least := uint64(math.MaxUint64)
		for _, head := range heads[:n] {
			least = min(least, head)
		}
		i := least % lists
		c := &l.choices[next[i]]
		ticket -= int(c.weights[player&1])
		if ticket < 0 {
			return waterplay.Pour(c.pour), true
		}
		next[i]++
		heads[i] = math.MaxUint64
		if next[i] < end[i] {
			heads[i] = l.choices[next[i]].order*lists + i
		}
	}
}

package watergraph

// What a colour can do depends only on its own group and on the group of empty tubes. A listing holds its choices for
// one such pair. This is the state BA/CCA/AB/B/BAC/-, with tubes of four:
//
//	           A: BA CCA       B: AB B       C: BAC
//	empty: -   BA to -         AB to -       BAC to -
//	           BA to CCA       AB to B
//	           CCA to -        B to AB
//	           CCA to BA
//
// Pouring B into the empty tube would only swap two tubes, so it is no choice, and marks its listing as idle. The
// state's choices are the three columns end to end. After "AB to B", the groups of A and B have changed, and the listing
// of C still holds. The table has a row like this one for each group of empty tubes, and a column for each group of a colour.

import (
	"iter"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
)

// A choice is a pour in a group. It repeats what the searches need of the pour, so that they touch less memory.
type choice struct {
	high     uint64 // of the pour's fingerprint
	low      uint32
	pour     int32
	order    uint64    // its source's [waterplay.Order]
	weights  [2]uint16 // the pairs of tubes that it stands for, and its weight for the Casual player
	uncovers uint8     // 1 if it takes a run off another colour, and so leads to the next stage
	reveals  bool
	unlocks  bool // whether it may open a lock
}

// A listing says where the choices of a colour's group are, given the group of empty tubes.
type listing struct {
	key          uint64 // the numbers of both groups; an unused entry is right for 0, since no tubes have no choices
	order        uint64 // of its first choice
	first, count int32  // in Level.choices, in their order
	weights      [2]uint16
	flags        stategraph.Flags // Idle or none
}

// The table is a cache, and its rows may overlap. They do not in usual levels. Where colours fill several tubes there can
// be as many groups as states, and then a listing that has been overwritten is made again.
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

// begin is called before choices are listed. Those that are listed then stay valid until the next call.
func (l *Level) begin() {
	if len(l.choices)+len(l.filled) > mostChoices {
		l.forgetListings()
	}
}

// rowOf returns a state's row, and the set of the places whose groups may have choices.
func (l *Level) rowOf(s *head, groups []int32) (r row, places uint32) {
	places = s.active
	if places&(1<<emptyGroup) != 0 {
		places = 1<<l.width - 1<<firstColor
	}
	return row{uint64(groups[emptyGroup]) << 32, uint32(l.groups[groups[emptyGroup]].row) * rowLength}, places
}

// entry returns the place of a group's listing, and whether that holds it. If not, call list.
func (l *Level) entry(r row, group int32) (entry *listing, held bool) {
	entry = &l.listed[(r.start+uint32(group))%listings]
	return entry, entry.key == r.key|uint64(group)
}

// list makes a listing, by asking the rules about each pair of unlike tubes.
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
				high: p.hash.high, low: p.hash.low, pour: number, order: l.kinds[from].order,
				weights: [2]uint16{uint16(ways), uint16(ways) * uint16(p.casual)}, reveals: p.turn.Reveals, unlocks: p.unlocks,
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
			if targets > 0 && l.hasRoom(to) {
				add(from, to, sources*targets)
			}
		}
	}
	if entry.count > 0 {
		entry.order = l.choices[entry.first].order
	}
	at := (r.start + uint32(group)) % listings
	l.listed[at], l.filled = entry, append(l.filled, int32(at))
}

// alike yields each kind of a group, and how many tubes are of it.
func alike(kinds []int32) iter.Seq2[int32, int] {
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

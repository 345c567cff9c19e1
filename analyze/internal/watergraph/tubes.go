package watergraph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A kind is a tube with its contents and marks.
type kind struct {
	summary
	tube  water.Tube
	order uint64 // by [waterplay.Order]
	place int32  // of its group in a state
}

// kind returns the number of a tube's kind.
func (l *Level) kind(t water.Tube) int32 {
	if number, known := l.kindOf[t]; known {
		return number
	}
	number := int32(len(l.kinds))
	k := kind{summary: summary{hash: fingerprintOf(number)}, tube: t, order: waterplay.Order(l.board, t)}
	switch {
	case t.Shut():
		k.place = shutGroup
	case t.Units != "":
		k.place = firstColor + int32(t.Units[len(t.Units)-1]-'A')
	}
	if !l.rules.Solved(water.Board{t}) {
		k.unfinished = 1
	}
	if t.Units != "" && strings.Count(t.Units, t.Units[:1]) == t.Capacity &&
		(t.Capacity == l.largest || t.Capacity == l.units[t.Units[0]-'A']) {
		k.complete = 1
	}
	l.kinds, l.kindOf[t] = append(l.kinds, k), number
	return number
}

func (l *Level) hasRoom(kind int32) bool {
	return len(l.kinds[kind].tube.Units) < l.kinds[kind].tube.Capacity
}

// A pour is a legal move between two kinds of tube.
type pour struct {
	summary // what it adds to a state's
	changed uint8
	unlocks bool // whether it makes its target complete, in a level with locks
	mayGoOn bool // whether its source has more of the run, and its target more room
	idle    bool // whether it changes only the order of the tubes
	casual  uint8
	turn    waterplay.Turn
	changes [3]change // to the groups of its colour, of the colour that it uncovers, and of the empty tubes

	from, to     int32
	left, filled int32 // what from and to become
}

// illegal is the number of a pour that the rules do not allow.
const illegal = -1

// pour returns the number of the pour between two kinds that are not shut. The rules say what it does.
func (l *Level) pour(from, to int32) int32 {
	number, known := l.pourOf[[2]int32{from, to}]
	if !known {
		number = l.newPour(from, to)
		l.pourOf[[2]int32{from, to}] = number
	}
	return number
}

func (l *Level) newPour(from, to int32) int32 {
	source, target, move := l.kinds[from].tube, l.kinds[to].tube, water.Move{From: 0, To: 1}
	pair := water.Board{source, target}
	sealed := l.rules.Spec().Seal && l.kinds[from].complete != 0
	if sealed || !slices.Contains(l.unsealed.Moves(make([]water.Move, 0, 2), pair), move) {
		return illegal
	}
	l.unsealed.Apply(pair, move)
	left, filled := l.kind(pair[0]), l.kind(pair[1])
	p := pour{
		unlocks: l.kinds[filled].complete != 0 && l.locks,
		mayGoOn: waterplay.RunLasts(source, pair[0]) && l.hasRoom(filled),
		idle:    left == to && filled == from,
		casual:  uint8(waterplay.CasualWeight(l.rules.Spec(), source, target)),
		turn:    waterplay.TurnOf(source, pair[0]),
		from:    from, to: to, left: left, filled: filled,
	}
	p.add(l.kinds[from].negated())
	p.add(l.kinds[to].negated())
	p.add(l.kinds[left].summary)
	p.add(l.kinds[filled].summary)
	p.changed = uint8(copy(p.changes[:], l.changes([]int32{from, to}, []int32{left, filled})))
	l.pours = append(l.pours, p)
	return int32(len(l.pours) - 1)
}

// A group is all the tubes of a state that have one top colour, or that are empty, or that are shut. A pour changes at
// most three groups. Pouring from BA into the empty tube makes these changes:
//
//	before   A: BA CCA     B: AB B      empty: -
//	change   BA out, A in  B in         - out
//	after    A: A CCA      B: AB B B    empty:
//
// Each change adds a constant to the group's fingerprint, by which the new group is looked up.
type group struct {
	hash         fingerprint
	first, count int32 // its kinds in members, in their order
	row          int32 // for a group of empty tubes, its number among those

	// active is the bit of its place if it has an empty tube, or if one of its tubes may fit on another, and otherwise 0.
	// While no tube is empty, only the active groups need be asked for their choices.
	active uint32
}

const (
	noGroup    = 0   // the group with no tubes
	groupBytes = 160 // with its slots in the index, while that grows
)

func (l *Level) membersOf(number int32) []int32 {
	g := &l.groups[number]
	return l.members[g.first : g.first+g.count]
}

// A change takes some tubes out of a group and puts some in.
type change struct {
	hash      fingerprint // what it adds to the group's
	place     int32
	outs, ins uint8
	out, in   [2]int32
}

// changes sorts the kinds that leave a state and those that join it by the places of their groups.
func (l *Level) changes(out, in []int32) []change {
	changes := l.scratch[:0]
	of := func(kind int32) *change {
		place := l.kinds[kind].place
		at := slices.IndexFunc(changes, func(c change) bool { return c.place == place })
		if at < 0 {
			at, changes = len(changes), append(changes, change{place: place})
		}
		return &changes[at]
	}
	for _, kind := range out {
		c := of(kind)
		c.hash, c.out[c.outs] = c.hash.plus(l.kinds[kind].hash.negated()), kind
		c.outs++
	}
	for _, kind := range in {
		c := of(kind)
		c.hash, c.in[c.ins] = c.hash.plus(l.kinds[kind].hash), kind
		c.ins++
	}
	return changes
}

// apply makes a change to a state's groups.
func (l *Level) apply(s *head, groups []int32, c *change) {
	before := groups[c.place]
	hash := l.groups[before].hash.plus(c.hash)
	after := l.groupOf.find(hash).held - 1
	if after < 0 {
		after = l.newGroup(before, c, hash)
	}
	groups[c.place] = after
	s.active ^= l.groups[before].active ^ l.groups[after].active
}

func (l *Level) newGroup(before int32, c *change, hash fingerprint) int32 {
	first := len(l.members)
	l.members = append(append(l.members, l.membersOf(before)...), c.in[:c.ins]...)
	for _, kind := range c.out[:c.outs] {
		at := first + slices.Index(l.members[first:], kind)
		l.members = slices.Delete(l.members, at, at+1)
	}
	slices.SortFunc(l.members[first:], func(a, b int32) int { return cmp.Compare(l.kinds[a].order, l.kinds[b].order) })
	g, number := group{hash: hash, first: int32(first), count: int32(len(l.members) - first)}, int32(len(l.groups))
	switch {
	case c.place == emptyGroup:
		g.row, g.active = l.empties, 1<<emptyGroup
		l.empties++
	case c.place >= firstColor && g.count > 1 && slices.ContainsFunc(l.members[first:], l.hasRoom):
		g.active = 1 << c.place
	}
	l.groups = append(l.groups, g)
	l.groupOf.add(hash, number)
	return number
}

// Package watergraph is the tuned [waterplay.Level], for the rules that [Knows] names.
//
// A colour is only ever poured onto itself or into an empty tube. So the tubes of a state fall into groups by their top
// colour, and the pours of a colour depend on nothing but its own group and the group of empty tubes:
//
//	state   BA/CCA/AB/B/BAC/-
//	groups  A: BA CCA    B: AB B    C: BAC    empty: -
//
// A level of 40,000 states has only some hundreds of such groups. Each is numbered when it is first met, and its pours
// are listed once. A state is then one number for each colour, its choices are those lists end to end, and nothing is
// ever sorted. Tubes that are shut wait in a group of their own.
//
// States and groups are told apart by a [fingerprint], to which a pour adds a constant. So the state that a pour leads
// to is looked up without being built.
package watergraph

import (
	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/analyze/internal/waterplay"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// Knows reports whether a [Level] can play a board under some rules.
func Knows(spec water.Spec, board water.Board) bool { return water.Basic(spec, board) }

// The places of a state's groups.
const (
	emptyGroup = iota
	shutGroup
	firstColor
)

// A State has the number of the group in each place.
type State struct {
	head
	groups [firstColor + water.MaxColors]int32
}

// A head is all of a state but its groups.
type head struct {
	summary
	active uint32 // a bit for each place whose group is [group.active]
}

// A summary is what a state's tubes add up to.
type summary struct {
	hash       fingerprint
	unfinished int8 // the tubes that a finished level may not have
	complete   int8
}

func (s *summary) add(t summary) {
	s.hash, s.unfinished, s.complete = s.hash.plus(t.hash), s.unfinished+t.unfinished, s.complete+t.complete
}

func (s summary) negated() summary { return summary{s.hash.negated(), -s.unfinished, -s.complete} }

// A Level holds what has been worked out about one level.
type Level struct {
	rules    *water.Rules
	unsealed *water.Rules // for pours between two tubes alone, which cannot tell whether they are complete
	board    water.Board
	width    int                  // the places for groups that are in use
	units    [water.MaxColors]int // of each colour
	largest  int                  // capacity
	locks    bool                 // whether any tube has one

	tables
	listed  *[listings]listing
	scratch [3]change
	picks   []pick
	merge   merge

	search search
	memory stategraph.Reservation
}

// tables are filled in as a level is played.
type tables struct {
	kinds   []kind
	kindOf  map[water.Tube]int32
	pours   []pour
	pourOf  map[[2]int32]int32 // by the kinds of source and target
	groups  []group
	members []int32 // of all the groups
	groupOf index
	empties int32 // the groups of empty tubes so far
	choices []choice
	filled  []int32 // the entries of Level.listed that are in use
}

// Reset makes it serve a board that [Knows] accepts.
func (l *Level) Reset(rules *water.Rules, board water.Board) {
	spec := rules.Spec()
	spec.Seal = false
	l.unsealed, _ = water.NewRules(spec) // it was valid with the seal
	l.rules, l.board, l.width, l.units, l.largest = rules, board, firstColor, [water.MaxColors]int{}, 0
	l.locks = board.HasLocks()
	for _, t := range board {
		l.largest = max(l.largest, t.Capacity)
		for _, letter := range []byte(t.Units) {
			l.units[letter-'A']++
			l.width = max(l.width, firstColor+int(letter-'A')+1)
		}
	}
	l.forget()
}

// forget empties the tables, and lets go of large ones.
func (l *Level) forget() {
	l.forgetListings()
	if l.kindOf == nil || l.tableBytes() > membudget.Allowance {
		l.tables = tables{kindOf: map[water.Tube]int32{}, pourOf: map[[2]int32]int32{}}
	}
	clear(l.kindOf)
	clear(l.pourOf)
	l.kinds, l.pours, l.members, l.empties = l.kinds[:0], l.pours[:0], l.members[:0], 1
	l.groups = append(l.groups[:0], group{})
	l.groupOf.reset(1000)
	l.groupOf.add(fingerprint{}, noGroup)
}

// tableBytes returns about the memory that the tables use.
func (t *tables) tableBytes() int64 {
	return int64(192*(len(t.kinds)+len(t.pours)) + groupBytes*len(t.groups) + 4*len(t.members))
}

// Trim empties the tables if they have grown large.
func (l *Level) Trim() {
	if l.tableBytes() > membudget.Allowance {
		l.forget()
	}
}

// State sorts the tubes of a board into groups.
func (l *Level) State(board water.Board) (s State) {
	for _, t := range board {
		k := l.kind(t)
		s.add(l.kinds[k].summary)
		l.apply(&s.head, s.groups[:], &l.changes(nil, []int32{k})[0])
	}
	return s
}

// Solved reports whether a state is finished.
func (l *Level) Solved(s *State) bool { return s.unfinished == 0 }

// Pack appends a state's fingerprint.
func (l *Level) Pack(dst []byte, s *State) []byte { return s.hash.append(dst) }

// Peek appends the fingerprint after a turn, mostly without building the state.
func (l *Level) Peek(dst []byte, s *State, choice waterplay.Pour, player waterplay.Player) ([]byte, waterplay.Turn) {
	if p := &l.pours[choice]; !p.unlocks && (!p.mayGoOn || player != waterplay.Casual) {
		return s.hash.plus(p.hash).append(dst), p.turn
	}
	after := *s
	turn := l.Play(&after, choice, player)
	return after.hash.append(dst), turn
}

// Play takes a player's turn.
func (l *Level) Play(s *State, choice waterplay.Pour, player waterplay.Player) (turn waterplay.Turn) {
	for number := int32(choice); number != illegal; {
		p := &l.pours[number]
		l.play(&s.head, s.groups[:], p)
		turn = turn.Then(p.turn)
		if player != waterplay.Casual || !p.mayGoOn || l.Solved(s) {
			break
		}
		number = l.pour(p.left, p.filled)
	}
	return turn
}

// play makes a pour in a state.
func (l *Level) play(s *head, groups []int32, p *pour) {
	s.add(p.summary)
	for i := range p.changed {
		l.apply(s, groups, &p.changes[i])
	}
	if p.unlocks {
		l.unlock(s, groups, l.kinds[p.filled].place-firstColor)
	}
}

// unlock drops the locks that open once a tube of some colour has become complete.
func (l *Level) unlock(s *head, groups []int32, color int32) {
	for _, shut := range l.membersOf(groups[shutGroup]) {
		t := l.kinds[shut].tube
		before := t.Marks
		t.LockColors &^= 1 << color
		if t.LockCount <= int(s.complete) {
			t.LockCount = 0
		}
		if t.Marks == before {
			continue
		}
		opened := l.kind(t)
		s.hash = s.hash.plus(l.kinds[shut].hash.negated()).plus(l.kinds[opened].hash)
		for _, c := range l.changes([]int32{shut}, []int32{opened}) {
			l.apply(s, groups, &c)
		}
	}
}

package watersearch

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A liftState is a state. A colour that owns more tubes than it could fill has no use for the rest, and they count
// as empty.
type liftState[S runSet] struct {
	showing S
	owned   uint32 // for each colour the lowest of its homes, as many as it owns

	// The rest follows from those two.
	empty   uint32
	roomy   uint32 // the set of colours that can vacate a tube
	fits    S      // the runs whose colour has room for them
	settled S      // those whose colour can never vacate a tube: its slack is less than one
	dear    S      // those for which an opening is wasted: their colour is at the bottom of as many tubes as it needs

	room  [water.MaxColors]int16
	slack [water.MaxColors]int16 // the room that a colour would have with all its runs showing and all its tubes
}

// uncover adds what a run brings when it shows, given what was owned before.
func (l *liftGraph[S]) uncover(s *liftState[S], run shownRun, owned uint32) {
	bottom := oneIf(run.homes != 0)
	needless := bottom & oneIf(run.homes&^owned == 0)
	s.empty += needless
	s.room[run.color] += run.above - int16(needless)*l.capacity
	s.slack[run.color] += (run.above - l.capacity) * int16(bottom)
}

// review brings up to date the sets that depend on a colour's room.
func (l *liftGraph[S]) review(s *liftState[S], color uint8) {
	c := &l.colors[color]
	room := min(s.room[color], l.capacity)
	s.roomy = s.roomy&^(1<<(color%32)) | oneIf(room == l.capacity)&oneIf(s.owned&c.homes != 0)<<(color%32)
	all, fits, settled := &c.within[l.capacity], &c.within[room], -uint64(oneIf(s.slack[color] < l.capacity))
	for word := range len(s.fits) {
		s.fits[word] = s.fits[word]&^(*all)[word] | (*fits)[word]
		s.settled[word] |= (*all)[word] & settled
	}
}

// reprice brings up to date the set that depends on a colour's bottoms.
func (l *liftGraph[S]) reprice(s *liftState[S], color uint8) {
	all, dear := &l.colors[color].within[l.capacity], -uint64(oneIf(l.spare(s, color) >= 0))
	for word := range len(s.dear) {
		s.dear[word] = s.dear[word]&^(*all)[word] | (*all)[word]&dear
	}
}

func liftHash[S runSet](showing S, owned uint32) uint32 {
	hash := uint64(owned) * 0xbf58476d1ce4e5b9
	for word := range len(showing) {
		high, low := bits.Mul64(hash^showing[word], 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return uint32(hash)
}

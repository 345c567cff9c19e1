package blind

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A search finds how many worlds are lost from the views of one game. It is a depth-first branch and bound.
type search struct {
	game
	ctx    context.Context
	budget int64 // the views that it may still look up; below 0 once it has stopped
	room   int64 // the most views that it may store
	memory stategraph.Reservation

	keys    stateset.Set
	entries []entry // by the number of a view's key
	open    []int   // the numbers of the views whose entries are not settled yet

	// Stacks that the calls in progress share.
	views   []*view
	inUse   int // how many of views
	untried []pour
	scratch []byte
}

// maxStacked bounds the stack of views, and with it Go's own. Single balls can wander very far without a repeat.
const maxStacked = 200_000

// An entry is what is known about a view.
type entry struct {
	lost  float64 // the best play loses at least so many worlds
	exact bool    // and no more
	open  int32   // 1 + its place in search.open, or 0
}

const entryBytes = 16

// newSearch returns a search that may store so many views. Call end when it is over.
func newSearch(ctx context.Context, g game, room int64) *search {
	s := &search{game: g, ctx: ctx, room: room}
	s.keys.Reset(len(s.key(nil, s.see(g.level))))
	return s
}

// end gives back the memory of a large search.
func (s *search) end() { s.memory.Release(func() { s.keys, s.entries = stateset.Set{}, nil }) }

func (s *search) stopped() bool { return s.budget < 0 }

// solve returns how many worlds of a level are lost, as [search.lose] does. If the limit is above 1, it also returns
// how many there are. The level may differ from the search's own in what is hidden.
func (s *search) solve(level water.Board, limit float64) (lost, worlds float64) {
	s.inUse = 0
	start := s.push(s.see(level))
	for i := range level {
		switch {
		case !s.spec.Seal || !s.suspect(start, &start.tubes[i]):
		case level.Complete(i):
			s.seal(start, i)
		default:
			s.learn(start, notAllPure(1<<i))
		}
	}
	shut := start.locks
	s.each(0, s.seeLocks)
	s.each(0, func(v *view) bool { return v.locks == shut }) // a level has no lock that is open at the start
	if s.stopped() {
		return 0, 0
	}
	if start = s.views[0]; limit > 1 {
		worlds = s.count(start)
	}
	if s.goesOn(start) {
		s.lookUp(start)
		lost, _ = s.lose(start, limit)
	}
	return lost, worlds
}

// noCycle is what lose returns as back if it met no open view.
const noCycle = math.MaxInt32

// lose returns how many of a view's worlds the best play loses, if that is below the limit. Otherwise it returns a
// lower bound that is at least the limit. The number means nothing once the search has stopped.
//
// Pours that show nothing can lead in a circle, and all the views on a circle lose the same. So, as in Tarjan's search
// for strong components, a view that leads back to an earlier one stays open until that one is settled. The earliest
// such view is returned as back.
func (s *search) lose(v *view, limit float64) (lost float64, back int32) {
	number := v.number
	switch e := s.entries[number]; {
	case e.open != 0:
		return math.Inf(1), e.open
	case e.exact || e.lost >= limit:
		return e.lost, noCycle
	}
	s.open = append(s.open, number)
	place := int32(len(s.open))
	s.entries[number].open = place

	all := 1.0 // a view has at least one world, which is all that a limit of 1 needs to know
	if limit > 1 {
		all = s.count(v)
	}
	lost, back = all, noCycle
	first := len(s.untried)
	s.untried = s.pours(s.untried, v)
	slices.SortStableFunc(s.untried[first:], func(p, q pour) int { return int(q.promise - p.promise) })
	for i := first; i < len(s.untried) && lost > s.entries[number].lost && !s.stopped(); i++ {
		after, reached := s.loseAfter(v, s.untried[i], min(limit, lost))
		lost, back = min(lost, after), min(back, reached)
	}
	s.untried = s.untried[:first]
	if back < place {
		return lost, back
	}
	for _, member := range s.open[place-1:] {
		e := &s.entries[member]
		if e.open = 0; !s.stopped() {
			e.lost, e.exact = lost, lost < limit || limit > 1 && lost == all
		}
	}
	s.open = s.open[:place-1]
	return lost, noCycle
}

// loseAfter is lose for a game that goes on with one pour.
func (s *search) loseAfter(v *view, p pour, limit float64) (lost float64, back int32) {
	first := s.inUse
	s.play(v, p)
	outcomes := s.views[first:s.inUse]
	// What the table knows may rule the pour out before anything is searched.
	for _, next := range outcomes {
		s.lookUp(next)
		lost += next.knownLost
	}
	back = noCycle
	for i := 0; i < len(outcomes) && lost < limit && !s.stopped(); i++ {
		others := lost - outcomes[i].knownLost
		own, reached := s.lose(outcomes[i], limit-others)
		lost, back = others+own, min(back, reached)
		if own >= limit-others {
			lost = max(lost, limit) // whatever the rounding
		}
	}
	s.inUse = first
	return lost, back
}

// lookUp finds a view's entry, which it adds if the view is new.
func (s *search) lookUp(v *view) {
	s.budget--
	s.scratch = s.key(s.scratch[:0], v)
	full := int64(len(s.entries)) > s.room || s.inUse > maxStacked
	perView := stateset.PeakBytes(len(s.scratch)) + 2*entryBytes
	if full || s.budget%1024 == 0 && s.memory.Check(s.ctx, int64(len(s.entries))*perView, s.room*perView) != nil {
		s.budget = -1
	}
	number, added := s.keys.Add(s.scratch)
	if added {
		s.entries = append(s.entries, entry{})
	}
	v.number, v.knownLost = number, s.entries[number].lost
}

// push puts a copy of a view on the stack.
func (s *search) push(v *view) *view {
	if s.inUse == len(s.views) {
		s.views = append(s.views, new(view))
	}
	c := s.views[s.inUse]
	c.tubes, c.knowledge = append(c.tubes[:0], v.tubes...), v.knowledge
	s.inUse++
	return c
}

// each takes a step with every view on the stack from first on. A step may change its view and push others, and says
// whether its own view stays.
func (s *search) each(first int, step func(v *view) (keep bool)) {
	for i := s.inUse - 1; i >= first; i-- {
		if !step(s.views[i]) {
			s.inUse--
			s.views[i], s.views[s.inUse] = s.views[s.inUse], s.views[i]
		}
	}
}

package watersearch

// Beam search, for levels too large to prove. It goes forward a move at a time and keeps only the most promising
// states. Promise is mostly a matter of not getting stuck: digging deep in a few tubes, and keeping tubes empty. Which
// colours get tubes of their own decides the most and shows the latest, so no one such choice may fill more than an
// eighth of the beam. Each pass is four times as wide as the one before, until the effort is spent.

import "slices"

// beamEffort is the moves that the passes over one graph may weigh, which takes about a third of a second.
const beamEffort = 1_000_000

// A beamGraph is one that a beam can search.
type beamGraph interface {
	stateGraph

	// ease returns what a move adds to the sum of tubeEase over the tubes, and the set of colours that gain or lose a
	// tube of their own by it.
	ease(parent int32, move edge) (ease int, owners uint32)
}

type beamSearch struct {
	graph     beamGraph
	estimate  int // of the start
	effort    int
	now, next []candidate
	order     []int64        // of now: falling promise, above the place
	shares    map[uint32]int // of this step's states, by their owners
}

type candidate struct {
	backLink
	left   uint16
	layer  uint16
	ease   int32  // gained since the start
	owners uint32 // the set of colours that have gained or lost an odd number of tubes since the start
}

// candidateBytes counts both lists of candidates and their order, with old arrays while they grow.
const candidateBytes = 80

// promise sets a wasted move against half a tube dug out. This weight and those of tubeEase were found by trial.
func (c candidate) promise() int32 { return c.ease - 128*int32(c.layer) }

// tubeEase scores a tube from 0 to 256 by the part of it that has been dug out, and a little more if it is empty. The
// square favours digging on where digging has begun.
func tubeEase(dug, capacity int, empty bool) int {
	return 256*dug*dug/(capacity*capacity) + 64*int(oneIf(empty))
}

// widen hands found each path that may be better than the best solution known. The bounds apply to each pass afresh.
func (s *searcher) widen(graph beamGraph, found func([]edge)) {
	s.beam = beamSearch{graph: graph, effort: beamEffort, shares: map[uint32]int{}}
	for width := 1; s.lower < s.upper && s.pass(width, found); {
		width *= 4
	}
	s.beam = beamSearch{}
}

// pass reports whether a wider one might do better.
func (s *searcher) pass(width int, found func([]edge)) (narrowed bool) {
	b, most := &s.beam, int(min(s.bounds.MaxNodes, s.bounds.MaxStates))
	var start candidate
	b.estimate, start.left = s.begin(b.graph)
	for s.weigh(start); len(b.next) > 0; {
		b.rank()
		kept := 0
		for _, rank := range b.order {
			c := b.now[uint32(rank)]
			if kept == width || 8*b.shares[c.owners] >= width {
				narrowed = true
				continue
			}
			if !b.graph.reach(c.parent, c.move) {
				continue
			}
			kept++
			b.shares[c.owners]++
			s.links = append(s.links, c.backLink)
			switch {
			case c.left == 0:
				found(s.trace())
			case b.effort <= 0 || len(s.links) >= most || len(s.links)%256 == 0 && !s.pause():
				return false
			default:
				s.weigh(c)
			}
		}
	}
	return narrowed
}

// rank begins a step.
func (b *beamSearch) rank() {
	b.now, b.next, b.order = b.next, b.now[:0], b.order[:0]
	for i, c := range b.now {
		b.order = append(b.order, -int64(c.promise())<<32|int64(i))
	}
	slices.Sort(b.order)
	clear(b.shares)
}

// weigh makes candidates of the moves from the state that was kept last.
func (s *searcher) weigh(from candidate) {
	b := &s.beam
	s.queue.reset()
	b.graph.expand(&s.queue, from.left)
	for rise, fans := range s.queue.layers {
		layer := int(from.layer) + rise
		for _, fan := range fans {
			for ; fan.from != 0 && s.worthwhile(b.graph.pours(b.estimate+layer)); b.effort-- {
				link := fan.take()
				ease, owners := b.graph.ease(link.parent, link.move)
				b.next = append(b.next, candidate{link, fan.left, uint16(layer), from.ease + int32(ease), from.owners ^ owners})
			}
		}
	}
}

package watergraph

// A level that is far too large for its graph is quicker to prove so than to explore up to the limit. A whole search
// meets each state by many pours, but a thin sample of the states leads to new ones with nearly every pour. And a lower
// bound needs no index: states that fall on different bits of a table are different.

import (
	"context"
	"math/bits"
)

// oversized reports whether a level is proved to have more than limit states. It looks only if the current stage is the
// first large one and the graph is still growing fast, since a look that fails is wasted.
func (l *Level) oversized(ctx context.Context, limit int) bool {
	s := &l.search
	stage, earlier := len(s.stages[0].heads), s.graph.Len()
	if s.suspected || stage <= limit/64 {
		return false
	}
	s.suspected = true
	return earlier < 3*stage && l.exceeds(ctx, &s.stages[0], limit-earlier, 1+limit/40)
}

// exceeds reports whether a beam search of some width from a stage finds more than so many states, the stage's own
// included.
func (l *Level) exceeds(ctx context.Context, from *stage, states, width int) bool {
	shift := 64 - bits.Len(uint(4*states)|63)
	marks, found := make([]uint64, 1<<(64-shift)/64), 0
	// mark counts a state, and reports whether it is sure to be new.
	mark := func(print fingerprint) bool {
		at := print.high >> (shift & 63)
		word := &marks[at/64]
		isNew := ^*word >> (at % 64) & 1
		*word |= 1 << (at % 64)
		found += int(isNew)
		return isNew != 0
	}
	// sampled says of the last state found whether it is one of so many that are spread evenly among some candidates.
	sampled := func(candidates int) bool {
		return uint64(uint32(found)*0x9e3779b9)*uint64(candidates)>>32 < uint64(width)
	}

	beam, next := make([]State, 0, width+width/4), make([]State, 0, width+width/4)
	for i, h := range from.heads {
		if mark(h.print) && sampled(len(from.heads)) && len(beam) < cap(beam) {
			beam = append(beam, State{head: h})
			copy(beam[len(beam)-1].groups[:l.width], from.groups[i*l.width:])
		}
	}
	for yield := 4 * width; len(beam) > 0 && found <= states && ctx.Err() == nil; beam, next = next, beam[:0] {
		before := found
		for i := range beam {
			s := &beam[i]
			if l.Solved(s) {
				continue
			}
			l.listPicks(s)
			for _, p := range l.picks {
				c := &l.choices[p.choice]
				print := s.print.plus(fingerprint{c.high, c.low})
				if c.unlocks {
					print = l.printAfterLocks(&s.head, s.groups[:], c)
				}
				if mark(print) && sampled(yield) && len(next) < cap(next) {
					next = append(next, *s)
					child := &next[len(next)-1]
					l.play(&child.head, child.groups[:], &l.pours[c.pour])
				}
			}
		}
		yield = (found - before) * len(next) / len(beam)
	}
	return found > states
}

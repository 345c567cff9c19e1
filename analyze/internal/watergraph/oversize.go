package watergraph

// A level that is far too large for its graph is quicker to prove so than to explore up to the limit. A whole search
// meets each state by many pours, but a beam, which keeps a thin sample of each layer, finds new ones with most pours.
// And a lower bound needs no index: states that fall on different bits of a table are different.

import (
	"context"
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
)

// A level is suspect at the first stage that begins with more states than the limit divided by suspectShare. The beam's
// width is the limit divided by beamShare. Both are tuned on deals of 12 colours with three empty tubes.
const (
	suspectShare = 64
	beamShare    = 32
)

type beam struct {
	width      int
	marks      []uint64
	shift      uint8 // takes a fingerprint to its bit in marks
	found      int   // the bits that are set
	now, next  []State
	candidates int // about how many new states the layer will have
}

// take counts a state unless it may have been counted before, and reports whether to add it to the next layer. The
// golden ratio spreads those that are added evenly.
func (b *beam) take(hash fingerprint) bool {
	at := hash.high >> (b.shift & 63)
	word := &b.marks[at/64]
	isNew := ^*word >> (at % 64) & 1
	*word |= 1 << (at % 64)
	b.found += int(isNew)
	return uint64(uint32(b.found)*0x9e3779b9)*uint64(b.candidates)>>32 < isNew*uint64(b.width) && len(b.next) < 2*b.width
}

// oversized reports whether a beam from the current stage proves that the level has more than limit states. It does
// not try unless the graph is still growing fast, since a beam that fails is wasted.
func (l *Level) oversized(ctx context.Context, limit int) (proved bool, err error) {
	stage, b, earlier := &l.search.stages[0], &l.search.beam, l.search.graph.Len()
	if earlier >= 3*len(stage.heads) {
		return false, nil
	}
	if err := l.reserve(ctx, math.MaxInt64, limit); err != nil {
		return false, err
	}
	size := bits.Len(uint(8*limit) | 63)
	b.marks = stategraph.Extend(b.marks[:0], 1<<size/64)
	clear(b.marks)
	b.width, b.shift, b.found, b.candidates, b.next = 1+limit/beamShare, uint8(64-size), 0, len(stage.heads), b.next[:0]
	for i, h := range stage.heads {
		if b.take(h.hash) {
			b.next = append(b.next, State{head: h})
			copy(b.next[len(b.next)-1].groups[:l.width], stage.groups[i*l.width:])
		}
	}
	for b.candidates = 3 * len(b.next); len(b.next) > 0 && earlier+b.found <= limit && ctx.Err() == nil; {
		b.now, b.next = b.next, b.now[:0]
		before := b.found
		for i := range b.now {
			l.expandBeam(b, &b.now[i])
		}
		b.candidates = (b.found - before) * len(b.next) / len(b.now)
	}
	return earlier+b.found > limit, ctx.Err()
}

func (l *Level) expandBeam(b *beam, s *State) {
	if l.Solved(s) {
		return
	}
	l.listPicks(s)
	for _, p := range l.picks {
		c := &l.choices[p.choice]
		hash := s.hash.plus(fingerprint{c.high, c.low})
		if c.unlocks {
			hash = l.hashAfterLocks(&s.head, s.groups[:], c)
		}
		if b.take(hash) {
			b.next = stategraph.Extend(b.next, 1)
			child := &b.next[len(b.next)-1]
			*child = *s
			l.play(&child.head, child.groups[:], &l.pours[c.pour])
		}
	}
}

package solve

import (
	"cmp"
	"slices"
	"time"
)

const (
	firstBeam  = 16 // states a layer
	beamGrowth = 4  // from one beam to the next

	// While a level's own LowerBound stands, A* gives way to a beam whenever it has expanded so many nodes for each
	// state of that beam's width. A* goes deep first, and can spend long among the dead ends below one early mistake.
	nodesPerWidth = 16

	// After a bound has stopped the proof, a beam may store so many times the states that the proof did, and at least
	// so many states.
	beamEffort, leastBeamStates = 64, 1 << 18
)

func (s *search[S, M]) mayFallBack() bool { return !s.options.BFS && !s.options.ProofOnly }

// fallbackTime is the part of a timeout that is kept for finding a solution without proof.
func (s *search[S, M]) fallbackTime() time.Duration {
	if !s.mayFallBack() {
		return 0
	}
	return s.bounds.Timeout / 5
}

// fallBack tries ever wider beams until one finds a solution or fills its memory.
func (s *search[S, M]) fallBack() error {
	if !s.deadline.IsZero() {
		s.deadline = s.deadline.Add(s.fallbackTime())
	}
	states := min(max(beamEffort*int64(s.tree.seen.Len()), leastBeamStates), s.fittingStates()/2)
	if s.release != nil {
		s.dropTree()
	}
	reason := s.stopped
	s.stopped = ""
	for width := firstBeam; ; width *= beamGrowth {
		if worthWidening, err := s.runBeam(width, states); !worthWidening || err != nil {
			s.stopped = cmp.Or(s.stopped, reason)
			return err
		}
	}
}

// runBeam is a breadth-first search that expands only the most promising states of each layer, and stores so many
// states at most. It reports whether it failed only for want of width.
func (s *search[S, M]) runBeam(width int, states int64) (worthWidening bool, err error) {
	t := s.beam
	if err := s.begin(t); err != nil {
		return false, err
	}
	for t.least() <= s.bounds.MaxDepth {
		// Ties are broken as if by chance. Taking the first would fill the beam with the kin of one state.
		for _, l := range t.queue.layers {
			slices.SortFunc(l.entries[l.taken:], func(a, b entry) int {
				return cmp.Or(cmp.Compare(a.bound, b.bound), cmp.Compare(scatter(a.number), scatter(b.number)))
			})
		}
		s.entries = t.queue.drain(s.entries[:0])
		room := width
		for _, e := range s.entries {
			if room == 0 {
				worthWidening = true
				break
			}
			if t.node(e.number).superseded() {
				continue
			}
			before := t.seen.Len()
			err = s.expand(t, e.number)
			if err != nil || s.best < never || s.stopped != "" || int64(t.seen.Len()) > states {
				return false, err
			}
			if t.seen.Len() > before { // a dead end takes no room
				room--
			}
		}
	}
	return worthWidening, nil
}

// scatter gives different numbers different ranks, in an order that has nothing to do with theirs.
func scatter(number int32) uint32 {
	x := uint32(number) * 0x9e3779b1
	return (x ^ x>>15) * 0x85ebca6b
}

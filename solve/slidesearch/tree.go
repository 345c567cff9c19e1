package slidesearch

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A tree holds the states that a search has stored, each with the way by which it was reached. The first is the root.
type tree struct {
	stateset.Set
	links   []link
	release func() // set once the tree has reserved memory
}

type link struct{ parent, move int32 }

// StateBytes bounds the memory that a search needs for each state that it stores.
func StateBytes(p *slidestate.Puzzle) int64 { return stateset.PeakBytes(p.Width()) + 56 }

// reset empties the tree but for a root.
func (t *tree) reset(root []byte) {
	t.Reset(len(root))
	t.Add(root)
	t.links = append(t.links[:0], link{})
}

// add stores a state if it is new.
func (t *tree) add(state []byte, parent int, m *slidestate.Move) (number int, added bool) {
	if number, added = t.Add(state); added {
		t.links = append(t.links, link{int32(parent), int32(m.Index)})
	}
	return number, added
}

// appendPath appends the moves from the root to a state.
func (t *tree) appendPath(path []*slidestate.Move, p *slidestate.Puzzle, state int) []*slidestate.Move {
	before := len(path)
	for ; state != 0; state = int(t.links[state].parent) {
		path = append(path, p.Moves[t.links[state].move])
	}
	slices.Reverse(path[before:])
	return path
}

// reserve waits for the memory of the most states that the tree will hold, once it has outgrown what needs no asking.
// It ends the search and returns false if the context ends first.
func (t *tree) reserve(s *Search, most, stateBytes int64) bool {
	if t.release != nil || int64(t.Len())*stateBytes <= membudget.Allowance {
		return true
	}
	defer s.StopClock()()
	var err error
	if t.release, err = membudget.Reserve(s.ctx, most*stateBytes); err != nil {
		s.end = Canceled
	}
	return err == nil
}

// free gives back the tree's memory.
func (t *tree) free() {
	release := t.release
	*t = (tree{})
	if release != nil {
		release()
	}
}

// A queue gives out states by priority, lowest first, and among equals the newest first.
type queue []bucket // by falling priority

type bucket struct {
	priority int
	states   []int32
}

func (q *queue) push(priority, state int) {
	at, found := slices.BinarySearchFunc(*q, priority, func(b bucket, priority int) int { return priority - b.priority })
	if !found {
		*q = slices.Insert(*q, at, bucket{priority: priority})
	}
	(*q)[at].states = append((*q)[at].states, int32(state))
}

func (q *queue) pop() (priority, state int, ok bool) {
	for ; len(*q) > 0; *q = (*q)[:len(*q)-1] {
		if b := &(*q)[len(*q)-1]; len(b.states) > 0 {
			last := len(b.states) - 1
			state, b.states = int(b.states[last]), b.states[:last]
			return b.priority, state, true
		}
	}
	return 0, 0, false
}

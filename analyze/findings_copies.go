package analyze

import (
	"iter"
	"slices"
)

// A Likeness is what [NearCopies] needs to know of a level. Its ids may ignore what a player would not count as a
// difference, such as which units are hidden.
type Likeness struct {
	ID    [16]byte
	Moves [][16]byte // the ids of the positions that one move leads to

	// Edits, if set, yields the ids of the levels that one small edit makes. The same edit must lead back. There may be
	// a thousand and ids are slow, so it skips every level whose Sketch is not wanted. A sketch is a quick hash on which
	// levels with the same id agree.
	Edits  func(wanted func(sketch uint64) bool) iter.Seq[[16]byte]
	Sketch uint64

	// SameWords, MoveWords and EditWords say how another level resembles this one, as in "one move away from".
	SameWords, MoveWords, EditWords string
}

// NearCopies finds, among the levels added to it, one that a given level resembles. Each level is added with a value of
// the type T, by which it is named. The zero NearCopies is empty, and levels of several puzzles may share one.
type NearCopies[T any] struct {
	levels   []T
	byID     map[[16]byte][]int32
	byMove   map[[16]byte][]int32 // a move may have no way back, so the positions after it are kept too
	sketches map[uint64]bool
}

// Add remembers a level.
func (n *NearCopies[T]) Add(level Likeness, name T) {
	if n.levels == nil {
		n.byID, n.byMove, n.sketches = map[[16]byte][]int32{}, map[[16]byte][]int32{}, map[uint64]bool{}
	}
	number := int32(len(n.levels))
	n.byID[level.ID] = append(n.byID[level.ID], number)
	for _, id := range level.Moves {
		n.byMove[id] = append(n.byMove[id], number)
	}
	n.sketches[level.Sketch] = true
	n.levels = append(n.levels, name)
}

// Find returns a level that was added and that this one resembles, and the words that say how. It changes nothing, so
// several may run at once.
func (n *NearCopies[T]) Find(level Likeness) (name T, how string, found bool) {
	for name, how := range n.All(level) {
		return name, how, true
	}
	return name, "", false
}

// All is like Find, but yields every such level, the closest first. One may come more than once.
func (n *NearCopies[T]) All(level Likeness) iter.Seq2[T, string] {
	return func(yield func(T, string) bool) {
		each := func(numbers []int32, how string) bool {
			return !slices.ContainsFunc(numbers, func(i int32) bool { return !yield(n.levels[i], how) })
		}
		if !each(n.byID[level.ID], level.SameWords) || !each(n.byMove[level.ID], level.MoveWords) {
			return
		}
		for _, id := range level.Moves {
			if !each(n.byID[id], level.MoveWords) {
				return
			}
		}
		if level.Edits == nil {
			return
		}
		for id := range level.Edits(func(sketch uint64) bool { return n.sketches[sketch] }) {
			if !each(n.byID[id], level.EditWords) {
				return
			}
		}
	}
}

package analyze

import "iter"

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
	byID     map[[16]byte]int32
	byMove   map[[16]byte]int32 // a move may have no way back, so the positions after it are kept too
	sketches map[uint64]bool
}

// Add remembers a level.
func (n *NearCopies[T]) Add(level Likeness, name T) {
	if n.levels == nil {
		n.byID, n.byMove, n.sketches = map[[16]byte]int32{}, map[[16]byte]int32{}, map[uint64]bool{}
	}
	keepFirst := func(index map[[16]byte]int32, id [16]byte) {
		if _, taken := index[id]; !taken {
			index[id] = int32(len(n.levels))
		}
	}
	keepFirst(n.byID, level.ID)
	for _, id := range level.Moves {
		keepFirst(n.byMove, id)
	}
	n.sketches[level.Sketch] = true
	n.levels = append(n.levels, name)
}

// Find returns a level that was added and that this one resembles, and the words that say how. It changes nothing, so
// several may run at once.
func (n *NearCopies[T]) Find(level Likeness) (name T, how string, found bool) {
	if i, ok := n.byID[level.ID]; ok {
		return n.levels[i], level.SameWords, true
	}
	if i, ok := n.byMove[level.ID]; ok {
		return n.levels[i], level.MoveWords, true
	}
	for _, id := range level.Moves {
		if i, ok := n.byID[id]; ok {
			return n.levels[i], level.MoveWords, true
		}
	}
	if level.Edits != nil {
		for id := range level.Edits(func(sketch uint64) bool { return n.sketches[sketch] }) {
			if i, ok := n.byID[id]; ok {
				return n.levels[i], level.EditWords, true
			}
		}
	}
	return name, "", false
}

package waterstate

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// MaxLockColors is the most colours for which one tube may wait, since each subset of its locks takes a Kind.
const MaxLockColors = 4

// A shutTube is a tube with the locks that it still has.
type shutTube struct {
	open   Kind // what it is without them
	count  int
	colors uint32
}

// addShut numbers a tube under each subset of its locks, and returns it under all of them.
func (t *Table) addShut(open Kind, marks water.Marks) Kind {
	for colors := marks.LockColors; ; colors = (colors - 1) & marks.LockColors {
		t.shutKind(shutTube{open, 0, colors})
		t.shutKind(shutTube{open, marks.LockCount, colors})
		if colors == 0 {
			return t.shutKind(shutTube{open, marks.LockCount, marks.LockColors})
		}
	}
}

// shutKind returns the kind of a tube with some locks or none, which it numbers if it is new.
func (t *Table) shutKind(locked shutTube) Kind {
	if locked.count == 0 && locked.colors == 0 {
		return locked.open
	}
	at := slices.Index(t.shut, locked)
	if at < 0 {
		tube := t.Tubes[locked.open]
		tube.Gives, tube.Takes = NoColor, NoColor
		at, t.shut, t.Tubes = len(t.shut), append(t.shut, locked), append(t.Tubes, tube)
	}
	return t.firstShut + Kind(at)
}

// unlock drops the locks that are open.
func (t *Table) unlock(tubes []Kind) {
	count, colors := 0, uint32(0)
	for _, kind := range tubes {
		if tube := &t.Tubes[kind]; tube.complete {
			count, colors = count+1, colors|1<<tube.Top
		}
	}
	for i, kind := range tubes {
		if kind < t.firstShut {
			continue
		}
		locked := t.shut[kind-t.firstShut]
		locked.colors &^= colors
		if locked.count <= count {
			locked.count = 0
		}
		tubes[i] = t.shutKind(locked)
	}
}

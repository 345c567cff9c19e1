package water

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// Rules are immutable and safe for concurrent use. Their methods expect a board that passes [Rules.Check].
type Rules struct{ spec Spec }

// Solved reports whether the level is finished. Marks and hiding do not matter.
func (r *Rules) Solved(b Board) bool {
	for i := range b {
		if t := &b[i]; t.run() < len(t.Units) || t.Units != "" && t.room() > 0 && r.spec.Finish == FinishFull {
			return false
		}
	}
	return true
}

// LowerBound counts the changes of colour inside the tubes. A pour removes one at most, and never makes one.
func (r *Rules) LowerBound(b Board) (pours int) {
	for i := range b {
		for units := b[i].Units; len(units) > 1; units = units[1:] {
			if units[0] != units[1] {
				pours++
			}
		}
	}
	return pours
}

// A refusal says why a pour is not legal, or is "". [Rules.Refusal] fills in the names in braces.
type refusal string

// refuseSource returns why no pour may leave a tube.
func (r *Rules) refuseSource(b Board, from int) refusal {
	switch t := &b[from]; {
	case t.Shut():
		return "tube {from} is {from's locks}"
	case t.Units == "":
		return "tube {from} is empty"
	case t.In:
		return "tube {from} only fills: nothing is poured from it"
	case r.spec.Seal && b.Complete(from):
		return "tube {from} is complete, and so sealed"
	}
	return ""
}

// refuseTarget returns why no pour may enter a tube.
func refuseTarget(to *Tube) refusal {
	switch {
	case to.Shut():
		return "tube {to} is {to's locks}"
	case to.room() == 0:
		return "tube {to} is full"
	}
	return ""
}

// refusePair returns why a tube that can give may not pour into one that can take.
func (r *Rules) refusePair(from, to *Tube) refusal {
	switch {
	case from == to:
		return "a tube cannot be poured into itself"
	case to.Only != 0 && to.Only != from.top():
		return "tube {to} takes only {only}"
	case to.Units != "" && to.top() != from.top():
		return "tube {to} has another colour on top"
	case r.spec.Pour == PourWhole && from.shownRun() > to.room():
		return "tube {to} has no room for the whole run"
	}
	return ""
}

// amount returns the units that a legal pour moves.
func (r *Rules) amount(from, to *Tube) int {
	if r.spec.Pour == PourOne {
		return 1
	}
	return min(from.shownRun(), to.room())
}

// Moves appends every legal move to dst, pointless ones included.
func (r *Rules) Moves(dst []Move, b Board) []Move {
	// Sets of tubes. Few pairs are worth asking about: those whose target is empty or has the source's colour on top.
	var empty uint32
	var byTop [32]uint32
	for to := range b {
		switch t := &b[to]; {
		case refuseTarget(t) != "":
		case t.Units == "":
			empty |= 1 << (to % MaxTubes)
		default:
			byTop[t.top()%32] |= 1 << (to % MaxTubes)
		}
	}
	for from := range b {
		t := &b[from]
		if t.Units == "" {
			continue
		}
		targets := (empty | byTop[t.top()%32]) &^ (1 << (from % MaxTubes))
		if targets == 0 || r.refuseSource(b, from) != "" {
			continue
		}
		for ; targets != 0; targets &= targets - 1 {
			if to := bits.TrailingZeros32(targets); r.refusePair(t, &b[to]) == "" {
				dst = append(dst, Move{From: from, To: to})
			}
		}
	}
	return dst
}

// Apply plays a legal move on b: it pours, shows what the pour uncovers, and drops the locks that open.
func (r *Rules) Apply(b Board, m Move) {
	from, to := &b[m.From], &b[m.To]
	left := len(from.Units) - r.amount(from, to)
	from.Units, to.Units = from.Units[:left], to.Units+from.Units[left:]
	r.show(from)
	if to.room() == 0 && b.Complete(m.To) && b.HasLocks() { // no other tube can have become complete
		b.unlock()
	}
}

// show uncovers the units at the top of a tube that the rules never hide.
func (r *Rules) show(t *Tube) {
	if t.Hidden == 0 {
		return
	}
	shown := t.run()
	if r.spec.Reveal == RevealOne {
		shown = min(shown, 1)
	}
	t.Hidden &= 1<<(len(t.Units)-shown) - 1
}

// unlock drops every lock whose condition holds.
func (b Board) unlock() {
	count, colors := 0, uint32(0)
	for i := range b {
		if b.Complete(i) {
			count, colors = count+1, colors|colorBit(b[i].top())
		}
	}
	for i := range b {
		b[i].LockColors &^= colors
		if b[i].LockCount <= count {
			b[i].LockCount = 0
		}
	}
}

// Play returns the board after a legal move, in the memory of spare.
func (r *Rules) Play(spare, b Board, m Move) Board {
	spare = append(spare[:0], b...)
	r.Apply(spare, m)
	return spare
}

// Replay plays a solution on a copy of b and counts its moves. It fails unless all are legal and they finish the level.
func (r *Rules) Replay(b Board, solution string) (cost int, err error) {
	return puzzle.Replay(r, b, solution)
}

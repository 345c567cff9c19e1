package blind

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The bounds of Hide. All but starts count the views that are looked up.
const (
	starts        = 8
	shortestProof = 100
	cheapProof    = 16 * shortestProof
	longestProof  = 64 * cheapProof
	looksPerLevel = 900_000
)

// Hide returns a copy of a level that needs no guess, in which as many of the level's hidden units stay hidden as it can
// prove safe. It reports false if it has no proof even with every unit shown. It fails only when ctx ends.
//
// It shows every unit, and then hides one more whenever it can prove that safe. Which go first decides how many can
// follow, so it makes a few starts with cheap proofs, and spends the rest of its time on the best of them. Hiding one
// colour after another, in place of one layer after another, hid no more at 8 colours and fewer at 12 and 20.
func Hide(ctx context.Context, rules *water.Rules, level water.Board) (safe water.Board, proved bool, err error) {
	if !knows(rules.Spec(), level) {
		return nil, false, nil
	}
	h := &hider{search: newSearch(ctx, newGame(rules, level), looksPerLevel), left: looksPerLevel}
	defer h.end()
	if h.prove(level, longestProof) {
		return slices.Clone(level), true, nil
	}
	if !h.prove(newAttempt(level, 0).level, longestProof) {
		return nil, false, ctx.Err()
	}
	var best *attempt
	for start := range starts {
		a := newAttempt(level, start*len(level)/starts)
		if h.extend(a, shortestProof, cheapProof); best == nil || a.hidden > best.hidden {
			best = a
		}
	}
	h.extend(best, 4*cheapProof, longestProof)
	return best.level, true, ctx.Err()
}

// A hider keeps one table for all its proofs: once a newly hidden unit has come to light, the last proof holds again.
type hider struct {
	*search
	left int64 // the views that it may still look up
}

// prove reports whether looking up so many views shows that a level needs no guess.
func (h *hider) prove(level water.Board, looks int64) bool {
	looks = min(looks, h.left)
	h.budget = looks
	lost, _ := h.solve(level, 1)
	h.left -= looks - h.budget
	return !h.stopped() && lost == 0
}

// An attempt is a level that needs no guess, on its way to hiding more.
type attempt struct {
	level     water.Board
	hidden    int
	undecided []unit // those that may yet be hidden, in the order in which they are tried
}

type unit struct {
	tube int
	bit  uint16 // in the tube's Hidden
}

// newAttempt shows all of a level's hidden units. It lists them layer by layer from some tube on, and the lowest layer
// first: those units come to light when their tubes are nearly free, so they are the safest.
func newAttempt(level water.Board, firstTube int) *attempt {
	a := &attempt{level: slices.Clone(level)}
	for bit := uint16(1); bit != 0; bit <<= 1 {
		for i := range level {
			if tube := (firstTube + i) % len(level); level[tube].Hidden&bit != 0 {
				a.level[tube].Hidden &^= bit
				a.undecided = append(a.undecided, unit{tube, bit})
			}
		}
	}
	return a
}

// extend goes through the undecided units again and again, with ever longer proofs. A unit whose proof is short goes
// first, since it leaves the most room for others.
func (h *hider) extend(a *attempt, shortest, longest int64) {
	for looks := shortest; looks <= longest; looks *= 4 {
		var undecided []unit
		for _, u := range a.undecided {
			if a.level[u.tube].Hidden |= u.bit; h.prove(a.level, looks) {
				a.hidden++
				continue
			}
			if a.level[u.tube].Hidden &^= u.bit; h.stopped() {
				undecided = append(undecided, u)
			}
		}
		a.undecided = undecided
	}
}

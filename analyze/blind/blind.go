// Package blind judges water-sort levels as a player meets them, who cannot see the hidden units, and hides units so
// that no guess is needed. Its names are not among those that the manual promises.
//
// The player knows how many units each colour has, sees and remembers all that the rules show, and never undoes. A
// world is a way to give the hidden units' colours to the hidden places that looks the same as the level at the start.
// These are two worlds of one level, and every opening that wins one loses the other:
//
//	?C?D?DA/?D?C?AB/?B?A?CA/?D?B?CB/-
//	?D?B?DA/?A?C?CB/?C?C?BA/?D?A?DB/-
//
// Worlds are far too many to list, so the search runs over views: what the player sees, with the hidden places left
// blank. A pour that uncovers a blank leads to one view for each colour that could be there. The worlds that a view
// loses are the fewest, over its pours, of the sum of those that the pour's views lose. A view with no way on loses
// all its worlds, and a formula counts them.
package blind

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A Verdict says how the best way of playing fares. Each part is null if a bound stopped the search for it.
type Verdict struct {
	Win     row.Opt[float64] // the share of the worlds that it wins
	NoGuess row.Opt[bool]    // whether that is all of them
}

// Judge returns the verdict on a level that passes [water.Rules.Check], after searching at most so many views.
// It fails only when ctx ends.
func Judge(ctx context.Context, rules *water.Rules, level water.Board, views int64) (Verdict, error) {
	level, _ = rules.Canonical(level) // so that the bound stops all levels of one id alike
	s := newSearch(ctx, newGame(rules, level))
	s.budget = views
	lost, _ := s.solve(level, 1)
	switch {
	case s.stopped():
		return Verdict{}, ctx.Err()
	case lost == 0:
		return Verdict{Win: row.Some(1.0), NoGuess: row.Some(true)}, nil
	}
	verdict := Verdict{NoGuess: row.Some(false)}
	if lost, worlds := s.solve(level, math.Inf(1)); !s.stopped() {
		// One lost world in 2^53 must not round to a certain win.
		verdict.Win = row.Some(min(max(worlds-lost, 0)/worlds, math.Nextafter(1, 0)))
	}
	return verdict, ctx.Err()
}

// The views that Hide may search in one attempt at a proof, and in all of a level's attempts.
const (
	viewsPerProof = 100_000
	viewsPerLevel = 1_000_000
)

// Hide returns a copy of a level that needs no guess, in which as many of the level's hidden units stay hidden as it can
// prove safe. It reports false if it has no proof even with every unit shown. It fails only when ctx ends.
func Hide(ctx context.Context, rules *water.Rules, level water.Board) (safe water.Board, proved bool, err error) {
	// The attempts share a table: once the newly hidden unit has come to light, the last proof holds again.
	s, left := newSearch(ctx, newGame(rules, level)), int64(viewsPerLevel)
	safe = slices.Clone(level)
	prove := func() bool {
		allowed := min(left, viewsPerProof)
		s.budget = allowed
		lost, _ := s.solve(safe, 1)
		left -= allowed - s.budget
		return !s.stopped() && lost == 0
	}
	if prove() {
		return safe, true, nil
	}
	for i := range safe {
		safe[i].Hidden = 0
	}
	if !prove() {
		return nil, false, ctx.Err()
	}
	// The lowest units go first. They come to light when their tubes are nearly free, so they are the safest.
	for place := uint16(1); place != 0; place <<= 1 {
		for i := range safe {
			if level[i].Hidden&place == 0 {
				continue
			}
			if safe[i].Hidden |= place; !prove() {
				safe[i].Hidden &^= place
			}
		}
	}
	return safe, true, ctx.Err()
}

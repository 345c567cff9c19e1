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
//
// This package serves puzzlemill's own packages, and its names are not stable.
package blind

import (
	"cmp"
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A Verdict says how the best way of playing fares. Each part is null if a bound stopped the search for it.
type Verdict struct {
	Win     row.Opt[float64] // the share of the worlds that it wins
	NoGuess row.Opt[bool]    // whether that is all of them
}

// Bounds limit a search, the same on any machine.
type Bounds struct {
	views        int64 // that are stored, at about 100 bytes each
	proof, share int64 // the views that are looked up to settle NoGuess, and then to find Win
}

// Quick ends a search within about a quarter of a second.
var Quick = Bounds{views: 400_000, proof: 300_000, share: 100_000}

// DefaultViews are enough for eight colours with every unit hidden.
const DefaultViews = 5_000_000

// Within returns the bounds of a search that may store so many views. For 0 it returns those of DefaultViews.
func Within(views int64) Bounds {
	const looksPerView = 8
	views = min(cmp.Or(views, DefaultViews), stateset.MaxLen/2)
	return Bounds{views, looksPerView * views, looksPerView * views}
}

// knows reports whether the search plays a level by its rules. It gives no verdict on any other.
func knows(spec water.Spec, level water.Board) bool { return water.Basic(spec, level) }

// Judge returns the verdict on a level that passes [water.Rules.Check]. It fails only when ctx ends.
func Judge(ctx context.Context, rules *water.Rules, level water.Board, bounds Bounds) (Verdict, error) {
	if !knows(rules.Spec(), level) {
		return Verdict{}, nil
	}
	level, _ = rules.Canonical(level) // so that the bounds stop all levels of one id alike
	s := newSearch(ctx, newGame(rules, level), bounds.views)
	defer s.end()
	s.budget = bounds.proof
	lost, _ := s.solve(level, 1)
	switch {
	case s.stopped():
		return Verdict{}, ctx.Err()
	case lost == 0:
		return Verdict{Win: row.Some(1.0), NoGuess: row.Some(true)}, nil
	}
	verdict := Verdict{NoGuess: row.Some(false)}
	s.budget = bounds.share
	if lost, worlds := s.solve(level, math.Inf(1)); !s.stopped() {
		// One lost world in 2^53 must not round to a certain win.
		verdict.Win = row.Some(min(max(worlds-lost, 0)/worlds, math.Nextafter(1, 0)))
	}
	return verdict, ctx.Err()
}

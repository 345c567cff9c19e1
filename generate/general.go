package generate

import (
	"bytes"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// General makes the levels of any puzzle, by its rules alone. It belongs to one goroutine.
type General[S any, M puzzle.AnyMove] struct {
	rules  puzzle.Rules[S, M]
	start  func(puzzle.Random) S
	walk   *Walk
	random *randstream.Stream
}

// NewGeneral returns the levels of one job. With a walk the rules must be a [puzzle.Walker], and without one a
// [puzzle.Dealer].
func NewGeneral[S any, M puzzle.AnyMove](seed, job string, rules puzzle.Rules[S, M], walk *Walk) (*General[S, M], error) {
	g := &General[S, M]{rules: rules, walk: walk, random: randstream.New(seed, job)}
	if dealer, ok := rules.(puzzle.Dealer[S]); ok && walk == nil {
		g.start = dealer.Deal
	}
	if walker, ok := rules.(puzzle.Walker[S]); ok && walk != nil {
		g.start = walker.Goal
	}
	if g.start == nil {
		return nil, inputerr.Keyf("method", "the rules need a Deal method to deal, or a Goal method to walk")
	}
	return g, walk.check()
}

// Draw returns one draw of the row seq, and the moves that undo its walk. A walk takes only moves that one move can
// undo, and ends early where there is none. If like pieces changed places on the way, the moves may not replay.
func (g *General[S, M]) Draw(seq int64, draw int) (level S, back []M) {
	g.random.Start(seq, draw)
	level = g.start(g.random.Below)
	if g.walk == nil {
		return level, nil
	}
	var before []byte
	for range g.walk.drawSteps(g.random) {
		here := g.rules.Pack(nil, level)
		steps := g.stepsBack(level, here)
		forward := slices.DeleteFunc(slices.Clone(steps), func(s stepBack[S, M]) bool { return bytes.Equal(s.packed, before) })
		if !g.walk.Backtrack && len(forward) > 0 {
			steps = forward
		}
		if len(steps) == 0 {
			break
		}
		step := steps[g.random.Below(len(steps))]
		level, back, before = step.state, append(back, step.undo), here
	}
	slices.Reverse(back)
	return level, back
}

type stepBack[S, M any] struct {
	state  S
	packed []byte
	undo   M
}

// stepsBack returns the different states that are one move from s, and from which one move leads to s.
func (g *General[S, M]) stepsBack(s S, here []byte) (steps []stepBack[S, M]) {
	var fresh, spare S
	var packed []byte
	for _, move := range g.rules.Moves(nil, s) {
		next := g.rules.Play(fresh, s, move)
		there := g.rules.Pack(nil, next)
		if bytes.Equal(there, here) || slices.ContainsFunc(steps, func(s stepBack[S, M]) bool { return bytes.Equal(s.packed, there) }) {
			continue
		}
		for _, undo := range g.rules.Moves(nil, next) {
			spare = g.rules.Play(spare, next, undo)
			if packed = g.rules.Pack(packed[:0], spare); bytes.Equal(packed, here) {
				steps = append(steps, stepBack[S, M]{next, there, undo})
				break
			}
		}
	}
	return steps
}

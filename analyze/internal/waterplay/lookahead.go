package waterplay

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// basis returns the player from whose choices this one picks.
func (p Player) basis() Player {
	if p == Careful {
		return Random
	}
	return p
}

// pick draws one of a player's choices, if it has any. The careful player has none if all are seen to lose, for then
// it has lost.
func (g *Games[S]) pick(s *S, player Player) (pour Pour, found bool) {
	pour, found = g.Level.Pick(s, player.basis(), g.Random)
	if player != Careful || !found || !g.seenToLose(s, pour) {
		return pour, found
	}
	good := slices.DeleteFunc(g.Level.Choices(nil, s, Random), func(p Pour) bool { return g.seenToLose(s, p) })
	for len(good) > 0 && !slices.Contains(good, pour) {
		pour, _ = g.Level.Pick(s, Random, g.Random)
	}
	return pour, len(good) > 0
}

// A search looks through the few states near one. Most searches end early, so a state is built only to be expanded.
type search[S any] struct {
	seen   stateset.Set
	states []S    // those that have been built
	steps  []step // to each state but the first
	pours  []Pour
	packed []byte
}

type step struct {
	from int
	pour Pour
}

// begin empties the search, and returns its first state, which is a copy of s.
func (n *search[S]) begin(s *S) *S {
	n.states, n.steps = append(n.states[:0], *s), n.steps[:0]
	return &n.states[0]
}

// confined reports whether a player who starts from the search's first state stays within so many states, none of them
// solved, and can take no turn that escapes. If so, it also says whether the player can run out of choices.
func (g *Games[S]) confined(n *search[S], limit int, player Player, escapes func(Turn) bool) (confined, ends bool) {
	n.packed = g.Level.Pack(n.packed[:0], &n.states[0])
	n.seen.Reset(len(n.packed))
	n.seen.Add(n.packed)
	for at := 0; !g.Level.Solved(&n.states[at]); at++ {
		n.pours = g.Level.Choices(n.pours[:0], &n.states[at], player.basis())
		ends = ends || len(n.pours) == 0
		for _, pour := range n.pours {
			var turn Turn
			n.packed, turn = g.Level.Peek(n.packed[:0], &n.states[at], pour, player.basis())
			if escapes(turn) {
				// Other pours that the careful player avoids only add a few states, which is cheaper than looking.
				if player == Careful && g.seenToLose(&n.states[at], pour) {
					continue
				}
				return false, false
			}
			if _, added := n.seen.Add(n.packed); added {
				n.steps = append(n.steps, step{at, pour})
			}
			if n.seen.Len() > limit {
				return false, false
			}
		}
		if at == len(n.steps) {
			return true, ends
		}
		next := n.steps[at]
		n.states = append(n.states, n.states[next.from])
		g.Level.Play(&n.states[at+1], next.pour, player.basis())
	}
	return false, false
}

// trapped reports whether a player can never end the stage, if a look at so many states can tell.
func (g *Games[S]) trapped(s *S, limit int, player Player) bool {
	g.trap.begin(s)
	trapped, ends := g.confined(&g.trap, limit, player, g.endsStage)
	g.endless = g.endless || trapped && !ends
	return trapped
}

// seenToLose reports whether the careful player avoids a pour, as [stategraph.Graph.PlayCarefully] defines it.
func (g *Games[S]) seenToLose(s *S, pour Pour) bool {
	if g.Level.Play(g.sight.begin(s), pour, Random).Reveals {
		return false
	}
	lost, _ := g.confined(&g.sight, stategraph.Sight, Random, func(t Turn) bool { return t.Reveals })
	return lost
}

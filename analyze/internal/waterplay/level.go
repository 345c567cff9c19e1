// Package waterplay holds the simulated players of water sort: what they may pour, what they prefer, and the games
// from which a large level's chances and every level's move limits come.
//
// The games are played on a [Level]. [General] is the one that goes by the rules alone.
package waterplay

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A Player picks among choices. A choice is a legal pour that changes more than the order of the tubes, and it stands
// for all the pairs of tubes that are like its own, empty ones counting as one target.
type Player int

// The players.
const (
	Random  Player = iota // picks evenly among the pairs of tubes
	Casual                // weighs them by [CasualWeight], and goes on with a run for as long as it lasts and fits
	Careful               // is Random, less the pours that are seen to lose; a Level is never asked about it
)

// A Pour names a choice to the Level that gave it.
type Pour int32

// A Turn says what a player's choice came to.
type Turn struct {
	Moves    int
	Uncovers bool // whether it took a tube's top run off another colour
	Reveals  bool // whether it showed a hidden unit
}

// A Level is one level under its rules, with states of type S that may be copied. It belongs to one goroutine.
type Level[S any] interface {
	// Reset makes it serve a board in canonical form.
	Reset(rules *water.Rules, board water.Board)

	// Explore builds the whole graph, or returns nil if that has more than limit states. Moves returns the moves of a
	// walk through it, taking the earliest choices. Release gives back a large graph's memory.
	Explore(ctx context.Context, limit int) (*stategraph.Graph, error)
	Moves(walk stategraph.Walk) []water.Move
	Release()

	// Trim lets it free memory. No earlier state may be used after it.
	Trim()

	// State returns the state of a board that the level can come to.
	State(board water.Board) S

	Solved(s *S) bool

	// Idle reports whether a legal pour changes only the order of the tubes.
	Idle(s *S) bool

	// Pack appends bytes that are the same for two states exactly when they differ in tube order alone.
	Pack(dst []byte, s *S) []byte

	// Choices appends a player's choices, in any order.
	Choices(dst []Pour, s *S, player Player) []Pour

	// Pick draws one number below the total weight of a player's choices, if it has any, and returns the choice that
	// the number falls on when they are in the [Order] of their sources and then of their targets.
	Pick(s *S, player Player, random *randstream.Stream) (pour Pour, found bool)

	// Play takes a player's turn.
	Play(s *S, pour Pour, player Player) Turn

	// Peek is Play and then Pack, on a copy of the state.
	Peek(dst []byte, s *S, pour Pour, player Player) ([]byte, Turn)
}

// base returns the units of a tube that lie under its top run.
func base(t water.Tube) string {
	if t.Units == "" {
		return ""
	}
	return strings.TrimRight(t.Units, t.Units[len(t.Units)-1:])
}

// Order gives each open tube that can arise from a canonical board a number of its own, below 1<<48. Empty tubes come
// first, then those of one colour, then mixed ones by the tube of the board that they began as.
//
// Seeded games pick in this order, so every stored move limit rests on it: it must not change.
func Order(board water.Board, t water.Tube) uint64 {
	under, class, origin := base(t), 0, 0
	switch {
	case under != "":
		class, origin = 2, slices.IndexFunc(board, func(began water.Tube) bool {
			return began.Capacity == t.Capacity && strings.HasPrefix(began.Units, t.Units[:len(under)+1])
		})
	case t.Units != "":
		class, origin = 1, int(t.Units[0]-'A')
	}
	var order uint64
	for _, field := range [...]int{class, t.Capacity, origin, len(under), len(t.Units), int(t.Only)} {
		order = order<<5 | uint64(field&31)
	}
	order = order<<17 | uint64(t.Hidden)<<1
	if t.In {
		order++
	}
	return order
}

// CasualWeight says how well the casual player likes a legal pour. It likes one for which the whole run that it can see
// fits eight times better than another. In ball sort it does not move balls from a tube of one colour to an emptier
// one of the same sort, which at best gives what the other way would.
func CasualWeight(spec water.Spec, from, to water.Tube) int {
	if spec.Pour == water.PourOne && base(from) == "" && base(to) == "" && len(from.Units) > len(to.Units) &&
		from.Capacity == to.Capacity && from.Marks == to.Marks && from.Hidden == 0 {
		return 0
	}
	if run := len(from.Units) - max(len(base(from)), bits.Len16(from.Hidden)); run <= to.Capacity-len(to.Units) {
		return 8
	}
	return 1
}

// TurnOf describes one pour by its source, before and after.
func TurnOf(from, left water.Tube) Turn {
	return Turn{Moves: 1, Uncovers: left.Units != "" && left.Units == base(from), Reveals: left.Hidden != from.Hidden}
}

// RunLasts reports whether a pour left some of its source's top run behind.
func RunLasts(from, left water.Tube) bool { return len(left.Units) > len(base(from)) }

// Then returns a turn that goes on with another.
func (t Turn) Then(next Turn) Turn {
	return Turn{t.Moves + next.Moves, t.Uncovers || next.Uncovers, t.Reveals || next.Reveals}
}

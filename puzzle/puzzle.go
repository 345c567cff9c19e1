// Package puzzle says what a puzzle is. Search, replay, ids, metrics, the reader of one level a line and the report's
// view are written once over [Rules], so a puzzle of your own needs nothing else; see puzzlemill.NewPuzzle.
//
// The built-in rules are in the packages below this one.
package puzzle

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
)

// A Move goes from one place to another. What a place is, a cell or a peg, is up to the puzzle. Places count from 0
// here and from 1 in a solution, where Move{5, 8} is "6>9".
type Move struct{ From, To int }

// String returns the move as a solution has it.
func (m Move) String() string { return string(movetext.Append(nil, []Move{m})) }

// AnyMove is Move, or a type of the same shape in a program that calls the solver by itself.
type AnyMove interface{ ~struct{ From, To int } }

// Rules are a puzzle whose states are of type S. A state holds all that decides the rest of a game. Rules must be safe
// for concurrent use, and no method changes a state that it is given, but for Play's spare.
//
// A move costs 1, unless the rules also have the method Cost(M) int.
type Rules[S any, M AnyMove] interface {
	// Parse reads a level from one line of text, or says what is wrong with it.
	Parse(text string) (S, error)

	// Format returns the text that Parse reads.
	Format(s S) string

	// Moves appends every legal move to dst, always in the same order.
	Moves(dst []M, s S) []M

	// Play returns the state after a legal move. It may build that in the memory of spare, which is the zero S or an
	// earlier result of Play that is no longer needed, and which rules are free to ignore.
	Play(spare, s S, m M) S

	// Solved reports whether a state wins.
	Solved(s S) bool

	// Pack appends a state's packed form to dst. Two states, of any levels, pack to the same bytes exactly when they
	// are the same for the rest of the game, as when only two like pieces have changed places. The states of one level
	// all pack to one length.
	Pack(dst []byte, s S) []byte
}

// Random returns an exactly uniform number from 0 to n-1. A seed gives the same numbers in every release.
type Random func(n int) int

// A Dealer is rules that can deal a level at random. It need not be solvable: the solver decides that.
type Dealer[S any] interface{ Deal(Random) S }

// A Walker is rules that can give a solved state, from which random moves back make a level.
type Walker[S any] interface{ Goal(Random) S }

// Reversible is rules that can list the solved states of a level. Having the method promises that these are all of
// them, and that every move can be undone by one move of the same cost. The search then works from both ends, and levels
// with the same goals share the work at that end. It keeps the states, so they must not be changed afterwards.
type Reversible[S any] interface{ Goals(level S) []S }

// An Estimator is rules that can say how much it must still cost to solve a state. Having the method promises that no
// solution costs less. The search is then A*, and a solution that meets its level's bound needs no further proof.
type Estimator[S any] interface{ LowerBound(S) int }

// A Varier is rules that can change a level itself, as by moving one of its fixed parts, where a move changes only the
// position. A search for levels uses it. It returns a changed copy, which need not be solvable.
type Varier[S any] interface {
	Vary(level S, random Random) S
}

// An InputError is one that a user mends by changing a level, a recipe, a file or an option. It has the File, Line and
// recipe Key at fault, as far as those are known, and the cause as Err. Any other error is a failure.
type InputError = inputerr.Input

// Costs returns the function that gives the cost of a legal move.
func Costs[S any, M AnyMove](rules Rules[S, M]) func(M) int {
	if priced, ok := rules.(interface{ Cost(M) int }); ok {
		return priced.Cost
	}
	return func(M) int { return 1 }
}

// Replay plays a solution, such as "6>9 5>6", and returns its cost. It fails with an [InputError] unless every move is
// legal and the last leaves the level solved. Rules that have the method Refusal(S, M) string say why a move is not.
func Replay[S any, M AnyMove](rules Rules[S, M], s S, solution string) (cost int, err error) {
	moves, err := movetext.Parse[M](solution)
	if err != nil {
		return 0, err
	}
	costOf := Costs(rules)
	var legal []M
	var states [2]S
	for i, m := range moves {
		if legal = rules.Moves(legal[:0], s); !slices.Contains(legal, m) {
			why := ""
			if explained, ok := rules.(interface{ Refusal(S, M) string }); ok {
				why = ": " + explained.Refusal(s, m)
			}
			return 0, inputerr.Inputf("move %d, %v, is not legal on %s%s", i+1, Move(m), rules.Format(s), why)
		}
		states[i%2] = rules.Play(states[i%2], s, m)
		s, cost = states[i%2], cost+costOf(m)
	}
	if !rules.Solved(s) {
		return 0, inputerr.Inputf("the solution ends on %s, which is not solved", rules.Format(s))
	}
	return cost, nil
}

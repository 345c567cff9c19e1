// Package slidesearch holds the searches of sliding puzzles.
//
// [Search.IDAStar] and [Search.AStar] prove a solution shortest under any rules. [Search.SleepSets],
// [Search.ToPerimeter], [Search.Batch] and [Search.LongLocks] do so faster under the rules that they fit. They can run
// one after another on one board, each going on from the lower bound that the last one proved. [Search.Fallback] finds
// a solution without proof, for a board that they gave up on.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package slidesearch

import (
	"context"
	"math"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// An End says why a search returned.
type End int

// The first two are proofs.
const (
	Solved    End = iota + 1 // Path is a shortest solution
	Exhausted                // there is none
	TooDeep
	OutOfStates
	OutOfNodes
	OutOfTime
	Canceled
)

// Limits stop a search. They may be changed between one search of a board and the next.
type Limits struct {
	Depth    int   // total cost
	States   int64 // stored at once
	Nodes    int64 // expanded by all searches of the board
	Deadline time.Time
}

// A Search is the work on one board. It belongs to one goroutine, and keeps its buffers from board to board.
type Search struct {
	Limits
	Nodes int64              // expanded so far
	Lower int                // no solution costs less
	Path  []*slidestate.Move // valid once a search has found one

	ctx    context.Context
	puzzle *slidestate.Puzzle
	start  slidestate.Board
	end    End
	pause  int64 // the value of Nodes past which the limits need a look

	cursor      patterndb.Cursor
	idaStar     idaStar
	sleepSearch *sleepSearch
	batches     map[*BatchTables]*batchSearch
	visit       func(path []*slidestate.Move) // set during EveryShortest
}

// New returns a Search for the boards of a puzzle.
func New(p *slidestate.Puzzle) *Search {
	return &Search{puzzle: p, batches: map[*BatchTables]*batchSearch{}}
}

// Reset begins the work on a board, which must not change meanwhile.
func (s *Search) Reset(ctx context.Context, start slidestate.Board, limits Limits) {
	s.ctx, s.start, s.Limits = ctx, start, limits
	s.Nodes, s.Lower, s.Path = 0, 0, s.Path[:0]
}

// Work guesses at the time that a node takes, in moves weighed: about 4 on a plain grid.
func Work(p *slidestate.Puzzle) int {
	moves := 1 + len(p.Moves)*p.Blanks*p.Tiles/(p.Cells*p.Cells)
	if p.Push {
		moves = moves * (16 + p.Cells) / 16
	}
	return moves * min(len(p.Goals), 3)
}

// TreeLike reports whether iterative deepening reaches each state by few paths. It does not where blanks or tiles
// are alike, where a lock makes the player mark time, or where a small or narrow board has long solutions.
func TreeLike(p *slidestate.Puzzle) bool {
	ends := 0
	for _, neighbors := range p.Neighbors {
		ends += len(neighbors)
	}
	return p.Blanks <= 4 && p.Opening <= shortLock && !p.Repeats && 3*ends >= 8*p.Cells && p.Arrangements() > 1e8
}

// pauseNodes is how often the context and the clock are checked: some milliseconds for the slowest search.
const pauseNodes = 1 << 8

func (s *Search) begin() {
	s.end, s.pause = 0, min(s.Nodes+pauseNodes, s.Limits.Nodes)
}

// countNodes counts nodes that are about to be expanded. If they may not be, it ends the search and returns false.
func (s *Search) countNodes(nodes int64) bool {
	s.Nodes += nodes
	return s.Nodes <= s.pause || s.checkLimits(nodes)
}

func (s *Search) checkLimits(nodes int64) bool {
	if s.Nodes > s.Limits.Nodes {
		s.end = OutOfNodes
	} else if !s.interrupted() {
		s.pause = min(s.Nodes+pauseNodes, s.Limits.Nodes)
		return true
	}
	s.Nodes -= nodes
	return false
}

// interrupted ends the search if the context has ended or the time is up.
func (s *Search) interrupted() bool {
	switch {
	case s.ctx.Err() != nil:
		s.end = Canceled
	case !s.Deadline.IsZero() && time.Now().After(s.Deadline):
		s.end = OutOfTime
	default:
		return false
	}
	return true
}

// StopClock keeps the time until resume is called, spent waiting for a table or for memory, from the deadline.
func (s *Search) StopClock() (resume func()) {
	stopped := time.Now()
	return func() {
		if !s.Deadline.IsZero() {
			s.Deadline = s.Deadline.Add(time.Since(stopped))
		}
	}
}

// never is the next limit after a round in which the limit hid nothing.
const never = math.MaxInt

// iterate is iterative deepening (Korf, 1985), with costs in a unit. A round looks for a solution within a limit, and
// returns the least limit under which it would have seen more. It sets end if it finds one or is stopped.
func (s *Search) iterate(estimate, unit int, round func(limit int) (next int)) End {
	s.begin()
	if s.Lower > estimate*unit {
		estimate = (s.Lower + unit - 1) / unit
	}
	for limit := estimate; limit != never; {
		if s.Lower = limit * unit; s.Lower > s.Depth {
			return TooDeep
		}
		s.Path = s.Path[:0]
		if s.Lower == 0 && s.puzzle.Solved(s.start) {
			return Solved
		}
		limit = round(limit)
		if s.end != 0 {
			return s.end
		}
	}
	return Exhausted
}

package watersearch

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A searcher is the memory for solving one level. Small ones serve level after level.
type searcher struct {
	progress
	table  waterstate.Table
	pours  pourGraph
	balls  ballGraph
	player planPlayer
	lifts1 liftGraph[[1]uint64]
	lifts2 liftGraph[[2]uint64]
	lifts8 liftGraph[[8]uint64]

	links []backLink // to each state of the graph being searched
	queue moveQueue
	beam  beamSearch
	path  []edge
}

var searchers = sync.Pool{New: func() any { return new(searcher) }}

// progress is what has been spent on a level, and what is known of it.
type progress struct {
	ctx      context.Context
	bounds   Bounds
	deadline time.Time
	release  func() // set once the search has reserved memory
	nodes    int64
	err      error

	lifts        relaxation // nil where it does not apply
	solver       string
	stop         Stop
	lower, upper int
	moves        []water.Move // upper of them
}

// The lifts of ball sort serve only to prove a level unsolvable. With up to so many tubes the graph of balls does that
// quickly too.
const fewBallTubes = 16

// prove tries the lifts, which settle most levels, and then the graph of balls or of the pours themselves.
func (s *searcher) prove(b water.Board) {
	s.solver = "astar"
	if hopeless(&s.table, b) {
		s.stop = Invariant
		return
	}
	s.lifts = s.relax()
	balls := s.lifts != nil && s.balls.reset(&s.table)
	if s.lifts != nil && (!balls || len(s.table.Start) > fewBallTubes) {
		s.solver = "lifts"
		s.astar(s.lifts, s.offerPlan)
		if s.lower == s.upper || s.stop == Exhausted || s.err != nil {
			return
		}
	}
	s.pours.reset(&s.table)
	estimate, _ := s.pours.begin()
	switch {
	case s.stop != Proved:
		s.lower = max(s.lower, estimate)
	case balls:
		s.solver, s.balls.estimate = "balls", estimate
		s.astar(&s.balls, s.offerBalls)
	default:
		s.solver = "astar"
		s.astar(&s.pours, s.offerPath)
	}
}

// relax returns the lifts of a plain level whose tubes are of one size, else nil.
func (s *searcher) relax() (lifts relaxation) {
	if !s.table.Plain {
		return nil
	}
	runs := 0
	for _, kind := range s.table.Start {
		tube := &s.table.Tubes[kind]
		if tube.Capacity != s.table.Tubes[0].Capacity {
			return nil
		}
		runs += max(int(tube.Runs)-1, 0)
	}
	switch {
	case runs <= 64:
		lifts = &s.lifts1
	case runs <= 128:
		lifts = &s.lifts2
	default:
		lifts = &s.lifts8
	}
	lifts.reset(&s.table)
	return lifts
}

// approximate looks for a good solution once the proof has run out of nodes or states. A plan of lifts is the easier
// to find, but it may not play out under pour = "whole" or sealing, and it wastes moves under "one".
func (s *searcher) approximate() {
	spent := func() bool { return s.err == nil && (s.stop == MaxNodes || s.stop == MaxStates) }
	if spent() && s.lifts != nil && s.moves == nil {
		s.widen(s.lifts, s.offerPlan)
	}
	if spent() && (s.lifts == nil || s.table.Single || (s.table.Whole || s.table.Seal) && s.moves == nil) {
		s.widen(&s.pours, s.offerPath)
	}
}

func (s *searcher) offerPlan(plan []edge) {
	if moves, ok := s.player.playOut(&s.table, s.lifts, plan); ok {
		s.offer(moves)
	}
}

func (s *searcher) offerPath(path []edge) { s.offer(s.pours.moves(path)) }

func (s *searcher) offerBalls(path []edge) { s.offer(s.balls.moves(path)) }

func (s *searcher) offer(moves []water.Move) {
	if s.worthwhile(len(moves)) {
		s.moves, s.upper = moves, len(moves)
	}
}

// worthwhile reports whether a solution of some length would be the best yet, and within the bounds.
func (s *searcher) worthwhile(pours int) bool {
	return pours < s.upper && (s.bounds.MaxDepth == 0 || pours <= s.bounds.MaxDepth)
}

// atLeast notes a lower bound, and reports whether there is anything left to search for.
func (s *searcher) atLeast(pours int) bool {
	s.lower = min(max(s.lower, pours), s.upper)
	if s.lower < s.upper && !s.worthwhile(s.lower) {
		s.stop = MaxDepth
	}
	return s.worthwhile(s.lower)
}

// pause heeds the context and the clock, and waits for memory once the search has grown large. It reports whether to
// go on.
func (s *searcher) pause() bool {
	if s.err = s.ctx.Err(); s.err != nil {
		return false
	}
	if !s.deadline.IsZero() && time.Now().After(s.deadline) {
		s.stop = Timeout
		return false
	}
	if s.release == nil && s.held() > membudget.Allowance {
		asked := time.Now()
		s.release, s.err = membudget.Reserve(s.ctx, s.mostBytes())
		if !s.deadline.IsZero() {
			s.deadline = s.deadline.Add(time.Since(asked)) // waiting for a turn is not searching
		}
	}
	return s.err == nil
}

// held returns the memory in use.
func (s *searcher) held() int64 {
	return s.lifts1.bytes() + s.lifts2.bytes() + s.lifts8.bytes() + s.pours.seen.Bytes() + s.balls.bytes() + s.queue.bytes() +
		int64(cap(s.links)*linkBytes+cap(s.beam.next)*candidateBytes)
}

// mostBytes is the memory for the graphs to grow to the bounds, counting old arrays while they grow.
func (s *searcher) mostBytes() int64 {
	perState := stateset.PeakBytes(2*len(s.table.Start)) + 2*linkBytes
	if s.lifts != nil {
		perState += s.lifts.peakBytes()
	}
	if s.table.Single {
		perState += 3*ballStateBytes + 80
	}
	return min(s.bounds.MaxNodes, s.bounds.MaxStates)*perState + s.bounds.MaxStates*3*fanBytes +
		beamEffort*candidateBytes
}

func (s *searcher) result() Result {
	result := Result{Stop: s.stop, Lower: s.lower, Found: s.upper < math.MaxInt, Moves: s.moves, Solver: s.solver, Nodes: s.nodes}
	if s.upper == s.lower {
		result.Stop = Proved
	}
	return result
}

func (s *searcher) end() {
	release := s.release
	if release == nil {
		s.progress = progress{}
		searchers.Put(s)
		return
	}
	*s = searcher{}
	release()
}

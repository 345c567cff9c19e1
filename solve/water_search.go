package solve

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/search/membudget"
	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A waterSearch is the memory for solving one level. Small ones serve level after level.
type waterSearch struct {
	waterProgress
	table  waterstate.Table
	pours  waterPours
	player waterPlayer
	lifts1 waterLifts[[1]uint64]
	lifts2 waterLifts[[2]uint64]
	lifts8 waterLifts[[8]uint64]

	links []waterLink // to each state of the graph being searched
	queue waterQueue
	beam  waterBeam
	path  []waterMove
}

var waterSearches = sync.Pool{New: func() any { return new(waterSearch) }}

// waterProgress is what has been spent on a level, and what is known of it.
type waterProgress struct {
	ctx      context.Context
	bounds   Bounds
	deadline time.Time
	release  func() // set once the search has reserved memory
	nodes    int64
	err      error

	lifts        waterRelaxation // nil where it does not apply
	solver       string
	reason       Reason // why the proof ended short of a shortest solution
	lower, upper int
	moves        []water.Move // upper of them
}

// prove tries the lifts, which settle most levels, and then the pours themselves.
func (s *waterSearch) prove() {
	s.solver = "astar"
	if !s.roomForAll() {
		s.reason = Invariant
		return
	}
	if s.lifts = s.relax(); s.lifts != nil {
		s.solver = "lifts"
		s.astar(s.lifts, s.offerPlan)
		if s.lower == s.upper || s.reason == Exhausted || s.err != nil {
			return
		}
	}
	s.pours.reset(&s.table)
	if s.reason != "" {
		estimate, _ := s.pours.begin()
		s.lower = max(s.lower, estimate)
		return
	}
	s.solver = "astar"
	s.astar(&s.pours, s.offerPath)
}

// roomForAll reports whether there are as many tubes as the colours need, which Check leaves open under the uniform
// finish.
func (s *waterSearch) roomForAll() bool {
	needed := 0
	for color := range s.table.Units {
		needed += s.table.Fewest(color)
	}
	return needed <= len(s.table.Start)
}

// relax returns the lifts of a level whose tubes are of one size, else nil.
func (s *waterSearch) relax() (lifts waterRelaxation) {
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
// to find, but it may not play out under pour = "whole", and it wastes moves under "one".
func (s *waterSearch) approximate() {
	spent := func() bool { return s.err == nil && (s.reason == MaxNodes || s.reason == MaxStates) }
	if spent() && s.lifts != nil && s.moves == nil {
		s.widen(s.lifts, s.offerPlan)
	}
	if spent() && (s.lifts == nil || s.table.Single || s.table.Whole && s.moves == nil) {
		s.widen(&s.pours, s.offerPath)
	}
}

func (s *waterSearch) offerPlan(plan []waterMove) {
	if moves, ok := s.player.playOut(&s.table, s.lifts, plan); ok {
		s.offer(moves)
	}
}

func (s *waterSearch) offerPath(path []waterMove) { s.offer(s.pours.moves(path)) }

func (s *waterSearch) offer(moves []water.Move) {
	if s.worthwhile(len(moves)) {
		s.moves, s.upper = moves, len(moves)
	}
}

// worthwhile reports whether a solution of some length would be the best yet, and within the bounds.
func (s *waterSearch) worthwhile(pours int) bool {
	return pours < s.upper && (s.bounds.MaxDepth == 0 || pours <= s.bounds.MaxDepth)
}

// atLeast notes a lower bound, and reports whether there is anything left to search for.
func (s *waterSearch) atLeast(pours int) bool {
	s.lower = min(max(s.lower, pours), s.upper)
	if s.lower < s.upper && !s.worthwhile(s.lower) {
		s.reason = MaxDepth
	}
	return s.worthwhile(s.lower)
}

// pause heeds the context and the clock, and waits for memory once the search has grown large. It reports whether to
// go on.
func (s *waterSearch) pause() bool {
	if s.err = s.ctx.Err(); s.err != nil {
		return false
	}
	if !s.deadline.IsZero() && time.Now().After(s.deadline) {
		s.reason = Timeout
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
func (s *waterSearch) held() int64 {
	return s.lifts1.bytes() + s.lifts2.bytes() + s.lifts8.bytes() + s.pours.seen.Bytes() + s.queue.bytes() +
		int64(cap(s.links)*waterLinkBytes+cap(s.beam.next)*waterCandidateBytes)
}

// mostBytes is the memory for both graphs to grow to the bounds, counting old arrays while they grow.
func (s *waterSearch) mostBytes() int64 {
	perState := stateset.PeakBytes(2*len(s.table.Start)) + 2*waterLinkBytes
	if s.lifts != nil {
		perState += s.lifts.peakBytes()
	}
	return min(s.bounds.MaxNodes, s.bounds.MaxStates)*perState + s.bounds.MaxStates*3*waterFanBytes +
		waterBeamEffort*waterCandidateBytes
}

func (s *waterSearch) result() Result[water.Move] {
	result := Result[water.Move]{Status: Unknown, Reason: s.reason, Lower: s.lower, Solver: s.solver, Nodes: s.nodes}
	switch {
	case s.upper == s.lower:
		result.Status, result.Reason, result.Upper, result.Moves = Optimal, "", s.upper, s.moves
	case s.upper < math.MaxInt:
		result.Status, result.Upper, result.Moves = Solvable, s.upper, s.moves
	case s.reason == Invariant || s.reason == Exhausted:
		result.Status, result.Lower = Unsolvable, 0
	}
	return result
}

func (s *waterSearch) end() {
	release := s.release
	if release == nil {
		s.waterProgress = waterProgress{}
		waterSearches.Put(s)
		return
	}
	*s = waterSearch{}
	release()
}

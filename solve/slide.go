package solve

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
	"github.com/puzzlemill/puzzlemill/solve/slidesearch"
)

// A Slide solves the boards of one sliding puzzle. It is safe for concurrent use.
//
// Theory says at once whether a board can be solved. If so, exact searches take it on, with tables that grow as the
// board proves hard. If a bound stops them, a quick search finds a solution that may not be shortest; its effort is
// fixed, shrinks with the bounds, and is not counted in the Result's Nodes.
type Slide struct {
	puzzle   *slidestate.Puzzle
	options  Options                           // with the default bounds filled in
	general  *General[slide.State, slide.Move] // set when no tuned search is to be used
	words    *General[uint64, slide.Move]      // set in its place, under Options.BFS, where a board fits a word
	theory   func(slide.Board) Status
	schedule *slideSchedule
	workers  sync.Pool
}

// A slideWorker holds the buffers of one call of Solve.
type slideWorker struct {
	*slidesearch.Search
	start slidestate.Board
}

// NewSlide returns a solver for boards under the given rules. It builds no table until a board needs one.
func NewSlide(rules *slide.Rules, options Options) (*Slide, error) {
	switch options.Tables {
	case "", "auto", "small", "large":
	default:
		return nil, inputerr.Keyf("tables", "tables must be auto, small or large, not %.40q", options.Tables)
	}
	p := slidestate.Compile(rules)
	s := &Slide{puzzle: p, options: options}
	s.workers.New = func() any { return &slideWorker{Search: slidesearch.New(p)} }
	if options.BFS && fitsWord(rules) {
		s.words = newGeneral(newWordRules(rules), options)
		return s, nil
	}
	if options.BFS || !slidestate.Knows(rules.Spec()) {
		s.general = NewGeneral(rules.General(), options)
		return s, nil
	}
	s.options.Bounds = options.withDefaults(slideDefaults(p, options.Tables))
	s.theory, s.schedule = slideTheory(rules), newSlideSchedule(p, options)
	return s, nil
}

// Solve searches for a board's shortest solution. It fails only if ctx ends or the board does not fit the rules.
func (s *Slide) Solve(ctx context.Context, board slide.Board) (Result[slide.Move], error) {
	w := s.workers.Get().(*slideWorker)
	defer s.workers.Put(w)
	if w.start = s.puzzle.Import(w.start, board); w.start == nil {
		return Result[slide.Move]{}, inputerr.Inputf("the board does not have the shape, walls and tiles of the goal")
	}
	if s.words != nil {
		return s.words.Solve(ctx, wordOf(board))
	}
	if s.general != nil {
		return s.general.Solve(ctx, slide.State{Board: board})
	}
	if s.theory(board) == Unsolvable {
		return Result[slide.Move]{Status: Unsolvable, Reason: Invariant, Solver: "theory"}, nil
	}
	w.Reset(ctx, w.start, s.limits())
	solver, end, err := s.schedule.run(ctx, w.Search)
	if err != nil {
		return Result[slide.Move]{}, err
	}
	result := Result[slide.Move]{Status: Unknown, Reason: slideReasons[end], Lower: w.Lower, Solver: solver, Nodes: w.Nodes}
	switch {
	case end == slidesearch.Solved:
		result.Status = Optimal
		result.Moves, result.Upper = slidestate.Export(w.Path)
	case end == slidesearch.Exhausted:
		result.Status, result.Lower = Unsolvable, 0
	case end != slidesearch.TooDeep && !s.options.ProofOnly:
		return s.fallback(ctx, w.Search, result)
	}
	return result, nil
}

var slideReasons = [...]Reason{
	slidesearch.Exhausted:   Exhausted,
	slidesearch.TooDeep:     MaxDepth,
	slidesearch.OutOfStates: MaxStates,
	slidesearch.OutOfNodes:  MaxNodes,
	slidesearch.OutOfTime:   Timeout,
}

func (s *Slide) limits() slidesearch.Limits {
	limits := slidesearch.Limits{Depth: math.MaxInt, States: s.options.MaxStates, Nodes: s.options.MaxNodes}
	if s.options.MaxDepth > 0 {
		limits.Depth = s.options.MaxDepth
	}
	if s.options.Timeout > 0 {
		limits.Deadline = time.Now().Add(s.options.Timeout - s.fallbackTime())
	}
	return limits
}

// fallbackTime is the part of a timeout that is kept for finding a solution without proof.
func (s *Slide) fallbackTime() time.Duration {
	if s.options.ProofOnly {
		return 0
	}
	return min(s.options.Timeout/5, 500*time.Millisecond)
}

// fallback adds a solution to a result that has none, if one can be found that MaxDepth allows.
func (s *Slide) fallback(ctx context.Context, search *slidesearch.Search, result Result[slide.Move]) (Result[slide.Move], error) {
	if !search.Deadline.IsZero() {
		search.Deadline = search.Deadline.Add(s.fallbackTime())
	}
	size := patterndb.Small
	if search.Nodes*slideNodeCost(s.puzzle) < slideBeforeSmall {
		size = patterndb.None // a search that was allowed so little should not wait for tables now
	}
	guide, err := awaitTable(ctx, search, s.schedule.bounds[size])
	if err != nil {
		return Result[slide.Move]{}, err
	}
	found, end := search.Fallback(guide)
	switch end {
	case slidesearch.Canceled:
		return Result[slide.Move]{}, ctx.Err()
	case slidesearch.OutOfTime:
		result.Reason = Timeout
	}
	if moves, cost := slidestate.Export(search.Path); found && cost <= search.Depth {
		result.Status, result.Moves, result.Upper, result.Solver = Solvable, moves, cost, result.Solver+"+beam"
		if cost == result.Lower && result.Reason != Timeout {
			result.Status, result.Reason = Optimal, ""
		}
	}
	return result, nil
}

package recipe

import (
	"cmp"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// levelKeys are those of every puzzle that has levels to solve.
var levelKeys = []Key{
	NewKey("method", Making, OneOf("walk", "deal", "search"), ""),
	NewKey("steps", Making, span, ""),
	NewKey("backtrack", Making, Truth, ""),
	NewKey("length", Making, span, ""),
	NewKey("difficulty", Making, Band, ""),
	NewKey("allow_unsolvable", Making, Truth, ""),
	NewKey("max_draws", Making, Whole(1), ""),
	NewKey("solver", Search, OneOf("auto", "bfs"),
		"the fastest exact search (default), or plain breadth-first search"),
	NewKey("max_depth", Bounds, Whole(1), "search no further than this total cost"),
	NewKey("max_states", Bounds, Whole[int64](1), "store at most this many states"),
	NewKey("max_nodes", Bounds, Whole[int64](1), "expand at most this many states"),
	NewKey("timeout", Bounds, duration, "stop a search after this long, such as 10s"),
	NewKey("metrics", Search, Truth, "also measure difficulty and move limits"),
}

// NewLevelPuzzle is NewPuzzle with the keys that make and solve levels too. Its resolve must call ResolveLevels.
func NewLevelPuzzle(name string, keys []Key, resolve Resolve) *Puzzle {
	return NewPuzzle(name, slices.Concat(keys, levelKeys), resolve)
}

// The rows in a part, by the time that a level takes: microseconds, about a millisecond, or much longer.
const (
	QuickPart  = 1 << 16
	MiddlePart = 1 << 12
	SlowPart   = 1 << 8
)

// SearchDraws is the default max_draws of a search, in which every board that is tried is a draw.
const SearchDraws = 3000

// ResolveLevels fills in and checks the keys that all levels have. The method is the default for
// a job that names none and has no band of difficulty.
func (s *Settings) ResolveLevels(method string) error {
	rated := s.Difficulty != nil || s.CarefulDifficulty != nil
	if rated && s.Steps == nil && !s.Backtrack {
		method = "search"
	}
	s.Method, s.Solver = cmp.Or(s.Method, method), cmp.Or(s.Solver, "auto")
	if s.Method == "search" {
		s.MaxDraws = cmp.Or(s.MaxDraws, SearchDraws)
	}
	s.MaxDraws = cmp.Or(s.MaxDraws, 1000)
	if rated && s.Has("metrics") && !s.Metrics {
		return inputerr.Keyf("metrics", "a band of difficulty needs the metrics; drop metrics = false")
	}
	s.Metrics = s.Metrics || rated
	switch {
	case s.Length != nil && s.AllowUnsolvable:
		return inputerr.Keyf("allow_unsolvable", "allow_unsolvable cannot be combined with length, since an unsolvable level has none; drop one of them")
	case rated && s.AllowUnsolvable:
		return inputerr.Keyf("allow_unsolvable", "allow_unsolvable cannot be combined with a band of difficulty, since an unsolvable level has none; drop one of them")
	case s.Method == "search" && !rated && s.Length == nil:
		return inputerr.Keyf("method", `a search needs a band to search for; add a line such as length = 30 or difficulty = "4..5"`)
	case s.Method == "walk":
		s.Steps = cmp.Or(s.Steps, &plan.Range{Min: 20, Max: 40})
	case s.Steps != nil:
		return inputerr.Keyf("steps", `steps is for a walk, and this job is a %s; set method = "walk", or drop steps`, s.Method)
	case s.Backtrack:
		return inputerr.Keyf("backtrack", `backtrack is for a walk, and this job is a %s; set method = "walk", or drop backtrack`, s.Method)
	}
	return nil
}

// Walk returns how a job walks back from the goal, or nil if it deals.
func Walk(job *plan.Job) *generate.Walk {
	if job.Steps == nil {
		return nil
	}
	return &generate.Walk{Min: job.Steps.Min, Max: job.Steps.Max, Backtrack: job.Backtrack}
}

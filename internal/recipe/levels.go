package recipe

import (
	"cmp"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// levelKeys are those of every puzzle that has levels to solve.
var levelKeys = []key{
	newKey("method", making, oneOf("walk", "deal", "search"), func(s *settings) *string { return &s.Method }, ""),
	newKey("steps", making, span, func(s *settings) **plan.Range { return &s.Steps }, ""),
	newKey("backtrack", making, truth, func(s *settings) *bool { return &s.Backtrack }, ""),
	newKey("length", making, span, func(s *settings) **plan.Range { return &s.Length }, ""),
	newKey("difficulty", making, band, func(s *settings) **plan.Band { return &s.Difficulty }, ""),
	newKey("allow_unsolvable", making, truth, func(s *settings) *bool { return &s.AllowUnsolvable }, ""),
	newKey("max_draws", making, whole(1), func(s *settings) *int { return &s.MaxDraws }, ""),
	newKey("solver", Search, oneOf("auto", "bfs"), func(s *settings) *string { return &s.Solver },
		"the fastest exact search (default), or plain breadth-first search"),
	newKey("max_depth", Bounds, whole(1), func(s *settings) *int { return &s.MaxDepth }, "search no further than this total cost"),
	newKey("max_states", Bounds, whole[int64](1), func(s *settings) *int64 { return &s.MaxStates }, "store at most this many states"),
	newKey("max_nodes", Bounds, whole[int64](1), func(s *settings) *int64 { return &s.MaxNodes }, "expand at most this many states"),
	newKey("timeout", Bounds, duration, func(s *settings) *string { return &s.Timeout }, "stop a search after this long, such as 10s"),
	newKey("metrics", Search, truth, func(s *settings) *bool { return &s.Metrics }, "also measure difficulty and move limits"),
}

// The rows in a part, by the time that a level takes: microseconds, about a millisecond, or much longer.
const (
	quickPart  = 1 << 16
	middlePart = 1 << 12
	slowPart   = 1 << 8
)

// SearchDraws is the default max_draws of a search, in which every board that is tried is a draw.
const SearchDraws = 3000

// resolveLevels takes the method for a job that names none and has no band of difficulty.
func (s *settings) resolveLevels(method string) error {
	rated := s.Difficulty != nil || s.CarefulDifficulty != nil
	if rated && s.Steps == nil && !s.Backtrack {
		method = "search"
	}
	s.Method, s.Solver = cmp.Or(s.Method, method), cmp.Or(s.Solver, "auto")
	if s.Method == "search" {
		s.MaxDraws = cmp.Or(s.MaxDraws, SearchDraws)
	}
	s.MaxDraws = cmp.Or(s.MaxDraws, 1000)
	if rated && s.given["metrics"] && !s.Metrics {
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

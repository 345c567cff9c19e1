package recipe

import (
	"cmp"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// levelKeys are those of every puzzle that has levels to solve.
var levelKeys = []key{
	newKey("method", making, oneOf("walk", "deal"), func(s *settings) *string { return &s.Method }, ""),
	newKey("steps", making, span, func(s *settings) **plan.Range { return &s.Steps }, ""),
	newKey("backtrack", making, truth, func(s *settings) *bool { return &s.Backtrack }, ""),
	newKey("length", making, span, func(s *settings) **plan.Range { return &s.Length }, ""),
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

func (s *settings) resolveLevels(method string) error {
	s.Method, s.Solver, s.MaxDraws = cmp.Or(s.Method, method), cmp.Or(s.Solver, "auto"), cmp.Or(s.MaxDraws, 1000)
	switch {
	case s.Length != nil && s.AllowUnsolvable:
		return inputerr.Keyf("allow_unsolvable", "allow_unsolvable cannot be combined with length, since an unsolvable level has none; drop one of them")
	case s.Method == "walk":
		s.Steps = cmp.Or(s.Steps, &plan.Range{Min: 20, Max: 40})
	case s.Steps != nil:
		return inputerr.Keyf("steps", `steps is for a walk, and this job is a deal; set method = "walk", or drop steps`)
	case s.Backtrack:
		return inputerr.Keyf("backtrack", `backtrack is for a walk, and this job is a deal; set method = "walk", or drop backtrack`)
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

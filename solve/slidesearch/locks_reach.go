package slidesearch

// This file decides whether the start can become a given board in exactly the number of moves for which a lock is closed.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// reachAtOpening sets Path to such a way and returns Solved. It returns TooDeep or Exhausted if there is none, and
// OutOfStates if it cannot tell.
func (f *lockPhase) reachAtOpening(s *Search, target slidestate.Board) End {
	p := f.puzzle
	puzzle, from := f.toStart, target // searching towards the start lets all targets share their tables
	if puzzle == nil {
		puzzle, from = &lockedPuzzle{Puzzle: f.closed.WithGoals(target)}, f.start
	}
	search := f.newSearch(s, puzzle, from, p.Opening*p.Costs[0])
	if end := search.run(); end != Solved {
		return end
	}
	path := search.Path
	if puzzle == f.toStart {
		slices.Reverse(path)
		for i, m := range path {
			path[i] = m.Reverse
		}
	}
	if (p.Opening-len(path))%2 != 0 {
		if !p.Push && !p.Glide && p.Blanks == 1 && !p.Repeats {
			return Exhausted // each step swaps two distinct things, so all ways have this parity
		}
		if path = f.changeParity(path); path == nil {
			return OutOfStates
		}
	}
	// The waiting comes first. To play a move later never makes it illegal.
	m := f.closed.Legal(nil, f.start, 0)[0]
	wait := slices.Repeat([]*slidestate.Move{m, m.Reverse}, (p.Opening-len(path))/2)
	s.Path = f.translate(append(wait, path...))
	return Solved
}

// changeParity makes two moves of a long one, adding one and its reverse first if need be. It returns nil if it cannot.
func (f *lockPhase) changeParity(path []*slidestate.Move) []*slidestate.Move {
	p, isLong := f.closed, func(m *slidestate.Move) bool { return m.Length() > 1 }
	if !slices.ContainsFunc(path, isLong) {
		moves := p.Legal(nil, f.start, 0)
		i := slices.IndexFunc(moves, isLong)
		if i < 0 || len(path)+3 > f.puzzle.Opening {
			return nil
		}
		path = slices.Insert(path, 0, moves[i], moves[i].Reverse)
	}
	i := slices.IndexFunc(path, isLong)
	m, between := path[i], path[i].Line[1]
	if p.Push {
		return slices.Replace(path, i, i+1, p.Find(between, m.To), p.Find(m.From, between))
	}
	return slices.Replace(path, i, i+1, p.Find(m.From, between), p.Find(between, m.To))
}

// translate turns moves of the closed puzzle into those of the phase's own.
func (f *lockPhase) translate(path []*slidestate.Move) []*slidestate.Move {
	for i, m := range path {
		path[i] = f.puzzle.Find(m.From, m.To)
	}
	return path
}

// A lockedPuzzle is a phase's closed puzzle with some goal, and the tables that have been built for it.
type lockedPuzzle struct {
	*slidestate.Puzzle
	bounds [patterndb.Small + 1]*patterndb.Bound
}

// A lockedSearch is a search of a lockedPuzzle, whose nodes and time count towards those of an outer search.
type lockedSearch struct {
	*Search
	outer    *Search
	tables   *lockedPuzzle
	earlier  *lockPhase
	shortest bool // false if any solution within Depth will do
}

func (f *lockPhase) newSearch(outer *Search, p *lockedPuzzle, start slidestate.Board, depth int) *lockedSearch {
	s := &lockedSearch{Search: New(p.Puzzle), outer: outer, tables: p, earlier: f.earlier}
	s.Reset(f.ctx, start, Limits{Depth: depth, States: min(outer.States, lockStates), Deadline: outer.Deadline})
	s.Nodes = outer.Nodes
	return s
}

// run tries ever costlier searches until one decides.
func (s *lockedSearch) run() (end End) {
	depthFirst := (*Search).IDAStar
	if FitsSleepSets(s.puzzle) {
		depthFirst = (*Search).SleepSets
	}
	for _, stage := range []struct {
		size   patterndb.Size
		nodes  int64
		search func(*Search, *patterndb.Bound) End
	}{
		{patterndb.None, 300, depthFirst},
		{patterndb.None, never, s.earlierLocks},
		{patterndb.Tiny, 200_000, depthFirst},
		{patterndb.Tiny, 50_000, s.anySolution},
		{patterndb.Small, 20_000_000, depthFirst},
		{patterndb.Small, never, (*Search).AStar},
		{patterndb.Small, never, depthFirst},
	} {
		bound, err := s.bound(stage.size)
		if err != nil {
			return Canceled
		}
		left := s.outer.Limits.Nodes - s.Nodes
		s.Limits.Nodes = s.Nodes + min(left, stage.nodes)
		end = stage.search(s.Search, bound)
		s.outer.Nodes, s.outer.Deadline = s.Nodes, s.Deadline
		if end != OutOfStates && (end != OutOfNodes || left <= stage.nodes) {
			break
		}
	}
	return end
}

func (s *lockedSearch) bound(size patterndb.Size) (bound *patterndb.Bound, err error) {
	if s.tables.bounds[size] == nil {
		defer s.StopClock()()
		s.tables.bounds[size], err = patterndb.NewBound(s.ctx, s.puzzle, size, nil)
	}
	return s.tables.bounds[size], err
}

func (s *lockedSearch) earlierLocks(*Search, *patterndb.Bound) End {
	if s.earlier == nil {
		return OutOfStates
	}
	s.earlier.shortest = s.shortest
	return s.earlier.solve(s.Search)
}

// anySolution is a quick way to succeed when the limit is generous.
func (s *lockedSearch) anySolution(_ *Search, bound *patterndb.Bound) End {
	if s.shortest {
		return OutOfStates
	}
	limits := s.Limits
	s.Limits.Nodes -= s.Nodes // Fallback takes this for its whole effort, and counts no nodes
	found, end := s.Fallback(bound)
	s.Nodes, s.Limits = limits.Nodes, limits
	if found && len(s.Path)*s.puzzle.Costs[0] <= s.Depth {
		return Solved
	}
	return max(end, OutOfStates)
}

package solve

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/internal/search/lazy"
	"github.com/puzzlemill/puzzlemill/internal/search/patterndb"
	"github.com/puzzlemill/puzzlemill/internal/search/slidesearch"
	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// A slideLadder is the exact searches that a board goes through until one settles it. A board climbs to better tables
// once it has cost about its share of the time that they take to build. The rungs depend on the rules and the options
// alone, never on which tables happen to be built, and so a board's result does too.
type slideLadder struct {
	puzzle  *slidestate.Puzzle
	options Options
	rungs   []slideRung
	bounds  [patterndb.Large + 1]*lazy.Value[*patterndb.Bound] // by size
}

type slideRung struct {
	name   string
	nodes  int64 // a board moves on when it has cost so many in all
	search slideSearch
}

const (
	slideMemory = 1400 << 20 // the most that one search needs under the default bounds

	// The nodes that are worth searching, over a whole job, before building tables of each size.
	slideBeforeTiny  = 100_000
	slideBeforeSmall = 1_000_000
	slideBeforeLarge = 100_000_000

	slideShortWalk = 50 // steps; tiny tables, which stay in the processor's cache, do best on such scrambles
	slideTopRung   = math.MaxInt64
)

// slideDefaults returns the bounds that the user did not set. A puzzle with no more arrangements than a 4x4 is
// searched to the end if that is at all practical. A larger one is given about half a second.
func slideDefaults(p *slidestate.Puzzle, bfs bool) (states, nodes int64) {
	states = slideMemory / slidesearch.StateBytes(p)
	switch {
	case bfs:
		return states, math.MaxInt64
	case !slideProvable(p):
		return 1 << 20, 4_000_000 / slideNodeCost(p)
	case patterndb.FitsZoned(p):
		return states, 1 << 40
	}
	return states, max(2*states, 1<<32/slideNodeCost(p))
}

func slideProvable(p *slidestate.Puzzle) bool {
	const fourByFour = 2.1e13
	return p.Arrangements() <= fourByFour && p.Cells <= 20 || p.Arrangements() <= 1e8
}

// slideNodeCost guesses how much longer a node takes to expand than on a plain grid.
func slideNodeCost(p *slidestate.Puzzle) int64 {
	return int64(max(1, slidesearch.Work(p)/4))
}

func newSlideLadder(p *slidestate.Puzzle, options Options) *slideLadder {
	l := &slideLadder{puzzle: p, options: options}
	if options.Levels <= 0 {
		l.options.Levels = 1000 // a pipe of unknown length is taken for a modest file
	}
	for size := range l.bounds {
		l.bounds[size] = lazy.New(func(ctx context.Context) (*patterndb.Bound, error) {
			return patterndb.NewBound(ctx, p, patterndb.Size(size), options.Progress)
		})
	}
	l.addDeepening(patterndb.None, l.share(slideBeforeTiny))
	switch {
	case patterndb.FitsZoned(p) && p.Tiles <= 8:
		l.addBatch(patterndb.Small, slideTopRung) // which is a table of every board's distance
	case patterndb.FitsZoned(p):
		l.addTiny(200)
		l.addZoned()
	default:
		l.addTiny(100_000)
		l.addFlat()
	}
	return l
}

// share returns one board's part of so many nodes. The tables of a small puzzle are quicker to build.
func (l *slideLadder) share(nodes int64) int64 {
	return int64(min(float64(nodes), l.puzzle.Arrangements()/4)) / slideNodeCost(l.puzzle) / l.options.Levels
}

// addTiny adds the rung of tiny tables, on which a short scramble stays for at least so many nodes. A board that may
// be one gets a brief try.
func (l *slideLadder) addTiny(short int64) {
	p, o := l.puzzle, l.options
	switch {
	case o.Tables == "large" && (o.Steps == 0 || o.Steps > slideShortWalk):
		return
	case p.Push || o.Steps > slideShortWalk:
		short = 0
	case o.Steps == 0:
		short = min(short, 1000)
	}
	nodes := max(l.share(slideBeforeSmall), min(short/slideNodeCost(p), l.crowded()))
	if short == 0 || o.Levels < 20_000 || !slidesearch.FitsPerimeter(p) {
		l.addDeepening(patterndb.Tiny, nodes)
		return
	}
	perimeter := lazy.New(func(ctx context.Context) (*slidesearch.Perimeter, error) {
		bound, err := l.bounds[patterndb.Tiny].Get(ctx)
		if err != nil {
			return nil, err
		}
		return slidesearch.NewPerimeter(ctx, p, bound, int(min(o.Levels/8, 125_000)))
	})
	l.rungs = append(l.rungs, slideRung{"sleep-perimeter", nodes, slideJoin((*slidesearch.Search).SleepTo, perimeter)})
}

// addZoned adds the rungs for a small grid with one blank.
func (l *slideLadder) addZoned() {
	o := l.options
	// Large tables save a few milliseconds on a well-shuffled 4x4, and next to nothing on anything easier.
	many := o.Levels >= 2000 && l.puzzle.Cells == 16 && (o.Steps == 0 || o.Steps >= 200)
	switch {
	case o.Tables == "small":
		l.addBatch(patterndb.Small, slideTopRung)
		return
	case o.Tables != "large" && !many:
		l.addBatch(patterndb.Small, slideBeforeLarge)
	}
	l.addBatch(patterndb.Large, slideTopRung)
}

// addFlat adds the rungs for any other puzzle.
func (l *slideLadder) addFlat() {
	size := patterndb.Small
	if l.options.Tables == "large" {
		size = patterndb.Large
	}
	if !l.treeLike() {
		l.addDeepening(size, l.crowded())
		l.rungs = append(l.rungs, slideRung{"astar" + slideSizes[size], slideTopRung, slideJoin((*slidesearch.Search).Best, l.bounds[size])})
		if l.options.MaxStates > 0 {
			return // a user who bounds the states means the search to stop there
		}
	}
	if size == patterndb.Small && l.options.Tables != "small" && slideProvable(l.puzzle) {
		l.addDeepening(size, slideBeforeLarge/slideNodeCost(l.puzzle))
		size = patterndb.Large
	}
	l.addDeepening(size, slideTopRung)
}

// treeLike reports whether iterative deepening reaches each state by few paths. It does not where blanks or tiles
// are alike, where a lock makes the player mark time, or where a small or narrow board has long solutions.
func (l *slideLadder) treeLike() bool {
	p, ends := l.puzzle, 0
	for _, neighbors := range p.Neighbors {
		ends += len(neighbors)
	}
	return p.Blanks <= 4 && p.Opening <= 8 && !p.Repeats && 3*ends >= 8*p.Cells && p.Arrangements() > 1e8
}

// crowded returns the nodes after which iterative deepening is likely to be going over the same states.
func (l *slideLadder) crowded() int64 {
	return int64(min(l.puzzle.Arrangements()/2, 300_000)) / slideNodeCost(l.puzzle)
}

var slideSizes = [...]string{patterndb.None: "", patterndb.Tiny: "-tiny", patterndb.Small: "-small", patterndb.Large: "-large"}

// addDeepening leaves out a rung so low that hardly any board would finish on it.
func (l *slideLadder) addDeepening(size patterndb.Size, nodes int64) {
	name, search := "ida", (*slidesearch.Search).Deepen
	if slidesearch.FitsSleep(l.puzzle) {
		name, search = "sleep", (*slidesearch.Search).Sleep
	}
	if nodes >= 20 {
		l.rungs = append(l.rungs, slideRung{name + slideSizes[size], nodes, slideJoin(search, l.bounds[size])})
	}
}

func (l *slideLadder) addBatch(size patterndb.Size, nodes int64) {
	tables := lazy.New(func(ctx context.Context) (*slidesearch.BatchTables, error) {
		return slidesearch.NewBatchTables(ctx, l.puzzle, size, l.options.Progress)
	})
	l.rungs = append(l.rungs, slideRung{"batch" + slideSizes[size], nodes, slideJoin((*slidesearch.Search).Batch, tables)})
}

// climb returns the name of the last search, and how it ended.
func (l *slideLadder) climb(ctx context.Context, s *slidesearch.Search) (name string, end slidesearch.End, err error) {
	most := s.Limits.Nodes
	for _, rung := range l.rungs {
		if s.Nodes >= rung.nodes {
			continue
		}
		name, s.Limits.Nodes = rung.name, min(most, rung.nodes)
		end, err = rung.search(ctx, s)
		s.Limits.Nodes = most
		if end == slidesearch.Canceled {
			err = ctx.Err()
		}
		// A search that has filled its memory gives way to one that needs none.
		outgrown := end == slidesearch.OutOfStates || end == slidesearch.OutOfNodes && rung.nodes < most
		if !outgrown {
			break
		}
	}
	return name, end, err
}

// A slideSearch is an exact search joined to its table.
type slideSearch func(context.Context, *slidesearch.Search) (slidesearch.End, error)

// slideJoin joins a search to its table.
func slideJoin[T any](search func(*slidesearch.Search, T) slidesearch.End, table *lazy.Value[T]) slideSearch {
	return func(ctx context.Context, s *slidesearch.Search) (slidesearch.End, error) {
		built, err := slideAwait(ctx, s, table)
		if err != nil {
			return 0, err
		}
		return search(s, built), nil
	}
}

// slideAwait returns a table. Waiting for it does not count against a board's timeout.
func slideAwait[T any](ctx context.Context, s *slidesearch.Search, table *lazy.Value[T]) (T, error) {
	if !table.Built() {
		defer s.StopClock()()
	}
	return table.Get(ctx)
}

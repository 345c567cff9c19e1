package solve

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
	"github.com/puzzlemill/puzzlemill/solve/slidesearch"
)

// A slideSchedule is the exact searches that a board goes through until one decides it. A board moves on to better tables
// once it has cost about its share of the time that they take to build. The stages depend on the rules and the options
// alone, never on which tables happen to be built, and so a board's result does too.
type slideSchedule struct {
	puzzle  *slidestate.Puzzle
	options Options
	stages  []slideStage
	bounds  [patterndb.Large + 1]*lazy.Value[*patterndb.Bound] // by size
}

type slideStage struct {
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

	slideShortWalk   = 50  // steps; tiny tables, which stay in the processor's cache, do best on such scrambles
	slideShuffled    = 200 // steps, after which a 4x4 is as hard as a dealt one
	slideEndlessLock = 40  // moves; no forward search gets through all the ways to wait so long
	slideLastStage   = math.MaxInt64
)

// slideDefaults returns the bounds that the user did not set. A puzzle with no more arrangements than a 4x4 is
// searched to the end if that is at all practical. A larger one is given about half a second, or about two minutes if
// it has large zoned tables because the user asked for them.
func slideDefaults(p *slidestate.Puzzle, tables string) (states, nodes int64) {
	const fewStates = 1 << 20
	states = slideMemory / slidesearch.StateBytes(p)
	switch {
	case slidesearch.FitsWideBatch(p) && tables == "large":
		return fewStates, 1 << 31
	case slidesearch.FitsWideBatch(p):
		return fewStates, 10_000_000
	case !slideProvable(p):
		return fewStates, 4_000_000 / slideNodeCost(p)
	case patterndb.IsNarrow(p):
		return states, 1 << 40
	case p.Opening > slideEndlessLock && p.Arrangements() > 1e8:
		return fewStates, 1 << 27 / slideNodeCost(p)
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

func newSlideSchedule(p *slidestate.Puzzle, options Options) *slideSchedule {
	l := &slideSchedule{puzzle: p, options: options}
	if options.Levels <= 0 {
		l.options.Levels = 1000 // a pipe of unknown length is taken for a modest file
	}
	for size := range l.bounds {
		l.bounds[size] = lazy.New(func(ctx context.Context) (*patterndb.Bound, error) {
			return patterndb.NewBound(ctx, p, patterndb.Size(size), options.Progress)
		})
	}
	l.addIDAStar(patterndb.None, l.share(slideBeforeTiny))
	switch {
	case patterndb.IsNarrow(p) && p.Tiles <= 8:
		l.addBatch(patterndb.Small, slideLastStage) // which is a table of every board's distance
	case patterndb.IsNarrow(p):
		l.addTiny(200)
		l.addZoned(l.beforeLargeNarrow())
	case slidesearch.FitsWideBatch(p):
		l.addTiny(2000)
		l.addZoned(l.beforeLargeWide())
	case slidesearch.FitsLongLocks(p):
		l.addLongLocks()
		l.addFlat()
	default:
		l.addTiny(100_000)
		l.addFlat()
	}
	return l
}

// share returns one board's part of so many nodes. The tables of a small puzzle are quicker to build.
func (l *slideSchedule) share(nodes int64) int64 {
	return int64(min(float64(nodes), l.puzzle.Arrangements()/4)) / slideNodeCost(l.puzzle) / l.options.Levels
}

// addTiny adds the stage of tiny tables. If the job's boards are short scrambles, each may spend at least short nodes
// there. If nothing is known of how they were made, each gets a brief try.
func (l *slideSchedule) addTiny(short int64) {
	p, o := l.puzzle, l.options
	switch {
	case o.Tables == "large" && (o.Steps == 0 || o.Steps > slideShortWalk):
		return
	case p.Push || o.Steps > slideShortWalk:
		short = 0
	case o.Steps == 0:
		short = min(short, 1000)
	}
	nodes := max(l.share(slideBeforeSmall), min(short/slideNodeCost(p), l.nodesBeforeRepeats()))
	if short == 0 || o.Levels < 20_000 || !slidesearch.FitsPerimeter(p) {
		l.addIDAStar(patterndb.Tiny, nodes)
		return
	}
	perimeter := lazy.New(func(ctx context.Context) (*slidesearch.Perimeter, error) {
		bound, err := l.bounds[patterndb.Tiny].Get(ctx)
		if err != nil {
			return nil, err
		}
		return slidesearch.NewPerimeter(ctx, p, bound, int(min(o.Levels/8, 125_000)))
	})
	l.stages = append(l.stages, slideStage{"sleep-perimeter", nodes, withTable((*slidesearch.Search).ToPerimeter, perimeter)})
}

// addZoned adds the stages for a grid with one blank. Unless the user has chosen a size of table, a board moves on from
// small tables to large ones after the given number of nodes.
func (l *slideSchedule) addZoned(nodes int64) {
	switch {
	case l.options.Tables == "small":
		l.addBatch(patterndb.Small, slideLastStage)
		return
	case l.options.Tables != "large" && nodes > 0:
		l.addBatch(patterndb.Small, nodes)
	}
	l.addBatch(patterndb.Large, slideLastStage)
}

// beforeLargeNarrow is 0 for a job of many well-shuffled 4x4 boards. Large tables save a few milliseconds on each of
// those, and next to nothing on anything easier, so the number of boards alone does not call for them.
func (l *slideSchedule) beforeLargeNarrow() int64 {
	if l.options.Levels >= 2000 && l.puzzle.Cells == 16 && l.options.Steps >= slideShuffled {
		return 0
	}
	return slideBeforeLarge
}

// beforeLargeWide shares out the cost of large tables only among boards that are known not to be short scrambles.
func (l *slideSchedule) beforeLargeWide() int64 {
	const alone, least = 5 * slideBeforeLarge, 500_000
	if l.options.Steps <= slideShortWalk {
		return alone
	}
	return max(least, alone/l.options.Levels)
}

// addLongLocks leaves a board to a forward search at first, which is enough if it is easy and needs no waiting.
func (l *slideSchedule) addLongLocks() {
	l.addIDAStar(patterndb.Tiny, 20_000/slideNodeCost(l.puzzle))
	search := func(_ context.Context, s *slidesearch.Search) (slidesearch.End, error) { return s.LongLocks(), nil }
	l.stages = append(l.stages, slideStage{"locks", slideLastStage, search})
}

// addFlat adds the stages for any other puzzle.
func (l *slideSchedule) addFlat() {
	size := patterndb.Small
	if l.options.Tables == "large" {
		size = patterndb.Large
	}
	if !slidesearch.TreeLike(l.puzzle) {
		l.addIDAStar(size, l.nodesBeforeRepeats())
		l.stages = append(l.stages, slideStage{"astar" + slideSizes[size], slideLastStage, withTable((*slidesearch.Search).AStar, l.bounds[size])})
		if l.options.MaxStates > 0 {
			return // a user who bounds the states means the search to stop there
		}
	}
	if size == patterndb.Small && l.options.Tables != "small" && slideProvable(l.puzzle) {
		l.addIDAStar(size, slideBeforeLarge/slideNodeCost(l.puzzle))
		size = patterndb.Large
	}
	l.addIDAStar(size, slideLastStage)
}

// nodesBeforeRepeats returns the nodes after which iterative deepening is likely to be going over the same states.
func (l *slideSchedule) nodesBeforeRepeats() int64 {
	return int64(min(l.puzzle.Arrangements()/2, 300_000)) / slideNodeCost(l.puzzle)
}

var slideSizes = [...]string{patterndb.None: "", patterndb.Tiny: "-tiny", patterndb.Small: "-small", patterndb.Large: "-large"}

// addIDAStar leaves out a stage so low that hardly any board would finish on it.
func (l *slideSchedule) addIDAStar(size patterndb.Size, nodes int64) {
	name, search := "ida", (*slidesearch.Search).IDAStar
	if slidesearch.FitsSleepSets(l.puzzle) {
		name, search = "sleep", (*slidesearch.Search).SleepSets
	}
	if nodes >= 20 {
		l.stages = append(l.stages, slideStage{name + slideSizes[size], nodes, withTable(search, l.bounds[size])})
	}
}

func (l *slideSchedule) addBatch(size patterndb.Size, nodes int64) {
	tables := lazy.New(func(ctx context.Context) (*slidesearch.BatchTables, error) {
		return slidesearch.NewBatchTables(ctx, l.puzzle, size, l.options.Progress)
	})
	l.stages = append(l.stages, slideStage{"batch" + slideSizes[size], nodes, withTable((*slidesearch.Search).Batch, tables)})
}

// run returns the name of the last search, and how it ended.
func (l *slideSchedule) run(ctx context.Context, s *slidesearch.Search) (name string, end slidesearch.End, err error) {
	most := s.Limits.Nodes
	for _, stage := range l.stages {
		if s.Nodes >= stage.nodes {
			continue
		}
		name, s.Limits.Nodes = stage.name, min(most, stage.nodes)
		end, err = stage.search(ctx, s)
		s.Limits.Nodes = most
		if end == slidesearch.Canceled {
			err = ctx.Err()
		}
		// A search that has filled its memory gives way to one that needs none.
		outgrown := end == slidesearch.OutOfStates || end == slidesearch.OutOfNodes && stage.nodes < most
		if !outgrown {
			break
		}
	}
	return name, end, err
}

// A slideSearch is an exact search joined to its table.
type slideSearch func(context.Context, *slidesearch.Search) (slidesearch.End, error)

// withTable joins a search to its table.
func withTable[T any](search func(*slidesearch.Search, T) slidesearch.End, table *lazy.Value[T]) slideSearch {
	return func(ctx context.Context, s *slidesearch.Search) (slidesearch.End, error) {
		built, err := awaitTable(ctx, s, table)
		if err != nil {
			return 0, err
		}
		return search(s, built), nil
	}
}

// awaitTable returns a table. Waiting for it does not count against a board's timeout.
func awaitTable[T any](ctx context.Context, s *slidesearch.Search, table *lazy.Value[T]) (T, error) {
	if !table.Built() {
		defer s.StopClock()()
	}
	return table.Get(ctx)
}

package solve

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/internal/solvability"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// An Exploration counts a sliding puzzle's boards by the length of their shortest solution.
type Exploration struct {
	// These come from theory, and are exact however far the search got.
	Arrangements *big.Int // the ways to lay out the tiles
	Solvable     *big.Int // those that can reach a goal

	Depths    []int64       // by length: how many boards. A length is counted in full or not at all
	States    int64         // the sum of Depths
	Branching float64       // the mean number of legal moves on those boards
	Hardest   []slide.Board // up to 20 boards of the last length
	Complete  bool          // whether every solvable board was counted
	Reason    Reason        // if not, the bound that stopped the search
}

// SolvableShare returns the chance that a uniformly random arrangement can be solved.
func (e Exploration) SolvableShare() float64 {
	share, _ := new(big.Rat).SetFrac(e.Solvable, e.Arrangements).Float64()
	return share
}

const (
	exploreBytes   = 1500 << 20 // what the default bounds may use
	exploreDepth   = 1_000_000  // the default MaxDepth, which keeps Depths small under large costs
	exploreSamples = 20
)

// An explorer is a uniform-cost search from the goals, taken a layer at a time. Moves can be undone at the same cost,
// so a board's distance from the goals is the length of its shortest solution.
type explorer interface {
	// next returns the cheapest layer that is left, which may prove empty, or false if there is none.
	next(ctx context.Context) (exploreLayer, bool)

	// expand finds the boards one move on from that layer. It returns false if there was no room for them.
	expand(ctx context.Context) bool

	// room returns the most boards that the search can hold.
	room() int64
}

// An exploreLayer describes the boards at one distance.
type exploreLayer struct {
	cost          int
	states, moves int64
	samples       []slidestate.Board
}

// Explore searches outward from the goals until it has met every solvable board or a bound. Of the options it heeds
// Bounds, whose defaults keep it within about 1.5 GB, which is ample for the whole 4x3 puzzle, and Progress, which it
// tells of the boards counted. It fails if the rules have locks, or when ctx ends.
func Explore(ctx context.Context, rules *slide.Rules, options Options) (Exploration, error) {
	if len(rules.Spec().Locks) > 0 {
		return Exploration{}, inputerr.Keyf("locks", "locks cannot be explored, because under them a board's moves depend on how many were played before; leave locks out")
	}
	if !slidestate.Knows(rules.Spec()) {
		return Exploration{}, inputerr.Inputf("these rules cannot be explored, only solved")
	}
	e := exploreInTheory(rules)
	p := slidestate.Compile(rules)
	bytes, limited := membudget.Limit(ctx)
	if !limited {
		bytes = exploreBytes
	}
	var search explorer
	if rankingSuits(p, e, options.Bounds, bytes) {
		search = newRankedExplorer(p)
	} else {
		hashed := newHashedExplorer(rules, p, bytes)
		if options.MaxStates > 0 && (!limited || options.MaxStates < hashed.maxStates) {
			hashed.maxStates = options.MaxStates
		}
		search = hashed
	}
	timed := ctx
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	last := e.count(timed, search, options)
	if err := ctx.Err(); err != nil {
		return Exploration{}, err
	}
	e.Hardest = exploredBoards(rules, p, last.samples)
	return e, nil
}

func exploreInTheory(rules *slide.Rules) Exploration {
	contents := slices.DeleteFunc(rules.Goals()[0], func(tile int) bool { return tile == slide.Wall })
	e := Exploration{Arrangements: solvability.Orders(contents), Solvable: new(big.Int)}
	for _, orbit := range slideOrbits(rules) {
		e.Solvable.Add(e.Solvable, orbit.Size())
	}
	return e
}

// count fills in what the search finds, and returns the last layer that it counted.
func (e *Exploration) count(ctx context.Context, search explorer, options Options) (last exploreLayer) {
	maxDepth, maxNodes := cmp.Or(max(options.MaxDepth, 0), exploreDepth), cmp.Or(max(options.MaxNodes, 0), math.MaxInt64)
	total := search.room()
	if e.Solvable.IsInt64() {
		total = min(total, e.Solvable.Int64())
	}
	var moves int64
	for e.Reason == "" {
		layer, found := search.next(ctx)
		switch {
		case ctx.Err() != nil && e.States > 0:
			e.Reason = Timeout
			return last
		case !found:
			e.Complete = true
			return last
		case layer.cost > maxDepth:
			e.Reason = MaxDepth
			return last
		case layer.states == 0:
			continue
		}
		last, moves = layer, moves+layer.moves
		e.Depths = append(append(e.Depths, make([]int64, layer.cost-len(e.Depths))...), layer.states)
		e.States += layer.states
		e.Branching = float64(moves) / float64(e.States)
		if options.Progress != nil {
			options.Progress(e.States, total)
		}
		switch {
		case e.Solvable.Cmp(big.NewInt(e.States)) == 0:
			e.Complete = true
			return last
		case layer.cost == maxDepth:
			e.Reason = MaxDepth
		case e.States > maxNodes:
			e.Reason = MaxNodes
		case !search.expand(ctx):
			e.Reason = MaxStates
		}
	}
	return last
}

// exploredBoards gives boards back their walls and the numbers on their tiles, and sorts them.
func exploredBoards(rules *slide.Rules, p *slidestate.Puzzle, samples []slidestate.Board) []slide.Board {
	goal, numbers := rules.Goals()[0], make([]int, p.Tiles+1)
	for cell, tile := range p.Goals[0] {
		numbers[tile] = goal[p.Place[cell]]
	}
	boards := make([]slide.Board, len(samples))
	for i, sample := range samples {
		boards[i] = slices.Clone(goal)
		for cell, tile := range sample {
			boards[i][p.Place[cell]] = numbers[tile]
		}
	}
	slices.SortFunc(boards, slices.Compare)
	return boards
}

package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
	"github.com/puzzlemill/puzzlemill/solve/slidesearch"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// slideSolutions describe a board's shortest solutions, and give the first of them.
type slideSolutions struct {
	stategraph.Solutions
	first []*slidestate.Move
}

// A slideChance goes through the shortest solutions of a board whose length is known. It returns nil if a bound stopped it.
type slideChance func(ctx context.Context, start slidestate.Board, length int) (*slideSolutions, error)

// slideChanceNodes is the default MaxNodes, which the fastest search gets through in a minute or two.
const slideChanceNodes = 1 << 31

// newSlideChance chooses the search from the rules and the length alone.
func newSlideChance(p *slidestate.Puzzle, options solve.Options) slideChance {
	const (
		mostSummedTiles = 8  // so few have tables of true distances, and states that are all quickly stored
		mostSummedMoves = 40 // on a wide grid, whose zoned tables take longer to build than such a search does
	)
	size := patterndb.Small
	if options.Tables == "large" {
		size = patterndb.Large // the solver has cached the same tables
	}
	options.MaxStates = cmp.Or(max(options.MaxStates, 0), slideSumBytes/slideSumStateBytes(p))
	options.MaxNodes = cmp.Or(max(options.MaxNodes, 0), slideChanceNodes)
	summing, listing := slideChanceBySumming(p, size, options), slideChanceByListing(p, size, options)
	narrow, wide := patterndb.IsNarrow(p) && p.Tiles > mostSummedTiles, slidesearch.FitsWideBatch(p)
	return func(ctx context.Context, start slidestate.Board, length int) (*slideSolutions, error) {
		if narrow || wide && (size == patterndb.Large || length > mostSummedMoves*p.Costs[0]) {
			return listing(ctx, start, length)
		}
		return summing(ctx, start, length)
	}
}

// slideChanceBySumming serves any rules.
func slideChanceBySumming(p *slidestate.Puzzle, size patterndb.Size, options solve.Options) slideChance {
	tables := lazy.New(func(ctx context.Context) (*patterndb.Bound, error) {
		return patterndb.NewBound(ctx, p, size, options.Progress)
	})
	sums := sync.Pool{New: func() any { return &slideSum{puzzle: p, bounds: options.Bounds} }}
	return func(ctx context.Context, start slidestate.Board, length int) (*slideSolutions, error) {
		bound, err := tables.Get(ctx)
		if err != nil {
			return nil, err
		}
		sum := sums.Get().(*slideSum)
		defer sums.Put(sum)
		return sum.run(ctx, bound, start, length)
	}
}

// slideChanceByListing serves the 15-puzzle and its like. With one blank no moves commute, so the shortest solutions
// are few, and the solver's fastest search can list them without storing any state.
func slideChanceByListing(p *slidestate.Puzzle, size patterndb.Size, options solve.Options) slideChance {
	tables := lazy.New(func(ctx context.Context) (*slidesearch.BatchTables, error) {
		return slidesearch.NewBatchTables(ctx, p, size, options.Progress)
	})
	searches := sync.Pool{New: func() any { return slidesearch.New(p) }}
	return func(ctx context.Context, start slidestate.Board, length int) (*slideSolutions, error) {
		if length == 0 {
			return new(slideSolutions), nil
		}
		zoned, err := tables.Get(ctx)
		if err != nil {
			return nil, err
		}
		search := searches.Get().(*slidesearch.Search)
		defer searches.Put(search)
		search.Reset(ctx, start, slidesearch.Limits{Nodes: options.MaxNodes})
		found := &slideSolutions{Solutions: stategraph.Solutions{Bits: math.Inf(1)}}
		var passed stateset.Set
		passed.Reset(p.Width())
		board, packed := slices.Clone(start), []byte(nil)
		listed := search.EveryShortest(zoned, length, func(path []*slidestate.Move) {
			choices := 0.0
			copy(board, start)
			for played, m := range path {
				choices += math.Log2(float64(len(p.Neighbors[m.To])))
				packed = p.Pack(packed[:0], board, played)
				passed.Add(packed)
				p.Apply(board, m)
			}
			found.Bits = stategraph.Either(found.Bits, choices)
			if found.first == nil {
				found.first = slices.Clone(path)
			}
		})
		if !listed {
			return nil, ctx.Err()
		}
		found.States = passed.Len()
		return found, nil
	}
}

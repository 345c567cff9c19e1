package pipeline

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/plan"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A searcher is what method = "search" needs of a puzzle.
type searcher[R, B, M any] struct {
	// steps returns the walk that a row starts from, or nil for a deal.
	steps func(job *plan.Job, rules R) *plan.Range

	// newVariation returns one for use by one goroutine.
	newVariation func(rules R) variation[B, M]

	clone func(board B) B

	// shortens says whether a position that comes up in play is a level too.
	shortens bool

	// list returns every board that a job could give, if there are few enough.
	list func(job *plan.Job, rules R) (s space[B], small bool)
}

// A variation returns a board that is like a trial's, and if it can tell, nearer to the bands. It leaves the trial's
// board as it is.
type variation[B, M any] func(random *randstream.Stream, from *trial[B, M]) B

const (
	// searchPatience is how many variations in a row may come no nearer before a row starts again from a new level.
	searchPatience = 150

	// searchUnproved is how many of a row's boards may stay unproved. Each of them has cost a whole bounded search.
	searchUnproved = 20
)

// climb fills a row by hill climbing: it varies a random level of the row's own, and goes on from any variation that is
// no further from the bands. Every board that it tries is a draw.
func (d *levelGenerator[R, S, B, M]) climb(ctx context.Context, w *levelSource[B, M], seq int64, out *batch) (kept bool, err error) {
	w.random.Start(seq, 0)
	best, last := trial[B, M]{distance: math.Inf(1)}, trial[B, M]{}
	stalled, unproved := 0, 0
	for draw := 0; draw < d.job.MaxDraws && unproved < searchUnproved; draw++ {
		switch {
		case d.search.shortens && d.overshoots(&last):
			w.board = d.shorten(&last)
		case math.IsInf(best.distance, 1) || stalled >= searchPatience:
			fresh, _ := w.Draw(seq, draw)
			w.board, best.distance, stalled = d.search.clone(fresh), math.Inf(1), 0
		default:
			w.board = w.vary(w.random, &best)
		}
		if err := d.try(ctx, w.board, nil, &last, out); err != nil {
			return false, err
		}
		switch last.outcome {
		case row.Kept:
			return true, d.add(ctx, &last, seq, draw+1, out)
		case row.Unproved:
			unproved++
		}
		stalled++
		if last.distance < best.distance {
			stalled = 0
		}
		if last.distance <= best.distance {
			best = last
		}
	}
	return false, nil
}

// overshoots reports whether playing the start of a level's shortest solution brings it nearer to the bands.
func (d *levelGenerator[R, S, B, M]) overshoots(t *trial[B, M]) bool {
	canLoseMoves := d.job.Length == nil || t.result.Upper > d.job.Length.Min
	return t.result.Status == solve.Optimal && len(t.result.Moves) > 1 && (t.lacksMoves < 0 || t.lacksBits < 0 && canLoseMoves)
}

// shorten plays as much of a level's shortest solution as its length or its difficulty has too much.
func (d *levelGenerator[R, S, B, M]) shorten(t *trial[B, M]) B {
	moves := t.result.Moves
	excess := -t.lacksMoves * len(moves) / t.result.Upper
	switch {
	case t.lacksMoves != 0:
	case t.metrics == nil: // a pass rate may need none
		excess = int(-t.lacksBits / bitsPerMove)
	default:
		excess = int(-t.lacksBits / t.metrics.Difficulty.V * float64(len(moves)))
	}
	board := d.search.clone(t.board)
	for _, move := range moves[:min(max(excess, 1), len(moves)-1)] {
		board = d.play(d.rules, board, move)
	}
	return board
}

// bitsPerMove is about what a move adds to the difficulty by random-shortest-1: log2 of three choices.
const bitsPerMove = 1.6

// searchSteps returns the walk that a search starts from. It is no longer than the bands ask, so it is quick to solve.
func searchSteps(job *plan.Job, moveCost int) *plan.Range {
	const longest = 10_000
	low, high := 0, longest
	if job.Difficulty != nil {
		low = int(min(job.Difficulty.Min/bitsPerMove, longest))
		high = int(min(job.Difficulty.Max/bitsPerMove, longest))
	}
	if job.Length != nil {
		low, high = min(job.Length.Min/moveCost, longest), min(job.Length.Max/moveCost, longest)
	}
	return &plan.Range{Min: max(low, 1), Max: max(min(high, 2*low), 1)}
}

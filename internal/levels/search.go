package levels

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/plan"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Searcher is what method = "search" needs of a puzzle.
type Searcher[S any] struct {
	// Steps returns the walk that a row starts from, or nil for a deal.
	Steps func(job *plan.Job) *plan.Range

	// NewVariation returns one for use by one goroutine.
	NewVariation func() Variation[S]

	// Shortens says whether a position that comes up in play is a level too.
	Shortens bool

	// List returns every board that a job could give, if there are few enough.
	List func(job *plan.Job) (s Space[S], small bool)
}

// A Variation returns a board that is like a trial's, and if it can tell, nearer to the bands. It leaves the trial's
// board as it is.
type Variation[S any] func(random *randstream.Stream, from *Trial[S]) S

const (
	// searchPatience is how many variations in a row may come no nearer before a row starts again from a new level.
	searchPatience = 150

	// searchUnproved is how many of a row's boards may stay unproved. Each of them has cost a whole bounded search.
	searchUnproved = 20
)

// climb fills a row by hill climbing: it varies a random level of the row's own, and goes on from any variation that is
// no further from the bands. Every board that it tries is a draw.
func (d *levelGenerator[S]) climb(ctx context.Context, w *levelSource[S], seq int64, out *Batch) (kept bool, err error) {
	w.random.Start(seq, 0)
	best, last := Trial[S]{distance: math.Inf(1)}, Trial[S]{}
	stalled, unproved := 0, 0
	for draw := 0; draw < d.job.MaxDraws && unproved < searchUnproved; draw++ {
		switch {
		case d.Search.Shortens && d.overshoots(&last):
			w.board, err = d.shorten(&last)
		case math.IsInf(best.distance, 1) || stalled >= searchPatience:
			fresh, _ := w.Draw(seq, draw)
			w.board, err = d.asLevel(fresh)
			best.distance, stalled = math.Inf(1), 0
		default:
			w.board = w.vary(w.random, &best)
		}
		if err != nil {
			return false, err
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
func (d *levelGenerator[S]) overshoots(t *Trial[S]) bool {
	canLoseMoves := d.job.Length == nil || t.Result.Upper > d.job.Length.Min
	return t.Result.Status == solve.Optimal && len(t.Result.Moves) > 1 && (t.LacksMoves < 0 || t.LacksBits < 0 && canLoseMoves)
}

// shorten plays as much of a level's shortest solution as its length or its difficulty has too much.
func (d *levelGenerator[S]) shorten(t *Trial[S]) (S, error) {
	moves := t.Result.Moves
	excess := -t.LacksMoves * len(moves) / t.Result.Upper
	switch {
	case t.LacksMoves != 0:
	case t.metrics == nil: // a pass rate may need none
		excess = int(-t.LacksBits / BitsPerMove)
	default:
		excess = int(-t.LacksBits / t.metrics.Difficulty.V * float64(len(moves)))
	}
	board := t.Board
	for _, move := range moves[:min(max(excess, 1), len(moves)-1)] {
		board = d.Rules.Play(*new(S), board, move)
	}
	return d.asLevel(board)
}

// BitsPerMove is about what a move adds to the difficulty by random-shortest-1: log2 of three choices.
const BitsPerMove = 1.6

// SearchSteps returns the walk that a search starts from. It is no longer than the bands ask, so it is quick to solve.
func SearchSteps(job *plan.Job, moveCost int) *plan.Range {
	const longest = 10_000
	low, high := 0, longest
	if job.Difficulty != nil {
		low = int(min(job.Difficulty.Min/BitsPerMove, longest))
		high = int(min(job.Difficulty.Max/BitsPerMove, longest))
	}
	if job.Length != nil {
		low, high = min(job.Length.Min/moveCost, longest), min(job.Length.Max/moveCost, longest)
	}
	return &plan.Range{Min: max(low, 1), Max: max(min(high, 2*low), 1)}
}

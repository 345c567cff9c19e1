package levels

import (
	"cmp"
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

	// Varies says whether a variation can be another level.
	Varies bool

	// Shortens says whether a position that comes up in play is a level too.
	Shortens bool

	// NewSurvey, if set, returns one for use by one goroutine.
	NewSurvey func() Survey[S]

	// List returns every board that a job could give, if there are few enough.
	List func(job *plan.Job) (s Space[S], small bool)
}

// A Variation returns a board that is like a trial's, and if it can tell, nearer to the bands. It leaves the trial's
// board as it is. It also reports whether the board is another level, and not just another position of the same one.
type Variation[S any] func(random *randstream.Stream, from *Trial[S]) (board S, another bool)

// A Survey lists the positions that a level can reach, and returns one whose length is in a band, or else the one whose
// length is nearest to it. The length is negative if none can be solved. It reports false if there are too many to list.
type Survey[S any] func(random *randstream.Stream, level S, band plan.Range) (position S, length int, listed bool)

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
		another := false
		switch {
		case d.Search.Shortens && d.overshoots(&last):
			w.board = d.shorten(&last)
		case math.IsInf(best.distance, 1) || stalled >= searchPatience:
			w.board, _ = w.Draw(seq, draw)
			another, best.distance, stalled = true, math.Inf(1), 0
		default:
			w.board, another = w.vary(w.random, &best)
		}
		if err := d.tryVariation(ctx, w, another, &last, out); err != nil {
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
		if best.exhausted && !d.Search.Varies {
			stalled = searchPatience
		}
	}
	return false, nil
}

// tryVariation is try for the source's board or, if that is another level with few positions, for the best of those.
func (d *levelGenerator[S]) tryVariation(ctx context.Context, w *levelSource[S], another bool, t *Trial[S], out *Batch) (err error) {
	band := *cmp.Or(d.job.Length, &plan.Range{Min: math.MaxInt, Max: math.MaxInt})
	length, listed := 0, false
	if another && w.survey != nil {
		w.board, length, listed = w.survey(w.random, w.board, band)
	}
	if w.board, err = d.asLevel(w.board); err != nil {
		return err
	}
	// The survey has settled a level that is too short or cannot be solved, so that needs no search.
	switch {
	case listed && length < 0:
		*t = Trial[S]{Board: w.board, outcome: row.Unsolvable, distance: math.Inf(1)}
	case listed && d.job.Length != nil && length < band.Min:
		lacking := band.Min - length
		*t = Trial[S]{Board: w.board, outcome: row.TooShort, LacksMoves: lacking, distance: wrongLength + float64(lacking), exhausted: true}
	default:
		return d.trySafely(ctx, w, nil, t, out)
	}
	out.Draws.Add(t.outcome)
	return ctx.Err()
}

// overshoots reports whether playing the start of a level's shortest solution brings it nearer to the bands.
func (d *levelGenerator[S]) overshoots(t *Trial[S]) bool {
	canLoseMoves := d.job.Length == nil || t.Result.Upper > d.job.Length.Min
	return t.Result.Status == solve.Optimal && len(t.Result.Moves) > 1 && (t.LacksMoves < 0 || t.LacksBits < 0 && canLoseMoves)
}

// shorten plays as much of a level's shortest solution as its length or its difficulty has too much.
func (d *levelGenerator[S]) shorten(t *Trial[S]) S {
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
	return board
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

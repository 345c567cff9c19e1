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

	// NewVariation returns a Variation, which only one goroutine may use.
	NewVariation func() Variation[S]

	// Varies says whether a variation can be another level.
	Varies bool

	// Shortens says whether a position that comes up in play is a level too.
	Shortens bool

	// NewSurvey, if set, returns a Survey, which only one goroutine may use.
	NewSurvey func() Survey[S]

	// List returns every board that a job could give, if there are few enough.
	List func(job *plan.Job) (s Space[S], small bool)
}

// A Variation returns a board that is like a trial's, and if it can tell, nearer to the bands. It leaves the trial's
// board as it is. It also reports whether the board is another level, and not just another position of the same one.
type Variation[S any] func(random *randstream.Stream, from *Trial[S]) (board S, another bool)

// A Survey lists the positions that a level can reach, and returns one whose length is in a band, or else the one whose
// length is nearest to it. The length is negative if none can be solved. It reports false if there are more than the limit.
type Survey[S any] func(random *randstream.Stream, level S, band plan.Range, limit int) (position S, length int, listed bool)

const (
	// searchPatience is how many variations in a row may come no nearer before a row starts again from a new level.
	searchPatience = 150

	// A row surveys levels of up to firstSurveyed positions at first, and of more with each draw, up to mostSurveyed.
	// Small levels are so much quicker to survey that a search among them ends sooner, though it takes more draws.
	firstSurveyed, moreSurveyed, mostSurveyed = 600, 2, 20_000

	// searchUnproved is how many of a row's boards may stay unproved. Each of them has cost a whole bounded search.
	searchUnproved = 20
)

// climb fills a row by hill climbing: it varies a random level of the row's own, and goes on from any variation that is
// no further from the bands. Every board that it tries is a draw.
func (d *levelGenerator[S]) climb(ctx context.Context, w *levelSource[S], seq int64, out *Batch) (kept bool, err error) {
	w.random.Start(seq, 0)
	best, last := Trial[S]{distance: math.Inf(1)}, Trial[S]{}
	band := *cmp.Or(d.job.Length, &plan.Range{Min: math.MaxInt, Max: math.MaxInt})
	stalled, unproved, anyListed := 0, 0, false
	for draw := 0; draw < d.job.MaxDraws && unproved < searchUnproved; draw++ {
		another := false
		switch {
		case d.Search.Shortens && d.overshoots(&last):
			w.board = d.shorten(&last)
		case math.IsInf(best.distance, 1) || stalled >= searchPatience:
			w.board, _ = w.Draw(seq, draw)
			another, best, stalled = true, Trial[S]{distance: math.Inf(1)}, 0
		default:
			w.board, another = w.vary(w.random, &best)
		}
		limit := mostSurveyed
		if d.Search.Varies {
			limit = min(limit, firstSurveyed+moreSurveyed*draw)
		}
		var found surveyed
		if another && w.survey != nil {
			w.board, found.length, found.listed = w.survey(w.random, w.board, band, limit)
			anyListed = anyListed || found.listed
			if !found.listed && anyListed && limit < mostSurveyed {
				out.Draws.Add(row.Unproved)
				stalled++
				continue
			}
		}
		if err := d.trySurveyed(ctx, w, found, &last, out); err != nil {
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

// surveyed is what a Survey found. The zero value stands for a board that had none.
type surveyed struct {
	length int
	listed bool
}

// trySurveyed finds and counts the outcome of the source's board. It calls no solver if the survey has shown that the
// board is unsolvable or too short.
func (d *levelGenerator[S]) trySurveyed(ctx context.Context, w *levelSource[S], found surveyed, t *Trial[S], out *Batch) (err error) {
	if w.board, err = d.asLevel(w.board); err != nil {
		return err
	}
	switch {
	case found.listed && found.length < 0:
		*t = Trial[S]{Board: w.board, outcome: row.Unsolvable, distance: math.Inf(1)}
	case found.listed && d.job.Length != nil && found.length < d.job.Length.Min:
		lacking := d.job.Length.Min - found.length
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

// shorten plays the first moves of a level's shortest solution: as many as should bring it down into the bands.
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

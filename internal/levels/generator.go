package levels

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// A levelMaker makes a job's levels from the seed. It is safe for concurrent use.
type levelMaker interface {
	// MakeRows is a rowMaker.
	MakeRows(ctx context.Context, from, to int64, out *Batch) error

	// Obstacle says why a job that kept so many rows gave up others without using their draws, or returns "".
	Obstacle(ctx context.Context, kept int64) (string, error)
}

// A levelGenerator fills each row of a job by its method.
type levelGenerator[S any] struct {
	*ruleSet[S]
	seed     string
	excluded func(id [16]byte) bool // may be nil
	passRate *RateBand              // of a campaign's order; may be nil

	solvableIfSearched bool // whether the solver knows an unsolvable board without a search
	impossible         *lazy.Value[string]
	listing            *listing[S] // of a search whose space can be listed
	probe              probe
	idle               sync.Pool // of levelSources
}

// A levelSource is what one goroutine needs to make boards.
type levelSource[S any] struct {
	BoardGenerator[S]
	vary   Variation[S] // for a search, as survey and random are
	survey Survey[S]    // may be nil
	random *randstream.Stream
	board  S // the last one made

	drawn   S    // the last draw
	untried bool // whether board is that draw, and has had no trial yet
}

// NewLevelMaker implements Puzzle.
func (game *Game[S]) NewLevelMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (levelMaker, error) {
	engine, err := game.engineFor(job)
	if err != nil {
		return nil, err
	}
	if job.Length != nil && job.Method != "search" { // a search learns from how much too long a level is
		top := max(job.Length.Max, 1)
		options.MaxDepth = min(cmp.Or(options.MaxDepth, top), top)
	}
	set, err := game.newRuleSet(job, engine, options)
	if err != nil {
		return nil, err
	}
	d := newLevelGenerator(set, seed)
	if excluded.Len() > 0 {
		d.excluded = excluded.Has
	}
	if job.Method == "search" {
		if s, small := engine.Search.List(job); small {
			d.listing = newListing(s, randstream.New(seed, job.Name, "listing"))
		}
	}
	return d, nil
}

func newLevelGenerator[S any](set *ruleSet[S], seed string) *levelGenerator[S] {
	d := &levelGenerator[S]{ruleSet: set, seed: seed, solvableIfSearched: set.job.Solver != "bfs" && set.HasTheory}
	d.probe.rows = make([]probeRow, probeRows(set.job))
	d.impossible = lazy.New(func(ctx context.Context) (string, error) {
		job := set.job
		if job.Length != nil && job.MaxDepth > 0 && job.MaxDepth < job.Length.Min {
			return fmt.Sprintf("max_depth = %d stops every search short of the length %v. Raise max_depth, or remove it.", job.MaxDepth, job.Length), nil
		}
		return set.OutOfReach(ctx, job)
	})
	return d
}

func (d *levelGenerator[S]) source() (*levelSource[S], error) {
	if w, reused := d.idle.Get().(*levelSource[S]); reused {
		return w, nil
	}
	w, starts := new(levelSource[S]), *d.job
	if d.job.Method == "search" {
		starts.Steps = d.Search.Steps(d.job)
		w.vary, w.random = d.Search.NewVariation(), randstream.New(d.seed, d.job.Name, "search")
		if d.Search.NewSurvey != nil {
			w.survey = d.Search.NewSurvey()
		}
	}
	var err error
	w.BoardGenerator, err = d.NewGenerator(d.seed, &starts)
	return w, err
}

func (d *levelGenerator[S]) MakeRows(ctx context.Context, from, to int64, out *Batch) error {
	if why, err := d.impossible.Get(ctx); why != "" || err != nil {
		out.Draws.GivenUp += to - from
		return err
	}
	w, err := d.source()
	if err != nil {
		return err
	}
	defer d.idle.Put(w)
	fill := func(ctx context.Context, seq int64, out *Batch) (bool, error) { return d.fill(ctx, w, seq, out) }
	for seq := from; seq < to; seq++ {
		kept, err := d.probe.fill(ctx, fill, seq, out)
		if err != nil {
			return err
		}
		if !kept {
			out.Draws.GivenUp++
		}
	}
	return nil
}

func (d *levelGenerator[S]) fill(ctx context.Context, w *levelSource[S], seq int64, out *Batch) (kept bool, err error) {
	defer RecoverAsError(&err, func() string { return d.describeRow(w, seq) })
	switch {
	case d.listing != nil:
		return d.pick(ctx, w, seq, out)
	case d.job.Method == "search":
		return d.climb(ctx, w, seq, out)
	}
	return d.drawAgain(ctx, w, seq, out)
}

// describeRow names the row at which there was a panic, with its board unless that is at fault too.
func (d *levelGenerator[S]) describeRow(w *levelSource[S], seq int64) (text string) {
	text = fmt.Sprintf("row %d of job %s", seq, d.job.Name)
	defer func() { _ = recover() }()
	return fmt.Sprintf("%s (%s)", text, d.Append(nil, w.board))
}

// drawAgain fills a row with the first of its draws that the job keeps.
func (d *levelGenerator[S]) drawAgain(ctx context.Context, w *levelSource[S], seq int64, out *Batch) (kept bool, err error) {
	var t Trial[S]
	for draw := range d.job.MaxDraws {
		var back []puzzle.Move
		w.board, back = w.Draw(seq, draw)
		if err := d.trySafely(ctx, w, back, &t, out); err != nil {
			return false, err
		}
		if t.outcome == row.Kept {
			t.steps = row.Opt[int64]{V: int64(len(back)), OK: d.job.Steps != nil}
			return true, d.add(ctx, &t, seq, draw+1, out)
		}
	}
	return false, nil
}

// add gives a level that is kept its row.
func (d *levelGenerator[S]) add(ctx context.Context, t *Trial[S], seq int64, draws int, out *Batch) error {
	out.Rows = append(out.Rows, row.Level{})
	level := &out.Rows[len(out.Rows)-1]
	level.Seq, level.Draws, level.Steps = seq, row.Some(int64(draws)), t.steps
	d.keep(t.Board, &t.Result, out)
	if d.job.NoGuess { // that was proved when the level was hidden
		level.WinBlind, level.NoGuess = row.Some(1.0), row.Some(true)
	} else if err := d.playBlindIfAsked(ctx, t.Board, level); err != nil {
		return err
	}
	if t.metrics != nil {
		level.Metrics = *t.metrics
		return nil
	}
	return d.measureIfAsked(ctx, t.Board, &t.Result, level)
}

// useWalk takes the way back along a walk as the solution, if the search found none as good. It is replayed first,
// because a walk ignores locks and marks. A way back that beats what the search has proved shows that the rules have
// broken a promise.
func (d *levelGenerator[S]) useWalk(result *solve.Result[puzzle.Move], board S, back []puzzle.Move) error {
	if len(back) == 0 || result.Status == solve.Optimal && result.Upper <= len(back) { // a move costs at least 1
		return nil
	}
	cost, err := puzzle.Replay(d.Rules, board, string(movetext.Append(nil, back)))
	switch {
	case err != nil || (result.Status == solve.Optimal || result.Status == solve.Solvable) && result.Upper <= cost:
		return nil //nolint:nilerr // a way back that does not replay is no solution
	case result.Status == solve.Unsolvable || cost < result.Lower:
		return fmt.Errorf("the puzzle's Goals, LowerBound or Pack method is wrong: %.200s can be solved at a cost of %d, which they rule out", d.Rules.Format(board), cost)
	}
	result.Status, result.Upper, result.Moves = solve.Solvable, cost, slices.Clone(back)
	if result.Lower == cost {
		result.Status, result.Reason = solve.Optimal, ""
	}
	return nil
}

func (d *levelGenerator[S]) Obstacle(ctx context.Context, kept int64) (string, error) {
	switch why, err := d.impossible.Get(ctx); {
	case why != "" || err != nil:
		return why, err
	case d.listing != nil:
		return exhausted(kept, d.excluded != nil), nil
	case kept == 0 && d.job.Count > probeRows(d.job):
		return fmt.Sprintf("It kept none of its first %d rows, so the rest were not tried.", probeRows(d.job)), nil
	}
	return "", nil
}

package levels

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// A Maker makes a job's levels from the seed. It is safe for concurrent use.
type Maker interface {
	// MakeRows is a [RowMaker].
	MakeRows(ctx context.Context, from, to int64, out *Batch) error

	// Obstacle says why the job gave up rows without using all their draws, or returns "". Kept is how many it filled.
	Obstacle(ctx context.Context, kept int64) (string, error)
}

// A levelGenerator fills each row of a job by its method.
type levelGenerator[S any] struct {
	*ruleSet[S]
	seed     string
	excluded func(id [16]byte) bool // may be nil
	passRate *RateBand              // of a campaign's order; may be nil

	solvableIfSearched bool                // the solver knows an unsolvable board without a search, so any board that it searches has a solution
	impossible         *lazy.Value[string] // why no level can be in the job's bands, or ""
	listing            *listing[S]         // of a search whose space can be listed
	probe              probe
	idle               sync.Pool // of levelSources
}

// A levelSource is what one goroutine needs to make boards.
type levelSource[S any] struct {
	BoardGenerator[S]
	board S // the last one made

	// Only a search has these, and even then survey may be nil.
	vary   Variation[S]
	survey Survey[S]
	random *randstream.Stream

	drawn   S    // the last draw
	untried bool // whether board is that draw, and has had no trial yet
}

// NewLevelMaker implements Puzzle.
func (game *Game[S]) NewLevelMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (Maker, error) {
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

// describeRow names the row at which there was a panic, with its board unless formatting that panics too.
func (d *levelGenerator[S]) describeRow(w *levelSource[S], seq int64) (text string) {
	text = fmt.Sprintf("row %d of job %s", seq, d.job.Name)
	defer func() { _ = recover() }()
	if board := d.Append(nil, w.board); len(board) > 0 {
		return fmt.Sprintf("%s (%s)", text, board)
	}
	return text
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

// An Order asks for one level under a job's rules, in bands that take the place of the job's own.
type Order struct {
	Seq                           int64 // picks the random numbers
	Length                        *plan.Range
	Difficulty, CarefulDifficulty *plan.Band
	PassRate                      *RateBand
	Reject                        func(id [16]byte) bool // may be nil
}

// A Finder searches for a level with all its metrics, or says in sentences why it found none. It is safe for
// concurrent use, and gives one order the same answer every time.
type Finder func(ctx context.Context, order Order) (level *row.Level, obstacle string, err error)

// NewLevelFinder implements Puzzle.
func (game *Game[S]) NewLevelFinder(seed string, job *plan.Job, progress func(done, total int64)) (Finder, error) {
	search := *job
	search.Method, search.Steps, search.Backtrack = "search", nil, false
	search.Metrics, search.AllowUnsolvable, search.MaxDraws = true, false, max(job.MaxDraws, recipe.SearchDraws)
	engine, err := game.engineFor(job)
	if err != nil {
		return nil, err
	}
	options := SearchOptions(&search, progress)
	options.ProofOnly = true
	shared, err := game.newRuleSet(&search, engine, options)
	return func(ctx context.Context, order Order) (*row.Level, string, error) {
		set, banded := *shared, search
		banded.Length, banded.Difficulty, banded.CarefulDifficulty = order.Length, order.Difficulty, order.CarefulDifficulty
		set.job = &banded
		d := newLevelGenerator(&set, seed)
		d.excluded, d.passRate = order.Reject, order.PassRate
		return d.findOne(ctx, order.Seq)
	}, err
}

func (d *levelGenerator[S]) findOne(ctx context.Context, seq int64) (level *row.Level, obstacle string, err error) {
	if why, err := d.impossible.Get(ctx); why != "" || err != nil {
		return nil, why, err
	}
	w, err := d.source()
	if err != nil {
		return nil, "", err
	}
	var out Batch
	if kept, err := d.fill(ctx, w, seq, &out); err != nil || !kept {
		return nil, fmt.Sprintf("A search tried %s, and most were %s.",
			phrase.Count(out.Draws.Total(), "board"), strings.ReplaceAll(out.Draws.Commonest(), "_", " ")), err
	}
	return &out.Rows[0], "", nil
}

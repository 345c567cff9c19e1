package levels

import (
	"context"
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Order asks for one level under a job's rules, in bands that take the place of the job's own.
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

package levels

import (
	"cmp"
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// Hiding is what an engine has if its levels can hide things from the player. It is safe for concurrent use.
type Hiding[S any] interface {
	// Hides reports whether a level hides anything.
	Hides(level S) bool

	// ChangesMoves reports whether hiding changes what a move does, and not just what the player sees.
	ChangesMoves() bool

	// Judge returns the columns win_blind and no_guess, as far as a search within the job's max_states settles them.
	// If the job is nil, the search is a quick one.
	Judge(ctx context.Context, level S, job *plan.Job) (win row.Opt[float64], noGuess row.Opt[bool], err error)

	// HideSafely returns a copy of a level that needs no guess, and hides as many as it can of the places that a drawn
	// level hides. It reports false if it has no proof even with nothing hidden.
	HideSafely(ctx context.Context, level, drawn S) (safe S, proved bool, err error)
}

// playBlindIfAsked fills in win_blind and no_guess for a job that has the key blind, and for an audit.
func (g *ruleSet[S]) playBlindIfAsked(ctx context.Context, board S, level *row.Level) error {
	switch {
	case g.job.Blind && g.Hiding != nil:
		return g.playBlind(ctx, board, level, g.job)
	case g.job.Source != nil:
		return g.playBlindQuickly(ctx, board, level)
	}
	return nil
}

// playBlindQuickly leaves a level that hides nothing as it is.
func (g *ruleSet[S]) playBlindQuickly(ctx context.Context, board S, level *row.Level) error {
	if g.Hiding == nil || !g.Hiding.Hides(board) {
		return nil
	}
	return g.playBlind(ctx, board, level, nil)
}

func (g *ruleSet[S]) playBlind(ctx context.Context, board S, level *row.Level, job *plan.Job) (err error) {
	// If nothing is hidden, the solver has settled the question. If something is, and the level as it really lies has no
	// solution, then no play is sure to win.
	switch hides := g.Hiding.Hides(board); {
	case !hides && level.Solution.OK:
		level.WinBlind, level.NoGuess = row.Some(1.0), row.Some(true)
	case !hides && level.Status == row.Unsolvable:
		level.WinBlind = row.Some(0.0)
	default:
		level.WinBlind, level.NoGuess, err = g.Hiding.Judge(ctx, board, job)
	}
	if level.Status == row.Unsolvable {
		level.NoGuess = row.Some(false)
	}
	return err
}

func (s *solverCache[S]) PlayBlind(ctx context.Context, level *row.Level) (err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	g, board, err := s.open(level)
	if err != nil || level.NoGuess.OK {
		return err
	}
	return g.playBlindQuickly(ctx, board, level)
}

// Draw remembers a draw, since the variations of it may hide the same places.
func (w *levelSource[S]) Draw(seq int64, draw int) (board S, back []puzzle.Move) {
	w.drawn, back = w.BoardGenerator.Draw(seq, draw)
	w.untried = true
	return w.drawn, back
}

// trySafely is try for a source's board. Under no_guess, a board is kept only once it has been hidden safely, and it
// is held to the bands as it is then.
//
// Hiding safely costs far more than a trial. So a board is first tried as it comes, and dropped if it misses the bands,
// whenever that foretells how it will do once hidden safely. That is so if no band depends on what is hidden. It is
// also so for a variation, which hides the places that were safe in the board that it was made from.
func (d *levelGenerator[S]) trySafely(ctx context.Context, w *levelSource[S], back []puzzle.Move, t *Trial[S], out *Batch) (err error) {
	if !d.job.NoGuess {
		return d.try(ctx, w.board, back, t, out)
	}
	var uncounted Batch
	defer func() {
		out.Draws.Add(cmp.Or(t.outcome, row.Unproved))
		out.Draws.TimedOut = out.Draws.TimedOut || uncounted.Draws.TimedOut
	}()
	banded := d.job.Length != nil || d.job.Difficulty != nil
	hidingMatters := d.job.CarefulDifficulty != nil || d.passRate != nil || banded && d.Hiding.ChangesMoves()
	foretells := !hidingMatters || !w.untried
	w.untried = false
	if foretells {
		if err := d.try(ctx, w.board, back, t, &uncounted); err != nil || t.outcome != row.Kept {
			return err
		}
	}
	safe, proved, err := d.Hiding.HideSafely(ctx, w.board, w.drawn)
	if err != nil {
		return err
	}
	if proved {
		w.board = safe
	}
	err = d.try(ctx, w.board, back, t, &uncounted)
	if !proved && t.outcome == row.Kept {
		t.outcome, t.distance = row.Unproved, math.Inf(1)
	}
	return err
}

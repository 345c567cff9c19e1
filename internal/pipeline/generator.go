package pipeline

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A levelGenerator fills each row of a job with the first of its draws that the job keeps.
type levelGenerator[R rules[S, B, M], S, B any, M movetext.Move] struct {
	*ruleSet[R, S, B, M]
	excluded *Exclusion
}

func (a *adapter[R, S, B, M]) newRowMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (rowMaker, error) {
	rules, err := a.newRules(a.spec(job))
	if err != nil {
		return nil, err
	}
	g, err := a.newRuleSet(job, rules, options)
	if err != nil {
		return nil, err
	}
	d := &levelGenerator[R, S, B, M]{g, excluded}
	var idle sync.Pool // of generators, each of which belongs to one goroutine at a time
	return func(ctx context.Context, from, to int64, out *batch) (err error) {
		source, reused := idle.Get().(generator[B, M])
		if !reused {
			if source, err = a.newGenerator(seed, job, rules); err != nil {
				return err
			}
		}
		defer idle.Put(source)
		for seq := from; seq < to && err == nil; seq++ {
			err = d.fill(ctx, source, seq, out)
		}
		return err
	}, nil
}

func (d *levelGenerator[R, S, B, M]) fill(ctx context.Context, source generator[B, M], seq int64, out *batch) (err error) {
	var board B
	var back []M
	defer recoverAsError(&err, func() string {
		return fmt.Sprintf("row %d of job %s (%s)", seq, d.job.Name, d.rules.Append(nil, board))
	})
	for draw := range d.job.MaxDraws {
		if err := ctx.Err(); err != nil {
			return err
		}
		board, back = source.Draw(seq, draw)
		if outcome := d.screen(board); outcome != row.Kept {
			out.draws.Add(outcome)
			continue
		}
		result, err := d.search(ctx, board, out)
		if err != nil {
			return err
		}
		d.useWalk(&result, board, back)
		outcome := classify(d.job, result.Status, result.Lower, result.Upper)
		out.draws.Add(outcome)
		if outcome != row.Kept {
			continue
		}
		out.rows = append(out.rows, row.Level{})
		level := &out.rows[len(out.rows)-1]
		level.Seq, level.Draws = seq, row.Some(int64(draw+1))
		if d.job.Steps != nil {
			level.Steps = row.Some(int64(len(back)))
		}
		return d.keep(ctx, board, &result, out)
	}
	out.draws.GivenUp++
	return nil
}

// screen returns the outcome of a draw as far as it is known without a search.
func (d *levelGenerator[R, S, B, M]) screen(board B) string {
	switch {
	case d.excluded.Len() > 0 && d.excluded.Has(d.rules.ID(board)):
		return row.Excluded
	case d.rules.Solved(board) && (d.job.Length == nil || d.job.Length.Min > 0):
		return row.AlreadySolved
	}
	return row.Kept
}

// useWalk takes the way back along a walk as the solution, if the search found none as good. It is replayed first,
// because a walk ignores locks.
func (d *levelGenerator[R, S, B, M]) useWalk(result *solve.Result[M], board B, back []M) {
	if len(back) == 0 || result.Status == solve.Optimal || result.Status == solve.Unsolvable {
		return
	}
	cost, err := d.rules.Replay(board, string(movetext.Append(nil, back)))
	if err != nil || result.Status == solve.Solvable && result.Upper <= cost {
		return
	}
	result.Status, result.Upper, result.Moves = solve.Solvable, cost, slices.Clone(back)
	if result.Lower == cost {
		result.Status, result.Reason = solve.Optimal, ""
	}
}

// classify returns the outcome of a draw that has been searched.
func classify(job *plan.Job, status solve.Status, lower, upper int) string {
	switch {
	case status == solve.Unsolvable && !job.AllowUnsolvable:
		return row.Unsolvable
	case job.Length == nil:
		return row.Kept
	case status == solve.Unknown:
		return row.Unproved
	case lower > job.Length.Max:
		return row.TooLong
	case upper < job.Length.Min:
		return row.TooShort
	case status != solve.Optimal:
		return row.Unproved
	}
	return row.Kept
}

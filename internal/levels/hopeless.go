package levels

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

// probeRows returns how many rows a job makes before it is given up for having kept none. A search's rows take many
// more draws each, so fewer of them tell as much.
func probeRows(job *plan.Job) int64 {
	if job.Method == "search" {
		return int64(min(200, max(20, 60_000/job.MaxDraws)))
	}
	return 200
}

// A probe finds out whether a job keeps any of its first rows. If it keeps none, the later rows are given up untried.
// A process that is asked only for later rows, as a shard may be, makes the first ones too, so that the outcome is the
// same however the work is divided. That is cheap, because the very first row is usually kept.
type probe struct {
	rows     []probeRow
	kept     atomic.Bool
	hopeless atomic.Bool
}

type probeRow struct {
	sync.Mutex
	givenUp *tally.Draws // set once the row is known to be given up
}

// A rowFiller adds a row to a batch, or reports that it is given up.
type rowFiller func(ctx context.Context, seq int64, out *Batch) (kept bool, err error)

// fill makes any row of the job.
func (p *probe) fill(ctx context.Context, fill rowFiller, seq int64, out *Batch) (kept bool, err error) {
	if seq < int64(len(p.rows)) {
		p.rows[seq].Lock()
		return p.fillLocked(ctx, fill, seq, out)
	}
	// The first pass shares the rows among the workers who ask, and the second waits for those that others took.
	for pass := 0; pass < 2 && !p.kept.Load() && !p.hopeless.Load(); pass++ {
		for i := 0; i < len(p.rows) && !p.kept.Load(); i++ {
			if pass > 0 {
				p.rows[i].Lock()
			} else if !p.rows[i].TryLock() {
				continue
			}
			if _, err := p.fillLocked(ctx, fill, int64(i), new(Batch)); err != nil {
				return false, err
			}
		}
	}
	if !p.kept.Load() {
		p.hopeless.Store(true)
		return false, nil
	}
	return fill(ctx, seq, out)
}

func (p *probe) fillLocked(ctx context.Context, fill rowFiller, seq int64, out *Batch) (kept bool, err error) {
	r := &p.rows[seq]
	defer r.Unlock()
	others := out.Draws
	defer func() { out.Draws.Merge(others) }()
	if r.givenUp != nil {
		out.Draws = *r.givenUp
		return false, nil
	}
	out.Draws = tally.Draws{}
	switch kept, err = fill(ctx, seq, out); {
	case err != nil:
	case kept:
		p.kept.Store(true)
	default:
		r.givenUp = new(out.Draws)
	}
	return kept, err
}

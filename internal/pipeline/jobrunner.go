package pipeline

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// A JobRunner makes the parts of one job, and then sums them up. It must be cheap to create, since a run of several
// jobs creates a second one for the summing up.
type JobRunner interface {
	// Span returns how many rows the next task should have. It must make no difference to any result.
	Span() int64

	// Start begins one part.
	Start(part folder.Part) PartMaker

	// Finish merges the tallies of the job's parts, and adds its rows to the single tables.
	Finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error)
}

// A PartMaker makes one part, a range of rows at a time.
type PartMaker interface {
	// Make is called from many goroutines. The functions that it returns are called one at a time, in order.
	Make(ctx context.Context, from, to int64) (deliver func() error, err error)

	// Commit writes the part, after the last delivery.
	Commit() error

	// Discard removes whatever of the part was not committed.
	Discard()
}

// A Runner is what the JobRunners of one run share: its options and its folder.
type Runner struct {
	Options
	Draft *folder.Draft

	// newJobRunner is fromSeed for a recipe. An audit and a test of a user's deals each have their own.
	newJobRunner func(r *Runner, job *plan.Job) (JobRunner, error)

	// The last JobRunner is kept, with its search tables, for the job's next part.
	mu      sync.Mutex
	lastJob string
	last    JobRunner
}

// fromSeed returns the JobRunner of a job that draws its rows from the seed.
func fromSeed(r *Runner, job *plan.Job) (JobRunner, error) {
	p, err := r.Puzzles.Find(job.Puzzle)
	if err != nil {
		return nil, err
	}
	if p.Levels == nil {
		return p.NewJobRunner(r, job)
	}
	maker, err := p.Levels.NewLevelMaker(r.Draft.Plan.Seed, job, levels.SearchOptions(job, r.Progress.Tables), r.Exclude)
	if err != nil {
		return nil, err
	}
	return &levelRunner{Runner: r, job: job, rows: maker.MakeRows, obstacle: maker.Obstacle}, nil
}

func (r *Runner) jobRunner(job *plan.Job) (JobRunner, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastJob != job.Name {
		m, err := r.newJobRunner(r, job)
		if err != nil {
			return nil, err
		}
		r.lastJob, r.last = job.Name, m
	}
	return r.last, nil
}

// makeSome is makeParts for a few of the parts of each job, such as a shard's. Progress counts only their rows.
func (r *Runner) makeSome(ctx context.Context, parts iter.Seq[folder.Part]) error {
	rows := map[string]int64{}
	for part := range parts {
		from, to := part.Rows()
		rows[part.Job.Name] += to - from
	}
	return r.makeParts(ctx, parts, func(job *plan.Job) int64 { return rows[job.Name] })
}

func allRows(job *plan.Job) int64 { return job.Count }

// makeParts makes those of the parts that are not finished already. Workers share each part's rows, and go on to the
// next part while the last rows of one are still being solved or written. Progress is shown against jobRows.
func (r *Runner) makeParts(ctx context.Context, parts iter.Seq[folder.Part], jobRows func(*plan.Job) int64) error {
	var unfinished sync.Map
	defer unfinished.Range(func(maker, _ any) bool {
		maker.(PartMaker).Discard()
		return true
	})
	return RunTasks(ctx, r.Workers, func(add func(Task) bool) error {
		for part := range parts {
			from, end := part.Rows()
			has, err := r.Draft.Has(part)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			if has {
				r.Progress.Skip(part.Job.Name, end-from, jobRows(part.Job))
				continue
			}
			m, err := r.jobRunner(part.Job)
			if err != nil {
				return err
			}
			open := &openPart{Runner: r, part: part, maker: m.Start(part), jobRows: jobRows(part.Job), unfinished: &unfinished}
			unfinished.Store(open.maker, nil)
			r.Progress.Add(part.Job.Name, 0, open.jobRows)
			for from < end {
				to := min(end, from+m.Span())
				if !add(open.task(from, to)) {
					return nil
				}
				from = to
			}
		}
		return nil
	})
}

// An openPart is one whose tasks are being handed out or done.
type openPart struct {
	*Runner
	part       folder.Part
	maker      PartMaker
	order      queue
	jobRows    int64
	unfinished *sync.Map
}

// task makes some of the part's rows. The last one's delivery commits the part.
func (p *openPart) task(from, to int64) Task {
	return Task{queue: &p.order, weight: to - from, Work: func(ctx context.Context) (func() error, error) {
		var deliver func() error
		var err error
		p.onCore(func() { deliver, err = p.maker.Make(ctx, from, to) })
		p.Progress.Add(p.part.Job.Name, to-from, p.jobRows)
		if _, end := p.part.Rows(); to < end {
			return deliver, err
		}
		return func() error {
			p.unfinished.Delete(p.maker)
			defer p.maker.Discard()
			if err := deliver(); err != nil {
				return err
			}
			return p.maker.Commit()
		}, err
	}}
}

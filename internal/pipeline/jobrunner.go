package pipeline

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A jobRunner does one job. Making one must be cheap, for a run makes another to finish the job.
type jobRunner interface {
	// span returns how many rows the next task should have. It must make no difference to any result.
	span() int64

	start(part folder.Part) partMaker

	// finish merges the tallies of the job's parts, and adds its rows to the single tables.
	finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error)
}

// A partMaker makes one part, a range of rows at a time.
type partMaker interface {
	// make is called from many goroutines. The functions that it returns are called one at a time, in order.
	make(ctx context.Context, from, to int64) (deliver func() error, err error)

	// commit writes the part, after the last delivery.
	commit() error

	// discard removes whatever of the part was not committed.
	discard()
}

// A runner is what the jobRunners of one run share.
type runner struct {
	Options
	draft *folder.Draft

	// newJobRunner is generated for a recipe; a run of a user's file has its own.
	newJobRunner func(r *runner, job *plan.Job) (jobRunner, error)

	// The last jobRunner is kept, with its search tables, for the job's next part.
	mu      sync.Mutex
	lastJob *plan.Job
	last    jobRunner
}

// generated returns the jobRunner of a job that draws its rows from the seed.
func generated(r *runner, job *plan.Job) (jobRunner, error) {
	if job.Dealt() {
		return newDealRunner(r, job)
	}
	p, err := r.Puzzles.levels(job.Puzzle)
	if err != nil {
		return nil, err
	}
	maker, err := p.newLevelMaker(r.draft.Plan.Seed, job, SearchOptions(job, r.Progress.Tables), r.Exclude)
	if err != nil {
		return nil, err
	}
	return &levelRunner{runner: r, job: job, rows: maker.makeRows, obstacle: maker.obstacle}, nil
}

func (r *runner) jobRunner(job *plan.Job) (jobRunner, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastJob == nil || r.lastJob.Name != job.Name {
		m, err := r.newJobRunner(r, job)
		if err != nil {
			return nil, err
		}
		r.lastJob, r.last = job, m
	}
	return r.last, nil
}

// makeSome is makeParts for parts that are not whole jobs.
func (r *runner) makeSome(ctx context.Context, parts iter.Seq[folder.Part]) error {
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
func (r *runner) makeParts(ctx context.Context, parts iter.Seq[folder.Part], jobRows func(*plan.Job) int64) error {
	var unfinished sync.Map
	defer unfinished.Range(func(maker, _ any) bool {
		maker.(partMaker).discard()
		return true
	})
	return runTasks(ctx, r.Workers, func(yield func(task, error) bool) {
		for part := range parts {
			from, end := part.Rows()
			has, err := r.draft.Has(part)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				yield(task{}, err)
				return
			}
			if has {
				r.Progress.Skip(part.Job.Name, end-from, jobRows(part.Job))
				continue
			}
			m, err := r.jobRunner(part.Job)
			if err != nil {
				yield(task{}, err)
				return
			}
			open := &openPart{runner: r, part: part, maker: m.start(part), jobRows: jobRows(part.Job), unfinished: &unfinished}
			unfinished.Store(open.maker, nil)
			r.Progress.Add(part.Job.Name, 0, open.jobRows)
			for from < end {
				to := min(end, from+m.span())
				if !yield(open.task(from, to), nil) {
					return
				}
				from = to
			}
		}
	})
}

// An openPart is one whose tasks are being handed out or done.
type openPart struct {
	*runner
	part       folder.Part
	maker      partMaker
	order      orderedQueue
	jobRows    int64
	unfinished *sync.Map
}

// task makes some of the part's rows. The last one's delivery commits the part.
func (p *openPart) task(from, to int64) task {
	return task{&p.order, to - from, func(ctx context.Context) (func() error, error) {
		var deliver func() error
		var err error
		p.onCore(func() { deliver, err = p.maker.make(ctx, from, to) })
		p.Progress.Add(p.part.Job.Name, to-from, p.jobRows)
		if _, end := p.part.Rows(); to < end {
			return deliver, err
		}
		return func() error {
			p.unfinished.Delete(p.maker)
			defer p.maker.discard()
			if err := deliver(); err != nil {
				return err
			}
			return p.maker.commit()
		}, err
	}}
}

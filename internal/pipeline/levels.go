package pipeline

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// taskTime is how long a task should take: long enough to hide the cost of handing it out, and short enough that the
// workers end together.
const taskTime = 2 * time.Millisecond

// A taskSizer sizes tasks by how long the last one took, from one slow level to hundreds of quick ones.
type taskSizer struct{ rows atomic.Int64 }

func (p *taskSizer) span() int64 { return max(1, p.rows.Load()) }

// record lets the span at most double, since a few quick levels say little about the next.
func (p *taskSizer) record(rows int64, took time.Duration) {
	p.rows.Store(min(maxWeight, 2*p.span(), rows*int64(taskTime)/max(1, int64(took))))
}

// A levelRunner does a job of any puzzle that has levels.
type levelRunner struct {
	*runner
	taskSizer
	job      *plan.Job
	rows     rowMaker
	obstacle func(ctx context.Context, kept int64) (string, error) // nil if no row can be given up

	warned sync.Once
}

type levelPart struct {
	*levelRunner
	rows  rowMaker
	file  *folder.PartWriter[row.Level]
	tally *tally.Levels
}

func (m *levelRunner) start(part folder.Part) partMaker { return m.startWith(part, m.rows) }

func (m *levelRunner) startWith(part folder.Part, rows rowMaker) partMaker {
	return &levelPart{m, rows, folder.WritePart[row.Level](m.draft, part), tally.NewLevels()}
}

func (p *levelPart) make(ctx context.Context, from, to int64) (func() error, error) {
	out, began := batches.Get().(*batch), time.Now()
	err := p.rows(ctx, from, to, out)
	p.record(to-from, time.Since(began))
	if out.draws.GivenUp > 0 {
		// A job that can keep nothing may draw all night before its summary says so.
		p.warned.Do(func() {
			p.Progress.Warnf("%s: a row was given up, so the run will exit 3.", p.job.Name)
		})
	}
	return func() error {
		defer out.recycle()
		out.countInto(p.tally)
		return p.file.Write(out.rows)
	}, err
}

func (p *levelPart) commit() error {
	encoded, err := p.tally.Encode()
	if err != nil {
		return err
	}
	return p.file.Commit(encoded...)
}

func (p *levelPart) discard() { p.file.Discard() }

func (m *levelRunner) finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error) {
	p, err := m.Puzzles.levels(m.job.Puzzle)
	if err != nil {
		return false, err
	}
	ids, err := tally.NewDistinct(m.job.Count, m.draft.Scratch)
	if err != nil {
		return false, err
	}
	defer ids.Close()
	sum := tally.NewLevels()
	for encoded, err := range m.draft.Tallies(ctx, m.job) {
		if err != nil {
			return false, err
		}
		part, err := tally.DecodeLevels(encoded)
		if err != nil {
			return false, err
		}
		if err := ids.Add(part.IDs); err != nil {
			return false, err
		}
		sum.Merge(part)
	}
	distinct, err := ids.Count(ctx, m.Workers)
	total := row.Total{Job: m.job.Name, Count: sum.Count, Distinct: row.Some(distinct), GivenUp: sum.Draws.GivenUp}
	if total.GivenUp > 0 && err == nil {
		total.Obstacle.V, err = m.obstacle(ctx, sum.Count)
		total.Obstacle.OK = total.Obstacle.V != ""
	}
	tables.Totals = append(tables.Totals, total)
	tables.Positions = p.positions(m.job, sum, tables.Positions)
	sum.AppendTo(tables, m.job.Name)
	return sum.Draws.TimedOut, err
}

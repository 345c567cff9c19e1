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
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// taskTime is how long a task should take: long enough to hide the cost of handing it out, and short enough that the
// workers end together.
const taskTime = 2 * time.Millisecond

// A TaskSizer sizes tasks by how long the last one took, from one slow level to hundreds of quick ones.
type TaskSizer struct{ rows atomic.Int64 }

// Span returns how many rows the next task should have.
func (s *TaskSizer) Span() int64 { return max(1, s.rows.Load()) }

// Record notes how long a task took. The span at most doubles, since a few quick levels say little about the next.
func (s *TaskSizer) Record(rows int64, took time.Duration) {
	s.rows.Store(min(maxWeight, 2*s.Span(), rows*int64(taskTime)/max(1, int64(took))))
}

// A levelRunner does a job of any puzzle that has levels.
type levelRunner struct {
	*Runner
	TaskSizer
	job      *plan.Job
	rows     levels.RowMaker
	obstacle func(ctx context.Context, kept int64) (string, error) // nil if no row can be given up

	warned sync.Once
}

type levelPart struct {
	*levelRunner
	rows  levels.RowMaker
	file  *folder.PartWriter[row.Level]
	tally *tally.Levels
}

func (m *levelRunner) Start(part folder.Part) PartMaker { return m.startWith(part, m.rows) }

func (m *levelRunner) startWith(part folder.Part, rows levels.RowMaker) PartMaker {
	return &levelPart{m, rows, folder.WritePart[row.Level](m.Draft, part), tally.NewLevels()}
}

func (p *levelPart) Make(ctx context.Context, from, to int64) (func() error, error) {
	out, began := levels.NewBatch(), time.Now()
	err := p.rows(ctx, from, to, out)
	p.Record(to-from, time.Since(began))
	if out.Draws.GivenUp > 0 {
		// A job that can keep nothing may draw all night before its summary says so.
		p.warned.Do(func() {
			p.Progress.Warnf("%s: a row was given up, so the run will exit 3.", p.job.Name)
		})
	}
	return func() error {
		defer out.Recycle()
		out.CountInto(p.tally)
		return p.file.Write(out.Rows)
	}, err
}

func (p *levelPart) Commit() error {
	encoded, err := p.tally.Encode()
	if err != nil {
		return err
	}
	return p.file.Commit(encoded...)
}

func (p *levelPart) Discard() { p.file.Discard() }

func (m *levelRunner) Finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error) {
	p, err := m.Puzzles.LevelsOf(m.job.Puzzle)
	if err != nil {
		return false, err
	}
	ids, err := tally.NewDistinct(m.job.Count, m.Draft.Scratch)
	if err != nil {
		return false, err
	}
	defer ids.Close()
	sum := tally.NewLevels()
	for encoded, err := range m.Draft.Tallies(ctx, m.job) {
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
	tables.Positions = p.Positions(m.job, sum, tables.Positions)
	sum.AppendTo(tables, m.job.Name)
	return sum.Draws.TimedOut, err
}

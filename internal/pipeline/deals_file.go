package pipeline

import (
	"context"
	"errors"
	"io"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/fairness"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
	"github.com/puzzlemill/puzzlemill/reports"
)

// TestedDeals are a user's deals after the battery. A pipe can be read only once, and a plan must give the count, so
// they are tested first and written as a run afterwards.
type TestedDeals struct {
	Tables row.Tables
	kept   []row.Deal
}

// TestDeals reads deals to their end, and completes the job with their table and their count.
func TestDeals(ctx context.Context, deals *datasets.DealReader, job *plan.Job) (*TestedDeals, error) {
	b, err := fairness.New(fairness.Setup{Rules: deals.Rules, Tests: job.Tests, Alpha: job.Alpha, View: deals.View})
	if err != nil {
		return nil, err
	}
	tested, stream := new(TestedDeals), b.NewStream()
	for job.Count = 0; ctx.Err() == nil; job.Count++ {
		deck, err := deals.Next()
		if errors.Is(err, io.EOF) {
			job.SetTable(deals.Rules.Spec())
			b.AppendTo(&tested.Tables, job.Name, stream.Tally, stream.Digests)
			return tested, nil
		}
		if err != nil {
			return nil, err
		}
		stream.Add(deck)
		if job.Count < job.Keep {
			tested.kept = append(tested.kept, dealRow(job.Name, job.Count, deck, deals.Rules, deals.View))
		}
	}
	return nil, ctx.Err()
}

// Write writes the deals as a run of one part, given the plan of their job.
func (t *TestedDeals) Write(ctx context.Context, p *plan.Plan, options Options) (*reports.Report, error) {
	p.Jobs[0].PartRows = max(1, p.Jobs[0].Count)
	return run(ctx, p, options, func(r *runner, job *plan.Job) (jobRunner, error) {
		return testedRunner{TestedDeals: t, draft: r.draft, rows: job.PartRows}, nil
	})
}

// A testedRunner has only to write what is known already. It is its own partMaker.
type testedRunner struct {
	*TestedDeals
	draft *folder.Draft
	rows  int64
	file  *folder.PartWriter[row.Deal]
}

func (m testedRunner) span() int64 { return m.rows }

func (m testedRunner) start(part folder.Part) partMaker {
	m.file = folder.WritePart[row.Deal](m.draft, part)
	return m
}

func (m testedRunner) make(context.Context, int64, int64) (func() error, error) {
	return func() error { return m.file.Write(m.kept) }, nil
}

func (m testedRunner) commit() error { return m.file.Commit(nil) }

func (m testedRunner) discard() { m.file.Discard() }

func (m testedRunner) finish(_ context.Context, tables *row.Tables) (timedOut bool, err error) {
	*tables = m.Tables
	return false, nil
}

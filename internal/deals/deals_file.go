package deals

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
)

// Tested are a user's deals after the battery. A pipe can be read only once, and a plan must give the count, so
// they are tested first and written as a run afterwards.
type Tested struct {
	Tables  row.Tables
	Dropped row.Dropped
	Groups  []string // the names of the stored deals' hands, and then of any kitty
	kept    []row.Deal
}

// keep makes the rows of the first deals, given each one's order and its own groups.
func (t *Tested) keep(job string, deals *datasets.DealReader, orders []cards.Order, groups [][]cards.Group) {
	seats := newSeating(deals.Rules, deals.View, groups...)
	for seq, order := range orders {
		t.kept = append(t.kept, seats.row(job, int64(seq), order, groups[seq]))
	}
	t.Groups = seats.names()
}

// A Split says which subsets of a log are judged beside the whole.
type Split struct {
	By      string // the column whose values the reader gives
	Windows int64  // so many stretches of the log
	Deals   int64  // in all, which windows need to know beforehand
}

// window names the stretch that starts at deal seq, on a line, and returns the first deal of the next.
func (s Split) window(seq int64, line int) (name string, end int64) {
	index := ((seq+1)*s.Windows - 1) / s.Deals
	end = (index + 1) * s.Deals / s.Windows
	name = fmt.Sprintf("window %d (deals %s to %s, from line %d)", index+1, humanize.Comma(seq+1), humanize.Comma(end), line)
	if index >= s.Windows-1 { // a log that is still growing may have more deals than were counted
		end = math.MaxInt64
	}
	return name, end
}

// Count reads deals to their end, and returns their number.
func Count(ctx context.Context, deals *datasets.DealReader) (count int64, err error) {
	for ; ctx.Err() == nil; count++ {
		if _, err := deals.Next(); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return 0, err
		}
		deals.Groups() // which a count does not need
	}
	return 0, ctx.Err()
}

// TestLog reads deals to their end, and completes the job with their table and their count.
func TestLog(ctx context.Context, deals *datasets.DealReader, job *plan.Job, split Split) (*Tested, error) {
	b, err := fairness.New(fairness.Setup{Rules: deals.Rules, Tests: job.Tests, Alpha: job.Alpha, Look: job.Look, Log: true, View: deals.View})
	if err != nil {
		return nil, err
	}
	if most := min(int64(b.MaxSubsets()), split.Deals); split.Windows > most {
		return nil, inputerr.Inputf("--windows is %d, but the limit for these deals is %d", split.Windows, most)
	}
	tested, log := new(Tested), b.NewLog()
	if split.By != "" {
		log.Split("by", split.By)
	}
	if split.Windows > 0 {
		log.Split("windows", "window")
	}
	var subsets []string
	var orders []cards.Order
	var groups [][]cards.Group
	window, windowEnd := "", int64(0)
	for job.Count = 0; ctx.Err() == nil; job.Count++ {
		deck, err := deals.Next()
		if errors.Is(err, io.EOF) {
			job.SetTable(deals.Rules.Spec())
			tested.Dropped = deals.Dropped()
			log.AppendTo(&tested.Tables, job.Name, tested.Dropped)
			tested.keep(job.Name, deals, orders, groups)
			return tested, nil
		}
		if err != nil {
			return nil, err
		}
		subsets = subsets[:0]
		if split.By != "" {
			subsets = append(subsets, deals.Subset())
		}
		if split.Windows > 0 {
			if job.Count == windowEnd {
				window, windowEnd = split.window(job.Count, deals.Line())
			}
			subsets = append(subsets, window)
		}
		if err := log.Add(deck, deals.Groups(), subsets); err != nil {
			return nil, inputerr.At("", deals.Line(), err)
		}
		if job.Count < job.Keep {
			orders, groups = append(orders, slices.Clone(deck)), append(groups, slices.Clone(deals.Groups()))
		}
	}
	return nil, ctx.Err()
}

// Write writes the deals as a run of one part, given the plan of their job.
func (t *Tested) Write(ctx context.Context, p *plan.Plan, options pipeline.Options) (*reports.Report, error) {
	p.Jobs[0].PartRows = max(1, p.Jobs[0].Count)
	return pipeline.RunJobs(ctx, p, options, func(r *pipeline.Runner, job *plan.Job) (pipeline.JobRunner, error) {
		return testedRunner{Tested: t, draft: r.Draft, rows: job.PartRows}, nil
	})
}

// A testedRunner has only to write what is known already. It is its own PartMaker.
type testedRunner struct {
	*Tested
	draft *folder.Draft
	rows  int64
	file  *folder.PartWriter[row.Deal]
}

func (m testedRunner) Span() int64 { return m.rows }

func (m testedRunner) Start(part folder.Part) pipeline.PartMaker {
	m.file = folder.WritePart[row.Deal](m.draft, part)
	return m
}

func (m testedRunner) Make(context.Context, int64, int64) (func() error, error) {
	return func() error { return m.file.Write(m.kept) }, nil
}

func (m testedRunner) Commit() error { return m.file.Commit(nil) }

func (m testedRunner) Discard() { m.file.Discard() }

func (m testedRunner) Finish(_ context.Context, tables *row.Tables) (timedOut bool, err error) {
	*tables = m.Tables
	return false, nil
}

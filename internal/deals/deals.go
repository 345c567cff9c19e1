// Package deals runs the jobs that shuffle cards, and tests the deals in a user's log.
package deals

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// dealBundle is the deals that count as one row when tasks are sized. A shuffler may have to draw a few dozen to
// reach the start of a task, which is then a small part of it.
const dealBundle = 512

// A dealer makes and tests the deals of a cards job. It is safe for concurrent use.
type dealer struct {
	pipeline.Resources
	pipeline.TaskSizer
	seed    string
	job     *plan.Job
	rules   *cards.Rules
	battery *fairness.Battery
	tallies *semaphore.Weighted // those that may be in use at once; with a very large deck, fewer than the workers
}

func newDealer(seed string, job *plan.Job, resources pipeline.Resources) (*dealer, error) {
	rules, err := cards.NewRules(job.Table())
	if err != nil {
		return nil, err
	}
	b, err := fairness.New(fairness.Setup{Rules: rules, Tests: job.Tests, Alpha: job.Alpha, Look: job.Look})
	if err != nil {
		return nil, err
	}
	// One part's tallies may be idle while the next part's are in use, and together they may take half the memory.
	tallies := semaphore.NewWeighted(max(1, resources.Memory/4/b.TallyBytes()))
	return &dealer{Resources: resources, seed: seed, job: job, rules: rules, battery: b, tallies: tallies}, nil
}

func (d *dealer) Span() int64 { return dealBundle * d.TaskSizer.Span() }

// draw visits a range of deals. Unless before is nil, it is first shown the deal before them, or nil if there is none.
func (d *dealer) draw(ctx context.Context, from, to int64, before func(cards.Order), visit func(int64, cards.Order)) error {
	shuffler, err := generate.NewShuffler(d.seed, d.job.Name, d.rules, d.job.Shuffle)
	if err != nil {
		return err
	}
	began := time.Now()
	switch {
	case before != nil && from == 0:
		before(nil)
	case before != nil:
		before(shuffler.Draw(from - 1))
	}
	for seq := from; seq < to; seq++ {
		if seq%8 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		visit(seq, shuffler.Draw(seq))
	}
	d.Record((to-from+dealBundle-1)/dealBundle, time.Since(began))
	return nil
}

// each shares the deals from 0 up to count among the workers.
func (d *dealer) each(ctx context.Context, title string, count int64, work func(ctx context.Context, from, to int64) error) error {
	return pipeline.RunTasks(ctx, d.Workers, func(add func(pipeline.Task) bool) error {
		for end := int64(0); end < count; {
			from, to := end, min(count, end+d.Span())
			task := pipeline.Task{Work: func(ctx context.Context) (func() error, error) {
				defer d.Progress.Add(title, to-from, count)
				return nil, work(ctx, from, to)
			}}
			if !add(task) {
				break
			}
			end = to
		}
		return nil
	})
}

// conclude adds the job's rows to the single tables. It draws the first deals again to look for duplicates, which
// costs less than keeping them in the parts.
func (d *dealer) conclude(ctx context.Context, sum *fairness.Tally, tables *row.Tables) error {
	if d.job.WithReplacement {
		return d.testDraws(ctx, tables)
	}
	digests := make(fairness.Digests, min(d.job.Count, d.battery.DigestLimit()))
	err := d.each(ctx, d.job.Name+" duplicates", int64(len(digests)), func(ctx context.Context, from, to int64) error {
		return d.draw(ctx, from, to, nil, func(seq int64, deck cards.Order) { digests[seq] = d.battery.Digest(deck) })
	})
	if err == nil {
		d.battery.AppendTo(tables, d.job.Name, sum, digests)
	}
	return err
}

// testDraws counts and judges draws with replacement. The gaps between them cross any range, so one worker takes all.
func (d *dealer) testDraws(ctx context.Context, tables *row.Tables) error {
	tally := d.battery.NewTally()
	err := d.draw(ctx, 0, d.job.Count, nil, func(_ int64, line cards.Order) { tally.Add(line) })
	if err == nil {
		d.battery.AppendTo(tables, d.job.Name, tally, nil)
	}
	return err
}

// A dealCount counts ranges of deals, in any order. Sums commute, so each worker counts into whichever tally is idle.
type dealCount struct {
	*dealer
	mu   sync.Mutex
	idle []*fairness.Tally
}

func (c *dealCount) add(ctx context.Context, from, to int64) error {
	if c.job.WithReplacement {
		return nil // testDraws counts them
	}
	if err := c.tallies.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.tallies.Release(1)
	tally := c.take()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.idle = append(c.idle, tally)
	}()
	return c.draw(ctx, from, to, tally.Follow, func(_ int64, deck cards.Order) { tally.Add(deck) })
}

func (c *dealCount) take() (tally *fairness.Tally) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return c.battery.NewTally()
	}
	tally, c.idle = c.idle[len(c.idle)-1], c.idle[:len(c.idle)-1]
	return tally
}

// sum merges the tallies, once no range is being counted.
func (c *dealCount) sum() *fairness.Tally {
	sum := c.take()
	for _, tally := range c.idle {
		sum.Merge(tally)
	}
	c.idle = nil
	return sum
}

// TestShuffle returns the single tables that a run of one cards job would have, without writing a folder.
func TestShuffle(ctx context.Context, seed string, job *plan.Job, resources pipeline.Resources) (*row.Tables, error) {
	ctx = resources.Share(ctx)
	d, err := newDealer(seed, job, resources)
	if err != nil {
		return nil, err
	}
	count, tables := &dealCount{dealer: d}, new(row.Tables)
	if err := d.each(ctx, job.Name, job.Count, count.add); err != nil {
		return nil, err
	}
	return tables, d.conclude(ctx, count.sum(), tables)
}

// A dealRunner does a cards job.
type dealRunner struct {
	*dealer
	draft *folder.Draft
}

// NewRunner returns the runner of a cards job.
func NewRunner(r *pipeline.Runner, job *plan.Job) (pipeline.JobRunner, error) {
	d, err := newDealer(r.Draft.Plan.Seed, job, r.Resources)
	return dealRunner{d, r.Draft}, err
}

type dealPart struct {
	dealCount
	file *folder.PartWriter[row.Deal]
}

func (m dealRunner) Start(part folder.Part) pipeline.PartMaker {
	return &dealPart{dealCount{dealer: m.dealer}, folder.WritePart[row.Deal](m.draft, part)}
}

func (p *dealPart) Make(ctx context.Context, from, to int64) (func() error, error) {
	var kept []row.Deal
	err := p.add(ctx, from, to)
	if end := min(to, p.job.Keep); err == nil && from < end {
		seats := newSeating(p.rules, cards.View{})
		err = p.draw(ctx, from, end, nil, func(seq int64, deck cards.Order) {
			kept = append(kept, seats.row(p.job.Name, seq, deck, nil))
		})
	}
	return func() error { return p.file.Write(kept) }, err
}

func (p *dealPart) Commit() error { return p.file.Commit(p.sum().Encode()) }

func (p *dealPart) Discard() { p.file.Discard() }

func (m dealRunner) Finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error) {
	sum := m.battery.NewTally()
	for encoded, err := range m.draft.Tallies(ctx, m.job) {
		if err == nil {
			err = sum.MergeEncoded(encoded)
		}
		if err != nil {
			return false, err
		}
	}
	return false, m.conclude(ctx, sum, tables)
}

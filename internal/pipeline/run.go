// Package pipeline carries out a plan: it draws, solves and tallies each job's parts on a pool of workers, and then
// derives the single tables, the report and the manifest from the parts' tallies.
//
// A part's bytes depend on the plan alone. Everything else follows from that: a run resumes by skipping the parts that
// are there, a shard makes some of them, a merge copies them, and a cluster has other processes make them.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// DefaultMemory leaves room on an 8 GB machine.
const DefaultMemory = 4 << 30

// LeastMemory is what the process needs with one worker, however little it is given.
const LeastMemory = 128 << 20

// workerMemory covers a worker's allowance for searching, its share of the window, and the row group that it writes.
const workerMemory = 32 << 20

// Resources are what a process has to work with. They never change a result.
type Resources struct {
	Workers  int   // one for each core by default
	Memory   int64 // bytes; DefaultMemory by default
	Progress *progress.Display
	Puzzles  Registry

	cores chan struct{} // if not nil, limits the workers of several pools together
}

// onCore does some work once a core is free for it.
func (r *Resources) onCore(work func()) {
	if r.cores != nil {
		r.cores <- struct{}{}
		defer func() { <-r.cores }()
	}
	work()
}

// Share settles the number of workers, who may take half the memory, and returns a context in which large searches
// take turns with the rest.
func (r *Resources) Share(ctx context.Context) context.Context {
	r.Memory = cmp.Or(r.Memory, DefaultMemory)
	r.Workers = max(1, min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), int(r.Memory/2/workerMemory)))
	return membudget.With(ctx, max(1, r.Memory-int64(r.Workers)*workerMemory))
}

// Options say where and how a plan is run.
type Options struct {
	Resources
	Dir     string
	Force   bool              // replace another plan's run
	Exclude *levels.Exclusion // may be nil
	Against *datasets.Run     // an earlier run for the report to compare with; may be nil

	Aims map[string]analyze.Aim // for an audit: what a campaign asked of its levels, by id

	// Spread, if set, has the parts made elsewhere. Any that it leaves unmade are then made here.
	Spread func(ctx context.Context, draft *folder.Draft) error
}

// Run carries out a plan, or what an earlier try has left of it, and returns the report.
func Run(ctx context.Context, p *plan.Plan, options Options) (*reports.Report, error) {
	return RunJobs(ctx, p, options, generated)
}

func RunJobs(ctx context.Context, p *plan.Plan, options Options, newJobRunner func(*Runner, *plan.Job) (JobRunner, error)) (*reports.Report, error) {
	r := &Runner{Options: options, newJobRunner: newJobRunner}
	return r.inFolder(ctx, p, nil, func(ctx context.Context) (*reports.Report, error) {
		manifest, err := r.repair(ctx)
		if err == nil && manifest == nil {
			manifest, err = r.makeAll(ctx)
		}
		if err != nil {
			return nil, err
		}
		return r.publish(manifest)
	})
}

// inFolder completes the plan, and holds the folder for it or for one shard of it during some work. If the lock is lost
// the work is called off.
func (r *Runner) inFolder(ctx context.Context, p *plan.Plan, shard *folder.Shard, work func(context.Context) (*reports.Report, error)) (*reports.Report, error) {
	err := r.complete(p)
	if err != nil {
		return nil, err
	}
	ctx, callOff := context.WithCancelCause(r.Share(ctx))
	defer callOff(nil)
	events := store.LockEvents{Lost: callOff, Waiting: func(most time.Duration) {
		r.Progress.Warnf("Another run has a lease on %s. If that run is dead, this one takes over in %.0f s.", r.Dir, math.Ceil(most.Seconds()))
	}}
	var report *reports.Report
	if r.Draft, err = folder.Begin(ctx, r.Dir, p, folder.Options{Force: r.Force, Shard: shard, LockEvents: events}); err == nil {
		defer r.Draft.Close()
		report, err = work(ctx)
	}
	if lost := context.Cause(ctx); err != nil && errors.Is(lost, store.ErrLockLost) {
		return nil, lost
	}
	return report, err
}

// complete adds to a plan what its recipe does not say.
func (o *Options) complete(p *plan.Plan) error {
	for i, job := range p.Jobs {
		puzzle, err := o.Puzzles.Find(job.Puzzle)
		if err != nil {
			return err
		}
		if job.Metrics {
			p.Jobs[i].Model = puzzle.Levels.Model()
		}
	}
	if o.Exclude != nil {
		p.Excluded = &o.Exclude.Record.Exclusion
	}
	return nil
}

// repair returns the manifest of a run that was finished before, having made its damaged parts again. It returns nil
// if the run is unfinished, or if a single table is damaged, for that needs the tallies of all parts.
func (r *Runner) repair(ctx context.Context) (*folder.Manifest, error) {
	manifest, damaged, err := r.Draft.Finished()
	if err != nil {
		return nil, err
	}
	if manifest != nil && len(damaged) == 0 {
		r.Progress.Warnf("%s is finished already, and every table is sound.", r.Dir)
		if r.Draft.Plan.SeedDrawn {
			r.Progress.Warnf("It keeps its secret seed. To draw a new one, name another folder or add --force.")
		}
		return manifest, nil
	}
	for _, name := range slices.Sorted(maps.Keys(damaged)) {
		r.Progress.Warnf("%s is missing or damaged; rebuilding it.", store.Join(r.Dir, name))
	}
	var parts []folder.Part
	if manifest != nil {
		for part := range folder.Parts(r.Draft.Plan.Jobs...) {
			if damaged[part.File(r.Draft.Plan)] {
				parts = append(parts, part)
			}
		}
	}
	if len(parts) > 0 && len(parts) == len(damaged) {
		if err := r.makeSome(ctx, slices.Values(parts)); err != nil {
			return nil, err
		}
		// The hashes can differ still if a timeout fired, or if it is the manifest that was damaged.
		if manifest, damaged, err = r.Draft.Finished(); err != nil || len(damaged) == 0 {
			return manifest, err
		}
	}
	return nil, r.Draft.Reopen()
}

func (r *Runner) makeAll(ctx context.Context) (*folder.Manifest, error) {
	var err error
	if r.Spread != nil {
		err = r.spread(ctx)
	} else {
		err = r.makeParts(ctx, folder.Parts(r.Draft.Plan.Jobs...), allRows)
	}
	if err != nil {
		return nil, err
	}
	return r.derive(ctx, r.Exclude.Recorded())
}

// spread has the parts made elsewhere, and checks them: two workers who made one part under a timeout can leave one's
// file with the other's receipt.
func (r *Runner) spread(ctx context.Context) error {
	if err := shareExclusion(r.Draft, r.Exclude); err != nil {
		return err
	}
	if err := r.Spread(ctx, r.Draft); err != nil {
		return err
	}
	var unsound []folder.Part
	for part := range folder.Parts(r.Draft.Plan.Jobs...) {
		has, err := r.Draft.Has(part)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !has {
			unsound = append(unsound, part)
		}
	}
	if len(unsound) > 0 {
		r.Progress.Warnf("%d parts from the workers are missing or damaged; making them here.", len(unsound))
	}
	return r.makeSome(ctx, slices.Values(unsound))
}

// derive writes the single tables from the tallies of the parts, which are all there, and returns the manifest.
func (r *Runner) derive(ctx context.Context, excluded *folder.Excluded) (*folder.Manifest, error) {
	var tables row.Tables
	timedOut := false
	for i := range r.Draft.Plan.Jobs {
		m, err := r.jobRunner(&r.Draft.Plan.Jobs[i])
		if err != nil {
			return nil, err
		}
		fired, err := m.Finish(ctx, &tables)
		if err != nil {
			return nil, err
		}
		timedOut = timedOut || fired
	}
	manifest, err := r.Draft.WriteTables(&tables)
	if err != nil {
		return nil, err
	}
	manifest.TimedOut, manifest.Excluded = timedOut, excluded
	return manifest, nil
}

// publish writes the report, and last of all the manifest.
func (r *Runner) publish(manifest *folder.Manifest) (*reports.Report, error) {
	report, err := r.Puzzles.writeReport(&datasets.Run{Dir: r.Dir, Plan: r.Draft.Plan, Manifest: manifest}, r.Against, r.Draft.Store)
	if err != nil {
		return nil, err
	}
	return report, r.Draft.Finish(manifest)
}

// Report writes a run's page and summary from its tables. The run to compare with may be nil.
func (r Registry) Report(ctx context.Context, run, against *datasets.Run) (*reports.Report, error) {
	to, err := store.At(ctx, run.Dir)
	if err != nil {
		return nil, err
	}
	return r.writeReport(run, against, to)
}

func (r Registry) writeReport(run, against *datasets.Run, to store.Store) (*reports.Report, error) {
	report, err := r.ReportOptions().New(run, against)
	if err != nil {
		return nil, err
	}
	for name, write := range map[string]func(io.Writer) error{folder.ReportFile: report.HTML, folder.SummaryFile: report.Markdown} {
		if err := store.Write(to, name, write); err != nil {
			return nil, err
		}
	}
	return report, nil
}

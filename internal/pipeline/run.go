// Package pipeline carries out a plan: it draws, solves and tallies each job's parts on a pool of workers, and then
// derives the single tables, the report and the manifest from the parts' tallies.
//
// A part's bytes depend on the plan alone. Everything else follows from that: a run resumes by skipping the parts that
// are there, a shard makes some of them, a merge copies them, and a cluster has other processes make them.
package pipeline

import (
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/reports"
)

// Run carries out a plan, or what an earlier try has left of it, and returns the report.
func Run(ctx context.Context, p *plan.Plan, options Options) (*reports.Report, error) {
	return RunJobs(ctx, p, options, fromSeed)
}

// RunJobs is Run for a plan whose rows do not come from its seed, but from the JobRunners that newJobRunner gives.
func RunJobs(ctx context.Context, p *plan.Plan, options Options, newJobRunner func(*Runner, *plan.Job) (JobRunner, error)) (*reports.Report, error) {
	r := &Runner{Options: options, newJobRunner: newJobRunner}
	return r.inFolder(ctx, p, nil, func(ctx context.Context) (*reports.Report, error) {
		manifest, err := r.repair(ctx)
		if err != nil {
			return nil, err
		}
		if manifest != nil {
			return r.publish(manifest)
		}
		if err := r.makeAll(ctx); err != nil {
			return nil, err
		}
		return r.finish(ctx, r.Exclude.Recorded())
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

func (r *Runner) makeAll(ctx context.Context) error {
	if r.Spread != nil {
		return r.spread(ctx)
	}
	return r.makeParts(ctx, folder.Parts(r.Draft.Plan.Jobs...), allRows)
}

// finish writes the single tables from the tallies of the parts, which are all there, and publishes the run.
func (r *Runner) finish(ctx context.Context, excluded *folder.Excluded) (*reports.Report, error) {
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
	return r.publish(manifest)
}

// publish writes the report, and last of all the manifest.
func (r *Runner) publish(manifest *folder.Manifest) (*reports.Report, error) {
	report, err := r.Puzzles.WriteReport(&datasets.Run{Dir: r.Dir, Plan: r.Draft.Plan, Manifest: manifest}, r.Against, r.Draft.Store)
	if err != nil {
		return nil, err
	}
	return report, r.Draft.Finish(manifest)
}

// WriteReport writes a run's page and summary from its tables. The run to compare with may be nil.
func (r Registry) WriteReport(run, against *datasets.Run, to store.Store) (*reports.Report, error) {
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

// A CheckError says that the work finished but a check did not hold, in a line for each.
type CheckError []string

func (e CheckError) Error() string { return strings.Join(e, "\n") }

// Check returns a CheckError if the report has failures.
func Check(report *reports.Report) error {
	if failures := report.Failures(); len(failures) > 0 {
		return CheckError(failures)
	}
	return nil
}

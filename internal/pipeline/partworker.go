package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

// exclusionCheckpoint holds a run's excluded ids, for workers that cannot see the files that those came from.
const exclusionCheckpoint = "excluded"

// A PartOrder asks for one part of a run that another process has begun.
type PartOrder struct {
	Dir        string
	PlanSHA256 string
	Job        int // its place in the plan
	Number     int64
}

// A PartWorker builds the parts that a coordinator asks for. It is safe for concurrent use, and keeps a job's search
// tables from part to part.
type PartWorker struct {
	resources Resources
	ctx       context.Context // outlasts any one part, as the open folder does

	mu     sync.Mutex
	runner *Runner // of the last run that it worked on
}

// NewPartWorker returns a PartWorker, and a context that holds its memory budget. Derive the context of each call of
// Make from that one.
func NewPartWorker(ctx context.Context, resources Resources) (*PartWorker, context.Context) {
	ctx = resources.Share(ctx)
	resources.cores = make(chan struct{}, resources.Workers)
	resources.Progress = nil // the run shows it
	return &PartWorker{resources: resources, ctx: ctx}, ctx
}

// Parts returns how many parts the PartWorker should have on order for its workers to stay busy while one is being written.
func (w *PartWorker) Parts() int { return 2 + w.resources.Workers/4 }

// Make writes a part unless it is there already.
func (w *PartWorker) Make(ctx context.Context, order PartOrder) error {
	r, err := w.join(order)
	if err != nil {
		return err
	}
	jobs := r.Draft.Plan.Jobs
	if order.Job < 0 || order.Job >= len(jobs) || order.Number < 0 || order.Number >= jobs[order.Job].Parts() {
		return fmt.Errorf("the run in %s has no part %d of job %d", order.Dir, order.Number, order.Job)
	}
	part := folder.Part{Job: &jobs[order.Job], Number: order.Number}
	return r.makeParts(ctx, slices.Values([]folder.Part{part}), allRows)
}

func (w *PartWorker) join(order PartOrder) (*Runner, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r := w.runner; r != nil && r.Dir == order.Dir && r.Draft.PlanSHA256 == order.PlanSHA256 {
		return r, nil
	}
	draft, err := folder.Join(w.ctx, order.Dir)
	switch {
	case err != nil:
		return nil, fmt.Errorf("it cannot read the run, which every worker must see at the same path: %w", err)
	case draft.PlanSHA256 != order.PlanSHA256:
		return nil, fmt.Errorf("it sees another run in %s than the one that ordered the part", order.Dir)
	case draft.Plan.Build() != plan.ThisBuild():
		return nil, fmt.Errorf("it is %s, and the run needs %s; use one build throughout", plan.ThisBuild(), draft.Plan.Build())
	}
	options := Options{Resources: w.resources, Dir: order.Dir}
	if draft.Plan.Excluded != nil {
		if err := draft.ReadCheckpoint(exclusionCheckpoint, &options.Exclude); err != nil {
			return nil, err
		}
	}
	w.runner = &Runner{Options: options, Draft: draft, newJobRunner: fromSeed}
	return w.runner, nil
}

// spread has PartWorkers make the parts, and then checks each. If two workers made the same part and a timeout gave
// them different rows, the folder may hold the file of one and the receipt of the other. Such a part is made again here.
func (r *Runner) spread(ctx context.Context) error {
	if r.Exclude != nil {
		if err := r.Draft.WriteCheckpoint(exclusionCheckpoint, r.Exclude); err != nil {
			return err
		}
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

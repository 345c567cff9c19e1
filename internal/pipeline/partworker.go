package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
)

// A PartOrder asks for one part of a run that another process has begun.
type PartOrder struct {
	Dir        string
	PlanSHA256 string
	Job        int // its place in the plan
	Number     int64
}

// A PartWorker builds the parts that a coordinator asks for. It is safe for concurrent use, and keeps a job's search tables from part to part.
type PartWorker struct {
	resources Resources

	mu     sync.Mutex
	runner *runner // of the last run that it worked on
}

// NewPartWorker returns a PartWorker, and the context from which those of its calls must descend.
func NewPartWorker(ctx context.Context, resources Resources) (*PartWorker, context.Context) {
	ctx = resources.share(ctx)
	resources.cores = make(chan struct{}, resources.Workers)
	resources.Progress = nil // the run shows it
	return &PartWorker{resources: resources}, ctx
}

// Parts returns how many parts the PartWorker should have on order for its workers to stay busy while one is being written.
func (h *PartWorker) Parts() int { return 2 + h.resources.Workers/4 }

// Make writes a part unless it is there already.
func (h *PartWorker) Make(ctx context.Context, order PartOrder) error {
	r, err := h.join(order)
	if err != nil {
		return err
	}
	jobs := r.draft.Plan.Jobs
	if order.Job < 0 || order.Job >= len(jobs) || order.Number < 0 || order.Number >= jobs[order.Job].Parts() {
		return inputerr.Inputf("the run in %s has no part %d of job %d", order.Dir, order.Number, order.Job)
	}
	part := folder.Part{Job: &jobs[order.Job], Number: order.Number}
	return r.makeParts(ctx, slices.Values([]folder.Part{part}), allRows)
}

func (h *PartWorker) join(order PartOrder) (*runner, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.runner; r != nil && r.Dir == order.Dir && r.draft.PlanSHA256 == order.PlanSHA256 {
		return r, nil
	}
	draft, err := folder.Join(order.Dir)
	switch {
	case err != nil:
		return nil, inputerr.Inputf("a worker cannot read the run (%s); every worker must see the folder at the same path", err)
	case draft.PlanSHA256 != order.PlanSHA256:
		return nil, inputerr.Inputf("%s no longer holds the run that ordered this part", order.Dir)
	case draft.Plan.Version != plan.Version():
		return nil, inputerr.Inputf("a worker is puzzlemill %s, and the run needs %s; use one version throughout", plan.Version(), draft.Plan.Version)
	}
	excluded, err := sharedExclusion(draft)
	if err != nil {
		return nil, err
	}
	h.runner = &runner{Options: Options{Resources: h.resources, Dir: order.Dir, Exclude: excluded}, draft: draft, newJobRunner: generated}
	return h.runner, nil
}

package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
)

// workflowID is the same for every try at one folder. Ids are shared across a namespace, and the workers of another
// task queue may have another disk at the same path.
func workflowID(queue, dir string) string {
	return fmt.Sprintf("puzzlemill-%.8x", sha256.Sum256([]byte(queue+"\x00"+dir)))
}

// Spread returns when the workers have made all the parts. If ctx ends first, it calls them off.
func (t *settings) Spread(ctx context.Context, draft *folder.Draft, display *progress.Display) error {
	dir, err := store.Abs(draft.Dir)
	if err != nil {
		return err
	}
	all := agenda{Next: pipeline.PartOrder{Dir: dir, PlanSHA256: draft.PlanSHA256}, Window: t.window, Heartbeat: t.heartbeat}
	w := &watcher{settings: t, id: workflowID(t.queue, dir), draft: draft, display: display, named: map[string]bool{}}
	for _, job := range draft.Plan.Jobs {
		all.Parts, w.total = append(all.Parts, job.Parts()), w.total+job.Parts()
	}
	if w.server, err = t.dial(ctx); err != nil {
		return err
	}
	defer w.server.Close()

	// This process holds the folder's lock, so any workflow still running for the folder is a dead run's.
	run, err := w.server.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                       w.id,
		TaskQueue:                t.queue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, workflowName, all)
	if err != nil {
		return fmt.Errorf("cannot start the workflow on Temporal at %s: %w", t.address, err)
	}

	watching, stop := context.WithCancelCause(ctx)
	var watched sync.WaitGroup
	watched.Go(func() { stop(w.watch(watching)) })
	err = await(watching, run)
	stop(t.explain(err, dir))
	watched.Wait()

	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	switch {
	case errors.Is(context.Cause(ctx), store.ErrLockLost):
		return ctx.Err() // the workflow of that id may be the next run's by now
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), w.server.TerminateWorkflow(last, w.id, "", "interrupted"))
	case err != nil:
		return context.Cause(watching)
	}
	w.show(w.total)
	_ = w.checkWorkers(last) // only to name those that have failed since the last poll
	return nil
}

// await returns the workflow's outcome. A request for it that fails is made again, since the watcher is the judge of
// whether the server is lost.
func await(ctx context.Context, run client.WorkflowRun) error {
	for {
		err := run.Get(ctx, nil)
		if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); ended || err == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pollInterval):
		}
	}
}

const resumeAdvice = "the finished parts are kept, so run the same command again"

// explain rewrites the error with which a workflow ended.
func (t *settings) explain(err error, dir string) error {
	if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return errors.New(cause.Message())
	}
	if err != nil {
		return fmt.Errorf("the workflow was ended on Temporal at %s, by hand or by another run for %s on the task queue %s; %s", t.address, dir, t.queue, resumeAdvice)
	}
	return nil
}

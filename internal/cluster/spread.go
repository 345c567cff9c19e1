package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
)

// Spread returns when the workers have made all the parts. If ctx ends first, it calls them off.
func (t *Temporal) Spread(ctx context.Context, draft *folder.Draft, display *progress.Display) error {
	dir, err := filepath.Abs(draft.Dir)
	if err != nil {
		return err
	}
	all, total := agenda{Next: pipeline.PartOrder{Dir: dir, PlanSHA256: draft.PlanSHA256}, Window: t.window, Heartbeat: t.heartbeat}, int64(0)
	for _, job := range draft.Plan.Jobs {
		all.Parts, total = append(all.Parts, job.Parts()), total+job.Parts()
	}
	server, err := t.dial(ctx)
	if err != nil {
		return err
	}
	defer server.Close()

	// This process holds the folder's lock, so any workflow still running for the folder is a dead run's.
	run, err := server.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                       fmt.Sprintf("puzzlemill-%.8x", sha256.Sum256([]byte(dir))),
		TaskQueue:                t.queue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, workflowName, all)
	if err != nil {
		return fmt.Errorf("cannot start the workflow: %w", err)
	}

	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { t.watch(watching, server, draft, total, display) })
	err = run.Get(ctx, nil)
	stop()
	watcher.Wait()

	if ctx.Err() != nil {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		return errors.Join(ctx.Err(), server.TerminateWorkflow(last, run.GetID(), "", "interrupted"))
	}
	if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return errors.New(cause.Message())
	}
	return err
}

// watch shows progress by the receipts in the folder, and says so if nobody is there to make them.
func (t *Temporal) watch(ctx context.Context, server client.Client, draft *folder.Draft, total int64, display *progress.Display) {
	const task, patience = "parts", 3
	seen := draft.PartsMade()
	display.Skip(task, seen, total)
	for ticks, tick := 1, time.Tick(2*time.Second); ; ticks++ {
		select {
		case <-ctx.Done():
			display.Add(task, total-seen, total)
			return
		case <-tick:
		}
		now := draft.PartsMade()
		display.Add(task, now-seen, total)
		seen = now
		if ticks != patience {
			continue
		}
		if queue, err := server.DescribeTaskQueue(ctx, t.queue, enums.TASK_QUEUE_TYPE_ACTIVITY); err == nil && len(queue.GetPollers()) == 0 {
			display.Warnf("Waiting for a worker on the task queue %s; start one with: puzzlemill-cluster worker", t.queue)
		}
	}
}

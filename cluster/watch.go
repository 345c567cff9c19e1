package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/internal/progress"
)

const (
	pollInterval = 2 * time.Second
	pollTimeout  = 5 * time.Second
	progressTask = "parts"
)

// A watcher follows a workflow from outside. It shows progress by the receipts in the folder, and says what is wrong
// with the workers or the server.
type watcher struct {
	*Temporal
	server  client.Client
	id      string
	draft   *folder.Draft
	display *progress.Display

	made, total int64           // parts
	failures    int             // at the last poll
	named       map[string]bool // the failing workers that it has warned of
}

// watch polls until ctx ends, or the folder or the server is lost.
func (w *watcher) watch(ctx context.Context) (err error) {
	if w.made, err = w.draft.PartsMade(); err != nil {
		return err
	}
	w.display.Skip(progressTask, w.made, w.total)
	var silentSince time.Time
	for polls, tick := 1, time.Tick(pollInterval); ; polls++ {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		made, err := w.draft.PartsMade()
		if err != nil {
			return err
		}
		w.show(made)
		if polls == 3 {
			w.warnOfNoWorkers(ctx)
		}
		err = w.checkWorkers(ctx)
		switch _, forgotten := errors.AsType[*serviceerror.NotFound](err); {
		case err == nil || ctx.Err() != nil:
			silentSince = time.Time{}
		case forgotten:
			return fmt.Errorf("the Temporal server at %s has lost this run's workflow, as one does that restarts without a database; %s", w.address, resumeAdvice)
		case silentSince.IsZero():
			silentSince = time.Now()
			w.display.Warnf("The Temporal server at %s does not answer; waiting %v for it.", w.address, patience(w.heartbeat))
		case time.Since(silentSince) >= patience(w.heartbeat):
			return fmt.Errorf("lost the Temporal server at %s, which no longer answers; %s when it is back", w.address, resumeAdvice)
		}
	}
}

func (w *watcher) show(made int64) {
	w.display.Add(progressTask, made-w.made, w.total)
	w.made = made
}

func (w *watcher) warnOfNoWorkers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	if queue, err := w.server.DescribeTaskQueue(ctx, w.queue, enums.TASK_QUEUE_TYPE_ACTIVITY); err == nil && len(queue.GetPollers()) == 0 {
		w.display.Warnf("Waiting for a worker on the task queue %s; start one with: puzzlemill-cluster worker", w.queue)
	}
}

// checkWorkers names each worker that fails, and tells the workflow to go on if another is at work.
func (w *watcher) checkWorkers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	description, err := w.server.DescribeWorkflow(ctx, w.id, "")
	if err != nil {
		return err
	}
	state := description.RawResponse
	var f failures
	if err := converter.GetDefaultDataConverter().FromPayload(state.GetWorkflowExecutionInfo().GetMemo().GetFields()[failuresMemo], &f); err != nil {
		return err
	}
	for worker, reason := range f.Reasons {
		if !w.named[worker] {
			w.named[worker] = true
			w.display.Warnf("Worker %s could not make a part, which goes to the next that is free: %s", worker, reason)
		}
	}
	busy := slices.ContainsFunc(state.GetPendingActivities(), func(part *workflowpb.PendingActivityInfo) bool {
		return part.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED && !f.Failing[part.GetLastWorkerIdentity()]
	})
	if busy && f.Total > w.failures {
		// The workflow may have just ended. Any other trouble shows at the next poll.
		_ = w.server.SignalWorkflow(ctx, w.id, "", busySignal, nil)
	}
	w.failures = f.Total
	return nil
}

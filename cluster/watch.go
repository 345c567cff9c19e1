package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

	// maxStillPolls is twice as long as a worker goes between heartbeats.
	maxStillPolls = 3
)

// A watcher follows a workflow from outside. It shows progress by the receipts in the folder, and says what is wrong
// with the workers or the server.
type watcher struct {
	*settings
	server  client.Client
	id      string
	draft   *folder.Draft
	display *progress.Display

	made, total int64           // parts
	failures    int             // how many there had been at the last poll
	named       map[string]bool // the failing workers that it has warned of
	pulse       pulse           // the latest sign of life
	stillPolls  int             // the polls since that sign
}

// watch polls until ctx ends, or the folder or the server is lost.
func (w *watcher) watch(ctx context.Context) (err error) {
	if w.made, err = w.draft.PartsMade(); err != nil {
		return err
	}
	w.display.Skip(progressTask, w.made, w.total)
	var silentSince time.Time
	for tick := time.Tick(pollInterval); ; {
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

// A pulse holds all that changes when any worker is alive and at work.
type pulse struct {
	made     int64
	failures int
	beat     int64 // the latest start or heartbeat of a part, by the server's clock
}

// warnIfStill says once, each time the pulse stops, that the run waits for a worker. The task queue's list of workers
// is no help here, since a dead one stays on it for five minutes.
func (w *watcher) warnIfStill(pending []*workflowpb.PendingActivityInfo) {
	now := pulse{made: w.made, failures: w.failures}
	for _, part := range pending {
		now.beat = max(now.beat, part.GetLastStartedTime().AsTime().UnixNano(), part.GetLastHeartbeatTime().AsTime().UnixNano())
	}
	if now.made != w.pulse.made || now.failures != w.pulse.failures || now.beat > w.pulse.beat {
		w.pulse, w.stillPolls = now, 0
		return
	}
	if w.stillPolls++; w.stillPolls == maxStillPolls {
		w.display.Warnf("Waiting for a worker on the task queue %s, since none is at work; start one with: %s worker", w.queue, filepath.Base(os.Args[0]))
	}
}

// checkWorkers says if no worker is at work, names each that fails, and tells the workflow to go on if another is at work.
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
	w.warnIfStill(state.GetPendingActivities())
	return nil
}

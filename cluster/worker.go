package cluster

import (
	"context"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

// failurePause keeps a worker that fails at once from taking nearly all the orders.
const failurePause = time.Second

// deadlockTimeout replaces the SDK's one second, which the workflow can wait for a core while searches use them all.
const deadlockTimeout = time.Minute

// Work makes parts until ctx ends.
func (t *settings) Work(ctx context.Context, resources pipeline.Resources) error {
	server, err := t.dial(ctx)
	if err != nil {
		return err
	}
	defer server.Close()
	partWorker, ctx := pipeline.NewPartWorker(ctx, resources)
	w := worker.New(server, t.queue, worker.Options{
		BackgroundActivityContext:          ctx,
		MaxConcurrentActivityExecutionSize: partWorker.Parts(),
		MaxHeartbeatThrottleInterval:       3 * time.Second, // a heartbeat's answer is how a part is called off
		DeadlockDetectionTimeout:           deadlockTimeout,
	})
	w.RegisterWorkflowWithOptions(orderParts, workflow.RegisterOptions{Name: workflowName})
	var warned atomic.Value // the last failure, which a worker that cannot see a run has again and again
	w.RegisterActivityWithOptions(func(ctx context.Context, order pipeline.PartOrder) error {
		defer beat(ctx)()
		err := partWorker.Make(ctx, order)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if warned.Swap(err.Error()) != err.Error() {
			resources.Progress.Warnf("This worker could not make a part: %v", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(failurePause):
		}
		// The workflow orders the part again itself. The category keeps the SDK from logging the error once more.
		return temporal.NewApplicationErrorWithOptions(err.Error(), "setup", temporal.ApplicationErrorOptions{
			NonRetryable: true, Category: temporal.ApplicationErrorCategoryBenign,
		})
	}, activity.RegisterOptions{Name: activityName})

	resources.Progress.Warnf("Waiting for parts on the task queue %s.", t.queue)
	stopped := make(chan any)
	defer context.AfterFunc(ctx, func() { close(stopped) })()
	if err := w.Run(stopped); err != nil {
		return err
	}
	return ctx.Err()
}

// beat sends an activity's heartbeats from a goroutine of its own, since one level may take longer than the timeout.
func beat(ctx context.Context) (stop func()) {
	beating, stop := context.WithCancel(ctx)
	go func() {
		for tick := time.Tick(250 * time.Millisecond); ; {
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-beating.Done():
				return
			}
		}
	}()
	return stop
}

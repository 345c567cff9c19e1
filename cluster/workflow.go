package cluster

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

const (
	workflowName = "puzzlemill.run"
	activityName = "puzzlemill.part"
	busySignal   = "puzzlemill.busy"
	failuresMemo = "failures"

	// maxWindow stays clear of the 2,000 pending activities at which a server stalls a workflow.
	maxWindow = 1000

	// partsPerHistory keeps a history under 15,000 events, of the 51,200 that a server allows.
	partsPerHistory = 1000

	// attempts is how many workers a part may lose, and how many parts in a row must fail before a run gives up.
	attempts = 10
)

// An agenda is what remains of a run. The plan and the results are in the shared folder.
type agenda struct {
	Next      pipeline.PartOrder
	Parts     []int64 // of each job
	Window    int     // the most parts that are ordered and not yet made
	Heartbeat time.Duration

	Again    []pipeline.PartOrder // that a worker has handed back
	Failures failures
}

// take returns the next order, if there is one.
func (a *agenda) take() (order pipeline.PartOrder, more bool) {
	if a.done() {
		return order, false
	}
	if len(a.Again) > 0 {
		order, a.Again = a.Again[0], a.Again[1:]
		return order, true
	}
	order = a.Next
	a.Next.Number++
	if a.Next.Number == a.Parts[a.Next.Job] {
		a.Next.Job, a.Next.Number = a.Next.Job+1, 0
	}
	return order, true
}

func (a *agenda) done() bool { return a.Next.Job == len(a.Parts) && len(a.Again) == 0 }

// settle takes the outcome of an order, and returns an error if the run must end. A worker's own error does not end it
// while any other worker gets on, since the fault may be that worker's alone.
func (a *agenda) settle(ctx workflow.Context, order pipeline.PartOrder, err error) error {
	if err == nil {
		return a.Failures.partMade(ctx)
	}
	attempt, _ := errors.AsType[*temporal.ActivityError](err)
	cause, ok := errors.AsType[*temporal.ApplicationError](err)
	if attempt == nil || !ok {
		return fmt.Errorf("a part has lost %d workers in a row, perhaps for want of memory (%w)", attempts, err)
	}
	a.Again = append(a.Again, order)
	return a.Failures.add(ctx, attempt.Identity(), cause.Message(), patience(a.Heartbeat))
}

// orderParts is the workflow. It keeps a window of parts on order, and hands over to a fresh history now and then.
func orderParts(ctx workflow.Context, a agenda) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * 24 * time.Hour, // a part takes as long as it takes; heartbeats tell a dead worker
		HeartbeatTimeout:    a.Heartbeat,
		RetryPolicy:         &temporal.RetryPolicy{MaximumInterval: 10 * time.Second, MaximumAttempts: attempts},
	})
	events := workflow.NewSelector(ctx)
	events.AddReceive(workflow.GetSignalChannel(ctx, busySignal), func(signals workflow.ReceiveChannel, _ bool) {
		signals.Receive(ctx, nil)
		a.Failures.InARow = 0
	})
	var pending, ordered int
	var failure error
	for failure == nil {
		if pending < a.Window && ordered < partsPerHistory {
			if order, more := a.take(); more {
				pending, ordered = pending+1, ordered+1
				events.AddFuture(workflow.ExecuteActivity(ctx, activityName, order), func(part workflow.Future) {
					pending, failure = pending-1, a.settle(ctx, order, part.Get(ctx, nil))
				})
				continue
			}
		}
		if pending == 0 {
			break
		}
		events.Select(ctx)
	}
	if failure != nil || a.done() {
		return failure
	}
	return workflow.NewContinueAsNewError(ctx, workflowName, a)
}

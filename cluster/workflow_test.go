package cluster

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

func TestEveryPartIsOrderedOnceWithinTheWindowAcrossHistories(t *testing.T) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	left := agenda{Parts: []int64{3, partsPerHistory, 1}, Window: 7, Heartbeat: time.Minute}
	orders := map[pipeline.PartOrder]int{}
	histories, pending, mostPending := 0, 0, 0
	for more := true; more; histories++ {
		env := suite.NewTestWorkflowEnvironment()
		env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: deadlockTimeout})
		env.SetTestTimeout(time.Minute)
		env.RegisterWorkflowWithOptions(orderParts, workflow.RegisterOptions{Name: workflowName})
		env.RegisterActivityWithOptions(func(pipeline.PartOrder) error { return nil }, activity.RegisterOptions{Name: activityName})
		env.SetOnActivityStartedListener(func(_ *activity.Info, _ context.Context, args converter.EncodedValues) {
			var order pipeline.PartOrder
			if err := args.Get(&order); err != nil {
				t.Error(err)
			}
			orders[order]++
			pending++
			mostPending = max(mostPending, pending)
		})
		env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { pending-- })
		env.ExecuteWorkflow(workflowName, left)

		var next *workflow.ContinueAsNewError
		err := env.GetWorkflowError()
		if next, more = errors.AsType[*workflow.ContinueAsNewError](err); more {
			err = converter.GetDefaultDataConverter().FromPayloads(next.Input, &left)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for job, parts := range left.Parts {
		for number := range parts {
			if n := orders[pipeline.PartOrder{Job: job, Number: number}]; n != 1 {
				t.Fatalf("part %d of job %d was ordered %d times", number, job, n)
			}
		}
	}
	if len(orders) != partsPerHistory+4 || histories != 2 || mostPending > left.Window {
		t.Errorf("%d orders in %d histories, with up to %d pending", len(orders), histories, mostPending)
	}
}

func TestFailuresEndARunOnlyWhenNoSoundWorkerIsBusy(t *testing.T) {
	for _, signalled := range []bool{true, false} {
		var suite testsuite.WorkflowTestSuite
		suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
		env := suite.NewTestWorkflowEnvironment()
		env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: deadlockTimeout})
		env.SetTestTimeout(time.Minute)
		env.RegisterWorkflowWithOptions(orderParts, workflow.RegisterOptions{Name: workflowName})
		env.RegisterActivityWithOptions(func(pipeline.PartOrder) error { return nil }, activity.RegisterOptions{Name: activityName})
		const seconds = 60
		refusal := temporal.NewNonRetryableApplicationError("it cannot read the run", "setup", nil)
		env.OnActivity(activityName, mock.Anything).After(time.Second).Return(refusal).Times(seconds)
		env.OnActivity(activityName, mock.Anything).Return(nil)
		for at := pollInterval; signalled && at < seconds*time.Second; at += pollInterval {
			env.RegisterDelayedCallback(func() { env.SignalWorkflow(busySignal, nil) }, at)
		}
		env.ExecuteWorkflow(workflowName, agenda{Parts: []int64{1}, Window: 1, Heartbeat: 15 * time.Second})
		if err := env.GetWorkflowError(); (err == nil) != signalled || err != nil && !strings.Contains(err.Error(), "it cannot read the run") {
			t.Errorf("signalled: %v, error: %v", signalled, err)
		}
	}
}

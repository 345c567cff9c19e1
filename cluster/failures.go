package cluster

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"go.temporal.io/sdk/workflow"
)

// failures records the parts that workers have handed back. The workflow keeps a copy in its memo, for the run to show.
//
// Failures alone cannot tell a run that is stuck from one whose only sound worker is deep in a long part, and a
// workflow cannot see which of its parts are being worked on. The run can, and sends busySignal while that is so. A
// workflow whose run has been killed therefore gives up by itself.
type failures struct {
	Reasons map[string]string // each worker's latest error
	Failing map[string]bool   // the workers that have failed since a part was last made
	Total   int
	InARow  int       // the failures since a part was made, or a sound worker was seen to be busy
	Since   time.Time // when the first of those came
}

// patience is how long a run goes on with no sound worker, or with no server. It covers several of the run's polls.
func patience(heartbeat time.Duration) time.Duration { return heartbeat + 3*pollInterval }

// add returns an error once the run is stuck.
func (f *failures) add(ctx workflow.Context, worker, reason string, patience time.Duration) error {
	if f.Reasons == nil {
		f.Reasons, f.Failing = map[string]string{}, map[string]bool{}
	}
	if f.InARow == 0 {
		f.Since = workflow.Now(ctx)
	}
	f.Reasons[worker], f.Failing[worker] = reason, true
	f.Total++
	f.InARow++
	if f.InARow < attempts || workflow.Now(ctx).Sub(f.Since) < patience {
		return f.publish(ctx)
	}
	lines := []string{"no worker can make the parts that are left; mend the cause, and run the same command again"}
	for _, worker := range slices.Sorted(maps.Keys(f.Failing)) {
		lines = append(lines, "worker "+worker+": "+f.Reasons[worker])
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (f *failures) partMade(ctx workflow.Context) error {
	if len(f.Failing) == 0 {
		return nil
	}
	clear(f.Failing)
	f.InARow = 0
	return f.publish(ctx)
}

func (f *failures) publish(ctx workflow.Context) error {
	return workflow.UpsertMemo(ctx, map[string]any{failuresMemo: f})
}

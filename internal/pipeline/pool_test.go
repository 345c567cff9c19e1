package pipeline

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// tasksOf adds n tasks of the most weight.
func tasksOf(n int, work func(ctx context.Context, i int) (func() error, error)) func(add func(Task) bool) error {
	return func(add func(Task) bool) error {
		for i := range n {
			if !add(Task{weight: maxWeight, Work: func(ctx context.Context) (func() error, error) { return work(ctx, i) }}) {
				break
			}
		}
		return nil
	}
}

func TestTasksDeliverInOrderHoweverLongTheyTake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delivered := 0
		err := RunTasks(t.Context(), 7, tasksOf(500, func(_ context.Context, i int) (func() error, error) {
			time.Sleep(time.Duration(rand.New(rand.NewPCG(uint64(i), 0)).ExpFloat64() * float64(time.Second)))
			return func() error {
				if delivered++; delivered != i+1 {
					return errors.New("out of order")
				}
				return nil
			}, nil
		}))
		if err != nil || delivered != 500 {
			t.Errorf("%d were delivered: %v", delivered, err)
		}
	})
}

func TestWorkersGoPastASlowTaskAsFarAsTheWindow(t *testing.T) {
	var started atomic.Int64
	var full sync.Once
	const workers, window = 2, 2 * workerWindow / maxWeight
	filled := make(chan struct{})
	err := RunTasks(t.Context(), workers, tasksOf(1000, func(_ context.Context, i int) (func() error, error) {
		if started.Add(1) == window {
			full.Do(func() { close(filled) })
		}
		if i > 0 {
			return nil, nil
		}
		<-filled
		return func() error {
			if started.Load() != window {
				return errors.New("the window did not hold")
			}
			return nil
		}, nil
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestTheFirstErrorStopsEveryWorker(t *testing.T) {
	broken := errors.New("broken")
	for _, name := range []string{"in the work", "in the delivery", "a panic"} {
		err := RunTasks(t.Context(), 3, tasksOf(1<<30, func(ctx context.Context, i int) (func() error, error) {
			switch {
			case i > 0:
			case name == "in the work":
				return nil, broken
			case name == "in the delivery":
				return func() error { return broken }, nil
			default:
				panic(broken)
			}
			<-ctx.Done()
			return nil, ctx.Err()
		}))
		if err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheTasksBeforeAnErrorInAddingThemAreDone(t *testing.T) {
	broken, delivered := errors.New("broken"), 0
	err := RunTasks(t.Context(), 3, func(add func(Task) bool) error {
		return cmp.Or(tasksOf(50, func(ctx context.Context, _ int) (func() error, error) {
			return func() error {
				delivered++
				return ctx.Err()
			}, nil
		})(add), broken)
	})
	if !errors.Is(err, broken) || delivered != 50 {
		t.Errorf("%d were delivered: %v", delivered, err)
	}
}

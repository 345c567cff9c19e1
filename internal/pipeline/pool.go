package pipeline

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/puzzlemill/puzzlemill/internal/levels"
)

const (
	// maxWeight is the most that a task weighs, and so the most levels in one.
	maxWeight = 1 << 9

	// workerWindow is the weight, for each worker, of the tasks that may be started and not yet delivered. It bounds
	// their memory, and lets the other workers go a long way past one slow level.
	workerWindow = 16 * maxWeight
)

// A Task is a piece of work in two steps. Any number of tasks do their Work at once. Each may return a function that
// delivers its result, and those are called one at a time, in the order in which the tasks were added.
type Task struct {
	Work func(context.Context) (deliver func() error, err error)

	weight int64  // about how many levels it holds in memory until it delivers; 1 by default
	queue  *queue // if set, the task waits only for the earlier tasks of this queue
}

// A queue puts deliveries in order. It has no goroutine of its own: the worker that completes the task that is due
// delivers it, and then any that were waiting behind it.
type queue struct {
	issued int64 // guarded by the pool's lock

	mu      sync.Mutex
	due     int64
	waiting map[int64]func() error
}

func (q *queue) complete(turn int64, deliver func() error) error {
	for deliver = q.hold(turn, deliver); deliver != nil; deliver = q.advance() {
		if err := deliver(); err != nil {
			return err
		}
	}
	return nil
}

// hold returns deliver if it is due, and otherwise keeps it.
func (q *queue) hold(turn int64, deliver func() error) func() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if turn == q.due {
		return deliver
	}
	if q.waiting == nil {
		q.waiting = map[int64]func() error{}
	}
	q.waiting[turn] = deliver
	return nil
}

// advance ends a delivery, and returns the next if that is ready.
func (q *queue) advance() func() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.due++
	next := q.waiting[q.due]
	delete(q.waiting, q.due)
	return next
}

// A pool's workers each fetch their next task themselves, so a task is planned no sooner than it is needed.
type pool struct {
	mu     sync.Mutex
	next   func() (Task, bool)
	window *semaphore.Weighted
	queue  queue // of the tasks that name none
}

// RunTasks does the tasks that addAll adds, until they end, one fails or ctx ends, and returns once no worker is
// running. When add returns false, addAll must return. If addAll fails, the tasks that it has added are still done.
func RunTasks(ctx context.Context, workers int, addAll func(add func(Task) bool) error) (err error) {
	workers = max(1, workers) // with none, the tasks would seem to be done
	next, stop := iter.Pull(func(add func(Task) bool) {
		defer levels.TracePanic()
		err = addAll(add)
	})
	p := &pool{next: next, window: semaphore.NewWeighted(int64(workers) * workerWindow)}
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error { return p.work(ctx) })
	}
	failure := group.Wait()
	stop()
	return cmp.Or(failure, err)
}

func (p *pool) work(ctx context.Context) (err error) {
	defer levels.RecoverAsError(&err, func() string { return "a worker" })
	for {
		t, turn, err := p.take(ctx)
		if err != nil || t.Work == nil {
			return err
		}
		deliver, err := t.Work(ctx)
		if err != nil {
			return err
		}
		err = t.queue.complete(turn, func() error {
			defer p.window.Release(t.weight)
			if deliver == nil {
				return nil
			}
			return deliver()
		})
		if err != nil {
			return err
		}
	}
}

// take returns the next task, or the zero task at the end. The window is entered in order, so the task that is due
// in a queue never waits for room behind those that wait for it.
func (p *pool) take(ctx context.Context) (t Task, turn int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return Task{}, 0, err
	}
	t, more := p.next()
	if !more {
		return Task{}, 0, nil
	}
	t.weight, t.queue = min(max(t.weight, 1), maxWeight), cmp.Or(t.queue, &p.queue)
	t.queue.issued++
	return t, t.queue.issued - 1, p.window.Acquire(ctx, t.weight)
}

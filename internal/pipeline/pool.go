package pipeline

import (
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/puzzlemill/puzzlemill/internal/levels"
)

const (
	// maxWeight is the most that a task weighs, and the most levels in one.
	maxWeight = 1 << 9

	// workerWindow is the weight, for each worker, of the tasks that may be started and not yet delivered. It bounds
	// their memory, and lets the other workers go a long way past one slow level.
	workerWindow = 16 * maxWeight
)

// A Task is a piece of work in two steps. Any number of tasks do their work at once, but the tasks of one queue
// deliver one at a time, in the order in which they were given. Queues do not wait for each other.
type Task struct {
	queue  *OrderedQueue
	weight int64
	work   func(context.Context) (deliver func() error, err error)
}

// Task returns a task that delivers in this queue. Its weight is about how many levels it holds in memory until then.
func (l *OrderedQueue) Task(weight int64, work func(context.Context) (deliver func() error, err error)) Task {
	return Task{l, weight, work}
}

// failure returns a task that fails in its turn, once the queue's earlier tasks have delivered.
func failure(order *OrderedQueue, err error) Task {
	return Task{order, 1, func(context.Context) (func() error, error) { return func() error { return err }, nil }}
}

// An OrderedQueue has no goroutine of its own: whichever worker completes the task that is due delivers it, and any
// that were waiting behind it.
type OrderedQueue struct {
	issued int64 // guarded by the pool's lock

	mu      sync.Mutex
	due     int64
	waiting map[int64]func() error
}

func (l *OrderedQueue) complete(turn int64, deliver func() error) error {
	for deliver = l.hold(turn, deliver); deliver != nil; deliver = l.advance() {
		if err := deliver(); err != nil {
			return err
		}
	}
	return nil
}

// hold returns deliver if it is due, and otherwise keeps it.
func (l *OrderedQueue) hold(turn int64, deliver func() error) func() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if turn == l.due {
		return deliver
	}
	if l.waiting == nil {
		l.waiting = map[int64]func() error{}
	}
	l.waiting[turn] = deliver
	return nil
}

// advance ends a delivery, and returns the next if that is ready.
func (l *OrderedQueue) advance() func() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.due++
	next := l.waiting[l.due]
	delete(l.waiting, l.due)
	return next
}

// A pool's workers each fetch their next task themselves, so a task is planned no sooner than it is needed.
type pool struct {
	mu     sync.Mutex
	next   func() (Task, error, bool)
	window *semaphore.Weighted
}

// RunTasks works through tasks until they end, one fails or ctx ends, and returns once no worker is running.
func RunTasks(ctx context.Context, workers int, tasks iter.Seq2[Task, error]) error {
	workers = max(1, workers) // with none, the tasks would seem to be done
	next, stop := iter.Pull2(tasks)
	defer stop()
	p := &pool{next: next, window: semaphore.NewWeighted(int64(workers) * workerWindow)}
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error { return p.work(ctx) })
	}
	return group.Wait()
}

func (p *pool) work(ctx context.Context) (err error) {
	defer levels.RecoverAsError(&err, func() string { return "a worker" })
	for {
		t, turn, err := p.take(ctx)
		if err != nil || t.work == nil {
			return err
		}
		deliver, err := t.work(ctx)
		if err != nil {
			return err
		}
		err = t.queue.complete(turn, func() error {
			defer p.window.Release(t.weight)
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
	t, err, more := p.next()
	if err != nil || !more {
		return Task{}, 0, err
	}
	t.weight = min(t.weight, maxWeight)
	t.queue.issued++
	return t, t.queue.issued - 1, p.window.Acquire(ctx, t.weight)
}

// Package membudget makes large searches wait their turn, so that all workers together stay within a memory limit.
//
// A search may hold Allowance bytes without asking. Before it grows past that it reserves, once, the most that its
// bounds let it need. Nobody asks while holding a reservation, so nobody deadlocks, and waiting changes no result.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package membudget

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// Allowance is the memory that a search may use, and keep for the next search, without a reservation.
const Allowance = 8 << 20

type contextKey struct{}

type limit struct {
	bytes int64
	free  *semaphore.Weighted
}

// With returns a context whose searches share so many bytes.
func With(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, contextKey{}, &limit{bytes, semaphore.NewWeighted(bytes)})
}

// Limit returns the bytes that ctx's searches share, if it has a limit.
func Limit(ctx context.Context) (bytes int64, ok bool) {
	if l, ok := ctx.Value(contextKey{}).(*limit); ok {
		return l.bytes, true
	}
	return 0, false
}

// Reserve waits until the bytes are free, and returns the function that gives them back; drop the memory first.
// A request for more than the whole limit runs alone. Without a limit in ctx it returns at once.
func Reserve(ctx context.Context, bytes int64) (release func(), err error) {
	l, ok := ctx.Value(contextKey{}).(*limit)
	if !ok {
		return func() {}, nil
	}
	bytes = min(bytes, l.bytes)
	if err := l.free.Acquire(ctx, bytes); err != nil {
		return nil, err
	}
	return func() { l.free.Release(bytes) }, nil
}

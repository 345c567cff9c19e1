// Package lazy builds a value when it is first needed, once for all goroutines. Unlike sync.OnceValues, the build and
// the wait for it can be canceled, and a build that fails is tried again by the next caller.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package lazy

import (
	"context"
	"sync/atomic"
)

// A Value is safe for concurrent use.
type Value[T any] struct {
	build func(context.Context) (T, error)
	turn  chan struct{}
	built atomic.Pointer[T]
}

// New returns a Value that is not built yet.
func New[T any](build func(context.Context) (T, error)) *Value[T] {
	return &Value[T]{build: build, turn: make(chan struct{}, 1)}
}

// Built reports whether Get will return at once.
func (v *Value[T]) Built() bool { return v.built.Load() != nil }

// Get returns the value. The first caller builds it while the others wait.
func (v *Value[T]) Get(ctx context.Context) (value T, err error) {
	if !v.Built() {
		select {
		case v.turn <- struct{}{}:
			defer func() { <-v.turn }()
		case <-ctx.Done():
			return value, ctx.Err()
		}
	}
	if !v.Built() {
		built, err := v.build(ctx)
		if err != nil {
			return value, err
		}
		v.built.Store(&built)
	}
	return *v.built.Load(), nil
}

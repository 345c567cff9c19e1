package lazy

import (
	"context"
	"errors"
	"sync"
	"testing"
)

func TestBuiltOnceAfterAFailure(t *testing.T) {
	builds := 0
	value := New(func(context.Context) (int, error) {
		if builds++; builds == 1 {
			return 0, context.Canceled
		}
		return builds, nil
	})
	if _, err := value.Get(t.Context()); !errors.Is(err, context.Canceled) || value.Built() {
		t.Fatalf("the first build gave %v", err)
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if got, err := value.Get(t.Context()); got != 2 || err != nil {
				t.Errorf("got %d, %v; want the second build", got, err)
			}
		})
	}
	callers.Wait()
}

package membudget

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestReservationsStayWithinTheLimitAndAnOversizedOneRunsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := With(t.Context(), 100)
		var held, finished atomic.Int64
		var searches sync.WaitGroup
		for _, bytes := range []int64{60, 60, 30, 500, 10, 100} {
			searches.Go(func() {
				release, err := Reserve(ctx, bytes)
				if err != nil {
					t.Error(err)
					return
				}
				if now := held.Add(bytes); now > max(100, bytes) {
					t.Errorf("%d bytes are held", now)
				}
				time.Sleep(time.Second)
				held.Add(-bytes)
				finished.Add(1)
				release()
			})
		}
		searches.Wait()
		if finished.Load() != 6 {
			t.Errorf("%d searches finished", finished.Load())
		}
	})
}

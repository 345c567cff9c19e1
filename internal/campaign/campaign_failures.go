package campaign

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze"
)

// After so many failures in a row, a job's remaining orders on that side of its values, or among them, are given up.
const (
	failuresBeyond = 2
	failuresWithin = 8
)

// A failureLog saves a campaign that asks for the impossible from searching for it in every slot. An excuse, once
// given, is given ever after. It is safe for concurrent use.
type failureLog struct {
	mu      sync.Mutex
	inARow  map[orderKind]int
	excuses map[orderKind]string
}

// An orderKind is the orders of one job and column that have one band, or else that lie on one side of its values.
type orderKind struct {
	job, by  string
	min, max float64
	side     int // -1, 0 or +1; sameBand if the band counts
}

const sameBand = 2

func newFailureLog() *failureLog {
	return &failureLog{inARow: map[orderKind]int{}, excuses: map[orderKind]string{}}
}

func kindsOf(order *analyze.Order) (band, side orderKind) {
	return orderKind{order.Job, order.By, order.Min, order.Max, sameBand}, orderKind{job: order.Job, by: order.By, side: cmp.Compare(beyond(order), 0)}
}

// excuse says why an order is not worth a search, or returns "".
func (f *failureLog) excuse(order *analyze.Order) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	band, side := kindsOf(order)
	return cmp.Or(f.excuses[band], f.excuses[side])
}

// Record notes how an order's search went.
func (f *failureLog) Record(order *analyze.Order) {
	f.mu.Lock()
	defer f.mu.Unlock()
	band, side := kindsOf(order)
	if order.Obstacle == "" {
		f.inARow[side] = 0
		return
	}
	f.excuses[band] = order.Obstacle
	f.inARow[side]++
	if f.inARow[side] == failuresWithin || f.inARow[side] == failuresBeyond && side.side != 0 {
		f.excuses[side] = fmt.Sprintf("It was not tried, after failing for slot %d and others like it. %s", order.Slot+1, order.Obstacle)
	}
}

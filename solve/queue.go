package solve

import (
	"math"
	"slices"
	"sort"
)

// never is the priority of an empty queue, and the cost of a solution that has not been found.
const never = math.MaxInt

// A queue holds the nodes that are yet to be expanded, in layers of one priority.
type queue struct {
	layers []layer   // lowest first, and none empty
	spare  [][]entry // the memory of earlier layers

	// newestFirst is the order within a layer. A* goes deep first, because any solution in its layer is a shortest one.
	newestFirst bool
}

type layer struct {
	priority int
	entries  []entry
	taken    int // from the front
}

type entry struct {
	number int32
	bound  int32 // the rules' LowerBound, or 0
}

func (q *queue) push(priority int, e entry) {
	at := len(q.layers) - 1
	if at < 0 || q.layers[at].priority != priority {
		at = sort.Search(len(q.layers), func(i int) bool { return q.layers[i].priority >= priority })
	}
	if at == len(q.layers) || q.layers[at].priority != priority {
		added := layer{priority: priority}
		if last := len(q.spare) - 1; last >= 0 {
			added.entries, q.spare = q.spare[last], q.spare[:last]
		}
		q.layers = slices.Insert(q.layers, at, added)
	}
	l := &q.layers[at]
	if len(l.entries) == cap(l.entries) {
		l.entries = slices.Grow(l.entries, len(l.entries)) // append alone would copy a long layer many times over
	}
	l.entries = append(l.entries, e)
}

func (q *queue) peek() entry {
	l := &q.layers[0]
	if q.newestFirst {
		return l.entries[len(l.entries)-1]
	}
	return l.entries[l.taken]
}

func (q *queue) pop() entry {
	e, l := q.peek(), &q.layers[0]
	if q.newestFirst {
		l.entries = l.entries[:len(l.entries)-1]
	} else {
		l.taken++
	}
	if l.taken == len(l.entries) {
		q.spare = append(q.spare, l.entries[:0])
		q.layers = slices.Delete(q.layers, 0, 1)
	}
	return e
}

// drain empties the queue, and appends its entries to dst, lowest priority first.
func (q *queue) drain(dst []entry) []entry {
	for _, l := range q.layers {
		dst = append(dst, l.entries[l.taken:]...)
	}
	q.clear()
	return dst
}

func (q *queue) clear() {
	for _, l := range q.layers {
		q.spare = append(q.spare, l.entries[:0])
	}
	q.layers = q.layers[:0]
}

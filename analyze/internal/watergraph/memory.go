package watergraph

import (
	"context"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
)

// largeSearches lend their arrays to searches that have reserved memory. Fresh pages would cost a quarter of the time.
// The collector takes back the arrays that are not asked for.
var largeSearches = sync.Pool{New: func() any { return new(search) }}

// storedBytes is the most that a state of a stage takes, with its slots in the index, while those arrays grow.
func (l *Level) storedBytes() int64 { return 2*int64(32+4*l.width) + 128 }

// usedBytes returns about the memory that the search needs so far.
func (l *Level) usedBytes() int64 {
	s := &l.search
	most := stategraph.Bytes(s.graph.Len(), len(s.graph.Edges)) + l.storedBytes()*int64(len(s.stages[0].heads)+len(s.stages[1].heads))
	return most/2 + l.tableBytes()
}

// reserve heeds the context. If the search uses more than it may without asking, it waits for the most that a graph of
// limit states can take, and moves into large arrays.
func (l *Level) reserve(ctx context.Context, used int64, limit int) error {
	most := stategraph.Bytes(limit, limit*stategraph.EdgesPerState) + int64(limit)*(l.storedBytes()+groupBytes)
	if err := l.memory.Check(ctx, used, most); err != nil || !l.memory.Held() || l.parked != nil {
		return err
	}
	large := largeSearches.Get().(*search)
	large.graph.Copy(&l.search.graph)
	for i := range large.stages {
		to, from := &large.stages[i], &l.search.stages[i]
		to.heads, to.groups = append(to.heads[:0], from.heads...), append(to.groups[:0], from.groups...)
		to.index = index{append(to.index.slots[:0], from.index.slots...), to.index.spare, from.index.shift, from.index.count}
	}
	l.search, *large, l.parked = *large, l.search, large
	return nil
}

// Release gives back the large arrays and their reservation.
func (l *Level) Release() {
	l.memory.Release(func() {
		l.search, *l.parked = *l.parked, l.search
		largeSearches.Put(l.parked)
		l.parked = nil
	})
}

package analyze

import "container/heap"

// passNearest takes the nearest level off the frontier, or returns nil if none is nearer than an unused one.
func (m *matching) passNearest() *campaignLevel {
	for len(m.frontier) > 0 && m.frontier[0].distance < m.cheapest {
		level := m.frontier[0].level
		heap.Pop(&m.frontier)
		if !level.passed {
			level.passed, m.passed = true, append(m.passed, level)
			return level
		}
	}
	return nil
}

// A frontier is a heap of the levels that a search has reached, nearest first. One that it reaches again is added again.
type frontier []reached

type reached struct {
	distance float64
	level    *campaignLevel
}

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(reached)) }

// add is heap.Push without its allocation.
func (f *frontier) add(level *campaignLevel) {
	*f = append(*f, reached{level.distance, level})
	heap.Fix(f, len(*f)-1)
}

// Pop returns nothing, which saves an allocation; the caller has read the first item already.
func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}

package analyze

// passNearest takes the nearest level off the frontier, or returns nil if none is nearer than an unused one.
func (m *matching) passNearest() *campaignLevel {
	for len(m.frontier) > 0 && m.frontier[0].distance < m.cheapest {
		if level := m.frontier.pop(); !level.passed {
			level.passed, m.passed = true, append(m.passed, level)
			return level
		}
	}
	return nil
}

// A frontier is a binary heap of the levels that a search has reached, nearest first. One that it reaches again is
// added again. With container/heap, a crowded campaign spent half of its time here.
type frontier []reached

type reached struct {
	distance float64
	level    *campaignLevel
}

func (f *frontier) add(level *campaignLevel) {
	heap := append(*f, reached{level.distance, level})
	for i := len(heap) - 1; i > 0 && heap[i].distance < heap[(i-1)/2].distance; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*f = heap
}

func (f *frontier) pop() *campaignLevel {
	heap, last := *f, len(*f)-1
	nearest := heap[0].level
	heap[0], *f = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1].distance < heap[child].distance {
			child++
		}
		if heap[i].distance <= heap[child].distance {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return nearest
}

package analyze

import "math"

// nearestUnused returns the index of the unused candidate nearest to a slot's target and within reach, or -1. Of two
// that are as near, it is the higher.
func (m *matching) nearestUnused(s *campaignSlot, w *window, reach float64) (int, error) {
	nearest := -1
	for _, step := range [...]int{-1, +1} {
		for i := w.middle + min(0, step); ; i += step {
			if w.unsure(i) {
				return -1, errShallow
			}
			if i < 0 || i >= len(w.candidates) {
				break
			}
			miss := math.Abs(w.candidates[i].Value - s.target)
			if miss > reach {
				break
			}
			if m.levels[w.levels[i]].slot == noSlot {
				nearest, reach = i, miss
				break
			}
		}
	}
	return nearest, nil
}

// takeNearest uses up the nearest unused level of a slot's jobs that is within reach. The matching must be complete.
func (m *matching) takeNearest(slot int, reach float64) (nearest Candidate, found bool, err error) {
	s := &m.slots[slot]
	for k := range s.windows {
		w := &s.windows[k]
		i, err := m.nearestUnused(s, w, reach)
		if err != nil {
			return nearest, false, err
		}
		if i >= 0 {
			nearest, found, reach = w.candidates[i], true, math.Abs(w.candidates[i].Value-s.target)
		}
	}
	if found {
		m.levels[m.numbers[nearest.ID]].slot = slot
	}
	return nearest, found, nil
}

package analyze

import (
	"cmp"
	"math"
	"slices"
)

const campaignAlternates = 3

// addAlternates lets the slots that are not kept, whose choices these are, take turns at the levels left over.
func (m *matching) addAlternates(choices []Choice) error {
	for _, id := range m.supply.Reserved {
		if n, known := m.numbers[id]; known && m.levels[n].slot == noSlot {
			m.levels[n].slot = len(m.slots)
		}
	}
	open := slices.DeleteFunc(slices.Clone(m.slots), func(s campaignSlot) bool { return s.kept })
	for round := range campaignAlternates {
		for i := range choices {
			s, choice := &open[i], &choices[i]
			if len(choice.Alternates) < round {
				continue // it found none last time
			}
			alternate, err := m.takeNearest(s, s.reach(), true)
			if err != nil {
				return err
			}
			if alternate != nil {
				choice.Alternates = append(choice.Alternates, *alternate)
				slices.SortStableFunc(choice.Alternates, func(a, b Candidate) int { return cmp.Compare(s.cost(a.Value), s.cost(b.Value)) })
			}
		}
	}
	return nil
}

// takeNearest uses up the nearest unused level of a slot's jobs that is within reach, and returns nil if there is none.
// If picky, it prefers any level without a toll. The matching must be complete.
func (m *matching) takeNearest(s *campaignSlot, reach float64, picky bool) (nearest *Candidate, err error) {
	// In a crowded campaign most slots have no level left, so they are spared the second search.
	for _, tollFree := range [...]bool{false, true} {
		within := reach
		for k := range s.windows {
			w := &s.windows[k]
			i, err := m.nearestUnused(s, w, within, tollFree)
			if err != nil {
				return nil, err
			}
			if i >= 0 {
				nearest, within = &w.candidates[i], math.Abs(w.candidates[i].Value-s.target)
			}
		}
		if nearest == nil {
			return nil, nil
		}
		if !picky {
			break
		}
	}
	m.levels[m.numbers[nearest.ID]].slot = s.index
	return nearest, nil
}

// nearestUnused returns the index of the unused candidate nearest to a slot's target and within reach, or -1. Of two
// that are as near, it is the higher. With tollFree, it passes over the levels that have a toll.
func (m *matching) nearestUnused(s *campaignSlot, w *window, reach float64, tollFree bool) (int, error) {
	nearest := -1
	for _, step := range [...]int{-1, +1} {
		for i := w.middle + min(0, step); ; i += step {
			if w.unsure(i) {
				return -1, errShallow
			}
			if i < 0 || i >= len(w.candidates) {
				break
			}
			miss := math.Abs(w.values[i] - s.target)
			if miss > reach {
				break
			}
			if m.levels[w.levels[i]].slot == noSlot && (!tollFree || m.toll(w.shortlist, i) == 0) {
				nearest, reach = i, miss
				break
			}
		}
	}
	return nearest, nil
}

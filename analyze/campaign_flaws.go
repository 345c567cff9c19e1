package analyze

// A level that is flawed, or a near copy of one in use, should fill a slot only if no other can. So the matching gives
// such a level a price before anyone holds it: a toll, which outweighs any miss and any pair of like neighbours.
//
// A matching never stops using a level; it only moves levels between slots. An unused level's toll can therefore only
// rise, and a rise in the price of an unused level leaves every filled slot content. That lets us inspect a level when
// a search first reaches it, and most levels are never inspected at all.

import (
	"context"
	"slices"
)

// rematchSteps is the most search steps that a matching may have taken if it is to be tried again. Only thousands of
// slots with hardly a level to spare reach it, and they have little choice.
const rematchSteps = 2_000_000

// A verdict is what [Supply.Inspect] has said about a level.
type verdict struct {
	flawed     bool
	nearCopies [][16]byte
	needed     bool // some slot had no way round it, so its near copies should give way
}

func (c *campaign) flawCost() float64 { return 8 * c.clash() }

// inspect returns the verdict on a level. Its near copies grow as further levels are inspected.
func (c *campaign) inspect(level *Candidate) *verdict {
	v := c.verdicts[level.ID]
	if v == nil {
		v = new(verdict)
		v.flawed, v.nearCopies = c.supply.Inspect(*level)
		for _, id := range v.nearCopies {
			c.verdicts[id].nearCopies = append(c.verdicts[id].nearCopies, level.ID)
		}
		c.verdicts[level.ID] = v
	}
	return v
}

func (m *matching) uses(id [16]byte) bool {
	n, known := m.numbers[id]
	return known && m.levels[n].slot != noSlot
}

// toll brings the price of an unused candidate up to date, and returns it.
func (m *matching) toll(list *shortlist, i int) float64 {
	level := &m.levels[list.levels[i]]
	if level.price == 0 && m.supply.Inspect != nil {
		v := m.inspect(&list.candidates[i])
		if v.flawed || slices.ContainsFunc(v.nearCopies, func(id [16]byte) bool { return m.uses(id) || m.verdicts[id].needed }) {
			level.price = m.flawCost()
		}
	}
	return level.price
}

// flaws counts the slots whose level is flawed, or a near copy of an earlier slot's.
func (m *matching) flaws() (count int) {
	for slot := range m.slots {
		earlier := func(id [16]byte) bool { return m.uses(id) && m.levels[m.numbers[id]].slot < slot }
		if v := m.verdicts[m.chosen(slot).ID]; v != nil && !m.slots[slot].kept && (v.flawed || slices.ContainsFunc(v.nearCopies, earlier)) {
			count++
		}
	}
	return count
}

// avoidNearCopies improves on a complete matching. A slot may have had to take a near copy of a level that an earlier
// slot could have done without, so it matches again with the levels that paid a toll known from the start.
func (m *matching) avoidNearCopies(ctx context.Context) (*matching, error) {
	for m.steps < rematchSteps {
		var marked []*verdict
		for _, id := range m.tolled {
			if v := m.verdicts[id]; !v.needed && slices.ContainsFunc(v.nearCopies, m.uses) {
				v.needed, marked = true, append(marked, v)
			}
		}
		if marked == nil {
			return m, nil
		}
		next, err := m.match(ctx, noPenalty)
		if err != nil {
			return nil, err
		}
		if next.flaws() >= m.flaws() {
			for _, v := range marked {
				v.needed = false
			}
			return m, nil
		}
		m = next
	}
	return m, nil
}

package analyze

import (
	"context"
	"math"
)

// An Order asks [Supply.Make] for a level of a job whose value in a column is from Min to Max.
type Order struct {
	Slot     int // in the whole campaign, from 0
	Job, By  string
	Min, Max float64

	// Least and Most are the ends of the job's values so far. Least is the greater if there are none.
	Least, Most float64

	// Obstacle is for Make to say, in sentences, why it has no such level.
	Obstacle string
}

// An orderBook remembers what could not be made, so that nothing is asked for in vain twice.
type orderBook struct {
	obstacles map[slotJob]string
	made      []Order // the orders that Make last met
	empty     int     // how many slots were empty before it did
}

// place orders levels for the empty slots, of one job after another. It returns errMade as soon as some were made, and
// nil if none can be.
func (b *orderBook) place(ctx context.Context, m *matching) error {
	if m.empty >= b.empty { // the last levels that were made filled no slot
		for _, order := range b.made {
			if m.chosen(order.Slot).Job == "" {
				b.obstacles[slotJob{order.Slot, order.Job}] = "The search gave one that does not fit."
			}
		}
	}
	b.made, b.empty = nil, m.empty
	for b.made == nil {
		orders := b.orders(m)
		if orders == nil {
			return nil
		}
		if err := m.supply.Make(ctx, orders, m.uses); err != nil {
			return err
		}
		for _, order := range orders {
			if order.Obstacle == "" {
				b.made = append(b.made, order)
			} else {
				b.obstacles[slotJob{order.Slot, order.Job}] = order.Obstacle
			}
		}
	}
	return errMade
}

// orders returns one for each empty slot that has a job left to try. In a stage with such a slot, it adds the fewest
// that keep neighbours apart. A stage that its jobs can fill gets none.
func (b *orderBook) orders(m *matching) (orders []Order) {
	held, lacking := m.jobs(), map[int]bool{}
	possible := func(s *campaignSlot, w *window) bool { return b.obstacles[slotJob{s.index, w.job}] == "" }
	for i := range m.slots {
		s := &m.slots[i]
		for k := range s.windows {
			lacking[s.stage] = lacking[s.stage] || held[i] == "" && possible(s, &s.windows[k])
		}
	}
	planned := m.planJobs(func(s *campaignSlot, w *window) float64 {
		switch {
		case w.job == held[s.index]:
			return 0
		case !lacking[s.stage] || !possible(s, w):
			return math.Inf(1)
		}
		// Each order costs from 1 to 2: the nearer a job's own levels come to the target, the sooner a search succeeds.
		gap := max(0, w.least-s.target, s.target-w.most)
		return 2 - 1/(1+gap)
	})
	for i := range m.slots {
		s := &m.slots[i]
		for _, w := range s.windows {
			if w.job == planned[i] && w.job != held[i] {
				orders = append(orders, Order{
					Slot: i, Job: w.job, By: w.by, Least: w.least, Most: w.most,
					Min: roundTarget(s.target - s.tolerance), Max: roundTarget(s.target + s.tolerance),
				})
			}
		}
	}
	return orders
}

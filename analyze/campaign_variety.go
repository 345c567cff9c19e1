package analyze

// Neighbours should differ in their job. That is no assignment problem, since what a level costs one slot would depend
// on the next, so it is solved as a series of them:
//
//  1. Plan a job for each slot as if no two slots wanted the same level. That is a shortest path, and no campaign has
//     fewer like neighbours than the first plan.
//  2. Match, with a penalty for leaving the plan.
//  3. Hold the jobs of every other slot, and match with a penalty for each held neighbour of the same job. Then hold
//     the others, and so on while that helps.
//  4. If there are more like neighbours than planned, plan again, and avoid the jobs that slots could not have.

import (
	"context"
	"math"
	"math/rand/v2"
)

const (
	varietyPlans = 32

	// varietySteps bounds the search steps after the first plan. Only thousands of crowded slots reach it.
	varietySteps = 50_000_000
)

// A slotJob is a slot, by its index in the campaign, and a job that it may draw on.
type slotJob struct {
	slot int
	job  string
}

// clash is the cost of two like neighbours, which is more than all the misses of a campaign.
func (c *campaign) clash() float64 { return 2 * float64(len(c.slots)) }

// jobs returns the job of each slot's level, and "" for an empty slot.
func (m *matching) jobs() []string {
	jobs := make([]string, len(m.slots))
	for i := range jobs {
		jobs[i] = m.chosen(i).Job
	}
	return jobs
}

func likeNeighbors(jobs []string) (pairs int) {
	for i := 1; i < len(jobs); i++ {
		if jobs[i] == jobs[i-1] {
			pairs++
		}
	}
	return pairs
}

// betterThan compares two complete matchings by their flaws, then by their like neighbours, and then by their misses.
func (m *matching) betterThan(other *matching) bool {
	gain := m.flawCost() * float64(other.flaws()-m.flaws())
	gain += m.clash() * float64(likeNeighbors(other.jobs())-likeNeighbors(m.jobs()))
	for i := range m.slots {
		gain += m.slots[i].cost(other.chosen(i).Value) - m.slots[i].cost(m.chosen(i).Value)
	}
	return gain > 1e-9
}

// varyJobs returns a complete matching with few like neighbours, given the one of the least misses.
func (m *matching) varyJobs(ctx context.Context) (*matching, error) {
	best, fewest, steps := m, 0, 0
	denied := map[slotJob]float64{}
	random := rand.New(rand.NewPCG(1, 1)) // so that later rounds do not go in circles
	for round := 0; round < varietyPlans && steps < varietySteps; round++ {
		planned := m.planJobs(func(s *campaignSlot, w *window) float64 {
			return s.leastCost(w) + denied[slotJob{s.index, w.job}]
		})
		if round == 0 {
			fewest = likeNeighbors(planned)
		}
		if likeNeighbors(best.jobs()) == fewest {
			break
		}
		next, err := m.match(ctx, func(slot int, job string) float64 {
			if job == planned[slot] {
				return 0
			}
			return m.clash() * (1 + float64(min(round, 1))*random.Float64())
		})
		if err != nil {
			return nil, err
		}
		for slot, job := range next.jobs() {
			if job != planned[slot] {
				denied[slotJob{slot, planned[slot]}] += random.Float64() * m.clash()
			}
		}
		if next, err = next.improve(ctx, &steps); err != nil {
			return nil, err
		}
		if next.betterThan(best) {
			best = next
		}
	}
	return best, nil
}

// leastCost is the cost of the slot's nearest candidate, used or not, and infinite if none is within reach.
func (s *campaignSlot) leastCost(w *window) float64 {
	least := math.Inf(1)
	for i := max(w.from, w.middle-1); i < min(w.to, w.middle+1); i++ {
		least = min(least, s.cost(w.candidates[i].Value))
	}
	return least
}

// improve lets the even and the odd slots take turns to change their jobs, until neither gains by it.
func (m *matching) improve(ctx context.Context, steps *int) (*matching, error) {
	*steps += m.steps
	for turn, idle := 0, 0; idle < 2 && *steps < varietySteps; turn++ {
		jobs := m.jobs()
		next, err := m.match(ctx, func(slot int, job string) (penalty float64) {
			if slot%2 == turn%2 && job != jobs[slot] {
				return math.Inf(1)
			}
			for _, neighbor := range [...]int{slot - 1, slot + 1} {
				if neighbor >= 0 && neighbor < len(jobs) && job == jobs[neighbor] {
					penalty += m.clash()
				}
			}
			return penalty
		})
		if err != nil {
			return nil, err
		}
		*steps, idle = *steps+next.steps, idle+1
		if next.betterThan(m) {
			m, idle = next, 1
		}
	}
	return m, nil
}

// planJobs returns the job for each slot that gives the least sum of costs and clashes, by Viterbi's algorithm. A
// pinned or kept slot has its level's job, and one whose every cost is infinite has "".
func (c *campaign) planJobs(cost func(*campaignSlot, *window) float64) []string {
	type step struct {
		job   string
		total float64
		back  *step
	}
	last := []*step{{}}
	cheapestBefore := func(job string) (best *step, total float64) {
		for _, before := range last {
			sum := before.total
			if job != "" && job == before.job {
				sum += c.clash()
			}
			if best == nil || sum < total {
				best, total = before, sum
			}
		}
		return best, total
	}
	for i := range c.slots {
		var steps []*step
		try := func(job string, cost float64) {
			if back, total := cheapestBefore(job); !math.IsInf(cost, 1) {
				steps = append(steps, &step{job, total + cost, back})
			}
		}
		if s := &c.slots[i]; s.pin != nil {
			try(s.pin.Job, 0)
		} else {
			for k := range s.windows {
				try(s.windows[k].job, cost(s, &s.windows[k]))
			}
		}
		if steps == nil {
			try("", 0)
		}
		last = steps
	}
	jobs := make([]string, len(c.slots))
	at, _ := cheapestBefore("")
	for i := len(jobs) - 1; i >= 0; i, at = i-1, at.back {
		jobs[i] = at.job
	}
	return jobs
}

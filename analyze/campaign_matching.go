package analyze

// Filling slots is an assignment problem. Taking the nearest level for each slot in turn can rob a later slot of the
// only one that fits it, so slots are added by the Hungarian method (Kuhn, 1955) in its shortest-path form. Each level
// has a price, and each filled slot holds the level whose cost plus price is least for it. An unused level's price is
// zero, or else its toll (see campaign_flaws.go). A new slot finds, by Dijkstra's search, the cheapest chain of slots
// passing their levels on that ends at an unused one.
//
// Two facts let a slot look at only a few of a job's levels, which are in order of value.
//
// It need not look past an unused level without a toll: one that is further away misses by as much and has no lower price.
//
// Nor need it look past a level held by a slot of the same tolerance whose target lies further that way:
//
//	targets     1     2              1     2
//	            |\    |               \     \
//	            | `---|-----.          \     \
//	levels            a     b           a     b
//
// Squared misses are convex, so slot 1 taking b while slot 2 keeps a (left) never costs less than slot 1 taking a and
// slot 2 moving on to b (right), a chain that the search tries anyway. In a crowded campaign, a slot so looks at its
// two neighbours in place of thousands of levels.

import (
	"cmp"
	"context"
	"math"
)

const noSlot = -1

// A campaignLevel is an id, which several candidates may share.
type campaignLevel struct {
	slot    int  // that holds it, or noSlot
	settled bool // whether it stays there for good
	price   float64

	// How the last search to reach it did so: at what cost, and from which slot, as which of that slot's candidates.
	search   int
	distance float64
	from     int
	wanted   holding
	passed   bool // whether that search went on from it, which makes its distance final
}

// A holding is one of a slot's candidates.
type holding struct {
	list  *shortlist // nil for none
	index int
	cost  float64 // with the penalty
}

// A penalty is what a slot pays for a level of a job, besides its miss. An infinite one forbids the job.
type penalty func(slot int, job string) float64

func noPenalty(int, string) float64 { return 0 }

// A matching gives slots levels of their own, at the least cost.
type matching struct {
	*campaign
	levels []campaignLevel
	holds  []holding  // by slot
	views  [][]view   // by slot, one for each of its windows
	empty  int        // how many slots could not be filled
	steps  int        // how often a search went on from a level
	tolled [][16]byte // the levels that were taken in spite of a toll

	// The search in hand: its number, the used levels that it has reached, and the cheapest unused one.
	search   int
	frontier frontier
	passed   []*campaignLevel
	end      int
	cheapest float64
}

// A view is what one matching adds to a slot's window.
type view struct {
	*window
	penalty float64
	start   int // where the slot last began to look, which is near where it will next time
}

// match fills as many slots as can be filled, the earlier ones first.
func (c *campaign) match(ctx context.Context, penalty penalty) (*matching, error) {
	m := &matching{campaign: c, levels: make([]campaignLevel, len(c.numbers)), holds: make([]holding, len(c.slots)), views: make([][]view, len(c.slots))}
	for n := range m.levels {
		m.levels[n].slot = noSlot
	}
	for i := range c.slots {
		s := &c.slots[i]
		if s.kept {
			continue
		}
		if s.pin != nil {
			m.levels[c.numbers[s.pin.ID]] = campaignLevel{slot: i, settled: true}
			if c.supply.Inspect != nil {
				c.inspect(s.pin)
			}
			continue
		}
		for k := range s.windows {
			w := &s.windows[k]
			m.views[i] = append(m.views[i], view{w, penalty(i, w.job), w.middle})
		}
	}
	left := len(c.slots)
	defer func() { c.advance(left) }()
	for i := range c.slots {
		if c.slots[i].pin == nil {
			if err := cmp.Or(ctx.Err(), m.add(i)); err != nil {
				return nil, err
			}
		}
		c.advance(1)
		left--
	}
	return m, nil
}

func (c *campaign) advance(slots int) {
	if c.supply.Progress != nil && slots > 0 {
		c.supply.Progress(int64(slots), int64(len(c.slots)))
	}
}

// chosen returns a slot's level, which has no job if the slot is empty.
func (m *matching) chosen(slot int) Candidate {
	if pin := m.slots[slot].pin; pin != nil {
		return *pin
	}
	if h := m.holds[slot]; h.list != nil {
		return h.list.candidates[h.index]
	}
	return Candidate{}
}

// add fills one more slot at the least cost to all, if any chain of moves can.
func (m *matching) add(start int) error {
	m.search, m.passed, m.cheapest = m.search+1, m.passed[:0], math.Inf(1)
	m.frontier = frontier{m.frontier.stack[:0], m.frontier.heap[:0]}
	// The nearest unused levels bound the search from the outset, and win against any chain that costs the same.
	for _, v := range m.views[start] {
		i, err := m.nearestUnused(&m.slots[start], v.window, m.slots[start].reach(), false)
		if err != nil {
			return err
		}
		if i >= 0 {
			m.relax(start, 0, holding{v.shortlist, i, v.penalty + m.slots[start].cost(v.values[i])})
		}
	}
	for slot, base := start, 0.0; ; {
		if err := m.offer(slot, base); err != nil {
			return err
		}
		level := m.passNearest()
		if level == nil {
			break
		}
		slot, base = level.slot, level.distance-level.price-m.holds[level.slot].cost
	}
	m.steps += len(m.passed)
	if math.IsInf(m.cheapest, 1) {
		// No chain through these levels ends at an unused one, so no later search need try them.
		for _, level := range m.passed {
			level.settled = true
		}
		m.empty++
		return nil
	}
	for _, level := range m.passed {
		level.price += m.cheapest - level.distance
	}
	if end := m.levels[m.end]; end.price > 0 {
		m.tolled = append(m.tolled, end.wanted.list.candidates[end.wanted.index].ID)
	}
	for level := &m.levels[m.end]; ; {
		given := m.holds[level.from]
		level.slot, m.holds[level.from] = level.from, level.wanted
		if level.from == start {
			return nil
		}
		level = &m.levels[given.list.levels[given.index]]
	}
}

// offer reaches the levels that a slot could take, at base plus what each costs it.
func (m *matching) offer(slot int, base float64) error {
	for k := range m.views[slot] {
		v := &m.views[slot][k]
		if base+v.penalty >= m.cheapest {
			continue
		}
		up, down := m.holds[slot].index+1, m.holds[slot].index-1
		if m.holds[slot].list != v.shortlist {
			if err := m.seek(slot, v); err != nil {
				return err
			}
			up, down = v.start, v.start-1
		}
		if err := m.scan(slot, v, base, up, +1); err != nil {
			return err
		}
		if err := m.scan(slot, v, base, down, -1); err != nil {
			return err
		}
	}
	return nil
}

// scan reaches the levels from an index on in one direction, for as long as one could be of use.
func (m *matching) scan(slot int, v *view, base float64, i, step int) error {
	s := &m.slots[slot]
	for ; ; i += step {
		if v.unsure(i) {
			return errShallow
		}
		if i < v.from || i >= v.to {
			return nil
		}
		cost, away := v.penalty+s.cost(v.values[i]), i >= v.middle == (step > 0)
		if away && base+cost >= m.cheapest {
			return nil
		}
		m.relax(slot, base, holding{v.shortlist, i, cost})
		if level := &m.levels[v.levels[i]]; away && level.slot == noSlot && level.price == 0 {
			return nil
		}
		if lead, isPeer := m.peer(s, v, i); isPeer && lead*float64(step) >= 0 {
			return nil
		}
	}
}

// peer reports whether a slot of the same tolerance holds a candidate, and by how much its target is higher.
func (m *matching) peer(s *campaignSlot, v *view, i int) (lead float64, ok bool) {
	holder := m.levels[v.levels[i]].slot
	if holder == noSlot || m.holds[holder].list != v.shortlist || m.holds[holder].index != i {
		return 0, false
	}
	return m.slots[holder].target - s.target, m.slots[holder].tolerance == s.tolerance
}

// seek moves a view's start past the peers of lower targets above it, and those of higher targets below it. Any start
// gives the same cost, but from this one the scans are short.
func (m *matching) seek(slot int, v *view) error {
	for _, step := range [...]int{+1, -1} {
		for i := v.start + min(0, step); ; i += step {
			if v.unsure(i) {
				return errShallow
			}
			if i < v.from || i >= v.to || m.levels[v.levels[i]].slot == noSlot {
				break
			}
			lead, isPeer := m.peer(&m.slots[slot], v, i)
			if isPeer && lead*float64(step) >= 0 {
				break
			}
			if isPeer {
				v.start = i + max(0, step)
			}
		}
	}
	return nil
}

// relax records that a slot could take a candidate, unless the search has a way to it that is as cheap.
func (m *matching) relax(slot int, base float64, wanted holding) {
	n := wanted.list.levels[wanted.index]
	level := &m.levels[n]
	if level.slot == noSlot && base+wanted.cost < m.cheapest {
		m.toll(wanted.list, wanted.index)
	}
	distance := base + wanted.cost + level.price
	if level.settled || distance >= m.cheapest || level.search == m.search && (level.passed || distance >= level.distance) {
		return
	}
	level.search, level.distance, level.from, level.wanted, level.passed = m.search, distance, slot, wanted, false
	if level.slot == noSlot {
		m.end, m.cheapest = n, distance
		return
	}
	m.frontier.add(reached{distance, level})
}

// passNearest takes the nearest level off the frontier, or returns nil if none is nearer than an unused one.
func (m *matching) passNearest() *campaignLevel {
	for {
		next, ok := m.frontier.pop()
		if !ok || next.distance >= m.cheapest {
			return nil
		}
		if level := next.level; !level.passed {
			level.passed, m.passed = true, append(m.passed, level)
			return level
		}
	}
}

// A frontier holds the levels that a search has reached, and gives them back nearest first. One that the search reaches
// again is added again. Along a chain of slots each new level tends to be the nearest so far, which is the worst case of
// a heap, so those go on a stack. With container/heap alone, a crowded campaign spent half of its time here.
type frontier struct {
	stack []reached // with the nearest on top
	heap  []reached
}

type reached struct {
	distance float64
	level    *campaignLevel
}

func (f *frontier) add(r reached) {
	if top := len(f.stack) - 1; top < 0 || r.distance < f.stack[top].distance {
		f.stack = append(f.stack, r)
		return
	}
	f.heap = append(f.heap, r)
	heap := f.heap
	for i := len(heap) - 1; i > 0 && heap[i].distance < heap[(i-1)/2].distance; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

func (f *frontier) pop() (nearest reached, ok bool) {
	heap, last := f.heap, len(f.heap)-1
	if top := len(f.stack) - 1; top >= 0 && (last < 0 || f.stack[top].distance <= heap[0].distance) {
		nearest, f.stack = f.stack[top], f.stack[:top]
		return nearest, true
	}
	if last < 0 {
		return nearest, false
	}
	nearest = heap[0]
	heap[0], f.heap = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1].distance < heap[child].distance {
			child++
		}
		if heap[i].distance <= heap[child].distance {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return nearest, true
}

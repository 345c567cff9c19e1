package blind

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Under reveal = "one", a tube such as ?A?AAA is complete although the player cannot see that. So a seal, a lock and
// the end of the game all tell the player something about hidden units, by happening or by failing to.
//
// All that they tell is which tubes are pure: of one colour throughout. A view's facts are a polynomial in one variable
// for each tube, which is 1 if the tube is pure and else 0. The polynomial is 1 in the worlds that agree with all that
// the player has seen, and 0 in the rest. "Tubes 1 and 2 are not both pure" is 1 − p₁p₂. The worlds in which the tubes
// of a term are pure are easy to count, and the view's worlds are the weighted sum of those counts.

// A term is a weight times the variables of a set of tubes.
type term struct {
	tubes  uint32
	weight int32
}

const (
	termsPerView = 4  // so many terms cost about as much time as searching a view
	maxSuspects  = 12 // the search stops if a lock depends on more tubes that may or may not be complete
)

var noFacts = []term{{0, 1}}

func trivial(facts []term) bool { return len(facts) == 1 && facts[0] == noFacts[0] }

// notAllPure returns the fact that some tube of a set is not pure.
func notAllPure(tubes uint32) []term { return []term{{0, 1}, {tubes, -1}} }

// poolWithout returns the hidden units that are left for the other tubes if those of a set are pure.
func (v *view) poolWithout(tubes uint32) (rest pool, enough bool) {
	rest = v.pool
	for ; tubes != 0; tubes &= tubes - 1 {
		t := &v.tubes[bits.TrailingZeros32(tubes)]
		if rest[t.top()] -= int16(t.blanks); rest[t.top()] < 0 {
			return rest, false
		}
	}
	return rest, true
}

// setFacts adds up like terms, and drops those that hold in no world.
func (s *search) setFacts(v *view, terms []term) {
	s.budget -= int64(len(terms) / termsPerView)
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.tubes, b.tubes) })
	sums := terms[:0]
	for _, t := range terms {
		if last := len(sums) - 1; last >= 0 && sums[last].tubes == t.tubes {
			sums[last].weight += t.weight
		} else {
			sums = append(sums, t)
		}
	}
	v.worlds, v.facts = 0, slices.DeleteFunc(sums, func(t term) bool {
		_, enough := v.poolWithout(t.tubes)
		return t.weight == 0 || !enough
	})
}

// learn multiplies a view's facts by another, and reports whether any world is left.
func (s *search) learn(v *view, fact []term) bool {
	if size := int64(len(v.facts) * len(fact)); size/termsPerView > s.budget {
		s.budget = -1
		return false
	}
	var product []term
	for _, a := range v.facts {
		for _, b := range fact {
			product = append(product, term{a.tubes | b.tubes, a.weight * b.weight})
		}
	}
	s.setFacts(v, product)
	return s.possible(v)
}

// settle puts a value in the place of a tube's variable, once the tube shows whether it was pure.
func (s *search) settle(v *view, tube int, pure bool) {
	if trivial(v.facts) {
		return
	}
	var terms []term
	for _, t := range v.facts {
		if pure || t.tubes>>tube&1 == 0 {
			terms = append(terms, term{t.tubes &^ (1 << tube), t.weight})
		}
	}
	s.setFacts(v, terms)
}

// numberFacts gives the facts of a view a number, given the order of the tubes in its key.
func (g *game) numberFacts(facts []term, order []uint64) uint32 {
	if trivial(facts) {
		return 0
	}
	terms := make([]uint64, len(facts))
	for i, t := range facts {
		terms[i] = uint64(t.weight) << 32
		for place, tube := range order {
			terms[i] |= uint64(t.tubes>>(tube%water.MaxTubes)&1) << place
		}
	}
	slices.Sort(terms)
	text, _ := binary.Append(nil, binary.LittleEndian, terms)
	if g.factNumbers[string(text)] == 0 {
		g.factNumbers[string(text)] = uint32(len(g.factNumbers) + 1)
	}
	return g.factNumbers[string(text)]
}

// mayBePure reports whether all that a tube shows is of one colour, and its hidden units could be of that colour too.
func (g *game) mayBePure(v *view, t *tube) bool {
	if t.blanks == 0 || g.showsRuns() {
		return t.run == t.height
	}
	other := func(color uint8) bool { return color != blank && color != t.top() }
	return v.pool[t.top()] >= int16(t.blanks) && !slices.ContainsFunc(t.units[:t.height], other)
}

// suspect reports whether a tube's hidden units decide if it is complete.
func (g *game) suspect(v *view, t *tube) bool {
	return t.blanks > 0 && g.completeIfPure(t) && g.mayBePure(v, t)
}

// seeSeal parts the worlds in which a tube has been sealed from the others. It is a step for [search.each].
func (s *search) seeSeal(v *view, i int) (keep bool) {
	if !s.suspect(v, &v.tubes[i]) {
		return true
	}
	if !s.seal(s.push(v), i) {
		s.inUse--
	}
	return s.learn(v, notAllPure(1<<i))
}

// seal fills in the hidden units of a sealed tube, and reports whether any world is left.
func (s *search) seal(v *view, i int) bool {
	t := &v.tubes[i]
	for place := range t.height {
		if t.units[place] == blank {
			v.show(t, place, t.top())
		}
	}
	s.settle(v, i, true)
	return s.possible(v)
}

// seeLocks parts a view's worlds by the locks that open in them. It is a step for [search.each].
func (s *search) seeLocks(v *view) (keep bool) {
	var complete uint32
	var suspects []int
	for i := range v.tubes {
		switch t := &v.tubes[i]; {
		case t.run == t.height && s.completeIfPure(t):
			complete |= 1 << i
		case s.suspect(v, t) && !s.spec.Seal: // under seal, the player knows that it is not complete
			suspects = append(suspects, i)
		}
	}
	tubesOf := func(subset int) (tubes uint32) {
		for bit, i := range suspects {
			tubes |= uint32(subset>>bit&1) << i
		}
		return tubes
	}
	if fewest := s.opened(v, complete); fewest == s.opened(v, complete|tubesOf(-1)) {
		s.setLocks(v, fewest)
		return true
	}
	if len(suspects) > maxSuspects {
		s.budget = -1
		return false
	}
	// For each way that the locks can be, a table says which subsets of the suspects give it.
	var outcomes []locks
	tables := map[locks][]int32{}
	for subset := range 1 << len(suspects) {
		l := s.opened(v, complete|tubesOf(subset))
		if tables[l] == nil {
			outcomes, tables[l] = append(outcomes, l), make([]int32, 1<<len(suspects))
		}
		tables[l][subset] = 1
	}
	for _, l := range outcomes {
		var fact []term
		for subset, weight := range polynomial(tables[l]) {
			if weight != 0 {
				fact = append(fact, term{tubesOf(subset), weight})
			}
		}
		next := s.push(v)
		if s.setLocks(next, l); !s.learn(next, fact) {
			s.inUse--
		}
	}
	return false
}

// polynomial turns a function's value for each subset into its weight for each subset, in place (Möbius inversion).
func polynomial(table []int32) []int32 {
	for bit := 1; bit < len(table); bit <<= 1 {
		for subset := range table {
			if subset&bit != 0 {
				table[subset] -= table[subset^bit]
			}
		}
	}
	return table
}

// opened returns what a view's locks become when a set of its tubes is complete.
func (g *game) opened(v *view, complete uint32) locks {
	l := v.locks
	for i := range v.tubes {
		if complete>>i&1 != 0 {
			l.colors &^= 1 << v.tubes[i].top()
		}
		if count := g.level[i].LockCount; count <= bits.OnesCount32(complete) {
			l.count = max(l.count, count)
		}
	}
	return l
}

// goesOn takes from a view the world in which the level is finished, if it has one, and reports whether any is left.
func (s *search) goesOn(v *view) bool {
	var hiding uint32
	for i := range v.tubes {
		t := &v.tubes[i]
		if !s.mayBePure(v, t) || t.height > 0 && t.room > 0 && s.spec.Finish == water.FinishFull {
			return true
		}
		if t.blanks > 0 {
			hiding |= 1 << i
		}
	}
	return hiding != 0 && s.learn(v, notAllPure(hiding))
}

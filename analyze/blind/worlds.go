package blind

import (
	"math"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

const (
	exactBelow   = 1 << 53 // a float64 holds every whole number below this
	maxCancelled = 1000    // a larger sum is trusted if its terms are at most so many times as large as it is
)

// barred counts, for each colour, the hidden places that cannot have it. Where whole runs are shown, a hidden unit
// directly under a run is of another colour.
func (g *game) barred(v *view) (places pool) {
	for i := range v.tubes {
		if t := &v.tubes[i]; t.blankUnderRun() && g.showsRuns() {
			places[t.top()]++
		}
	}
	return places
}

// possible reports whether a view has any world.
func (s *search) possible(v *view) bool {
	if !trivial(v.facts) {
		return s.count(v) > 0
	}
	// By Hall's theorem it is enough that each colour has room in the places that are not barred to it.
	hidden := int16(0)
	for i := range v.tubes {
		hidden += int16(v.tubes[i].blanks)
	}
	for color, barred := range s.barred(v) {
		if v.pool[color] > hidden-barred {
			return false
		}
	}
	return true
}

// count returns the number of a view's worlds, which is exact below 2^53 and otherwise good to about 13 digits.
// It stops the search if it cannot tell the number from 0 or from infinity.
func (s *search) count(v *view) float64 {
	if v.worlds > 0 {
		return v.worlds
	}
	barred, size := s.barred(v), 0.0
	for _, t := range v.facts {
		if rest, enough := v.poolWithout(t.tubes); enough {
			ways := float64(t.weight) * arrangements(&rest, &barred)
			v.worlds, size = v.worlds+ways, size+math.Abs(ways)
		}
	}
	s.budget -= int64(len(v.facts) / termsPerView)
	if sure := size < exactBelow || v.worlds > size/maxCancelled; !sure {
		s.budget = -1
	}
	return v.worlds
}

// arrangements counts the ways to lay out a pool so that no colour is in a place that is barred to it. No place is
// barred to two colours. It never subtracts: by inclusion and exclusion, the few worlds of thirty tubes like ?A?BA would
// be lost in the rounding of far larger terms.
//
// The colours are laid one after another. A unit either takes an open place, which is barred to no colour that is still
// to come, or joins a queue for the places that are. In each colour's turn, the head of the queue takes some of the
// places that are barred to it, and the rest of those are open from the next turn on.
func arrangements(units, barred *pool) float64 {
	open, later := 0, 0 // the places of each sort
	for color, n := range units {
		later += int(min(n, 1) * barred[color])
		open += int(n - min(n, 1)*barred[color])
	}
	ways := [water.MaxTubes + 1]float64{1} // by the length of the queue
	for color := range units {
		n, own := int(units[color]), int(barred[color])
		if n == 0 {
			continue
		}
		var next [water.MaxTubes + 1]float64
		for queued, before := range ways[:later+1] {
			for leaving := 0; leaving <= min(queued, own) && before > 0; leaving++ {
				staying := queued - leaving
				for joining := 0; joining <= min(n, later-own-staying); joining++ {
					placings := binomial(own, leaving) * binomial(open+queued, n-joining)
					next[staying+joining] += before * placings * binomial(staying+joining, joining)
				}
			}
		}
		// A unit in the queue is taken from open too, so open+queued places are really free.
		ways, open, later = next, open+own-n, later-own
	}
	return ways[0]
}

// binomial is 0 if k is more than n.
func binomial(n, k int) float64 {
	if k > n {
		return 0
	}
	ways := 1.0
	for i := range min(k, n-k) {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

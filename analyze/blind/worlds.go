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
// barred to two colours. By inclusion and exclusion, that is the sum, over every set of barred places, of the ways to
// lay out the other units once those places have been given their barred colours, with a minus sign for an odd set.
func arrangements(units, barred *pool) (total float64) {
	// ways[k] is that sum over the colours so far, for the sets of k places.
	var ways [water.MaxTubes + 1]float64
	ways[0] = 1
	laid, most := 0, 0
	for color := range units {
		n, b := int(units[color]), int(barred[color])
		if n == 0 {
			continue
		}
		laid, most = laid+n, most+min(n, b)
		for k := most; k >= 0; k-- {
			sum, sign := 0.0, 1.0
			for own := 0; own <= min(k, n, b); own++ {
				sum += sign * ways[k-own] * binomial(b, own) * binomial(laid-k, n-own)
				sign = -sign
			}
			ways[k] = sum
		}
	}
	for _, w := range ways[:most+1] {
		total += w
	}
	return total
}

// binomial is 0 if k is more than n.
func binomial(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

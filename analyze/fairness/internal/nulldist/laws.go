package nulldist

import (
	"math"
	"slices"
)

// A Law gives the chance of each whole number from 0.
type Law []float64

// Moments returns the law's mean and variance.
func (l Law) Moments() (mean, variance float64) {
	for value, p := range l {
		mean += float64(value) * p
	}
	for value, p := range l {
		variance += (float64(value) - mean) * (float64(value) - mean) * p
	}
	return mean, variance
}

// Rising returns the law of the number of rising sequences among n cards: the Eulerian numbers over n!.
func Rising(n int) Law {
	law := make(Law, n+1)
	law[1] = 1
	for m := 2; m <= n; m++ {
		for r := m; r >= 1; r-- {
			law[r] = (float64(r)*law[r] + float64(m-r+1)*law[r-1]) / float64(m)
		}
	}
	return law
}

// FixedPoints returns the law of the number of n cards that stay in place: k chosen, and the others deranged.
func FixedPoints(n int) Law {
	law := make(Law, n+1)
	deranged, term := 1.0, 1.0
	for moved := range n + 1 {
		law[n-moved] = deranged * math.Exp(-LogFactorial(float64(n-moved)))
		term /= -float64(moved + 1)
		deranged += term
	}
	return law
}

// Cycles returns the law of the number of cycles of n cards. Card m starts one with chance 1/m, independently.
func Cycles(n int) Law {
	law := make(Law, n+1)
	law[1] = 1
	for m := 2; m <= n; m++ {
		for c := m; c >= 1; c-- {
			law[c] = (float64(m-1)*law[c] + law[c-1]) / float64(m)
		}
	}
	return law
}

// Inversions returns the law of the number of pairs of n cards that are out of order. Card m adds 0 to m−1 of them,
// evenly and independently. Only the lower half is summed, where the terms grow and rounding cannot swamp them.
func Inversions(n int) Law {
	law, next := make(Law, n*(n-1)/2+1), make(Law, n*(n-1)/2+1)
	law[0] = 1
	for m := 2; m <= n; m++ {
		most, window, share := m*(m-1)/2, 0.0, 1/float64(m)
		for k := range most/2 + 1 {
			window += law[k]
			if k >= m {
				window -= law[k-m]
			}
			if window < 1e-200 { // far smaller terms are slow, and of no account
				window = 0
			}
			next[k], next[most-k] = window*share, window*share
		}
		law, next = next, law
	}
	return law
}

// SuitSquares returns the law of the sum of the squares of a hand's four suit lengths, which grows as the hand gets
// less even, for a deck with so many cards in each suit and so many jokers. It also returns, for each sum, the
// likeliest lengths that make it, longest first.
func SuitSquares(suits [4]int, jokers, hand int) (Law, [][4]int) {
	law, shapes, likeliest := make(Law, hand*hand+1), make([][4]int, hand*hand+1), make([]float64, hand*hand+1)
	var shape [4]int
	var fill func(at, left, squares int, logChance float64)
	fill = func(at, left, squares int, logChance float64) {
		if at < len(shape) {
			later := jokers
			for _, suit := range suits[at+1:] {
				later += suit
			}
			for length := min(left, suits[at]); length >= 0 && left-length <= later; length-- {
				shape[at] = length
				fill(at+1, left-length, squares+length*length, logChance+logChoose(float64(suits[at]), float64(length)))
			}
			return
		}
		p := math.Exp(logChance + logChoose(float64(jokers), float64(left)))
		law[squares] += p
		if p > likeliest[squares] {
			likeliest[squares], shapes[squares] = p, shape
			slices.SortFunc(shapes[squares][:], func(a, b int) int { return b - a })
		}
	}
	fill(0, hand, 0, -logChoose(float64(suits[0]+suits[1]+suits[2]+suits[3]+jokers), float64(hand)))
	return law, shapes
}

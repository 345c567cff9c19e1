package nulldist

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Sum adds up independent draws from some laws, and keeps the total that was seen.
type Sum struct {
	Draws, Total   float64
	Mean, Variance float64 // of the total
	terms          []sumTerm
	step           int // the total moves in multiples of it
}

// A sumTerm is so many draws from one law: the values that can come, less their mean, and their chances.
type sumTerm struct {
	draws         float64
	gaps, chances []float64
}

// Add takes the counts, by value, of draws from a law.
func (s *Sum) Add(law Law, counts []uint64) {
	var draws, total float64
	for value, count := range counts {
		draws += float64(count)
		total += float64(count) * float64(value)
	}
	s.AddTotal(law, draws, total)
}

// AddTotal takes so many draws from a law, and what they add up to.
func (s *Sum) AddTotal(law Law, draws, total float64) {
	term := sumTerm{draws: draws}
	s.Total += total
	mean, variance := law.Moments()
	s.Draws, s.Mean = s.Draws+term.draws, s.Mean+term.draws*mean
	step, least := s.step, -1
	for value, p := range law {
		if p == 0 {
			continue
		}
		if least < 0 {
			least = value
		}
		step = gcd(step, value-least)
		term.gaps, term.chances = append(term.gaps, float64(value)-mean), append(term.chances, p)
	}
	if term.draws > 0 && len(term.gaps) > 1 {
		s.Variance, s.step, s.terms = s.Variance+term.draws*variance, step, append(s.terms, term)
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Z returns how many standard errors the total lies above its mean.
func (s *Sum) Z() float64 { return (s.Total - s.Mean) / math.Sqrt(s.Variance) }

// saddleCaution covers the error of the saddlepoint tail, as measured against exact sums.
const saddleCaution = 1.1

// P returns twice the chance of a total at least this far out on its side. The total must be able to vary.
//
// The tail is Barndorff-Nielsen's saddlepoint approximation from the exact laws, with Daniels's continuity correction.
// Unlike a normal tail it keeps its relative accuracy far out. Where a few rare events make up the total, whose law is
// then lumpy, it is Chernoff's bound, which always holds.
func (s *Sum) P() float64 {
	gap, step := math.Abs(s.Total-s.Mean), float64(s.step)
	side, inner := math.Copysign(1, s.Total-s.Mean), gap-step/2
	if z := inner / math.Sqrt(s.Variance); z < 0.2 { // the saddlepoint's formula is 0/0 at the mean
		return min(1, 2*saddleCaution*distuv.UnitNormal.Survival(z))
	}
	theta := s.saddlepoint(side, inner)
	log, _, variance := s.tilt(side * theta)
	tail := math.Exp(log - theta*gap)
	if s.smooth(side * theta) {
		w, u := math.Sqrt(2*(theta*inner-log)), 2/step*math.Sinh(theta*step/2)*math.Sqrt(variance)
		tail = min(tail, saddleCaution*distuv.UnitNormal.CDF(-w-math.Log(u/w)/w))
	}
	return min(1, 2*tail)
}

// smooth reports whether the tilted total has no lumps up to a few steps apart, by its characteristic function.
func (s *Sum) smooth(theta float64) bool {
	for period := 2; period <= 10; period++ {
		log := 0.0
		for _, term := range s.terms {
			var wave, mass complex128
			top := max(theta*term.gaps[0], theta*term.gaps[len(term.gaps)-1])
			for i, gap := range term.gaps {
				weight := term.chances[i] * math.Exp(theta*gap-top)
				wave, mass = wave+cmplx.Rect(weight, 2*math.Pi*gap/float64(period*s.step)), mass+complex(weight, 0)
			}
			log += term.draws * math.Log(cmplx.Abs(wave/mass))
		}
		if !(log < -3) {
			return false
		}
	}
	return true
}

// saddlepoint returns the tilt that moves the mean by gap, by Newton's method inside a bracket.
func (s *Sum) saddlepoint(side, gap float64) float64 {
	low, high := 0.0, 1000.0
	theta := min(gap/s.Variance, 1)
	for range 100 {
		_, mean, variance := s.tilt(side * theta)
		miss := gap - side*mean
		if miss*miss < 1e-12*variance {
			break
		}
		if miss > 0 {
			low = theta
		} else {
			high = theta
		}
		theta += miss / variance
		if !(theta > low && theta < high) {
			theta = (low + high) / 2
		}
	}
	return theta
}

// tilt returns the cumulant generating function of the centred total at theta, and its first two derivatives.
func (s *Sum) tilt(theta float64) (log, mean, variance float64) {
	for _, term := range s.terms {
		// Exponents are lowered only where they would overflow, since for a tiny theta the digits are in the excess over 1.
		shift := max(0, theta*term.gaps[0]-300, theta*term.gaps[len(term.gaps)-1]-300)
		var excess, mass, first, second float64
		for i, gap := range term.gaps {
			weight := term.chances[i] * math.Exp(theta*gap-shift)
			mass, first, second = mass+weight, first+weight*gap, second+weight*gap*gap
			excess += term.chances[i] * (math.Expm1(theta*gap-shift) - theta*gap)
		}
		if shift > 0 {
			log += term.draws * (shift + math.Log(mass))
		} else {
			log += term.draws * math.Log1p(excess)
		}
		mean += term.draws * first / mass
		variance += term.draws * max(0, second/mass-first/mass*first/mass)
	}
	return log, mean, variance
}

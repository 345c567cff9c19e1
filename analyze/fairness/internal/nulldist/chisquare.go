// Package nulldist holds the null distributions of the fairness tests: tails that stay honest at small counts and far
// out, and the exact laws of numbers taken from a uniformly shuffled deck.
package nulldist

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A ChiSquare is the law of |y₁ + … + y_N|² / N, where the y are independent, centred and of unit covariance in DF
// dimensions. Pearson's statistic is one. The law tends to χ², but at a finite N its far upper tail can be several
// times heavier, and a verdict rests on just that tail. The other fields say how far from the limit the law is.
type ChiSquare struct {
	DF float64
	// Skew is (2·E⟨y,y'⟩³ + 3·|E |y|²y|²) / N, and Kurtosis is (E|y|⁴ − DF·(DF+2)) / N.
	Skew, Kurtosis float64
	// Cells is the number of counts behind the statistic, and Grain about what a cell adds to it by being one off.
	Cells, Grain float64
}

const (
	// caution enlarges the correction of order 1/N to cover those of higher order.
	caution = 1.5
	// tolerance is the relative error within which the plain χ² tail, which anyone can check, is kept.
	tolerance = 1.01
)

// Upper returns the chance of a statistic of at least x. It is the χ² tail where that is accurate, and larger elsewhere.
//
// The Edgeworth expansion to order 1/N moves the χ² quantile x by a cubic in x, the Bartlett-type correction. Only its
// terms that thicken the tail are used, along with a continuity correction. Far out the cubic would overtake x, so
// the move is damped to leave a statistic that grows as √x: more slowly than the true exponent, √x·log x, of the
// likeliest way to get there, which is one overfull cell.
func (c ChiSquare) Upper(x float64) float64 {
	plain := c.tail(x)
	x -= c.Grain + 2*math.Sqrt(x*c.Grain)/(c.DF*c.DF)
	if excess := x - c.DF; excess > 0 {
		a, b := x/(c.DF+2), x/(c.DF+4)
		move := caution * x / c.DF * (max(0, c.Skew/12*(1-2*a+a*b)) + max(0, c.Kurtosis)/4*max(0, a-1))
		x = c.DF + excess/math.Pow(1+4*move/excess, 0.25)
	}
	return max(plain, c.tail(x)/tolerance)
}

// Lower returns at least the chance of a statistic of at most x. Counts are whole numbers, so even a perfectly level
// table has a chance; the continuity correction allows half a count in every cell.
func (c ChiSquare) Lower(x float64) float64 {
	return mathext.GammaIncReg(c.DF/2, (x+c.Cells*c.Grain/4+2*math.Sqrt(x*c.Grain))/2)
}

func (c ChiSquare) tail(x float64) float64 {
	return mathext.GammaIncRegComp(c.DF/2, max(x, 0)/2)
}

// Plus returns the law of the sum of two independent statistics.
func (c ChiSquare) Plus(d ChiSquare) ChiSquare {
	return ChiSquare{c.DF + d.DF, c.Skew + d.Skew, c.Kurtosis + d.Kurtosis, c.Cells + d.Cells, max(c.Grain, d.Grain)}
}

// Multinomial returns the law of Pearson's statistic for so many draws among classes with these chances.
func Multinomial(chances []float64, draws float64) ChiSquare {
	k, inverses := float64(len(chances)), 0.0
	for _, p := range chances {
		inverses += 1 / p
	}
	return ChiSquare{
		DF:       k - 1,
		Skew:     (2*(inverses-3*k+2) + 3*(inverses-k*k)) / draws,
		Kurtosis: (inverses - k*k - 2*k + 2) / draws,
		Cells:    k,
		Grain:    inverses / k / draws,
	}
}

// Matching returns the law of (n−1)/n times Pearson's statistic, for a table that sums over so many decks how n cards,
// in groups of the sizes in rows, fall among n places, in groups of the sizes in columns. The factor is there because
// a deck is dealt without replacement.
func Matching(rows, columns []float64, decks float64) ChiSquare {
	n := 0.0
	for _, size := range rows {
		n += size
	}
	c := ChiSquare{DF: float64((len(rows) - 1) * (len(columns) - 1)), Cells: float64(len(rows) * len(columns))}
	if n > 2 {
		// For centred a and b, E(Σ aᵢ b_π(i))³ = n·Σa³·Σb³ / ((n−1)(n−2)), so the two sides' third moments multiply.
		rowCubes, rowLean := thirdMoments(rows, n)
		columnCubes, columnLean := thirdMoments(columns, n)
		c.Skew = (n - 1) * n * n / ((n - 2) * (n - 2)) * (2*rowCubes*columnCubes + 3*rowLean*columnLean) / decks
	}
	c.Grain = n * meanInverse(rows) * meanInverse(columns) / decks
	return c
}

// thirdMoments returns ΣP³ᵢⱼ and ΣPᵢᵢPᵢⱼPⱼⱼ for the projection P onto the centred vectors that are level in each group.
func thirdMoments(groups []float64, n float64) (cubes, lean float64) {
	apart, trace := n*n, float64(len(groups)-1)
	for _, size := range groups {
		within := 1/size - 1/n
		cubes += size * size * within * within * within
		lean += size * within * within
		apart -= size * size
	}
	return cubes - apart/(n*n*n), lean - trace*trace/n
}

func meanInverse(sizes []float64) float64 {
	sum := 0.0
	for _, size := range sizes {
		sum += 1 / size
	}
	return sum / float64(len(sizes))
}

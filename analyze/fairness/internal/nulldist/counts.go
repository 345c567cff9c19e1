package nulldist

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Binomial returns the two-sided p-value of so many hits in so many trials: twice the smaller tail, the observed
// value included.
func Binomial(hits, trials, p float64) float64 {
	if hits < trials*p {
		hits, p = trials-hits, 1-p
	}
	if variance := trials * p * (1 - p); variance > 1e8 {
		// Here the normal tail is right to under 1% as far out as 1e-9, while the log-gamma function loses its digits.
		return min(1, 2*distuv.UnitNormal.CDF((trials*p+0.5-hits)/math.Sqrt(variance)))
	}
	term := math.Exp(logChoose(trials, hits) + hits*math.Log(p) + (trials-hits)*math.Log1p(-p))
	tail := 0.0
	for k := hits; term > tail*1e-17; k++ {
		tail += term
		term *= (trials - k) / (k + 1) * p / (1 - p)
	}
	return min(1, 2*tail)
}

// LogFactorial returns the natural logarithm of n!.
func LogFactorial(n float64) float64 {
	log, _ := math.Lgamma(n + 1)
	return log
}

func logChoose(n, k float64) float64 { return LogFactorial(n) - LogFactorial(k) - LogFactorial(n-k) }

// MeanRepeats returns how many of so many draws are expected to repeat an earlier one, among equally likely outcomes
// whose number may be infinite.
func MeanRepeats(draws, outcomes float64) float64 {
	if draws < 1e-6*outcomes {
		return draws * (draws - 1) / 2 / outcomes
	}
	return draws + outcomes*math.Expm1(draws*math.Log1p(-1/outcomes))
}

// Repeats returns at least the chance of so many repeats or more, given their mean. Their number is a sum of
// independent trials (Vatutin and Mikhailov), so its upper tail is under Poisson's, and close to it while repeats are rare.
func Repeats(repeats, mean float64) float64 {
	if repeats == 0 {
		return 1
	}
	return mathext.GammaIncReg(repeats, mean)
}

// Confidence is the level of every margin.
const Confidence = 0.99

// Errors returns how many standard errors cover so many estimates at once with Confidence.
func Errors(estimates float64) float64 {
	return -distuv.UnitNormal.Quantile((1 - Confidence) / 2 / estimates)
}

// Margin returns the relative error within which so many binomial counts are measured at once, each of chance p and
// at least that mean. A p of 0 gives the margin of Poisson counts. Small counts lean upwards, and where the
// Cornish-Fisher term for that adds more than a sixteenth, the margin grows with it.
func Margin(cells, mean, p float64) float64 {
	z := Errors(cells)
	normal := z * math.Sqrt((1-p)/mean)
	return max(normal, (normal+(z*z-1)*(1-2*p)/(6*mean))*16/17)
}

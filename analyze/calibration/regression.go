package calibration

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// An observation is what was seen of one level.
type observation struct {
	features []float64
	estimate         // of its log odds
	rate     float64 // the pass rate that errors are measured against
}

// An estimate is a level's log odds of being won, give or take.
type estimate struct {
	logOdds, variance float64
}

// observe adds half a win and half a loss, so that a level that all won or all lost has finite odds.
func observe(wins, attempts float64) estimate {
	w, l := wins+0.5, attempts-wins+0.5
	return estimate{math.Log(w / l), 1/w + 1/l}
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// blend weighs two independent estimates by their precision.
func (e estimate) blend(other estimate) estimate {
	variance := 1 / (1/e.variance + 1/other.variance)
	return estimate{variance * (e.logOdds/e.variance + other.logOdds/other.variance), variance}
}

// A regression is a ridge regression of log odds on standardized features. Levels differ by more than their features
// say, so each is weighted by 1/(spread² + its sampling variance). Without that term a few much-played levels would
// decide the fit, and its intervals would be far too narrow.
type regression struct {
	means, scales []float64
	coefficients  []float64 // the intercept, then one for each feature
	covariance    *mat.SymDense
	spread        float64
	freedom       float64
}

const (
	ridge       = 1 // a prior under which a standard deviation of a feature is worth about one unit of log odds
	leastSpread = 0.05
	mostSpread  = 10
)

// fit finds the spread at which the weighted residuals are as large as chance makes them (Paule and Mandel's estimate).
func fit(features []string, seen []observation) *regression {
	size := len(features)
	r := &regression{means: make([]float64, size), scales: make([]float64, size), freedom: float64(len(seen) - size - 1)}
	values := make([]float64, len(seen))
	for f := range size {
		for i := range seen {
			values[i] = seen[i].features[f]
		}
		r.means[f], r.scales[f] = stat.MeanStdDev(values, nil)
		r.scales[f] = max(r.scales[f], leastScale(features[f]))
		if hardlyVaries(features[f], values) {
			r.scales[f] = math.Inf(1) // which gives it the coefficient 0
		}
	}
	rows := make([][]float64, len(seen))
	for i := range seen {
		rows[i] = r.standardize(seen[i].features)
	}
	low, high := math.Log(leastSpread), math.Log(mostSpread)
	for range 12 {
		middle := (low + high) / 2
		if r.spread = math.Exp(middle); r.solve(rows, seen) > r.freedom {
			low = middle
		} else {
			high = middle
		}
	}
	return r
}

func (r *regression) standardize(features []float64) []float64 {
	x := append(make([]float64, 0, len(features)+1), 1)
	for f, value := range features {
		x = append(x, (value-r.means[f])/r.scales[f])
	}
	return x
}

// solve fits the coefficients under the present spread, and returns the weighted sum of the squared residuals.
func (r *regression) solve(rows [][]float64, seen []observation) (misfit float64) {
	size := len(rows[0])
	normal, moments := make([]float64, size*size), make([]float64, size)
	weight := func(i int) float64 { return 1 / (r.spread*r.spread + seen[i].variance) }
	for i, x := range rows {
		w := weight(i)
		for a := range x {
			moments[a] += w * x[a] * seen[i].logOdds
			for b := a; b < size; b++ {
				normal[a*size+b] += w * x[a] * x[b]
			}
		}
	}
	for a := 1; a < size; a++ {
		normal[a*size+a] += ridge
	}
	// The ridge makes the matrix positive definite, so none of these can fail.
	var factor mat.Cholesky
	factor.Factorize(mat.NewSymDense(size, normal))
	r.coefficients, r.covariance = make([]float64, size), new(mat.SymDense)
	_ = factor.SolveVecTo(mat.NewVecDense(size, r.coefficients), mat.NewVecDense(size, moments))
	_ = factor.InverseTo(r.covariance)
	for i, x := range rows {
		residual := seen[i].logOdds - floats.Dot(x, r.coefficients)
		misfit += weight(i) * residual * residual
	}
	return misfit
}

func (r *regression) predict(features []float64) estimate {
	x := mat.NewVecDense(len(r.coefficients), r.standardize(features))
	return estimate{floats.Dot(x.RawVector().Data, r.coefficients), r.spread*r.spread + mat.Inner(x, r.covariance, x)}
}

// line returns the fit in the features' own units.
func (r *regression) line() Line {
	line := Line{Intercept: r.coefficients[0]}
	for f, scale := range r.scales {
		coefficient := r.coefficients[f+1] / scale
		line.Intercept -= coefficient * r.means[f]
		line.Coefficients = append(line.Coefficients, row.Round(coefficient))
	}
	line.Intercept = row.Round(line.Intercept)
	return line
}

// quantile returns how many standard errors hold a share of the levels, on both sides together.
func (r *regression) quantile(share float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: r.freedom}.Quantile((1 + share) / 2)
}

// holdOut predicts each level by a regression that has seen nothing of it. Past a thousand levels it leaves them out
// in groups, so that the work stays in proportion.
func holdOut(ctx context.Context, features []string, seen []observation) ([]estimate, error) {
	folds := min(len(seen), max(10, 1_000_000/len(seen)))
	predicted := make([]estimate, len(seen))
	others := make([]observation, 0, len(seen))
	for fold := range folds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		others = others[:0]
		for i := range seen {
			if i%folds != fold {
				others = append(others, seen[i])
			}
		}
		r := fit(features, others)
		for i := fold; i < len(seen); i += folds {
			predicted[i] = r.predict(seen[i].features)
		}
	}
	return predicted, nil
}

// misses returns how far each prediction is from the pass rate that was seen.
func misses(seen []observation, predicted []estimate) []float64 {
	gaps := make([]float64, len(seen))
	for i := range seen {
		gaps[i] = math.Abs(logistic(predicted[i].logOdds) - seen[i].rate)
	}
	return gaps
}

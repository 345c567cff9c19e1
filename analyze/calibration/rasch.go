package calibration

// Weak players leave, so those who reach a late level are stronger than those who started, and it looks too easy.
// The Rasch model undoes that. A player of ability a wins a level of hardness h with the log odds a - h, and abilities
// are normal among all who started. It tells what share of them all would win each level at the first attempt.
//
// The fit is by marginal likelihood, with the EM algorithm on a grid of abilities (Bock and Aitkin, 1981). Leaving does
// not bias it as long as players leave for what happened to them, which the telemetry has. That includes their
// retries, so those count too, as a second level with a hardness of its own, since people learn from a loss.

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/puzzlemill/puzzlemill/datasets"
)

const (
	gridPoints = 25
	gridReach  = 4.2 // standard deviations
)

// A grid has a number for each ability.
type grid [gridPoints]float64

var abilities, abilityShares = func() (z, shares grid) {
	floats.Span(z[:], -gridReach, gridReach)
	for q := range z {
		shares[q] = math.Exp(-z[q] * z[q] / 2)
	}
	floats.Scale(1/floats.Sum(shares[:]), shares[:])
	return z, shares
}()

type rasch struct {
	deviation float64   // of the abilities
	hardness  []float64 // of level l at 2l, and of its retries at 2l+1

	// These are indexed as hardness is, and then by 0 for a loss and 1 for a win.
	logChance [][2]grid
	expected  [][2]grid // how many players of each ability had that outcome

	players grid // how many players have each ability
}

// shareOfAllPlayers returns, for each level, the share of all players who would win it at their first attempt.
func shareOfAllPlayers(ctx context.Context, attempts []datasets.FirstAttempt, levels int) ([]float64, error) {
	r := &rasch{deviation: 1, hardness: make([]float64, 2*levels), logChance: make([][2]grid, 2*levels), expected: make([][2]grid, 2*levels)}
	shares := make([]float64, levels)
	for range 100 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.expect(attempts)
		r.maximize()
		change := 0.0
		for level := range shares {
			chances := r.chances(2 * level)
			share := floats.Dot(chances[:], abilityShares[:])
			change += math.Abs(share-shares[level]) / float64(levels)
			shares[level] = share
		}
		if change < 1e-4 {
			break
		}
	}
	return shares, nil
}

func (r *rasch) chances(level int) (win grid) {
	for q, z := range abilities {
		win[q] = logistic(r.deviation*z - r.hardness[level])
	}
	return win
}

// eachOutcome visits a table's grid for each outcome that a player had at a level, with how often they had it.
func eachOutcome(table [][2]grid, attempt *datasets.FirstAttempt, visit func(g []float64, times float64)) {
	first, retries := &table[2*attempt.Level], &table[2*attempt.Level+1]
	if attempt.Won {
		visit(first[1][:], 1)
	} else {
		visit(first[0][:], 1)
	}
	if attempt.LaterLosses > 0 {
		visit(retries[0][:], float64(attempt.LaterLosses))
	}
	if attempt.LaterWins > 0 {
		visit(retries[1][:], float64(attempt.LaterWins))
	}
}

// expect spreads each player over the abilities, by how well each explains their attempts.
func (r *rasch) expect(attempts []datasets.FirstAttempt) {
	for level := range r.hardness {
		for q, win := range r.chances(level) {
			r.logChance[level][0][q], r.logChance[level][1][q] = math.Log(max(1-win, 1e-300)), math.Log(max(win, 1e-300))
		}
	}
	clear(r.expected)
	r.players = grid{}
	var belief grid
	learn := func(logChance []float64, times float64) { floats.AddScaled(belief[:], times, logChance) }
	count := func(expected []float64, times float64) { floats.AddScaled(expected, times, belief[:]) }
	for len(attempts) > 0 {
		belief = grid{}
		own := 0
		for ; own < len(attempts) && attempts[own].Player == attempts[0].Player; own++ {
			eachOutcome(r.logChance, &attempts[own], learn)
		}
		best := floats.Max(belief[:])
		for q := range belief {
			belief[q] = abilityShares[q] * math.Exp(belief[q]-best)
		}
		floats.Scale(1/floats.Sum(belief[:]), belief[:])
		floats.Add(r.players[:], belief[:])
		for i := range own {
			eachOutcome(r.expected, &attempts[i], count)
		}
		attempts = attempts[own:]
	}
}

// maximize takes Newton steps for each hardness and for the deviation. It then moves the scale so that the abilities
// have mean 0 and deviation 1 again, which plain EM would take hundreds of rounds to do.
func (r *rasch) maximize() {
	for range 3 {
		var slope, curvature float64
		for level := range r.hardness {
			lost, won := &r.expected[level][0], &r.expected[level][1]
			// Half a win and half a loss, at the players' own abilities, keep a level that all won from running off.
			extra := 0.5 / max(floats.Sum(lost[:])+floats.Sum(won[:]), 1)
			var surplus, information float64
			for q, win := range r.chances(level) {
				tried := lost[q] + won[q]
				gap, weight := won[q]+extra*tried-(1+2*extra)*tried*win, (1+2*extra)*tried*win*(1-win)
				surplus, information = surplus+gap, information+weight
				slope, curvature = slope+gap*abilities[q], curvature+weight*abilities[q]*abilities[q]
			}
			r.hardness[level] -= min(max(surplus/(information+1e-9), -1), 1)
		}
		r.deviation += min(max(slope/(curvature+1e-9), -0.2), 0.2)
	}
	mean, deviation := stat.PopMeanStdDev(abilities[:], r.players[:])
	floats.AddConst(-r.deviation*mean, r.hardness)
	r.deviation = min(max(r.deviation*deviation, 0.01), 6)
}
